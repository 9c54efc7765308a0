//! Statuses: slows, poisons and the like. One that is applied in a tick acts from the next.

use crate::{Rules, World, world::Pace};

pub(super) fn apply(world: &mut World, rules: &Rules) {
    if world.statuses.is_empty() {
        return;
    }
    let units = &mut world.units;
    units.pace.fill(Pace::NORMAL);
    world.statuses.retain_mut(|status| {
        let Some(row) = units.locate(&mut status.unit).filter(|_| world.tick <= status.until) else { return false };
        let rule = &rules.statuses[status.kind];
        units.pace[row].speed *= rule.speed;
        units.pace[row].attack_rate *= rule.attack_rate;
        units.health[row] -= rule.damage_per_tick;
        true
    });
}

/// A unit has each status once, for the longest of the times that it was given.
pub(super) fn admit_new(world: &mut World) {
    if world.scratch.new_statuses.is_empty() {
        return;
    }
    world.statuses.append(&mut world.scratch.new_statuses);
    world.statuses.sort_unstable_by_key(|status| (status.unit.id, status.kind, std::cmp::Reverse(status.until)));
    world.statuses.dedup_by_key(|status| (status.unit.id, status.kind));
}
