//! The WebAssembly half of the npm package `sdf-wasm`. Only the TypeScript in `js/` calls it.
//!
//! Commands, events and infos cross as JSON, so they are read and checked as scene files are. Poses, lines and meshes
//! cross as typed arrays.

mod asset;
mod bake;
mod boundary;
mod geometry;
mod network;
mod poses;
mod profiles;
mod queries;
mod scene;
mod storing;
mod world;
