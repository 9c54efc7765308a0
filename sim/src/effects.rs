//! The one interpreter of effects, for weapons, cards, shots and deaths alike.

use glam::Vec2;
use serde::Serialize;

use crate::{
    Event, Rules, Team, World, limits,
    rules::{Effect, Filter},
    world::{Arrival, Shot, StatusState},
};

/// Who acts, and where.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Cast {
    pub team: Team,
    /// Where a shot would start.
    pub from: Vec2,
    pub at: Vec2,
    /// The row of the unit that was hit.
    pub target: Option<usize>,
}

impl Cast {
    pub fn at(team: Team, at: Vec2) -> Self {
        Self { team, from: at, at, target: None }
    }
}

pub(crate) fn run(world: &mut World, rules: &Rules, effects: &[Effect], cast: Cast) {
    for effect in effects {
        if !world.spend_effort(1) {
            return;
        }
        let living_target = cast.target.filter(|&row| world.units.is_alive(row));
        match (effect, living_target) {
            (Effect::Damage(amount), Some(row)) => world.units.health[row] -= amount,
            (Effect::Heal(amount), Some(row)) => {
                let full = rules.units[world.units.kind[row]].health;
                world.units.health[row] = (world.units.health[row] + amount).min(full);
            }
            (&Effect::Status { kind, duration }, Some(row)) => {
                let status = StatusState { unit: world.units.handle(row), kind, until: world.tick + duration };
                world.scratch.new_statuses.push(status);
            }
            (Effect::Damage(_) | Effect::Heal(_) | Effect::Status { .. }, None) => {}
            (&Effect::Spawn { kind, offsets }, _) => {
                world.spend_effort(offsets.count);
                for offset in offsets.offsets() {
                    let at = rules.place(kind, cast.at, offset);
                    world.spawn(rules, Arrival { kind, team: cast.team, at });
                }
            }
            (&Effect::Area { radius, ref targets, ref effects, color }, _) => {
                world.events.push(Event::Blast { at: cast.at, radius, color });
                run_in_area(world, rules, effects, cast, radius, targets);
            }
            (Effect::Projectile(_), _) if world.shots.len() >= limits::SHOTS => {
                world.halt(|| {
                    format!(
                        "team `{}` has fired past the limit of {} shots in flight",
                        rules.teams.id(cast.team),
                        limits::SHOTS
                    )
                });
            }
            (Effect::Projectile(rule), _) => world.shots.push(Shot {
                rule: rule.clone(),
                team: cast.team,
                position: cast.from,
                previous_position: cast.from,
                aim: cast.at,
                target: cast.target.map(|row| world.units.handle(row)),
            }),
            (&Effect::Grant { resource, amount, to }, _) => {
                world.grant(rules, rules.teams[cast.team].side(to), resource, amount)
            }
        }
    }
}

fn run_in_area(world: &mut World, rules: &Rules, effects: &[Effect], cast: Cast, radius: f32, targets: &Filter) {
    let (units, scratch) = (&world.units, &mut *world.scratch);
    let first = scratch.area_rows.len();
    scratch.index.visit_touching(units, cast.at, radius, rules.teams[cast.team].side(targets.side), |entry, _| {
        let row = entry.row as usize;
        if units.is_alive(row) && targets.admits(&rules.units[units.kind[row]]) {
            scratch.area_rows.push(row);
        }
    });
    scratch.area_rows[first..].sort_unstable();
    let last = scratch.area_rows.len();
    world.spend_effort((last - first) as u32);
    for index in first..last {
        let row = world.scratch.area_rows[index];
        run(world, rules, effects, Cast { from: cast.at, at: world.units.position[row], target: Some(row), ..cast });
    }
    world.scratch.area_rows.truncate(first);
}

impl World {
    /// Says whether the tick may go on.
    fn spend_effort(&mut self, effects: u32) -> bool {
        self.scratch.effects_run = self.scratch.effects_run.saturating_add(effects);
        if self.scratch.effects_run > limits::EFFECTS_PER_TICK {
            self.halt(|| {
                format!("one tick ran more than {} effects; look for areas within areas", limits::EFFECTS_PER_TICK)
            });
        }
        self.outcome.is_none()
    }
}

impl Rules {
    /// Where a unit stands that is meant to be `offset` from `centre`: a wall in between holds it back.
    pub fn place(&self, kind: crate::UnitKind, centre: Vec2, offset: Vec2) -> Vec2 {
        let unit = &self.units[kind];
        let wanted = centre + offset;
        if unit.flying || (self.terrain.contains(wanted) && self.terrain.is_open_between(centre, wanted)) {
            return self.terrain.keep_inside(wanted, 0.001);
        }
        self.terrain.slide(self.terrain.keep_inside(centre, 0.001), offset, unit.radius)
    }
}
