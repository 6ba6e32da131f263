//! The wear of many bonds, rounded for a connection. A blast wears thousands, and no client can see by how much.

use sdf_core::PropId;
use serde::{Deserialize, Serialize};

use crate::api::BondCause;
use crate::state::change::BondsWorn;

/// With fewer bonds, rounding saves less than the digest takes.
const WORTH_ROUNDING: usize = 4;
/// The level of a bond that is whole. That of one that is broken is 0, and no other bond is rounded to either.
const WHOLE: f32 = u8::MAX as f32;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RoundedWear {
    prop: PropId,
    /// Each counted on from the one before. Apart from the levels, they compress better.
    bonds: Vec<u32>,
    levels: Vec<u8>,
    cause: BondCause,
    /// The structure's after the true change, which keeps the client's hash the server's.
    history: [u8; 8],
}

impl RoundedWear {
    /// `None` if the change is better sent as it is.
    pub(super) fn new(worn: &BondsWorn, history: u64) -> Option<Self> {
        let partly = worn.bonds.iter().filter(|(_, left)| 0.0 < *left && *left < 1.0);
        if partly.count() < WORTH_ROUNDING {
            return None;
        }
        let level = |left: f32| {
            if left.fract() == 0.0 { left * WHOLE } else { (left * WHOLE).round().clamp(1.0, WHOLE - 1.0) }
        };
        let steps = worn
            .bonds
            .iter()
            .scan(0, |last, &(bond, _)| Some(bond.wrapping_sub(std::mem::replace(last, bond))));
        Some(Self {
            prop: worn.prop,
            bonds: steps.collect(),
            levels: worn.bonds.iter().map(|&(_, left)| level(left) as u8).collect(),
            cause: worn.cause,
            history: history.to_le_bytes(),
        })
    }

    /// The change, and the history that it must leave. It has no blow, which only the solver of stress reads.
    pub(super) fn read(self) -> (BondsWorn, u64) {
        let bonds = self.bonds.iter().scan(0_u32, |last, &step| {
            *last = last.wrapping_add(step);
            Some(*last)
        });
        let bonds = bonds.zip(self.levels.iter().map(|&level| f32::from(level) / WHOLE)).collect();
        (
            BondsWorn { prop: self.prop, bonds, blow: None, cause: self.cause },
            u64::from_le_bytes(self.history),
        )
    }
}
