use sdf_author::{Action, DriftKind, SetupFolder, SetupRequest};
use serde_json::json;

use crate::kit::*;

fn hand_written() -> Project {
    let project = Project::baked();
    project.write(
        MANIFEST,
        r#"{"source": "../../art/box.obj", "preset": "../../art/preset.json", "by": "Ada"}"#,
    );
    project
}

fn adopt(setup: SetupFolder) -> sdf_author::Result<sdf_author::Outcome> {
    setup.adopt(&SetupRequest::confirmed())
}

#[test]
fn a_legacy_manifest_is_never_upgraded_silently() {
    let project = hand_written();
    assert_eq!(project.drift(), [DriftKind::LegacyManifest]);
    assert!(
        project
            .refuses("SDF-REGEN-005", |setup| setup.regenerate(&both_consents()))
            .message()
            .contains("sdf adopt")
    );
}

#[test]
fn adopting_trusts_the_outputs_as_they_are() {
    let project = hand_written();
    project.tamper(FRAGMENTS);
    let before = project.published();
    assert_eq!(adopt(project.setup()).unwrap().action, Action::Adopted);
    assert_eq!((differing(&before, &project.published()), project.drift()), (vec![MANIFEST.into()], vec![]));
    assert_eq!(project.json(MANIFEST)["by"], "Ada");
    project.tamper(SIMULATION);
    project.write("art/paint.png", image(9));
    assert_eq!(project.drift(), [DriftKind::SourceChanged, DriftKind::SimulationHullChanged]);
}

#[test]
fn adopted_profile_values_survive_regeneration() {
    let project = hand_written();
    project.tamper(PROFILE);
    adopt(project.setup()).unwrap();
    assert_eq!(project.json(MANIFEST)["profile"], json!({"debris_lifetime": 9.0}));
    project.reexport(2.0);
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert_eq!(project.load().profile.debris_lifetime, 9.0);
}

#[test]
fn adopting_a_setup_with_fingerprints_absorbs_no_drift() {
    let project = Project::baked();
    project.tamper(PROFILE);
    assert_eq!(adopt(project.setup()).unwrap().action, Action::Current);
    assert_eq!(project.drift(), [DriftKind::RuntimeProfileChanged]);
}

#[test]
fn it_needs_a_manifest_and_its_preset() {
    let project = hand_written();
    project.remove(PRESET);
    project.refuses("SDF-REGEN-ADOPT-001", adopt);
    project.forget("preset");
    project.refuses("SDF-REGEN-ADOPT-001", adopt);
    project.remove(MANIFEST);
    project.refuses("SDF-REGEN-ADOPT-001", adopt);
}

#[test]
fn it_needs_confirmation() {
    hand_written().refuses("SDF-REGEN-ADOPT-002", |setup| setup.adopt(&SetupRequest::default()));
}

#[test]
fn outputs_that_are_missing_unusable_or_claimed_twice_are_refused() {
    let spoilers: [fn(&Project); 3] = [
        |project| project.remove(FRAGMENTS),
        |project| project.write(ASSET, "not an asset"),
        |project| {
            project.edit(MANIFEST, |manifest| manifest["outputs"] = json!({"simulation": "fragments.glb"}))
        },
    ];
    for spoil in spoilers {
        let project = hand_written();
        spoil(&project);
        project.refuses("SDF-REGEN-ADOPT-003", adopt);
    }
}

#[test]
fn an_unlisted_file_that_only_has_the_hulls_name_is_not_claimed() {
    let project = hand_written();
    project.tamper(SIMULATION);
    adopt(project.setup()).unwrap();
    assert!(project.json(MANIFEST)["outputs"]["simulation"].is_null());
}
