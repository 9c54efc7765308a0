//! A level and its definitions, compiled: dense keys in place of ids, and ticks in place of seconds.

mod card;
mod catalog;
mod collisions;
mod effect;
mod graph;
mod growth;
mod level;
mod logic;
mod patrol;
mod reach;
mod spawn;
mod tier;
mod unit;
mod wave;

use std::sync::Arc;

use glam::Vec2;
use indexmap::IndexSet;
use sandtable_content::{
    Id, Project, Resolved,
    defs::{self, Seconds},
};

pub use card::*;
pub use catalog::Catalog;
use catalog::Names;
pub use collisions::*;
pub use effect::*;
pub use graph::*;
pub use growth::*;
pub use level::*;
pub use logic::*;
pub use patrol::*;
pub use reach::*;
pub use spawn::*;
pub use tier::*;
pub use unit::*;
pub use wave::*;

use crate::{
    BuildingKind, CardKind, GrowthKind, Placed, ResourceKind, StatusKind, Team, Ticks, UnitKind, WaveKind,
    navigation::Terrain,
};

/// Everything that stays the same from tick to tick.
#[derive(Clone, Debug)]
pub struct Rules {
    /// What these rules were compiled from, for names and looks. No system reads it.
    pub project: Arc<Project>,
    pub level: Id,
    pub tick_rate: u32,
    /// The length of a tick in seconds.
    pub dt: f32,
    pub units: Catalog<UnitKind, UnitRule>,
    pub cards: Catalog<CardKind, CardRule>,
    pub waves: Catalog<WaveKind, WaveRule>,
    pub resources: Catalog<ResourceKind, ResourceRule>,
    pub statuses: Catalog<StatusKind, StatusRule>,
    pub teams: Catalog<Team, TeamRule>,
    /// Without the cells that units block, which [`World::terrain`](crate::World::terrain) has too.
    pub terrain: Arc<Terrain>,
    pub(crate) has_blockers: bool,
    /// The longest reach of any pickup.
    pub(crate) widest_pickup: Option<f32>,
    pub growths: Catalog<GrowthKind, GrowthRule>,
    growth: Option<GrowthKind>,
    pub placed: Catalog<Placed, PlacedRule>,
    pub regions: Vec<RegionRule>,
    pub lanes: Vec<LaneRule>,
    /// Whether each flag starts set.
    pub flags: Catalog<crate::FlagKind, bool>,
    pub logic: LogicRules,
    /// From playing a card until its first unit is there.
    pub card_delay: Ticks,
    pub shots_from_behind: Option<f32>,
    pub keeps_exits_open: bool,
    pub spawnpoints: Vec<SpawnpointRule>,
    pub exits: Vec<ExitRule>,
    pub plan: Option<PlanRule>,
    pub graph: Option<GraphRule>,
    pub buildings: Catalog<BuildingKind, BuildingRule>,
    pub ends: Vec<EndRule>,
    /// Nothing if collisions are off.
    pub collisions: Option<CollisionRule>,
    /// The tag that each bit of [`Tags`] stands for.
    tags: IndexSet<String>,
}

impl Rules {
    /// `project` must have no errors. With `earlier` rules, every key of theirs still means the same.
    pub(crate) fn compile(project: &Arc<Project>, id: &Id, earlier: Option<&Self>) -> Self {
        Self::compile_reusing(project, id, earlier, earlier)
    }

    /// Rules to read rather than play, unless the project has errors. `last` only saves working out the terrain again.
    pub fn preview(resolved: &Resolved, id: &Id, last: Option<&Self>) -> Option<Self> {
        let is_sound = resolved.is_sound() && resolved.project().levels.contains_key(id);
        is_sound.then(|| Self::compile_reusing(resolved.project(), id, None, last.filter(|last| last.level == *id)))
    }

