//! How the pieces of a break fly off.

use std::sync::Arc;

use sdf_core::{CosmeticKind, PieceId, Pose, PropId, Purpose, Random, Removal, Vec3};
use sdf_physics::BodyState;

use super::Debris;
use crate::DebrisMode;
use crate::catalog::Form;
use crate::gameplay::{Break, Gameplay, Prop};
use crate::outbox::Outbox;

/// How far a piece's launch may stray, as a share of its speed.
const SCATTER: f32 = 0.25;
/// The share of a landing's speed that throws pieces along the surface, and the share that throws them off it.
const SPLASH_ALONG: f32 = 0.35;
const SPLASH_OFF: f32 = 0.12;
/// The fastest launch in m/s, and the fastest tumble in rad/s.
const MAX_SPEED: f32 = 100.0;
const MAX_SPIN: f32 = 20.0;

impl Debris {
    pub(super) fn present(&mut self, id: PropId, plan: &Break, gameplay: &Gameplay, outbox: &mut Outbox) {
        if plan.loose.is_empty() {
            return;
        }
        if self.presentations_this_tick >= self.settings.budgets.presentations_per_tick {
            return self.announce(CosmeticKind::PresentationSuppressed { prop: id }, outbox);
        }
        self.presentations_this_tick += 1;
        self.presentations = self.presentations.wrapping_add(1);
        let prop = &gameplay.props[id];
        let random = Random::new(self.settings.seed, Purpose::Launch, [id.0, prop.life.into()]);
        for &index in &plan.loose {
            let piece = PieceId { prop: id, life: prop.life, index };
            self.release(
                piece,
                prop.broken_form(),
                launch(prop, plan, index, random.for_item(index.into())),
                gameplay,
                outbox,
            );
        }
        self.keep_to_budgets(outbox);
    }

    /// Replaces a loose piece with its second-level pieces, if it has any. They part at `speed` m/s.
    pub(crate) fn split(
        &mut self,
        id: PieceId,
        speed: f32,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) -> bool {
        let Some(piece) = self.pieces.get(id).filter(|piece| !piece.children().is_empty()).cloned() else {
            return false;
        };
        self.remove(&[id], Removal::Split, outbox);
        self.presentations = self.presentations.wrapping_add(1);
        let BodyState { pose, velocity, spin, .. } = piece.state;
        for index in piece.children() {
            let offset = piece.form.pieces[index as usize].centre - piece.form().centre;
            let arm = pose.rotation * offset;
            let velocity = velocity + spin.cross(&arm) + unit(arm) * speed;
            let state = BodyState { pose: pose * Pose::from(offset), velocity, spin, asleep: false };
            self.release(PieceId { index, ..id }, &piece.form, state, gameplay, outbox);
        }
        self.keep_to_budgets(outbox);
        true
    }

    fn release(
        &mut self,
        piece: PieceId,
        form: &Arc<Form>,
        state: BodyState,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) {
        let BodyState { pose, velocity, spin, .. } = state;
        let mass = form.pieces[piece.index as usize].kg;
        self.announce(
            CosmeticKind::PieceSpawned { piece, asset: form.id, pose, velocity, spin, mass },
            outbox,
        );
        if self.settings.debris == DebrisMode::Simulated {
            self.add(piece, form, state, gameplay);
        }
    }
}

fn unit(vector: Vec3) -> Vec3 {
    vector.try_normalize(1.0e-6).unwrap_or_else(Vec3::zeros)
}

fn launch(prop: &Prop, plan: &Break, index: u32, mut random: Random) -> BodyState {
    let (piece, rules) = (&prop.broken_form().pieces[index as usize], &prop.form.rules);
    let profile = rules.profile();
    let centre = prop.state.point(&piece.centre);
    let (distance, away) = ((centre - plan.point).norm(), unit(centre - plan.point));

    let mut thrown = Vec3::zeros();
    if distance <= plan.radius {
        let bias = profile.geometry_collection_radial_bias;
        let far = if distance > 0.0 { distance / plan.radius } else { 0.0 };
        let fade = 1.0 + (profile.geometry_collection_distant_fragment_scale - 1.0) * far;
        let stray: Vec3 = random.in_ball().cast();
        let heading = unit(unit(plan.direction * (1.0 - bias) + away * bias) + stray * SCATTER);
        // A landing stops the whole prop in one step. Its pieces would have carried on, along the surface.
        let along = unit(away - plan.direction * away.dot(&plan.direction));
        let splash = (along * SPLASH_ALONG - plan.direction * SPLASH_OFF) * random.between(0.4, 1.2) as f32;
        thrown =
            (heading * rules.break_speed() * fade + splash * plan.landing_speed).cap_magnitude(MAX_SPEED);
    }
    let tumble = random.in_ball().cast::<f32>() * (thrown.norm() / piece.radius).min(MAX_SPIN);
    BodyState {
        pose: Pose::from_parts(centre.into(), prop.state.pose.rotation),
        velocity: plan.velocity + plan.spin.cross(&(centre - prop.centre())) + thrown,
        spin: plan.spin + tumble,
        asleep: false,
    }
}
