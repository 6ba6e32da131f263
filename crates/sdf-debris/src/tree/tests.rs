use super::*;
use crate::testing::{in_ball, random};

#[test]
fn it_finds_just_what_a_look_at_every_box_does() {
    let (mut random, mut tree, mut boxes) = (random(1), Tree::default(), vec![None; 700]);
    for round in 0..20_000 {
        let centre = V3::from(in_ball(&mut random) * if round % 97 == 0 { 5000.0 } else { 10.0 });
        let bounds = Aabb { min: centre, max: centre }.grown(random.amount(0.01, 2.0));
        // The tree grows through every number of levels.
        let slot = random.count(0, (round / 10).min(699));
        if random.count(0, 4) == 0 {
            tree.remove(slot);
            boxes[slot as usize] = None;
        } else {
            tree.set(slot, &bounds);
            boxes[slot as usize] = Some(bounds);
        }
        if round % 3 == 0 {
            tree.tidy();
        }
        let mut found = Vec::new();
        tree.for_each_near(&bounds.grown(1.0), |slot| found.push(slot));
        found.sort_unstable();
        let overlaps = |&slot: &u32| boxes[slot as usize].is_some_and(|own| own.overlaps(&bounds.grown(1.0)));
        assert_eq!(found, Vec::from_iter((0..700).filter(overlaps)), "round {round}");
    }
}

#[test]
fn the_curve_interleaves_the_bits() {
    for bit in 0..CURVE_BITS {
        let one = (1 << bit) as f32;
        let places = [xyz(0.0, one, 0.0), xyz(0.0, 0.0, one), xyz(one, 0.0, 0.0)].map(along_curve);
        assert_eq!(places, [1 << (3 * bit), 2 << (3 * bit), 4 << (3 * bit)]);
    }
}
