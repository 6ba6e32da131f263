//! Checks on the repository as a whole. Each gives a list of faults, as sentences that say where to look.

mod boundaries;
mod imports;
#[cfg(test)]
mod made_up;
mod manual;
mod released;
mod unit_tests;

use anyhow::{Result, bail};

use crate::repository::Repository;

type Check = fn(&Repository) -> Result<Vec<String>>;

const CHECKS: &[(&str, Check)] = &[
    ("imports", imports::check),
    ("boundaries", boundaries::check),
    ("manual", manual::check),
    ("tests", unit_tests::check),
    ("released", released::check),
];

/// The faults that the checks of these names find, or that all of them find if none is named.
pub fn run(repository: &Repository, names: &[&str]) -> Result<Vec<String>> {
    let known: Vec<&str> = CHECKS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        bail!("there is no check `{unknown}`; name any of: {}", known.join(", "));
    }
    let mut faults = Vec::new();
    for (name, check) in CHECKS {
        if names.is_empty() || names.contains(name) {
            faults.extend(check(repository)?);
        }
    }
    Ok(faults)
}
