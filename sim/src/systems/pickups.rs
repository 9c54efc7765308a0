//! Things that heroes take, or fill by standing near. The heroes do the looking, so those that lie about cost nothing.

use sandtable_content::defs::Side;

use super::life::take_away;
use crate::{
    Event, Rules, Ticks, World,
    effects::{self, Cast},
    rules::PickupRule,
    world::{Arrival, Filling},
};

pub(super) fn collect(world: &mut World, rules: &Rules) {
    let Some(widest) = rules.widest_pickup else { return };
    for index in 0..world.parts.heroes.len() {
        let hero = world.parts.heroes[index].row();
        let choose = |world: &mut World, rows: &mut Vec<usize>, first: usize| {
            let units = &world.units;
            let everyone = rules.teams[units.team[hero]].side(Side::Everyone);
            world.scratch.index.visit_touching(units.position[hero], units.radius[hero] + widest, everyone, |entry| {
                let row = entry.row as usize;
                let is_in_reach = |pickup: &PickupRule| units.gap(hero, row) <= pickup.reach;
                if rules.units[units.kind[row]].pickup.as_deref().is_some_and(is_in_reach) && row != hero {
                    rows.push(row);
                }
            });
            rows[first..].sort_unstable();
        };
        if world.units.is_alive(hero) && world.outcome.is_none() {
            world.for_each_chosen(choose, |world, row| fill(world, rules, hero, row));
        }
    }
    let (units, now) = (&world.units, world.tick);
    world.fillings.retain_mut(|filling| {
        let Some(row) = units.locate(&mut filling.unit).filter(|&row| units.is_alive(row)) else { return false };
        let empties = rules.units[units.kind[row]].pickup.as_ref().is_some_and(|pickup| pickup.empties);
        filling.filled = filling.filled - Ticks(u32::from(empties && filling.last_visit < now));
        filling.filled > Ticks(0)
    });
}

/// Two heroes fill it no faster than one.
fn fill(world: &mut World, rules: &Rules, hero: usize, row: usize) {
    let (units, now) = (&world.units, world.tick);
    let is_there = units.is_alive(row) && units.is_deployed(row, now);
    let Some(pickup) = rules.units[units.kind[row]].pickup.as_deref().filter(|_| is_there) else { return };
    if pickup.fill_time > Ticks(1) {
        let filling = match world.fillings.binary_search_by_key(&units.id[row], |filling| filling.unit.id) {
            Ok(index) if world.fillings[index].last_visit == now => return,
            Ok(index) => &mut world.fillings[index],
            Err(index) => {
                world.fillings.insert_mut(index, Filling { unit: units.handle(row), filled: Ticks(0), last_visit: now })
            }
        };
        (filling.filled, filling.last_visit) = (filling.filled + Ticks(1), now);
        if filling.filled < pickup.fill_time {
            return;
        }
    }
    let (unit, lineage) = (units.state(row), units.lineage[row]);
    let cast = Cast { team: units.team[hero], ..Cast::by(world, rules, row).on(world, hero) };
    world.events.push(Event::Pickup(unit));
    take_away(world, row);
    effects::run(world, rules, &pickup.effects, &cast);
    if let Some(kind) = pickup.becomes {
        let arrival = Arrival::new(rules, kind, unit.team, unit.at);
        world.spawn(rules, Arrival { lineage, replaces: Some(unit.id), ..arrival });
    }
}
