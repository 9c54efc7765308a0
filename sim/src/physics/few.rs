//! Finds the pairs among few bodies by testing them all.
//!
//! That is so quick that it is done in every tick, in place of berths, and says whether the pairs are still the same.

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;

use super::{bodies::Body, cells::FEW, contacts::ContactList, lanes::LANES, pairs::Eight};
use crate::keys::set_bits;

/// For each body, a bit for each that is within reach of it. Only those of later bodies count.
#[derive(Debug)]
pub(super) struct Neighbours([u64; FEW]);

impl Default for Neighbours {
    fn default() -> Self {
        Self([0; FEW])
    }
}

impl Neighbours {
    /// Says whether any has changed.
    #[simd]
    #[inline(never)]
    pub fn update<S: Simd>(&mut self, simd: S, bodies: &[Body]) -> bool {
        let mut near = [[0u8; FEW / LANES]; FEW];
        for (block, some) in (0..FEW / LANES).zip(bodies.chunks(LANES)) {
            // A spare lane is nowhere.
            let mut columns = [[f32::NAN; LANES]; 3];
            for (lane, body) in (0..LANES).zip(some) {
                [columns[0][lane], columns[1][lane], columns[2][lane]] = [body.position.x, body.position.y, body.reach];
            }
            let eight = Eight(columns.map(|column| f32x8::load_array(simd, column)));
            for (near, body) in near.iter_mut().zip(&bodies[..block * LANES + some.len() - 1]) {
                near[block] = eight.within_reach(body).to_bitmask() as u8;
            }
        }
        let rows = self.0.iter_mut().zip(&near).take(bodies.len());
        let change = |(known, near): (&mut u64, &[u8; 8])| std::mem::replace(known, u64::from_le_bytes(*near)) ^ *known;
        rows.map(change).fold(0, |any, change| any | change) != 0
    }

    pub fn list(&self, bodies: &[Body], list: &mut ContactList) {
        list.finders.clear();
        list.others.clear();
        for (slot, ((body, near), end)) in bodies.iter().zip(&self.0).zip(&mut list.starts[1..]).enumerate() {
            for other in set_bits(near & (!1 << slot)).filter(|&other| bodies[other].is & body.meets != 0) {
                list.finders.push(slot as u32);
                list.others.push(other as u32);
            }
            *end = list.finders.len() as u32;
        }
        list.others.extend([0; LANES]);
    }
}
