//! Takes a patch of another material off a body that it is one surface with, and gives both a face where they met.
//!
//! No Boolean is used: the patch's own edges bound the new face, so the two fit exactly.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use sdf_fracture::{DisjointSets, Field, Origin, Point, Solid, area_vector, outlines, triangulate};

use super::sheets::corner_normals;
use super::weld::{missing_edges, sides};

/// How far below the skin a patch's back lies at its rim, as shares of the prop's diagonal. The next is for a thinner wall.
const DEPTHS: [f64; 3] = [0.004, 0.001, 0.00025];
/// A rim is flat if it is within this share of its own width of one plane.
const FLAT: f64 = 0.03;
/// Passes that draw a back tight across its rim.
const RELAXATIONS: usize = 200;
/// The same where each move is first tested, which is dear.
const CAREFUL_RELAXATIONS: usize = 12;
/// A solid is sound if untangling it changes its volume by no more than this share.
const FOLDED: f64 = 0.01;
/// How far above an uncovered face the skin beside it is looked for, in turn, as shares of the prop's diagonal.
const LOOK_HEIGHTS: [f64; 3] = [0.0, 0.02, 0.1];
/// Two faces are turned about the same way if their normals have this cosine.
const LEVEL_WITH: f64 = 0.5;
/// More patches than this are a pattern, and only the largest are parts.
const MAX_PATCHES: usize = 64;

/// Triangles that close a patch, on the body's points and then on `points` of their own.
struct Back {
    points: Vec<Point>,
    triangles: Vec<[u32; 3]>,
}

/// How a back is laid under its patch.
#[derive(Clone, Copy, PartialEq)]
enum Lay {
    /// Stretched across the rim, so that a raised strap comes off whole and leaves a flat board.
    Taut,
    /// As tight as it can be without leaving the body.
    Careful,
    /// Following the skin, as plating does.
    Parallel,
}

/// The body in the material `core`, and a solid for each patch of another that can be given a back.
///
/// `material_of` is asked about the source's triangles. `size` is the prop's diagonal.
pub(crate) fn peel(
    body: &Solid,
    core: u32,
    material_of: &dyn Fn(u32) -> u32,
    size: f64,
) -> Vec<(u32, Solid)> {
    let materials = Vec::from_iter(body.origins.iter().map(|origin| origin.skin().map_or(core, material_of)));
    let patches = patches_of(body, &materials, core);
    if patches.is_empty() {
        return vec![(core, body.clone())];
    }
    let peeler = Peeler { body, field: Field::new(body.faces()), normals: corner_normals(body), size };
    let of_core = (0..materials.len()).filter(|&triangle| materials[triangle] == core);
    let core_skin = LazyCell::new(|| Skin::of(body, of_core, size));
    // Backs that are each sound may yet cross one another, which shallow ones do not.
    for lays in [&[Lay::Taut, Lay::Careful, Lay::Parallel][..], &[Lay::Parallel]] {
        let (mut rest, mut peeled, mut is_gone) = (body.clone(), Vec::new(), vec![false; materials.len()]);
        for patch in &patches {
            let Some((back, solid)) = peeler.back_for(patch, lays) else { continue };
            let (own, added) = (body.points.len() as u32, (rest.points.len() - body.points.len()) as u32);
            rest.points.extend(back.points);
            rest.triangles.extend(
                back.triangles
                    .iter()
                    .map(|&[a, b, c]| [a, c, b].map(|at| if at < own { at } else { at + added })),
            );
            patch.iter().for_each(|&triangle| is_gone[triangle as usize] = true);
            peeled.push((materials[patch[0] as usize], solid));
        }
        let uncovered = (body.triangles.len()..rest.triangles.len()).map(|back| rest.corners(back));
        let looks = Vec::from_iter(uncovered.map(|corners| core_skin.look_beside(&corners)));
        rest.origins.extend(looks);
        let kept = (0..rest.triangles.len() as u32)
            .filter(|&triangle| is_gone.get(triangle as usize) != Some(&true));
        if let Some(rest) = sound(&rest.subsets(&[kept.collect()])[0]) {
            peeled.push((core, rest));
            return peeled;
        }
    }
    vec![(core, body.clone())]
}

