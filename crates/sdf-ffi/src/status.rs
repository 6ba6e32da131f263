//! Status codes, the last error, and the guard that keeps panics from crossing into C.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sdf_sim::Code;

use crate::Text;

/// What a call came to. One that fails changes nothing, and zeroes its result; `sdf_last_error` says why.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok = 0,
    /// A pointer is null or misaligned, a `struct_size` or an enum is wrong, or text is not UTF-8.
    Argument = 1,
    /// A handle is zero, destroyed or of another type.
    Handle = 2,
    /// Text is not JSON, or has a field that is unknown or of the wrong type.
    Syntax = 3,
    /// A number is not finite or is out of range. The message gives it in glTF's axes and SI units.
    Value = 4,
    /// This version or build cannot do it.
    Unsupported = 5,
    /// An id names nothing in this world.
    UnknownId = 6,
    /// An id is already taken in this world.
    DuplicateId = 7,
    /// The call does not apply to the thing as it now is.
    WrongState = 8,
    /// A mesh is damaged or has no usable triangles.
    Mesh = 9,
    /// The bytes of an asset are damaged or of a newer format.
    Asset = 10,
    /// The bytes of a save, a recording, a snapshot or an update are damaged or of another format.
    Stored = 11,
    /// A snapshot or an update is of another simulation version, or does not follow from this world. Join again.
    OutOfSync = 12,
    /// Any other refusal.
    Refused = 13,
    /// A fault in SDF itself. The handle that met it can only be destroyed.
    Internal = 14,
}

#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) status: Status,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(crate) fn argument(place: &str, what: impl std::fmt::Display) -> Self {
        Self::new(Status::Argument, format!("{place}: {what}"))
    }
}

impl From<sdf_sim::Error> for Fault {
    fn from(error: sdf_sim::Error) -> Self {
        let status = match error.code() {
            Code::Syntax => Status::Syntax,
            Code::Value => Status::Value,
            Code::Unsupported => Status::Unsupported,
            Code::UnknownId => Status::UnknownId,
            Code::DuplicateId => Status::DuplicateId,
            Code::WrongState => Status::WrongState,
            Code::Mesh => Status::Mesh,
            Code::Asset => Status::Asset,
            Code::Stored => Status::Stored,
            Code::OutOfSync => Status::OutOfSync,
            _ => Status::Refused,
        };
        Self::new(status, error.to_string())
    }
}

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    // A plain array needs no destructor, which would keep an editor from unloading the library.
    static LAST_ERROR: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Runs the work of a call, and turns a fault or a panic into a status.
pub(crate) fn guard(work: impl FnOnce() -> Result<()>) -> Status {
    let fault = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return Status::Ok,
        Ok(Err(fault)) => fault,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Fault::new(Status::Internal, format!("a fault in SDF itself; please report it: {text}"))
        }
    };
    let (mut bytes, length) = ([0; MESSAGE_BYTES], fault.message.floor_char_boundary(MESSAGE_BYTES - 1));
    bytes[..length].copy_from_slice(&fault.message.as_bytes()[..length]);
    LAST_ERROR.set(bytes);
    fault.status
}

/// Why this thread's latest failed call failed; empty before one has. Never null.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_last_error() -> Text {
    LAST_ERROR.with(|bytes| bytes.as_ptr().cast_const().cast())
}

/// The library's version, as major * 1,000,000 + minor * 1,000 + patch. It should be `SDF_VERSION` or more.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_version() -> u32 {
    [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")]
        .iter()
        .fold(0, |version, part| version * 1000 + part.parse().unwrap_or(0))
}

#[test]
fn a_long_message_is_cut_between_characters() {
    assert_eq!(guard(|| Err(Fault::new(Status::Value, "é".repeat(MESSAGE_BYTES)))), Status::Value);
    assert_eq!(unsafe { crate::memory::text("", sdf_last_error()) }.unwrap(), "é".repeat(511));
}
