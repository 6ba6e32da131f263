//! Chain reactions: breadth first, by id, with one hit for each prop.

use std::collections::BTreeSet;

use sdf_core::{Bounds, Hit, HitOutcome, PropId};

use super::glass::panes_reached;
use super::hits::{Strike, strike_alone};
use crate::api::{Blast, Reach};
use crate::state::{Context, Gameplay};

/// One hit, and the chain reaction that it starts.
pub(super) fn strike(cx: &mut Context, id: PropId, strike: Strike) -> HitOutcome {
    let cause = strike.hit.clone();
    let outcome = strike_alone(cx, id, strike);
    if outcome == HitOutcome::Destroyed {
        spread(cx, id, &cause);
    }
    outcome
}

/// Carries on from `first`, which `cause` has just destroyed and whose profile sets the depth.
pub(super) fn spread(cx: &mut Context, first: PropId, cause: &Hit) {
    let mut reached = BTreeSet::from([first]);
    let mut sources = BTreeSet::from([first]);
    for chain_depth in 1..=cx.props()[first].prototype.profile().max_propagation_depth {
        for source in std::mem::take(&mut sources) {
            for (target, hit) in next_links(cx, source, cause, &mut reached) {
                if strike_alone(cx, target, Strike { chain_depth, ..Strike::new(hit) })
                    == HitOutcome::Destroyed
                {
                    sources.insert(target);
                }
            }
        }
    }
}

/// The hits on the props within the source's radius that the chain has not `reached`, by id.
fn next_links(
    gameplay: &Gameplay,
    source: PropId,
    cause: &Hit,
    reached: &mut BTreeSet<PropId>,
) -> Vec<(PropId, Hit)> {
    let (space, source) = (gameplay.space(), &gameplay.props()[source]);
    let (rules, centre) = (&source.prototype.rules, source.centre());
    let Some(radius) = rules.si().propagation_radius else { return Vec::new() };
    let mut links = Vec::new();
    space.for_each_near(&Bounds { min: centre, max: centre }.grown(radius), |handle| {
        let Some(target) = space.tag(handle).prop().filter(|target| !reached.contains(target)) else {
            return;
        };
        let nearest = space.nearest_point(handle, &centre);
        if (nearest - centre).norm() <= radius {
            reached.insert(target);
            let prop = &gameplay.props()[target];
            let link =
                |point| (target, rules.chain_hit(cause).point(point).direction(prop.centre() - centre));
            if prop.prototype.is_window() {
                let panes = panes_reached(prop, &Reach::Blast(Blast::new(centre, radius)));
                links.extend(panes.iter().map(|touch| link(touch.point)));
            } else {
                links.push(link(nearest));
            }
        }
    });
    // The space finds them in an order that its history fixes, and a chain goes by id.
    links.sort_by_key(|(target, _)| *target);
    links
}
