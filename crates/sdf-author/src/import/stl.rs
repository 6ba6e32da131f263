//! STL, binary or text. Its normals are passed over, since many exporters write zeros or NaN for them.

use std::collections::BTreeMap;

use nalgebra::Matrix4;
use sdf_core::{Error, Result};
use sdf_fracture::{Mesh, Vertex};

use super::builder::{Builder, NO_MATERIAL};
use super::error::bad_mesh;
use super::limits::{TRIANGLES, Tally};
use super::outline::Step;
use super::polygons::push_polygon;
use super::shading::Creases;
use super::text::{first_word, lines, number, text_of};

const HEADER: usize = 80;
/// A normal and three corners, and two spare bytes.
const BYTES_PER_TRIANGLE: usize = 50;

/// One body of the file.
#[derive(Default)]
struct Body {
    name: String,
    mesh: Mesh,
    /// The vertex at each position.
    known: BTreeMap<[u32; 3], u32>,
}

impl Body {
    fn push_facet(&mut self, corners: &[[f32; 3]]) -> Result<()> {
        let polygon = Vec::from_iter(corners.iter().map(|&position| {
            let add = || self.mesh.push(Vertex::new(position, [0.0; 3], [0.0; 2]));
            *self.known.entry(position.map(f32::to_bits)).or_insert_with(add)
        }));
        push_polygon(&mut self.mesh, &polygon, NO_MATERIAL)
    }
}

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let mut bodies = match binary_triangles(bytes) {
        Some(triangles) => {
            // Padding after the last triangle is common. Whole triangles there may or may not be meant.
            let surplus = &bytes[HEADER + 4 + triangles.as_flattened().len()..];
            if surplus.len().is_multiple_of(BYTES_PER_TRIANGLE)
                && surplus.iter().any(|&byte| byte != surplus[0])
            {
                let (stated, more) = (triangles.len(), surplus.len() / BYTES_PER_TRIANGLE);
                return Err(bad_mesh(format!(
                    "it states {stated} triangles, and holds {more} more; export it again"
                )));
            }
            vec![read_binary(triangles)?]
        }
        None => read_text(&text_of(bytes))?,
    };
    for index in builder.choose(bodies.iter().map(|body| vec![Step::named(&body.name)]).collect())? {
        builder.begin(index);
        builder.add(std::mem::take(&mut bodies[index].mesh), &|_| Matrix4::identity(), Creases::ByAngle)?;
    }
    Ok(())
}

fn cut_short() -> Error {
    bad_mesh("the file is cut short or is not STL; export it again")
}

/// `None` if it is not a whole binary file. Only the length tells: binary files may start with "solid" too.
fn binary_triangles(bytes: &[u8]) -> Option<&[[u8; BYTES_PER_TRIANGLE]]> {
    let (count, rest) = bytes.get(HEADER..)?.split_first_chunk()?;
    match (u32::from_le_bytes(*count), rest.as_chunks()) {
        // A program that writes as it goes cannot come back to fill in the count.
        (0, (triangles, [])) => Some(triangles),
        (0, _) => None,
        (count, (triangles, _)) => triangles.get(..count as usize),
    }
}

fn read_binary(triangles: &[[u8; BYTES_PER_TRIANGLE]]) -> Result<Body> {
    TRIANGLES.check(triangles.len() as u64)?;
    let mut body = Body::default();
    for (index, bytes) in triangles.iter().enumerate() {
        let numbers = bytes.as_chunks().0;
        let corners =
            [1, 2, 3].map(|corner| [0, 1, 2].map(|axis| f32::from_le_bytes(numbers[3 * corner + axis])));
        body.push_facet(&corners).map_err(|error| error.at(format!("triangles[{index}]")))?;
    }
    Ok(body)
}

fn read_text(text: &str) -> Result<Vec<Body>> {
    let mut reader = TextReader::default();
    for (number, line) in lines(text).filter(|(_, line)| !line.is_empty()) {
        reader.line(line).map_err(|error| error.on_line(Some(number)))?;
    }
    if reader.is_in_solid || reader.bodies.is_empty() { Err(cut_short()) } else { Ok(reader.bodies) }
}

#[derive(Default)]
struct TextReader {
    bodies: Vec<Body>,
    is_in_solid: bool,
    /// Of the facet that is being read.
    corners: Vec<[f32; 3]>,
    tally: Tally,
}

impl TextReader {
    fn line(&mut self, line: &str) -> Result<()> {
        let (keyword, name) = first_word(line);
        if keyword.eq_ignore_ascii_case("solid") && self.corners.is_empty() {
            self.tally.parts(1, &[name])?;
            self.bodies.push(Body { name: name.into(), ..Body::default() });
            self.is_in_solid = true;
            return Ok(());
        }
        // Words and not lines carry the meaning: some programs put a whole facet on one.
        let lower = line.to_ascii_lowercase();
        let mut words = lower.split_whitespace().take_while(|word| !word.starts_with(['#', ';']));
        while let Some(word) = words.next() {
            let body = self.bodies.last_mut().filter(|_| self.is_in_solid).ok_or_else(cut_short)?;
            let ended = if word == "end" { words.next() } else { word.strip_prefix("end") };
            match (word, ended) {
                ("vertex", _) => {
                    let mut coordinate = || number(words.next().ok_or_else(cut_short)?);
                    self.corners.push([coordinate()?, coordinate()?, coordinate()?]);
                }
                (_, Some("loop")) if self.corners.len() >= 3 => {
                    self.tally.geometry(0, self.corners.len() as u64 - 2)?;
                    body.push_facet(&std::mem::take(&mut self.corners))?;
                }
                (_, Some("facet")) if self.corners.is_empty() => {}
                (_, Some("solid")) if self.corners.is_empty() => {
                    self.is_in_solid = false;
                    break;
                }
                (_, Some(_)) => {
                    return Err(bad_mesh("a facet lacks a corner or its `endloop`; export the file again"));
                }
                // `facet`, its normal, `outer loop`, and the colours that some programs add.
                _ => {}
            }
        }
        Ok(())
    }
}
