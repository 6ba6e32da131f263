//! SDF as a C library. `cargo xtask generate` makes `include/sdf.h` and the C# bindings from these sources, comments
//! included.
//!
//! # Safety
//!
//! Every `unsafe` function here has one contract: a pointer that is not null points to as much memory as its type, its
//! count or its `struct_size` says, and text ends in a zero. All else is checked. That is why enums arrive as
//! `MaybeUninit` and truth values as [`Bool`]: C can put any number in them.
//!
//! # Changing the interface
//!
//! Programs built against an older header must keep working. So add functions and enum values, and change none. Add a
//! field only to a struct with a `struct_size`, past its old size with padding, and set its `FIRST_SIZE`; or in place of
//! `reserved` words; or at the end of an event's data.

#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "all share the one contract above")]

mod assets;
mod bake;
mod commands;
mod connections;
mod defs;
mod enums;
mod events;
mod geometry;
mod handles;
mod hits;
mod ids;
mod math;
mod memory;
mod network;
mod probes;
mod queries;
mod results;
mod settings;
mod sliding;
mod statistics;
mod status;
mod storage;
mod sync_test;
mod text;
mod world;

pub use {
    assets::*, bake::*, commands::*, connections::*, defs::*, enums::*, events::*, geometry::*, handles::*,
    hits::*, ids::*, math::*, memory::*, network::*, probes::*, queries::*, settings::*, sliding::*,
    statistics::*, status::*, storage::*, sync_test::*, text::*, world::*,
};
