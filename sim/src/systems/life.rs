//! Units entering, dying and leaving.

use sandtable_content::defs::{Goal, Side};

use super::{abilities, carried, waves};
use crate::{
    DeathStep, Event, Rules, Ticks, World,
    effects::{self, Cast},
    world::{Arrival, Parts, Rider},
};

pub(super) fn admit_arrivals(world: &mut World, rules: &Rules) {
    if world.arrivals.iter().all(|arrival| arrival.due > world.tick) {
        return;
    }
    let (mut arrivals, now) = (std::mem::take(&mut world.arrivals), world.tick);
    let mut room = [None; sandtable_content::limits::TEAMS];
    arrivals.retain(|arrival| {
        if arrival.due > now {
            return true;
        }
        let room = room[arrival.team.index()].get_or_insert_with(|| world.room(rules, arrival.team));
        let counts = rules.units[arrival.kind].pickup.is_none();
        // A new form never waits, as the old one has just made room.
        if *room == 0 && counts && arrival.replaces.is_none() {
            return true;
        }
        *room = room.saturating_sub(counts.into());
        enter(world, rules, arrival.clone());
        false
    });
    world.arrivals = arrivals;
}

/// Puts a unit on the map, with its riders, and gives its row.
pub(crate) fn enter(world: &mut World, rules: &Rules, mut arrival: Arrival) -> usize {
    let goal = arrival.at;
    if arrival.tunnel.is_some() {
        arrival.at = rules.teams[arrival.team].home.unwrap_or(goal);
    }
    let row = add(world, rules, &arrival);
    carried::start_digging(world, rules, row, &arrival, goal);
    let Some(riders) = rules.units[arrival.kind].riders.as_ref().filter(|_| !arrival.lineage.is_clone) else {
        return row;
    };
    for index in 0..riders.formation.count.min(crate::limits::UNITS.saturating_sub(world.units.len()) as u32) {
        let offset = riders.formation.offset_for(index, rules, arrival.team, arrival.at);
        let seat = Arrival {
            kind: riders.kind,
            at: arrival.at + offset,
            deploy_time: Some(Ticks(0)),
            health: None,
            replaces: None,
            ..arrival.clone()
        };
        let rider = add(world, rules, &seat);
        world.riders.push(Rider { unit: world.units.handle(rider), carrier: world.units.handle(row), offset });
    }
    row
}

fn add(world: &mut World, rules: &Rules, arrival: &Arrival) -> usize {
    world.last_id.0 += 1;
    let units = &mut world.units;
    let row = units.add(world.last_id, arrival, rules, world.tick);
    world.parts.fit(&mut Parts::default(), units, rules, row);
    if let Some(age) = world.parts.ageing.last_mut().filter(|part| part.row() == row) {
        age.state.is_new_form = arrival.replaces.is_some();
    }
    if let Some(placed) = arrival.replaces.and_then(|old| world.placed.iter_mut().find(|placed| placed.id == old)) {
        *placed = units.handle(row);
    }
    world.events.push(Event::Spawn(units.state(row)));
    units.position[row] = rules.terrain.keep_inside(arrival.at, 0.001);
    abilities::take_first_stances(world, rules, row);
    row
}

/// The health of a unit whose leaving has been dealt with.
const GONE: f32 = f32::NEG_INFINITY;

/// Takes a unit away at the end of the tick. That is not dying: it has no death effects.
pub(super) fn take_away(world: &mut World, row: usize) {
    if std::mem::replace(&mut world.units.health[row], GONE) != GONE {
        world.scratch.departed.push(row);
    }
}

/// Takes a unit away with its riders.
pub(crate) fn withdraw(world: &mut World, row: usize) {
    take_away(world, row);
    carried::take_riders_away(world, world.units.id[row]);
}

