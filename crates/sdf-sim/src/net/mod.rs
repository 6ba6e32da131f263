//! Replication: the snapshot by which a peer joins, and what a server sends its clients. Transport is the host's.
//!
//! A server writes one log of entries: the changes that its rules decide, each after the exact motion of the objects
//! that it reads, and the exact motion of whatever comes to rest. Clients get that log in one of two ways.
//!
//! - An **update** is the log since the last one, and the exact motion of all else that has moved.
//! - A **connection** sends the log as a reliable stream within packets, and fills them up with rounded poses that are
//!   never sent again. The server's end is a feed, and the client's a receiver.

mod allowance;
mod client;
mod endpoint;
mod entry;
mod feed;
mod joining;
mod log;
mod packet;
mod playback;
mod playhead;
mod receiver;
mod sampler;
mod samples;
mod server;
mod stream;
mod tracks;
mod update;
mod wear;
mod welcome;

pub(crate) use client::Client;
pub(crate) use entry::{Audience, Stage};
pub(crate) use feed::Feed;
pub(crate) use joining::Joining;
pub(crate) use receiver::Receiver;
pub(crate) use server::Server;
pub(crate) use update::{Update, UpdateCursor};
