//! Each choice has its effect, and a bad one is refused by name.

use sdf_author::{Asset, Baked};
use sdf_fracture::Collision;
use serde_json::{Value, json};

use crate::kit::*;

fn cube(choices: Value) -> Baked {
    bake(&source(&unit_cube()), "generic", choices)
}

#[test]
fn the_seed_picks_the_cuts_and_the_thread_count_does_not() {
    let on_threads = |threads: usize, seed: u64| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        [("statue", "stone"), ("crate", "wooden_crate"), ("bottle", "ceramic")].map(|(mesh, preset)| {
            let baked = pool.install(|| bake(&fixture(mesh), preset, json!({ "seed": seed, "pieces": 10 })));
            (baked.asset.fingerprint(), blake3::hash(&baked.fragments_glb()))
        })
    };
    let first = on_threads(1, 1);
    assert_eq!(first, on_threads(5, 1));
    assert!(first.iter().zip(on_threads(2, 2)).all(|(a, b)| *a != b));
}

#[test]
fn densities_scale_the_count_and_the_mass() {
    let counts = ["low", "high"]
        .map(|density| cube(json!({ "pieces": 10, "fracture_density": density })).asset.pieces.len());
    assert_eq!(counts, [5, 20]);
    assert_eq!(cube(json!({ "density": 250 })).asset.mass.kg(), 250.0);
}

#[test]
fn grout_leaves_a_gap_that_bonds_still_span() {
    let baked = bake(
        &source(&box_faces([0.0; 3], [4.0, 1.0, 1.0])),
        "generic",
        json!({ "pattern": "slices", "pieces": 4, "grout": 0.02 }),
    );
    assert_near(4.0 - volume(&baked), 3.0 * 0.02, 0.03);
    assert_eq!(baked.asset.bonds.len(), 3);
}

#[test]
fn hollowing_leaves_the_wall_asked_for() {
    for pattern in ["uniform", "planks"] {
        assert_near(volume(&cube(json!({ "hollow": 0.1, "pattern": pattern }))), 1.0 - 0.8 * 0.8 * 0.8, 0.08);
    }
    let too_thick = cube(json!({ "hollow": 0.6 }));
    assert!(!too_thick.hollowed && too_thick.warnings.iter().any(|warning| warning.contains("not hollowed")));
}

#[test]
fn noise_has_amplitude_frequency_octaves_and_spacing() {
    let halves = |more: Value| {
        let mut choices = json!({ "pattern": "bricks", "pieces": 2, "noise": 0.02, "noise_spacing": 0.06, "noise_frequency": 2, "noise_octaves": 1 });
        choices.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        bake(&source(&box_faces([0.0; 3], [2.0, 0.5, 0.5])), "generic", choices)
    };
    let (usual, flat) = (halves(json!({})), halves(json!({ "noise": 0 })));
    let reach = |baked: &Baked| solids(baked)[0].extent().max.x;
    assert!((1.0e-4..=0.02).contains(&(reach(&usual) - reach(&flat)).abs()));
    for rougher in [json!({ "noise": 0.04 }), json!({ "noise_frequency": 6 }), json!({ "noise_octaves": 3 })]
    {
        assert!(area_in_slot(&halves(rougher.clone()), 1) > area_in_slot(&usual, 1), "{rougher}");
    }
    let triangles = |baked: &Baked| baked.asset.pieces[0].mesh.triangles.len();
    assert!(triangles(&usual) > 4 * triangles(&halves(json!({ "noise_spacing": 0.2 }))));
}

#[test]
fn the_smallest_piece_is_relative_unless_given() {
    for size in [0.01, 100.0] {
        assert_eq!(
            bake(&source(&box_faces([0.0; 3], [size; 3])), "generic", json!({})).asset.pieces.len(),
            24
        );
    }
    let pieces = solids(&cube(json!({ "pieces": 60, "min_piece_size": 0.8 })));
    assert!(pieces.len() > 3 && pieces.iter().all(|piece| piece.extent().diagonal() >= 0.8));
}

