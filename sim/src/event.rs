//! What happened in a tick, for logs, panels and flashes.

use glam::Vec2;
use sandtable_content::defs::Color;
use serde_json::{Value, json};

use crate::{CardKind, Command, Refusal, ResourceKind, Rules, Team, Ticks, UnitId, UnitKind, graph::GraphEvent};

/// A unit at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitState {
    pub id: UnitId,
    pub kind: UnitKind,
    pub team: Team,
    pub at: Vec2,
    pub radius: f32,
    pub health: f32,
    pub shield: f32,
    pub upgrades: u8,
}

/// What an effect comes from, however long ago that was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Author {
    Unit(UnitKind),
    Card(CardKind),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A unit's first tick, and its place before any push.
    Spawn(UnitState),
    Death(UnitState),
    /// A unit left by an exit.
    Exit(UnitState),
    Wave {
        number: u32,
    },
    Play {
        team: Team,
        card: CardKind,
        at: Vec2,
    },
    /// A unit was replaced by another form, which enters in the next tick.
    Transform(UnitState),
    /// A unit has reached its next tier.
    Upgrade(UnitState),
    Sell(UnitState),
    /// A hero took a pickup, or filled it.
    Pickup(UnitState),
    /// A digger came up.
    Surface(UnitState),
    /// One step of a death is about to run.
    DeathStep {
        unit: UnitState,
        step: DeathStep,
    },
    Grant {
        team: Team,
        resource: ResourceKind,
        amount: f64,
    },
    Graph(GraphEvent),
    /// A block's output came on or went off.
    Signal(crate::logic::Signal),
    Flag {
        flag: crate::FlagKind,
        value: bool,
    },
    /// A message block showed its text.
    Message(crate::Block),
    /// Power has gone round a loop through this block again and again, and has not settled.
    Oscillation(crate::Block),
    /// A hero entered a room for the first time.
    Room(crate::Room),
    Refused(Box<(Command, Refusal)>),
    End {
        winner: Option<Team>,
    },
    /// Health or shield was lost. It is counted, but not logged.
    Hurt {
        by: (Team, Author),
        victim: (Team, UnitKind),
        at: Vec2,
        amount: f32,
        kills: bool,
    },
    /// An attack without a shot. It is drawn, but not logged.
    Strike {
        color: Color,
        from: Vec2,
        to: Vec2,
    },
    /// A sound effect. It is heard, but not logged.
    Sound(std::sync::Arc<sandtable_content::defs::PlaySound>),
    /// An area effect. It is drawn, but not logged.
    Blast {
        at: Vec2,
        radius: f32,
        color: Color,
    },
}

/// What a death does, in the order in which it does it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DeathStep {
    OwnerGrant = 1,
    Blast,
    Spawn,
    /// Zones, and any effect that is of no other step.
    Zone,
    OpponentGrant,
    Projectile,
    Curse,
}

impl Event {
    /// The unit that the event is about.
    pub fn unit(&self) -> Option<&UnitState> {
        match self {
            Self::Spawn(unit)
            | Self::Death(unit)
            | Self::Exit(unit)
            | Self::Transform(unit)
            | Self::Upgrade(unit)
            | Self::Sell(unit)
            | Self::Pickup(unit)
            | Self::Surface(unit)
            | Self::DeathStep { unit, .. } => Some(unit),
            _ => None,
        }
    }

    pub fn is_logged(&self) -> bool {
        !matches!(self, Self::Hurt { .. } | Self::Strike { .. } | Self::Blast { .. } | Self::Sound(_))
    }
}

/// Widens by way of the shortest decimal, so that 0.35 does not print as 0.3499999940395355.
pub(crate) fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}

/// A whole number prints without a fraction.
pub(crate) fn json_number(number: f64) -> Value {
    sandtable_content::fields::tidy(number.into())
}

impl UnitState {
    pub fn to_json(&self, rules: &Rules) -> Value {
        let mut fields = json!({
            "id": self.id,
            "kind": rules.project.kind_of(rules.units.id(self.kind)),
            "team": rules.teams.id(self.team),
            "x": widen(self.at.x),
            "y": widen(self.at.y),
            "radius": widen(self.radius),
            "hp": json_number(widen(self.health)),
        });
        if self.shield > 0.0 {
            fields["shield"] = json_number(widen(self.shield));
        }
        if rules.units[self.kind].is_traded() {
            fields["tier"] = (self.upgrades + 1).into();
        }
        fields
    }
}

impl Event {
    /// The event as a line of the log, unless it is only for drawing.
    pub fn to_json(&self, tick: Ticks, rules: &Rules) -> Option<Value> {
        let (name, details) = match self {
            Self::Spawn(unit) => ("spawn", unit.to_json(rules)),
            Self::Death(unit) => ("death", unit.to_json(rules)),
            Self::Exit(unit) => ("exit", unit.to_json(rules)),
            Self::Transform(unit) => ("transform", unit.to_json(rules)),
            Self::Upgrade(unit) => ("upgrade", unit.to_json(rules)),
            Self::Pickup(unit) => ("pickup", unit.to_json(rules)),
            Self::Sell(unit) => ("sell", unit.to_json(rules)),
            Self::Surface(unit) => ("surface", unit.to_json(rules)),
            Self::DeathStep { unit, step } => ("death_step", json!({"id": unit.id, "step": *step as u8, "does": step})),
            Self::Grant { team, resource, amount } => (
                "grant",
                json!({"team": rules.teams.id(*team), "resource": rules.resources.id(*resource), "amount": json_number(*amount)}),
            ),
            Self::Wave { number } => ("wave", json!({"number": number})),
            Self::Play { team, card, at } => (
                "play",
                json!({"team": rules.teams.id(*team), "card": rules.cards.id(*card), "x": widen(at.x), "y": widen(at.y)}),
            ),
            Self::Graph(event) => event.to_json(rules),
            Self::Signal(signal) => ("signal", signal.to_json(rules)),
            Self::Flag { flag, value } => ("flag", json!({"name": rules.flags.id(*flag), "value": value})),
            Self::Message(block) => ("message", json!({"text": rules.logic.message(*block)})),
            Self::Oscillation(block) => {
                ("oscillation", json!({"block": rules.logic.blocks.id(*block), "name": rules.describe_block(*block)}))
            }
            Self::Room(room) => {
                ("room", json!({"region": rules.logic.rooms.id(*room), "name": rules.logic.rooms[*room].name}))
            }
            Self::Refused(refused) => {
                ("refused", json!({"reason": refused.1.to_string(), "command": refused.0.to_json(tick)}))
            }
            Self::End { winner } => ("end", json!({"winner": winner.map(|team| rules.teams.id(team))})),
            Self::Hurt { .. } | Self::Strike { .. } | Self::Blast { .. } | Self::Sound(_) => return None,
        };
        let mut line = json!({"tick": tick, "event": name});
        line.as_object_mut()?.extend(details.as_object()?.clone());
        Some(line)
    }
}
