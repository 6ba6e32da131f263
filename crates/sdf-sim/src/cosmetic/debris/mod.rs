//! The debris world: loose pieces, the level, and proxies of the gameplay bodies near them.
//!
//! It only reads gameplay, so things push debris and debris pushes nothing back.

mod budgets;
mod changes;
mod disturbance;
mod fragment;
mod impacts;
mod launch;
mod pieces;
mod proxies;
mod rank;
mod rollback;
mod scatter;
mod settling;
mod shown;
mod squeeze;
mod step;
mod store;
mod throwing;

pub(crate) use fragment::{Fragment, piece_ids};
pub(crate) use store::Debris;
