//! The bytes that a host stores or sends. Each kind is a header, and then frames that check themselves.

use sdf_core::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use super::encoding::encode;

/// The most bytes in one frame, which is all of a save, a snapshot or an update.
const MAX_FRAME: u32 = 1 << 31;

/// One kind of file.
pub(crate) struct Format {
    /// The file starts with these eight letters, and then the version as a little-endian `u32`.
    pub(crate) magic: &'static str,
    pub(crate) version: u32,
    pub(crate) noun: &'static str,
    /// Whether its version is the simulation's, because it is sent and never stored.
    pub(crate) transient: bool,
}

impl Format {
    pub(crate) fn header(&self) -> Vec<u8> {
        [self.magic.as_bytes(), &self.version.to_le_bytes()].concat()
    }

    pub(crate) fn damaged(&self) -> Error {
        Error::new(Code::Stored, format!("the {} is damaged or cut short", self.noun))
    }

    /// A header and one frame.
    pub(crate) fn seal(&self, value: &impl Serialize) -> Vec<u8> {
        let mut bytes = self.header();
        write_frame(&mut bytes, &mut 0, &encode(value));
        bytes
    }

    pub(crate) fn unseal<'a, T: Deserialize<'a>>(&'a self, bytes: &'a [u8]) -> Result<T> {
        let mut frames = self.open(bytes)?;
        match frames.next()? {
            Some(payload) if frames.is_at_end() => postcard::from_bytes(payload).map_err(|_| self.damaged()),
            _ => Err(self.damaged()),
        }
    }

    /// The frames after the header.
    pub(crate) fn open<'a>(&'a self, bytes: &'a [u8]) -> Result<Frames<'a>> {
        let rest = bytes
            .strip_prefix(self.magic.as_bytes())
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
pub(crate) fn write_frame(out: &mut Vec<u8>, chain: &mut u64, payload: &[u8]) {
    let length = payload.len() as u32;
    *chain = xxh64(payload, *chain);
    for part in [&length.to_le_bytes()[..], &(!length).to_le_bytes(), payload, &chain.to_le_bytes()] {
        out.extend_from_slice(part);
    }
}

/// Reads a file's frames one by one.
pub(crate) struct Frames<'a> {
    format: &'a Format,
    rest: &'a [u8],
    chain: u64,
}

impl<'a> Frames<'a> {
    /// Whether no byte is left, not even a part of a frame.
    pub(crate) fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// `None` at the end, or where the bytes stop within a frame.
    pub(crate) fn next(&mut self) -> Result<Option<&'a [u8]>> {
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
        let Some((payload, after)) = body.split_at_checked(length as usize) else { return Ok(None) };
        let Some((check, rest)) = after.split_first_chunk() else { return Ok(None) };
        self.rest = rest;
        self.chain = xxh64(payload, self.chain);
        if self.chain == u64::from_le_bytes(*check) { Ok(Some(payload)) } else { Err(self.format.damaged()) }
    }
}
