use sdf_author::{Action, Disk, DriftKind::*, DriftReport, SetupFolder, SetupRequest, Severity};
use serde_json::json;

use crate::kit::*;

/// Valid, has drift, manual output changes, can regenerate, needs a second consent.
fn verdicts(report: &DriftReport) -> [bool; 5] {
    [
        report.valid,
        report.has_drift,
        report.manual_output_changes,
        report.can_regenerate,
        report.needs_second_consent,
    ]
}

/// Something done to the file at a path.
type Change = fn(&Project, &str);

const OUTDATED: [bool; 5] = [true, true, false, true, false];
const EDITED: [bool; 5] = [true, true, true, true, true];
const DAMAGED: [bool; 5] = [false, true, true, true, true];
const BLOCKED: [bool; 5] = [false, true, false, false, false];

#[test]
fn a_fresh_setup_has_none() {
    assert_eq!(verdicts(&Project::baked().report()), [true, false, false, true, false]);
}

#[test]
fn each_change_is_reported_with_its_kind_asset_and_verdicts() {
    let append: Change = |project, path| project.write(path, [project.read(path), b"\n".into()].concat());
    let (tamper, remove): (Change, Change) = (Project::tamper, Project::remove);
    let garble: Change = |project, path| project.write(path, "{");
    let retune: Change = |project, path| project.edit(path, |preset| preset["bake"]["seed"] = 1.into());
    let legacy: Change = |project, _| project.forget("fingerprints");
    let start = Project::baked().tree();
    for (change, path, kind, expected) in [
        (legacy, MANIFEST, LegacyManifest, [true, true, false, false, false]),
        (append, SOURCE, SourceChanged, OUTDATED),
        (append, "art/box.mtl", SourceChanged, OUTDATED),
        (append, "art/paint.png", SourceChanged, OUTDATED),
        (remove, "art/paint.png", SourceChanged, OUTDATED),
        (remove, SOURCE, SourceChanged, BLOCKED),
        (retune, PRESET, PresetChanged, OUTDATED),
        (garble, PRESET, PresetChanged, BLOCKED),
        (remove, PRESET, PresetChanged, BLOCKED),
        (append, INTERIOR, InteriorMaterialChanged, OUTDATED),
        (remove, INTERIOR, InteriorMaterialChanged, BLOCKED),
        (tamper, FRAGMENTS, GeometryCollectionChanged, EDITED),
        (garble, FRAGMENTS, GeometryCollectionChanged, DAMAGED),
        (tamper, PROFILE, RuntimeProfileChanged, EDITED),
        (garble, PROFILE, RuntimeProfileChanged, DAMAGED),
        (tamper, ASSET, DestructibleActorChanged, DAMAGED),
        (tamper, SIMULATION, SimulationHullChanged, EDITED),
        (remove, PROFILE, OutputMissing, BLOCKED),
        (remove, ASSET, OutputMissing, BLOCKED),
        (remove, FRAGMENTS, OutputMissing, BLOCKED),
        (remove, SIMULATION, OutputMissing, BLOCKED),
    ] {
        let project = Project::from_tree(&start);
        change(&project, path);
        let before = project.tree();
        let report = project.report();
        let [drift] = &report.drift[..] else { panic!("{path}: {report:?}") };
        assert_eq!((drift.kind, &drift.asset, verdicts(&report)), (kind, &project.path(path), expected));
        assert_eq!(drift.severity, if report.valid { Severity::Warning } else { Severity::Error });
        assert!(!drift.explanation.is_empty() && !drift.suggested_action.is_empty());
        assert!(project.tree() == before, "validating writes nothing");
    }
}

#[test]
fn every_difference_is_reported_at_once() {
    let project = Project::baked();
    project.reexport(2.0);
    project.write(INTERIOR, image(9));
    project.tamper(PROFILE);
    project.remove(ASSET);
    assert_eq!(
        project.drift(),
        [SourceChanged, InteriorMaterialChanged, RuntimeProfileChanged, OutputMissing]
    );
}

#[test]
fn a_side_file_that_appears_after_the_bake_changes_the_source() {
    let project = Project::new();
    project.remove("art/paint.png");
    project.setup().bake(&project.inputs(), &SetupRequest::default()).unwrap();
    assert_eq!(project.drift(), []);
    project.write("art/paint.png", image(1));
    assert_eq!(project.drift(), [SourceChanged]);
}

#[test]
fn the_buffer_beside_a_gltf_is_part_of_the_source() {
    let project = Project::new();
    let corners = |size: f32| {
        let points = [[0.0; 3], [size, 0.0, 0.0], [0.0, size, 0.0], [0.0, 0.0, size]];
        let faces = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3].map(|corner: usize| points[corner]);
        Vec::from_iter(faces.as_flattened().iter().flat_map(|number| number.to_le_bytes()))
    };
    let gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 144}],
        "buffers": [{"uri": "../data/my%20spike.bin", "byteLength": 144}],
    });
    project.write("art/spike.gltf", gltf.to_string());
    project.write("data/my spike.bin", corners(1.0));
    project
        .setup()
        .bake(&project.inputs().source(project.path("art/spike.gltf")), &SetupRequest::default())
        .unwrap();
    assert_eq!(project.drift(), []);
    project.write("data/my spike.bin", corners(2.0));
    assert_eq!(project.report().drift[0].asset, project.path("data/my spike.bin"));
}

