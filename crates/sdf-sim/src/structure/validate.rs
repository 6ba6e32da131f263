//! Whether a structure, or a change to one, that was read from bytes fits its graph.

use std::collections::BTreeSet;

use super::graph::Edge;
use super::instance::{Footing, PieceLocation, Structure};
use super::stress::{Blow, Stress};
use crate::api::MAX_COUNT;

impl Structure {
    pub(crate) fn is_valid(&self) -> bool {
        let pieces = self.graph.centres.len();
        let bonds = self.graph.edges.len() + pieces;
        let Footing { anchors, depth, .. } = &*self.footing;
        // First, since the other checks index these lists.
        if [anchors.len(), depth.len(), self.locations.len()] != [pieces; 3] || self.integrity.len() != bonds
        {
            return false;
        }
        let anchor_fits = |(piece, anchor): (u32, &Option<Edge>)| match anchor {
            Some(edge) => edge.pieces == [piece; 2] && is_finite(edge),
            None => !self.holds(self.anchor_of(piece)),
        };
        let standing = self.locations.iter().filter(|&&location| location == PieceLocation::Standing);
        (0..).zip(anchors).all(anchor_fits)
            && self.integrity.iter().all(|left| (0.0..=1.0).contains(left))
            && self.holds_only_within_locations()
            && self.standing as usize == standing.count()
            && (self.graph.clusters.len() as u32..MAX_COUNT).contains(&self.next_section)
            && stress_fits(&self.stress, pieces, bonds)
    }

    /// Whether no bond that holds joins two chunks, or a chunk and what stands. The search for islands relies on it.
    pub(crate) fn holds_only_within_locations(&self) -> bool {
        (0..).zip(&self.graph.edges).all(|(bond, edge)| {
            !self.holds(bond) || self.location_of(edge) == self.locations[edge.pieces[1] as usize]
        })
    }

    /// Whether the pieces exist and are all at `location`, with none twice.
    pub(crate) fn all_at(&self, location: PieceLocation, mut pieces: impl Iterator<Item = u32>) -> bool {
        let mut seen = BTreeSet::new();
        pieces.all(|piece| self.locations.get(piece as usize) == Some(&location) && seen.insert(piece))
    }

    /// Whether the bonds exist and can be left with that integrity.
    pub(crate) fn can_wear(&self, bonds: &[(u32, f32)], blow: Option<Blow>) -> bool {
        let exists = |bond: u32| (bond as usize) < self.integrity.len() && self.edge(bond).is_some();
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

/// Whether its lists are as long as a structure of so many pieces and bonds needs.
fn stress_fits(stress: &Stress, pieces: usize, bonds: usize) -> bool {
    let started = stress.motions.len() == pieces + 1;
    (started || stress.motions.is_empty())
        && [0, bonds].contains(&stress.reinforcement.len())
        && stress.blow.is_none_or(|blow| blow_fits(&blow, pieces))
        && stress.solver.as_ref().is_none_or(|solver| started && solver.fits(pieces))
}
