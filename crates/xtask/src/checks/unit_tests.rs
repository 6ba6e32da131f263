//! No test is left where nothing would run it.

use anyhow::Result;

use crate::repository::{Package, Repository};

/// A plain `cargo test` leaves this out, and `.ci/bindings bevy` tests it.
const TESTED_APART: &str = "sdf-bevy";

pub fn check(repository: &Repository) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for package in &repository.packages {
        for target in &package.targets {
            // libFuzzer brings a fuzz target's `main`, so it cannot have the test harness's.
            let is_fuzz_target = target.root_file.starts_with(package.folder.join("fuzz_targets"));
            if !target.runs_unit_tests && !is_fuzz_target {
                let file = target.root_file.display();
                faults.push(format!("{file} has `test = false`, so a unit test in it would not run"));
            }
        }
        if !package.is_default_member && package.name != TESTED_APART {
            refuse_tests(repository, package, &mut faults)?;
        }
    }
    Ok(faults)
}

fn refuse_tests(repository: &Repository, package: &Package, faults: &mut Vec<String>) -> Result<()> {
    for folder in ["src", "tests", "fuzz_targets"].map(|name| package.folder.join(name)) {
        if !repository.path(&folder).exists() {
            continue;
        }
        for (file, text) in repository.texts_under(folder, "rs")? {
            if text.contains("#[test]") {
                let (file, name) = (file.display(), &package.name);
                faults.push(format!("{file} has a test, but {name} is not among the `default-members`"));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check;
    use crate::checks::made_up::{WORKSPACE, faults, manifest};

    #[test]
    fn a_library_may_not_turn_its_unit_tests_off() {
        assert!(faults(check, "a", &[]).is_empty());
        let found = faults(check, "a", &[("Cargo.toml", &manifest("a", "[lib]\ntest = false"))]);
        assert_eq!(found, ["crates/a/src/lib.rs has `test = false`, so a unit test in it would not run"]);
    }

    #[test]
    fn a_package_that_cargo_test_leaves_out_may_have_no_test() {
        let workspace = WORKSPACE.replace("members", "default-members = [\"crates/a\"]\nmembers");
        let other = manifest("b", "");
        let files = [
            ("../../Cargo.toml", workspace.as_str()),
            ("src/lib.rs", "#[test] fn runs() {}"),
            ("../b/Cargo.toml", other.as_str()),
            ("../b/src/lib.rs", "#[test] fn never_runs() {}"),
        ];
        let expected = "crates/b/src/lib.rs has a test, but b is not among the `default-members`";
        assert_eq!(faults(check, "a", &files), [expected]);
    }
}
