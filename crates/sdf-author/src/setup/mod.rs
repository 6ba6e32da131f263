//! A setup: the folder that one bake writes, and every way of changing it without losing work.

mod adopt;
mod batch;
mod changes;
mod disk;
mod drift;
mod fingerprint;
mod folder;
mod generate;
mod load;
mod manifest;
mod migrate;
mod outputs;
mod ownership;
mod publish;
mod reading;
mod recipe;
mod regenerate;
mod request;
mod restore;
mod seal;
mod search;
mod textures;
mod validate;

pub use batch::run_batch;
pub use changes::Changes;
pub use disk::Storage;
pub use drift::{Drift, DriftKind, DriftReport, Severity};
pub use folder::SetupFolder;
pub use load::Setup;
pub use request::{Action, Outcome, SetupRequest};
pub use search::{find_meshes, find_nodes, find_setups, find_skipped};

#[cfg(feature = "schema")]
pub(crate) use manifest::Manifest;
