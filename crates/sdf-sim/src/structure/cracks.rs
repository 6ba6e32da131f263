//! Where a moving chunk breaks under the forces on it.
//!
//! A chunk is free, so statics alone gives the force and the moment across any cut through it: they are what
//! accelerates the pieces on one side. That takes no solver and no state, and so can be done in the tick of a landing.

use nalgebra::Matrix3;
use sdf_core::vectors::unit;
use sdf_core::{Random, Vec3};

use super::instance::Structure;
use super::section::Stresses;

/// Each direction is tried at this many evenly spaced cuts.
const CUTS: usize = 24;
/// Besides the prop's three axes, this many directions are picked by chance, so that cracks are not all square.
const SLANTS: usize = 2;
/// A chunk of this many m³ bears its material's limits. A larger one has worse flaws, and bears less by the root.
const TRUE_TO_LIMITS: f32 = 6.0;
/// But never less than this share.
const WEAKEST: f32 = 0.25;
/// The worst cut of each direction opens if it is within this share of the worst of all.
const TOGETHER: f32 = 0.6;
/// A bond that lies along a cut still gives it this share of its area.
const LEAST_FACING: f32 = 0.3;

/// What acts on a chunk besides its weight, which strains nothing. All is in the prop's space.
#[derive(Clone)]
pub(crate) struct Strain {
    /// Each a point, and a force in N.
    pub(crate) forces: Vec<(Vec3, Vec3)>,
    /// In rad/s.
    pub(crate) spin: Vec3,
    /// The chunk's own, in m³.
    pub(crate) volume: f32,
}

/// The load on one piece, its inertia included. Positions are from the chunk's centre of mass.
#[derive(Clone, Copy, Default)]
struct Load {
    force: Vec3,
    torque: Vec3,
}

/// The bonds across a cut, by the moments of their area about the chunk's centre of mass.
#[derive(Clone, Copy, Default)]
struct Section {
    bonds: i32,
    area: f64,
    first_moment: nalgebra::Vector3<f64>,
    second_moment: Matrix3<f64>,
}

impl Section {
    fn add(&mut self, other: &Self, sign: i32) {
        self.bonds += other.bonds * sign;
        self.area += other.area * f64::from(sign);
        self.first_moment += other.first_moment * f64::from(sign);
        self.second_moment += other.second_moment * f64::from(sign);
    }

    /// The stresses in it, if it faces along `normal` and all that is behind it has this load.
    fn stresses(&self, normal: &Vec3, load: &Load) -> Option<Stresses> {
        let centre = self.first_moment / self.area;
        let spread: Matrix3<f32> = (self.second_moment / self.area - centre * centre.transpose()).cast();
        let (area, moment) = (self.area as f32, load.torque - centre.cast().cross(&load.force));
        // Only its spread within the cut counts. The normal is given some, so that there is an inverse.
        let along = normal * normal.transpose();
        let flat = (Matrix3::identity() - along) * spread * (Matrix3::identity() - along);
        let bent = normal.cross(&moment);
        let reach = bent.dot(&((flat + along * flat.trace()).try_inverse()? * bent));
        let push = load.force.dot(normal);
        Some(Stresses {
            pull: -push / area,
            // The edge of a rectangle is √3 times its radius of gyration from its middle.
            bending: (3.0 * reach).sqrt() / area,
            shear: ((load.force - normal * push).norm() + moment.dot(normal).abs() / flat.trace().sqrt()) / area,
        })
    }
}

impl Structure {
    /// The bonds that break in the chunk of these `pieces`, whose centre of mass is at `centre`.
    pub(crate) fn cracks(&self, pieces: &[u32], centre: &Vec3, strain: &Strain, mut random: Random) -> Vec<u32> {
        let Some(loads) = self.inertial_loads(pieces, centre, strain) else { return Vec::new() };
        let slants = [(); SLANTS].map(|()| unit(random.in_ball().cast()));
        let normals = [Vec3::x(), Vec3::y(), Vec3::z()].into_iter().chain(slants);
        // By piece, the slab between two cuts that it is in.
        let mut slabs = vec![0_u8; self.locations.len()];
        let bears = (TRUE_TO_LIMITS / strain.volume).sqrt().max(WEAKEST);
        let worst_cuts = normals.filter_map(|normal| {
            self.slice(pieces, &normal, &mut slabs);
            let (cut, share) = self.worst_cut(pieces, centre, &loads, &normal, &slabs)?;
            (share > bears).then_some((normal, cut, share))
        });
        let worst_cuts = Vec::from_iter(worst_cuts);
        let worst = worst_cuts.iter().map(|(.., share)| *share).fold(0.0, f32::max);

        let mut broken = Vec::new();
        for (normal, cut, _) in worst_cuts.into_iter().filter(|(.., share)| *share >= TOGETHER * worst) {
            self.slice(pieces, &normal, &mut slabs);
            for &piece in pieces.iter().filter(|&&piece| slabs[piece as usize] <= cut) {
                let bonds = self.graph.neighbours[piece as usize].iter();
                let crossing = bonds.filter(|&&(other, bond)| self.holds(bond) && slabs[other as usize] > cut);
                broken.extend(crossing.map(|&(_, bond)| bond));
            }
        }
        broken.sort_unstable();
        broken.dedup();
        broken
    }

