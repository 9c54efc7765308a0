//! Checks that look at more than one value. Types, ranges and references are checked by `fields`.

use std::collections::BTreeSet;

use crate::{
    DefKey, FieldPath, Id, Kind, Problem, Project, Source,
    defs::{Condition, Effect, Level, Point},
    did_you_mean, limits,
};

pub(crate) fn run(source: &Source, project: &Project, problems: &mut Vec<Problem>) {
    for (id, level) in &project.levels {
        let mut check = LevelCheck { project, id, level, path: DefKey::new(Kind::Level, id.clone()).path(), problems };
        check.layers_and_teams();
        check.placed_things();
        check.wave_plan();
        check.decks();
        check.end_conditions();
    }
    for id in project.resources.keys().filter(|id| matches!(id.as_str(), "hp" | "units" | "collisions")) {
        let path = DefKey::new(Kind::Resource, id.clone()).path();
        problems.push(Problem::error(path, format!("`{id}` is the name of a built-in metric; rename the resource")));
    }
    too_many_tags(project, problems);
    empty_waves(project, problems);
    for (id, card) in &project.cards {
        effects_without_a_unit(&card.effects, &DefKey::new(Kind::Card, id.clone()).path().join("effects"), problems);
    }
    for (id, unit) in &project.units {
        effects_without_a_unit(&unit.on_death, &DefKey::new(Kind::Unit, id.clone()).path().join("on_death"), problems);
    }
    painted_tiles(source, project, problems);
}

/// `effects` run at a bare point, where there is no unit to hit.
fn effects_without_a_unit(effects: &[Effect], path: &FieldPath, problems: &mut Vec<Problem>) {
    for (index, effect) in effects.iter().enumerate() {
        match effect {
            Effect::Damage(_) | Effect::Heal(_) | Effect::Status(_) => {
                problems.push(Problem::warning(
                    path.join(index),
                    "no unit is hit here, so this does nothing; put it inside an area",
                ));
            }
            Effect::Projectile(shot) => {
                effects_without_a_unit(&shot.effects, &path.join(index).join("projectile").join("effects"), problems)
            }
            _ => {}
        }
    }
}

fn too_many_tags(project: &Project, problems: &mut Vec<Problem>) {
    let mut tags = BTreeSet::new();
    for (id, unit) in &project.units {
        tags.extend(&unit.tags);
        if tags.len() > limits::UNIT_TAGS {
            let message = format!("the units of a project have at most {} different tags", limits::UNIT_TAGS);
            return problems.push(Problem::error(DefKey::new(Kind::Unit, id.clone()).path().join("tags"), message));
        }
    }
}

fn empty_waves(project: &Project, problems: &mut Vec<Problem>) {
    for (id, wave) in &project.waves {
        if wave.units.iter().all(|unit| unit.weight.0 == 0.0) {
            let cure = if wave.units.is_empty() { "add a unit" } else { "give a unit a weight above 0" };
            problems.push(Problem::warning(
                DefKey::new(Kind::Wave, id.clone()).path().join("units"),
                format!("nothing comes in this wave; {cure}"),
            ));
        }
    }
}

fn painted_tiles(source: &Source, project: &Project, problems: &mut Vec<Problem>) {
    for (key, layer) in &project.layers {
        let unknown: BTreeSet<DefKey> =
            layer.palette().map(|tile| tile.definition()).filter(|definition| !source.has(definition)).collect();
        for definition in unknown {
            let Some(cell) = layer.find(|tile| tile.definition() == definition) else { continue };
            let hint = did_you_mean(&definition.id, source.ids(definition.kind));
            let message = format!("there is no {} `{}`{hint}", definition.kind.noun(), definition.id);
            problems.push(Problem::at_cell(key, cell, &message));
        }
        let is_unlisted = match project.levels.get(&key.level) {
            Some(level) => level.layers.iter().all(|layer| layer.id != key.layer),
            None => !source.has(&DefKey::new(Kind::Level, key.level.clone())),
        };
        if let Some(cell) = is_unlisted.then(|| layer.find(|_| true)).flatten() {
            let message =
                format!("these tiles are not used, because level `{}` lists no layer `{}`", key.level, key.layer);
            problems.push(Problem { severity: crate::Severity::Warning, ..Problem::at_cell(key, cell, &message) });
        }
    }
}

