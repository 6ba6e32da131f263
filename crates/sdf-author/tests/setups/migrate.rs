use sdf_author::{Action, Changes, DriftKind, SetupRequest};
use serde_json::json;

use crate::kit::*;

/// As a release without a physics policy would have left it.
fn older(choose: impl FnOnce(Changes) -> Changes) -> Project {
    let project = Project::baked_with(|changes| choose(changes.choice("physics", "keep_existing")));
    project.edit(PROFILE, |profile| {
        profile["enable_fall_damage"] = false.into();
        profile["minimum_fall_height_cm"] = 80.0.into();
        profile["fall_damage_per_meter"] = 50.0.into();
    });
    project.forget("physics");
    project.setup().regenerate(&both_consents()).unwrap();
    project
}

fn small(preset: &'static str) -> impl Fn(Changes) -> Changes {
    move |changes| changes.preset(preset).choice("pieces", 2).choice("hollow", 0).choice("noise", 0)
}

fn migrate(project: &Project) -> Action {
    project.setup().migrate(&SetupRequest::default()).unwrap().action
}

#[test]
fn a_migrated_setup_is_what_a_new_bake_would_be() {
    for preset in ["ceramic", "glass_vessel", "stone"] {
        let (project, fresh) = (older(small(preset)), Project::baked_with(small(preset)));
        assert_eq!(migrate(&project), Action::Migrated);
        assert_eq!(differing(&project.published(), &fresh.published()), [MANIFEST], "{preset}");
        assert_eq!(project.load().profile.enable_fall_damage, preset != "stone");
        assert_eq!((project.drift(), migrate(&project)), (vec![], Action::Current));
        assert_eq!(project.setup().regenerate(&SetupRequest::confirmed()).unwrap().action, Action::Current);
    }
}

#[test]
fn a_recorded_keep_existing_is_migrated_and_can_be_restored() {
    let project = Project::baked_with(|changes| changes.choice("physics", "keep_existing"));
    let before = project.published();
    assert_eq!(migrate(&project), Action::Migrated);
    assert_eq!(
        [&project.json(PROFILE)["physics_mode"], &project.json(MANIFEST)["physics"]["mode"]],
        ["simulated"; 2]
    );
    project.setup().restore(None, &SetupRequest::confirmed()).unwrap();
    assert!(project.published() == before);
}

#[test]
fn verifying_reports_and_changes_nothing() {
    let (project, verify) = (older(|changes| changes), request(|request| request.dry_run = true));
    let before = project.tree();
    assert!(project.setup().migrate(&verify).unwrap().action == Action::Migrated && project.tree() == before);
    project.edit(MANIFEST, |manifest| manifest["physics"]["generate_collision"] = false.into());
    project.refuses("SDF-AUTH-PHYS-001", |setup| setup.migrate(&verify));
    project.refuses("SDF-AUTH-PHYS-001", |setup| setup.migrate(&SetupRequest::default()));
    project.remove(ASSET);
    project.refuses("SDF-REGEN-004", |setup| setup.migrate(&verify));
}

#[test]
fn drift_is_neither_absorbed_nor_overwritten() {
    let project = older(|changes| changes);
    project.reexport(2.0);
    project.edit(PRESET, |preset| preset["bake"]["pieces"] = 5.into());
    project.tamper(PROFILE);
    project.tamper(FRAGMENTS);
    let (drift, fragments) = (project.drift(), project.read(FRAGMENTS));
    assert_eq!((drift.len(), migrate(&project)), (4, Action::Migrated));
    assert!(project.drift() == drift && project.read(FRAGMENTS) == fragments);
    let setup = project.load();
    assert_eq!((setup.profile.debris_lifetime, setup.asset.intact.bounds().unwrap().size().x), (9.0, 1.0));
    project
        .setup()
        .regenerate(&request(|request| (request.keep_edits, request.replace_edits) = (true, true)))
        .unwrap();
    assert_eq!(project.json(MANIFEST)["profile"], json!({"debris_lifetime": 9.0}));
}

#[test]
fn custom_values_are_kept_through_later_regenerations() {
    let project = older(|changes| changes.set("max_health", 7));
    project.edit(PROFILE, |profile| {
        profile["enable_fall_damage"] = true.into();
        profile["fall_damage_per_meter"] = 5.into();
    });
    project.setup().regenerate(&both_consents()).unwrap();
    migrate(&project);
    assert_eq!(project.drift(), []);
    project.reexport(2.0);
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    let profile = project.load().profile;
    assert_eq!(
        (profile.max_health, profile.minimum_fall_height_cm, profile.fall_damage_per_meter),
        (7.0, 80.0, 5.0)
    );

    let opted_out = Project::baked_with(|changes| {
        changes.choice("physics", "keep_existing").set("enable_fall_damage", false)
    });
    assert!(migrate(&opted_out) == Action::Migrated && !opted_out.load().profile.enable_fall_damage);
}

#[test]
fn a_hand_written_setup_keeps_its_spelling_and_stays_legacy() {
    let project = Project::baked_with(|changes| changes.choice("physics", "static"));
    project.write(MANIFEST, r#"{"source": "../../art/box.obj", "preset": "stone"}"#);
    project.write(PROFILE, r#"{"PhysicsMode": "KeepExisting", "bUseHealth": true}"#);
    assert_eq!(migrate(&project), Action::Migrated);
    assert_eq!(project.json(PROFILE), json!({"PhysicsMode": "simulated", "bUseHealth": true}));
    assert!(project.drift() == [DriftKind::LegacyManifest] && project.path(SIMULATION).exists());
}

#[test]
fn windows_and_props_made_static_stay_so() {
    let by_hand = older(|changes| changes);
    by_hand.edit(PROFILE, |profile| profile["physics_mode"] = "static".into());
    let [window, panes] = ["glass_window", "glass"].map(|preset| {
        let project = Project::glazed(preset, 2, "keep_existing");
        project.forget("physics");
        project.edit(PROFILE, |profile| profile["physics_mode"] = "keep_existing".into());
        project
    });
    for project in
        [by_hand, window, panes, Project::baked_with(|changes| changes.choice("physics", "static"))]
    {
        let before = project.tree();
        assert!(migrate(&project) == Action::LeftStatic && project.tree() == before);
    }
}

#[test]
fn a_source_with_its_own_hull_gets_no_other() {
    let project = Project::new();
    project.write(SOURCE, mesh(1.0, true));
    project
        .setup()
        .bake(&project.inputs().choice("physics", "keep_existing"), &SetupRequest::default())
        .unwrap();
    assert_eq!(
        project.setup().migrate(&SetupRequest::default()).unwrap().written,
        ["profile.json", "manifest.json"]
    );
}

#[test]
fn a_single_pane_is_migrated() {
    let project = Project::glazed("glass", 1, "keep_existing");
    assert_eq!(migrate(&project), Action::Migrated);
    assert_eq!(
        differing(&project.published(), &Project::glazed("glass", 1, "simulated").published()),
        [MANIFEST]
    );
}
