//! Where a moving chunk, or an assembly of them, breaks under the forces on it.
//!
//! It is free, so statics alone gives the force and the moment across any cut through it: they are what accelerates
//! the pieces on one side. That takes no solver and no state, and so can be done in the tick of a landing.

use nalgebra::Matrix3;
use sdf_core::vectors::unit;
use sdf_core::{Pose, PropId, Random, Vec3};

use super::graph::Edge;
use super::instance::Structure;
use super::section::{CrossSection, Limits};

/// Each direction is tried at this many evenly spaced cuts.
const CUTS: usize = 24;
/// Besides the three axes, this many directions are picked by chance, so that cracks are not all square.
const SLANTS: usize = 2;
/// In a landing, a chunk of this many m³ bears its material's limits. A smaller one bears more by the root, as it rides
/// the blow out. A larger one has worse flaws, and its corners bear less.
const TRUE_TO_LIMITS: f32 = 6.0;
/// But never less than this share.
const WEAKEST: f32 = 0.25;
/// A cut through the body has at least this share of the pieces on each side. Without a landing no other opens, or a
/// tower would shed the very corner that it tips on.
const BODY_SHARE: f32 = 0.15;
/// The worst cut of each direction opens if it is within this share of the worst of all.
const TOGETHER: f32 = 0.6;
/// A bond that lies along a cut still gives it this share of its area.
const LEAST_FACING: f32 = 0.3;

/// One chunk of those that move as one.
pub(crate) struct Part<'a> {
    pub(crate) prop: PropId,
    pub(crate) structure: &'a Structure,
    pub(crate) pieces: &'a [u32],
    /// From its prop's space to the one that the parts share, whose origin is their centre of mass.
    pub(crate) pose: Pose,
    /// What acts on it besides its weight, which strains nothing: each a point and a force in N, in its prop's space.
    pub(crate) forces: Vec<(Vec3, Vec3)>,
}

/// A bond that a crack runs through, or the side of a joint that gives way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CrackedBond {
    /// Its place among the parts.
    pub(crate) part: usize,
    pub(crate) bond: u32,
}

/// A piece as a body.
struct Lump {
    kg: f32,
    centre: Vec3,
    /// Its moment of inertia about its own centre, as a cube's.
    inertia: f32,
    /// In metres.
    thickness: f32,
}

/// A bond or a joint between two lumps.
struct Seam {
    lumps: [usize; 2],
    centre: Vec3,
    normal: Vec3,
    /// In m², less its wear.
    area: f32,
    /// The thickness of its thinner lump, in metres.
    depth: f32,
    limits: Limits,
    crack: CrackedBond,
}

/// The load on one lump, its inertia included. The torque is about the origin.
#[derive(Clone, Copy, Default)]
struct Load {
    force: Vec3,
    torque: Vec3,
}

/// What breaks in these `parts`, which have `volume` m³ in all and turn at `spin` rad/s.
pub(crate) fn cracks(
    parts: &[Part],
    spin: &Vec3,
    volume: f32,
    is_landing: bool,
    mut random: Random,
) -> Vec<CrackedBond> {
    let (lumps, numbers) = lumps(parts);
    let Some(loads) = inertial_loads(parts, &lumps, &numbers, spin) else { return Vec::new() };
    let seams = seams(parts, &lumps, &numbers);
    let slants = [(); SLANTS].map(|()| unit(random.in_ball().cast()));
    let normals = [Vec3::x(), Vec3::y(), Vec3::z()].into_iter().chain(slants);
    let sliced = Vec::from_iter(normals.map(|normal| (normal, slice(&lumps, &normal))));
    // The bonds across the worst cuts that take off the share `least` of the pieces, if they bear that share of their limits.
    let open = |least: f32, bears: f32| {
        let worst_cuts = Vec::from_iter(sliced.iter().filter_map(|(normal, slabs)| {
            let (cut, share) = worst_cut(&seams, &loads, normal, slabs, least)?;
            (share > bears).then_some((slabs, cut, share))
        }));
        let worst = worst_cuts.iter().map(|(.., share)| *share).fold(0.0, f32::max);
        let opening = worst_cuts.into_iter().filter(move |(.., share)| *share >= TOGETHER * worst);
        opening.flat_map(|(slabs, cut, _)| {
            let crosses = move |seam: &&Seam| (slabs[seam.lumps[0]] <= cut) != (slabs[seam.lumps[1]] <= cut);
            seams.iter().filter(crosses).map(|seam| seam.crack)
        })
    };

    let mut broken = if is_landing {
        // The corner that strikes always fares worst, and would hide a cut through the body.
        let bears = (TRUE_TO_LIMITS / volume).sqrt();
        Vec::from_iter(open(0.0, bears.max(WEAKEST)).chain(open(BODY_SHARE, bears.max(1.0))))
    } else {
        Vec::from_iter(open(BODY_SHARE, 1.0))
    };
    broken.sort_unstable();
    broken.dedup();
    broken
}

