//! Matches on a graph, and what their tests share.

mod armies;
mod bots;
mod buildings;
mod fights;
mod fog;
mod orders;

use sandtable_content::{Source, defs::NodeId, template};
use sandtable_sim::{
    Action, Command,
    graph::{Portion, Sending, View},
};
use serde_json::{Value, json};

use crate::scenario::{Game, Scenario};

/// Nodes from 1 on, one map unit apart along a road. Each is an owner and its troops, as in `red 50`, and may go on
/// with a building. Every army takes two seconds for a road, which is 40 ticks.
fn line(nodes: &[&str]) -> Scenario {
    let mut scenario = Scenario::open_field()
        .with("buildings/capital", "(capital: true, production: 0)")
        .with("buildings/factory", "()")
        .with("buildings/plant", "(cost: 200, production: 0, boost: 20)")
        .level("size", json!([80, 20]))
        .level("teams.green", json!({}))
        .level("teams.neutral", json!({"neutral": true}))
        .level("graph.armies.lowest_speed", json!(0.5));
    for (number, node) in (1..).zip(nodes) {
        let words: Vec<&str> = node.split(' ').collect();
        let (troops, roads) = (words[1].parse::<f64>().unwrap(), Vec::from_iter((number > 1).then_some(number - 1)));
        let node =
            json!({"at": [number, 1], "owner": words[0], "troops": troops, "building": words.get(2), "roads": roads});
        scenario = scenario.level(&format!("nodes.{number}"), node);
    }
    scenario
}

/// The template's four teams on a generated graph.
fn generated(settings: Value) -> Source {
    let mut source = template("conquest").unwrap();
    source.set(&"levels.main.graph.generated".into(), settings).unwrap();
    source
}

impl Game {
    fn order(&mut self, team: &str, action: Action) -> &mut Self {
        self.playtest.command(Command::by(team, action));
        self
    }

    fn send_portion(&mut self, team: &str, from: &[u32], to: u32, portion: Portion) -> &mut Self {
        let from = from.iter().copied().map(NodeId).collect();
        self.order(team, Action::Send(Sending { from, to: NodeId(to), portion }))
    }

    fn send(&mut self, team: &str, from: u32, to: u32, troops: f64) -> &mut Self {
        self.send_portion(team, &[from], to, Portion::Troops(troops))
    }

    fn build(&mut self, team: &str, node: u32, building: &str) -> &mut Self {
        self.order(team, Action::Build { node: NodeId(node), building: building.into() })
    }

    fn retreat(&mut self, team: &str, at: [f64; 2], radius: f64) -> &mut Self {
        self.order(team, Action::Retreat { at: at.into(), radius })
    }

    fn view_of(&self, team: &str) -> View {
        let rules = self.playtest.rules();
        self.playtest.world().view(rules, Some(rules.teams.key(team).unwrap())).unwrap()
    }

    fn everything(&self) -> View {
        self.playtest.world().view(self.playtest.rules(), None).unwrap()
    }

    fn troops(&self, team: &str, node: u32) -> f64 {
        self.everything().holding(NodeId(node)).unwrap().troops.get(team).copied().unwrap_or(0.0)
    }

    fn owner(&self, node: u32) -> Option<&str> {
        let rules = self.playtest.rules();
        Some(rules.teams.id(self.playtest.world().node_owner(rules, NodeId(node))?))
    }

    /// Each army's troops, and the ends of its road.
    fn armies(&self) -> Vec<(f64, u32, u32)> {
        self.everything().armies.iter().map(|army| (army.troops, army.from.0, army.to.0)).collect()
    }
}
