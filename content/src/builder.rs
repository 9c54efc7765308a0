//! Content that is written in Rust.
#![deny(missing_docs)]

use std::{collections::BTreeMap, marker::PhantomData};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    DefKey, EditError, FieldPath, Id, Kind, LayerKey, Pack, PackError, Resolved, Source,
    defs::{self, ArtName, Header, SoundName},
    fields::{EXTENDS, Target, tidy},
    kind::with_definitions,
    source::{changed_values, without},
    tiles::{Cell, TileRef},
};

/// One of the typed definitions, such as a [`Unit`](defs::Unit) or a [`Card`](defs::Card).
pub trait Definition: Serialize + DeserializeOwned {
    /// Which it is.
    const KIND: Kind;
}

macro_rules! declare_definitions {
    ($($kind:ident, $folder:ident, $noun:literal, $def:ident;)*) => {
        $(impl Definition for defs::$def {
            const KIND: Kind = Kind::$kind;
        })*
    };
}
with_definitions!(declare_definitions);

/// Names a definition of one kind. Its `id()` fits only the fields that name that kind:
///
/// ```compile_fail
/// # use sandtable_content::{Builder, defs::*};
/// # let mut game = Builder::new(Header::default());
/// let gold = game.add("gold", Resource::default());
/// let spawn = Spawn { unit: gold.id(), ..Spawn::default() };
/// ```
#[derive(Debug)]
pub struct Ref<T>(Id, PhantomData<T>);

/// A kind of definition that fields can name.
pub trait Nameable {
    /// The type of those fields.
    type Id;
    #[doc(hidden)]
    fn typed(id: Id) -> Self::Id;
}

impl<T: Nameable> Ref<T> {
    /// What to put in a field that names it.
    pub fn id(&self) -> T::Id {
        T::typed(self.0.clone())
    }
}

macro_rules! typed_ids {
    ($($def:ident => $id:ident,)*) => {$(
        impl Nameable for defs::$def {
            type Id = defs::$id;
            fn typed(id: Id) -> defs::$id {
                defs::$id(id)
            }
        }
    )*};
}

typed_ids! {
    Unit => UnitId,
    Card => CardId,
    Wave => WaveId,
    Building => BuildingId,
    Resource => ResourceId,
    Status => StatusId,
    Flag => FlagId,
    Growth => GrowthId,
    Rarity => RarityId,
    Tile => TileId,
    Tileset => TilesetId,
    Level => LevelId,
}

impl<T: Definition> Ref<T> {
    fn key(&self) -> DefKey {
        DefKey::new(T::KIND, self.0.clone())
    }
}

/// Puts a project or a mod together from typed definitions. The result is the pack that its files would give.
///
/// Calls can be nested freely, since none fails: the first mistake is returned by [`Self::build`].
///
/// ```
/// use sandtable_content::{Builder, defs::*};
///
/// let mut game = Builder::new(Header { name: "Seasons".into(), ..Header::default() });
/// let egg = game.declare("egg");
/// let leaves = |unit| vec![Effect::Spawn(Spawn { unit, ..Spawn::default() })];
/// let bird = game.add("bird", Unit { on_death: leaves(egg.id()), ..Unit::default() });
/// game.define(&egg, Unit { lifetime: Some(Seconds(5.0)), on_death: leaves(bird.id()), ..Unit::default() });
/// let json = game.build()?.to_text();
/// # assert!(json.contains(r#""unit": "egg""#));
/// # Ok::<(), sandtable_content::PackError>(())
/// ```
#[derive(Debug)]
pub struct Builder {
    source: Source,
    /// Those that are to be written wherever they are named, by the ids that stand in for them.
    nested: BTreeMap<DefKey, Value>,
    mistake: Option<EditError>,
}

impl Builder {
    /// Begins an empty project.
    pub fn new(header: Header) -> Self {
        let mut builder = Self { source: Source::default(), nested: BTreeMap::new(), mistake: None };
        builder.edit(|source| source.set(&DefKey::header().path(), json!(header)));
        builder
    }

    /// Begins a mod of `game`. Its header needs an id, and comes to depend on the game.
    pub fn mod_of(game: Source, mut header: Header) -> Self {
        let game_id = game.written(&"project.id".into()).and_then(Value::as_str).map(Id::from_name);
        let has_ids = header.id.is_some() && game_id.is_some();
        let unlisted = game_id.map(defs::ModId).filter(|id| !header.dependencies.contains(id));
        header.dependencies.splice(..0, unlisted);
        let empty = Self::new(header);
        let mut builder = Self { source: game, ..empty };
        builder.edit(|source| {
            if !has_ids {
                return Err(EditError("a mod and its game each need an id in their headers".into()));
            }
            let id = source.add_mod(&empty.source, "")?;
            source.edit_mod(Some(id));
            Ok(())
        });
        builder
    }

    fn edit<T>(&mut self, change: impl FnOnce(&mut Source) -> Result<T, EditError>) -> Option<T> {
        change(&mut self.source).map_err(|error| _ = self.mistake.get_or_insert(error)).ok()
    }

    /// Names a definition that [`Self::define`] will give later, so that two can refer to each other.
    pub fn declare<T: Definition>(&mut self, id: &str) -> Ref<T> {
        let id = self.edit(|_| Id::new(id).map_err(EditError)).unwrap_or_default();
        Ref(id.within(self.source.edited_mod().map_or("", Id::as_str)), PhantomData)
    }

