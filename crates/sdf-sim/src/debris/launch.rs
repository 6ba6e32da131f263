//! How the pieces of a break fly off.

use std::sync::Arc;

use sdf_core::{PieceId, Pose, PropId, Purpose, Random, Vec3};
use sdf_physics::BodyState;

use super::budgets::Rank;
use super::rollback::BreakKey;
use super::scatter::scatter;
use super::{Debris, Makeup};
use crate::form::PieceForm;
use crate::gameplay::{Break, Gameplay, Prop};
use crate::outbox::Outbox;
use crate::vectors::unit;
use crate::{CosmeticKind, DebrisMode, PieceSource, PropBody, Removal};

/// How far a piece's launch may stray, as a share of its speed.
const SCATTER: f32 = 0.25;
/// The share of a landing's speed that throws pieces along the surface, and the share that throws them off it.
const SPLASH_ALONG: f32 = 0.35;
const SPLASH_OFF: f32 = 0.12;
/// The radial bias of pieces that leave a hole in a structure, most of whose way out is straight on.
const KNOCK_OUT_BIAS: f32 = 0.3;
/// The fastest launch in m/s, and the fastest tumble in rad/s.
const MAX_SPEED: f32 = 100.0;
const MAX_SPIN: f32 = 20.0;

impl Debris {
    pub(super) fn present(&mut self, id: PropId, plan: &Break, gameplay: &Gameplay, outbox: &mut Outbox) {
        let prop = &gameplay.props[id];
        let random = |purpose| Random::new(self.settings.seed, purpose, [id.0, prop.life.into()]);
        let (form, cause, launches) =
            (prop.broken_form(), Arc::new(plan.hit.clone()), random(Purpose::Launch));
        let key = BreakKey::new(id, prop.life, plan);
        let makeup = |source, shape: &Arc<PieceForm>| Makeup {
            source,
            scale: prop.scale,
            shape: shape.clone(),
            form: form.clone(),
            layers: prop.layers,
            cause: cause.clone(),
            key,
        };
        let pieces: Vec<_> = if plan.scatters {
            (0..).zip(scatter(prop, plan, (key, &cause), gameplay, random(Purpose::Scatter))).collect()
        } else if let Some(crack) = &plan.crack {
            let loose = crack.shards.iter().filter(|shard| plan.loose.binary_search(&shard.index).is_ok());
            let loose = loose.filter_map(|shard| Some((shard.index, &shard.built(form)?.form)));
            let kg = loose.clone().map(|(_, shape)| shape.kg).sum();
            loose
                .map(|(index, shape)| {
                    let state = super::shards::launch(prop, plan, shape, kg, launches.for_item(index.into()));
                    (
                        index,
                        (
                            makeup(PieceSource::Shard(PieceId { prop: id, life: prop.life, index }), shape),
                            state,
                        ),
                    )
                })
                .collect()
        } else {
            plan.loose
                .iter()
                .map(|&index| {
                    let shape = &form.pieces[index as usize];
                    (
                        index,
                        (
                            makeup(PieceSource::Baked { asset: form.id, index }, shape),
                            launch(prop, plan, shape, launches.for_item(index.into())),
                        ),
                    )
                })
                .collect()
        };
        if pieces.is_empty()
            || !self.is_news(key, prop.occasions, pieces.iter().map(|(index, _)| *index).collect(), outbox)
        {
            return;
        }
        if !self.admit_presentation() {
            outbox.post_cosmetic(
                self.tick,
                (id, prop.life),
                plan.loose.first().copied().unwrap_or(0),
                CosmeticKind::PresentationSuppressed,
            );
            return;
        }
        self.broods = self.broods.wrapping_add(1);
        let ranks = Rank::all(pieces.iter().map(|(_, (makeup, _))| makeup.shape.kg));
        for ((index, (makeup, mut state)), rank) in pieces.into_iter().zip(ranks) {
            if prop.body == PropBody::Dynamic {
                state.pose.translation.vector += lift(gameplay, &plan.centre, &makeup, &state.pose);
            }
            let piece = PieceId { prop: id, life: prop.life, index };
            self.release(piece, makeup, state, rank, gameplay, outbox);
            if plan.knocked_out && state.velocity != Vec3::zeros() {
                self.let_out(piece, gameplay);
            }
        }
    }

