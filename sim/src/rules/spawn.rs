//! Formations, and when and how their units enter.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::defs::{self, Orientation};

use super::{Compiler, Effects, Rules, vector};
use crate::{Team, Ticks, UnitKind};

#[derive(Clone, Debug)]
pub struct SpawnRule {
    pub kind: UnitKind,
    pub formation: Formation,
    pub delay: Ticks,
    /// Added to the delay for each unit after the first.
    pub stagger: Ticks,
    /// Nothing leaves it to the unit.
    pub deploy_time: Option<Ticks>,
    pub avoids_buildings: bool,
    pub tunnel: Option<Arc<TunnelRule>>,
    /// What a card does when its first digger arrives.
    pub on_surfacing: Option<Effects>,
}

impl SpawnRule {
    /// What a digger becomes, or else the unit itself.
    pub fn kind_on_arrival(&self) -> UnitKind {
        self.tunnel.as_ref().and_then(|tunnel| tunnel.becomes).unwrap_or(self.kind)
    }
}

#[derive(Debug)]
pub struct TunnelRule {
    pub step: f32,
    pub becomes: Option<UnitKind>,
    pub via: Vec<Vec2>,
    pub eight_way: bool,
    pub arrives_within: f32,
}

#[derive(Clone, Debug)]
pub struct SpawnerRule {
    pub wave: SpawnRule,
    /// The wait before the first unit, before each later wave, and within a wave.
    pub waits: [Ticks; 3],
    pub aggro_range: Option<f32>,
    pub limit: u32,
    pub dies_at_limit: bool,
}

/// Where each unit of a group stands, from the group's centre.
#[derive(Clone, Debug)]
pub struct Formation {
    pub count: u32,
    radius: f32,
    listed: Vec<Vec2>,
    orientation: Orientation,
}

impl From<&defs::Spawn> for Formation {
    fn from(spawn: &defs::Spawn) -> Self {
        Self {
            count: spawn.count.0,
            radius: spawn.radius.0 as f32,
            listed: spawn.offsets.iter().copied().map(vector).collect(),
            orientation: spawn.orientation,
        }
    }
}

impl Formation {
    /// The listed offset, or else the place on the ring. A lone unit stands at the centre.
    pub fn offset(&self, index: u32) -> Vec2 {
        let first = if self.count % 2 == 1 { 0.25 } else { 0.0 };
        let on_ring = || {
            if self.count > 1 {
                direction(-(first + index as f32 / self.count as f32)) * self.radius
            } else {
                Vec2::ZERO
            }
        };
        self.listed.get(index as usize).copied().unwrap_or_else(on_ring)
    }

    /// The offset as it lies for a team, around `centre`.
    pub fn offset_for(&self, index: u32, rules: &Rules, team: Team, centre: Vec2) -> Vec2 {
        let turn = rules.teams[team].turn();
        self.offset(index)
            * match self.orientation {
                Orientation::Turned => Vec2::splat(turn),
                Orientation::Fixed => Vec2::ONE,
                Orientation::Mirrored => {
                    Vec2::new(if centre.x > rules.terrain.size().x / 2.0 { -1.0 } else { 1.0 }, turn)
                }
            }
    }
}

/// The unit vector that lies `turns` of a full circle from +x toward +y.
pub(crate) fn direction(turns: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(turns * std::f32::consts::TAU);
    Vec2::new(cos, sin)
}

impl Compiler<'_> {
    pub(super) fn spawn(&self, spawn: &defs::Spawn) -> SpawnRule {
        let is_bomb = self.project.units[&*spawn.unit].health.0 == 0.0;
        let tunnel = |tunnel: &defs::Tunnel| TunnelRule {
            step: self.per_tick(tunnel.speed.0) as f32,
            becomes: tunnel.becomes.as_ref().map(|id| self.units.key(id)),
            via: tunnel.via.iter().copied().map(vector).collect(),
            eight_way: tunnel.eight_way,
            arrives_within: tunnel.arrives_within.0 as f32,
        };
        SpawnRule {
            kind: self.units.key(&spawn.unit),
            formation: spawn.into(),
            delay: self.ticks(spawn.delay),
            stagger: Ticks(0),
            deploy_time: spawn.deploy_time.map(|time| self.ticks(time)).or((!is_bomb).then_some(Ticks(0))),
            avoids_buildings: spawn.avoids_buildings,
            on_surfacing: None,
            tunnel: spawn.tunnel.as_ref().map(tunnel).map(Arc::new),
        }
    }

    pub(super) fn spawner(&self, spawner: &defs::Spawner) -> SpawnerRule {
        SpawnerRule {
            wave: self.spawn(&spawner.wave),
            waits: spawner.waits().map(|wait| self.ticks(wait)),
            aggro_range: spawner.aggro_range.map(|range| range.0 as f32),
            limit: spawner.limit.map_or(u32::MAX, |limit| limit.0),
            dies_at_limit: spawner.dies_at_limit,
        }
    }
}
