use std::cell::Cell;

use sdf_author::{Code, DriftKind, SetupRequest, Step};

use crate::kit::*;

#[test]
fn a_second_writer_is_refused_while_the_first_works_and_a_reader_is_not() {
    let project = Project::baked();
    project.reexport(2.0);
    let steps = Cell::new(0);
    let intrude = |_| {
        let yes = SetupRequest::confirmed();
        project.refuses("SDF-REGEN-007", |setup| setup.regenerate(&yes));
        project.refuses("SDF-REGEN-007", |setup| setup.modify(&changes().choice("seed", 1), &yes));
        project.refuses("SDF-REGEN-007", |setup| setup.restore(None, &yes));
        project.refuses("SDF-REGEN-007", |setup| setup.adopt(&yes));
        project.refuses("SDF-REGEN-007", |setup| setup.migrate(&yes));
        project.refuses("SDF-REGEN-007", |setup| setup.bake(&project.inputs(), &yes));
        assert_eq!(project.drift(), [DriftKind::SourceChanged]);
        steps.set(steps.get() + 1);
    };
    project.setup().with_progress(&intrude).regenerate(&SetupRequest::confirmed()).unwrap();
    assert!(steps.get() >= 5 && project.drift().is_empty());
}

#[test]
fn a_lock_file_that_nobody_holds_is_cleared() {
    let project = Project::baked();
    let before = project.tree();
    project.write("baked/box/.sdf-lock", "");
    assert!(project.drift().is_empty() && project.tree() == before);
    project.write("baked/box/.sdf-lock", "");
    project.setup().regenerate(&SetupRequest::confirmed()).unwrap();
    assert!(project.tree() == before);
}

#[test]
fn a_file_saved_during_the_bake_is_not_overwritten() {
    let project = Project::baked();
    project.reexport(2.0);
    let before = project.tree();
    let save = |step| {
        if step == Step::Write {
            project.tamper(PROFILE);
        }
    };
    let error = project.setup().with_progress(&save).regenerate(&both_consents()).unwrap_err();
    assert_eq!(
        (error.code(), differing(&before, &project.tree())),
        (Code::ChangedMeanwhile, vec![PROFILE.into()])
    );
}

#[test]
fn a_source_saved_during_the_bake_still_shows_as_drift() {
    let project = Project::baked();
    project.reexport(2.0);
    let save = |step| {
        if step == Step::Write {
            project.reexport(3.0);
        }
    };
    project.setup().with_progress(&save).regenerate(&SetupRequest::confirmed()).unwrap();
    assert_eq!(project.drift(), [DriftKind::SourceChanged]);
}

#[test]
fn racing_writers_lose_no_change_and_a_reader_sees_no_mixture() {
    let project = Project::baked();
    let fields = ["max_health", "debris_lifetime", "spawn_radius_cm"];
    let write = |field| {
        for value in 1..=8 {
            while let Err(error) =
                project.setup().modify(&changes().set(field, value), &SetupRequest::confirmed())
            {
                assert_eq!(error.code(), Code::SetupBusy, "{error}");
                std::thread::yield_now();
            }
        }
    };
    std::thread::scope(|scope| {
        let writers = fields.map(|field| scope.spawn(move || write(field)));
        while !writers.iter().all(|writer| writer.is_finished()) {
            match project.setup().validate(&[]) {
                Ok(report) => assert_eq!(report.drift, []),
                Err(error) => assert_eq!(error.code(), Code::SetupBusy, "{error}"),
            }
        }
    });
    assert!(fields.iter().all(|field| project.json(PROFILE)[field] == 8.0) && project.drift().is_empty());
}
