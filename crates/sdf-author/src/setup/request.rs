//! What a caller asks of a setup, and what came of it.

use std::path::PathBuf;

use serde::Serialize;

use super::Drift;
use crate::Baked;

/// The consents and options of a change to a setup. The default consents to nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SetupRequest {
    /// The user has agreed to the change. Baking and migrating do not ask for it.
    pub confirmed: bool,
    /// The second consent: outputs that were edited by hand may be replaced.
    pub replace_edits: bool,
    /// Hand edits to the profile are recorded in the manifest, and so kept from now on.
    pub keep_edits: bool,
    /// Outputs that are gone are written again, at the paths that they had.
    pub recreate_missing: bool,
    /// A setup without drift is not baked again, and baking it a second time is no error.
    pub skip_current: bool,
    /// Says what would be done, or why not, and does nothing. It needs no confirmation.
    pub dry_run: bool,
    /// The outcome has the bake even where none is needed, as in a dry run, so that the caller can show it.
    #[doc(hidden)]
    pub preview: bool,
    /// The files that the calling editor has unsaved changes to.
    pub unsaved: Vec<PathBuf>,
}

impl SetupRequest {
    /// With the first consent, and nothing else.
    pub fn confirmed() -> Self {
        Self { confirmed: true, ..Self::default() }
    }

    pub(super) fn writes(&self) -> bool {
        self.confirmed && !self.dry_run
    }

    pub(super) fn lacks_confirmation(&self) -> bool {
        !self.confirmed && !self.dry_run
    }
}

/// What was done to a setup, or in a dry run would be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// It is new.
    Baked,
    /// It was built again with the same choices.
    Regenerated,
    /// It was built again with other choices.
    Modified,
    /// Its outputs were taken as they are.
    Adopted,
    /// A backup was put back.
    Restored,
    /// It now simulates.
    Migrated,
    /// Migration left it, since it is meant to stand still.
    LeftStatic,
    /// There was nothing to change, and nothing was written.
    Current,
}

/// The result of a change to a setup.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What was done.
    pub action: Action,
    /// The drift that was found beforehand.
    pub drift: Vec<Drift>,
    /// The files that were written, by their paths in the setup.
    pub written: Vec<String>,
    /// The outputs that it no longer has.
    pub removed: Vec<String>,
    /// The folder that holds the setup as it was.
    pub backup: Option<PathBuf>,
    /// What was decided on the user's behalf, a sentence each.
    pub notes: Vec<String>,
    /// What was left out or looks doubtful, a sentence each.
    pub warnings: Vec<String>,
    /// The bake, if one was run.
    pub baked: Option<Baked>,
}

impl Outcome {
    pub(super) fn new(action: Action) -> Self {
        Self {
            action,
            drift: Vec::new(),
            written: Vec::new(),
            removed: Vec::new(),
            backup: None,
            notes: Vec::new(),
            warnings: Vec::new(),
            baked: None,
        }
    }
}
