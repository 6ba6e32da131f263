//! STL, binary or text.

use std::io::Cursor;

use nalgebra::Matrix4;
use sdf_core::Result;
use sdf_fracture::Mesh;

use super::builder::{Builder, Placement};
use super::error::bad_mesh;
use super::limits::TRIANGLES;
use super::shading::Creases;

const HEADER: usize = 80;
const BYTES_PER_TRIANGLE: u64 = 50;

pub(super) fn read(mut bytes: Vec<u8>, builder: &mut Builder) -> Result<()> {
    let cut_short = || bad_mesh("the file is cut short or is not STL; export it again");
    let count = bytes
        .get(HEADER..)
        .and_then(|rest| rest.first_chunk())
        .map(|count| u64::from(u32::from_le_bytes(*count)));
    // Only the length tells the two kinds apart: binary files may start with "solid" too.
    let fits =
        |&count: &u64| count > 0 && HEADER as u64 + 4 + count * BYTES_PER_TRIANGLE <= bytes.len() as u64;
    if let Some(count) = count.filter(fits) {
        TRIANGLES.check(count)?;
        bytes[..HEADER].fill(0);
    } else {
        // The parser wants exactly one solid, with a name, in lower case.
        let text = sdf_core::text::decode(&bytes).text.to_ascii_lowercase();
        TRIANGLES.check(text.matches("endfacet").count() as u64)?;
        let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
        lines.last().filter(|line| line.starts_with("endsolid")).ok_or_else(cut_short)?;
        let facets =
            lines.into_iter().filter(|line| !line.starts_with("solid") && !line.starts_with("endsolid"));
        bytes = format!("solid s\n{}\nendsolid s\n", Vec::from_iter(facets).join("\n")).into_bytes();
    }
    let stl = stl_io::read_stl(&mut Cursor::new(bytes))
        .map_err(|error| bad_mesh(format!("this is not valid STL: {error}")))?;
    let mut mesh = Mesh::default();
    mesh.positions = stl.vertices.iter().map(|vertex| vertex.0).collect();
    mesh.triangles = stl.faces.iter().map(|face| face.vertices.map(|vertex| vertex as u32)).collect();
    if !builder.wants(&[]) {
        return Ok(());
    }
    builder.add(mesh, &Placement { names: &[], matrix: Matrix4::identity() }, Creases::ByAngle)
}
