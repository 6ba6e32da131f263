//! The count of each kind of change that repair made.

use serde::{Deserialize, Serialize};

/// What repair did to a mesh.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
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
