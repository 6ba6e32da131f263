//! An ordered map that keeps a hash of its contents current, at the cost of what changes.

use std::ops::RangeBounds;

use serde::Serialize;
use xxhash_rust::xxh64::xxh64;

use crate::pages::Pages;

/// The compact form in which values are hashed and sent, the same on every platform.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain lists and numbers always encode")
}

/// A hash of any serializable value, the same on every platform.
pub(crate) fn digest(value: &impl Serialize) -> u64 {
    match postcard::to_slice(value, &mut [0; 256]) {
        Ok(bytes) => xxh64(bytes, 0),
        Err(_) => xxh64(&encode(value), 0),
    }
}

#[derive(Clone)]
pub(crate) struct Ledger<K, V> {
    entries: Pages<K, (V, u64)>,
    /// The entries' digests added up, so their order and history leave no trace.
    sum: u64,
}

impl<K, V> Default for Ledger<K, V> {
    fn default() -> Self {
        Self { entries: Pages::default(), sum: 0 }
    }
}

impl<K: Copy + Ord + Serialize, V: Clone + Serialize> Ledger<K, V> {
    pub(crate) fn hash(&self) -> u64 {
        self.sum
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn get(&self, key: K) -> Option<&V> {
        self.entries.get(key).map(|(value, _)| value)
    }

    pub(crate) fn range(&self, keys: impl RangeBounds<K>) -> impl Iterator<Item = (K, &V)> {
        self.entries.range(keys).map(|(key, (value, _))| (key, value))
    }

    /// All entries that may differ from those of `other`. It is quick if one is a copy of the other.
    pub(crate) fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (K, &'a V)> {
        self.entries.unshared(&other.entries).map(|(key, (value, _))| (key, value))
    }

    pub(crate) fn insert(&mut self, key: K, value: V) {
        let digest = digest(&(key, &value));
        let replaced = self.entries.insert(key, (value, digest)).map_or(0, |(_, digest)| digest);
        self.sum = self.sum.wrapping_sub(replaced).wrapping_add(digest);
    }

    pub(crate) fn remove(&mut self, key: K) -> Option<V> {
        let (value, digest) = self.entries.remove(key)?;
        self.sum = self.sum.wrapping_sub(digest);
        Some(value)
    }

    /// The only way to change a value. Does nothing if the key is absent.
    pub(crate) fn edit<R>(&mut self, key: K, edit: impl FnOnce(&mut V) -> R) -> Option<R> {
        let (value, old_digest) = self.entries.get_mut(key)?;
        let result = edit(value);
        let new_digest = digest(&(key, &*value));
        self.sum = self.sum.wrapping_sub(std::mem::replace(old_digest, new_digest)).wrapping_add(new_digest);
        Some(result)
    }
}

impl<K: Copy + Ord, V: Clone> std::ops::Index<K> for Ledger<K, V> {
    type Output = V;

    /// For keys that are known to be present.
    fn index(&self, key: K) -> &V {
        &self.entries.get(key).expect("the key is present").0
    }
}

impl<K: Copy + Ord + Serialize, V: Clone + Serialize> FromIterator<(K, V)> for Ledger<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut ledger = Self::default();
        entries.into_iter().for_each(|(key, value)| ledger.insert(key, value));
        ledger
    }
}
