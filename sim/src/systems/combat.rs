//! Weapons: winding up and striking.

use super::targeting::Turret;
use crate::{
    Event, Rules, Ticks, World,
    effects::{self, Cast},
    rules::{Effect, WeaponRule},
    world::{Engagement, Intent, WeaponState},
};

impl WeaponState {
    pub(super) fn break_off(&mut self, weapon: &WeaponRule) {
        if self.winding.take().is_some() && weapon.handling.loses_load {
            self.charge = Some(0.0);
        }
    }
}

#[inline(never)]
pub(super) fn attack(world: &mut World, rules: &Rules) {
    let busy = std::mem::take(&mut world.scratch.busy_weapons);
    for &index in &busy {
        let row = world.parts.weapons[index].row();
        let (tier, units, part) = (world.tier_of(rules, row), &mut world.units, &mut world.parts.weapons[index]);
        let (weapon, state, modifiers) = (&tier.weapons[part.slot as usize], &mut part.state, &units.modifiers[row]);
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
            let turret = Turret { row, weapon };
            let from = turret.place(units, rules);
            strike_all(world, rules, turret, target, Cast { focus, blow, from, ..Cast::by(world, rules, row) });
        }
    }
    world.scratch.busy_weapons = busy;
}

fn strike_all(world: &mut World, rules: &Rules, turret: Turret, target: usize, cast: Cast) {
    let Turret { row, weapon } = turret;
    strike(world, rules, weapon, row, &cast.on(world, target));
    let spare = weapon.handling.targets_at_once.0.checked_sub(1).map(|spare| spare as usize);
    if spare == Some(0) {
        return;
    }
    let choose = |world: &mut World, rows: &mut Vec<usize>, first: usize| {
        turret.list_targets(world, rules, rows);
        rows.extract_if(first.., |other| *other == target).for_each(drop);
        rows[first..]
            .sort_unstable_by_key(|&other| world.standing(rules, weapon.priority, cast.team, cast.from, other));
        match spare {
            Some(spare) if weapon.handling.repeats_spare_blows => rows.resize(first + spare, target),
            Some(spare) => rows.truncate(first + spare),
            None => {}
        }
    };
    world.for_each_chosen(choose, |world, other| strike(world, rules, weapon, row, &cast.on(world, other)));
}

fn strike(world: &mut World, rules: &Rules, weapon: &WeaponRule, row: usize, cast: &Cast) {
    // A shot is the blow only when it lands.
    if weapon.effects.iter().any(|effect| effect.is_a_launch()) {
        effects::run(world, rules, &weapon.effects, cast);
    } else {
        // A chain draws its own beam.
        if !matches!(weapon.effects.first(), Some(Effect::Chain(_))) {
            world.events.push(Event::Strike { color: rules.teams[cast.team].color, from: cast.from, to: cast.at });
        }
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
