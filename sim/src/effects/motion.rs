//! Effects that move a unit against its will, or faster than it walks.

use glam::Vec2;

use super::{Cast, run};
use crate::{Rules, Ticks, World, rules::Effect, world::Forced};

/// `row` is the unit that was hit.
pub(super) fn begin(world: &mut World, rules: &Rules, effect: &Effect, cast: &Cast, row: usize) {
    let units = &world.units;
    let body = rules.units[units.kind[row]].body;
    let can_move = |row: usize| !rules.units[units.kind[row]].is_pinned() && !units.modifiers[row].is_rider;
    let forced = |mover: usize, by: Vec2, ticks: Ticks| Forced {
        unit: units.handle(mover),
        velocity: by / (ticks.0.max(1) as f32 * rules.dt),
        ticks_left: ticks.max(Ticks(1)),
        untouchable: false,
        recovery: None,
        then: None,
        cast: *cast,
    };
    // What brings `mover` up to the edge of `other`, and how long that takes at `step` a tick.
    let approach = |mover: usize, other: usize, step: f32| {
        let gap = units.gap(mover, other).max(0.0);
        ((units.position[other] - units.position[mover]).normalize_or_zero() * gap, Ticks((gap / step).ceil() as u32))
    };
    let motion = match (effect, units.living(cast.source)) {
        (&Effect::Knockback { distance, duration, irresistible }, _)
            if can_move(row) && (irresistible || !body.is_some_and(|body| body.steadfast)) =>
        {
            forced(row, cast.heading(rules) * distance, duration)
        }
        (&Effect::Pull { distance, by_mass }, _) if can_move(row) => {
            let distance = distance * body.filter(|_| by_mass).map_or(1.0, |body| body.inverse_mass);
            let step = (cast.from - units.position[row]).clamp_length_max(distance);
            return world.shift(rules, row, step);
        }
        (&Effect::Dash { step, duration, untouchable, ref then, recovery }, Some(source)) if can_move(source) => {
            let (by, ticks) = approach(source, row, step);
            Forced {
                untouchable,
                recovery: Some(recovery),
                then: Some(then.clone()),
                ..forced(source, by, duration.unwrap_or(ticks))
            }
        }
        (&Effect::Drag { step, ref then }, Some(source)) if can_move(row) => {
            let (by, ticks) = approach(row, source, step);
            Forced { recovery: Some(Ticks(0)), then: Some(then.clone()), ..forced(row, by, ticks) }
        }
        (Effect::Drag { then, .. }, Some(_)) => return run(world, rules, then, cast),
        _ => return,
    };
    world.forced.push(motion);
}

impl World {
    /// Moves a unit at once, as far as the walls let it.
    pub(super) fn shift(&mut self, rules: &Rules, row: usize, step: Vec2) {
        let (from, radius) = (self.units.position[row], self.units.radius[row]);
        let is_flying = rules.units[self.units.kind[row]].flying;
        self.units.position[row] = if is_flying {
            rules.terrain.keep_inside(from + step, radius)
        } else {
            self.maze.terrain.slide(from, step, radius)
        };
    }
}
