//! Triangles, mass and walls, and choices that can do nothing.

use sdf_author::Baked;
use serde_json::json;

use crate::kit::*;

fn triangles(baked: &Baked) -> usize {
    baked.asset.all_pieces().map(|piece| piece.mesh.triangles.len()).sum()
}

#[test]
fn a_small_prop_stays_within_five_thousand_triangles() {
    for (mesh, preset) in [("barrel", "wooden_barrel"), ("bottle", "glass_vessel"), ("statue", "stone")] {
        assert!(triangles(&bake(&fixture(mesh), preset, json!({}))) <= 5000, "{mesh}");
    }
}

#[test]
fn a_number_of_triangles_is_always_met_and_costs_no_mass() {
    let pot = fixture("pot");
    let full = bake(&pot, "ceramic", json!({}));
    for most in [1500, 600, 100, 12] {
        let baked = try_bake(&pot, "ceramic", json!({ "max_triangles": most })).unwrap();
        assert!(triangles(&baked) <= most && triangles(&full) > most, "{most}");
        assert_near(kg(&baked.asset.pieces), kg(&full.asset.pieces), 1.0e-5);
    }
}

#[test]
fn simplified_pieces_keep_their_uvs() {
    let pot = fixture("pot");
    let baked = bake(&pot, "ceramic", json!({ "max_triangles": 1500 }));
    // The pot's V follows its outline, so on the outside it rises or falls with height as in the source.
    let source = pot.mesh();
    let mut compared = 0;
    for piece in &baked.asset.pieces {
        let skin = piece.mesh.triangles.iter().zip(&piece.mesh.slots).filter(|(_, slot)| **slot == 0);
        for &vertex in skin.flat_map(|(triangle, _)| triangle) {
            let at = sdf_author::Vec3::from(piece.mesh.positions[vertex as usize]) + piece.mass.centre();
            let is_here = |&own: &usize| (sdf_author::Vec3::from(source.positions[own]) - at).norm() < 1.0e-6;
            if let Some(own) = (0..source.positions.len()).find(is_here) {
                assert!((source.uvs[own][1] - piece.mesh.uvs[vertex as usize][1]).abs() < 1.0e-4);
                compared += 1;
            }
        }
    }
    assert!(compared > 100);
}

#[test]
fn a_mass_is_shared_among_the_parts_as_their_densities_would() {
    let [natural, light] =
        [json!({}), json!({ "mass": 12 })].map(|choices| bake(&fixture("chest"), "wooden_crate", choices));
    assert_near(light.asset.mass.kg().into(), 12.0, 1.0e-5);
    let iron_share = |baked: &Baked| f64::from(baked.parts[1].mass / baked.asset.mass.kg());
    assert_near(iron_share(&light), iron_share(&natural), 1.0e-4);
}

#[test]
fn an_oversized_prop_keeps_a_plausible_wall_and_its_mass_is_pointed_out() {
    let huge = read(&[("a.glb", &glb(&[("a", box_faces([0.0; 3], [4.0; 3]))]))], json!({})).unwrap();
    let baked = bake(&huge, "wooden_crate", json!({}));
    assert_near(volume(&baked), 6.0 * 16.0 * 0.04, 0.05);
    let says_heavy =
        |baked: &Baked| baked.notes.iter().chain(&baked.warnings).any(|line| line.contains("--mass"));
    assert!(says_heavy(&baked) && !says_heavy(&bake(&huge, "wooden_crate", json!({ "mass": 900 }))));
}

#[test]
fn stone_breaks_into_boulders_and_chips() {
    let baked = bake(&source(&box_faces([0.0; 3], [2.0, 2.0, 0.5])), "stone", json!({}));
    let masses = baked.asset.pieces.iter().map(|piece| piece.mass.kg());
    assert!(masses.clone().fold(0.0, f32::max) > 100.0 * masses.fold(f32::MAX, f32::min));
    assert!(triangles(&baked) < 2000);
}

#[test]
fn a_choice_that_can_have_no_effect_says_so() {
    let warnings = |preset, choices| try_bake(&fixture("pane"), preset, choices).unwrap().warnings.join("; ");
    assert!(warnings("glass", json!({ "pieces": 5 })).contains("`pieces` can have no effect"));
    assert!(warnings("generic", json!({ "length_cuts": 2 })).contains("`length_cuts` can have no effect"));
    assert_eq!(warnings("generic", json!({ "pieces": 5 })), "");
}
