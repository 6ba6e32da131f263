//! A space as bytes, without its shapes: Rapier would write a shared shape once for each body, and cannot write tiles.
//!
//! Giving a collider a shape flags it as changed, which wakes its neighbours and drops their contacts. The way round
//! that leans on how this version of Rapier keeps its flags.

use rapier3d::prelude::{
    BroadPhaseBvh, Collider, ColliderBuilder, ColliderHandle, ColliderSet, CollisionPipeline, IslandManager,
    NarrowPhase, RigidBodySet, SharedShape,
};
use serde::{Deserialize, Serialize};

use crate::dispatcher::Dispatcher;
use crate::space::slot;
use crate::{Handle, Shape, Space, tile};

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

type Contents =
    (IslandManager, BroadPhaseBvh, NarrowPhase, RigidBodySet, Vec<ColliderHandle>, bool, ColliderSet);

impl<T: Copy + Ord + Sync> Space<T> {
    /// For [`Space::unpack`]. Pairs that pass through each other are not kept.
    pub fn pack(&self) -> Packed {
        let from = &self.rapier;
        let mut colliders = from.colliders.clone();
        let pending = (colliders.take_modified(), colliders.take_removed());
        let blank = SharedShape::ball(1.0);
        // This also flags each as listed, so that borrowing it after unpacking does not list it again.
        colliders.iter_mut().for_each(|(_, collider)| collider.set_shape(blank.clone()));
        from.colliders.iter().for_each(|(handle, _)| _ = colliders.get_mut(handle));
        colliders.take_modified();

        let all = (
            &from.islands,
            &from.broad_phase,
            &from.narrow_phase,
            &from.bodies,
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
        let to = &mut self.rapier;
        (to.islands, to.broad_phase, to.narrow_phase, to.bodies, self.roused, self.edited, to.colliders) =
            postcard::from_bytes::<Contents>(&packed.0).ok()?;
        to.narrow_phase.set_query_dispatcher(Dispatcher);
        let slots = to.colliders.iter().map(|(handle, _)| slot(handle) + 1).max();
        let mut is_new = vec![false; slots.unwrap_or(0)];
        for &handle in
            to.colliders.clone().take_modified().iter().filter(|&&handle| to.colliders.contains(handle))
        {
            is_new[slot(handle)] = true;
        }
        self.entries.resize(is_new.len(), None);

        for Solid { tag, handles, shape, scenery } in solids {
            let shapes = if scenery {
                tile::tiles(&shape).into_iter().map(|(_, tile)| tile).collect()
            } else {
                vec![shape]
            };
            for (handle, shape) in handles.iter().zip(shapes) {
                let collider = to.colliders.get_mut(handle.0)?;
                collider.set_shape(shape.shared.clone());
                if !is_new[slot(handle.0)] {
                    *collider = unflagged(collider);
                }
                self.entries[slot(handle.0)] = Some((tag, shape));
            }
        }
        (self.entries.iter().flatten().count() == to.colliders.len()).then_some(self)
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
