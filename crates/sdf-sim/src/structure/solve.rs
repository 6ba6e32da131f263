//! One solve of a building's stress, which may span ticks, and the bonds that it finds to be too weak.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::{PropId, Vec3};
use serde::{Deserialize, Serialize};

use super::building::{Building, Condition, Module, Structures};
use super::failure::{Loaded, giving_way};
use super::loads::{Carried, MARGIN};
use super::occupancy::Occupancy;
use super::solver::{Point, Solver, SpatialVector};
use super::stress::{Baseline, Blow, Motions};

/// The share of the loads that a solve may leave unbalanced: to tell the host of them, and to tell what breaks.
pub(super) const FINE: f64 = 1.0e-3;
pub(crate) const ROUGH: f64 = 1.0e-2;
/// A building that is about to fall is nearly a mechanism, which takes thousands of iterations to solve. Where it
/// fails is plain long before, so the answer so far is looked at after each so many.
const ROUND: u32 = 64;
/// Such an answer is believed only of a bond that it shows to be overloaded this many times.
const BEYOND_DOUBT: f32 = 2.0;
/// A building that was made leaning may lean this many times as hard.
const LEAN_MARGIN: f32 = 1.25;

/// How far a solve has got.
pub(crate) enum Progress {
    Unfinished,
    /// What the undamaged building needs is known. It has yet to be solved as it is.
    Prepared,
    /// By prop, the bonds that give way.
    Solved(BTreeMap<PropId, Vec<u32>>),
}

/// It works on the building as that was at its start. Damage meanwhile ends it only after a round, or it would get nowhere.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Solve {
    pub(crate) members: BTreeSet<PropId>,
    condition: Condition,
    /// The blows that it takes in.
    blows: BTreeMap<PropId, Blow>,
    solver: Solver,
    occupancy: Occupancy,
    /// Iterations since its answer was last looked at.
    unseen: u32,
    /// By node, and last the ground.
    pub(super) motions: Vec<SpatialVector>,
}

impl Solve {
    /// The undamaged building is solved first, whatever has happened to it, to learn how strong its bonds must be.
    pub(crate) fn start(building: &Building, tolerance: f64) -> Self {
        let is_prepared = building.structures().all(|own| own.stress.baseline.is_some());
        let condition = if is_prepared { Condition::Present } else { Condition::Undamaged };
        let mut springs = Vec::new();
        building.for_each_tie(condition, |tie| springs.push(building.spring(&tie, condition)));
        let mut loads = building.node_loads(condition);
        let mut motions = vec![SpatialVector::default(); loads.len()];
        let mut blows = BTreeMap::new();
        for module in &building.modules {
            let stress = &module.structure.stress;
            if let Some(blow) = stress.blow.filter(|_| is_prepared) {
                blows.insert(module.id, blow);
                let load =
                    SpatialVector::force((module.turn * blow.force).cast(), &module.position(&blow.at));
                let share = if module.structure.stands(blow.piece) { 1.0 } else { 0.0 };
                loads[module.node(blow.piece) as usize].add(&load, share);
            }
            // It starts from the last answer, which a hit changes only in part.
            if let Some(earlier) = &stress.motions {
                let shift: Point = (building.origin - earlier.origin).cast();
                for (motion, old) in motions[module.first_node as usize..].iter_mut().zip(&earlier.by_rank) {
                    *motion = SpatialVector { linear: old.linear + old.angular.cross(&shift), ..*old };
                }
            }
        }
        let members = building.modules.iter().map(|module| module.id).collect();
        let ends = springs.iter_mut().flat_map(|spring| &mut spring.nodes).collect();
        let occupancy = Occupancy::renumber(building.nodes, ends);
        let (mut own, tolerance) = (occupancy.gather(&motions), if is_prepared { tolerance } else { FINE });
        let solver = Solver::new(springs, occupancy.gather(&loads), &mut own, tolerance);
        motions.fill(SpatialVector::default());
        occupancy.scatter(&own, &mut motions);
        Self { members, condition, blows, solver, occupancy, unseen: 0, motions }
    }

    /// How many bonds each iteration goes through, or how many nodes if those are more.
    pub(crate) fn size(&self) -> usize {
        self.solver.size().max(self.occupancy.len())
    }

    /// Whether it is laid out for the building of its members, for one that was read from bytes.
    pub(crate) fn fits(&self, structures: &Structures) -> bool {
        let Some(&first) = self.members.first().filter(|&&first| structures.contains(first)) else {
            return false;
        };
        self.members == Building::members(structures, first) && {
            let nodes = Building::new(structures, &self.members, Vec3::zeros()).nodes as usize;
            self.motions.len() == nodes + 1
                && self.occupancy.fits(nodes)
                && self.solver.fits(self.occupancy.len())
        }
    }

