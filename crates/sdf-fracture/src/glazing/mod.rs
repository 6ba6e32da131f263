//! Makes an asset of panes: from an outline, or from the flat glass in a mesh and the frame round it.

use std::collections::BTreeMap;

use nalgebra::Matrix2;
use sdf_core::{Code, Error, Result, check};

use super::outline::{Corner, FRAMED, FREE, loop_area, loop_surrounds};
use super::pane::Face;
use super::{Flat, Outline, Pane};
use crate::geometry::tangents;
use crate::{
    Asset, AssetData, Collision, DisjointSets, Extent, Mass, Mesh, Piece, Point, Solid, area_vector,
    fitted_hulls, outlines,
};

/// The thickness given to a bare sheet, and the least that counts as modelled, in metres.
const SHEET: [f64; 2] = [0.004, 0.0005];
/// The narrowest pane, in metres.
const MIN_WIDTH: f64 = 0.001;
const MAX_CORNERS: usize = 4096;
/// Glass is flat when this share of what faces front lies within `FLATNESS` of its width of one plane.
const FLAT_SHARE: f64 = 0.6;
const FLATNESS: f64 = 0.003;
/// The thickest pane, as a share of its width.
const MAX_THICKNESS: f64 = 0.25;

const NOT_FLAT: &str =
    "is not flat; bake curved or thick glass with `glass_vessel`, and a framed window with `glass_window`";
const CROSSES_ITSELF: &str = "has an outline that crosses itself";

/// A mesh, divided into glass and frame.
#[derive(Clone, Debug)]
pub struct Glazing<'a> {
    /// The whole prop.
    pub mesh: &'a Mesh,
    /// The names of its material slots, with that of broken edges last.
    pub materials: Vec<String>,
    /// The triangles that are glass.
    pub glass: Vec<u32>,
    /// The other triangles, with the volume that they stand for.
    pub frame: Option<(Vec<u32>, Solid)>,
    /// In kg/m³.
    pub density: f32,
}

impl Glazing<'_> {
    /// The asset. Its first pieces are its panes, whole, and its last is the frame if it has one.
    pub fn bake(self) -> Result<Asset> {
        check::within("density", self.density, 1.0e-3..=1.0e5)?;
        let (mut panes, mut pieces) = (Vec::new(), Vec::new());
        for triangles in sheets(self.mesh, &self.glass) {
            let found =
                find_panes(self.mesh, &triangles, self.density.into(), self.materials.len() as u32 - 1)?;
            for pane in &found {
                let mut piece =
                    pane.shard(&pane.outline).ok_or_else(|| bad_pane("is too thin to collide"))?;
                if found.len() == 1 {
                    piece.mesh = part_of(self.mesh, &triangles, &piece.mass);
                }
                pieces.push(piece);
            }
            panes.extend(found);
        }
        let mut whole = Solid::default();
        pieces.iter().flat_map(placed_hulls).for_each(|hull| whole.append(&hull.to_solid()));
        if let Some((triangles, solid)) = &self.frame {
            let mass = solid.mass(self.density.into());
            let hulls = fitted_hulls(solid)
                .iter()
                .map(|hull| hull.transformed(&[1.0; 3].into(), &-mass.centre()))
                .collect();
            pieces.push(Piece { mesh: part_of(self.mesh, triangles, &mass), hulls, mass, children: 0..0 });
            whole.append(solid);
        }
        let collision = Collision::Hulls(pieces.iter().flat_map(placed_hulls).collect());
        Asset::new(AssetData {
            materials: self.materials,
            intact: self.mesh.clone(),
            collision,
            mass: whole.mass(self.density.into()),
            pieces,
            panes,
            ..AssetData::default()
        })
    }
}

impl Asset {
    /// A pane of 2,500 kg/m³ in the XY plane, framed along `rim`. Lengths are in metres, and loops may run either way.
    ///
    /// Its UVs span its box. Slot 0 is the glass, and slot 1 its edges.
    pub fn pane(rim: &[[f32; 2]], holes: &[Vec<[f32; 2]>], thickness: f32) -> Result<Self> {
        check::within("thickness", f64::from(thickness), SHEET[1]..=1.0)?;
        let ring = |points: &[[f32; 2]], edge: u32| {
            points.iter().try_for_each(|&[x, y]| check::vector("outline", &[x, y, 0.0].into()))?;
            let mut corners =
                Vec::from_iter(points.iter().map(|at| Corner { at: at.map(f64::from).into(), edge }));
            corners.dedup();
            corners.truncate(
                corners.len() - usize::from(corners.len() > 1 && corners.first() == corners.last()),
            );
            if (loop_area(&corners) > 0.0) != (edge == FRAMED) {
                corners.reverse();
            }
            Ok(corners)
        };
        let loops = std::iter::once(ring(rim, FRAMED)).chain(holes.iter().map(|hole| ring(hole, FREE)));
        let outline = Outline { loops: loops.collect::<Result<_>>()? };
        fault_in(&outline).map_or(Ok(()), |fault| Err(bad_pane(fault)))?;
        let extent = Extent::of(&Vec::from_iter(outline.corners().map(|at| at.push(0.0))));
        let size = extent.size();
        let face = Face {
            slot: 0,
            uvs: [
                Flat::new(-extent.min.x / size.x, extent.max.y / size.y),
                Flat::x() / size.x,
                -Flat::y() / size.y,
            ],
        };
        let pane = Pane {
            origin: Point::zeros(),
            axes: [Point::x(), Point::y()],
            thickness: thickness.into(),
            density: 2500.0,
            outline,
            faces: [face; 2],
            edge_slot: 1,
        };
        let piece = pane.shard(&pane.outline).ok_or_else(|| bad_pane("is too thin to collide"))?;
        Self::new(AssetData {
            materials: vec!["glass".into(), "interior".into()],
            intact: pane.prism(&pane.outline, &Point::zeros()),
            collision: Collision::Hulls(placed_hulls(&piece).collect()),
            mass: piece.mass,
            pieces: vec![piece],
            panes: vec![pane],
            ..AssetData::default()
        })
    }
}

