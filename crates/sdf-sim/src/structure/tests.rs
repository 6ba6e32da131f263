//! Structures of metre cubes, against statics and against a flood fill.

use std::collections::BTreeSet;
use std::sync::Arc;

use sdf_core::{Purpose, Random, StructureSettings, Vec3};

use super::{Blow, Edge, Footing, Graph, Structure};

const KG: f32 = 100.0;
const GRAVITY: f32 = 10.0;
const WEIGHT: f32 = KG * GRAVITY;

/// A wall in the XY plane, numbered row by row. Its bottom row or its first column is anchored, as `towards` points.
fn wall(columns: u32, rows: u32, towards: Vec3) -> Structure {
    let centre = |piece: u32| Vec3::new((piece % columns) as f32, (piece / columns) as f32, 0.0);
    let edge = |pieces: [u32; 2], normal: Vec3| Edge {
        pieces,
        centre: centre(pieces[0]) + normal / 2.0,
        normal,
        area: 1.0,
    };
    let pieces = 0..columns * rows;
    let beside = pieces
        .clone()
        .filter(|piece| piece % columns + 1 < columns)
        .map(|piece| edge([piece, piece + 1], Vec3::x()));
    let above = (0..columns * (rows - 1)).map(|piece| edge([piece, piece + columns], Vec3::y()));
    let graph = Graph::of_parts(
        pieces.clone().map(centre).collect(),
        vec![KG; pieces.len()],
        beside.chain(above).collect(),
    );
    let anchors = pieces.map(|piece| (centre(piece).dot(&towards) == 0.0).then(|| edge([piece; 2], towards)));
    let footing = Footing::new(&graph, anchors.collect(), Vec::new());
    Structure::new(Arc::new(graph), Arc::new(footing))
}

/// Returns the first bonds to give way, or none once it is solved.
fn solve(structure: &mut Structure, settings: &StructureSettings) -> Vec<u32> {
    for _ in 0..1000 {
        let overloaded = structure.solve(&(Vec3::y() * -GRAVITY), settings);
        if !overloaded.is_empty() || structure.stress.is_solved() {
            return overloaded;
        }
    }
    panic!("the stress was never solved");
}

fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 0.01 * expected.abs(), "{found} is not {expected}");
}

#[test]
fn each_bond_of_a_column_carries_the_weight_above_it() {
    let (mut column, settings) = (wall(1, 10, -Vec3::y()), StructureSettings::default());
    assert_eq!(solve(&mut column, &settings), [0_u32; 0]);
    let loads = Vec::from_iter(column.loads(&settings));
    assert_eq!(loads.len(), 10);
    for (_, load) in loads {
        let [below, above] = load.pieces;
        // An anchor holds its piece up, and a bond presses its lower piece down.
        let pieces = if below == above { 10.0 } else { -((10 - above) as f32) };
        assert_near(load.force.y, pieces * WEIGHT);
        assert_near(load.utilisation, pieces.abs() * WEIGHT / settings.compression_limit);
    }
}

#[test]
fn the_moment_in_a_cantilever_grows_with_the_square_of_the_overhang() {
    let (mut beam, settings) = (wall(8, 1, -Vec3::x()), StructureSettings::default());
    solve(&mut beam, &settings);
    assert_eq!(beam.loads(&settings).count(), 8);
    for (_, load) in beam.loads(&settings) {
        let overhang = 7.5 - load.centre.x;
        assert_near(load.force.y.abs(), overhang * WEIGHT);
        assert_near(load.moment.z.abs(), overhang * overhang * WEIGHT / 2.0);
    }
}

