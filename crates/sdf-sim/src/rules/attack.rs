//! Rays, swings and blasts: one blow, given to each prop that a probe finds.

use std::collections::BTreeSet;

use sdf_core::{Code, Error, Hit, HitOutcome, PropId, Rejection, Result, Vec3};
use sdf_physics::Handle;

use super::aftermath::{shove, throw_by_wave};
use super::chain::strike;
use super::glass::{cracked_panes_reached, panes_reached};
use super::strike::{Cause, Strike};
use crate::api::{Blast, Object, Probe, Reach, Reached, Touch};
use crate::prototype::Kind;
use crate::state::change::Swept;
use crate::state::probing::admits;
use crate::state::{Context, Gameplay, Sight, Wave};

const SHELTERED: Option<HitOutcome> = Some(HitOutcome::Rejected(Rejection::Sheltered));
/// The most further hits of one sweep on one prop's glass. At `medium` power they cut about a metre and a half.
const MAX_SLASH_HITS: usize = 16;
/// Two hits nearer than this, in metres, are on the same spot.
const SAME_SPOT: f32 = 0.005;

/// An attack that is under way.
struct Attack<'a> {
    hit: &'a Hit,
    /// The props that this command has struck so far.
    struck: BTreeSet<PropId>,
    reached: Vec<Reached>,
}

pub(super) fn attack(cx: &mut Context, probe: &Probe, hit: &Hit) -> Result<()> {
    hit.check()?;
    if hit.breaks_into.is_some() {
        let message = "belongs to one prop, so an attack cannot have it; query for the prop, and hit that";
        return Err(Error::new(Code::Unsupported, message).at("breaks_into"));
    }
    // This checks the probe too. What is sheltered is found as well, so that the host can be told of it.
    let touches = cx.query_unsheltered(probe)?;
    let mut attack = Attack { hit, struck: BTreeSet::new(), reached: Vec::new() };
    match probe.reach {
        Reach::Ray { .. } => attack.shoot(cx, probe, touches),
        Reach::Rays { origin, ref directions, length } => {
            for &direction in directions {
                let ray = Probe {
                    reach: Reach::Ray { origin, direction, length },
                    ignore: probe.ignore.clone(),
                    ..*probe
                };
                attack.shoot(cx, &ray, cx.query(&ray).unwrap_or_default());
            }
        }
        Reach::Sweep { from, .. } => attack.swing(cx, probe, from, touches),
        Reach::Blast(blast) => attack.explode(cx, probe, blast, touches),
    }
    cx.report_attack(attack.reached);
    Ok(())
}

/// Takes from `touches` those that nothing shelters from the blast as things stand.
fn take_exposed(gameplay: &Gameplay, probe: &Probe, blast: Blast, touches: &mut Vec<Touch>) -> Vec<Touch> {
    if !blast.occlusion || touches.is_empty() {
        return std::mem::take(touches);
    }
    let blocks = |handle| gameplay.shelters(handle) && admits(probe, gameplay.space(), handle);
    let sight = Sight::new(gameplay.space(), blast.centre, blocks);
    touches.extract_if(.., |touch| gameplay.is_in_sight(&sight, touch.object, touch.point, blocks)).collect()
}

fn has_broken(reached: &Reached) -> bool {
    matches!(reached.outcome, Some(HitOutcome::Destroyed | HitOutcome::Chipped))
}

