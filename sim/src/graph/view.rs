//! What one team knows of the graph. Players, bots and `run --view` are shown this and nothing else.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};
use sandtable_content::{
    Id,
    defs::NodeId,
    graph::{Layout, Network},
};
use serde::{Deserialize, Serialize, Serializer};

use super::{Army, ArmyId, GraphState};
use crate::{Rules, Team, Ticks, UnitId, World, event::json_number, rules::GraphRule};

/// Every list is in the order of its ids. Places are in map units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub tick: Ticks,
    pub nodes: Vec<SeenNode>,
    /// Each with its lower end first.
    pub roads: Vec<[NodeId; 2]>,
    pub armies: Vec<SeenArmy>,
    /// The capitals that teams began with, where those are in full sight, each with its team.
    pub capitals: Vec<(NodeId, Id)>,
    /// The teams that are out, which everyone knows.
    pub eliminated: Vec<Id>,
    /// The ordinary units that are in sight.
    pub units: Vec<SeenUnit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenUnit {
    pub id: UnitId,
    pub team: Id,
    /// In tiles, as every unit's place is.
    pub at: Vec2,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenNode {
    pub id: NodeId,
    pub x: f64,
    pub y: f64,
    /// Nothing where only the structure is seen.
    #[serde(flatten)]
    pub holding: Option<Holding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Holding {
    pub owner: Option<Id>,
    #[serde(serialize_with = "without_needless_fractions")]
    pub troops: BTreeMap<Id, f64>,
    pub building: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenArmy {
    pub id: ArmyId,
    pub team: Id,
    #[serde(serialize_with = "without_needless_fraction")]
    pub troops: f64,
    /// The ends of its road, and the share of that which lies behind it.
    pub from: NodeId,
    pub to: NodeId,
    pub progress: f64,
    /// In map units a second.
    pub speed: f64,
    /// The nodes after `to`, as far as they are seen.
    pub path: Vec<NodeId>,
    /// Nothing if it lies beyond the fog.
    pub destination: Option<NodeId>,
    pub retreating: bool,
}

fn without_needless_fraction<S: Serializer>(troops: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    json_number(*troops).serialize(serializer)
}

fn without_needless_fractions<S: Serializer>(troops: &BTreeMap<Id, f64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(troops.iter().map(|(team, &troops)| (team, json_number(troops))))
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Sight {
    Hidden,
    Structure,
    Full,
}

impl SeenNode {
    pub fn place(&self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

impl View {
    /// A graph as it is laid out, with nothing hidden.
    pub fn of_layout(layout: &Layout) -> Self {
        Self::of_nodes(&layout.network, &vec![Sight::Full; layout.starts.len()], |node| {
            let start = &layout.starts[node];
            let troops = start.owner.clone().filter(|_| start.troops > 0.0).map(|team| (team, start.troops));
            Holding {
                owner: start.owner.clone(),
                troops: troops.into_iter().collect(),
                building: start.building.clone(),
            }
        })
    }

    fn of_nodes(network: &Network, sight: &[Sight], holding: impl Fn(usize) -> Holding) -> Self {
        let mut view = Self::default();
        for node in (0..network.len()).filter(|&node| sight[node] > Sight::Hidden) {
            let (id, DVec2 { x, y }) = (network.id(node), network.place(node));
            view.nodes.push(SeenNode { id, x, y, holding: (sight[node] == Sight::Full).then(|| holding(node)) });
            let onward = network.links(node).iter().filter(|link| link.to() > node && sight[link.to()] > Sight::Hidden);
            view.roads.extend(onward.map(|link| [id, network.id(link.to())]));
        }
        view
    }

    pub fn index_of(&self, id: NodeId) -> Option<usize> {
        self.nodes.binary_search_by_key(&id, |node| node.id).ok()
    }

    pub fn node(&self, id: NodeId) -> Option<&SeenNode> {
        Some(&self.nodes[self.index_of(id)?])
    }

    /// What is at a node, if that is in full sight.
    pub fn holding(&self, id: NodeId) -> Option<&Holding> {
        self.node(id)?.holding.as_ref()
    }

    /// Where an army is, or will be after `seconds` if it stays on its road.
    pub fn place_of(&self, army: &SeenArmy, seconds: f64) -> Option<DVec2> {
        let (from, to) = (self.node(army.from)?.place(), self.node(army.to)?.place());
        Some(from.lerp(to, (army.progress + seconds * army.speed / from.distance(to).max(1e-9)).clamp(0.0, 1.0)))
    }
}

impl GraphState {
    fn sight_of(&self, rule: &GraphRule, team: Option<Team>) -> Vec<Sight> {
        let Some(team) = team else { return vec![Sight::Full; self.nodes.len()] };
        let (full, structure) = (rule.fog.full_sight.0, rule.fog.structure_sight.0);
        let held = (0..self.nodes.len()).filter(|&node| self.nodes[node].owner == Some(team));
        let sight = |hops| match hops {
            Some(hops) if hops <= full => Sight::Full,
            Some(_) => Sight::Structure,
            None => Sight::Hidden,
        };
        rule.network().hops_from(held, full.max(structure)).into_iter().map(sight).collect()
    }
}

/// An army is seen on a known road that touches a node in full sight.
fn see_army(army: &Army, rules: &Rules, rule: &GraphRule, sight: &[Sight]) -> Option<SeenArmy> {
    let (ends, network) = (army.ends(), rule.network());
    let known = |node: usize| (sight[node] > Sight::Hidden).then(|| network.id(node));
    ends.iter().find(|&&node| sight[node] == Sight::Full)?;
    Some(SeenArmy {
        id: army.id,
        from: known(ends[0])?,
        to: known(ends[1])?,
        team: rules.teams.id(army.team).clone(),
        troops: army.troops,
        progress: army.progress(),
        speed: rule.speed_of(army.troops),
        path: army.route[army.leg + 2..].iter().map_while(|&node| known(node as usize)).collect(),
        destination: known(army.destination()),
        retreating: army.is_retreating,
    })
}

impl World {
    /// What a team sees, or with no team what a spectator does. Nothing if the level has no graph.
    pub fn view(&self, rules: &Rules, team: Option<Team>) -> Option<View> {
        let mut view = self.view_without_units(rules, team)?;
        self.add_units(&mut view, rules, team);
        Some(view)
    }

    pub(crate) fn view_without_units(&self, rules: &Rules, team: Option<Team>) -> Option<View> {
        let (graph, rule) = self.graph().zip(rules.graph.as_ref())?;
        let team = team.filter(|_| rule.fog.enabled);
        let (sight, name) = (graph.sight_of(rule, team), |team| rules.teams.id(team).clone());
        let mut view = View::of_nodes(rule.network(), &sight, |node| {
            let node = &graph.nodes[node];
            Holding {
                owner: node.owner.map(name),
                troops: node.troops.iter().map(|&(team, troops)| (name(team), troops)).collect(),
                building: node.building.map(|kind| rules.buildings.id(kind).clone()),
            }
        });
        view.tick = self.tick;
        view.armies = graph.armies.iter().filter_map(|army| see_army(army, rules, rule, &sight)).collect();
        let capitals = graph.capitals.iter().filter(|&&(_, node)| sight[node] == Sight::Full);
        view.capitals = capitals.map(|&(team, node)| (rule.network().id(node), name(team))).collect();
        view.eliminated = rules.teams.keys().filter(|&team| self.team(team).is_out).map(name).collect();
        Some(view)
    }

    fn add_units(&self, view: &mut View, rules: &Rules, team: Option<Team>) {
        let (units, name) = (&self.units, |team| rules.teams.id(team).clone());
        let seen = |row: usize| SeenUnit { id: units.id[row], team: name(units.team[row]), at: units.position[row] };
        let (own, others): (Vec<_>, Vec<_>) = (0..units.len()).partition(|&row| Some(units.team[row]) == team);
        view.units = own.into_iter().map(seen).collect();
        let horizon = team.and_then(|team| view.horizon(rules, team));
        let is_covered = |&row: &usize| horizon.as_ref().is_none_or(|horizon| horizon.covers(units.position[row]));
        let others: Vec<_> = others.into_iter().filter(is_covered).map(seen).collect();
        view.units.extend(others);
        view.units.sort_unstable_by_key(|unit| unit.id);
    }
}
