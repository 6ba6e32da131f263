//! Baking, looking, changing and baking again.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture;
use crate::setups::{document, expect};

fn project() -> TempDir {
    let project = tempfile::tempdir().unwrap();
    fs::create_dir(project.path().join("art")).unwrap();
    for name in ["chest.glb", "melon.glb"] {
        fs::copy(fixture(&format!("meshes/{name}")), project.path().join("art").join(name)).unwrap();
    }
    project
}

fn rules(setup: &Value) -> Vec<&str> {
    setup["parts"].as_array().unwrap().iter().map(|part| part["rule"].as_str().unwrap()).collect()
}

#[test]
fn a_batch_gives_each_file_its_preset_names_what_it_skips_and_runs_again_after_a_change() {
    let project = project();
    let here = project.path();
    fs::write(here.join("art/chest.blend"), "").unwrap();
    let batch = "bake art --out baked --preset mel*=ceramic";
    let printed = expect(here, 0, batch).concat();
    for said in ["chest.blend: skipped", "given the preset `wooden_crate`", "ceramic: ", "--part region2="] {
        assert!(printed.contains(said), "{said}: {printed}");
    }
    let changed = document(here, 0, "modify baked/chest --yes --part trim=whole --mass 20 --png chest.png");
    assert_eq!(rules(&changed["setups"][0]), ["wooden_crate", "whole"]);
    assert!(here.join("chest.png").exists());
    assert_eq!(document(here, 0, batch)["summary"]["current"], 2);
    assert!(expect(here, 2, "modify baked/chest --dry-run --part lid=whole")[1].contains("named `lid`"));
    let undone = document(here, 0, "modify baked/chest --yes --unset parts.trim");
    assert_eq!(rules(&undone["setups"][0]), ["wooden_crate", "metal"]);
    expect(here, 0, "regenerate baked/chest --png again.png");
    assert!(here.join("again.png").exists());
    assert!(expect(here, 2, "bake art --out baked --preset vase=ceramic")[1].contains("fits no file"));
}

#[test]
fn a_dry_run_draws_and_writes_nothing_else() {
    let project = project();
    let plan = document(project.path(), 0, "bake art/melon.glb --out melon --dry-run --png melon.png");
    assert_eq!(rules(&plan["setups"][0]), ["organic", "whole"]);
    assert!(project.path().join("melon.png").exists() && !project.path().join("melon").exists());
}

#[test]
fn a_part_follows_a_preset_file_and_drifts_with_it() {
    let project = project();
    let here = project.path();
    let lead = |density: u32| {
        fs::write(
            here.join("lead.json"),
            json!({ "extends": "metal", "bake": { "density": density } }).to_string(),
        )
    };
    lead(11_000).unwrap();
    let baked = document(here, 0, "bake art/chest.glb --out baked/chest --part trim=lead.json");
    assert_eq!(rules(&baked["setups"][0]), ["wooden_crate", "lead"]);
    expect(&here.join("baked"), 0, "validate chest");
    lead(5500).unwrap();
    assert_eq!(document(here, 1, "validate baked/chest")["setups"][0]["drift"][0]["kind"], "preset_changed");
    let again = document(&here.join("baked"), 0, "regenerate chest --yes");
    let kg = |result: &Value| result["setups"][0]["parts"][1]["mass"].as_f64().unwrap();
    assert!((kg(&baked) / kg(&again) - 2.0).abs() < 1.0e-4);
}

#[test]
fn fragments_bake_again_as_precut_with_their_names_materials_and_interior() {
    let project = project();
    let here = project.path();
    let kg = |line: &str| document(here, 0, line)["setups"][0]["mass"].as_f64().unwrap();
    let first = kg("bake art/chest.glb --out first --preset wooden_crate");
    let second = kg("bake first/fragments.glb --out second --preset wooden_crate --pattern precut");
    assert!((second / first - 1.0).abs() < 0.02, "{first} kg became {second}");
    let names = |setup: &str| {
        let file = fs::read(here.join(setup).join("fragments.glb")).unwrap();
        let length = u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
        let gltf: Value = serde_json::from_slice(&file[20..20 + length]).unwrap();
        let [mut nodes, mut materials] = ["nodes", "materials"].map(|list| {
            Vec::from_iter(gltf[list].as_array().unwrap().iter().map(|it| it["name"].to_string()))
        });
        // Slots are numbered as the file first uses them, but the interior stays last.
        let interior = materials.pop();
        materials.sort();
        nodes.sort();
        (nodes, materials, interior)
    };
    assert_eq!(names("first"), names("second"));
}
