//! An ordered map that keeps a hash of its contents current, at the cost of what changes.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use serde::Serialize;
use xxhash_rust::xxh64::xxh64;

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
    entries: BTreeMap<K, (V, u64)>,
    /// The entries' digests added up, so their order and history leave no trace.
    sum: u64,
}

impl<K, V> Default for Ledger<K, V> {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), sum: 0 }
    }
}

impl<K: Copy + Ord + Serialize, V: Serialize> Ledger<K, V> {
    pub(crate) fn hash(&self) -> u64 {
        self.sum
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn get(&self, key: K) -> Option<&V> {
        self.entries.get(&key).map(|(value, _)| value)
    }

    pub(crate) fn range(&self, keys: impl RangeBounds<K>) -> impl Iterator<Item = (K, &V)> {
        self.entries.range(keys).map(|(key, (value, _))| (*key, value))
    }

    pub(crate) fn insert(&mut self, key: K, value: V) {
        self.remove(key);
        let digest = digest(&(key, &value));
        self.sum = self.sum.wrapping_add(digest);
        self.entries.insert(key, (value, digest));
    }

    pub(crate) fn remove(&mut self, key: K) -> Option<V> {
        let (value, digest) = self.entries.remove(&key)?;
        self.sum = self.sum.wrapping_sub(digest);
        Some(value)
    }

    /// The only way to change a value. Does nothing if the key is absent.
    pub(crate) fn edit<R>(&mut self, key: K, edit: impl FnOnce(&mut V) -> R) -> Option<R> {
        let (value, old_digest) = self.entries.get_mut(&key)?;
        let result = edit(value);
        let new_digest = digest(&(key, &*value));
        self.sum = self.sum.wrapping_sub(std::mem::replace(old_digest, new_digest)).wrapping_add(new_digest);
        Some(result)
    }
}

impl<K: Ord, V> std::ops::Index<K> for Ledger<K, V> {
    type Output = V;

    /// For keys that are known to be present.
    fn index(&self, key: K) -> &V {
        &self.entries[&key].0
    }
}

impl<K: Copy + Ord + Serialize, V: Serialize> FromIterator<(K, V)> for Ledger<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut ledger = Self::default();
        entries.into_iter().for_each(|(key, value)| ledger.insert(key, value));
        ledger
    }
}
