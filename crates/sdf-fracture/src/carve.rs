//! Cuts a solid into its share of each cell, with grout and noise.

use sdf_core::{Code, Error, Result};

use crate::clip::Stock;
use crate::geometry::Cell;
use crate::noise::Bend;
use crate::parallel::map_each;
use crate::render_mesh::{Looks, render_mesh};
use crate::{HalfSpace, Mesh, Point, Solid};

/// The flat cuts stay this many amplitudes outside a rough one: a little more than it can stray.
const ROUGH_MARGIN: f64 = 1.1;

#[derive(Clone, Copy)]
pub(crate) struct Carver<'a> {
    /// The gap between neighbours, in metres.
    pub(crate) grout: f64,
    pub(crate) bend: Option<&'a Bend>,
    pub(crate) split_islands: bool,
}

impl Carver<'_> {
    /// The same grout, with flat faces: for joints that were sawn, not broken.
    pub(crate) fn sawing(self) -> Self {
        Self { bend: None, split_islands: true, ..self }
    }

    pub(crate) fn carve(&self, solid: &Solid, cells: &[Cell]) -> Result<Vec<Solid>> {
        let stock = Stock::new(solid);
        let mut pieces = Vec::new();
        for islands in map_each(cells, |cell| self.carve_cell(&stock, cell)) {
            pieces.extend(islands?);
        }
        Ok(pieces)
    }

    fn carve_cell(&self, stock: &Stock, cell: &[HalfSpace]) -> Result<Vec<Solid>> {
        // Each of two neighbours gives up half of the grout.
        let pushed = |distance: f64| {
            Vec::from_iter(cell.iter().map(|plane| plane.pushed(distance - self.grout / 2.0)))
        };
        let piece = match self.bend.filter(|_| !cell.is_empty()) {
            None => stock.clipped(&pushed(0.0)).into_solid(),
            Some(bend) => {
                // Flat cuts are cheap, so they take away all that the rough ones cannot reach.
                let margin = ROUGH_MARGIN * bend.amplitude;
                let blank = stock.clipped(&pushed(margin)).into_solid();
                if blank.triangles.is_empty() {
                    return Ok(Vec::new());
                }
                let rough = bend.cell(&pushed(0.0), &blank.extent().grown(margin))?;
                let failed = || {
                    Error::new(Code::Mesh, "a rough cut failed on this mesh; try another seed, or no noise")
                };
                blank.intersection(&rough).ok_or_else(failed)?
            }
        };
        let islands = piece.islands();
        if self.split_islands || islands.is_empty() {
            return Ok(islands);
        }
        let mut whole = Solid::default();
        for island in &islands {
            whole.append(island);
        }
        Ok(vec![whole])
    }
}

/// The cut alone, as other tools offer it: each body in each convex cell, as a mesh with the attributes of `source`.
pub fn cut_meshes(solid: &Solid, source: &Mesh, cells: &[Vec<HalfSpace>]) -> Result<Vec<Mesh>> {
    let pieces = Carver { grout: 0.0, bend: None, split_islands: true }.carve(solid, cells)?;
    let interior_slot = source.slots.iter().max().map_or(0, |slot| slot + 1);
    let looks = Looks { source, interior_slot, grain: None, has_tangents: !source.tangents.is_empty() };
    Ok(map_each(&pieces, |piece| render_mesh(piece, &looks, &Point::zeros())))
}
