//! Splits a surface by planes until the hull of each part swallows next to no air.
//!
//! Only the surface is cut, with no caps: the hull of a part is the same without them.

use std::collections::BTreeSet;

use super::air::Air;
use super::budget::{CLOUD_CORNERS, TRIAL_CORNERS, WORTH_A_HULL};
use super::probe::Facet;
use crate::fit::padded_hull;
use crate::geometry::span;
use crate::{Extent, HalfSpace, Point, Solid, area_vector, map_each};

/// The most parts. Joining them takes time that grows faster than their number.
const MAX_PARTS: usize = 96;
/// A part is split while it swallows more than this weight. It is well under a hull's worth, as parts' errors add up.
const WORTH_SPLITTING: f64 = WORTH_A_HULL / 5.0;
/// How many of the swallowed probes each put forward the face behind them.
const NOMINATIONS: usize = 16;
/// How many of those faces are tried.
const FACES_TRIED: usize = 3;
/// Two faces lie in one plane only if the cosine between their normals is above this: within 11°.
const PARALLEL: f64 = 0.98;
/// A cut along a face gains this many times the weight of the probes on it, whatever it frees at once. Taking one
/// wall off a crate frees nothing, and yet is the right first cut.
const FACE_BONUS: f64 = 3.0;

/// A convex polygon of the surface.
struct Patch {
    corners: Vec<Point>,
    normal: Point,
    /// Whether cuts are tried on it. Of the triangles that are smaller than a cell, one stands for each cell.
    is_sample: bool,
}

struct Part {
    patches: Vec<Patch>,
    /// The corners of its hull.
    cloud: Vec<Point>,
    swallowed: Vec<u32>,
    /// What those weigh; 0 once no cut is found.
    error: f64,
}

/// The corners of the hull of each part. `frame` has three directions to cut across.
pub(super) fn parts(solid: &Solid, air: &Air, frame: [Point; 3]) -> Vec<Vec<Point>> {
    let mut parts = Vec::from_iter(Part::new(patches(solid, air.scale.cell), air, &air.all()));
    while parts.len() < MAX_PARTS {
        let worst = (0..parts.len()).max_by(|&a, &b| parts[a].error.total_cmp(&parts[b].error));
        let Some(worst) = worst.filter(|&worst| parts[worst].error > WORTH_SPLITTING) else { break };
        let Some(plane) = parts[worst].best_cut(air, frame) else {
            parts[worst].error = 0.0;
            continue;
        };
        let Part { patches, swallowed, .. } = parts.remove(worst);
        let mut halves = [Vec::new(), Vec::new()];
        for patch in patches {
            patch.divide(&plane, air, |side, corners| {
                halves[side].push(Patch { corners: corners.to_vec(), ..patch })
            });
        }
        parts.extend(halves.into_iter().filter_map(|half| Part::new(half, air, &swallowed)));
    }
    parts.into_iter().map(|part| part.cloud).collect()
}

fn patches(solid: &Solid, cell: f64) -> Vec<Patch> {
    let mut taken = BTreeSet::new();
    let patch = |corners: [Point; 3]| {
        let normal = area_vector(&corners).try_normalize(0.0)?;
        let place: [i64; 3] = corners[0].map(|along| (along / cell).floor() as i64).into();
        let is_sample = Extent::of(&corners).diagonal() > 2.0 * cell || taken.insert(place);
        Some(Patch { corners: corners.to_vec(), normal, is_sample })
    };
    solid.faces().filter_map(patch).collect()
}

impl Patch {
    /// Gives `keep` what is behind the plane as side 0, and what is ahead of it as side 1.
    ///
    /// What only just crosses is not cut. A worn board would else leave a film on the far side, as wide as itself.
    fn divide(&self, plane: &HalfSpace, air: &Air, mut keep: impl FnMut(usize, &[Point])) {
        let band = air.scale.top_slack;
        let (low, high) = span(self.corners.iter().map(|corner| plane.distance(corner)));
        // A face in the plane goes with the solid that is behind it.
        let backs_ahead = self.normal.dot(&plane.normal) < -PARALLEL && high > -air.scale.level() / 4.0;
        if high < band && !(backs_ahead && low > -band) {
            keep(0, &self.corners);
        } else if low > -band {
            keep(1, &self.corners);
        } else {
            keep(0, &plane.trim(&self.corners));
            keep(1, &plane.opposite().trim(&self.corners));
        }
    }
}

