//! Whether a hit has any effect at all, for props of every kind.

use sdf_core::{Hit, HitOutcome, PropId, Rejection};

use super::aftermath::push;
use super::strike::Strike;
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

/// The gates, in the order in which they give their reasons. A hit that `follows` another of its command is no repeat.
pub(super) fn pass(prop: &Prop, hit: &Hit, follows: bool, finds: Finds) -> Result<(), Rejection> {
    if finds == Finds::Nothing {
        return Err(Rejection::Destroyed);
    }
    if !follows && prop.has_taken_attack_of(hit) {
        return Err(Rejection::RepeatedAttack);
    }
    if finds == Finds::NoGlass {
        return Err(Rejection::NoGlass);
    }
    prop.prototype.rules.gate(hit)
}

/// Tells the host that a hit had no effect, once for each attack. A blow that has landed still pushes.
pub(super) fn reject(cx: &mut Context, prop: PropId, strike: &Strike, reason: Rejection) -> HitOutcome {
    if strike.follows || !cx.props()[prop].has_rejected_attack_of(&strike.hit) {
        cx.commit(Noticed { prop, notice: Notice::Rejected(reason, strike.hit.clone()) });
        if reason.has_landed() {
            push(cx, prop, strike);
        }
    }
    HitOutcome::Rejected(reason)
}
