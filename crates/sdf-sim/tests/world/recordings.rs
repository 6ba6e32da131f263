//! Recordings.

use sdf_fixtures::forging::{payloads, seal};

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

/// A frame's first byte.
const SETTINGS: u8 = 0;
const COMMAND: u8 = 4;

fn frame(kind: u8, value: impl serde::Serialize) -> Vec<u8> {
    let mut bytes = vec![kind];
    ciborium::into_writer(&value, &mut bytes).unwrap();
    bytes
}

/// The world's recording, with its frames edited.
fn edited_recording(world: &World, edit: impl FnOnce(&mut Vec<Vec<u8>>)) -> Vec<u8> {
    let recording = world.recording(0).unwrap();
    let mut frames = Vec::from_iter(payloads(&recording).into_iter().map(Vec::from));
    edit(&mut frames);
    seal(&recording, frames.iter().map(Vec::as_slice))
}

#[test]
fn a_replay_names_the_first_tick_and_the_part_that_differ() {
    let mut room = Room(World::recorded(Settings::default()).unwrap());
    room.add_body(BodyId(1), pawn()).unwrap();
    room.run(5).move_body(BodyId(1), Vec3::x()).unwrap();
    // The planted fault: the move, which follows the settings, a command and five ticks, is left out.
    let recording = edited_recording(room.run(5), |frames| assert_eq!(frames.remove(7)[0], COMMAND));
    let Difference { tick, what, .. } = replay(&recording).unwrap().difference.unwrap();
    assert_eq!((tick, what.as_str()), (5, "bodies"));
}

#[test]
fn a_recording_of_another_simulation_version_plays_its_commands_unchecked() {
    const TICK: u8 = 5;
    let mut room = Room(World::recorded(Settings::default()).unwrap());
    room.run(1)
        .add_body(BodyId(1), BodyDef::new(BodyKind::Dynamic { mass: 1.0 }, ShapeDef::Ball(1.0)))
        .unwrap();
    let recording = edited_recording(room.run(1), |frames| {
        frames[0] = frame(SETTINGS, (0, Settings::default()));
        frames[1] = frame(TICK, (1, [2; 7]));
        frames.insert(2, frame(COMMAND, Command::RemoveBody { body: BodyId(9) }));
    });
    let played = replay(&recording).unwrap();
    assert_eq!(
        (played.simulation_version, played.ticks, played.hash, played.refused, played.difference),
        (0, 2, room.hash(), 1, None)
    );
}

#[test]
fn a_command_of_a_later_version_asks_for_an_update() {
    let world = World::recorded(Settings::default()).unwrap();
    let fault = |version: u32| {
        let written = vec![frame(SETTINGS, (version, Settings::default())), frame(COMMAND, "unheard_of")];
        replay(&edited_recording(&world, |frames| *frames = written)).unwrap_err().to_string()
    };
    assert!(fault(SIMULATION_VERSION + 1).contains("update SDF"));
    assert!(fault(SIMULATION_VERSION).contains("damaged"));
}
