//! Equilibrium of rigid pieces joined by springs, by conjugate gradients that can stop and go on.
//!
//! The preconditioner adds up the rigid motions of ever larger groups of pieces (after Bramble, Pasciak and Xu,
//! 1990), so the number of iterations grows only slowly with the size of a structure.

use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

pub(super) type Point = Vector3<f64>;

/// Each level groups four of the level below.
const GROUP_BITS: u32 = 2;
/// After this many iterations the answer is taken as it is.
const MAX_ITERATIONS: u32 = 4000;

/// A small motion, or a force with its torque. All are taken about the one origin, so they simply add.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct SpatialVector {
    pub(super) linear: Point,
    pub(super) angular: Point,
}

impl SpatialVector {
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
    pub(super) fn load(&self, motions: &[SpatialVector]) -> [Point; 2] {
        let [a, b] = self.nodes.map(|node| &motions[node as usize]);
        let turn = b.angular - a.angular;
        [(b.linear - a.linear + turn.cross(&self.at)) * self.stiffness[0], turn * self.stiffness[1]]
    }
}

/// How a group of nodes gives way as one body, with all others held.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Compliance {
    /// Where a force moves it without turning it.
    centre: Point,
    /// The motion for each unit of force there.
    sliding: f64,
    /// The turn for each unit of torque about there.
    turning: Matrix3<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Solver {
    springs: Vec<Spring>,
    /// By level, then by group.
    compliances: Vec<Vec<Compliance>>,
    /// By node, the load that the springs do not bear yet.
    residual: Vec<SpatialVector>,
    direction: Vec<SpatialVector>,
    /// Scratch space, by level.
    sums: Vec<Vec<SpatialVector>>,
    /// The residual times its own preconditioned self.
    energy: f64,
    /// The squared length of a typical spring, which makes torques comparable with forces.
    arm_squared: f64,
    /// The imbalance at which it is solved.
    goal: f64,
    iterations: u32,
}

impl Solver {
    /// Starts from `motions`, which it scales to fit best. It is done when the forces left over are the share
    /// `tolerance` of the loads. Both lists have an entry for each node, and a last one for the ground.
    pub(super) fn new(
        springs: Vec<Spring>,
        loads: Vec<SpatialVector>,
        motions: &mut [SpatialVector],
        tolerance: f64,
    ) -> Self {
        debug_assert_eq!(loads.len(), motions.len(), "each node has a load and a motion");
        let count = loads.len() - 1;
        let compliances = Vec::from_iter(shifts(count).map(|shift| compliances(&springs, count, shift)));
        let mut solver = Self {
            sums: compliances.iter().map(|level| vec![SpatialVector::default(); level.len() + 1]).collect(),
            arm_squared: 12.0
                * springs.iter().map(|spring| spring.stiffness[1] / spring.stiffness[0]).sum::<f64>()
                / springs.len() as f64,
            goal: tolerance * tolerance * loads.iter().map(|load| load.linear.norm_squared()).sum::<f64>(),
            direction: motions.to_vec(),
            residual: loads,
            energy: 1.0,
            iterations: 0,
            springs,
            compliances,
        };
        // What the springs bear already, at the motions that it starts from, is not left over.
        solver.resist();
        // The answer for a building that was about to fall is far too large for what is left of it.
        let work = |forces: &[SpatialVector]| motions.iter().zip(forces).map(|(a, b)| a.dot(b)).sum::<f64>();
        let fit =
            Some(work(&solver.residual) / work(&solver.sums[0])).filter(|fit| fit.is_finite()).unwrap_or(0.0);
        for ((residual, resisted), motion) in solver.residual.iter_mut().zip(&solver.sums[0]).zip(motions) {
            residual.add(resisted, -fit);
            *motion = SpatialVector { linear: motion.linear * fit, angular: motion.angular * fit };
        }
        solver.direction.fill(SpatialVector::default());
        solver
    }

    /// How many springs each iteration goes through.
    pub(super) fn size(&self) -> usize {
        self.springs.len()
    }

    /// Whether it is laid out for `count` nodes, for one that was read from bytes. No number in it can do harm.
    pub(super) fn fits(&self, count: usize) -> bool {
        let sizes = || shifts(count).map(|shift| groups(count, shift));
        [self.residual.len(), self.direction.len()] == [count + 1; 2]
            && self.compliances.iter().map(Vec::len).eq(sizes())
            && self.sums.iter().map(Vec::len).eq(sizes().map(|size| size + 1))
            && self.springs.iter().flat_map(|spring| spring.nodes).all(|node| node as usize <= count)
    }

