//! A structure's bonds wear, and the pieces of any prop go into chunks and out of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use sdf_core::{Bounds, Pose, PropId, Result, SectionId, Vec3};
use serde::{Deserialize, Serialize};

use super::apply::{Apply, announce};
use crate::api::{BondCause, Chunk, EventKind, MAX_COUNT};
use crate::collections::digest;
use crate::state::buildings::doubt_fixtures;
use crate::state::gameplay::Gameplay;
use crate::state::journal::Journal;
use crate::state::objects::Section;
use crate::state::physics_bodies::{Parent, add_section, remove_section};
use crate::state::supports::judge_as_it_stands;
use crate::state::validate::ascend;
use crate::state::waking::Woken;
use crate::structure::{Blow, PieceLocation, Structure};

/// Bonds of a structure wear or break, and a blow pushes on what stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BondsWorn {
    pub(crate) prop: PropId,
    /// Each with the integrity that it is left with.
    pub(crate) bonds: Vec<(u32, f32)>,
    pub(crate) blow: Option<Blow>,
    pub(crate) cause: BondCause,
}

impl Apply for BondsWorn {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.structures.get(self.prop).is_some_and(|structure| structure.can_wear(&self.bonds, self.blow))
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let Self { prop: id, ref bonds, blow, cause } = *self;
        let structure = &gameplay.structures[id];
        let mut broken = Vec::new();
        // Only what stands is under stress. A chunk's bonds break by hits and landings alone.
        let mut stressed = blow.is_some();
        for &(bond, left) in bonds {
            stressed |= structure.location_of(bond) == PieceLocation::Standing;
            if left == 0.0 {
                broken.push(structure.pieces_of(bond));
            }
        }
        gameplay.structures.edit(id, |structure| {
            // A blow alone is no damage.
            if !bonds.is_empty() {
                structure.history = digest(&(structure.history, bonds));
                let integrity = Arc::make_mut(&mut structure.integrity);
                for &(bond, left) in bonds {
                    integrity[bond as usize] = left;
                }
            }
            structure.stress.strike(blow);
        });
        if stressed {
            gameplay.disturbed.insert(id);
        }
        if !broken.is_empty() {
            if cause == BondCause::Level {
                judge_as_it_stands(gameplay, id);
            }
            announce(gameplay, id, EventKind::BondsBroken { bonds: broken, cause }, journal);
        }
        Ok(())
    }
}

/// Pieces that stood in a structure or have just broken from another prop, or all those of a chunk, go into new chunks
/// or come loose.
///
/// A prop that is no structure has only chunks of one piece, each under that piece's index. A chunk of one piece
/// gives way to the pieces of that one's second level.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Regrouped {
    pub(crate) prop: PropId,
    /// The chunk that they were in, if they did not stand.
    pub(crate) from_chunk: Option<u32>,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) loose: Vec<u32>,
    woken: Woken,
}

impl Apply for Regrouped {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        let Some(prop) = gameplay.props.get(self.prop) else { return false };
        let is_chunk = |index| gameplay.sections.get(self.section(index)).is_some_and(Section::is_chunk);
        let fits_its_prop = match gameplay.structures.get(self.prop) {
            Some(structure) => {
                let is_next = |(index, chunk): (u32, &Chunk)| {
                    chunk.index == index
                        && index < MAX_COUNT
                        && !chunk.pieces.is_empty()
                        && chunk.pieces.is_sorted()
                };
                let location = self.from_chunk.map_or(PieceLocation::Standing, PieceLocation::Chunk);
                structure.all_at(location, self.moving())
                    && (structure.next_section..).zip(&self.chunks).all(is_next)
            }
            None => {
                let is_new = |chunk: &Chunk| chunk.pieces == [chunk.index] && !is_chunk(chunk.index);
                !prop.is_whole()
                    && self.moving().all(|piece| (piece as usize) < prop.piece_source().pieces.len())
                    && self.chunks.iter().all(is_new)
                    && ascend(self.chunks.iter().map(|chunk| chunk.index))
            }
        };
        self.from_chunk.is_none_or(is_chunk) && fits_its_prop
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let id = self.prop;
        let (parent, bounds) = (self.parent(gameplay), self.bounds(gameplay));
        self.woken.wake(gameplay);

