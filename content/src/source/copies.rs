//! Gives the copies of things flags of their own.

use std::collections::{BTreeMap, BTreeSet};

use super::{EditError, Source};
use crate::{
    FieldPath, Id, Kind,
    fields::{Target, references_in},
};

#[doc(hidden)]
impl Source {
    /// Takes placed things that have just been duplicated, each with its copy.
    ///
    /// A flag that nothing else uses is copied too, so that the copies remember for themselves.
    pub(crate) fn copy_own_flags(&mut self, copied: &[(FieldPath, FieldPath)]) -> Result<(), EditError> {
        let is_flag = |target, _: &str| target == Target::Definition(Kind::Flag);
        let flags_of = |copy: &FieldPath| Some(references_in(copy.shape().ok()?, self.written(copy)?, copy, &is_flag));
        let references: Vec<_> = copied.iter().filter_map(|(_, copy)| flags_of(copy)).flatten().collect();
        let flags: BTreeSet<_> = references.iter().map(|flag| flag.named()).filter(|flag| self.holds(flag)).collect();
        if flags.is_empty() {
            return Ok(());
        }
        let (mut flags, mut copy_of) = (Vec::from_iter(flags), BTreeMap::new());
        let ours: foldhash::HashSet<&FieldPath> = copied.iter().flat_map(|(original, copy)| [original, copy]).collect();
        let others = self.references_to(&flags).into_iter().filter(|user| !ours.contains(&user.prefix(4)));
        let shared: BTreeSet<&str> = others.filter_map(|user| self.written(&user)?.as_str()).collect();
        flags.retain(|flag| !shared.contains(flag.last()));
        for flag in &flags {
            let id = self.unused_id(Kind::Flag, &Id::qualified(flag.last()).map_err(EditError)?);
            self.duplicate(flag, &id)?;
            self.remove(&flag.parent().join(&id).join("name"))?;
            copy_of.insert(flag.last(), id);
        }
        self.set_all(references.into_iter().filter_map(|it| Some((it.from, copy_of.get(&*it.name)?.as_str().into()))))
    }
}
