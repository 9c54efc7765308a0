//! Definitions that are written inside others, where a reference would stand.
//!
//! Everything but the files sees them lifted out, as definitions like any other.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::{DefFile, EditError, Source};
use crate::{
    DefKey, FieldPath, Id, Kind,
    fields::{EXTENDS, NESTED_ID, PATCHES, REPLACES, Shape, Target},
    limits,
    path::descend_mut,
};

/// One definition, patch or replacement of a file, with ids in place of those that are nested in it.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub key: DefKey,
    pub file: DefKey,
    /// Where it stands in the file. Empty for the file's own.
    pub steps: FieldPath,
    /// Whether the file spells out a nested one's id.
    pub is_pinned: bool,
    pub body: Arc<Value>,
}

impl Part {
    pub fn whole(key: &DefKey, body: Arc<Value>) -> Self {
        Self { key: key.clone(), file: key.clone(), steps: FieldPath::default(), is_pinned: false, body }
    }

    pub fn is_nested(&self) -> bool {
        !self.steps.steps().is_empty()
    }

    /// The path of one of its fields, as the file has it.
    pub fn place(&self, field: &str) -> FieldPath {
        self.file.path().extended(self.steps.steps()).join(field)
    }

    /// The definition that a patch or a replacement is for, and which of the two this is.
    pub fn target(&self) -> Option<(&'static str, &str)> {
        [REPLACES, PATCHES].into_iter().find_map(|verb| Some((verb, self.body.get(verb)?.as_str()?)))
    }

    pub fn replaces(&self) -> bool {
        self.target().is_some_and(|(verb, _)| verb == REPLACES)
    }
}

/// Whether a file's value says all there is to say about one definition.
pub(super) fn is_plain(kind: Kind, value: &Value) -> bool {
    kind == Kind::Project
        || !([EXTENDS, PATCHES, REPLACES].iter().any(|field| value.get(field).is_some()) || kind.shape().nests(value))
}

/// The file's own part, then those that are nested in it, outermost first.
pub(super) fn lift(file: &DefKey, value: &Arc<Value>) -> Vec<Part> {
    if !file.kind.shape().nests(value) {
        return vec![Part::whole(file, value.clone())];
    }
    let pinned_id = |body: &Value| Id::new(body.get(NESTED_ID)?.as_str()?).ok();
    let (mut root, mut taken) = (Value::clone(value), BTreeSet::new());
    file.kind.shape().each_nested(&mut root, &mut |_, held, _| taken.extend(pinned_id(held)));
    let mut parts = vec![Part::whole(file, root.into())];
    let mut next = 0;
    while let Some(Part { key, steps, body, .. }) = parts.get_mut(next) {
        let mut nested = Vec::new();
        key.kind.shape().each_nested(Arc::make_mut(body), &mut |target, held, within| {
            let (Target::Definition(kind), Value::Object(_)) = (target, &held) else { return };
            let (steps, pinned, mut body) = (steps.extended(within.steps()), pinned_id(held), held.take());
            if let (Some(_), Value::Object(fields)) = (&pinned, &mut body) {
                fields.shift_remove(NESTED_ID);
            }
            let is_pinned = pinned.is_some();
            let id = pinned.unwrap_or_else(|| generated_id(file, &steps, &mut taken)).within(file.id.owner());
            *held = id.as_str().into();
            nested.push(Part { key: DefKey::new(kind, id), file: file.clone(), steps, is_pinned, body: body.into() });
        });
        parts.extend(nested);
        next += 1;
    }
    parts
}

/// Depends only on the file's name and the place in it, so it is the same on every machine and in every mod.
fn generated_id(file: &DefKey, steps: &FieldPath, taken: &mut BTreeSet<Id>) -> Id {
    let mut hash = xxh3_64(format!("{}.{}.{steps}", file.kind.plural(), file.id.local()).as_bytes());
    loop {
        let id = Id::generated(file.id.local(), hash);
        if taken.insert(id.clone()) {
            return id;
        }
        hash = hash.wrapping_add(1);
    }
}