/// The faces of a body that are of its own material. What a patch uncovers takes their look, as if they went on under it.
struct Skin {
    field: Field,
    /// Each face's normal and origin.
    faces: Vec<(Point, Origin)>,
    /// The prop's diagonal.
    size: f64,
}

impl Skin {
    fn of(body: &Solid, triangles: impl Iterator<Item = usize> + Clone, size: f64) -> Self {
        let corners = triangles.clone().map(|triangle| body.corners(triangle));
        let face = |triangle: usize| (unit_normal(&body.corners(triangle)), body.origins[triangle]);
        Self { field: Field::new(corners), faces: triangles.map(face).collect(), size }
    }

    /// That of the nearest face that is turned about the same way. With none, it is bare.
    fn look_beside(&self, corners: &[Point; 3]) -> Origin {
        let (middle, normal) = (corners.iter().sum::<Point>() / 3.0, unit_normal(corners));
        // From above, the faces that are level with it are nearer than those that turn away.
        let nearest =
            |&height: &f64| self.field.nearest(&(middle + normal * (height * self.size)), self.size);
        let mut found = LOOK_HEIGHTS.iter().filter_map(nearest).map(|face| self.faces[face]);
        found.find(|(own, _)| own.dot(&normal) > LEVEL_WITH).map_or(Origin::Fill, |(_, origin)| origin)
    }
}

fn unit_normal(corners: &[Point; 3]) -> Point {
    area_vector(corners).try_normalize(0.0).unwrap_or_default()
}

/// The triangles of each connected patch that is not of the core's material, the largest first.
fn patches_of(body: &Solid, materials: &[u32], core: u32) -> Vec<Vec<u32>> {
    let mut sets = DisjointSets::new(materials.len());
    for pair in sides(&body.triangles).windows(2) {
        if pair[0].edge == pair[1].edge
            && materials[pair[0].triangle as usize] == materials[pair[1].triangle as usize]
        {
            sets.join(pair[0].triangle, pair[1].triangle);
        }
    }
    let area = |patch: &[u32]| {
        patch.iter().map(|&triangle| area_vector(&body.corners(triangle as usize)).norm()).sum::<f64>()
    };
    let others = sets
        .group(0..materials.len() as u32)
        .into_iter()
        .filter(|patch| materials[patch[0] as usize] != core);
    let mut patches = Vec::from_iter(others.map(|patch| (area(&patch), patch)));
    patches.sort_by(|a, b| b.0.total_cmp(&a.0));
    patches.into_iter().take(MAX_PATCHES).map(|(_, patch)| patch).collect()
}

/// The solid without its folds, if it has only slight ones.
fn sound(solid: &Solid) -> Option<Solid> {
    let volume = solid.volume();
    solid
        .untangled()
        .filter(|untangled| volume > 0.0 && (untangled.volume() - volume).abs() <= FOLDED * volume)
}

struct Peeler<'a> {
    body: &'a Solid,
    field: Field,
    normals: Vec<Point>,
    size: f64,
}

