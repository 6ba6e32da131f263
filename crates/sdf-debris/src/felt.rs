//! What each piece felt of its contacts in one step.

use crate::constraint::{Link, Row};
use crate::lanes::greater;
use crate::math::V3;
use crate::squeeze::CARRIES;
use crate::timing::Timing;

/// A contact is an impact when it takes this share of the speed into it. Pieces that fall together touch and lose none.
const STOPPING: f32 = 0.25;

/// What its contacts did to a mover.
#[derive(Clone, Copy, Default)]
pub(crate) struct Felt {
    pub(crate) is_pushed: bool,
    /// The greatest pace of what pushed it, in m/s.
    pub(crate) pace: f32,
    /// The closing speed of its hardest impact in m/s, or zero; and where that was.
    pub(crate) speed: f32,
    pub(crate) point: V3,
}

impl Felt {
    /// From the links and the rows as they were solved. The bodies must still have the velocities that they began with.
    pub(crate) fn by_row(links: &[Link], rows: &[Row], timing: &Timing) -> Vec<Self> {
        let mut felt = vec![Self::default(); rows.len()];
        for link in links.iter().filter(|link| link.manifold.outcome.pushed) {
            let normal = link.manifold.outcome.normal;
            let speed = link.closing().dot(normal);
            // What comes down on a piece drives it into the ground, and gives it no speed to fly off with.
            let is_from_above = link.a.is_none() && normal.dot(timing.up) < -CARRIES;
            let pace_a =
                link.a.map_or_else(|| if is_from_above { 0.0 } else { link.surface.length() }, |a| a.pace);
            for (body, outward, pace) in [(link.a, -1.0, link.b.pace), (Some(link.b), 1.0, pace_a)] {
                let Some(body) = body else { continue };
                let own = &mut felt[body.row as usize];
                (own.is_pushed, own.pace) = (true, greater(own.pace, pace));
                if speed >= body.impact_speed && speed > own.speed {
                    let change = V3::of_row(rows[body.row as usize].velocity) - body.velocity;
                    if outward * change.dot(normal) >= STOPPING * speed {
                        (own.speed, own.point) = (speed, link.frame_a.to_outer(link.manifold.middle.on_a));
                    }
                }
            }
        }
        felt
    }
}
