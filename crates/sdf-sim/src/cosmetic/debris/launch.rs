//! Brings the pieces of a break into the world.

use std::sync::Arc;

use sdf_core::{Bounds, PieceId, Pose, PropId, Purpose, Random, Vec3};
use sdf_debris::{Motion, Slot};
use tracing::info_span;

use super::backlog::{LONGEST_WAIT, Waiting};
use super::fragment::{Origin, PieceDescription};
use super::rank::Rank;
use super::scatter::scatter;
use super::shown::BreakKey;
use super::store::Debris;
use crate::api::{CosmeticKind, DebrisMode, PieceSource, PropBody, Removal};
use crate::prototype::PiecePrototype;
use crate::state::throwing::{throw_chip, throw_piece, throw_shard};
use crate::state::{Break, Gameplay, Outbox, Prop};
use sdf_core::vectors::unit;

/// A piece that is knocked out of a structure may jam in what stands this near to it, in metres.
const WAY_OUT: f32 = 0.25;

/// A piece of a break, before it is in the world.
struct Launched {
    index: u32,
    description: PieceDescription,
    state: Motion,
}

impl Debris {
    pub(super) fn present(&mut self, id: PropId, plan: &Break, gameplay: &Gameplay, outbox: &mut Outbox) {
        let prop = &gameplay.props()[id];
        let key = BreakKey::new(id, prop.life, plan);
        // Shards are dear to build, so that waits until they are sure to be shown.
        let pieces = plan.crack.is_none().then(|| pieces_of_break(gameplay, prop, plan, key));
        let indices: Vec<u32> = match &pieces {
            Some(pieces) => pieces.iter().map(|piece| piece.index).collect(),
            None => plan.loose.clone(),
        };
        let Some(&first) = indices.first() else { return };
        if !self.is_news(key, prop.occasions, indices, outbox) {
            return;
        }
        if !self.admit_presentation() {
            outbox.post_cosmetic(self.tick, (id, prop.life), first, CosmeticKind::PresentationSuppressed);
            return;
        }
        // A host keeps its own budgets, and a pane that moves would leave late shards behind.
        let can_wait = self.settings.debris == DebrisMode::Simulated
            && plan.velocity == Vec3::zeros()
            && plan.spin == Vec3::zeros();
        if let Some(pieces) = pieces {
            self.launch(key, prop, plan, pieces, gameplay, outbox);
        } else if self.backlog.admit(key, prop, plan, self.tick, can_wait) {
            self.launch_shards(key, prop, plan, gameplay, outbox);
        }
    }

    /// Launches this tick's share of the shards that wait from earlier ones. Call it before the solver's step.
    pub(super) fn launch_backlog(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        if self.backlog.is_empty() {
            return;
        }
        let _span = info_span!("debris_spawning").entered();
        for Waiting { key, prop, plan, .. } in
            self.backlog.take_due(self.tick, self.settings.ticks(LONGEST_WAIT))
        {
            self.launch_shards(key, &prop, &plan, gameplay, outbox);
        }
        self.keep_to_budgets(outbox);
    }

    /// Announces the new shards that a crack has knocked out, and launches all that it has.
    fn launch_shards(
        &mut self,
        key: BreakKey,
        prop: &Prop,
        plan: &Break,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) {
        for shard in plan.crack.iter().flat_map(|crack| crack.new_shards()) {
            if plan.loose.binary_search(&shard.index).is_ok()
                && let Some(built) = shard.built(&prop.prototype)
            {
                let piece = PieceId { prop: key.prop, life: key.life, index: shard.index };
                let geometry = built.piece.clone();
                self.announce(piece, CosmeticKind::ShardMade { piece, geometry, standing: false }, outbox);
            }
        }
        self.launch(key, prop, plan, pieces_of_break(gameplay, prop, plan, key), gameplay, outbox);
    }

