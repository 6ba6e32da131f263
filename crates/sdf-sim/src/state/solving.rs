//! Shares each tick's work of solving stress among the buildings that need it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::PropId;

use super::gameplay::Gameplay;
use crate::structure::{Building, Progress, ROUGH, Solve};

/// All buildings together get the work of `iterations_per_tick` on this many bonds. A larger one gets fewer iterations.
const BONDS_PER_TICK: u64 = 12_000;
/// Laying a solve out costs about as much as this many iterations.
const LAYING_OUT: u64 = 10;

/// What one solve found.
pub(crate) struct Overload {
    pub(crate) building: BTreeSet<PropId>,
    /// By prop, the bonds that give way.
    pub(crate) bonds: BTreeMap<PropId, Vec<u32>>,
}

/// What is left of a tick's work, as a share of it. The last task to be begun may take more.
struct Budget(f32);

impl Budget {
    /// Spends on up to so many `iterations` of a solve, and returns how many it can have: at least one.
    fn spend(&mut self, gameplay: &Gameplay, solve: &Solve, iterations: u64) -> u32 {
        let each = solve.size() as f32 / (BONDS_PER_TICK * allowance(gameplay, solve)) as f32;
        let granted = ((self.0 / each) as u64).clamp(1, iterations);
        self.0 -= granted as f32 * each;
        granted as u32
    }
}

/// The most iterations that any of a building's profiles asks for in a tick.
fn allowance(gameplay: &Gameplay, solve: &Solve) -> u64 {
    let asked = solve.members.iter().map(|&id| gameplay.structures[id].settings().iterations_per_tick);
    asked.max().expect("a building has members").into()
}

/// One tick's share of solving.
pub(super) fn solve(gameplay: &mut Gameplay) -> Vec<Overload> {
    let mut budget = Budget(1.0);
    // What is under way goes first, or a stream of new solves would let none end.
    let earlier = Vec::from_iter(gameplay.solves.keys().copied());
    let mut overloads = advance(gameplay, earlier, &mut budget);
    // A building whose bonds are about to break is solved again once they have.
    let breaking = BTreeSet::from_iter(overloads.iter().flat_map(|overload| &overload.building).copied());
    let begun = begin(gameplay, &breaking, &mut budget);
    overloads.extend(advance(gameplay, begun, &mut budget));
    overloads
}

/// Starts solves for the disturbed buildings that are not `busy` and have none, and returns their keys.
fn begin(gameplay: &mut Gameplay, busy: &BTreeSet<PropId>, budget: &mut Budget) -> Vec<PropId> {
    let mut begun = Vec::new();
    for id in in_turn(gameplay.disturbed.iter().copied().collect(), gameplay.tick) {
        let is_busy =
            || busy.contains(&id) || gameplay.solves.values().any(|solve| solve.members.contains(&id));
        if budget.0 <= 0.0 || !gameplay.disturbed.contains(&id) || is_busy() {
            continue;
        }
        let members = Building::members(&gameplay.structures, id);
        for member in &members {
            gameplay.disturbed.remove(member);
        }
        let building = Building::new(&gameplay.structures, &members, gameplay.settings.gravity);
        let stands = members.iter().any(|&member| gameplay.structures[member].standing > 0);
        if stands && building.is_founded() && building.is_tried() && !gameplay.awaits_supports(&members) {
            let (key, solve) =
                (*members.first().expect("it is a member itself"), Solve::start(&building, ROUGH));
            budget.spend(gameplay, &solve, LAYING_OUT);
            gameplay.solves.insert(key, Arc::new(solve));
            begun.push(key);
        }
    }
    begun
}

fn advance(gameplay: &mut Gameplay, keys: Vec<PropId>, budget: &mut Budget) -> Vec<Overload> {
    let mut overloads = Vec::new();
    for key in in_turn(keys, gameplay.tick) {
        if budget.0 <= 0.0 {
            break;
        }
        let mut solve = gameplay.solves.remove(&key).expect("the key is of a solve that is under way");
        let iterations = budget.spend(gameplay, &solve, allowance(gameplay, &solve));
        let is_stale = !solve.members.is_disjoint(&gameplay.disturbed);
        let gravity = gameplay.settings.gravity;
        match Arc::make_mut(&mut solve).advance(&mut gameplay.structures, gravity, iterations, is_stale) {
            Progress::Unfinished => {
                gameplay.solves.insert(key, solve);
            }
            Progress::Prepared => {
                gameplay.disturbed.insert(key);
            }
            Progress::Solved(bonds) if bonds.is_empty() => {}
            Progress::Solved(bonds) => overloads.push(Overload { building: solve.members.clone(), bonds }),
        }
    }
    overloads
}

/// Each tick starts with another, so that none waits for ever.
fn in_turn(mut props: Vec<PropId>, tick: u64) -> Vec<PropId> {
    let first = tick.checked_rem(props.len() as u64).unwrap_or(0);
    props.rotate_left(first as usize);
    props
}
