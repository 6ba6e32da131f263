//! Whether a structure, or a change to one, that was read from bytes fits its graph.

use std::collections::BTreeSet;

use super::graph::Edge;
use super::instance::{PieceLocation, Structure};
use super::stress::{Blow, Stress};
use crate::api::MAX_COUNT;

impl Structure {
    pub(crate) fn is_valid(&self) -> bool {
        let pieces = self.graph.centres.len();
        // First, since the other checks index these lists.
        if self.locations.len() != pieces || self.integrity.len() != self.graph.unworn.len() {
            return false;
        }
        let fits = |piece: u32, edge: &Edge| {
            edge.pieces == [piece; 2] && (piece as usize) < pieces && is_finite(edge)
        };
        let footing = self.footing();
        footing.anchors.iter().all(|(&piece, edge)| fits(piece, edge))
            && footing.stubs.iter().all(|stub| fits(stub.edge.pieces[0], &stub.edge))
            && footing.stubs.is_sorted_by_key(|stub| stub.edge.pieces[0])
            && self.integrity.iter().all(|left| (0.0..=1.0).contains(left))
            && self.holds_only_within_locations()
            && self.standing as usize == self.graph.pieces().filter(|&piece| self.stands(piece)).count()
            && (self.graph.clusters.len() as u32..MAX_COUNT).contains(&self.next_section)
            && stress_fits(&self.stress, pieces)
    }

    /// Whether no bond that holds joins two chunks, or a chunk and what stands. The search for islands relies on it.
    pub(crate) fn holds_only_within_locations(&self) -> bool {
        (0..).zip(&self.graph.edges).all(|(bond, edge)| {
            !self.holds(bond) || self.location_of(bond) == self.locations[edge.pieces[1] as usize]
        })
    }

    /// Whether the pieces exist and are all at `location`, with none twice.
    pub(crate) fn all_at(&self, location: PieceLocation, mut pieces: impl Iterator<Item = u32>) -> bool {
        let mut seen = BTreeSet::new();
        pieces.all(|piece| self.locations.get(piece as usize) == Some(&location) && seen.insert(piece))
    }

    /// Whether the bonds exist and can be left with that integrity.
    pub(crate) fn can_wear(&self, bonds: &[(u32, f32)], blow: Option<Blow>) -> bool {
        let exists = |bond: u32| (bond as usize) < self.integrity.len();
        blow.is_none_or(|blow| blow_fits(&blow, self.locations.len()))
            && bonds.iter().all(|&(bond, left)| exists(bond) && (0.0..=1.0).contains(&left))
    }
}

fn is_finite(edge: &Edge) -> bool {
    edge.centre.iter().chain(&edge.normal).chain([&edge.area]).all(|part| part.is_finite())
}

fn blow_fits(blow: &Blow, pieces: usize) -> bool {
    (blow.piece as usize) < pieces && blow.at.iter().chain(&blow.force).all(|part| part.is_finite())
}

/// Whether it is laid out for a structure of so many pieces. No other number in it can do harm.
fn stress_fits(stress: &Stress, pieces: usize) -> bool {
    stress.motions.as_ref().is_none_or(|motions| motions.by_rank.len() == pieces)
        && stress.blow.is_none_or(|blow| blow_fits(&blow, pieces))
}
