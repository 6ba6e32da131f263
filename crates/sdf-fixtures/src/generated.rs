//! The fixtures that are made by code.

use crate::{props, storeroom};

/// The name within `fixtures/` of each generated mesh and scene, and its bytes. It needs no disk, so it runs on bare wasm.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for (name, model) in props::all() {
        files.push((format!("meshes/{name}.glb"), model.into_glb()));
    }
    files.push(("scenes/storeroom.json".into(), storeroom::text().into_bytes()));
    files
}

/// `cargo xtask generate --check` holds the same, but this runs on every platform that the tests do.
#[test]
fn the_committed_files_are_what_the_code_makes() {
    for (name, bytes) in files() {
        assert!(std::fs::read(crate::path(&name)).unwrap() == bytes, "{name} is stale");
    }
}
