use sdf_author::{Action, Outcome, Preset, SetupRequest};

use crate::kit::*;

fn notes(outcome: &Outcome, code: &str) -> bool {
    outcome.notes.iter().any(|note| note.contains(code))
}

fn mode(project: &Project) -> String {
    project.json(PROFILE)["physics_mode"].as_str().unwrap().into()
}

fn with_artists_hull(generate_collision: bool) -> Project {
    let project = Project::new();
    project.write(SOURCE, mesh(1.0, true));
    let inputs = project.inputs().choice("generate_collision", generate_collision);
    let outcome = project.setup().bake(&inputs, &SetupRequest::default()).unwrap();
    assert!(!project.path(SIMULATION).exists(), "it is used directly");
    assert_eq!(outcome.notes[0], "taken for convex collision: UCX_box_00");
    project
}

#[test]
fn every_preset_but_flat_glass_is_published_simulated_with_a_hull() {
    for preset in Preset::names().filter(|name| !["glass", "glass_window"].contains(name)) {
        let project = Project::new();
        let inputs = project
            .inputs()
            .preset(preset)
            .choice("pattern", "uniform")
            .choice("pieces", 2)
            .choice("hollow", 0);
        let outcome = project.setup().bake(&inputs.choice("noise", 0), &SetupRequest::default()).unwrap();
        assert!(mode(&project) == "simulated" && notes(&outcome, "SDF-AUTH-PHYS-004"), "{preset}");
        assert!(project.path(SIMULATION).exists() && project.read(SOURCE) == mesh(1.0, false).as_bytes());
    }
}

#[test]
fn composite_glass_is_static_whatever_is_asked_until_it_is_composite_no_more() {
    assert_eq!(mode(&Project::glazed("glass", 1, "simulated")), "simulated");
    for preset in ["glass_window", "glass"] {
        let project = Project::glazed(preset, 2, "simulated");
        let outcome = project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
        assert!(outcome.action == Action::Current && notes(&outcome, "SDF-AUTH-PHYS-003"));
        let simulate = changes().set("physics_mode", "simulated").set("max_health", 2);
        project.setup().modify(&simulate, &SetupRequest::confirmed()).unwrap();
        assert!(
            mode(&project) == "static" && !project.path(SIMULATION).exists() && project.drift().is_empty()
        );
        project.reexport(1.0);
        project.setup().modify(&changes().preset("generic"), &SetupRequest::confirmed()).unwrap();
        assert!(mode(&project) == "simulated" && project.path(SIMULATION).exists());
    }
}

#[test]
fn the_hull_is_rebuilt_in_place_only_when_the_source_changed() {
    let project = Project::baked();
    let stamp =
        || (project.read(SIMULATION), project.path(SIMULATION).metadata().unwrap().modified().unwrap());
    let (first, files) = (stamp(), project.published().len());
    project.write(INTERIOR, image(9));
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    project.setup().modify(&changes().choice("seed", 4), &SetupRequest::confirmed()).unwrap();
    assert!(stamp() == first);
    project.reexport(2.0);
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert!(stamp().0 != first.0 && project.published().len() == files);
}

#[test]
fn a_hull_that_is_no_longer_needed_is_removed_and_a_users_file_is_not_taken_for_one() {
    let project = Project::baked();
    let outcome =
        project.setup().modify(&changes().choice("physics", "static"), &SetupRequest::confirmed()).unwrap();
    assert!(outcome.removed == ["simulation.glb"] && !project.path(SIMULATION).exists());
    project.write(SIMULATION, "the user's own");
    project.refuses("SDF-REGEN-006", |setup| {
        setup.modify(&changes().choice("physics", "simulated"), &both_consents())
    });
    project.refuses("SDF-REGEN-006", |setup| setup.restore(None, &both_consents()));
}

#[test]
fn the_recorded_mode_survives_regeneration_and_a_hand_edit() {
    for chosen in ["static", "keep_existing"] {
        let project = Project::baked_with(|changes| changes.choice("physics", chosen));
        project.reexport(2.0);
        project.edit(PROFILE, |profile| profile["physics_mode"] = "simulated".into());
        project.setup().regenerate(&both_consents()).unwrap();
        assert_eq!(mode(&project), chosen);
    }
}

#[test]
fn a_manifest_without_a_policy_keeps_the_physics_of_its_profile() {
    for by_hand in ["keep_existing", "static"] {
        let project = Project::baked_with(|changes| changes.choice("physics", "keep_existing"));
        project.forget("physics");
        project.edit(PROFILE, |profile| {
            profile["physics_mode"] = by_hand.into();
            profile["enable_fall_damage"] = false.into();
        });
        for width in [2.0, 3.0] {
            project.reexport(width);
            project.setup().regenerate(&both_consents()).unwrap();
            assert!(mode(&project) == by_hand && !project.load().profile.enable_fall_damage);
        }
        assert!(project.json(MANIFEST)["physics"]["mode"].is_null() && project.drift().is_empty());
    }
}

#[test]
fn a_source_that_loses_its_collision_is_refused_until_a_hull_is_asked_for() {
    let project = with_artists_hull(true);
    project.reexport(1.0);
    project.refuses("SDF-REGEN-013", |setup| setup.regenerate(&both_consents()));
    project.refuses("SDF-REGEN-013", |setup| setup.modify(&changes().choice("seed", 1), &both_consents()));
    let outcome =
        project.setup().modify(&changes().choice("generate_collision", true), &SetupRequest::confirmed());
    assert!(notes(&outcome.unwrap(), "SDF-AUTH-PHYS-004") && project.path(SIMULATION).exists());
}

#[test]
fn a_source_that_comes_to_collide_as_its_triangles_is_refused_too() {
    let project = with_artists_hull(true);
    project.edit(PRESET, |preset| preset["bake"]["collision"] = "mesh".into());
    project.refuses("SDF-REGEN-013", |setup| setup.regenerate(&both_consents()));
}

#[test]
fn with_generation_off_a_source_without_collision_is_refused() {
    let project = Project::new();
    let inputs = project.inputs().choice("generate_collision", false);
    project.refuses("SDF-AUTH-PHYS-001", |setup| setup.bake(&inputs, &SetupRequest::default()));
    let project = with_artists_hull(false);
    project.reexport(1.0);
    project.refuses("SDF-AUTH-PHYS-001", |setup| setup.regenerate(&SetupRequest::confirmed()));
}

#[test]
fn a_source_that_no_hull_fits_is_refused() {
    let needle = "v 0 0 0\nv 1 0 0\nv 0.5 0.00001 0\nf 1 2 3\n";
    let project = Project::baked();
    project.write(SOURCE, needle);
    project.refuses("SDF-AUTH-PHYS-002", |setup| setup.regenerate(&SetupRequest::confirmed()));
    let project = Project::new();
    project.write(SOURCE, needle);
    project.refuses("SDF-AUTH-PHYS-002", |setup| setup.bake(&project.inputs(), &SetupRequest::default()));
}
