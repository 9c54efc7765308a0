//! The only way in which players, scripts and live tuning change a match.

use glam::{DVec2, Vec2};
use sandtable_content::{FieldPath, defs::NodeId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Rules, World, graph::Sending, limits, world::Arrival};

/// Commands name things by id, so that they still mean the same in a changed project.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// Who acts. Tuning, flags and skipping waves need nobody.
    pub team: Option<String>,
    pub action: Action,
}

/// What a command does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// Pays for a card, and plays it at a point.
    Play {
        /// Its id.
        card: String,
        /// In tiles from the top left corner.
        at: Vec2,
        /// Plays any card, in hand or not, at no cost.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        free: bool,
    },
    /// Steers the team's heroes, until it is given again.
    Move(Steering),
    /// Raises the team's unit at a point to its next tier.
    Upgrade {
        /// In tiles from the top left corner.
        at: Vec2,
    },
    /// Takes the team's unit at a point off the map, for its refund.
    Sell {
        /// In tiles from the top left corner.
        at: Vec2,
    },
    /// Puts units on the map, at no cost.
    Spawn {
        /// The id of its definition.
        unit: String,
        /// In tiles from the top left corner.
        at: Vec2,
        /// How many.
        #[serde(default = "one")]
        count: u32,
        /// The distance between units, which stand on a square grid around the point.
        #[serde(default)]
        spacing: f32,
    },
    /// Sends troops from nodes of a graph to another.
    Send(Sending),
    /// Puts up a building on a node of a graph.
    Build {
        /// Its number.
        node: NodeId,
        /// Its id.
        building: String,
    },
    /// Turns back the team's armies within a circle, in map units.
    Retreat {
        /// The centre of the circle.
        at: DVec2,
        /// How far the circle reaches.
        radius: f64,
    },
    /// Sets how much of a resource the team holds.
    Resource {
        /// Which resource.
        id: String,
        /// What the team then holds.
        amount: f64,
    },
    /// Sets or clears a flag.
    Flag {
        /// The flag's id.
        name: String,
        /// Whether it is set.
        #[serde(default = "yes")]
        value: bool,
    },
    /// Puts the team's heroes at a point, which becomes their checkpoint.
    Warp {
        /// In tiles from the top left corner.
        at: Vec2,
    },
    /// Hands the team to its bot, or takes it back.
    Bot(bool),
    /// Makes this the next wave, and pays the defenders what the waves in between would have.
    SkipToWave(u32),
    /// Changes a value of the project for the rest of the match. `null` restores its default.
    Tune {
        /// Which value.
        path: FieldPath,
        /// What it becomes.
        value: Value,
    },
}

/// Where heroes go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Steering {
    /// At full speed, however long this is. Zero stops them.
    Direction(Vec2),
    /// By the cheapest route, to stand there.
    To(Vec2),
}

impl Steering {
    /// Stops them.
    pub const STILL: Self = Self::Direction(Vec2::ZERO);
}

fn yes() -> bool {
    true
}

fn one() -> u32 {
    1
}

impl Command {
    pub fn by(team: &str, action: Action) -> Self {
        Self { team: Some(team.to_owned()), action }
    }

    /// Whether no player of the finished game could give it: it is a designer's, or for a team that no person plays.
    pub fn is_sandbox(&self, rules: &Rules) -> bool {
        let is_a_players = match self.action {
            Action::Play { free, .. } => !free,
            Action::Move(_) | Action::Upgrade { .. } | Action::Sell { .. } | Action::Bot(_) => true,
            Action::Send(_) | Action::Build { .. } | Action::Retreat { .. } => true,
            Action::Flag { .. }
            | Action::Warp { .. }
            | Action::Spawn { .. }
            | Action::Resource { .. }
            | Action::SkipToWave(_)
            | Action::Tune { .. } => false,
        };
        let is_theirs_to_give = |team: &crate::rules::TeamRule| match self.action {
            Action::Bot(is_on) => team.person || is_on || team.bot.is_none(),
            _ => team.person,
        };
        let team = self.team.as_ref().and_then(|id| rules.teams.key(id));
        !(is_a_players && team.is_some_and(|team| is_theirs_to_give(&rules.teams[team])))
    }

    pub fn tune(path: FieldPath, value: Value) -> Self {
        Self { team: None, action: Action::Tune { path, value } }
    }
}

/// Why a command was not carried out. It costs nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is what its message says")]
pub enum Refusal {
    #[error("that is off the map")]
    OffMap,
    #[error("that cell is solid")]
    Solid,
    #[error("nothing can be built on that cell")]
    NotBuildable,
    #[error("something already stands there")]
    Occupied,
    #[error("that would leave a spawnpoint with no route to an exit")]
    ClosesRoute,
    #[error("that would wall off an exit")]
    ClosesExit,
    #[error("the team has nothing there to upgrade or sell")]
    NoTower,
    #[error("the unit there has not entered yet")]
    NotThereYet,
    #[error("it is at its top tier")]
    TopTier,
    #[error("it cannot be sold")]
    NotForSale,
    #[error("that is outside the team's deploy area")]
    OutsideDeployArea,
    #[error("no card may be played there")]
    Closed,
    #[error("there is no earlier card to repeat")]
    NothingToRepeat,
    #[error("that card is not in the hand")]
    NotInHand,
    #[error("not enough {0}")]
    TooExpensive(sandtable_content::Id),
    #[error("that team is out of the match")]
    TeamOut,
    #[error("{0}")]
    Invalid(String),
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl World {
    pub(crate) fn drop_units(
        &mut self,
        rules: &Rules,
        arrival: Arrival,
        count: u32,
        spacing: f32,
    ) -> Result<(), Refusal> {
        if !rules.terrain.contains(arrival.at) {
            return Err(Refusal::OffMap);
        }
        if count as usize > limits::UNITS || !(0.0..=rules.terrain.size().max_element()).contains(&spacing) {
            return Err(format!(
                "the count must be at most {}, and the spacing from 0 to the size of the map",
                limits::UNITS
            )
            .into());
        }
        let columns = (f64::from(count).sqrt().ceil() as u32).max(1);
        let middle = Vec2::new((columns - 1) as f32, count.div_ceil(columns).saturating_sub(1) as f32) / 2.0;
        for index in 0..count {
            let offset = (Vec2::new((index % columns) as f32, (index / columns) as f32) - middle) * spacing;
            self.spawn(rules, Arrival { at: arrival.at + offset, ..arrival.clone() });
        }
        Ok(())
    }
}
