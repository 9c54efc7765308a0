//! Which mods are loaded, and in what order.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Source;
use crate::{DefKey, Id, Problem, did_you_mean, limits};

/// The mods that are on, each after those that it depends on and otherwise as the project lists them.
#[derive(Debug, Default)]
pub(crate) struct LoadOrder {
    pub mods: Vec<Id>,
    /// What each depends on, directly or not.
    needs: BTreeMap<Id, BTreeSet<Id>>,
}

impl LoadOrder {
    pub(super) fn of(source: &Source, problems: &mut Vec<Problem>) -> Self {
        let mut sorter = Sorter { source, enabled: Vec::new(), waiting: Vec::new(), order: Self::default(), problems };
        let mut listed = BTreeSet::new();
        for (index, (id, is_on)) in source.listed_mods().enumerate() {
            let header = DefKey::header_of(&id);
            let cause = if index == limits::MODS {
                format!("a project has at most {} mods", limits::MODS)
            } else if !listed.insert(id.clone()) {
                format!("mod `{id}` is listed twice")
            } else if is_on && !source.defs.contains_key(&header) && !source.unreadable.contains_key(&header.file()) {
                format!("mod `{id}` is missing: there is no {}", header.file())
            } else {
                sorter.enabled.extend(is_on.then_some(id));
                continue;
            };
            sorter.problems.push(Problem::error(format!("project.mods.{index}").into(), cause));
            if index == limits::MODS {
                break;
            }
        }
        sorter.enabled.clone().iter().for_each(|id| sorter.load(id));
        sorter.order
    }

    /// 0 for the project itself, then 1 for the first mod and so on. A mod that is not loaded has none.
    pub fn rank(&self, owner: &str) -> Option<usize> {
        if owner.is_empty() { Some(0) } else { Some(1 + self.mods.iter().position(|id| id.as_str() == owner)?) }
    }

    /// Whether `later` was written with `earlier` in mind, so that overriding it is no accident.
    pub fn builds_on(&self, later: &str, earlier: &str) -> bool {
        earlier.is_empty() || later == earlier || self.needs.get(later).is_some_and(|needs| needs.contains(earlier))
    }
}

struct Sorter<'a> {
    source: &'a Source,
    enabled: Vec<Id>,
    /// Each for the next.
    waiting: Vec<Id>,
    order: LoadOrder,
    problems: &'a mut Vec<Problem>,
}

impl Sorter<'_> {
    fn load(&mut self, id: &Id) {
        if self.order.needs.contains_key(id) {
            return;
        }
        self.waiting.push(id.clone());
        let (header, mut needs) = (DefKey::header_of(id), BTreeSet::new());
        let game = self.source.header_field(&DefKey::header(), "id").as_str();
        let dependencies = self.source.header_field(&header, "dependencies").as_array().into_iter().flatten();
        for (index, name) in dependencies.enumerate().filter_map(|(index, name)| Some((index, name.as_str()?))) {
            let other = self.enabled.iter().find(|other| other.as_str() == name).cloned();
            let cause = match (other, self.waiting.iter().position(|waiting| waiting.as_str() == name)) {
                (None, _) | (_, Some(_)) if game == Some(name) => continue,
                (_, Some(start)) => {
                    let circle = self.waiting[start..].iter().map(|id| format!("`{id}` needs "));
                    format!("the mods depend on each other in a circle: {}`{name}`", circle.collect::<String>())
                }
                (Some(other), None) => {
                    self.load(&other);
                    needs.extend(self.order.needs[&other].iter().cloned().chain([other]));
                    continue;
                }
                (None, None) if self.source.held_mods().any(|held| held.as_str() == name) => {
                    format!("mod `{id}` needs mod `{name}`, which is switched off")
                }
                (None, None) => {
                    let known = self.source.held_mods().filter(|held| *held != id).map(Id::as_str).chain(game);
                    format!(
                        "mod `{id}` needs `{name}`, which is neither this project nor one of its mods{}",
                        did_you_mean(name, known)
                    )
                }
            };
            self.problems.push(Problem::error(header.path().join("dependencies").join(index), cause));
        }
        self.waiting.pop();
        self.order.mods.push(id.clone());
        self.order.needs.insert(id.clone(), needs);
    }
}

impl Source {
    pub(crate) fn header_field(&self, header: &DefKey, field: &str) -> &Value {
        self.defs.get(header).map_or(&Value::Null, |file| &file.value[field])
    }

    /// The entries of `project.mods`, each with whether it is on.
    pub(super) fn listed_mods(&self) -> impl Iterator<Item = (Id, bool)> {
        let entries = self.header_field(&DefKey::header(), "mods").as_array().into_iter().flatten();
        entries.filter_map(|entry| Some((Id::new(entry["id"].as_str()?).ok()?, entry["enabled"] != false)))
    }

    /// The mods that have a folder in the project, on or off.
    pub(super) fn held_mods(&self) -> impl Iterator<Item = &Id> {
        let headers = self.defs.keys().take_while(|key| key.kind == crate::Kind::Project);
        headers.map(|key| &key.id).filter(|id| !id.is_empty())
    }
}
