//! Proxies: stand-ins for the gameplay bodies near debris, which push it and feel nothing.

use std::collections::BTreeSet;

use sdf_core::{Bounds, PieceId, Pose};
use sdf_physics::{BodySpec, BodyState, Handle, Motion, Surface};

use super::fragment::Fragment;
use super::store::Debris;
use crate::api::Object;
use crate::state::Gameplay;
use crate::state::Outbox;

/// How far past its next move a piece looks for gameplay bodies, in metres. It looks again when it has used that up.
const WATCH_MARGIN: f32 = 0.25;

impl Fragment {
    /// Where it can be by the end of the next step, which lasts `step` seconds.
    pub(super) fn reach(&self, step: f32) -> Bounds {
        let centre = self.state.pose.translation.vector;
        Bounds { min: centre, max: centre }
            .grown(self.prototype().radius)
            .swept(self.state.velocity * 2.0 * step)
    }
}

impl Debris {
    /// Gives a proxy to every gameplay body round the piece.
    pub(super) fn watch(&mut self, id: PieceId, gameplay: &Gameplay) {
        let step = self.settings.step();
        let piece = self.piece_mut(id);
        let watched = piece.reach(step).grown(WATCH_MARGIN);
        piece.watched = watched;
        gameplay.space().for_each_near(&watched, |source| {
            let object = gameplay.space().tag(source);
            if !matches!(object, Object::Level(_)) && !self.proxies.contains_key(&object) {
                self.set_proxy(object, gameplay, None);
            }
        });
    }

    /// Makes the object's proxy anew: kinematic from `moving_from`, or else fixed, which lets debris on it rest.
    fn set_proxy(
        &mut self,
        object: Object,
        gameplay: &Gameplay,
        moving_from: Option<Pose>,
    ) -> Option<Handle> {
        self.drop_proxy(object);
        let source = gameplay.handle(object)?;
        let state = BodyState::at(moving_from.unwrap_or_else(|| gameplay.space().state(source).pose));
        let motion = if moving_from.is_some() { Motion::Kinematic } else { Motion::Fixed };
        let spec = BodySpec::new(gameplay.space().shape(source), motion, state, Surface::default())
            .on(gameplay.space().layers(source));
        let proxy = self.space.add(object, &BodySpec { passable: true, ..spec });
        self.proxies.insert(object, proxy);
        Some(proxy)
    }

    pub(super) fn drop_proxy(&mut self, object: Object) {
        if let Some(old) = self.proxies.remove(&object) {
            self.space.remove(old);
        }
    }

    /// For an object that appeared, went, jumped or changed shape.
    pub(super) fn refresh_proxy(&mut self, object: Object, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.thaw_what_rests_on(object, outbox);
        let near_debris = |source| !self.pieces_near(&gameplay.space().bounds(source)).is_empty();
        if self.proxies.contains_key(&object)
            || (!self.pieces.is_empty() && gameplay.handle(object).is_some_and(near_debris))
        {
            self.set_proxy(object, gameplay, None);
        }
    }

    /// The pieces whose watch `bounds` may reach into.
    pub(super) fn pieces_near(&self, bounds: &Bounds) -> Vec<PieceId> {
        let mut near = Vec::new();
        self.space.for_each_near(&bounds.grown(3.0 * WATCH_MARGIN), |handle| {
            if let Object::Piece(id) = self.space.tag(handle) {
                near.push(id);
            }
        });
        near.sort_unstable();
        near
    }

    pub(super) fn move_proxies(
        &mut self,
        gameplay: &Gameplay,
        moved: &[(Object, Pose)],
        outbox: &mut Outbox,
    ) {
        for &(object, previous) in moved {
            let Some(source) = gameplay.handle(object) else { continue };
            let state = gameplay.space().state(source);
            let proxy = self.proxies.get(&object).copied();
            let kinematic = proxy.filter(|&proxy| !self.space.is_fixed(proxy));
            if state.asleep && kinematic.is_some() {
                self.set_proxy(object, gameplay, None);
            }
            if state.asleep || state.pose == previous {
                continue;
            }
            self.thaw_what_rests_on(object, outbox);
            let near = self.pieces_near(&gameplay.space().bounds(source));
            for &id in &near {
                let piece = &self.pieces[&id];
                let disturbable = piece.settled
                    && piece.is_tangible()
                    && piece.description.layers.meet(gameplay.space().layers(source));
                if disturbable
                    && gameplay.space().within(source, &piece.prototype().shape, &piece.state.pose, 0.0)
                {
                    self.thaw(id, outbox);
                }
            }
            // Rapier wakes a sleeper a step after it is touched, by when a runner is deep into it.
            let stride = (state.pose.translation.vector - previous.translation.vector).norm();
            let path = gameplay.space().bounds(source).grown(2.0 * stride);
            for piece in
                near.iter().map(|&id| &self.pieces[&id]).filter(|piece| !piece.settled && piece.state.asleep)
            {
                if self.space.bounds(piece.handle).overlaps(&path) {
                    self.space.wake(piece.handle);
                }
            }
            let needed = proxy.is_some() || near.iter().any(|id| self.live.contains_key(id));
            if let Some(proxy) =
                kinematic.or_else(|| needed.then(|| self.set_proxy(object, gameplay, Some(previous)))?)
            {
                self.space.move_kinematic(proxy, &state.pose);
            }
        }
    }

    /// Drops the proxies that no live piece is near, and makes pairs that have parted collide again.
    pub(super) fn review_proxies(&mut self, gameplay: &Gameplay) {
        let mut wanted = BTreeSet::new();
        for &id in self.live.keys() {
            gameplay.space().for_each_near(&self.pieces[&id].watched, |source| {
                wanted.insert(gameplay.space().tag(source));
            });
        }
        for (object, proxy) in Vec::from_iter(self.proxies.iter().map(|(&object, &proxy)| (object, proxy))) {
            if wanted.contains(&object) {
                self.release_squeezed(proxy);
            } else {
                self.drop_proxy(object);
            }
        }
        self.end_passing();
    }
}
