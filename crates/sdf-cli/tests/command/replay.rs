//! Recordings that another simulation version made.

use std::fs;

use xxhash_rust::xxh64::xxh64;

use crate::setups::{document, expect};

/// The magic and the format's version.
const HEADER: usize = 12;

fn frames(recording: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut frames) = (&recording[HEADER..], Vec::new());
    while let Some((length, _)) = rest.split_first_chunk() {
        let (frame, after) = rest[8..].split_at(u32::from_le_bytes(*length) as usize);
        frames.push(frame.to_vec());
        rest = &after[8..];
    }
    frames
}

fn framed(header: &[u8], frames: &[Vec<u8>]) -> Vec<u8> {
    let (mut bytes, mut chain) = (header.to_vec(), 0);
    for frame in frames {
        let length = frame.len() as u32;
        chain = xxh64(frame, chain);
        bytes.extend(
            [&length.to_le_bytes()[..], &(!length).to_le_bytes(), frame, &chain.to_le_bytes()].concat(),
        );
    }
    bytes
}

#[test]
fn commands_that_this_version_refuses_are_passed_over_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let scene = r#"{"ticks": 3, "assets": {"a": {"box": [1, 1, 1]}}, "props": [{"id": 1, "asset": "a"}],
                    "commands": [{"tick": 1, "hit": {"prop": 1, "power": "light"}}]}"#;
    fs::write(here.join("scene.json"), scene).unwrap();
    expect(here, 0, "run scene.json --record run.rec");
    assert_eq!(expect(here, 0, "replay run.rec")[1], "");

    let recording = fs::read(here.join("run.rec")).unwrap();
    let mut frames = frames(&recording);
    // The first frame is its kind, and then a CBOR list that starts with the simulation version.
    frames[0][2] += 1;
    // Without its prop, the hit is refused. The byte before the name is CBOR for five letters.
    frames.retain(|frame| !frame.windows(6).any(|bytes| bytes == b"\x65spawn"));
    fs::write(here.join("run.rec"), framed(&recording[..HEADER], &frames)).unwrap();

    let [said, warnings] = expect(here, 0, "replay run.rec");
    assert!(said.contains("All 3 ticks were played"), "{said}");
    assert!(warnings.contains("refuses 1 of its commands, and passed over them"), "{warnings}");
    assert_eq!(document(here, 0, "replay run.rec")["refused"], 1);
}
