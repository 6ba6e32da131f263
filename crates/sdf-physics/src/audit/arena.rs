//! Rapier's containers.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::numbers::Counter;

/// The place of a body or a collider, and which of those that have had that place it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) struct Id {
    pub(super) index: u32,
    pub(super) generation: u32,
}

#[derive(Deserialize)]
pub(super) struct Arena<T> {
    places: Vec<Place<T>>,
    generation: Counter,
    first_free: Option<u32>,
    count: usize,
}

#[derive(Deserialize)]
enum Place<T> {
    Free { next: Option<u32> },
    Taken { generation: u32, value: T },
}

impl<T> Arena<T> {
    pub(super) fn get(&self, id: Id) -> Option<&T> {
        match self.places.get(id.index as usize)? {
            Place::Taken { generation, value } if *generation == id.generation => Some(value),
            _ => None,
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Id, &T)> + Clone {
        (0..).zip(&self.places).filter_map(|(index, place)| match place {
            Place::Taken { generation, value } => Some((Id { index, generation: *generation }, value)),
            Place::Free { .. } => None,
        })
    }

    /// Whether something that has been removed could have had this id.
    pub(super) fn could_have_had(&self, id: Id) -> bool {
        (id.index as usize) < self.places.len() && id.generation < self.generation.0 && self.get(id).is_none()
    }

    /// Whether the chain of free places ends, and has just those that are free.
    pub(super) fn is_sound(&self) -> bool {
        let (mut next, mut free) = (self.first_free, 0);
        while let Some(index) = next {
            let Some(Place::Free { next: after }) =
                self.places.get(index as usize).filter(|_| free < self.places.len())
            else {
                return false;
            };
            (next, free) = (*after, free + 1);
        }
        // Rapier makes room by doubling what it has.
        !self.places.is_empty()
            && self.iter().count() == self.count
            && self.count + free == self.places.len()
            && self.iter().all(|(id, _)| id.generation <= self.generation.0)
    }
}

/// A map from small numbers.
#[derive(Deserialize)]
pub(super) struct Sparse<T> {
    count: usize,
    values: Vec<Option<T>>,
}

impl<T> Sparse<T> {
    pub(super) fn get(&self, key: u32) -> Option<&T> {
        self.values.get(key as usize)?.as_ref()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.values).filter_map(|(key, value)| Some((key, value.as_ref()?)))
    }

    pub(super) fn is_sound(&self) -> bool {
        self.iter().count() == self.count
    }

    /// Whether its keys and the `free` ones are 0, 1, 2 and so on, once each. New keys are handed out on that footing.
    pub(super) fn is_packed_with(&self, free: &[u32]) -> bool {
        let keys = BTreeSet::from_iter(self.iter().map(|(key, _)| key).chain(free.iter().copied()));
        self.is_sound() && keys.into_iter().eq((0..).take(self.count + free.len()))
    }
}
