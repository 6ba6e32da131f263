//! What each crate may use and must never know, as `docs/architecture.md` has it.

use anyhow::Result;

use crate::repository::{Package, Repository};

struct Boundary {
    package: &'static str,
    /// Those of our crates and of [`CONCERNS`] that it may depend on.
    may_use: &'static [&'static str],
    /// Whether its code may have the words of [`FILES_AND_CLOCKS`].
    may_touch_the_system: bool,
    /// Other words that its code must not have.
    never_names: &'static [&'static str],
}

/// Libraries that carry a whole concern with them. Each counts as a crate of ours does.
const CONCERNS: &[&str] = &["rapier3d", "parry3d", "rayon", "gltf", "ufbx", "tempfile", "image"];

/// A network is told by `std::net` or by its sockets, since `sdf-sim` has a `net` folder of its own.
const NETWORKS: &[&str] = &["std::net", "TcpStream", "TcpListener", "UdpSocket", "ToSocketAddrs"];

const FILES_AND_CLOCKS: &[&str] =
    &["fs::", "io::stdout", "env::", "process::", "Instant", "SystemTime", "thread::", "println!"];

const BOUNDARIES: &[Boundary] = &[
    Boundary {
        package: "sdf-core",
        may_use: &["sdf-describe"],
        may_touch_the_system: false,
        never_names: &["net::"],
    },
    Boundary {
        package: "sdf-fracture",
        may_use: &["sdf-core", "rayon"],
        may_touch_the_system: false,
        never_names: &["Profile", "Rules", "Hit", "Event", "net::"],
    },
    Boundary {
        package: "sdf-debris",
        may_use: &["sdf-core"],
        may_touch_the_system: false,
        never_names: &["Profile", "Rules", "Event", "Hit", "PropId", "net::"],
    },
    Boundary {
        package: "sdf-physics",
        may_use: &["sdf-core", "sdf-debris", "sdf-fracture", "rapier3d", "parry3d", "rayon"],
        may_touch_the_system: false,
        never_names: &["Profile", "Rules", "Event", "health", "net::"],
    },
    Boundary {
        package: "sdf-sim",
        may_use: &["sdf-core", "sdf-debris", "sdf-fracture", "sdf-physics"],
        may_touch_the_system: false,
        never_names: NETWORKS,
    },
    Boundary {
        package: "sdf-author",
        may_use: &["sdf-core", "sdf-fracture", "sdf-physics", "gltf", "ufbx", "tempfile", "image"],
        may_touch_the_system: true,
        never_names: &["Space", "net::"],
    },
    Boundary {
        package: "sdf-scene",
        may_use: &["sdf-core", "sdf-sim", "sdf-author"],
        may_touch_the_system: false,
        never_names: &["Rules", "net::"],
    },
    Boundary {
        package: "sdf-cli",
        may_use: &["sdf-core", "sdf-sim", "sdf-author", "sdf-scene", "rayon", "image"],
        may_touch_the_system: true,
        never_names: &["Rules", "net::"],
    },
    binding("sdf-ffi", &["sdf-core", "sdf-sim", "sdf-author"]),
    binding("sdf-wasm", &["sdf-core", "sdf-sim", "sdf-author", "sdf-scene"]),
    binding("sdf-bevy", &["sdf-sim"]),
    binding("sdf-godot", &["sdf-core", "sdf-sim", "sdf-author"]),
    tool("sdf-describe", &[]),
    tool("sdf-rollback", &["sdf-core", "sdf-sim", "sdf-author"]),
    tool("sdf-fixtures", &["sdf-core", "sdf-sim", "sdf-author", "sdf-scene", "image"]),
    tool(
        "sdf-fuzz",
        &["sdf-core", "sdf-fracture", "sdf-sim", "sdf-author", "sdf-scene", "sdf-fixtures", "tempfile"],
    ),
    tool("xtask", &["sdf-core", "sdf-sim", "sdf-author", "sdf-scene", "sdf-fixtures"]),
];

