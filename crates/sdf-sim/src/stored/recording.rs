//! A recording: a world's settings, assets and commands, with its hash after every tick.
//!
//! Entries are CBOR, which names its fields, so that commands and profiles can gain fields and old files still open.

use std::collections::BTreeMap;
use std::sync::Arc;

use sdf_core::{AssetId, Code, Error, Profile, Result};
use sdf_fracture::Asset;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Format, Frames, write_frame};
use crate::gameplay::Gameplay;
use crate::{Authority, Command, DebrisMode, SIMULATION_VERSION, Settings, World};

const FORMAT: Format = Format { magic: b"SDF_RECD", version: 1, noun: "recording", transient: false };
/// Bytes are shared with copies of the world in blocks of about this many.
const BLOCK: usize = 4096;

/// A frame's first byte.
const SETTINGS: u8 = 0;
const GEOMETRY: u8 = 1;
const ASSET: u8 = 2;
const ASSET_REMOVED: u8 = 3;
const COMMAND: u8 = 4;
const TICK: u8 = 5;

#[derive(Clone)]
pub(crate) struct Recorder {
    blocks: Vec<Arc<[u8]>>,
    tail: Vec<u8>,
    chain: u64,
}

impl Recorder {
    pub(crate) fn new(settings: &Settings) -> Self {
        let mut recorder = Self { blocks: Vec::new(), tail: FORMAT.header(), chain: 0 };
        recorder.write(&entry(SETTINGS, &(SIMULATION_VERSION, settings)));
        recorder
    }

    pub(crate) fn write(&mut self, entry: &[u8]) {
        write_frame(&mut self.tail, &mut self.chain, entry);
        if self.tail.len() >= BLOCK {
            self.blocks.push(std::mem::take(&mut self.tail).into());
        }
    }

    pub(crate) fn asset(&mut self, id: AssetId, asset: &Asset, profile: &Profile) {
        self.write(&[&[GEOMETRY][..], &asset.to_bytes()].concat());
        self.write(&entry(ASSET, &(id, profile)));
    }

    pub(crate) fn asset_removed(&mut self, id: AssetId) {
        self.write(&entry(ASSET_REMOVED, &id));
    }

    /// To be written if the command succeeds.
    pub(crate) fn entry_for(command: &Command) -> Vec<u8> {
        entry(COMMAND, command)
    }

    pub(crate) fn tick(&mut self, gameplay: &Gameplay) {
        self.write(&entry(TICK, &hashes(gameplay)));
    }

    pub(crate) fn bytes_from(&self, mut start: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        for block in self.blocks.iter().map(|block| &block[..]).chain([&self.tail[..]]) {
            bytes.extend_from_slice(block.get(start..).unwrap_or_default());
            start = start.saturating_sub(block.len());
        }
        bytes
    }
}

fn entry(kind: u8, value: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![kind];
    ciborium::into_writer(value, &mut bytes).expect("memory can always be written");
    bytes
}

/// The whole hash, and enough of each part's to tell which one differs.
fn hashes(gameplay: &Gameplay) -> (u64, Vec<u16>) {
    (gameplay.hash(), gameplay.part_hashes().iter().map(|(_, hash)| *hash as u16).collect())
}

/// What playing a recording showed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replay {
    /// How many ticks were played.
    pub ticks: u64,
    /// [`World::hash`] where it stopped.
    pub hash: u64,
    /// Whether the bytes end within an entry, as after a crash.
    pub cut_short: bool,
    /// That of the world that recorded it. Unless it is [`SIMULATION_VERSION`], nothing was compared.
    pub simulation_version: u32,
    /// How many commands of another simulation version were passed over, because this one refuses them.
    pub refused: u64,
    /// Where it first came out differently, at which it stopped.
    pub difference: Option<Difference>,
}

/// Where a replay parted from its recording, or a [`SyncTest`](crate::SyncTest) from its world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The tick whose command or step differs.
    pub tick: u64,
    /// The parts of the state that differ, such as `props`; or why a command was refused.
    pub what: String,
}

/// Plays a recording without debris, and compares every tick's hash if it is of this simulation version.
pub fn replay(bytes: &[u8]) -> Result<Replay> {
    let mut frames = FORMAT.open(bytes)?;
    let Some([SETTINGS, settings @ ..]) = frames.next()? else { return Err(FORMAT.damaged()) };
    let (simulation_version, IgnoredAny) = decode(settings, SIMULATION_VERSION)?;
    let (IgnoredAny, settings) = decode(settings, simulation_version)?;
    let mut world = World::new(Settings { authority: Authority::Peer, debris: DebrisMode::Off, ..settings })?;
    let (difference, refused) = play(&mut world, &mut frames, simulation_version)?;
    Ok(Replay {
        simulation_version,
        ticks: world.tick(),
        hash: world.hash(),
        cut_short: difference.is_none() && !frames.rest.is_empty(),
        refused,
        difference,
    })
}

