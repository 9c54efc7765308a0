//! The kinds of file that a project holds.

use std::sync::Arc;

use crate::{FieldPath, Id};

/// Calls a macro with every kind of definition, so that a new kind is one line here.
macro_rules! with_definitions {
    ($then:ident) => {
        $then! {
            Level, levels, "level", Level;
            Unit, units, "unit", Unit;
            Card, cards, "card", Card;
            Wave, waves, "wave", Wave;
            Building, buildings, "building", Building;
            Resource, resources, "resource", Resource;
            Status, statuses, "status", Status;
            Flag, flags, "flag", Flag;
            Growth, growths, "growth", Growth;
            Rarity, rarities, "rarity", Rarity;
            Tile, tiles, "tile", Tile;
            Tileset, tilesets, "tileset", Tileset;
            Experiment, experiments, "experiment", Experiment;
        }
    };
}
pub(crate) use with_definitions;

macro_rules! declare_kinds {
    ($($kind:ident, $folder:ident, $noun:literal, $def:ident;)*) => {
        /// What a file defines.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            /// The one `project.ron`.
            Project,
            $($kind),*
        }

        impl Kind {
            /// The kinds of which a project holds many, each in a folder.
            pub const DEFINITIONS: &[Self] = &[$(Self::$kind),*];

            /// The folder's name, which is also the first step of a path.
            pub fn plural(self) -> &'static str {
                match self {
                    Self::Project => "project",
                    $(Self::$kind => stringify!($folder)),*
                }
            }

            pub fn noun(self) -> &'static str {
                match self {
                    Self::Project => "project",
                    $(Self::$kind => $noun),*
                }
            }

            pub(crate) fn schema(self, generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                match self {
                    Self::Project => generator.subschema_for::<crate::defs::Header>(),
                    $(Self::$kind => generator.subschema_for::<crate::defs::$def>()),*
                }
            }
        }
    };
}
with_definitions!(declare_kinds);

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        std::iter::once(Self::Project).chain(Self::DEFINITIONS.iter().copied())
    }

    pub fn from_plural(name: &str) -> Option<Self> {
        Self::all().find(|kind| kind.plural() == name)
    }
}

/// One file of a project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefKey {
    pub kind: Kind,
    pub id: Id,
}

impl DefKey {
    pub fn new(kind: Kind, id: Id) -> Self {
        Self { kind, id }
    }

    pub fn header() -> Self {
        Self::new(Kind::Project, Id::default())
    }

    /// The `project.ron` of a mod.
    pub fn header_of(id: &Id) -> Self {
        Self::new(Kind::Project, id.clone())
    }

    /// The mod that the file belongs to. Empty for the project's own.
    pub fn owner(&self) -> &str {
        if self.kind == Kind::Project { &self.id } else { self.id.owner() }
    }

    /// The definition that `path` names as a whole, if it does.
    pub fn of_definition(path: &FieldPath) -> Option<Self> {
        Self::split(path).filter(|(key, steps)| steps.is_empty() && key.kind != Kind::Project).map(|(key, _)| key)
    }

    /// The file that `path` lies in, and the steps within it.
    pub fn split(path: &FieldPath) -> Option<(Self, &[Arc<str>])> {
        let (first, rest) = path.steps().split_first()?;
        if let (MODS, [id, rest @ ..]) = (&**first, rest) {
            return Some((Self::header_of(&Id::new(id).ok()?), rest));
        }
        match Kind::from_plural(first)? {
            Kind::Project => Some((Self::header(), rest)),
            kind => {
                let (id, rest) = rest.split_first()?;
                Some((Self::new(kind, Id::of_step(id).ok()?), rest))
            }
        }
    }

    pub fn path(&self) -> FieldPath {
        match self.kind {
            Kind::Project if self.id.is_empty() => self.kind.plural().into(),
            Kind::Project => FieldPath::from(MODS).join(&self.id),
            kind => FieldPath::from(kind.plural()).entry(&self.id),
        }
    }

    /// Where the file lies within the project's folder.
    pub fn file(&self) -> String {
        match self.kind {
            Kind::Project => in_folder_of(self.owner(), "project.ron"),
            kind => in_folder_of(self.owner(), format_args!("{}/{}.ron", kind.plural(), self.id.local())),
        }
    }
}

/// The folder that holds a project's mods, and the first step of a path into a mod's header.
pub(crate) const MODS: &str = "mods";

/// Where a mod's file lies in the project's folder.
pub(crate) fn in_folder_of(owner: &str, file: impl std::fmt::Display) -> String {
    if owner.is_empty() { file.to_string() } else { format!("{MODS}/{owner}/{file}") }
}
