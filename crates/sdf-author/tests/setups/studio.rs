//! Setups among a studio's tools, in packs, and after a reader has changed.

use std::fs;
use std::process::Command;

use sdf_author::{Action, Disk, DriftKind, SetupFolder, SetupRequest, find_nodes};

use crate::kit::*;

#[test]
fn a_fresh_clone_validates_though_the_project_ignores_sdf_files() {
    let project = Project::baked();
    project.write(".gitignore", "*.sdf\n");
    let clone = tempfile::tempdir().unwrap();
    let prefix = format!("--prefix={}/", clone.path().display());
    for arguments in [&["init", "--quiet"][..], &["add", "."], &["checkout-index", "--all", &prefix]] {
        assert!(
            Command::new("git").current_dir(project.path("")).args(arguments).status().unwrap().success()
        );
    }
    assert_eq!(SetupFolder::new(clone.path().join("baked/box"), &Disk).validate(&[]).unwrap().drift, []);
}

#[test]
fn a_users_own_ignore_file_is_left_alone() {
    let project = Project::new();
    project.write("baked/box/.gitignore", "*.tmp\n");
    let outcome = project.setup().bake(&project.inputs(), &SetupRequest::default()).unwrap();
    assert_eq!(project.read("baked/box/.gitignore"), b"*.tmp\n");
    assert!(outcome.warnings.concat().contains("!*.sdf"));
}

#[test]
fn a_read_only_file_is_not_replaced() {
    for path in [ASSET, FRAGMENTS, MANIFEST] {
        let project = Project::baked();
        project.reexport(2.0);
        let mut permissions = fs::metadata(project.path(path)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(project.path(path), permissions).unwrap();
        let error = project.refuses("SDF-FILE-001", |setup| setup.regenerate(&SetupRequest::confirmed()));
        assert!(
            error.message().contains("read-only") && error.file().unwrap().ends_with(&path[10..]),
            "{error}"
        );
    }
}

#[test]
fn setups_share_one_copy_of_a_texture_and_write_it_again_if_it_goes() {
    let project = Project::new();
    let shared = project.inputs().choice("shared_textures", project.text_path("baked/our textures"));
    let textures = || {
        Vec::from_iter(
            project
                .tree()
                .into_keys()
                .filter(|path| path.starts_with("baked/our textures/") && path.ends_with(".png")),
        )
    };
    for folder in ["baked/box", "baked/deeper/other"] {
        let setup = SetupFolder::new(project.path(folder), &Disk);
        setup.bake(&shared, &SetupRequest::default()).unwrap();
        assert_eq!((setup.validate(&[]).unwrap().drift, textures().len()), (Vec::new(), 2));
    }
    assert!(!project.read(FRAGMENTS).windows(4).any(|bytes| bytes == b"\x89PNG"));
    assert_eq!(project.load().materials(&project.folder(), &Disk)[0].image().unwrap().0, image(1));
    project.write(&textures()[0], "junk");
    project.refuses("SDF-REGEN-002", |setup| setup.regenerate(&SetupRequest::confirmed()));
    project.setup().regenerate(&both_consents()).unwrap();
    project.remove(&textures()[0]);
    assert_eq!(project.drift(), [DriftKind::OutputMissing]);
    assert_eq!(project.setup().regenerate(&SetupRequest::confirmed()).unwrap().action, Action::Regenerated);
    assert_eq!((project.drift(), textures().len()), (Vec::new(), 2));
}

#[test]
fn a_source_that_reads_differently_is_drift_and_regenerates_with_a_backup() {
    let project = Project::baked();
    project
        .edit(MANIFEST, |manifest| manifest["fingerprints"]["reading"] = "as an older reader had it".into());
    assert_eq!(project.drift(), [DriftKind::SourceChanged]);
    assert!(project.setup().regenerate(&SetupRequest::confirmed()).unwrap().backup.is_some());
    assert_eq!(project.drift(), []);
}

/// The first release took only `UCX_` for collision, and a `Tr` for nothing.
#[test]
fn a_manifest_of_the_first_format_is_compared_by_its_outputs() {
    let edits = [(SOURCE, "XBX_", "UBX_"), ("art/box.mtl", "Xr", "Tr"), (SOURCE, "o box", "o Box")];
    for ((path, from, to), drift) in edits.into_iter().zip([1, 1, 0]) {
        let project = Project::new();
        project.write(SOURCE, mesh(1.0, true).replace("UCX_", "XBX_"));
        project.write("art/box.mtl", "newmtl paint\nXr 0.5\n");
        project.setup().bake(&project.inputs(), &SetupRequest::default()).unwrap();
        // So the outputs are what that release made of this file.
        let text = String::from_utf8(project.read(path)).unwrap().replace(from, to);
        project.write(path, &text);
        project.edit(MANIFEST, |manifest| {
            manifest["format"] = 2.into();
            let prints = manifest["fingerprints"].as_object_mut().unwrap();
            prints.shift_remove("reading").unwrap();
            let print = if path == SOURCE { &mut prints["source"] } else { &mut prints["side_files"][0] };
            print["blake3"] = blake3::hash(text.as_bytes()).to_string().into();
        });
        let report = project.report();
        assert_eq!(report.drift.len(), drift, "{report:?}");
        assert!(report.drift.iter().all(|drift| drift.explanation.contains("read differently")));
    }
}

#[test]
fn each_node_gets_a_folder_that_every_disk_can_hold() {
    let project = Project::new();
    let names = ["../up", "Aux", "a b", "A:b", "木箱"];
    project.write(
        SOURCE,
        String::from_iter(names.map(|name| mesh(1.0, false).replace("o box", &format!("o {name}")))),
    );
    let jobs = find_nodes(&project.path(SOURCE), "out".as_ref(), &project.inputs(), &Disk);
    let folders = Vec::from_iter(
        jobs.into_iter()
            .map(|(_, folder)| folder.unwrap().strip_prefix("out").unwrap().display().to_string()),
    );
    assert_eq!(folders, ["___up", "A_b", "Aux_2", "a_b_2", "木箱"]);
}