fn bad_pane(fault: &str) -> Error {
    Error::new(Code::Mesh, format!("the pane {fault}"))
}

/// Why the outline cannot be a pane's, if it cannot.
pub(super) fn fault_in(outline: &Outline) -> Option<&'static str> {
    let edges = Vec::from_iter(outline.edges().map(|(from, to)| [from.at, to]));
    if edges.len() > MAX_CORNERS {
        return Some("has over 4,096 corners; simplify its outline");
    }
    let parts =
        |[a, b]: &[Flat; 2], [c, d]: &[Flat; 2]| (b - a).perp(&(c - a)) * (b - a).perp(&(d - a)) < 0.0;
    if edges
        .iter()
        .enumerate()
        .any(|(index, edge)| edges[..index].iter().any(|other| parts(edge, other) && parts(other, edge)))
    {
        return Some(CROSSES_ITSELF);
    }
    let Some((rim, holes)) = outline.loops.split_first() else { return Some("has no area") };
    if outline.loops.iter().any(|ring| ring.len() < 3)
        || edges.iter().any(|[from, to]| from == to)
        || outline.area() < MIN_WIDTH * outline.perimeter() / 2.0
    {
        return Some("has no area, or is under a millimetre wide");
    }
    let misplaced = |(index, hole): (usize, &Vec<Corner>)| {
        let probe = (hole[0].at + hole[1].at) / 2.0;
        loop_area(hole) >= 0.0
            || !loop_surrounds(rim, &probe)
            || holes.iter().enumerate().any(|(other, ring)| other != index && loop_surrounds(ring, &probe))
    };
    holes.iter().enumerate().any(misplaced).then_some("has a hole that is not within its glass")
}

fn placed_hulls(piece: &Piece) -> impl Iterator<Item = crate::Hull> + '_ {
    piece.hulls.iter().map(|hull| hull.transformed(&[1.0; 3].into(), &piece.mass.centre()))
}

/// These triangles alone, measured from a centre of mass.
fn part_of(mesh: &Mesh, triangles: &[u32], mass: &Mass) -> Mesh {
    let (mut part, mut copied) = (Mesh::default(), BTreeMap::new());
    for &triangle in triangles {
        let corners = mesh.triangles[triangle as usize].map(|index| {
            *copied.entry(index).or_insert_with(|| {
                let mut vertex = mesh.vertex(index);
                vertex.position = (sdf_core::Vec3::from(vertex.position) - mass.centre()).into();
                part.push(vertex)
            })
        });
        part.push_triangle(corners, mesh.slots[triangle as usize]);
    }
    part
}

/// Each triangle's corners, as the first vertex in the same place.
fn welded(mesh: &Mesh, triangles: &[u32]) -> Vec<[u32; 3]> {
    let mut first = BTreeMap::new();
    // Adding zero turns -0 into 0.
    let mut weld = |vertex: u32| {
        *first.entry(mesh.positions[vertex as usize].map(|part| (part + 0.0).to_bits())).or_insert(vertex)
    };
    triangles.iter().map(|&triangle| mesh.triangles[triangle as usize].map(&mut weld)).collect()
}

/// The triangles of each sheet: those that are joined, and a front with the loose back right behind it.
fn sheets(mesh: &Mesh, triangles: &[u32]) -> Vec<Vec<u32>> {
    let (corners, mut sets) = (welded(mesh, triangles), DisjointSets::new(mesh.positions.len()));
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
            (other.min - extent.min).norm().max((other.max - extent.max).norm()) < 0.03 * extent.diagonal()
        };
        match sheets.iter_mut().find(twin) {
            Some((_, front)) => front.extend(members),
            None => sheets.push((extent, members)),
        }
    }
    sheets.into_iter().map(|(_, members)| members).collect()
}

