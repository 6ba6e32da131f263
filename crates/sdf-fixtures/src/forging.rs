//! Takes stored and sent bytes apart, and gives altered ones true checksums, so that the checks behind those are reached.

use sdf_sim::{Result, Vec3, World};
use xxhash_rust::xxh64::xxh64;

/// The eight letters and the version.
pub const HEADER: usize = 12;

/// These payloads in frames, as `docs/formats.md` gives them, under the header of `like`.
pub fn seal<'a>(like: &[u8], payloads: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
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

/// The payloads of an undamaged file's frames.
pub fn payloads(file: &[u8]) -> Vec<&[u8]> {
    let (mut rest, mut payloads) = (&file[HEADER..], Vec::new());
    while let Some(length) = rest.first_chunk().map(|length| u32::from_le_bytes(*length) as usize) {
        payloads.push(&rest[8..8 + length]);
        rest = &rest[16 + length..];
    }
    payloads
}

/// A snapshot's payload ends in its physics, as a length and that many bytes. Returns what comes before that, and that.
pub fn split_physics(snapshot: &[u8]) -> (&[u8], &[u8]) {
    let payload = payloads(snapshot)[0];
    let runs_to_end = |&at: &usize| matches!(postcard::take_from_bytes::<&[u8]>(&payload[at..]), Ok((_, [])));
    payload.split_at((0..payload.len()).find(runs_to_end).expect("a snapshot has physics"))
}

/// Joins by an altered payload of the snapshot `like`, made to state the hash that its contents have.
pub fn join(world: &mut World, like: &[u8], payload: &[u8]) -> Result<()> {
    let hash = world.hash_after_joining(&seal(like, [payload]))?;
    // It starts with the shared settings, whether it is a client's, and the hash.
    let ((settings, from_client, _), rest) =
        postcard::take_from_bytes::<((u64, u32, Vec3, f32, u32), bool, u64)>(payload)
            .expect("it has just been read");
    let head = postcard::to_allocvec(&(settings, from_client, hash)).expect("numbers always encode");
    world.join(&seal(like, [&[&head, rest].concat()[..]]))
}
