//! Whether a structure, or a change to one, that was read from bytes fits its graph.

use std::collections::BTreeSet;

use super::{Footing, Link, Place, Push, Structure};
use crate::gameplay::MAX_COUNT;

impl Structure {
    pub(crate) fn is_valid(&self) -> bool {
        let (pieces, Footing { anchors, depth, .. }) = (self.graph.centres.len(), &*self.footing);
        let bonds = self.graph.links.len() + pieces;
        let is_anchor = |piece: u32, link: &Link| {
            link.pieces == [piece; 2]
                && link.centre.iter().chain(&link.normal).chain([&link.area]).all(|part| part.is_finite())
        };
        let sized =
            [anchors.len(), depth.len(), self.places.len()] == [pieces; 3] && self.integrity.len() == bonds;
        sized
            && (0..).zip(anchors).all(|(piece, anchor)| {
                anchor.as_ref().map_or(!self.holds(self.anchor_of(piece)), |link| is_anchor(piece, link))
            })
            && self.integrity.iter().all(|left| (0.0..=1.0).contains(left))
            && self.holds_only_within_places()
            && self.standing as usize == self.places.iter().filter(|place| **place == Place::Standing).count()
            && (self.graph.clusters.len() as u32..MAX_COUNT).contains(&self.next_section)
            && self.stress.fits(pieces, bonds)
    }

    /// The search for islands relies on this.
    fn holds_only_within_places(&self) -> bool {
        (0..).zip(&self.graph.links).all(|(bond, link)| {
            !self.holds(bond) || self.place_of(link) == self.places[link.pieces[1] as usize]
        })
    }

    /// Whether the pieces exist and are all in `place`, with none twice.
    pub(crate) fn all_at(&self, place: Place, mut pieces: impl Iterator<Item = u32>) -> bool {
        let mut seen = BTreeSet::new();
        pieces.all(|piece| self.places.get(piece as usize) == Some(&place) && seen.insert(piece))
    }

    /// Whether the bonds exist and can be left with that integrity.
    pub(crate) fn can_wear(&self, bonds: &[(u32, f32)], push: Option<Push>) -> bool {
        push.is_none_or(|push| push.fits(self.places.len()))
            && bonds.iter().all(|&(bond, left)| {
                (bond as usize) < self.integrity.len()
                    && self.link(bond).is_some()
                    && (0.0..=1.0).contains(&left)
            })
    }
}

impl Push {
    pub(super) fn fits(&self, pieces: usize) -> bool {
        (self.piece as usize) < pieces && self.at.iter().chain(&self.force).all(|part| part.is_finite())
    }
}
