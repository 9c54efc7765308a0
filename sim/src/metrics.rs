//! The numbers that are plotted and printed.

use glam::Vec2;
use serde_json::Value;
use smallvec::{SmallVec, smallvec};

use crate::{ResourceKind, Rules, Team, UnitKind, World, event::json_number, graph::GraphState};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The health of all of a team's units.
    Health(Team),
    Units(Team),
    Held(Team, ResourceKind),
    Spent(Team, ResourceKind),
    Wasted(Team, ResourceKind),
    /// At the graph's nodes and on its roads.
    Troops(Team),
    Nodes(Team),
    /// Troops a second.
    Production(Team),
    Contacts,
    PairsChecked,
    /// The pairs that checking every unit against every other would take.
    AllPairs,
    Impulse,
    /// The deepest.
    Overlap,
    MeanOverlap,
    /// Of all that have a body.
    KineticEnergy,
}

impl Metric {
    /// Every metric that a level has.
    pub fn all(rules: &Rules) -> Vec<Self> {
        let stocks =
            rules.teams.iter().flat_map(|(team, rule)| rule.resources.iter().map(move |&resource| (team, resource)));
        let on_graph = rules.graph.iter().flat_map(|_| [Self::Troops, Self::Nodes, Self::Production]);
        (rules.teams.keys().map(Self::Health))
            .chain(rules.teams.keys().map(Self::Units))
            .chain(stocks.flat_map(|(team, resource)| {
                [Self::Held, Self::Spent, Self::Wasted].map(|metric| metric(team, resource))
            }))
            .chain(on_graph.flat_map(|metric| rules.teams.keys().map(metric)))
            .chain([Self::Contacts, Self::PairsChecked, Self::AllPairs, Self::Impulse])
            .chain([Self::Overlap, Self::MeanOverlap, Self::KineticEnergy])
            .collect()
    }

    /// As in `hp.blue` or `elixir.blue.spent`.
    pub fn name(self, rules: &Rules) -> String {
        let stock = |team, resource| format!("{}.{}", rules.resources.id(resource), rules.teams.id(team));
        match self {
            Self::Health(team) => format!("hp.{}", rules.teams.id(team)),
            Self::Units(team) => format!("units.{}", rules.teams.id(team)),
            Self::Held(team, resource) => stock(team, resource),
            Self::Spent(team, resource) => stock(team, resource) + ".spent",
            Self::Wasted(team, resource) => stock(team, resource) + ".wasted",
            Self::Troops(team) => format!("troops.{}", rules.teams.id(team)),
            Self::Nodes(team) => format!("nodes.{}", rules.teams.id(team)),
            Self::Production(team) => format!("production.{}", rules.teams.id(team)),
            Self::Contacts => "collisions.contacts".into(),
            Self::PairsChecked => "collisions.pairs".into(),
            Self::AllPairs => "collisions.all_pairs".into(),
            Self::Impulse => "collisions.impulse".into(),
            Self::Overlap => "collisions.overlap".into(),
            Self::MeanOverlap => "collisions.mean_overlap".into(),
            Self::KineticEnergy => "collisions.energy".into(),
        }
    }

    /// The team that it is about.
    pub fn team(self) -> Option<Team> {
        match self {
            Self::Health(team)
            | Self::Units(team)
            | Self::Troops(team)
            | Self::Nodes(team)
            | Self::Production(team) => Some(team),
            Self::Held(team, _) | Self::Spent(team, _) | Self::Wasted(team, _) => Some(team),
            Self::Contacts | Self::PairsChecked | Self::AllPairs | Self::Impulse => None,
            Self::Overlap | Self::MeanOverlap | Self::KineticEnergy => None,
        }
    }

    /// A metric's value as it is printed: to six decimals, which hides the sums' rounding errors.
    pub fn printed(value: f64) -> Value {
        json_number((value * 1e6).round() / 1e6)
    }
}

impl World {
    /// The present value of each of `metrics`.
    #[inline(always)]
    pub fn measure<'a>(&'a self, rules: &'a Rules, metrics: &'a [Metric]) -> impl Iterator<Item = f64> + 'a {
        let mut totals: SmallVec<[(f64, u32); 4]> = smallvec![(0.0, 0); self.teams.len()];
        let of_team: &mut [(f64, u32)] = &mut totals;
        for (team, &health) in self.units.team.iter().zip(&self.units.health) {
            let (sum, count) = &mut of_team[team.index()];
            (*sum, *count) = (*sum + f64::from(health), *count + 1);
        }
        let collisions = self.collisions();
        let on_graph = self.graph().map(GraphState::totals).unwrap_or_default();
        metrics.iter().map(move |&metric| match metric {
            Metric::Health(team) => totals[team.index()].0,
            Metric::Units(team) => totals[team.index()].1.into(),
            Metric::Held(team, resource) => self.team(team).stock(resource).map_or(0.0, |stock| stock.held),
            Metric::Spent(team, resource) => self.team(team).stock(resource).map_or(0.0, |stock| stock.spent),
            Metric::Wasted(team, resource) => self.team(team).stock(resource).map_or(0.0, |stock| stock.wasted),
            Metric::Troops(team) => on_graph[team.index()].troops,
            Metric::Nodes(team) => on_graph[team.index()].nodes.into(),
            Metric::Production(team) => on_graph[team.index()].production,
            Metric::Contacts => collisions.contacts.into(),
            Metric::PairsChecked => collisions.pairs_checked as f64,
            Metric::AllPairs => self.units.all_pairs() as f64,
            Metric::Impulse => collisions.impulse.into(),
            Metric::Overlap => collisions.overlap.into(),
            Metric::MeanOverlap => collisions.mean_overlap().into(),
            Metric::KineticEnergy => self.kinetic_energy(rules),
        })
    }

    fn kinetic_energy(&self, rules: &Rules) -> f64 {
        let energy = |(&kind, velocity): (&UnitKind, &Vec2)| velocity.length_squared() * rules.units[kind].moving_mass;
        self.units.kind.iter().zip(&self.units.velocity).fold(0.0, |sum, unit| sum + f64::from(energy(unit))) / 2.0
    }
}
