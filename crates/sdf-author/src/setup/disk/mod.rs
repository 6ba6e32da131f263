//! Changes a folder's files all together or not at all, with backups. Nothing here knows what the files mean.

mod backup;
mod journal;
mod layout;
mod links;
mod lock;
mod paths;
mod storage;
mod transaction;

pub(super) use backup::{Backup, backup_names};
pub(super) use journal::{Settled, is_being_replaced, is_disturbed, recover};
pub(super) use layout::Contents;
pub(super) use lock::Lock;
pub(super) use paths::{check_inside, is_plain, relative, resolve, same_place};
pub use storage::Storage;
pub(super) use storage::add_shared_file;
pub(super) use storage::{exists, read_if_there};
pub(super) use transaction::Transaction;
