//! Baking, from the bytes of a mesh file to pieces.

mod choices;
mod cutting;
mod gltf;
mod import;
mod kit;
mod looks;
mod patterns;
mod presets;
mod repair;
