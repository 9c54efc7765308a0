//! What happens on the graph.

use sandtable_content::defs::NodeId;
use serde_json::{Value, json};

use crate::{BuildingKind, Metric, Rules, Team};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphEvent {
    Capture {
        node: NodeId,
        team: Team,
    },
    /// A node was left with no troops, and so with no owner.
    Desert {
        node: NodeId,
    },
    Build {
        node: NodeId,
        team: Team,
        building: BuildingKind,
    },
    /// An army met one that was no smaller, on its way from the first of these nodes to the second.
    Repulse {
        team: Team,
        troops: f64,
        road: [NodeId; 2],
    },
    /// A team has lost its capitals.
    Out {
        team: Team,
    },
}

impl GraphEvent {
    /// Its name in the log, and its fields.
    pub(crate) fn to_json(self, rules: &Rules) -> (&'static str, Value) {
        let id = |team| rules.teams.id(team);
        match self {
            Self::Capture { node, team } => ("capture", json!({"node": node, "team": id(team)})),
            Self::Desert { node } => ("desert", json!({"node": node})),
            Self::Build { node, team, building } => {
                ("build", json!({"node": node, "team": id(team), "building": rules.buildings.id(building)}))
            }
            Self::Repulse { team, troops, road: [from, to] } => {
                ("repulse", json!({"team": id(team), "troops": Metric::printed(troops), "from": from, "to": to}))
            }
            Self::Out { team } => ("out", json!({"team": id(team)})),
        }
    }
}