struct LevelCheck<'a> {
    project: &'a Project,
    id: &'a Id,
    level: &'a Level,
    path: FieldPath,
    problems: &'a mut Vec<Problem>,
}

impl LevelCheck<'_> {
    fn at(&self, within: &str) -> FieldPath {
        format!("{}.{within}", self.path).into()
    }

    fn warn(&mut self, within: &str, message: impl Into<String>) {
        self.problems.push(Problem::warning(self.at(within), message));
    }

    fn layers_and_teams(&mut self) {
        let mut seen = BTreeSet::new();
        for (index, layer) in self.level.layers.iter().enumerate() {
            if layer.id.is_empty() || !seen.insert(&layer.id) {
                self.problems
                    .push(Problem::error(self.at(&format!("layers.{index}.id")), "each layer needs an id of its own"));
            }
        }
        if self.level.teams.len() > limits::TEAMS {
            self.problems
                .push(Problem::error(self.at("teams"), format!("a level has at most {} teams", limits::TEAMS)));
        }
    }

    fn placed_things(&mut self) {
        let level = self.level;
        for (id, unit) in &level.units {
            self.place("units", id, unit.at, false);
        }
        for (id, spawnpoint) in &level.spawnpoints {
            self.place("spawnpoints", id, spawnpoint.at, true);
        }
        for (id, exit) in &level.exits {
            self.place("exits", id, exit.at, true);
        }
    }

    fn place(&mut self, collection: &str, id: &Id, at: Point, needs_open_ground: bool) {
        let is_solid =
            || self.project.meaning_at(self.id, at.map(|axis| axis.0 as u32)).is_some_and(|(_, tile)| tile.solid);
        if !self.level.contains(at) {
            self.warn(&format!("{collection}.{id}"), "this is outside the level; move it in, or make the level larger");
        } else if needs_open_ground && is_solid() {
            self.warn(&format!("{collection}.{id}"), "this is on a solid tile; move it, or paint open ground under it");
        }
    }

    fn wave_plan(&mut self) {
        let Some(plan) = &self.level.wave_plan else { return };
        if self.level.spawnpoints.is_empty() {
            return self.warn("wave_plan", "the waves have nowhere to come in; place a spawnpoint");
        }
        for (index, entry) in plan.waves.iter().enumerate() {
            let tags = self.project.waves.get(&*entry.wave).into_iter().flat_map(|wave| &wave.spawn_tags);
            for tag in
                tags.filter(|tag| self.level.spawnpoints.values().all(|spawnpoint| !spawnpoint.tags.contains(tag)))
            {
                let message = format!(
                    "wave `{}` asks for the spawn tag `{tag}`; give it to a spawnpoint, or take it off the wave",
                    entry.wave.0
                );
                self.warn(&format!("wave_plan.waves.{index}"), message);
            }
        }
    }

    fn decks(&mut self) {
        for (id, team) in &self.level.teams {
            for (index, card_id) in team.deck.iter().enumerate() {
                let card = self.project.cards.get(&**card_id).filter(|card| card.cost.0 > 0.0);
                if let Some(resource) =
                    card.and_then(|card| card.resource.as_ref()).filter(|resource| !team.resources.contains(resource))
                {
                    let message =
                        format!("`{}` is paid in `{}`; add that to the team's resources", card_id.0, resource.0);
                    self.warn(&format!("teams.{id}.deck.{index}"), message);
                }
            }
        }
    }

    fn end_conditions(&mut self) {
        for (index, end) in self.level.end_conditions.iter().enumerate() {
            let resource = match &end.when {
                Condition::RunsOut(condition) => &condition.resource,
                Condition::Gathers(condition) => &condition.resource,
                _ => continue,
            };
            if self.level.teams.get(&*end.team).is_some_and(|team| !team.resources.contains(resource))
                && !resource.is_empty()
            {
                let message =
                    format!("this never comes true; add `{}` to the resources of team `{}`", resource.0, end.team.0);
                self.warn(&format!("end_conditions.{index}"), message);
            }
        }
    }
}
