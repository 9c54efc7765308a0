//! A copy of what collisions need of each unit, sorted by cell, so that neighbours on the map are neighbours in memory.

use std::f32::consts::SQRT_2;

use glam::Vec2;

use super::{
    Leaning, Slot,
    cells::{Bounds, Cells, FEW, Layout},
    lanes::LANES,
    manners::Manner,
};
use crate::{
    Rules,
    rules::{BodyRule, CollisionRule, MovementRule},
    threads::{self, parts},
    world::Units,
};

/// Bodies this close count as touching, so that a resting contact keeps its impulse.
pub(super) const SKIN: f32 = 0.02;
/// How far ahead a body foresees a collision. Faster bodies overlap first, and are then pushed apart.
const MAX_LOOKAHEAD: f32 = 0.5;
/// A cell's side, in mean reaches. A body that reaches up to half a cell is found the quickest.
const CELL_SIZE: f32 = 2.3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub inverse_mass: f32,
    pub restitution: f32,
    /// Two bodies may touch within the tick if they are nearer than the sum of their reaches.
    pub reach: f32,
    pub row: u32,
    pub last_slot: Slot,
    /// Its layer's bit, and that of the pinned or the free. 0 if it collides with nothing.
    pub is: u8,
    /// It touches a body whose bit is among these.
    pub meets: u8,
    pub manner: Manner,
    pub leaning: Leaning,
}

/// What a [`Body`] has from its kind.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Build {
    inverse_mass: f32,
    restitution: f32,
    /// Its `is` and `meets` on the ground, and in the air.
    layers: [[u8; 2]; 2],
    manner: Manner,
}

impl Build {
    pub fn of(body: Option<BodyRule>, movement: Option<MovementRule>) -> Self {
        const FREE: u8 = 1;
        const PINNED: u8 = 2;
        let Some(BodyRule { inverse_mass, restitution, .. }) = body else { return Self::default() };
        let is_pinned = inverse_mass == 0.0;
        let ground = if is_pinned { [PINNED, FREE] } else { [FREE, FREE | PINNED] };
        let layers = [ground, ground.map(|bits| bits << 2)];
        Self { inverse_mass, restitution, layers, manner: Manner::of(movement, is_pinned) }
    }
}

/// Copies the units of the rows from `first` on.
#[inline(never)]
fn copy(bodies: &mut [Body], first: usize, units: &Units, rules: &Rules, rule: &CollisionRule) {
    // With all columns cut to one length, no row needs a bounds test.
    let len = bodies.len();
    macro_rules! cut {
        ($($column:ident),*) => { $(let $column = &units.$column[first..][..len];)* };
    }
    cut!(position, previous_position, velocity, radius, kind, team, health, modifiers, waypoint, giving_way, slot, leaning);
    for (index, body) in bodies.iter_mut().enumerate() {
        let (kind, modifiers) = (&rules.units[kind[index]], &modifiers[index]);
        (body.position, body.velocity, body.row) = (position[index], velocity[index], (first + index) as u32);
        let collides = modifiers.has_body & (health[index] > 0.0) & !rule.passable.contains(team[index]);
        if !collides {
            (body.is, body.meets) = (0, 0);
            continue;
        }
        let Build { inverse_mass, restitution, ref layers, manner } = kind.build;
        let [is, meets] = layers[usize::from(modifiers.flying)];
        let step = at_least_length(velocity[index]) * rules.dt;
        let progress = || waypoint[index].is_on_a_route().then(|| position[index] - previous_position[index]);
        *body = Body {
            radius: radius[index],
            inverse_mass,
            restitution,
            reach: radius[index] + SKIN / 2.0 + if step < MAX_LOOKAHEAD { step } else { MAX_LOOKAHEAD },
            last_slot: slot[index],
            is,
            meets,
            manner: manner.now(velocity[index] * rules.dt, progress, giving_way[index] > 0),
            leaning: leaning[index],
            ..*body
        };
    }
}

/// Up to a twelfth too much, and quicker than a root.
#[inline(always)]
fn at_least_length(vector: Vec2) -> f32 {
    let Vec2 { x, y } = vector.abs();
    (x + y) * (SQRT_2 - 1.0) + (if x > y { x } else { y }) * (2.0 - SQRT_2)
}

