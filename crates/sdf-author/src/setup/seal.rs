//! A checksum inside a GLB file, which tells one copied from another setup from one that was edited.

use serde_json::{Value, json};

use crate::GlbWriter;

/// The key, in the file's `asset.extras`, of the BLAKE3 that the file has while the value is all zeros.
const KEY: &str = "sdf_seal";
const DIGITS: usize = 64;
/// The file's header, then the JSON chunk's.
const HEADERS: usize = 20;

/// Whether the bytes are all of a GLB file, sealed or not.
pub fn is_whole(glb: &[u8]) -> bool {
    json_of(glb).is_some_and(|json| json["asset"].is_object())
}

/// `None` if the bytes are not all of a GLB file.
pub fn json_of(glb: &[u8]) -> Option<Value> {
    let length_at = |offset: usize| Some(u32::from_le_bytes(*glb.get(offset..)?.first_chunk()?) as usize);
    let chunk = glb.get(HEADERS..length_at(8)?)?.get(..length_at(12)?)?;
    serde_json::from_slice(chunk).ok().filter(|_| glb.starts_with(b"glTF"))
}

pub fn sealed(writer: GlbWriter) -> Vec<u8> {
    let mut glb = writer.finish_with_extras(Some(json!({ KEY: "0".repeat(DIGITS) })));
    stamp(&mut glb);
    glb
}

pub fn is_intact(glb: &[u8]) -> bool {
    let mut again = glb.to_vec();
    stamp(&mut again).is_some() && again == glb
}

/// `None` if the file has no place for a seal.
fn stamp(glb: &mut [u8]) -> Option<()> {
    let label = format!("\"{KEY}\":\"");
    let start = glb.windows(label.len()).position(|bytes| bytes == label.as_bytes())? + label.len();
    glb.get_mut(start..start + DIGITS)?.fill(b'0');
    let hash = blake3::hash(glb).to_hex();
    glb[start..start + DIGITS].copy_from_slice(hash.as_bytes());
    Some(())
}
