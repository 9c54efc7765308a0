//! Who holds what on the graph, and who is on its roads.

use glam::DVec2;
use sandtable_content::{defs::NodeId, graph::Network};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::{BuildingKind, Rules, Team, World, rules::GraphRule};

/// Nodes are named here by their index in the level's [`Network`].
#[derive(Clone, Debug, Serialize)]
pub struct GraphState {
    pub(super) nodes: Vec<NodeState>,
    /// In the order of their ids.
    pub(super) armies: Vec<Army>,
    pub(super) last_army: ArmyId,
    /// Nodes where there is a fight, or where one may begin or the owner change.
    pub(super) unsettled: Vec<usize>,
    /// The capitals that teams began with.
    pub(super) capitals: Vec<(Team, usize)>,
    /// For each team, whether its buildings work. Those of neutral teams do not.
    pub(super) produces: Vec<bool>,
}

#[derive(Clone, Debug, Serialize)]
pub struct NodeState {
    pub owner: Option<Team>,
    pub building: Option<BuildingKind>,
    /// What the building makes in a second, with its neighbours' boosts.
    pub output: f64,
    /// In the order of the teams.
    pub troops: SmallVec<[(Team, f64); 2]>,
}

/// One army, for as long as it marches. Ids rise in the order in which armies set out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ArmyId(pub u64);

#[derive(Clone, Debug, Serialize)]
pub struct Army {
    pub id: ArmyId,
    pub team: Team,
    pub troops: f64,
    pub is_retreating: bool,
    /// From its origin to its destination, and the index there of the node that it last left.
    pub(super) route: Vec<u32>,
    pub(super) leg: usize,
    /// The road that it is on, its length, and how far along it the army has come.
    pub(super) road: u32,
    pub(super) length: f64,
    pub(super) marched: f64,
    /// Whether it is heading for the road's higher end.
    pub(super) is_outbound: bool,
}

/// What one team has on the graph.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    /// At nodes and on roads.
    pub troops: f64,
    pub nodes: u32,
    /// Troops a second.
    pub production: f64,
}

impl NodeState {
    pub fn troops_of(&self, team: Team) -> f64 {
        self.troops.iter().find(|(side, _)| *side == team).map_or(0.0, |(_, troops)| *troops)
    }

    /// A negative number takes troops away.
    pub(super) fn add(&mut self, team: Team, troops: f64) {
        match self.troops.binary_search_by_key(&team, |(side, _)| *side) {
            Ok(index) => self.troops[index].1 += troops,
            Err(index) => self.troops.insert(index, (team, troops)),
        }
        self.troops.retain(|(_, troops)| *troops > 0.0);
    }
}

impl Army {
    /// The node that it last left, and the one that it comes to next.
    pub(super) fn ends(&self) -> [usize; 2] {
        [self.leg, self.leg + 1].map(|leg| self.route[leg] as usize)
    }

    pub(super) fn destination(&self) -> usize {
        self.route[self.route.len() - 1] as usize
    }

    pub(super) fn progress(&self) -> f64 {
        if self.length > 0.0 { self.marched / self.length } else { 0.0 }
    }

    /// In map units.
    pub fn place(&self, network: &Network) -> DVec2 {
        let [from, to] = self.ends().map(|node| network.place(node));
        from.lerp(to, self.progress())
    }

    /// Puts it at the start of the road that leaves the node at `leg` of its route.
    pub(super) fn begin_leg(&mut self, leg: usize, network: &Network) {
        self.leg = leg;
        let [from, to] = self.ends();
        let links = network.links(from);
        let link = links[links.partition_point(|link| link.to() < to)];
        (self.road, self.length, self.marched, self.is_outbound) = (link.road, link.length, 0.0, from < to);
    }

    /// Sends it back to its origin by the way that it came.
    pub(super) fn turn_back(&mut self) {
        self.route.truncate(self.leg + 2);
        self.route.reverse();
        (self.leg, self.marched, self.is_outbound) = (0, self.length - self.marched, !self.is_outbound);
        self.is_retreating = true;
    }
}

impl GraphState {
    pub(crate) fn new(rules: &Rules, rule: &GraphRule) -> Self {
        let (mut nodes, mut capitals) = (Vec::with_capacity(rule.network().len()), Vec::new());
        for (index, start) in rule.layout.starts.iter().enumerate() {
            let owner = start.owner.as_ref().and_then(|id| rules.teams.key(id));
            nodes.push(NodeState {
                owner,
                building: start.building.as_ref().and_then(|id| rules.buildings.key(id)),
                output: 0.0,
                troops: owner.filter(|_| start.troops > 0.0).map(|team| (team, start.troops)).into_iter().collect(),
            });
            capitals
                .extend(owner.filter(|&team| start.is_capital && !rules.teams[team].neutral).map(|team| (team, index)));
        }
        let mut graph = Self {
            nodes,
            armies: Vec::new(),
            last_army: ArmyId(0),
            unsettled: Vec::new(),
            capitals,
            produces: Vec::new(),
        };
        graph.adopt(rules, rule);
        graph
    }

    /// Works out every building's output anew.
    pub(crate) fn adopt(&mut self, rules: &Rules, rule: &GraphRule) {
        self.produces = rules.teams.iter().map(|(_, team)| !team.neutral).collect();
        (0..self.nodes.len()).for_each(|node| self.refresh_output(rules, rule.network(), node));
    }

    /// In the order of the level's [`Network`].
    pub fn nodes(&self) -> &[NodeState] {
        &self.nodes
    }

    pub fn armies(&self) -> &[Army] {
        &self.armies
    }

    /// Changes when an army is elsewhere or of another size. The totals show the rest.
    pub(crate) fn digest(&self) -> u32 {
        let of_army = |army: &Army| {
            (army.marched as f32).to_bits() ^ (army.troops as f32).to_bits().rotate_left(9) ^ army.road.rotate_left(19)
        };
        self.armies.iter().map(of_army).fold(0, u32::wrapping_add)
    }

    /// About what a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        let routes: usize = self.armies.iter().map(|army| size_of_val(&army.route[..]) + 16).sum();
        size_of_val(&self.nodes[..]) + size_of_val(&self.armies[..]) + routes
    }

    /// By the team's index.
    pub fn totals(&self) -> SmallVec<[Totals; 8]> {
        let mut all = smallvec![Totals::default(); self.produces.len()];
        let totals: &mut [Totals] = &mut all;
        for node in &self.nodes {
            node.troops.iter().for_each(|(team, troops)| totals[team.index()].troops += troops);
            if let Some(owner) = node.owner {
                let total = &mut totals[owner.index()];
                (total.nodes, total.production) = (total.nodes + 1, total.production + node.output);
            }
        }
        self.armies.iter().for_each(|army| totals[army.team.index()].troops += army.troops);
        totals.iter_mut().zip(&self.produces).filter(|(_, works)| !**works).for_each(|(idle, _)| idle.production = 0.0);
        all
    }
}

impl World {
    /// The whole truth about the graph, if the level has one. A team sees only its [`View`](super::View).
    pub fn graph(&self) -> Option<&GraphState> {
        self.graph.as_deref()
    }

    /// Who holds a node. Nobody holds one that is deserted, or that the level does not have.
    pub fn node_owner(&self, rules: &Rules, node: NodeId) -> Option<Team> {
        self.graph()?.nodes[rules.graph.as_ref()?.network().index_of(node)?].owner
    }

    /// All zero in a level without a graph.
    pub fn graph_totals(&self, team: Team) -> Totals {
        self.graph().map(|graph| graph.totals()[team.index()]).unwrap_or_default()
    }
}
