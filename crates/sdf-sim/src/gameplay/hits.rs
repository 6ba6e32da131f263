//! The hit pipeline, for blows and for landings.

use sdf_core::{Condition, Hit, HitOutcome, Loot, PropId, Purpose, Random, Rejection, Result, Verdict};
use sdf_physics::Landing;

use super::{Break, Change, Gameplay, Journal, Notice, Prop};
use crate::form::Form;
use crate::{Object, Struck};

/// A harmless drop shorter than this is a wobble, and gets no event.
const WOBBLE_CM: f32 = 5.0;
/// A fall that starts within this many seconds of a load is put down to it, and does no harm.
const LOADING_GRACE: f32 = 0.5;

impl Gameplay {
    /// One hit, and the chain reaction that it starts. `landing_speed` is how fast the prop struck a surface, in m/s.
    pub(super) fn strike(
        &mut self,
        id: PropId,
        hit: Hit,
        landing_speed: f32,
        journal: &mut Journal,
    ) -> Result<HitOutcome> {
        let outcome = self.strike_alone(id, &hit, landing_speed, 0, journal)?;
        if outcome == HitOutcome::Destroyed {
            self.spread(id, &hit, journal)?;
        }
        Ok(outcome)
    }

    pub(super) fn strike_alone(
        &mut self,
        id: PropId,
        hit: &Hit,
        landing_speed: f32,
        chain_depth: u32,
        journal: &mut Journal,
    ) -> Result<HitOutcome> {
        if self.structures.get(id).is_some() {
            return self.strike_structure(id, hit.clone(), None, chain_depth, journal);
        }
        let (prop, mut hit) = (&self.props[id], hit.clone());
        let aimed = hit.point.is_some();
        let point = *hit.point.get_or_insert_with(|| prop.centre());
        let aim = prop.form.cracks().then(|| prop.aim(&point, &hit, aimed));
        let through_glass = aim.flatten().map(|aim| prop.through(aim, &point));
        hit.direction.get_or_insert_with(|| through_glass.unwrap_or(prop.centre() - point));
        let pieces = match hit.breaks_into.filter(|_| prop.is_whole() && aim.is_none()) {
            Some(asset) => self.catalog.form(asset, &prop.scale).map_err(|error| error.at("breaks_into"))?,
            None => prop.broken_form().clone(),
        };
        // Each whole pane of a window has its own health.
        let own_pane = aim
            .flatten()
            .map(|aim| aim.pane)
            .filter(|pane| prop.form.is_window() && prop.present().contains(pane));
        let before = match own_pane {
            Some(pane) => Some(Condition {
                health: prop.pane_health.get(&pane).copied().unwrap_or(prop.form.rules.undamaged().health),
                ..prop.condition
            }),
            None => prop.is_whole().then_some(prop.condition),
        };
        let pool = before.filter(|_| prop.form.rules.profile().use_health).map(|before| before.health);
        let lost = |health: f32| pool.map_or(0.0, |pool| pool - health);
        let struck = |health, fatal| Change::Struck {
            prop: id,
            hit: hit.clone(),
            health_lost: lost(health),
            health,
            fatal,
            chain_depth,
        };
        let outcome = match judge(prop, before, &pieces, &hit, matches!(aim, Some(None))) {
            Err(reason) => {
                self.notice(id, Notice::Rejected(reason, hit), journal);
                HitOutcome::Rejected(reason)
            }
            Ok(Verdict::Survives(after)) => {
                let (health, health_lost) = (after.health, lost(after.health));
                let overall = prop
                    .is_whole()
                    .then_some(Condition { health: health.min(prop.condition.health), ..after });
                let worn = own_pane.map(|pane| Change::PaneWorn { prop: id, pane, health });
                for change in [
                    Some(struck(health, false)),
                    worn,
                    overall.map(|overall| Change::Conditioned(id, overall)),
                ]
                .into_iter()
                .flatten()
                {
                    self.apply(change, journal)?;
                }
                self.react(id, &hit, journal)?;
                HitOutcome::Survived { health_lost }
            }
            Ok(Verdict::Breaks) => {
                let (whole, mut plan) =
                    (prop.is_whole(), self.plan_break(prop, &pieces, &hit, landing_speed));
                aim.flatten().into_iter().for_each(|aim| self.crack(id, aim, &mut plan));
                self.apply(struck(0.0, true), journal)?;
                self.apply(Change::Broke(id, plan), journal)?;
                if whole {
                    self.give_loot(id, &hit, journal);
                    HitOutcome::Destroyed
                } else {
                    HitOutcome::Chipped
                }
            }
        };
        journal.struck.push(Struck { prop: id, outcome });
        Ok(outcome)
    }

