//! Doors, which are walls while they are shut. A door's output says whether it has left its first position.

use sandtable_content::defs::Output;

use super::{Area, Cause};
use crate::{
    Block, Rules, World,
    keys::Key,
    rules::{Behaviour, DoorRule},
};

impl World {
    /// The cells of each door, and whether it is open.
    pub fn doors<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (Area, bool)> + 'a {
        rules.logic.doors.iter().filter_map(|&block| match rules.logic.blocks[block].does {
            Behaviour::Door(door) => Some((door.area, door.starts_open != self.is_on(block, Output::Main))),
            _ => None,
        })
    }
}

pub(super) fn take_turn(world: &mut World, rules: &Rules, block: Block, door: DoorRule, has_power: bool) {
    let state = &mut world.nexus.blocks[block.index()];
    state.senses = has_power || (door.stays && state.senses);
    let should_move = state.senses;
    if should_move == world.is_on(block, Output::Main) {
        return;
    }
    if should_move == door.starts_open && is_blocked(world, rules, door.area) {
        world.nexus.jammed.push((block, world.nexus.acting.signal));
    } else {
        world.put_out(rules, block, Output::Main, should_move);
        world.nexus.have_doors_moved = true;
    }
}

pub(super) fn retry(world: &mut World, rules: &Rules) {
    while let Some((door, signal)) = world.nexus.jammed.pop() {
        world.wake(rules, door, Cause { signal, laps: 0 });
    }
}

/// A walker that a door shut on could leave it on either side, or through the wall.
fn is_blocked(world: &World, rules: &Rules, area: Area) -> bool {
    let units = &world.units;
    (0..units.len()).filter(|&row| area.contains(units.position[row])).any(|row| {
        units.is_alive(row) && !units.modifiers[row].flying && rules.units[units.kind[row]].movement.is_some()
    })
}
