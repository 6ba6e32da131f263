//! Chain reactions: breadth first, nearest first, with one hit for each prop.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{Bounds, CHAIN_TAG, Hit, HitOutcome, PropId, Vec3};

use super::aftermath::push;
use super::glass::panes_reached;
use super::hits::strike_alone;
use super::strike::{Cause, Strike};
use crate::api::{Blast, Object, Probe, Reach};
use crate::state::change::{FuseSet, Swept};
use crate::state::{Context, Fuse, Gameplay, Sight, Wave};

/// One hit, and the chain reaction that it starts.
pub(super) fn strike(cx: &mut Context, id: PropId, strike: Strike) -> HitOutcome {
    let can_spread = cx.props()[id].prototype.profile().allow_destruction_propagation;
    let cause = can_spread.then(|| strike.hit.clone());
    let outcome = strike_alone(cx, id, strike);
    if let (HitOutcome::Destroyed, Some(cause)) = (outcome, cause) {
        spread(cx, id, &cause);
    }
    spread_from_fallen(cx);
    outcome
}

/// A structure that comes down starts a chain reaction, as one that is struck down does.
pub(super) fn spread_from_fallen(cx: &mut Context) {
    while let Some((id, cause)) = cx.fallen.pop_first() {
        spread(cx, id, &cause);
    }
}

/// Carries on from `first`, which `cause` has just destroyed and whose profile sets the depth.
fn spread(cx: &mut Context, first: PropId, cause: &Hit) {
    let max_depth = cx.props()[first].prototype.profile().max_propagation_depth;
    Chain { cause, max_depth, reached: BTreeSet::from([first]) }.run(cx, first, 0);
}

/// Gives the props whose delay is over their hits, by id, and carries their chains on.
pub(crate) fn burn_fuses(cx: &mut Context) {
    let due = cx.fuses().iter().filter(|(_, fuse)| fuse.due <= cx.tick());
    for (id, fuse) in Vec::from_iter(due.map(|(id, fuse)| (id, fuse.clone()))) {
        cx.commit(FuseSet { prop: id, fuse: None });
        let Fuse { hit, depth, max_depth, .. } = fuse;
        // The next link adds the tag again.
        let mut cause = hit.clone();
        cause.tags.retain(|tag| tag != CHAIN_TAG);
        // The wave that lit it has pushed it already.
        let spent = Wave { blast: Blast::new(cx.props()[id].centre(), 0.0), speed: 0.0 };
        let strike = Strike { chain_depth: depth, ..Strike::new(hit, Cause::Blast(spent)) };
        if cx.is_solid(id) && strike_alone(cx, id, strike) == HitOutcome::Destroyed {
            Chain { cause: &cause, max_depth, reached: BTreeSet::from([id]) }.run(cx, id, depth);
        }
        spread_from_fallen(cx);
    }
}

/// The part of a chain reaction that runs in one tick.
struct Chain<'a> {
    cause: &'a Hit,
    max_depth: u32,
    reached: BTreeSet<PropId>,
}

impl Chain<'_> {
    /// Goes on from `first`, which has broken at `depth`.
    fn run(&mut self, cx: &mut Context, first: PropId, depth: u32) {
        let mut sources = BTreeSet::from([first]);
        for depth in depth + 1..=self.max_depth {
            if sources.is_empty() {
                break;
            }
            for source in std::mem::take(&mut sources) {
                sources.extend(self.go_off(cx, source, depth));
            }
        }
    }

    /// Hits what is near a prop that has broken and is not sheltered from it. Returns the props that this destroys.
    fn go_off(&mut self, cx: &mut Context, source: PropId, depth: u32) -> Vec<PropId> {
        let prop = &cx.props()[source];
        let (rules, centre, layers) = (prop.prototype.rules.clone(), prop.centre(), prop.layers);
        let Some(radius) = rules.si().propagation_radius else { return Vec::new() };
        let (hit, blast) = (rules.chain_hit(self.cause), Blast::new(centre, radius).inner_radius(radius));
        if rules.profile().blow_strength > 0.0 {
            cx.commit(Swept { probe: Probe::blast(blast.occlusion(true)), hit: hit.clone() });
        }
        let blocks = |gameplay: &Gameplay, handle| {
            let space = gameplay.space();
            space.tag(handle).prop() != Some(source)
                && gameplay.shelters(handle)
                && layers.meet(space.layers(handle))
        };
        let sight = Sight::new(cx.space(), centre, |handle| blocks(cx, handle));

        let mut destroyed = Vec::new();
        // Nearest first, so that what the chain breaks does not shelter what is behind it.
        for (target, object, nearest) in self.within_reach(cx, centre, radius) {
            if cx.fuses().contains(target)
                || !cx.is_in_sight(&sight, object, nearest, |handle| blocks(cx, handle))
            {
                continue;
            }
            self.reached.insert(target);
            let prop = &cx.props()[target];
            let cause = Cause::Blast(Wave { blast, speed: prop.prototype.rules.blast_speed(&hit) });
            let hit = hit.clone().direction(prop.centre() - centre);
            let delay = cx.settings().ticks_lasting(prop.prototype.profile().propagation_delay);
            if delay > 0 {
                push(cx, target, &Strike::new(hit.clone(), cause));
                let fuse = Fuse { due: cx.tick() + delay, hit, depth, max_depth: self.max_depth };
                cx.commit(FuseSet { prop: target, fuse: Some(fuse) });
                continue;
            }
            let mut points = vec![nearest];
            if prop.prototype.is_window() {
                points = panes_reached(prop, &Reach::Blast(blast)).iter().map(|touch| touch.point).collect();
            }
            for point in points {
                let strike = Strike { chain_depth: depth, ..Strike::new(hit.clone().point(point), cause) };
                if strike_alone(cx, target, strike) == HitOutcome::Destroyed {
                    destroyed.push(target);
                }
            }
        }
        destroyed
    }

    /// The props within `radius` that the chain has not reached, nearest first and then by id. Each has its nearest
    /// body, and the nearest point of that.
    fn within_reach(&self, gameplay: &Gameplay, centre: Vec3, radius: f32) -> Vec<(PropId, Object, Vec3)> {
        let space = gameplay.space();
        let distance = |point: &Vec3| (point - centre).norm();
        let mut nearest = BTreeMap::<PropId, (Object, Vec3)>::new();
        space.for_each_near(&Bounds { min: centre, max: centre }.grown(radius), |handle| {
            let object = space.tag(handle);
            let Some(target) = object.prop().filter(|target| !self.reached.contains(target)) else { return };
            let point = space.nearest_point(handle, &centre);
            // The space finds them in an order that its history fixes, so ties go by the object.
            let is_nearer =
                |&(other, at): &(Object, Vec3)| (distance(&point), object) < (distance(&at), other);
            if distance(&point) <= radius && nearest.get(&target).is_none_or(is_nearer) {
                nearest.insert(target, (object, point));
            }
        });
        let mut found =
            Vec::from_iter(nearest.into_iter().map(|(target, (object, point))| (target, object, point)));
        found.sort_by(|a, b| distance(&a.2).total_cmp(&distance(&b.2)));
        found
    }
}