    pub(super) fn react(&mut self, id: PropId, hit: &Hit, journal: &mut Journal) -> Result<()> {
        let prop = &self.props[id];
        let Some(impulse) = prop.form.rules.reaction_impulse(hit) else { return Ok(()) };
        let (point, direction) = (hit.point.unwrap_or_default(), hit.heading());
        let applied = prop.form.rules.profile().apply_built_in_physics_reaction
            && prop.handle.is_some_and(|handle| self.space.is_dynamic(handle))
            && (direction * impulse).norm() > 0.0;
        if applied {
            let point = Some(prop.state.point(&prop.nearest_in_bounds(&point)));
            self.apply(
                Change::Pushed { object: Object::Prop(id), impulse: direction * impulse, point },
                journal,
            )?;
        }
        self.notice(id, Notice::Reaction { power: hit.power, point, direction, impulse, applied }, journal);
        Ok(())
    }

    pub(super) fn give_loot(&mut self, id: PropId, hit: &Hit, journal: &mut Journal) {
        let prop = &self.props[id];
        let seed = Random::new(self.settings.seed, Purpose::Loot, [id.0, prop.life.into()]).seed();
        let origin = prop.state.point(&prop.loot_point.component_mul(&prop.scale));
        if let Some(loot) =
            Loot::roll(prop.form.rules.profile(), hit, origin, self.space.up(), &prop.reveal, seed)
        {
            self.notice(id, Notice::Loot(loot), journal);
        }
    }

    /// Sends the landing's one hit, if it does damage.
    pub(super) fn land(&mut self, id: PropId, landing: &Landing, journal: &mut Journal) -> Result<()> {
        let prop = &self.props[id];
        let (rules, height_cm) = (&prop.form.rules, landing.drop * 100.0);
        let damage = rules.profile().fall_damage(height_cm);
        let falling_time = (2.0 * landing.drop / self.settings.gravity.norm()).sqrt();
        let from_loading = prop
            .loaded_at
            .is_some_and(|tick| self.tick - tick <= self.settings.ticks(falling_time + LOADING_GRACE));
        if from_loading || !prop.takes_fall_damage() || (damage == 0.0 && height_cm < WOBBLE_CM) {
            return Ok(());
        }
        let hit = rules.landing_hit(height_cm, landing.speed, self.settings.gravity.norm());
        self.notice(id, Notice::Landed { height_cm, damage }, journal);
        if damage > 0.0 {
            self.apply(Change::Fell { prop: id, height_cm, damage }, journal)?;
        }
        let Some(hit) = hit else { return Ok(()) };
        self.strike(
            id,
            hit.point(landing.point).direction(-landing.normal).normal(-landing.normal),
            landing.speed,
            journal,
        )
        .map(drop)
    }

    fn plan_break(&self, prop: &Prop, pieces: &Form, hit: &Hit, landing_speed: f32) -> Break {
        let form = &prop.form;
        let local = prop.nearest_in_bounds(&hit.point.unwrap_or_default());
        let radius = hit.radius.unwrap_or_else(|| form.rules.si().damage_radius * form.scale.amax());
        let (loose, standing) = if form.rules.shows_pieces() && !form.cracks() {
            self.split(prop, pieces, &local, radius)
        } else {
            Default::default()
        };
        Break {
            point: prop.state.point(&local),
            hit: hit.clone(),
            scatters: prop.is_whole() && form.rules.scatters(!pieces.pieces.is_empty()),
            radius,
            landing_speed,
            pose: prop.state.pose,
            centre: prop.centre(),
            velocity: prop.centre_velocity(),
            spin: prop.state.spin,
            into: Some(pieces.id).filter(|&asset| asset != prop.broken_form().id),
            loose,
            standing,
            crack: None,
            knocked_out: false,
        }
    }
}

/// The gates in their order, then what the hit does to what is in the condition `before`, or is broken already.
fn judge(
    prop: &Prop,
    before: Option<Condition>,
    pieces: &Form,
    hit: &Hit,
    misses_glass: bool,
) -> std::result::Result<Verdict, Rejection> {
    let rules = &prop.form.rules;
    if prop.standing.as_ref().is_some_and(|standing| standing.is_empty()) {
        return Err(Rejection::Destroyed);
    }
    if hit.attack.is_some_and(|attack| prop.attacks.contains(&attack)) {
        return Err(Rejection::RepeatedAttack);
    }
    if misses_glass {
        return Err(Rejection::NoGlass);
    }
    rules.gate(hit)?;
    match before.map_or(Verdict::Breaks, |before| rules.judge(before, hit)) {
        Verdict::Breaks if !rules.can_present(!pieces.pieces.is_empty()) => Err(Rejection::NoPresentation),
        verdict => Ok(verdict),
    }
}
