//! Fills space that is inside the source but leaks, so that no surface of ours bounds it.
//!
//! The filling is convex cells, each grown from a point until the source's own faces stop it (after Deits and
//! Tedrake, 2015). It cannot poke through the skin, as a traced surface would, and it adds few triangles.

use sdf_core::{Purpose, Random};
use sdf_fracture::{Extent, Field, HalfSpace, Origin, Point, Solid, area_vector, closest_point};

use super::survey::Survey;
use super::winding::INSIDE;

/// Points tried in each round. The first round searches the prop's box, and the rest search round what it found.
const PROBES: [usize; 4] = [4000, 8000, 12_000, 12_000];
/// A smaller share of the inside than this is not worth filling.
const NEGLIGIBLE: f64 = 0.003;
/// The most cells in a filling. Each takes a pass over all the triangles.
const MAX_CELLS: usize = 128;
/// The most cuts that keep one cell from spilling out of an opening.
const MAX_TRIMS: usize = 32;
/// The winding number where a cell ends in an opening: half way from inside to outside.
const OPENING_LEVEL: f64 = 0.5;
/// A cell's corner has spilt if its winding number is below this. The gap to the above lets trimming end.
const SPILT_LEVEL: f64 = 0.35;
/// Later rounds search this share of its diagonal round what was found.
const SEARCH_MARGIN: f64 = 0.05;
/// A filling's face takes the look of a source triangle within this many thicknesses of a sheet.
const LOOK_REACH: f64 = 16.0;
/// A face stops a cell with its own plane if its cosine with the way from the seed is above this.
const HEAD_ON: f64 = 0.5;
/// A polygon is probed at these shares of the way from each corner to its middle.
const POLYGON_PROBES: [f64; 2] = [0.1, 0.6];
/// A cell is probed this many thicknesses of a sheet within its surface, clear of the walls that it ends in.
const SPILL_INSET: f64 = 3.0;
/// Halvings of the way from the seed to a spilt corner, which find the opening to a thousandth of it.
const BISECTIONS: usize = 10;
/// The slope of the winding number is trusted if its cosine with the way out is above this.
const MIN_OUTWARD: f64 = 0.2;

/// Convex solids for what `solid` lacks. None if that is so thick that hollowing to `wall` would only take it out.
pub(super) fn fillings(
    solid: &Solid,
    survey: &Survey,
    openings: Vec<[Point; 3]>,
    wall: Option<f64>,
) -> Vec<Solid> {
    let openings = Field::new(openings);
    let field = std::cell::LazyCell::new(|| Field::new(solid.faces()));
    let depth = |point: &Point| survey.field().distance(point, f64::MAX);
    let mut random = Random::new(0, Purpose::Probe, [2, 0]);
    let mut hidden = vec![None; survey.soup.triangles.len()];
    let mut cells: Vec<Cell> = Vec::new();
    let mut region = solid.extent();
    let mut inside = solid.volume();
    for count in PROBES {
        let points = (0..count)
            .map(|_| region.min + region.size().component_mul(&Point::from([(); 3].map(|()| random.unit()))));
        // Outside every lump only the openings wind round a point, and they are far fewer triangles.
        let mut missing = Vec::from_iter(points.filter(|point| {
            !cells.iter().any(|cell| cell.holds(point))
                && openings.winding_number(point) > INSIDE
                && survey.field().winding_number(point) > INSIDE
                && field.winding_number(point) < 0.5
        }));
        let volume_of_one = region.size().product() / count as f64;
        if cells.is_empty() {
            inside += volume_of_one * missing.len() as f64;
        }
        let tolerated = (NEGLIGIBLE * inside / volume_of_one) as usize;
        // Cells grow from the deepest points first, as those give the largest.
        missing.sort_by_cached_key(|point| depth(point).to_bits());
        let is_core = missing.last().zip(wall).is_some_and(|(deepest, wall)| depth(deepest) > 2.0 * wall);
        if missing.len() <= tolerated || is_core {
            break;
        }
        while let Some(seed) =
            missing.pop().filter(|_| missing.len() >= tolerated / 2 && cells.len() < MAX_CELLS)
        {
            let cell = grow(&seed, survey, &mut hidden);
            missing.retain(|point| !cell.holds(point));
            cells.push(cell);
        }
        let filled = Extent::of(cells.iter().flat_map(|cell| &cell.solid.points).chain(&missing));
        let (near, whole) = (filled.grown(SEARCH_MARGIN * filled.diagonal()), solid.extent());
        region = Extent { min: near.min.sup(&whole.min), max: near.max.inf(&whole.max) };
    }
    cells
        .into_iter()
        .map(|cell| with_source_origins(cell.solid, survey))
        .filter(|cell| cell.volume() > 0.0)
        .collect()
}

struct Cell {
    solid: Solid,
    /// They reach through the thickness of the sheets that it ends in.
    planes: Vec<HalfSpace>,
}

