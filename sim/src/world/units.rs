//! The units on the map, in columns, in the order in which they entered.

use glam::Vec2;
use serde::Serialize;

use crate::{Team, Ticks, UnitId, UnitKind, UnitState, navigation::Waypoint, rules::UnitRule};

/// A unit, with the row that it was last seen in. Rows only ever move down, and seldom far.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Handle {
    pub id: UnitId,
    #[serde(skip)]
    row: u32,
}

/// What a unit's weapons want of its legs in this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Intent {
    /// Nothing: it heads for its goal.
    #[default]
    Travel,
    Chase(Vec2),
    Hold,
}

/// What a unit's statuses multiply in this tick.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Pace {
    pub speed: f32,
    pub attack_rate: f32,
}

impl Pace {
    pub(crate) const NORMAL: Self = Self { speed: 1.0, attack_rate: 1.0 };
}

macro_rules! columns {
    ($($(#[$doc:meta])* $vis:vis $name:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize)]
        pub struct Units {
            $($(#[$doc])* $vis $name: Vec<$type>,)*
        }

        struct Row {
            $($name: $type,)*
        }

        impl Units {
            fn push(&mut self, row: Row) {
                $(self.$name.push(row.$name);)*
            }

            /// `rows` must be in rising order.
            pub(crate) fn remove(&mut self, rows: &[usize]) {
                $(close_gaps(&mut self.$name, rows);)*
            }
        }
    };
}

columns! {
    pub id: UnitId,
    pub kind: UnitKind,
    pub team: Team,
    pub position: Vec2,
    /// Where it was a tick ago, for drawing the moments between.
    pub previous_position: Vec2,
    /// Tiles per second.
    pub velocity: Vec2,
    /// The way it last walked or attacked.
    pub facing: Vec2,
    pub radius: f32,
    pub health: f32,
    pub born: Ticks,
    pub intent: Intent,
    pub pace: Pace,
    pub(crate) waypoint: Waypoint,
    /// Ticks for which it still stands aside, touching no friend, to let one through a gap.
    pub(crate) giving_way: u8,
    /// The enemy that it is heading for, if its goal is the nearest enemy.
    pub(crate) quarry: Option<Handle>,
}

fn close_gaps<T: Copy>(column: &mut Vec<T>, gaps: &[usize]) {
    for (closed, &gap) in gaps.iter().enumerate() {
        let end = gaps.get(closed + 1).copied().unwrap_or(column.len());
        column.copy_within(gap + 1..end, gap - closed);
    }
    column.truncate(column.len() - gaps.len());
}

impl Units {
    pub fn len(&self) -> usize {
        self.id.len()
    }

    pub fn is_empty(&self) -> bool {
        self.id.is_empty()
    }

    pub(crate) fn add(&mut self, id: UnitId, arrival: super::Arrival, rule: &UnitRule, now: Ticks) -> usize {
        self.push(Row {
            id,
            kind: arrival.kind,
            team: arrival.team,
            position: arrival.at,
            previous_position: arrival.at,
            velocity: Vec2::ZERO,
            facing: Vec2::X,
            radius: rule.radius,
            health: rule.health,
            born: now,
            intent: Intent::Travel,
            pace: Pace::NORMAL,
            waypoint: Waypoint::default(),
            giving_way: 0,
            quarry: None,
        });
        self.len() - 1
    }

    /// A unit that was killed keeps its row until the end of the tick.
    pub fn is_alive(&self, row: usize) -> bool {
        self.health[row] > 0.0
    }

    pub fn row_of(&self, id: UnitId) -> Option<usize> {
        self.id.binary_search(&id).ok()
    }

    pub(crate) fn handle(&self, row: usize) -> Handle {
        Handle { id: self.id[row], row: row as u32 }
    }

    /// The unit's row, unless it has left. The handle remembers it for next time.
    #[inline]
    pub(crate) fn locate(&self, handle: &mut Handle) -> Option<usize> {
        if self.id.get(handle.row as usize) != Some(&handle.id) {
            let before = &self.id[..self.len().min(handle.row as usize)];
            let near = before.len().saturating_sub(16);
            let row = before[near..].iter().rposition(|&id| id == handle.id).map(|offset| near + offset);
            handle.row = row.or_else(|| self.row_of(handle.id))? as u32;
        }
        Some(handle.row as usize)
    }

    pub(crate) fn locate_living(&self, handle: &mut Option<Handle>) -> Option<usize> {
        self.locate(handle.as_mut()?).filter(|&row| self.is_alive(row))
    }

    pub fn state(&self, row: usize) -> UnitState {
        UnitState {
            id: self.id[row],
            kind: self.kind[row],
            team: self.team[row],
            at: self.position[row],
            radius: self.radius[row],
            health: self.health[row].max(0.0),
        }
    }
}
