//! Mods that undo each other's work without knowing of each other.

use serde_json::Value;

use super::{load_order::LoadOrder, nesting::Part};
use crate::{
    DefKey, FieldPath, Id, Problem,
    fields::{ADDED, PATCHES, TAKEN},
};

/// `parts` are those of the definition `key`, in load order.
pub(super) fn among(order: &LoadOrder, key: &DefKey, parts: &[Part], problems: &mut Vec<Problem>) {
    for (index, later) in parts.iter().enumerate().skip(2) {
        let winner = later.file.id.owner();
        for earlier in parts[1..index].iter().filter(|part| !order.builds_on(winner, part.file.id.owner())) {
            let steps = if later.replaces() { Some(FieldPath::default()) } else { overlap(earlier, later) };
            problems.extend(steps.map(|steps| {
                let cause = format!(
                    "mods `{}` and `{winner}` both change {}; `{winner}` loads later, so it wins",
                    earlier.file.id.owner(),
                    key.path().extended(steps.steps()),
                );
                Problem::warning(later.file.path().extended(steps.steps()), cause)
            }));
        }
    }
}

fn overlap(earlier: &Part, later: &Part) -> Option<FieldPath> {
    fn within(one: &Value, other: &Value, path: FieldPath) -> Option<FieldPath> {
        let (Value::Object(one), Value::Object(other)) = (one, other) else { return (one != other).then_some(path) };
        let mut keys = other.iter().filter(|(key, _)| !matches!(&***key, ADDED | TAKEN | PATCHES));
        keys.find_map(|(key, value)| within(one.get(key)?, value, path.join(key)))
    }
    within(&earlier.body, &later.body, FieldPath::default())
}

/// `parts` are those of the definition that `remover` removes.
pub(super) fn with_removal(order: &LoadOrder, remover: &Id, key: &DefKey, parts: &[Part], problems: &mut Vec<Problem>) {
    for (part, (verb, _)) in parts.iter().filter_map(|part| Some((part, part.target()?))) {
        let owner = part.file.id.owner();
        let what = format!("mod `{owner}` {verb} {} `{}`, which mod `{remover}`", key.kind.noun(), key.id);
        if order.rank(owner) > order.rank(remover) {
            problems.push(Problem::error(part.place(verb), format!("{what} has removed")));
        } else if !order.builds_on(remover, owner) {
            problems.push(Problem::warning(part.place(verb), format!("{what} then removes")));
        }
    }
}
