//! Reads the properties that the library leaves as they were written.

/// A property of three numbers.
pub(super) fn triple(element: &ufbx::Element, name: &str) -> Option<sdf_fracture::Point> {
    let ufbx::Vec4 { x, y, z, .. } = ufbx::find_prop(&element.props, name)?.value_vec4;
    Some([x, y, z].into())
}
