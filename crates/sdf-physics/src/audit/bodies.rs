//! Rapier's bodies and colliders.

use std::collections::BTreeSet;

use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveHooks, CoefficientCombineRule, InteractionGroups, RigidBodyType,
};
use serde::Deserialize;

use super::arena::{Arena, Id};
use super::numbers::{
    Amount, Finite, Length, Modest, Nothing, Point, Pose, Speed, Turn, Unused, Vector, Zero,
};

/// Flags of a body's or a collider's changes: it is on the list of those that have changed.
const LISTED: u32 = 1;
/// A body has been woken or put to sleep.
pub(super) const SLEEP: u32 = 1 << 2;
/// A body has just been added.
const NEW_BODY: u32 = 0xFF;
/// A collider's shape has changed, as packing changes every one.
const SHAPE: u32 = 1 << 5;
const ANY_COLLIDER_CHANGE: u32 = 0x3FF;

#[derive(Deserialize)]
pub(super) struct Bodies {
    all: Arena<Body>,
    changed: Vec<Id>,
}

#[derive(Deserialize)]
pub(super) struct Body {
    /// Among those that are solved together: which set, and its place in it.
    pub(super) solved: [u32; 2],
    /// The same among those that sleep together.
    pub(super) island: [u32; 2],
    _poses: [Pose; 2],
    _damping: [Modest; 2],
    _velocities: [Speed; 6],
    _forces: Forces,
    _mass: Inertia,
    _swept_velocities: [Speed; 6],
    _sweep: Sweep,
    colliders: Vec<Id>,
    pub(super) activation: Activation,
    pub(super) changes: u32,
    kind: RigidBodyType,
    _dominance: Unused,
    is_enabled: bool,
    _extra_iterations: [Unused; 2],
    _soft_body: ([Nothing; 3], Zero),
    _user_data: Unused,
}

#[derive(Deserialize)]
struct Forces {
    _force_and_torque: [Vector; 2],
    _gravity_scale: Modest,
    _added: [Vector; 2],
    _is_gyroscopic: bool,
}

#[derive(Deserialize)]
struct Inertia {
    _centre: Point,
    _inverse_mass: [Amount; 3],
    _inverse_inertia: [Finite; 6],
    _own: Mass,
    _locked_axes: u8,
    _added: Option<(Unused, Mass)>,
    _extent: Length,
}

#[derive(Deserialize)]
struct Mass {
    _centre: Point,
    _inverse_mass: Amount,
    _inverse_moments: [Amount; 3],
    _axes: Turn,
}

#[derive(Deserialize)]
struct Sweep {
    _thickness: Amount,
    _is_active_and_enabled: [bool; 2],
    _soft_prediction: Zero,
    _allows_fast_rotation: bool,
}

#[derive(Deserialize)]
pub(super) struct Activation {
    _thresholds: [Modest; 2],
    _delay_and_time_still: [Amount; 2],
    pub(super) is_asleep: bool,
    _last_pose: Pose,
}

impl Body {
    pub(super) fn is_dynamic(&self) -> bool {
        self.kind == RigidBodyType::Dynamic
    }

    /// Whether the next step looks at its changes.
    pub(super) fn is_listed(&self) -> bool {
        self.changes & LISTED != 0
    }

    /// Whether it has been added since the last step.
    pub(super) fn is_new(&self) -> bool {
        self.changes == NEW_BODY
    }
}

#[derive(Deserialize)]
pub(super) struct Colliders {
    all: Arena<Collider>,
    changed: Vec<Id>,
    removed: Vec<Id>,
}

#[derive(Deserialize)]
struct Collider {
    _is_sensor: Unused,
    /// A ball. Rapier would build any other shape as it read it, however deep it was nested.
    _shape: (Unused, Modest),
    /// The third way to give a mass.
    mass: (u8, Mass),
    changes: u32,
    parent: Option<(Id, Pose)>,
    _pose: Pose,
    _material: ([Modest; 2], [CoefficientCombineRule; 2]),
    collides: ActiveCollisionTypes,
    _groups: [InteractionGroups; 2],
    _hooks: ActiveHooks,
    _events_and_is_disabled: [Unused; 2],
    _skin_and_force_threshold: [Zero; 2],
    _soft_mesh: Unused,
    _user_data: u32,
}

/// Bodies and colliders that agree with each other.
pub(super) struct Sets<'a> {
    pub(super) bodies: &'a Arena<Body>,
    colliders: &'a Arena<Collider>,
    /// The colliders that have gone since the last step. Rapier's other lists name them until the next.
    pub(super) removed: BTreeSet<Id>,
}

impl<'a> Sets<'a> {
    pub(super) fn checked(bodies: &'a Bodies, colliders: &'a Colliders) -> Option<Self> {
        let [changed_bodies, changed_colliders, removed] =
            [&bodies.changed, &colliders.changed, &colliders.removed]
                .map(|ids| BTreeSet::from_iter(ids.iter().copied()));
        let parts = Vec::from_iter(
            bodies.all.iter().flat_map(|(id, body)| body.colliders.iter().map(move |part| (*part, id))),
        );
        let parents = colliders.all.iter().filter_map(|(id, collider)| Some((id, collider.parent?.0)));

        let is_sound_body = |(id, body): (Id, &Body)| {
            body.is_enabled
                && (body.is_dynamic() || body.kind == RigidBodyType::KinematicPositionBased)
                && !body.colliders.is_empty()
                && body.changes <= NEW_BODY
                && body.is_listed() == changed_bodies.contains(&id)
        };
        let is_sound_collider = |(id, collider): (Id, &Collider)| {
            let may_have = if changed_colliders.contains(&id) { ANY_COLLIDER_CHANGE } else { LISTED | SHAPE };
            collider.changes & !may_have == 0
                && collider.changes & LISTED != 0
                && collider.mass.0 == 2
                && collider.collides == ActiveCollisionTypes::default()
        };
        let is_sound = bodies.all.is_sound()
            && colliders.all.is_sound()
            && bodies.all.iter().all(is_sound_body)
            && colliders.all.iter().all(is_sound_collider)
            && parts.len() == parents.clone().count()
            && BTreeSet::from_iter(parts).into_iter().eq(parents)
            && changed_colliders.len() == colliders.changed.len()
            && removed.len() == colliders.removed.len()
            && removed.iter().all(|&id| colliders.all.could_have_had(id));
        is_sound.then_some(Self { bodies: &bodies.all, colliders: &colliders.all, removed })
    }

    pub(super) fn colliders(&self) -> impl Iterator<Item = Id> {
        self.colliders.iter().map(|(id, _)| id)
    }

    /// Whether the collider is there, or was at the last step.
    pub(super) fn knows(&self, collider: Id) -> bool {
        self.colliders.get(collider).is_some() || self.removed.contains(&collider)
    }

    /// The body of each collider, unless it is fixed. `None` if either collider has been removed.
    pub(super) fn parents(&self, pair: [Id; 2]) -> Option<[Option<Id>; 2]> {
        let [first, second] =
            pair.map(|id| self.colliders.get(id).map(|collider| collider.parent.map(|(body, _)| body)));
        Some([first?, second?])
    }
}