    fn launch(
        &mut self,
        key: BreakKey,
        prop: &Prop,
        plan: &Break,
        pieces: Vec<Launched>,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) {
        self.groups = self.groups.wrapping_add(1);
        let ranks = Rank::all(pieces.iter().map(|piece| piece.description.prototype.kg));
        // Only a prop that came in fast can be partly in the floor.
        let may_be_sunk =
            prop.body == PropBody::Dynamic && (plan.landing_speed > 0.0 || plan.velocity != Vec3::zeros());
        for (Launched { index, description, mut state }, rank) in pieces.into_iter().zip(ranks) {
            if may_be_sunk {
                state.pose.translation.vector += lift(gameplay, &plan.centre, &description, &state.pose);
            }
            let slot = self.release(
                PieceId { prop: key.prop, life: key.life, index },
                description,
                state,
                rank,
                outbox,
            );
            let would_jam = |&slot: &Slot| match state.velocity == Vec3::zeros() {
                true => prop.prototype.is_structure() && self.overhangs(slot, gameplay),
                false => plan.knocked_out,
            };
            if let Some(slot) = slot.filter(would_jam) {
                self.let_out(slot, gameplay);
            }
        }
    }

    /// Whether nothing fixed is under the middle of a piece, as at the top of a hole. Its socket might hold it still.
    fn overhangs(&self, slot: Slot, gameplay: &Gameplay) -> bool {
        let (space, reach) = (gameplay.space(), self.fragments[slot].prototype().radius + WAY_OUT);
        space
            .cast_ray(&self.solver.position(slot), &-space.up(), reach, |other| space.is_fixed(other))
            .is_none()
    }

    /// Lets a piece go through the structures that stand round it, where it would otherwise jam.
    fn let_out(&mut self, slot: Slot, gameplay: &Gameplay) {
        let (piece, centre) = (&self.fragments[slot], self.solver.position(slot));
        let round_it = Bounds { min: centre, max: centre }.grown(piece.prototype().radius + WAY_OUT);
        gameplay.space().for_each_near(&round_it, |other| {
            let object = gameplay.space().tag(other);
            if gameplay.standing_structure(object).is_some() {
                self.solver.let_through(slot, object);
            }
        });
    }

    /// Replaces a loose piece with its second-level pieces, if it has any. They part at `speed` m/s.
    pub(crate) fn split(&mut self, id: PieceId, speed: f32, outbox: &mut Outbox) -> bool {
        let can_split = |&slot: &Slot| {
            self.fragments[slot].shrinking.is_none() && !self.fragments[slot].children().is_empty()
        };
        let Some(slot) = self.slots.get(&id).copied().filter(can_split) else { return false };
        let (piece, Motion { pose, velocity, spin }) =
            (self.fragments[slot].clone(), self.solver.motion(slot));
        self.remove(&[slot], Removal::Split, outbox);
        self.groups = self.groups.wrapping_add(1);
        let owner = piece.owner();
        let ranks = Rank::all(piece.children().map(|index| owner.pieces[index as usize].kg));
        for (index, rank) in piece.children().zip(ranks) {
            let prototype = owner.pieces[index as usize].clone();
            let offset = prototype.centre - piece.prototype().centre;
            let arm = pose.rotation * offset;
            let velocity = velocity + spin.cross(&arm) + unit(arm) * speed;
            let state = Motion { pose: pose * Pose::from(offset), velocity, spin };
            let source = PieceSource::Baked { asset: owner.id, index };
            let description = PieceDescription { source, prototype, ..piece.description.clone() };
            self.release(PieceId { index, ..id }, description, state, rank, outbox);
        }
        self.keep_to_budgets(outbox);
        true
    }

    /// Announces a piece, and adds it unless the host simulates it.
    fn release(
        &mut self,
        piece: PieceId,
        description: PieceDescription,
        state: Motion,
        rank: Rank,
        outbox: &mut Outbox,
    ) -> Option<Slot> {
        // Only a forged update frees a piece twice.
        if self.slots.contains_key(&piece) {
            return None;
        }
        let (Motion { pose, velocity, spin }, &PieceDescription { source, scale, .. }) =
            (state, &description);
        let mass = description.prototype.kg;
        self.statistics.spawned += 1;
        self.announce(
            piece,
            CosmeticKind::PieceSpawned { piece, source, pose, scale, velocity, spin, mass },
            outbox,
        );
        (self.settings.debris == DebrisMode::Simulated).then(|| self.add(piece, description, state, rank))
    }
}

