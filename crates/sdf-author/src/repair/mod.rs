//! Turns the triangles that an artist exported into a solid, without remeshing them.
//!
//! What counts as inside is the generalized winding number of the source (Jacobson, Kavan and Sorkine-Hornung, 2013).

mod holes;
mod interior;
mod parts;
mod seams;
mod sheets;
mod weld;

use sdf_core::{Code, Error, Result};
use sdf_fracture::{Field, Mesh, Origin, Solid, area_vector, map_each};
use serde::{Deserialize, Serialize};

use parts::Reading;

/// How thick a sheet is made, as a share of the prop's diagonal: enough to cut, too little to see.
const SHEET_THICKNESS: f64 = 0.0015;

/// What a part of a mesh stands for, where repair should not guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    /// The outside of a lump: its holes are closed.
    Solid,
    /// A thin wall: it is thickened away from its visible side.
    Shell,
}

/// What repair did to a mesh.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RepairReport {
    /// Vertices joined to another at the same place.
    pub vertices_welded: u32,
    /// Triangles dropped for having two corners in one place.
    pub degenerate_triangles: u32,
    /// Triangles dropped for repeating another.
    pub duplicate_triangles: u32,
    /// Edges split where a corner of a neighbour lay on them.
    pub t_junctions: u32,
    /// Triangles turned over.
    pub triangles_flipped: u32,
    /// Edges shared by more than two triangles.
    pub non_manifold_edges: u32,
    /// Connected surfaces, which were then united.
    pub parts: u32,
    /// Holes given a lid.
    pub holes_closed: u32,
    /// Parts, or loose fins of parts, given a thickness.
    pub sheets_thickened: u32,
    /// Spaces filled because open parts enclose them together.
    pub interiors_filled: u32,
}

impl RepairReport {
    pub(crate) fn add(&mut self, other: &Self) {
        self.vertices_welded += other.vertices_welded;
        self.degenerate_triangles += other.degenerate_triangles;
        self.duplicate_triangles += other.duplicate_triangles;
        self.t_junctions += other.t_junctions;
        self.triangles_flipped += other.triangles_flipped;
        self.non_manifold_edges += other.non_manifold_edges;
        self.parts += other.parts;
        self.holes_closed += other.holes_closed;
        self.sheets_thickened += other.sheets_thickened;
        self.interiors_filled += other.interiors_filled;
    }

    /// One phrase for each kind of change that was made.
    pub fn changes(&self) -> Vec<String> {
        let united = if self.parts > 1 { self.parts } else { 0 };
        let counts = [
            (self.vertices_welded, "vertices welded"),
            (self.degenerate_triangles, "degenerate triangles dropped"),
            (self.duplicate_triangles, "duplicate triangles dropped"),
            (self.t_junctions, "T-junctions closed"),
            (self.triangles_flipped, "triangles flipped"),
            (self.non_manifold_edges, "non-manifold edges resolved"),
            (self.holes_closed, "holes closed"),
            (self.sheets_thickened, "sheets thickened"),
            (self.interiors_filled, "interiors filled"),
            (united, "parts united"),
        ];
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{what}: {count}"))
            .collect()
    }
}

pub(crate) struct Repaired {
    pub(crate) solid: Solid,
    /// The solids whose union it is; none if it is more than that.
    pub(crate) parts: Vec<Solid>,
    pub(crate) report: RepairReport,
}

/// Repairs these triangles of the mesh.
///
/// `kind_of` gives the override for the part that a source triangle is in. `wall` is the thickness of shells.
pub(crate) fn repair(
    mesh: &Mesh,
    triangles: &[u32],
    kind_of: &(dyn Fn(u32) -> Option<PartKind> + Sync),
    wall: Option<f64>,
) -> Result<Repaired> {
    let mut report = RepairReport::default();
    let mut soup = weld::weld(mesh, triangles, &mut report);
    let size = soup.extent().diagonal();
    if !soup.faces().any(|corners| area_vector(&corners).norm() > 0.0) {
        return Err(Error::new(Code::Mesh, "the mesh has no triangle with an area"));
    }
    seams::close_seams(&mut soup, size, &mut report);
    let surfaces = parts::split_and_orient(&mut soup, &mut report);
    report.parts = surfaces.len() as u32;

    let field = std::sync::LazyLock::new(|| Field::new(soup.faces()));
    let thickness = SHEET_THICKNESS * size;
    let readings = map_each(&surfaces, |surface| {
        let kind = surface
            .origins
            .iter()
            .find_map(|origin| if let Origin::Skin(triangle) = origin { kind_of(*triangle) } else { None });
        let thickness = wall.filter(|_| kind == Some(PartKind::Shell)).unwrap_or(thickness);
        parts::read(surface, kind, &|point| field.winding_number(point), thickness)
    });
    let (mut lumps, mut cavities, mut chosen_shell) = (Vec::new(), Vec::new(), false);
    for (reading, surface) in readings.into_iter().zip(&surfaces) {
        match reading {
            Reading::Lump { solid, holes, flipped } => {
                report.holes_closed += holes;
                report.triangles_flipped += if flipped { surface.triangles.len() as u32 } else { 0 };
                lumps.push(solid);
            }
            Reading::Sheet { solid, chosen } => {
                report.sheets_thickened += 1;
                chosen_shell |= chosen;
                lumps.push(solid);
            }
            Reading::Cavity(solid) => cavities.push(solid),
        }
    }
    let fins = sheets::stray_fins(&soup, &lumps, &cavities, thickness);
    report.sheets_thickened += fins.len() as u32;
    lumps.extend(fins);
    lumps.retain(|lump| !lump.triangles.is_empty());

    let tangled =
        || Error::new(Code::Mesh, "the mesh's parts could not be united; check it for very thin slivers");
    let mut solid = if cavities.is_empty() { Solid::union(&lumps) } else { with_cavities(&lumps, &cavities) }
        .ok_or_else(tangled)?;
    if !chosen_shell && report.holes_closed + report.sheets_thickened > 0 {
        solid = interior::fill_interior(solid, &field, thickness, &mut report);
    }
    if solid.volume() <= 0.0 {
        return Err(Error::new(Code::Mesh, "the mesh encloses no volume, and could not be thickened"));
    }
    let is_union = cavities.is_empty() && report.interiors_filled == 0;
    Ok(Repaired { solid, parts: if is_union { lumps } else { Vec::new() }, report })
}

/// Adds up windings, so that a part inside a cavity survives it.
fn with_cavities(lumps: &[Solid], cavities: &[Solid]) -> Option<Solid> {
    let mut all = Solid::default();
    lumps.iter().chain(cavities).for_each(|shell| all.append(shell));
    all.untangled()
}
