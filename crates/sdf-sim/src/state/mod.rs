//! All that peers must agree on, and the only code that writes it.
//!
//! The fields of [`Gameplay`] are private to this folder. The folders below it read them through methods, and can
//! write them only in these ways:
//!
//! - [`Context::commit`], which applies a [`Change`]. Every rule goes through it.
//! - `stepping.rs`: the physics step and the count of ticks; and `weighing.rs`, what the step shows to rest on structures.
//! - `solving.rs`: the stress solver, by [`Context::solve_structures`]; and [`Context::take_unchecked`].
//! - `replica.rs`: the ticks and moves that a client is sent in place of those.
//! - `setup.rs`: assets, budgets, and putting a whole other state in this one's place.
//!
//! [`Context::keep_prototype`] also holds a prototype for a moment, which no hash and no rule can tell.

mod anchors;
mod assemblies;
mod breaking;
mod buildings;
pub(crate) mod change;
mod context;
pub(crate) mod fitting;
mod gameplay;
mod grip;
mod holding;
mod image;
mod joined_space;
mod journal;
mod ledger;
mod objects;
mod outbox;
mod panes;
mod physics_bodies;
pub(crate) mod probing;
mod prop;
mod recutting;
mod replica;
pub(crate) mod save;
mod settled;
mod setup;
mod sight;
mod snapshot;
mod solving;
mod stepping;
mod supports;
pub(crate) mod throwing;
mod vacancies;
mod validate;
mod waking;
mod weighing;

pub(crate) use anchors::{anchor, level_under};
pub(crate) use breaking::{Break, Chips, Crack, CrackCause, Wave};
pub(crate) use buildings::FIXING_REACH;
pub(crate) use change::Change;
pub(crate) use context::{Context, Observer};
pub(crate) use gameplay::Gameplay;
pub(crate) use image::{Image, Placement};
pub(crate) use journal::Journal;
pub(crate) use objects::{Fuse, Harm, Pressed, Section};
pub(crate) use outbox::{Bookmark, Outbox};
pub(crate) use prop::{Blame, Prop};
pub(crate) use sight::Sight;
pub(crate) use snapshot::PackedGameplay;
pub(crate) use solving::Overload;
pub(crate) use stepping::Consequence;
pub(crate) use weighing::{Pressure, Strained};
