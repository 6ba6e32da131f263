//! `cargo xtask`, the one way in to the generators and to the checks on the repository.

use std::process::{Command, ExitCode};

use anyhow::Result;
use xtask::checks;
use xtask::repository::{self, Repository};

const USAGE: &str = "\
Usage: cargo xtask TASK

  check [NAME...]          Checks the repository: imports, boundaries, manual, tests and released, or those named
  generate [--check]       Writes every generated file; with --check, only fails if one is stale
  pin                      Pins the hashes again, after a change that is meant to alter results
  wasm-glue MODULE FOLDER  Writes wasm-bindgen's glue; `npm run build` calls this";

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments.as_slice() {
        ["check", names @ ..] => check(names),
        ["generate"] | ["generate", "--check"] => build_and_run("generate", "generators", &arguments[1..]),
        ["wasm-glue", _, _] => build_and_run("wasm-glue", "generators", &arguments[1..]),
        // It runs every scene, which is too slow without optimisation.
        ["pin"] => build_and_run("pin", "dev", &[]),
        _ => {
            eprintln!("{USAGE}");
            Ok(ExitCode::from(2))
        }
    }
}

fn check(names: &[&str]) -> Result<ExitCode> {
    let faults = checks::run(&Repository::this()?, names)?;
    for fault in &faults {
        println!("{fault}");
    }
    if faults.is_empty() {
        println!("The repository passes.");
        Ok(ExitCode::SUCCESS)
    } else {
        println!("\nFaults: {}", faults.len());
        Ok(ExitCode::FAILURE)
    }
}

/// A task with large dependencies is a program of its own, behind a feature of the task's name.
fn build_and_run(task: &str, profile: &str, arguments: &[&str]) -> Result<ExitCode> {
    let status = Command::new(env!("CARGO"))
        .args(["run", "--locked", "--package", "xtask", "--features", task, "--profile", profile])
        .arg(format!("--bin=xtask-{task}"))
        .arg("--manifest-path")
        .arg(repository::root().join("Cargo.toml"))
        .arg("--")
        .args(arguments)
        .status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
