use sdf_author::{Action, DriftKind, SetupRequest};
use serde_json::json;

use crate::kit::*;

#[test]
fn an_unchanged_setup_is_baked_to_the_same_bytes() {
    let project =
        Project::baked_with(|changes| changes.choice("seed", 5).choice("noise", "1%").set("max_health", 0.3));
    let before = project.tree();
    let outcome = project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert!(outcome.baked.is_some() && outcome.action == Action::Current && outcome.backup.is_none());
    assert_eq!(differing(&before, &project.tree()), [""; 0]);
}

#[test]
fn a_changed_source_is_baked_as_a_fresh_one_would_be_at_the_same_paths() {
    let (project, fresh) = (Project::baked(), Project::new());
    let before = project.published();
    project.reexport(2.0);
    fresh.reexport(2.0);
    fresh.setup().bake(&fresh.inputs(), &SetupRequest::default()).unwrap();
    let outcome = project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert_eq!((outcome.action, outcome.drift[0].kind), (Action::Regenerated, DriftKind::SourceChanged));
    assert_eq!(differing(&project.published(), &fresh.published()), [MANIFEST]);
    assert!(project.published().keys().eq(before.keys()));
    assert_eq!(project.load().asset.intact.bounds().unwrap().size().x, 2.0);
    assert_eq!((project.drift(), project.read(SOURCE)), (vec![], mesh(2.0, false).into_bytes()));
}

#[test]
fn a_changed_preset_or_interior_changes_the_look_and_no_gameplay_data() {
    let project = Project::baked_with(|changes| changes.choice("seed", 3));
    let before = project.published();
    project.write(INTERIOR, image(9));
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert_eq!(differing(&before, &project.published()), [FRAGMENTS, MANIFEST]);

    project.edit(PRESET, |preset| preset["bake"] = json!({"pieces": 6, "hollow": 0, "seed": 99}));
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert_eq!(differing(&before, &project.published()), [ASSET, FRAGMENTS, MANIFEST]);
    assert_eq!((project.load().asset.pieces.len(), project.drift()), (6, vec![]));
    assert_eq!(
        project.json(MANIFEST)["baked"]["choices"]["seed"],
        3,
        "the user's choice outranks the preset's"
    );
}

#[test]
fn profile_values_that_a_preset_file_changes_follow_it() {
    let project = Project::baked_with(|changes| changes.set("max_health", 3));
    project.edit(PRESET, |preset| preset["profile"] = json!({"max_health": 8, "debris_lifetime": 8}));
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    let profile = project.load().profile;
    assert_eq!((profile.max_health, profile.debris_lifetime), (3.0, 8.0));
}

#[test]
fn a_current_setup_needs_no_confirmation_and_is_left_alone() {
    let project = Project::baked();
    let before = project.tree();
    assert_eq!(project.setup().regenerate(&SetupRequest::default()).unwrap().action, Action::Current);
    assert!(project.tree() == before);
}

#[test]
fn nothing_but_confirmation_is_consent() {
    let project = Project::baked();
    project.reexport(2.0);
    assert!(project.report().can_regenerate);
    let error = project.refuses("SDF-REGEN-001", |setup| setup.regenerate(&SetupRequest::default()));
    assert!(error.message().contains("source_changed") && error.code().is_refusal());
    let only_the_second = request(|request| (request.confirmed, request.replace_edits) = (false, true));
    project.refuses("SDF-REGEN-001", |setup| setup.regenerate(&only_the_second));
}

#[test]
fn a_hand_edit_needs_the_second_consent_and_stays_in_the_backup() {
    for path in OUTPUTS {
        let project = Project::baked();
        let baked = project.read(path);
        project.tamper(path);
        let edited = project.read(path);
        project.refuses("SDF-REGEN-002", |setup| setup.regenerate(&SetupRequest::confirmed()));
        let backup = project.setup().regenerate(&both_consents()).unwrap().backup.unwrap();
        assert!(project.read(path) == baked && project.drift().is_empty());
        assert!(std::fs::read(backup.join(project.path(path).file_name().unwrap())).unwrap() == edited);
    }
}

#[test]
fn hand_edits_to_the_profile_can_be_kept_for_good() {
    let keep = request(|request| request.keep_edits = true);
    let project = Project::baked();
    project.tamper(PROFILE);
    project.edit(PROFILE, |profile| profile["physics_mode"] = "static".into());
    project.edit(PRESET, |preset| preset["profile"] = json!({"max_health": 8}));
    project.setup().regenerate(&keep).unwrap();
    let manifest = project.json(MANIFEST);
    assert_eq!(
        (&manifest["profile"], &manifest["physics"]["mode"]),
        (&json!({"debris_lifetime": 9.0}), &json!("static"))
    );

    project.reexport(2.0);
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    let profile = project.load().profile;
    assert_eq!((profile.debris_lifetime, profile.max_health, project.drift()), (9.0, 8.0, vec![]));

    project.tamper(FRAGMENTS);
    project.refuses("SDF-REGEN-002", |setup| setup.regenerate(&keep));
    project.write(PROFILE, "{\"max_helth\": 1}");
    project.refuses("SDF-INPUT-001", |setup| {
        setup.regenerate(&request(|request| (request.keep_edits, request.replace_edits) = (true, true)))
    });
}

