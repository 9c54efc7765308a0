//! Gives each unit the velocity that takes it where it wants to go.

use std::mem::take;

use glam::Vec2;
use sandtable_content::defs::{Goal, Presence, Side};

use crate::{
    Rules, Steering, Ticks, World,
    navigation::Destination,
    rules::{MovementRule, UnitRule},
    threads::{self, parts},
    world::{Handle, Intent},
};

/// How often a unit that heads for the nearest enemy looks for a nearer one.
const QUARRY_CHECKS_PER_SECOND: u32 = 2;

/// Where a unit wants to be.
#[derive(Clone, Copy)]
enum Wish {
    /// By no route, even for a unit that takes them.
    StraightTo(Vec2),
    Point(Vec2),
    Exit,
}

/// What steering changes of one unit.
struct Legs<'a> {
    velocity: &'a mut Vec2,
    facing: &'a mut Vec2,
    giving_way: &'a mut u8,
    quarry: &'a mut Option<Handle>,
}

fn each_legs<'a>(
    velocity: &'a mut [Vec2],
    facing: &'a mut [Vec2],
    giving_way: &'a mut [u8],
    quarry: &'a mut [Option<Handle>],
) -> impl Iterator<Item = Legs<'a>> {
    (velocity.iter_mut().zip(facing).zip(giving_way.iter_mut().zip(quarry)))
        .map(|((velocity, facing), (giving_way, quarry))| Legs { velocity, facing, giving_way, quarry })
}

#[inline(never)]
pub(super) fn steer(world: &mut World, rules: &Rules) {
    // With these columns set aside, threads can share the rest of the world.
    let units = &mut world.units;
    let (mut velocity, mut facing) = (take(&mut units.velocity), take(&mut units.facing));
    let (mut giving_way, mut quarry) = (take(&mut units.giving_way), take(&mut units.quarry));
    let len = threads::part_len(units.len());
    let is_shared = len < units.len();
    let has_more = !is_shared || {
        let motion = parts(&mut velocity, len).zip(parts(&mut facing, len));
        let columns = motion.zip(parts(&mut giving_way, len).zip(parts(&mut quarry, len))).enumerate();
        threads::map_reduce(
            columns,
            |(part, ((velocity, facing), (giving_way, quarry)))| {
                steer_straight(world, rules, (part * len..).zip(each_legs(velocity, facing, giving_way, quarry)))
            },
            |a, b| a | b,
        )
    };
    if has_more {
        // Routes are found as they are asked for, so those who take them are steered in turn.
        for (row, legs) in each_legs(&mut velocity, &mut facing, &mut giving_way, &mut quarry).enumerate() {
            let kind = &rules.units[world.units.kind[row]];
            if !is_shared || takes_routes(kind) {
                let wish = wish(world, rules, row, kind, legs.quarry);
                let aim = wish.and_then(|wish| aim_by_route(world, rules, row, kind, wish));
                legs.head_for(aim, world, rules, row, kind);
            }
        }
    }
    let units = &mut world.units;
    (units.velocity, units.facing, units.giving_way, units.quarry) = (velocity, facing, giving_way, quarry);
}

/// Steers the units that take no routes, and says whether there are others.
fn steer_straight<'a>(world: &World, rules: &Rules, units: impl Iterator<Item = (usize, Legs<'a>)>) -> bool {
    let mut has_others = false;
    for (row, legs) in units {
        let kind = &rules.units[world.units.kind[row]];
        if takes_routes(kind) {
            has_others = true;
        } else {
            let aim = wish(world, rules, row, kind, legs.quarry).and_then(|wish| aim_straight(world, rules, row, wish));
            legs.head_for(aim, world, rules, row, kind);
        }
    }
    has_others
}

fn takes_routes(kind: &UnitRule) -> bool {
    !kind.flying && kind.movement.is_some_and(|movement| !movement.straight)
}

impl Legs<'_> {
    /// With no aim, the unit stops.
    #[inline(always)]
    fn head_for(self, aim: Option<Vec2>, world: &World, rules: &Rules, row: usize, kind: &UnitRule) {
        let Some(MovementRule { speed, speed_change, hovers, .. }) = kind.movement else {
            *self.velocity = Vec2::ZERO;
            return;
        };
        let (units, at) = (&world.units, world.units.position[row]);
        let way = aim.map(|aim| aim - at).filter(|way| way.length_squared() > 0.0);
        let (heading, distance) = way.map_or((Vec2::ZERO, 0.0), |way| (way / way.length(), way.length()));
        let ground = if kind.flying || hovers || aim.is_none() { 1.0 } else { rules.terrain.speed_at(at) };
        let top_speed = speed * units.modifiers[row].speed * ground;
        *self.velocity = match speed_change {
            None if *self.giving_way > 0 => {
                *self.giving_way -= 1;
                Vec2::ZERO
            }
            None if distance * (rules.tick_rate as f32) < top_speed => heading * (distance * rules.tick_rate as f32),
            None => heading * top_speed,
            Some(change) if way.is_none() => self.velocity.move_towards(Vec2::ZERO, change),
            Some(change) => (*self.velocity + heading * change).clamp_length_max(top_speed),
        };
        if way.is_some() && !matches!(units.intent[row], Intent::Lunge(_)) {
            *self.facing = heading;
        }
    }
}

