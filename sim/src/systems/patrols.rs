//! Placed units that walk a round.

use glam::Vec2;
use serde::Serialize;

use crate::{
    Placed, Rules, Ticks, World,
    rules::{MovementRule, PatrolRule},
    world::Intent,
};

/// How far one unit has got on its round.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Patroller {
    unit: Placed,
    next_stop: usize,
    waits_until: Ticks,
}

impl World {
    /// Lists the placed units that have a patrol. One that had a patrol before goes on from where it was.
    pub(crate) fn assign_patrols(&mut self, rules: &Rules) {
        let known = |unit| Some(self.patrollers[self.patrollers.binary_search_by_key(&unit, |it| it.unit).ok()?]);
        let patroller = |unit| known(unit).unwrap_or(Patroller { unit, next_stop: 0, waits_until: Ticks(0) });
        self.patrollers =
            rules.placed.keys().filter(|&unit| rules.placed[unit].patrol.is_some()).map(patroller).collect();
    }
}

/// Runs after the weapons have had their say, so that a guard leaves its round to fight and then returns to it.
pub(super) fn lead(world: &mut World, rules: &Rules) {
    for index in 0..world.patrollers.len() {
        let unit = world.patrollers[index].unit;
        let Some(row) = world.placed(unit).filter(|&row| world.units.intent[row] == Intent::Travel) else { continue };
        let (units, state) = (&mut world.units, &mut world.patrollers[index]);
        let (Some(patrol), Some(movement)) = (&rules.placed[unit].patrol, &rules.units[units.kind[row]].movement)
        else {
            continue;
        };
        let at = units.position[row];
        units.intent[row] = match *patrol {
            PatrolRule::Route { ref stops, pause } => {
                let stop = |number: usize| rules.terrain.keep_inside(stops[number % stops.len()], units.radius[row]);
                let reach = units.radius[row].max(turning_radius(movement, rules));
                if world.tick >= state.waits_until && at.distance(stop(state.next_stop)) <= reach {
                    (state.next_stop, state.waits_until) = ((state.next_stop + 1) % stops.len(), world.tick + pause);
                }
                if world.tick < state.waits_until { Intent::Hold } else { Intent::Chase(stop(state.next_stop)) }
            }
            PatrolRule::Circle { centre, radius, anticlockwise } => {
                let step = movement.speed * units.modifiers[row].speed * rules.dt;
                let sine = (step / (2.0 * radius)).min(1.0);
                let half_turn = Vec2::new((1.0 - sine * sine).sqrt(), if anticlockwise { -sine } else { sine });
                let outward = (at - centre).normalize_or(Vec2::X);
                Intent::Chase(centre + half_turn.rotate(half_turn).rotate(outward) * radius)
            }
        };
    }
}

/// A unit that accelerates could circle a point at this distance for ever, so that is near enough.
fn turning_radius(movement: &MovementRule, rules: &Rules) -> f32 {
    movement.speed_change.map_or(0.0, |change| movement.speed * movement.speed * rules.dt / change)
}
