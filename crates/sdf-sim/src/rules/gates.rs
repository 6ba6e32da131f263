//! Whether a hit has any effect at all, for props of every kind.

use sdf_core::{Hit, HitOutcome, PropId, Rejection};

use crate::state::change::{Notice, Noticed};
use crate::state::{Context, Prop};

/// What a hit finds of a prop.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Finds {
    Something,
    /// Nothing of the prop is left.
    Nothing,
    /// It is aimed at a window's frame, or through a hole in the glass.
    NoGlass,
}

/// The gates, in the order in which they give their reasons.
pub(super) fn pass(prop: &Prop, hit: &Hit, finds: Finds) -> Result<(), Rejection> {
    if finds == Finds::Nothing {
        return Err(Rejection::Destroyed);
    }
    if prop.has_taken_attack_of(hit) {
        return Err(Rejection::RepeatedAttack);
    }
    if finds == Finds::NoGlass {
        return Err(Rejection::NoGlass);
    }
    prop.prototype.rules.gate(hit)
}

/// Tells the host that a hit had no effect.
pub(super) fn reject(cx: &mut Context, prop: PropId, hit: Hit, reason: Rejection) -> HitOutcome {
    cx.commit(Noticed { prop, notice: Notice::Rejected(reason, hit) });
    HitOutcome::Rejected(reason)
}
