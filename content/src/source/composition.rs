//! What the files come to once nested definitions are lifted out, mods are loaded and `extends` is followed.
//!
//! A definition that is just what its file says is not in here, so a project without any of these pays nothing.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use serde_json::Value;

use super::{
    Source, clashes,
    load_order::LoadOrder,
    nesting::Part,
    stack::{Stack, apply, extended},
};
use crate::{
    DefKey, FieldPath, Id, Kind, Problem,
    fields::{EXTENDS, NESTED_ID, validate},
    limits,
};

#[derive(Debug, Default)]
pub(crate) struct Composition {
    pub order: LoadOrder,
    pub made: BTreeMap<DefKey, Arc<Stack>>,
    /// Files that give no definition under their own id: patches, what is removed, and mods that are off.
    pub hidden: BTreeSet<DefKey>,
    /// With the mod that removed each.
    pub removed: BTreeMap<DefKey, Id>,
    /// Those that others extend.
    pub parents: BTreeSet<DefKey>,
    /// Their paths are as the files have them.
    pub problems: Vec<Problem>,
}

/// A composition that is worked out when it is next asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Composed {
    current: OnceLock<Arc<Composition>>,
    /// What has not changed is taken from here, and so keeps its allocation.
    earlier: Arc<Composition>,
}

impl Composed {
    pub fn forget(&mut self) {
        self.earlier = self.current.take().unwrap_or_else(|| self.earlier.clone());
    }
}

impl Composition {
    /// Whether every definition is just what its file says.
    pub fn is_trivial(&self) -> bool {
        self.made.is_empty() && self.hidden.is_empty() && self.problems.is_empty()
    }
}

impl Source {
    pub(crate) fn composition(&self) -> &Composition {
        self.composed.current.get_or_init(|| {
            let mut composer = Composer { source: self, stacks: BTreeMap::new(), result: Composition::default() };
            composer.result.order = LoadOrder::of(self, &mut composer.result.problems);
            let changes = composer.gather();
            composer.attach(changes);
            composer.take_removed();
            composer.build(&self.composed.earlier);
            composer.result.into()
        })
    }
}

struct Composer<'a> {
    source: &'a Source,
    /// The parts of each definition that is still to be built.
    stacks: BTreeMap<DefKey, Vec<Part>>,
    result: Composition,
}

/// ``mod `winter` ``, or `the project`.
pub(super) fn owner_in_words(owner: &str) -> String {
    if owner.is_empty() { "the project".to_owned() } else { format!("mod `{owner}`") }
}