/// What it takes to choose cells for some bodies.
#[derive(Default)]
struct Extent {
    bounds: Bounds,
    total_reach: f32,
    count: usize,
}

impl Extent {
    fn of(body: &Body) -> Self {
        Self { bounds: Bounds::default().with(body.position), total_reach: body.reach, count: 1 }
    }

    fn union(self, other: Self) -> Self {
        let (total_reach, count) = (self.total_reach + other.total_reach, self.count + other.count);
        Self { bounds: self.bounds.union(other.bounds), total_reach, count }
    }

    fn layout(&self) -> Layout {
        let cell_size = if self.count == 0 { 1.0 } else { CELL_SIZE * self.total_reach / self.count as f32 };
        Layout::new(self.bounds, cell_size, self.count)
    }
}

/// What a search reads of each body, in columns. They run on past the last, so that any body can begin a vector.
#[derive(Debug, Default)]
pub(super) struct Circles {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub reach: Vec<f32>,
    pub is: Vec<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Bodies {
    /// One for each unit, by slot.
    pub list: Vec<Body>,
    pub circles: Circles,
    /// Unused while there are few bodies, whose slots are their rows.
    cells: Cells,
    by_row: Vec<Body>,
    keys: Vec<u32>,
    row_in_slot: Vec<u32>,
}

impl Bodies {
    pub fn cells(&self) -> Option<&Cells> {
        (self.list.len() > FEW).then_some(&self.cells)
    }

    /// Gives each unit its slot for this tick.
    #[inline(never)]
    pub fn fill(&mut self, units: &mut Units, rules: &Rules, rule: &CollisionRule) {
        let (count, len) = (units.len(), threads::part_len(units.len()));
        self.list.resize(count, Body::default());
        if count > FEW {
            self.sort(units, rules, rule);
        } else {
            copy(&mut self.list, 0, units, rules, rule);
            units.slot.iter_mut().zip(0..).for_each(|(slot, row)| *slot = Slot(row));
        }
        let Circles { x, y, reach, is } = &mut self.circles;
        is.resize(count + LANES, 0);
        is[count..count + LANES].fill(0);
        let [x, y, reach] = [x, y, reach].map(|column| {
            column.resize(count + LANES, 0.0);
            parts(column, len)
        });
        let strips = parts(&mut self.list, len).zip(x.zip(y).zip(reach.zip(parts(is, len)))).enumerate();
        threads::for_each(strips, |(strip, (bodies, ((x, y), (reach, is))))| {
            if count > FEW {
                let rows = &self.row_in_slot[strip * len..];
                bodies.iter_mut().zip(rows).for_each(|(body, &row)| *body = self.by_row[row as usize]);
            }
            for (body, ((x, y), (reach, is))) in bodies.iter().zip(x.iter_mut().zip(y).zip(reach.iter_mut().zip(is))) {
                (*x, *y, *reach, *is) = (body.position.x, body.position.y, body.reach, body.is.into());
            }
        });
    }

    fn sort(&mut self, units: &mut Units, rules: &Rules, rule: &CollisionRule) {
        let len = threads::part_len(units.len());
        self.by_row.resize(units.len(), Body::default());
        let measure = |(part, bodies): (usize, &mut [Body])| {
            copy(bodies, part * len, units, rules, rule);
            bodies.iter().filter(|body| body.is != 0).map(Extent::of).fold(Extent::default(), Extent::union)
        };
        let layout = threads::map_reduce(parts(&mut self.by_row, len).enumerate(), measure, Extent::union).layout();
        self.keys.resize(units.len(), 0);
        threads::for_each(parts(&mut self.keys, len).zip(self.by_row.chunks(len)), |(keys, bodies)| {
            for (key, body) in keys.iter_mut().zip(bodies) {
                *key = if body.is == 0 { layout.key_apart() } else { layout.key(body.position) };
            }
        });
        self.row_in_slot.resize(units.len(), 0);
        self.cells.layout = layout;
        let (slots, rows) = (&mut units.slot[..], &mut self.row_in_slot[..]);
        self.cells.sort(&self.keys, |row, slot| (slots[row], rows[slot as usize]) = (Slot(slot), row as u32));
    }
}
