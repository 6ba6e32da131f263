//! Divides a prop's skin into regions that look alike, so that its parts have names even under one atlas.
//!
//! An artist unwraps each material's faces apart from the others'. So the islands of the UVs are never divided, and
//! those of about one colour are gathered.

use std::collections::BTreeMap;

use sdf_fracture::{DisjointSets, Mesh};

use super::swatch::{Swatch, swatches};
use super::words::{Substance, tell_apart};
use crate::Source;

/// More could not be told apart in a picture. Further islands join the region that they are most like.
const MAX_REGIONS_IN_A_MATERIAL: usize = 8;

/// Skin of one material and about one colour.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub(crate) slot: u32,
    pub(crate) swatch: Swatch,
    /// What the name of its material or its node says that it is, and by which word.
    pub(crate) named: Option<(Substance, String)>,
    pub(crate) triangles: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Regions {
    /// The largest first.
    pub(crate) all: Vec<Region>,
    /// For each triangle, its place in `all`.
    pub(crate) of: Vec<u32>,
}

impl Regions {
    pub(crate) fn of(source: &Source) -> Self {
        let (mesh, swatches, names) = (&source.mesh, swatches(source), Names::of(source));
        let mut islands = Vec::from_iter(uv_islands(source).into_iter().map(|triangles| {
            let mut swatch = Swatch::default();
            triangles.iter().for_each(|&triangle| swatch += swatches[triangle as usize]);
            Region {
                slot: mesh.slots[triangles[0] as usize],
                named: names.at(source, triangles[0]),
                swatch,
                triangles,
            }
        }));
        // With the largest first, each region is founded by an island that is sure of its colour.
        islands.sort_by(|a, b| b.swatch.area.total_cmp(&a.swatch.area));
        let mut by_kind: BTreeMap<_, Vec<Region>> = BTreeMap::new();
        for island in islands {
            let regions = by_kind
                .entry((island.slot, island.named.as_ref().map(|(substance, _)| *substance)))
                .or_default();
            let has_room = regions.len() < MAX_REGIONS_IN_A_MATERIAL && island.swatch.area > 0.0;
            let nearest = regions.iter_mut().map(|region| (region.swatch.distance(&island.swatch), region));
            match nearest.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((distance, region)) if distance < Swatch::ALIKE || !has_room => {
                    region.swatch += island.swatch;
                    region.triangles.extend(island.triangles);
                }
                _ => regions.push(island),
            }
        }
        let mut all = Vec::from_iter(by_kind.into_values().flatten());
        all.sort_by(|a, b| b.swatch.area.total_cmp(&a.swatch.area));
        let mut of = vec![0; mesh.triangles.len()];
        for (index, region) in (0..).zip(&all) {
            region.triangles.iter().for_each(|&triangle| of[triangle as usize] = index);
        }
        Self { all, of }
    }

    /// The name that chooses the region at this place.
    pub(crate) fn name(index: usize) -> String {
        format!("region{}", index + 1)
    }

    pub(crate) fn names(&self) -> Vec<String> {
        (0..self.all.len()).map(Self::name).collect()
    }

    pub(crate) fn area(&self) -> f64 {
        self.all.iter().map(|region| region.swatch.area).sum()
    }
}

/// What the source's names say.
struct Names {
    by_slot: BTreeMap<u32, Option<(Substance, String)>>,
    by_node: Vec<Option<(Substance, String)>>,
}

impl Names {
    fn of(source: &Source) -> Self {
        let slots = Vec::from_iter(source.mesh.sections().map(|(slot, _)| slot));
        let materials = Vec::from_iter(slots.iter().map(|&slot| source.materials[slot as usize].name()));
        let nodes = (0..source.nodes.len()).map(|node| source.own_name(node));
        Self {
            by_slot: slots.into_iter().zip(tell_apart(&materials)).collect(),
            by_node: tell_apart(&Vec::from_iter(nodes)),
        }
    }

    /// A material's name is the surer of the two.
    fn at(&self, source: &Source, triangle: u32) -> Option<(Substance, String)> {
        let by_node = &self.by_node[source.node_of[triangle as usize] as usize];
        self.by_slot[&source.mesh.slots[triangle as usize]].as_ref().or(by_node.as_ref()).cloned()
    }
}

/// The groups of triangles whose corners agree in place, UV, colour, node and material.
fn uv_islands(source: &Source) -> Vec<Vec<u32>> {
    let mesh = &source.mesh;
    linked(mesh, &Vec::from_iter(0..mesh.triangles.len() as u32), |triangle, vertex| {
        let colour = mesh.colours.get(vertex).copied().unwrap_or_default();
        (
            mesh.slots[triangle],
            source.node_of[triangle],
            mesh.uvs[vertex].map(f32::to_bits),
            colour.map(f32::to_bits),
        )
    })
}

/// The groups of these triangles that are joined by corners in one place with the same `key`, which is given the
/// index of a triangle and of its vertex.
pub(crate) fn linked<K: Ord>(
    mesh: &Mesh,
    triangles: &[u32],
    key: impl Fn(usize, usize) -> K,
) -> Vec<Vec<u32>> {
    let mut corners = Vec::with_capacity(3 * triangles.len());
    for (member, &triangle) in (0_u32..).zip(triangles) {
        for vertex in mesh.triangles[triangle as usize] {
            corners.push(((mesh.place(vertex), key(triangle as usize, vertex as usize)), member));
        }
    }
    corners.sort_unstable();
    let mut sets = DisjointSets::new(triangles.len());
    for pair in corners.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        sets.join(pair[0].1, pair[1].1);
    }
    let members = |group: Vec<u32>| group.into_iter().map(|member| triangles[member as usize]).collect();
    sets.group(0..triangles.len() as u32).into_iter().map(members).collect()
}
