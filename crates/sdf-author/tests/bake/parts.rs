//! Props of several materials.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use sdf_author::{Baked, Material, Preset, Source};
use sdf_fracture::{Asset, Piece};
use serde_json::json;

use crate::kit::*;

const BROWN: [u8; 3] = [150, 86, 60];
const GREY: [u8; 3] = [120, 128, 132];

/// One mesh and one material, whose lists of triangles each look at their own cell of a palette.
fn under_one_atlas(cells: &[([u8; 3], Vec<Triangle>)]) -> Source {
    let palette = RgbImage::from_fn(16 * cells.len() as u32, 16, |x, _| Rgb(cells[x as usize / 16].0));
    let mut png = Cursor::new(Vec::new());
    palette.write_to(&mut png, ImageFormat::Png).unwrap();
    let mut mesh = soup(&Vec::from_iter(cells.iter().flat_map(|(_, faces)| faces.clone())));
    for (cell, (_, faces)) in cells.iter().enumerate() {
        mesh.uvs.extend(vec![[(cell as f32 + 0.5) / cells.len() as f32, 0.5]; 3 * faces.len()]);
    }
    let atlas = Material::plain("atlas", [1.0; 4]).with_image(png.into_inner()).unwrap();
    Source::from_mesh(mesh, vec![atlas]).unwrap()
}

/// An eight-sided drum with a raised hoop that is one surface with it.
fn drum_with_a_hoop() -> Source {
    let band = |[low, high]: [[f64; 2]; 2]| {
        let at = |[radius, y]: [f64; 2], side: u32| {
            let (sine, cosine) = libm::sincos(f64::from(side % 8) * std::f64::consts::FRAC_PI_4);
            point(radius * sine, y, radius * cosine)
        };
        Vec::from_iter((0..8).flat_map(|side| {
            let [a, b, c, d] = [at(low, side), at(low, side + 1), at(high, side + 1), at(high, side)];
            [[a, b, c], [a, c, d]]
        }))
    };
    let surface =
        |outline: &[[f64; 2]]| Vec::from_iter(outline.windows(2).flat_map(|pair| band([pair[0], pair[1]])));
    let wood =
        [surface(&[[0.0, 0.0], [0.3, 0.0], [0.3, 0.36]]), surface(&[[0.3, 0.44], [0.3, 0.8], [0.0, 0.8]])];
    let iron = surface(&[[0.3, 0.36], [0.32, 0.36], [0.32, 0.44], [0.3, 0.44]]);
    under_one_atlas(&[(BROWN, wood.concat()), (GREY, iron)])
}

fn rules(baked: &Baked) -> Vec<&str> {
    baked.parts.iter().map(|part| part.rule.as_str()).collect()
}

fn pieces_of(baked: &Baked, part: usize) -> &[Piece] {
    let part = &baked.asset.parts[part];
    &baked.asset.pieces[part.first_piece as usize..][..part.piece_count as usize]
}

fn slots_of(baked: &Baked, pieces: &[Piece]) -> Vec<String> {
    let slots = pieces.iter().flat_map(|piece| &piece.mesh.slots);
    let names = slots.map(|&slot| baked.asset.materials[slot as usize].clone());
    std::collections::BTreeSet::from_iter(names).into_iter().collect()
}

#[test]
fn iron_is_guessed_comes_off_whole_and_has_its_own_inside_and_sounds() {
    let baked = bake(&fixture("chest"), "wooden_crate", json!({}));
    assert_eq!(rules(&baked), ["wooden_crate", "metal"]);
    assert_eq!((baked.parts[1].pieces, baked.parts[1].guess_reasons.len()), (3, 1));
    assert_eq!(slots_of(&baked, pieces_of(&baked, 0)), ["body", "interior"]);
    assert_eq!(slots_of(&baked, pieces_of(&baked, 1)), ["interior_metal", "trim"]);
    for (index, part) in baked.parts.iter().enumerate() {
        assert_near(kg(pieces_of(&baked, index)), part.mass.into(), 1.0e-5);
    }
    let sounds = baked.profile.debris_impact_sounds.iter();
    let sounds = Vec::from_iter(sounds.map(|entry| (entry.sound.as_deref(), entry.material.as_deref())));
    assert_eq!(sounds, [(Some("SC_SDF_WoodDebris"), None), (Some("SC_SDF_MetalDebris"), Some("metal"))]);
    assert_eq!(Asset::from_bytes(&baked.asset.to_bytes()).unwrap().parts, baked.asset.parts);
}

