//! A level's graph and the buildings that can stand on it.

use std::sync::Arc;

use glam::{DVec2, Vec2};
use sandtable_content::{
    defs::{self, NodeId},
    graph::{Layout, Network},
};

use super::{Compiler, Effects, Tags};
use crate::{Refusal, Ticks};

#[derive(Clone, Debug)]
pub struct GraphRule {
    pub layout: Arc<Layout>,
    /// Tiles to a map unit.
    pub scale: f64,
    pub production_interval: Ticks,
    pub armies: defs::Marching,
    /// The length of a tick in seconds.
    pub dt: f64,
    /// What each enemy troop kills in a tick.
    pub damage: f64,
    pub fewest_troops: f64,
    pub fog: defs::Fog,
    pub units_as_troops: Option<UnitsAsTroops>,
    pub capitals_decide: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct UnitsAsTroops {
    pub within: f64,
    pub worth: f64,
    pub tags: Tags,
}

#[derive(Clone, Debug)]
pub struct BuildingRule {
    pub cost: f64,
    /// In troops a second, as the boost is.
    pub production: f64,
    pub boost: f64,
    pub is_capital: bool,
    /// It is never built or replaced.
    pub is_fixed: bool,
    pub effects: Effects,
    pub effects_every: u32,
}

impl BuildingRule {
    /// Troops a second. Only a building that makes some of its own is boosted.
    pub fn output_beside<'a>(&self, neighbours: impl Iterator<Item = &'a Self>) -> f64 {
        if self.production > 0.0 {
            neighbours.fold(self.production, |sum, neighbour| sum + neighbour.boost)
        } else {
            0.0
        }
    }
}

impl GraphRule {
    pub fn network(&self) -> &Network {
        &self.layout.network
    }

    /// The index of a node that someone named.
    pub fn find(&self, id: NodeId) -> Result<usize, Refusal> {
        self.network().index_of(id).ok_or_else(|| format!("there is no node {id}").into())
    }

    /// In map units a second.
    pub fn speed_of(&self, troops: f64) -> f64 {
        let defs::Marching { top_speed, lowest_speed, halfway_size, .. } = self.armies;
        lowest_speed.0 + (top_speed.0 - lowest_speed.0) * halfway_size.0 / (halfway_size.0 + troops)
    }

    pub fn to_tiles(&self, at: DVec2) -> Vec2 {
        (at * self.scale).as_vec2()
    }

    pub fn to_map_units(&self, at: Vec2) -> DVec2 {
        at.as_dvec2() / self.scale
    }
}

impl Compiler<'_> {
    pub(super) fn graph(&self, layout: &Arc<Layout>) -> GraphRule {
        let graph = &self.level.graph;
        GraphRule {
            layout: layout.clone(),
            scale: graph.scale.0,
            production_interval: self.ticks(graph.production_interval).max(Ticks(1)),
            armies: graph.armies.clone(),
            dt: self.per_tick(1.0),
            damage: self.per_tick(graph.combat.damage.0),
            fewest_troops: graph.combat.fewest_troops.0,
            fog: graph.fog.clone(),
            units_as_troops: graph.units_as_troops.as_ref().map(|units| UnitsAsTroops {
                within: units.within.0,
                worth: units.worth.0,
                tags: self.tags(&units.tags),
            }),
            capitals_decide: graph.capitals_decide,
        }
    }

    pub(super) fn building(&self, building: &defs::Building) -> BuildingRule {
        BuildingRule {
            cost: building.cost.0,
            production: building.production.0,
            boost: building.boost.0,
            is_capital: building.capital,
            is_fixed: building.capital || building.landmark,
            effects: self.effects(&building.effects),
            effects_every: building.effects_every.0,
        }
    }
}
