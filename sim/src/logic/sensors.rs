//! The nexus looks at the world for triggers, rooms and sensors. Its cost follows what happens, not how many there are.

use serde::Serialize;

use super::{Cause, Lookout};
use crate::{
    Block, Event, Room, Rules, Ticks, World,
    graph::GraphEvent,
    keys::Key,
    rules::{Behaviour, Gauge},
};

/// What was found last.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Readings {
    /// The triggers that have someone inside.
    occupied: Vec<Block>,
    /// For each room, the tick after the last in which a hero was there, or 0.
    rooms: Vec<Ticks>,
    /// The last wave that has begun, and the last that has been cleared.
    waves: [u32; 2],
    /// For each gauge, how many of its marks are reached.
    levels: Vec<usize>,
}

impl World {
    pub fn has_entered(&self, room: Room) -> bool {
        self.last_visit(Lookout::Room(room)) > Ticks(0)
    }

    /// The tick after the last in which someone was there, or 0.
    pub(crate) fn last_visit(&self, lookout: Lookout) -> Ticks {
        match lookout {
            Lookout::Trigger(block) => self.nexus.blocks[block.index()].visited,
            Lookout::Room(room) => self.nexus.sensed.rooms[room.index()],
        }
    }
}

/// Takes every reading again, as the sensors may be others now.
pub(super) fn fit(world: &mut World, rules: &Rules) {
    let sensed = &mut world.nexus.sensed;
    sensed.rooms.resize(rules.logic.rooms.keys().len(), Ticks(0));
    sensed.levels = vec![0; rules.logic.gauges.len()];
    for (block, rule) in rules.logic.blocks.iter() {
        let senses = &mut world.nexus.blocks[block.index()].senses;
        match rule.does {
            Behaviour::Resource { .. } => *senses = false,
            Behaviour::Trigger { .. } => *senses = sensed.occupied.contains(&block),
            Behaviour::Wave { is_cleared, number: Some(number) } => {
                *senses = sensed.waves[usize::from(is_cleared)] >= number
            }
            _ => {}
        }
    }
}

pub(super) fn look(world: &mut World, rules: &Rules) {
    look_in_areas(world, rules);
    note_captures(world, rules);
    rules.logic.gauges.iter().enumerate().for_each(|(index, gauge)| read_gauge(world, rules, index, gauge));
    if let Some(plan) = &rules.plan {
        let (units, number) = (&world.units, world.waves.number);
        let is_of_a_wave = |team, kind, fight: Option<Block>| {
            team == plan.team && fight.is_none() && rules.units[kind].pickup.is_none()
        };
        let is_cleared = world.nexus.sensed.waves[1] < number
            && world.waves.queue.is_empty()
            && !world.arrivals.iter().any(|arrival| is_of_a_wave(arrival.team, arrival.kind, arrival.lineage.fight))
            && !(0..units.len()).any(|row| {
                units.is_alive(row) && is_of_a_wave(units.team[row], units.kind[row], units.lineage[row].fight)
            });
        note_wave(world, rules, 0, number);
        if is_cleared {
            note_wave(world, rules, 1, number);
        }
    }
}

fn look_in_areas(world: &mut World, rules: &Rules) {
    let (logic, now) = (&rules.logic, world.tick + Ticks(1));
    let occupy = |world: &mut World, block: Block| {
        let state = &mut world.nexus.blocks[block.index()];
        state.visited = now;
        if !state.senses {
            world.nexus.sensed.occupied.push(block);
            world.tell(rules, block, true);
        }
    };
    for index in 0..world.parts.heroes.len() {
        let row = world.parts.heroes[index].row();
        if !world.units.is_alive(row) || world.units.lineage[row].fight.is_some() {
            continue;
        }
        for lookout in logic.for_heroes.holding(world.units.position[row]) {
            match lookout {
                Lookout::Trigger(block) => occupy(world, block),
                Lookout::Room(room) => {
                    world.events.extend((!world.has_entered(room)).then_some(Event::Room(room)));
                    world.nexus.sensed.rooms[room.index()] = now;
                }
            }
        }
    }
    for row in 0..if logic.for_others.is_empty() { 0 } else { world.units.len() } {
        for block in logic.for_others.holding(world.units.position[row]) {
            let units = &world.units;
            if let Behaviour::Trigger { who: Some(who), .. } = logic.blocks[block].does
                && units.is_alive(row)
                && who.admits(units.team[row], rules.units[units.kind[row]].tags)
            {
                occupy(world, block);
            }
        }
    }
    for index in (0..world.nexus.sensed.occupied.len()).rev() {
        let block = world.nexus.sensed.occupied[index];
        if world.last_visit(Lookout::Trigger(block)) < now {
            world.nexus.sensed.occupied.swap_remove(index);
            world.tell(rules, block, false);
        }
    }
}

fn note_captures(world: &mut World, rules: &Rules) {
    let sensors = &rules.logic.node_sensors;
    for index in 0..if sensors.is_empty() { 0 } else { world.events.len() } {
        if let Event::Graph(GraphEvent::Capture { node, .. } | GraphEvent::Desert { node }) = world.events[index] {
            let from_first = sensors[sensors.partition_point(|&(watched, _)| watched < node)..].iter();
            from_first.take_while(|it| it.0 == node).for_each(|&(_, block)| world.wake(rules, block, Cause::default()));
        }
    }
}

fn read_gauge(world: &mut World, rules: &Rules, index: usize, gauge: &Gauge) {
    let Some(stock) = world.team(gauge.team).stock(gauge.resource).copied() else { return };
    while let level = world.nexus.sensed.levels[index]
        && let Some((block, is_reached)) = match (gauge.marks[..level].last(), gauge.marks.get(level)) {
            (Some(&(amount, block)), _) if !stock.covers(amount) => Some((block, false)),
            (_, Some(&(amount, block))) if stock.covers(amount) => Some((block, true)),
            _ => None,
        }
    {
        world.nexus.sensed.levels[index] = if is_reached { level + 1 } else { level - 1 };
        world.tell(rules, block, is_reached);
    }
}

/// `stage` is 0 for a wave's beginning, and 1 for its end.
fn note_wave(world: &mut World, rules: &Rules, stage: usize, reached: u32) {
    let news = reached - std::mem::replace(&mut world.nexus.sensed.waves[stage], reached);
    for &block in rules.logic.wave_sensors[stage].iter().take_while(|_| news > 0) {
        match rules.logic.blocks[block].does {
            Behaviour::Wave { number: Some(number), .. } => world.tell(rules, block, reached >= number),
            _ => owe_pulses(world, rules, block, news),
        }
    }
}

pub(super) fn note_death(world: &mut World, rules: &Rules, row: usize) {
    let unit = world.units.state(row);
    for &block in &rules.logic.death_sensors[unit.kind.index()] {
        if let Behaviour::Death { who, placed, .. } = rules.logic.blocks[block].does
            && who.admits(unit.team, rules.units[unit.kind].tags)
            && placed.is_none_or(|placed| world.placed.get(placed.index()).is_some_and(|known| known.id == unit.id))
        {
            owe_pulses(world, rules, block, 1);
        }
    }
}

fn owe_pulses(world: &mut World, rules: &Rules, block: Block, pulses: u32) {
    let count = &mut world.nexus.blocks[block.index()].count;
    *count = count.saturating_add(pulses);
    world.wake(rules, block, Cause::default());
}
