//! Buffer views that are compressed with meshopt.

use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::Value;

/// The count and stride of what `packed` describes. `None` if `bytes` cannot hold so much.
pub(super) fn layout(packed: &Value, bytes: &[u8]) -> Option<[usize; 2]> {
    let [count, stride] = ["count", "byteStride"].map(|name| usize::try_from(packed[name].as_u64()?).ok());
    // No mode packs tighter than this, so a false count cannot ask for much memory.
    (count?.checked_mul(stride?)? / 1024 <= bytes.len()).then_some([count?, stride?])
}

/// `None` if the data is damaged.
pub(super) fn unpack(packed: &Value, [count, stride]: [usize; 2], bytes: &[u8]) -> Option<Vec<u8>> {
    let mode = packed["mode"].as_str()?;
    if mode != "ATTRIBUTES" {
        let mut indices = vec![0u32; [2, 4].contains(&stride).then_some(count)?];
        match mode {
            "TRIANGLES" if count % 3 == 0 => indexcodec::decode_index_buffer(&mut indices, bytes).ok()?,
            "INDICES" => indexcodec::decode_index_sequence(&mut indices, bytes).ok()?,
            _ => return None,
        }
        return Some(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect());
    }
    let mut data = vec![0; (stride > 0 && stride <= 256 && stride % 4 == 0).then_some(count * stride)?];
    vertexcodec::decode_vertex_buffer(&mut data, count, stride, bytes).ok()?;
    macro_rules! filtered {
        ($kind:ty, $filter:path) => {{
            let mut words =
                Vec::from_iter(data.as_chunks().0.iter().map(|&word| <$kind>::from_le_bytes(word)));
            $filter(&mut words);
            Some(words.into_iter().flat_map(<$kind>::to_le_bytes).collect())
        }};
    }
    match (packed["filter"].as_str().unwrap_or("NONE"), stride) {
        ("NONE", _) => Some(data),
        ("OCTAHEDRAL", 4) => filtered!(i8, vertexfilter::decode_filter_oct8),
        ("OCTAHEDRAL", 8) => filtered!(i16, vertexfilter::decode_filter_oct16),
        ("QUATERNION", 8) => filtered!(i16, vertexfilter::decode_filter_quat),
        ("EXPONENTIAL", _) => filtered!(u32, vertexfilter::decode_filter_exp),
        ("COLOR", 4) => filtered!(u8, vertexfilter::decode_filter_color8),
        ("COLOR", 8) => filtered!(u16, vertexfilter::decode_filter_color16),
        _ => None,
    }
}
