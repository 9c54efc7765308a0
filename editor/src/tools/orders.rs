//! The mouse on a graph in a playtest: choosing nodes, sending their troops, building and retreating.

use std::collections::BTreeSet;

use glam::Vec2;
use sandtable_content::{Id, defs::NodeId, fields::in_words};
use sandtable_sim::{
    Action, BuildingKind, Command, Refusal,
    graph::{Holding, Portion, Sending},
};

use super::{Drag, Tool, ToolInput};
use crate::editor::Editor;

/// A click with the retreat armed turns back the armies this near, in map units.
const SMALLEST_RETREAT: f64 = 0.5;

/// What the person is about to order.
pub(crate) struct Orders {
    pub sources: BTreeSet<NodeId>,
    /// How much of each garrison a send takes.
    pub share: f64,
    /// The next drag marks a retreat.
    pub is_retreating: bool,
}

impl Default for Orders {
    fn default() -> Self {
        Self { sources: BTreeSet::new(), share: 1.0, is_retreating: false }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Gesture {
    /// It began on one of the team's nodes.
    March(NodeId),
    Box,
    Retreat,
}

fn is_source(holding: &Holding, team: &Id) -> bool {
    holding.owner.as_ref() == Some(team) || holding.troops.contains_key(team)
}

impl Editor {
    /// Whether the mouse gives orders on a graph now.
    pub fn gives_orders(&self) -> bool {
        let is_open = self.play.frame().is_some_and(|frame| frame.rules.graph.is_some());
        is_open && self.tools.active == Tool::Select && self.play.card.is_none()
    }

    fn can_send_from(&mut self, node: NodeId) -> bool {
        let holds = |(view, team): (std::sync::Arc<sandtable_sim::graph::View>, &Id)| {
            view.holding(node).is_some_and(|holding| is_source(holding, team))
        };
        self.graph_view().zip(self.play.team.as_ref()).is_some_and(holds)
    }

    /// Lets go of the chosen nodes that the team has lost.
    pub fn drop_lost_sources(&mut self) {
        let sources = std::mem::take(&mut self.play.orders.sources);
        self.play.orders.sources = sources.into_iter().filter(|&node| self.can_send_from(node)).collect();
    }

    /// Adds the team's nodes that lie between two corners to those that are chosen.
    pub fn choose_sources(&mut self, a: Vec2, b: Vec2) -> Option<()> {
        let (view, frame, team) = (self.graph_view()?, self.play.frame()?, self.play.team.as_ref()?);
        let rule = frame.rules.graph.as_ref()?;
        let is_inside = |at: Vec2| at.cmpge(a.min(b)).all() && at.cmple(a.max(b)).all();
        let own =
            view.nodes.iter().filter(|node| node.holding.as_ref().is_some_and(|holding| is_source(holding, team)));
        self.play.orders.sources.extend(own.filter(|node| is_inside(rule.to_tiles(node.place()))).map(|node| node.id));
        Some(())
    }

    /// Says whether the input was an order's, and so is nothing else's.
    pub(super) fn give_orders(&mut self, input: ToolInput) -> bool {
        let has_sources = !self.play.orders.sources.is_empty();
        match input {
            ToolInput::Press(at, modifiers) => {
                let gesture = match self.node_at(at) {
                    _ if self.play.orders.is_retreating => Gesture::Retreat,
                    Some(node) if self.can_send_from(node) => Gesture::March(node),
                    Some(node) if has_sources => return self.send_to(node).is_some(),
                    _ => Gesture::Box,
                };
                self.tools.drag = Drag::Ordering { gesture, from: at, to: at, adds: modifiers.shift };
                // A click that is not on a node of the team may be on a unit.
                !matches!(gesture, Gesture::Box)
            }
            ToolInput::Move(at, _) => {
                if let Drag::Ordering { to, .. } = &mut self.tools.drag {
                    *to = at;
                }
                true
            }
            ToolInput::Pick(_) if self.play.orders.is_retreating => std::mem::take(&mut self.play.orders.is_retreating),
            ToolInput::Pick(at) if has_sources => self.node_at(at).and_then(|node| self.send_to(node)).is_some(),
            _ => false,
        }
    }

    pub(super) fn finish_order(&mut self, gesture: Gesture, from: Vec2, to: Vec2, adds: bool) -> Option<()> {
        let target = self.node_at(to);
        let sources = &mut self.play.orders.sources;
        match (gesture, target) {
            (Gesture::March(node), Some(target)) if target != node => {
                if !sources.contains(&node) {
                    *sources = BTreeSet::from([node]);
                }
                self.send_to(target)?;
            }
            (Gesture::March(node), _) if adds => _ = sources.remove(&node) || sources.insert(node),
            (Gesture::March(node), _) => *sources = BTreeSet::from([node]),
            (Gesture::Box, _) => {
                sources.retain(|_| adds);
                self.choose_sources(from, to)?;
            }
            (Gesture::Retreat, _) => {
                let (at, radius) = self.retreat_circle(from, to)?;
                self.play.orders.is_retreating = false;
                self.order(Action::Retreat { at, radius })?;
            }
        }
        Some(())
    }

    /// In map units.
    pub fn retreat_circle(&self, centre: Vec2, edge: Vec2) -> Option<(glam::DVec2, f64)> {
        let frame = self.play.frame()?;
        let [centre, edge] = frame.rules.graph.as_ref().map(|rule| [centre, edge].map(|at| rule.to_map_units(at)))?;
        Some((centre, centre.distance(edge).max(SMALLEST_RETREAT)))
    }

    /// The chosen nodes that pass a check, or else why the first does not.
    fn able_sources(&self, check: impl Fn(NodeId) -> Result<(), Refusal>) -> Result<Vec<NodeId>, Refusal> {
        let sources = self.play.orders.sources.iter().copied();
        let first = sources.clone().next().ok_or_else(|| "choose one of your nodes first".to_owned())?;
        let able: Vec<NodeId> = sources.filter(|&node| check(node).is_ok()).collect();
        if able.is_empty() { check(first).map(|()| able) } else { Ok(able) }
    }

    fn send_to(&mut self, to: NodeId) -> Option<()> {
        let (frame, portion) = (self.play.frame()?, Portion::Share(self.play.orders.share));
        let team = frame.rules.teams.key(self.play.team.as_ref()?)?;
        match self.able_sources(|from| frame.world.check_send(&frame.rules, team, from, to, portion).map(drop)) {
            Ok(from) => self.order(Action::Send(Sending { from, to, portion }))?,
            Err(refusal) => self.notices.info(format!("{}.", in_words(&refusal.to_string()))),
        }
        Some(())
    }

    /// The chosen nodes where this can be built.
    pub fn building_sites(&self, kind: BuildingKind) -> Option<Result<Vec<NodeId>, Refusal>> {
        let frame = self.play.frame()?;
        let team = frame.rules.teams.key(self.play.team.as_ref()?)?;
        Some(self.able_sources(|node| frame.world.check_build(&frame.rules, team, node, kind)))
    }

    /// Takes the team from its bot, since whoever gives an order means to play.
    pub fn order(&mut self, action: Action) -> Option<()> {
        let (frame, id) = (self.play.frame()?, self.play.team.clone()?);
        if frame.world.team(frame.rules.teams.key(&id)?).is_played_by_bot() {
            self.play.command(Command::by(&id, Action::Bot(false)));
            self.play.leaves_team_to_bot = false;
        }
        self.play.command(Command::by(&id, action));
        Some(())
    }
}