/// Undoes [`lift`]. A part that has moved keeps its id, and one that nothing names is dropped.
fn nest(mut parts: Vec<Part>) -> Value {
    let own = parts.remove(0);
    let (shape, mut value) = (own.key.kind.shape(), Arc::unwrap_or_clone(own.body));
    let put = |part: &Part, held: &mut Value, steps: &FieldPath| {
        *held = Value::clone(&part.body);
        if part.is_pinned || part.steps != *steps {
            held[NESTED_ID] = part.key.id.local().into();
        }
    };
    // Most are where they were, and need no search.
    let mut moved = BTreeMap::new();
    for part in &parts {
        let place = shape.descendant(part.steps.steps()).map(Shape::present);
        let fits = matches!(place, Ok(Shape::Reference(Target::Definition(kind))) if *kind == part.key.kind);
        match descend_mut(&mut value, part.steps.steps()).filter(|held| fits && **held == part.key.id.as_str()) {
            Some(held) => put(part, held, &part.steps),
            None => _ = moved.insert((part.key.kind, part.key.id.as_str()), part),
        }
    }
    if !moved.is_empty() {
        shape.each_reference(&mut value, &mut |target, held, steps| {
            let (Target::Definition(kind), Some(name)) = (target, held.as_str()) else { return };
            let Some(&part) = moved.get(&(kind, name)) else { return };
            put(part, held, steps);
            moved.remove(&(kind, part.key.id.as_str()));
        });
    }
    value
}

pub(crate) fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(entries) => 1 + entries.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

#[doc(hidden)]
impl Source {
    pub(super) fn parts_of(&self, file: &DefKey) -> Vec<Part> {
        match self.defs.get(file) {
            Some(held) => held.parts(file).map_or_else(|| vec![Part::whole(file, held.value.clone())], <[_]>::to_vec),
            None => Vec::new(),
        }
    }

    /// Writes a file from its parts, of which the first is its own.
    pub(super) fn store(&mut self, parts: Vec<Part>) -> Result<(), String> {
        let (file, has_nested) = (parts[0].key.clone(), parts.len() > 1);
        let value = nest(parts);
        if has_nested && depth(&value) > limits::NESTING {
            return Err(format!("the file would nest more than {} deep; extract a definition", limits::NESTING));
        }
        self.defs.entry(file).or_insert_with(DefFile::empty).replace(value);
        self.composed.forget();
        Ok(())
    }

    /// Gives one part another body, or with `None` takes a nested one away.
    pub(super) fn store_part(&mut self, part: &Part, body: Option<Value>) -> Result<(), String> {
        self.require_readable_file(&part.file).map_err(|error| error.0)?;
        let mut parts = self.parts_of(&part.file);
        let index = parts.iter().position(|other| other.steps == part.steps);
        match (index, body.map(Arc::new)) {
            (Some(index), Some(body)) => parts[index].body = body,
            (Some(index), None) => _ = parts.remove(index),
            (None, body) => parts.extend(body.map(|body| Part { body, ..part.clone() })),
        }
        self.store(parts)
    }

    /// The file that a definition is nested in, and the path of its place there.
    pub fn nested_in(&self, key: &DefKey) -> Option<(&DefKey, &FieldPath)> {
        let part = &self.composition().made.get(key)?.stages[0].part;
        part.is_nested().then_some((&part.file, &part.steps))
    }

    /// The definition that is written out at the reference `path`, if one is.
    pub fn nested_at(&self, path: &FieldPath) -> Option<DefKey> {
        let key = self.named_at(path)?;
        let (file, steps) = self.nested_in(&key)?;
        let written = self.provenance(path).filter(|written| written.inherited_from.is_none())?;
        // Within a change to a list, items have other numbers than in the result.
        let is_here = written.steps == *steps || steps.steps().iter().any(|step| &**step == crate::fields::ADDED);
        (written.file == *file && is_here).then_some(key)
    }

