//! Turns a source into a typed project and its problems, redoing only the files that changed.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use serde_json::Value;

use crate::{
    DefKey, FieldPath, Id, Kind, LayerKey, Problem, Project, Source, checks,
    defs::{ArtName, SoundName},
    did_you_mean,
    fields::{EXTENDS, Findings, Reference, Shape, Target, references_in, validate},
    generation, graph,
    id::split_owner,
    locator::{Locator, Parsed},
    shared::Shared,
    source::side_by_side,
    tiles::Cell,
};

/// A project with what checking it found.
#[derive(Clone, Debug, Default)]
pub struct Resolved {
    project: Arc<Project>,
    problems: Arc<[Problem]>,
    validated: Shared<BTreeMap<DefKey, Arc<Validated>>>,
    /// The files that had mistakes when they were last checked, or have changed since. With `None`, any may have some.
    suspects: Option<BTreeSet<DefKey>>,
    unusable_assets: Vec<Problem>,
    found_elsewhere: Vec<Problem>,
    parsed: Shared<Parsed>,
    is_sketch: bool,
}

/// The value that a file had when it was last validated.
#[derive(Debug)]
struct Validated {
    value: Arc<Value>,
    /// Of its references, these hold only those to flags.
    findings: Findings,
    /// A sketch does without them.
    references: OnceLock<Vec<Reference>>,
}

impl Validated {
    fn references(&self, key: &DefKey) -> &[Reference] {
        self.references.get_or_init(|| references_in(key.kind.shape(), &self.value, &key.path(), &|_, _| true))
    }

    /// Its wrong values, and its references to what is not there.
    fn mistakes<'a>(
        &'a self,
        key: &DefKey,
        source: &'a Source,
        is_mod: bool,
    ) -> impl Iterator<Item = Problem> + use<'a> {
        // What a mod names, or leaves to be inherited, may be its game's.
        let is_its_own = move |it: &&Reference| !is_mod || (it.name.is_empty() && self.value.get(EXTENDS).is_none());
        let references = self.references(key).iter().filter(is_its_own);
        self.findings.problems.iter().cloned().chain(references.filter_map(|it| dangling(it, source)))
    }
}

