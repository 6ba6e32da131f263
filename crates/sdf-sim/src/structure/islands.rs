//! Finds the pieces that broken bonds have cut off.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use sdf_core::{PropId, Vec3};

use super::building::Structures;
use super::instance::Structure;

/// A piece of some structure.
pub(crate) type Member = (PropId, u32);

/// Pieces are searched from the lowest up, by their height in steps of this many to a metre.
const STEPS_PER_METRE: f32 = 64.0;

/// The groups of pieces that hold together, by bonds and by joints, include one of `starts`, and reach no anchor.
///
/// Each search heads down, against `up`, and stops at the first anchor or at a piece that an earlier search found one from.
pub(crate) fn islands(
    structures: &Structures,
    starts: impl IntoIterator<Item = Member>,
    up: &Vec3,
) -> Vec<Vec<Member>> {
    let mut islands = Vec::new();
    // By prop and piece, the number of the search that met it, or 0.
    let mut found_by = BTreeMap::<PropId, Vec<u32>>::new();
    let mut meet = |id: PropId, structure: &Structure, piece: u32, search: u32| {
        let marks = found_by.entry(id).or_insert_with(|| vec![0; structure.locations.len()]);
        let earlier = marks[piece as usize];
        if earlier == 0 {
            marks[piece as usize] = search;
        }
        earlier
    };
    for (search, (id, start)) in (1..).zip(starts) {
        if meet(id, &structures[id], start, search) != 0 {
            continue;
        }
        let (mut members, mut anchored) = (Vec::new(), false);
        let mut frontier = BinaryHeap::from([(0, id, start)]);
        while !anchored && let Some((_, id, piece)) = frontier.pop() {
            let structure = &structures[id];
            members.push((id, piece));
            anchored = structure.is_anchored(piece);
            let inner =
                structure.graph.neighbours[piece as usize].iter().filter(|(_, bond)| structure.holds(*bond));
            let joints = structure.joints_of(piece).filter(|_| structure.grips(piece));
            let joined = joints.map(|(other, joint)| (other, &structures[other], joint.edge.pieces[1]));
            let joined = joined.filter(|(_, other, theirs)| other.grips(*theirs));
            for (id, structure, piece) in inner.map(|&(other, _)| (id, structure, other)).chain(joined) {
                match meet(id, structure, piece, search) {
                    0 => {
                        let height = structure.point(&structure.graph.centres[piece as usize]).dot(up);
                        frontier.push(((-height * STEPS_PER_METRE) as i32, id, piece));
                    }
                    // An island is searched to its end, so an earlier search that left this piece out met an anchor.
                    earlier => anchored |= earlier != search,
                }
            }
        }
        if !anchored {
            islands.push(members);
        }
    }
    islands
}

impl Structure {
    /// The groups into which its own bonds tie some `pieces`, without those that are `absent`; each in order.
    pub(crate) fn parts(&self, pieces: &[u32], absent: &BTreeSet<u32>) -> Vec<Vec<u32>> {
        let mut is_left = vec![false; self.locations.len()];
        for &piece in pieces {
            is_left[piece as usize] = !absent.contains(&piece);
        }
        let mut parts = Vec::new();
        for &start in pieces {
            let mut part = Vec::from_iter(std::mem::take(&mut is_left[start as usize]).then_some(start));
            let mut visited = 0;
            while let Some(&piece) = part.get(visited) {
                visited += 1;
                for &(other, bond) in &self.graph.neighbours[piece as usize] {
                    if self.holds(bond) && std::mem::take(&mut is_left[other as usize]) {
                        part.push(other);
                    }
                }
            }
            part.sort_unstable();
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts
    }
}
