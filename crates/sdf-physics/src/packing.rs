//! A space as bytes, without its shapes: Rapier would write a shared shape once for each body, and cannot write tiles.
//!
//! Giving a collider a shape flags it as changed, which wakes its neighbours and drops their contacts. The way round
//! that leans on how this version of Rapier keeps its flags.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rapier3d::prelude::{
    BroadPhaseBvh, Collider, ColliderBuilder, ColliderHandle, ColliderSet, CollisionPipeline, IslandManager,
    NarrowPhase, RigidBodySet, SharedShape,
};
use sdf_core::Vec3;
use serde::{Deserialize, Serialize};

use crate::active_set::{Clutter, Wear};
use crate::convert::from_pose;
use crate::dispatcher::Dispatcher;
use crate::pace::Pace;
use crate::record::{Record, Residence, StoredBody};
use crate::sleeping_set::SleepingSet;
use crate::slots::Slots;
use crate::tile::Tile;
use crate::{BodyState, Handle, Motion, Shape, Space, audit, tile};

/// All that the solver remembers. It is the same on every platform, and good for one version of Rapier.
#[derive(Serialize, Deserialize)]
pub struct Packed(pub(crate) Vec<u8>);

/// What a packed space has left out about one thing in it.
pub struct Omitted<'a, T> {
    /// Its tag.
    pub tag: T,
    /// Its body, or the tiles that [`Space::add_static`] made.
    pub handles: &'a [Handle],
    /// Its shape.
    pub shape: Shape,
    /// Whether it was added by [`Space::add_static`].
    pub is_static: bool,
}

/// The first part of the bytes, which is our own. It borrows to be written, and owns what is read.
#[derive(Serialize, Deserialize)]
struct Records<'a> {
    by_slot: Vec<Option<StoredBody>>,
    /// The empty slots, in the order that decides which is filled next.
    free: Vec<u32>,
    wear: Wear,
    clutter: Clutter,
    woken: Cow<'a, [ColliderHandle]>,
    edited: bool,
    paces: Cow<'a, BTreeMap<u32, Pace>>,
    shoved: Cow<'a, BTreeMap<u32, Vec3>>,
}

/// Rapier's part, which follows. [`crate::audit`] has a copy of its layout.
#[derive(Serialize, Deserialize)]
struct Memory<'a> {
    islands: Cow<'a, IslandManager>,
    broad_phase: Cow<'a, BroadPhaseBvh>,
    narrow_phase: Cow<'a, NarrowPhase>,
    bodies: Cow<'a, RigidBodySet>,
    /// Last, so that [`Space::pack`] can write its last two fields itself.
    colliders: ColliderSet,
}

