//! Contacts in fours that share no body, so that vector instructions can solve each four at once.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::contacts::{Body, Contact};

/// A colour holds contacts that share no body. The contacts of a body that has more go one to a batch.
const COLOURS: usize = u64::BITS as usize;

/// A point or a velocity for each of four lanes: x, y, x, y, twice.
#[derive(Clone, Copy, Debug, Default)]
struct Pairs([Vec4; 2]);

impl Pairs {
    #[inline(always)]
    fn gather(column: &[Vec2], rows: &[u32; 4]) -> Self {
        let pair = |lane: usize| Vec4::from((column[rows[lane] as usize], column[rows[lane + 1] as usize]));
        Self([pair(0), pair(2)])
    }

    #[inline(always)]
    fn scatter(self, column: &mut [Vec2], rows: &[u32; 4]) {
        let Self([low, high]) = self;
        for (&row, value) in rows.iter().zip([low.xy(), low.zw(), high.xy(), high.zw()]) {
            column[row as usize] = value;
        }
    }

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        Self([combine(self.0[0], other.0[0]), combine(self.0[1], other.0[1])])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Vec4 {
        let Self([low, high]) = self.zip(other, |a, b| a * b);
        Vec4::new(low.x, low.z, high.x, high.z) + Vec4::new(low.y, low.w, high.y, high.w)
    }

    #[inline(always)]
    fn scaled(self, factors: Vec4) -> Self {
        self.zip(Self([factors.xxyy(), factors.zzww()]), |a, b| a * b)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Batch {
    rows: [[u32; 4]; 2],
    normal: Pairs,
    inverse_masses: [Vec4; 2],
    pub effective_mass: Vec4,
    first_gap: Vec4,
    pub gap: Vec4,
    pub impulse: Vec4,
    pub total_impulse: Vec4,
}

impl Batch {
    fn new(four: [&Contact; 4], bodies: &[Body]) -> Self {
        let rows = [0, 1].map(|side| four.map(|contact| contact.rows[side]));
        let inverse_masses = rows.map(|rows| Vec4::from(rows.map(|row| bodies[row as usize].inverse_mass)));
        let gap = four.map(|contact| contact.gap).into();
        Self {
            rows,
            normal: Pairs([0, 2].map(|lane| (four[lane].normal, four[lane + 1].normal).into())),
            inverse_masses,
            effective_mass: Vec4::ONE / (inverse_masses[0] + inverse_masses[1]),
            first_gap: gap,
            gap,
            impulse: four.map(|contact| contact.impulse).into(),
            total_impulse: Vec4::ZERO,
        }
    }

    #[inline(always)]
    pub fn measure_gap(&mut self, moved: &[Vec2]) {
        let [a, b] = [Pairs::gather(moved, &self.rows[0]), Pairs::gather(moved, &self.rows[1])];
        self.gap = self.first_gap + b.zip(a, |b, a| b - a).dot(self.normal);
    }

    /// Passes between each pair the impulse that `choose` gives for its closing speed, and returns it.
    #[inline(always)]
    pub fn push(&self, velocity: &mut [Vec2], choose: impl FnOnce(Vec4) -> Vec4) -> Vec4 {
        let [a, b] = [Pairs::gather(velocity, &self.rows[0]), Pairs::gather(velocity, &self.rows[1])];
        let impulse = choose(a.zip(b, |a, b| a - b).dot(self.normal));
        let change = |side: usize| self.normal.scaled(impulse * self.inverse_masses[side]);
        a.zip(change(0), |a, change| a - change).scatter(velocity, &self.rows[0]);
        b.zip(change(1), |b, change| b + change).scatter(velocity, &self.rows[1]);
        impulse
    }
}

#[derive(Debug, Default)]
pub(super) struct Batches {
    pub list: Vec<Batch>,
    /// The contacts in each batch. A spare lane repeats the first, and so writes the same results again.
    members: Vec<[u32; 4]>,
    by_colour: Vec<Vec<u32>>,
    /// A bit for each colour in which a row has a contact.
    colours_of_row: Vec<u64>,
}

impl Batches {
    #[inline(never)]
    pub fn fill(&mut self, contacts: &[Contact], bodies: &[Body]) {
        self.by_colour.resize_with(COLOURS + 1, Vec::new);
        self.colours_of_row.clear();
        self.colours_of_row.resize(bodies.len(), 0);
        let mut colours = 0;
        for (index, contact) in (0..).zip(contacts) {
            let [a, b] = contact.rows.map(|row| row as usize);
            let taken = self.colours_of_row[a] | self.colours_of_row[b];
            let first_free = !taken & taken.wrapping_add(1);
            // Nothing moves a pinned body, so any number of lanes may share it.
            for row in [a, b] {
                self.colours_of_row[row] |= if bodies[row].inverse_mass > 0.0 { first_free } else { 0 };
            }
            self.by_colour[taken.trailing_ones() as usize].push(index);
            colours = colours.max(taken.trailing_ones() as usize + 1);
        }
        self.members.clear();
        for (colour, members) in self.by_colour[..colours].iter_mut().enumerate() {
            let fours = members.chunks(if colour < COLOURS { 4 } else { 1 });
            self.members.extend(fours.map(|some| [0, 1, 2, 3].map(|lane| *some.get(lane).unwrap_or(&some[0]))));
            members.clear();
        }
        self.list.clear();
        let batch = |four: &[u32; 4]| Batch::new(four.map(|index| &contacts[index as usize]), bodies);
        self.list.extend(self.members.iter().map(batch));
    }

    pub fn store_impulses(&self, contacts: &mut [Contact]) {
        for (batch, four) in self.list.iter().zip(&self.members) {
            for (lane, &index) in four.iter().enumerate() {
                let contact = &mut contacts[index as usize];
                (contact.impulse, contact.total_impulse) = (batch.impulse[lane], batch.total_impulse[lane]);
            }
        }
    }
}
