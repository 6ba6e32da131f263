use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::sdf;

/// An OBJ tetrahedron of this size in metres.
pub fn spike(size: u32) -> String {
    format!("v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nv 0 0 {size}\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
}

pub const BAKE: &str = "bake art/a.obj --out baked/a --preset generic --pieces 3";

/// A folder with three meshes under `art/`.
pub fn project() -> TempDir {
    let project = tempfile::tempdir().unwrap();
    fs::create_dir_all(project.path().join("art/more")).unwrap();
    for (size, name) in (1..).zip(["a", "b", "more/c"]) {
        fs::write(project.path().join(format!("art/{name}.obj")), spike(size)).unwrap();
    }
    project
}

/// Runs the command line, which must end with `status`, and returns what it printed: standard output, then error.
#[track_caller]
pub fn expect(folder: &Path, status: i32, line: &str) -> [String; 2] {
    let output = sdf(folder, &Vec::from_iter(line.split(' ')));
    let printed = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{line}: {printed:?}");
    printed
}

#[track_caller]
pub fn document(folder: &Path, status: i32, line: &str) -> Value {
    serde_json::from_str(&expect(folder, status, &format!("{line} --json"))[0]).unwrap()
}

fn read(folder: &Path, path: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.join(path)).unwrap()).unwrap()
}

