//! What comes away from a structure when its bonds break, and the stress that breaks more of them.

use std::collections::BTreeSet;

use sdf_core::{Hit, Power, PropId, Result, SectionId};

use super::{Break, Change, Gameplay, Journal};
use crate::structure::{BLOW_TIME, Place};
use crate::{BondCause, Chunk, Object};

/// Pieces within this many metres of a hit that has no radius are launched by it.
const LAUNCH_RADIUS: f32 = 1.0;

impl Gameplay {
    /// Costs nothing while every structure is solved.
    pub(crate) fn solve_structures(&mut self, journal: &mut Journal) {
        for id in std::mem::take(&mut self.solving) {
            let prop = &self.props[id];
            let (gravity, settings) = (
                prop.state.pose.inverse_transform_vector(&self.settings.gravity),
                &prop.form.rules.profile().structure_settings,
            );
            let Some(overloaded) = self.structures.edit(id, |structure| structure.solve(&gravity, settings))
            else {
                continue;
            };
            self.solving.extend((!self.structures[id].stress.is_solved()).then_some(id));
            let bonds = overloaded.into_iter().map(|bond| (bond, 0.0)).collect();
            let done = self.wear(id, Place::Standing, bonds, BondCause::Stress, None, journal);
            debug_assert!(done.is_ok(), "only changes that add something can fail");
        }
    }

    /// Leaves `bonds`, all in one `place`, with a new integrity. Returns whether any piece came away for it.
    pub(super) fn wear(
        &mut self,
        id: PropId,
        place: Place,
        bonds: Vec<(u32, f32)>,
        cause: BondCause,
        hit: Option<&Hit>,
        journal: &mut Journal,
    ) -> Result<bool> {
        let structure = &self.structures[id];
        let bonds = Vec::from_iter(bonds.into_iter().filter(|&(bond, _)| {
            structure.holds(bond)
                && structure.link(bond).is_some_and(|link| structure.place_of(link) == place)
        }));
        let broken =
            bonds.iter().filter(|(_, left)| *left == 0.0).filter_map(|&(bond, _)| structure.link(bond));
        let ends = Vec::from_iter(broken.flat_map(|link| link.pieces));
        if bonds.is_empty() {
            return Ok(false);
        }
        self.apply(Change::Worn { prop: id, bonds, push: None, cause }, journal)?;
        let islands = self.structures[id].islands(ends, &BTreeSet::new());
        let from_chunk = if let Place::Chunk(index) = place { Some(index) } else { None };
        if islands.len() <= usize::from(from_chunk.is_some()) {
            return Ok(false);
        }
        let (chunks, loose) = self.regroup(id, islands, from_chunk);
        let plan = self.plan_crumbling(id, from_chunk, &loose, hit);
        // The blow that frees a chunk carries on into it.
        let push = self.structures[id].stress.push.filter(|_| from_chunk.is_none());
        let pushed = push.and_then(|push| {
            Some((
                push,
                chunks.iter().find(|chunk| chunk.pieces.contains(&push.piece)).or(chunks.first())?.index,
            ))
        });
        self.apply(Change::Regrouped { prop: id, from_chunk, chunks, loose }, journal)?;
        if let Some((push, index)) = pushed {
            let state = self.props[id].state;
            self.shove(
                Object::Section(SectionId { prop: id, index }),
                state.pose * push.force * BLOW_TIME,
                Some(state.point(&push.at)),
                journal,
            )?;
        }
        self.apply(Change::Crumbled(id, plan.clone()), journal)?;
        if self.structures[id].standing == 0 && self.props[id].is_whole() {
            self.apply(Change::Broke(id, Break { loose: Vec::new(), ..plan.clone() }), journal)?;
            self.give_loot(id, &plan.hit, journal);
            // Whatever struck it starts the chain, or is one.
            if cause != BondCause::Hit {
                self.spread(id, &plan.hit, journal)?;
            }
        }
        Ok(true)
    }

    /// The islands as chunks, and the pieces that crumble instead.
    fn regroup(&self, id: PropId, islands: Vec<Vec<u32>>, from_chunk: Option<u32>) -> (Vec<Chunk>, Vec<u32>) {
        let (structure, settings) =
            (&self.structures[id], &self.props[id].form.rules.profile().structure_settings);
        let leaving = BTreeSet::from_iter(islands.into_iter().flatten());
        // A jagged face would lock a chunk to what it broke from, so the pieces along it crumble.
        let stays =
            |other: &u32| structure.places[*other as usize] == Place::Standing && !leaving.contains(other);
        let on_the_crack = |piece: &&u32| {
            from_chunk.is_none()
                && structure.graph.neighbours[**piece as usize].iter().any(|(other, _)| stays(other))
        };
        let mut loose = BTreeSet::from_iter(leaving.iter().filter(on_the_crack).copied());
        let mut islands = structure.islands(leaving.iter().copied(), &loose);
        islands.sort_by_key(|island| std::cmp::Reverse(island.len()));
        let others = self
            .sections_of(id)
            .filter(|(section, body)| body.fall.is_some() && Some(section.index) != from_chunk)
            .count();
        let large = islands.partition_point(|island| island.len() >= settings.minimum_chunk_pieces as usize);
        loose.extend(
            islands
                .split_off(large.min((settings.maximum_chunks as usize).saturating_sub(others)))
                .into_iter()
                .flatten(),
        );
        (
            (structure.next_section..).zip(islands).map(|(index, pieces)| Chunk { index, pieces }).collect(),
            loose.into_iter().collect(),
        )
    }

    /// Without a hit the pieces only drop.
    pub(super) fn plan_crumbling(
        &self,
        id: PropId,
        from_chunk: Option<u32>,
        loose: &[u32],
        hit: Option<&Hit>,
    ) -> Break {
        let prop = &self.props[id];
        let chunk = from_chunk.map(|index| &self.sections[SectionId { prop: id, index }]);
        let (state, centre) =
            chunk.map_or((prop.state, prop.form.centre), |chunk| (chunk.state, chunk.centre));
        let first = state
            .point(&loose.first().map_or(centre, |&piece| prop.broken_form().pieces[piece as usize].centre));
        Break {
            point: hit.and_then(|hit| hit.point).unwrap_or(first),
            radius: hit.map_or(-1.0, |hit| hit.radius.unwrap_or(0.0) + LAUNCH_RADIUS),
            hit: hit.cloned().unwrap_or_else(|| Hit::new(Power::Heavy).point(first)),
            landing_speed: 0.0,
            pose: state.pose,
            centre: state.point(&centre),
            velocity: state.velocity,
            spin: state.spin,
            into: None,
            knocked_out: hit.is_some() && from_chunk.is_none(),
            scatters: false,
            loose: loose.to_vec(),
            standing: Vec::new(),
            crack: None,
        }
    }
}
