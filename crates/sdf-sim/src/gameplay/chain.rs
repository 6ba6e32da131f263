//! Chain reactions: breadth first, by id, with one hit for each prop.

use std::collections::BTreeSet;

use sdf_core::{Bounds, Hit, HitOutcome, PropId, Result};

use super::{Gameplay, Journal};
use crate::{Blast, Probe};

impl Gameplay {
    /// Carries on from `first`, which `cause` has just broken and whose profile sets the depth.
    pub(super) fn spread(&mut self, first: PropId, cause: &Hit, journal: &mut Journal) -> Result<()> {
        let (mut reached, mut sources) = (BTreeSet::from([first]), BTreeSet::from([first]));
        for depth in 1..=self.props[first].form.rules.profile().max_propagation_depth {
            for source in std::mem::take(&mut sources) {
                for (target, hit) in self.next_links(source, cause, &mut reached) {
                    if self.strike_alone(target, &hit, 0.0, depth, journal)? == HitOutcome::Destroyed {
                        sources.insert(target);
                    }
                }
            }
        }
        Ok(())
    }

    /// The hits on the props within the source's radius that the chain has not `reached`, by id.
    fn next_links(&self, source: PropId, cause: &Hit, reached: &mut BTreeSet<PropId>) -> Vec<(PropId, Hit)> {
        let (rules, centre) = (&self.props[source].form.rules, self.props[source].centre());
        let Some(radius) = rules.si().propagation_radius else { return Vec::new() };
        let mut links = Vec::new();
        self.space.for_each_near(&Bounds { min: centre, max: centre }.grown(radius), |handle| {
            let Some(target) = self.space.tag(handle).prop().filter(|target| !reached.contains(target))
            else {
                return;
            };
            let point = self.space.nearest_point(handle, &centre);
            if (point - centre).norm() <= radius {
                reached.insert(target);
                let prop = &self.props[target];
                let panes = prop
                    .form
                    .is_window()
                    .then(|| prop.panes_reached(&Probe::blast(Blast::new(centre, radius))));
                let points =
                    panes.map_or(vec![point], |panes| panes.iter().map(|touch| touch.point).collect());
                links.extend(points.into_iter().map(|point| {
                    (target, rules.chain_hit(cause).point(point).direction(prop.centre() - centre))
                }));
            }
        });
        links.sort_by_key(|(target, _)| *target);
        links
    }
}
