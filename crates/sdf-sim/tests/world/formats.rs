//! The stored file of each format, whole and damaged.

use std::collections::BTreeSet;

use ciborium::Value;
use sdf_fixtures::forging::payloads;
use sdf_fixtures::{game, read_stored as stored};

use crate::kit::*;

#[test]
fn the_stored_files_open() {
    let found = sdf_fixtures::stored::check(&stored).unwrap();
    assert_eq!(found.as_bytes(), stored("hashes.txt"), "{found}");
    // A difference here means that `SIMULATION_VERSION` must go up.
    assert!(
        found.matches(" 0 unmatched; health 400 in stage Some(0)").count() == 3
            && found.matches("difference None").count() == 2
    );
    let hashes = Vec::from_iter(found.lines().skip(5).map(|line| line.split(' ').nth(1)));
    assert_eq!(hashes, [hashes[0]; 3], "playing, joining and following end alike");
}

#[test]
fn a_stored_asset_with_every_optional_part_opens_whole() {
    let bytes = stored("cuttable_1.sdf");
    let asset = Asset::from_bytes(&bytes).unwrap();
    assert_eq!(asset.to_bytes(), bytes);
    assert!(!asset.second_level.is_empty());
    assert_eq!(asset.cut_around(Vec3::zeros(), 4, 1).unwrap().pieces.len(), 4);
}

/// Whether `new` has all that `old` has.
fn keeps(new: &Value, old: &Value) -> bool {
    // A save is written again in today's format.
    if let Ok(old) = old.deserialized::<Save>() {
        return new.deserialized::<Save>().is_ok_and(|new| new == old);
    }
    match (new, old) {
        (Value::Map(new), Value::Map(old)) => {
            old.iter().all(|(key, old)| new.iter().any(|(other, new)| other == key && keeps(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

/// A field that was renamed would be passed over in silence, and the command played without it.
#[test]
fn every_field_of_a_stored_recording_is_still_read() {
    check_commands("commands_1.bin", 31, 22);
    check_commands("commands_2.bin", 628, 26);
}

/// The recording plays for these `ticks`, and has so many `kinds` of command.
fn check_commands(name: &str, ticks: u64, kinds: usize) {
    fn again<T: serde::Serialize + serde::de::DeserializeOwned>(bytes: &[u8]) -> Value {
        let old = ciborium::from_reader(bytes).unwrap();
        let new = Value::serialized(&ciborium::from_reader::<T, _>(bytes).unwrap()).unwrap();
        assert!(keeps(&new, &old), "{old:?} became {new:?}");
        old
    }
    let bytes = stored(name);
    let played = replay(&bytes).unwrap();
    assert_eq!((played.ticks, played.refused, played.difference), (ticks, 0, None));

    let mut commands = BTreeSet::new();
    for entry in payloads(&bytes) {
        match entry {
            [0, bytes @ ..] => drop(again::<(u32, Settings)>(bytes)),
            [2, bytes @ ..] => drop(again::<(AssetId, Profile)>(bytes)),
            [4, bytes @ ..] => {
                commands.extend(again::<Command>(bytes).as_map().unwrap()[0].0.as_text().map(String::from))
            }
            _ => {}
        }
    }
    assert_eq!(commands.len(), kinds, "{commands:?}");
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
    let mut client = Room(game::world(Authority::Client, &stored).unwrap());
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
