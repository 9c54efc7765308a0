//! The level's logic at work.
//!
//! Blocks have no tick of their own. The nexus looks at the world for them, and wakes a block only when
//! something that it listens to has changed. Woken blocks take one turn each, in the rules' order, so
//! power crosses any circuit within a tick and never flickers on the way. What comes back round a loop
//! waits for the next tick, which is why no loop can hang a match.

mod areas;
mod audit;
mod blocks;
mod doors;
mod fights;
mod sensors;
mod signal;

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use glam::Vec2;
use sandtable_content::defs::{Input, Output, Verdict};
use serde::Serialize;

pub use areas::Area;
pub(crate) use areas::AreaGrid;
pub use audit::audit;
pub(crate) use fights::note_death;
pub use signal::{Signal, SignalId};

use crate::{Block, Event, FlagKind, Room, Rules, Team, Ticks, World, keys::Key, rules::Behaviour};

/// Power that has gone round a loop this many times in a row is said to oscillate.
const RESTLESS_LAPS: u8 = 40;

/// Something that waits for a hero to come into its area.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum Lookout {
    Trigger(Block),
    Room(Room),
}

/// Why a block has been woken.
#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Cause {
    signal: Option<SignalId>,
    /// How often that power has come back round a loop.
    laps: u8,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
struct BlockState {
    outputs: [bool; 2],
    /// Whether it had power at its last turn.
    had_power: bool,
    /// What the nexus has found for it: someone is inside, its mobs are dead, its amount is held, its door has moved.
    senses: bool,
    /// A counter's count, or the pulses that a sensor has yet to give.
    count: u32,
    /// The tick after the last in which a trigger had someone inside, or 0.
    visited: Ticks,
    /// Nothing while it sleeps.
    woken_by: Option<Cause>,
}

/// A change that a delay is holding.
#[derive(Clone, Copy, Debug, Serialize)]
struct Delayed {
    due: Ticks,
    block: Block,
    is_on: bool,
    cause: Option<SignalId>,
}

/// All the state of the level's logic.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Nexus {
    blocks: Vec<BlockState>,
    flags: Vec<bool>,
    /// The ranks of the blocks that have a turn coming in this pass.
    awake: BinaryHeap<Reverse<u32>>,
    /// The same for the next pass.
    too_late: Vec<u32>,
    /// The rank of the block whose turn it is.
    turn: Option<u32>,
    /// The cause of whatever that block does.
    acting: Cause,
    last_signal: SignalId,
    /// By when they are due.
    delayed: VecDeque<Delayed>,
    sensed: sensors::Readings,
    fights: fights::Fights,
    /// Doors that should shut, and have someone in the way.
    jammed: Vec<(Block, Option<SignalId>)>,
    have_doors_moved: bool,
    checkpoint: Option<Vec2>,
    /// With the tick at which it goes.
    message: Option<(Block, Ticks)>,
    pub verdicts: Vec<(Team, Verdict)>,
}

impl Nexus {
    /// About what a copy takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..]) + self.delayed.len() * size_of::<Delayed>()
    }
}

#[inline]
pub(crate) fn run(world: &mut World, rules: &Rules) {
    if !rules.logic.is_absent {
        pass(world, rules);
    }
}

#[inline(never)]
fn pass(world: &mut World, rules: &Rules) {
    sensors::look(world, rules);
    fights::review(world, rules);
    doors::retry(world, rules);
    while let Some(change) = world.nexus.delayed.pop_front_if(|change| change.due <= world.tick) {
        world.nexus.acting = Cause { signal: change.cause, laps: 0 };
        world.put_out(rules, change.block, Output::Main, change.is_on);
    }
    while let Some(Reverse(rank)) = world.nexus.awake.pop() {
        let block = rules.logic.order[rank as usize];
        world.nexus.turn = Some(rank);
        world.nexus.acting = world.nexus.blocks[block.index()].woken_by.take().unwrap_or_default();
        blocks::take_turn(world, rules, block);
    }
    let nexus = &mut world.nexus;
    (nexus.turn, nexus.acting) = Default::default();
    nexus.awake.extend(nexus.too_late.drain(..).map(Reverse));
    if std::mem::take(&mut nexus.have_doors_moved) {
        world.rebuild_maze(rules);
    }
}

impl World {
    /// Whether a block's output is on. A block with no output is on while it has power.
    pub fn is_on(&self, block: Block, output: Output) -> bool {
        self.nexus.blocks[block.index()].outputs[output as usize]
    }

    pub fn flag(&self, flag: FlagKind) -> bool {
        self.nexus.flags[flag.index()]
    }