    fn compile_reusing(project: &Arc<Project>, id: &Id, earlier: Option<&Self>, terrain: Option<&Self>) -> Self {
        let level = &project.levels[id];
        let mut tags = earlier.map(|rules| rules.tags.clone()).unwrap_or_default();
        tags.extend(project.units.values().flat_map(|unit| unit.tags.iter().cloned()));
        let compiler = Compiler {
            project,
            tags,
            growths: Names::new(project.growths.keys(), earlier.map(|rules| &rules.growths)),
            placed: Names::new(level.units.keys(), earlier.map(|rules| &rules.placed)),
            level,
            units: Names::new(project.units.keys(), earlier.map(|rules| &rules.units)),
            cards: Names::new(project.cards.keys(), earlier.map(|rules| &rules.cards)),
            waves: Names::new(project.waves.keys(), earlier.map(|rules| &rules.waves)),
            buildings: Names::new(project.buildings.keys(), earlier.map(|rules| &rules.buildings)),
            resources: Names::new(project.resources.keys(), earlier.map(|rules| &rules.resources)),
            statuses: Names::new(project.statuses.keys(), earlier.map(|rules| &rules.statuses)),
            teams: Names::new(level.teams.keys(), earlier.map(|rules| &rules.teams)),
            flags: Names::new(project.flags.keys(), earlier.map(|rules| &rules.flags)),
        };
        macro_rules! catalog {
            ($table:ident, $compile:ident) => {
                (compiler.$table)
                    .compile(earlier.map(|rules| &rules.$table), |id| Some(compiler.$compile(project.$table.get(id)?)))
            };
        }
        let terrain =
            terrain.filter(|rules| Terrain::is_same_in(&rules.project, project, id)).map(|rules| rules.terrain.clone());
        Self {
            project: project.clone(),
            level: id.clone(),
            tick_rate: level.tick_rate.0,
            dt: 1.0 / level.tick_rate.0 as f32,
            units: compiler
                .units
                .compile(earlier.map(|rules| &rules.units), |id| Some(compiler.unit(id, project.units.get(id)?))),
            cards: catalog!(cards, card),
            waves: compiler.waves.compile(earlier.map(|rules| &rules.waves), |id| compiler.wave(id)),
            resources: compiler.resources.compile(earlier.map(|rules| &rules.resources), |id| compiler.resource(id)),
            statuses: catalog!(statuses, status),
            teams: compiler.teams.compile(None, |id| Some(compiler.team(id))),
            terrain: terrain.unwrap_or_else(|| Arc::new(Terrain::new(project, id))),
            has_blockers: project.units.values().any(|unit| unit.blocks_routes()),
            widest_pickup: project
                .units
                .values()
                .filter_map(|unit| Some(unit.pickup.as_ref()?.reach.0 as f32))
                .reduce(f32::max),
            growths: catalog!(growths, growth),
            growth: level.growth.as_ref().map(|id| compiler.growths.key(id)),
            placed: compiler
                .placed
                .compile(earlier.map(|rules| &rules.placed), |id| Some(compiler.placed(level.units.get(id)?))),
            regions: level.regions.values().filter_map(|region| compiler.region(region)).collect(),
            lanes: level.regions.values().filter_map(|region| compiler.lane(region)).collect(),
            flags: compiler.flags.compile(None, |id| Some(project.flags.get(id).is_some_and(|flag| flag.starts_set))),
            logic: compiler.logic(earlier.map(|rules| &rules.logic)),
            card_delay: compiler.ticks(level.deployment.delay),
            shots_from_behind: level.deployment.shots_from_behind.map(|distance| distance.0 as f32),
            keeps_exits_open: level.deployment.keeps_exits_open,
            spawnpoints: level.spawnpoints.values().map(SpawnpointRule::from).collect(),
            exits: level
                .exits
                .values()
                .filter(|exit| level.contains(exit.at))
                .map(|exit| compiler.exit(exit))
                .collect(),
            plan: level.wave_plan.as_ref().map(|plan| compiler.plan(plan)),
            graph: project.graph_of(id).map(|layout| compiler.graph(layout)),
            buildings: catalog!(buildings, building),
            ends: level.end_conditions.iter().map(|end| compiler.end(end)).collect(),
            collisions: level.collisions.enabled.then(|| compiler.collisions(&level.collisions)),
            tags: compiler.tags,
        }
    }

    /// A team's name as players see it.
    pub fn team_title(&self, team: Team) -> String {
        let id = self.teams.id(team);
        id.title(&self.project.levels[&self.level].teams[id].name)
    }

    pub fn seconds(&self, ticks: Ticks) -> f64 {
        f64::from(ticks.0) / f64::from(self.tick_rate)
    }
}

/// What turning any one definition into a rule needs to know.
struct Compiler<'a> {
    project: &'a Project,
    level: &'a defs::Level,
    growths: Names<GrowthKind>,
    placed: Names<Placed>,
    units: Names<UnitKind>,
    cards: Names<CardKind>,
    waves: Names<WaveKind>,
    buildings: Names<BuildingKind>,
    resources: Names<ResourceKind>,
    statuses: Names<StatusKind>,
    teams: Names<Team>,
    flags: Names<crate::FlagKind>,
    tags: IndexSet<String>,
}

impl Compiler<'_> {
    fn ticks(&self, time: Seconds) -> Ticks {
        Ticks::rounded_up(self.exact_ticks(time))
    }

    fn exact_ticks(&self, time: Seconds) -> f64 {
        time.0 * f64::from(self.level.tick_rate.0)
    }

    fn per_tick(&self, per_second: f64) -> f64 {
        per_second / f64::from(self.level.tick_rate.0)
    }
}

pub fn vector(point: defs::Point) -> Vec2 {
    Vec2::from(point.map(|axis| axis.0 as f32))
}
