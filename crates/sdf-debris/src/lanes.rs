//! Four numbers at once, with only the operations that give the same bits on every platform.
//!
//! `wide` also has reciprocals, sums across lanes, fused products, and a `min` and `max` whose signed zeros differ.
//! So `clippy.toml` bans its type everywhere but here.
#![expect(clippy::disallowed_types, reason = "this is the one place that may use it")]

use std::ops::{Add, BitAnd, Div, Mul, Neg, Sub};

use wide::f32x4;

/// How many numbers are worked on at once.
pub(crate) const LANES: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lanes(f32x4);

/// The outcome of a comparison in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Mask(f32x4);

macro_rules! arithmetic {
    ($($operation:ident $method:ident),*) => {$(
        impl $operation for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Lanes {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0 ^ f32x4::splat(-0.0))
    }
}

impl Lanes {
    pub(crate) const ZERO: Self = Self::splat(0.0);
    pub(crate) const ONE: Self = Self::splat(1.0);

    #[inline(always)]
    pub(crate) const fn new(values: [f32; LANES]) -> Self {
        Self(f32x4::from_array(values))
    }

    #[inline(always)]
    pub(crate) const fn splat(value: f32) -> Self {
        Self::new([value; LANES])
    }

    #[inline(always)]
    pub(crate) fn to_array(self) -> [f32; LANES] {
        self.0.to_array()
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: f32) {
        self.0.as_mut_array()[lane] = value;
    }

    #[inline(always)]
    pub(crate) fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        let [a, b, c, d] = f32x4::transpose([rows[0].0, rows[1].0, rows[2].0, rows[3].0]);
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    pub(crate) fn above(self, other: Self) -> Mask {
        Mask(self.0.simd_gt(other.0))
    }

    #[inline(always)]
    pub(crate) fn at_most(self, other: Self) -> Mask {
        Mask(self.0.simd_le(other.0))
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        self.above(other).select(self, other)
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        other.above(self).select(self, other)
    }

    /// The greatest of the four.
    #[inline(always)]
    pub(crate) fn greatest(self) -> f32 {
        let [a, b, c, d] = self.to_array();
        greater(greater(a, b), greater(c, d))
    }

    /// The least of the four.
    #[inline(always)]
    pub(crate) fn least(self) -> f32 {
        let [a, b, c, d] = self.to_array();
        lesser(lesser(a, b), lesser(c, d))
    }
}

impl Mask {
    #[inline(always)]
    pub(crate) fn select(self, if_true: Lanes, if_false: Lanes) -> Lanes {
        Lanes(self.0.select(if_true.0, if_false.0))
    }

    /// A bit for each lane that is true, the first lane lowest.
    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        self.0.to_bitmask()
    }

    /// The lanes that are true, in order.
    #[inline(always)]
    pub(crate) fn lanes(self) -> impl Iterator<Item = usize> {
        let mut bits = self.bits();
        std::iter::from_fn(move || {
            let lane = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(lane)
        })
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// `f32::max` may give either of two signed zeros, and spends time on NaN. This does neither.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The same for `f32::min`.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The place and the value of the greatest of some numbers, which come four at a time.
#[inline(always)]
pub(crate) fn highest(values: impl Iterator<Item = Lanes>) -> (usize, f32) {
    let (mut best, mut best_place) = (Lanes::splat(f32::MIN), Lanes::ZERO);
    let mut place = Lanes::new([0.0, 1.0, 2.0, 3.0]);
    for value in values {
        best_place = value.above(best).select(place, best_place);
        best = value.max(best);
        place = place + Lanes::splat(LANES as f32);
    }
    let top = best.greatest();
    // If no lane holds a number, any of them will do.
    let lane = Lanes::splat(top).at_most(best).bits().trailing_zeros() as usize % LANES;
    (best_place.to_array()[lane] as u16 as usize, top)
}
