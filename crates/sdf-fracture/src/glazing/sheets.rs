//! Divides the glass of a mesh into sheets.

use std::collections::BTreeMap;

use crate::{DisjointSets, Extent, Mesh};

/// Two surfaces are a sheet's front and back if their boxes differ by less than this share of the diagonal.
const SAME_BOX: f64 = 0.03;

/// Each triangle's corners, as the first vertex in the same place.
pub(super) fn welded(mesh: &Mesh, triangles: &[u32]) -> Vec<[u32; 3]> {
    let mut first = BTreeMap::new();
    // Adding zero turns -0 into 0.
    let mut weld = |vertex: u32| {
        *first.entry(mesh.positions[vertex as usize].map(|part| (part + 0.0).to_bits())).or_insert(vertex)
    };
    triangles.iter().map(|&triangle| mesh.triangles[triangle as usize].map(&mut weld)).collect()
}

/// The triangles of each sheet: those that are joined, and a front with the loose back right behind it.
pub(super) fn sheets(mesh: &Mesh, triangles: &[u32]) -> Vec<Vec<u32>> {
    let corners = welded(mesh, triangles);
    let mut sets = DisjointSets::new(mesh.positions.len());
    for &[a, b, c] in &corners {
        sets.join(a, b);
        sets.join(a, c);
    }
    let mut sheets: Vec<(Extent, Vec<u32>)> = Vec::new();
    for group in sets.group(corners.iter().map(|triangle| triangle[0])) {
        let members = Vec::from_iter(group.into_iter().map(|member| triangles[member as usize]));
        let extent = Extent::of(
            Vec::from_iter(members.iter().map(|&member| mesh.corners(member as usize))).as_flattened(),
        );
        let twin = |(other, _): &&mut (Extent, Vec<u32>)| {
            (other.min - extent.min).norm().max((other.max - extent.max).norm())
                < SAME_BOX * extent.diagonal()
        };
        match sheets.iter_mut().find(twin) {
            Some((_, front)) => front.extend(members),
            None => sheets.push((extent, members)),
        }
    }
    sheets.into_iter().map(|(_, members)| members).collect()
}