#[test]
fn a_built_in_preset_is_known_by_its_content() {
    let project = Project::baked_with(|changes| changes.preset("generic").choice("pieces", 2));
    project.edit(MANIFEST, |manifest| {
        manifest["fingerprints"]["preset"][0]["blake3"] = "an earlier release's".into()
    });
    assert_eq!(project.drift(), [PresetChanged]);
}

#[test]
fn an_output_copied_from_another_setup_is_a_mismatch() {
    let other = Project::new();
    other.reexport(2.0);
    other.setup().bake(&other.inputs(), &SetupRequest::default()).unwrap();
    for (path, kind) in [
        (ASSET, DestructibleActorChanged),
        (FRAGMENTS, GeometryCollectionChanged),
        (SIMULATION, SimulationHullChanged),
    ] {
        let project = Project::baked();
        project.write(path, other.read(path));
        assert_eq!((project.drift(), verdicts(&project.report())), (vec![kind, ReferenceMismatch], DAMAGED));
    }
}

#[test]
fn an_output_path_that_names_a_file_with_another_use_is_a_mismatch_and_blocks() {
    for path in ["asset.sdf", "own.obj", "lid/fragments.glb"] {
        let project = Project::new();
        project.write("baked/box/own.obj", mesh(1.0, false));
        project
            .setup()
            .bake(&project.inputs().source(project.path("baked/box/own.obj")), &SetupRequest::default())
            .unwrap();
        SetupFolder::new(project.path("baked/box/lid"), &Disk)
            .bake(&project.inputs(), &SetupRequest::default())
            .unwrap();
        project.edit(MANIFEST, |manifest| manifest["outputs"]["fragments"] = path.into());
        assert!(project.drift().contains(&ReferenceMismatch) && !project.report().can_regenerate, "{path}");
        project.refuses("SDF-REGEN-006", |setup| setup.regenerate(&both_consents()));
    }
}

#[test]
fn unsaved_changes_count_only_for_files_that_are_involved() {
    let project = Project::baked();
    project.write("art/other.obj", "");
    for path in [SOURCE, "art/box.mtl", PRESET, INTERIOR, MANIFEST, PROFILE, ASSET, "baked/../art/box.obj"] {
        let report = project.setup().validate(&[project.path("art/other.obj"), project.path(path)]).unwrap();
        assert_eq!(
            (report.drift.len(), report.drift[0].kind, verdicts(&report)),
            (1, UnsavedChanges, BLOCKED)
        );
    }
    assert!(project.setup().validate(&["profile.json".into()]).unwrap().has_drift);
    assert!(!project.setup().validate(&[project.path("art/other.obj"), "nowhere".into()]).unwrap().has_drift);
}

#[test]
fn another_checkout_with_other_line_ends_has_none_and_regenerates_to_itself() {
    let mut tree = Project::baked().tree();
    for bytes in tree.values_mut().filter(|bytes| !bytes.contains(&0)) {
        *bytes = String::from_utf8_lossy(bytes).replace('\n', "\r\n").into_bytes();
    }
    let project = Project::from_tree(&tree);
    assert!(project.read(SOURCE).contains(&b'\r') && project.read(PROFILE).contains(&b'\r'));
    assert_eq!(project.drift(), []);
    assert_eq!(project.setup().regenerate(&SetupRequest::confirmed()).unwrap().action, Action::Current);
    assert_eq!(differing(&tree, &project.tree()), [""; 0]);
}

#[test]
fn a_setup_moved_within_its_project_has_none() {
    for place in ["baked/chest", "baked/props/small/box", "box"] {
        let project = Project::baked();
        project.rename("baked/box", place);
        let moved = SetupFolder::new(project.path(place), &Disk);
        assert_eq!(moved.validate(&[]).unwrap().drift, []);
        let outcome = moved.regenerate(&request(|request| request.skip_current = true)).unwrap();
        assert!(outcome.baked.is_none() && outcome.written.iter().all(|path| path == "manifest.json"));
        project.reexport(2.0);
        let report = moved.validate(&[]).unwrap();
        assert_eq!(verdicts(&report), OUTDATED, "regenerating records the new paths: {report:?}");
    }
}

#[test]
fn an_asset_that_this_release_cannot_load_is_out_of_date_and_no_hand_edit() {
    let project = Project::baked();
    let mut asset = project.read(ASSET);
    // The format's number follows the eight letters that start the file.
    asset[8..12].fill(0);
    project.write(ASSET, &asset);
    project.edit(MANIFEST, |manifest| {
        manifest["fingerprints"]["outputs"]["asset"]["blake3"] = blake3::hash(&asset).to_string().into();
    });
    assert_eq!(verdicts(&project.report()), [false, true, false, true, false]);
    project.setup().regenerate(&request(|request| request.skip_current = true)).unwrap();
    assert_eq!((project.load().asset.pieces.len(), project.drift()), (3, vec![]));
}