impl Peeler<'_> {
    /// The first back that lies inside the body and makes the patch a sound solid, and that solid.
    fn back_for(&self, patch: &[u32], lays: &[Lay]) -> Option<(Back, Solid)> {
        let triangles = Vec::from_iter(patch.iter().map(|&triangle| self.body.triangles[triangle as usize]));
        let rim = missing_edges(&triangles);
        let lid = lays.contains(&Lay::Taut).then(|| self.lid(&rim)).flatten();
        let sunk = DEPTHS
            .iter()
            .flat_map(|depth| lays.iter().map(move |&lay| (depth * self.size, lay)))
            .map(|(depth, lay)| self.sunk(&triangles, &rim, depth, lay));
        lid.into_iter().chain(sunk).find_map(|back| {
            let mut solid = Solid {
                points: [&self.body.points[..], &back.points].concat(),
                triangles: [&triangles[..], &back.triangles].concat(),
                origins: patch.iter().map(|&triangle| self.body.origins[triangle as usize]).collect(),
            };
            solid.origins.resize(solid.triangles.len(), Origin::Fill);
            let middles = solid.faces().skip(patch.len()).map(|corners| corners.iter().sum::<Point>() / 3.0);
            if !middles.chain(back.points.iter().copied()).all(|point| self.holds(&point)) {
                return None;
            }
            let solid = sound(&solid.subsets(&[(0..solid.triangles.len() as u32).collect()])[0])?;
            // A lid on a flat patch encloses nothing.
            (solid.volume() > solid.area() * DEPTHS[2] * self.size / 8.0).then_some((back, solid))
        })
    }

    fn holds(&self, point: &Point) -> bool {
        self.field.winding_number(point) > 0.5
    }

    /// One flat face, for a patch with one flat rim, such as a cork.
    fn lid(&self, rim: &[[u32; 2]]) -> Option<Back> {
        let [outline] = &outlines(rim.to_vec())[..] else { return None };
        let at = |corner: u32| self.body.points[corner as usize];
        let facing: Point =
            rim.iter().map(|&[from, to]| area_vector(&[at(outline[0]), at(from), at(to)])).sum();
        let normal = facing.try_normalize(0.0)?;
        let is_flat = outline
            .iter()
            .all(|&corner| normal.dot(&(at(corner) - at(outline[0]))).abs() < FLAT * facing.norm().sqrt());
        is_flat.then(|| Back {
            points: Vec::new(),
            triangles: triangulate(&self.body.points, std::slice::from_ref(outline), &normal),
        })
    }

    /// A copy of the patch that lies `depth` metres below its rim, with a wall round that.
    fn sunk(&self, triangles: &[[u32; 3]], rim: &[[u32; 2]], depth: f64, lay: Lay) -> Back {
        let corners = Vec::from_iter(BTreeSet::from_iter(triangles.as_flattened().iter().copied()));
        let local = |corner: u32| corners.binary_search(&corner).expect("it is a corner of the patch");
        let mut points = Vec::from_iter(
            corners.iter().map(|&at| self.body.points[at as usize] - self.normals[at as usize] * depth),
        );
        // Short edges pull hardest. A hoop's back is then drawn across the hoop, and not in towards the barrel's axis.
        let pull = |from: u32, to: u32| {
            let squared = (self.body.points[from as usize] - self.body.points[to as usize]).norm_squared();
            1.0 / (squared * squared + f64::MIN_POSITIVE.sqrt())
        };
        let mut free: BTreeMap<usize, Vec<(usize, f64)>> = BTreeMap::new();
        for &[a, b, c] in triangles {
            for [from, to] in [[a, b], [b, c], [c, a]] {
                free.entry(local(from)).or_default().push((local(to), pull(from, to)));
            }
        }
        for &[corner, _] in rim {
            free.remove(&local(corner));
        }
        let passes = match lay {
            Lay::Taut => RELAXATIONS,
            Lay::Careful => CAREFUL_RELAXATIONS,
            Lay::Parallel => 0,
        };
        for (&corner, neighbours) in free.iter().cycle().take(passes * free.len()) {
            let middle = neighbours.iter().map(|&(other, pull)| points[other] * pull).sum::<Point>()
                / neighbours.iter().map(|(_, pull)| pull).sum::<f64>();
            if lay == Lay::Taut || (self.holds(&middle) && self.field.distance(&middle, depth) >= depth) {
                points[corner] = middle;
            }
        }
        let copy = |corner: u32| (self.body.points.len() + local(corner)) as u32;
        let floor = triangles.iter().map(|&[a, b, c]| [a, c, b].map(copy));
        let wall = rim.iter().flat_map(|&[from, to]| [[from, to, copy(to)], [from, copy(to), copy(from)]]);
        Back { triangles: floor.chain(wall).collect(), points }
    }
}