/// A binding holds no rules.
const fn binding(package: &'static str, may_use: &'static [&'static str]) -> Boundary {
    Boundary { package, may_use, may_touch_the_system: true, never_names: &["Rules"] }
}

/// A tool is in nothing that is shipped, so it may know anything.
const fn tool(package: &'static str, may_use: &'static [&'static str]) -> Boundary {
    Boundary { package, may_use, may_touch_the_system: true, never_names: &[] }
}

pub fn check(repository: &Repository) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for package in repository.packages.iter().filter(|package| package.folder.starts_with("crates")) {
        let name = &package.name;
        match BOUNDARIES.iter().find(|boundary| boundary.package == name) {
            Some(boundary) => {
                check_dependencies(package, boundary, &mut faults);
                check_words(repository, package, boundary, &mut faults)?;
            }
            None => faults.push(format!("{name} has no boundary; give it one in {}", file!())),
        }
        if !["sdf-ffi", "sdf-godot"].contains(&name.as_str()) && !forbids_unsafe_code(repository, package)? {
            faults.push(format!("{name} does not forbid unsafe code"));
        }
    }
    Ok(faults)
}

fn check_dependencies(package: &Package, boundary: &Boundary, faults: &mut Vec<String>) {
    for used in &package.dependencies {
        let counts = used.starts_with("sdf-") || CONCERNS.contains(&used.as_str());
        if counts && !boundary.may_use.contains(&used.as_str()) {
            faults.push(format!("{} must not depend on {used}", package.name));
        }
    }
}

fn check_words(
    repository: &Repository,
    package: &Package,
    boundary: &Boundary,
    faults: &mut Vec<String>,
) -> Result<()> {
    let mut forbidden = boundary.never_names.to_vec();
    if !boundary.may_touch_the_system {
        forbidden.extend(FILES_AND_CLOCKS);
    }
    for (file, text) in repository.texts_under(package.folder.join("src"), "rs")? {
        for (line, number) in text.lines().zip(1..) {
            for word in forbidden.iter().filter(|word| names(line, word)) {
                faults.push(format!("{}:{number}: {} must not know `{word}`", file.display(), package.name));
            }
        }
    }
    Ok(())
}

/// Whether a line's code, and not its comment, has `word` by itself and not as part of a longer name.
fn names(line: &str, word: &str) -> bool {
    let in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let code = line.split_once("//").map_or(line, |(code, _comment)| code);
    code.match_indices(word).any(|(start, _)| {
        let starts_a_name = !code[..start].ends_with(in_name);
        let ends_a_name = word.ends_with(':') || !code[start + word.len()..].starts_with(in_name);
        starts_a_name && ends_a_name
    })
}

fn forbids_unsafe_code(repository: &Repository, package: &Package) -> Result<bool> {
    let mut manifest = repository.read(package.folder.join("Cargo.toml"))?;
    if manifest.contains("[lints]\nworkspace = true") {
        manifest = repository.read("Cargo.toml")?;
    }
    Ok(manifest.contains("\nunsafe_code = \"forbid\""))
}

#[cfg(test)]
mod tests {
    use super::check;
    use crate::checks::made_up::{WORKSPACE, faults, manifest};

    #[test]
    fn a_dependency_that_crosses_a_boundary_is_a_fault_unless_only_tests_have_it() {
        let rest = "[dependencies]\nrayon = \"1\"\nlibm = \"0.2\"\n[dev-dependencies]\ngltf = \"1\"";
        let found = faults(check, "sdf-core", &[("Cargo.toml", &manifest("sdf-core", rest))]);
        assert_eq!(found, ["sdf-core must not depend on rayon"]);
    }

    #[test]
    fn a_forbidden_word_is_a_fault_in_code_and_by_itself() {
        let source = "use defs::Hits; // fs::\nuse std::fs::read;";
        let found = faults(check, "sdf-fracture", &[("src/lib.rs", source)]);
        assert_eq!(found, ["crates/sdf-fracture/src/lib.rs:2: sdf-fracture must not know `fs::`"]);
    }

    #[test]
    fn the_simulation_may_name_its_own_net_folder_but_no_socket() {
        let source = "use crate::net::Server;\nuse std::{net::UdpSocket};";
        let found = faults(check, "sdf-sim", &[("src/lib.rs", source)]);
        assert_eq!(found, ["crates/sdf-sim/src/lib.rs:2: sdf-sim must not know `UdpSocket`"]);
    }

    #[test]
    fn unsafe_code_must_be_forbidden_outside_the_c_library() {
        let lax = WORKSPACE.replace("forbid", "warn");
        let files = [("../../Cargo.toml", lax.as_str())];
        assert_eq!(faults(check, "sdf-core", &files), ["sdf-core does not forbid unsafe code"]);
        assert!(faults(check, "sdf-ffi", &files).is_empty());
    }

    #[test]
    fn a_new_crate_must_be_given_a_boundary() {
        assert!(faults(check, "sdf-new", &[])[0].starts_with("sdf-new has no boundary"));
    }
}