#[test]
fn islands_are_split_on_request() {
    let rails = source(&[0.0, 0.3].map(|z| box_faces([0.0, 0.0, z], [4.0, 0.2, z + 0.2])).concat());
    let spanning = |split: bool| {
        let pieces = solids(&bake(
            &rails,
            "generic",
            json!({ "pattern": "slices", "pieces": 4, "split_islands": split }),
        ));
        pieces.iter().filter(|piece| piece.extent().size().z > 0.4).count()
    };
    assert_eq!([false, true].map(spanning), [4, 0]);
}

#[test]
fn hulls_can_be_boxes_or_have_fewer_corners() {
    let corners = |choices| {
        Vec::from_iter(
            cube(choices).asset.pieces.iter().flat_map(|piece| &piece.hulls).map(|hull| hull.points().len()),
        )
    };
    assert_eq!(corners(json!({ "piece_collision": "box" })), [8; 24]);
    let [fine, coarse] = [0.0, 0.2]
        .map(|spacing| corners(json!({ "collision_sample_spacing": spacing })).iter().sum::<usize>());
    assert!(4 * coarse < 3 * fine, "{coarse} and {fine}");
}

#[test]
fn fitted_hulls_leave_room_under_a_chair() {
    let under_seat = |shape: &str| {
        let baked = bake(&fixture("chair"), "generic", json!({ "collision": shape, "pieces": 2 }));
        let Collision::Hulls(hulls) = &baked.asset.collision else { panic!("it has no hulls") };
        holders(&Vec::from_iter(hulls.iter().map(|hull| hull.to_solid())), &point(0.0, 0.3, 0.0))
    };
    assert_eq!(["hull", "hulls"].map(under_seat), [1, 0]);
}

#[test]
fn a_bake_picks_the_simplest_collision_that_fits_and_says_which() {
    use sdf_author::CollisionKind::{Hull, Hulls, Mesh, Round};
    let cases = [
        ("crate", json!({}), Hull),
        ("barrel", json!({}), Round),
        ("log", json!({}), Round),
        ("chair", json!({}), Hulls),
        ("barrel", json!({ "collision": "hull" }), Hull),
        ("barrel", json!({ "collision": "hulls" }), Hulls),
        ("chair", json!({ "physics": "static" }), Mesh),
    ];
    for (mesh, mut choices, expected) in cases {
        choices["pieces"] = 1.into();
        let baked = bake(&fixture(mesh), "generic", choices);
        assert_eq!((baked.collision, baked.generated_collision), (expected, expected != Mesh), "{mesh}");
    }
}

#[test]
fn a_fragile_prop_breaks_at_any_hit() {
    let profile = bake(&source(&unit_cube()), "wood", json!({ "fragile": true })).profile;
    assert_eq!(
        (profile.minimum_destruction_power, profile.destroy_on_single_valid_hit),
        (sdf_core::Power::VeryLight, Some(true))
    );
}

#[test]
fn bad_choices_are_refused_by_name() {
    let cases = [
        ("pieces", json!({ "pieces": 1_000_000 })),
        ("grout", json!({ "grout": 5 })),
        ("grout", json!({ "grout": -1 })),
        ("noise", json!({ "noise": 0.5, "noise_frequency": 20, "noise_spacing": 0.1 })),
        ("noise_spacing", json!({ "noise": 0.01, "noise_spacing": 0.0001 })),
        ("noise_octaves", json!({ "noise_octaves": 0 })),
        ("length_cuts", json!({ "length_cuts": -2 })),
        ("interior", json!({ "interior": "#12" })),
        ("density", json!({ "density": 0 })),
    ];
    for (place, choices) in cases {
        assert_eq!(try_bake(&source(&unit_cube()), "generic", choices).unwrap_err().place(), place);
    }
}

#[test]
fn a_damaged_asset_is_refused() {
    let mut bytes = cube(json!({ "pieces": 2 })).asset.to_bytes();
    assert!((0..bytes.len()).all(|length| Asset::from_bytes(&bytes[..length]).is_err()));
    bytes[100] ^= 1;
    assert!(Asset::from_bytes(&bytes).is_err());
}

#[test]
fn a_source_without_triangles_is_refused_by_every_preset() {
    use sdf_author::{Bake, Disk, Preset, Source};
    for name in Preset::names() {
        let bake = Bake::new(Preset::named(name, &Disk).unwrap());
        assert_eq!(bake.run(&Source::default(), &Disk).unwrap_err().code(), sdf_author::Code::Mesh, "{name}");
    }
}
