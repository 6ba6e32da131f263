//! Unions, differences and rebuilds of solids, by manifold-rust, keeping each triangle's origin.

use std::collections::BTreeMap;

use manifold_rust::linalg::Vec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{self, BooleanEngine, MeshGL64, OpType, WindingRule};

use crate::parallel::map_each;
use crate::{DisjointSets, Extent, Origin, Point, Solid};

/// How far points are shaken when a surface is refused for its zero-area triangles, as a share of its diagonal.
const SHAKE: f64 = 1.0e-10;

/// Numbers origins for the round trip: skin triangles evenly, the rest oddly.
#[derive(Default)]
struct Labels {
    others: Vec<Origin>,
    cuts: BTreeMap<(u32, [u32; 3]), u64>,
}

impl Labels {
    const FILL: u64 = 1;

    fn label(&mut self, origin: Origin) -> u64 {
        match origin {
            Origin::Skin(triangle) => 2 * u64::from(triangle),
            Origin::Fill => Self::FILL,
            Origin::Cut { wall, normal } => {
                *self.cuts.entry((wall, normal.map(f32::to_bits).into())).or_insert_with(|| {
                    self.others.push(origin);
                    2 * self.others.len() as u64 + 1
                })
            }
        }
    }

    fn origin(&self, label: i32) -> Origin {
        match u32::try_from(label) {
            Ok(even) if even % 2 == 0 => Origin::Skin(even / 2),
            Ok(odd) if odd > 1 => self.others.get(odd as usize / 2 - 1).copied().unwrap_or(Origin::Fill),
            _ => Origin::Fill,
        }
    }

    fn import(&mut self, solid: &Solid) -> Option<Manifold> {
        let mut mesh = MeshGL64 {
            num_prop: 3,
            vert_properties: solid.points.iter().flatten().copied().collect(),
            tri_verts: solid.triangles.as_flattened().iter().map(|&corner| corner.into()).collect(),
            face_id: solid.origins.iter().map(|&origin| self.label(origin)).collect(),
            ..MeshGL64::default()
        };
        valid(Manifold::from_mesh_gl64_robust(&mesh)).or_else(|| {
            // On non-manifold input it drops zero-area triangles, and then finds the surface open.
            let reach = SHAKE * solid.extent().diagonal();
            for (index, coordinate) in (1u64..).zip(&mut mesh.vert_properties) {
                // A hash of the index, so that the shake is the same every time.
                let noise = (index * index).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
                *coordinate += reach * (noise as f64 / (1 << 24) as f64 - 0.5);
            }
            valid(Manifold::from_mesh_gl64_robust(&mesh))
        })
    }

    /// Reads the inner mesh, whose order, unlike the export's, does not depend on a global counter.
    fn export(&self, manifold: Manifold) -> Option<Solid> {
        let mesh = valid(manifold)?.into_impl();
        let count = mesh.halfedge.len() / 3;
        let sources = &mesh.mesh_relation.tri_ref;
        let origin = |triangle: usize| {
            sources.get(triangle).map_or(Origin::Fill, |source| self.origin(source.face_id))
        };
        let solid = Solid {
            points: mesh.vert_pos.iter().map(|point| Point::new(point.x, point.y, point.z)).collect(),
            triangles: mesh
                .halfedge
                .chunks_exact(3)
                .map(|edges| [0, 1, 2].map(|i| edges[i].start_vert as u32))
                .collect(),
            origins: (0..count).map(origin).collect(),
        };
        solid.is_closed().then_some(solid)
    }
}

/// No operand crosses itself, so the slow engine is needed only for edges that more than two triangles share.
fn apply(operation: OpType, a: &Manifold, b: &Manifold) -> Manifold {
    let is_soup = a.as_impl().is_soup || b.as_impl().is_soup;
    a.boolean_with_engine(b, operation, if is_soup { BooleanEngine::Robust } else { BooleanEngine::Exact })
}

