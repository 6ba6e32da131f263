//! Reads glTF accessors of any component type, strided or sparse, checking every bound.

use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use sdf_core::Result;

use super::buffers::Document;
use crate::import::error::{bad_mesh, missing};

/// An accessor without data is zeros, but for its sparse elements. Unless another is as long, it may have this many
/// elements for each of those, so that a few bytes cannot stand for millions.
const MAX_FILL: u64 = 16;

/// Where a run of elements lies.
struct Run {
    view: Index<View>,
    offset: u64,
    count: usize,
    component: ComponentType,
    width: usize,
}

impl Document<'_> {
    /// The accessor's elements; none if there is no accessor. A colour without alpha gets 1.
    pub(super) fn optional<const N: usize>(&self, index: Option<Index<Accessor>>) -> Result<Vec<[f32; N]>> {
        self.padded(index, 1.0)
    }

    /// The same, with `filler` as the fourth number of elements that have three.
    pub(super) fn padded<const N: usize>(
        &self,
        index: Option<Index<Accessor>>,
        filler: f32,
    ) -> Result<Vec<[f32; N]>> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let (numbers, width) = self.numbers(index)?;
        elements(&numbers, width, filler).map_err(|error| error.at(format!("accessors[{index}]")))
    }

    pub(super) fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>> {
        match self.numbers(index)? {
            (numbers, 1) => Ok(numbers.into_iter().map(|number| number as u32).collect()),
            _ => Err(bad_mesh("holds vectors where indices are needed").at(format!("accessors[{index}]"))),
        }
    }

    /// Every component in turn, and how many make an element.
    fn numbers(&self, index: Index<Accessor>) -> Result<(Vec<f64>, usize)> {
        let place = format!("accessors[{index}]");
        let fault = |message: &str| bad_mesh(message).at(&place);
        let accessor = self.root.get(index).ok_or_else(|| missing().at(&place))?;
        let (Valid(GenericComponentType(component)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(fault("has an unknown type"));
        };
        let (count, width) = (accessor.count.0.min(u32::MAX.into()) as usize, shape.multiplicity());
        let read = |run: Run| {
            self.run(&run)?.ok_or_else(|| fault("reaches past the end of its data; export the file again"))
        };
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let replaced = accessor.sparse.as_ref().map_or(0, |sparse| sparse.count.0.min(count as u64));
        let (mut targets, mut replacements) = (Vec::new(), Vec::new());
        if let Some(sparse) = &accessor.sparse {
            let Valid(IndexComponentType(index_type)) = sparse.indices.component_type else {
                return Err(fault("has an unknown type"));
            };
            let count = replaced as usize;
            let (indices, values) = (&sparse.indices, &sparse.values);
            targets = read(Run {
                view: indices.buffer_view,
                offset: indices.byte_offset.0,
                count,
                component: index_type,
                width: 1,
            })?;
            replacements = read(Run {
                view: values.buffer_view,
                offset: values.byte_offset.0,
                count,
                component,
                width,
            })?;
        }
        let mut numbers = match accessor.buffer_view {
            Some(view) => read(Run { view, offset, count, component, width })?,
            None if count <= self.longest.get() || count as u64 <= MAX_FILL * replaced.max(1) => {
                vec![0.0; count * width]
            }
            None => {
                return Err(fault(&format!(
                    "has {count} elements, and no data for most of them; export the file again"
                )));
            }
        };
        if accessor.buffer_view.is_some() {
            self.longest.set(self.longest.get().max(count));
        }
        for (target, value) in targets.into_iter().zip(replacements.chunks_exact(width)) {
            let element = numbers.chunks_exact_mut(width).nth(target as usize);
            element.ok_or_else(|| fault("replaces an element that does not exist"))?.copy_from_slice(value);
        }
        self.normalize(index, &mut numbers);
        Ok((numbers, width))
    }

    /// Scales whole numbers down to fractions, if the accessor says that they stand for those.
    pub(super) fn normalize(&self, index: Index<Accessor>, numbers: &mut [f64]) {
        let component = self
            .root
            .get(index)
            .filter(|accessor| accessor.normalized)
            .map(|accessor| &accessor.component_type);
        let full = match component {
            Some(Valid(GenericComponentType(ComponentType::I8))) => 127.0,
            Some(Valid(GenericComponentType(ComponentType::U8))) => 255.0,
            Some(Valid(GenericComponentType(ComponentType::I16))) => 32_767.0,
            Some(Valid(GenericComponentType(ComponentType::U16))) => 65_535.0,
            _ => return,
        };
        for number in numbers {
            *number = (*number / full).max(-1.0);
        }
    }

    /// `None` if the run does not fit in its view.
    fn run(&self, run: &Run) -> Result<Option<Vec<f64>>> {
        let bytes = self.view(run.view.value())?;
        let (size, element_size) = (run.component.size(), run.component.size() * run.width);
        let stride = self
            .root
            .get(run.view)
            .and_then(|view| view.byte_stride)
            .map_or(0, |stride| stride.0)
            .max(element_size);
        let bytes =
            usize::try_from(run.offset).ok().and_then(|offset| bytes.get(offset..)).unwrap_or_default();
        let elements = bytes.chunks(stride).take(run.count).filter_map(|element| element.get(..element_size));
        let number = |bytes: &[u8]| match (run.component, bytes) {
            (ComponentType::I8, &[byte]) => f64::from(byte as i8),
            (ComponentType::I16, &[low, high]) => i16::from_le_bytes([low, high]).into(),
            (ComponentType::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes.iter().rev().fold(0.0, |number, &byte| number * 256.0 + f64::from(byte)),
        };
        let numbers = Vec::from_iter(elements.flat_map(|element| element.chunks_exact(size).map(number)));
        Ok((numbers.len() == run.count * run.width).then_some(numbers))
    }
}

/// Groups numbers of which `width` make an element. Where four are needed and there are three, `filler` is the last.
pub(super) fn elements<const N: usize>(numbers: &[f64], width: usize, filler: f32) -> Result<Vec<[f32; N]>> {
    if width != N && (width, N) != (3, 4) {
        return Err(bad_mesh(format!("has {width} components where {N} are needed")));
    }
    let element =
        |parts: &[f64]| std::array::from_fn(|part| parts.get(part).map_or(filler, |&number| number as f32));
    Ok(numbers.chunks_exact(width).map(element).collect())
}
