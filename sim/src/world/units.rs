//! The units on the map, in columns, in the order in which they entered.

use glam::Vec2;
use sandtable_content::defs::{self, Presence};
use serde::Serialize;

use crate::{
    Rules, Team, Ticks, UnitId, UnitKind, UnitState,
    navigation::Waypoint,
    physics::{Berth, Leaning, Slot},
    rules::UnitRule,
};

/// A unit, with the row that it was last seen in. Rows only ever move down, and seldom far.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Handle {
    pub id: UnitId,
    #[serde(skip)]
    row: u32,
}

impl Handle {
    pub(super) fn last_row(self) -> usize {
        self.row as usize
    }
}

/// What a unit's weapons want of its legs in this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Intent {
    /// Nothing: it heads for its goal.
    #[default]
    Travel,
    Chase(Vec2),
    /// A dart along this heading, in the middle of an attack.
    Lunge(Vec2),
    Hold,
}

/// What a unit's weapons did in this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Engagement {
    #[default]
    NoTarget,
    HasTarget,
    Attacking,
}

/// How a unit is in this tick: its kind's nature, changed by its statuses and by whatever is moving it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Modifiers {
    pub speed: f32,
    pub attack_rate: f32,
    pub spawn_rate: f32,
    pub presence: Presence,
    pub flying: bool,
    pub is_stunned: bool,
    pub strikes_at_once: bool,
    pub(crate) has_body: bool,
    pub(crate) meets_walls: bool,
    pub(crate) is_rider: bool,
}

impl Modifiers {
    pub(crate) fn of(unit: &defs::Unit) -> Self {
        let is_untouchable = unit.health.0 as f32 == 0.0 || unit.pickup.is_some();
        Self {
            speed: 1.0,
            attack_rate: 1.0,
            spawn_rate: 1.0,
            presence: if is_untouchable { Presence::Untouchable } else { Presence::InSight },
            flying: unit.flying,
            is_stunned: false,
            strikes_at_once: false,
            // One that fits in the cell which it blocks is a wall and no more, so that any unit fits through a maze.
            has_body: unit.body.is_some() && !(unit.blocks_routes() && unit.radius.0 as f32 <= 0.5),
            meets_walls: true,
            is_rider: false,
        }
    }

    /// A unit that is not in plain sight does not collide.
    pub(crate) fn fade_to(&mut self, presence: Presence) {
        self.presence = self.presence.max(presence);
        self.has_body &= presence == Presence::InSight;
    }
}

/// What a unit has from whatever made it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Lineage {
    pub level: u8,
    pub is_clone: bool,
    /// The fight that spawned it, or its maker.
    pub fight: Option<crate::Block>,
}

impl Lineage {
    pub(crate) fn at_level(level: u8) -> Self {
        Self { level, is_clone: false, fight: None }
    }

    /// Full health and shield. A bomb and a clone have 1 HP, and a clone's shield is at most 1.
    pub(crate) fn vitals(self, rules: &Rules, rule: &UnitRule) -> [f32; 2] {
        let scale = rules.scale(rule.health_growth, self.level);
        let [health, shield] = [rule.health, rule.shield].map(|amount| scale.apply(amount));
        if self.is_clone { [1.0, shield.min(1.0)] } else { [if health > 0.0 { health } else { 1.0 }, shield] }
    }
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
    pub full_health: f32,
    pub shield: f32,
    pub lineage: Lineage,
    /// Its tier, counted from 0.
    pub upgrades: u8,
    /// When it has deployed. It acts from the tick before, which is the one in which its timer ends.
    pub ready: Ticks,
    /// Before this tick something else has hold of it, and it neither walks nor attacks.
    pub(crate) held_until: Ticks,
    pub intent: Intent,
    pub engagement: Engagement,
    pub modifiers: Modifiers,
    pub(crate) waypoint: Waypoint,
    /// Ticks for which it still stands aside, touching no friend, to let one through a gap.
    pub(crate) giving_way: u8,
    /// By which the solver finds its contacts of the last tick.
    pub(crate) slot: Slot,
    pub(crate) berth: Berth,
    pub(crate) leaning: Leaning,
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

    pub(crate) fn all_pairs(&self) -> u64 {
        self.len() as u64 * self.len().saturating_sub(1) as u64 / 2
    }

    pub(crate) fn add(&mut self, id: UnitId, arrival: &super::Arrival, rules: &Rules, now: Ticks) -> usize {
        let rule = &rules.units[arrival.kind];
        let [full_health, shield] = arrival.lineage.vitals(rules, rule);
        self.push(Row {
            id,
            kind: arrival.kind,
            team: arrival.team,
            position: arrival.at,
            previous_position: arrival.at,
            velocity: Vec2::ZERO,
            facing: Vec2::X,
            radius: rule.radius,
            health: arrival.health.map_or(full_health, |health| health.min(full_health)),
            full_health,
            shield,
            lineage: arrival.lineage,
            upgrades: arrival.upgrades.min(rule.tiers.len() as u8 - 1),
            ready: now + arrival.deploy_time.unwrap_or(rule.deploy_time),
            held_until: Ticks(0),
            intent: Intent::Travel,
            engagement: Engagement::NoTarget,
            modifiers: rule.nature,
            waypoint: Waypoint::default(),
            giving_way: 0,
            slot: Slot::default(),
            berth: Berth::default(),
            leaning: Leaning::default(),
            quarry: None,
        });
        self.len() - 1
    }

    /// A unit that was killed keeps its row until the end of the tick.
    pub fn is_alive(&self, row: usize) -> bool {
        self.health[row] > 0.0
    }

    pub fn is_deployed(&self, row: usize, now: Ticks) -> bool {
        now + Ticks(1) >= self.ready[row]
    }

    pub(crate) fn collides(&self, row: usize) -> bool {
        self.modifiers[row].has_body && self.is_alive(row)
    }

    /// From edge to edge.
    pub(crate) fn gap(&self, a: usize, b: usize) -> f32 {
        self.position[a].distance(self.position[b]) - self.radius[a] - self.radius[b]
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
            // One that has left is given the first row, below which there is nowhere to look again.
            handle.row = self.row_below(*handle).unwrap_or(0) as u32;
            self.id.get(handle.row as usize).filter(|&&id| id == handle.id)?;
        }
        Some(handle.row as usize)
    }

    #[cold]
    fn row_below(&self, handle: Handle) -> Option<usize> {
        let before = &self.id[..self.len().min(handle.row as usize)];
        let near = before.len().saturating_sub(16);
        let row = before[near..].iter().rposition(|&id| id == handle.id).map(|offset| near + offset);
        row.or_else(|| before[..near].binary_search(&handle.id).ok())
    }

    /// The row of a living unit, for a handle that is not worth updating.
    pub(crate) fn living(&self, mut handle: Option<Handle>) -> Option<usize> {
        self.locate_living(&mut handle)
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
            shield: self.shield[row],
            upgrades: self.upgrades[row],
        }
    }
}
