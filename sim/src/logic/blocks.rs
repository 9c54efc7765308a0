//! What each kind of block does with its turn.

use sandtable_content::defs::{Input, Output};

use super::{Cause, Delayed, doors, fights};
use crate::{
    Block, Event, Rules, Ticks, World,
    effects::{self, Cast},
    keys::Key,
    rules::Behaviour,
    world::Lineage,
};

/// A turn in which nothing has changed does nothing.
pub(super) fn take_turn(world: &mut World, rules: &Rules, block: Block) {
    let (rule, has_power) = (&rules.logic.blocks[block], world.has_power(rules, block, Input::Main));
    let state = &mut world.nexus.blocks[block.index()];
    let had_power = std::mem::replace(&mut state.had_power, has_power);
    let is_on = match rule.does {
        Behaviour::Fight(ref mobs) => return fights::take_turn(world, rules, block, mobs, has_power),
        Behaviour::Door(door) => return doors::take_turn(world, rules, block, door, has_power),
        Behaviour::Delay(time) if has_power != had_power => return hold(world, rules, block, time, has_power),
        Behaviour::Delay(_) => return,
        Behaviour::Nothing => false,
        Behaviour::Trigger { .. } => state.senses && !has_power,
        Behaviour::ReadFlag(flag) => world.flag(flag),
        Behaviour::NodeOwned(node, team) => world.node_owner(rules, node) == Some(team),
        Behaviour::And => has_power && rule.feeds.iter().all(|feed| world.is_on(feed.from, feed.output)),
        Behaviour::Not => !has_power,
        Behaviour::Counter(target) => {
            if world.has_power(rules, block, Input::Reset) {
                world.nexus.blocks[block.index()].count = 0;
            }
            world.count(block) >= target
        }
        Behaviour::Resource { .. } | Behaviour::Wave { number: Some(_), .. } => state.senses,
        Behaviour::Wave { .. } | Behaviour::Death { .. } => pulse(world, rules, block),
        Behaviour::Or
        | Behaviour::WriteFlag(..)
        | Behaviour::Checkpoint
        | Behaviour::Message { .. }
        | Behaviour::Effects { .. }
        | Behaviour::Verdict(..) => has_power,
    };
    if let Some(cause) = world.put_out(rules, block, Output::Main, is_on).filter(|_| is_on) {
        world.nexus.acting = cause;
        act(world, rules, block);
    }
}

/// What a block does as power comes.
fn act(world: &mut World, rules: &Rules, block: Block) {
    let rule = &rules.logic.blocks[block];
    match rule.does {
        Behaviour::WriteFlag(flag, value) => world.set_flag(rules, flag, value),
        Behaviour::Checkpoint => world.nexus.checkpoint = Some(rule.at),
        Behaviour::Message { duration, .. } => {
            world.nexus.message = Some((block, world.tick + duration));
            world.events.push(Event::Message(block));
        }
        Behaviour::Effects { team, ref effects } => {
            let lineage = Lineage::at_level(rules.teams[team].level);
            effects::run(world, rules, effects, &Cast::new(rules, team, lineage, None, rule.at));
        }
        Behaviour::Verdict(team, verdict) => world.nexus.verdicts.push((team, verdict)),
        _ => {}
    }
}

/// Each pulse that is owed is a tick on and a tick off, so that a counter misses none.
fn pulse(world: &mut World, rules: &Rules, block: Block) -> bool {
    let state = &mut world.nexus.blocks[block.index()];
    let is_on = state.count > 0 && !state.outputs[Output::Main as usize];
    state.count -= u32::from(is_on);
    if is_on || state.count > 0 {
        world.wake(rules, block, Cause::default());
    }
    is_on
}

fn hold(world: &mut World, rules: &Rules, block: Block, time: Ticks, is_on: bool) {
    let (is_resetting, nexus) = (world.are_fights_resting(), &mut world.nexus);
    // Otherwise the stale power of a fight that was just reset would start the next one again.
    if is_resetting && !is_on {
        nexus.delayed.retain(|change| change.block != block);
        world.put_out(rules, block, Output::Main, false);
        return;
    }
    // A delay that is shortened during the match must still keep its changes in order.
    let own = nexus.delayed.iter().rev().take_while(|change| change.due > world.tick + time);
    let due = own.filter(|change| change.block == block).map(|change| change.due).next().unwrap_or(world.tick + time);
    let place = nexus.delayed.partition_point(|change| change.due <= due);
    nexus.delayed.insert(place, Delayed { due, block, is_on, cause: nexus.acting.signal });
}
