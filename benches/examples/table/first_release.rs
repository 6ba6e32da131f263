//! The rows that hold SDF against its first release, which runs in turn as a program of its own.

use std::process::Command;

use sdf_benches::portable;

use crate::report::Sense::Faster;
use crate::report::{rounds, row};

/// Names the program that `peers/first-release` builds.
const PROGRAM: &str = "SDF_BENCH_FIRST_RELEASE";

fn compare(title: &str, work: &str) {
    let Some(program) = std::env::var_os(PROGRAM) else {
        return println!("| {title} | Left out, as {PROGRAM} is not set | | | |");
    };
    let theirs = || {
        let output = Command::new(&program).arg(work).output().expect("the first release's program starts");
        let time = String::from_utf8_lossy(&output.stdout).trim().parse();
        time.unwrap_or_else(|_| {
            panic!("the first release failed: {}", String::from_utf8_lossy(&output.stderr))
        })
    };
    row(title, "the first release", Faster, &rounds(|| [portable::time(work), theirs()]));
}

pub fn windows() {
    compare("The worst tick of a heavy blast among 16 windows", "windows");
    compare("The worst tick of a massive blast among 16 windows", "windows_massive");
}

pub fn resting() {
    compare("Loading 100000 props that stand on the floor, until all sleep", "load");
}

pub fn dropped() {
    compare("Loading 100000 props 1 cm over the floor, until all sleep", "load_dropped");
}

pub fn felled() {
    compare("The worst tick of a wall of 10000 pieces that is spawned and cut through", "collapse");
}

pub fn felled_total() {
    compare("All 15 s of a wall of 10000 pieces that is spawned and cut through", "collapse_total");
}
