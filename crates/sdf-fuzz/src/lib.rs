//! What each fuzz target does with its input, and the inputs that it starts from.
//!
//! An input's first byte picks the reader or the setting. Checksums are added here, so that the fuzzer gets behind them.

pub mod asset;
mod game;
mod memory;
pub mod mesh;
pub mod network;
pub mod packets;
pub mod repair;
pub mod stored;
pub mod text;

use std::path::Path;

/// Reading may take this many bytes of memory, and this many more for each byte that is read.
const ALLOWANCE: [u64; 2] = [16 << 20, 4096];

/// Writes a target's first inputs into its corpus.
pub fn sow(target: &str, seeds: Vec<Vec<u8>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(sdf_fixtures::path(name)).unwrap()
}

fn seed(kind: u8, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&[kind], bytes.as_ref()].concat()
}

/// Fails if `read` takes more memory than `input` justifies.
fn frugally<T>(input: &[u8], read: impl FnOnce() -> T) -> T {
    let mut result = None;
    let most = allocation_counter::measure(|| result = Some(read())).bytes_max;
    assert!(most <= ALLOWANCE[0] + ALLOWANCE[1] * input.len() as u64, "reading took {most} bytes");
    result.unwrap()
}
