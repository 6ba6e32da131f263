//! Small made-up repositories, on which the checks are shown to fail.

use std::fs;

use anyhow::Result;

use crate::repository::Repository;

pub const WORKSPACE: &str = r#"
[workspace]
resolver = "3"
members = ["crates/*"]

[workspace.lints.rust]
unsafe_code = "forbid"
"#;

/// The manifest of a package, with `rest` at its end.
pub fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[lints]\nworkspace = true\n\n{rest}")
}

/// What `check` finds in a repository of one package. `files` are relative to that package's folder, and replace the
/// plain manifests and the empty library that it would otherwise have.
pub fn faults(
    check: fn(&Repository) -> Result<Vec<String>>,
    package: &str,
    files: &[(&str, &str)],
) -> Vec<String> {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().join("crates").join(package);
    let manifest = manifest(package, "");
    let plain = [("Cargo.toml", manifest.as_str()), ("src/lib.rs", ""), ("../../Cargo.toml", WORKSPACE)];
    for (name, text) in plain.iter().chain(files) {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let faults = check(&Repository::at(top.path()).unwrap()).unwrap();
    faults.iter().map(|fault| fault.replace('\\', "/")).collect()
}
