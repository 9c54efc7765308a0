//! Finds the doors and goals that no play can power, by walking the level as hopefully as can be.
//!
//! Whatever might come on is taken to, and to stay on. So what is reported is certain, and a level
//! that passes may still be impossible.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use sandtable_content::{
    DefKey, FlagRole, Id, Kind, Problem, Project,
    defs::{Block, Function, Input, Level},
};

use super::{Area, AreaGrid};
use crate::{
    navigation::{Flood, Terrain},
    rules::vector,
};

/// How far from its centre a hero is taken to touch a unit, beyond that unit's own radius and reach.
const ARM: f32 = 0.5;

/// Something that can come about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fact<'a> {
    /// A block's output comes on, or a block without one gets power.
    On(&'a str),
    FlagSet(&'a str),
    /// A hero meets a unit of this kind.
    Met(&'a str),
}

struct Walk<'a> {
    known: BTreeSet<Fact<'a>>,
    news: Vec<Fact<'a>>,
    leads_to: BTreeMap<Fact<'a>, Vec<Fact<'a>>>,
    /// For each and-block, how many of its wires have not been seen on.
    lacking: BTreeMap<&'a str, usize>,
    /// The cells of each shut door that a hero has come to.
    knocked_at: BTreeMap<&'a str, Vec<Vec2>>,
}

/// The project may have errors.
pub fn audit(project: &Project, id: &Id) -> Vec<Problem> {
    let Some(level) = project.levels.get(id) else { return Vec::new() };
    if !level.blocks.values().any(|block| matches!(block.does, Function::Door(_) | Function::Win(_))) {
        return Vec::new();
    }
    let is_hero = |unit: &Id| project.units.get(unit).is_some_and(|unit| unit.is_hero());
    let heroes: Vec<_> = level.units.values().filter(|placed| is_hero(&placed.unit)).collect();
    // Without a hero, or with one that flies, there is no telling who gets where.
    let is_walked = !heroes.is_empty() && heroes.iter().all(|hero| !project.units[&*hero.unit].flying);
    let (mut walk, places) = Walk::new(project, id, level);
    let terrain = Terrain::new(project, id);
    let mut flood = Flood::new(&terrain, heroes.iter().filter(|_| is_walked).map(|hero| vector(hero.at)));
    if !is_walked {
        places.iter().for_each(|&(_, fact)| walk.learn(fact));
    }
    let doors = level.blocks.iter().filter_map(|(id, block)| match &block.does {
        Function::Door(door) if !door.starts_open => Some((Area::of_door(block.at, door), id.as_str())),
        _ => None,
    });
    let doors = AreaGrid::new(terrain.size(), &doors.collect::<Vec<_>>());
    let places = AreaGrid::new(terrain.size(), &places);
    loop {
        walk.conclude(&mut flood);
        let Some(cell) = flood.next_cell() else { break };
        match doors.holding(cell).find(|door| !walk.known.contains(&Fact::On(door))) {
            Some(door) => walk.knocked_at.entry(door).or_default().push(cell),
            None => {
                flood.go_on_from(cell);
                let here = places.near(cell).iter().filter(|(area, _)| area.point_in_cell(cell).is_some());
                here.for_each(|&(_, fact)| walk.learn(fact));
            }
        }
    }

    // A block with no wires has a plainer problem.
    let dead = level.blocks.iter().filter(|(id, block)| !block.wires.is_empty() && !walk.known.contains(&Fact::On(id)));
    let problem = |(name, block): (&Id, &Block)| {
        let message = match &block.does {
            Function::Door(door)
                if !door.starts_open && (!is_walked || walk.knocked_at.contains_key(name.as_str())) =>
            {
                "nothing can open this door: whatever would power it never comes on, or lies behind it"
            }
            Function::Win(_) => "this goal cannot be reached: whatever would power it never comes on, or is walled off",
            _ => return None,
        };
        Some(Problem::warning(DefKey::new(Kind::Level, id.clone()).path().join("blocks").join(name), message))
    };
    dead.filter_map(problem).collect()
}

impl<'a> Walk<'a> {
    /// Also gives what comes about when a hero gets somewhere.
    fn new(project: &'a Project, id: &Id, level: &'a Level) -> (Self, Vec<(Area, Fact<'a>)>) {
        let (known, news, leads_to, lacking, knocked_at) = Default::default();
        let (mut walk, mut places) = (Self { known, news, leads_to, lacking, knocked_at }, Vec::new());
        let is_built = level.bounds();
        for (id, block) in level.blocks.iter().filter(|(_, block)| is_built(block.at)) {
            let wires = block.wires.iter().filter(|wire| wire.input == Input::Main);
            match &block.does {
                Function::Trigger(trigger) if trigger.is_for_heroes() => {
                    places.extend(level.regions.get(&*trigger.region).map(|region| (region.into(), Fact::On(id))))
                }
                Function::ReadFlag(read) => walk.link(Fact::FlagSet(&read.flag), Fact::On(id)),
                Function::Trigger(_) | Function::Not => walk.learn(Fact::On(id)),
                sensor if sensor.inputs().is_empty() => walk.learn(Fact::On(id)),
                does => {
                    walk.lacking.extend((*does == Function::And).then(|| (id.as_str(), wires.clone().count())));
                    wires.for_each(|wire| walk.link(Fact::On(&wire.from), Fact::On(id)));
                }
            }
        }
        for placed in level.units.values() {
            let at = vector(placed.at);
            match project.units.get(&*placed.unit).and_then(|unit| Some(unit.pickup.as_ref()?.reach.0 + unit.radius.0))
            {
                Some(reach) => {
                    places.push((Area { low: at, high: at }.grown(reach as f32 + ARM), Fact::Met(&placed.unit)))
                }
                // Anything else may be shot from afar, or come by itself.
                None => walk.learn(Fact::Met(&placed.unit)),
            }
        }
        level.mobs.values().for_each(|mob| walk.link(Fact::On(&mob.fight), Fact::Met(&mob.unit)));
        let placed = level.units.values().map(|placed| placed.unit.as_str());
        let laid_out: BTreeSet<&str> = placed.chain(level.mobs.values().map(|mob| mob.unit.as_str())).collect();
        for usage in project.flag_uses(id).filter(|usage| usage.role == FlagRole::Sets) {
            match (usage.block(), usage.path.steps()) {
                (Some(block), _) => walk.link(Fact::On(block), Fact::FlagSet(&usage.flag)),
                (_, [kind, unit, ..]) if &**kind == Kind::Unit.plural() && laid_out.contains(&**unit) => {
                    walk.link(Fact::Met(unit), Fact::FlagSet(&usage.flag))
                }
                _ => walk.learn(Fact::FlagSet(&usage.flag)),
            }
        }
        project.flags.iter().filter(|(_, flag)| flag.starts_set).for_each(|(id, _)| walk.learn(Fact::FlagSet(id)));
        (walk, places)
    }

    fn link(&mut self, from: Fact<'a>, to: Fact<'a>) {
        self.leads_to.entry(from).or_default().push(to);
    }

    fn learn(&mut self, fact: Fact<'a>) {
        if self.known.insert(fact) {
            self.news.push(fact);
        }
    }

    /// Follows up what has been learned, and lets the flood through the doors that this opens.
    fn conclude(&mut self, flood: &mut Flood) {
        while let Some(fact) = self.news.pop() {
            if let Fact::On(door) = fact {
                self.knocked_at.remove(door).into_iter().flatten().for_each(|cell| flood.revisit(cell));
            }
            for next in self.leads_to.remove(&fact).unwrap_or_default() {
                match next {
                    Fact::On(block) if let Some(lacking @ 2..) = self.lacking.get_mut(block) => *lacking -= 1,
                    _ => self.learn(next),
                }
            }
        }
    }
}
