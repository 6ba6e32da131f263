//! Equilibrium of rigid pieces joined by springs, by conjugate gradients that can stop and go on.
//!
//! The preconditioner adds up the rigid motions of ever larger groups of pieces (after Bramble, Pasciak and Xu,
//! 1990), so the number of iterations grows only slowly with the size of a structure.

use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

pub(super) type Point = Vector3<f64>;

/// Each level groups four of the level below.
const GROUP_BITS: u32 = 2;
/// It is solved when the forces left over are this share of the loads.
const TOLERANCE: f64 = 1.0e-3;
/// After this many iterations the answer is taken as it is.
const MAX_ITERATIONS: u32 = 4000;

/// A small motion, or a force with its torque. All are taken about the one origin, so they simply add.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Six {
    pub(super) linear: Point,
    pub(super) angular: Point,
}

impl Six {
    pub(super) fn force(force: Point, at: &Point) -> Self {
        Self { linear: force, angular: at.cross(&force) }
    }

    #[inline]
    pub(super) fn add(&mut self, other: &Self, factor: f64) {
        self.linear += other.linear * factor;
        self.angular += other.angular * factor;
    }

    #[inline]
    fn dot(&self, other: &Self) -> f64 {
        self.linear.dot(&other.linear) + self.angular.dot(&other.angular)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Spring {
    /// The ground is the node after the last.
    pub(super) nodes: [u32; 2],
    pub(super) at: Point,
    /// Against sliding any way, and against turning any way.
    pub(super) stiffness: [f64; 2],
}

impl Spring {
    /// The force on its first node, and the moment about the spring.
    #[inline]
    pub(super) fn load(&self, motions: &[Six]) -> [Point; 2] {
        let [a, b] = self.nodes.map(|node| &motions[node as usize]);
        let turn = b.angular - a.angular;
        [(b.linear - a.linear + turn.cross(&self.at)) * self.stiffness[0], turn * self.stiffness[1]]
    }
}

/// How a group of nodes gives way as one body, with all others held.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Give {
    /// Where a force moves it without turning it.
    centre: Point,
    sliding: f64,
    turning: Matrix3<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Solver {
    springs: Vec<Spring>,
    /// By level, then by group.
    gives: Vec<Vec<Give>>,
    residual: Vec<Six>,
    direction: Vec<Six>,
    /// Scratch space, by level.
    sums: Vec<Vec<Six>>,
    /// The residual times its own preconditioned self.
    energy: f64,
    /// The squared length of a typical spring, which makes torques comparable with forces.
    arm_squared: f64,
    goal: f64,
    iterations: u32,
}

impl Solver {
    /// Starts from `motions`. It and `loads` have an entry for each node, and a last one for the ground.
    pub(super) fn new(springs: Vec<Spring>, loads: Vec<Six>, motions: &[Six]) -> Self {
        let count = loads.len() - 1;
        let gives = Vec::from_iter(shifts(count).map(|shift| gives(&springs, count, shift)));
        let mut solver = Self {
            sums: gives.iter().map(|level| vec![Six::default(); level.len() + 1]).collect(),
            arm_squared: 12.0
                * springs.iter().map(|spring| spring.stiffness[1] / spring.stiffness[0]).sum::<f64>()
                / springs.len() as f64,
            goal: TOLERANCE * TOLERANCE * loads.iter().map(|load| load.linear.norm_squared()).sum::<f64>(),
            direction: motions.to_vec(),
            residual: loads,
            energy: 1.0,
            iterations: 0,
            springs,
            gives,
        };
        solver.resist();
        solver
            .residual
            .iter_mut()
            .zip(&solver.sums[0])
            .for_each(|(residual, resisted)| residual.add(resisted, -1.0));
        solver.direction.fill(Six::default());
        solver
    }

    /// Whether it is laid out for `count` nodes, for one that was read from bytes. No number in it can do harm.
    pub(super) fn fits(&self, count: usize) -> bool {
        let sizes = || shifts(count).map(|shift| groups(count, shift));
        [self.residual.len(), self.direction.len()] == [count + 1; 2]
            && self.gives.iter().map(Vec::len).eq(sizes())
            && self.sums.iter().map(Vec::len).eq(sizes().map(|size| size + 1))
            && self.springs.iter().flat_map(|spring| spring.nodes).all(|node| node as usize <= count)
    }

    /// Takes up to `steps` iterations, and returns whether `motions` is now the answer.
    pub(super) fn advance(&mut self, motions: &mut [Six], steps: u32) -> bool {
        let count = motions.len() - 1;
        for _ in 0..steps {
            if self.imbalance() <= self.goal || self.iterations >= MAX_ITERATIONS {
                return true;
            }
            self.iterations += 1;
            self.precondition();
            let energy: f64 = self.residual[..count]
                .iter()
                .zip(&self.sums[0])
                .map(|(residual, motion)| residual.dot(motion))
                .sum();
            for (direction, motion) in self.direction[..count].iter_mut().zip(&self.sums[0]) {
                let earlier = std::mem::replace(direction, *motion);
                direction.add(&earlier, energy / self.energy);
            }
            self.energy = energy;
            self.resist();
            let work: f64 =
                self.direction.iter().zip(&self.sums[0]).map(|(motion, force)| motion.dot(force)).sum();
            if !(energy / work).is_normal() {
                return true;
            }
            for ((motion, residual), (direction, force)) in
                motions.iter_mut().zip(&mut self.residual).zip(self.direction.iter().zip(&self.sums[0]))
            {
                motion.add(direction, energy / work);
                residual.add(force, -energy / work);
            }
        }
        false
    }

    /// The forces and torques left over on the nodes, squared.
    fn imbalance(&self) -> f64 {
        let each = self.residual.iter().zip(&self.gives[0]);
        each.map(|(left, give)| {
            left.linear.norm_squared()
                + (left.angular - give.centre.cross(&left.linear)).norm_squared() / self.arm_squared
        })
        .sum()
    }

    /// Leaves in `sums[0]` the forces that it takes to move along `direction`.
    fn resist(&mut self) {
        let forces = &mut self.sums[0];
        forces.fill(Six::default());
        for spring in &self.springs {
            let [force, moment] = spring.load(&self.direction);
            let load = Six { linear: force, angular: moment + spring.at.cross(&force) };
            forces[spring.nodes[0] as usize].add(&load, -1.0);
            forces[spring.nodes[1] as usize].add(&load, 1.0);
        }
    }

    /// Leaves in `sums[0]` a guess at the motion that the residual causes.
    fn precondition(&mut self) {
        let count = self.gives[0].len();
        self.sums[0][..count].copy_from_slice(&self.residual[..count]);
        for level in 1..self.gives.len() {
            let (finer, coarser) = self.sums.split_at_mut(level);
            for (group, members) in coarser[0]
                .iter_mut()
                .zip(finer[level - 1][..self.gives[level - 1].len()].chunks(1 << GROUP_BITS))
            {
                *group = Six::default();
                members.iter().for_each(|member| group.add(member, 1.0));
            }
        }
        for level in (0..self.gives.len()).rev() {
            let (finer, coarser) = self.sums.split_at_mut(level + 1);
            for (node, (sum, give)) in finer[level].iter_mut().zip(&self.gives[level]).enumerate() {
                let angular = give.turning * (sum.angular - give.centre.cross(&sum.linear));
                *sum = Six { linear: sum.linear * give.sliding - angular.cross(&give.centre), angular };
                coarser.first().into_iter().for_each(|groups| sum.add(&groups[node >> GROUP_BITS], 1.0));
            }
        }
    }
}

/// For each level, how many last bits of a node's number tell it from the others of its group.
fn shifts(count: usize) -> impl Iterator<Item = u32> {
    (0..)
        .map(|level| level * GROUP_BITS)
        .take_while(move |&shift| shift == 0 || groups(count, shift - GROUP_BITS) > 1)
}

fn groups(count: usize, shift: u32) -> usize {
    ((count - 1) >> shift) + 1
}

/// For the groups of nodes whose numbers agree but for their last `shift` bits.
fn gives(springs: &[Spring], count: usize, shift: u32) -> Vec<Give> {
    let groups = groups(count, shift);
    // Stiffness, and its first and second moments about the origin.
    let mut sums = vec![(0.0, Point::zeros(), Matrix3::zeros()); groups + 1];
    let swing = |at: &Point| Matrix3::identity() * at.norm_squared() - at * at.transpose();
    for Spring { nodes, at, stiffness: [sliding, turning] } in springs {
        let ends = nodes.map(|node| if node as usize == count { groups } else { node as usize >> shift });
        if ends[0] != ends[1] {
            let second = swing(at) * *sliding + Matrix3::identity() * *turning;
            for end in ends {
                sums[end].0 += sliding;
                sums[end].1 += at * *sliding;
                sums[end].2 += second;
            }
        }
    }
    let give = |&(stiffness, first, second): &(f64, Point, Matrix3<f64>)| {
        let centre = first / stiffness;
        let turning = (second - swing(&centre) * stiffness).try_inverse().filter(|_| stiffness > 0.0)?;
        Some(Give { centre, sliding: 1.0 / stiffness, turning })
    };
    sums[..groups].iter().map(|sum| give(sum).unwrap_or_default()).collect()
}
