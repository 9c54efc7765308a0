//! Adding, making, ordering and taking out mods. A project keeps its mods in `mods/ID/`, laid out like itself.

use serde_json::{Value, json};

use super::{
    DefFile, EditError, Source,
    namespace::{Namespace, Spelling},
    stack::without,
};
use crate::{
    DefKey, FieldPath, Id, Kind,
    defs::{ArtName, SoundName},
    fields::{EXTENDS, REPLACES, Target},
    id::split_owner,
    limits,
};

/// One thing that a mod does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModChange {
    /// `adds`, `patches`, `replaces` or `removes`.
    pub verb: &'static str,
    /// The definition that it does this to.
    pub definition: DefKey,
    /// The mod's file that does it, unless it is a removal.
    file: Option<DefKey>,
}

impl Source {
    /// Every mod of the project with whether it is on: those that it lists, then any other folders in `mods`.
    pub fn mods(&self) -> Vec<(Id, bool)> {
        let mut mods: Vec<_> = self.listed_mods().take(limits::MODS).collect();
        let unlisted = self.held_mods().filter(|id| mods.iter().all(|(listed, _)| listed != *id));
        mods.extend(unlisted.map(|id| (id.clone(), false)).collect::<Vec<_>>());
        mods
    }

    /// The mods that are on, in the order in which they load.
    pub fn load_order(&self) -> &[Id] {
        &self.composition().order.mods
    }

    /// Changes the order of the [`mods`](Self::mods), or which of them are on.
    pub fn arrange_mods(&mut self, change: impl FnOnce(&mut Vec<(Id, bool)>)) -> Result<(), EditError> {
        let mut mods = self.mods();
        change(&mut mods);
        let entries: Value = mods.iter().map(|(id, is_on)| json!({"id": id, "enabled": is_on})).collect();
        self.set(&"project.mods".into(), entries)
    }

    /// Whether this is a mod that needs something else to be played.
    pub fn is_mod(&self) -> bool {
        self.header_field(&DefKey::header(), "dependencies").as_array().is_some_and(|needs| !needs.is_empty())
    }

    /// The mod that edits are written to, as patches of what it does not own.
    #[doc(hidden)]
    pub fn edited_mod(&self) -> Option<&Id> {
        self.edited_mod.as_ref().filter(|id| self.composition().order.rank(id).is_some())
    }

    /// Sends edits to a mod, or with `None` to wherever each value is written. This is not saved.
    #[doc(hidden)]
    pub fn edit_mod(&mut self, id: Option<Id>) {
        self.edited_mod = id;
    }

    /// An id like `id` for a new definition: free, and in the mod that is being edited.
    #[doc(hidden)]
    pub fn unused_id(&self, kind: Kind, id: &Id) -> Id {
        let owner = self.edited_mod().map_or(id.owner(), Id::as_str);
        id.within(owner).unused(|id| self.is_taken(&DefKey::new(kind, id.clone())))
    }

    /// Makes an empty mod of this project, and switches it on.
    #[doc(hidden)]
    pub fn create_mod(&mut self, id: &Id, name: &str) -> Result<(), EditError> {
        let game = FieldPath::from("project.id");
        if self.written(&game).is_none() {
            let name = self.header_field(&DefKey::header(), "name").as_str().unwrap_or("game");
            self.set(&game, Id::from_name(name).as_str())?;
        }
        let header = json!({"id": id, "name": name, "version": "1.0", "dependencies": [self.written(&game)]});
        let mut new = Self::default();
        new.set(&DefKey::header().path(), header)?;
        self.add_mod(&new, id).map(drop)
    }

    /// The id that this project has as a mod. `file_name` gives one if its header does not.
    pub fn id_as_mod(&self, file_name: &str) -> Result<Id, EditError> {
        let named = self.header_field(&DefKey::header(), "id").as_str();
        Id::of_mod(named.unwrap_or(&Id::from_name(file_name))).map_err(EditError)
    }

    /// Copies another project in as the last mod, followed by the mods that it has itself.
    ///
    /// Its things get ids that begin with its own, which is returned. If its header has none, `file_name` gives one.
    pub fn add_mod(&mut self, other: &Self, file_name: &str) -> Result<Id, EditError> {
        let id = other.id_as_mod(file_name)?;
        let added: Vec<(Id, bool)> = std::iter::once((id.clone(), true)).chain(other.mods()).collect();
        let is_held = |id: &Id| self.has(&DefKey::header_of(id)) || self.is_mod_folder_used(id);
        let is_twice = |index: usize| index > 0 && added[index].0 == id;
        if let Some((_, (twice, _))) = added.iter().enumerate().find(|(index, (id, _))| is_held(id) || is_twice(*index))
        {
            let name =
                |source: &Self, header| source.header_field(&header, "name").as_str().unwrap_or(twice).to_owned();
            let [old, new] = [name(self, DefKey::header_of(twice)), name(other, DefKey::header())];
            return Err(EditError(format!("two mods have the id `{twice}`: “{old}” and “{new}”; give one another id")));
        } else if let Some(file) = other.unreadable.values().next() {
            return Err(EditError(format!("mod `{id}` cannot be read: {}", file.problem)));
        }
        self.arrange_mods(|mods| {
            mods.retain(|(listed, _)| added.iter().all(|(id, _)| id != listed));
            mods.extend(added.iter().cloned());
        })?;
        self.copy_in(other, &id);
        Ok(id)
    }

    fn is_mod_folder_used(&self, id: &Id) -> bool {
        self.defs.keys().any(|key| key.id.owner() == id.as_str())
    }

