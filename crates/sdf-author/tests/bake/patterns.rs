//! Each pattern gives pieces of the shape that its name promises.

use sdf_fracture::{Point, Solid};
use serde_json::{Value, json};

use crate::kit::*;

fn cut(size: [f64; 3], choices: Value) -> Vec<Solid> {
    solids(&bake(&source(&box_faces([0.0; 3], size)), "generic", choices))
}

/// The volume of the piece three quarters of the way up the ranking, over that of the one a quarter of the way up.
fn unevenness(pieces: &[Solid]) -> f64 {
    let mut volumes = Vec::from_iter(pieces.iter().map(Solid::volume));
    volumes.sort_by(f64::total_cmp);
    volumes[3 * volumes.len() / 4] / volumes[volumes.len() / 4]
}

#[test]
fn uniform_pieces_are_alike_and_clustered_ones_are_not() {
    let [uniform, clustered] =
        ["uniform", "clustered"].map(|pattern| cut([1.0; 3], json!({ "pattern": pattern, "pieces": 60 })));
    assert_eq!(uniform.len(), 60);
    let [uniform, clustered] = [unevenness(&uniform), unevenness(&clustered)];
    assert!(uniform < 2.0 && clustered > 2.0 * uniform, "{uniform} and {clustered}");
}

#[test]
fn impact_and_radial_pieces_are_smallest_at_the_focus() {
    for pattern in ["impact", "radial"] {
        let mut pieces =
            cut([2.0, 2.0, 0.1], json!({ "pattern": pattern, "pieces": 48, "focus": [0.5, 0.6, 0.05] }));
        let distance = |piece: &Solid| (piece.extent().centre() - point(0.5, 0.6, 0.05)).norm();
        pieces.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let [near, far] = [&pieces[..8], &pieces[pieces.len() - 8..]]
            .map(|some| some.iter().map(Solid::volume).sum::<f64>());
        assert!(
            pieces.len() >= 36 && far > 5.0 * near,
            "{pattern}: {} pieces, {near} and {far}",
            pieces.len()
        );
    }
}

#[test]
fn slices_lie_across_the_length() {
    let slices = cut([0.5, 0.5, 3.0], json!({ "pattern": "slices", "pieces": 10 }));
    assert_eq!(slices.len(), 10);
    assert!(
        slices
            .iter()
            .map(|slice| slice.extent().size())
            .all(|size| size.x.min(size.y) > 0.499 && size.z < 0.55)
    );
}

#[test]
fn bricks_lie_in_courses_with_staggered_joints() {
    let bricks = cut([4.0, 2.0, 0.3], json!({ "pattern": "bricks", "pieces": 40 }));
    assert!((32..=52).contains(&bricks.len()), "{}", bricks.len());
    let extents = Vec::from_iter(bricks.iter().map(Solid::extent));
    for (brick, extent) in bricks.iter().zip(&extents) {
        assert_near(brick.volume(), extent.size().product(), 1.0e-5);
        let mut above = extents.iter().filter(|other| (other.min.y - extent.max.y).abs() < 1.0e-5);
        assert!(extent.min.x < 0.01 || above.all(|other| (other.min.x - extent.min.x).abs() > 0.1));
    }
}

#[test]
fn the_number_of_bricks_stays_near_the_request() {
    for pieces in (20..100).step_by(10) {
        let count = cut([4.0, 4.0, 1.0], json!({ "pattern": "bricks", "pieces": pieces })).len();
        assert!((2 * pieces / 3..=3 * pieces / 2).contains(&count), "{count} for {pieces}");
    }
}

#[test]
fn a_thin_wall_beside_a_lump_gets_its_share_of_pieces() {
    let flag = [box_faces([0.0; 3], [0.3, 1.0, 0.3]), box_faces([0.3, 0.0, 0.1], [1.5, 1.0, 0.102])];
    let pieces = solids(&bake(&source(&flag.concat()), "generic", json!({ "pieces": 32 })));
    assert!(pieces.iter().filter(|piece| piece.extent().min.x > 0.31).count() >= 5);
}

