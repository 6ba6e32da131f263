//! Rays, swings and blasts: one blow, given to each prop that a probe finds.

use std::collections::BTreeSet;

use sdf_core::{Code, Error, Hit, Result, Vec3};

use super::aftermath::shove;
use super::chain::strike;
use super::glass::panes_reached;
use super::hits::Strike;
use crate::api::{Probe, Reach, Touch};
use crate::state::Context;
use crate::state::change::Swept;

/// All targets are found first, so a prop that the attack breaks still shelters those behind it.
pub(super) fn attack(cx: &mut Context, mut probe: Probe, hit: &Hit) -> Result<()> {
    hit.check()?;
    if hit.breaks_into.is_some() {
        let message = "belongs to one prop, so an attack cannot have it; query for the prop, and hit that";
        return Err(Error::new(Code::Unsupported, message).at("breaks_into"));
    }
    let touches = cx.query(&probe)?;
    match &mut probe.reach {
        // Debris behind what stopped the ray is not pushed.
        Reach::Ray { length, .. } => *length = touches.first().map_or(*length, |first| first.distance),
        // Before the hits, so that pieces take the push with them.
        Reach::Blast(blast) => {
            for touch in &touches {
                shove(cx, touch.object, touch.direction * (blast.push * touch.strength), None);
            }
        }
        Reach::Sweep { .. } => {}
    }
    cx.commit(Swept { probe: probe.clone(), hit: hit.clone() });

    let mut struck = BTreeSet::new();
    for touch in touches {
        let Some(id) = touch.object.prop() else { continue };
        let prop = &cx.props()[id];
        // A structure is found once for each section, a chain may have taken the prop meanwhile, and a swing stays in
        // a prop for several ticks. None of these is worth a rejection.
        if !struck.insert(id) || !cx.is_solid(id) || prop.has_taken_attack_of(hit) {
            continue;
        }
        let is_wide = !matches!(probe.reach, Reach::Ray { .. });
        let spots = if is_wide && prop.prototype.is_window() {
            panes_reached(prop, &probe.reach)
        } else {
            vec![touch]
        };
        let mut blow = hit.clone();
        for spot in spots {
            strike(cx, id, Strike { reach: Some(&probe.reach), ..Strike::new(at_touch(&blow, &spot)) });
            // The next pane would take it for the same attack again.
            blow.attack = None;
        }
    }
    Ok(())
}

fn at_touch(blow: &Hit, touch: &Touch) -> Hit {
    let mut hit = blow.clone().point(touch.point).normal(touch.normal).damage(blow.damage * touch.strength);
    hit.impulse = blow.impulse.map(|impulse| impulse * touch.strength);
    if hit.direction.is_none() && touch.direction != Vec3::zeros() {
        hit.direction = Some(touch.direction);
    }
    hit
}
