use rapier3d::prelude::ColliderHandle;
use sdf_core::{Layers, Pose, Random};

use super::*;
use crate::convert::to_vector;
use crate::record::StoredBody;
use crate::testing::{ROUGH, point, random, rotation};
use crate::{BodyState, Motion, Shape};

fn anywhere(shape: &Shape, random: &mut Random) -> Residence {
    Residence::sleeping(shape, BodyState::at(Pose::from_parts(point(random, 8.0).into(), rotation(random))))
}

fn add(set: &mut SleepingSet<()>, shape: Shape, residence: Residence) -> Handle {
    let layers = Layers::default();
    let stored = StoredBody { motion: Motion::Fixed, surface: ROUGH, layers, rest_speed: None, residence };
    let handle = Handle(set.records.insert(Record { tag: (), shape, stored }));
    set.set_residence(handle, residence);
    handle
}

/// Adds, removes, activates, moves or nudges one body.
fn change(set: &mut SleepingSet<()>, live: &mut Vec<Handle>, random: &mut Random) {
    if live.is_empty() || random.unit() < 0.35 {
        let shape = Shape::cuboid(&point(random, 2.0).abs().add_scalar(0.1));
        let residence = anywhere(&shape, random);
        live.push(add(set, shape, residence));
        return;
    }
    let index = random.index(live.len());
    let handle = live[index];
    let record = set.records.get(handle.0).unwrap().clone();
    match (random.index(4), record.asleep_at()) {
        (0, _) => set.records.remove(live.swap_remove(index).0),
        (1, _) => set.set_residence(handle, Residence::Active(ColliderHandle::invalid())),
        (2, Some((state, _))) => {
            let nudged = BodyState::at(Pose::from(point(random, 0.08)) * state.pose);
            set.set_residence(handle, Residence::sleeping(&record.shape, nudged));
        }
        _ => set.set_residence(handle, anywhere(&record.shape, random)),
    }
}

/// Compares a box and a ray with a look at every record. Returns whether the ray hit.
fn agrees_with_brute_force(set: &SleepingSet<()>, random: &mut Random) -> bool {
    let records =
        (0..).zip(set.records.all()).filter_map(|(slot, record)| Some((Handle(slot), record.as_ref()?)));
    let sleepers = Vec::from_iter(records.filter(|(_, record)| record.asleep_at().is_some()));

    let bounds = Bounds::of([point(random, 8.0), point(random, 8.0)]).unwrap();
    let overlapping = sleepers.iter().filter(|(_, record)| record.asleep_at().unwrap().1.overlaps(&bounds));
    assert_eq!(set.near(&bounds), Vec::from_iter(overlapping.map(|(handle, _)| *handle)));

    let ray = Ray::new(to_vector(&point(random, 8.0)), to_vector(&point(random, 1.0).normalize()));
    let accept = |handle: Handle| !handle.0.is_multiple_of(5);
    let hits = sleepers.iter().filter(|(handle, _)| accept(*handle)).filter_map(|(handle, record)| {
        let pose = to_pose(&record.asleep_at()?.0.pose);
        Some((
            *handle,
            record.shape.shared().cast_ray_and_get_normal(&pose, &ray, 10.0, true)?.time_of_impact,
        ))
    });
    let first = hits.min_by(|a, b| a.1.total_cmp(&b.1));
    assert_eq!(set.cast_ray(&ray, 10.0, accept).map(|(handle, hit)| (handle, hit.time_of_impact)), first);
    first.is_some()
}

#[test]
fn the_tree_answers_as_brute_force_does_whether_or_not_a_copy_shares_it() {
    for seed in 0..4 {
        let mut random = random(seed);
        let mut set = SleepingSet::new(Slots::new());
        let mut copy = None;
        let mut live = Vec::new();
        let (mut hits, mut most_strays) = (0, 0);
        for step in 0..1200 {
            if step % 200 == 100 {
                copy = Some(set.clone());
            }
            change(&mut set, &mut live, &mut random);
            hits += u32::from(agrees_with_brute_force(&set, &mut random));
            most_strays = most_strays.max(set.strays.len());
        }
        agrees_with_brute_force(&copy.unwrap(), &mut random);
        assert!(hits > 100, "only {hits} rays hit anything");
        assert_eq!(most_strays, MAX_STRAYS);
    }
}

#[test]
fn a_rebuilt_tree_of_few_leaves_keeps_their_slots() {
    for count in 0..6 {
        let mut random = random(count.into());
        let mut set = SleepingSet::new(Slots::new());
        // The first slot is active, so no leaf's slot is its place in the list of leaves.
        add(&mut set, Shape::ball(1.0), Residence::Active(ColliderHandle::invalid()));
        for _ in 0..count {
            add(&mut set, Shape::ball(1.0), anywhere(&Shape::ball(1.0), &mut random));
        }
        let everywhere = Bounds::of([sdf_core::Vec3::zeros()]).unwrap().grown(20.0);
        assert_eq!(SleepingSet::new(set.records).near(&everywhere), Vec::from_iter((1..=count).map(Handle)));
    }
}

#[test]
fn a_ray_that_meets_many_bodies_at_once_gives_the_lowest_slot() {
    let mut set = SleepingSet::new(Slots::new());
    let shape = Shape::cuboid(&[1.0; 3].into());
    for _ in 0..20 {
        add(&mut set, shape.clone(), Residence::sleeping(&shape, BodyState::at(Pose::identity())));
    }
    let ray = Ray::new([0.0, 5.0, 0.0].into(), [0.0, -1.0, 0.0].into());
    for lowest in 0..20 {
        let (handle, hit) = set.cast_ray(&ray, 10.0, |handle| handle.0 >= lowest).unwrap();
        assert_eq!((handle, hit.time_of_impact), (Handle(lowest), 4.5));
    }
}