impl Composer<'_> {
    fn report(&mut self, path: FieldPath, cause: String) {
        self.result.problems.push(Problem::error(path, cause));
    }

    fn plain(&self, key: &DefKey) -> Option<&Arc<Value>> {
        self.source.defs.get(key).filter(|_| !self.result.hidden.contains(key)).map(|file| &file.value)
    }

    fn exists(&self, key: &DefKey) -> bool {
        self.stacks.contains_key(key) || self.plain(key).is_some()
    }

    /// Begins a stack for each definition that needs one, and gives the patches and replacements.
    fn gather(&mut self) -> Vec<Part> {
        let (mut changes, mut nested) = (Vec::new(), Vec::new());
        for (key, file) in self.source.defs.iter().filter(|(key, _)| key.kind != Kind::Project) {
            if self.result.order.rank(key.id.owner()).is_none() {
                self.result.hidden.insert(key.clone());
            } else if let Some([own, others @ ..]) = file.parts(key) {
                nested.extend(others);
                if own.target().is_some() {
                    self.result.hidden.insert(key.clone());
                    changes.push(own.clone());
                } else {
                    self.stacks.insert(key.clone(), vec![own.clone()]);
                }
            }
        }
        for part in nested {
            if self.stacks.contains_key(&part.key) || self.source.defs.contains_key(&part.key) {
                let cause = format!("there is already a {} `{}`", part.key.kind.noun(), part.key.id);
                self.report(part.place(NESTED_ID), cause);
            } else if let Some((verb, _)) = part.target() {
                self.report(part.place(verb), format!("what {verb} a definition needs a file of its own"));
            } else {
                if part.steps.steps().len() > limits::NESTING {
                    self.report(part.place(NESTED_ID), format!("values nest more than {} deep here", limits::NESTING));
                }
                self.stacks.insert(part.key.clone(), vec![part.clone()]);
            }
        }
        changes
    }

    fn attach(&mut self, mut changes: Vec<Part>) {
        changes.sort_by_cached_key(|part| self.result.order.rank(part.file.id.owner()));
        for part in changes {
            let Some((verb, name)) = part.target() else { continue };
            let (owner, noun) = (part.file.id.owner(), part.key.kind.noun());
            let what = format!("{} {verb} {noun} `{name}`", owner_in_words(owner));
            let target = Id::qualified(name).map(|id| DefKey::new(part.key.kind, id));
            let Some(target) = target.ok().filter(|target| self.exists(target)) else {
                if self.source.is_mod() {
                    // It is for something of the mod's game, so only its own fields can be checked.
                    let alone = apply(&Value::Null, &part, &mut Vec::new());
                    let (_, findings) = validate(part.key.kind.shape(), &alone, &part.key.path(), &|_, _| false);
                    self.result.problems.extend(findings.problems);
                } else {
                    self.report(part.place(verb), format!("{what}, but there is none"));
                }
                continue;
            };
            let own = self.plain(&target).map(|value| Part::whole(&target, value.clone()));
            let stack = self.stacks.entry(target).or_insert_with(|| Vec::from_iter(own));
            match stack[1..].last().filter(|last| last.file.id.owner() == owner).map(|last| last.file.file()) {
                Some(other) => self.report(part.place(verb), format!("{what} twice; it also does so in {other}")),
                None => stack.push(part),
            }
        }
    }

    fn take_removed(&mut self) {
        for remover in self.result.order.mods.clone() {
            let header = DefKey::header_of(&remover);
            let paths = self.source.header_field(&header, "removes").as_array().into_iter().flatten();
            for (index, path) in paths.enumerate().filter_map(|(index, path)| Some((index, path.as_str()?))) {
                let place = header.path().join("removes").join(index);
                match DefKey::of_definition(&path.into()) {
                    None => self.report(place, format!("`{path}` is no definition; write it as in units.imp")),
                    Some(key) if self.result.removed.contains_key(&key) => {}
                    Some(key) if self.exists(&key) => {
                        let parts = self.stacks.remove(&key).unwrap_or_default();
                        clashes::with_removal(&self.result.order, &remover, &key, &parts, &mut self.result.problems);
                        self.result.hidden.insert(key.clone());
                        self.result.removed.insert(key, remover.clone());
                    }
                    Some(key) => {
                        let cause =
                            format!("mod `{remover}` removes {} `{}`, but there is none", key.kind.noun(), key.id);
                        self.result.problems.push(Problem::warning(place, cause));
                    }
                }
            }
        }
    }

    fn parent_of(key: &DefKey, parts: &[Part]) -> Option<DefKey> {
        Some(DefKey::new(key.kind, Id::qualified(extended(parts)?).ok()?))
    }

    /// Builds each stack after the one that it extends.
    fn build(&mut self, earlier: &Composition) {
        let mut inherited = 0;
        while let Some(first) = self.stacks.pop_first() {
            let (mut line, mut seen) = (vec![first], BTreeSet::new());
            while let Some((key, parts)) = line.last() {
                seen.insert(key.clone());
                let Some(next) = Self::parent_of(key, parts).and_then(|key| self.stacks.remove_entry(&key)) else {
                    break;
                };
                line.push(next);
            }
            self.report_circle(&line, &seen);
            for (key, parts) in line.into_iter().rev() {
                let parent = Self::parent_of(&key, &parts);
                self.result.parents.extend(parent.clone());
                let made = |parent: &DefKey| self.result.made.get(parent).map(|stack| stack.value());
                let plain = |parent: &DefKey| self.plain(parent).filter(|_| !seen.contains(parent));
                let mut parent = parent.and_then(|key| Some((made(&key).or_else(|| plain(&key))?.clone(), key)));
                let was_within_limit = inherited <= limits::INHERITED_VALUES;
                inherited += parent.as_ref().filter(|_| was_within_limit).map_or(0, |(value, _)| count_values(value));
                if inherited > limits::INHERITED_VALUES && parent.take().is_some() && was_within_limit {
                    let cause = format!("a project's definitions inherit at most {} values", limits::INHERITED_VALUES);
                    self.report(parts[0].place(EXTENDS), cause);
                }
                clashes::among(&self.result.order, &key, &parts, &mut self.result.problems);
                let is_current = |stack: &&Arc<Stack>| stack.is_built_from(parent.as_ref().map(|it| &it.0), &parts);
                let known = earlier.made.get(&key).filter(is_current).cloned();
                let stack = known.unwrap_or_else(|| Stack::new(parent.map(|(value, key)| (key, value)), parts).into());
                self.result.problems.extend(stack.problems.iter().cloned());
                self.result.made.insert(key, stack);
            }
        }
    }

    /// Each of `line` extends the next.
    fn report_circle(&mut self, line: &[(DefKey, Vec<Part>)], keys: &BTreeSet<DefKey>) {
        const LISTED: usize = 12;
        let Some((last, parts)) = line.last() else { return };
        let Some(again) = Self::parent_of(last, parts).filter(|parent| keys.contains(parent)) else { return };
        let setter = |parts: &[Part]| parts.iter().rfind(|part| part.body.get(EXTENDS).is_some()).cloned();
        let circle: Vec<_> = line.iter().skip_while(|(key, _)| *key != again).collect();
        // In a mod's files that means the game's definition of the same id.
        if circle.len() == 1 && self.source.is_mod() {
            return;
        }
        let link = |(key, parts): &&(DefKey, Vec<Part>)| match setter(parts).map(|part| part.file.id) {
            Some(file) if file.owner() != key.id.owner() => {
                format!("`{}`, by mod `{}`, extends ", key.id, file.owner())
            }
            _ => format!("`{}` extends ", key.id),
        };
        let links: String = circle.iter().take(LISTED).map(link).collect();
        let more = if circle.len() > LISTED { "… " } else { "" };
        let cause = format!("these extend each other in a circle: {links}{more}`{}`", again.id);
        setter(&circle[0].1).into_iter().for_each(|part| self.report(part.place(EXTENDS), cause.clone()));
    }
}

/// Long texts count as several.
fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(entries) => entries.iter().map(|(key, value)| key.len() / 64 + count_values(value)).sum(),
        Value::String(text) => text.len() / 64,
        _ => 0,
    }
}
