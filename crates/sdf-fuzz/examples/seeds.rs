//! Runs each target on its own seeds, with no fuzzer. A target that fails on those can find nothing.

use sdf_fuzz::{asset, mesh, network, packets, repair, stored, text};

fn check(target: &str, seeds: Vec<Vec<u8>>, run: fn(&[u8])) {
    assert!(!seeds.is_empty(), "`{target}` has no seeds");
    for seed in &seeds {
        run(seed);
    }
    println!("ok {target}: {} seeds", seeds.len());
}

fn main() {
    check("asset", asset::seeds(), asset::run);
    check("mesh", mesh::seeds(), mesh::run);
    check("network", network::seeds(), network::run);
    check("packets", packets::seeds(), packets::run);
    check("repair", repair::seeds(), repair::run);
    check("stored", stored::seeds(), stored::run);
    check("text", text::seeds(), text::run);
}
