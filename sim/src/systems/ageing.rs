//! What happens to a unit of its own accord: a bomb's fuse, decay, the end of a lifetime, transformation.

use super::life::take_away;
use crate::{Event, Rules, Ticks, World, rules::TransformationRule, world::Arrival};

/// A share such as 0.53 is not exact in binary, and 53 HP of 100 must still meet it.
const SLACK: f32 = 1.0 + 2.0 * f32::EPSILON;

pub(super) fn age(world: &mut World, rules: &Rules) {
    for index in 0..world.parts.ageing.len() {
        let (part, units) = (&world.parts.ageing[index], &mut world.units);
        let row = part.row();
        let rule = &rules.units[units.kind[row]];
        if !units.is_alive(row) || !units.is_deployed(row, world.tick) {
            continue;
        }
        // Ticks since it deployed, this one included.
        let age = world.tick + Ticks(1) - units.ready[row];
        if let Some(lifetime) = rule.lifetime.filter(|_| rule.decays && age > Ticks(0)) {
            let scale = rules.scale(rule.health_growth, units.lineage[row].level);
            let decayed = |age: u32| scale.round(units.full_health[row] * age as f32 / lifetime.0 as f32);
            units.health[row] -= decayed(age.0) - decayed(age.0 - 1);
        }
        if (rule.is_bomb() && age > Ticks(0)) || rule.lifetime.is_some_and(|lifetime| age >= lifetime) {
            units.health[row] = 0.0;
        }
        let may_transform = units.is_alive(row) && !part.state.is_new_form && !units.lineage[row].is_clone;
        if let Some(change) = rule
            .transformation
            .filter(|change| may_transform && units.health[row] <= units.full_health[row] * change.at_health * SLACK)
        {
            transform(world, rules, row, change);
        }
    }
}

fn transform(world: &mut World, rules: &Rules, row: usize, change: TransformationRule) {
    let (old, lineage) = (world.units.state(row), world.units.lineage[row]);
    let [full_health, _] = lineage.vitals(rules, &rules.units[change.into]);
    let health =
        if change.keeps_exact_health { old.health } else { old.health / world.units.full_health[row] * full_health };
    world.events.push(Event::Transform(old));
    take_away(world, row);
    world.spawn(
        rules,
        Arrival {
            lineage,
            deploy_time: Some(Ticks(0)),
            health: Some(health),
            replaces: Some(old.id),
            ..Arrival::new(rules, change.into, old.team, old.at)
        },
    );
}
