//! The statements of OBJ and MTL files.

use sdf_core::text;

/// The text, with each line that ends in a backslash joined to the next.
///
/// Bytes that cannot be decoded are replaced: old exporters write names and comments in their own code page.
pub(super) fn statements(bytes: &[u8]) -> String {
    text::decode(bytes).text.replace("\\\r\n", " ").replace("\\\n", " ")
}
