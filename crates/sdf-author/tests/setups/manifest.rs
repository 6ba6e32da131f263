use sdf_author::{Action, Changes, Choices, Disk, DriftKind, Result, SetupFolder, SetupRequest};
use serde_json::{Value, json};

use crate::kit::*;

#[test]
fn it_records_the_inputs_every_choice_the_policy_and_the_outputs() {
    let project = Project::baked_with(|changes| {
        changes.choice("seed", 7).choice("length_cuts", 2).choice("fragile", true).set("max_health", 5)
    });
    let manifest = project.json(MANIFEST);
    assert_eq!(manifest["format"], 3);
    assert_eq!([&manifest["source"], &manifest["preset"]], ["../../art/box.obj", "../../art/preset.json"]);
    let chosen = json!({"fragile": true, "interior": "../../art/inside.png", "length_cuts": 2, "seed": 7});
    assert_eq!((&manifest["choices"], &manifest["profile"]), (&chosen, &json!({"max_health": 5})));
    assert_eq!(manifest["physics"], json!({"mode": "simulated", "generate_collision": true}));
    let outputs = ["profile", "asset", "fragments", "simulation"].map(|role| &manifest["outputs"][role]);
    assert_eq!(outputs, ["profile.json", "asset.sdf", "fragments.glb", "simulation.glb"]);

    let baked = &manifest["baked"];
    let names = |fields: &Value| Vec::from_iter(fields.as_object().unwrap().keys().cloned());
    assert_eq!(names(&baked["choices"]), names(&json!(Choices::default())));
    assert_eq!((&baked["family"], &baked["choices"]["pieces"]), (&json!("ceramic"), &json!(3)));
    assert_eq!((&baked["choices"]["seed"], &manifest["last_backup"]), (&json!(7), &Value::Null));
}

#[test]
fn a_fingerprint_is_the_path_size_and_hash_of_what_is_on_disk() {
    let project = Project::baked();
    let prints = &project.json(MANIFEST)["fingerprints"];
    for (print, from, path) in [
        (&prints["source"], "baked/box", "../../art/box.obj"),
        (&prints["side_files"][0], "art", "box.mtl"),
        (&prints["side_files"][1], "art", "paint.png"),
        (&prints["interior"], "baked/box", "../../art/inside.png"),
        (&prints["outputs"]["profile"], "baked/box", "profile.json"),
        (&prints["outputs"]["asset"], "baked/box", "asset.sdf"),
        (&prints["outputs"]["fragments"], "baked/box", "fragments.glb"),
        (&prints["outputs"]["simulation"], "baked/box", "simulation.glb"),
    ] {
        let bytes = project.read(&format!("{from}/{path}"));
        assert_eq!(
            *print,
            json!({"path": path, "size": bytes.len(), "blake3": blake3::hash(&bytes).to_string()})
        );
    }
    let values = r#"["ceramic","ceramic",{},{"hollow":0,"pieces":3}]"#;
    let hash = blake3::hash(values.as_bytes()).to_string();
    assert_eq!(
        prints["preset"][0],
        json!({"path": "../../art/preset.json", "size": values.len(), "blake3": hash})
    );
    let built_in = sdf_author::Preset::built_in_text("ceramic").unwrap().replace('\r', "");
    assert_eq!(prints["preset"][1]["blake3"], blake3::hash(built_in.as_bytes()).to_string());
}

#[test]
fn the_same_bake_elsewhere_and_in_another_order_writes_the_same_folder() {
    let one =
        Project::baked_with(|changes| changes.choice("seed", 1).choice("density", 9).set("bUseHealth", true));
    let other =
        Project::baked_with(|changes| changes.set("use_health", true).choice("density", 9).set("seed", 1));
    assert_eq!(differing(&one.tree(), &other.tree()), [""; 0]);
    assert_eq!(
        one.tree().keys().filter(|path| path.starts_with("baked/box/")).count(),
        7,
        "the folder and six files"
    );
}

/// Every call that opens a manifest.
fn each_call(mut check: impl FnMut(&dyn Fn(SetupFolder) -> Result<()>)) {
    check(&|setup| setup.validate(&[]).map(drop));
    check(&|setup| setup.regenerate(&both_consents()).map(drop));
    check(&|setup| setup.modify(&Changes::default().choice("seed", 1), &both_consents()).map(drop));
    check(&|setup| setup.adopt(&both_consents()).map(drop));
    check(&|setup| setup.restore(None, &both_consents()).map(drop));
    check(&|setup| setup.migrate(&both_consents()).map(drop));
}

