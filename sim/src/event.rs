//! What happened in a tick, for logs, panels and flashes.

use glam::Vec2;
use sandtable_content::defs::Color;
use serde_json::{Value, json};

use crate::{CardKind, Refusal, Rules, Team, Ticks, UnitId, UnitKind};

/// A unit at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitState {
    pub id: UnitId,
    pub kind: UnitKind,
    pub team: Team,
    pub at: Vec2,
    pub radius: f32,
    pub health: f32,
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
    Refused(Refusal),
    End {
        winner: Option<Team>,
    },
    /// An attack without a shot. It is drawn, but not logged.
    Strike {
        team: Team,
        from: Vec2,
        to: Vec2,
    },
    /// An area effect. It is drawn, but not logged.
    Blast {
        at: Vec2,
        radius: f32,
        color: Color,
    },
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
        json!({
            "id": self.id,
            "kind": rules.units.id(self.kind),
            "team": rules.teams.id(self.team),
            "x": widen(self.at.x),
            "y": widen(self.at.y),
            "radius": widen(self.radius),
            "hp": json_number(widen(self.health)),
        })
    }
}

impl Event {
    /// The event as a line of the log, unless it is only for drawing.
    pub fn to_json(&self, tick: Ticks, rules: &Rules) -> Option<Value> {
        let (name, details) = match self {
            Self::Spawn(unit) => ("spawn", unit.to_json(rules)),
            Self::Death(unit) => ("death", unit.to_json(rules)),
            Self::Exit(unit) => ("exit", unit.to_json(rules)),
            Self::Wave { number } => ("wave", json!({"number": number})),
            Self::Play { team, card, at } => (
                "play",
                json!({"team": rules.teams.id(*team), "card": rules.cards.id(*card), "x": widen(at.x), "y": widen(at.y)}),
            ),
            Self::Refused(refusal) => ("refused", json!({"reason": refusal.to_string()})),
            Self::End { winner } => ("end", json!({"winner": winner.map(|team| rules.teams.id(team))})),
            Self::Strike { .. } | Self::Blast { .. } => return None,
        };
        let mut line = json!({"tick": tick, "event": name});
        line.as_object_mut()?.extend(details.as_object()?.clone());
        Some(line)
    }
}
