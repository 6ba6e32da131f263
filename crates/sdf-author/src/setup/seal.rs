//! A checksum inside a GLB file, which tells one copied from another setup from one that was edited.

use serde_json::Value;

/// The key, in the file's `asset.extras`, of the BLAKE3 that the file has while the value is all zeros.
const KEY: &str = "sdf_seal";
const DIGITS: usize = 64;
/// The file's header, then the JSON chunk's.
const HEADERS: usize = 20;

/// A GLB file's JSON, and the chunks that follow it.
pub fn split(glb: &[u8]) -> Option<(Value, &[u8])> {
    let length_at = |offset: usize| Some(u32::from_le_bytes(*glb.get(offset..)?.first_chunk()?) as usize);
    let (text, rest) = glb.get(HEADERS..length_at(8)?)?.split_at_checked(length_at(12)?)?;
    let json: Value = serde_json::from_slice(text).ok()?;
    (glb.starts_with(b"glTF") && json["asset"].is_object()).then_some((json, rest))
}

pub fn sealed(glb: Vec<u8>) -> Vec<u8> {
    let Some((mut json, rest)) = split(&glb) else { return glb };
    json["asset"]["extras"][KEY] = "0".repeat(DIGITS).into();
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, chunk] =
        [HEADERS + text.len() + rest.len(), text.len()].map(|size| (size as u32).to_le_bytes());
    let mut glb = [&glb[..8], &whole, &chunk, b"JSON", &text, rest].concat();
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
