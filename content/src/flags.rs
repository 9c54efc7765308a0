//! Who reads and who writes each flag.

use crate::{
    FieldPath, Id, Kind, Project,
    fields::{Reference, Target},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagRole {
    Reads,
    Sets,
    Resets,
}

/// A block or an effect that names a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlagUse {
    pub flag: Id,
    pub role: FlagRole,
    /// The field that names it.
    pub path: FieldPath,
}

impl FlagUse {
    pub(crate) fn of(reference: &Reference) -> Option<Self> {
        let (Target::Definition(Kind::Flag), [.., holder, _]) = (reference.target, reference.from.steps()) else {
            return None;
        };
        // Blocks and effects go by the same names.
        let role = match &**holder {
            "set_flag" => FlagRole::Sets,
            "reset_flag" => FlagRole::Resets,
            _ => FlagRole::Reads,
        };
        Some(Self { flag: Id::qualified(&reference.name).ok()?, role, path: reference.from.clone() })
    }

    /// The block that it lies in, if it lies in one.
    pub fn block(&self) -> Option<&str> {
        match self.path.steps() {
            [levels, _, blocks, id, ..] if (&**levels, &**blocks) == ("levels", "blocks") => Some(id),
            _ => None,
        }
    }
}

#[doc(hidden)]
impl Project {
    /// The uses that count in one level: its own, and those of units, cards and statuses.
    pub fn flag_uses<'a>(&'a self, level: &Id) -> impl Iterator<Item = &'a FlagUse> + use<'a> {
        let level = FieldPath::of_level(level);
        self.flag_uses.iter().filter(move |usage| usage.block().is_none() || usage.path.starts_with(&level))
    }
}
