//! Gives problems the file and line that their values have, or will have once the project is saved.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::Value;

use crate::{DefKey, Problem, Source, ron, source::Scribe};

/// The text of each file that has problems, with the value that it was of.
pub(crate) type Parsed = BTreeMap<DefKey, (Option<Arc<Value>>, Option<Arc<ron::Node>>)>;

pub(crate) struct Locator<'a> {
    source: &'a Source,
    scribe: Scribe<'a>,
    earlier: &'a Parsed,
    pub parsed: Parsed,
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a Source, earlier: &'a Parsed) -> Self {
        Self { source, scribe: Scribe::new(source), earlier, parsed: BTreeMap::new() }
    }

    pub fn place_value(&mut self, problem: &mut Problem) {
        if let Some(written) = problem.path.as_ref().and_then(|path| self.source.provenance(path)) {
            self.place(problem, written.file, written.steps.steps());
        }
    }

    pub fn placed_as_written(&mut self, problem: &Problem) -> Problem {
        let mut placed = problem.clone();
        if let Some((file, steps)) = problem.path.as_ref().and_then(DefKey::split) {
            self.place(&mut placed, file, steps);
        }
        placed
    }

    fn place(&mut self, problem: &mut Problem, file: DefKey, steps: &[Arc<str>]) {
        problem.file = file.file();
        let parse = |key: &DefKey| {
            let value = self.source.defs.get(key).map(|file| file.value.clone());
            let is_current =
                |(known, _): &(Option<_>, _)| known.as_ref().map(Arc::as_ptr) == value.as_ref().map(Arc::as_ptr);
            let known = self.earlier.get(key).cloned().filter(is_current);
            known.unwrap_or_else(|| (value, self.scribe.parsed(key)))
        };
        if let (_, Some(root)) = self.parsed.entry(file).or_insert_with_key(parse) {
            problem.line = root.line_of(steps);
        }
    }
}
