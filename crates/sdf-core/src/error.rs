//! The one error type: a stable code, where the fault is, and what to do about it.

use std::fmt;

/// The result of any SDF call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of fault an [`Error`] reports. Codes keep their meaning between releases; messages may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// A file could not be read or written.
    File,
    /// Text is not JSON, or has a field that is unknown or of the wrong type.
    Syntax,
    /// A number is not finite or is out of range, or two values contradict each other.
    Value,
    /// The input is well formed, but is past a limit, or asks for something else that this version cannot do.
    Unsupported,
    /// An id names nothing in this world.
    UnknownId,
    /// An id is already taken in this world.
    DuplicateId,
    /// The command does not apply to the prop or body as it now is.
    WrongState,
    /// A mesh file is damaged or holds no usable triangles.
    Mesh,
    /// The bytes of a baked asset are damaged or of a newer format.
    Asset,
    /// The bytes of a save, recording, snapshot or update are damaged or of a newer format.
    Stored,
    /// A snapshot or an update is from another simulation version, or from a world that this one does not match.
    OutOfSync,
    /// A bake would overwrite a setup, or an output would replace a file of another kind.
    WouldOverwrite,
    /// The prop must simulate, has no usable simple collision, and generating it is switched off.
    CollisionNeeded,
    /// Simple collision could not be generated.
    CollisionFailed,
    /// One job of a batch met a fault in SDF itself.
    BatchJobFailed,
    /// A simulated setup's source has lost its simple collision, and the setup owns no hull to rebuild.
    CollisionLost,
    /// The folder has no manifest.
    ManifestMissing,
    /// The manifest cannot be understood.
    ManifestDamaged,
    /// The manifest was written by a later release.
    ManifestNewer,
    /// The manifest puts an output where a setup may not write.
    PathOutsideSetup,
    /// A change to a setup was not confirmed.
    NotConfirmed,
    /// Outputs were edited by hand, and replacing them was not confirmed.
    EditsNotConfirmed,
    /// An editor has unsaved changes to one of the setup's files.
    UnsavedChanges,
    /// One of the setup's outputs is gone.
    OutputMissing,
    /// The manifest must be adopted first.
    LegacyManifest,
    /// An output would overwrite a file that the setup does not own.
    NotOwned,
    /// Another writer holds the setup's lock.
    SetupBusy,
    /// One of the setup's files was saved while it was being rebuilt.
    ChangedMeanwhile,
    /// What was written did not pass its check.
    WriteUnsound,
    /// There is no valid backup to restore.
    NoBackup,
    /// Adopting needs a manifest and its preset.
    AdoptIncomplete,
    /// Adopting was not confirmed.
    AdoptNotConfirmed,
    /// The outputs to adopt are missing, unusable or claimed twice.
    AdoptAmbiguous,
}