        let was_intact = gameplay.structures.get(id).is_some_and(Structure::is_intact);
        gameplay.structures.edit(id, |structure| self.relocate(structure));
        if let Some(index) = self.from_chunk {
            remove_section(gameplay, self.section(index), journal);
        } else if gameplay.structures.contains(id) && self.moving().next().is_some() {
            self.rebuild_what_stands(gameplay, was_intact, journal);
            doubt_fixtures(gameplay, id, &Vec::from_iter(self.moving()), &bounds);
            gameplay.disturbed.insert(id);
        }
        for chunk in &self.chunks {
            add_section(gameplay, self.section(chunk.index), &chunk.pieces, Some(parent), journal);
        }

        let Self { from_chunk, chunks, loose, .. } = self.clone();
        let woken = self.woken.count;
        announce(
            gameplay,
            id,
            EventKind::StructureChanged { from_chunk, chunks, loose, woken, bounds },
            journal,
        );
        Ok(())
    }
}

impl Regrouped {
    pub(crate) fn new(
        gameplay: &Gameplay,
        prop: PropId,
        from_chunk: Option<u32>,
        chunks: Vec<Chunk>,
        loose: Vec<u32>,
    ) -> Self {
        let change = Self { prop, from_chunk, chunks, loose, woken: Woken::new(Vec::new()) };
        let mut resting = gameplay.space.resting_in(&change.bounds(gameplay));
        resting.retain(|&body| gameplay.space.tag(body).prop() != Some(prop));
        Self { woken: Woken::new(resting), ..change }
    }

    fn parent(&self, gameplay: &Gameplay) -> Parent {
        match self.from_chunk {
            Some(index) => {
                let chunk = &gameplay.sections[self.section(index)];
                Parent { state: chunk.state, centre: chunk.centre }
            }
            None => Parent { state: gameplay.props[self.prop].state, centre: Vec3::zeros() },
        }
    }

    fn section(&self, index: u32) -> SectionId {
        SectionId { prop: self.prop, index }
    }

    fn moving(&self) -> impl Iterator<Item = u32> + '_ {
        self.chunks.iter().flat_map(|chunk| &chunk.pieces).chain(&self.loose).copied()
    }

    /// The box round the pieces that move.
    fn bounds(&self, gameplay: &Gameplay) -> Bounds {
        let (prop, pose) = (&gameplay.props[self.prop], self.parent(gameplay).state.pose);
        let parts = self.moving().map(|piece| &prop.piece_source().pieces[piece as usize]);
        let boxes = parts.map(|part| part.shape.bounds(&(pose * Pose::from(part.centre))));
        boxes.reduce(|a, b| a.union(&b)).unwrap_or(Bounds { min: prop.centre(), max: prop.centre() })
    }

    /// Builds each cluster that lost a piece again, from those that still stand. An intact structure had none yet.
    fn rebuild_what_stands(&self, gameplay: &mut Gameplay, was_intact: bool, journal: &mut Journal) {
        let graph = gameplay.structures[self.prop].graph.clone();
        let changed = if was_intact {
            (0..graph.clusters.len() as u32).collect()
        } else {
            BTreeSet::from_iter(self.moving().map(|piece| graph.cluster_of(piece)))
        };
        for index in changed {
            remove_section(gameplay, self.section(index), journal);
            let structure = &gameplay.structures[self.prop];
            let mut left = graph.clusters[index as usize].clone();
            left.retain(|&piece| structure.stands(piece));
            add_section(gameplay, self.section(index), &left, None, journal);
        }
    }

    fn relocate(&self, structure: &mut Structure) {
        if self.moving().next().is_none() {
            return;
        }
        structure.history = digest(&(structure.history, &self.chunks, &self.loose));
        structure.next_section += self.chunks.len() as u32;
        if self.from_chunk.is_none() {
            structure.standing -= self.moving().count() as u32;
        }
        let locations = Arc::make_mut(&mut structure.locations);
        for chunk in &self.chunks {
            for &piece in &chunk.pieces {
                locations[piece as usize] = PieceLocation::Chunk(chunk.index);
            }
        }
        // A piece may crumble while bonds still tie it to a chunk.
        let integrity = Arc::make_mut(&mut structure.integrity);
        for &piece in &self.loose {
            locations[piece as usize] = PieceLocation::Gone;
            for &(_, bond) in &structure.graph.neighbours[piece as usize] {
                integrity[bond as usize] = 0.0;
            }
        }
    }
}

/// A chunk of one piece is left with this share of its health.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RubbleWorn {
    pub(crate) chunk: SectionId,
    pub(crate) health: f32,
}

impl Apply for RubbleWorn {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.chunks.contains(&self.chunk) && (0.0..=1.0).contains(&self.health)
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        gameplay.sections.edit(self.chunk, |chunk| {
            chunk.looseness.as_mut().expect("a valid change names a chunk").health = self.health;
        });
        Ok(())
    }
}
