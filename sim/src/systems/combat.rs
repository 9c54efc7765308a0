//! Weapons: choosing targets, winding up and striking.

use crate::{
    Event, Rules, Ticks, World,
    effects::{self, Cast},
    rules::WeaponRule,
    world::{Engagement, Intent, Units, WeaponState},
};

/// Whether the gap between two units is at most `range`, without taking a root.
#[inline(always)]
fn is_within(units: &Units, row: usize, other: usize, range: f32) -> bool {
    let reach = units.radius[row] + range + units.radius[other];
    units.position[row].distance_squared(units.position[other]) <= reach * reach
}

fn is_too_near(units: &Units, row: usize, other: usize, weapon: &WeaponRule) -> bool {
    weapon.min_range > 0.0 && units.gap(row, other) < weapon.min_range
}

/// A weapon keeps its target while that is in range, and otherwise takes the nearest that it can see.
#[inline(never)]
pub(super) fn choose_targets(world: &mut World, rules: &Rules) {
    world.units.intent.fill(Intent::Travel);
    world.units.engagement.fill(Engagement::NoTarget);
    let mut first_weapons_target = None;
    for index in 0..world.parts.weapons.len() {
        let (part, units) = (&world.parts.weapons[index], &world.units);
        let row = part.row();
        if !units.is_deployed(row, world.tick) {
            continue;
        }
        let weapon = &rules.units[units.kind[row]].weapons[part.slot as usize];
        let is_sharing = weapon.handling.shares_target && part.slot > 0;
        let teams = rules.teams[units.team[row]].side(weapon.targets.side);
        let old = units.living(part.state.target).filter(|&other| teams.contains(units.team[other]));
        let is_committed_to = |other| weapon.handling.commits && part.state.winding.is_some() && old == Some(other);
        let is_far_enough = |other| is_committed_to(other) || !is_too_near(units, row, other, weapon);
        let is_legal = |other| other != row && world.admits(rules, &weapon.targets, other) && is_far_enough(other);
        let is_kept = |&other: &usize| {
            weapon.handling.locks_on
                && part.state.in_range
                && is_within(units, row, other, weapon.range)
                && is_legal(other)
        };
        let target = match is_sharing {
            true => first_weapons_target.filter(|&other| is_legal(other)),
            false => old.filter(is_kept).or_else(|| {
                world.scratch.index.nearest(units.position[row], units.radius[row] + weapon.reach, teams, old, is_legal)
            }),
        };
        let in_range = target.is_some_and(|other| is_within(units, row, other, weapon.range));
        first_weapons_target = if part.slot == 0 { target } else { first_weapons_target };

        let (state, units) = (&mut world.parts.weapons[index].state, &mut world.units);
        let is_same = target.is_some() && target == old;
        state.focus = if is_same && (in_range || !state.in_range) { state.focus + Ticks(1) } else { Ticks(0) };
        if !is_same || !in_range {
            state.break_off(weapon);
        }
        (state.target, state.in_range) = (target.map(|other| units.handle(other)), in_range);
        let Some(other) = target else { continue };
        units.engagement[row] = Engagement::HasTarget;
        if weapon.handling.stops_to_attack && in_range {
            units.intent[row] = Intent::Hold;
        } else if !in_range && !is_sharing && units.intent[row] == Intent::Travel {
            units.intent[row] = Intent::Chase(units.position[other]);
        }
    }
}

impl WeaponState {
    fn break_off(&mut self, weapon: &WeaponRule) {
        if self.winding.take().is_some() && weapon.handling.loses_load {
            self.charge = Some(0.0);
        }
    }
}

