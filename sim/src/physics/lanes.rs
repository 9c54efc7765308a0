//! Eight values side by side. The number is the same on every CPU, which only decides how many instructions it takes.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::{Level, f32x8, f64x4, mask32x8, prelude::*, u32x8};
use glam::Vec2;

use crate::keys::set_bits;

pub(super) const LANES: usize = 8;

/// A set of vector instructions. By default, the widest that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(pub(super) Level);

impl Default for Vectors {
    fn default() -> Self {
        Self(Level::new())
    }
}

impl Vectors {
    /// Every set that this CPU can run, the narrowest first. Some may come twice.
    pub fn available() -> Vec<Self> {
        let mut levels = vec![Level::baseline()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend(
            [Level::new().as_sse4_2().map(Level::Sse4_2), Level::new().as_avx2().map(Level::Avx2)]
                .into_iter()
                .flatten(),
        );
        levels.into_iter().map(Self).chain([Self::default()]).collect()
    }
}

/// `first`, `first + 1` and so on.
#[inline(always)]
pub(super) fn counting<S: Simd>(simd: S, first: usize) -> u32x8<S> {
    u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first as u32
}

/// The numbers of the lanes that are set.
#[inline(always)]
pub(super) fn set_lanes<S: Simd>(mask: mask32x8<S>) -> impl Iterator<Item = usize> {
    set_bits(mask.to_bitmask())
}

/// `max` would leave the sign of a zero to the CPU.
#[inline(always)]
pub(super) fn larger<S: Simd>(a: f32x8<S>, b: impl SimdInto<f32x8<S>, S>) -> f32x8<S> {
    let b = b.simd_into(a.simd);
    a.simd_gt(b).select(a, b)
}

#[inline(always)]
pub(super) fn smaller<S: Simd>(a: f32x8<S>, b: impl SimdInto<f32x8<S>, S>) -> f32x8<S> {
    let b = b.simd_into(a.simd);
    a.simd_lt(b).select(a, b)
}

/// A point or a velocity as one 64-bit value, so that it takes one instruction to load or store.
pub(super) type Packed = f64;

#[inline(always)]
pub(super) fn pack(value: Vec2) -> Packed {
    bytemuck::cast(value.to_array())
}

#[inline(always)]
pub(super) fn unpack(value: Packed) -> Vec2 {
    Vec2::from_array(bytemuck::cast(value))
}

/// Each x and y of a column, in turn.
#[inline(always)]
pub(super) fn components(column: &mut [Packed]) -> &mut [f32] {
    bytemuck::cast_slice_mut(column)
}

/// A point or a velocity for each lane.
#[derive(Clone, Copy)]
pub(super) struct Vec2s<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
}

impl<S: Simd> Vec2s<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y]: &[[f32; LANES]; 2]) -> Self {
        Self { x: f32x8::load_array_ref(simd, x), y: f32x8::load_array_ref(simd, y) }
    }

    #[inline(always)]
    pub fn to_arrays(self) -> [[f32; LANES]; 2] {
        [self.x.to_array(), self.y.to_array()]
    }

    #[inline(always)]
    pub fn from_fn(simd: S, value: impl Fn(usize) -> Packed) -> Self {
        let low = f64x4::load_array(simd, [value(0), value(1), value(2), value(3)]);
        let high = f64x4::load_array(simd, [value(4), value(5), value(6), value(7)]);
        let (x, y) = low.bitcast::<f32x8<S>>().deinterleave(high.bitcast::<f32x8<S>>());
        Self { x, y }
    }

    #[inline(always)]
    pub fn gather(simd: S, column: &[Packed], places: &[u32; LANES]) -> Self {
        Self::from_fn(
            simd,
            #[inline(always)]
            |lane| column[places[lane] as usize],
        )
    }

    #[inline(always)]
    pub fn scatter(self, column: &mut [Packed], places: &[u32; LANES]) {
        let (low, high) = self.x.interleave(self.y);
        let halves = [low.bitcast::<f64x4<S>>().to_array(), high.bitcast::<f64x4<S>>().to_array()];
        for (&place, &value) in places.iter().zip(halves.as_flattened()) {
            column[place as usize] = value;
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> f32x8<S> {
        self.x * other.y - self.y * other.x
    }
}

impl<S: Simd> Add for Vec2s<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vec2s<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vec2s<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl<S: Simd> Div<f32x8<S>> for Vec2s<S> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: f32x8<S>) -> Self {
        Self { x: self.x / divisor, y: self.y / divisor }
    }
}