    /// Replaces a loose piece with its second-level pieces, if it has any. They part at `speed` m/s.
    pub(crate) fn split(
        &mut self,
        id: PieceId,
        speed: f32,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) -> bool {
        let Some(piece) = self.pieces.get(&id).filter(|piece| !piece.children().is_empty()).cloned() else {
            return false;
        };
        self.remove(&[id], Removal::Split, outbox);
        self.broods = self.broods.wrapping_add(1);
        let BodyState { pose, velocity, spin, .. } = piece.state;
        let ranks = Rank::all(piece.children().map(|index| piece.makeup.form.pieces[index as usize].kg));
        for (index, rank) in piece.children().zip(ranks) {
            let (form, shape) = (&piece.makeup.form, piece.makeup.form.pieces[index as usize].clone());
            let offset = shape.centre - piece.form().centre;
            let arm = pose.rotation * offset;
            let velocity = velocity + spin.cross(&arm) + unit(arm) * speed;
            let state = BodyState { pose: pose * Pose::from(offset), velocity, spin, asleep: false };
            let makeup = Makeup {
                source: PieceSource::Baked { asset: form.id, index },
                shape,
                ..piece.makeup.clone()
            };
            self.release(PieceId { index, ..id }, makeup, state, rank, gameplay, outbox);
        }
        self.keep_to_budgets(outbox);
        true
    }

    fn release(
        &mut self,
        piece: PieceId,
        makeup: Makeup,
        state: BodyState,
        rank: Rank,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) {
        let (BodyState { pose, velocity, spin, .. }, Makeup { source, scale, .. }) = (state, &makeup);
        self.statistics.spawned += 1;
        self.announce(
            piece,
            CosmeticKind::PieceSpawned {
                piece,
                source: *source,
                pose,
                scale: *scale,
                velocity,
                spin,
                mass: makeup.shape.kg,
            },
            outbox,
        );
        if self.settings.debris == DebrisMode::Simulated {
            self.add(piece, makeup, state, rank, gameplay);
        }
    }
}

/// What raises a piece onto the floor, if that lies between it and the `centre` of its prop.
///
/// A prop that lands hard breaks with a part of it still in the floor, and a triangle mesh would not hold that part.
fn lift(gameplay: &Gameplay, centre: &Vec3, piece: &Makeup, pose: &Pose) -> Vec3 {
    let (space, offset) = (&gameplay.space, pose.translation.vector - centre);
    let floor = gameplay
        .level_along(centre, &offset, 0.0, piece.layers)
        .filter(|floor| floor.normal.dot(&space.up()) > 0.5);
    floor.map_or_else(Vec3::zeros, |floor| {
        let depth = (floor.point - pose.translation.vector).dot(&floor.normal);
        floor.normal * (depth + piece.shape.shape.reach_along(&pose.rotation, &-floor.normal))
    })
}

/// A spin to go with being `thrown`.
pub(super) fn tumble(thrown: &Vec3, piece: &PieceForm, random: &mut Random) -> Vec3 {
    random.in_ball().cast::<f32>() * (thrown.norm() / piece.radius).min(MAX_SPIN)
}

fn launch(prop: &Prop, plan: &Break, piece: &PieceForm, mut random: Random) -> BodyState {
    let (rules, direction) = (&prop.form.rules, plan.hit.heading());
    let profile = rules.profile();
    let centre = plan.pose.transform_point(&piece.centre.into()).coords;
    let (distance, away) = ((centre - plan.point).norm(), unit(centre - plan.point));

    let mut thrown = Vec3::zeros();
    if distance <= plan.radius {
        let (bias, speed) = if plan.knocked_out {
            (KNOCK_OUT_BIAS, rules.si().knock_out_speed)
        } else {
            (profile.geometry_collection_radial_bias, rules.si().break_speed)
        };
        let far = if distance > 0.0 { distance / plan.radius } else { 0.0 };
        let fade = 1.0 + (profile.geometry_collection_distant_fragment_scale - 1.0) * far;
        let stray: Vec3 = random.in_ball().cast();
        let heading = unit(unit(direction * (1.0 - bias) + away * bias) + stray * SCATTER);
        // A landing stops the whole prop in one step. Its pieces would have carried on, along the surface.
        let along = unit(away - direction * away.dot(&direction));
        let splash = (along * SPLASH_ALONG - direction * SPLASH_OFF) * random.between(0.4, 1.2) as f32;
        thrown = (heading * speed * fade + splash * plan.landing_speed).cap_magnitude(MAX_SPEED);
    }
    BodyState {
        pose: Pose::from_parts(centre.into(), plan.pose.rotation),
        velocity: plan.velocity + plan.spin.cross(&(centre - plan.centre)) + thrown,
        spin: plan.spin + tumble(&thrown, piece, &mut random),
        asleep: false,
    }
}
