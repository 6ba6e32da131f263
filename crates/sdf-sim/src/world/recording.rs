//! The format of a recording: a world's settings, assets and commands, with its hash after every tick.
//!
//! It only ever grows. A rollback is an entry that names the one from which play goes on, and the reader leaves out
//! what that abandoned.
//!
//! Entries are CBOR, which names its fields, so that commands and profiles can gain fields and old files still open.

use std::ops::Range;
use std::sync::Arc;

use sdf_core::{AssetId, Code, Error, Profile, Result};
use sdf_fracture::Asset;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::api::{Command, SIMULATION_VERSION, Settings};
use crate::collections::{Format, write_frame};
use crate::state::Gameplay;

/// What every recording starts with.
#[doc(hidden)]
pub const RECORDING_MAGIC: &str = "SDF_RECD";
const FORMAT: Format = Format { magic: RECORDING_MAGIC, version: 2, noun: "recording", transient: false };
/// It had no rollbacks.
const FIRST_FORMAT: Format = Format { version: 1, ..FORMAT };
/// Bytes are shared with copies of the world in blocks of about this many.
const BLOCK: usize = 4096;

/// A frame's first byte.
const SETTINGS: u8 = 0;
const GEOMETRY: u8 = 1;
const ASSET: u8 = 2;
const ASSET_REMOVED: u8 = 3;
const COMMAND: u8 = 4;
const TICK: u8 = 5;
const ROLLBACK: u8 = 6;

/// Writes a recording.
#[derive(Clone)]
pub(super) struct Recorder {
    blocks: Vec<Arc<[u8]>>,
    tail: Vec<u8>,
    chain: u64,
    /// How many frames it has, and how many bytes.
    frames: usize,
    length: usize,
    /// Whether any asset has been removed.
    pub(super) has_removals: bool,
}

impl Recorder {
    pub(super) fn new(settings: &Settings) -> Self {
        let tail = FORMAT.header();
        let mut recorder =
            Self { blocks: Vec::new(), length: tail.len(), tail, chain: 0, frames: 0, has_removals: false };
        recorder.write(&entry(SETTINGS, &(SIMULATION_VERSION, settings)));
        recorder
    }

    pub(super) fn write(&mut self, entry: &[u8]) {
        let before = self.tail.len();
        write_frame(&mut self.tail, &mut self.chain, entry);
        self.frames += 1;
        self.length += self.tail.len() - before;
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
        self.has_removals = true;
    }

    /// To be written if the command succeeds.
    pub(super) fn entry_for(command: &Command) -> Vec<u8> {
        entry(COMMAND, command)
    }

    pub(super) fn tick(&mut self, gameplay: &Gameplay) {
        self.write(&entry(TICK, &hashes(gameplay)));
    }

    /// Notes that play goes on from where `earlier` ended.
    pub(super) fn go_back_to(&mut self, earlier: &Self) {
        // A frame ends in a hash of all up to there.
        let check = earlier.chain.to_le_bytes();
        if self.bytes_in(earlier.length - check.len()..earlier.length) == check {
            return self.write(&entry(ROLLBACK, &(earlier.frames as u64)));
        }
        // It is another world's. So all is taken back but the settings, and what led to it there is written here.
        self.write(&entry(ROLLBACK, &1));
        let bytes = earlier.bytes_from(0);
        let (reader, _) = Reader::open(&bytes).expect("a recorder writes what can be read");
        reader.frames.for_each(|frame| self.write(frame));
        self.has_removals |= earlier.has_removals;
    }

    pub(super) fn bytes_from(&self, start: usize) -> Vec<u8> {
        self.bytes_in(start..self.length)
    }

    fn bytes_in(&self, range: Range<usize>) -> Vec<u8> {
        // From the end, which is where a host and a rollback both look.
        let (mut parts, mut end) = (Vec::new(), self.length);
        for block in self.blocks.iter().map(|block| &block[..]).chain([&self.tail[..]]).rev() {
            if end <= range.start {
                break;
            }
            let start = end - block.len();
            parts.extend(
                block.get(range.start.saturating_sub(start)..range.end.min(end).saturating_sub(start)),
            );
            end = start;
        }
        parts.reverse();
        parts.concat()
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
    /// Those that rollbacks did not abandon, after the first.
    frames: std::vec::IntoIter<&'a [u8]>,
    /// Whether the bytes end within a frame.
    pub(super) is_cut_short: bool,
    /// That of the world that wrote it.
    pub(super) simulation_version: u32,
}

impl<'a> Reader<'a> {
    /// Also returns the settings of the world that wrote it.
    pub(super) fn open(bytes: &'a [u8]) -> Result<(Self, Settings)> {
        let format = if bytes.starts_with(&FIRST_FORMAT.header()) { &FIRST_FORMAT } else { &FORMAT };
        let (mut frames, mut all) = (format.open(bytes)?, Vec::new());
        while let Some(frame) = frames.next()? {
            all.push(frame);
        }
        let Some([SETTINGS, first @ ..]) = all.first() else { return Err(damaged()) };
        // The version is read alone first, so that settings that cannot be read can be put down to it.
        let (simulation_version, IgnoredAny) = decode(first, SIMULATION_VERSION)?;
        let (IgnoredAny, settings) = decode(first, simulation_version)?;
        let (is_cut_short, frames) = (!frames.is_at_end(), last_timeline(&all)?.into_iter());
        Ok((Self { frames, is_cut_short, simulation_version }, settings))
    }

    /// `None` at the end.
    pub(super) fn next(&mut self) -> Result<Option<Recorded>> {
        let version = self.simulation_version;
        // An asset is two frames: its geometry, and then its id and profile.
        let mut geometry = None;
        for frame in self.frames.by_ref() {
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
}

/// The frames that led to the last one, less the first; and those that add assets, which outlast rollbacks.
fn last_timeline<'a>(frames: &[&'a [u8]]) -> Result<Vec<&'a [u8]>> {
    // Walking backwards, the frames from `abandoned_from` on are those that the latest rollback seen took back.
    let (mut kept, mut abandoned_from) = (Vec::new(), frames.len());
    for (place, &frame) in frames.iter().enumerate().skip(1).rev() {
        match frame {
            [GEOMETRY | ASSET, ..] => kept.push(frame),
            _ if place >= abandoned_from => {}
            [ROLLBACK, bytes @ ..] => abandoned_from = decode(bytes, SIMULATION_VERSION)?,
            _ => kept.push(frame),
        }
    }
    kept.reverse();
    Ok(kept)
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
