use sdf_author::{Disk, DriftKind, Outcome, Result, Setup, SetupFolder, SetupRequest};

use crate::kit::*;
use crate::storage::{Fault, Faulty};

type Change = fn(&Project, SetupFolder) -> Result<Outcome>;

const REGENERATE: Change = |_, setup| setup.regenerate(&both_consents());

fn run(project: &Project, storage: &Faulty, change: Change) -> Result<Outcome> {
    change(project, SetupFolder::new(project.folder(), storage))
}

/// What a world would load now.
fn loaded(project: &Project) -> Option<([u8; 32], String)> {
    let setup = Setup::read(&project.folder(), &Disk).ok()?;
    Some((setup.asset.fingerprint(), format!("{:?}", setup.profile)))
}

/// Every file once the next command has run. A first bake that died leaves its empty folders.
fn settled(project: &Project) -> Tree {
    SetupFolder::new(project.folder(), &Faulty::faultless()).backups().unwrap();
    let mut tree = project.tree();
    tree.retain(|path, _| path != "baked/" && path != "baked/box/");
    tree
}

/// Makes the change with each fault at each operation that it can strike.
fn survives_every_fault(start: &Project, change: Change) {
    let (old, old_published, old_loaded) = (settled(start), start.published(), loaded(start));
    let storage = Faulty::faultless();
    run(start, &storage, change).unwrap();
    let (new, new_loaded) = (settled(start), loaded(start));
    assert!(old != new);
    let mut endings = [0; 2];
    let mut project = Project::from_tree(&old);
    for (at, (operation, path)) in storage.log().into_iter().enumerate() {
        let faults: &[Fault] = match operation {
            "rename" => &[Fault::Denied, Fault::Dies, Fault::RenameFails, Fault::Corrupts, Fault::DiskFull],
            "write" => &[Fault::Denied, Fault::Dies, Fault::DiskFull, Fault::Corrupts],
            "create_folder" => &[Fault::Denied, Fault::Dies, Fault::DiskFull],
            // To die here is to die just before the next operation that changes anything.
            "read" | "real_path" | "list" => &[Fault::Denied],
            _ => &[Fault::Denied, Fault::Dies],
        };
        for &fault in faults {
            let case = format!("{fault:?} at {at}, {operation} of {}", path.display());
            let result = run(&project, &Faulty::new(fault, at), change);
            if result.is_err() && fault != Fault::Dies {
                assert_eq!(
                    differing(&old_published, &project.published()),
                    [""; 0],
                    "put back at once: {case}"
                );
            }
            let (expected, expected_loaded) =
                if result.is_ok() { (&new, &new_loaded) } else { (&old, &old_loaded) };
            assert!(loaded(&project) == *expected_loaded, "a world reads a whole setup: {case}");
            let mut wrong = differing(expected, &settled(&project));
            // Pruning follows the commit, so an old backup may stay until the next write.
            wrong.retain(|path| {
                !(result.is_ok() && old.contains_key(path) && path.contains(".sdf-backups/0001"))
            });
            assert_eq!(wrong, [""; 0], "{case}: {:?}", result.as_ref().err());
            endings[usize::from(result.is_ok())] += 1;
            if result.is_ok() || project.folder().exists() != old.contains_key(MANIFEST) {
                project = Project::from_tree(&old);
            }
        }
    }
    println!(
        "{} operations; the old setup after {} faults, the new after {}",
        storage.log().len(),
        endings[0],
        endings[1]
    );
    assert!(endings[0] > 50 && endings[1] > 0);
}

fn outdated() -> Project {
    let project = Project::baked();
    project.reexport(2.0);
    project.tamper(PROFILE);
    project
}

#[test]
fn a_first_bake_is_all_or_nothing() {
    survives_every_fault(&Project::new(), |project, setup| {
        setup.bake(&project.inputs(), &SetupRequest::default())
    });
}

#[test]
fn regenerating_is_all_or_nothing() {
    survives_every_fault(&outdated(), REGENERATE);
}

#[test]
fn modifying_so_that_an_output_goes_and_a_backup_is_pruned_is_all_or_nothing() {
    let project = Project::baked();
    for health in 2..12 {
        project.setup().modify(&changes().set("max_health", health), &SetupRequest::confirmed()).unwrap();
    }
    survives_every_fault(&project, |_, setup| {
        setup.modify(&changes().choice("physics", "static"), &SetupRequest::confirmed())
    });
}