#[test]
fn a_rule_overrules_a_guess() {
    let chest = fixture("chest");
    let with = |choices| bake(&chest, "wooden_crate", choices);
    assert!(with(json!({ "parts": { "trim": "wooden_crate" } })).asset.parts.is_empty());
    assert!(with(json!({ "guess_parts": false })).asset.parts.is_empty());
    assert_eq!(rules(&with(json!({ "parts": { "plate": "stone" } }))), ["wooden_crate", "metal", "stone"]);

    let bare = with(json!({ "parts": { "region2": "discard" } }));
    assert_eq!(slots_of(&bare, &bare.asset.pieces), ["body", "interior"]);
    assert_eq!(bare.asset.intact.triangles.len(), chest.mesh().triangles.len());
}

#[test]
fn a_hoop_that_is_one_surface_and_one_material_with_its_barrel_comes_off_as_a_ring() {
    let baked = bake(&drum_with_a_hoop(), "wooden_barrel", json!({}));
    assert_eq!(Vec::from_iter(baked.regions.iter().map(|region| &*region.colour)), ["#96563c", "#788084"]);
    let [hoop] = pieces_of(&baked, 1) else { panic!("{:?}", baked.parts) };
    // The ring of the octagons is 0.0028 m³. Its back may lie a little deeper, but leaves no waist.
    assert!((0.0028..0.0045).contains(&solid_of(hoop).volume()), "{}", solid_of(hoop).volume());
    // The wood is not given hoops of its own as well.
    assert!(pieces_of(&baked, 0).iter().all(|piece| sizes(&solid_of(piece))[1] < 0.55));
}

#[test]
fn a_cushion_on_a_frame_is_not_sawn() {
    let nodes = [
        ("Frame", box_faces([0.0; 3], [0.5, 0.05, 0.5])),
        ("Seat_Cushion", box_faces([0.02, 0.04, 0.02], [0.48, 0.14, 0.48])),
    ];
    let baked = bake(&read(&[("a.glb", &glb(&nodes))], json!({})).unwrap(), "wooden_furniture", json!({}));
    assert_eq!((rules(&baked), baked.parts[1].pieces), (vec!["wooden_furniture", "soft"], 1));
}

#[test]
fn a_stopper_stays_whole_and_a_pane_without_a_name_is_found() {
    let bottle = [
        ([40, 150, 110], box_faces([0.0; 3], [0.08, 0.2, 0.08])),
        ([200, 150, 100], box_faces([0.02, 0.19, 0.02], [0.06, 0.24, 0.06])),
    ];
    let baked = bake(&under_one_atlas(&bottle), "glass_vessel", json!({}));
    assert_eq!((rules(&baked), baked.parts[1].pieces), (vec!["glass_vessel", "whole"], 1));

    let posts = [0.0, 1.0].map(|x| box_faces([x, 0.0, 0.0], [x + 0.1, 1.0, 0.1])).concat();
    let window = under_one_atlas(&[
        (BROWN, posts),
        ([110, 190, 220], box_faces([0.1, 0.0, 0.045], [1.0, 1.0, 0.055])),
    ]);
    assert_eq!(try_bake(&window, "glass_window", json!({})).unwrap().asset.panes.len(), 1);
}

#[test]
fn inner_faces_take_their_colour_from_the_skin_unless_one_is_given() {
    let inside = |skin: [f32; 4], choices| {
        let source = Source::from_mesh(soup(&unit_cube()), vec![Material::plain("skin", skin)]).unwrap();
        bake(&source, "stone", choices).materials.last().unwrap().colour()
    };
    let [red, blue] = [[0.6, 0.05, 0.05, 1.0], [0.05, 0.05, 0.6, 1.0]];
    assert!(inside(red, json!({}))[0] > 2.0 * inside(blue, json!({}))[0]);
    assert_eq!(inside(red, json!({ "interior": "#808080" })), inside(blue, json!({ "interior": "#808080" })));
}