#[test]
fn a_beam_too_weak_for_itself_stands_until_a_blow_breaks_it_near_the_root() {
    let mut settings = StructureSettings::default();
    settings.tension_limit = 1.0e5;
    let mut beam = wall(8, 1, -Vec3::x());
    assert_eq!(solve(&mut beam, &settings), [0_u32; 0]);
    let root = beam.loads(&settings).find(|(bond, _)| *bond == beam.anchor_of(0)).unwrap().1;
    // Its weight alone gives 6 × 32,000 Pa there, so it has been reinforced, with a margin of 1.5.
    assert_near(root.utilisation, 1.0 / 1.5);

    // The margin leaves 16,000 N·m at the root, which is 7.5 m from the blow.
    let blow = |newtons: f32| Some(Blow { piece: 7, at: Vec3::x() * 7.0, force: Vec3::y() * -newtons });
    let mut lightly_struck = beam.clone();
    Arc::make_mut(&mut lightly_struck.stress).disturb(blow(1000.0));
    assert_eq!(solve(&mut lightly_struck, &settings), [0_u32; 0]);
    assert!(lightly_struck.stress.blow.is_none());

    Arc::make_mut(&mut beam.stress).disturb(blow(2500.0));
    let broken = solve(&mut beam, &settings);
    assert!(broken.contains(&beam.anchor_of(0)) && !broken.contains(&6), "{broken:?}");
}

/// The pieces that bonds join to `start`.
fn flood(structure: &Structure, start: u32, absent: &BTreeSet<u32>) -> BTreeSet<u32> {
    let mut reached = BTreeSet::from([start]);
    loop {
        let before = reached.len();
        for (bond, edge) in (0..).zip(&structure.graph.edges) {
            let usable = structure.holds(bond) && !edge.pieces.iter().any(|piece| absent.contains(piece));
            if usable && edge.pieces.iter().any(|piece| reached.contains(piece)) {
                reached.extend(edge.pieces);
            }
        }
        if reached.len() == before {
            return reached;
        }
    }
}

#[test]
fn the_islands_are_those_of_a_flood_fill() {
    let mut islands_seen = 0;
    for seed in 0..60 {
        let mut random = Random::new(seed, Purpose::Pattern, [0, 0]);
        let mut structure = wall(7, 6, -Vec3::y());
        let broken_share = random.between(0.1, 0.7);
        for integrity in Arc::make_mut(&mut structure.integrity) {
            if random.unit() < broken_share {
                *integrity = 0.0;
            }
        }
        let absent = BTreeSet::from_iter((0..3).map(|_| random.index(42) as u32));
        let starts = Vec::from_iter((0..20).map(|_| random.index(42) as u32));

        let groups = starts
            .iter()
            .filter(|start| !absent.contains(start))
            .map(|&start| flood(&structure, start, &absent));
        let floats =
            |group: &BTreeSet<u32>| !group.iter().any(|&piece| structure.holds(structure.anchor_of(piece)));
        let expected = BTreeSet::from_iter(groups.filter(floats).map(Vec::from_iter));
        let mut found = structure.islands(starts, &absent);
        found.sort();
        islands_seen += found.len();
        assert_eq!(found, Vec::from_iter(expected), "seed {seed}");
    }
    assert!(islands_seen > 100, "{islands_seen}");
}

#[test]
fn a_cluster_lies_close_together() {
    let graph = wall(32, 16, -Vec3::y()).graph;
    assert_eq!(graph.clusters.len(), 16);
    for (index, cluster) in (0..).zip(&graph.clusters) {
        assert!(cluster.iter().all(|&piece| graph.cluster_of(piece) == index));
        let size =
            sdf_core::Bounds::of(cluster.iter().map(|&piece| graph.centres[piece as usize])).unwrap().size();
        // A block of 8 by 4 centres.
        assert_eq!(size.sum(), 10.0);
    }
}

#[test]
fn a_part_that_touches_nothing_is_tied_to_the_nearest_piece() {
    let centres = [0.0, 1.0, 2.0, 5.0].map(|x| Vec3::x() * x);
    let edge = |first: u32| Edge {
        pieces: [first, first + 1],
        centre: Vec3::zeros(),
        normal: Vec3::x(),
        area: 1.0 + first as f32,
    };
    let graph = Graph::of_parts(centres.to_vec(), vec![KG; 4], vec![edge(0), edge(1)]);
    let [_, _, added] = graph.edges[..] else { panic!("one bond is added") };
    assert_eq!((added.pieces, added.centre.x, added.normal.x, added.area), ([3, 2], 3.5, -1.0, 1.5));
}
