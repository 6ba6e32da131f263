//! One solve of a building's stress, which may span ticks, and the bonds that it finds to be too weak.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::{PropId, Vec3};
use serde::{Deserialize, Serialize};

use super::building::{Building, Condition, Structures};
use super::loads::MARGIN;
use super::solver::{Point, Solver, SpatialVector};
use super::stress::{Baseline, Blow, Motions};

/// Of the overloaded bonds, those within this share of the worst break together. The rest may be relieved by that.
/// Each further solve that fails takes this share again, since a building that goes on giving way is not relieved.
const FIRST_TO_GO: f32 = 0.6;
/// From this many failures in a row, cracks run on through the bonds beside them that are loaded by half.
const RUNAWAY: u32 = 3;
const RUNS_THROUGH: f32 = 0.5;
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

/// It works on the building as that was at its start. Damage meanwhile does not interrupt it, or it might never end.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Solve {
    pub(crate) members: BTreeSet<PropId>,
    condition: Condition,
    /// The blows that it takes in.
    blows: BTreeMap<PropId, Blow>,
    solver: Solver,
    /// By node, and last the ground.
    pub(super) motions: Vec<SpatialVector>,
}

impl Solve {
    /// The undamaged building is solved first, whatever has happened to it, to learn how strong its bonds must be.
    pub(crate) fn start(building: &Building) -> Self {
        let is_prepared = building.structures().all(|own| own.stress.baseline.is_some());
        let condition = if is_prepared { Condition::Present } else { Condition::Undamaged };
        let mut springs = Vec::new();
        building.for_each_tie(condition, |tie| springs.push(building.spring(&tie)));
        let mut loads = building.node_loads(condition);
        let mut motions = vec![SpatialVector::default(); loads.len()];
        let mut blows = BTreeMap::new();
        for module in &building.modules {
            let stress = &module.structure.stress;
            if let Some(blow) = stress.blow.filter(|_| is_prepared) {
                blows.insert(module.id, blow);
                let load = SpatialVector::force((module.turn * blow.force).cast(), &module.position(&blow.at));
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
        Self { members, condition, blows, solver: Solver::new(springs, loads, &motions), motions }
    }

    /// How many pieces each iteration goes through.
    pub(crate) fn size(&self) -> u32 {
        self.motions.len() as u32
    }

    /// Whether it is laid out for the building of its members, for one that was read from bytes.
    pub(crate) fn fits(&self, structures: &Structures) -> bool {
        let Some(&first) = self.members.first().filter(|&&first| structures.contains(first)) else {
            return false;
        };
        self.members == Building::members(structures, first) && {
            let nodes = Building::new(structures, &self.members, Vec3::zeros()).nodes as usize;
            self.motions.len() == nodes + 1 && self.solver.fits(nodes)
        }
    }

    /// Takes up to so many `iterations`, and writes what it has found into the structures if that ends it.
    pub(crate) fn advance(&mut self, structures: &mut Structures, gravity: Vec3, iterations: u32) -> Progress {
        if !self.solver.advance(&mut self.motions, iterations) {
            return Progress::Unfinished;
        }
        let before = structures.clone();
        let building = Building::new(&before, &self.members, gravity);
        for module in building.modules.iter() {
            let by_rank = self.motions[module.first_node as usize..][..module.structure.locations.len()].to_vec();
            let motions = Arc::new(Motions { origin: building.origin, by_rank });
            structures.edit(module.id, |structure| structure.stress.motions = Some(motions));
        }
        match self.condition {
            Condition::Undamaged => self.reinforce(&building, structures),
            // New dressing has come meanwhile, and what the building was made to bear is no longer known.
            Condition::Present if building.structures().any(|own| own.stress.baseline.is_none()) => {}
            Condition::Present => return Progress::Solved(self.judge(&building, structures)),
        }
        Progress::Prepared
    }

    /// Notes which bonds the artist's shape needs stronger, so that it stands until it is hit.
    fn reinforce(&self, building: &Building, structures: &mut Structures) {
        let lean = building.leans(Condition::Undamaged).iter().map(|(_, lean)| *lean).fold(0.0, f32::max);
        let mut needs = BTreeMap::<PropId, BTreeMap<u32, f32>>::new();
        building.for_each_tie(Condition::Undamaged, |tie| {
            let share = building.carried(&tie, &self.motions).share;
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

    fn judge(&self, building: &Building, structures: &mut Structures) -> BTreeMap<PropId, Vec<u32>> {
        let lost = building.lost_share();
        let (mut strained, mut peaks) = (Vec::new(), BTreeMap::<PropId, f32>::new());
        building.for_each_tie(Condition::Present, |tie| {
            let utilisation = building.carried(&tie, &self.motions).share / tie.strength(lost);
            if utilisation > RUNS_THROUGH {
                let peak = peaks.entry(tie.module.id).or_default();
                *peak = peak.max(utilisation);
                // A joint comes away from the weaker material.
                let limit = |id: PropId| structures[id].settings().tension_limit;
                let weaker = tie.far_side().filter(|(other, _)| limit(other.id) < limit(tie.module.id));
                let (module, bond) = weaker.unwrap_or((tie.module, tie.bond));
                strained.push(Strained { prop: module.id, bond, nodes: building.spring(&tie).nodes, utilisation });
            }
        });
        let failures = building.structures().map(|own| own.stress.failures).max().unwrap_or(0);
        let mut broken = giving_way(&strained, failures, building.nodes);
        if broken.is_empty() {
            let baselines = building.structures().filter_map(|own| own.stress.baseline.as_ref());
            let most = baselines.map(|baseline| baseline.lean * LEAN_MARGIN).fold(1.0, f32::max);
            for (stance, _) in building.leans(Condition::Present).iter().filter(|(_, lean)| *lean > most) {
                broken.extend(stance.anchors());
            }
        }

        for &id in &self.members {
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
}

/// A bond that bears a good part of what it can.
struct Strained {
    prop: PropId,
    bond: u32,
    nodes: [u32; 2],
    utilisation: f32,
}

/// The bonds that break after so many solves in a row that broke some.
fn giving_way(strained: &[Strained], failures: u32, ground: u32) -> BTreeSet<(PropId, u32)> {
    let worst = strained.iter().map(|own| own.utilisation).fold(0.0, f32::max);
    let least = (0..=failures.min(RUNAWAY)).fold(worst, |least, _| least * FIRST_TO_GO);
    let gives_way = |own: &&Strained| own.utilisation > 1.0 && own.utilisation >= least;
    let mut broken = Vec::from_iter(strained.iter().filter(gives_way));
    if failures >= RUNAWAY {
        // The next solve would move their load onto their neighbours, and find those overloaded.
        let tips = BTreeSet::from_iter(broken.iter().flat_map(|own| own.nodes).filter(|&node| node != ground));
        broken.extend(strained.iter().filter(|own| own.nodes.iter().any(|node| tips.contains(node))));
    }
    broken.into_iter().map(|own| (own.prop, own.bond)).collect()
}
