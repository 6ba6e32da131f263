//! Changes a folder's files all together or not at all, with backups. Nothing here knows what the files mean.

mod backup;
mod journal;
mod lock;
mod paths;
mod storage;
mod transaction;

use std::collections::BTreeMap;

pub(super) use backup::{Backup, backup_names};
pub(super) use journal::{Settled, is_being_replaced, is_disturbed, recover};
pub(super) use lock::Lock;
pub(super) use paths::{check_inside, is_plain, relative, resolve, same_place};
pub use storage::Storage;
pub(super) use storage::{exists, read_if_there};
pub(super) use transaction::Transaction;

/// Files by their paths within a folder.
pub(super) type Contents = BTreeMap<String, Vec<u8>>;

/// Every name that SDF keeps for itself in a setup starts with this.
const RESERVED_PREFIX: &str = ".sdf-";
const LOCK: &str = ".sdf-lock";
const STAGING: &str = ".sdf-staging";
const BACKUPS: &str = ".sdf-backups";