    fn named_at(&self, path: &FieldPath) -> Option<DefKey> {
        let Shape::Reference(Target::Definition(kind)) = path.shape().ok()?.present() else { return None };
        Some(DefKey::new(*kind, Id::qualified(self.written(path)?.as_str()?).ok()?))
    }

    /// A path that leads on into a nested definition, as a path of that definition.
    pub(super) fn past_nesting(&self, path: &FieldPath) -> Result<FieldPath, String> {
        let mut path = path.clone();
        'again: while let Some((key, steps)) = DefKey::split(&path) {
            let mut shape = key.kind.shape();
            for (index, step) in steps.iter().enumerate() {
                if let Shape::Reference(Target::Definition(_)) = shape.present() {
                    let (reference, rest) = (key.path().extended(&steps[..index]), &steps[index..]);
                    let named = self.named_at(&reference).ok_or_else(|| format!("{reference} names nothing"))?;
                    let within = named.path().extended(rest);
                    if self.nested_in(&named).is_none() {
                        return Err(format!("{reference} only names `{}`; set {within}", named.id));
                    }
                    path = within;
                    continue 'again;
                }
                shape = shape.child(step)?;
            }
            break;
        }
        Ok(path)
    }

    /// Moves the definition that the reference at `path` names into that place. It keeps its id.
    pub fn inline(&mut self, path: &FieldPath) -> Result<(), EditError> {
        let fail = |cause: &str| EditError(format!("{path}: {cause}"));
        let key = self.named_at(path).filter(|key| self.has(key)).ok_or_else(|| fail("this names no definition"))?;
        let written = self.provenance(path).ok_or_else(|| fail("this names no definition"))?;
        let obstacles = [
            (written.inherited_from.is_some(), "this is inherited; inline it in the definition that it comes from"),
            (self.nested_in(&key).is_some(), "that is already written inside a definition; extract it first"),
            (written.file == key, "a definition cannot be written inside itself"),
            (key.kind == Kind::Level, "a level has tile files, so it needs a file of its own"),
            (written.file.id.owner() != key.id.owner(), "a definition cannot move into or out of a mod"),
        ];
        if let Some((_, cause)) = obstacles.into_iter().find(|(applies, _)| *applies) {
            return Err(fail(cause));
        }
        self.require_readable_file(&key)?;
        let mut parts = self.parts_of(&written.file);
        let moved = self.parts_of(&key).into_iter();
        parts.extend(moved.map(|part| Part {
            steps: written.steps.extended(part.steps.steps()),
            is_pinned: true,
            ..part
        }));
        self.store(parts).map_err(|cause| fail(&cause))?;
        self.defs.remove(&key);
        Ok(())
    }

    /// Gives a nested definition a file of its own, and a readable id if it had a generated one.
    pub fn extract(&mut self, key: &DefKey) -> Result<DefKey, EditError> {
        let not_nested = || EditError(format!("{} is not written inside another definition", key.path()));
        let (file, steps) =
            self.nested_in(key).map(|(file, steps)| (file.clone(), steps.clone())).ok_or_else(not_nested)?;
        let (moved, kept): (Vec<_>, Vec<_>) =
            self.parts_of(&file).into_iter().partition(|part| part.steps.starts_with(&steps));
        let moved: Vec<_> = moved.into_iter().map(|part| Part { is_pinned: true, ..part }).collect();
        self.store(moved).and_then(|()| self.store(kept)).map_err(EditError)?;
        let Some(stem) = key.id.generated_from() else { return Ok(key.clone()) };
        let id = self.unused_id(key.kind, &Id::from_name(stem).within(key.id.owner()));
        self.rename(&key.path(), &id)?;
        Ok(DefKey::new(key.kind, id))
    }
}
