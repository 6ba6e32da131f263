//! The stored file of each format, whole and damaged.

use crate::kit::*;

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(sdf_fixtures::path(&format!("stored/{name}"))).unwrap()
}

#[test]
fn the_stored_files_open() {
    let found = sdf_fixtures::stored::check(&stored).unwrap();
    assert_eq!(found.as_bytes(), stored("hashes.txt"), "{found}");
    // A difference here means that `SIMULATION_VERSION` must go up.
    assert!(found.contains("0 unmatched; health 400 in stage Some(0)") && found.contains("difference None"));
    let hashes = Vec::from_iter(found.lines().skip(1).map(|line| line.split(' ').nth(1)));
    assert_eq!(hashes, [hashes[0]; 3], "playing, joining and following end alike");
}

/// Every truncation, and one flipped bit in every byte.
fn damaged(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..bytes.len()).flat_map(|at| {
        let mut flipped = bytes.to_vec();
        flipped[at] ^= 1 << (at * 5 % 8);
        [bytes[..at].to_vec(), flipped]
    })
}

#[test]
fn a_damaged_snapshot_or_update_is_refused_and_changes_nothing() {
    let mut client = Room(sdf_fixtures::stored::world(Authority::Client, &stored).unwrap());
    let (snapshot, update) = (stored("snapshot.bin"), stored("update.bin"));
    client.join(&snapshot).unwrap();
    client.cosmetics();
    let before = client.hashes();
    let most = allocation_counter::measure(|| {
        let joins = Vec::from_iter(damaged(&snapshot).map(|bytes| client.join(&bytes).unwrap_err().code()));
        let follows = damaged(&update).map(|bytes| client.follow(&bytes).unwrap_err().code());
        assert!(follows.chain(joins).all(|code| [Code::Stored, Code::OutOfSync].contains(&code)));
    });
    assert!(most.bytes_max < 1 << 20, "{} bytes", most.bytes_max);
    assert!(client.hashes() == before && client.drain_all_events().next().is_none());
    assert_eq!(client.follow(&update), Ok(0));
}

#[test]
fn a_damaged_asset_is_refused() {
    assert!(damaged(&stored("block_1.sdf")).all(|bytes| Asset::from_bytes(&bytes).is_err()));
}
