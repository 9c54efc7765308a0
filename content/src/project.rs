//! The typed project that the simulation and the renderer read.

use std::{collections::BTreeMap, sync::Arc};

use serde::{
    Serialize,
    de::{DeserializeOwned, value::MapDeserializer},
};
use serde_json::Value;

use crate::{
    DefKey, FieldPath, Id, Kind, LayerKey,
    defs::{self, ArtName, Layer},
    did_you_mean,
    fields::{EXTENDS, PATCHES, REPLACES, Shape, Target, tidy},
    generation::GeneratedLayer,
    graph::Layout,
    kind::{MODS, with_definitions},
    path,
    source::missing,
    tiles::{TileLayer, TileRef},
};

/// The definitions of one kind. One that has not been edited keeps its allocation, which is how
/// whatever is built from it knows that it is still current.
pub type Table<T> = BTreeMap<Id, Arc<T>>;

macro_rules! declare_project {
    ($($kind:ident, $folder:ident, $noun:literal, $def:ident;)*) => {
        /// Every definition with its defaults filled in. Wrong values have been left out.
        #[derive(Clone, Debug, Default)]
        pub struct Project {
            pub header: Arc<defs::Header>,
            /// The header of each mod, whether it is on or off.
            pub mods: Table<defs::Header>,
            /// The mods that are on.
            pub load_order: Vec<Id>,
            $(pub $folder: Table<defs::$def>,)*
            /// As they are painted. [`Self::tiles_of`] adds what is generated.
            pub(crate) layers: BTreeMap<LayerKey, TileLayer>,
            pub(crate) generated: BTreeMap<LayerKey, Arc<GeneratedLayer>>,
            pub(crate) graphs: BTreeMap<Id, Arc<Layout>>,
            pub art: BTreeMap<ArtName, Arc<[u8]>>,
            pub sounds: BTreeMap<defs::SoundName, Arc<[u8]>>,
            /// What [`Self::kind_of`] gives.
            pub(crate) overridden_kinds: BTreeMap<Id, Id>,
            /// What [`Self::prices`] gives.
            pub(crate) known_prices: Arc<BTreeMap<Id, defs::Price>>,
            pub(crate) flag_uses: Arc<[crate::FlagUse]>,
        }

        impl Project {
            /// Takes a value that has passed validation, or removes the definition.
            pub(crate) fn put(&mut self, key: &DefKey, value: Option<&Value>) {
                match (key.kind, value) {
                    (Kind::Project, value) if key.id.is_empty() => self.header = value.map(typed).unwrap_or_default(),
                    (Kind::Project, Some(value)) => _ = self.mods.insert(key.id.clone(), typed(value)),
                    (Kind::Project, None) => _ = self.mods.remove(&key.id),
                    $(
                        (Kind::$kind, Some(value)) => _ = self.$folder.insert(key.id.clone(), typed(value)),
                        (Kind::$kind, None) => _ = self.$folder.remove(&key.id),
                    )*
                }
            }

            /// A definition's name as the editor shows it.
            pub fn title(&self, key: &DefKey) -> String {
                match key.kind {
                    Kind::Project if let Some(header) = self.mods.get(&key.id) => key.id.title(&header.name),
                    Kind::Project if self.header.name.is_empty() => "Untitled".to_owned(),
                    Kind::Project => self.header.name.clone(),
                    Kind::Unit if let Some(kind) = self.overridden_kinds.get(&key.id) && self.units[&key.id].name.is_empty() => {
                        format!("{} (overridden)", self.title(&DefKey::new(Kind::Unit, kind.clone())))
                    }
                    $(Kind::$kind => key.id.title(self.$folder.get(&key.id).map_or("", |def| &def.name)),)*
                }
            }

            pub fn has(&self, key: &DefKey) -> bool {
                match key.kind {
                    Kind::Project => true,
                    $(Kind::$kind => self.$folder.contains_key(&key.id),)*
                }
            }

            /// The ids of one kind's definitions, in order.
            pub fn ids(&self, kind: Kind) -> Vec<Id> {
                match kind {
                    Kind::Project => Vec::new(),
                    $(Kind::$kind => self.$folder.keys().cloned().collect(),)*
                }
            }

            /// Whether a definition is known to be as it is in `other`, because it was never made again.
            pub fn shares(&self, other: &Self, key: &DefKey) -> bool {
                match key.kind {
                    Kind::Project => Arc::ptr_eq(&self.header, &other.header),
                    $(Kind::$kind => self.$folder.get(&key.id).map(Arc::as_ptr) == other.$folder.get(&key.id).map(Arc::as_ptr),)*
                }
            }

            fn definition(&self, key: &DefKey) -> Option<Value> {
                match key.kind {
                    Kind::Project if key.id.is_empty() => Some(untyped(&self.header)),
                    Kind::Project => self.mods.get(&key.id).map(untyped),
                    $(Kind::$kind => self.$folder.get(&key.id).map(untyped),)*
                }
            }

            fn table(&self, kind: Kind) -> Value {
                match kind {
                    Kind::Project => untyped(&self.header),
                    $(Kind::$kind => untyped(&self.$folder),)*
                }
            }
        }
    };
}
with_definitions!(declare_project);

