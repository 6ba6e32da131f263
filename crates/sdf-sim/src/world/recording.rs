//! The format of a recording: a world's settings, assets and commands, with its hash after every tick.
//!
//! Entries are CBOR, which names its fields, so that commands and profiles can gain fields and old files still open.

use std::sync::Arc;

use sdf_core::{AssetId, Code, Error, Profile, Result};
use sdf_fracture::Asset;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::api::{Command, SIMULATION_VERSION, Settings};
use crate::collections::{Format, Frames, write_frame};
use crate::state::Gameplay;

/// What every recording starts with.
#[doc(hidden)]
pub const RECORDING_MAGIC: &str = "SDF_RECD";
const FORMAT: Format = Format { magic: RECORDING_MAGIC, version: 1, noun: "recording", transient: false };
/// Bytes are shared with copies of the world in blocks of about this many.
const BLOCK: usize = 4096;

/// A frame's first byte.
const SETTINGS: u8 = 0;
const GEOMETRY: u8 = 1;
const ASSET: u8 = 2;
const ASSET_REMOVED: u8 = 3;
const COMMAND: u8 = 4;
const TICK: u8 = 5;

/// Writes a recording.
#[derive(Clone)]
pub(super) struct Recorder {
    blocks: Vec<Arc<[u8]>>,
    tail: Vec<u8>,
    chain: u64,
}

impl Recorder {
    pub(super) fn new(settings: &Settings) -> Self {
        let mut recorder = Self { blocks: Vec::new(), tail: FORMAT.header(), chain: 0 };
        recorder.write(&entry(SETTINGS, &(SIMULATION_VERSION, settings)));
        recorder
    }

    pub(super) fn write(&mut self, entry: &[u8]) {
        write_frame(&mut self.tail, &mut self.chain, entry);
        if self.tail.len() >= BLOCK {
            self.blocks.push(std::mem::take(&mut self.tail).into());
        }
    }

    pub(super) fn asset(&mut self, id: AssetId, asset: &Asset, profile: &Profile) {
        self.write(&[&[GEOMETRY][..], &asset.to_bytes()].concat());
        self.write(&entry(ASSET, &(id, profile)));
    }

    pub(super) fn asset_removed(&mut self, id: AssetId) {
        self.write(&entry(ASSET_REMOVED, &id));
    }

    /// To be written if the command succeeds.
    pub(super) fn entry_for(command: &Command) -> Vec<u8> {
        entry(COMMAND, command)
    }

    pub(super) fn tick(&mut self, gameplay: &Gameplay) {
        self.write(&entry(TICK, &hashes(gameplay)));
    }

    pub(super) fn bytes_from(&self, mut start: usize) -> Vec<u8> {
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

/// One thing that was done to a recorded world.
pub(super) enum Recorded {
    /// With the id that it had then.
    AssetAdded(AssetId, Asset, Box<Profile>),
    AssetRemoved(AssetId),
    Command(Box<Command>),
    /// A step, with the hash after it and the low bits of each part's.
    Tick(u64, Vec<u16>),
}

/// Reads a recording.
pub(super) struct Reader<'a> {
    frames: Frames<'a>,
    /// That of the world that wrote it.
    pub(super) simulation_version: u32,
}

impl<'a> Reader<'a> {
    /// Also returns the settings of the world that wrote it.
    pub(super) fn open(bytes: &'a [u8]) -> Result<(Self, Settings)> {
        let mut frames = FORMAT.open(bytes)?;
        let Some([SETTINGS, first @ ..]) = frames.next()? else { return Err(FORMAT.damaged()) };
        // The version is read alone first, so that settings that cannot be read can be put down to it.
        let (simulation_version, IgnoredAny) = decode(first, SIMULATION_VERSION)?;
        let (IgnoredAny, settings) = decode(first, simulation_version)?;
        Ok((Self { frames, simulation_version }, settings))
    }

    /// `None` at the end, or where the bytes stop within an entry.
    pub(super) fn next(&mut self) -> Result<Option<Recorded>> {
        let version = self.simulation_version;
        // An asset is two frames: its geometry, and then its id and profile.
        let mut geometry = None;
        while let Some(frame) = self.frames.next()? {
            let recorded = match frame {
                [GEOMETRY, bytes @ ..] => {
                    geometry = Some(Asset::from_bytes(bytes)?);
                    continue;
                }
                [ASSET, bytes @ ..] => {
                    let (id, profile) = decode(bytes, version)?;
                    Recorded::AssetAdded(id, geometry.ok_or_else(damaged)?, profile)
                }
                [ASSET_REMOVED, bytes @ ..] => Recorded::AssetRemoved(decode(bytes, version)?),
                [COMMAND, bytes @ ..] => Recorded::Command(decode(bytes, version)?),
                [TICK, bytes @ ..] => {
                    let (hash, parts) = decode(bytes, version)?;
                    Recorded::Tick(hash, parts)
                }
                _ => return Err(damaged()),
            };
            return Ok(Some(recorded));
        }
        Ok(None)
    }

    /// Whether no byte is left unread.
    pub(super) fn is_at_end(&self) -> bool {
        self.frames.is_at_end()
    }
}

pub(super) fn damaged() -> Error {
    FORMAT.damaged()
}

/// `version` is the simulation's that wrote the entry. A later one may have commands and values that this one lacks.
fn decode<T: DeserializeOwned>(bytes: &[u8], version: u32) -> Result<T> {
    ciborium::from_reader(bytes).map_err(|_| {
        if version <= SIMULATION_VERSION {
            return damaged();
        }
        let message = format!(
            "the recording is of simulation version {version} and this is {SIMULATION_VERSION}; update SDF"
        );
        Error::new(Code::Stored, message)
    })
}
