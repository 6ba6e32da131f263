//! Changes to structures and their sections.

use std::collections::BTreeSet;
use std::sync::Arc;

use sdf_core::{Bounds, Pose, PropId, SectionId, Vec3};
use sdf_fracture::Mass;
use sdf_physics::{BodyMass, BodySpec, BodyState, Fall, Motion, Shape, Surface};

use crate::gameplay::{Gameplay, Journal, SURFACE, Section};
use crate::ledger::digest;
use crate::structure::{Footing, Place, Push, Structure};
use crate::{BondCause, Chunk, EventKind, Object};

/// Per second. A real chunk grinds to a halt, where a rigid one would rock for minutes.
const CHUNK_DAMPING: f32 = 1.0;
/// In m/s. Jagged chunks that lean on each other tremble by a millimetre or two a tick.
const CHUNK_REST_SPEED: f32 = 0.25;

impl Gameplay {
    /// Puts up an undamaged structure in place of whatever is left of it.
    pub(super) fn erect(&mut self, id: PropId, footing: Arc<Footing>, journal: &mut Journal) {
        let Some(graph) = self.props[id].form.graph.clone() else { return };
        self.remove_structure(id, false, journal);
        for (index, pieces) in (0..).zip(&graph.clusters) {
            self.add_section(SectionId { prop: id, index }, pieces, None, journal);
        }
        self.structures.insert(id, Structure::new(graph, footing));
        self.solving.insert(id);
    }

    pub(super) fn remove_structure(&mut self, id: PropId, unloaded: bool, journal: &mut Journal) {
        let rebuilt = journal.rebuilt.len();
        for section in Vec::from_iter(self.sections_of(id).map(|(section, _)| section)) {
            self.remove_section(section, journal);
        }
        if unloaded {
            // Debris that hears of no change stays frozen.
            journal.rebuilt.truncate(rebuilt);
        }
        self.structures.remove(id);
        self.solving.remove(&id);
    }

    /// A cluster, or a chunk that keeps the motion of the body that it was part of, whose centre of mass is given.
    fn add_section(
        &mut self,
        id: SectionId,
        pieces: &[u32],
        from: Option<(BodyState, Vec3)>,
        journal: &mut Journal,
    ) {
        let prop = &self.props[id.prop];
        let Some(shape) = prop.form.shape_of(pieces) else { return };
        let mass = Mass::combined(
            pieces.iter().map(|&piece| prop.form.asset.pieces[piece as usize].mass.scaled(&prop.scale)),
        );
        let (centre, mut state, mut motion) = (mass.centre(), prop.state, Motion::Fixed);
        if let Some((before, old_centre)) = from {
            let velocity =
                before.velocity + before.spin.cross(&(before.pose.rotation * (centre - old_centre)));
            state = BodyState { velocity, asleep: false, ..before };
            motion = BodyMass::new(&mass).map_or(Motion::Fixed, Motion::Dynamic);
        }
        let handle =
            self.space.add(Object::Section(id), &section_body(&shape, motion, state).on(prop.layers));
        let fall = from.map(|_| Fall::from_height(state.point(&centre).dot(&self.space.up())));
        self.sections.insert(id, Section { fall, state, pieces: pieces.into(), centre, motion, handle });
        journal.rebuilt.push(Object::Section(id));
    }

    /// Replaces a chunk's body with a still one.
    pub(super) fn rebuild_chunk(&mut self, id: SectionId, motion: Motion, journal: &mut Journal) {
        let (space, layers) = (&mut self.space, self.props[id.prop].layers);
        self.sections.edit(id, |chunk| {
            let shape = space.shape(chunk.handle).clone();
            space.remove(chunk.handle);
            chunk.state = BodyState::at(chunk.state.pose);
            chunk.handle =
                space.add(Object::Section(id), &section_body(&shape, motion, chunk.state).on(layers));
        });
        journal.rebuilt.push(Object::Section(id));
    }

    fn remove_section(&mut self, id: SectionId, journal: &mut Journal) -> Option<Section> {
        let section = self.sections.remove(id)?;
        self.space.remove(section.handle);
        self.pressing.remove(Object::Section(id));
        self.waiting.remove(Object::Section(id));
        journal.rebuilt.push(Object::Section(id));
        journal.outbox.moved.remove(&Object::Section(id));
        Some(section)
    }