    /// How far a counter has got.
    pub fn count(&self, block: Block) -> u32 {
        self.nexus.blocks[block.index()].count
    }

    /// The text that a message block is showing.
    pub fn message<'a>(&self, rules: &'a Rules) -> Option<&'a str> {
        self.nexus.message.filter(|(_, until)| self.tick <= *until).map(|(block, _)| rules.logic.message(block))
    }

    /// Where a dead hero comes back, once a checkpoint has been reached.
    pub fn checkpoint(&self) -> Option<Vec2> {
        self.nexus.checkpoint
    }

    /// Makes room for new rules, and gives every block a turn under them.
    pub(crate) fn fit_logic(&mut self, rules: &Rules) {
        let (nexus, logic) = (&mut self.nexus, &rules.logic);
        let had_doors = self.maze.through_doors.is_some();
        nexus.flags.extend(rules.flags.iter().skip(nexus.flags.len()).map(|(_, &starts_set)| starts_set));
        nexus.blocks.resize(logic.order.len(), BlockState::default());
        nexus.blocks.iter_mut().for_each(|block| _ = block.woken_by.get_or_insert_default());
        nexus.awake = (0..logic.order.len() as u32).map(Reverse).collect();
        nexus.delayed.retain(|change| matches!(logic.blocks[change.block].does, Behaviour::Delay(_)));
        sensors::fit(self, rules);
        if had_doors || !logic.doors.is_empty() {
            self.rebuild_maze(rules);
        }
    }

    pub(crate) fn set_flag(&mut self, rules: &Rules, flag: FlagKind, value: bool) {
        if std::mem::replace(&mut self.nexus.flags[flag.index()], value) != value {
            self.events.push(Event::Flag { flag, value });
            rules.logic.readers[flag.index()].iter().for_each(|&reader| self.wake(rules, reader, self.nexus.acting));
        }
    }

    pub(crate) fn has_power(&self, rules: &Rules, block: Block, input: Input) -> bool {
        rules.logic.blocks[block].feeds.iter().any(|feed| feed.input == input && self.is_on(feed.from, feed.output))
    }

    fn wake(&mut self, rules: &Rules, block: Block, mut cause: Cause) {
        let (nexus, rank) = (&mut self.nexus, rules.logic.blocks[block].rank);
        let has_had_its_turn = nexus.turn.is_some_and(|turn| rank <= turn);
        cause.laps = cause.laps.saturating_add((has_had_its_turn && cause.signal.is_some()).into());
        let woken_by = &mut nexus.blocks[block.index()].woken_by;
        match *woken_by {
            Some(earlier) if earlier.laps > cause.laps || cause.signal.is_none() => return,
            Some(earlier) if earlier.laps == cause.laps => return *woken_by = Some(cause),
            Some(_) => {}
            None if has_had_its_turn => nexus.too_late.push(rank),
            None => nexus.awake.push(Reverse(rank)),
        }
        *woken_by = Some(cause);
        if has_had_its_turn && cause.laps == RESTLESS_LAPS {
            self.events.push(Event::Oscillation(block));
        }
    }

    /// Tells a block what the nexus has found for it.
    fn tell(&mut self, rules: &Rules, block: Block, senses: bool) {
        if std::mem::replace(&mut self.nexus.blocks[block.index()].senses, senses) != senses {
            self.wake(rules, block, Cause::default());
        }
    }

    /// Sets an output. If that changes it, this wakes its listeners and gives the cause of whatever follows.
    fn put_out(&mut self, rules: &Rules, block: Block, output: Output, is_on: bool) -> Option<Cause> {
        let nexus = &mut self.nexus;
        if std::mem::replace(&mut nexus.blocks[block.index()].outputs[output as usize], is_on) == is_on {
            return None;
        }
        nexus.last_signal = nexus.last_signal.next();
        let (id, cause) = (nexus.last_signal, nexus.acting);
        self.events.push(Event::Signal(Signal { id, block, output, is_on, cause: cause.signal }));
        let onward = Cause { signal: Some(id), ..cause };
        for &(listener, feed) in rules.logic.blocks[block].listeners.iter().filter(|(_, feed)| feed.output == output) {
            // A counter counts each wire by itself, even while another is on.
            if is_on && feed.input == Input::Main && matches!(rules.logic.blocks[listener].does, Behaviour::Counter(_))
            {
                let count = &mut self.nexus.blocks[listener.index()].count;
                *count = count.saturating_add(1);
            }
            self.wake(rules, listener, onward);
        }
        Some(onward)
    }
}