#[test]
fn an_artist_replaces_a_mesh_tunes_a_profile_regenerates_and_undoes() {
    let project = project();
    let here = project.path();
    expect(here, 0, BAKE);
    assert!(expect(here, 1, BAKE)[1].contains("sdf regenerate"));
    assert_eq!(document(here, 0, "validate baked/a")["setups"][0]["drift"], json!([]));

    fs::write(here.join("art/a.obj"), spike(5)).unwrap();
    fs::write(here.join("baked/a/profile.json"), r#"{"max_health": 3}"#).unwrap();
    let report = &document(here, 1, "validate baked/a")["setups"][0];
    assert_eq!(
        [&report["drift"][0]["kind"], &report["drift"][1]["kind"]],
        ["source_changed", "runtime_profile_changed"]
    );
    assert_eq!([&report["drift"][0]["severity"], &report["drift"][0]["asset"]], ["warning", "art/a.obj"]);
    assert!(
        report["drift"][0]["explanation"].is_string() && report["drift"][0]["suggested_action"].is_string()
    );
    for verdict in ["valid", "has_drift", "manual_output_changes", "can_regenerate", "needs_second_consent"] {
        assert_eq!(report[verdict], true, "{verdict}");
    }

    for (flags, code) in [
        ("--replace-edits", "SDF-REGEN-001"),
        ("--yes", "SDF-REGEN-002"),
        ("--yes --replace-edits --unsaved art/a.obj", "SDF-REGEN-003"),
    ] {
        assert_eq!(document(here, 1, &format!("regenerate baked/a {flags}"))["errors"][0]["code"], code);
    }
    expect(here, 0, "regenerate baked/a --yes --replace-edits");
    expect(here, 0, "validate baked/a");
    expect(here, 1, "validate baked/a --unsaved baked/a/profile.json");

    assert_eq!(
        document(here, 0, "restore baked/a --list")["setups"][0]["backups"].as_array().unwrap().len(),
        1
    );
    expect(here, 1, "restore baked/a");
    expect(here, 0, "restore baked/a --yes");
    assert_eq!(read(here, "baked/a/profile.json"), json!({"max_health": 3}));
}

#[test]
fn modify_takes_the_flags_of_bake_and_profile_values() {
    let project = project();
    let here = project.path();
    expect(here, 0, BAKE);
    let modify = "modify baked/a --preset stone --source art/b.obj --seed 2 --grout 0.001 --length-cuts -1 --solid * \
        --choice fragile=true --physics static --no-generate-collision --set MaxHealth=2.5 --set loot_mode=external_only";
    expect(here, 1, modify);
    expect(here, 0, &format!("{modify} --yes --unset pieces --pieces 2"));
    let manifest = read(here, "baked/a/manifest.json");
    assert_eq!([&manifest["source"], &manifest["preset"]], ["../../art/b.obj", "stone"]);
    let choices = json!({"fragile": true, "grout": 0.001, "length_cuts": -1, "parts": {"*": "solid"}, "pieces": 2, "seed": 2});
    assert_eq!(manifest["choices"], choices);
    assert_eq!(manifest["physics"], json!({"mode": "static", "generate_collision": false}));
    assert_eq!(manifest["profile"], json!({"loot_mode": "external_only", "max_health": 2.5}));
    assert!(expect(here, 1, "modify baked/a --yes --physics simulated")[1].contains("SDF-AUTH-PHYS-001"));
    assert!(expect(here, 2, "modify baked/a --yes --set max_helth=1")[1].contains("`max_health`"));
    assert!(expect(here, 2, "modify baked/a --yes --set debris=[{")[1].contains("not JSON"));
}

#[test]
fn a_legacy_setup_is_adopted_and_migrated() {
    let project = project();
    let here = project.path();
    expect(here, 0, &format!("{BAKE} --physics keep_existing"));
    fs::write(here.join("baked/a/manifest.json"), r#"{"source": "../../art/a.obj", "preset": "generic"}"#)
        .unwrap();
    assert_eq!(document(here, 1, "validate baked")["setups"][0]["drift"][0]["kind"], "legacy_manifest");
    assert!(expect(here, 1, "adopt art --yes")[1].contains("SDF-REGEN-ADOPT-001"));
    assert!(expect(here, 1, "adopt baked/a")[1].contains("SDF-REGEN-ADOPT-002"));
    expect(here, 0, "adopt baked/a --yes");
    assert!(expect(here, 0, "migrate . --verify-only")[0].contains("would be migrated"));
    assert_eq!(read(here, "baked/a/profile.json")["physics_mode"], "keep_existing");
    expect(here, 0, "migrate .");
    assert_eq!(read(here, "baked/a/profile.json")["physics_mode"], "simulated");
    expect(here, 0, "validate baked");
}

#[test]
fn a_batch_skips_what_is_current_carries_on_and_ends_in_the_worst_status() {
    let project = project();
    let here = project.path();
    let bake = "bake art --out baked --preset generic --pieces 3 --threads 3";
    fs::write(here.join("art/a2.glb"), "not a mesh").unwrap();
    assert!(
        expect(here, 2, &format!("{bake} --dry-run"))[0].ends_with("Plan for 4 setups: 3 baked, 1 failed\n")
    );
    assert!(!here.join("baked").exists());
    let baked = document(here, 2, &format!("{bake} --png sheet.png"));
    assert_eq!(
        (&baked["summary"], &baked["errors"][0]["code"]),
        (&json!({"baked": 3, "failed": 1}), &json!("SDF-MESH-001"))
    );
    assert!(
        here.join("baked/more/c/asset.sdf").exists()
            && here.join("sheet.png").exists()
            && !here.join("baked/a2").exists()
    );
    fs::remove_file(here.join("art/a2.glb")).unwrap();
    assert!(expect(here, 0, bake)[0].ends_with("3 setups: 3 current\n"));

    fs::write(here.join("art/more/c.obj"), spike(9)).unwrap();
    fs::remove_file(here.join("baked/a/asset.sdf")).unwrap();
    assert_eq!(
        document(here, 1, "validate baked")["summary"],
        json!({"current": 1, "drifted": 1, "invalid": 1})
    );
    let summary = json!({"current": 1, "refused": 1, "regenerated": 1});
    assert_eq!(document(here, 1, "regenerate baked --dry-run")["summary"], summary);
    let regenerated = document(here, 1, "regenerate baked --yes");
    assert!(
        regenerated["summary"] == summary && regenerated["setups"][0]["pieces"].is_null(),
        "{regenerated}"
    );
    assert_eq!(
        document(here, 0, "regenerate baked --yes --all --recreate-missing")["setups"][1]["pieces"],
        3
    );

    fs::write(here.join("baked/a/manifest.json"), "{").unwrap();
    assert_eq!(document(here, 2, "validate baked")["summary"], json!({"current": 2, "failed": 1}));
}

#[test]
fn a_picture_that_cannot_be_written_costs_no_bake() {
    let project = project();
    assert!(
        expect(project.path(), 2, &format!("{BAKE} --png art/a.obj/a.png"))[1].contains("cannot be written")
    );
    assert!(!project.path().join("baked").exists());
}

#[test]
fn flags_take_whole_numbers_and_truth_as_people_write_them() {
    let project = project();
    let here = project.path();
    let bake = "bake art/a.obj --out baked/a --preset generic";
    assert!(expect(here, 2, &format!("{bake} --pieces 2.5"))[1].contains("expected a whole number"));
    assert!(expect(here, 2, &format!("{bake} --pieces 0"))[1].contains("must be from 1"));
    expect(here, 0, &format!("{bake} --pieces 3.0 --seed 1e1 --length-cuts -1.0 --set use_health=True"));
    let manifest = read(here, "baked/a/manifest.json");
    assert_eq!(manifest["choices"], json!({"length_cuts": -1, "pieces": 3, "seed": 10}));
    assert_eq!(read(here, "baked/a/profile.json")["use_health"], true);
}

#[test]
fn a_scene_warns_of_a_mesh_with_no_preset() {
    let project = project();
    let warnings = |asset: Value| {
        fs::write(project.path().join("scene.json"), json!({"ticks": 1, "assets": {"a": asset}}).to_string())
            .unwrap();
        expect(project.path(), 0, "run scene.json")[1].clone()
    };
    assert!(warnings(json!({"mesh": "art/a.obj"})).contains("assets.a: it will vanish without pieces"));
    assert_eq!(warnings(json!({"mesh": "art/a.obj", "preset": "generic", "pieces": 2})), "");
}

#[test]
fn a_pack_lists_its_props_and_each_can_have_a_setup() {
    let project = project();
    let here = project.path();
    let prop = |(name, x): (&str, u32)| {
        format!(
            "o {name}\nv {x} 0 0\nv {x}.5 0 0\nv {x} 1 0\nv {x} 0 1\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"
        )
    };
    fs::write(here.join("pack.obj"), [("jug", 0), ("pot", 9), ("UCX_pot", 9)].map(prop).concat()).unwrap();
    let line = "bake pack.obj --out pack --preset generic --pieces 2";
    assert!(expect(here, 0, &format!("{line} --dry-run"))[1].contains("jug, pot; choose one with `--node`"));
    let setups = &document(here, 0, &format!("{line} --each-node"))["setups"];
    assert_eq!([&setups[0]["node"], &setups[1]["node"], &setups[1]["collision"]], ["jug", "pot", "authored"]);
    assert_eq!(
        read(here, "pack/pot/manifest.json")["choices"],
        json!({ "node": "pot", "pieces": 2, "pivot": "node" })
    );
    assert_eq!(document(here, 0, &format!("{line} --each-node"))["summary"], json!({ "current": 2 }));
}