#[test]
fn restoring_is_all_or_nothing() {
    let project = outdated();
    REGENERATE(&project, project.setup()).unwrap();
    survives_every_fault(&project, |_, setup| setup.restore(None, &SetupRequest::confirmed()));
}

#[test]
fn migrating_is_all_or_nothing() {
    let project = Project::baked_with(|changes| changes.choice("physics", "keep_existing"));
    survives_every_fault(&project, |_, setup| setup.migrate(&SetupRequest::default()));
}

#[test]
fn adopting_is_all_or_nothing() {
    let project = Project::baked();
    project.forget("fingerprints");
    survives_every_fault(&project, |_, setup| setup.adopt(&SetupRequest::confirmed()));
}

/// The files before a regeneration, and a project in which it died with every output replaced but not the manifest.
fn half_regenerated() -> (Tree, Project) {
    let (rehearsal, project, storage) = (outdated(), outdated(), Faulty::faultless());
    let old = settled(&project);
    run(&rehearsal, &storage, REGENERATE).unwrap();
    let at = storage.log().iter().position(|entry| *entry == ("rename", rehearsal.path(MANIFEST))).unwrap();
    run(&project, &Faulty::new(Fault::Dies, at), REGENERATE).unwrap_err();
    assert!(project.read(ASSET) != old[ASSET] && project.path("baked/box/.sdf-lock").exists());
    (old, project)
}

#[test]
fn recovery_can_itself_be_interrupted_anywhere() {
    let (old, project) = half_regenerated();
    let (crashed, storage) = (project.tree(), Faulty::faultless());
    let report = SetupFolder::new(project.folder(), &storage).validate(&[]).unwrap();
    assert!(report.warnings[0].contains("interrupted") && settled(&project) == old);
    for at in 0..storage.log().len() {
        for fault in [Fault::Dies, Fault::Denied, Fault::DiskFull] {
            let project = Project::from_tree(&crashed);
            let result = SetupFolder::new(project.folder(), &Faulty::new(fault, at)).validate(&[]);
            assert!(result.is_ok() || fault != Fault::DiskFull, "undoing needs no space");
            assert_eq!(differing(&old, &settled(&project)), [""; 0], "{fault:?} at {at}");
        }
    }
}

#[test]
fn every_call_recovers_first_even_one_that_is_then_refused() {
    let (old, project) = half_regenerated();
    let crashed = project.tree();
    let calls: [Change; 6] = [
        |project, setup| setup.bake(&project.inputs(), &SetupRequest::default()),
        |_, setup| setup.regenerate(&SetupRequest::default()),
        |_, setup| setup.modify(&changes(), &SetupRequest::confirmed()),
        |_, setup| setup.adopt(&SetupRequest::default()),
        |_, setup| setup.restore(None, &SetupRequest::default()),
        |_, setup| setup.migrate(&SetupRequest::default()),
    ];
    for call in calls {
        let project = Project::from_tree(&crashed);
        drop(call(&project, project.setup()));
        assert_eq!(differing(&old, &project.tree()), ["baked/", "baked/box/"]);
    }
}

#[test]
fn recovery_spares_a_file_that_was_saved_after_the_crash() {
    let (old, project) = half_regenerated();
    project.write(PROFILE, r#"{"max_health": 77}"#);
    assert_eq!(project.drift(), [DriftKind::SourceChanged, DriftKind::RuntimeProfileChanged]);
    assert_eq!(differing(&old, &settled(&project)), [PROFILE]);
    assert_eq!(project.load().profile.max_health, 77.0);
}

#[test]
fn files_are_staged_checked_and_backed_up_before_any_is_replaced() {
    let (project, storage) = (outdated(), Faulty::faultless());
    let backup = run(&project, &storage, REGENERATE).unwrap().backup.unwrap();
    let log = storage.log();
    let last = |operation, path: &std::path::Path| {
        log.iter().rposition(|entry| entry.0 == operation && entry.1 == path).unwrap()
    };
    let journal = project.path("baked/box/.sdf-staging/journal.json");
    let order = [
        log.iter().rposition(|entry| entry.0 == "write").unwrap(),
        last("rename", &journal),
        last("rename", &backup),
        last("rename", &project.path(ASSET)),
        last("rename", &project.path(MANIFEST)),
        last("read", &project.path(ASSET)),
        last("sync_folder", &project.folder()),
        last("remove_file", &journal),
    ];
    assert!(order.is_sorted(), "{order:?}");
    let is_harmless = |operation| matches!(operation, "read" | "real_path");
    assert!(
        log.iter().all(|(operation, path)| is_harmless(*operation) || path.starts_with(project.folder()))
    );
}
