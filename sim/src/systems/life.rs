//! Units entering, dying and leaving.

use sandtable_content::defs::{Goal, Side};

use crate::{
    Event, Rules, World,
    effects::{self, Cast},
    world::WeaponState,
};

pub(crate) fn admit_arrivals(world: &mut World, rules: &Rules) {
    for mut arrival in world.arrivals.drain(..) {
        let rule = &rules.units[arrival.kind];
        arrival.at = rules.terrain.keep_inside(arrival.at, 0.001);
        world.last_id.0 += 1;
        let row = world.units.add(world.last_id, arrival, rule, world.tick);
        world.weapons.extend((0..rule.weapons.len()).map(|slot| WeaponState::new(world.units.handle(row), slot)));
        world.events.push(Event::Spawn(world.units.state(row)));
    }
}

pub(super) fn expire(world: &mut World, rules: &Rules) {
    let units = &mut world.units;
    for row in 0..units.len() {
        if rules.units[units.kind[row]].lifetime.is_some_and(|lifetime| world.tick >= units.born[row] + lifetime) {
            units.health[row] = 0.0;
        }
    }
}

/// Leaving is not dying: it has no death effects.
pub(super) fn leave_by_exits(world: &mut World, rules: &Rules) {
    for exit in &rules.exits {
        let cell = rules.terrain.cell_at(exit.at);
        let (units, scratch) = (&mut world.units, &mut *world.scratch);
        let first = scratch.departed.len();
        scratch.index.visit_centres_near(cell.as_vec2() + 0.5, 0.5, |entries| {
            for row in
                entries.iter().filter(|entry| rules.terrain.cell_at(entry.at) == cell).map(|entry| entry.row as usize)
            {
                if units.is_alive(row)
                    && rules.units[units.kind[row]].movement.is_some_and(|movement| movement.goal == Goal::Exit)
                {
                    scratch.departed.push(row);
                }
            }
        });
        for index in first..world.scratch.departed.len() {
            let row = world.scratch.departed[index];
            let unit = world.units.state(row);
            world.events.push(Event::Exit(unit));
            world.units.health[row] = GONE;
            if let Some(resource) = exit.drains {
                world.grant(
                    rules,
                    rules.teams[unit.team].side(Side::Enemies),
                    resource,
                    -rules.units[unit.kind].exit_cost,
                );
            }
        }
    }
}

/// The health of a unit whose leaving has been dealt with.
const GONE: f32 = f32::NEG_INFINITY;

/// Whoever is killed by these deaths dies in this tick too, after all who were already dead.
pub(super) fn die(world: &mut World, rules: &Rules) {
    loop {
        let first = world.scratch.departed.len();
        let dying = world.units.health.iter().enumerate().filter(|&(_, &health)| health <= 0.0 && health != GONE);
        world.scratch.departed.extend(dying.map(|(row, _)| row));
        if world.scratch.departed.len() == first {
            return;
        }
        for index in first..world.scratch.departed.len() {
            let row = world.scratch.departed[index];
            let unit = world.units.state(row);
            world.units.health[row] = GONE;
            world.events.push(Event::Death(unit));
            effects::run(world, rules, &rules.units[unit.kind].on_death, Cast::at(unit.team, unit.at));
        }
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
    world.weapons.retain_mut(|weapon| units.locate(&mut weapon.owner).is_some());
    world.statuses.retain_mut(|status| units.locate(&mut status.unit).is_some());
}