/// By part and by piece of its prop, that piece's place among the lumps, if it is in the part.
type Numbers = Vec<Vec<Option<usize>>>;

fn lumps(parts: &[Part]) -> (Vec<Lump>, Numbers) {
    let (mut lumps, mut numbers) = (Vec::new(), Vec::new());
    for Part { structure, pieces, pose, .. } in parts {
        let (graph, mut own) = (&structure.graph, vec![None; structure.locations.len()]);
        for piece in pieces.iter().map(|&piece| piece as usize) {
            own[piece] = Some(lumps.len());
            let (kg, side) = (graph.masses[piece], graph.boxes[piece].size().min());
            let centre = pose.transform_point(&graph.centres[piece].into()).coords;
            lumps.push(Lump { kg, centre, inertia: kg * side * side / 6.0, thickness: side });
        }
        numbers.push(own);
    }
    (lumps, numbers)
}

fn seams(parts: &[Part], lumps: &[Lump], numbers: &Numbers) -> Vec<Seam> {
    let mut seams = Vec::new();
    for (index, Part { structure, pieces, pose, .. }) in parts.iter().enumerate() {
        let (own, limits) = (&numbers[index], Limits::of(&structure.rules));
        let mut add =
            |ends: [Option<usize>; 2], edge: &Edge, left: f32, limits: Limits, crack: CrackedBond| {
                if let ([Some(first), Some(second)], true) = (ends, left > 0.0) {
                    let (centre, normal) =
                        (pose.transform_point(&edge.centre.into()).coords, pose * edge.normal);
                    seams.push(Seam {
                        lumps: [first, second],
                        centre,
                        normal,
                        area: edge.area * left,
                        depth: lumps[first].thickness.min(lumps[second].thickness),
                        limits,
                        crack,
                    });
                }
            };
        for &piece in *pieces {
            for &(other, bond) in
                structure.graph.neighbours[piece as usize].iter().filter(|(other, _)| *other > piece)
            {
                let (edge, left) = (&structure.graph.edges[bond as usize], structure.wear_factor(bond));
                add(
                    [own[piece as usize], own[other as usize]],
                    edge,
                    left,
                    limits,
                    CrackedBond { part: index, bond },
                );
            }
        }
        for (far_index, far) in parts.iter().enumerate().skip(index + 1) {
            let far_limits = Limits::of(&far.structure.rules);
            let links = structure.links.iter().filter(|link| link.other == far.prop);
            for edge in links.flat_map(|link| link.joints.iter()).map(|joint| &joint.edge) {
                let [first, second] = edge.pieces;
                let sides = [(index, *structure, first), (far_index, far.structure, second)];
                let [near, beyond] = sides.map(|(part, structure, piece)| {
                    let bond = structure.joint_of(piece);
                    (
                        CrackedBond { part, bond },
                        structure.wear_factor(bond),
                        structure.graph.masses[piece as usize],
                    )
                });
                // The lighter piece gives way, since it may have to crumble to let the other go.
                let crack = if near.2 <= beyond.2 { near.0 } else { beyond.0 };
                let ends = [own[first as usize], numbers[far_index][second as usize]];
                add(ends, edge, near.1.min(beyond.1), limits.weaker(&far_limits), crack);
            }
        }
    }
    seams
}

