//! The C# bindings, in three files: public types, public methods, and the unsafe layer beneath them.
//!
//! A struct of plain numbers is shared with C. Any other has a native twin, and is copied to and from it, so that no
//! pointer ever reaches the user.

mod marshal;
mod methods;
mod native;
mod source;
mod types;

pub(crate) use methods::methods;
pub(crate) use native::native;
pub(crate) use types::types;
