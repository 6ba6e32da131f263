//! The statements of an OBJ file, gathered into lists of vertices and runs of faces.

use std::collections::BTreeMap;
use std::rc::Rc;

use sdf_core::{Error, Result};

use crate::import::error::bad_mesh;
use crate::import::limits::{DEPTH, Tally};
use crate::import::outline::{Lineage, Step};
use crate::import::text::{number, statements};

/// A vertex's colour is in 0 to 255 if any in the file is above this. Rounding can leave one a little over 1.
const MAX_UNIT_COLOUR: f32 = 1.5;

/// Indices from 0. Those that count back are resolved, but one may still lead past the end of its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Corner {
    pub(super) position: u32,
    pub(super) uv: Option<u32>,
    pub(super) normal: Option<u32>,
}

pub(super) struct Face {
    pub(super) line: u32,
    pub(super) corners: std::ops::Range<usize>,
    /// 0 is flat.
    pub(super) smoothing_group: u32,
}

/// Faces that follow each other in one material.
pub(super) struct Run {
    pub(super) material: Rc<str>,
    pub(super) faces: Vec<Face>,
}

/// Faces that follow each other under the same `o` and `g`.
pub(super) struct Object {
    name: String,
    groups: String,
    pub(super) runs: Vec<Run>,
}

#[derive(Default)]
pub(super) struct Geometry {
    pub(super) positions: Vec<[f32; 3]>,
    /// In sRGB from 0 to 1, for as many of the first positions as reach to the last that has one.
    pub(super) colours: Vec<Option<[f32; 4]>>,
    pub(super) uvs: Vec<[f32; 2]>,
    pub(super) normals: Vec<[f32; 3]>,
    pub(super) corners: Vec<Corner>,
    pub(super) objects: Vec<Object>,
    /// What follows each `mtllib`.
    pub(super) libraries: Vec<String>,
    pub(super) has_smoothing_groups: bool,
    /// Maya puts vertices in this.
    has_default_group: bool,
    pub(super) has_lines: bool,
    pub(super) has_curves: bool,
}

/// What applies to the next face.
#[derive(Default)]
struct State {
    object: String,
    groups: String,
    material: Rc<str>,
    smoothing_group: u32,
    /// Whether the next face starts an object, or a run.
    starts_object: bool,
    starts_run: bool,
    tally: Tally,
}

