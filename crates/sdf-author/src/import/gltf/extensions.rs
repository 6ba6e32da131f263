//! The glTF extensions that are understood. A file that requires any other cannot be drawn as it is meant.

use sdf_core::{Code, Error, Result};
use serde_json::Value;

/// These refer to nothing but textures, so a material can take them into another file.
pub(super) const OF_MATERIALS: [&str; 13] = [
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_texture_transform",
];

const READ: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "MSFT_lod",
];

/// These change nothing in a prop at rest.
const HARMLESS: [&str; 6] = [
    "EXT_lights_ies",
    "EXT_lights_image_based",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_variants",
    "KHR_xmp_json_ld",
];

pub(super) fn check_required(json: &Value) -> Result<()> {
    let is_known =
        |name: &&str| [&OF_MATERIALS[..], &READ, &HARMLESS].iter().any(|known| known.contains(name));
    let required = json["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let unknown = Vec::from_iter(required.filter(|name| !is_known(name)));
    if unknown.is_empty() {
        return Ok(());
    }
    let message = format!("{} cannot be read; export the file without it", crate::source::listed(unknown));
    Err(Error::new(Code::Unsupported, message).at("extensionsRequired"))
}
