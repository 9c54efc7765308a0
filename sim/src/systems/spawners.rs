//! Units that make other units in waves.

use glam::Vec2;
use sandtable_content::defs::{Presence, Side, Spawner};

use crate::{
    Rules, World,
    effects::{self, Cast},
};

pub(super) fn run(world: &mut World, rules: &Rules) {
    if world.parts.spawners.is_empty() {
        return;
    }
    let mut rooms = [None; sandtable_content::limits::TEAMS];
    for index in 0..world.parts.spawners.len() {
        let (units, row) = (&world.units, world.parts.spawners[index].row());
        let Some(spawner) = &rules.units[units.kind[row]].spawner else { continue };
        let (made, rate) = (world.parts.spawners[index].state.made, units.modifiers[row].spawn_rate);
        let wave_size = spawner.wave.formation.count;
        if world.tick < units.ready[row]
            || rate == 0.0
            || !units.is_alive(row)
            || made >= spawner.limit
            || wave_size == 0
        {
            continue;
        }
        let door = match spawner.aggro_range.map(|range| nearest_enemy(world, rules, row, range)) {
            Some(None) => continue,
            Some(Some(enemy)) => (enemy - units.position[row]).normalize_or_zero() * units.radius[row],
            None => Vec2::ZERO,
        };
        let team = units.team[row];
        let wait = spawner.waits[Spawner::stage(made, wave_size)];
        let state = &mut world.parts.spawners[index].state;
        state.waited += rate;
        if state.waited < wait.0 as f32
            || *rooms[team.index()].get_or_insert_with(|| world.spare_room(rules, team)) == 0
        {
            continue;
        }
        let state = &mut world.parts.spawners[index].state;
        (state.waited, state.made) = (0.0, made + 1);
        let cast = Cast::by(world, rules, row);
        let child =
            effects::arrival(world, rules, &spawner.wave, &Cast { at: cast.at + door, ..cast }, made % wave_size);
        rooms[child.team.index()].iter_mut().for_each(|room| *room = room.saturating_sub(1));
        world.spawn(rules, child);
        if spawner.dies_at_limit && made + 1 == spawner.limit {
            world.units.health[row] = 0.0;
        }
    }
}

/// Where the nearest enemy is whose centre is within `range`.
fn nearest_enemy(world: &World, rules: &Rules, row: usize, range: f32) -> Option<Vec2> {
    let (units, at) = (&world.units, world.units.position[row]);
    let is_noticed = |other: usize| units.is_alive(other) && units.modifiers[other].presence == Presence::InSight;
    let enemy =
        world.scratch.index.nearest(at, range, rules.teams[units.team[row]].side(Side::Enemies), None, is_noticed)?;
    Some(units.position[enemy]).filter(|enemy| enemy.distance(at) <= range)
}
