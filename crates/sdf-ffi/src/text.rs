//! Text as it crosses into C, for both errors and results.

use std::ffi::c_char;

/// UTF-8 that ends in a zero. A name that is absent is null.
pub type Text = *const c_char;