impl Geometry {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (mut geometry, mut state) = (Self::default(), State::default());
        let mut last_short_face = None;
        for statement in statements(text) {
            let (keyword, rest) = statement.parts();
            last_short_face =
                (keyword == "f" && rest.split_whitespace().nth(2).is_none()).then_some(statement.line);
            let read = geometry.statement(&keyword, rest, statement.line, &mut state);
            read.map_err(|error| error.on_line(Some(statement.line)))?;
        }
        if let Some(line) = last_short_face.filter(|_| !text.ends_with(char::is_whitespace)) {
            return Err(bad_mesh("the file ends in the middle of a face; copy or export it again")
                .on_line(Some(line)));
        }
        // Alpha is left out of the test, and scaled by its own value: files mix the two ranges.
        let in_bytes = geometry
            .colours
            .iter()
            .flatten()
            .flat_map(|colour| &colour[..3])
            .any(|&part| part > MAX_UNIT_COLOUR);
        for [red, green, blue, alpha] in geometry.colours.iter_mut().flatten() {
            let is_alpha_in_bytes = *alpha > MAX_UNIT_COLOUR;
            for (part, in_bytes) in
                [(red, in_bytes), (green, in_bytes), (blue, in_bytes), (alpha, is_alpha_in_bytes)]
            {
                *part = if part.is_nan() {
                    1.0
                } else {
                    (*part / if in_bytes { 255.0 } else { 1.0 }).clamp(0.0, 1.0)
                };
            }
        }
        Ok(geometry)
    }

    fn statement(&mut self, keyword: &str, rest: &str, line: u32, state: &mut State) -> Result<()> {
        let numbers = || Result::<Vec<f32>>::from_iter(rest.split_whitespace().take(7).map(number));
        match keyword {
            "v" => {
                state.tally.geometry(1, 0)?;
                self.push_position(&numbers()?)?;
            }
            // What a UV or a normal lacks is zero, so that the later ones keep their numbers.
            "vt" => self.uvs.push(padded(&numbers()?)),
            "vn" => self.normals.push(padded(&numbers()?)),
            "f" | "fo" => self.push_face(rest, line, state)?,
            "o" => {
                (state.object, state.groups, state.starts_object) = (rest.into(), String::new(), true);
                state.tally.parts(1, &[rest])?;
            }
            "g" => {
                let words = rest.split_whitespace();
                DEPTH.check(words.clone().count() as u64)?;
                state.tally.parts(1, &Vec::from_iter(words.chain([rest, &state.object])))?;
                self.has_default_group |= rest == "default";
                state.groups = rest.into();
            }
            "usemtl" => {
                state.starts_run |= *state.material != *rest;
                state.material = rest.into();
                state.tally.parts(1, &[rest, &state.object, &state.groups])?;
            }
            "s" => {
                state.smoothing_group = rest.parse().unwrap_or(rest.eq_ignore_ascii_case("on").into());
                self.has_smoothing_groups |= state.smoothing_group != 0;
            }
            "mtllib" => self.libraries.push(rest.into()),
            "l" | "p" => self.has_lines = true,
            "curv" | "surf" => self.has_curves = true,
            _ => {}
        }
        Ok(())
    }

    fn push_position(&mut self, numbers: &[f32]) -> Result<()> {
        let colour = match *numbers {
            // A fourth number is a weight, which only curves use.
            [_, _, _] | [_, _, _, _] => None,
            [_, _, _, red, green, blue] => Some([red, green, blue, 1.0]),
            [_, _, _, red, green, blue, alpha] => Some([red, green, blue, alpha]),
            _ => {
                let message = "a vertex must have x, y and z, and may have a weight or a colour";
                return Err(bad_mesh(format!("{message}, but this has {} numbers", numbers.len())));
            }
        };
        if colour.is_some() {
            self.colours.resize(self.positions.len(), None);
            self.colours.push(colour);
        }
        self.positions.push(padded(numbers));
        Ok(())
    }

    fn push_face(&mut self, rest: &str, line: u32, state: &mut State) -> Result<()> {
        let count = rest.split_whitespace().count();
        if count < 3 {
            self.has_lines = true;
            return Ok(());
        }
        state.tally.geometry(0, count as u64 - 2)?;
        let first = self.corners.len();
        for word in rest.split_whitespace() {
            let mut indices = word.split('/');
            let mut next = |count: usize| index(indices.next().unwrap_or(""), count);
            self.corners.push(Corner {
                position: next(self.positions.len())?.ok_or_else(unknown_vertex)?,
                uv: next(self.uvs.len())?,
                normal: next(self.normals.len())?,
            });
        }
        // Maya leaves a group for `g default` and comes back to it, with no face between.
        let is_new_group = self.objects.last().is_none_or(|object| object.groups != state.groups);
        if std::mem::take(&mut state.starts_object) || is_new_group {
            self.objects.push(Object {
                name: state.object.clone(),
                groups: state.groups.clone(),
                runs: Vec::new(),
            });
        }
        let runs = &mut self.objects.last_mut().expect("one was just added").runs;
        if std::mem::take(&mut state.starts_run) || runs.is_empty() {
            runs.push(Run { material: state.material.clone(), faces: Vec::new() });
        }
        let face = Face { line, corners: first..self.corners.len(), smoothing_group: state.smoothing_group };
        runs.last_mut().expect("one was just added").faces.push(face);
        Ok(())
    }

    /// The names that each object goes by: that of its `o`, and then those of its `g`.
    pub(super) fn lineages(&self) -> Vec<Lineage> {
        let mut members: BTreeMap<&str, usize> = BTreeMap::new();
        for word in self.objects.iter().flat_map(|object| object.groups.split_whitespace()) {
            *members.entry(word).or_default() += 1;
        }
        let words_of = |object: &'_ Object| {
            // Maya lists a mesh with its parents in either order. A parent has more members.
            let mut words = Vec::from_iter(object.groups.split_whitespace().map(str::to_owned));
            words.sort_by_key(|word| std::cmp::Reverse(members[word.as_str()]));
            words
        };
        let mut parents = BTreeMap::new();
        let is_tree = self.objects.iter().map(words_of).all(|words| {
            let mut pairs = [String::new()].into_iter().chain(words.clone()).zip(words);
            pairs.all(|(parent, word)| *parents.entry(word).or_insert_with(|| parent.clone()) == parent)
        });
        let lineage = |object: &Object| {
            let mut names = words_of(object);
            // Other programs mean one name with spaces in it, which then comes first.
            if names.len() > 1 {
                names.insert(
                    if self.has_default_group && is_tree { names.len() } else { 0 },
                    object.groups.clone(),
                );
            }
            let names = [&object.name].into_iter().chain(&names).filter(|name| !name.is_empty());
            names.map(|name| Step::named(name)).collect()
        };
        self.objects.iter().map(lineage).collect()
    }
}

fn padded<const N: usize>(numbers: &[f32]) -> [f32; N] {
    std::array::from_fn(|part| numbers.get(part).copied().unwrap_or(0.0))
}

/// The place that a face's number means, in a list that has `count` items so far. Some exporters write 0 for none.
fn index(word: &str, count: usize) -> Result<Option<u32>> {
    let written: i64 = if word.is_empty() { 0 } else { word.parse().map_err(|_| unknown_vertex())? };
    let place = match written {
        0 => return Ok(None),
        1.. => written - 1,
        _ => count as i64 + written,
    };
    place.try_into().map(Some).map_err(|_| unknown_vertex())
}

pub(super) fn unknown_vertex() -> Error {
    bad_mesh("a face uses a vertex, UV or normal that does not exist; the file may be cut short")
}