    fn copy_in(&mut self, other: &Self, id: &Id) {
        let namespace = Namespace::new(other, "", id);
        let moved = |name: &str| if name.contains(':') { name.to_owned() } else { format!("{id}:{name}") };
        let moved_id = |own: &Id| if own.owner().is_empty() { own.within(id) } else { own.clone() };
        for (key, file) in other.defs.iter() {
            let is_guest = !key.owner().is_empty();
            let mut value = namespace.respelled(Spelling::Absolute, key, &file.value, is_guest);
            let key = match key.kind {
                Kind::Project if is_guest => {
                    respell_removals(&namespace, &mut value);
                    key.clone()
                }
                Kind::Project => {
                    value = without(value, &["mods"]);
                    value["id"] = id.as_str().into();
                    DefKey::header_of(id)
                }
                kind => DefKey::new(kind, moved_id(&key.id)),
            };
            self.defs.insert(key, DefFile { original: file.original.clone(), ..DefFile::new(value) });
        }
        for (key, layer) in &other.layers {
            self.layers
                .insert(key.in_level(&moved_id(&key.level)), namespace.respelled_tiles(Spelling::Absolute, layer));
        }
        self.art.extend(other.art.iter().map(|(name, bytes)| (ArtName(moved(&name.0)), bytes.clone())));
        self.sounds.extend(other.sounds.iter().map(|(name, bytes)| (SoundName(moved(&name.0)), bytes.clone())));
        self.composed.forget();
    }

    /// Takes a mod and all its files out of the project.
    pub fn remove_mod(&mut self, id: &Id) -> Result<(), EditError> {
        self.require_readable(&format!("mods/{id}/"))?;
        self.defs.retain(|key, _| key.owner() != id.as_str());
        self.layers.retain(|key, _| key.level.owner() != id.as_str());
        self.art.retain(|name, _| split_owner(&name.0).0 != id.as_str());
        self.sounds.retain(|name, _| split_owner(&name.0).0 != id.as_str());
        self.composed.forget();
        self.arrange_mods(|mods| mods.retain(|(listed, _)| listed != id))
    }

    /// One of the project's mods, as a project of its own.
    pub fn mod_alone(&self, id: &Id) -> Self {
        let folder = format!("mods/{id}/");
        let files = self.files().into_iter();
        let mut alone =
            Self::from_files(files.filter_map(|(path, it)| Some((path.strip_prefix(&folder)?.to_owned(), it))));
        // Here the folder's name is its id. A header that cannot be read is reported when the mod is checked.
        _ = alone.set(&"project.id".into(), id.as_str());
        alone
    }

    /// What a mod does, whether it is on or not.
    #[doc(hidden)]
    pub fn changes_by(&self, id: &Id) -> Vec<ModChange> {
        let files = self.defs.keys().filter(|key| key.kind != Kind::Project && key.id.owner() == id.as_str());
        let of_file = |file: &DefKey| {
            let own = &self.parts_of(file)[0];
            let (verb, name) = own.target().unwrap_or(("adds", &file.id));
            let definition = DefKey::new(file.kind, Id::qualified(name).unwrap_or_else(|_| file.id.clone()));
            ModChange { verb, definition, file: Some(file.clone()) }
        };
        let removals = self.header_field(&DefKey::header_of(id), "removes").as_array().into_iter().flatten();
        let removed = removals.filter_map(|path| DefKey::of_definition(&path.as_str()?.into()));
        files
            .map(of_file)
            .chain(removed.map(|definition| ModChange { verb: "removes", definition, file: None }))
            .collect()
    }

    /// The mods that have a hand in a definition, in load order, each with `adds`, `patches` or `replaces`.
    #[doc(hidden)]
    pub fn mods_behind<'a>(&'a self, key: &'a DefKey) -> impl Iterator<Item = (&'a str, &'static str)> {
        let parts = self.composition().made.get(key).into_iter().flat_map(|stack| stack.parts());
        let changes = parts.filter_map(|part| Some((part.file.owner(), part.target()?.0)));
        std::iter::once((key.id.owner(), "adds")).chain(changes).filter(|(id, _)| !id.is_empty())
    }

    /// Takes back one of [`changes_by`](Self::changes_by).
    #[doc(hidden)]
    pub fn drop_change(&mut self, id: &Id, change: &ModChange) -> Result<(), EditError> {
        let Some(file) = &change.file else {
            let (list, path) = (DefKey::header_of(id).path().join("removes"), change.definition.path().to_string());
            return self.rearrange(&list, |paths| paths.retain(|removed| *removed != *path));
        };
        self.delete_file(file);
        Ok(())
    }

    /// Makes the edited mod replace a definition whole, as it now is, so that later changes to the original pass it by.
    #[doc(hidden)]
    pub fn replace_in_mod(&mut self, key: &DefKey) -> Result<(), EditError> {
        let fail = || EditError(format!("{}: only a mod that loads after a definition can replace it", key.path()));
        let edited =
            self.edited_mod().filter(|_| self.value_of(key).is_some() && key.kind != Kind::Project).ok_or_else(fail)?;
        let stack = self.stack_to_edit(key);
        let stage =
            stack.stages[1..].iter().find(|stage| stage.part.file.id.owner() == edited.as_str()).ok_or_else(fail)?;
        let mut body = without(Value::clone(&stage.result), &[EXTENDS]);
        body[REPLACES] = key.id.as_str().into();
        self.store_part(&stage.part, Some(body)).map_err(EditError)
    }
}

fn respell_removals(namespace: &Namespace, header: &mut Value) {
    for path in header.get_mut("removes").and_then(Value::as_array_mut).into_iter().flatten() {
        let Some(key) = path.as_str().and_then(|path| DefKey::of_definition(&path.into())) else { continue };
        if let Some(id) = namespace.spell(Spelling::Absolute, Target::Definition(key.kind), &key.id, true) {
            *path = format!("{}.{id}", key.kind.plural()).into();
        }
    }
}
