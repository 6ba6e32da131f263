//! Structures of metre cubes, against statics and against a flood fill.

use std::collections::BTreeSet;
use std::sync::Arc;

use sdf_core::{Bounds, Pose, Profile, PropId, Purpose, Random, Rules, StructureSettings, Vec3};

use super::building::Structures;
use super::{Blow, Building, Edge, Footing, Graph, Progress, Solve, Structure, islands, survey};

const WALL: PropId = PropId(1);
const KG: f32 = 100.0;
const GRAVITY: f32 = 10.0;
const WEIGHT: f32 = KG * GRAVITY;
const DOWN: Vec3 = Vec3::new(0.0, -GRAVITY, 0.0);

fn cubes(centres: Vec<Vec3>, edges: Vec<Edge>) -> Graph {
    let boxes = centres.iter().map(|&at| Bounds { min: at, max: at }.grown(0.5)).collect();
    Graph::of_parts(centres.clone(), vec![KG; centres.len()], boxes, edges)
}

fn alone(structure: Structure) -> Structures {
    Structures::from_iter([(WALL, structure)])
}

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
    let graph = cubes(pieces.clone().map(centre).collect(), beside.chain(above).collect());
    let held = pieces.filter(|&piece| centre(piece).dot(&towards) == 0.0);
    let anchors = held.map(|piece| (piece, edge([piece; 2], towards))).collect();
    let (footing, rules) =
        (Footing { anchors, ..Footing::default() }, Rules::new(Profile::default()).unwrap());
    Structure::new(Arc::new(graph), Arc::new(rules), Pose::identity(), Arc::new(footing))
}

/// Returns the first bonds to give way.
fn solve(structures: &mut Structures) -> Vec<u32> {
    for _ in 0..2 {
        let mut solve =
            Solve::start(&Building::new(structures, &BTreeSet::from([WALL]), DOWN), super::solve::FINE);
        if let Progress::Solved(mut broken) = solve.advance(structures, DOWN, u32::MAX, false) {
            return broken.remove(&WALL).unwrap_or_default();
        }
    }
    panic!("the stress was never solved");
}

fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 0.01 * expected.abs(), "{found} is not {expected}");
}

#[test]
fn each_bond_of_a_column_carries_the_weight_above_it() {
    let (mut column, settings) = (alone(wall(1, 10, -Vec3::y())), StructureSettings::default());
    assert_eq!(solve(&mut column), [0_u32; 0]);
    let loads = survey(&column, WALL, DOWN);
    assert_eq!(loads.len(), 10);
    for load in loads.iter() {
        let [below, above] = load.pieces;
        // An anchor holds its piece up, and a bond presses its lower piece down.
        let pieces = if below == above { 10.0 } else { -((10 - above) as f32) };
        assert_near(load.force.y, pieces * WEIGHT);
        assert_near(load.utilisation, pieces.abs() * WEIGHT / settings.compression_limit);
    }
}

#[test]
fn the_moment_in_a_cantilever_grows_with_the_square_of_the_overhang() {
    let loads = survey(&alone(wall(8, 1, -Vec3::x())), WALL, DOWN);
    assert_eq!(loads.len(), 8);
    for load in loads.iter() {
        let overhang = 7.5 - load.centre.x;
        assert_near(load.force.y.abs(), overhang * WEIGHT);
        assert_near(load.moment.z.abs(), overhang * overhang * WEIGHT / 2.0);
    }
}

#[test]
fn a_beam_too_weak_for_itself_stands_until_a_blow_breaks_it_near_the_root() {
    let (mut profile, mut beam) = (Profile::default(), wall(8, 1, -Vec3::x()));
    profile.structure_settings.tension_limit = 1.0e5;
    beam.rules = Arc::new(Rules::new(profile).unwrap());
    let mut beam = alone(beam);
    assert_eq!(solve(&mut beam), [0_u32; 0]);
    let root = *survey(&beam, WALL, DOWN).iter().find(|load| load.pieces == [0, 0]).unwrap();
    // Its weight alone gives 6 × 32,000 Pa there, so it has been reinforced, with a margin of 1.5.
    assert_near(root.utilisation, 1.0 / 1.5);

    // The margin leaves 16,000 N·m at the root, which is 7.5 m from the blow.
    let blow = |newtons: f32| Some(Blow { piece: 7, at: Vec3::x() * 7.0, force: Vec3::y() * -newtons });
    let mut lightly_struck = beam.clone();
    lightly_struck.edit(WALL, |beam| beam.stress.strike(blow(1000.0)));
    assert_eq!(solve(&mut lightly_struck), [0_u32; 0]);
    assert!(lightly_struck[WALL].stress.blow.is_none());

    beam.edit(WALL, |beam| beam.stress.strike(blow(2500.0)));
    let broken = solve(&mut beam);
    assert!(broken.contains(&beam[WALL].anchor_of(0)) && !broken.contains(&6), "{broken:?}");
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
fn the_islands_and_the_parts_are_those_of_a_flood_fill() {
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

        let present = (0..42).filter(|piece| !absent.contains(piece));
        let parts =
            BTreeSet::from_iter(present.map(|piece| Vec::from_iter(flood(&structure, piece, &absent))));
        assert_eq!(structure.parts(&Vec::from_iter(0..42), &absent), Vec::from_iter(parts), "seed {seed}");

        let groups = starts.iter().map(|&start| flood(&structure, start, &BTreeSet::new()));
        let is_held = |&piece: &u32| piece < 7 && structure.holds(structure.anchor_of(piece));
        let expected = BTreeSet::from_iter(groups.filter(|group| !group.iter().any(is_held)));
        let found = islands(&alone(structure), starts.iter().map(|&start| (WALL, start)), &Vec3::y());
        let mut found =
            Vec::from_iter(found.iter().map(|island| BTreeSet::from_iter(island.iter().map(|own| own.1))));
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
    let graph = cubes(centres.to_vec(), vec![edge(0), edge(1)]);
    let [_, _, added] = graph.edges[..] else { panic!("one bond is added") };
    assert_eq!((added.pieces, added.centre.x, added.normal.x, added.area), ([3, 2], 3.5, -1.0, 1.5));
}
