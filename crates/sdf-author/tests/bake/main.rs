//! Baking, from the bytes of a mesh file to pieces.

mod choices;
mod costs;
mod cutting;
mod drawn;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod import;
mod kit;
mod looks;
mod naming;
mod obj;
mod parts;
mod patterns;
mod presets;
mod repair;
