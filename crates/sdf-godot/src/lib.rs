//! SDF as a Godot add-on. `docs/godot.md` is its manual, and `addon/` has the half that is written in GDScript.
//!
//! Scripts see `Destructible3D`, `DestructionSpace`, `DestructionBake` and `DestructionSounds`. Their doc comments are
//! Godot's built-in help. They are thin: the state is in `game`, which is never borrowed while a script runs.

// Each of these imports only those above it.
mod convert;
mod report;
mod variants;

mod meshes;
mod solids;
mod subject;
mod wish;

mod bake;

mod drawing;

mod editor;
mod game;

mod space;

mod destructible;
mod sounds;

use godot::prelude::*;

struct Extension;

// SAFETY: this is the library's only entry point. A loader's thread only makes nodes and resources and sets their
// properties. All else happens on the main thread, once they are in the tree.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            bake::finish_jobs();
        }
    }
}
