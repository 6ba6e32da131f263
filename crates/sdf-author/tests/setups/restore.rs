use sdf_author::{Action, DriftKind, SetupRequest};

use crate::kit::*;

fn set_health(project: &Project, health: u32) {
    project.setup().modify(&changes().set("max_health", health), &SetupRequest::confirmed()).unwrap();
}

fn restore(project: &Project, backup: Option<&str>) -> sdf_author::Outcome {
    project.setup().restore(backup, &SetupRequest::confirmed()).unwrap()
}

#[test]
fn a_backup_is_an_exact_copy_that_the_manifest_names_and_git_ignores() {
    let project = Project::baked();
    let mut before = project.published();
    // Once it is there it is the user's, and never replaced.
    before.remove("baked/box/.gitignore").unwrap();
    project.reexport(2.0);
    let outcome = project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    let backup = project.json(MANIFEST)["last_backup"].as_str().unwrap().to_owned();
    assert_eq!(outcome.backup, Some(project.folder().join(&backup)));
    assert_eq!(before.len(), 5);
    for (path, bytes) in before {
        assert!(project.read(&path.replace("box/", &format!("box/{backup}/"))) == bytes, "{path}");
    }
    assert_eq!(project.read("baked/box/.sdf-backups/.gitignore"), b"*\n");
}

#[test]
fn each_restore_goes_back_one_change_and_can_itself_be_undone() {
    let project = Project::baked();
    let first = project.published();
    project.setup().modify(&changes().choice("physics", "static"), &SetupRequest::confirmed()).unwrap();
    let second = project.published();
    project.reexport(2.0);
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    project.tamper(PROFILE);
    let third = project.published();

    let undone = restore(&project, None);
    assert!(undone.action == Action::Restored && project.published() == second);
    assert_eq!(project.drift(), [DriftKind::SourceChanged], "the source is never written to");
    restore(&project, None);
    assert!(project.published() == first);
    project.refuses("SDF-REGEN-010", |setup| setup.restore(None, &SetupRequest::confirmed()));
    restore(&project, undone.backup.unwrap().to_str());
    assert!(project.published() == third, "the hand edit too");
}

#[test]
fn it_needs_confirmation() {
    let project = Project::baked();
    set_health(&project, 2);
    project.refuses("SDF-REGEN-001", |setup| setup.restore(None, &SetupRequest::default()));
    let before = project.tree();
    let planned = project.setup().restore(None, &request(|request| request.dry_run = true)).unwrap();
    assert!(planned.action == Action::Restored && project.tree() == before);
}

#[test]
fn it_brings_back_a_missing_output_and_a_damaged_or_missing_manifest() {
    let spoilers: [(fn(&Project), _); 3] = [
        (|project| project.remove(ASSET), None),
        (|project| project.write(MANIFEST, "{"), Some("1")),
        (|project| project.remove(MANIFEST), Some("0001")),
    ];
    for (spoil, backup) in spoilers {
        let project = Project::baked();
        let before = project.published();
        set_health(&project, 2);
        spoil(&project);
        restore(&project, backup);
        assert_eq!(differing(&before, &project.published()), [""; 0]);
    }
}

#[test]
fn the_newest_ten_backups_are_kept_and_nothing_else_is_pruned() {
    let project = Project::baked();
    set_health(&project, 2);
    project.write("baked/box/.sdf-backups/0000-mine/notes.txt", "mine");
    (3..=14).for_each(|health| set_health(&project, health));
    let numbers = || {
        Vec::from_iter(
            project.setup().backups().unwrap().iter().map(|name| name[..4].parse::<u32>().unwrap()),
        )
    };
    assert_eq!(numbers(), Vec::from_iter(4..=13));
    assert_eq!(project.read("baked/box/.sdf-backups/0000-mine/notes.txt"), b"mine");
    restore(&project, Some("5"));
    restore(&project, None);
    assert_eq!(
        (project.load().profile.max_health, numbers().len()),
        (4.0, 10),
        "the one that 5 names was spared"
    );
}

#[test]
fn a_damaged_backup_is_refused_and_a_stray_file_in_one_is_ignored() {
    let project = Project::baked();
    set_health(&project, 2);
    let backup = format!("baked/box/{}", project.json(MANIFEST)["last_backup"].as_str().unwrap());
    project.write(&format!("{backup}/Thumbs.db"), "");
    project.tamper(&format!("{backup}/asset.sdf"));
    project.refuses("SDF-REGEN-010", |setup| setup.restore(None, &SetupRequest::confirmed()));
    project.tamper(&format!("{backup}/asset.sdf"));
    assert_eq!(restore(&project, None).written, ["profile.json", "manifest.json"]);
}

#[test]
fn a_colleagues_manifest_does_not_name_a_backup_here() {
    let (mine, theirs) = (Project::baked(), Project::baked_with(|changes| changes.choice("seed", 1)));
    set_health(&mine, 2);
    set_health(&theirs, 2);
    theirs.published().iter().for_each(|(path, bytes)| mine.write(path, bytes));
    mine.refuses("SDF-REGEN-010", |setup| setup.restore(None, &SetupRequest::confirmed()));
}