/// The fragments that the profile scatters, or else the shards, or the baked pieces and the chips, that came loose.
fn pieces_of_break(gameplay: &Gameplay, prop: &Prop, plan: &Break, key: BreakKey) -> Vec<Launched> {
    let id = key.prop;
    let random = |purpose| Random::new(gameplay.settings().seed, purpose, [id.0, prop.life.into()]);
    let owner = if plan.scatters { &prop.prototype } else { prop.piece_source() };
    let origin = Arc::new(Origin { owner: owner.clone(), layers: prop.layers, cause: plan.hit.clone(), key });
    if plan.scatters {
        let fragments = (0..).zip(scatter(prop, plan, &origin, gameplay, random(Purpose::Scatter)));
        return fragments
            .map(|(index, (description, state))| Launched { index, description, state })
            .collect();
    }

    // Each piece has a stream of its own, so that its flight does not depend on which others came loose.
    let launches = random(Purpose::Launch);
    let gravity = &gameplay.settings().gravity;
    let describe = |source, prototype: &Arc<PiecePrototype>| PieceDescription {
        source,
        scale: prop.scale,
        prototype: prototype.clone(),
        origin: origin.clone(),
    };
    let Some(crack) = &plan.crack else {
        let baked = plan.loose.iter().map(|&index| {
            let piece = &owner.pieces[index as usize];
            let state = throw_piece(prop, plan, piece, gravity, launches.for_item(index.into()));
            Launched {
                index,
                description: describe(PieceSource::Baked { asset: owner.id, index }, piece),
                state,
            }
        });
        let chips = plan.chips.iter().flat_map(|chips| {
            let (piece, chip) =
                (&owner.pieces[chips.piece as usize], owner.pieces.chip_of(chips.piece, chips.size));
            let source = PieceSource::Baked { asset: owner.id, index: chips.piece };
            let description =
                PieceDescription { scale: prop.scale * chips.size, ..describe(source, &Arc::new(chip)) };
            let launches = &launches;
            (0..chips.count).map(move |number| {
                let (index, both) = (chips.first + number, [&**piece, &*description.prototype]);
                let state =
                    throw_chip(prop, plan, (chips, number), both, gravity, launches.for_item(index.into()));
                Launched { index, description: description.clone(), state }
            })
        });
        return baked.chain(chips).collect();
    };
    let loose = crack.shards.iter().filter(|shard| plan.loose.binary_search(&shard.index).is_ok());
    let loose = loose.filter_map(|shard| Some((shard.index, &shard.built(owner)?.prototype)));
    let loose_kg = loose.clone().map(|(_, shard)| shard.kg).sum();
    let shards = loose.map(|(index, shard)| {
        let source = PieceSource::Shard(PieceId { prop: id, life: prop.life, index });
        let state = throw_shard(prop, plan, shard, loose_kg, gravity, launches.for_item(index.into()));
        Launched { index, description: describe(source, shard), state }
    });
    shards.collect()
}

/// What raises a piece onto the floor, if that lies between it and the `centre` of its prop.
///
/// A prop that lands hard breaks with a part of it still in the floor, and a triangle mesh would not hold that part.
fn lift(gameplay: &Gameplay, centre: &Vec3, piece: &PieceDescription, pose: &Pose) -> Vec3 {
    let (space, offset) = (gameplay.space(), pose.translation.vector - centre);
    let floor = gameplay
        .level_along(centre, &offset, 0.0, piece.origin.layers)
        .filter(|floor| floor.normal.dot(&space.up()) > 0.5);
    floor.map_or_else(Vec3::zeros, |floor| {
        let depth = (floor.point - pose.translation.vector).dot(&floor.normal);
        floor.normal * (depth + piece.prototype.shape.reach_along(&pose.rotation, &-floor.normal))
    })
}
