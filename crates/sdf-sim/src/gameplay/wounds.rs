//! What a hit on a structure does to its bonds, and what a landing does to a chunk's.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{
    FALL_TAG, Hit, HitOutcome, Pose, PropId, Purpose, Random, Rejection, Result, SectionId, Vec3,
};
use sdf_physics::Landing;

use super::{Change, Gameplay, Journal, Notice};
use crate::structure::{BLOW_TIME, Place, Push};
use crate::{BondCause, Object, Probe, Reach, Struck};

/// The share of a hit's damage that is left at its radius.
const EDGE_SHARE: f32 = 0.5;
const MAX_LANDING_CRACKS: f32 = 4.0;

/// For each group of pieces that a hit reaches: its bonds, each with the share of the damage that it takes.
type Wounds = BTreeMap<Place, BTreeMap<u32, f32>>;

impl Gameplay {
    /// Only the gates of speed and power apply. `probe` is the attack that the hit is part of.
    pub(super) fn strike_structure(
        &mut self,
        id: PropId,
        mut hit: Hit,
        probe: Option<&Probe>,
        chain_depth: u32,
        journal: &mut Journal,
    ) -> Result<HitOutcome> {
        let prop = &self.props[id];
        let point = *hit.point.get_or_insert_with(|| prop.centre());
        hit.direction.get_or_insert_with(|| prop.centre() - point);
        let passed = match self.nearest_piece(id, &point) {
            None => Err(Rejection::Destroyed),
            Some(_) if hit.attack.is_some_and(|attack| prop.attacks.contains(&attack)) => {
                Err(Rejection::RepeatedAttack)
            }
            Some(nearest) => prop.form.rules.gate(&hit).map(|()| nearest),
        };
        let outcome = match passed {
            Ok(nearest) => self.wound(id, &hit, nearest, probe, chain_depth, journal)?,
            Err(reason) => {
                self.notice(id, Notice::Rejected(reason, hit), journal);
                HitOutcome::Rejected(reason)
            }
        };
        journal.struck.push(Struck { prop: id, outcome });
        Ok(outcome)
    }

    fn wound(
        &mut self,
        id: PropId,
        hit: &Hit,
        nearest: u32,
        probe: Option<&Probe>,
        chain_depth: u32,
        journal: &mut Journal,
    ) -> Result<HitOutcome> {
        let (prop, point) = (&self.props[id], hit.point.unwrap_or_default());
        let (rules, was_whole, health) = (prop.form.rules.clone(), prop.is_whole(), prop.condition.health);
        let harm = rules.harm(hit) / rules.profile().structure_settings.bond_health;
        let mut wounds = match (probe.map(|probe| &probe.reach), hit.radius) {
            (Some(Reach::Blast(blast)), _) => {
                // The hit has been weakened already, as far as the structure's nearest point.
                let nearest = blast.strength((point - blast.centre).norm());
                self.bonds_near(id, &blast.centre, blast.radius, |distance| {
                    (blast.strength(distance) / nearest).min(1.0)
                })
            }
            (Some(reach @ Reach::Sweep { .. }), _) => self.bonds_of_pieces(id, self.pieces_swept(id, reach)),
            (_, Some(radius)) if radius > 0.0 => {
                self.bonds_near(id, &point, radius, |distance| 1.0 - (1.0 - EDGE_SHARE) * distance / radius)
            }
            _ => Wounds::new(),
        };
        // However small its radius, a hit wears the nearest piece in full.
        for (place, bonds) in self.bonds_of_pieces(id, vec![nearest]) {
            wounds.entry(place).or_default().extend(bonds);
        }
        let pose = prop.state.pose.inverse();
        let push = hit.impulse.map(|impulse| Push {
            piece: nearest,
            at: pose.transform_point(&point.into()).coords,
            force: pose * hit.heading() * (impulse / BLOW_TIME),
        });
        self.apply(
            Change::Struck {
                prop: id,
                hit: hit.clone(),
                health_lost: 0.0,
                health,
                fatal: false,
                chain_depth,
            },
            journal,
        )?;
        if push.is_some() {
            self.apply(Change::Worn { prop: id, bonds: Vec::new(), push, cause: BondCause::Hit }, journal)?;
        }
        let mut chipped = false;
        for (place, shares) in wounds.into_iter().filter(|_| harm > 0.0) {
            let integrity = &self.structures[id].integrity;
            let left = shares
                .into_iter()
                .filter(|(_, share)| *share > 0.0)
                .map(|(bond, share)| (bond, (integrity[bond as usize] - harm * share).max(0.0)));
            chipped |= self.wear(id, place, left.collect(), BondCause::Hit, Some(hit), journal)?;
        }
        if !chipped {
            return self.react(id, hit, journal).map(|()| HitOutcome::Survived { health_lost: 0.0 });
        }
        Ok(if was_whole && !self.props[id].is_whole() { HitOutcome::Destroyed } else { HitOutcome::Chipped })
    }

    /// Each piece that is part of the structure, with its section's pose.
    fn placed_pieces(&self, id: PropId) -> impl Iterator<Item = (u32, &Pose)> {
        self.sections_of(id)
            .flat_map(|(_, section)| section.pieces.iter().map(|&piece| (piece, &section.state.pose)))
    }

