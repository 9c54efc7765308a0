//! Units that are not moving by their own legs: thrown, dashing, dragged, digging or riding.

use glam::Vec2;
use sandtable_content::defs::Presence;

use super::life::take_away;
use crate::{
    Author, Event, Rules, Ticks, UnitId, World,
    effects::{self, Cast},
    world::{Arrival, Digger, Forced},
};

/// A digger lets go of its waypoint once it is this near.
const WAYPOINT_REACHED: f32 = 0.5;
/// An eight-way digger goes diagonally while its two distances are within this of each other.
const DIAGONAL_SLACK: f32 = 0.2;

pub(super) fn start_digging(world: &mut World, rules: &Rules, row: usize, arrival: &Arrival, goal: Vec2) {
    let Some(rule) = arrival.tunnel.clone() else { return };
    let forward = rules.teams[arrival.team].forward;
    let waypoints = rule.via.iter().map(|&point| if forward.y > 0.0 { rules.terrain.size() - point } else { point });
    let via = waypoints
        .filter(|point| (goal - *point).dot(forward) > 0.0)
        .min_by(|a, b| a.distance(goal).total_cmp(&b.distance(goal)));
    world.units.ready[row] = Ticks::NEVER;
    world.diggers.push(Digger {
        unit: world.units.handle(row),
        rule,
        via,
        goal: rules.terrain.keep_inside(goal, 0.001),
        deploy_time: arrival.deploy_time,
        on_surfacing: arrival.on_surfacing.clone(),
    });
}

/// Adds to this tick's modifiers what being carried does to a unit.
pub(super) fn mark(world: &mut World) {
    let units = &mut world.units;
    for motion in world.forced.iter().filter(|motion| motion.untouchable) {
        if let Some(row) = units.living(Some(motion.unit)) {
            units.modifiers[row].fade_to(Presence::Untouchable);
        }
    }
    world.diggers.retain_mut(|digger| {
        let Some(row) = units.locate(&mut digger.unit) else { return false };
        units.modifiers[row].fade_to(Presence::Untouchable);
        units.modifiers[row].meets_walls = false;
        true
    });
    world.riders.retain_mut(|rider| {
        let Some(row) = units.locate(&mut rider.unit) else { return false };
        let Some(carrier) = units.locate(&mut rider.carrier) else {
            units.health[row] = 0.0;
            return false;
        };
        let carrier = units.modifiers[carrier];
        let own = &mut units.modifiers[row];
        own.fade_to(Presence::Untouchable);
        (own.is_rider, own.speed, own.attack_rate, own.is_stunned) =
            (true, 0.0, carrier.attack_rate, carrier.is_stunned);
        true
    });
}

/// Ends the motions and tunnels that have got there.
pub(super) fn arrive(world: &mut World, rules: &Rules) {
    // Their effects may add more.
    let mut unseen = 0;
    while let Some(passed) =
        world.forced[unseen..].iter().position(|motion| motion.then.is_some() && motion.ticks_left == Ticks(0))
    {
        let motion = &mut world.forced[unseen + passed];
        unseen += passed + 1;
        let (then, cast, recovery) = (motion.then.take(), motion.cast, motion.recovery.unwrap_or_default());
        if let (Some(then), Some(source)) = (then, world.units.living(cast.source)) {
            world.units.held_until[source] = world.tick + recovery;
            let cast = Cast { from: world.units.position[source], ..cast };
            effects::run(
                world,
                rules,
                &then,
                &world.units.living(cast.target).map_or(cast, |target| cast.on(world, target)),
            );
        }
    }
    // A throw outlasts the thrower. A dash or a drag ends with the acting unit.
    let is_driven = |motion: &Forced| motion.recovery.is_none() || world.units.living(motion.cast.source).is_some();
    world.forced.retain(|motion| motion.ticks_left > Ticks(0) && is_driven(motion));

    let mut diggers = std::mem::take(&mut world.diggers);
    diggers
        .retain_mut(|digger| world.units.locate(&mut digger.unit).is_some_and(|row| !dig(world, rules, digger, row)));
    world.diggers = diggers;
}

