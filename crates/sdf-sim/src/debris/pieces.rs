//! A loose piece's body: adding it, following it, and taking it away.

use sdf_core::{Bounds, PieceId, Pose, PropId, Vec3};
use sdf_physics::{BodySpec, BodyState, Company, Handle, Meeting, Motion, Space};

use super::{Debris, Fragment, Makeup};
use crate::{CosmeticKind, Object, Removal};

use crate::gameplay::Gameplay;
use crate::outbox::Outbox;

/// For this many seconds the pieces of one break ignore each other. They start face to face, which is the
/// dearest moment to collide them.
const YOUTH: f32 = 8.0 / 60.0;
/// The share of an impact's speed with which a piece's children part.
const SPLIT_REBOUND: f32 = 0.25;

/// An overdue piece that sinks into the floor is frozen on it if it is slower than this, in m/s.
const CREEPING: f32 = 0.3;

/// The first and last id that a prop's pieces can have.
pub(super) fn pieces_of(prop: PropId) -> std::ops::RangeInclusive<PieceId> {
    PieceId { prop, life: 0, index: 0 }..=PieceId { prop, life: u32::MAX, index: u32::MAX }
}

pub(super) fn add_body(
    space: &mut Space<Object>,
    id: PieceId,
    makeup: &Makeup,
    state: BodyState,
    company: Company,
) -> Handle {
    let spec =
        BodySpec::new(&makeup.shape.shape, Motion::Dynamic(makeup.shape.mass), state, makeup.surface())
            .on(makeup.layers);
    space.add(Object::Piece(id), &BodySpec { company, ..spec })
}

impl Debris {
    pub(super) fn add(&mut self, id: PieceId, makeup: Makeup, state: BodyState, gameplay: &Gameplay) {
        let centre = state.pose.translation.vector;
        let piece = Fragment {
            state,
            settled: false,
            born: self.tick,
            checkpoint: state.pose,
            holders: Vec::new(),
            watched: Bounds { min: centre, max: centre },
            handle: add_body(&mut self.space, id, &makeup, state, Company::Brood(self.broods)),
            impacts: [0; 2],
            makeup,
        };
        self.pieces.insert(id, piece);
        self.live.insert(id);
        self.young.push_back((self.tick + self.settings.ticks(YOUTH), id));
        self.watch(id, gameplay);
    }

    pub(super) fn end_youth(&mut self) {
        while let Some((_, id)) = self.young.pop_front_if(|(end, _)| *end <= self.tick) {
            if let Some(piece) = self.pieces.get(id) {
                self.space.set_company(piece.handle, Company::Crowd);
            }
        }
    }

    /// Takes in the step: reports moves, and removes what has left the world.
    pub(super) fn follow_pieces(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        let (mut lost, mut escaped, mut struck) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..self.space.stirred().len() {
            let handle = self.space.stirred()[index];
            let Object::Piece(id) = self.space.tag(handle) else {
                self.release_squeezed(handle);
                continue;
            };
            let (before, mut now) = (self.pieces[id].state, self.space.state(handle));
            if self.space.has_failed(handle)
                || self.settings.is_lost(&now.pose.translation.vector, &self.space.up())
            {
                lost.push(id);
                continue;
            }
            if let Some(Meeting { handle: floor, point, normal, .. }) =
                self.level_crossed(handle, &before, &now)
            {
                // Back on top and wholly clear, since from half way in the solver may push it either way.
                let depth = self.pieces[id].form().shape.reach_along(&before.pose.rotation, &-normal);
                let pose = Pose::from_parts((point + normal * depth).into(), before.pose.rotation);
                let velocity = now.velocity - normal * now.velocity.dot(&normal).min(0.0);
                now = BodyState { pose, velocity, spin: Vec3::zeros(), asleep: false };
                escaped
                    .push((id, Some(self.space.tag(floor)).filter(|_| normal.dot(&self.space.up()) > 0.5)));
            }
            let (piece, jolt) = (&self.pieces[id], (now.velocity - before.velocity).norm());
            if piece.makeup.form.rules.si().split_speed.is_some_and(|speed| jolt >= speed)
                && self.touches_anything(handle)
            {
                struck.push((id, jolt * SPLIT_REBOUND));
            }
            self.pieces.edit(id, |piece| piece.state = now);
            outbox.report_move(Object::Piece(id), before.pose, now.pose);
            self.watch_if_strayed(id, gameplay);
        }
        for (id, floor) in escaped {
            // A speck can be too small for the solver ever to find the floor under it.
            if let Some(floor) = floor.filter(|_| {
                self.is_overdue(&self.pieces[id]) && self.pieces[id].state.velocity.norm() < CREEPING
            }) {
                self.freeze(id, vec![floor], outbox);
                continue;
            }
            let space = &mut self.space;
            self.pieces.edit(id, |piece| {
                space.remove(piece.handle);
                piece.handle = add_body(space, id, &piece.makeup, piece.state, Company::Crowd);
            });
        }
        self.statistics.lost += lost.len() as u64;
        self.remove(&lost, Removal::Lost, outbox);
        for (id, speed) in struck {
            self.split(id, speed, gameplay, outbox);
        }
    }

    fn touches_anything(&self, handle: Handle) -> bool {
        self.space.contacts(handle).any(|contact| contact.impulse > 0.0)
    }

    /// Where a piece's centre went through the level, if it did.
    ///
    /// A thin shard under a heavy chunk can be pressed through a floor, and a triangle mesh never pushes it back.
    fn level_crossed(&self, piece: Handle, before: &BodyState, now: &BodyState) -> Option<Meeting> {
        let start = before.pose.translation.vector;
        let travel = now.pose.translation.vector - start;
        let direction = travel.try_normalize(1.0e-7)?;
        let blocks = |other| {
            matches!(self.space.tag(other), Object::Level(_))
                && self.space.layers(other).meet(self.space.layers(piece))
        };
        let hit = self.space.cast_ray(&start, &direction, travel.norm(), blocks)?;
        // A piece that starts inside the level is left for the solver to push out.
        (hit.distance > 0.0).then_some(hit)
    }

    /// Removes the debris of a prop's lives up to `life`.
    pub(super) fn clear(&mut self, prop: PropId, life: u32, outbox: &mut Outbox) {
        let pieces =
            Vec::from_iter(self.pieces.range(pieces_of(prop)).map(|(id, _)| id).filter(|id| id.life <= life));
        self.remove(&pieces, Removal::Cleared, outbox);
        self.forget(prop, life);
    }

    pub(super) fn remove(&mut self, pieces: &[PieceId], reason: Removal, outbox: &mut Outbox) {
        for &id in pieces {
            let Some(piece) = self.pieces.remove(id) else { continue };
            self.space.remove(piece.handle);
            self.live.remove(&id);
            for holder in piece.holders {
                self.holds.remove(&(holder, id));
            }
            outbox.moved.remove(&Object::Piece(id));
            self.announce(id, CosmeticKind::PieceRemoved { piece: id, reason }, outbox);
        }
        // Only now, so that pieces that go together do not thaw each other first.
        pieces.iter().for_each(|&id| self.thaw_what_rests_on(Object::Piece(id), outbox));
    }
}
