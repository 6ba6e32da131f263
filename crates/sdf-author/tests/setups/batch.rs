use std::sync::Barrier;

use sdf_author::{Action, Code, Disk, Error, SetupFolder, SetupRequest, find_meshes, find_setups, run_batch};

use crate::kit::*;

#[test]
fn jobs_run_together_report_in_order_and_carry_on_past_a_failure() {
    for threads in [0, 1, 3] {
        let together = Barrier::new(threads.max(1));
        let job = |&item: &u32| {
            together.wait();
            assert!(item != 4, "a fault in the job itself");
            if item == 1 { Err(Error::value("item", "is bad")) } else { Ok(item * 10) }
        };
        let mut results = Vec::new();
        run_batch(&[0, 1, 2, 3, 4, 5], threads, job, |_, result| {
            results.push(result.map_err(|error| error.code()))
        });
        assert_eq!(results, [Ok(0), Err(Code::Value), Ok(20), Ok(30), Err(Code::BatchJobFailed), Ok(50)]);
    }
}

#[test]
fn meshes_get_folders_laid_out_as_they_are_and_outputs_are_not_meshes() {
    let project = Project::baked();
    for path in ["art/pots/a.b.GLB", "art/twin.stl", "art/Twin.obj", "art/.hidden/x.obj", "art/._box.obj"] {
        project.write(path, "");
    }
    let found = find_meshes(&[project.path("")], &project.path("out"), &Disk);
    let found = Vec::from_iter(found.into_iter().map(|(mesh, folder)| (mesh, folder.ok())));
    let expected = [
        ("art/Twin.obj", None),
        ("art/box.obj", Some("out/art/box")),
        ("art/twin.stl", None),
        ("art/pots/a.b.GLB", Some("out/art/pots/a.b")),
    ];
    assert_eq!(
        found,
        expected.map(|(mesh, folder)| (project.path(mesh), folder.map(|folder| project.path(folder))))
    );
    assert!(find_meshes(&[project.path("baked")], &project.path("out"), &Disk)[0].1.is_err());
}

#[test]
fn setups_are_found_once_each_without_backups_or_other_tools_manifests() {
    let project = Project::baked();
    project.setup().modify(&changes().set("max_health", 2), &SetupRequest::confirmed()).unwrap();
    for folder in ["baked/box/lid", "baked/damaged", "baked/lost"] {
        SetupFolder::new(project.path(folder), &Disk)
            .bake(&project.inputs(), &SetupRequest::default())
            .unwrap();
    }
    project.write("baked/damaged/manifest.json", "{");
    project.remove("baked/lost/manifest.json");
    project.write("Packages/manifest.json", r#"{"dependencies": {}}"#);
    let find =
        |roots: &[&str]| find_setups(&Vec::from_iter(roots.iter().map(|root| project.path(root))), &Disk);
    let all =
        ["baked/box", "baked/box/lid", "baked/damaged", "baked/lost"].map(|folder| project.path(folder));
    assert_eq!(find(&["", "art/../baked/lost"]), all);
    assert_eq!(find(&[MANIFEST, "art"]), [project.folder(), project.path("art")]);
}

#[test]
fn baking_again_skips_only_a_setup_that_is_current_and_as_asked() {
    let (project, again) = (Project::baked(), request(|request| request.skip_current = true));
    project.refuses("SDF-AUTH-001", |setup| setup.bake(&project.inputs().choice("seed", 1), &again));
    project.refuses("SDF-AUTH-001", |setup| setup.bake(&project.inputs().preset("stone"), &again));
    project.setup().modify(&changes().set("max_health", 2), &SetupRequest::confirmed()).unwrap();
    let skipped = project.setup().bake(&project.inputs(), &again).unwrap();
    assert!(skipped.action == Action::Current && skipped.baked.is_none());
    assert!(project.setup().regenerate(&again).unwrap().baked.is_none());
    let kept = project.setup().bake(&project.inputs().choice("seed", 1), &again).unwrap();
    assert!(kept.action == Action::Current && kept.warnings[0].contains("keeps its own"));
    project.reexport(2.0);
    project.refuses("SDF-AUTH-001", |setup| setup.bake(&project.inputs(), &again));
}
