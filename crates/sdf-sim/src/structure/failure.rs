//! Which of a building's overloaded bonds break first. The rest may be relieved by that.

use std::collections::BTreeSet;

use sdf_core::PropId;

/// The worst bonds break together, until they carry this share of the force in all that are overloaded. By force,
/// since the very worst are slivers that hold nothing up.
const FIRST_TO_GO: f32 = 0.2;
/// Each solve in a row that fails adds that share again, up to this many times: the building is not being relieved.
const RUNAWAY: u32 = 2;
/// By then cracks run on through the bonds beside them that are loaded by this share.
pub(super) const RUNS_THROUGH: f32 = 0.5;

/// A bond that bears a good part of what it can.
pub(super) struct Strained {
    pub(super) prop: PropId,
    pub(super) bond: u32,
    pub(super) nodes: [u32; 2],
    pub(super) utilisation: f32,
    /// In N, with its moment counted as a couple across its own width.
    pub(super) force: f32,
}

/// The bonds that break after so many solves in a row that broke some. None does under the utilisation `least`.
pub(super) fn giving_way(
    mut strained: Vec<Strained>,
    least: f32,
    failures: u32,
    ground: u32,
) -> BTreeSet<(PropId, u32)> {
    strained.sort_by(|a, b| b.utilisation.total_cmp(&a.utilisation));
    let overloaded = &strained[..strained.partition_point(|own| own.utilisation > 1.0)];
    let share = FIRST_TO_GO * (1 + failures.min(RUNAWAY)) as f32;
    let mut left = share * overloaded.iter().map(|own| own.force).sum::<f32>();
    let worst = overloaded.iter().take_while(|own| {
        let goes = left >= 0.0 && own.utilisation > least;
        left -= own.force;
        goes
    });
    let mut broken = Vec::from_iter(worst);
    if failures >= RUNAWAY {
        // The next solve would move their load onto their neighbours, and find those overloaded.
        let tips = BTreeSet::from_iter(broken.iter().flat_map(|own| own.nodes).filter(|&node| node != ground));
        broken.extend(strained.iter().filter(|own| own.nodes.iter().any(|node| tips.contains(node))));
    }
    broken.into_iter().map(|own| (own.prop, own.bond)).collect()
}
