//! What lies in a setup's folder.

use std::collections::BTreeMap;

/// Files by their paths within a folder.
pub type Contents = BTreeMap<String, Vec<u8>>;

/// Every name that SDF keeps for itself in a setup starts with this.
pub(super) const RESERVED_PREFIX: &str = ".sdf-";
pub(super) const LOCK: &str = ".sdf-lock";
pub(super) const STAGING: &str = ".sdf-staging";
pub(super) const BACKUPS: &str = ".sdf-backups";
