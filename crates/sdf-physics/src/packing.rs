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
use serde::{Deserialize, Serialize};

use crate::dispatcher::Dispatcher;
use crate::shelf::{Facts, Place, Record, Shelf};
use crate::slots::Slots;
use crate::staging::Clutter;
use crate::{Handle, Role, Shape, Space, tile};

/// All that the solver remembers. It is the same on every platform, and good for one version of Rapier.
#[derive(Serialize, Deserialize)]
pub struct Packed(Vec<u8>);

/// What a packed space has left out about one thing in it.
pub struct Solid<'a, T> {
    /// Its tag.
    pub tag: T,
    /// Its body, or the tiles that [`Space::add_scenery`] made.
    pub handles: &'a [Handle],
    /// Its shape.
    pub shape: Shape,
    /// Whether it was added as scenery.
    pub scenery: bool,
}

/// Of each slot, and then the empty ones in order.
type Records = (Vec<Option<Facts>>, Vec<u32>);
type Solver = (IslandManager, BroadPhaseBvh, NarrowPhase, RigidBodySet);
type Contents = (Records, Solver, u32, Clutter, Vec<ColliderHandle>, bool, ColliderSet);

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
            self.stage.peak,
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
    pub fn unpack<'a>(
        mut self,
        packed: &Packed,
        solids: impl IntoIterator<Item = Solid<'a, T>>,
    ) -> Option<Self> {
        let stage = Arc::make_mut(&mut self.stage);
        let (to, (mut facts, free), solver);
        to = &mut stage.rapier;
        ((facts, free), solver, stage.peak, self.clutter, self.roused, self.edited, to.colliders) =
            postcard::from_bytes::<Contents>(&packed.0).ok()?;
        (to.islands, to.broad_phase, to.narrow_phase, to.bodies) = solver;
        to.narrow_phase.set_query_dispatcher(Dispatcher { quick: self.role == Role::Debris });
        let new = to.colliders.clone().take_modified();
        let new = BTreeSet::from_iter(new.iter().map(|collider| collider.into_raw_parts()));

        let (mut records, mut staged) = (vec![None; facts.len()], 0);
        for Solid { tag, handles, shape, scenery } in solids {
            let shapes = if scenery {
                tile::tiles(&shape).into_iter().map(|(_, tile)| tile).collect()
            } else {
                vec![shape]
            };
            for (handle, shape) in handles.iter().zip(shapes) {
                let facts = facts.get_mut(handle.0 as usize)?.take()?;
                if let Place::Stage(own) = facts.place {
                    let collider =
                        to.colliders.get_mut(own).filter(|collider| collider.user_data == handle.0.into())?;
                    collider.set_shape(shape.shared.clone());
                    if !new.contains(&own.into_raw_parts()) {
                        *collider = unflagged(collider);
                    }
                    staged += 1;
                }
                records[handle.0 as usize] = Some(Record { tag, shape, facts });
            }
        }
        let whole = staged == to.colliders.len();
        self.shelf = Shelf::new(Slots::of(records, free)?);
        whole.then_some(self)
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