/// What a set of colliders ends in when no change is pending: two empty lists.
const NO_PENDING_CHANGES: [u8; 2] = [0, 0];

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// For [`Space::unpack`]. Pairs that pass through each other are not kept.
    pub fn pack(&self) -> Packed {
        debug_assert!(!self.active.has_new_sleepers(), "their thresholds are not stored");
        let from = &self.active.rapier;
        // Blanking the shapes lists every collider as changed, so the true lists are set aside first.
        let mut colliders = from.colliders.clone();
        let pending = (colliders.take_modified(), colliders.take_removed());
        let blank = SharedShape::ball(1.0);
        for (_, collider) in colliders.iter_mut() {
            collider.set_shape(blank.clone());
        }
        // Borrowing each flags it as listed, so that borrowing it after unpacking does not list it again.
        for (handle, _) in from.colliders.iter() {
            colliders.get_mut(handle);
        }
        colliders.take_modified();

        let slots = &self.sleeping.records;
        let records = Records {
            by_slot: slots.all().map(|record| record.as_ref().map(|record| record.stored)).collect(),
            free: slots.free().to_vec(),
            wear: self.active.wear,
            clutter: self.clutter,
            woken: Cow::Borrowed(&self.woken),
            edited: self.edited,
            paces: Cow::Borrowed(&self.paces),
            shoved: Cow::Borrowed(&self.shoved),
        };
        let memory = Memory {
            islands: Cow::Borrowed(&from.islands),
            broad_phase: Cow::Borrowed(&from.broad_phase),
            narrow_phase: Cow::Borrowed(&from.narrow_phase),
            bodies: Cow::Borrowed(&from.bodies),
            colliders,
        };
        let mut bytes =
            postcard::to_allocvec(&(records, memory)).expect("plain lists and numbers always encode");
        // The set ends in its two lists, which are empty now and cannot be put back any other way.
        debug_assert!(bytes.ends_with(&NO_PENDING_CHANGES), "Rapier has changed how it writes its colliders");
        bytes.truncate(bytes.len() - NO_PENDING_CHANGES.len());
        Packed(postcard::to_extend(&pending, bytes).expect("plain lists and numbers always encode"))
    }

    /// Fills an empty space that was made as the packed one was. `None` unless `omitted` is all that it held.
    ///
    /// Nothing is taken on trust: not our records, nor Rapier's memory, nor the links between them.
    pub fn unpack<'a>(
        mut self,
        packed: &Packed,
        omitted: impl IntoIterator<Item = Omitted<'a, T>>,
    ) -> Option<Self> {
        let (Records { mut by_slot, free, wear, clutter, woken, edited, paces, shoved }, memory) =
            postcard::take_from_bytes(&packed.0).ok()?;
        if !audit::is_sound(memory) || clutter.bodies > u32::MAX / 2 {
            return None;
        }
        (self.clutter, self.woken, self.edited) = (clutter, woken.into_owned(), edited);
        (self.paces, self.shoved) = (paces.into_owned(), shoved.into_owned());
        let mut records = vec![None; by_slot.len()];
        for Omitted { tag, handles, shape, is_static } in omitted {
            let parts = if is_static { tile::tiles(&shape) } else { vec![(Vec3::zeros(), shape)] };
            if parts.len() != handles.len() {
                return None;
            }
            for (handle, (_, shape)) in handles.iter().zip(parts) {
                // Taking it means that no slot can be claimed twice.
                let stored = by_slot.get_mut(handle.0 as usize)?.take()?;
                if !stored.is_valid() || (is_static && !matches!(stored.motion, Motion::Fixed)) {
                    return None;
                }
                records[handle.0 as usize] = Some(Record { tag, shape, stored });
            }
        }
        // This refuses a stored body that nothing claimed, as its slot is empty and yet not free.
        self.sleeping = SleepingSet::new(Slots::of(records, free)?);
        self.restore_solver(postcard::from_bytes(memory).ok()?, wear);
        self.restore_shapes()?;
        let is_awake = |record: &Record<T>| record.asleep_at().is_some_and(|(state, _)| !state.asleep);
        let records = (0..).zip(self.sleeping.records.all());
        self.newcomers =
            records.filter_map(|(slot, record)| is_awake(record.as_ref()?).then_some(slot)).collect();
        let is_sound =
            |(&slot, pace): (&u32, &Pace)| self.sleeping.records.get(slot).is_some() && pace.is_valid();
        let slides = |(&slot, velocity): (&u32, &Vec3)| {
            self.sleeping.records.get(slot).is_some() && velocity.norm().is_finite()
        };
        (self.paces.iter().all(is_sound)
            && self.shoved.iter().all(slides)
            && self.do_contacts_name_true_parts())
        .then_some(self)
    }

    fn restore_solver(&mut self, memory: Memory, wear: Wear) {
        let active = Arc::make_mut(&mut self.active);
        let to = &mut active.rapier;
        to.islands = memory.islands.into_owned();
        to.broad_phase = memory.broad_phase.into_owned();
        to.narrow_phase = memory.narrow_phase.into_owned();
        to.bodies = memory.bodies.into_owned();
        to.colliders = memory.colliders;
        // The bytes hold no dispatcher, so the narrow phase has come back with Parry's own.
        to.narrow_phase.set_query_dispatcher(Dispatcher);
        active.wear = wear;
        active.count_locked_bodies();
    }

    fn do_contacts_name_true_parts(&self) -> bool {
        let rapier = &self.active.rapier;
        let parts_of = |collider| {
            let shape = rapier.colliders.get(collider)?.shape();
            let shape = shape.as_shape::<Tile>().map_or(shape, |tile| &*tile.solid);
            Some(shape.as_composite_shape().map_or(1, |whole| whole.bvh().leaf_count()))
        };
        rapier.narrow_phase.contact_pairs().all(|pair| {
            // Nothing reads the contacts of a collider that has been removed.
            parts_of(pair.collider1).zip(parts_of(pair.collider2)).is_none_or(|(first, second)| {
                pair.manifolds()
                    .iter()
                    .all(|manifold| manifold.subshape1 < first && manifold.subshape2 < second)
            })
        })
    }

    /// Gives each collider the shape in its record. `None` unless colliders and active records match one for one.
    fn restore_shapes(&mut self) -> Option<()> {
        let to = &mut Arc::make_mut(&mut self.active).rapier;
        let changed = to.colliders.clone().take_modified();
        let changed = BTreeSet::from_iter(changed.iter().map(|collider| collider.into_raw_parts()));

        let mut colliders = 0;
        for (slot, record) in (0..).zip(self.sleeping.records.all()) {
            let Some(Record { shape, stored, .. }) = record else { continue };
            let Residence::Active(own) = stored.residence else { continue };
            let collider = to.colliders.get_mut(own)?;
            let has_its_body = match (collider.parent(), stored.motion) {
                (None, motion) => matches!(motion, Motion::Fixed),
                (Some(_), Motion::Fixed) => false,
                (Some(body), Motion::Dynamic(_)) => to.bodies[body].is_dynamic(),
                (Some(body), _) => to.bodies[body].is_kinematic() && to.bodies[body].colliders() == [own],
            };
            let is_placed = BodyState::at(from_pose(collider.position())).is_valid();
            if collider.user_data != Handle(slot).user_data() || !has_its_body || !is_placed {
                return None;
            }
            collider.set_shape(shape.unfolded());
            // Only a collider that was flagged when it was packed may be flagged now.
            if !changed.contains(&own.into_raw_parts()) {
                *collider = unflagged(collider);
            }
            colliders += 1;
        }
        (colliders == to.colliders.len()).then_some(())
    }
}

/// Only a step clears a collider's flags, so it gets one, alone.
pub(crate) fn unflagged(collider: &Collider) -> Collider {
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