impl Attack<'_> {
    /// One ray, which finds `touches` as things stand. It goes on through any hole that it makes in glass.
    fn shoot(&mut self, cx: &mut Context, ray: &Probe, mut touches: Vec<Touch>) {
        // Debris behind what stopped the ray is not pushed.
        let mut swept = ray.clone();
        if let (Reach::Ray { length, .. }, Some(last)) = (&mut swept.reach, touches.last()) {
            *length = last.distance;
        }
        cx.commit(Swept { probe: swept, hit: self.hit.clone() });

        let mut met = BTreeSet::new();
        while let Some(&last) = touches.last() {
            for touch in touches {
                if met.insert(touch.object.whole()) {
                    self.land(cx, &ray.reach, touch);
                }
            }
            let is_glass = |id| matches!(cx.props()[id].prototype.kind, Kind::Glass);
            if !last.object.prop().is_some_and(is_glass) {
                break;
            }
            touches = cx.query(ray).unwrap_or_default();
            touches.retain(|touch| !met.contains(&touch.object.whole()));
        }
    }

    /// What does not give way shelters all that it hides from where the swing starts.
    fn swing(&mut self, cx: &mut Context, probe: &Probe, from: Vec3, touches: Vec<Touch>) {
        cx.commit(Swept { probe: probe.clone(), hit: self.hit.clone() });
        let is_wall = |gameplay: &Gameplay, handle: Handle| {
            let space = gameplay.space();
            !space.is_dynamic(handle) && gameplay.shelters(handle) && admits(probe, space, handle)
        };
        let sight = Sight::new(cx.space(), from, |handle| is_wall(cx, handle));
        for touch in touches {
            // Nearest first, so a wall that the swing breaks no longer shelters.
            if cx.is_in_sight(&sight, touch.object, touch.point, |handle| is_wall(cx, handle)) {
                self.land(cx, &probe.reach, touch);
                self.slash(cx, &probe.reach, touch.object);
            } else {
                self.reached.push(Reached { touch, outcome: SHELTERED });
            }
        }
    }

    /// Takes a swing on through glass that is cracked, with a further hit wherever a shard still stands in its way.
    fn slash(&mut self, cx: &mut Context, reach: &Reach, object: Object) {
        let Some(id) = object.prop() else { return };
        let prototype = &cx.props()[id].prototype;
        if !matches!(prototype.kind, Kind::Glass) || prototype.profile().blow_strength == 0.0 {
            return;
        }
        // A swing that only grazes what it has struck, as on laminated glass, gets no farther.
        let spots = self.reached.iter().filter(|known| known.touch.object == object && has_broken(known));
        let mut struck_at = Vec::from_iter(spots.map(|known| known.touch.point));
        for _ in 0..MAX_SLASH_HITS {
            let prop = &cx.props()[id];
            if !cx.is_solid(id) || prop.prototype.rules.gate(self.hit).is_err() {
                return;
            }
            let is_new = |spot: &Touch| struck_at.iter().all(|at| (at - spot.point).norm() > SAME_SPOT);
            let Some(spot) = cracked_panes_reached(prop, reach).into_iter().find(is_new) else { return };
            struck_at.push(spot.point);
            self.strike_at(cx, id, reach, Touch { object, ..spot }, Cause::Blow, true);
        }
    }

    /// What the blast breaks shelters nothing, so it goes on for as long as it lays more things open.
    fn explode(&mut self, cx: &mut Context, probe: &Probe, blast: Blast, mut sheltered: Vec<Touch>) {
        let mut exposed = take_exposed(cx, probe, blast, &mut sheltered);
        self.push(cx, blast, &exposed);
        cx.commit(Swept { probe: probe.clone(), hit: self.hit.clone() });
        while !exposed.is_empty() {
            let earlier = self.reached.len();
            for touch in exposed {
                self.land(cx, &probe.reach, touch);
            }
            if !self.reached[earlier..].iter().any(has_broken) {
                break;
            }
            exposed = take_exposed(cx, probe, blast, &mut sheltered);
            self.push(cx, blast, &exposed);
        }
        self.reached.extend(sheltered.into_iter().map(|touch| Reached { touch, outcome: SHELTERED }));
        self.reached.sort_by(|a, b| a.touch.distance.total_cmp(&b.touch.distance));
    }

    /// It comes before the hits, so that pieces take the push with them.
    fn push(&self, cx: &mut Context, blast: Blast, exposed: &[Touch]) {
        for touch in exposed {
            shove(cx, touch.object, touch.direction * (blast.push * touch.strength), None);
            // A whole prop is thrown once it has survived its hit.
            let wave = match touch.object {
                Object::Section(chunk) => self.wave(cx, chunk.prop, blast),
                Object::Body(_) => Wave { blast, speed: self.hit.blast_speed() },
                _ => continue,
            };
            throw_by_wave(cx, touch.object, &wave, touch.strength);
        }
    }

    fn wave(&self, gameplay: &Gameplay, id: PropId, blast: Blast) -> Wave {
        Wave { blast, speed: gameplay.props()[id].prototype.rules.blast_speed(self.hit) }
    }

    /// Gives the blow to what was touched, if that is a prop, and notes what came of it.
    fn land(&mut self, cx: &mut Context, reach: &Reach, touch: Touch) {
        let Some(id) = touch.object.prop() else {
            return self.reached.push(Reached { touch, outcome: None });
        };
        let (prop, is_ray) = (&cx.props()[id], matches!(reach, Reach::Ray { .. }));
        let mut follows = self.struck.contains(&id);
        // A wide attack finds a structure once for each section, and wears all that it reaches in one hit.
        if follows && !is_ray && prop.prototype.is_structure() {
            return;
        }
        // A chain may have taken the prop meanwhile, and a swing stays in a prop for several ticks. Neither is a hit.
        let passed_over =
            if !cx.is_solid(id) || (!prop.prototype.is_structure() && cx.handle(touch.object).is_none()) {
                Some(Rejection::Destroyed)
            } else {
                (!follows && prop.has_taken_attack_of(self.hit)).then_some(Rejection::RepeatedAttack)
            };
        if let Some(reason) = passed_over {
            return self.reached.push(Reached { touch, outcome: Some(HitOutcome::Rejected(reason)) });
        }
        self.struck.insert(id);

        let cause = if let Reach::Blast(blast) = *reach {
            Cause::Blast(self.wave(cx, id, blast))
        } else {
            Cause::Blow
        };
        let mut spots = vec![touch];
        if !is_ray && prop.prototype.is_window() {
            spots = panes_reached(prop, reach);
        }
        if spots.is_empty() {
            self.reached.push(Reached { touch, outcome: Some(HitOutcome::Rejected(Rejection::NoGlass)) });
        }
        for spot in spots {
            self.strike_at(cx, id, reach, Touch { object: touch.object, ..spot }, cause, follows);
            follows = true;
        }
    }

    fn strike_at(
        &mut self,
        cx: &mut Context,
        id: PropId,
        reach: &Reach,
        spot: Touch,
        cause: Cause,
        follows: bool,
    ) {
        let mut hit = self.hit.clone().point(spot.point).normal(spot.normal);
        if hit.direction.is_none() && spot.direction != Vec3::zeros() {
            hit.direction = Some(spot.direction);
        }
        let blow = Strike { strength: spot.strength, follows, reach: Some(reach), ..Strike::new(hit, cause) };
        let outcome = Some(strike(cx, id, blow));
        self.reached.push(Reached { touch: spot, outcome });
    }
}