#[test]
fn splinters_follow_each_part_s_own_grain() {
    let post_and_rail = [box_faces([0.0; 3], [0.2, 2.0, 0.2]), box_faces([0.2, 1.5, 0.0], [2.2, 1.7, 0.2])];
    let pieces = solids(&bake(&source(&post_and_rail.concat()), "wood", json!({})));
    assert!(pieces.len() >= 14);
    for piece in &pieces {
        let (extent, [length, width, _]) = (piece.extent(), sizes(piece));
        assert_eq!(extent.size().imax(), usize::from(extent.centre().x < 0.2));
        assert!(length > 2.0 * width, "{length} by {width}");
    }
}

#[test]
fn length_cuts_set_how_often_a_strip_is_cut_across() {
    let lengths = |cuts: i32| {
        let pieces = cut([2.0, 0.3, 0.3], json!({ "pattern": "grain", "pieces": 12, "length_cuts": cuts }));
        pieces.iter().map(|piece| piece.extent().size().x).sum::<f64>() / pieces.len() as f64
    };
    assert!(lengths(0) > 1.9 && (0.5..0.85).contains(&lengths(3)) && lengths(-1) < 1.5);
}

#[test]
fn precut_pieces_are_used_as_they_are_and_bonded() {
    let nodes = [0.0, 1.0, 2.0].map(|x| ("piece", box_faces([x, 0.0, 0.0], [x + 1.0, 1.0, 0.5])));
    let baked = bake(
        &read(&[("cut.glb", &glb(&nodes))], json!({})).unwrap(),
        "stone",
        json!({ "pattern": "precut" }),
    );
    assert!(
        baked.asset.pieces.len() == 3
            && baked.asset.pieces.iter().all(|piece| piece.mesh.triangles.len() == 12)
    );
    assert_eq!(
        Vec::from_iter(baked.asset.bonds.iter().map(|bond| (bond.pieces, bond.area))),
        [([0, 1], 0.5), ([1, 2], 0.5)]
    );
}

#[test]
fn bonds_cover_every_cut_face() {
    for noise in [0.0, 0.03] {
        let baked = bake(&source(&unit_cube()), "generic", json!({ "pieces": 12, "noise": noise }));
        let bonded: f32 = baked.asset.bonds.iter().map(|bond| bond.area).sum();
        assert_near(2.0 * f64::from(bonded), area_in_slot(&baked, 1), 1.0e-3);
        for bond in baked.asset.bonds.iter().filter(|bond| bond.area > 0.02) {
            let [from, to] = bond.pieces.map(|piece| baked.asset.pieces[piece as usize].mass.centre());
            assert!(bond.normal.dot(&(to - from)) > 0.0);
        }
    }
}

#[test]
fn large_pieces_have_a_second_level_that_weighs_the_same() {
    let asset = bake(&fixture("statue"), "stone", json!({ "pieces": 14, "second_level_pieces": 4 })).asset;
    let parents = Vec::from_iter(asset.pieces.iter().filter(|piece| !piece.children.is_empty()));
    assert!(parents.len() >= 3);
    for parent in parents {
        let children =
            Vec::from_iter(parent.children.clone().map(|child| asset.piece(child).unwrap().clone()));
        assert!((2..=4).contains(&children.len()));
        assert_near(kg(&children), parent.mass.kg().into(), 1.0e-6);
    }
}

#[test]
fn a_kept_solid_can_be_cut_round_an_impact() {
    let (wall, at) = (source(&box_faces([0.0; 3], [3.0, 2.0, 0.2])), Point::new(2.5, 0.5, 0.2).cast());
    let baked = bake(&wall, "generic", json!({ "runtime_cutting": true })).asset;
    let loaded = sdf_author::Asset::from_bytes(&baked.to_bytes()).unwrap();
    let cut = loaded.cut_around(at, 30, 7).unwrap();
    assert_eq!(cut.to_bytes(), baked.cut_around(at, 30, 7).unwrap().to_bytes());
    assert_near(kg(&cut.pieces), baked.mass.kg().into(), 1.0e-6);
    assert!(cut.pieces.iter().all(|piece| solid_of(piece).is_closed()));
    assert!(cut.pieces.iter().filter(|piece| (piece.mass.centre() - at).norm() < 0.6).count() >= 10);

    assert!(loaded.cut_around(at * f32::NAN, 30, 7).is_err() && loaded.cut_around(at, u32::MAX, 7).is_err());
    let error = bake(&wall, "generic", json!({})).asset.cut_around(at, 30, 7).unwrap_err();
    assert!(error.message().contains("runtime_cutting"));
}