    /// Gives a declared definition.
    pub fn define<T: Definition>(&mut self, name: &Ref<T>, definition: T) {
        self.create(name, json!(definition));
    }

    fn create<T: Definition>(&mut self, name: &Ref<T>, value: Value) {
        let path = name.key().path();
        self.edit(|source| source.require_free(&path));
        self.set(&path, value);
    }

    /// Declares and defines.
    pub fn add<T: Definition>(&mut self, id: &str, definition: T) -> Ref<T> {
        let name = self.declare(id);
        self.define(&name, definition);
        name
    }

    /// A definition without an id, which is nested in whatever names it.
    pub fn nested<T: Definition>(&mut self, definition: T) -> Ref<T> {
        let name = Ref(Id::generated("nested", self.nested.len() as u64), PhantomData);
        let value = self.with_nested(&name.key().path(), T::KIND.shape().without_defaults(json!(definition)));
        self.nested.insert(name.key(), value);
        name
    }

    /// Names a definition of the game, or of one of its mods.
    pub fn existing<T: Definition>(&mut self, id: &str) -> Ref<T> {
        let name = Ref(Id::qualified(id).unwrap_or_default(), PhantomData);
        self.edit(|source| {
            source.has(&name.key()).then_some(()).ok_or_else(|| EditError(source.why_missing(T::KIND, id)))
        });
        name
    }

    /// Adds a definition that is `parent` but for what `change` changes.
    pub fn extend<T: Definition>(&mut self, id: &str, parent: &Ref<T>, change: impl FnOnce(&mut T)) -> Ref<T> {
        let name = self.declare(id);
        self.create(&name, json!({EXTENDS: parent.0}));
        self.patch(&name, change);
        name
    }

    /// Changes a few fields of a definition. Of one that is not its own, a mod keeps only the difference.
    pub fn patch<T: Definition>(&mut self, name: &Ref<T>, change: impl FnOnce(&mut T)) {
        let path = name.key().path();
        let read = |source: &mut Source| {
            let value = source.written(&path).ok_or_else(|| EditError(source.why_missing(T::KIND, &name.0)))?;
            serde_json::from_value::<T>(without(value.clone(), &[EXTENDS]))
                .map_err(|error| EditError(format!("{path}: {error}")))
        };
        let Some(mut definition) = self.edit(read) else { return };
        let before = tidy(json!(definition));
        change(&mut definition);
        changed_values(&path, &before, &tidy(json!(definition)))
            .into_iter()
            .for_each(|(path, value)| self.set(&path, value));
    }

    /// Puts another definition in the place of one of the game's.
    pub fn replace<T: Definition>(&mut self, name: &Ref<T>, definition: T) {
        self.edit(|source| source.replace_in_mod(&name.key()));
        self.set(&name.key().path(), json!(definition));
    }

    /// Takes a definition away, and with it whatever makes no sense without it, such as its place in a deck.
    pub fn remove<T: Definition>(&mut self, name: &Ref<T>) {
        self.edit(|source| source.remove_with_uses(&name.key().path()));
    }

    /// Adds a PNG, SVG, JPEG or BMP file.
    pub fn image(&mut self, name: &str, bytes: &[u8]) -> ArtName {
        self.edit(|source| source.add_art(name, bytes.to_vec())).unwrap_or_default()
    }

    /// Adds a WAV or OGG file.
    pub fn sound(&mut self, name: &str, bytes: &[u8]) -> SoundName {
        self.edit(|source| source.add_sound(name, bytes.to_vec())).unwrap_or_default()
    }

    /// Paints cells on one of the layers that a level lists.
    pub fn paint(
        &mut self,
        level: &Ref<defs::Level>,
        layer: &str,
        tile: &Ref<defs::Tile>,
        cells: impl IntoIterator<Item = Cell>,
    ) {
        self.edit(|source| {
            let tiles =
                source.layer_mut(&LayerKey { level: level.0.clone(), layer: Id::new(layer).map_err(EditError)? })?;
            let slot = tiles.slot_for(Some(&TileRef::Tile(tile.0.clone()).into()))?;
            for cell in cells {
                if cell.iter().any(|&axis| axis >= crate::limits::MAP_SIDE) {
                    return Err(EditError(format!("cell {cell:?} is past the largest level")));
                }
                tiles.set(cell, slot);
            }
            Ok(())
        });
    }

    fn with_nested(&self, path: &FieldPath, mut value: Value) -> Value {
        path.shape().into_iter().for_each(|shape| {
            shape.each_reference(&mut value, &mut |target, held, _| {
                if let (Target::Definition(kind), Some(Ok(id))) = (target, held.as_str().map(Id::new))
                    && let Some(body) = self.nested.get(&DefKey::new(kind, id))
                {
                    *held = body.clone();
                }
            })
        });
        value
    }

    fn set(&mut self, path: &FieldPath, value: Value) {
        let value = self.with_nested(path, value);
        self.edit(|source| source.set(path, value));
    }

    /// Checks everything, a mod together with its game, and packs the project or the mod.
    pub fn build(self) -> Result<Pack, PackError> {
        if let Some(mistake) = self.mistake {
            return Err(PackError::Refused(mistake.0));
        }
        let Some(id) = self.source.edited_mod() else { return Pack::build(&self.source) };
        match Resolved::new(&self.source).errors().cloned().collect::<Vec<_>>() {
            errors if errors.is_empty() => Pack::build(&self.source.mod_alone(id)),
            errors => Err(PackError::Problems(errors)),
        }
    }
}