fn typed<T: DeserializeOwned>(value: &Value) -> Arc<T> {
    let fields = value.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value));
    let own = fields.filter(|(name, _)| ![EXTENDS, PATCHES, REPLACES].contains(name));
    let typed = T::deserialize(MapDeserializer::<_, serde_json::Error>::new(own));
    Arc::new(typed.expect("validation admits only what the definition's type can hold"))
}

fn untyped(definitions: &impl Serialize) -> Value {
    tidy(serde_json::to_value(definitions).expect("definitions have only text keys"))
}

impl Project {
    /// The value at `path`, with defaults filled in.
    pub fn get(&self, path: &FieldPath) -> Result<Value, String> {
        let Some((first, steps)) = path.steps().split_first() else {
            return Ok(Kind::all().map(|kind| (kind.plural(), self.table(kind))).collect());
        };
        let fail = |message| format!("{path}: {message}");
        let unknown =
            || fail(format!("a project has no `{first}`{}", did_you_mean(first, Kind::all().map(Kind::plural))));
        let whole = DefKey::split(path).and_then(|(key, steps)| Some((self.definition(&key)?, steps)));
        let (mut value, steps) = match whole {
            Some(whole) => whole,
            None if &**first == MODS => (untyped(&self.mods), steps),
            None => (self.table(Kind::from_plural(first).ok_or_else(unknown)?), steps),
        };
        for (index, step) in steps.iter().enumerate() {
            // A path leads on through a reference, as it does into a nested definition.
            let here = || path.prefix(path.steps().len() - steps.len() + index);
            if let Some(name) = value.as_str()
                && let Ok(Shape::Reference(Target::Definition(kind))) = here().shape().map(Shape::present)
            {
                value = self.get(&FieldPath::from(kind.plural()).join(name))?;
            }
            value = match path::child_mut(&mut value, step) {
                Some(child) => child.take(),
                None => return Err(fail(missing(&value, step))),
            };
        }
        Ok(value)
    }