#[test]
fn unsaved_changes_block_whatever_the_consents() {
    let project = Project::baked();
    project.setup().modify(&changes().set("max_health", 2), &SetupRequest::confirmed()).unwrap();
    project.reexport(2.0);
    for path in [SOURCE, PRESET, PROFILE, ASSET] {
        let mut dirty = both_consents();
        dirty.unsaved.push(project.path(path));
        project.refuses("SDF-REGEN-003", |setup| setup.regenerate(&dirty));
        project.refuses("SDF-REGEN-003", |setup| setup.modify(&changes().choice("seed", 1), &dirty));
        project.refuses("SDF-REGEN-003", |setup| setup.restore(None, &dirty));
        project.refuses("SDF-REGEN-003", |setup| setup.migrate(&dirty));
        project.refuses("SDF-REGEN-003", |setup| setup.adopt(&dirty));
    }
}

#[test]
fn a_missing_output_blocks_until_it_is_put_back_or_recreated() {
    let project = Project::baked();
    for path in OUTPUTS {
        let bytes = project.read(path);
        project.remove(path);
        project.refuses("SDF-REGEN-004", |setup| setup.regenerate(&both_consents()));
        project.write(path, &bytes);
        assert_eq!(project.setup().regenerate(&SetupRequest::confirmed()).unwrap().action, Action::Current);
        project.remove(path);
        project.setup().regenerate(&request(|request| request.recreate_missing = true)).unwrap();
        assert!(project.read(path) == bytes && project.drift().is_empty());
    }
}

#[test]
fn a_redirected_output_is_replaced_where_it_is_and_a_world_finds_it() {
    let project = Project::baked();
    project.rename(ASSET, "baked/box/game/box.sdf");
    project.edit(MANIFEST, |manifest| manifest["outputs"]["asset"] = "./game\\box.sdf".into());
    assert_eq!(project.drift(), []);
    let before = project.published();
    project.reexport(2.0);
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert!(project.published().keys().eq(before.keys()));
    assert_eq!(project.load().asset.intact.bounds().unwrap().size().x, 2.0);
    project.setup().restore(None, &SetupRequest::confirmed()).unwrap();
    assert_eq!(differing(&before, &project.published()), [""; 0]);
}

#[test]
fn the_users_files_and_metadata_are_kept() {
    let project = Project::baked();
    let metadata = json!({"z": [1, {"tags": null}], "a": 0.1});
    project.edit(MANIFEST, |manifest| manifest["studio"] = metadata.clone());
    project.write("baked/box/notes.txt", "mine");
    project.write("baked/box/scripts/break.gd", "mine too");
    assert_eq!(project.drift(), []);
    project.reexport(2.0);
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert_eq!(project.json(MANIFEST)["studio"].to_string(), metadata.to_string());
    project.setup().restore(None, &SetupRequest::confirmed()).unwrap();
    assert!(
        project.read("baked/box/notes.txt") == b"mine"
            && project.read("baked/box/scripts/break.gd") == b"mine too"
    );
}

#[test]
fn a_source_that_cannot_be_baked_leaves_the_old_setup() {
    let project = Project::baked();
    project.write(SOURCE, "");
    project.refuses("SDF-MESH-001", |setup| setup.regenerate(&SetupRequest::confirmed()));
    project.remove(SOURCE);
    project.refuses("SDF-FILE-001", |setup| setup.regenerate(&SetupRequest::confirmed()));
}

#[test]
fn baking_over_a_setup_or_a_users_file_is_refused() {
    let project = Project::baked();
    let again = |setup: sdf_author::SetupFolder| setup.bake(&project.inputs(), &both_consents());
    assert!(project.refuses("SDF-AUTH-001", again).message().contains("sdf regenerate"));
    [MANIFEST, ASSET, FRAGMENTS, SIMULATION].into_iter().for_each(|path| project.remove(path));
    assert!(project.refuses("SDF-AUTH-001", again).message().contains("profile.json"));
}

#[test]
fn a_dry_run_says_what_would_happen_and_writes_nothing() {
    let plan =
        request(|request| (request.confirmed, request.dry_run, request.skip_current) = (false, true, true));
    let project = Project::new();
    assert_eq!(project.setup().bake(&project.inputs(), &plan).unwrap().action, Action::Baked);
    assert!(!project.path("baked").exists());

    let project = Project::baked();
    assert_eq!(project.setup().regenerate(&plan).unwrap().action, Action::Current);
    project.reexport(2.0);
    let before = project.tree();
    assert_eq!(project.setup().regenerate(&plan).unwrap().action, Action::Regenerated);
    assert_eq!(project.setup().modify(&changes().choice("seed", 1), &plan).unwrap().action, Action::Modified);
    assert!(project.tree() == before);
    project.tamper(PROFILE);
    project.refuses("SDF-REGEN-002", |setup| setup.regenerate(&plan));
}
