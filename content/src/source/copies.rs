//! Makes the copies of things that refer to each other do the same.

use std::collections::{BTreeMap, BTreeSet};

use super::{EditError, Source};
use crate::{
    FieldPath, Id, Kind,
    fields::{Target, validate},
};

#[doc(hidden)]
impl Source {
    /// Takes placed things that have just been duplicated, each with its copy.
    ///
    /// Where one named another, its copy comes to name the other's copy. A flag that nothing else
    /// uses is copied too, so that the copies remember for themselves.
    pub(crate) fn rewire_copies(&mut self, mut copy_of: BTreeMap<FieldPath, FieldPath>) -> Result<(), EditError> {
        let references_of =
            |copy: &FieldPath| Some(validate(copy.shape().ok()?, self.written(copy)?, copy).1.references);
        let references: Vec<_> = copy_of.values().filter_map(references_of).flatten().collect();
        let flags = references.iter().filter(|reference| reference.target == Target::Definition(Kind::Flag));
        let flags: BTreeSet<FieldPath> = flags.map(|flag| flag.named()).filter(|flag| self.holds(flag)).collect();
        let mut flags = Vec::from_iter(flags);
        let users = if flags.is_empty() { Vec::new() } else { self.references_to(&flags) };
        let ours: BTreeSet<&FieldPath> = copy_of.keys().chain(copy_of.values()).collect();
        let others = users.iter().filter(|user| !ours.contains(&user.prefix(4)));
        let shared: BTreeSet<&str> = others.filter_map(|user| self.written(user)?.as_str()).collect();
        flags.retain(|flag| !shared.contains(flag.last()));
        for flag in flags {
            let id = self.unused_id(Kind::Flag, &Id::qualified(flag.last()).map_err(EditError)?);
            self.duplicate(&flag, &id)?;
            self.remove(&flag.parent().join(&id).join("name"))?;
            copy_of.insert(flag.clone(), flag.parent().join(id));
        }
        let mut renamed = references.iter().filter_map(|it| Some((&it.from, copy_of.get(&it.named())?)));
        renamed.try_for_each(|(field, copy)| self.set(field, copy.last()))
    }
}
