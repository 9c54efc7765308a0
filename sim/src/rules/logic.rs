//! A level's blocks, wires and rooms, compiled into the tables by which only changes travel.

use std::sync::Arc;

use glam::Vec2;
use petgraph::{
    graph::{DiGraph, NodeIndex},
    visit::DfsPostOrder,
};
use sandtable_content::defs::{self, Function, Input, NodeId, Output, Verdict};

use super::{Catalog, Compiler, Effects, Rules, Tags, catalog::Names, vector};
use crate::{
    Block, FlagKind, Placed, ResourceKind, Room, Team, Ticks, UnitKind,
    keys::Key,
    logic::{Area, AreaGrid, Lookout},
};

#[derive(Clone, Debug)]
pub struct LogicRules {
    pub blocks: Catalog<Block, BlockRule>,
    pub rooms: Catalog<Room, RoomRule>,
    /// Each block comes after those that feed it, except where they form a loop.
    pub order: Vec<Block>,
    pub respawn: Option<RespawnRule>,
    /// Whether there is nothing to do in a tick.
    pub(crate) is_absent: bool,
    /// By flag.
    pub(crate) readers: Vec<Vec<Block>>,
    pub(crate) doors: Vec<Block>,
    /// Rooms, and the triggers that wait for heroes.
    pub(crate) for_heroes: AreaGrid<Lookout>,
    /// The triggers that wait for a team or a tag.
    pub(crate) for_others: AreaGrid<Block>,
    /// Those that sense a wave's beginning, and those that sense its end.
    pub(crate) wave_sensors: [Vec<Block>; 2],
    /// By the kind of unit.
    pub(crate) death_sensors: Vec<Vec<Block>>,
    pub(crate) gauges: Vec<Gauge>,
    /// By node.
    pub(crate) node_sensors: Vec<(NodeId, Block)>,
}

