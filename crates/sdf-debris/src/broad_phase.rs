//! Which pieces may touch. Each claims a box with room to move in, and only one that changes its claim is looked up.
//!
//! Two pieces are a pair exactly while their claims [`meet`](Claim::meets). A pair is so new if they meet now and did
//! not before, and no table of pairs has to be searched.

use sdf_core::Layers;

use crate::math::Aabb;
use crate::tree::Tree;

#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub(crate) bounds: Aabb,
    pub(crate) layers: Layers,
    /// Its group, while it ignores that.
    pub(crate) siblings: Option<u32>,
    pub(crate) is_awake: bool,
    pub(crate) is_alone: bool,
}

impl Claim {
    /// That of a slot with no piece.
    pub(crate) const NONE: Self = Self {
        bounds: Aabb::EMPTY,
        layers: Layers { on: 0, collides_with: 0 },
        siblings: None,
        is_awake: false,
        is_alone: true,
    };

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        self.bounds.overlaps(&other.bounds) && self.accepts(other)
    }

    #[inline(always)]
    fn accepts(&self, other: &Self) -> bool {
        (self.is_awake | other.is_awake)
            & !(self.is_alone | other.is_alone)
            & (self.siblings.is_none() | (self.siblings != other.siblings))
            & self.layers.meet(other.layers)
    }
}

#[derive(Clone, Default)]
pub(crate) struct BroadPhase {
    tree: Tree,
    /// By slot, as are `before` and `has_changed`.
    claims: Vec<Claim>,
    /// The claims that the pairs stand for.
    before: Vec<Claim>,
    has_changed: Vec<bool>,
    changed: Vec<u32>,
}

impl BroadPhase {
    #[inline(always)]
    pub(crate) fn claim(&self, slot: u32) -> &Claim {
        &self.claims[slot as usize]
    }

    pub(crate) fn edit(&mut self, slot: u32, edit: impl FnOnce(&mut Claim)) {
        let index = slot as usize;
        if self.claims.len() <= index {
            self.claims.resize(index + 1, Claim::NONE);
            self.before.resize(index + 1, Claim::NONE);
            self.has_changed.resize(index + 1, false);
        }
        let claim = &mut self.claims[index];
        let bounds = claim.bounds;
        edit(claim);
        if claim.bounds == Aabb::EMPTY {
            self.tree.remove(slot);
        } else if claim.bounds != bounds {
            self.tree.set(slot, &claim.bounds);
        }
        if !std::mem::replace(&mut self.has_changed[index], true) {
            self.changed.push(slot);
        }
    }

    pub(crate) fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Whether two pieces that were a pair still are. Ask it before [`BroadPhase::find_new_pairs`].
    #[inline(always)]
    pub(crate) fn keeps(&self, a: u32, b: u32) -> bool {
        !(self.has_changed[a as usize] | self.has_changed[b as usize]) || self.claim(a).meets(self.claim(b))
    }

    pub(crate) fn find_new_pairs(&mut self, mut add: impl FnMut(u32, u32)) {
        self.tree.tidy();
        let Self { tree, claims, before, has_changed, changed } = self;
        // One that is alone, or that has only gone to sleep, can meet nothing new by its own change.
        for &slot in changed.iter() {
            let (claim, earlier) = (&claims[slot as usize], &before[slot as usize]);
            let was_as_wide =
                earlier.bounds.contains(&claim.bounds) && !earlier.is_alone && earlier.siblings.is_none();
            has_changed[slot as usize] = !claim.is_alone && (claim.is_awake || !was_as_wide);
        }
        for &own in changed.iter() {
            if !has_changed[own as usize] {
                continue;
            }
            // Of two that have both changed, the later one in the list finds the pair.
            let (claim, earlier) = (&claims[own as usize], &before[own as usize]);
            tree.for_each_near(&claim.bounds, |other| {
                let index = other as usize;
                if !has_changed[index] && claim.accepts(&claims[index]) && !earlier.meets(&before[index]) {
                    add(own, other);
                }
            });
            has_changed[own as usize] = false;
        }
        for slot in changed.drain(..) {
            before[slot as usize] = claims[slot as usize];
        }
    }

    /// Calls `visit` with each piece whose claim overlaps `bounds`.
    pub(crate) fn for_each_near(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        self.tree.for_each_near(bounds, visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::V3;
    use crate::testing::{in_ball, random};

    #[test]
    fn each_two_claims_that_meet_are_one_pair_whatever_has_changed() {
        const SLOTS: u32 = 60;
        let (mut random, mut phase, mut pairs) = (random(2), BroadPhase::default(), Vec::new());
        phase.edit(SLOTS - 1, |_| {});
        for round in 0..2000 {
            for _ in 0..random.count(0, 25) {
                let (slot, centre) = (random.count(0, SLOTS - 1), V3::from(in_ball(&mut random) * 3.0));
                phase.edit(slot, |claim| match random.count(0, 7) {
                    0 => *claim = Claim::NONE,
                    1 | 2 => claim.is_awake ^= true,
                    3 => claim.is_alone = random.count(0, 3) == 0,
                    4 => claim.siblings = (random.count(0, 1) == 0).then(|| random.count(0, 1)),
                    _ => {
                        (claim.bounds, claim.layers) =
                            (Aabb { min: centre, max: centre }.grown(1.0), Layers::default())
                    }
                });
            }
            pairs.retain(|&(a, b)| phase.keeps(a, b));
            phase.find_new_pairs(|a, b| pairs.push((a.min(b), a.max(b))));
            pairs.sort_unstable();
            let all = (0..SLOTS).flat_map(|a| (a + 1..SLOTS).map(move |b| (a, b)));
            assert_eq!(
                pairs,
                Vec::from_iter(all.filter(|&(a, b)| phase.claim(a).meets(phase.claim(b)))),
                "round {round}"
            );
        }
    }
}
