//! Turns a source into a typed project and its problems, redoing only the files that changed.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::Value;

use crate::{
    DefKey, FieldPath, LayerKey, Problem, Project, Source, checks,
    defs::ArtName,
    did_you_mean,
    fields::{Findings, Reference, Target, validate},
    generation, graph, ron,
    tiles::Cell,
};

/// A project with what checking it found.
#[derive(Clone, Debug, Default)]
pub struct Resolved {
    project: Arc<Project>,
    problems: Vec<Problem>,
    /// For each file, the value that was last validated.
    validated: BTreeMap<DefKey, (Arc<Value>, Arc<Findings>)>,
    unreadable_images: Vec<Problem>,
    found_elsewhere: Vec<Problem>,
}

/// A place that depends on a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Usage {
    Field(FieldPath),
    /// A layer, and the first cell where it is painted there.
    Painted(LayerKey, Cell),
}

impl Resolved {
    pub fn new(source: &Source) -> Self {
        let mut resolved = Self::default();
        resolved.update(source);
        resolved
    }

    pub fn project(&self) -> &Arc<Project> {
        &self.project
    }

    /// Errors first, then by file and line.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().take_while(|problem| problem.is_error())
    }

    /// Lists problems that take the simulation to find, in place of those that were given before.
    pub fn include(&mut self, source: &Source, problems: Vec<Problem>) {
        if problems != self.found_elsewhere {
            self.found_elsewhere = problems;
            self.update(source);
        }
    }

    /// Catches up with `source`.
    pub fn update(&mut self, source: &Source) {
        let project = Arc::make_mut(&mut self.project);
        for (key, _) in self.validated.extract_if(.., |key, _| !source.defs.contains_key(key)) {
            project.put(&key, None);
        }
        for (key, file) in &source.defs {
            if !self.validated.get(key).is_some_and(|(value, _)| Arc::ptr_eq(value, &file.value)) {
                let (sound, findings) = validate(key.kind.shape(), &file.value, &key.path());
                project.put(key, sound);
                self.validated.insert(key.clone(), (file.value.clone(), Arc::new(findings)));
            }
        }
        let references = self.validated.values().flat_map(|(_, findings)| &findings.references);
        project.flag_uses = references.filter_map(crate::FlagUse::of).collect();
        project.layers.clone_from(&source.layers);
        if !project.art.values().map(Arc::as_ptr).eq(source.art.values().map(Arc::as_ptr)) {
            self.unreadable_images =
                source.art.iter().filter_map(|(name, bytes)| checks::unreadable_image(name, bytes)).collect();
        }
        project.art.clone_from(&source.art);

        let mut problems: Vec<Problem> = source.unreadable.values().map(|file| file.problem.clone()).collect();
        problems.extend(generation::update(project).err());
        graph::update(project, &mut problems);
        for (_, findings) in self.validated.values() {
            problems.extend(findings.problems.iter().cloned());
            problems.extend(findings.references.iter().filter_map(|reference| dangling(reference, source)));
        }
        problems.extend(self.unreadable_images.iter().cloned());
        let is_current = |problem: &&Problem| problem.path.as_ref().is_none_or(|path| source.written(path).is_some());
        problems.extend(self.found_elsewhere.iter().filter(is_current).cloned());
        checks::run(source, project, &mut problems);
        locate(source, &mut problems);
        problems.sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
        self.problems = problems;
    }

    /// Everything that refers to the definition or map entry at `path`.
    pub fn usages(&self, path: &FieldPath) -> Vec<Usage> {
        let references = self.validated.values().flat_map(|(_, findings)| &findings.references);
        let fields = references.filter(|reference| reference.names(path) && !reference.from.starts_with(path));
        let painted = self.project.layers.iter().filter_map(|(key, layer)| {
            Some(Usage::Painted(key.clone(), layer.find(|tile| tile.definition().path() == *path)?))
        });
        fields.map(|reference| Usage::Field(reference.from.clone())).chain(painted).collect()
    }
}

fn dangling(Reference { from, target, name }: &Reference, source: &Source) -> Option<Problem> {
    let exists = match target {
        Target::Definition(kind) => crate::Id::new(name).is_ok_and(|id| source.has(&DefKey::new(*kind, id))),
        Target::Team | Target::Placed | Target::Block | Target::Region => {
            source.written(&target.collection(from).join(name)).is_some()
        }
        Target::Art => source.art.contains_key(&ArtName(name.clone())),
    };
    let noun = target.noun();
    let unknown = || format!("there is no {noun} `{name}`{}", did_you_mean(name, source.choices(*target, from)));
    match target {
        _ if exists => None,
        _ if name.is_empty() => Some(Problem::error(from.clone(), format!("choose a {noun}"))),
        // A missing picture is drawn as a placeholder, and changes nothing about play.
        Target::Art => Some(Problem::warning(from.clone(), format!("art/{name} is missing"))),
        _ => Some(Problem::error(from.clone(), unknown())),
    }
}

/// Gives each problem the line that its value has, or will have once the project is saved.
fn locate(source: &Source, problems: &mut [Problem]) {
    let mut parsed = BTreeMap::new();
    for problem in problems {
        let Some((key, steps)) = problem.path.as_ref().and_then(DefKey::split) else { continue };
        let root = parsed
            .entry(key)
            .or_insert_with_key(|key| ron::parse(&source.defs.get(key)?.text(key.kind), key.kind.shape()).ok());
        if let Some(root) = root {
            problem.line = root.line_of(steps);
        }
    }
}