pub(super) fn leave_by_exits(world: &mut World, rules: &Rules) {
    for exit in &rules.exits {
        let cell = rules.terrain.cell_at(exit.at);
        let choose = |world: &mut World, rows: &mut Vec<usize>, _| {
            let units = &world.units;
            let leaves = |&row: &usize| {
                units.is_alive(row)
                    && rules.units[units.kind[row]].movement.is_some_and(|movement| movement.goal == Goal::Exit)
            };
            world.scratch.index.visit_touching(cell.as_vec2() + 0.5, 0.75, rules.teams.keys().collect(), |entry| {
                rows.extend(
                    Some(entry.row as usize).filter(|row| rules.terrain.cell_at(entry.at) == cell && leaves(row)),
                );
            });
        };
        world.for_each_chosen(choose, |world, row| {
            // A rider has left with its carrier.
            if !world.units.is_alive(row) {
                return;
            }
            let unit = world.units.state(row);
            world.events.push(Event::Exit(unit));
            withdraw(world, row);
            if let Some(resource) = exit.drains {
                let rule = &rules.units[unit.kind];
                let hundreds = f64::from(unit.health / world.units.full_health[row]) * f64::from(rule.health) / 100.0;
                let cost = rule.exit_cost * if exit.by_health { hundreds } else { 1.0 };
                world.grant(rules, rules.teams[unit.team].side(Side::Enemies), resource, -cost);
            }
        });
    }
}

/// Whoever is killed by these deaths dies in this tick too, after all who were already dead.
pub(super) fn die(world: &mut World, rules: &Rules) {
    let is_dying = |health: f32| health <= 0.0 && health > GONE;
    // The first test is for all the ticks in which nobody dies. It takes vector instructions, as it has no branch.
    while world.units.health.iter().fold(false, |any, &health| any | (health <= 0.0))
        && world.units.health.iter().copied().any(is_dying)
    {
        let choose = |world: &mut World, rows: &mut Vec<usize>, _| {
            rows.extend((0..world.units.len()).filter(|&row| is_dying(world.units.health[row])))
        };
        world.for_each_chosen(choose, |world, row| run_death(world, rules, row));
    }
}

fn run_death(world: &mut World, rules: &Rules, row: usize) {
    let unit = world.units.state(row);
    take_away(world, row);
    world.events.push(Event::Death(unit));
    waves::pay_bounties(world, rules, row);
    crate::logic::note_death(world, rules, row);
    for (step, effects) in &rules.units[unit.kind].on_death {
        world.events.push(Event::DeathStep { unit, step: *step });
        effects::run(world, rules, effects, &Cast::by(world, rules, row));
    }
    // A curse counts even if it came with the killing blow.
    let fresh = world.scratch.new_curses.range((unit.id, 0)..(unit.id, usize::MAX));
    let fresh = fresh.map(|&(_, index)| &world.scratch.new_statuses[index]);
    let mut curses: Vec<_> = world
        .statuses_of(row)
        .chain(fresh)
        .filter(|status| !rules.statuses[status.kind].on_death.is_empty())
        .map(|status| (status.kind, status.giver))
        .collect();
    curses.sort_by_key(|(kind, _)| *kind);
    curses.dedup_by_key(|(kind, _)| *kind);
    for (kind, giver) in curses {
        world.events.push(Event::DeathStep { unit, step: DeathStep::Curse });
        effects::run(
            world,
            rules,
            &rules.statuses[kind].on_death,
            &Cast { from: unit.at, at: unit.at, target: None, ..giver },
        );
    }
}

pub(super) fn remove_departed(world: &mut World) {
    let (units, departed) = (&mut world.units, &mut world.scratch.departed);
    if departed.is_empty() {
        return;
    }
    departed.sort_unstable();
    units.remove(departed);
    departed.clear();
    world.parts.drop_orphans(units);
    world.placed.iter_mut().for_each(|placed| _ = units.locate(placed));
    world.statuses.retain_mut(|status| units.locate(&mut status.unit).is_some());
}
