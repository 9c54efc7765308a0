//! Effects that make units.

use glam::Vec2;
use sandtable_content::defs::Side;

use super::Cast;
use crate::{
    Rules, Ticks, UnitKind, World,
    rules::SpawnRule,
    world::{Arrival, Lineage},
};

/// How far a unit steps forward to make room for its clone.
const CLONE_STEP: f32 = 0.5;
/// How far a new unit is carried along walls toward its place, which takes time for each tile.
const LONGEST_SLIDE: f32 = 64.0;

pub(super) fn spawn(world: &mut World, rules: &Rules, rule: &SpawnRule, cast: &Cast) {
    world.spend_effort(rule.formation.count);
    for index in 0..rule.formation.count {
        world.spawn(rules, arrival(world, rules, rule, cast, index));
    }
}

/// The unit at `index` of a formation around the cast's point.
pub(crate) fn arrival(world: &World, rules: &Rules, rule: &SpawnRule, cast: &Cast, index: u32) -> Arrival {
    let mut at = rules.place(rule.kind, cast.at, rule.formation.offset_for(index, rules, cast.team, cast.at));
    if rule.avoids_buildings {
        at = beside_buildings(world, rules, cast, at, rules.units[rule.kind].radius);
    }
    // A pickup is nobody's, where the level has a team for that.
    let nobody =
        rules.units[rule.kind].pickup.as_ref().and_then(|_| rules.teams.keys().find(|&team| rules.teams[team].neutral));
    Arrival {
        due: world.tick + Ticks(1) + rule.delay + Ticks(rule.stagger.0.saturating_mul(index)),
        // What a mob drops is no part of its fight.
        lineage: Lineage {
            fight: cast.lineage.fight.filter(|_| rules.units[rule.kind].pickup.is_none()),
            ..cast.lineage
        },
        deploy_time: rule.deploy_time,
        tunnel: rule.tunnel.clone(),
        on_surfacing: rule.on_surfacing.clone().filter(|_| index == 0),
        ..Arrival::new(rules, rule.kind, nobody.unwrap_or(cast.team), at)
    }
}

fn beside_buildings(world: &World, rules: &Rules, cast: &Cast, at: Vec2, radius: f32) -> Vec2 {
    let (units, everyone) = (&world.units, rules.teams[cast.team].side(Side::Everyone));
    let building =
        world.scratch.index.nearest(at, radius, everyone, None, |row| rules.units[units.kind[row]].is_pinned());
    building.map_or(at, |row| {
        units.position[row] + (at - units.position[row]).normalize_or(Vec2::X) * (units.radius[row] + radius)
    })
}

/// Clones, riders and units that are still deploying are not cloned.
pub(super) fn clone(world: &mut World, rules: &Rules, row: usize) {
    let units = &world.units;
    if units.lineage[row].is_clone || units.modifiers[row].is_rider || !units.is_deployed(row, world.tick) {
        return;
    }
    let (team, kind) = (units.team[row], units.kind[row]);
    let lineage = Lineage { is_clone: true, ..units.lineage[row] };
    world.spawn(
        rules,
        Arrival { lineage, deploy_time: Some(Ticks(0)), ..Arrival::new(rules, kind, team, units.position[row]) },
    );
    if !rules.units[kind].is_pinned() {
        world.shift(rules, row, rules.teams[team].forward * CLONE_STEP);
    }
}

impl Rules {
    /// Where a unit stands that is meant to be `offset` from `centre`: a wall in between holds it back.
    pub fn place(&self, kind: UnitKind, centre: Vec2, offset: Vec2) -> Vec2 {
        let unit = &self.units[kind];
        if unit.flying || self.terrain.is_open_between(centre, centre + offset) {
            return centre + offset;
        }
        self.terrain.slide(self.terrain.keep_inside(centre, 0.001), offset.clamp_length_max(LONGEST_SLIDE), unit.radius)
    }
}