#[inline(never)]
pub(super) fn attack(world: &mut World, rules: &Rules) {
    for index in 0..world.parts.weapons.len() {
        let (units, part) = (&mut world.units, &mut world.parts.weapons[index]);
        let row = part.row();
        let (weapon, state, modifiers) =
            (&rules.units[units.kind[row]].weapons[part.slot as usize], &mut part.state, &units.modifiers[row]);
        let is_at_rest = !state.in_range && state.winding.is_none() && state.charge == Some(weapon.load);
        if is_at_rest && !modifiers.is_stunned {
            continue;
        }
        let rate = if units.held_until[row] <= world.tick { modifiers.attack_rate } else { 0.0 };
        let is_free = state.in_range && rate > 0.0;
        if !is_free {
            state.break_off(weapon);
        }
        let charge = state.charge.get_or_insert(if weapon.handling.preloaded { weapon.load } else { 0.0 });
        *charge = if state.winding.is_none() && *charge + rate > weapon.load { weapon.load } else { *charge + rate };
        if modifiers.is_stunned {
            (*charge, state.focus) = (0.0, Ticks(0));
        }
        let Some(target) = state.target.as_mut().filter(|_| is_free).and_then(|target| units.locate(target)) else {
            continue;
        };
        let wound = *state.winding.insert(state.winding.map_or(Ticks(0), |wound| wound + Ticks(1)));
        units.engagement[row] = Engagement::Attacking;
        let is_due = *charge >= weapon.cooldown || modifiers.strikes_at_once;
        if wound == Ticks(0) || is_due {
            units.facing[row] = (units.position[target] - units.position[row]).normalize_or(units.facing[row]);
        }
        if wound < weapon.lunge + weapon.lunge {
            units.intent[row] =
                Intent::Lunge(if wound < weapon.lunge { units.facing[row] } else { -units.facing[row] });
        }
        if is_due {
            // What a hasted weapon gains past its cooldown carries over.
            (*charge, state.winding, state.blows) =
                ((*charge - weapon.cooldown).max(0.0), None, state.blows.wrapping_add(1));
            let (focus, blow) = (state.focus, state.blows);
            strike_all(world, rules, weapon, row, target, Cast { focus, blow, ..Cast::by(world, rules, row) });
        }
    }
}

fn strike_all(world: &mut World, rules: &Rules, weapon: &WeaponRule, row: usize, target: usize, cast: Cast) {
    strike(world, rules, weapon, row, &cast.on(world, target));
    let spare = weapon.handling.targets_at_once.0 as usize - 1;
    if spare == 0 {
        return;
    }
    let choose = |world: &World, rows: &mut Vec<usize>, first: usize| {
        let is_another = |other| other != target && other != row && !is_too_near(&world.units, row, other, weapon);
        let reach = world.units.radius[row] + weapon.range;
        world.visit_admitted(rules, cast.team, &weapon.targets, cast.from, reach, |other| {
            rows.extend(Some(other).filter(|_| is_another(other)))
        });
        world.sort_by_distance(&mut rows[first..], cast.from);
        rows.resize(
            if weapon.handling.repeats_spare_blows { first + spare } else { rows.len().min(first + spare) },
            target,
        );
    };
    world.for_each_chosen(choose, |world, other| strike(world, rules, weapon, row, &cast.on(world, other)));
}

fn strike(world: &mut World, rules: &Rules, weapon: &WeaponRule, row: usize, cast: &Cast) {
    // A shot is the blow only when it lands.
    if weapon.effects.iter().any(|effect| effect.is_a_launch()) {
        effects::run(world, rules, &weapon.effects, cast);
    } else {
        world.events.push(Event::Strike { team: cast.team, from: cast.from, to: cast.at });
        effects::strike(world, rules, &weapon.effects, cast);
    }
    let mut next = 0;
    while let Some((kind, giver)) = { world.statuses_of(row).nth(next).map(|status| (status.kind, status.giver)) } {
        effects::run(
            world,
            rules,
            &rules.statuses[kind].on_attack,
            &Cast { team: giver.team, lineage: giver.lineage, scale: giver.scale, ..*cast },
        );
        next += 1;
    }
}