/// For each lump, the forces that touch it less those that it takes to move with the rest. They add up to nothing.
fn inertial_loads(parts: &[Part], lumps: &[Lump], numbers: &Numbers, spin: &Vec3) -> Option<Vec<Load>> {
    let (mut loads, mut total) = (vec![Load::default(); lumps.len()], Load::default());
    for (part, own) in parts.iter().zip(numbers) {
        for (at, force) in &part.forces {
            let touched = part.structure.graph.piece_at(at, |piece| own[piece as usize].is_some());
            let Some(lump) = touched.and_then(|piece| own[piece as usize]) else { continue };
            let (at, force) = (part.pose.transform_point(&(*at).into()).coords, part.pose * force);
            for load in [&mut loads[lump], &mut total] {
                load.force += force;
                load.torque += at.cross(&force);
            }
        }
    }
    let (mut mass, mut whole) = (0.0, Matrix3::zeros());
    for &Lump { kg, centre, inertia, .. } in lumps {
        mass += kg;
        whole +=
            Matrix3::identity() * (inertia + kg * centre.norm_squared()) - centre * centre.transpose() * kg;
    }
    // Per kg, or the determinant of a large chunk's would overflow.
    let turning = (whole / mass).try_inverse()? * total.torque / mass;
    for (load, Lump { kg, centre, inertia, .. }) in loads.iter_mut().zip(lumps) {
        let force = (total.force / mass + turning.cross(centre) + spin.cross(&spin.cross(centre))) * *kg;
        load.force -= force;
        load.torque -= centre.cross(&force) + turning * *inertia;
    }
    Some(loads)
}

/// By lump, the slab between two cuts that it is in.
fn slice(lumps: &[Lump], normal: &Vec3) -> Vec<u8> {
    let heights = lumps.iter().map(|lump| lump.centre.dot(normal));
    let (low, high) = heights.clone().fold((f32::MAX, f32::MIN), |(a, b), at| (a.min(at), b.max(at)));
    heights.map(|at| ((at - low) / (high - low) * CUTS as f32).round() as u8).collect()
}

/// The last slab before the cut that is nearest to failing, and the share of its limit that it bears. No cut takes off
/// less than the share `least` of the pieces.
fn worst_cut(seams: &[Seam], loads: &[Load], normal: &Vec3, slabs: &[u8], least: f32) -> Option<(u8, f32)> {
    let mut counts = [0; CUTS + 1];
    // By slab: its load, and what the section after it has that the one before it has not.
    let mut steps = [(Load::default(), CrossSection::default()); CUTS + 1];
    for (&slab, load) in slabs.iter().zip(loads) {
        counts[usize::from(slab)] += 1;
        steps[usize::from(slab)].0.force += load.force;
        steps[usize::from(slab)].0.torque += load.torque;
    }
    for seam in seams {
        let [first, second] = seam.lumps.map(|lump| usize::from(slabs[lump]));
        if first != second {
            let facing = seam.normal.dot(normal).abs().max(LEAST_FACING);
            let own = CrossSection::of_bond(&seam.centre, seam.area * facing, seam.depth, &seam.limits);
            steps[first.min(second)].1.add(&own, 1);
            steps[first.max(second)].1.add(&own, -1);
        }
    }
    let (mut behind, mut section, mut worst) = (Load::default(), CrossSection::default(), None);
    let mut passed = 0;
    for (slab, (load, step)) in (0..).zip(&steps) {
        passed += counts[usize::from(slab)];
        behind.force += load.force;
        behind.torque += load.torque;
        section.add(step, 1);
        if passed.min(slabs.len() - passed) as f32 >= least * slabs.len() as f32
            && let Some(share) = section.share(normal, &behind.force, &behind.torque)
            && worst.is_none_or(|(_, known)| share > known)
        {
            worst = Some((slab, share));
        }
    }
    worst
}
