//! Rays, swings and blasts: one blow, given to each prop that a probe finds.

use std::collections::BTreeSet;

use sdf_core::{Code, Error, Hit, HitOutcome, Result, Vec3};

use super::{Change, Gameplay, Journal};
use crate::{Object, Probe, Reach, Touch};

/// The most that a blast or a blow adds to a body's speed, in m/s.
const MAX_SHOVE: f32 = 30.0;

impl Gameplay {
    pub(crate) fn query(&self, probe: &Probe) -> Result<Vec<Touch>> {
        probe.touches(&self.space, |_| true, |object| !self.is_pawn(object))
    }

    /// All targets are found first, so a prop that the attack breaks still shelters those behind it.
    pub(super) fn attack(&mut self, mut probe: Probe, hit: &Hit, journal: &mut Journal) -> Result<()> {
        hit.check()?;
        if hit.breaks_into.is_some() {
            let message =
                "belongs to one prop, so an attack cannot have it; query for the prop, and hit that";
            return Err(Error::new(Code::Unsupported, message).at("breaks_into"));
        }
        let touches = self.query(&probe)?;
        match &mut probe.reach {
            Reach::Ray { length, .. } => *length = touches.first().map_or(*length, |first| first.distance),
            // Before the hits, so that pieces take the push with them.
            Reach::Blast(blast) => touches.iter().try_for_each(|touch| {
                self.shove(touch.object, touch.direction * (blast.push * touch.strength), None, journal)
            })?,
            Reach::Sweep { .. } => {}
        }
        self.apply(Change::Swept(probe.clone(), hit.clone()), journal)?;
        let mut struck = BTreeSet::new();
        for touch in touches {
            // A chain may have taken it meanwhile, and a swing stays in a prop for several ticks.
            let Some(id) = touch.object.prop().filter(|&id| struck.insert(id) && self.is_solid(id)) else {
                continue;
            };
            let prop = &self.props[id];
            if hit.attack.is_some_and(|attack| prop.attacks.contains(&attack)) {
                continue;
            }
            if prop.form.graph.is_some() {
                if self.strike_structure(id, at_touch(hit, &touch), Some(&probe), 0, journal)?
                    == HitOutcome::Destroyed
                {
                    self.spread(id, hit, journal)?;
                }
                continue;
            }
            let each_pane = prop.form.is_window() && !matches!(probe.reach, Reach::Ray { .. });
            let mut blow = hit.clone();
            for touch in if each_pane { prop.panes_reached(&probe) } else { vec![touch] } {
                self.strike(id, at_touch(&blow, &touch), 0.0, journal)?;
                blow.attack = None;
            }
        }
        Ok(())
    }

    /// Gives something that simulates as much of an impulse as does not shoot it out of the level.
    pub(super) fn shove(
        &mut self,
        object: Object,
        impulse: Vec3,
        point: Option<Vec3>,
        journal: &mut Journal,
    ) -> Result<()> {
        let kg = self
            .handle(object)
            .and_then(|handle| self.space.mass(handle))
            .filter(|_| impulse != Vec3::zeros());
        kg.map_or(Ok(()), |kg| {
            self.apply(
                Change::Pushed { object, impulse: impulse.cap_magnitude(kg * MAX_SHOVE), point },
                journal,
            )
        })
    }
}

fn at_touch(blow: &Hit, touch: &Touch) -> Hit {
    let mut hit = blow.clone().point(touch.point).normal(touch.normal).damage(blow.damage * touch.strength);
    hit.impulse = blow.impulse.map(|impulse| impulse * touch.strength);
    hit.direction = blow.direction.or(Some(touch.direction).filter(|direction| direction.norm() > 0.0));
    hit
}
