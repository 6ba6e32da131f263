//! Union-find, for connected components.

/// Items `0..count`, grouped into sets that are each named by their lowest member.
#[derive(Clone, Debug)]
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Each item in a set of its own.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The lowest member of the item's set.
    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            // Path halving: each item on the way is hung from its grandparent, which shortens later walks.
            let grandparent = self.0[self.0[item as usize] as usize];
            self.0[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    /// Joins the sets of two items.
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// The positions in `items`, grouped by the set of the item there, in order of first appearance.
    pub fn group(&mut self, items: impl IntoIterator<Item = u32>) -> Vec<Vec<u32>> {
        let mut group_of_set = vec![None; self.0.len()];
        let mut groups: Vec<Vec<u32>> = Vec::new();
        for (position, item) in items.into_iter().enumerate() {
            let group = *group_of_set[self.find(item) as usize].get_or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[group].push(position as u32);
        }
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random;

    #[test]
    fn sets_agree_with_relabelling_every_item_at_each_join() {
        for seed in 0..20 {
            let mut random = random(seed);
            let mut sets = DisjointSets::new(60);
            let mut lowest = Vec::from_iter(0..60_u32);
            for _ in 0..50 {
                let [a, b] = [(); 2].map(|()| random.index(60));
                sets.join(a as u32, b as u32);
                let (kept, gone) = (lowest[a].min(lowest[b]), lowest[a].max(lowest[b]));
                lowest = lowest.iter().map(|&label| if label == gone { kept } else { label }).collect();
                let item = random.index(60);
                assert_eq!(sets.find(item as u32), lowest[item]);
            }
            let members = |label: u32| Vec::from_iter((0..60).filter(|&item| lowest[item as usize] == label));
            assert_eq!(
                sets.group(0..60),
                Vec::from_iter((0..60).map(members).filter(|group| !group.is_empty()))
            );
        }
    }
}
