//! Reads a solid as a box of flat walls, such as a crate, a chest or a coffin: its sides, its frame and its inside.

use crate::clip::Stock;
use crate::frame::Frame;
use crate::geometry::Cell;
use crate::parallel::map_each;
use crate::{HalfSpace, Point, Solid, area_vector};

/// How alike normals are, as a cosine, and what share of the outside they need, to make a side or a facet of a lining.
const SIDE: Likeness = Likeness { cosine: 0.9, share: 0.03 };
const FACET: Likeness = Likeness { cosine: 0.975, share: 0.006 };
/// A frame lies in this outer share of the box.
const FRAME_ZONE: f64 = 0.26;
/// The frame's inner faces along one side have at least this share of that side's area.
const FRAME_AREA: f64 = 0.03;
/// A face is on the outside if its cosine with the way from the centre is above this.
const OUTWARD: f64 = 0.45;
/// A side of the box is open if no wall's cosine with it reaches this.
const CLOSES: f64 = 0.8;
/// A face of the box's shape lies in a wall's plane if the cosine between them is above this.
const IN_PLANE: f64 = 0.99;
/// A wall is a side if it covers more than this share of its plane.
const COVERS: f64 = 0.6;
/// The fewest sides that make a box, which may be open at both ends.
const MIN_SIDES: usize = 4;
/// A face is the inner face of a beam if its cosine with the way inwards is above this.
const INWARD: f64 = 0.85;
/// The fewest of the six sides that must show a frame. The other may stand on the floor.
const MIN_FRAMED_SIDES: usize = 5;
/// A beam is cut at this multiple of its width, so that the cut clears its inner face.
const BEAM_CLEARANCE: f64 = 1.001;

struct Likeness {
    cosine: f64,
    share: f64,
}

/// Faces that look the same way.
struct Group {
    /// That of its largest face.
    normal: Point,
    /// The sum of the area vectors.
    facing: Point,
    /// The sum of position times area.
    moment: Point,
    area: f64,
}

/// The planes in which most of the outside lies, seen from `centre`, with the area in each.
fn walls(solid: &Solid, centre: &Point, likeness: &Likeness) -> Vec<(HalfSpace, f64)> {
    let size = solid.extent().size();
    let outward = solid.faces().filter_map(|corners| {
        let (facing, middle) = (area_vector(&corners), corners.iter().sum::<Point>() / 3.0);
        // Measured as if the prop were a cube, so that the ends of a long side still count.
        let (normal, away) = (facing.component_mul(&size), (middle - centre).component_div(&size));
        (normal.dot(&away) > OUTWARD * normal.norm() * away.norm()).then_some((facing, middle))
    });
    let mut faces = Vec::from_iter(outward);
    faces.sort_by(|a, b| b.0.norm_squared().total_cmp(&a.0.norm_squared()));
    // With the largest first, each group is founded by a face that is sure of its direction.
    let mut groups: Vec<Group> = Vec::new();
    for (facing, middle) in faces {
        let (normal, area) = (facing.normalize(), facing.norm());
        match groups.iter_mut().find(|group| group.normal.dot(&normal) > likeness.cosine) {
            Some(group) => {
                group.facing += facing;
                group.moment += middle * area;
                group.area += area;
            }
            None => groups.push(Group { normal, facing, moment: middle * area, area }),
        }
    }
    let least = likeness.share * groups.iter().map(|group| group.area).sum::<f64>();
    let large = groups.into_iter().filter(|group| group.area > least);
    large.map(|group| (HalfSpace::new(group.facing, group.moment / group.area), group.area)).collect()
}

/// Where `own` is passed by no less than `other`: its side of their mitre.
fn mitre(own: &HalfSpace, other: &HalfSpace) -> HalfSpace {
    let outward = other.normal - own.normal;
    HalfSpace::new(outward, outward * ((other.offset - own.offset) / outward.norm_squared()))
}

/// What lies nearer to this wall than to any other that is not `skipped`.
fn sector(walls: &[HalfSpace], own: usize, skipped: usize) -> Cell {
    let others = (0..walls.len()).filter(|&other| other != own && other != skipped);
    others.map(|other| mitre(&walls[own], &walls[other])).collect()
}