    /// For each of the pieces, the forces that touch it less those that it takes to move with the chunk. They add up to nothing.
    fn inertial_loads(&self, pieces: &[u32], centre: &Vec3, strain: &Strain) -> Option<Vec<Load>> {
        let graph = &self.graph;
        let (mut loads, mut total) = (vec![Load::default(); pieces.len()], Load::default());
        let location = self.locations[pieces[0] as usize];
        for (at, force) in &strain.forces {
            let touched = graph.piece_at(at, |piece| self.locations[piece as usize] == location);
            let Some(Ok(index)) = touched.map(|piece| pieces.binary_search(&piece)) else { continue };
            for load in [&mut loads[index], &mut total] {
                load.force += force;
                load.torque += (at - centre).cross(force);
            }
        }
        // Each piece's mass, its arm, and its own moment of inertia as a cube's.
        let bodies = pieces.iter().map(|&piece| {
            let (kg, size) = (graph.masses[piece as usize], graph.boxes[piece as usize].size());
            (kg, graph.centres[piece as usize] - centre, kg * size.min() * size.min() / 6.0)
        });
        let (mut mass, mut inertia) = (0.0, Matrix3::zeros());
        for (kg, arm, own) in bodies.clone() {
            mass += kg;
            inertia += Matrix3::identity() * (own + kg * arm.norm_squared()) - arm * arm.transpose() * kg;
        }
        // Per kg, or the determinant of a large chunk's would overflow.
        let (turning, spin) = ((inertia / mass).try_inverse()? * total.torque / mass, strain.spin);
        for (load, (kg, arm, own)) in loads.iter_mut().zip(bodies) {
            let force = (total.force / mass + turning.cross(&arm) + spin.cross(&spin.cross(&arm))) * kg;
            load.force -= force;
            load.torque -= arm.cross(&force) + turning * own;
        }
        Some(loads)
    }

    fn slice(&self, pieces: &[u32], normal: &Vec3, slabs: &mut [u8]) {
        let height = |&piece: &u32| self.graph.centres[piece as usize].dot(normal);
        let (low, high) = pieces.iter().map(height).fold((f32::MAX, f32::MIN), |(a, b), at| (a.min(at), b.max(at)));
        for piece in pieces {
            slabs[*piece as usize] = ((height(piece) - low) / (high - low) * CUTS as f32).round() as u8;
        }
    }

    /// The last slab before the cut that is nearest to failing, and the share of its limit that it bears.
    fn worst_cut(
        &self,
        pieces: &[u32],
        centre: &Vec3,
        loads: &[Load],
        normal: &Vec3,
        slabs: &[u8],
    ) -> Option<(u8, f32)> {
        // By slab: its load, and what the section after it has that the one before it has not.
        let mut steps = [(Load::default(), Section::default()); CUTS + 1];
        for (&piece, load) in pieces.iter().zip(loads) {
            let slab = usize::from(slabs[piece as usize]);
            steps[slab].0.force += load.force;
            steps[slab].0.torque += load.torque;
            for &(other, bond) in &self.graph.neighbours[piece as usize] {
                let end = usize::from(slabs[other as usize]);
                if end > slab && self.holds(bond) {
                    let edge = &self.graph.edges[bond as usize];
                    let facing = edge.normal.dot(normal).abs().max(LEAST_FACING);
                    let area = f64::from(edge.area * facing * self.integrity[bond as usize]);
                    let at = (edge.centre - centre).cast::<f64>();
                    let second_moment = (at * at.transpose() + Matrix3::identity() * (area / 12.0)) * area;
                    let own = Section { bonds: 1, area, first_moment: at * area, second_moment };
                    steps[slab].1.add(&own, 1);
                    steps[end].1.add(&own, -1);
                }
            }
        }
        let (mut behind, mut section, mut worst) = (Load::default(), Section::default(), None);
        for (slab, (load, step)) in (0..).zip(&steps) {
            behind.force += load.force;
            behind.torque += load.torque;
            section.add(step, 1);
            if section.bonds > 0
                && let Some(share) = section.stresses(normal, &behind).map(|own| own.share(&self.rules))
                && worst.is_none_or(|(_, known)| share > known)
            {
                worst = Some((slab, share));
            }
        }
        worst
    }
}
