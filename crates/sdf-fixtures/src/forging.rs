//! Takes stored and sent bytes apart, and gives altered ones true checksums, so that the checks behind those are reached.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use sdf_sim::{Result, Vec3, World};
use siphasher::sip::SipHasher24;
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

/// A packet without its tag.
pub fn open_packet(packet: &[u8]) -> &[u8] {
    &packet[8..]
}

/// A packet of these contents, with the tag that its receiver expects if it has that `key`.
pub fn seal_packet(key: u64, is_for_client: bool, contents: &[u8]) -> Vec<u8> {
    let tag = SipHasher24::new_with_keys(key, (!is_for_client).into()).hash(contents);
    [&tag.to_le_bytes(), contents].concat()
}

/// What a server's packet has before its samples, as `docs/formats.md` gives it.
type Head = ([u8; 2], u64, u64, u32, (u64, Vec<[u32; 2]>), Vec<(u64, Vec<u8>)>, u64, Option<u64>);

fn split_head(packet: &[u8]) -> (Head, &[u8]) {
    postcard::take_from_bytes(open_packet(packet)).expect("the packet is a server's")
}

/// The one message that a server's packet holds, uncompressed: a welcome, or a batch of entries.
pub fn message_of(packet: &[u8]) -> Vec<u8> {
    let ((.., segments, _, _), _) = split_head(packet);
    let message: &[u8] = postcard::from_bytes(&segments[0].1).expect("the packet holds all of it");
    decompress_to_vec(message).expect("a server compresses its messages")
}

/// That packet with another message.
pub fn with_message(key: u64, packet: &[u8], message: &[u8]) -> Vec<u8> {
    let (mut head, samples) = split_head(packet);
    let (offset, bytes) =
        (head.5[0].0, postcard::to_allocvec(&compress_to_vec(message, 1)).expect("bytes always encode"));
    (head.7, head.5) = (Some(offset + bytes.len() as u64), vec![(offset, bytes)]);
    seal_packet(key, true, &[&postcard::to_allocvec(&head).expect("numbers always encode"), samples].concat())
}
