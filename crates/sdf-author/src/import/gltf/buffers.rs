//! A glTF file's JSON and the bytes that it points to: embedded, in data URIs, beside it, or meshopt-compressed.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::Path;

use base64::Engine;
use gltf::json::Root;
use sdf_core::{Code, Error, Result, json};
use serde_json::Value;

use super::meshopt;
use crate::Files;
use crate::import::error::{bad_mesh, missing};
use crate::import::references::References;
use crate::import::uri::{decoded, locate};

pub(super) struct Document<'a> {
    /// The whole file, for materials and extensions.
    pub(super) json: Value,
    /// Its geometry.
    pub(super) root: Root,
    pub(super) path: &'a Path,
    pub(super) references: References<'a>,
    /// The most elements that an accessor with data has had so far.
    pub(super) longest: Cell<usize>,
    binary_chunk: Option<Cow<'a, [u8]>>,
    /// Each is loaded or unpacked when first used, so an unused one may be missing.
    buffers: Vec<OnceCell<Result<Vec<u8>>>>,
    unpacked_views: Vec<OnceCell<Result<Vec<u8>>>>,
}

impl<'a> Document<'a> {
    pub(super) fn open(bytes: &'a [u8], path: &'a Path, files: &'a dyn Files) -> Result<Self> {
        let (text, binary_chunk) =
            if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
        let json = json::parse(&text).map_err(|error| {
            let code = if error.code() == Code::Unsupported { Code::Unsupported } else { Code::Mesh };
            error.recast(code, |cause| format!("this is not valid glTF: {cause}"))
        })?;
        let is_too_new = json["asset"]["minVersion"].as_str().is_some_and(|version| version != "2.0");
        if is_too_new || !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
            return Err(Error::new(Code::Unsupported, "this is not glTF 2.0; export it again as that"));
        }
        let geometry = ["asset", "scene", "scenes", "nodes", "meshes", "skins", "accessors", "bufferViews"];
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
            bad_mesh(format!("this is not valid glTF: {}", error.inner())).at(error.path())
        })?;
        Ok(Self {
            buffers: vec![OnceCell::new(); json["buffers"].as_array().map_or(0, Vec::len)],
            unpacked_views: vec![OnceCell::new(); root.buffer_views.len()],
            json,
            root,
            path,
            references: References::new(files),
            longest: Cell::new(0),
            binary_chunk,
        })
    }

    /// The bytes behind a URI. Only data URIs and files are ever read.
    pub(super) fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let bytes = data
                .split_once(";base64,")
                .and_then(|(_, text)| base64::prelude::BASE64_STANDARD.decode(text).ok());
            return bytes.ok_or_else(|| bad_mesh("its data URI is not valid base64"));
        }
        self.references.read(&locate(self.path, &decoded(uri))?)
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
        let damaged = || bad_mesh("its meshopt data is damaged");
        let unpack = || {
            let layout = meshopt::layout(packed, bytes).ok_or_else(damaged)?;
            self.references.spend(layout[0] * layout[1])?;
            meshopt::unpack(packed, layout, bytes).ok_or_else(damaged)
        };
        unpacked.get_or_init(unpack).as_deref().map_err(|error| error.clone().at(place))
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
        .map_err(|error| bad_mesh(format!("this is not a valid GLB file: {error}")))?;
    Ok((glb.json, glb.bin))
}