impl Part {
    /// `None` for a splinter that has no hull. It can swallow only the probes in `among`.
    fn new(patches: Vec<Patch>, air: &Air, among: &[u32]) -> Option<Self> {
        let points = Vec::from_iter(patches.iter().flat_map(|patch| &patch.corners).copied());
        let hull = padded_hull(&points, CLOUD_CORNERS)?;
        let swallowed = air.swallowed(&hull, among);
        Some(Self { patches, cloud: hull.to_solid().points, error: air.weight(&swallowed), swallowed })
    }

    fn best_cut(&self, air: &Air, frame: [Point; 3]) -> Option<HalfSpace> {
        let probes = self.swallowed.iter().map(|&index| air.probe(index));
        let middle = probes.map(|probe| probe.centre * (probe.weight / self.error)).sum::<Point>();
        let mut cuts = self.faces(air);
        cuts.extend(frame.map(|across| (HalfSpace::new(across, middle), 0.0)));
        // The air in a bend of a ring lies along its chord, and the cut to try is square to that.
        if let Some(hull) = padded_hull(&self.cloud, TRIAL_CORNERS) {
            cuts.push((HalfSpace::new(hull.mass(1.0).axes()[0], middle), 0.0));
        }
        let scores = map_each(&cuts, |(plane, on_face)| {
            Some((self.error_after(plane, air)? - FACE_BONUS * on_face, *plane))
        });
        scores.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
    }

    /// The planes of the faces that have the most weight of swallowed probes on them, each with that weight.
    fn faces(&self, air: &Air) -> Vec<(HalfSpace, f64)> {
        let probes = self.swallowed.iter().map(|&index| air.probe(index));
        let voters = Vec::from_iter(probes.filter_map(|probe| Some((probe.behind?, probe.weight))));
        let lies_in = |facet: &Facet, plane: &HalfSpace| {
            facet.normal.dot(&plane.normal) > PARALLEL
                && plane.distance(&facet.point).abs() < air.scale.top_slack
        };
        // Nominations are spread evenly by weight, so that a large face is all but sure of one.
        let stride = voters.iter().map(|(_, weight)| weight).sum::<f64>() / NOMINATIONS as f64;
        let (mut owed, mut nominated) = (stride / 2.0, Vec::new());
        for (facet, weight) in &voters {
            owed += weight;
            if owed >= stride {
                owed %= stride;
                let plane = HalfSpace::new(facet.normal, facet.point);
                let votes =
                    voters.iter().filter(|(other, _)| lies_in(other, &plane)).map(|(_, weight)| weight);
                nominated.push((facet, plane, votes.sum::<f64>()));
            }
        }
        nominated.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut faces: Vec<(HalfSpace, f64)> = Vec::new();
        for (facet, plane, votes) in nominated {
            // A face that is on the part's outside already, or is another part's, cuts nothing off.
            let (low, high) = span(self.cloud.iter().map(|corner| plane.distance(corner)));
            let cuts = low < 0.0 && high > air.scale.top_slack;
            if cuts && faces.len() < FACES_TRIED && !faces.iter().any(|(known, _)| lies_in(facet, known)) {
                faces.push((plane, votes));
            }
        }
        faces
    }

    /// The weight that the two halves would swallow. `None` if the plane leaves it whole.
    fn error_after(&self, plane: &HalfSpace, air: &Air) -> Option<f64> {
        let mut halves = [Vec::new(), Vec::new()];
        for patch in self.patches.iter().filter(|patch| patch.is_sample) {
            patch.divide(plane, air, |side, corners| halves[side].extend(corners));
        }
        let error = |half: &Vec<Point>| {
            Some(air.weight(&air.swallowed(&padded_hull(half, TRIAL_CORNERS)?, &self.swallowed)))
        };
        Some(error(&halves[0])? + error(&halves[1])?)
    }
}
