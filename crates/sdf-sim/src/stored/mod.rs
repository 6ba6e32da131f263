//! The bytes that a host stores or sends. Each kind is a header, and then frames that check themselves.

mod network;
mod recording;
mod save;

use sdf_core::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

pub use network::SIMULATION_VERSION;
pub(crate) use network::{Joining, Place, Update};
pub(crate) use recording::Recorder;
pub use recording::{Difference, Replay, replay};
pub(crate) use save::{Damage, SavedProp};
pub use save::{Keep, LoadReport, Save};

/// The most bytes in one frame, which is all of a save, a snapshot or an update.
const MAX_FRAME: u32 = 1 << 31;

/// One kind of file.
struct Format {
    /// The file starts with this, and then the version as a little-endian `u32`.
    magic: &'static [u8; 8],
    version: u32,
    noun: &'static str,
    /// Whether its version is the simulation's, because it is sent and never stored.
    transient: bool,
}

impl Format {
    fn header(&self) -> Vec<u8> {
        [self.magic.as_slice(), &self.version.to_le_bytes()].concat()
    }

    fn damaged(&self) -> Error {
        Error::new(Code::Stored, format!("the {} is damaged or cut short", self.noun))
    }

    /// A header and one frame.
    fn seal(&self, value: &impl Serialize) -> Vec<u8> {
        let mut bytes = self.header();
        write_frame(&mut bytes, &mut 0, &crate::ledger::encode(value));
        bytes
    }

    fn unseal<'a, T: Deserialize<'a>>(&'a self, bytes: &'a [u8]) -> Result<T> {
        let mut frames = self.open(bytes)?;
        let payload = frames.next()?.filter(|_| frames.rest.is_empty());
        payload.and_then(|payload| postcard::from_bytes(payload).ok()).ok_or_else(|| self.damaged())
    }

    /// The frames after the header.
    fn open<'a>(&'a self, bytes: &'a [u8]) -> Result<Frames<'a>> {
        let rest = bytes
            .strip_prefix(self.magic)
            .ok_or_else(|| Error::new(Code::Stored, format!("this is not an SDF {}", self.noun)))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(|| self.damaged())?;
        let version = u32::from_le_bytes(*version);
        if version != self.version && self.transient {
            let message = format!(
                "the {} is of simulation version {version} and this is {}; peers must run the same",
                self.noun, self.version
            );
            return Err(Error::new(Code::OutOfSync, message));
        }
        if version != self.version {
            return Err(Error::new(
                Code::Stored,
                format!(
                    "the {} has format {version} and this version reads {}; update SDF",
                    self.noun, self.version
                ),
            ));
        }
        Ok(Frames { format: self, rest, chain: 0 })
    }
}

/// Appends a frame: its length, that length inverted, its bytes, and their hash. `chain` ties it to those before it.
///
/// The length is checked apart, so that a damaged one is not taken for a file that was cut short.
fn write_frame(out: &mut Vec<u8>, chain: &mut u64, payload: &[u8]) {
    let length = payload.len() as u32;
    *chain = xxh64(payload, *chain);
    for part in [&length.to_le_bytes()[..], &(!length).to_le_bytes(), payload, &chain.to_le_bytes()] {
        out.extend_from_slice(part);
    }
}

struct Frames<'a> {
    format: &'a Format,
    rest: &'a [u8],
    chain: u64,
}

impl<'a> Frames<'a> {
    /// `None` at the end, or where the bytes stop within a frame.
    fn next(&mut self) -> Result<Option<&'a [u8]>> {
        let Some((head, body)) = self.rest.split_first_chunk::<8>() else { return Ok(None) };
        let head = u64::from_le_bytes(*head);
        let length = head as u32;
        if (head >> 32) as u32 != !length {
            return Err(self.format.damaged());
        }
        if length > MAX_FRAME {
            let message =
                format!("the {} has a block of {length} bytes, and the limit is 2 GiB", self.format.noun);
            return Err(Error::new(Code::Stored, message));
        }
        let parts = body
            .split_at_checked(length as usize)
            .and_then(|(payload, after)| Some((payload, after.split_first_chunk()?)));
        let Some((payload, (check, rest))) = parts else { return Ok(None) };
        (self.rest, self.chain) = (rest, xxh64(payload, self.chain));
        if self.chain == u64::from_le_bytes(*check) { Ok(Some(payload)) } else { Err(self.format.damaged()) }
    }
}
