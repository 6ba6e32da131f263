//! Replication: the snapshot by which a peer joins, and the updates that a server sends its clients.
//!
//! Transport is the host's.

mod client;
mod joining;
mod server;
mod update;

pub(crate) use client::{Client, take_in};
pub(crate) use joining::Joining;
pub(crate) use server::Server;
pub(crate) use update::{Update, UpdateCursor};
