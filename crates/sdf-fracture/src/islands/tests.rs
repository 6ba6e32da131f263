use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::Origin;
use crate::testing::{assert_near, cuboid, hollow_cube, moved, random};

type Square = [i32; 2];

/// The sizes of the groups of squares that touch at a side or a corner, smallest first.
fn flood_fill(mut squares: BTreeSet<Square>) -> Vec<usize> {
    let mut sizes = Vec::new();
    while let Some(first) = squares.pop_first() {
        let (mut open, mut size) = (vec![first], 0);
        while let Some([x, y]) = open.pop() {
            size += 1;
            open.extend((0..9).filter_map(|step| squares.take(&[x + step % 3 - 1, y + step / 3 - 1])));
        }
        sizes.push(size);
    }
    sizes.sort_unstable();
    sizes
}

/// A unit cube on each square. Cubes share the corners at which they meet.
fn cubes(squares: &BTreeSet<Square>) -> Solid {
    let mut solid = Solid::default();
    let mut indices = BTreeMap::new();
    for [x, y] in squares.iter().map(|square| square.map(f64::from)) {
        for corners in cuboid([x, y, 0.0], [x + 1.0, y + 1.0, 1.0]).faces() {
            let triangle = corners.map(|corner| {
                *indices.entry(<[i32; 3]>::from(corner.map(|part| part as i32))).or_insert_with(|| {
                    solid.points.push(corner);
                    solid.points.len() as u32 - 1
                })
            });
            solid.push_convex(&triangle, Origin::Fill);
        }
    }
    solid
}

#[test]
fn islands_are_what_a_flood_fill_finds() {
    for seed in 0..20 {
        let mut random = random(seed);
        let squares = BTreeSet::from_iter(
            (0..144).map(|index| [index % 12, index / 12]).filter(|_| random.unit() < 0.3),
        );
        let islands = cubes(&squares).islands();
        assert!(islands.len() > 1 && islands.iter().all(Solid::is_closed));
        let mut volumes = Vec::from_iter(islands.iter().map(|island| island.volume().round() as usize));
        volumes.sort_unstable();
        assert_eq!(volumes, flood_fill(squares), "seed {seed}");
    }
}

#[test]
fn each_cavity_stays_with_the_innermost_body_round_it() {
    let mut nested = Solid::default();
    for scale in [3.0, 9.0, 1.0] {
        nested.append(&moved(&hollow_cube(), |point| point * scale));
    }
    let islands = nested.islands();
    assert_eq!(
        Vec::from_iter(islands.iter().map(|island| island.volume().round())),
        [7.0 * 27.0, 7.0 * 729.0, 7.0]
    );
    for (x, winding) in [(0.0, 0.0), (0.75, 1.0), (1.2, 0.0), (2.0, 1.0), (20.0, 0.0)] {
        assert_near(nested.winding_number(&Point::new(x, 0.1, 0.2)), winding, 1.0e-9);
    }
}

#[test]
fn a_flat_leftover_is_a_shell_but_no_island() {
    let mut solid = cuboid([0.0; 3], [1.0; 3]);
    solid.append(&cuboid([2.0, 0.0, 0.0], [3.0, 1.0, 1.0e-14]));
    assert_eq!((solid.shells().len(), solid.islands().len()), (2, 1));
}