fn valid(manifold: Manifold) -> Option<Manifold> {
    (manifold.status() == types::Error::NoError).then_some(manifold)
}

impl Solid {
    /// The space that the surface winds round at least once, with its self-intersections resolved.
    #[must_use]
    pub fn untangled(&self) -> Option<Self> {
        let mut labels = Labels::default();
        let manifold = labels.import(self)?;
        // The import moves a few edges of a mesh with slivers, so a clean one is kept as it came.
        if !manifold.as_impl().is_soup && !manifold.has_self_intersections() && self.shells().len() == 1 {
            return Some(if self.volume() > 0.0 { self.clone() } else { Self::default() });
        }
        labels.export(manifold.rebuild_solid(WindingRule::Positive))
    }

    /// What lies in this solid and not in `other`.
    #[must_use]
    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.combine(other, OpType::Subtract)
    }

    /// What lies in both.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        self.combine(other, OpType::Intersect)
    }

    fn combine(&self, other: &Self, operation: OpType) -> Option<Self> {
        let mut labels = Labels::default();
        let (a, b) = (labels.import(self)?, labels.import(other)?);
        labels.export(apply(operation, &a, &b))
    }

    /// What lies in any of the solids, none of which may cross itself. Only those that touch are worked on.
    pub fn union(solids: &[Self]) -> Option<Self> {
        let mut whole = Self::default();
        for united in map_each(&touching_groups(&Vec::from_iter(solids.iter().map(Self::extent))), |group| {
            unite(solids, group)
        }) {
            whole.append(&united?);
        }
        Some(whole)
    }

    /// The surface where `depth` is zero, round where it is positive, sampled every `spacing` metres.
    pub fn level_set(depth: impl Fn(&Point) -> f64 + Sync, extent: &Extent, spacing: f64) -> Option<Self> {
        let [min, max] = [extent.min, extent.max].map(|corner| Vec3::new(corner.x, corner.y, corner.z));
        let depth = |point: Vec3| depth(&Point::new(point.x, point.y, point.z));
        let surface = Manifold::level_set(depth, types::Box { min, max }, spacing);
        Labels::default().export(surface).map(Self::bare)
    }
}

/// The indices of the boxes, grouped by chains of those that overlap.
pub(crate) fn touching_groups(extents: &[Extent]) -> Vec<Vec<u32>> {
    // Sweep and prune: in order along X, a box can overlap only those that start before it ends.
    let mut order = Vec::from_iter(0..extents.len());
    order.sort_by(|&a, &b| extents[a].min.x.total_cmp(&extents[b].min.x));
    let mut sets = DisjointSets::new(extents.len());
    for (rank, &a) in order.iter().enumerate() {
        let within_reach = order[rank + 1..].iter().take_while(|&&b| extents[b].min.x <= extents[a].max.x);
        for &b in within_reach.filter(|&&b| extents[a].overlaps(&extents[b])) {
            sets.join(a as u32, b as u32);
        }
    }
    sets.group(0..extents.len() as u32)
}

fn unite(solids: &[Solid], group: &[u32]) -> Option<Solid> {
    if let [only] = group {
        return Some(solids[*only as usize].clone());
    }
    let mut labels = Labels::default();
    let operands = group.iter().map(|&member| &solids[member as usize]);
    let operands = operands.map(|solid| Some((solid.extent().centre(), labels.import(solid)?)));
    let united = unite_halves(&mut operands.collect::<Option<Vec<_>>>()?);
    labels.export(united)
}

/// Near neighbours are united first, which keeps the operands small.
fn unite_halves(operands: &mut [(Point, Manifold)]) -> Manifold {
    if let [(_, only)] = operands {
        return std::mem::take(only);
    }
    let axis = Extent::of(operands.iter().map(|(centre, _)| centre)).size().imax();
    operands.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = operands.split_at_mut(operands.len() / 2);
    apply(OpType::Add, &unite_halves(low), &unite_halves(high))
}
