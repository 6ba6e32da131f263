//! The open air round a prop, as probes: balls that no hull should touch.

use super::convex::Convex;
use super::probe::{Facet, Probe, Scale};
use super::tops;
use crate::{Field, Hull, Point, Solid, area_vector, closest_point};

/// How far a hull may stand off the surface before it touches a probe of the grid, in cells.
const SLACK: f64 = 0.75;
/// An open cell is half a cell clear at least. So within this many cells of it, what is a cell clear is in the same air.
const NO_WALL_FITS: f64 = 1.5;

pub(super) struct Air {
    /// In order along X, so that a hull need look only at a run of them.
    pub(super) probes: Vec<Probe>,
    pub(super) scale: Scale,
    /// The lowest that the prop is seen to reach.
    pub(super) floor: f64,
}

impl Air {
    /// The probes that touch `outer`, a hull round the solid. `field` has the solid's triangles, in order.
    pub(super) fn around(solid: &Solid, field: &Field, outer: &Hull) -> Self {
        let outer = Convex::new(outer);
        // The hull may hold stray points that repair dropped, and the grid must not grow with those.
        let scale = Scale::of(&outer.extent.union(&solid.extent()));
        let (mut probes, open) = flood(solid, field, &outer, scale.cell);
        probes.extend(tops::probes(solid, field, scale, |point| open.reaches(point)));
        probes.retain(|probe| outer.touches(&probe.centre, probe.radius));
        probes.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
        Self { probes, scale, floor: outer.extent.min.y }
    }

    /// The index of every probe, in order.
    pub(super) fn all(&self) -> Vec<u32> {
        (0..self.probes.len() as u32).collect()
    }

    /// The same for those that keep tops clear.
    pub(super) fn over_tops(&self) -> Vec<u32> {
        (0..self.probes.len() as u32).filter(|&index| self.probe(index).is_over_top).collect()
    }

    pub(super) fn probe(&self, index: u32) -> &Probe {
        &self.probes[index as usize]
    }

    pub(super) fn weight(&self, probes: &[u32]) -> f64 {
        probes.iter().map(|&index| self.probe(index).weight).sum()
    }

    /// Those of the probes in `among`, which is in order, that the hull touches.
    pub(super) fn swallowed(&self, hull: &Hull, among: &[u32]) -> Vec<u32> {
        debug_assert!(among.is_sorted(), "the run is found by bisection");
        let convex = Convex::new(hull);
        let reach = convex.extent.grown(tops::WIDEST_PROBE * self.scale.cell);
        let [first, end] = [reach.min.x, reach.max.x]
            .map(|x| among.partition_point(|&index| self.probe(index).centre.x < x));
        let touched = |&index: &u32| convex.touches(&self.probe(index).centre, self.probe(index).radius);
        among[first..end].iter().copied().filter(touched).collect()
    }
}

/// A grid of cells, and which of them can be reached from outside.
struct OpenCells {
    /// The centre of the first cell.
    first: Point,
    cell: f64,
    counts: [usize; 3],
    is_open: Vec<bool>,
}

impl OpenCells {
    /// Whether a point that is a cell clear of the surface has an open cell so near that no wall fits between them.
    fn reaches(&self, point: &Point) -> bool {
        let at = (point - self.first) / self.cell;
        let nearby = (0..27).map(|code| {
            at.map(f64::round)
                + Point::from([code % 3, code / 3 % 3, code / 9].map(|step| f64::from(step - 1)))
        });
        nearby.filter(|steps| (steps - at).norm() < NO_WALL_FITS).any(|steps| {
            let is_on_grid = (0..3).all(|axis| (0.0..self.counts[axis] as f64).contains(&steps[axis]));
            let index = (0..3).rev().fold(0, |index, axis| index * self.counts[axis] + steps[axis] as usize);
            !is_on_grid || self.is_open[index]
        })
    }
}

/// A probe in each cell that can be reached from outside with room to spare. So cracks and sealed hollows get none.
fn flood(solid: &Solid, field: &Field, outer: &Convex, cell: f64) -> (Vec<Probe>, OpenCells) {
    // Balls of this radius leave no room for a sheet to pass between them unnoticed.
    let radius = cell / 2.0;
    let clearance = radius + SLACK * cell;
    // The outermost cells are all clear of the prop, so the flood goes right round it.
    let room = outer.extent.grown(2.0 * cell);
    let counts = room.size().map(|size| (size / cell) as usize + 1);
    let first = room.centre() - counts.map(|count| (count - 1) as f64) * (cell / 2.0);
    let strides = [1, counts.x, counts.x * counts.y];

    let mut seen = vec![false; counts.product()];
    let mut open = OpenCells { first, cell, counts: counts.into(), is_open: seen.clone() };
    let (mut waiting, mut probes) = (vec![0], Vec::new());
    seen[0] = true;
    while let Some(index) = waiting.pop() {
        let steps = [0, 1, 2].map(|axis| index / strides[axis] % counts[axis]);
        let centre = first + Point::from(steps.map(|step| step as f64)) * cell;
        if outer.may_touch(&centre, radius) {
            let mut behind = None;
            if let Some(nearest) = field.nearest(&centre, clearance + cell) {
                let corners = solid.corners(nearest);
                let point = closest_point(&corners, &centre);
                if (centre - point).norm() < clearance {
                    continue;
                }
                // Off to one side of an edge, it is in front of neither face.
                let normal = area_vector(&corners).try_normalize(0.0);
                let normal = normal.filter(|normal| normal.dot(&(centre - point)) >= clearance);
                behind = normal.map(|normal| Facet { point, normal });
            }
            probes.push(Probe { centre, radius, weight: 1.0, behind, is_over_top: false });
        }
        open.is_open[index] = true;
        for axis in 0..3 {
            let before = (steps[axis] > 0).then(|| index - strides[axis]);
            let after = (steps[axis] + 1 < counts[axis]).then(|| index + strides[axis]);
            for next in [before, after].into_iter().flatten() {
                if !std::mem::replace(&mut seen[next], true) {
                    waiting.push(next);
                }
            }
        }
    }
    (probes, open)
}
