//! Creating, copying, renaming and deleting, as the designer asks for them.

use sandtable_content::{
    DefKey, EditError, FieldPath, Id, Kind, Project, Source,
    defs::{Goal, Level, Purpose},
    fields::{Field, in_words},
};
use serde_json::json;

use crate::{
    editor::{Editor, Selection},
    presets::Preset,
    prompts::Prompt,
};

impl Editor {
    /// Makes a definition or an entry of a map. A new wave, card or unit suits the open level, so that it can be played at once.
    pub fn create(&mut self, path: &FieldPath, name: &str, preset: Preset) {
        let (level, level_path) = (self.level(), self.level_path());
        let recruit = next_recruit(&self.project());
        let created = self.edit(&format!("Create {}", path.last()), |source| {
            source.create(path)?;
            // What an id cannot hold, such as accents and capitals, is kept as the display name.
            if name != Id::from_name(name).as_str() && name != in_words(&Id::from_name(name)) {
                source.set(&path.join("name"), name)?;
            }
            match (DefKey::split(path), level) {
                (Some((key, [])), Some(level)) if key.kind == Kind::Wave => {
                    recruit
                        .iter()
                        .try_for_each(|unit| source.set(&format!("{path}.units.0.unit").into(), unit.as_str()))?;

                    schedule_wave(source, &level_path, &level, &key.id)
                }
                (Some((key, [])), Some(level)) if key.kind == Kind::Card => {
                    deal_card(source, &level_path, &level, &key)
                }
                (Some((key, [])), Some(level)) if key.kind == Kind::Unit => {
                    preset.apply(source, &key, &level_path, &level)
                }
                _ => Ok(()),
            }
        });
        if created.is_some() {
            self.choose(path);
        }
    }

    /// Shows a definition in the inspector, and takes it up for the tool that can place it.
    pub fn choose(&mut self, path: &FieldPath) {
        self.go_to(path);
        if let Some((key, [])) = DefKey::split(path) {
            self.reveal = None;
            self.tools.take_up(&key);
            self.wanted_panels.extend((key.kind == Kind::Experiment).then_some(crate::panels::Panel::Lab));
        }
    }

    pub fn duplicate(&mut self, key: &DefKey) {
        let id = self.document.source().unused_id(key.kind, &key.id);
        let copy = DefKey::new(key.kind, id.clone()).path();
        let duplicated = self.edit(&format!("Duplicate {}", key.id), |source| {
            source.duplicate(&key.path(), &id)?;
            // Two things of one name could not be told apart in a list.
            source.remove(&copy.join("name"))
        });
        if duplicated.is_some() {
            self.choose(&copy);
        }
    }

    pub fn rename(&mut self, path: &FieldPath, id: &Id) {
        if self.edit(&format!("Rename {} to {id}", path.last()), |source| source.rename(path, id)).is_some() {
            self.choose(&path.parent().join(id));
        }
    }

    /// Asks first if it is a level, or if anything uses it.
    pub fn delete(&mut self, path: &FieldPath) {
        let usages = self.document.resolved().usages(path);
        if usages.is_empty() && path.parent() != Kind::Level.plural().into() {
            self.delete_with_uses(path);
        } else {
            self.prompt = Some(Prompt::Delete(path.clone(), usages));
        }
    }

    pub fn delete_with_uses(&mut self, path: &FieldPath) {
        self.edit(&format!("Delete {}", path.last()), |source| source.remove_with_uses(path));
    }

    /// The definition that the inspector shows, if it shows one.
    pub fn selected_definition(&self) -> Option<DefKey> {
        let Selection::Value(path) = &self.selection else { return None };
        DefKey::split(path).filter(|(key, steps)| steps.is_empty() && key.kind != Kind::Project).map(|(key, _)| key)
    }

    /// A path in a designer's words, as in `Archer › Weapons › 1 › Range`.
    pub fn describe(&self, path: &FieldPath) -> String {
        describe(self.document.source(), self.document.project(), path)
    }
}

pub(crate) fn describe(source: &Source, project: &Project, path: &FieldPath) -> String {
    let Some((key, steps)) = DefKey::split(path) else { return path.to_string() };
    let mut words: Vec<String> = std::iter::once(project.title(&key)).chain(steps_in_words(steps)).collect();
    // A placed thing's id is random, so it goes by its place.
    if let Some(at) = source.written(&path.prefix(4).join("at")).filter(|_| key.kind == Kind::Level && steps.len() >= 2)
    {
        let level = project.levels.get(&key.id).filter(|_| &*steps[0] == "blocks");
        let block = level.and_then(|level| level.blocks.get(&*steps[1]));
        words[2] = block.map_or_else(|| format!("at {}, {}", at[0], at[1]), |block| block.describe());
    }
    words.join(" › ")
}

/// The description of the field at `path`, if that is a field of a record.
pub(crate) fn field_at(path: &FieldPath) -> Option<&'static Field> {
    path.parent().shape().ok()?.field(path.last())
}

/// Items of lists count from 1 here.
pub(crate) fn steps_in_words(steps: &[std::sync::Arc<str>]) -> impl Iterator<Item = String> {
    steps
        .iter()
        .map(|step| step.parse::<u16>().map_or_else(|_| in_words(step), |index| (u32::from(index) + 1).to_string()))
}

/// The unit that a new wave should hold: one that moves by itself, and if possible is in no wave yet.
fn next_recruit(project: &Project) -> Option<Id> {
    let is_sent = |id: &Id| project.waves.values().flat_map(|wave| &wave.units).any(|sent| *sent.unit == *id);
    let movers = project
        .units
        .iter()
        .filter(|(_, unit)| unit.movement.as_ref().is_some_and(|movement| movement.goal != Goal::Player));
    movers.map(|(id, _)| id).min_by_key(|id| is_sent(id)).cloned()
}

pub(crate) fn schedule_wave(source: &mut Source, path: &FieldPath, level: &Level, wave: &Id) -> Result<(), EditError> {
    let plan = path.join("wave_plan");
    if level.wave_plan.is_none() {
        let Some((attackers, _)) = level.teams.iter().find(|(_, team)| !team.person && !team.neutral) else {
            return Ok(());
        };
        source.set(&plan, json!({"team": attackers}))?;
    }
    let first = level.wave_plan.iter().flat_map(|plan| &plan.waves).map(|entry| entry.first.0 + 1).max();
    let entry = first.map_or_else(|| json!({"wave": wave}), |first| json!({"wave": wave, "first": first}));
    source.rearrange(&plan.join("waves"), |waves| waves.push(entry))
}

pub(crate) fn deal_card(source: &mut Source, path: &FieldPath, level: &Level, card: &DefKey) -> Result<(), EditError> {
    let Some(team) = level.home_team() else { return Ok(()) };
    source.set(&card.path().join("resource"), json!(level.teams[team].resources.first()))?;
    if level.regions.values().any(|region| matches!(region.purpose, Purpose::Deploy(_))) {
        source.set(&card.path().join("placement"), "own_side")?;
    }
    source.rearrange(&path.join("teams").join(team).join("deck"), |deck| deck.push(json!(card.id)))
}
