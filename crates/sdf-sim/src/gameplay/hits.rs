//! The hit pipeline, for blows and for landings.

use sdf_core::{Condition, EventKind, Hit, HitOutcome, PropId, Rejection, Result, Vec3, Verdict};
use sdf_physics::Landing;

use super::{Break, Change, Gameplay, Journal, Prop};
use crate::catalog::Form;

/// A harmless drop shorter than this is a wobble, and gets no event.
const WOBBLE_CM: f32 = 5.0;

impl Gameplay {
    /// `landing_speed` is how fast the prop itself struck a surface, in m/s.
    pub(super) fn strike(
        &mut self,
        id: PropId,
        mut hit: Hit,
        landing_speed: f32,
        journal: &mut Journal,
    ) -> Result<HitOutcome> {
        let prop = &self.props[id];
        hit.point.get_or_insert_with(|| prop.centre());
        let pieces = match hit.breaks_into.filter(|_| prop.is_whole()) {
            Some(asset) => self.catalog.form(asset, &prop.scale).map_err(|error| error.at("breaks_into"))?,
            None => prop.broken_form().clone(),
        };
        let verdict = match judge(prop, &pieces, &hit) {
            Ok(verdict) => verdict,
            Err(reason) => {
                self.announce(id, EventKind::HitRejected { reason, hit }, journal);
                return Ok(HitOutcome::Rejected(reason));
            }
        };
        let (before, uses_health) = (prop.condition, prop.form.rules.profile().use_health);
        let (change, health, outcome) = match verdict {
            Verdict::Survives(after @ Condition { health, .. }) => (
                Change::Conditioned(id, after),
                health,
                HitOutcome::Survived { health_lost: before.health - health },
            ),
            Verdict::Breaks => {
                let outcome = if prop.is_whole() { HitOutcome::Destroyed } else { HitOutcome::Chipped };
                (Change::Broke(id, self.plan_break(prop, &pieces, &hit, landing_speed)), 0.0, outcome)
            }
        };
        if let Some(attack) = hit.attack {
            self.apply(Change::Attacked(id, attack), journal)?;
        }
        let health_lost = if uses_health { before.health - health } else { 0.0 };
        self.announce(id, EventKind::HitAccepted { hit, health_lost, health }, journal);
        self.apply(change, journal).map(|()| outcome)
    }

    /// Sends the landing's one hit, if it does damage.
    pub(super) fn land(
        &mut self,
        id: PropId,
        landing: &Landing,
        journal: &mut Journal,
    ) -> Result<Option<HitOutcome>> {
        let prop = &self.props[id];
        let (rules, height_cm) = (&prop.form.rules, landing.drop * 100.0);
        let damage = rules.profile().fall_damage(height_cm);
        if !prop.takes_fall_damage() || (damage == 0.0 && height_cm < WOBBLE_CM) {
            return Ok(None);
        }
        let hit = rules.landing_hit(height_cm, landing.speed, self.settings.gravity.norm());
        self.announce(id, EventKind::Landed { height_cm, damage }, journal);
        if damage > 0.0 {
            self.apply(Change::Fell { prop: id, height_cm, damage }, journal)?;
        }
        hit.map(|hit| {
            self.strike(id, hit.point(landing.point).direction(-landing.normal), landing.speed, journal)
        })
        .transpose()
    }

    fn plan_break(&self, prop: &Prop, pieces: &Form, hit: &Hit, landing_speed: f32) -> Break {
        let form = &prop.form;
        let aimed = hit.point.unwrap_or_else(|| prop.centre());
        // A point off the prop, such as the middle of an explosion, counts from the nearest place on it.
        let local = prop.state.pose.inverse_transform_point(&aimed.into()).coords;
        let local = form.bounds.map_or(local, |bounds| local.sup(&bounds.min).inf(&bounds.max));
        let direction = hit.direction.unwrap_or_else(|| prop.centre() - aimed);
        let radius = hit.radius.unwrap_or_else(|| form.rules.damage_radius() * form.scale.amax());
        let (loose, standing) = if form.rules.shows_pieces() {
            self.split(prop, pieces, &local, radius)
        } else {
            Default::default()
        };
        Break {
            point: prop.state.point(&local),
            direction: direction.try_normalize(1.0e-6).unwrap_or_else(Vec3::zeros),
            radius,
            landing_speed,
            velocity: prop.centre_velocity(),
            spin: prop.state.spin,
            into: Some(pieces.id).filter(|&asset| asset != prop.broken_form().id),
            loose,
            standing,
        }
    }
}

/// The gates in their order, then what the hit does.
fn judge(prop: &Prop, pieces: &Form, hit: &Hit) -> std::result::Result<Verdict, Rejection> {
    let rules = &prop.form.rules;
    if prop.standing.as_ref().is_some_and(|standing| standing.is_empty()) {
        return Err(Rejection::Destroyed);
    }
    if hit.attack.is_some_and(|attack| prop.attacks.contains(&attack)) {
        return Err(Rejection::RepeatedAttack);
    }
    rules.gate(hit)?;
    match if prop.is_whole() { rules.judge(prop.condition, hit) } else { Verdict::Breaks } {
        Verdict::Breaks if !rules.can_present(!pieces.pieces.is_empty()) => Err(Rejection::NoPresentation),
        verdict => Ok(verdict),
    }
}
