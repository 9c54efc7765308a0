//! Effects that jump from unit to unit.

use super::{Cast, run};
use crate::{Event, Rules, World, rules::ChainRule};

/// The whole chain is found before anyone is hit, so that a knockback or a death does not bend it.
pub(super) fn run_along_chain(world: &mut World, rules: &Rules, chain: &ChainRule, cast: &Cast) {
    let choose = |world: &mut World, rows: &mut Vec<usize>, first: usize| {
        let (units, teams) = (&world.units, rules.teams[cast.team].side(chain.targets.side));
        rows.extend(units.living(cast.target));
        while rows.len() - first <= chain.jumps {
            let from = rows[first..].last().map_or(cast.at, |&row| units.position[row]);
            let is_fresh = |row| world.admits(rules, &chain.targets, row) && !rows[first..].contains(&row);
            let Some(next) = world.scratch.index.nearest(from, chain.range, teams, None, is_fresh) else { break };
            rows.push(next);
        }
    };
    let mut link = *cast;
    world.for_each_chosen(choose, |world, row| {
        link = link.on(world, row);
        world.events.push(Event::Strike { color: chain.color, from: link.from, to: link.at });
        run(world, rules, &chain.effects, &link);
        (link.from, link.scale) = (link.at, link.scale.times(chain.fade));
    });
}
