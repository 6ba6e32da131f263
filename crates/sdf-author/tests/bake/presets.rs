//! Each preset makes its material come apart as that material does, even from one lump.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sdf_author::{Bake, Pattern, Preset};
use sdf_fracture::{Point, Solid};
use serde_json::json;

use crate::kit::*;

/// Twice the volume over the area, which for a thin piece is a little under its thickness.
fn thickness(solid: &Solid) -> f64 {
    2.0 * solid.volume() / solid.area()
}

fn one_lump(blocks: &[Solid]) -> sdf_author::Source {
    source(&Vec::from_iter(Solid::union(blocks).unwrap().faces()))
}

#[test]
fn every_preset_bakes_a_prop_it_was_not_meant_for() {
    for preset in Preset::names().filter(|name| !["glass", "glass_window"].contains(name)) {
        for mesh in ["statue", "pane"] {
            let count = bake(&fixture(mesh), preset, json!({ "pieces": 12, "guess_parts": false }))
                .asset
                .pieces
                .len();
            // What is never cut comes apart as it was modelled.
            let expected = match (preset, mesh) {
                ("metal" | "soft", "pane") => 1..=1,
                ("metal" | "soft", _) => 5..=5,
                _ => 6..=24,
            };
            assert!(expected.contains(&count), "{preset} gives {count} pieces of {mesh}");
        }
    }
}

#[test]
fn a_solid_bottle_gives_thin_shards_with_hulls_that_fit() {
    for (preset, wall) in [("ceramic", 0.0048), ("glass_vessel", 0.0029)] {
        let baked = bake(&fixture("bottle"), preset, json!({}));
        assert!(baked.hollowed && solids(&baked).iter().all(|shard| thickness(shard) < 1.3 * wall));
    }
    let air = |shape: &str| {
        let baked = bake(
            &fixture("pot"),
            "ceramic",
            json!({ "pattern": "uniform", "pieces": 6, "piece_collision": shape }),
        );
        let hulls = baked.asset.pieces.iter().flat_map(|piece| &piece.hulls);
        hulls.map(|hull| hull.to_solid().volume()).sum::<f64>() / volume(&baked)
    };
    let [boxes, one, several] = ["box", "hull", "hulls"].map(air);
    assert!(boxes > one && one > 2.5 && several < 0.65 * one, "{boxes}, {one}, {several}");
}

#[test]
fn a_bowl_with_thick_walls_is_hollowed_only_on_request() {
    let bowl = block([0.0; 3], [1.0, 0.5, 1.0]).minus(&block([0.15; 3], [0.85; 3])).unwrap();
    let bowl = one_lump(&[bowl]);
    assert!(!bake(&bowl, "ceramic", json!({ "pieces": 2 })).hollowed);
    assert!(bake(&bowl, "ceramic", json!({ "pieces": 2, "hollow": 0.03 })).hollowed);
}

#[test]
fn stone_breaks_with_rough_faces() {
    let cut_area = |choices| area_in_slot(&bake(&source(&unit_cube()), "stone", choices), 1);
    let cut_area = |noise: &str| cut_area(json!({ "pattern": "uniform", "pieces": 24, "noise": noise }));
    assert!(cut_area("1.8%") > 1.01 * cut_area("0%"));

    // By default the roughness is a normal map, which needs tangents.
    let file = bake(&source(&unit_cube()), "stone", json!({})).fragments_glb();
    let gltf = ::gltf::Gltf::from_slice(&file).unwrap();
    let faces = gltf.meshes().flat_map(|mesh| mesh.primitives());
    let inner = Vec::from_iter(faces.filter(|faces| faces.material().name() == Some("interior")));
    assert_eq!(inner.len(), 36);
    for faces in inner {
        assert!(
            faces.material().normal_texture().is_some() && faces.get(&::gltf::Semantic::Tangents).is_some()
        );
    }
}

#[test]
fn a_lump_of_a_crate_or_coffin_gives_planks() {
    for (prop, preset) in [(source(&unit_cube()), "wooden_crate"), (fixture("coffin"), "wooden_coffin")] {
        let planks = solids(&bake(&prop, preset, json!({})));
        assert!(planks.len() >= 24 && planks.iter().all(|plank| thickness(plank) < 0.04), "{preset}");
        let long = planks.iter().map(sizes).filter(|[length, width, _]| *length > 1.8 * width).count();
        assert!(3 * long >= 2 * planks.len(), "{preset}: {long} of {}", planks.len());
    }
}

