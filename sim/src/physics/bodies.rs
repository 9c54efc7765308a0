//! A copy of what collisions need of each unit, sorted by cell, so that neighbours on the map are neighbours in memory.

use std::f32::consts::SQRT_2;

use fearless_simd::Simd;
use glam::Vec2;

use super::{
    Berth, Contacts, Leaning, Slot,
    cells::{Bounds, Cells, FEW, Layout},
    few::Neighbours,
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

impl Body {
    /// How far it foresees a collision.
    pub fn lookahead(&self) -> f32 {
        self.reach - self.radius - SKIN / 2.0
    }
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

/// Copies the units of the rows from `first` on, and says whether the berth of any no longer `fits` it.
#[inline(never)]
fn copy(
    bodies: &mut [Body],
    first: usize,
    units: &Units,
    rules: &Rules,
    rule: &CollisionRule,
    fits: impl Fn(&Berth, &Body) -> bool,
) -> bool {
    // With all columns cut to one length, no row needs a bounds test.
    let len = bodies.len();
    macro_rules! cut {
        ($($column:ident),*) => { $(let $column = &units.$column[first..][..len];)* };
    }
    cut!(
        position,
        previous_position,
        velocity,
        radius,
        kind,
        team,
        health,
        modifiers,
        waypoint,
        giving_way,
        slot,
        leaning,
        berth
    );
    let mut has_strayed = false;
    for (index, body) in bodies.iter_mut().enumerate() {
        let (kind, modifiers) = (&rules.units[kind[index]], &modifiers[index]);
        (body.position, body.velocity, body.row) = (position[index], velocity[index], (first + index) as u32);
        let collides = modifiers.has_body & (health[index] > 0.0) & !rule.passable.contains(team[index]);
        if !collides {
            (body.is, body.meets, body.manner, body.radius, body.reach, body.leaning) = Default::default();
            has_strayed |= !fits(&berth[index], body);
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
        has_strayed |= !fits(&berth[index], body);
    }
    has_strayed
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
    /// Used while there are few bodies, whose slots are their rows. The rest is used while there are many.
    pub neighbours: Neighbours,
    pub circles: Circles,
    cells: Cells,
    by_row: Vec<Body>,
    keys: Vec<u32>,
    row_in_slot: Vec<u32>,
}

impl Bodies {
    pub fn cells(&self) -> Option<&Cells> {
        (self.list.len() > FEW).then_some(&self.cells)
    }

    /// Copies the units into their slots, and says whether their pairs must be listed anew.
    /// In that case each has a new slot and a new berth. `last` are the contacts of the last tick.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        units: &mut Units,
        rules: &Rules,
        rule: &CollisionRule,
        last: &mut Contacts,
    ) -> bool {
        let (count, len) = (units.len(), threads::part_len(units.len()));
        let has_another_count = last.slots as usize != count;
        self.list.resize(count, Body::default());
        if count <= FEW {
            let has_changed = copy(&mut self.list, 0, units, rules, rule, Berth::is_for) | has_another_count;
            if has_changed {
                units.berth.iter_mut().zip(&self.list).for_each(|(berth, body)| *berth = Berth::anywhere(body));
                units.slot.iter_mut().zip(0..).for_each(|(slot, row)| *slot = Slot(row));
            }
            return self.neighbours.update(simd, &self.list) | has_changed;
        }
        self.by_row.resize(count, Body::default());
        let copy_part = |(part, bodies)| copy(bodies, part * len, units, rules, rule, Berth::holds);
        let has_strayed =
            threads::map_reduce(parts(&mut self.by_row, len).enumerate(), copy_part, |a, b| a | b) | has_another_count;
        if has_strayed {
            self.sort(units, last.savings.note_search());
        } else {
            self.arrange(units);
            last.savings.note_spared_search();
        }
        has_strayed
    }

    /// Gives each unit a new berth and a new slot, and makes the bodies ready to be searched.
    #[inline(never)]
    fn sort(&mut self, units: &mut Units, are_berths_wide: bool) {
        let (count, len) = (units.len(), threads::part_len(units.len()));
        let settle = |(bodies, berths): (&mut [Body], &mut [Berth])| {
            bodies.iter_mut().zip(berths).for_each(|(body, berth)| *berth = Berth::give(body, are_berths_wide));
            bodies.iter().filter(|body| body.is != 0).map(Extent::of).fold(Extent::default(), Extent::union)
        };
        let columns = parts(&mut self.by_row, len).zip(parts(&mut units.berth, len));
        let layout = threads::map_reduce(columns, settle, Extent::union).layout();
        self.sort_by_cell(&mut units.slot, layout);
        let Circles { x, y, reach, is } = &mut self.circles;
        is.resize(count + LANES, 0);
        is[count..count + LANES].fill(0);
        let [x, y, reach] = [x, y, reach].map(|column| {
            column.resize(count + LANES, 0.0);
            parts(column, len)
        });
        let strips = parts(&mut self.list, len).zip(x.zip(y).zip(reach.zip(parts(is, len)))).enumerate();
        threads::for_each(strips, |(strip, (bodies, ((x, y), (reach, is))))| {
            gather(bodies, &self.by_row, &self.row_in_slot[strip * len..]);
            for (body, ((x, y), (reach, is))) in bodies.iter().zip(x.iter_mut().zip(y).zip(reach.iter_mut().zip(is))) {
                (*x, *y, *reach, *is) = (body.position.x, body.position.y, body.reach, body.is.into());
            }
        });
    }

    fn sort_by_cell(&mut self, slots: &mut [Slot], layout: Layout) {
        let len = threads::part_len(slots.len());
        self.keys.resize(slots.len(), 0);
        threads::for_each(parts(&mut self.keys, len).zip(self.by_row.chunks(len)), |(keys, bodies)| {
            for (key, body) in keys.iter_mut().zip(bodies) {
                *key = if body.is == 0 { layout.key_apart() } else { layout.key(body.position) };
            }
        });
        self.row_in_slot.resize(slots.len(), 0);
        self.cells.layout = layout;
        let rows = &mut self.row_in_slot[..];
        self.cells.sort(&self.keys, |row, slot| (slots[row], rows[slot as usize]) = (Slot(slot), row as u32));
    }

    /// Puts the bodies in the slots that they had in the last tick.
    #[inline(never)]
    fn arrange(&mut self, units: &Units) {
        // A copy of the world has only the units to go by.
        if self.row_in_slot.is_empty() {
            self.row_in_slot.resize(units.len(), 0);
            units.slot.iter().zip(0..).for_each(|(slot, row)| self.row_in_slot[slot.0 as usize] = row);
        }
        let len = threads::part_len(units.len());
        let strips = parts(&mut self.list, len).zip(self.row_in_slot.chunks(len));
        threads::for_each(strips, |(bodies, rows)| gather(bodies, &self.by_row, rows));
    }
}

fn gather(bodies: &mut [Body], by_row: &[Body], rows: &[u32]) {
    bodies.iter_mut().zip(rows).for_each(|(body, &row)| *body = by_row[row as usize]);
}
