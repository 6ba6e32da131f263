//! Freezes pieces that have come to rest, and thaws them when what holds them goes. Nothing freezes in the air.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{Bounds, PieceId, PropId, Vec3};
use sdf_physics::{BodyState, Handle};

use super::fragment::{Fragment, piece_ids};
use super::store::Debris;
use crate::api::{CosmeticKind, Object, Removal};
use crate::state::Outbox;

/// Seconds between looks at what has come to rest. Freezing in batches keeps Rapier's rescans rare.
pub(super) const SWEEP_INTERVAL: f32 = 0.25;
/// More moving pieces than this are a crowd.
const CROWD: usize = 256;
/// A piece is still if between sweeps it moved less than this, in metres...
const STILL_DISTANCE: f32 = 0.01;
/// ...and turned less than 6°, of which this is the cosine of half.
const STILL_TURN: f32 = 0.998_63;
/// A contact bears a piece when its normal's upward part is above this.
const BEARS: f32 = 0.3;
/// A contact props a piece up, if only from the side, when its normal's upward part is above this.
const PROPS_UP: f32 = -0.2;

impl Debris {
    /// Removes or freezes the pieces that are past their lifetime. In a crowd, those at rest freeze before that.
    pub(super) fn settle(&mut self, outbox: &mut Outbox) {
        let (mut expired, mut still) = (Vec::new(), BTreeMap::new());
        let crowded = self.live.len() > CROWD;
        for &id in self.live.keys() {
            let piece = &self.pieces[&id];
            let age = self.tick - piece.born;
            let (young, kept) =
                (age < self.settings.ticks(piece.profile().debris_lifetime), piece.description.is_kept());
            let freezes = match young {
                // Its checkpoint must be a whole sweep old.
                true => crowded && age >= self.settings.ticks(SWEEP_INTERVAL) && is_still(piece, false),
                false => is_still(piece, self.is_overdue(piece)) || !piece.profile().wait_for_debris_to_rest,
            };
            if kept && freezes {
                still.insert(id, self.holders(piece));
            } else if !kept && !young {
                expired.push(id);
            }
        }
        for id in self.live.keys() {
            self.pieces.entry(*id).and_modify(|piece| piece.checkpoint = piece.state.pose);
        }
        for (id, holders) in self.grounded(still) {
            self.freeze(id, holders, outbox);
        }
        self.remove(&expired, Removal::Lifetime, outbox);
    }

    /// Freezes the pieces that lie on these bodies, still or not, since those are about to be unloaded.
    pub(super) fn freeze_what_lies_on(&mut self, bodies: &[Handle], outbox: &mut Outbox) {
        let near = bodies.iter().flat_map(|&body| self.pieces_near(&self.space.bounds(body)));
        let lying = near
            .filter(|id| self.live.contains_key(id))
            .map(|id| (id, self.holders(&self.pieces[&id])))
            .collect();
        for (id, holders) in self.grounded(lying) {
            self.freeze(id, holders, outbox);
        }
    }

    fn holders(&self, piece: &Fragment) -> Vec<Holder> {
        let up = self.space.up();
        let pushing = self.space.contacts(piece.handle).filter(|contact| contact.impulse > 0.0);
        let holders = pushing.filter(|contact| contact.normal.dot(&up) > PROPS_UP).map(|contact| Holder {
            object: contact.tag,
            fixed: self.space.is_fixed(contact.other),
            bears: contact.normal.dot(&up) > BEARS,
        });
        holders.collect()
    }

    /// The still pieces that rest, directly or through each other, on fixed things alone; each with its holders.
    fn grounded(&self, mut still: BTreeMap<PieceId, Vec<Holder>>) -> Vec<(PieceId, Vec<Object>)> {
        loop {
            let mut grounded = BTreeSet::new();
            let holds = |holder: &Holder, among: &dyn Fn(&PieceId) -> bool| {
                holder.fixed || matches!(&holder.object, Object::Piece(id) if among(id))
            };
            loop {
                let reaches_ground = |(id, holders): &(&PieceId, &Vec<Holder>)| {
                    !grounded.contains(*id)
                        && holders.iter().any(|holder| holds(holder, &|id| grounded.contains(id)))
                        && holders
                            .iter()
                            .all(|holder| !holder.bears || holds(holder, &|id| still.contains_key(id)))
                };
                let more = Vec::from_iter(still.iter().filter(reaches_ground).map(|(id, _)| *id));
                if more.is_empty() {
                    break;
                }
                grounded.extend(more);
            }
            if grounded.len() == still.len() {
                return still
                    .into_iter()
                    .map(|(id, holders)| (id, holders.iter().map(|holder| holder.object).collect()))
                    .collect();
            }
            // Those left out may bear others, which must then stay live too.
            still.retain(|id, _| grounded.contains(id));
        }
    }

    pub(super) fn freeze(&mut self, id: PieceId, mut holders: Vec<Object>, outbox: &mut Outbox) {
        holders.sort_unstable();
        holders.dedup();
        self.holds.extend(holders.iter().map(|&holder| (holder, id)));
        self.live.remove(&id);
        let Some(piece) = self.pieces.get_mut(&id) else { return };
        (piece.state, piece.settled, piece.holders) = (BodyState::at(piece.state.pose), true, holders);
        piece.renew_body(&mut self.space, id);
        outbox.report_move(Object::Piece(id), piece.state.pose, piece.state.pose);
        self.announce(id, CosmeticKind::PieceSettled { piece: id }, outbox);
    }

    /// Thaws the pieces that `holder` holds up, and those that they hold up.
    pub(super) fn thaw_what_rests_on(&mut self, holder: Object, outbox: &mut Outbox) {
        let (first, last) = piece_ids(PropId(0)..=PropId(u64::MAX)).into_inner();
        let mut gone = vec![holder];
        while let Some(holder) = gone.pop() {
            while let Some(&(_, id)) = self.holds.range((holder, first)..=(holder, last)).next() {
                self.unfreeze(id, outbox);
                gone.push(Object::Piece(id));
            }
        }
    }

    pub(super) fn thaw(&mut self, id: PieceId, outbox: &mut Outbox) {
        self.unfreeze(id, outbox);
        self.thaw_what_rests_on(Object::Piece(id), outbox);
    }

    fn unfreeze(&mut self, id: PieceId, outbox: &mut Outbox) {
        let Some(piece) = self.pieces.get_mut(&id) else { return };
        for holder in piece.holders.drain(..) {
            self.holds.remove(&(holder, id));
        }
        piece.settled = false;
        piece.renew_body(&mut self.space, id);
        // An empty watch makes it look round at its first move.
        piece.watched = Bounds { min: Vec3::zeros(), max: Vec3::zeros() };
        self.live.insert(id, self.claim(&self.pieces[&id]));
        self.announce(id, CosmeticKind::PieceThawed { piece: id }, outbox);
    }
}

/// Something that pushes on a piece from below or from the side.
struct Holder {
    object: Object,
    fixed: bool,
    bears: bool,
}

/// Of an `overdue` piece it is enough that it gets nowhere: one that is wedged can tremble for ever.
fn is_still(piece: &Fragment, overdue: bool) -> bool {
    let (now, then) = (&piece.state.pose, &piece.checkpoint);
    let calm = now.rotation.coords.dot(&then.rotation.coords).abs() > STILL_TURN
        && piece.state.velocity.norm() < STILL_DISTANCE / SWEEP_INTERVAL * 4.0;
    (now.translation.vector - then.translation.vector).norm() < STILL_DISTANCE && (calm || overdue)
}