    pub(super) fn wear_bonds(
        &mut self,
        id: PropId,
        bonds: &[(u32, f32)],
        push: Option<Push>,
        cause: BondCause,
        journal: &mut Journal,
    ) {
        let structure = &self.structures[id];
        let links = || bonds.iter().filter_map(|&(bond, left)| Some((structure.link(bond)?, left)));
        let broken = Vec::from_iter(links().filter(|(_, left)| *left == 0.0).map(|(link, _)| link.pieces));
        let stressed = push.is_some() || links().any(|(link, _)| structure.place_of(link) == Place::Standing);
        self.structures.edit(id, |structure| {
            structure.history = digest(&(structure.history, bonds, push));
            let integrity = Arc::make_mut(&mut structure.integrity);
            bonds.iter().for_each(|&(bond, left)| integrity[bond as usize] = left);
            if stressed {
                Arc::make_mut(&mut structure.stress).disturb(push);
            }
        });
        self.solving.extend(stressed.then_some(id));
        if !broken.is_empty() {
            self.announce(id, EventKind::BondsBroken { bonds: broken, cause }, journal);
        }
    }

    pub(super) fn regroup_pieces(
        &mut self,
        id: PropId,
        from_chunk: Option<u32>,
        chunks: &[Chunk],
        loose: &[u32],
        journal: &mut Journal,
    ) {
        let (prop, graph) = (&self.props[id], self.structures[id].graph.clone());
        let moving = || chunks.iter().flat_map(|chunk| &chunk.pieces).chain(loose).copied();
        let chunk = from_chunk.map(|index| &self.sections[SectionId { prop: id, index }]);
        let from = chunk.map_or((prop.state, Vec3::zeros()), |chunk| (chunk.state, chunk.centre));
        let parts = moving().map(|piece| &prop.form.pieces[piece as usize]);
        let bounds = parts
            .map(|part| part.shape.bounds(&(from.0.pose * Pose::from(part.centre))))
            .reduce(|a, b| a.union(&b));
        let bounds = bounds.unwrap_or(Bounds { min: prop.centre(), max: prop.centre() });
        let changed =
            BTreeSet::from_iter(moving().map(|piece| from_chunk.unwrap_or_else(|| graph.cluster_of(piece))));
        let mut resting = self.space.resting_in(&bounds);
        resting.retain(|&body| self.space.tag(body).prop() != Some(id));
        resting.iter().for_each(|&body| self.space.wake(body));

        self.structures.edit(id, |structure| {
            structure.history = digest(&(structure.history, chunks, loose));
            structure.next_section += chunks.len() as u32;
            structure.standing -= if from_chunk.is_none() { moving().count() as u32 } else { 0 };
            let (places, integrity) =
                (Arc::make_mut(&mut structure.places), Arc::make_mut(&mut structure.integrity));
            chunks.iter().for_each(|chunk| {
                chunk.pieces.iter().for_each(|&piece| places[piece as usize] = Place::Chunk(chunk.index))
            });
            for &piece in loose {
                places[piece as usize] = Place::Gone;
                graph.neighbours[piece as usize].iter().for_each(|&(_, bond)| integrity[bond as usize] = 0.0);
            }
        });
        for section in changed.into_iter().map(|index| SectionId { prop: id, index }) {
            let pieces = self.remove_section(section, journal).map(|old| old.pieces).unwrap_or_default();
            let stands = |piece: &u32| self.structures[id].places[*piece as usize] == Place::Standing;
            self.add_section(section, &Vec::from_iter(pieces.iter().copied().filter(stands)), None, journal);
        }
        for chunk in chunks {
            self.add_section(SectionId { prop: id, index: chunk.index }, &chunk.pieces, Some(from), journal);
        }
        let event = EventKind::StructureChanged {
            from_chunk,
            chunks: chunks.to_vec(),
            loose: loose.to_vec(),
            woken: resting.len() as u32,
            bounds,
        };
        self.announce(id, event, journal);
    }
}

fn section_body(shape: &Shape, motion: Motion, state: BodyState) -> BodySpec<'_> {
    let surface = Surface { angular_damping: CHUNK_DAMPING, ..SURFACE };
    BodySpec { rest_speed: Some(CHUNK_REST_SPEED), ..BodySpec::new(shape, motion, state, surface) }
}