/// The panes that one sheet shows from its front: one, unless parts of it meet only at a corner.
fn find_panes(mesh: &Mesh, triangles: &[u32], density: f64, edge_slot: u32) -> Result<Vec<Pane>> {
    let faces = Vec::from_iter(triangles.iter().map(|&triangle| mesh.corners(triangle as usize)));
    let facings = Vec::from_iter(faces.iter().map(area_vector));
    let normal = dominant_direction(&facings).ok_or_else(|| bad_pane("has no area"))?;
    let heights = |corners: &[Point; 3]| corners.map(|corner| corner.dot(&normal));
    let (low, high) = faces
        .iter()
        .flat_map(heights)
        .fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
    let seen = |face: usize| facings[face].dot(&normal);
    let largest = |side: f64| {
        (0..faces.len())
            .filter(|&face| side * seen(face) > 0.0)
            .max_by(|&a, &b| (side * seen(a)).total_cmp(&(side * seen(b))))
    };
    let front = largest(1.0).ok_or_else(|| bad_pane("has no area"))?;
    // A bare sheet's triangles may face either way.
    let bare = high - low < SHEET[1];
    let shown = Vec::from_iter(
        (0..faces.len())
            .filter(|&face| if bare { seen(face).abs() } else { seen(face) } > 0.02 * facings[face].norm()),
    );
    let area = |faces: &mut dyn Iterator<Item = &usize>| faces.map(|&face| seen(face).abs()).sum::<f64>();
    let width = area(&mut shown.iter()).sqrt();
    let level = |face: &&usize| {
        heights(&faces[**face])
            .iter()
            .all(|height| (height - faces[front][0].dot(&normal)).abs() <= FLATNESS * width)
    };
    if high - low > MAX_THICKNESS * width
        || area(&mut shown.iter().filter(level)) < FLAT_SHARE * width * width
    {
        return Err(bad_pane(NOT_FLAT));
    }
    let (axes, origin) =
        (tangents(&normal), faces[front][0] + normal * ((low + high) / 2.0 - faces[front][0].dot(&normal)));
    let flatten = |point: Point| Flat::from(axes.map(|axis| axis.dot(&(point - origin))));
    let look = |face: usize| {
        let triangle = triangles[face] as usize;
        let ([a, b, c], [first, second, third]) = (
            faces[face].map(flatten),
            mesh.triangles[triangle].map(|vertex| Flat::from(mesh.uvs[vertex as usize].map(f64::from))),
        );
        let rates = Matrix2::from_columns(&[second - first, third - first])
            * Matrix2::from_columns(&[b - a, c - a]).try_inverse().unwrap_or_default();
        Face {
            slot: mesh.slots[triangle],
            uvs: [first - rates * a, rates.column(0).into(), rates.column(1).into()],
        }
    };
    let corners = welded(mesh, triangles);
    let rings = outlines(border(shown.iter().map(|&face| {
        let [a, b, c] = corners[face];
        if seen(face) > 0.0 { [a, b, c] } else { [a, c, b] }
    })));
    let rings = rings.into_iter().map(|ring| {
        let mut ring = Vec::from_iter(ring.into_iter().map(|vertex| Corner {
            at: flatten(mesh.positions[vertex as usize].map(f64::from).into()),
            edge: FRAMED,
        }));
        if loop_area(&ring) < 0.0 {
            ring.iter_mut().for_each(|corner| corner.edge = FREE);
        }
        without_straight_corners(ring)
    });
    let regions = Outline::regions(rings);
    let fault = if regions.is_empty() { Some("has no area") } else { regions.iter().find_map(fault_in) };
    // Seen from the front, only a sheet with folds or layers crosses itself.
    fault.map_or(Ok(()), |fault| Err(bad_pane(if fault == CROSSES_ITSELF { NOT_FLAT } else { fault })))?;
    let (thickness, faces) =
        (if bare { SHEET[0] } else { high - low }, [front, largest(-1.0).unwrap_or(front)].map(look));
    Ok(regions
        .into_iter()
        .map(|outline| Pane { origin, axes, thickness, density, outline, faces, edge_slot })
        .collect())
}

/// The direction that most of the area faces along or against.
fn dominant_direction(facings: &[Point]) -> Option<Point> {
    let stride = facings.len().div_ceil(256).max(1);
    let largest = facings.iter().max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()));
    let candidates =
        facings.iter().step_by(stride).chain(largest).filter_map(|facing| facing.try_normalize(0.0));
    let along = |direction: Point| {
        facings
            .iter()
            .filter(move |facing| facing.dot(&direction).abs() > 0.999 * facing.norm())
            .map(move |facing| facing * facing.dot(&direction).signum())
    };
    let sums = candidates.map(|direction| along(direction).sum::<Point>());
    sums.max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))?.try_normalize(0.0)
}

/// The directed edges that no other triangle runs back along. A triangle that repeats another counts once.
fn border(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<[u32; 2]> {
    let edges =
        std::collections::BTreeSet::from_iter(triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]));
    edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])).copied().collect()
}

/// A subdivided sheet has many corners along each straight side.
fn without_straight_corners(ring: Vec<Corner>) -> Vec<Corner> {
    let bends = |&corner: &usize| {
        let [a, b, c] = [ring.len() - 1, 0, 1].map(|step| ring[(corner + step) % ring.len()].at);
        (b - a).perp(&(c - b)).abs() > 1.0e-5 * (b - a).norm() * (c - b).norm()
    };
    (0..ring.len()).filter(bends).map(|corner| ring[corner]).collect()
}