#[derive(Clone, Debug, Default)]
pub struct BlockRule {
    pub at: Vec2,
    pub does: Behaviour,
    /// The wires into it.
    pub feeds: Vec<Feed>,
    /// The wires out of it, and the blocks that they lead to.
    pub(crate) listeners: Vec<(Block, Feed)>,
    /// Its place in [`LogicRules::order`].
    pub(crate) rank: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feed {
    pub from: Block,
    pub output: Output,
    pub input: Input,
}

#[derive(Clone, Debug, Default)]
pub enum Behaviour {
    /// It is outside the bounds, or was deleted during the match.
    #[default]
    Nothing,
    Trigger {
        area: Area,
        who: Option<Who>,
    },
    Fight(Vec<MobRule>),
    Door(DoorRule),
    ReadFlag(FlagKind),
    WriteFlag(FlagKind, bool),
    Checkpoint,
    And,
    Or,
    Not,
    Delay(Ticks),
    Counter(u32),
    Message {
        text: Arc<str>,
        duration: Ticks,
    },
    Effects {
        team: Team,
        effects: Effects,
    },
    Verdict(Team, Verdict),
    Wave {
        is_cleared: bool,
        number: Option<u32>,
    },
    Death {
        kind: Option<UnitKind>,
        who: Who,
        placed: Option<Placed>,
    },
    Resource {
        team: Team,
        resource: ResourceKind,
        at_least: f64,
    },
    NodeOwned(NodeId, Team),
}

/// Some units.
#[derive(Clone, Copy, Debug)]
pub struct Who {
    team: Option<Team>,
    tags: Tags,
}

impl Who {
    pub(crate) fn admits(self, team: Team, tags: Tags) -> bool {
        self.team.is_none_or(|wanted| wanted == team) && self.tags.admit(tags)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct MobRule {
    pub kind: UnitKind,
    pub team: Team,
    pub at: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub struct DoorRule {
    pub area: Area,
    pub starts_open: bool,
    pub stays: bool,
}

#[derive(Clone, Debug, Default)]
pub struct RoomRule {
    pub area: Area,
    pub name: String,
    pub is_dark: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct RespawnRule {
    pub after: Ticks,
    pub costs: Option<ResourceKind>,
}

/// The sensors on one stock, by rising amount.
#[derive(Clone, Debug)]
pub(crate) struct Gauge {
    pub team: Team,
    pub resource: ResourceKind,
    pub marks: Vec<(f64, Block)>,
}

impl LogicRules {
    pub fn message(&self, block: Block) -> &str {
        if let Behaviour::Message { text, .. } = &self.blocks[block].does { text } else { "" }
    }

    pub(crate) fn has_places_to_explore(&self) -> bool {
        !self.for_heroes.is_empty()
    }
}

impl Rules {
    /// A block as it was written, unless it has been deleted since.
    pub fn block_as_written(&self, block: Block) -> Option<&defs::Block> {
        self.project.levels[&self.level].blocks.get(self.logic.blocks.id(block))
    }

    pub fn describe_block(&self, block: Block) -> String {
        self.block_as_written(block).map_or_else(|| "A deleted block".to_owned(), defs::Block::describe)
    }
}

impl Compiler<'_> {
    pub(super) fn logic(&self, earlier: Option<&LogicRules>) -> LogicRules {
        let level = self.level;
        let names = Names::<Block>::new(level.blocks.keys(), earlier.map(|logic| &logic.blocks));
        let blocks = self.blocks(&names);
        let (blocks, order) = self.ranked(blocks);
        let rooms = self.rooms(earlier);

        let (mut readers, mut doors) = (vec![Vec::new(); self.flags.len()], Vec::new());
        let (mut wave_sensors, mut death_sensors) = ([vec![], vec![]], vec![Vec::new(); self.units.len()]);
        let kinds = self.project.units.keys().map(|id| (id, self.project.kind_of(id))).filter(|(id, kind)| id != kind);
        let overridden: Vec<_> = kinds.map(|(id, kind)| (self.units.key(id), self.units.key(kind))).collect();
        let mut for_heroes: Vec<_> = rooms.iter().map(|(room, rule)| (rule.area, Lookout::Room(room))).collect();
        let (mut for_others, mut node_sensors, mut gauges) = (Vec::new(), Vec::new(), Vec::<Gauge>::new());
        for (block, rule) in blocks.iter().enumerate().map(|(index, rule)| (Block::new(index), rule)) {
            match rule.does {
                Behaviour::Trigger { area, who: None } => for_heroes.push((area, Lookout::Trigger(block))),
                Behaviour::Trigger { area, .. } => for_others.push((area, block)),
                Behaviour::Door(_) => doors.push(block),
                Behaviour::ReadFlag(flag) => readers[flag.index()].push(block),
                Behaviour::Wave { is_cleared, .. } => wave_sensors[usize::from(is_cleared)].push(block),
                Behaviour::Death { kind: Some(kind), .. } => {
                    let overridden = overridden.iter().filter(|(_, of)| *of == kind).map(|(own, _)| *own);
                    overridden.chain([kind]).for_each(|kind| death_sensors[kind.index()].push(block))
                }
                Behaviour::Death { .. } => death_sensors.iter_mut().for_each(|sensors| sensors.push(block)),
                Behaviour::NodeOwned(node, _) => node_sensors.push((node, block)),
                Behaviour::Resource { team, resource, at_least } => {
                    match gauges.iter_mut().find(|gauge| (gauge.team, gauge.resource) == (team, resource)) {
                        Some(gauge) => gauge.marks.push((at_least, block)),
                        None => gauges.push(Gauge { team, resource, marks: vec![(at_least, block)] }),
                    }
                }
                _ => {}
            }
        }
        node_sensors.sort();
        gauges.iter_mut().for_each(|gauge| gauge.marks.sort_by(|a, b| a.0.total_cmp(&b.0)));
        let size = glam::UVec2::from(level.cells()).as_vec2();
        let respawn = level.respawn.as_ref().map(|respawn| RespawnRule {
            after: self.ticks(respawn.after),
            costs: respawn.costs.as_ref().map(|id| self.resources.key(id)),
        });
        LogicRules {
            is_absent: blocks.is_empty() && for_heroes.is_empty() && respawn.is_none(),
            for_heroes: AreaGrid::new(size, &for_heroes),
            for_others: AreaGrid::new(size, &for_others),
            blocks: names.with(blocks),
            rooms,
            order,
            respawn,
            readers,
            doors,
            wave_sensors,
            death_sensors,
            gauges,
            node_sensors,
        }
    }

    fn rooms(&self, earlier: Option<&LogicRules>) -> Catalog<Room, RoomRule> {
        let room = |region: &defs::Region| match &region.purpose {
            defs::Purpose::Room(room) => {
                let name = if room.name.is_empty() { "a room" } else { &room.name };
                Some(RoomRule { area: region.into(), name: name.to_owned(), is_dark: room.dark })
            }
            _ => None,
        };
        let ids = self.level.regions.iter().filter(|(_, region)| room(region).is_some()).map(|(id, _)| id);
        Names::new(ids, earlier.map(|logic| &logic.rooms))
            .compile(None, |id| Some(self.level.regions.get(id).and_then(room).unwrap_or_default()))
    }

    /// By key, with their wires and mobs.
    fn blocks(&self, names: &Names<Block>) -> Vec<BlockRule> {
        let (mut rules, is_built) = (vec![BlockRule::default(); names.len()], self.level.bounds());
        let mut outputs: Vec<&[Output]> = vec![&[]; names.len()];
        let built = self.level.blocks.iter().filter(|(_, block)| is_built(block.at));
        let built: Vec<_> = built.map(|(id, block)| (names.key(id), block)).collect();
        for &(key, block) in &built {
            (rules[key.index()].at, rules[key.index()].does) = (vector(block.at), self.behaviour(block));
            outputs[key.index()] = block.does.outputs();
        }
        for (key, block, wire) in
            built.iter().flat_map(|&(key, block)| block.wires.iter().map(move |wire| (key, block, wire)))
        {
            let feed = Feed { from: names.key(&wire.from), output: wire.output, input: wire.input };
            if block.does.inputs().contains(&feed.input) && outputs[feed.from.index()].contains(&feed.output) {
                rules[key.index()].feeds.push(feed);
                rules[feed.from.index()].listeners.push((key, feed));
            }
        }
        for mob in self.level.mobs.values() {
            if let Behaviour::Fight(mobs) = &mut rules[names.key(&mob.fight).index()].does {
                let (kind, team) = (self.units.key(&mob.unit), self.teams.key(&mob.team));
                mobs.push(MobRule { kind, team, at: vector(mob.at) });
            }
        }
        rules
    }

    fn behaviour(&self, block: &defs::Block) -> Behaviour {
        let who = |team: &Option<defs::TeamId>, tags: &[String]| Who {
            team: team.as_ref().map(|id| self.teams.key(id)),
            tags: self.tags(tags),
        };
        let wave = |is_cleared, sensor: &defs::WaveSensor| Behaviour::Wave {
            is_cleared,
            number: sensor.number.map(|number| number.0),
        };
        match &block.does {
            Function::Trigger(trigger) => Behaviour::Trigger {
                area: (&self.level.regions[&*trigger.region]).into(),
                who: (!trigger.is_for_heroes()).then(|| who(&trigger.team, &trigger.tags)),
            },
            Function::Fight => Behaviour::Fight(Vec::new()),
            Function::Door(door) => Behaviour::Door(DoorRule {
                area: Area::of_door(block.at, door),
                starts_open: door.starts_open,
                stays: door.stays,
            }),
            Function::ReadFlag(named) => Behaviour::ReadFlag(self.flags.key(&named.flag)),
            Function::SetFlag(named) => Behaviour::WriteFlag(self.flags.key(&named.flag), true),
            Function::ResetFlag(named) => Behaviour::WriteFlag(self.flags.key(&named.flag), false),
            Function::Checkpoint => Behaviour::Checkpoint,
            Function::And => Behaviour::And,
            Function::Or => Behaviour::Or,
            Function::Not => Behaviour::Not,
            Function::Delay(delay) => Behaviour::Delay(self.ticks(delay.time).max(Ticks(1))),
            Function::Counter(counter) => Behaviour::Counter(counter.target.0),
            Function::Message(message) => {
                Behaviour::Message { text: message.text.as_str().into(), duration: self.ticks(message.duration) }
            }
            Function::Effects(run) => {
                Behaviour::Effects { team: self.teams.key(&run.team), effects: self.effects(&run.effects) }
            }
            Function::Win(named) => Behaviour::Verdict(self.teams.key(&named.team), Verdict::Wins),
            Function::Lose(named) => Behaviour::Verdict(self.teams.key(&named.team), Verdict::Loses),
            Function::WaveBegan(sensor) => wave(false, sensor),
            Function::WaveCleared(sensor) => wave(true, sensor),
            Function::UnitDied(sensor) => Behaviour::Death {
                kind: sensor.unit.as_ref().map(|id| self.units.key(id)),
                who: who(&sensor.team, &sensor.tags),
                placed: sensor.placed.as_ref().map(|id| self.placed.key(id)),
            },
            Function::NodeOwned(sensor) => Behaviour::NodeOwned(sensor.node, self.teams.key(&sensor.team)),
            Function::Resource(sensor) => Behaviour::Resource {
                team: self.teams.key(&sensor.team),
                resource: self.resources.key(&sensor.resource),
                at_least: sensor.at_least.0,
            },
        }
    }

    /// Orders the blocks by a depth-first search along the wires, and through flags from writers to readers.
    /// It starts where power does, so that a loop is cut where it comes back.
    fn ranked(&self, mut blocks: Vec<BlockRule>) -> (Vec<BlockRule>, Vec<Block>) {
        let count = blocks.len();
        let mut graph = DiGraph::<(), ()>::with_capacity(count + self.flags.len(), count * 2);
        (0..count + self.flags.len()).for_each(|_| _ = graph.add_node(()));
        for (index, block) in blocks.iter().enumerate() {
            let mut link = |from, to| _ = graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            match block.does {
                // Its output changes before any block has its turn.
                Behaviour::Delay(_) => continue,
                Behaviour::WriteFlag(flag, _) => link(index, count + flag.index()),
                Behaviour::ReadFlag(flag) => link(count + flag.index(), index),
                _ => {}
            }
            block.listeners.iter().for_each(|(listener, _)| link(index, listener.index()));
        }
        let mut roots: Vec<usize> = (0..count).collect();
        roots.sort_by_key(|&index| match blocks[index].does {
            Behaviour::Trigger { .. } | Behaviour::Delay(_) => 0,
            Behaviour::ReadFlag(_) => 1,
            _ => 2 * u8::from(!blocks[index].feeds.is_empty()),
        });
        let (mut search, mut order) = (DfsPostOrder::empty(&graph), Vec::with_capacity(count));
        for root in roots {
            search.move_to(NodeIndex::new(root));
            let finished = std::iter::from_fn(|| search.next(&graph)).map(NodeIndex::index);
            order.extend(finished.filter(|&index| index < count).map(Block::new));
        }
        order.reverse();
        (0..).zip(&order).for_each(|(rank, block)| blocks[block.index()].rank = rank);
        (blocks, order)
    }
}
