//! The single values of a definition, each with its path.

use sandtable_content::{
    DefKey, FieldPath, Id, Kind, Project,
    fields::{Shape, Target, variant_of},
};
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Leaf {
    pub path: FieldPath,
    pub shape: &'static Shape,
    pub value: Value,
    pub is_default: bool,
    /// A tool edits it, or it is a place or a look, so it is no matter of balance.
    pub is_layout: bool,
}

/// Whether a value of this shape fits in one cell. A list of names does.
fn is_single(shape: &Shape, value: &Value) -> bool {
    match shape.present() {
        Shape::Record(_) | Shape::Map(..) | Shape::Pair(_) => false,
        Shape::List(item) => matches!(item.present(), Shape::Text(_) | Shape::Reference(_)),
        Shape::Choice(_) => !value.is_object(),
        _ => true,
    }
}

fn collect(leaf: Leaf, leaves: &mut Vec<Leaf>) {
    if is_single(leaf.shape, &leaf.value) {
        return leaves.push(leaf);
    }
    let children: Vec<(String, Value)> = match leaf.value {
        Value::Array(items) => (0..).zip(items).map(|(index, item): (usize, _)| (index.to_string(), item)).collect(),
        Value::Object(entries) => entries.into_iter().collect(),
        _ => Vec::new(),
    };
    for (step, value) in children {
        let (Ok(shape), field) = (leaf.shape.child(&step), leaf.shape.field(&step)) else { continue };
        let is_own_default = |field: &sandtable_content::fields::Field| {
            field.default == value && variant_of(&value).is_none_or(|(_, held)| held.is_none())
        };
        let is_place = matches!(shape.present(), Shape::Pair(_));
        collect(
            Leaf {
                path: leaf.path.join(&step),
                shape,
                is_default: field.map_or(leaf.is_default, is_own_default),
                is_layout: leaf.is_layout || is_place || step == "look" || field.is_some_and(|field| field.hidden),
                value,
            },
            leaves,
        );
    }
}

/// With defaults filled in, in the order of the fields.
pub fn of(project: &Project, key: &DefKey) -> Vec<Leaf> {
    let (path, mut leaves) = (key.path(), Vec::new());
    let value = project.get(&path).unwrap_or_default();
    collect(Leaf { path, shape: key.kind.shape(), value, is_default: false, is_layout: false }, &mut leaves);
    leaves
}

/// Those of a level, and of every definition that it leads to.
pub(crate) fn used_by(project: &Project, level: &Id) -> Vec<Leaf> {
    let mut keys = indexmap::IndexSet::from([DefKey::new(Kind::Level, level.clone())]);
    let mut leaves = Vec::new();
    for index in 0.. {
        let Some(key) = keys.get_index(index) else { break };
        for leaf in of(project, key) {
            let (shape, names) = match (leaf.shape.present(), &leaf.value) {
                (Shape::List(item), Value::Array(names)) => (item.present(), &names[..]),
                (shape, name) => (shape, std::slice::from_ref(name)),
            };
            if let Shape::Reference(Target::Definition(kind)) = shape {
                keys.extend(
                    names.iter().filter_map(|name| Some(DefKey::new(*kind, Id::qualified(name.as_str()?).ok()?))),
                );
            }
            leaves.push(leaf);
        }
    }
    leaves
}
