use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use sdf_author::{Disk, SetupFolder, SetupRequest, Step};

use crate::setups::{BAKE, expect, project, spike};

/// Everything in the setup but its backups.
fn files(setup: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(setup).unwrap().map(|entry| entry.unwrap());
    let named = entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path()));
    named
        .filter(|(name, _)| name != ".sdf-backups")
        .map(|(name, path)| (name, fs::read(path).unwrap()))
        .collect()
}

/// The clock only spreads the kills over a run: what is asserted holds at any moment.
#[test]
fn a_regeneration_killed_at_200_moments_leaves_the_old_setup_or_the_new() {
    let project = project();
    let (here, setup) = (project.path(), project.path().join("baked/a"));
    expect(here, 0, BAKE);
    let old = files(&setup);
    fs::write(here.join("art/a.obj"), spike(5)).unwrap();
    let start = Instant::now();
    expect(here, 0, "regenerate baked/a --yes");
    let (mut span, new) = (start.elapsed(), files(&setup));
    let (mut is_new, mut finished, mut mid_write) = (true, 0, 0);
    let mut kills = 0u32;
    for round in 0u32.. {
        if is_new {
            fs::remove_dir_all(&setup).unwrap();
            fs::create_dir(&setup).unwrap();
            old.iter().for_each(|(name, bytes)| fs::write(setup.join(name), bytes).unwrap());
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_sdf"));
        let mut writer = command
            .current_dir(here)
            .args(["regenerate", "baked/a", "--yes"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        // Multiples of the golden ratio cover the span evenly, in no order.
        std::thread::sleep(span.mul_f64((f64::from(round) * 0.618_034).fract()));
        writer.kill().unwrap();
        let was_killed = !writer.wait().unwrap().success();
        // The span follows the machine's load, so that about one run in ten ends by itself.
        span = span.mul_f64(if was_killed { 1.01 } else { 0.92 });
        (kills, finished) = (kills + u32::from(was_killed), finished + u32::from(!was_killed));
        mid_write += u32::from(setup.join(".sdf-staging").exists());

        let status = crate::sdf(here, &["validate", "baked/a"]).status.code();
        is_new = status == Some(0);
        assert!(
            files(&setup) == *if is_new { &new } else { &old },
            "round {round}: {:?}",
            files(&setup).keys()
        );
        assert!(
            is_new || (status == Some(1) && was_killed && !setup.join(".sdf-backups").exists()),
            "round {round}"
        );
        if kills == 200 {
            break;
        }
    }
    println!("{kills} kills, {mid_write} of them during the write; {finished} runs ended first");
}

#[test]
fn a_second_process_is_refused_while_the_first_writes() {
    let project = project();
    let here = project.path();
    expect(here, 0, BAKE);
    let refusal = std::cell::OnceCell::new();
    let intrude = |step| {
        if step == Step::Write {
            refusal.set(expect(here, 1, "modify baked/a --yes --seed 2")).unwrap();
            expect(here, 0, "validate baked/a");
        }
    };
    SetupFolder::new(here.join("baked/a"), &Disk)
        .with_progress(&intrude)
        .regenerate(&SetupRequest::confirmed())
        .unwrap();
    assert!(refusal.get().unwrap()[1].contains("SDF-REGEN-007"));
    expect(here, 0, "modify baked/a --yes --seed 2");
}