#[test]
fn an_unknown_name_lists_those_that_there_are() {
    let error = |choices| try_bake(&fixture("chest"), "wood", choices).unwrap_err().to_string();
    assert!(
        error(json!({ "parts": { "lid": "whole" } }))
            .contains("region1, region2, band, body, chest, plate, trim")
    );
    assert!(error(json!({ "parts": { "trim": "iron" } })).contains("`whole`"));
    assert!(error(json!({ "parts": { "*": "discard" } })).contains("keep some"));
}

#[test]
fn a_preset_is_proposed_by_name_then_by_material_then_by_colour() {
    let proposed = |mesh: &str, name: &str| Preset::propose(&fixture(mesh), name).preset;
    assert_eq!(proposed("barrel", "SM_OldKeg_02"), "wooden_barrel");
    assert_eq!(proposed("window", "window"), "glass_window");
    assert_eq!(proposed("statue", "thing"), "stone");
    assert_eq!(Preset::propose(&under_one_atlas(&[(BROWN, unit_cube())]), "thing").preset, "wood");
}

#[test]
fn the_merged_mesh_has_every_piece_and_one_run_for_each_slot() {
    let asset = bake(&fixture("chest"), "wooden_crate", json!({ "second_level_pieces": 2 })).asset;
    let merged = asset.merged_mesh();
    assert_eq!(merged.mesh.sections().count(), asset.materials.len());
    for (index, piece) in (0..).zip(asset.all_pieces()) {
        let own = merged
            .mesh
            .triangles
            .iter()
            .filter(|triangle| triangle.iter().all(|&at| merged.pieces[at as usize] == index));
        let corners = own.flatten().map(|&at| merged.mesh.positions[at as usize]);
        assert!(
            corners.eq(piece.mesh.triangles.iter().flatten().map(|&at| piece.mesh.positions[at as usize]))
        );
    }
}

fn named(nodes: &[(&str, Vec<Triangle>)]) -> Source {
    read(&[("a.glb", &glb(nodes))], json!({})).unwrap()
}

#[test]
fn a_filling_keeps_its_volume_and_a_flame_leaves_no_piece() {
    let nodes = [
        ("Pot", box_faces([0.0; 3], [0.3; 3])),
        ("Soil", box_faces([0.05; 3], [0.25, 0.31, 0.25])),
        ("Flame", box_faces([0.1, 0.32, 0.1], [0.2, 0.45, 0.2])),
    ];
    let baked = bake(&named(&nodes), "ceramic", json!({}));
    assert_eq!(rules(&baked), ["ceramic", "stone", "discard"]);
    assert_near(baked.parts[1].mass.into(), 2600.0 * 0.2 * 0.2 * 0.26, 1.0e-4);
}

#[test]
fn nails_stay_in_their_boards_and_whole_things_stay_apart() {
    let nail = |x: f64| box_faces([x, 0.03, 0.1], [x + 0.008, 0.045, 0.108]);
    let nodes = [
        ("Door", box_faces([0.0; 3], [1.0, 0.04, 0.6])),
        ("Nails", [0.1, 0.5, 0.9].map(nail).concat()),
        ("Knob", box_faces([0.4, 0.03, 0.3], [0.6, 0.1, 0.5])),
    ];
    assert_eq!(rules(&bake(&named(&nodes), "wooden_furniture", json!({}))), ["wooden_furniture"]);
    let baked = bake(
        &named(&nodes),
        "wooden_furniture",
        json!({ "parts": { "Door": "whole", "Knob": "whole", "Nails": "discard" } }),
    );
    assert_eq!(baked.asset.pieces.len(), 2);
}

#[test]
fn a_rule_that_another_hides_says_so() {
    let baked = bake(
        &fixture("chest"),
        "wooden_crate",
        json!({ "parts": { "plate": "discard", "region2": "metal" } }),
    );
    assert!(baked.warnings[0].starts_with("the rule for plate has no effect"), "{:?}", baked.warnings);
}