impl Code {
    /// The code as printed, such as `SDF-INPUT-002`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::File => "SDF-FILE-001",
            Self::Syntax => "SDF-INPUT-001",
            Self::Value => "SDF-INPUT-002",
            Self::Unsupported => "SDF-INPUT-003",
            Self::UnknownId => "SDF-WORLD-001",
            Self::DuplicateId => "SDF-WORLD-002",
            Self::WrongState => "SDF-WORLD-003",
            Self::Mesh => "SDF-MESH-001",
            Self::Asset => "SDF-ASSET-001",
            Self::Stored => "SDF-STORED-001",
            Self::OutOfSync => "SDF-NET-001",
            Self::WouldOverwrite => "SDF-AUTH-001",
            Self::CollisionNeeded => "SDF-AUTH-PHYS-001",
            Self::CollisionFailed => "SDF-AUTH-PHYS-002",
            Self::BatchJobFailed => "SDF-AUTH-002",
            Self::CollisionLost => "SDF-REGEN-013",
            Self::ManifestMissing => "SDF-MANIFEST-001",
            Self::ManifestDamaged => "SDF-MANIFEST-002",
            Self::ManifestNewer => "SDF-MANIFEST-003",
            Self::PathOutsideSetup => "SDF-MANIFEST-004",
            Self::NotConfirmed => "SDF-REGEN-001",
            Self::EditsNotConfirmed => "SDF-REGEN-002",
            Self::UnsavedChanges => "SDF-REGEN-003",
            Self::OutputMissing => "SDF-REGEN-004",
            Self::LegacyManifest => "SDF-REGEN-005",
            Self::NotOwned => "SDF-REGEN-006",
            Self::SetupBusy => "SDF-REGEN-007",
            Self::ChangedMeanwhile => "SDF-REGEN-008",
            Self::WriteUnsound => "SDF-REGEN-009",
            Self::NoBackup => "SDF-REGEN-010",
            Self::AdoptIncomplete => "SDF-REGEN-ADOPT-001",
            Self::AdoptNotConfirmed => "SDF-REGEN-ADOPT-002",
            Self::AdoptAmbiguous => "SDF-REGEN-ADOPT-003",
        }
    }

    /// Whether the input was understood, and the action was declined to protect something.
    pub fn is_refusal(self) -> bool {
        matches!(
            self,
            Self::WouldOverwrite
                | Self::CollisionNeeded
                | Self::CollisionFailed
                | Self::CollisionLost
                | Self::NotConfirmed
                | Self::EditsNotConfirmed
                | Self::UnsavedChanges
                | Self::OutputMissing
                | Self::LegacyManifest
                | Self::NotOwned
                | Self::SetupBusy
                | Self::ChangedMeanwhile
                | Self::NoBackup
                | Self::AdoptIncomplete
                | Self::AdoptNotConfirmed
                | Self::AdoptAmbiguous
        )
    }
}

/// A fault in the caller's input. The call that returned it changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    code: Code,
    file: Option<String>,
    line: Option<u32>,
    place: String,
    /// The faulty key of the object at `place`, as it is written.
    key: Option<Box<str>>,
    message: String,
}

impl Error {
    /// An error whose `message` gives the cause and, where there is one, the remedy.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, file: None, line: None, place: String::new(), key: None, message: message.into() }
    }

    /// A [`Code::Value`] error in the field named `place`.
    #[doc(hidden)]
    pub fn value(place: &str, message: impl Into<String>) -> Self {
        Self::new(Code::Value, message).at(place)
    }

    /// Says that the fault lies inside the field `outer`. A fault already traced to a file keeps its place.
    #[doc(hidden)]
    #[must_use]
    pub fn at(mut self, outer: impl fmt::Display) -> Self {
        let outer = outer.to_string();
        if self.file.is_none() && !outer.is_empty() {
            let joint = if self.place.is_empty() || self.place.starts_with('[') { "" } else { "." };
            self.place = format!("{outer}{joint}{}", self.place);
        }
        self
    }

    /// Says that the fault is this key of the object at the error's place, so that its line can be found.
    #[doc(hidden)]
    #[must_use]
    pub fn at_key(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    pub(crate) fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// Names the file that holds the fault, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// The same fault in the same place, under another code and in other words.
    #[doc(hidden)]
    #[must_use]
    pub fn recast(self, code: Code, reword: impl FnOnce(&str) -> String) -> Self {
        Self { code, message: reword(&self.message), ..self }
    }

    #[doc(hidden)]
    pub fn on_line(self, line: Option<u32>) -> Self {
        Self { line, ..self }
    }

    /// The kind of fault.
    pub fn code(&self) -> Code {
        self.code
    }

    /// The file that holds the fault, if it came from one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line of the text that holds the fault, counted from 1, if it is known.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// The path of the faulty field, such as `props[2].position`; empty if there is none.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// The cause and the remedy.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line) {
            (Some(file), Some(line)) => write!(out, "{file}:{line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        if !self.place.is_empty() {
            write!(out, "{}: ", self.place)?;
        }
        write!(out, "{} [{}]", self.message, self.code.as_str())
    }
}

impl std::error::Error for Error {}
