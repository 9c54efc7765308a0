//! Abilities, which run effects when something happens, and stances, which hold a status while something lasts.

use super::cure;
use crate::{
    Rules, StatusKind, Ticks, World,
    effects::{self, Cast},
    rules::{Situation, Trigger},
    world::{Engagement, StatusState},
};

/// Being struck is noticed where the blow lands, in `effects::strike`.
pub(super) fn run(world: &mut World, rules: &Rules) {
    for index in 0..world.parts.abilities.len() {
        let (units, part) = (&world.units, &mut world.parts.abilities[index]);
        let row = part.row();
        let (ability, state) = (&rules.units[units.kind[row]].abilities[part.slot as usize], &mut part.state);
        let is_due = match ability.when {
            Trigger::Enters => !state.has_run,
            Trigger::FirstHurt => !state.has_run && units.health[row] < units.full_health[row],
            Trigger::Every { first, interval, needs_room_in } if world.tick >= units.ready[row] => {
                let wait = if state.has_run { interval } else { first }.0 as f32;
                let stock = needs_room_in.and_then(|resource| world.teams[units.team[row].index()].stock(resource));
                let is_full = stock.is_some_and(|stock| stock.covers(rules.resources[stock.resource].cap));
                // Time spent waiting for room does not count toward the next run.
                state.waited = if state.waited < wait { state.waited + units.modifiers[row].spawn_rate } else { wait };
                let is_due = state.waited >= wait && units.modifiers[row].spawn_rate > 0.0 && !is_full;
                state.waited -= if is_due { wait } else { 0.0 };
                is_due
            }
            Trigger::Every { .. } | Trigger::Struck { .. } => false,
        };
        if is_due && units.is_alive(row) {
            state.has_run = true;
            effects::run(world, rules, &ability.effects, &Cast::by(world, rules, row).on(world, row));
        }
    }
}

/// Gives the newest unit the statuses that it enters with, so that they act in its very first tick.
pub(super) fn take_first_stances(world: &mut World, rules: &Rules, row: usize) {
    let stances = rules.units[world.units.kind[row]].stances.iter().filter(|stance| stance.from_the_start);
    let mut statuses: Vec<_> = stances.map(|stance| lasting(world, rules, row, stance.status)).collect();
    statuses.sort_by_key(|status| status.kind);
    statuses.dedup_by_key(|status| status.kind);
    world.statuses.append(&mut statuses);
}

fn lasting(world: &World, rules: &Rules, row: usize, kind: StatusKind) -> StatusState {
    StatusState { unit: world.units.handle(row), kind, until: Ticks::NEVER, giver: Cast::by(world, rules, row) }
}

pub(super) fn take_stances(world: &mut World, rules: &Rules) {
    for index in 0..world.parts.stances.len() {
        let (units, part) = (&world.units, &mut world.parts.stances[index]);
        let row = part.row();
        let (stance, state) = (&rules.units[units.kind[row]].stances[part.slot as usize], &mut part.state);
        let is_so = match stance.during {
            Situation::NotAttacking => {
                units.engagement[row] != Engagement::Attacking && !units.modifiers[row].is_stunned
            }
            Situation::NoTarget => units.engagement[row] == Engagement::NoTarget,
            Situation::OnTile(tile) => rules.terrain.ground_at(units.position[row]).tile == Some(tile),
        };
        let was_on = state.is_on;
        let is_on = state.is_on.get_or_insert(stance.from_the_start);
        state.at_odds =
            if is_so != *is_on && units.is_deployed(row, world.tick) { state.at_odds + Ticks(1) } else { Ticks(0) };
        if state.at_odds >= if *is_on { stance.lingers } else { stance.after }.max(Ticks(1)) {
            (*is_on, state.at_odds) = (is_so, Ticks(0));
        }
        if *is_on && was_on != Some(true) {
            let status = lasting(world, rules, row, stance.status);
            world.give_status(rules, status);
        } else if !*is_on && was_on.unwrap_or(stance.from_the_start) {
            cure(world, row, stance.status);
        }
    }
}
