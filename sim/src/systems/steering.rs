//! Gives each unit the velocity that takes it where it wants to go.

use glam::Vec2;
use sandtable_content::defs::{Goal, Side};

use crate::{
    Rules, World,
    navigation::Destination,
    physics::SpatialIndex,
    world::{Intent, Units},
};

/// How often a unit that heads for the nearest enemy looks for a nearer one.
const QUARRY_CHECKS_PER_SECOND: u32 = 2;

pub(super) fn steer(world: &mut World, rules: &Rules) {
    let (units, scratch) = (&mut world.units, &mut *world.scratch);
    let check_period = rules.tick_rate.div_ceil(QUARRY_CHECKS_PER_SECOND);
    for row in 0..units.len() {
        let rule = &rules.units[units.kind[row]];
        let Some(movement) = rule.movement else {
            units.velocity[row] = Vec2::ZERO;
            continue;
        };
        let at = units.position[row];
        let destination = match (units.intent[row], movement.goal) {
            (Intent::Hold, _) | (Intent::Travel, Goal::Stay) => None,
            (Intent::Chase(target), _) => Some(Destination::Point(target)),
            (Intent::Travel, Goal::Exit) => Some(Destination::NearestExit),
            (Intent::Travel, Goal::Enemy) => {
                let looks_again = (world.tick - units.born[row]).0.is_multiple_of(check_period);
                quarry(units, &scratch.index, rules, row, looks_again).map(Destination::Point)
            }
        };
        let aim = destination.and_then(|destination| match destination {
            Destination::Point(goal) if rule.flying => Some(goal),
            Destination::NearestExit if rule.flying => rules.nearest_exit(at),
            _ => scratch.routes.aim(rules, &mut units.waypoint[row], at, units.radius[row], destination),
        });
        let ground = if rule.flying { 1.0 } else { rules.terrain.ground_at(at).speed };
        let top_speed = movement.speed * units.pace[row].speed * ground;
        let (heading, distance) = aim.map_or((Vec2::ZERO, 0.0), |aim| (aim - at).normalize_and_length());
        let heading = if distance > 0.0 { heading } else { Vec2::ZERO };
        let velocity = units.velocity[row];
        units.velocity[row] = match movement.speed_change {
            None if units.giving_way[row] > 0 => {
                units.giving_way[row] -= 1;
                Vec2::ZERO
            }
            None => heading * top_speed.min(distance / rules.dt),
            Some(change) if heading == Vec2::ZERO => velocity.move_towards(Vec2::ZERO, change),
            Some(change) => (velocity + heading * change).clamp_length_max(top_speed),
        };
        if heading != Vec2::ZERO {
            units.facing[row] = heading;
        }
    }
}

/// Where the nearest enemy is that one of the unit's weapons could attack. An unarmed unit takes any.
fn quarry(units: &mut Units, index: &SpatialIndex, rules: &Rules, row: usize, looks_again: bool) -> Option<Vec2> {
    let mut handle = units.quarry[row];
    let mut found = units.locate_living(&mut handle);
    if looks_again || (found.is_none() && handle.is_some()) {
        let weapons = &rules.units[units.kind[row]].weapons;
        let can_attack = |other: usize| {
            weapons.is_empty() || weapons.iter().any(|weapon| weapon.targets.admits(&rules.units[units.kind[other]]))
        };
        let enemies = rules.teams[units.team[row]].side(Side::Enemies);
        found = index.nearest(units, units.position[row], rules.terrain.size().length(), enemies, |other| {
            units.is_alive(other) && can_attack(other)
        });
    }
    units.quarry[row] = found.map(|other| units.handle(other));
    found.map(|other| units.position[other])
}