/// A project with more values than this takes a good part of a frame to check.
const MANY_VALUES: usize = 20_000;
/// So does one file with more than this, if it has a problem whose line must be found.
const MANY_VALUES_IN_A_FILE: usize = 4000;
const MANY_GENERATED_CELLS: u64 = 600 * 600;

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

    /// Lists problems that take the simulation to find, in place of those that were given before, from the next update.
    /// Says whether they are other ones.
    pub fn include(&mut self, problems: Vec<Problem>) -> bool {
        let are_new = problems != self.found_elsewhere;
        self.found_elsewhere = problems;
        are_new
    }

    /// Catches up with `source`.
    pub fn update(&mut self, source: &Source) {
        self.catch_up(source, false);
    }

    /// The same, but a large project is left a [sketch](Self::is_sketch), so that an editor need not wait.
    pub fn update_quickly(&mut self, source: &Source) {
        self.catch_up(source, true);
    }

    /// Whether its problems, and its generated tiles, may be those of an earlier state. [`Self::update`] completes it.
    pub fn is_sketch(&self) -> bool {
        self.is_sketch
    }

    /// Whether it is known to have no errors.
    pub fn is_sound(&self) -> bool {
        !self.is_sketch && self.errors().next().is_none()
    }

    /// Completes it, if it is a sketch of `source`.
    pub fn complete(&mut self, source: &Source) {
        if self.is_sketch {
            self.update(source);
        }
    }

    /// Gives a sketch the problems and the generated tiles of a state that was completed later than its own were.
    pub fn learn_from(&mut self, complete: &Self) {
        (self.problems, self.parsed) = (complete.problems.clone(), complete.parsed.clone());
        let project = Arc::make_mut(&mut self.project);
        project.generated.clone_from(&complete.project.generated);
        // What is small enough is brought up to date at once, and a problem is listed when the sketch is completed.
        _ = generation::update(project, MANY_GENERATED_CELLS);
    }

    fn catch_up(&mut self, source: &Source, is_hurried: bool) {
        self.validate_definitions(source);
        self.take_assets(source);
        let project = Arc::make_mut(&mut self.project);
        project.overridden_kinds = source.overridden_kinds();
        project.load_order = source.load_order().to_vec();
        project.layers = source.layers_in_force();

        let mut problems: Vec<Problem> = source.unreadable.values().map(|file| file.problem.clone()).collect();
        let most_cells = if is_hurried { MANY_GENERATED_CELLS } else { u64::MAX };
        let is_generated =
            generation::update(project, most_cells).map_err(|problem| problems.push(problem)) != Ok(false);
        graph::update(project, &mut problems);
        let values = || self.validated.values().map(|file| file.findings.values);
        let is_large = || values().sum::<usize>() > MANY_VALUES || values().any(|count| count > MANY_VALUES_IN_A_FILE);
        self.is_sketch = !is_generated || (is_hurried && is_large());
        if self.is_sketch {
            return;
        }
        self.add_mistakes(source, &mut problems);
        let project = &self.project;
        problems.extend(self.unusable_assets.iter().cloned());
        let is_current = |problem: &&Problem| problem.path.as_ref().is_none_or(|path| source.written(path).is_some());
        problems.extend(self.found_elsewhere.iter().filter(is_current).cloned());
        if source.is_mod() {
            problems.push(needs_its_game(project));
        } else {
            checks::run(source, project, &mut problems);
        }
        let mut locator = Locator::new(source, &self.parsed);
        problems.iter_mut().for_each(|problem| locator.place_value(problem));
        problems.extend(source.composition().problems.iter().map(|problem| locator.placed_as_written(problem)));
        problems.sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
        (self.problems, self.parsed) = (problems.into(), locator.parsed.into());
    }

    fn add_mistakes(&mut self, source: &Source, problems: &mut Vec<Problem>) {
        // A mistake is listed where it is written, and not again for each heir.
        let is_repeated = |path: &FieldPath| {
            let heir = source.provenance(path).and_then(|written| written.inherited_from);
            heir.is_some()
                && !matches!(path.shape().map(Shape::present), Ok(Shape::Reference(it)) if it.map_of_level().is_some())
        };
        let is_loaded =
            |key: &DefKey| key.kind != Kind::Project || key.id.is_empty() || self.project.load_order.contains(&key.id);
        let files: Vec<_> = match &self.suspects {
            Some(suspects) => suspects.iter().filter_map(|key| self.validated.get_key_value(key)).collect(),
            None => self.validated.iter().collect(),
        };
        let (is_mod, mut suspects) = (source.is_mod(), BTreeSet::new());
        for (key, file) in files.into_iter().filter(|(key, _)| is_loaded(key)) {
            let mut mistakes = file.mistakes(key, source, is_mod).peekable();
            suspects.extend(mistakes.peek().map(|_| key.clone()));
            problems.extend(mistakes.filter(|problem| !problem.path.as_ref().is_some_and(is_repeated)));
        }
        // A file that cannot be read may be named, and could go without being missed here.
        self.suspects = source.unreadable.is_empty().then_some(suspects);
    }

    fn validate_definitions(&mut self, source: &Source) {
        let mut changed = Vec::new();
        for (key, known, value) in side_by_side(&*self.validated, source.definitions()) {
            if known.map(|known| Arc::as_ptr(&known.value)) != value.map(Arc::as_ptr) {
                changed.push((key.clone(), value.cloned()));
            }
        }
        // A sound file stays so unless something that it could name has gone.
        self.suspects.take_if(|_| changed.iter().any(|(key, value)| value.is_none() || key.kind == Kind::Project));
        self.suspects.iter_mut().for_each(|suspects| suspects.extend(changed.iter().map(|(key, _)| key.clone())));
        let project = Arc::make_mut(&mut self.project);
        let mut flags_changed = false;
        let prices_changed = changed.iter().any(|(key, _)| matches!(key.kind, Kind::Unit | Kind::Card));
        for (key, value) in changed {
            flags_changed |= self.validated.remove(&key).is_some_and(|file| !file.findings.references.is_empty());
            let Some(value) = value else {
                project.put(&key, None);
                continue;
            };
            let is_flag = |target, _: &str| target == Target::Definition(Kind::Flag);
            let (sound, findings) = validate(key.kind.shape(), &value, &key.path(), &is_flag);
            project.put(&key, sound.as_deref());
            drop(sound);
            flags_changed |= !findings.references.is_empty();
            self.validated.insert(key, Validated { value, findings, references: OnceLock::new() }.into());
        }
        if prices_changed {
            project.known_prices = project.prices().into();
        }
        if flags_changed {
            let references = self.validated.values().flat_map(|file| &file.findings.references);
            project.flag_uses = references.filter_map(crate::FlagUse::of).collect();
        }
    }

    fn take_assets(&mut self, source: &Source) {
        fn is_same<N: Eq>(a: &BTreeMap<N, Arc<[u8]>>, b: &BTreeMap<N, Arc<[u8]>>) -> bool {
            a.keys().eq(b.keys()) && a.values().map(Arc::as_ptr).eq(b.values().map(Arc::as_ptr))
        }
        let project = Arc::make_mut(&mut self.project);
        let (art, sounds) = (source.loaded(&source.art), source.loaded(&source.sounds));
        if !is_same(&art, &project.art) || !is_same(&sounds, &project.sounds) {
            let images = art.iter().filter_map(|(name, bytes)| checks::unreadable_image(name, bytes));
            let unplayable = sounds.iter().filter_map(|(name, bytes)| checks::unplayable_sound(name, bytes));
            self.unusable_assets = images.chain(unplayable).collect();
            (project.art, project.sounds, self.suspects) = (art, sounds, None);
        }
    }

    /// The problems but for the one that a mod has on its own: that it cannot be played without its game.
    pub fn problems_of_its_own(&self) -> impl Iterator<Item = &Problem> {
        let excused = needs_its_game(&self.project);
        self.problems
            .iter()
            .filter(move |problem| (&problem.path, &problem.message) != (&excused.path, &excused.message))
    }

    /// Everything that refers to the definition or map entry at `path`.
    pub fn usages(&self, path: &FieldPath) -> Vec<Usage> {
        let references = self.validated.iter().flat_map(|(key, file)| file.references(key));
        let fields = references.filter(|reference| reference.names(path) && !reference.from.starts_with(path));
        let painted = self.project.layers.iter().filter_map(|(key, layer)| {
            Some(Usage::Painted(key.clone(), layer.find(|tile| tile.definition().path() == *path)?))
        });
        fields.map(|reference| Usage::Field(reference.from.clone())).chain(painted).collect()
    }
}

