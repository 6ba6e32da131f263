//! The graph in which Rapier keeps a pair for each two colliders that are near.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::arena::Id;
use super::numbers::NONE;

#[derive(Deserialize)]
pub(super) struct Graph<Pair> {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge<Pair>>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    pub(super) collider: Id,
    /// The first of the edges that it starts, and of those that it ends.
    first: [u32; 2],
}

#[derive(Deserialize)]
pub(super) struct Edge<Pair> {
    pub(super) pair: Pair,
    /// Each is in the list of the node at either end.
    next: [u32; 2],
    previous: [u32; 2],
    nodes: [u32; 2],
}

impl<Pair> Graph<Pair> {
    /// Whether each edge is in just the two lists of its nodes, which are those of its `colliders` and of no other edge.
    pub(super) fn is_sound(&self, colliders: impl Fn(&Pair) -> [Id; 2]) -> bool {
        let mut joined = BTreeSet::new();
        let joins_its_own = |edge: &Edge<Pair>| {
            let [first, second] = edge.nodes;
            let found = edge.nodes.map(|node| self.nodes.get(node as usize).map(|node| node.collider));
            found == colliders(&edge.pair).map(Some)
                && first != second
                && joined.insert([first.min(second), first.max(second)])
        };
        let lists_all = |end: usize| {
            (0..)
                .zip(&self.nodes)
                .map(|(index, node)| self.list_length(index, node, end))
                .sum::<Option<usize>>()
                == Some(self.edges.len())
        };
        self.edges.iter().all(joins_its_own) && lists_all(0) && lists_all(1)
    }

    /// Each edge must name the one before it, so a list cannot come round to itself.
    fn list_length(&self, index: u32, node: &Node, end: usize) -> Option<usize> {
        let (mut previous, mut next, mut length) = (NONE, node.first[end], 0);
        while next != NONE {
            let edge = self
                .edges
                .get(next as usize)
                .filter(|edge| edge.nodes[end] == index && edge.previous[end] == previous)?;
            (previous, next, length) = (next, edge.next[end], length + 1);
        }
        Some(length)
    }
}
