use sdf_core::{Pose, Random, Vec3};

use crate::testing::{ROUGH, add_cube, at, ground, point, random, rotation, slab, workers};
use crate::{BodySpec, BodyState, Handle, Motion, Omitted, Packed, Role, Shape, Space};

fn empty() -> Space<u32> {
    Space::new(Role::Gameplay, &Vec3::new(0.0, -9.81, 0.0), 1.0 / 60.0)
}

fn handles(space: &Space<u32>) -> Vec<Handle> {
    (0..)
        .zip(space.sleeping.records.all())
        .filter_map(|(slot, record)| record.as_ref().map(|_| Handle(slot)))
        .collect()
}

fn unpack(packed: &Packed, like: &Space<u32>) -> Option<Space<u32>> {
    let handles = handles(like);
    let omitted = handles.chunks(1).map(|own| Omitted {
        tag: like.tag(own[0]),
        handles: own,
        shape: like.shape(own[0]).clone(),
        is_static: false,
    });
    empty().unpack(packed, omitted)
}

/// One edit or some steps, among boxes, things of two parts, welds and a kinematic body on a mesh.
fn play(space: &mut Space<u32>, random: &mut Random, most: usize) {
    let all = handles(space);
    let dynamic = Vec::from_iter(all.iter().copied().filter(|&body| space.is_dynamic(body)));
    let (tag, place) =
        (random.seed(), Pose::from_parts((point(random, 0.8) + Vec3::y()).into(), rotation(random)));
    match (random.index(10), dynamic.get(random.index(dynamic.len() + 1))) {
        (0, _) if dynamic.len() < most => drop(add_cube(space, tag, place)),
        (1, _) if dynamic.len() < most => {
            let (part, motion) = slab([0.5, 0.2, 0.3], 500.0);
            let shape =
                Shape::of_parts([(0, Vec3::x() * 0.25, &part), (1, Vec3::x() * -0.25, &part)]).unwrap();
            space.add(tag, &BodySpec::new(&shape, motion, BodyState::at(place), ROUGH));
        }
        (2, Some(&body)) if dynamic.len() > most / 2 => space.remove(body),
        (3, Some(&body)) => space.push(body, &point(random, 3.0), None),
        (4, _) => {
            let kinematic = all.into_iter().find(|&body| !space.is_dynamic(body) && !space.is_fixed(body));
            kinematic
                .into_iter()
                .for_each(|body| space.move_kinematic(body, &at(place.translation.x, 0.3, 0.0)));
        }
        (5, Some(&body)) if dynamic[0] != body => space.step_welded(&workers(), &[vec![dynamic[0], body]]),
        (6, _) => (0..random.index(70)).for_each(|_| space.step(&workers())),
        _ => space.step(&workers()),
    }
}

fn yard() -> Space<u32> {
    let mut space = empty();
    space
        .add(0, &BodySpec::new(&ground(2, 5.0, 0.05), Motion::Fixed, BodyState::at(Pose::identity()), ROUGH));
    let paddle = Shape::cuboid(&Vec3::repeat(0.4));
    space.add(1, &BodySpec::new(&paddle, Motion::Kinematic, BodyState::at(at(1.0, 0.3, 0.0)), ROUGH));
    space
}

#[test]
fn every_state_that_play_reaches_passes() {
    for seed in 0..4 {
        let (mut space, mut random) = (yard(), random(seed));
        for turn in 0..500 {
            play(&mut space, &mut random, 12);
            assert!(unpack(&space.pack(), &space).is_some(), "seed {seed}, turn {turn}");
        }
    }
}

/// Alters a few bytes of each of some states, and plays on from what is not refused. Returns how many were and were not.
fn forge(seeds: std::ops::Range<u64>, tries: u32) -> [u32; 2] {
    let mut counts = [0; 2];
    for seed in seeds {
        let (mut space, mut random) = (yard(), random(seed));
        (0..20 + random.index(100)).for_each(|_| play(&mut space, &mut random, 4));
        let Packed(bytes) = space.pack();
        for _ in 0..tries {
            let mut forged = bytes.clone();
            for _ in 0..=random.index(8).saturating_sub(5) {
                let byte = &mut forged[random.index(bytes.len())];
                let values = [
                    byte.wrapping_add(1),
                    byte.wrapping_sub(1),
                    *byte ^ 0x80,
                    0,
                    1,
                    0x4A,
                    0x5D,
                    0x7F,
                    random.seed() as u8,
                ];
                *byte = values[random.index(values.len())];
            }
            let joined = unpack(&Packed(forged), &space);
            counts[usize::from(joined.is_some())] += 1;
            let Some(mut joined) = joined else { continue };
            (0..2).for_each(|_| play(&mut joined, &mut random, 4));
            joined.step(&workers());
            handles(&joined).into_iter().skip(2).for_each(|body| joined.remove(body));
            joined.step(&workers());
        }
    }
    counts
}

#[test]
fn a_forged_state_is_refused_or_can_be_played() {
    let [refused, played] = forge(0..6, 500);
    assert!(refused > 500 && played > 500, "{refused} and {played}");
}

#[test]
#[ignore = "takes minutes"]
fn so_is_each_of_a_great_many() {
    let [refused, played] = forge(100..150, 3000);
    assert!(refused > 25_000 && played > 25_000, "{refused} and {played}");
}
