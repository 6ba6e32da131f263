//! `cargo xtask`, the one way in to the generators and to the checks on the repository.

use std::process::ExitCode;

use anyhow::Result;
use xtask::checks;
use xtask::repository::Repository;

const USAGE: &str = "\
Usage: cargo xtask TASK

  check [NAME...]     Checks the repository: imports, boundaries, manual and tests, or those named";

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments.as_slice() {
        ["check", names @ ..] => check(names),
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
