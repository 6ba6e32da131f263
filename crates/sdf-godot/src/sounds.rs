//! The sounds that play until a game has its own. They are worked out here, so the add-on ships no recordings.

use std::f32::consts::TAU;

use godot::classes::AudioStreamWav;
use godot::classes::audio_stream_wav::Format;
use godot::prelude::*;

use crate::convert::id_of;

/// Samples in a second.
const RATE: f32 = 32_000.0;
/// A ring has died away after this many times its time constant.
const DECAYS: f32 = 6.0;
/// The pitches of a struck plate or bar, over its lowest. They are no harmony, which is why it is heard as a knock.
const OVERTONES: [f32; 4] = [1.0, 1.59, 2.65, 4.1];

/// How a substance sounds when it is struck.
struct Voice {
    /// What a name has in it, if it is of this substance.
    word: &'static str,
    /// The lowest pitch of a large piece, in Hz.
    pitch: f32,
    /// The time constant of its ring, in seconds.
    ring: f32,
    /// How much of the sound is a crunch with no pitch, from 0 to 1.
    crunch: f32,
}

/// The last is for any other name.
const VOICES: [Voice; 8] = [
    Voice { word: "wood", pitch: 170.0, ring: 0.022, crunch: 0.55 },
    Voice { word: "stone", pitch: 110.0, ring: 0.018, crunch: 0.8 },
    Voice { word: "ceramic", pitch: 1100.0, ring: 0.025, crunch: 0.35 },
    Voice { word: "glass", pitch: 2100.0, ring: 0.05, crunch: 0.25 },
    Voice { word: "metal", pitch: 420.0, ring: 0.11, crunch: 0.1 },
    Voice { word: "soft", pitch: 70.0, ring: 0.02, crunch: 0.9 },
    Voice { word: "organic", pitch: 90.0, ring: 0.03, crunch: 0.85 },
    Voice { word: "", pitch: 220.0, ring: 0.02, crunch: 0.65 },
];

/// Makes the add-on's own sounds.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct DestructionSounds;

#[godot_api]
impl DestructionSounds {
    /// The sound of the substance that is named in the text, such as [code]wood[/code] or [code]glass[/code]. It is one knock if the text has [code]_impact[/code] or [code]debris[/code] in it, and otherwise a break.
    #[func]
    fn make(name: GString) -> Gd<AudioStreamWav> {
        let samples = samples(&name.to_string().to_lowercase());
        let mut stream = AudioStreamWav::new_gd();
        stream.set_name(&name);
        stream.set_format(Format::FORMAT_16_BITS);
        stream.set_mix_rate(RATE as i32);
        stream.set_data(
            &samples
                .iter()
                .flat_map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes())
                .collect(),
        );
        stream
    }
}

/// A break is one hard knock, and then those of ever smaller pieces.
fn samples(name: &str) -> Vec<f32> {
    let voice = VOICES.iter().find(|voice| name.contains(voice.word)).expect("the last fits any name");
    let (knocks, seconds, loudness) = match () {
        () if name.contains("debris") => (2, 0.06, 0.3),
        () if name.contains("_impact") => (1, 0.0, 0.6),
        () => (22, 0.45, 0.9),
    };
    let mut samples = vec![0.0; ((seconds + DECAYS * voice.ring) * RATE) as usize + 1];
    let mut state = id_of(name) | 1;
    // Xorshift, from -1 to 1.
    let mut random = move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    for knock in 0..knocks {
        let share = knock as f32 / knocks as f32;
        let start = seconds * share * share * (0.85 + 0.15 * random());
        let pitch = voice.pitch * (1.0 + 1.5 * share) * (1.0 + 0.3 * random());
        let (strength, mut crunch) = (1.0 / (1.0 + 5.0 * share) * (0.8 + 0.2 * random()), 0.0);
        let smoothing = (6.0 * TAU * pitch / RATE).min(0.9);
        let ringing =
            samples.iter_mut().skip((start * RATE) as usize).take((DECAYS * voice.ring * RATE) as usize);
        for (index, sample) in ringing.enumerate() {
            let time = index as f32 / RATE;
            let audible = OVERTONES.iter().filter(|&&overtone| overtone * pitch < RATE / 2.0);
            let tone: f32 =
                audible.map(|overtone| libm::sinf(TAU * pitch * overtone * time) / overtone).sum();
            crunch += (random() - crunch) * smoothing;
            *sample += strength
                * libm::expf(-time / voice.ring)
                * (tone * (1.0 - voice.crunch) + 4.0 * crunch * voice.crunch);
        }
    }
    let peak = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample: &f32| peak.max(sample.abs()));
    samples.into_iter().map(|sample| sample * loudness / peak).collect()
}
