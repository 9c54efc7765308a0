//! How far a team's view reaches into the rest of the level: which units, shots and events it takes in.

use glam::Vec2;

use super::{GraphEvent, View};
use crate::{Event, Metric, Rules, Team, UnitId, rules::GraphRule};

/// The ground around the nodes in full sight and around the team's own units. It is worked out from the view alone.
pub struct Horizon<'a> {
    view: &'a View,
    rule: &'a GraphRule,
    team: Team,
    team_id: &'a str,
    /// In tiles.
    reach: f32,
    /// The team's units, by the cells of that size in which they stand.
    lookouts: Vec<([i32; 2], Vec2)>,
}

impl View {
    /// `team` is whose view this is. Nothing if the level has no fog.
    pub fn horizon<'a>(&'a self, rules: &'a Rules, team: Team) -> Option<Horizon<'a>> {
        let rule = rules.graph.as_ref().filter(|rule| rule.fog.enabled)?;
        let reach = ((rule.fog.unit_sight.0 * rule.scale) as f32).max(0.001);
        let own = self.units.iter().filter(|unit| unit.team == *rules.teams.id(team));
        let mut lookouts: Vec<_> = own.map(|unit| (cell_of(unit.at, reach), unit.at)).collect();
        lookouts.sort_unstable_by_key(|(cell, _)| *cell);
        Some(Horizon { view: self, rule, team, team_id: rules.teams.id(team), reach, lookouts })
    }
}

fn cell_of(at: Vec2, side: f32) -> [i32; 2] {
    (at / side).floor().as_ivec2().into()
}

impl Horizon<'_> {
    /// Whether what happens at a place, in tiles, can be seen.
    pub fn covers(&self, at: Vec2) -> bool {
        let ([x, y], network) = (cell_of(at, self.reach), self.rule.network());
        let is_watched_from = |column: i32| {
            let from = |row: i32| self.lookouts.partition_point(|(cell, _)| *cell < [column, row]);
            self.lookouts[from(y - 1)..from(y + 2)].iter().any(|(_, lookout)| lookout.distance(at) <= self.reach)
        };
        let is_in_full_sight = |node| self.view.holding(network.id(node)).is_some();
        (x - 1..=x + 1).any(is_watched_from)
            || network.nearest(self.rule.to_map_units(at), self.rule.fog.unit_sight.0, is_in_full_sight).is_some()
    }

    pub fn has_unit(&self, id: UnitId) -> bool {
        self.view.units.binary_search_by_key(&id, |unit| unit.id).is_ok()
    }

    pub fn reveals(&self, event: &Event) -> bool {
        let is_seen = |node| self.view.holding(node).is_some();
        match *event {
            _ if let Some(unit) = event.unit() => unit.team == self.team || self.covers(unit.at),
            Event::Graph(
                GraphEvent::Capture { node, .. } | GraphEvent::Desert { node } | GraphEvent::Build { node, .. },
            ) => is_seen(node),
            Event::Graph(GraphEvent::Repulse { road, .. }) => {
                road.into_iter().any(is_seen) && road.into_iter().all(|node| self.view.node(node).is_some())
            }
            Event::Play { team, at, .. } => team == self.team || self.covers(at),
            Event::Refused(ref refused) => refused.0.team.as_ref().is_none_or(|team| team == self.team_id),
            // The logic knows the whole map.
            Event::Signal(_) | Event::Flag { .. } => false,
            Event::Grant { team, .. } => team == self.team,
            Event::Strike { to: at, .. } | Event::Blast { at, .. } => self.covers(at),
            _ => true,
        }
    }
}

impl Metric {
    /// Under fog, a team knows only its own figures.
    pub fn is_known_to(self, rules: &Rules, team: Team) -> bool {
        rules.graph.as_ref().is_none_or(|rule| !rule.fog.enabled) || self.team() == Some(team)
    }
}
