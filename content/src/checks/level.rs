//! Checks on one level.

use std::collections::BTreeSet;

use crate::{
    FieldPath, Id, Problem, Project,
    defs::{Condition, Goal, Level, Point},
    limits,
};

pub(super) fn run(project: &Project, id: &Id, level: &Level, problems: &mut Vec<Problem>) {
    let mut check = LevelCheck { project, id, level, path: FieldPath::of_level(id), problems };
    check.layers_and_teams();
    check.generators();
    check.placed_things();
    check.wave_plan();
    check.decks();
    check.end_conditions();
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

    fn generators(&mut self) {
        for (index, layer) in self.level.layers.iter().enumerate() {
            let Some(generator) = &layer.generated else { continue };
            if generator.tiles.iter().all(|tile| tile.weight.0 == 0.0) {
                let cure = if generator.tiles.is_empty() { "add a tile" } else { "give a tile a weight above 0" };
                self.warn(&format!("layers.{index}.generated.tiles"), format!("there is nothing to draw from; {cure}"));
            }
            if generator.fallback.as_ref().and_then(|id| self.project.tiles.get(&**id)).is_some_and(|tile| tile.solid) {
                let message = "a solid tile cannot keep a route open, so it is not used; choose one that is not solid";
                self.warn(&format!("layers.{index}.generated.fallback"), message);
            }
        }
    }

    fn placed_things(&mut self) {
        let level = self.level;
        for (id, unit) in &level.units {
            self.place("units", id, unit.at, false);
            if unit.patrol.is_some() && self.project.units.get(&*unit.unit).is_some_and(|kind| !kind.can_move()) {
                let message =
                    format!("`{}` cannot move; give it movement and unpin it, or take the patrol off", unit.unit.0);
                self.warn(&format!("units.{id}.patrol"), message);
            }
        }
        for (id, mob) in &level.mobs {
            self.place("mobs", id, mob.at, self.project.units.get(&*mob.unit).is_some_and(|kind| !kind.flying));
        }
        for (id, block) in &level.blocks {
            self.place("blocks", id, block.at, block.does == crate::defs::Function::Checkpoint);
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
        if plan.waves.is_empty() {
            return self.warn("wave_plan.waves", "no wave ever comes; add one");
        }
        let waves = plan.waves.iter().flat_map(|entry| self.project.wave_family(&entry.wave));
        let mut units = waves.flat_map(|(_, wave)| &wave.units).map(|entry| &*entry.unit);
        let leaves = |id: &&Id| {
            self.project
                .units
                .get(*id)
                .and_then(|unit| unit.movement.as_ref())
                .is_some_and(|movement| movement.goal == Goal::Exit)
        };
        if let Some(id) = units.find(leaves).filter(|_| self.level.exits.is_empty()) {
            self.warn(
                "wave_plan",
                format!("`{id}` heads for an exit, and there is none; place one, or change the unit's goal"),
            );
        }
        for (index, entry) in plan.waves.iter().enumerate() {
            let family = self.project.wave_family(&entry.wave);
            let tags: BTreeSet<_> =
                family.flat_map(|(id, wave)| wave.spawn_tags.iter().map(move |tag| (id, tag))).collect();
            for (wave, tag) in tags
                .into_iter()
                .filter(|(_, tag)| self.level.spawnpoints.values().all(|spawnpoint| !spawnpoint.tags.contains(tag)))
            {
                let message = format!(
                    "wave `{wave}` asks for the spawn tag `{tag}`; give it to a spawnpoint, or take it off the wave"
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
                Condition::HoldsNodes(_) if self.level.nodes.is_empty() && self.level.graph.generated.is_none() => {
                    self.warn(&format!("end_conditions.{index}"), "this never comes true; the level has no nodes");
                    continue;
                }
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