    /// The piece whose hulls are nearest to a point.
    fn nearest_piece(&self, id: PropId, point: &Vec3) -> Option<u32> {
        let parts = &self.props[id].form.pieces;
        let placed = self.placed_pieces(id).map(|(piece, pose)| {
            (piece, &parts[piece as usize], pose * Pose::from(parts[piece as usize].centre))
        });
        let mut best: Option<(f32, u32)> = None;
        for (piece, part, pose) in placed {
            if best.is_none_or(|(least, _)| (pose.translation.vector - point).norm() - part.radius < least) {
                let distance = part.shape.distance(&pose, point);
                best = best.filter(|(least, _)| *least <= distance).or(Some((distance, piece)));
            }
        }
        best.map(|(_, piece)| piece)
    }

    fn pieces_swept(&self, id: PropId, reach: &Reach) -> Vec<u32> {
        let touches = self.query(&reach.clone().into()).unwrap_or_default();
        let sections = touches.into_iter().filter_map(|touch| match touch.object {
            Object::Section(section) if section.prop == id => Some(&self.sections[section]),
            _ => None,
        });
        let pieces = sections.flat_map(|section| {
            section.pieces.iter().map(|&piece| {
                let part = &self.props[id].form.pieces[piece as usize];
                (piece, part.shape.clone(), section.state.pose * Pose::from(part.centre))
            })
        });
        reach.touches_among(pieces).into_iter().map(|(piece, _)| piece).collect()
    }

    fn bonds_of_pieces(&self, id: PropId, pieces: Vec<u32>) -> Wounds {
        let (structure, mut wounds) = (&self.structures[id], Wounds::new());
        for piece in pieces {
            wounds
                .entry(structure.places[piece as usize])
                .or_default()
                .extend(structure.bonds_of(piece).map(|bond| (bond, 1.0)));
        }
        wounds
    }

    /// The bonds whose middles are within `radius`, each with its `share` by distance.
    fn bonds_near(&self, id: PropId, centre: &Vec3, radius: f32, share: impl Fn(f32) -> f32) -> Wounds {
        let (structure, mut wounds) = (&self.structures[id], Wounds::new());
        let reach = sdf_core::Bounds { min: *centre, max: *centre }.grown(radius);
        for (_, section) in
            self.sections_of(id).filter(|(_, section)| self.space.bounds(section.handle).overlaps(&reach))
        {
            let local = section.state.pose.inverse_transform_point(&(*centre).into()).coords;
            for (bond, link) in section
                .pieces
                .iter()
                .flat_map(|&piece| structure.bonds_of(piece))
                .filter_map(|bond| Some((bond, structure.link(bond)?)))
            {
                let distance = (link.centre - local).norm();
                if distance <= radius {
                    wounds.entry(structure.place_of(link)).or_default().insert(bond, share(distance));
                }
            }
        }
        wounds
    }

    /// The piece that struck is crushed, and cracks run through the chunk: more, the farther it fell.
    pub(super) fn land_chunk(
        &mut self,
        id: SectionId,
        landing: &Landing,
        journal: &mut Journal,
    ) -> Result<()> {
        let Some(section) = self.sections.get(id) else { return Ok(()) };
        let (prop, structure) = (&self.props[id.prop], &self.structures[id.prop]);
        let cracks = (landing.drop / prop.form.rules.si().drop_per_crack).min(MAX_LANDING_CRACKS) as u32;
        if cracks == 0 {
            return Ok(());
        }
        let mut random = Random::new(self.settings.seed, Purpose::Landing, [id.prop.0, prop.life.into()])
            .for_item(id.index.into());
        let (centres, contact) = (
            &structure.graph.centres,
            section.state.pose.inverse_transform_point(&landing.point.into()).coords,
        );
        let crushed = section.pieces.iter().copied().min_by(|&a, &b| {
            (centres[a as usize] - contact).norm().total_cmp(&(centres[b as usize] - contact).norm())
        });
        let mut broken = BTreeSet::from_iter(crushed.into_iter().flat_map(|piece| structure.bonds_of(piece)));
        for _ in 0..cracks {
            // Between two pieces picked by chance, so more likely across a long chunk than along it.
            let [a, b] =
                [(); 2].map(|()| centres[section.pieces[random.index(section.pieces.len())] as usize]);
            let side = |piece: u32| (centres[piece as usize] - (a + b) / 2.0).dot(&(b - a)) > 0.0;
            for &piece in section.pieces.iter() {
                let across = structure.graph.neighbours[piece as usize]
                    .iter()
                    .filter(|&&(other, bond)| structure.holds(bond) && side(other) != side(piece));
                broken.extend(across.map(|&(_, bond)| bond));
            }
        }
        let hit = Hit::new(prop.form.rules.profile().structure_settings.chunk_power)
            .point(landing.point)
            .direction(landing.normal)
            .speed(landing.speed)
            .tag(FALL_TAG);
        self.wear(
            id.prop,
            Place::Chunk(id.index),
            broken.into_iter().map(|bond| (bond, 0.0)).collect(),
            BondCause::Landing,
            Some(&hit),
            journal,
        )
        .map(drop)
    }
}
