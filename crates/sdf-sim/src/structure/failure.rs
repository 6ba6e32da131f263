//! Which of a building's bonds break, when some are overloaded.
//!
//! A crack that has begun runs on across its section, and that relieves all the rest. To follow it would take a solve
//! for each step, and to break all that is overloaded would grind a whole storey to dust. So the section is looked for:
//! the building is divided along the ridges of its utilisation, and parts where enough of a ridge is overloaded.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::PropId;
use sdf_fracture::DisjointSets;

/// A section parts once this share of its area is overloaded. Bending overloads at most the half that is pulled.
const PARTS_AT: f32 = 0.4;
/// Each solve in a row that fails leaves this much of that share: the building is not being relieved.
const RUNAWAY: f32 = 0.7;
/// But it comes down to no less than this, which the corner of an opening does not reach.
const LEAST_PARTING: f32 = 0.1;
/// The nodes that make a region, which is not joined to another across a ridge. It is fewer in a small building.
const REGION: u32 = 24;
/// Where no section parts, the worst bonds break, until they carry this share of the force in all that are overloaded.
/// By force, since the very worst are slivers that hold nothing up.
const FIRST_TO_GO: f32 = 0.2;
/// Each solve in a row that fails adds that share again, up to this many times.
const MOST_REPEATS: u32 = 2;

/// A bond, an anchor or a joint, and what it bears.
pub(super) struct Loaded {
    pub(super) prop: PropId,
    pub(super) bond: u32,
    pub(super) nodes: [u32; 2],
    /// In m².
    pub(super) area: f32,
    pub(super) utilisation: f32,
    /// In N, with its moment counted as a couple across its own width.
    pub(super) force: f32,
}

/// The bonds that break after so many solves in a row that broke some. One is overloaded above the utilisation `limit`.
pub(super) fn giving_way(
    mut ties: Vec<Loaded>,
    limit: f32,
    failures: u32,
    ground: u32,
) -> BTreeSet<(PropId, u32)> {
    if !ties.iter().any(|tie| tie.utilisation > limit) {
        return BTreeSet::new();
    }
    ties.sort_by(|a, b| a.utilisation.total_cmp(&b.utilisation));
    let parts_at =
        (0..failures.min(u8::MAX.into())).fold(PARTS_AT, |share, _| share * RUNAWAY).max(LEAST_PARTING);
    let mut regions = regions(&ties, ground);
    join_what_holds(&mut regions, &ties, limit, parts_at);
    let parting = ties.iter().filter(|tie| regions.find(tie.nodes[0]) != regions.find(tie.nodes[1]));
    let mut broken = Vec::from_iter(parting);
    if broken.is_empty() {
        let overloaded = &ties[ties.partition_point(|tie| tie.utilisation <= 1.0)..];
        let share = FIRST_TO_GO * (1 + failures.min(MOST_REPEATS)) as f32;
        let mut left = share * overloaded.iter().map(|tie| tie.force).sum::<f32>();
        broken.extend(overloaded.iter().rev().take_while(|tie| {
            let goes = left >= 0.0 && tie.utilisation > limit;
            left -= tie.force;
            goes
        }));
    }
    broken.into_iter().map(|tie| (tie.prop, tie.bond)).collect()
}

/// Grows regions over the `ties` from the least used up, as water rises in valleys. They meet on the ridges.
fn regions(ties: &[Loaded], ground: u32) -> DisjointSets {
    let least = REGION.min(ground / 8).max(1);
    let (mut regions, mut sizes) = (DisjointSets::new(ground as usize + 1), vec![1; ground as usize + 1]);
    sizes[ground as usize] = least;
    for tie in ties {
        let [first, second] = tie.nodes.map(|node| regions.find(node));
        let [size, other_size] = [first, second].map(|root| sizes[root as usize]);
        if first != second && size.min(other_size) < least {
            regions.join(first, second);
            sizes[regions.find(first) as usize] = size + other_size;
        }
    }
    regions
}

/// The area of a border between two regions, and how much of it is overloaded, in m².
#[derive(Clone, Copy, Default)]
struct Border {
    area: f32,
    overloaded: f32,
}

impl Border {
    fn share(&self) -> f32 {
        self.overloaded / self.area
    }
}

/// Joins regions, across the soundest border first, until `parts_at` of each border that is left is overloaded.
///
/// Borders add up as regions join. So one wall that is overloaded does not part while the others hold.
fn join_what_holds(regions: &mut DisjointSets, ties: &[Loaded], limit: f32, parts_at: f32) {
    let own_border = |tie: &Loaded| {
        (
            tie.nodes,
            Border { area: tie.area, overloaded: if tie.utilisation > limit { tie.area } else { 0.0 } },
        )
    };
    let mut borders = gathered(regions, ties.iter().map(own_border));
    loop {
        let mut holding = Vec::from_iter(borders.iter().filter(|(_, border)| border.share() < parts_at));
        if holding.is_empty() {
            return;
        }
        holding.sort_by(|(_, a), (_, b)| a.share().total_cmp(&b.share()));
        // A region joins once in a round, and only across its soundest border, since joining changes its others.
        let mut spoken_for = BTreeSet::new();
        for (ends, border) in holding {
            let is_free = ends.iter().all(|end| !spoken_for.contains(end));
            if is_free || border.overloaded == 0.0 {
                regions.join(ends[0], ends[1]);
            }
            spoken_for.extend(*ends);
        }
        borders = gathered(regions, borders);
    }
}

/// Adds up the borders between nodes by the regions that those are in.
fn gathered(
    regions: &mut DisjointSets,
    borders: impl IntoIterator<Item = ([u32; 2], Border)>,
) -> BTreeMap<[u32; 2], Border> {
    let mut sums = BTreeMap::<[u32; 2], Border>::new();
    for (nodes, border) in borders {
        let [first, second] = nodes.map(|node| regions.find(node));
        if first != second {
            let sum = sums.entry([first.min(second), first.max(second)]).or_default();
            sum.area += border.area;
            sum.overloaded += border.overloaded;
        }
    }
    sums
}