/// Nothing for a unit that should stand.
#[inline(always)]
fn wish(world: &World, rules: &Rules, row: usize, kind: &UnitRule, prey: &mut Option<Handle>) -> Option<Wish> {
    let (units, MovementRule { goal, speed, .. }) = (&world.units, kind.movement?);
    if !units.is_deployed(row, world.tick) || units.held_until[row] > world.tick {
        return None;
    }
    match (units.intent[row], goal) {
        (_, Goal::Player) => match world.team(units.team[row]).steering {
            // Far enough off that it never slows down for it.
            Steering::Direction(way) => {
                Some(Wish::StraightTo(units.position[row] + way.as_dvec2().try_normalize()?.as_vec2() * (1.0 + speed)))
            }
            Steering::To(point) => Some(Wish::Point(point)),
        },
        (Intent::Hold, _) | (Intent::Travel, Goal::Stay) => None,
        (Intent::Lunge(heading), _) => Some(Wish::StraightTo(units.position[row] + heading)),
        (Intent::Chase(target), _) => Some(Wish::Point(target)),
        (Intent::Travel, Goal::Exit) => Some(Wish::Exit),
        (Intent::Travel, Goal::Enemy) => quarry(world, rules, row, prey).map(Wish::Point),
        (Intent::Travel, Goal::Base) => base(world, rules, row).map(Wish::Point),
    }
}

#[inline(always)]
fn aim_straight(world: &World, rules: &Rules, row: usize, wish: Wish) -> Option<Vec2> {
    match wish {
        Wish::StraightTo(point) | Wish::Point(point) => Some(point),
        Wish::Exit => rules.nearest_exit(world.units.position[row]),
    }
}

/// The next point on the unit's way, unless it has none.
#[inline(always)]
fn aim_by_route(world: &mut World, rules: &Rules, row: usize, kind: &UnitRule, wish: Wish) -> Option<Vec2> {
    let seen = |goal| world.units.waypoint[row].as_last_seen(world.units.position[row], goal, world.tick);
    let destination = match wish {
        Wish::Point(goal) if takes_routes(kind) && kind.movement?.hovers => Destination::PointOverAnyGround(seen(goal)),
        Wish::Point(goal) if takes_routes(kind) => Destination::Point(seen(goal)),
        Wish::Exit if takes_routes(kind) => Destination::NearestExit,
        _ => return aim_straight(world, rules, row, wish),
    };
    let (units, scratch) = (&mut world.units, &mut *world.scratch);
    let (at, radius) = (units.position[row], units.radius[row]);
    let aim = scratch.routes.aim(rules, &world.maze.terrain, &mut units.waypoint[row], at, radius, destination);
    // A shut door may yet open, so it is waited at.
    if units.waypoint[row].is_trapped
        && let Some(terrain) = &world.maze.through_doors
        && let Some(aim) = scratch.routes.aim_at_door(rules, terrain, &mut units.waypoint[row], at, radius)
    {
        return Some(aim);
    }
    if units.waypoint[row].is_trapped {
        (units.modifiers[row].has_body, units.modifiers[row].meets_walls, scratch.is_unmodified) =
            (false, false, false);
    }
    aim
}

/// The enemy that the unit's lane leads to, or else the nearest enemy home.
#[inline(always)]
fn base(world: &World, rules: &Rules, row: usize) -> Option<Vec2> {
    let (units, at) = (&world.units, world.units.position[row]);
    let enemies = rules.teams[units.team[row]].side(Side::Enemies);
    let mut lanes = rules.lanes.iter().filter(|lane| enemies.contains(lane.team) && lane.area.contains(at));
    if let Some(tower) = lanes.find_map(|lane| world.placed(lane.leads_to)) {
        return Some(units.position[tower]);
    }
    let homes = enemies.iter().filter(|&team| !world.team(team).is_out).filter_map(|team| rules.teams[team].home);
    homes.min_by_key(|home| home.distance_squared(at).to_bits())
}

/// Where the enemy is that the unit is heading for.
#[inline(always)]
fn quarry(world: &World, rules: &Rules, row: usize, prey: &mut Option<Handle>) -> Option<Vec2> {
    let units = &world.units;
    let mut found = units.locate_living(prey);
    let since_ready = world.tick + Ticks(1) - units.ready[row];
    if since_ready.0 <= 1
        || since_ready.0.is_multiple_of(rules.tick_rate.div_ceil(QUARRY_CHECKS_PER_SECOND))
        || (found.is_none() && prey.is_some())
    {
        found = nearest_prey(world, rules, row, found);
        *prey = found.map(|other| units.handle(other));
    }
    found.map(|other| units.position[other])
}

/// The nearest enemy that one of the unit's weapons could attack. An unarmed unit takes any that it sees.
#[inline(never)]
pub(super) fn nearest_prey(world: &World, rules: &Rules, row: usize, guess: Option<usize>) -> Option<usize> {
    let units = &world.units;
    let is_prey = prey_test(world, rules, row);
    let enemies = rules.teams[units.team[row]].side(Side::Enemies);
    world.scratch.index.nearest(units.position[row], rules.terrain.size().length(), enemies, guess, is_prey)
}

/// Says of a row whether this unit would hunt it, if it is an enemy.
pub(super) fn prey_test(world: &World, rules: &Rules, row: usize) -> impl Fn(usize) -> bool {
    let (units, weapons) = (&world.units, rules.units[world.units.kind[row]].weapons());
    move |other| match weapons {
        [] => units.is_alive(other) && units.modifiers[other].presence == Presence::InSight,
        weapons => weapons.iter().any(|weapon| world.admits(rules, &weapon.targets, other)),
    }
}
