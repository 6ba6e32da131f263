//! Saves and recordings.

use std::sync::LazyLock;

use sdf_fixtures::forging::{payloads, seal};
use sdf_sim::{Authority, Keep, Save, World, replay};

use crate::{frugally, game, seed};

/// The first byte of a recording's frame that holds an asset.
const GEOMETRY: u8 = 1;
/// Comes between the frames of a recording in an input.
const SEPARATOR: u8 = 0xFE;

struct Played {
    /// After the first act.
    world: World,
    saves: Vec<Vec<u8>>,
    recording: Vec<u8>,
}

static PLAYED: LazyLock<Played> = LazyLock::new(|| {
    let settings = game::settings(Authority::Peer);
    let mut saves = Vec::new();
    let world = game::play(World::recorded(settings.clone()).unwrap(), |world| {
        saves.extend([Keep::DamageAndPoses, Keep::Damage].map(|keep| world.save(keep).to_bytes()));
    });
    // A world that records nothing, since each input gets a copy of it.
    let mut first = None;
    game::play(World::new(settings).unwrap(), |world| {
        first.get_or_insert_with(|| world.clone());
    });
    Played { world: first.unwrap(), saves, recording: world.recording(0).unwrap() }
});

/// In an input, a frame is its bytes with each separator doubled, and then a separator and a zero.
fn escaped(frame: &[u8]) -> Vec<u8> {
    let doubled =
        frame.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == SEPARATOR)));
    doubled.chain([SEPARATOR, 0]).collect()
}

fn unescaped(input: &[u8]) -> Vec<Vec<u8>> {
    let (mut frames, mut frame, mut bytes) = (Vec::new(), Vec::new(), input.iter().copied());
    while let Some(byte) = bytes.next() {
        if byte != SEPARATOR || bytes.next() == Some(SEPARATOR) {
            frame.push(byte);
        } else {
            frames.push(std::mem::take(&mut frame));
        }
    }
    frames
}

pub fn seeds() -> Vec<Vec<u8>> {
    // Assets have a target of their own, so here each is only its number.
    let shortened = |frame: &[u8]| match game::ASSETS.iter().position(|asset| frame[1..] == *asset) {
        Some(number) => escaped(&[GEOMETRY, number as u8]),
        None => escaped(frame),
    };
    let checked = Vec::from_iter(payloads(&PLAYED.recording).into_iter().flat_map(shortened));
    // Under another simulation version, play goes on past a tick whose hash differs.
    let mut unchecked = checked.clone();
    unchecked[2] = 0;
    let saves = PLAYED.saves.iter().map(|save| seed(0, payloads(save)[0]));
    saves.chain([seed(1, checked), seed(1, unchecked)]).collect()
}

pub fn run(input: &[u8]) {
    match input {
        [0, payload @ ..] => {
            let bytes = seal(&PLAYED.saves[0], [payload]);
            let Ok(save) = frugally(input, || Save::from_bytes(&bytes)) else { return };
            let mut world = PLAYED.world.clone();
            match frugally(input, || world.load(&save)) {
                Ok(_) => game::exercise(&mut world),
                Err(_) => assert_eq!(world.hash(), PLAYED.world.hash()),
            }
        }
        [1, frames @ ..] => {
            let frames = Vec::from_iter(unescaped(frames).into_iter().map(|frame| match frame[..] {
                [GEOMETRY, number] => seed(GEOMETRY, &game::ASSETS[usize::from(number % 2)]),
                _ => frame,
            }));
            let _ = frugally(input, || replay(&seal(&PLAYED.recording, frames.iter().map(Vec::as_slice))));
        }
        _ => {}
    }
}
