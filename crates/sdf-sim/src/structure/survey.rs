//! The loads in a structure as the host is shown them. They are worked out on a copy, so asking alters nothing.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};

use sdf_core::{PropId, Vec3};

use super::building::{Building, Condition, Module, Structures, Tie};
use super::loads::Carried;
use super::solve::{FINE, Progress, Solve};
use crate::api::BondLoad;
use crate::collections::digest;

/// What the ties of a structure carry at rest. Its whole building is solved, unless that is as it was when last asked.
pub(crate) fn survey(structures: &Structures, id: PropId, gravity: Vec3) -> Arc<[BondLoad]> {
    let members = Building::members(structures, id);
    let inputs = members.iter().map(|&id| &structures[id]).map(|own| {
        let prepared = own.stress.baseline.as_ref();
        (own, own.settings(), &own.stress.burdens, prepared)
    });
    let key = digest(&Vec::from_iter(inputs));
    // Each holds a whole answer or none, so a panic elsewhere cannot have spoilt it.
    let known = |id: PropId| structures[id].surveyed.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, loads)) = known(id).clone().filter(|(earlier, _)| *earlier == key) {
        return loads;
    }

    let (mut copy, mut found) = (structures.clone(), BTreeMap::<PropId, Vec<BondLoad>>::new());
    for &id in &members {
        copy.edit(id, |structure| structure.stress.blow = None);
    }
    while Building::new(&copy, &members, gravity).is_founded() {
        let mut solve = Solve::start(&Building::new(&copy, &members, gravity), FINE);
        if let Progress::Solved(_) = solve.advance(&mut copy, gravity, u32::MAX, false) {
            let building = Building::new(&copy, &members, gravity);
            let lost = building.lost_share();
            building.for_each_tie(Condition::Present, |tie| {
                for (prop, load) in
                    describe(&tie, &building.carried(&tie, Condition::Present, &solve.motions), lost)
                {
                    found.entry(prop).or_default().push(load);
                }
            });
            break;
        }
    }
    let mut asked = Arc::default();
    for &member in &members {
        let loads = Arc::<[BondLoad]>::from(found.remove(&member).unwrap_or_default());
        if member == id {
            asked = loads.clone();
        }
        *known(member) = Some((key, loads));
    }
    asked
}

/// A tie as its own module has it, and as the other does if it is a joint.
fn describe(tie: &Tie, carried: &Carried, lost: f32) -> impl Iterator<Item = (PropId, BondLoad)> {
    let (Tie { module, bond, edge, .. }, far) = (*tie, tie.far_side());
    let (utilisation, centre) = (carried.share / tie.strength(lost), module.structure.point(&edge.centre));
    let seen_by = |own: &Module, bond: u32, pieces, other, sign: f32| {
        let load = BondLoad {
            pieces,
            other,
            centre: own.structure.pose.inverse_transform_point(&centre.into()).coords,
            force: own.turn.transpose() * carried.force * sign,
            moment: own.turn.transpose() * carried.moment * sign,
            integrity: own.structure.integrity[bond as usize],
            utilisation,
        };
        (own.id, load)
    };
    let [first, second] = edge.pieces;
    let (id, near) = seen_by(module, bond, edge.pieces, far.map(|(other, _)| other.id), 1.0);
    let far = far.map(|(other, bond)| seen_by(other, bond, [second, first], Some(module.id), -1.0));
    // Its own centre is known exactly.
    [(id, BondLoad { centre: edge.centre, ..near })].into_iter().chain(far)
}
