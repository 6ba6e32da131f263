//! A structure's bonds wear, and its pieces go from what stands into chunks and debris.

use std::collections::BTreeSet;
use std::sync::Arc;

use sdf_core::{Bounds, Pose, PropId, Result, SectionId, Vec3};
use serde::{Deserialize, Serialize};

use super::apply::{Apply, announce};
use crate::api::{BondCause, Chunk, EventKind, MAX_COUNT};
use crate::collections::digest;
use crate::prototype::Kind;
use crate::state::gameplay::Gameplay;
use crate::state::journal::Journal;
use crate::state::objects::Section;
use crate::state::physics_bodies::{Parent, add_section, remove_section};
use crate::state::prop::Prop;
use crate::structure::{Blow, Footing, PieceLocation, Structure};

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
            let edge = structure.edge(bond).expect("a valid change names bonds that exist");
            stressed |= structure.location_of(edge) == PieceLocation::Standing;
            if left == 0.0 {
                broken.push(edge.pieces);
            }
        }
        gameplay.structures.edit(id, |structure| {
            structure.history = digest(&(structure.history, bonds, blow));
            let integrity = Arc::make_mut(&mut structure.integrity);
            for &(bond, left) in bonds {
                integrity[bond as usize] = left;
            }
            if stressed {
                Arc::make_mut(&mut structure.stress).disturb(blow);
            }
        });
        if stressed {
            gameplay.solving.insert(id);
        }
        if !broken.is_empty() {
            announce(gameplay, id, EventKind::BondsBroken { bonds: broken, cause }, journal);
        }
        Ok(())
    }
}

/// Pieces of a structure that stood, or all those of a chunk, go into new chunks or come loose.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Regrouped {
    pub(crate) prop: PropId,
    /// The chunk that they were in, if they did not stand.
    pub(crate) from_chunk: Option<u32>,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) loose: Vec<u32>,
}

impl Apply for Regrouped {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        let Some(structure) = gameplay.structures.get(self.prop) else { return false };
        let is_chunk = |index| gameplay.sections.get(self.section(index)).is_some_and(Section::is_chunk);
        let is_next = |(index, chunk): (u32, &Chunk)| {
            chunk.index == index && index < MAX_COUNT && !chunk.pieces.is_empty()
        };
        self.from_chunk.is_none_or(is_chunk)
            && structure
                .all_at(self.from_chunk.map_or(PieceLocation::Standing, PieceLocation::Chunk), self.moving())
            && (structure.next_section..).zip(&self.chunks).all(is_next)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let id = self.prop;
        let parent = match self.from_chunk {
            Some(index) => {
                let chunk = &gameplay.sections[self.section(index)];
                Parent { state: chunk.state, centre: chunk.centre }
            }
            None => Parent { state: gameplay.props[id].state, centre: Vec3::zeros() },
        };
        let bounds = self.bounds(&gameplay.props[id], &parent.state.pose);
        let mut resting = gameplay.space.resting_in(&bounds);
        resting.retain(|&body| gameplay.space.tag(body).prop() != Some(id));
        for &body in &resting {
            gameplay.space.wake(body);
        }

        gameplay.structures.edit(id, |structure| self.relocate(structure));
        // Each section that lost a piece is built again from those of its pieces that still stand, if any do.
        let graph = &gameplay.structures[id].graph;
        let changed = BTreeSet::from_iter(
            self.moving().map(|piece| self.from_chunk.unwrap_or_else(|| graph.cluster_of(piece))),
        );
        for section in changed.into_iter().map(|index| self.section(index)) {
            let Some(old) = remove_section(gameplay, section, journal) else { continue };
            let locations = &gameplay.structures[id].locations;
            let stands = |piece: &u32| locations[*piece as usize] == PieceLocation::Standing;
            let left = Vec::from_iter(old.pieces.iter().copied().filter(stands));
            add_section(gameplay, section, &left, None, journal);
        }
        for chunk in &self.chunks {
            add_section(gameplay, self.section(chunk.index), &chunk.pieces, Some(parent), journal);
        }

        let Self { from_chunk, chunks, loose, .. } = self.clone();
        let woken = resting.len() as u32;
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
    fn section(&self, index: u32) -> SectionId {
        SectionId { prop: self.prop, index }
    }

    fn moving(&self) -> impl Iterator<Item = u32> + '_ {
        self.chunks.iter().flat_map(|chunk| &chunk.pieces).chain(&self.loose).copied()
    }

    /// The box round the pieces that move, whose section is at `pose`.
    fn bounds(&self, prop: &Prop, pose: &Pose) -> Bounds {
        let parts = self.moving().map(|piece| &prop.prototype.pieces[piece as usize]);
        let boxes = parts.map(|part| part.shape.bounds(&(pose * Pose::from(part.centre))));
        boxes.reduce(|a, b| a.union(&b)).unwrap_or(Bounds { min: prop.centre(), max: prop.centre() })
    }

    fn relocate(&self, structure: &mut Structure) {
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

/// Puts up an undamaged structure in place of whatever is left of it.
pub(super) fn erect(gameplay: &mut Gameplay, id: PropId, footing: Arc<Footing>, journal: &mut Journal) {
    let Kind::Structure(graph) = &gameplay.props[id].prototype.kind else {
        unreachable!("only a structure has a footing");
    };
    let graph = graph.clone();
    remove_structure(gameplay, id, false, journal);
    for (index, pieces) in (0..).zip(&graph.clusters) {
        add_section(gameplay, SectionId { prop: id, index }, pieces, None, journal);
    }
    gameplay.structures.insert(id, Structure::new(graph, footing));
    gameplay.solving.insert(id);
}

/// Does nothing to a prop that is no structure.
pub(super) fn remove_structure(gameplay: &mut Gameplay, id: PropId, unloaded: bool, journal: &mut Journal) {
    let rebuilt = journal.rebuilt.len();
    for section in Vec::from_iter(gameplay.sections_of(id).map(|(section, _)| section)) {
        remove_section(gameplay, section, journal);
    }
    if unloaded {
        // Debris that hears of no change stays frozen.
        journal.rebuilt.truncate(rebuilt);
    }
    gameplay.structures.remove(id);
    gameplay.solving.remove(&id);
}
