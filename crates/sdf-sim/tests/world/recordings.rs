//! Recordings.

use crate::kit::*;

/// Twenty ticks with a failed command and some hits, and the hash after each of the last 15.
fn recorded() -> (Room, Vec<u64>) {
    let mut room = Room(World::recorded(Settings::default()).unwrap());
    room.add_level(FLOOR, box_floor()).unwrap();
    room.put(A, &block(Vec3::repeat(1.0), 2), generic(""), up(2.0));
    assert!(room.run(5).hit(B, smash()).is_err());
    let hashes = (0..15).map(|_| room.strike(smash()).run(1).hash()).collect();
    (room, hashes)
}

#[test]
fn a_recording_replays_to_the_same_hash_and_can_be_written_in_parts() {
    let (mut room, hashes) = recorded();
    let mut file = room.recording(0).unwrap();
    let played = replay(&file).unwrap();
    assert_eq!(
        (played.ticks, played.hash, played.cut_short, played.difference),
        (20, hashes[14], false, None)
    );
    file.extend(room.run(500).recording(file.len()).unwrap());
    assert_eq!(replay(&file).unwrap().hash, room.hash());
    assert_eq!(Room::new().recording(0), None);
}

#[test]
fn a_recording_cut_anywhere_plays_up_to_the_cut_and_a_flipped_bit_is_an_error() {
    let bytes = recorded().0.recording(0).unwrap();
    let mut ticks = Vec::new();
    for at in 0..bytes.len() {
        match replay(&bytes[..at]) {
            Ok(played) => {
                ticks.push(Some(played).filter(|played| played.difference.is_none()).unwrap().ticks)
            }
            Err(error) => assert!(ticks.is_empty() && error.code() == Code::Stored),
        }
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert_eq!(replay(&flipped).unwrap_err().code(), Code::Stored, "byte {at}");
    }
    ticks.dedup();
    assert_eq!(ticks, Vec::from_iter(0..20));
}
