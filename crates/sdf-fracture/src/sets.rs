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
        let mut group_of_set = vec![usize::MAX; self.0.len()];
        let mut groups: Vec<Vec<u32>> = Vec::new();
        for (position, item) in items.into_iter().enumerate() {
            let group = &mut group_of_set[self.find(item) as usize];
            if *group == usize::MAX {
                *group = groups.len();
                groups.push(Vec::new());
            }
            groups[*group].push(position as u32);
        }
        groups
    }
}
