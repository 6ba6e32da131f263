//! Loose pieces: how they leave a break, what they cost and when they go. `sdf-debris` moves them.
//!
//! It only reads gameplay, so things push debris and debris pushes nothing back.

mod backlog;
mod budgets;
mod changes;
mod disturbance;
mod fragment;
mod impacts;
mod launch;
mod pieces;
mod rank;
mod rollback;
mod scatter;
mod settling;
mod shown;
mod step;
mod store;
mod things;
mod turns;
mod viewers;

pub(crate) use store::Debris;
pub(crate) use viewers::Viewers;
