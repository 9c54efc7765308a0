//! Copying things that refer to each other.

use std::collections::BTreeMap;

use super::{EditError, Source};
use crate::{
    FieldPath, Id, Kind,
    fields::{Target, validate},
};

impl Source {
    /// Copies placed things under new ids, and gives the paths of the copies in the same order.
    ///
    /// Where one named another, its copy names the other's copy. A flag that nothing else uses is
    /// copied too, so that the copies remember for themselves.
    pub fn duplicate_together(&mut self, paths: &[FieldPath]) -> Result<Vec<FieldPath>, EditError> {
        let copies: Vec<FieldPath> = paths.iter().map(|path| path.parent().join(Id::random())).collect();
        let mut copy_of: BTreeMap<FieldPath, FieldPath> = paths.iter().cloned().zip(copies.iter().cloned()).collect();
        let mut references = Vec::new();
        for (path, copy) in paths.iter().zip(&copies) {
            let value = self.written(path).ok_or_else(|| EditError(format!("there is no {path}")))?;
            references.extend(validate(path.shape().map_err(EditError)?, value, copy).1.references);
        }
        let flags = references.iter().filter(|reference| reference.target == Target::Definition(Kind::Flag));
        let mut flags: Vec<FieldPath> = flags.map(|flag| flag.named()).filter(|flag| self.holds(flag)).collect();
        flags.sort();
        flags.dedup();
        let users = if flags.is_empty() { Vec::new() } else { self.references_to(&flags) };
        let shared = users.iter().filter(|user| !copy_of.contains_key(&user.prefix(4)));
        let shared: Vec<&str> = shared.filter_map(|user| self.written(user)?.as_str()).collect();
        flags.retain(|flag| !shared.contains(&flag.last()));
        for flag in flags {
            let id = Id::from_name(flag.last()).unused(|id| self.holds(&flag.parent().join(id)));
            self.duplicate(&flag, &id)?;
            self.remove(&flag.parent().join(&id).join("name"))?;
            copy_of.insert(flag.clone(), flag.parent().join(id));
        }
        for (path, copy) in paths.iter().zip(&copies) {
            self.duplicate(path, &Id::new(copy.last()).map_err(EditError)?)?;
        }
        for reference in references {
            if let Some(copy) = copy_of.get(&reference.named()) {
                self.set(&reference.from, copy.last())?;
            }
        }
        Ok(copies)
    }
}
