//! Statuses: slows, stuns, poisons and the like. One that is applied in a tick acts from the next.

use crate::{Rules, StatusKind, Ticks, World, world::StatusState};

/// The end of a status that goes when this tick does. One that still acts ends later.
pub(crate) const CURED: Ticks = Ticks(0);

/// Works out each unit's modifiers afresh.
pub(super) fn apply(world: &mut World, rules: &Rules) {
    let units = &mut world.units;
    if !world.scratch.is_unmodified {
        units
            .modifiers
            .iter_mut()
            .zip(&units.kind)
            .for_each(|(modifiers, &kind)| *modifiers = rules.units[kind].nature);
    }
    world.scratch.is_unmodified =
        world.statuses.is_empty() && world.forced.is_empty() && world.diggers.is_empty() && world.riders.is_empty();
    world.statuses.retain_mut(|status| {
        let Some(row) = units.locate(&mut status.unit).filter(|_| world.tick <= status.until) else { return false };
        let (rule, modifiers) = (&rules.statuses[status.kind], &mut units.modifiers[row]);
        modifiers.speed *= rule.speed;
        modifiers.attack_rate *= rule.attack_rate;
        modifiers.spawn_rate *= rule.spawn_rate;
        modifiers.is_stunned |= rule.stuns;
        modifiers.flying &= !rule.grounds;
        modifiers.strikes_at_once |= rule.strikes_at_once;
        modifiers.fade_to(rule.presence);
        world.events.extend(status.giver.wound(units, row, status.giver.scale.unrounded(rule.damage_per_tick)));
        true
    });
}

/// A unit has each status once, for the longest of the times that it was given.
pub(super) fn admit_new(world: &mut World) {
    if std::mem::take(&mut world.scratch.has_cured) {
        world.statuses.retain(|status| status.until != CURED);
    }
    if world.scratch.new_statuses.is_empty() {
        return;
    }
    world.scratch.new_curses.clear();
    world.statuses.append(&mut world.scratch.new_statuses);
    world.statuses.sort_by_key(|status| (status.unit.id, status.kind, std::cmp::Reverse(status.until)));
    world.statuses.dedup_by_key(|status| (status.unit.id, status.kind));
}

pub(crate) fn cure(world: &mut World, row: usize, kind: StatusKind) {
    if let Ok(index) =
        world.statuses.binary_search_by_key(&(world.units.id[row], kind), |status| (status.unit.id, status.kind))
    {
        // Taking each out at once would move all the others.
        (world.statuses[index].until, world.scratch.has_cured) = (CURED, true);
    }
}

impl World {
    pub(crate) fn give_status(&mut self, rules: &Rules, status: StatusState) {
        if !rules.statuses[status.kind].on_death.is_empty() {
            let index = self.scratch.new_statuses.len();
            self.scratch.new_curses.insert((status.unit.id, index));
        }
        self.scratch.new_statuses.push(status);
    }
}