    /// Takes up to `steps` iterations, and returns whether `motions` is now the answer.
    pub(super) fn advance(&mut self, motions: &mut [SpatialVector], steps: u32) -> bool {
        let count = motions.len() - 1;
        for _ in 0..steps {
            if self.imbalance() <= self.goal || self.iterations >= MAX_ITERATIONS {
                return true;
            }
            self.iterations += 1;
            // The next direction is the guess, plus as much of the last one as keeps the two conjugate.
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
            // The step along it that leaves the least energy in the springs.
            self.resist();
            let work: f64 =
                self.direction.iter().zip(&self.sums[0]).map(|(motion, force)| motion.dot(force)).sum();
            // Rounding has left nothing to gain, or nothing resists this direction.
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
        let each = self.residual.iter().zip(&self.compliances[0]);
        each.map(|(left, compliance)| {
            left.linear.norm_squared()
                + (left.angular - compliance.centre.cross(&left.linear)).norm_squared() / self.arm_squared
        })
        .sum()
    }

    /// Leaves in `sums[0]` the forces that it takes to move along `direction`.
    fn resist(&mut self) {
        let forces = &mut self.sums[0];
        forces.fill(SpatialVector::default());
        for spring in &self.springs {
            let [force, moment] = spring.load(&self.direction);
            let load = SpatialVector { linear: force, angular: moment + spring.at.cross(&force) };
            forces[spring.nodes[0] as usize].add(&load, -1.0);
            forces[spring.nodes[1] as usize].add(&load, 1.0);
        }
    }

    /// Leaves in `sums[0]` a guess at the motion that the residual causes.
    fn precondition(&mut self) {
        let count = self.compliances[0].len();
        self.sums[0][..count].copy_from_slice(&self.residual[..count]);
        // Up the levels: the load on a group is the sum of those on its members.
        for level in 1..self.compliances.len() {
            let (finer, coarser) = self.sums.split_at_mut(level);
            for (group, members) in coarser[0]
                .iter_mut()
                .zip(finer[level - 1][..self.compliances[level - 1].len()].chunks(1 << GROUP_BITS))
            {
                *group = SpatialVector::default();
                for member in members {
                    group.add(member, 1.0);
                }
            }
        }
        // Down again: each group gives way under its load, and is carried along by the group that it is in.
        for level in (0..self.compliances.len()).rev() {
            let (finer, coarser) = self.sums.split_at_mut(level + 1);
            for (node, (sum, compliance)) in finer[level].iter_mut().zip(&self.compliances[level]).enumerate()
            {
                let angular = compliance.turning * (sum.angular - compliance.centre.cross(&sum.linear));
                *sum = SpatialVector {
                    linear: sum.linear * compliance.sliding - angular.cross(&compliance.centre),
                    angular,
                };
                if let Some(groups) = coarser.first() {
                    sum.add(&groups[node >> GROUP_BITS], 1.0);
                }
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

/// The springs that leave one group, added up about the origin.
#[derive(Clone, Default)]
struct Stiffness {
    total: f64,
    first_moment: Point,
    second_moment: Matrix3<f64>,
}

impl Stiffness {
    /// `None` for a group that no spring holds.
    fn compliance(&self) -> Option<Compliance> {
        if self.total <= 0.0 || self.total.is_nan() {
            return None;
        }
        // The parallel axis theorem moves the second moment to the centre of stiffness, where turning and sliding part.
        let centre = self.first_moment / self.total;
        let turning = (self.second_moment - swing(&centre) * self.total).try_inverse()?;
        Some(Compliance { centre, sliding: 1.0 / self.total, turning })
    }
}

/// How a spring of unit stiffness at a point resists turning about the origin.
fn swing(at: &Point) -> Matrix3<f64> {
    Matrix3::identity() * at.norm_squared() - at * at.transpose()
}

/// For the groups of nodes whose numbers agree but for their last `shift` bits.
fn compliances(springs: &[Spring], count: usize, shift: u32) -> Vec<Compliance> {
    let groups = groups(count, shift);
    let mut sums = vec![Stiffness::default(); groups + 1];
    for Spring { nodes, at, stiffness: [sliding, turning] } in springs {
        let ends = nodes.map(|node| if node as usize == count { groups } else { node as usize >> shift });
        // A spring within a group does not resist the group's moving as one.
        if ends[0] != ends[1] {
            let second_moment = swing(at) * *sliding + Matrix3::identity() * *turning;
            for end in ends {
                sums[end].total += sliding;
                sums[end].first_moment += at * *sliding;
                sums[end].second_moment += second_moment;
            }
        }
    }
    sums[..groups].iter().map(|sum| sum.compliance().unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};
    use sdf_core::{Purpose, Random};

    use super::*;

    /// Nodes in a chain from the ground, with as many springs again between any two, and a force on each.
    fn random_problem(seed: u64) -> (Vec<Spring>, Vec<SpatialVector>) {
        let mut random = Random::new(seed, Purpose::Pattern, [0, 0]);
        let count = 1 + random.index(20);
        let mut springs = Vec::new();
        for node in 0..count {
            let below = node.checked_sub(1).unwrap_or(count);
            for other in [below, random.index(count + 1)] {
                let stiffness = [random.between(0.5, 2.0), random.between(0.05, 0.2)];
                springs.push(Spring { nodes: [node as u32, other as u32], at: random.in_ball(), stiffness });
            }
        }
        let mut loads =
            Vec::from_iter((0..count).map(|_| SpatialVector::force(random.in_ball(), &random.in_ball())));
        loads.push(SpatialVector::default());
        (springs, loads)
    }

    fn flattened(vectors: &[SpatialVector]) -> DVector<f64> {
        let nodes = &vectors[..vectors.len() - 1];
        let parts = nodes.iter().flat_map(|vector| vector.linear.iter().chain(&vector.angular));
        DVector::from_iterator(6 * nodes.len(), parts.copied())
    }

    /// The whole stiffness matrix, from each spring's energy: half its stiffness times its stretch squared.
    fn stiffness_matrix(springs: &[Spring], count: usize) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(6 * count, 6 * count);
        for spring in springs {
            for axis in 0..3 {
                let along = Point::ith(axis, 1.0);
                let slide = SpatialVector { linear: along, angular: spring.at.cross(&along) };
                let turn = SpatialVector { linear: Point::zeros(), angular: along };
                for (stretch, stiffness) in [slide, turn].iter().zip(spring.stiffness) {
                    let mut by_node = vec![SpatialVector::default(); count + 1];
                    by_node[spring.nodes[0] as usize].add(stretch, -1.0);
                    by_node[spring.nodes[1] as usize].add(stretch, 1.0);
                    let row = flattened(&by_node);
                    matrix += &row * row.transpose() * stiffness;
                }
            }
        }
        matrix
    }

    fn solve(springs: &[Spring], loads: &[SpatialVector], steps_at_a_time: u32) -> Vec<SpatialVector> {
        let mut motions = vec![SpatialVector::default(); loads.len()];
        let mut solver = Solver::new(springs.to_vec(), loads.to_vec(), &mut motions, 1.0e-3);
        assert!(solver.fits(loads.len() - 1));
        while !solver.advance(&mut motions, steps_at_a_time) {}
        assert!(solver.iterations < MAX_ITERATIONS);
        motions
    }

    #[test]
    fn it_agrees_with_a_dense_solve() {
        for seed in 0..20 {
            let (springs, loads) = random_problem(seed);
            let matrix = stiffness_matrix(&springs, loads.len() - 1);
            let exact = matrix.cholesky().unwrap().solve(&flattened(&loads));
            let error = (flattened(&solve(&springs, &loads, 100)) - &exact).norm() / exact.norm();
            assert!(error < 5.0e-3, "seed {seed}: {error}");
        }
    }

    #[test]
    fn stopping_and_going_on_changes_no_bit() {
        for seed in 0..20 {
            let (springs, loads) = random_problem(seed);
            assert_eq!(flattened(&solve(&springs, &loads, 1)), flattened(&solve(&springs, &loads, 1000)));
        }
    }

    #[test]
    fn a_start_at_the_answer_takes_no_iteration() {
        let (springs, loads) = random_problem(1);
        let mut motions = solve(&springs, &loads, 1000);
        let mut solver = Solver::new(springs, loads, &mut motions, 1.0e-3);
        assert!(solver.advance(&mut motions, 1));
        assert_eq!(solver.iterations, 0);
    }
}
