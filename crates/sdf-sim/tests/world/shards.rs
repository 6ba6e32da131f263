//! The geometry of shards, judged from the meshes that the host is given.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Vector2;
use sdf_author::{Bake, Disk, Preset, Source};
use sdf_core::{Purpose, Random};

use crate::kit::*;

type Triangle = [Vector2<f64>; 3];

fn front(mesh: &Mesh, centre: Vec3) -> Vec<Triangle> {
    let faces =
        mesh.faces().zip(&mesh.triangles).filter(|(_, corners)| mesh.normals[corners[0] as usize][2] > 0.9);
    faces.map(|(corners, _)| corners.map(|corner| (corner + centre.cast()).xy())).collect()
}

fn area(triangles: &[Triangle]) -> f64 {
    triangles.iter().map(|[a, b, c]| (b - a).perp(&(c - a)) / 2.0).sum()
}

/// Whether the point is inside by more than `margin`.
fn covers(triangles: &[Triangle], point: &Vector2<f64>, margin: f64) -> bool {
    triangles.iter().any(|&[a, b, c]| {
        [(a, b), (b, c), (c, a)]
            .iter()
            .all(|(from, to)| (to - from).perp(&(point - from)) > margin * (to - from).norm())
    })
}

fn is_closed(mesh: &Mesh) -> bool {
    let edges = |step: usize| {
        let place = |vertex: u32| mesh.positions[vertex as usize].map(f32::to_bits);
        let mut edges =
            Vec::from_iter(mesh.triangles.iter().flat_map(|corners| {
                (0..3).map(move |i| [place(corners[i]), place(corners[(i + step) % 3])])
            }));
        edges.sort_unstable();
        edges
    };
    edges(1) == edges(2)
}

/// Every shard that stands or has come loose.
fn all_shards(room: &mut Room) -> Vec<Arc<Piece>> {
    let (mut made, mut present) = (BTreeMap::new(), Vec::from_iter(room.pieces().map(|piece| piece.id)));
    for event in room.cosmetics() {
        match event {
            CosmeticKind::ShardMade { piece, geometry, .. } => {
                assert!(made.insert(piece, geometry).is_none())
            }
            CosmeticKind::PieceSpawned { piece, .. } => present.push(piece),
            _ => {}
        }
    }
    present.iter().map(|piece| made[piece].clone()).collect()
}

/// Without a debris world, so that loose shards are only announced.
fn quiet_room(seed: u64) -> Room {
    Room::with(|settings| (settings.seed, settings.debris) = (seed, DebrisMode::Host))
}

fn panes() -> Vec<Asset> {
    let round = |count: u32, radius: &dyn Fn(u32) -> f32| {
        Vec::from_iter((0..count).map(|step| {
            let corner = Rotation::new(v(0.0, 0.0, std::f32::consts::TAU * step as f32 / count as f32))
                * up(radius(step));
            [corner.x, corner.y]
        }))
    };
    let comb = [
        [0.0, 0.0],
        [1.0, 0.0],
        [1.0, 1.0],
        [0.8, 1.0],
        [0.8, 0.2],
        [0.6, 0.2],
        [0.6, 1.0],
        [0.4, 1.0],
        [0.4, 0.2],
        [0.2, 0.2],
        [0.2, 1.0],
        [0.0, 1.0],
    ];
    [
        (SQUARE.to_vec(), vec![]),
        (vec![[0.0, 0.0], [2.0, 0.0], [2.0, 0.003], [0.0, 0.004]], vec![]),
        (vec![[0.0, 0.0], [1.5, 0.02], [1.5, -0.02]], vec![]),
        (comb.to_vec(), vec![]),
        (round(14, &|step| [0.7, 0.25][step as usize % 2]), vec![]),
        (
            round(32, &|_| 0.6),
            vec![round(12, &|_| 0.15), vec![[0.3, 0.0], [0.4, 0.0], [0.4, 0.1], [0.3, 0.1]]],
        ),
    ]
    .map(|(rim, holes)| Asset::pane(&rim, &holes, 0.004).unwrap())
    .into()
}

/// A release build takes the time for ten times as many.
const CASES: u64 = if cfg!(debug_assertions) { 1_000 } else { 10_000 };

