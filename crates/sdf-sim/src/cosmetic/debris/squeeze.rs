//! A proxy cannot give way, so it would press a piece through the floor or shoot it out.
//!
//! A squeezed piece passes through the proxy instead, and is eased out sideways so that it does not rest inside it.

use sdf_core::PieceId;
use sdf_physics::Handle;

use super::store::{Debris, Easing};
use crate::api::Object;
use crate::state::Gameplay;

/// A piece that is deeper than this in a proxy is being squeezed, in metres. Thin pieces give way sooner.
const SQUEEZE_DEPTH: f32 = 0.02;
/// How fast it is eased out, in m/s, and for how many seconds at most.
const EASING_SPEED: f32 = 1.2;
const EASING_TIME: f32 = 1.5;

/// A new piece may not have met what it is to pass through until this many seconds are up.
const HEAD_START: f32 = 0.2;

impl Debris {
    pub(super) fn release_squeezed(&mut self, proxy: Handle) {
        let (up, object) = (self.space.up(), self.space.tag(proxy));
        let squeezed = self.space.contacts(proxy).filter_map(|contact| {
            let Object::Piece(id) = contact.tag else { return None };
            let pressed_down = contact.normal.dot(&up) > 0.5;
            let thin = if pressed_down { self.pieces[&id].prototype().half_thickness } else { SQUEEZE_DEPTH };
            (contact.gap < -SQUEEZE_DEPTH.min(thin)).then_some((id, contact.other))
        });
        for (piece, handle) in Vec::from_iter(squeezed) {
            if self.space.let_pass(object, Object::Piece(piece)) {
                let until = self.tick + self.settings.ticks(EASING_TIME);
                self.easing.push(Easing { proxy: object, piece, until });
            }
            self.space.wake(handle);
        }
    }

    /// Lets a piece go through what stands of its own structure, where it would otherwise jam.
    pub(super) fn let_out(&mut self, id: PieceId, gameplay: &Gameplay) {
        let Some(piece) = self.pieces.get(&id) else { return };
        gameplay.space().for_each_near(&piece.watched, |other| {
            let object = gameplay.space().tag(other);
            if object.prop() == Some(id.prop) && gameplay.space().is_fixed(other) {
                self.space.let_pass(object, Object::Piece(id));
            }
        });
    }

    pub(super) fn ease_out(&mut self) {
        let Self { easing, space, pieces, proxies, tick, .. } = self;
        let up = space.up();
        easing.retain(|easing| {
            let (Some(&proxy), Some(piece)) = (proxies.get(&easing.proxy), pieces.get(&easing.piece)) else {
                return false;
            };
            let inside =
                *tick < easing.until && space.within(proxy, &piece.prototype().shape, &piece.state.pose, 0.0);
            let offset = piece.state.pose.translation.vector - space.bounds(proxy).centre();
            if let Some(out) = (offset - up * offset.dot(&up)).try_normalize(1.0e-6).filter(|_| inside) {
                let lacking = EASING_SPEED - space.state(piece.handle).velocity.dot(&out);
                space.accelerate(piece.handle, &(out * lacking.max(0.0)));
            }
            inside
        });
    }

    /// Makes the pairs that have parted collide again.
    pub(super) fn end_passing(&mut self) {
        let (pieces, proxies) = (&self.pieces, &self.proxies);
        let is_new = |born: u64| self.tick - born < self.settings.ticks(HEAD_START);
        self.space.retain_passing(|space, object, piece| {
            let (object, piece) =
                if let Object::Piece(_) = object { (piece, object) } else { (object, piece) };
            let (Some(&proxy), Object::Piece(id)) = (proxies.get(&object), piece) else { return false };
            pieces.get(&id).is_some_and(|piece| {
                is_new(piece.born) || space.within(proxy, &piece.prototype().shape, &piece.state.pose, 0.0)
            })
        });
    }
}