    /// A wave, then each of its children with theirs. It stops just past the limit, so a cycle ends too.
    pub fn wave_family<'a>(&'a self, id: &'a Id) -> impl Iterator<Item = (&'a Id, &'a defs::Wave)> {
        let mut waiting = vec![id];
        let next = move || {
            let (id, wave) = std::iter::from_fn(|| waiting.pop()).find_map(|id| self.waves.get_key_value(id))?;
            waiting.extend(wave.children.iter().rev().map(|child| &child.0));
            Some((id, &**wave))
        };
        std::iter::from_fn(next).take(crate::limits::WAVE_FAMILY + 1)
    }

    /// The level to open first: of the last mod that has one, `main` if there is one, and a prefab only if there is nothing else.
    pub fn first_level(&self) -> Option<&Id> {
        let rank = |id: &Id| std::cmp::Reverse(self.load_order.iter().position(|owner| owner.as_str() == id.owner()));
        self.levels.iter().min_by_key(|(id, level)| (level.prefab, rank(id), id.local() != "main")).map(|(id, _)| id)
    }

    /// The kind that a unit counts as: itself, unless it holds what one placed unit overrides of another.
    pub fn kind_of<'a>(&'a self, unit: &'a Id) -> &'a Id {
        self.overridden_kinds.get(unit).unwrap_or(unit)
    }

    /// The level called `name`, or the first level.
    pub fn level_named(&self, name: Option<&str>) -> Result<&Id, String> {
        match name {
            Some(name) => (self.levels.get_key_value(name).map(|(id, _)| id))
                .ok_or_else(|| format!("there is no level `{name}`{}", did_you_mean(name, self.levels.keys()))),
            None => self.first_level().ok_or_else(|| "the project has no level".to_owned()),
        }
    }

    /// Whether a match of this level can go on under `other`: its size, tick rate, teams, roads and mods must be the same.
    pub fn allows_tuning_to(&self, other: &Self, level: &Id) -> bool {
        let both = self.levels.get(level).zip(other.levels.get(level));
        both.is_some_and(|(a, b)| (a.size, a.tick_rate) == (b.size, b.tick_rate) && a.teams.keys().eq(b.teams.keys()))
            && self.load_order == other.load_order
            && self.graph_of(level).map(|graph| &graph.network) == other.graph_of(level).map(|graph| &graph.network)
    }

    /// A level's nodes and roads, if it has any.
    pub fn graph_of(&self, level: &Id) -> Option<&Arc<Layout>> {
        self.graphs.get(level)
    }

    /// Whether pictures that were cut from this project's art are still those of `other`.
    pub fn has_pictures_of(&self, other: &Self) -> bool {
        self.tilesets == other.tilesets && self.art.values().map(Arc::as_ptr).eq(other.art.values().map(Arc::as_ptr))
    }

    /// A layer's tiles as they are drawn and played: those that are painted, and those that are generated.
    pub fn tiles_of(&self, key: &LayerKey) -> Option<&TileLayer> {
        self.generated.get(key).map(|layer| &layer.tiles).or_else(|| self.layers.get(key))
    }

    /// The layers of a level that have tiles, from the bottom up.
    pub fn layers_of<'a>(&'a self, level: &'a Id) -> impl DoubleEndedIterator<Item = (&'a Layer, &'a TileLayer)> {
        let layers = self.levels.get(level).into_iter().flat_map(|level| &level.layers);
        layers.filter_map(|layer| {
            Some((layer, self.tiles_of(&LayerKey { level: level.clone(), layer: layer.id.clone() })?))
        })
    }

    /// The tile whose meaning a painted tile has, unless it is mere decoration.
    pub fn meaning<'a>(&'a self, tile: &'a TileRef) -> Option<(&'a Id, &'a defs::Tile)> {
        let id = match tile {
            TileRef::Tile(id) => id,
            TileRef::Sheet(tileset, cell) => self.tilesets.get(tileset)?.tiles.get(cell)?.means.as_deref()?,
        };
        Some((id, self.tiles.get(id)?))
    }

    /// What a cell of a level means: the topmost tile that has a meaning decides.
    pub fn meaning_at<'a>(&'a self, level: &'a Id, cell: crate::tiles::Cell) -> Option<(&'a Id, &'a defs::Tile)> {
        self.layers_of(level).rev().find_map(|(_, tiles)| self.meaning(tiles.tile(tiles.slot(cell))?))
    }
}