/// Says whether the digger has arrived.
fn dig(world: &mut World, rules: &Rules, digger: &mut Digger, row: usize) -> bool {
    let (units, rule) = (&mut world.units, &digger.rule);
    let way = digger.via.unwrap_or(digger.goal) - units.position[row];
    let heading = match way.abs() {
        _ if !rule.eight_way || way.length() <= rule.step => way.normalize_or_zero(),
        far if far.x > far.y + DIAGONAL_SLACK => Vec2::X * way.signum(),
        far if far.y > far.x + DIAGONAL_SLACK => Vec2::Y * way.signum(),
        _ => way.signum() * std::f32::consts::FRAC_1_SQRT_2,
    };
    units.position[row] += heading * rule.step.min(way.length());
    let at = units.position[row];
    if digger.via.is_some() {
        digger.via.take_if(|via| via.distance(at) < WAYPOINT_REACHED);
        return false;
    }
    if at.distance(digger.goal) > rule.arrives_within.max(0.001) {
        return false;
    }
    units.position[row] = digger.goal;
    units.ready[row] = world.tick + Ticks(1) + digger.deploy_time.unwrap_or(rules.units[units.kind[row]].deploy_time);
    let (unit, lineage) = (units.state(row), units.lineage[row]);
    world.events.push(Event::Surface(unit));
    if let Some(effects) = &digger.on_surfacing {
        effects::run(
            world,
            rules,
            effects,
            &Cast { author: Some(Author::Unit(unit.kind)), ..Cast::new(rules, unit.team, lineage, None, unit.at) },
        );
    }
    if let Some(kind) = rule.becomes {
        take_away(world, row);
        world.spawn(
            rules,
            Arrival { lineage, deploy_time: digger.deploy_time, ..Arrival::new(rules, kind, unit.team, unit.at) },
        );
    }
    true
}

/// Overrides steering. Of several motions on one unit, the latest has its way.
pub(super) fn drive(world: &mut World, rules: &Rules) {
    let (units, next_tick) = (&mut world.units, world.tick + Ticks(1));
    for motion in &mut world.forced {
        motion.ticks_left = motion.ticks_left - Ticks(1);
        let Some(row) = units.locate(&mut motion.unit).filter(|&row| !rules.units[units.kind[row]].is_pinned()) else {
            continue;
        };
        (units.velocity[row], units.modifiers[row].has_body) = (motion.velocity, false);
        // A throw holds its victim. A dash or a drag holds the acting unit, until the tick in which its effects run.
        if let Some(held) = if motion.recovery.is_some() { units.living(motion.cast.source) } else { Some(row) } {
            let free_from = next_tick + Ticks(u32::from(motion.ticks_left > Ticks(0) || motion.then.is_some()));
            units.held_until[held] = units.held_until[held].max(free_from);
        }
        world.scratch.is_unmodified = false;
    }
}

/// Riders whose carrier leaves by an exit go with it, rather than die there.
pub(super) fn take_riders_away(world: &mut World, carrier: UnitId) {
    // They entered with their carriers, and so are in their order.
    let [first, end] = [carrier.0, carrier.0 + 1].map(|id| world.riders.partition_point(|it| it.carrier.id.0 < id));
    for index in first..end {
        if let Some(row) = world.units.living(Some(world.riders[index].unit)) {
            take_away(world, row);
        }
    }
}

pub(super) fn seat_riders(world: &mut World, rules: &Rules) {
    let units = &mut world.units;
    for rider in &mut world.riders {
        if let (Some(row), Some(carrier)) = (units.locate(&mut rider.unit), units.locate(&mut rider.carrier)) {
            units.position[row] =
                rules.terrain.keep_inside(units.position[carrier] + units.facing[carrier].rotate(rider.offset), 0.001);
        }
    }
}