/// `version` is the simulation's that wrote the entry. A later one may have commands and values that this one lacks.
fn decode<T: DeserializeOwned>(bytes: &[u8], version: u32) -> Result<T> {
    ciborium::from_reader(bytes).map_err(|_| {
        if version <= SIMULATION_VERSION {
            return FORMAT.damaged();
        }
        let message = format!(
            "the recording is of simulation version {version} and this is {SIMULATION_VERSION}; update SDF"
        );
        Error::new(Code::Stored, message)
    })
}

/// Returns the first difference, and how many commands were passed over.
fn play(world: &mut World, frames: &mut Frames, version: u32) -> Result<(Option<Difference>, u64)> {
    let compare = version == SIMULATION_VERSION;
    // An asset's id changes when profiles gain a property.
    let (mut ids, mut geometry, mut refused) = (BTreeMap::new(), None, 0);
    while let Some(frame) = frames.next()? {
        let tick = world.tick();
        let fault = match frame {
            [GEOMETRY, bytes @ ..] => {
                geometry = Some(Asset::from_bytes(bytes)?);
                None
            }
            [ASSET, bytes @ ..] => {
                let (recorded, profile): (AssetId, Profile) = decode(bytes, version)?;
                ids.insert(
                    recorded,
                    world.add_asset(geometry.take().ok_or_else(|| FORMAT.damaged())?, profile)?,
                );
                None
            }
            [ASSET_REMOVED, bytes @ ..] => {
                let id = ids.get(&decode(bytes, version)?).ok_or_else(|| FORMAT.damaged())?;
                world.remove_asset(*id).err().map(|error| error.to_string())
            }
            [COMMAND, bytes @ ..] => {
                let mut command: Command = decode(bytes, version)?;
                command.rename_assets(|id| ids.get(&id).copied().unwrap_or(id));
                world.apply(command).err().map(|error| format!("a command was refused: {error}"))
            }
            [TICK, bytes @ ..] => {
                world.step();
                world.drain_all_events().for_each(drop);
                differing_parts(&world.gameplay, decode(bytes, version)?).filter(|_| compare)
            }
            _ => return Err(FORMAT.damaged()),
        };
        match fault {
            Some(what) if compare => return Ok((Some(Difference { tick, what }), refused)),
            Some(_) => refused += 1,
            None => {}
        }
    }
    Ok((None, refused))
}

fn differing_parts(gameplay: &Gameplay, (hash, parts): (u64, Vec<u16>)) -> Option<String> {
    (hash != gameplay.hash())
        .then(|| gameplay.differing_parts(parts.into_iter().map(u64::from), u16::MAX.into()))
}

#[test]
fn a_replay_names_the_first_tick_and_the_part_that_differ() {
    use crate::{BodyDef, BodyId, BodyKind, ShapeDef, Vec3};
    let mut world = World::recorded(Settings::default()).unwrap();
    world.add_body(BodyId(1), BodyDef::new(BodyKind::Pawn, ShapeDef::Ball(1.0))).unwrap();
    (0..5).for_each(|_| world.step());
    // The planted fault: a change that the recording does not hear of.
    let recorder = world.recorder.take();
    world.move_body(BodyId(1), Vec3::x()).unwrap();
    world.recorder = recorder;
    (0..5).for_each(|_| world.step());
    let difference = replay(&world.recording(0).unwrap()).unwrap().difference;
    assert_eq!(difference, Some(Difference { tick: 5, what: "bodies".into() }));
}

#[test]
fn a_recording_of_another_simulation_version_plays_its_commands_unchecked() {
    use crate::{BodyDef, BodyId, BodyKind, ShapeDef};
    let mut world = World::new(Settings::default()).unwrap();
    let mut recorder = Recorder { blocks: Vec::new(), tail: FORMAT.header(), chain: 0 };
    recorder.write(&entry(SETTINGS, &(0, world.settings())));
    recorder.write(&entry(TICK, &(1, [2; 7])));
    recorder.write(&entry(COMMAND, &Command::RemoveBody { body: BodyId(9) }));
    world.step();
    world.recorder = Some(recorder);
    world.add_body(BodyId(1), BodyDef::new(BodyKind::Dynamic { mass: 1.0 }, ShapeDef::Ball(1.0))).unwrap();
    world.step();
    let played = replay(&world.recording(0).unwrap()).unwrap();
    assert_eq!(
        (played.simulation_version, played.ticks, played.hash, played.refused, played.difference),
        (0, 2, world.hash(), 1, None)
    );
}

#[test]
fn a_command_of_a_later_version_asks_for_an_update() {
    let fault = |version: u32| {
        let mut recorder = Recorder { blocks: Vec::new(), tail: FORMAT.header(), chain: 0 };
        recorder.write(&entry(SETTINGS, &(version, Settings::default())));
        recorder.write(&entry(COMMAND, &"unheard_of"));
        replay(&recorder.bytes_from(0)).unwrap_err().to_string()
    };
    assert!(fault(SIMULATION_VERSION + 1).contains("update SDF"));
    assert!(fault(SIMULATION_VERSION).contains("damaged"));
}