    /// Takes up to so many `iterations`, and writes what it has found into the structures if that ends it.
    ///
    /// It `is_stale` if the building has changed since its start.
    pub(crate) fn advance(
        &mut self,
        structures: &mut Structures,
        gravity: Vec3,
        iterations: u32,
        is_stale: bool,
    ) -> Progress {
        let mut own = self.occupancy.gather(&self.motions);
        let is_solved = self.solver.advance(&mut own, iterations);
        self.occupancy.scatter(&own, &mut self.motions);
        self.unseen = self.unseen.saturating_add(iterations);
        if !is_solved && (self.condition == Condition::Undamaged || self.unseen < ROUND) {
            return Progress::Unfinished;
        }
        self.unseen = 0;
        let before = structures.clone();
        let building = Building::new(&before, &self.members, gravity);
        let progress = match self.condition {
            Condition::Undamaged => {
                self.reinforce(&building, structures);
                Progress::Prepared
            }
            // New dressing has come meanwhile, and what the building was made to bear is no longer known.
            Condition::Present if building.structures().any(|own| own.stress.baseline.is_none()) => {
                Progress::Prepared
            }
            Condition::Present => match self.judge(&building, structures, is_solved) {
                broken if broken.is_empty() && !is_solved && !is_stale => return Progress::Unfinished,
                broken => Progress::Solved(broken),
            },
        };
        for module in &building.modules {
            let by_rank =
                self.motions[module.first_node as usize..][..module.structure.locations.len()].to_vec();
            let motions = Arc::new(Motions { origin: building.origin, by_rank });
            structures.edit(module.id, |structure| structure.stress.motions = Some(motions));
        }
        progress
    }

    /// Notes which bonds the artist's shape needs stronger, so that it stands until it is hit.
    fn reinforce(&self, building: &Building, structures: &mut Structures) {
        let lean = building.leans(Condition::Undamaged).iter().map(|(_, lean)| *lean).fold(0.0, f32::max);
        let mut needs = BTreeMap::<PropId, BTreeMap<u32, f32>>::new();
        building.for_each_tie(Condition::Undamaged, |tie| {
            let share = building.carried(&tie, Condition::Undamaged, &self.motions).share;
            if share * MARGIN > 1.0 {
                for (module, bond) in [(tie.module, tie.bond)].into_iter().chain(tie.far_side()) {
                    let need = needs.entry(module.id).or_default().entry(bond).or_default();
                    *need = need.max(share);
                }
            }
        });
        for &id in &self.members {
            let baseline = Baseline { needs: needs.remove(&id).unwrap_or_default(), lean };
            structures.edit(id, |structure| structure.stress.baseline = Some(Arc::new(baseline)));
        }
    }

    /// By prop, the bonds that give way.
    fn judge(
        &self,
        building: &Building,
        structures: &mut Structures,
        is_solved: bool,
    ) -> BTreeMap<PropId, Vec<u32>> {
        let (ties, peaks) = self.loaded(building);
        let failures = building.structures().map(|own| own.stress.failures).max().unwrap_or(0);
        let mut broken =
            giving_way(ties, if is_solved { 1.0 } else { BEYOND_DOUBT }, failures, building.nodes);
        let baselines = building.structures().filter_map(|own| own.stress.baseline.as_ref());
        let most = baselines.map(|baseline| baseline.lean * LEAN_MARGIN).fold(1.0, f32::max);
        for (stance, _) in building.leans(Condition::Present).iter().filter(|(_, lean)| *lean > most) {
            broken.extend(stance.anchors());
        }

        for &id in self.members.iter().filter(|_| is_solved || !broken.is_empty()) {
            structures.edit(id, |structure| {
                let stress = &mut structure.stress;
                stress.peak = peaks.get(&id).copied().unwrap_or(0.0);
                stress.failures = if broken.is_empty() { 0 } else { failures.saturating_add(1) };
                // A blow goes on pressing for as long as bonds give way to it.
                stress.blow.take_if(|blow| broken.is_empty() && self.blows.get(&id) == Some(blow));
            });
        }
        let mut by_prop = BTreeMap::<PropId, Vec<u32>>::new();
        for (prop, bond) in broken {
            by_prop.entry(prop).or_default().push(bond);
        }
        by_prop
    }

    /// What each tie bears, and the highest utilisation in each prop.
    fn loaded(&self, building: &Building) -> (Vec<Loaded>, BTreeMap<PropId, f32>) {
        let lost = building.lost_share();
        let (mut ties, mut peaks) = (Vec::new(), BTreeMap::<PropId, f32>::new());
        building.for_each_tie(Condition::Present, |tie| {
            let Carried { force, moment, share } = building.carried(&tie, Condition::Present, &self.motions);
            let utilisation = share / tie.strength(lost);
            let peak = peaks.entry(tie.module.id).or_default();
            *peak = peak.max(utilisation);
            // A joint comes away from the weaker material.
            let limit = |module: &Module| module.structure.settings().tension_limit;
            let weaker = tie.far_side().filter(|(other, _)| limit(other) < limit(tie.module));
            let (module, bond) = weaker.unwrap_or((tie.module, tie.bond));
            let (nodes, area) = (building.nodes_of(&tie), tie.edge.area);
            let force = force.norm() + moment.norm() / area.sqrt();
            ties.push(Loaded { prop: module.id, bond, nodes, area, utilisation, force });
        });
        (ties, peaks)
    }
}
