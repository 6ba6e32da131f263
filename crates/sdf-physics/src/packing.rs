//! A space as bytes, without its shapes: Rapier would write a shared shape once for each body, and cannot write tiles.
//!
//! Giving a collider a shape flags it as changed, which wakes its neighbours and drops their contacts. The way round
//! that leans on how this version of Rapier keeps its flags.

use std::collections::BTreeSet;
use std::sync::Arc;

use rapier3d::prelude::{
    BroadPhaseBvh, Collider, ColliderBuilder, ColliderHandle, ColliderSet, CollisionPipeline, IslandManager,
    NarrowPhase, RigidBodySet, SharedShape,
};
use sdf_core::{Pose, Vec3};
use serde::{Deserialize, Serialize};

use crate::convert::from_pose;
use crate::dispatcher::Dispatcher;
use crate::shelf::{Facts, Place, Record, Shelf};
use crate::slots::Slots;
use crate::stage::Wear;
use crate::staging::Clutter;
use crate::{BodyState, Handle, Motion, Role, Shape, Space, tile};

/// All that the solver remembers. It is the same on every platform, and good for one version of Rapier.
#[derive(Serialize, Deserialize)]
pub struct Packed(Vec<u8>);

/// What a packed space has left out about one thing in it.
pub struct Omitted<'a, T> {
    /// Its tag.
    pub tag: T,
    /// Its body, or the tiles that [`Space::add_static`] made.
    pub handles: &'a [Handle],
    /// Its shape.
    pub shape: Shape,
    /// Where it is and how it moves.
    pub state: BodyState,
    /// Whether it was added as scenery.
    pub scenery: bool,
}

/// Of each slot, and then the empty ones in order.
type Records = (Vec<Option<Facts>>, Vec<u32>);
type Solver = (IslandManager, BroadPhaseBvh, NarrowPhase, RigidBodySet);
/// What follows the records.
type Memory = (Solver, Wear, Clutter, Vec<ColliderHandle>, bool, ColliderSet);

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// For [`Space::unpack`]. Pairs that pass through each other are not kept.
    pub fn pack(&self) -> Packed {
        let (from, records) = (&self.stage.rapier, &self.shelf.records);
        let mut colliders = from.colliders.clone();
        let pending = (colliders.take_modified(), colliders.take_removed());
        let blank = SharedShape::ball(1.0);
        // This also flags each as listed, so that borrowing it after unpacking does not list it again.
        colliders.iter_mut().for_each(|(_, collider)| collider.set_shape(blank.clone()));
        from.colliders.iter().for_each(|(handle, _)| _ = colliders.get_mut(handle));
        colliders.take_modified();

        let facts = Vec::from_iter(records.all().map(|record| record.as_ref().map(|record| record.facts)));
        let solver = (&from.islands, &from.broad_phase, &from.narrow_phase, &from.bodies);
        let all = (
            (facts, records.free()),
            solver,
            self.stage.wear,
            self.clutter,
            &self.roused,
            self.edited,
            colliders,
        );
        let mut bytes = postcard::to_allocvec(&all).expect("plain lists and numbers always encode");
        // The set ends in its two lists, which are empty now and cannot be put back any other way.
        bytes.truncate(bytes.len() - 2);
        Packed(postcard::to_extend(&pending, bytes).expect("plain lists and numbers always encode"))
    }

    /// Fills an empty space that was made as the packed one was. `None` unless `solids` are all that it held.
    ///
    /// Our own records are checked, and so are their links to Rapier's bodies. The rest of Rapier's memory is trusted,
    /// except by a space of [`Role::Replica`], which does not read it.
    pub fn unpack<'a>(
        mut self,
        packed: &Packed,
        solids: impl IntoIterator<Item = Omitted<'a, T>>,
    ) -> Option<Self> {
        let ((mut facts, free), memory) = postcard::take_from_bytes::<Records>(&packed.0).ok()?;
        let mut records = vec![None; facts.len()];
        for Omitted { tag, handles, shape, state, scenery } in solids {
            let parts = if scenery { tile::tiles(&shape) } else { vec![(Vec3::zeros(), shape)] };
            (parts.len() == handles.len()).then_some(())?;
            for (handle, (offset, shape)) in handles.iter().zip(parts) {
                let mut facts = facts.get_mut(handle.0 as usize)?.take().filter(Facts::is_valid)?;
                (!scenery || matches!(facts.motion, Motion::Fixed)).then_some(())?;
                if self.role == Role::Replica && matches!(facts.place, Place::Stage(_)) {
                    let state = if scenery { BodyState::at(state.pose * Pose::from(offset)) } else { state };
                    facts.place = Place::Shelf(state, shape.bounds(&state.pose));
                }
                records[handle.0 as usize] = Some(Record { tag, shape, facts });
            }
        }
        self.shelf = Shelf::new(Slots::of(records, free)?);
        if self.role != Role::Replica {
            self.recall(memory)?;
        }
        Some(self)
    }

    /// Fills the stage, and gives each collider the shape in its record.
    fn recall(&mut self, memory: &[u8]) -> Option<()> {
        let stage = Arc::make_mut(&mut self.stage);
        let (to, solver);
        to = &mut stage.rapier;
        (solver, stage.wear, self.clutter, self.roused, self.edited, to.colliders) =
            postcard::from_bytes::<Memory>(memory).ok()?;
        (to.islands, to.broad_phase, to.narrow_phase, to.bodies) = solver;
        to.narrow_phase.set_query_dispatcher(Dispatcher { quick: self.role == Role::Debris });
        let new = to.colliders.clone().take_modified();
        let new = BTreeSet::from_iter(new.iter().map(|collider| collider.into_raw_parts()));

        let (mut colliders, mut bodies) = (0, 0);
        for (slot, record) in (0..).zip(self.shelf.records.all()) {
            let Some(Record { shape, facts: Facts { place: Place::Stage(own), motion, .. }, .. }) = record
            else {
                continue;
            };
            let collider = to.colliders.get_mut(*own).filter(|collider| collider.user_data == slot)?;
            let linked = match (collider.parent(), motion) {
                (None, motion) => matches!(motion, Motion::Fixed),
                (Some(_), Motion::Fixed) => false,
                (Some(body), _) => to.bodies.get(body)?.colliders() == [*own],
            };
            (linked && BodyState::at(from_pose(collider.position())).is_valid()).then_some(())?;
            collider.set_shape(shape.shared.clone());
            if !new.contains(&own.into_raw_parts()) {
                *collider = unflagged(collider);
            }
            colliders += 1;
            bodies += usize::from(collider.parent().is_some());
        }
        (colliders == to.colliders.len() && bodies == to.bodies.len()).then_some(())
    }
}

/// Only a step clears a collider's flags, so it gets one, alone.
fn unflagged(collider: &Collider) -> Collider {
    let mut alone = ColliderSet::new();
    let handle = alone.insert(ColliderBuilder::new(collider.shared_shape().clone()));
    alone[handle] = collider.clone();
    let (mut islands, mut broad, mut narrow, mut bodies) = Default::default();
    CollisionPipeline::new().step(
        0.0,
        &mut islands,
        &mut broad,
        &mut narrow,
        &mut bodies,
        &mut alone,
        &(),
        &(),
    );
    alone[handle].clone()
}
