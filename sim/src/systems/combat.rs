//! Weapons and their shots.

use crate::{
    Event, Rules, World,
    effects::{self, Cast},
    world::Intent,
};

/// A weapon keeps its target while that is in range, and otherwise takes the nearest that it can see.
pub(super) fn choose_targets(world: &mut World, rules: &Rules) {
    let World { units, weapons, scratch, .. } = world;
    units.intent.fill(Intent::Travel);
    for state in weapons {
        let Some(row) = units.locate(&mut state.owner) else { continue };
        let weapon = &rules.units[units.kind[row]].weapons[state.slot as usize];
        let (at, radius) = (units.position[row], units.radius[row]);
        let teams = rules.teams[units.team[row]].side(weapon.targets.side);
        let is_legal = |other: usize| {
            other != row && units.is_alive(other) && weapon.targets.admits(&rules.units[units.kind[other]])
        };
        let is_in_range = |other: usize| {
            let reach = radius + weapon.range + units.radius[other];
            at.distance_squared(units.position[other]) <= reach * reach
        };
        let kept = units
            .locate_living(&mut state.target)
            .filter(|&other| is_in_range(other) && is_legal(other) && teams.contains(units.team[other]));
        let target = kept.or_else(|| scratch.index.nearest(units, at, radius + weapon.reach, teams, is_legal));
        state.target = target.map(|other| units.handle(other));
        state.in_range = target.is_some_and(is_in_range);
        match target {
            Some(_) if state.in_range && weapon.stops_to_attack => units.intent[row] = Intent::Hold,
            Some(other) if !state.in_range && units.intent[row] == Intent::Travel => {
                units.intent[row] = Intent::Chase(units.position[other])
            }
            _ => {}
        }
    }
}

pub(super) fn attack(world: &mut World, rules: &Rules) {
    for index in 0..world.weapons.len() {
        let (units, state) = (&mut world.units, &mut world.weapons[index]);
        let Some(row) = units.locate(&mut state.owner) else { continue };
        let weapon = &rules.units[units.kind[row]].weapons[state.slot as usize];
        let (cooldown, rate) = (weapon.cooldown.0 as f32, units.pace[row].attack_rate);
        // What a hasted weapon gains past its cooldown carries over, but an idle one saves up nothing.
        state.charge = if state.charge < cooldown { state.charge + rate } else { cooldown };
        if !state.in_range || state.charge < cooldown || rate == 0.0 {
            continue;
        }
        let Some(target) = state.target.as_mut().and_then(|target| units.locate(target)) else { continue };
        state.charge -= cooldown;
        let cast =
            Cast { team: units.team[row], from: units.position[row], at: units.position[target], target: Some(target) };
        units.facing[row] = (cast.at - cast.from).normalize_or(units.facing[row]);
        let shots = world.shots.len();
        effects::run(world, rules, &weapon.effects, cast);
        if world.shots.len() == shots {
            world.events.push(Event::Strike { team: cast.team, from: cast.from, to: cast.at });
        }
    }
}

/// A shot that is fired by one that lands first moves in the next tick.
pub(super) fn fly_shots(world: &mut World, rules: &Rules) {
    let flying = world.shots.len();
    let mut kept = 0;
    for index in 0..flying {
        let (units, shot) = (&world.units, &mut world.shots[index]);
        let target = units.locate_living(&mut shot.target);
        let followed = target.filter(|_| shot.rule.homing);
        shot.aim = followed.map_or(shot.aim, |row| units.position[row]);
        shot.previous_position = shot.position;
        let distance = shot.position.distance(shot.aim);
        if distance > shot.rule.step.max(followed.map_or(0.0, |row| units.radius[row])) {
            shot.position += (shot.aim - shot.position) * (shot.rule.step / distance);
            world.shots.swap(kept, index);
            kept += 1;
        } else {
            let hit = target.filter(|&row| units.position[row].distance(shot.aim) <= units.radius[row]);
            let (rule, cast) = (shot.rule.clone(), Cast { target: hit, ..Cast::at(shot.team, shot.aim) });
            effects::run(world, rules, &rule.effects, cast);
        }
    }
    world.shots.drain(kept..flying);
}
