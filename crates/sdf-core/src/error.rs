//! The one error type: a stable code, where the fault is, and what to do about it.

use std::fmt;

/// The result of any SDF call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of fault an [`Error`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// A file could not be read or written.
    File,
    /// Text is not JSON, or has a field that is unknown or of the wrong type.
    Syntax,
    /// A number is not finite or is out of range, or two values contradict each other.
    Value,
    /// The input is well formed, but asks for something this version cannot do.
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
    /// A bake would overwrite an existing setup.
    SetupExists,
    /// The prop must simulate, has no usable simple collision, and generating it is switched off.
    CollisionNeeded,
    /// Simple collision could not be generated.
    CollisionFailed,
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
            Self::SetupExists => "SDF-AUTH-001",
            Self::CollisionNeeded => "SDF-AUTH-PHYS-001",
            Self::CollisionFailed => "SDF-AUTH-PHYS-002",
        }
    }
}

/// A fault in the caller's input. The call that returned it changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    code: Code,
    file: Option<String>,
    place: String,
    message: String,
}

impl Error {
    /// An error whose `message` gives the cause and, where there is one, the remedy.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, file: None, place: String::new(), message: message.into() }
    }

    /// A [`Code::Value`] error in the field named `place`.
    pub fn value(place: &str, message: impl Into<String>) -> Self {
        Self::new(Code::Value, message).at(place)
    }

    /// Says that the fault lies inside the field `outer`. A fault already traced to a file keeps its place.
    #[must_use]
    pub fn at(mut self, outer: impl fmt::Display) -> Self {
        let outer = outer.to_string();
        if self.file.is_none() && !outer.is_empty() {
            let joint = if self.place.is_empty() || self.place.starts_with('[') { "" } else { "." };
            self.place = format!("{outer}{joint}{}", self.place);
        }
        self
    }

    /// Names the file that holds the fault, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// The kind of fault.
    pub fn code(&self) -> Code {
        self.code
    }

    /// The file that holds the fault, if it came from one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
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
        for part in [self.file().unwrap_or(""), self.place()] {
            if !part.is_empty() {
                write!(out, "{part}: ")?;
            }
        }
        write!(out, "{} [{}]", self.message, self.code.as_str())
    }
}

impl std::error::Error for Error {}
