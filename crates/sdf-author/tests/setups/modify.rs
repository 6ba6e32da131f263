use sdf_author::{Action, Changes, SetupRequest};
use serde_json::json;

use crate::kit::*;

fn modify(project: &Project, changes: Changes) -> sdf_author::Outcome {
    project.setup().modify(&changes, &SetupRequest::confirmed()).unwrap()
}

#[test]
fn new_choices_give_what_a_fresh_bake_would_and_survive_regeneration() {
    let choose = |changes: Changes| {
        let changes = changes.preset("wood").choice("pieces", 2).choice("fracture_density", "high");
        changes
            .choice("length_cuts", 1)
            .choice("piece_collision", "box")
            .choice("fragile", true)
            .set("max_health", 40)
    };
    let (project, fresh) = (Project::baked(), Project::baked_with(choose));
    let outcome = modify(&project, choose(changes()));
    assert!(outcome.action == Action::Modified && outcome.backup.is_some());
    assert_eq!(differing(&project.published(), &fresh.published()), [MANIFEST]);
    project.reexport(2.0);
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    let profile = project.load().profile;
    assert!(profile.max_health == 40.0 && profile.use_health && profile.breaks_on_single_hit());
    assert_eq!(project.json(MANIFEST)["choices"], fresh.json(MANIFEST)["choices"]);
}

#[test]
fn it_is_guarded_as_regeneration_is() {
    let (project, seed) = (Project::baked(), changes().choice("seed", 1));
    project.refuses("SDF-REGEN-001", |setup| setup.modify(&seed, &SetupRequest::default()));
    project.tamper(PROFILE);
    project.refuses("SDF-REGEN-002", |setup| setup.modify(&seed, &SetupRequest::confirmed()));
    project.remove(ASSET);
    project.refuses("SDF-REGEN-004", |setup| setup.modify(&seed, &both_consents()));
    project.forget("fingerprints");
    project.refuses("SDF-REGEN-005", |setup| setup.modify(&seed, &both_consents()));
}

#[test]
fn a_bad_change_is_named_and_changes_nothing() {
    let project = Project::baked();
    for (code, change, words) in [
        ("SDF-INPUT-001", changes().set("max_helth", 1), "did you mean `max_health`"),
        ("SDF-INPUT-001", changes().set("spawn_radius", 1), "did you mean `spawn_radius_cm`"),
        ("SDF-INPUT-001", changes().set("max_health", "lots"), "max_health"),
        ("SDF-INPUT-002", changes().set("max_health", -1), "max_health"),
        ("SDF-INPUT-002", changes().set("max_health.low", 1), "max_health"),
        ("SDF-INPUT-001", changes().set("glass_settings.kynd", "plate"), "did you mean `kind`"),
        ("SDF-INPUT-001", changes().choice("peices", 1), "did you mean `pieces`"),
        ("SDF-INPUT-001", changes().unset("sead"), "did you mean `seed`"),
        ("SDF-INPUT-002", changes().preset("ceramik"), "did you mean `ceramic`"),
        ("SDF-FILE-001", changes().source(project.path("gone.obj")), "gone.obj"),
        ("SDF-REGEN-006", changes().source(project.path(FRAGMENTS)), "an input of the bake"),
    ] {
        let error = project.refuses(code, |setup| setup.modify(&change, &SetupRequest::confirmed()));
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn tuning_the_profile_needs_no_bake_and_gives_what_one_would() {
    let project = Project::baked_with(|changes| changes.choice("fragile", true));
    let outcome = modify(
        &project,
        changes()
            .set("MinimumDestructionPower", "Heavy")
            .set("glass_settings.keep_shards", true)
            .set("debris_lifetime", 0.1),
    );
    assert!(outcome.baked.is_none() && outcome.written == ["profile.json", "manifest.json"]);
    assert_eq!(project.json(PROFILE)["minimum_destruction_power"], "heavy", "it outranks `fragile`");
    assert_eq!(project.setup().regenerate(&SetupRequest::confirmed()).unwrap().action, Action::Current);

    assert!(modify(&project, changes().set("destruction_mode", "none")).baked.is_some());
    assert!(project.load().asset.pieces.is_empty());
}

#[test]
fn a_later_value_replaces_an_earlier_however_it_is_spelt_and_can_be_forgotten() {
    let project = Project::baked();
    let plain = project.published();
    modify(
        &project,
        changes()
            .set("SpawnRadius", 1)
            .set("bUseHealth", true)
            .choice("pieces", 5)
            .choice("parts.box", "solid"),
    );
    modify(
        &project,
        changes().set("spawn_radius_cm", 2).choice("parts.*", "solid").set("physics_mode", "static"),
    );
    let manifest = project.json(MANIFEST);
    assert_eq!(manifest["profile"], json!({"spawn_radius_cm": 2, "use_health": true}));
    assert_eq!(manifest["choices"]["parts"], json!({"*": "solid", "box": "solid"}));
    assert_eq!(manifest["physics"]["mode"], "static");
    modify(
        &project,
        ["SpawnRadius", "use_health", "pieces", "parts", "physics"]
            .into_iter()
            .fold(changes(), Changes::unset),
    );
    assert_eq!(differing(&plain, &project.published()), [MANIFEST]);
}

#[test]
fn inputs_that_were_moved_can_be_named_again() {
    let project = Project::baked();
    let before = project.published();
    project.rename("art", "models");
    assert!(!project.report().can_regenerate);
    let moved =
        changes().source(project.path("models/box.obj")).preset(project.text_path("models/preset.json"));
    modify(&project, moved.choice("interior", project.text_path("models/inside.png")));
    assert_eq!((differing(&before, &project.published()), project.drift()), (vec![MANIFEST.into()], vec![]));
}
