//! No test is left where nothing would run it.

use std::path::{Path, PathBuf};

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
        refuse_undeclared_files(repository, package, &mut faults)?;
        if !package.is_default_member && package.name != TESTED_APART {
            refuse_tests(repository, package, &mut faults)?;
        }
    }
    Ok(faults)
}

/// A file that no `mod` names is never compiled, so neither its code nor its tests can fail.
fn refuse_undeclared_files(
    repository: &Repository,
    package: &Package,
    faults: &mut Vec<String>,
) -> Result<()> {
    for folder in ["src", "tests"].map(|name| package.folder.join(name)) {
        if !repository.path(&folder).exists() {
            continue;
        }
        let files = repository.texts_under(folder, "rs")?;
        for (file, _) in &files {
            let module = module_path(file);
            let is_parent = |other: &Path| module.parent() == Some(&module_path(other));
            let declaration = format!("mod {};", module.file_name().unwrap_or_default().display());
            let is_declared =
                files.iter().any(|(other, text)| is_parent(other) && text.contains(&declaration));
            if !is_declared && !is_root(file) {
                faults.push(format!("{} is declared by no module", file.display()));
            }
        }
    }
    Ok(())
}

/// By Cargo's conventions.
fn is_root(file: &Path) -> bool {
    let folder = file.parent().unwrap_or(file);
    let is_test_program = folder.ends_with("tests") && !folder.iter().any(|name| name == "src");
    file.ends_with("lib.rs") || file.ends_with("main.rs") || folder.ends_with("src/bin") || is_test_program
}

/// The folder in which the file's children would be.
fn module_path(file: &Path) -> PathBuf {
    if is_root(file) || file.ends_with("mod.rs") { file.with_file_name("") } else { file.with_extension("") }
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
    fn a_file_must_be_declared_by_its_parent() {
        let files = [
            ("src/lib.rs", "mod flat; mod folder; mod stray;"),
            ("src/flat.rs", "#[cfg(test)] mod tests;"),
            ("src/flat/tests.rs", ""),
            ("src/folder/mod.rs", ""),
            ("src/folder/stray.rs", ""),
            ("src/stray.rs", ""),
        ];
        assert_eq!(faults(check, "a", &files), ["crates/a/src/folder/stray.rs is declared by no module"]);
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
