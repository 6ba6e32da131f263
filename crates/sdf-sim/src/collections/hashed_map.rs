//! An ordered map that keeps a hash of its contents current, at the cost of what changes.

use std::ops::RangeBounds;

use serde::Serialize;

use super::encoding::digest;
use super::paged_map::PagedMap;

#[derive(Clone)]
pub(crate) struct HashedMap<K, V> {
    /// Each value with the digest of its key and itself.
    entries: PagedMap<K, (V, u64)>,
    /// The entries' digests added up, so their order and history leave no trace.
    sum: u64,
}

impl<K, V> Default for HashedMap<K, V> {
    fn default() -> Self {
        Self { entries: PagedMap::default(), sum: 0 }
    }
}

impl<K: Copy + Ord + Serialize, V: Clone + Serialize> HashedMap<K, V> {
    pub(crate) fn hash(&self) -> u64 {
        self.sum
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn contains(&self, key: K) -> bool {
        self.entries.get(key).is_some()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.range(..)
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

impl<K: Copy + Ord, V: Clone> std::ops::Index<K> for HashedMap<K, V> {
    type Output = V;

    /// For keys that are known to be present.
    fn index(&self, key: K) -> &V {
        &self.entries.get(key).expect("the key is present").0
    }
}

impl<K: Copy + Ord + Serialize, V: Clone + Serialize> FromIterator<(K, V)> for HashedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        for (key, value) in entries {
            map.insert(key, value);
        }
        map
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use sdf_core::{Purpose, Random};

    use super::*;

    #[test]
    fn the_hash_depends_on_the_contents_and_not_on_how_they_came_about() {
        let mut random = Random::new(3, Purpose::Pattern, [0, 0]);
        let (mut map, mut plain) = (HashedMap::default(), BTreeMap::new());
        for step in 0..2000_u32 {
            let (key, before) = (random.index(100), (map.hash(), plain.clone()));
            match random.index(3) {
                0 => assert_eq!(map.remove(key), plain.remove(&key)),
                1 => assert_eq!(
                    map.edit(key, |value| *value += 1),
                    plain.get_mut(&key).map(|value| *value += 1)
                ),
                _ => {
                    map.insert(key, step);
                    plain.insert(key, step);
                }
            }
            assert_eq!(map.hash(), HashedMap::from_iter(plain.clone()).hash());
            assert_eq!(map.hash() == before.0, plain == before.1);
        }
    }
}
