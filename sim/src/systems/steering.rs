//! Gives each unit the velocity that takes it where it wants to go.

use glam::Vec2;
use sandtable_content::defs::{Goal, Presence, Side};

use crate::{
    Rules, Steering, Ticks, World,
    navigation::Destination,
    rules::{MovementRule, Purpose},
    world::Intent,
};

/// How often a unit that heads for the nearest enemy looks for a nearer one.
const QUARRY_CHECKS_PER_SECOND: u32 = 2;

#[inline(never)]
pub(super) fn steer(world: &mut World, rules: &Rules) {
    for row in 0..world.units.len() {
        let rule = &rules.units[world.units.kind[row]];
        let Some(movement) = &rule.movement else {
            world.units.velocity[row] = Vec2::ZERO;
            continue;
        };
        let aim = aim(world, rules, row, movement, rule.flying);
        let units = &mut world.units;
        let at = units.position[row];
        let way = aim.map(|aim| aim - at).filter(|way| way.length_squared() > 0.0);
        let (heading, distance) = way.map_or((Vec2::ZERO, 0.0), |way| (way / way.length(), way.length()));
        let ground =
            if rule.flying || movement.hovers || aim.is_none() { 1.0 } else { rules.terrain.ground_at(at).speed };
        let top_speed = movement.speed * units.modifiers[row].speed * ground;
        let velocity = units.velocity[row];
        units.velocity[row] = match movement.speed_change {
            None if units.giving_way[row] > 0 => {
                units.giving_way[row] -= 1;
                Vec2::ZERO
            }
            None => heading * top_speed.min(distance * rules.tick_rate as f32),
            Some(change) if way.is_none() => velocity.move_towards(Vec2::ZERO, change),
            Some(change) => (velocity + heading * change).clamp_length_max(top_speed),
        };
        if way.is_some() && !matches!(units.intent[row], Intent::Lunge(_)) {
            units.facing[row] = heading;
        }
    }
}

/// The point that a unit should head straight for, unless it should stand.
fn aim(world: &mut World, rules: &Rules, row: usize, movement: &MovementRule, is_flier: bool) -> Option<Vec2> {
    let (units, at) = (&world.units, world.units.position[row]);
    if !units.is_deployed(row, world.tick) || units.held_until[row] > world.tick {
        return None;
    }
    let goal = match (units.intent[row], movement.goal) {
        (_, Goal::Player) => match world.team(units.team[row]).steering {
            // Far enough off that it never slows down for it.
            Steering::Direction(way) => return Some(at + way.try_normalize()? * (1.0 + movement.speed)),
            Steering::To(goal) => Some(goal),
        },
        (Intent::Hold, _) | (Intent::Travel, Goal::Stay) => return None,
        (Intent::Lunge(heading), _) => return Some(at + heading),
        (Intent::Chase(target), _) => Some(target),
        (Intent::Travel, Goal::Exit) => None,
        (Intent::Travel, Goal::Enemy) => Some(quarry(world, rules, row)?),
        (Intent::Travel, Goal::Base) => Some(base(world, rules, row)?),
    };
    let destination = match goal {
        _ if is_flier || movement.straight => return goal.or_else(|| rules.nearest_exit(at)),
        Some(goal) if movement.hovers => Destination::PointOverAnyGround(goal),
        Some(goal) => Destination::Point(goal),
        None => Destination::NearestExit,
    };
    let (units, scratch) = (&mut world.units, &mut *world.scratch);
    let aim =
        scratch.routes.aim(rules, &world.maze.terrain, &mut units.waypoint[row], at, units.radius[row], destination);
    // A shut door may yet open, so it is waited at.
    if units.waypoint[row].is_trapped && !world.maze.has_shut_doors {
        (units.modifiers[row].has_body, units.modifiers[row].meets_walls, scratch.is_unmodified) =
            (false, false, false);
    }
    aim
}

/// The enemy that the unit's lane leads to, or else the nearest enemy home.
fn base(world: &World, rules: &Rules, row: usize) -> Option<Vec2> {
    let (units, at) = (&world.units, world.units.position[row]);
    let enemies = rules.teams[units.team[row]].side(Side::Enemies);
    let in_lane = rules.regions.iter().find_map(|region| match region.purpose {
        Purpose::Lane { leads_to } if enemies.contains(rules.placed[leads_to].team) && region.contains(at) => {
            world.placed(leads_to)
        }
        _ => None,
    });
    let homes = || enemies.iter().filter(|&team| !world.team(team).is_out).filter_map(|team| rules.teams[team].home);
    in_lane
        .map(|tower| units.position[tower])
        .or_else(|| homes().min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at))))
}

/// Where the nearest enemy is that one of the unit's weapons could attack. An unarmed unit takes any that it sees.
fn quarry(world: &mut World, rules: &Rules, row: usize) -> Option<Vec2> {
    let units = &world.units;
    let mut found = units.living(units.quarry[row]);
    let since_ready = world.tick + Ticks(1) - units.ready[row];
    if since_ready.0 <= 1
        || since_ready.0.is_multiple_of(rules.tick_rate.div_ceil(QUARRY_CHECKS_PER_SECOND))
        || (found.is_none() && units.quarry[row].is_some())
    {
        let weapons = rules.units[units.kind[row]].weapons();
        let is_prey = |other: usize| match weapons {
            [] => units.is_alive(other) && units.modifiers[other].presence == Presence::InSight,
            weapons => weapons.iter().any(|weapon| world.admits(rules, &weapon.targets, other)),
        };
        let enemies = rules.teams[units.team[row]].side(Side::Enemies);
        found =
            world.scratch.index.nearest(units.position[row], rules.terrain.size().length(), enemies, found, is_prey);
    }
    world.units.quarry[row] = found.map(|other| world.units.handle(other));
    found.map(|other| world.units.position[other])
}
