//! Shots: firing them, and their flight.

use std::sync::Arc;

use glam::Vec2;
use rand::RngExt;
use sandtable_content::defs::Origin;

use crate::{
    Rules, Ticks, World,
    effects::{self, Cast},
    limits,
    rules::{Flight, ShotRule, StraightRule, direction},
    world::Shot,
};

pub(crate) fn fire(world: &mut World, rules: &Rules, rule: &Arc<ShotRule>, cast: &Cast) {
    if world.shots.len() >= limits::SHOTS {
        return world.halt(|| {
            format!(
                "team `{}` has fired past the limit of {} shots in flight",
                rules.teams.id(cast.team),
                limits::SHOTS
            )
        });
    }
    let team = &rules.teams[cast.team];
    let cast = match rule.origin {
        Origin::Home => Cast {
            from: rules
                .shots_from_behind
                .map(|distance| cast.at - team.forward * distance)
                .or(team.home)
                .unwrap_or(cast.at),
            ..*cast
        },
        _ => *cast,
    };
    let start = if rule.origin == Origin::Point { cast.at } else { cast.from };
    let error = (rule.inaccuracy > 0.0).then(|| direction((world.luck.random::<f32>() - 0.5) * rule.inaccuracy));
    let shot = |position: Vec2, aim: Vec2| Shot {
        rule: rule.clone(),
        position,
        previous_position: position,
        aim: error.map_or(aim, |turn| position + turn.rotate(aim - position)),
        cast,
        start: position,
        victims: Vec::new(),
        is_returning: false,
    };
    match &rule.flight {
        Flight::Straight(flight) => world.shots.extend(flight.fan.iter().map(|turn| {
            let (heading, start) = (turn.rotate(cast.heading(rules)), start + cast.heading(rules) * flight.head_start);
            shot(start, start + heading * flight.range)
        })),
        _ => world.shots.push(shot(start, cast.at)),
    }
}

/// A shot that is fired by one that lands first moves in the next tick.
pub(super) fn fly(world: &mut World, rules: &Rules) {
    if world.shots.is_empty() {
        return;
    }
    let flying = world.shots.len();
    let mut kept = 0;
    for index in 0..flying {
        let shot = &mut world.shots[index];
        shot.previous_position = shot.position;
        let flies_on = match shot.rule.flight {
            Flight::Straight(_) => fly_straight(world, rules, index),
            _ => fly_at_target(world, rules, index),
        };
        if flies_on {
            world.shots.swap(kept, index);
            kept += 1;
        }
    }
    world.shots.drain(kept..flying);
}

fn fly_at_target(world: &mut World, rules: &Rules, index: usize) -> bool {
    let (units, shot) = (&world.units, &mut world.shots[index]);
    let target = units.locate_living(&mut shot.cast.target);
    let followed = match (&shot.rule.flight, target) {
        (Flight::Homing { fizzles: true }, None) if shot.cast.target.is_some() => return false,
        (Flight::Homing { .. }, target) => target,
        _ => None,
    };
    shot.aim = followed.map_or(shot.aim, |row| units.position[row]);
    let distance = shot.position.distance(shot.aim);
    if distance > shot.rule.step.max(followed.map_or(0.0, |row| units.radius[row])) {
        shot.position += (shot.aim - shot.position) * (shot.rule.step / distance);
        return true;
    }
    let never_misses = matches!(shot.rule.flight, Flight::Aimed { never_misses: true });
    let hit = target.filter(|&row| never_misses || units.position[row].distance(shot.aim) <= units.radius[row]);
    let at = hit.filter(|_| never_misses).map_or(shot.aim, |row| units.position[row]);
    let (rule, cast) = (shot.rule.clone(), Cast { at, target: hit.and(shot.cast.target), ..shot.cast });
    effects::strike(world, rules, &rule.effects, &cast);
    false
}

fn fly_straight(world: &mut World, rules: &Rules, index: usize) -> bool {
    let rule = world.shots[index].rule.clone();
    let Flight::Straight(flight) = &rule.flight else { return false };
    let (units, shot) = (&mut world.units, &mut world.shots[index]);
    let thrower = units.locate_living(&mut shot.cast.source).filter(|_| flight.returns);
    let mut arrives_within = rule.step;
    match thrower {
        Some(row) if shot.is_returning => {
            (shot.aim, arrives_within) = (units.position[row], rule.step.max(units.radius[row]))
        }
        None if shot.is_returning => return false,
        _ => {}
    }
    let left = shot.position.distance(shot.aim);
    let has_arrived = left <= arrives_within;
    if let Some(row) = thrower.filter(|_| !(has_arrived && shot.is_returning)) {
        units.held_until[row] = units.held_until[row].max(world.tick + Ticks(2));
    }
    shot.position = shot.position.move_towards(shot.aim, rule.step);
    let still_harmless = if shot.is_returning { 0.0 } else { (flight.harmless_for - (flight.range - left)).max(0.0) };
    if still_harmless <= rule.step.min(left) {
        let from = shot.previous_position.move_towards(shot.position, still_harmless);
        hit_along_the_way(world, rules, index, &rule, flight, from);
    }
    let shot = &mut world.shots[index];
    let is_spent = shot.victims.len() >= flight.hits;
    if has_arrived && !is_spent && thrower.is_some() && !shot.is_returning {
        shot.victims.clear();
        (shot.start, shot.is_returning) = (shot.position, true);
    } else if has_arrived || is_spent {
        let cast = Cast { from: shot.previous_position, at: shot.position, target: None, ..shot.cast };
        effects::run(world, rules, &flight.at_end, &cast);
        return false;
    }
    true
}

/// Tests the whole stretch flown in this tick, so that a fast shot passes through nobody.
fn hit_along_the_way(
    world: &mut World,
    rules: &Rules,
    index: usize,
    rule: &ShotRule,
    flight: &StraightRule,
    from: Vec2,
) {
    let shot = &world.shots[index];
    let (to, cast) = (shot.position, shot.cast);
    let (heading, length) = ((to - shot.previous_position).normalize_or_zero(), from.distance(to));
    let choose = |world: &mut World, rows: &mut Vec<usize>, first: usize| {
        let (units, shot) = (&world.units, &world.shots[index]);
        let is_recent = |(_, when): &&(_, Ticks)| flight.hits_again_after.is_none_or(|wait| world.tick < *when + wait);
        world.visit_admitted(
            rules,
            cast.team,
            &flight.targets,
            (from + to) / 2.0,
            flight.radius + length / 2.0,
            |row| {
                let nearest = from + heading * (units.position[row] - from).dot(heading).clamp(0.0, length);
                let [underside, top] = rules.units[units.kind[row]].altitudes;
                if nearest.distance(units.position[row]) <= flight.radius + units.radius[row]
                    && shot.altitude_at(nearest).is_none_or(|altitude| (underside..=top).contains(&altitude))
                    && shot.victims.iter().rev().take_while(is_recent).all(|(victim, _)| *victim != units.id[row])
                {
                    rows.push(row);
                }
            },
        );
        world.sort_by_distance(&mut rows[first..], from);
        rows.truncate(first.saturating_add(flight.hits - shot.victims.len()));
    };
    world.for_each_chosen(choose, |world, row| {
        world.shots[index].victims.push((world.units.id[row], world.tick));
        let cast = cast.on(world, row);
        effects::run(world, rules, &rule.effects, &Cast { from: cast.at - heading, ..cast });
    });
}