impl Solid {
    /// A convex hollow round `centre` that stays `wall` metres inside, with one flat face behind each side.
    pub fn lining(&self, centre: &Point, wall: f64) -> Option<Self> {
        let room = self.extent();
        let mut walls = Vec::from_iter(walls(self, centre, &FACET).into_iter().map(|(plane, _)| plane));
        let open = |side: &HalfSpace| walls.iter().all(|plane| plane.normal.dot(&side.normal) < CLOSES);
        walls.extend(Vec::from_iter(room.sides().into_iter().filter(open)));
        let stock = Stock::new(self);
        // Each face of the lining goes behind the deepest dent in its own side.
        let backs = map_each(&Vec::from_iter(0..walls.len()), |&own| {
            let side = stock.clipped(&sector(&walls, own, own));
            let deepest = side.surface_points().map(|point| walls[own].distance(point)).fold(0.0, f64::min);
            walls[own].pushed(deepest - wall)
        });
        // No surface crosses it, so it is all inside if one point is.
        let lining = Self::cuboid(&room).clipped(&backs).bare();
        (lining.volume() > 0.0 && self.winding_number(&lining.mass(1.0).centre().cast()) > 0.5)
            .then_some(lining)
    }
}

/// A cell for each side of the body, and for each beam of its frame; `None` if it is no box.
pub(super) fn sides(body: &Solid) -> Option<Vec<Cell>> {
    let frame = Frame::of(body);
    if let Some(edges) = frame_edges(body, &frame) {
        return Some(panels_and_beams(&edges));
    }
    let walls = walls(body, &frame.centre, &SIDE);
    let planes = Vec::from_iter(walls.iter().map(|(plane, _)| *plane));
    let shape = Solid::cuboid(&body.extent()).clipped(&planes);
    // The rim of an open box is no side: it covers little of its plane.
    let covers = |(plane, area): &&(HalfSpace, f64)| {
        let facings = shape.faces().map(|corners| area_vector(&corners));
        let whole: f64 = facings
            .filter(|facing| facing.dot(&plane.normal) > IN_PLANE * facing.norm())
            .map(|facing| facing.norm())
            .sum();
        *area > COVERS * whole
    };
    let planes = Vec::from_iter(walls.iter().filter(covers).map(|(plane, _)| *plane));
    (planes.len() >= MIN_SIDES).then(|| (0..planes.len()).map(|own| sector(&planes, own, own)).collect())
}

/// For each side of a box with sunken panels, the plane where the beams along that side end.
fn frame_edges(body: &Solid, frame: &Frame) -> Option<Vec<HalfSpace>> {
    let outwards = Vec::from_iter((0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]));
    let depth = |point: &Point, (axis, sign): (usize, f64)| {
        frame.size[axis] / 2.0 - sign * frame.axes[axis].dot(&(point - frame.centre))
    };
    let width = |&side: &(usize, f64)| {
        let near = |corners: &[Point; 3], side: (usize, f64)| {
            corners.iter().all(|corner| depth(corner, side) < FRAME_ZONE * frame.size[side.0])
        };
        let (mut area, mut width) = (0.0, 0.0_f64);
        for (corners, _) in body.faces().zip(&body.origins).filter(|(_, origin)| origin.skin().is_some()) {
            let facing = area_vector(&corners);
            let inward = -side.1 * frame.axes[side.0].dot(&facing);
            if inward > INWARD * facing.norm()
                && near(&corners, side)
                && outwards.iter().any(|&other| other.0 != side.0 && near(&corners, other))
            {
                area += inward;
                width = corners.iter().map(|corner| depth(corner, side)).fold(width, f64::max);
            }
        }
        (area > FRAME_AREA * frame.volume() / frame.size[side.0]).then_some(width)
    };
    let widths = Vec::from_iter(outwards.iter().map(width));
    let found = Vec::from_iter(widths.iter().flatten().copied());
    let usual = found.iter().sum::<f64>() / found.len() as f64;
    let edge = |(&(axis, sign), width): (&(usize, f64), &Option<f64>)| {
        let outward = frame.axes[axis] * sign;
        HalfSpace::new(
            outward,
            frame.centre + outward * (frame.size[axis] / 2.0 - BEAM_CLEARANCE * width.unwrap_or(usual)),
        )
    };
    (found.len() >= MIN_FRAMED_SIDES).then(|| outwards.iter().zip(&widths).map(edge).collect())
}

/// A panel is past no edge but its own. A beam is past two, and is mitred to the beams that it meets.
fn panels_and_beams(edges: &[HalfSpace]) -> Vec<Cell> {
    let others = |own: usize| (0..edges.len()).filter(move |&other| other != own);
    let panels = (0..edges.len())
        .map(|own| others(own).map(|other| edges[other]).chain(sector(edges, own, own)).collect());
    let pairs = (0..edges.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let beams = pairs.map(|(a, b)| {
        [vec![edges[a].opposite(), edges[b].opposite()], sector(edges, a, b), sector(edges, b, a)].concat()
    });
    panels.chain(beams).collect()
}
