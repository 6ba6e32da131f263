//! Fits convex hulls to a solid, splitting it where one hull would be mostly air.

use crate::clip::Stock;
use crate::frame::Frame;
use crate::geometry::{longest, width_along};
use crate::{Extent, HalfSpace, Hull, PieceCollision, Point, Solid, wood};

/// Corners of a piece's hull. More cost time in every pile and change little that one can see.
const PIECE_CORNERS: usize = 12;
/// Hulls for one piece or board. Each is a further test for every pair that the piece is in.
const MAX_PIECE_HULLS: usize = 6;
/// The same for what is never cut. A cage or a railing is mostly air, and there are few of them.
const MAX_UNCUT_HULLS: usize = 24;
/// Corners of a hull of a window's frame, or of one made only to measure.
const FINE_CORNERS: usize = 32;
/// The thinnest that a hull gets, in metres. Thinner ones slip through floors.
const MIN_THICKNESS: f64 = 0.004;
/// One hull will do if it is no larger than this, relative to the solid.
const LOOSE_FIT: f64 = 1.6;
/// Each further hull must take this share off their volume.
const WORTH_A_HULL: f64 = 0.07;
/// A hull is padded to no more than its diagonal over this, so that a crumb keeps its shape.
const MIN_SLENDERNESS: f64 = 4.0;
/// How many times over a frame is split into boards, each of which then gets hulls of its own.
const BOARD_DEPTH: u32 = 6;

/// What a piece collides as, measured from `centre`. Corners are at least about `spacing` apart.
pub(crate) fn piece_hulls(
    solid: &Solid,
    centre: &Point,
    shape: PieceCollision,
    spacing: f64,
    is_uncut: bool,
) -> Vec<Hull> {
    let clouds = match shape {
        PieceCollision::Box => vec![Frame::of(solid).corners()],
        PieceCollision::Hull => vec![solid.points.clone()],
        PieceCollision::Hulls => {
            convex_clouds(solid, if is_uncut { MAX_UNCUT_HULLS } else { MAX_PIECE_HULLS })
        }
    };
    let hull = |cloud: &Vec<Point>| {
        let cloud = Vec::from_iter(cloud.iter().map(|point| point - centre));
        let hull = padded_hull(&cloud, PIECE_CORNERS)?;
        let mut sparse: Vec<Point> = Vec::new();
        for corner in hull.to_solid().points {
            if sparse.iter().all(|kept| (kept - corner).norm() >= spacing) {
                sparse.push(corner);
            }
        }
        // The corners that are left may be too few for a hull, and then all are kept.
        if sparse.len() < hull.points().len()
            && let Some(simpler) = padded_hull(&sparse, PIECE_CORNERS)
        {
            return Some(simpler);
        }
        Some(hull)
    };
    let hulls = Vec::from_iter(clouds.iter().filter_map(hull));
    // A sliver that has no hull of its own collides as its box.
    if hulls.is_empty() {
        Vec::from_iter(hull(&Frame::of(solid).thickened(MIN_THICKNESS).corners()))
    } else {
        hulls
    }
}

/// Hulls that follow each board of a window's frame, so that none lies over the glass.
pub(crate) fn board_hulls(solid: &Solid) -> Vec<Hull> {
    let boards = solid.islands().into_iter().flat_map(|island| wood::into_boards(island, BOARD_DEPTH));
    let clouds = boards.flat_map(|board| convex_clouds(&board, MAX_PIECE_HULLS));
    clouds.filter_map(|cloud| padded_hull(&cloud, FINE_CORNERS)).collect()
}

/// The hull of the points, thickened if it is too thin to collide.
pub(crate) fn padded_hull(points: &[Point], corners: usize) -> Option<Hull> {
    let hull = Hull::around(points, corners);
    let thinnest = match &hull {
        Some(hull) => hull.mass(1.0).axes()[2],
        None => flat_normal(points)?,
    };
    let thickness = width_along(points, &thinnest);
    let padding = (MIN_THICKNESS.min(Extent::of(points).diagonal() / MIN_SLENDERNESS) - thickness) / 2.0;
    if padding <= 0.0 {
        return hull;
    }
    let padded = points.iter().flat_map(|point| [point + thinnest * padding, point - thinnest * padding]);
    Hull::around(&Vec::from_iter(padded), corners)
}

/// The normal of points that lie in one plane. `None` if they lie on a line.
fn flat_normal(points: &[Point]) -> Option<Point> {
    let first = points.first()?;
    let along = longest(points.iter().map(|point| point - first))?;
    longest(points.iter().map(|point| along.cross(&(point - first))))?.try_normalize(0.0)
}

/// A part of a solid, with its hull and the volume of that.
struct Chunk<'a> {
    stock: Stock<'a>,
    hull: Hull,
    volume: f64,
}

impl<'a> Chunk<'a> {
    fn new(stock: Stock<'a>) -> Option<Self> {
        let hull = padded_hull(stock.points(), FINE_CORNERS)?;
        Some(Self { volume: hull.to_solid().volume(), hull, stock })
    }

    /// The best of the cuts through its middle.
    fn halves(&self) -> Option<[Self; 2]> {
        let mass = self.hull.mass(1.0);
        let halves = mass.axes().into_iter().filter_map(|axis| {
            let plane = HalfSpace::new(axis, mass.centre().cast());
            Some([Self::new(self.stock.clip(&plane)?)?, Self::new(self.stock.clip(&plane.opposite())?)?])
        });
        let sum = |[a, b]: &[Self; 2]| a.volume + b.volume;
        halves.min_by(|a, b| sum(a).total_cmp(&sum(b)))
    }
}

/// The points of up to `limit` parts of the solid that are each nearly convex.
fn convex_clouds(solid: &Solid, limit: usize) -> Vec<Vec<Point>> {
    let whole = Chunk::new(Stock::new(solid));
    // A sheet's hull is padded, and no split takes that away.
    let thinnest = |chunk: &Chunk| MIN_THICKNESS * chunk.hull.to_solid().area() / 2.0;
    let target = LOOSE_FIT * whole.as_ref().map_or(0.0, thinnest).max(solid.volume());
    let mut chunks = Vec::from_iter(whole);
    let mut best = Vec::new();
    let mut to_beat = f64::MAX;
    // The first cut of a curved shard gains little, so the search goes on past it.
    loop {
        let volume: f64 = chunks.iter().map(|chunk| chunk.volume).sum();
        if volume < to_beat {
            best = chunks.iter().map(|chunk| chunk.stock.points().to_vec()).collect();
            to_beat = volume;
        }
        to_beat *= 1.0 - WORTH_A_HULL;
        if chunks.len() >= limit || volume <= target {
            return best;
        }
        chunks.sort_by(|a, b| a.volume.total_cmp(&b.volume));
        let Some(halves) = chunks.pop().and_then(|largest| largest.halves()) else { return best };
        chunks.extend(halves);
    }
}