fn needs_its_game(project: &Project) -> Problem {
    let needs: Vec<_> = project.header.dependencies.iter().map(|id| format!("`{}`", id.0)).collect();
    let cause = format!(
        "this is a mod, and needs {}; add it to that project in the Mods panel, or with --mod",
        needs.join(" and ")
    );
    Problem::error("project.dependencies".into(), cause)
}

fn dangling(Reference { from, target, name }: &Reference, source: &Source) -> Option<Problem> {
    let is_loaded = || source.composition().order.rank(split_owner(name).0).is_some();
    let missing_asset = |file| Problem::warning(from.clone(), format!("{file} is missing"));
    let exists = match target {
        Target::Definition(kind) => Id::qualified(name).is_ok_and(|id| source.has(&DefKey::new(*kind, id))),
        Target::Art => source.art.contains_key(&ArtName(name.clone())) && is_loaded(),
        Target::Sound => source.sounds.contains_key(&SoundName(name.clone())) && is_loaded(),
        // The load order reports these.
        Target::Mod => true,
        _ => source.written(&target.collection(from).join(name)).is_some(),
    };
    let noun = target.noun();
    let unknown = || format!("there is no {noun} `{name}`{}", did_you_mean(name, source.choices(*target, from)));
    (!exists).then(|| match target {
        // Without it there is a placeholder or silence, and play is the same.
        Target::Sound if name.is_empty() => Problem::warning(from.clone(), format!("choose a {noun}")),
        _ if name.is_empty() => Problem::error(from.clone(), format!("choose a {noun}")),
        Target::Art => missing_asset(ArtName(name.clone()).file()),
        Target::Sound => missing_asset(SoundName(name.clone()).file()),
        Target::Definition(kind) => Problem::error(from.clone(), source.why_missing(*kind, name)),
        _ => Problem::error(from.clone(), unknown()),
    })
}
