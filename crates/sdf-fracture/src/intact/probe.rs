//! A probe, and the lengths that probes are placed by.

use crate::{Extent, Point};

/// Cells of the grid of probes along the prop's diagonal.
const CELLS: f64 = 64.0;
/// How far a hull may stand above a top that things are set on, in metres: under 2 cm at three times the scale.
const TOP_SLACK: f64 = 0.006;
/// The least and the most that this may be, in cells. A very large or small model is scaled when it is placed.
const TOP_SLACK_IN_CELLS: (f64, f64) = (0.1, 0.4);

/// The lengths by which a fit is judged, in metres. They follow the size of the prop.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The spacing of the grid.
    pub(super) cell: f64,
    /// How far a hull may stand above a top.
    pub(super) top_slack: f64,
}

impl Scale {
    pub(super) fn of(extent: &Extent) -> Self {
        let cell = extent.diagonal() / CELLS;
        let (least, most) = TOP_SLACK_IN_CELLS;
        Self { cell, top_slack: TOP_SLACK.clamp(least * cell, most * cell) }
    }

    /// Heights that differ by less than this are made one.
    pub(super) fn level(self) -> f64 {
        self.top_slack / 3.0
    }
}

/// A place on the surface, and the way that it faces.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub(super) point: Point,
    pub(super) normal: Point,
}

pub(super) struct Probe {
    pub(super) centre: Point,
    pub(super) radius: f64,
    /// What it costs to swallow. A cell of plain air weighs 1.
    pub(super) weight: f64,
    /// The surface that it lies just in front of, if any. A cut along that frees it.
    pub(super) behind: Option<Facet>,
    /// Whether it keeps a place clear for things to be set down.
    pub(super) is_over_top: bool,
}