#[test]
fn a_crate_that_stands_askew_gives_planks_along_its_own_edges() {
    let turn = nalgebra::Rotation3::new(point(0.3, 0.7, -0.4));
    let askew = source(&Vec::from_iter(unit_cube().iter().map(|face| face.map(|corner| turn * corner))));
    for mut plank in solids(&bake(&askew, "wooden_crate", json!({ "length_cuts": 0 }))) {
        plank.points.iter_mut().for_each(|corner| *corner = turn.inverse() * *corner);
        let [length, width, depth] = sizes(&plank);
        assert!(length > 0.99 && width < 0.25 && depth < 0.08, "{length} by {width} by {depth}");
    }
}

#[test]
fn a_framed_crate_gives_flat_planks_and_twelve_beams() {
    let mut lump = block([0.0; 3], [1.0; 3]);
    for (axis, [low, high]) in (0..3).flat_map(|axis| [(axis, [-1.0, 0.08]), (axis, [0.92, 2.0])]) {
        let (mut min, mut max) = ([0.15; 3], [0.85; 3]);
        (min[axis], max[axis]) = (low, high);
        lump = lump.minus(&block(min, max)).unwrap();
    }
    let pieces = solids(&bake(&one_lump(&[lump]), "wooden_crate", json!({ "length_cuts": 0, "pieces": 30 })));
    let (beams, planks): (Vec<_>, Vec<_>) = pieces.iter().map(sizes).partition(|[length, ..]| *length > 0.9);
    assert!(beams.len() == 12 && beams.iter().all(|[_, width, _]| *width < 0.16), "{beams:?}");
    assert!(
        planks.len() >= 18 && planks.iter().all(|[_, width, depth]| *width < 0.25 && *depth < 0.04),
        "{planks:?}"
    );
}

#[test]
fn planks_run_along_modelled_grooves() {
    for axis in [0, 1] {
        let groove = |at: f64| {
            let (mut min, mut max) = ([-1.0, -1.0, 0.04], [2.0; 3]);
            (min[1 - axis], max[1 - axis]) = (at, at + 0.01);
            block(min, max)
        };
        let door = [0.2, 0.4, 0.6, 0.8]
            .iter()
            .fold(block([0.0; 3], [1.0, 1.0, 0.05]), |door, &at| door.minus(&groove(at)).unwrap());
        let planks =
            solids(&bake(&one_lump(&[door]), "wooden_furniture", json!({ "pieces": 5, "length_cuts": 0 })));
        assert!(planks.len() > 2 && planks.iter().all(|plank| plank.extent().size().imax() == axis));
    }
}

#[test]
fn a_lump_of_a_barrel_gives_staves_lids_and_hoops() {
    let pieces =
        solids(&bake(&fixture("barrel"), "wooden_barrel", json!({ "length_cuts": 0, "pieces": 24 })));
    let count = |test: fn(Point, Point) -> bool| {
        pieces.iter().map(Solid::extent).filter(|extent| test(extent.size(), extent.centre())).count()
    };
    let hoops = count(|size, _| size.x.min(size.z) > 0.6 && size.y < 0.12);
    let staves = count(|size, _| size.y > 0.85 && size.x.max(size.z) < 0.25);
    let lid_boards = count(|size, centre| size.y < 0.1 && (centre.y - 0.45).abs() > 0.35);
    assert_eq!((hoops, hoops + staves + lid_boards), (2, pieces.len()));
    assert!(staves >= 12 && lid_boards >= 2);
}

#[test]
fn a_lump_of_a_table_gives_legs_and_boards() {
    let legs = [[0.1, 0.1], [1.0, 0.1], [0.1, 0.6], [1.0, 0.6]]
        .map(|[x, z]| block([x, 0.0, z], [x + 0.1, 0.72, z + 0.1]));
    let table = one_lump(&[&legs[..], &[block([0.0, 0.7, 0.0], [1.2, 0.76, 0.8])]].concat());
    let baked = bake(&table, "wooden_furniture", json!({ "length_cuts": 0, "pieces": 9 }));
    let (legs, boards): (Vec<_>, Vec<_>) =
        solids(&baked).iter().map(|piece| piece.extent().size()).partition(|size| size.y > 0.6);
    assert!(!baked.hollowed && legs.len() == 4 && legs.iter().all(|size| size.x.max(size.z) < 0.11));
    assert!(boards.len() >= 4 && boards.iter().all(|size| size.x > 1.19 && size.y < 0.07));
}

#[test]
fn a_preset_file_extends_a_built_in_one() {
    let text = br#"{ "extends": "stone", "bake": { "pattern": "bricks" }, "profile": { "max_health": 7 } }"#;
    let preset =
        Preset::named("wall.json", &BTreeMap::from([(PathBuf::from("wall.json"), text.to_vec())])).unwrap();
    let bake = Bake::new(preset);
    assert_eq!((bake.choices.pattern, bake.choices.density), (Pattern::Bricks, 2600.0));
    assert_eq!(bake.profile(None).unwrap().max_health, 7.0);
}
