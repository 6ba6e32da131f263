//! A loose piece's body: adding it, following it, and taking it away.

use sdf_core::{Bounds, LevelId, PieceId, Pose, PropId, Vec3};
use sdf_physics::{BodySpec, BodyState, CastHit, CollisionFilter, Handle, Motion, Space, Surface};

use super::fragment::{Fragment, PieceDescription, piece_ids};
use super::rank::Rank;
use super::store::Debris;
use crate::api::{CosmeticKind, Object, Removal};
use crate::state::Gameplay;
use crate::state::Outbox;
use crate::state::probing::first_along;

/// For this many seconds the pieces of one break ignore each other. They start face to face, which is the
/// dearest moment to collide them.
const YOUTH: f32 = 8.0 / 60.0;
/// The share of an impact's speed with which a piece's children part.
const SPLIT_REBOUND: f32 = 0.25;

/// An overdue piece that sinks into the floor is frozen on it if it is slower than this, in m/s.
const CREEPING: f32 = 0.3;

impl Fragment {
    fn add_body(&mut self, space: &mut Space<Object>, id: PieceId, filter: CollisionFilter) {
        let (motion, surface) = match self.settled {
            true => (Motion::Fixed, Surface::default()),
            false => (Motion::Dynamic(self.prototype().mass), self.description.surface()),
        };
        let spec = BodySpec::new(self.solid(), motion, self.state, surface).on(self.description.layers);
        self.handle = space.add(Object::Piece(id), &BodySpec { filter, ..spec });
    }

    /// Replaces its body with one that matches its state.
    pub(super) fn renew_body(&mut self, space: &mut Space<Object>, id: PieceId) {
        space.remove(self.handle);
        self.add_body(space, id, self.filter());
    }

    /// Where its centre goes through the level on its way to `now`, if it does.
    ///
    /// A thin shard under a heavy chunk can be pressed through a floor, and a triangle mesh never pushes it back.
    fn level_crossed(&self, level: &Space<LevelId>, now: &BodyState) -> Option<CastHit> {
        let start = self.state.pose.translation.vector;
        let travel = now.pose.translation.vector - start;
        let hit = first_along(level, &start, &travel, 0.0, self.description.layers, |_| true)?;
        // A piece that starts inside the level is left for the solver to push out.
        (hit.distance > 0.0).then_some(hit)
    }
}

impl Debris {
    pub(super) fn add(
        &mut self,
        id: PieceId,
        description: PieceDescription,
        state: BodyState,
        rank: Rank,
        gameplay: &Gameplay,
    ) {
        let centre = state.pose.translation.vector;
        let mut piece = Fragment {
            state,
            settled: false,
            born: self.tick,
            ignores_debris: self.live.len() >= self.settings.budgets.colliding_pieces as usize,
            rank,
            checkpoint: state.pose,
            holders: Vec::new(),
            watched: Bounds { min: centre, max: centre },
            handle: Handle::default(),
            impacts: [0; 2],
            description,
        };
        if piece.ignores_debris {
            piece.add_body(&mut self.space, id, CollisionFilter::NoDebris);
            self.statistics.spawned_alone += 1;
        } else {
            piece.add_body(&mut self.space, id, CollisionFilter::Group(self.groups));
            self.young.push_back((self.tick + self.settings.ticks(YOUTH), id));
        }
        self.live.insert(id, self.claim(&piece));
        self.pieces.insert(id, Box::new(piece));
        self.watch(id, gameplay);
    }

    pub(super) fn end_youth(&mut self) {
        while let Some((_, id)) = self.young.pop_front_if(|(end, _)| *end <= self.tick) {
            if let Some(piece) = self.pieces.get(&id) {
                self.space.set_filter(piece.handle, piece.filter());
            }
        }
    }

    /// Takes in the step: reports moves, and removes what has left the world.
    pub(super) fn follow_pieces(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        let (mut lost, mut escaped, mut struck, up) = (Vec::new(), Vec::new(), Vec::new(), self.space.up());
        for index in 0..self.space.moved().len() {
            let handle = self.space.moved()[index];
            let Object::Piece(id) = self.space.tag(handle) else {
                self.release_squeezed(handle);
                continue;
            };
            let Some(piece) = self.pieces.get_mut(&id) else { continue };
            let (before, mut now) = (piece.state, self.space.state(handle));
            if self.space.has_failed(handle) || self.settings.is_lost(&now.pose.translation.vector, &up) {
                lost.push(id);
                continue;
            }
            if let Some(CastHit { handle: floor, point, normal, .. }) =
                piece.level_crossed(&self.bare_level, &now)
            {
                // Back on top and wholly clear, since from half way in the solver may push it either way.
                let depth = piece.prototype().shape.reach_along(&before.pose.rotation, &-normal);
                let pose = Pose::from_parts((point + normal * depth).into(), before.pose.rotation);
                let stopped = -now.velocity.dot(&normal).min(0.0);
                let sliding = now.velocity + normal * stopped;
                // With no friction, a speck that is put back in every step would skate for ever.
                let velocity =
                    sliding - sliding.cap_magnitude(piece.description.surface().friction * stopped);
                now = BodyState { pose, velocity, spin: Vec3::zeros(), asleep: false };
                escaped
                    .push((id, (normal.dot(&up) > 0.5).then(|| Object::Level(self.bare_level.tag(floor)))));
            }
            let jolt = (now.velocity - before.velocity).norm();
            if piece.description.owner.rules.si().split_speed.is_some_and(|speed| jolt >= speed)
                && self.space.contacts(handle).any(|contact| contact.impulse > 0.0)
            {
                struck.push((id, jolt * SPLIT_REBOUND));
            }
            piece.state = now;
            outbox.report_move(Object::Piece(id), before.pose, now.pose);
            if !piece.watched.contains(&piece.reach(self.settings.step())) {
                self.watch(id, gameplay);
            }
        }
        for (id, floor) in escaped {
            // A speck can be too small for the solver ever to find the floor under it.
            if let Some(floor) = floor.filter(|_| {
                self.is_overdue(&self.pieces[&id]) && self.pieces[&id].state.velocity.norm() < CREEPING
            }) {
                self.freeze(id, vec![floor], outbox);
            } else if let Some(piece) = self.pieces.get_mut(&id) {
                piece.renew_body(&mut self.space, id);
            }
        }
        self.statistics.lost += lost.len() as u64;
        self.remove(&lost, Removal::Lost, outbox);
        for (id, speed) in struck {
            self.split(id, speed, gameplay, outbox);
        }
    }

    /// Removes the debris of a prop's lives up to `life`.
    pub(super) fn clear(&mut self, prop: PropId, life: u32, outbox: &mut Outbox) {
        let pieces = Vec::from_iter(
            self.pieces.range(piece_ids(prop..=prop)).map(|(id, _)| *id).filter(|id| id.life <= life),
        );
        self.remove(&pieces, Removal::Cleared, outbox);
        self.forget(prop, life);
    }

    pub(super) fn remove(&mut self, pieces: &[PieceId], reason: Removal, outbox: &mut Outbox) {
        for &id in pieces {
            let Some(piece) = self.pieces.remove(&id) else { continue };
            self.space.remove(piece.handle);
            self.live.remove(&id);
            for holder in piece.holders {
                self.holds.remove(&(holder, id));
            }
            outbox.moved.remove(&Object::Piece(id));
            self.announce(id, CosmeticKind::PieceRemoved { piece: id, reason }, outbox);
        }
        // Only now, so that pieces that go together do not thaw each other first.
        for &id in pieces {
            self.thaw_what_rests_on(Object::Piece(id), outbox);
        }
    }
}
