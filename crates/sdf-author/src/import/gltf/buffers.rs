//! A glTF file's JSON and the bytes that it points to: embedded, in data URIs, beside it, or meshopt-compressed.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use base64::Engine;
use gltf::json::Root;
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use sdf_core::{Code, Error, Result, json};
use serde_json::Value;

use super::{bad_mesh, missing};
use crate::Files;
use crate::files::beside;

/// The most that one compressed view may unpack to, in bytes.
const MAX_UNPACKED: usize = 1 << 30;

pub(super) struct Document<'a> {
    /// The whole file, for materials and extensions.
    pub(super) json: Value,
    /// Its geometry.
    pub(super) root: Root,
    path: &'a Path,
    files: &'a dyn Files,
    binary_chunk: Option<Cow<'a, [u8]>>,
    /// Each is loaded or unpacked when first used, so an unused one may be missing.
    buffers: Vec<OnceCell<Result<Vec<u8>>>>,
    unpacked_views: Vec<OnceCell<Option<Vec<u8>>>>,
}

impl<'a> Document<'a> {
    pub(super) fn open(bytes: &'a [u8], path: &'a Path, files: &'a dyn Files) -> Result<Self> {
        let (text, binary_chunk) =
            if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
        let json = json::parse(&text).map_err(|error| {
            bad_mesh(format!("this is not sound glTF: {}", error.message())).at(error.place())
        })?;
        if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
            return Err(Error::new(Code::Unsupported, "this is not glTF 2.0; export it again as that"));
        }
        let geometry = ["asset", "scene", "scenes", "nodes", "meshes", "accessors", "bufferViews"];
        let mut geometry = Value::Object(
            geometry.iter().filter_map(|&key| Some((key.into(), json.get(key)?.clone()))).collect(),
        );
        for scene in geometry
            .get_mut("scenes")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
        {
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
        let root: Root = serde_path_to_error::deserialize(geometry).map_err(|error| {
            bad_mesh(format!("this is not sound glTF: {}", error.inner())).at(error.path())
        })?;
        Ok(Self {
            buffers: vec![OnceCell::new(); json["buffers"].as_array().map_or(0, Vec::len)],
            unpacked_views: vec![OnceCell::new(); root.buffer_views.len()],
            json,
            root,
            path,
            files,
            binary_chunk,
        })
    }

    /// The bytes behind a URI. Only data URIs and files are ever read.
    pub(super) fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let decoded = data
                .split_once(";base64,")
                .and_then(|(_, text)| base64::prelude::BASE64_STANDARD.decode(text).ok());
            return decoded.ok_or_else(|| bad_mesh("its data URI is not sound base64"));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        // Windows would open `//host/share` over the network.
        if name.contains("://") || name.replace('\\', "/").starts_with("//") {
            return Err(Error::new(
                Code::Unsupported,
                format!("`{uri}` is not a local file; save it beside this one"),
            ));
        }
        self.files.read(&beside(self.path, &name))
    }

    fn slice(&self, view: &Value) -> Result<&[u8]> {
        let number = |name: &str| view[name].as_u64().and_then(|number| usize::try_from(number).ok());
        let index = number("buffer").unwrap_or(usize::MAX);
        let place = format!("buffers[{index}]");
        let loaded = self.buffers.get(index).ok_or_else(|| missing().at(&place))?;
        let buffer = match self.json["buffers"][index]["uri"].as_str() {
            Some(uri) => {
                loaded.get_or_init(|| self.fetch(uri)).as_deref().map_err(|error| error.clone().at(&place))?
            }
            None => self.binary_chunk.as_deref().unwrap_or_default(),
        };
        let slice = buffer
            .get(number("byteOffset").unwrap_or(0)..)
            .and_then(|rest| rest.get(..number("byteLength")?));
        slice.ok_or_else(|| bad_mesh("is cut short; export the file again").at(place))
    }

    /// The bytes of a buffer view.
    pub(super) fn view(&self, index: usize) -> Result<&[u8]> {
        let place = format!("bufferViews[{index}]");
        let unpacked = self.unpacked_views.get(index).ok_or_else(|| missing().at(&place))?;
        let view = &self.json["bufferViews"][index];
        let extensions = &view["extensions"];
        let Some(packed) =
            extensions.get("EXT_meshopt_compression").or(extensions.get("KHR_meshopt_compression"))
        else {
            return self.slice(view);
        };
        let bytes = self.slice(packed)?;
        unpacked
            .get_or_init(|| unpack(packed, bytes))
            .as_deref()
            .ok_or_else(|| bad_mesh("its meshopt data is damaged").at(place))
    }
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_glb(bytes: &[u8]) -> Result<Chunks<'_>> {
    let stated = bytes
        .get(8..)
        .and_then(|rest| rest.first_chunk())
        .map_or(usize::MAX, |length| u32::from_le_bytes(*length) as usize);
    // The parser subtracts the 12 bytes of the header without checking.
    let Some(bytes) = bytes.get(..stated).filter(|_| stated >= 12) else {
        return Err(bad_mesh(format!(
            "the file is cut short at {} bytes; export or copy it again",
            bytes.len()
        )));
    };
    let glb = gltf::Glb::from_slice(bytes)
        .map_err(|error| bad_mesh(format!("this is not a sound GLB file: {error}")))?;
    Ok((glb.json, glb.bin))
}

fn unpack(packed: &Value, bytes: &[u8]) -> Option<Vec<u8>> {
    let [count, stride] = ["count", "byteStride"].map(|name| usize::try_from(packed[name].as_u64()?).ok());
    let (count, stride) = (count?, stride?);
    // No mode packs tighter than this, so a false count cannot ask for much memory.
    let size =
        count.checked_mul(stride).filter(|&size| size <= MAX_UNPACKED && size / 1024 <= bytes.len())?;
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
    let mut data = vec![0; (stride > 0 && stride <= 256 && stride % 4 == 0).then_some(size)?];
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