impl Cell {
    fn holds(&self, point: &Point) -> bool {
        self.planes.iter().all(|plane| plane.distance(point) <= 0.0)
    }
}

/// Where a filling shows, through a gap, it looks like the surface beside it.
fn with_source_origins(mut cell: Solid, survey: &Survey) -> Solid {
    let look = |corners: [Point; 3]| {
        let nearest =
            survey.field().nearest(&(corners.iter().sum::<Point>() / 3.0), LOOK_REACH * survey.thickness);
        nearest.map_or(Origin::Fill, |face| survey.soup.origins[face])
    };
    cell.origins = cell.faces().map(look).collect();
    cell
}

/// A cell round `seed` that crosses no visible face. `hidden` remembers which faces are not.
fn grow(seed: &Point, survey: &Survey, hidden: &mut [Option<bool>]) -> Cell {
    let extent = survey.soup.extent();
    let overlap = survey.thickness / 2.0;
    let mut faces = Vec::from_iter(
        survey
            .soup
            .faces()
            .zip(hidden)
            .map(|(corners, hidden)| (closest_point(&corners, seed) - seed, corners, hidden)),
    );
    // The nearest faces go first, since the planes that they add rule out most of the rest.
    faces.sort_by(|a, b| a.0.norm_squared().total_cmp(&b.0.norm_squared()));
    // Faces are tested against `bounds`. The `planes` end inside the wall that stopped them, so as to unite with it.
    let (mut bounds, mut planes) = (Vec::<HalfSpace>::new(), Vec::new());
    for (towards, corners, hidden) in faces {
        if *hidden == Some(true)
            || bounds.iter().any(|bound| corners.iter().all(|corner| bound.distance(corner) >= 0.0))
        {
            continue;
        }
        let within = bounds.iter().fold(corners.to_vec(), |polygon, bound| bound.trim(&polygon));
        let Some(normal) = area_vector(&corners).try_normalize(0.0).filter(|_| towards.norm() > 0.0) else {
            continue;
        };
        if *hidden.get_or_insert_with(|| is_hidden(&corners, &normal, survey))
            || is_hidden(&within, &normal, survey)
        {
            continue;
        }
        let height = normal.dot(&towards);
        let outward =
            if height.abs() > HEAD_ON * towards.norm() { normal * height.signum() } else { towards };
        let plane = HalfSpace::new(outward, seed + towards);
        bounds.push(plane.pushed(-overlap / 2.0));
        planes.push(plane.pushed(if height > 0.0 { -overlap } else { overlap }));
    }
    let room = Solid::cuboid(&extent.grown(-overlap));
    let mut cell = room.clipped(&planes);
    for _ in 0..MAX_TRIMS {
        let Some(plane) = spill(&cell, seed, survey) else { break };
        planes.push(plane);
        cell = room.clipped(&planes);
    }
    Cell { solid: cell, planes: planes.iter().map(|plane| plane.pushed(overlap)).collect() }
}

/// Whether the prop's inside lies in front of all of the polygon.
fn is_hidden(polygon: &[Point], normal: &Point, survey: &Survey) -> bool {
    let centre = polygon.iter().sum::<Point>() / polygon.len() as f64;
    let probes = polygon.iter().flat_map(|corner| POLYGON_PROBES.map(|share| corner.lerp(&centre, share)));
    probes
        .into_iter()
        .all(|point| survey.field().winding_number(&(point + normal * survey.thickness)) > OPENING_LEVEL)
}

/// The plane that cuts off the corner that lies farthest outside the source, if any does.
fn spill(cell: &Solid, seed: &Point, survey: &Survey) -> Option<HalfSpace> {
    let winding = |point: &Point| survey.field().winding_number(point);
    let inset = |point: Point| point + (seed - point).cap_magnitude(SPILL_INSET * survey.thickness);
    let centres = cell.faces().map(|corners| corners.iter().sum::<Point>() / 3.0);
    let probes = cell.points.iter().copied().chain(centres).map(inset).map(|point| (winding(&point), point));
    let (_, mut outside) =
        probes.filter(|(number, _)| *number < SPILT_LEVEL).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut inside = *seed;
    for _ in 0..BISECTIONS {
        let middle = (inside + outside) / 2.0;
        if winding(&middle) > OPENING_LEVEL {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    let along = (outside - seed).try_normalize(0.0)?;
    // The cut lies across the opening, which is square to the way that the winding number falls.
    let fall = |axis: usize| {
        [-1.0, 1.0]
            .map(|sign| -sign * winding(&(inside + Point::ith(axis, sign * survey.thickness))))
            .iter()
            .sum()
    };
    let downhill = Point::from([0, 1, 2].map(fall))
        .try_normalize(0.0)
        .filter(|downhill| downhill.dot(&along) > MIN_OUTWARD);
    Some(HalfSpace::new(downhill.unwrap_or(along), inside))
}
