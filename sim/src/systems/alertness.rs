//! Units that notice an enemy, and hunt it.

use sandtable_content::defs::Side;

use super::steering::{nearest_prey, prey_test};
use crate::{Rules, World, world::Intent};

/// Runs after the weapons have had their say and before patrols, so that a guard leaves its round to hunt.
pub(super) fn hunt(world: &mut World, rules: &Rules) {
    for index in 0..world.parts.lookouts.len() {
        let (part, units) = (&world.parts.lookouts[index], &world.units);
        let (row, mut state) = (part.row(), part.state.clone());
        let Some(alertness) = rules.units[units.kind[row]].alertness else { continue };
        let (at, strength) = (units.position[row], units.health[row] + units.shield[row]);
        let is_hurt = std::mem::replace(&mut state.strength, strength) > strength;
        let is_prey = |other: usize| prey_test(world, rules, row)(other);
        let is_seen = |other: usize| at.distance(units.position[other]) <= alertness.range && world.sees(row, other);
        let enemies = rules.teams[units.team[row]].side(Side::Enemies);
        let known = units.living(state.prey).filter(|&other| is_prey(other));
        let noticed = match known {
            Some(other) => (is_hurt || is_seen(other)).then_some(other),
            None if is_hurt => nearest_prey(world, rules, row, None),
            None => world.scratch.index.nearest(at, alertness.range, enemies, None, |it| is_prey(it) && is_seen(it)),
        };
        state.last_seen = if noticed.is_some() { world.tick } else { state.last_seen };
        let prey = noticed.or(known).filter(|_| world.tick - state.last_seen <= alertness.patience);
        state.prey = prey.map(|other| units.handle(other));
        world.parts.lookouts[index].state = state;
        if let Some(other) = prey.filter(|_| world.units.intent[row] == Intent::Travel) {
            world.units.intent[row] = Intent::Chase(world.units.position[other]);
        }
    }
}
