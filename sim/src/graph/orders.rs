//! What a team can order on the graph. An order is carried out whole, or refused whole.

use glam::DVec2;
use sandtable_content::defs::NodeId;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Army, ArmyId, GraphEvent, GraphState};
use crate::{BuildingKind, Event, Refusal, Rules, Team, World, rules::GraphRule};

/// Sends an army from each of some nodes to one other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WrittenSending", into = "WrittenSending")]
pub struct Sending {
    pub from: Vec<NodeId>,
    pub to: NodeId,
    pub portion: Portion,
}

/// How much of each garrison goes. What must stay behind never does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Portion {
    Troops(f64),
    Share(f64),
}

/// With neither `troops` nor `share`, all go.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenSending {
    from: Vec<NodeId>,
    to: NodeId,
    #[serde(default, deserialize_with = "number", skip_serializing_if = "Option::is_none")]
    troops: Option<f64>,
    #[serde(default, deserialize_with = "number", skip_serializing_if = "Option::is_none")]
    share: Option<f64>,
}

/// Refuses `null`, which would otherwise send everything.
fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    f64::deserialize(deserializer).map(Some)
}

impl TryFrom<WrittenSending> for Sending {
    type Error = &'static str;

    fn try_from(WrittenSending { from, to, troops, share }: WrittenSending) -> Result<Self, Self::Error> {
        let portion = match (troops, share) {
            (Some(_), Some(_)) => return Err("give `troops` or `share`, not both"),
            (Some(troops), None) => Portion::Troops(troops),
            (None, share) => Portion::Share(share.unwrap_or(1.0)),
        };
        Ok(Self { from, to, portion })
    }
}

impl From<Sending> for WrittenSending {
    fn from(Sending { from, to, portion }: Sending) -> Self {
        match portion {
            Portion::Troops(troops) => Self { from, to, troops: Some(troops), share: None },
            Portion::Share(share) => Self { from, to, troops: None, share: Some(share) },
        }
    }
}

/// Sums of troops carry rounding errors, which must not refuse an order.
const TOLERANCE: f64 = 1e-9;

fn refuse<T>(reason: String) -> Result<T, Refusal> {
    Err(reason.into())
}

