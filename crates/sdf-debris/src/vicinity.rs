//! The parts of things that are near each moving piece. They are fetched as needed, so no copy of the level is kept.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::Layers;

use crate::contact::Contact;
use crate::convex::Convex;
use crate::math::{Aabb, Frame};
use crate::obstacle::{Obstacle, Role};
use crate::surroundings::{Key, Surroundings};

/// Once this many parts have been fetched, all are forgotten. Those in use live on with their pieces.
const MAX_PARTS: usize = 8192;

/// A thing's poses before and after the coming step.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) start: Frame,
    pub(crate) end: Frame,
}

/// What the solver knows of things.
#[derive(Clone)]
pub(crate) struct Things<K> {
    /// Pieces that lie together share these. It only saves time.
    parts: BTreeMap<(K, u32), Arc<Convex>>,
    pub(crate) moves: BTreeMap<K, Move>,
    /// Those that have appeared, gone, jumped or changed shape since the last step.
    pub(crate) changed: BTreeSet<K>,
    /// These two are kept for the sake of their memory.
    found: Vec<(K, u32)>,
    spare: Vec<Obstacle<K>>,
}

impl<K: Key> Things<K> {
    pub(crate) fn new() -> Self {
        let (parts, moves, changed) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
        Self { parts, moves, changed, found: Vec::new(), spare: Vec::new() }
    }

    pub(crate) fn forget(&mut self, key: K) {
        self.parts.extract_if((key, 0)..=(key, u32::MAX), |_, _| true).for_each(drop);
        self.moves.remove(&key);
    }

    pub(crate) fn forget_parts(&mut self) {
        self.parts.clear();
    }

    /// For when no piece is awake.
    pub(crate) fn forget_all(&mut self) {
        *self = Self::new();
    }

    /// Drops the obstacles whose things have changed, and moves the rest. Returns whether it dropped any.
    #[inline]
    pub(crate) fn follow(&self, obstacles: &mut Vec<Obstacle<K>>) -> bool {
        let count = obstacles.len();
        if !self.changed.is_empty() {
            obstacles.retain(|obstacle| !self.changed.contains(&obstacle.key));
        }
        for obstacle in obstacles.iter_mut().filter(|obstacle| !obstacle.key.is_level()) {
            match (self.moves.get(&obstacle.key), obstacle.end) {
                (Some(Move { start, end }), _) => obstacle.place(*start, Some(*end)),
                (None, Some(end)) => obstacle.place(end, None),
                (None, None) => {}
            }
        }
        obstacles.len() < count
    }

    /// Makes `obstacles` those within `bounds`, and those of moving things up to `beyond` metres past that, for a piece of
    /// so many hulls. Those that stay keep their contacts.
    pub(crate) fn gather(
        &mut self,
        obstacles: &mut Vec<Obstacle<K>>,
        surroundings: &impl Surroundings<K>,
        (bounds, beyond, layers): (&Aabb, f32, Layers),
        hulls: usize,
    ) {
        self.found.clear();
        surroundings.parts_near(&(*bounds).into(), layers, |_| true, &mut self.found);
        if beyond > 0.0 {
            let is_moving = |key: K| self.moves.contains_key(&key);
            surroundings.parts_near(&bounds.grown(beyond).into(), layers, is_moving, &mut self.found);
        }
        self.found.sort_unstable();
        self.found.dedup();
        let is_same = |(found, known): (&(K, u32), &Obstacle<K>)| *found == (known.key, known.part);
        if self.found.len() * hulls == obstacles.len()
            && self.found.iter().zip(obstacles.iter().step_by(hulls)).all(is_same)
        {
            return;
        }
        if self.parts.len() > MAX_PARTS {
            self.forget_parts();
        }

        // Both lists are in order, so one pass merges them.
        self.spare.append(obstacles);
        let mut known = self.spare.drain(..).peekable();
        for &(key, part) in &self.found {
            while known.next_if(|old| (old.key, old.part) < (key, part)).is_some() {}
            if known.peek().is_some_and(|old| (old.key, old.part) == (key, part)) {
                obstacles.extend(known.by_ref().take(hulls));
                continue;
            }
            let convex =
                self.parts.entry((key, part)).or_insert_with(|| Arc::new(surroundings.part(key, part)));
            let (frame, end) = match (obstacles.last().filter(|last| last.key == key), self.moves.get(&key)) {
                (Some(last), _) => (last.frame, last.end),
                (None, Some(Move { start, end })) => (*start, Some(*end)),
                (None, None) => (surroundings.pose(key).into(), None),
            };
            obstacles.extend((0..hulls as u16).map(|hull| Obstacle {
                key,
                part,
                hull,
                convex: convex.clone(),
                frame,
                end,
                is_passed: false,
                role: if convex.facet.is_some() { Role::Facet } else { Role::Alone },
                contact: Contact::new(),
                summit: f32::MAX,
            }));
        }
    }
}