#[test]
fn shards_tile_their_pane_in_every_seeded_case() {
    let (panes, profiles) = (
        panes(),
        ["plate", "plate", "laminated", "tempered"]
            .map(|kind| glass(&format!(r#""kind": "{kind}", "dice_size_cm": 15"#))),
    );
    for case in 0..CASES {
        let mut random = Random::new(case, Purpose::Probe, [0, 0]);
        let (pane, mut room) = (&panes[random.index(panes.len())], quiet_room(case));
        room.put(A, pane, profiles[random.index(4)].clone(), up(0.0));
        let (bounds, corners) = (pane.intact.bounds().unwrap(), &pane.intact.positions);
        let mut point = bounds.centre();
        for _ in 0..if case % 200 == 0 { 50 } else { 1 + case % 2 } {
            let corner = random.index(corners.len() - 1);
            point = match random.index(5) {
                0 => point,
                1 => corners[corner].into(),
                2 => Vec3::from(corners[corner]).lerp(&corners[corner + 1].into(), random.amount(0.0, 1.0)),
                _ => bounds.min + bounds.size().map(|size| random.amount(0.0, size)),
            };
            room.strike(
                Hit::new(
                    [Power::VeryLight, Power::Light, Power::Medium, Power::Heavy, Power::Massive]
                        [random.index(5)],
                )
                .point(point),
            );
        }
        let shards = all_shards(&mut room);
        assert!(
            shards.iter().all(|shard| is_closed(&shard.mesh)) && room.count(PieceState::Attached) <= 1024,
            "case {case}"
        );
        let (whole, parts) = (
            front(&pane.intact, Vec3::zeros()),
            Vec::from_iter(shards.iter().map(|shard| front(&shard.mesh, shard.mass.centre()))),
        );
        let error = parts.iter().map(|part| area(part)).sum::<f64>() / area(&whole) - 1.0;
        assert!(error.abs() < 1.0e-5, "case {case}: {error}");
        for _ in 0..12 {
            let [a, b, c] = parts[random.index(parts.len())][0];
            let probe = a.lerp(&b, random.unit()).lerp(&c, random.unit());
            assert!(
                parts.iter().filter(|part| covers(part, &probe, 1.0e-6)).count() <= 1
                    && covers(&whole, &probe, -1.0e-6),
                "case {case}"
            );
        }
    }
}

#[test]
fn a_pane_found_in_a_bare_sheet_is_4_mm_thick_and_its_shards_keep_its_uvs() {
    let turn = Rotation::new(v(0.3, 0.8, -0.4));
    let uv = |flat: Vec3| [0.2 + 0.5 * flat.x, 0.9 - 0.25 * flat.y + 0.1 * flat.x];
    let mut mesh = Mesh::default();
    for flat in (0..9).map(|at| v((at % 3) as f32 * 0.5, (at / 3) as f32 * 0.5, 0.0)) {
        mesh.positions.push((turn * flat).into());
        mesh.uvs.push(uv(flat));
    }
    // Three of four squares, one of them facing backwards.
    mesh.triangles = vec![[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [3, 7, 4], [3, 6, 7]];
    let baked = Bake::new(Preset::named("glass", &Disk).unwrap())
        .run(&Source::from_mesh(mesh, Vec::new()).unwrap(), &Disk)
        .unwrap();
    assert_near(baked.asset.mass.kg(), 0.75 * 0.004 * 2500.0, 1.0e-3);
    let mut room = quiet_room(0);
    let def = room.def(&baked.asset, baked.profile, up(2.0)).scale(v(-1.0, 2.0, 1.0));
    room.spawn(A, def).unwrap();
    let shards = all_shards(room.strike(smash()));
    assert_near(shards.iter().map(|shard| shard.mass.kg()).sum(), 7.5, 1.0e-3);
    for shard in shards {
        let [(0, faces), (1, _)] = Vec::from_iter(shard.mesh.sections())[..] else {
            panic!("faces, then edges")
        };
        for vertex in faces.as_flattened().iter().map(|&index| shard.mesh.vertex(index)) {
            let expected = uv(turn.inverse() * (Vec3::from(vertex.position) + shard.mass.centre()));
            assert_near((Vector2::from(vertex.uv) - Vector2::from(expected)).norm(), 0.0, 1.0e-4);
        }
    }
}