#[test]
fn an_output_outside_the_folder_is_refused() {
    let project = Project::baked();
    let absolute = project.text_path(SOURCE);
    for path in [
        "../escape.sdf",
        "../../art/box.obj",
        "inner/../../escape.sdf",
        "..\\escape.sdf",
        ".. /escape.sdf",
        &absolute,
        "C:/escape.sdf",
        "",
        ".",
        "Manifest.json",
        ".sdf-backups/asset.sdf",
    ] {
        project.edit(MANIFEST, |manifest| manifest["outputs"]["asset"] = path.into());
        each_call(|call| assert_eq!(project.refuses("SDF-MANIFEST-004", call).place(), "outputs.asset"));
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let project = Project::baked();
    project.rename(PROFILE, "art/shared.json");
    std::os::unix::fs::symlink(project.path("art/shared.json"), project.path(PROFILE)).unwrap();
    let shared = project.read("art/shared.json");
    project.setup().modify(&changes().set("max_health", 4), &SetupRequest::confirmed()).unwrap();
    assert!(project.read("art/shared.json") == shared && project.load().profile.max_health == 4.0);

    std::os::unix::fs::symlink(project.path("art"), project.path("baked/box/link")).unwrap();
    project.edit(MANIFEST, |manifest| manifest["outputs"]["profile"] = "link/shared.json".into());
    each_call(|call| drop(project.refuses("SDF-MANIFEST-004", call)));
}

#[cfg(unix)]
#[test]
fn a_setup_in_a_linked_folder_finds_its_inputs() {
    let project = Project::new();
    std::fs::create_dir_all(project.path("far/away/store")).unwrap();
    std::os::unix::fs::symlink(project.path("far/away/store"), project.path("baked")).unwrap();
    project.setup().bake(&project.inputs(), &SetupRequest::default()).unwrap();
    project.reexport(2.0);
    assert_eq!(project.drift(), [DriftKind::SourceChanged]);
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert!(!SetupFolder::new(project.path("far/away/store/box"), &Disk).validate(&[]).unwrap().has_drift);
}

#[cfg(target_os = "linux")]
#[test]
fn a_source_whose_path_could_not_be_read_back_is_refused() {
    use std::os::unix::ffi::OsStrExt;
    for name in [b"caf\xE9.obj".as_slice(), b"a\\b.obj"] {
        let project = Project::new();
        let source = project.path("art").join(std::ffi::OsStr::from_bytes(name));
        std::fs::write(&source, mesh(1.0, false)).unwrap();
        let inputs = project.inputs().source(source);
        let error = project.refuses("SDF-FILE-001", |setup| setup.bake(&inputs, &SetupRequest::default()));
        assert!(error.message().contains("rename it"), "{error}");
    }
}

#[test]
fn a_damaged_manifest_is_named_with_its_fault_and_left_alone() {
    let project = Project::baked();
    let valid = String::from_utf8(project.read(MANIFEST)).unwrap();
    for (text, words) in [
        (String::new(), "empty"),
        ("[]".into(), "object"),
        ("{}".into(), "source"),
        (valid[..valid.len() / 2].into(), "cut short"),
        (valid.replacen("  \"preset\"", "<<<<<<< HEAD\n  \"preset\"", 1), "manifest.json:4:"),
        (valid.replacen("\"format\": 3", "\"format\": \"two\"", 1), "format"),
        (
            valid.replacen("\"format\": 3", "\"format\": 1", 1),
            "manifest.json:2: format: is 1, which no release",
        ),
        (valid.replacen("\"interior\"", "\"interor\"", 1), "did you mean `interior`"),
        (valid.replacen("\"simulated\"", "\"floating\"", 1), "physics.mode"),
    ] {
        project.write(MANIFEST, text);
        each_call(|call| {
            let error = project.refuses("SDF-MANIFEST-002", call).to_string();
            assert!(error.contains("manifest.json") && error.contains(words), "{error}");
        });
    }
}

#[test]
fn no_value_anywhere_in_a_manifest_causes_a_panic() {
    fn pointers(value: &Value, here: String, found: &mut Vec<String>) {
        for (key, inner) in value.as_object().into_iter().flatten().take(8) {
            pointers(inner, format!("{here}/{key}"), found);
        }
        found.push(here);
    }
    let project = Project::baked();
    let (valid, mut places) = (project.json(MANIFEST), Vec::new());
    pointers(&valid, String::new(), &mut places);
    let plan = request(|request| (request.dry_run, request.keep_edits) = (true, true));
    let mut refusals = 0;
    for place in places {
        for value in [json!(null), json!(-1), json!(""), json!("é\u{0}/.."), json!([[]]), json!({"": {}})] {
            let mut manifest = valid.clone();
            *manifest.pointer_mut(&place).unwrap() = value;
            project.write(MANIFEST, manifest.to_string());
            let setup = project.setup();
            let results = [setup.regenerate(&plan), setup.adopt(&plan), setup.migrate(&plan)];
            refusals += results.iter().filter(|result| result.is_err()).count();
        }
    }
    assert!(refusals > 100);
}

#[test]
fn a_newer_manifest_is_left_alone() {
    let project = Project::baked();
    project.setup().modify(&changes().set("max_health", 4), &SetupRequest::confirmed()).unwrap();
    project.write(MANIFEST, r#"{"format": 4, "outputs": 17}"#);
    each_call(|call| assert!(project.refuses("SDF-MANIFEST-003", call).message().contains("update SDF")));
    project.refuses("SDF-MANIFEST-003", |setup| setup.restore(Some("1"), &SetupRequest::confirmed()));
    assert_eq!(project.load().profile.max_health, 4.0, "a world does not need the manifest");
}

#[test]
fn a_choice_written_into_the_manifest_is_drift_and_is_then_baked() {
    for (place, value) in [
        ("choices", json!({"pieces": 5})),
        ("profile", json!({"MaxHealth": 5})),
        ("physics", json!("static")),
    ] {
        let project = Project::baked();
        project.edit(MANIFEST, |manifest| manifest[place] = value);
        assert_eq!(project.drift(), [DriftKind::ChoicesChanged]);
        project.setup().regenerate(&request(|request| request.skip_current = true)).unwrap();
        let setup = project.load();
        let is_static = project.json(PROFILE)["physics_mode"] == "static";
        let applied = [setup.asset.pieces.len() == 5, setup.profile.max_health == 5.0, is_static];
        assert_eq!(applied, ["choices", "profile", "physics"].map(|name| name == place));
        assert_eq!(project.drift(), []);
    }
}

#[test]
fn an_edit_to_the_record_or_a_misspelt_key_is_pointed_out() {
    let project = Project::baked();
    project.edit(MANIFEST, |manifest| {
        manifest["baked"]["choices"]["seed"] = 4.into();
        manifest["choises"] = json!({});
        manifest["owner"] = "Ada".into();
    });
    let report = project.report();
    assert!(report.drift[0].explanation.ends_with("seed"), "{report:?}");
    assert!(
        report.warnings.len() == 1 && report.warnings[0].contains("did you mean `choices`"),
        "{report:?}"
    );
}

#[test]
fn a_manifest_that_a_tool_has_laid_out_again_is_the_same_manifest() {
    let project = Project::baked_with(|changes| changes.set("max_health", 5.0).choice("seed", u64::MAX));
    let mut manifest = project.json(MANIFEST);
    manifest.sort_all_objects();
    let text = format!("\u{FEFF}{}", manifest.to_string().replace(".0,", ",").replace(".0}", "}"));
    project.write(MANIFEST, &text);
    assert_eq!(project.drift(), []);
    assert_eq!(project.setup().regenerate(&SetupRequest::confirmed()).unwrap().action, Action::Current);
    assert_eq!(project.read(MANIFEST), text.as_bytes());
}

/// Manifests that were once written must open for good. Add one for each new format, and change none.
#[test]
fn stored_manifests_of_every_format_open() {
    let project = Project::baked();
    project.write(MANIFEST, include_str!("format_2.json"));
    assert!(!project.drift().contains(&DriftKind::LegacyManifest));
    project.setup().adopt(&SetupRequest::confirmed()).unwrap();
    project.setup().regenerate(&both_consents()).unwrap();
    assert_eq!(project.json(MANIFEST)["choices"], json!({"hollow": 0.0, "pieces": 4}));
    assert_eq!((project.load().asset.pieces.len(), project.drift()), (4, vec![]));
}