impl World {
    fn graph_for<'a>(&'a self, rules: &'a Rules, team: Team) -> Result<(&'a GraphState, &'a GraphRule), Refusal> {
        match self.graph().zip(rules.graph.as_ref()) {
            None => refuse("this level has no nodes".into()),
            Some(_) if self.team(team).is_out => Err(Refusal::TeamOut),
            Some(both) => Ok(both),
        }
    }

    /// How many troops would leave `from`, or why none can. Troops may leave a fight at a node that is not theirs.
    pub fn check_send(
        &self,
        rules: &Rules,
        team: Team,
        from: NodeId,
        to: NodeId,
        portion: Portion,
    ) -> Result<f64, Refusal> {
        let (graph, rule) = self.graph_for(rules, team)?;
        let (source, destination) = (rule.find(from)?, rule.find(to)?);
        let (is_held, present) = (graph.nodes[source].owner == Some(team), graph.nodes[source].troops_of(team));
        let spare = present - if is_held { rule.armies.stay_behind.0 } else { 0.0 };
        let wanted = match portion {
            _ if !is_held && present == 0.0 => return refuse(format!("the team does not hold node {from}")),
            _ if from == to => return refuse(format!("the troops are at node {to} already")),
            _ if !rule.network().are_connected(source, destination) => {
                return refuse(format!("no road leads from node {from} to node {to}"));
            }
            Portion::Troops(troops) if troops > present + TOLERANCE => {
                return refuse(format!("node {from} has {} troops, not {troops}", present.floor()));
            }
            Portion::Troops(troops) if troops >= rule.fewest_troops => troops,
            Portion::Troops(_) => return refuse(format!("an army has at least {} troops", rule.fewest_troops)),
            Portion::Share(share) if share > 0.0 && share <= 1.0 => present * share,
            Portion::Share(_) => return refuse("a share is more than 0, and at most 1".into()),
        };
        Some(wanted.min(spare))
            .filter(|&troops| troops >= rule.fewest_troops)
            .ok_or_else(|| format!("node {from} has no troops to spare").into())
    }

    pub(crate) fn send(&mut self, rules: &Rules, team: Team, order: &Sending) -> Result<(), Refusal> {
        let mut sources = order.from.clone();
        sources.sort_unstable();
        sources.dedup();
        let check = |from| Ok((from, self.check_send(rules, team, from, order.to, order.portion)?));
        let levies: Vec<_> = sources.into_iter().map(check).collect::<Result<_, Refusal>>()?;
        let (Some(graph), Some(rule), [first, others @ ..]) = (&mut self.graph, &rules.graph, &levies[..]) else {
            return refuse("`from` names no node".into());
        };
        let (network, router) = (rule.network(), &mut self.scratch.graph.router);
        router.begin(network, rule.find(order.to)?, others.is_empty().then_some(rule.find(first.0)?));
        for (from, troops) in levies {
            let source = rule.find(from)?;
            graph.nodes[source].add(team, -troops);
            graph.unsettled.push(source);
            graph.last_army = ArmyId(graph.last_army.0 + 1);
            let mut army = Army {
                id: graph.last_army,
                team,
                troops,
                is_retreating: false,
                route: router.route_from(network, source),
                leg: 0,
                road: 0,
                length: 0.0,
                marched: 0.0,
                is_outbound: false,
            };
            army.begin_leg(0, network);
            graph.armies.push(army);
        }
        Ok(())
    }

    /// Why the team cannot build this there, if it cannot.
    pub fn check_build(&self, rules: &Rules, team: Team, id: NodeId, kind: BuildingKind) -> Result<(), Refusal> {
        let (graph, rule) = self.graph_for(rules, team)?;
        let (node, building, name) = (&graph.nodes[rule.find(id)?], &rules.buildings[kind], rules.buildings.id(kind));
        let needed = building.cost + rule.armies.stay_behind.0;
        refuse(match node.building {
            _ if node.owner != Some(team) => format!("the team does not hold node {id}"),
            _ if building.is_capital => "a capital cannot be built".into(),
            Some(old) if rules.buildings[old].is_capital => "a capital cannot be replaced".into(),
            _ if building.is_fixed => "a landmark cannot be built".into(),
            Some(old) if rules.buildings[old].is_fixed => "a landmark cannot be replaced".into(),
            Some(old) if old == kind => format!("node {id} has a `{name}` already"),
            _ if node.troops_of(team) + TOLERANCE < needed => {
                format!("node {id} has {} troops, and needs {needed} to build this", node.troops_of(team).floor())
            }
            _ => return Ok(()),
        })
    }

    /// A building of another kind is replaced, with no refund.
    pub(crate) fn build(&mut self, rules: &Rules, team: Team, id: NodeId, kind: BuildingKind) -> Result<(), Refusal> {
        self.check_build(rules, team, id, kind)?;
        if let (Some(graph), Some(rule)) = (&mut self.graph, &rules.graph) {
            let (network, node) = (rule.network(), rule.find(id)?);
            graph.nodes[node].add(team, -rules.buildings[kind].cost);
            graph.nodes[node].building = Some(kind);
            graph.unsettled.push(node);
            let affected = network.links(node).iter().map(|link| link.to()).chain([node]);
            affected.for_each(|node| graph.refresh_output(rules, network, node));
            self.events.push(Event::Graph(GraphEvent::Build { node: id, team, building: kind }));
        }
        Ok(())
    }

    /// Turns back the team's armies within a circle, in map units. Those that are on their way back go on.
    pub(crate) fn retreat(&mut self, rules: &Rules, team: Team, at: DVec2, radius: f64) -> Result<(), Refusal> {
        self.graph_for(rules, team)?;
        let mut outcome = refuse("the team has no advancing army in that circle".into());
        if let (Some(graph), Some(rule)) = (&mut self.graph, &rules.graph) {
            for army in graph.armies.iter_mut().filter(|army| army.team == team && !army.is_retreating) {
                if army.place(rule.network()).distance(at) <= radius {
                    army.turn_back();
                    outcome = Ok(());
                }
            }
        }
        outcome
    }
}
