//! Chunks of several modules that have come away together, and move as one for as long as their joints hold.
//!
//! Nothing is stored about an assembly. It follows from the joints, so saves, snapshots and clients need no word of it.

use std::collections::BTreeSet;

use sdf_core::SectionId;
use sdf_physics::Handle;

use super::gameplay::Gameplay;
use crate::structure::PieceLocation;

/// The two sides of a joint that holds are within this many metres of each other. A module that was mended and has
/// fallen again has whole joints with what fell before it, but is somewhere else.
const IN_PLACE: f32 = 0.1;

impl Gameplay {
    /// The chunks that move as one with this, itself included, in order.
    pub(crate) fn assembly(&self, start: SectionId) -> BTreeSet<SectionId> {
        let (mut members, mut frontier) = (BTreeSet::from([start]), vec![start]);
        while let Some(id) = frontier.pop() {
            let (Some(structure), chunk) = (self.structures.get(id.prop), &self.sections[id]) else {
                continue;
            };
            let is_own = |piece: u32| structure.locations[piece as usize] == PieceLocation::Chunk(id.index);
            for link in &structure.links {
                let other = &self.structures[link.other];
                for edge in link.joints.iter().map(|joint| &joint.edge).filter(|edge| is_own(edge.pieces[0]))
                {
                    let [own, theirs] = edge.pieces;
                    let PieceLocation::Chunk(index) = other.locations[theirs as usize] else { continue };
                    let next = SectionId { prop: link.other, index };
                    if members.contains(&next) || !structure.is_jointed(own) || !other.is_jointed(theirs) {
                        continue;
                    }
                    // Only forged bytes put a piece in a chunk that is not there.
                    let Some(far) = self.sections.get(next) else { continue };
                    let there = far.state.point(&other.local(&structure.point(&edge.centre)));
                    let simulates = self.space.is_dynamic(chunk.handle) && self.space.is_dynamic(far.handle);
                    if simulates && (there - chunk.state.point(&edge.centre)).norm() <= IN_PLACE {
                        members.insert(next);
                        frontier.push(next);
                    }
                }
            }
        }
        members
    }

    /// The bodies of each assembly that is awake. A chunk that has lost its last joint is one by itself.
    pub(super) fn welds(&self) -> Vec<Vec<Handle>> {
        let (mut welds, mut seen) = (Vec::new(), BTreeSet::new());
        if self.space.is_idle() {
            return welds;
        }
        for &id in &self.chunks {
            let has_links = self.structures.get(id.prop).is_some_and(|structure| !structure.links.is_empty());
            if has_links && !seen.contains(&id) && !self.space.state(self.sections[id].handle).asleep {
                let members = self.assembly(id);
                welds.push(members.iter().map(|&member| self.sections[member].handle).collect());
                seen.extend(members);
            }
        }
        welds
    }
}
