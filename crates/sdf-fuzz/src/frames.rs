//! The framing of saves, recordings, snapshots and updates, as docs/storage.md gives it.

use xxhash_rust::xxh64::xxh64;

/// The eight letters and the version.
const HEADER: usize = 12;

/// These payloads, sealed under the header of `like`.
pub(crate) fn seal<'a>(like: &[u8], payloads: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let (mut bytes, mut chain) = (like[..HEADER].to_vec(), 0);
    for payload in payloads {
        let length = payload.len() as u32;
        chain = xxh64(payload, chain);
        bytes.extend(
            [&length.to_le_bytes()[..], &(!length).to_le_bytes(), payload, &chain.to_le_bytes()].concat(),
        );
    }
    bytes
}

/// The payloads of a sound file.
pub(crate) fn payloads(file: &[u8]) -> Vec<&[u8]> {
    let (mut rest, mut payloads) = (&file[HEADER..], Vec::new());
    while let Some(length) = rest.first_chunk().map(|length| u32::from_le_bytes(*length) as usize) {
        payloads.push(&rest[8..8 + length]);
        rest = &rest[16 + length..];
    }
    payloads
}
