//! An ordered map in pages, which copies share until one of them writes. Copying it and comparing copies cost what changed.

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

/// The most entries in a page.
const PAGE: usize = 32;

/// Sorted, and never empty. The keys lie apart from the values, so that a search stays in the cache.
#[derive(Clone)]
struct Page<K, V> {
    keys: Vec<K>,
    values: Vec<V>,
}

impl<K: Copy, V> Page<K, V> {
    fn entries(&self) -> impl Iterator<Item = (K, &V)> {
        self.keys.iter().copied().zip(&self.values)
    }
}

/// A page after its first key.
type Headed<K, V> = (K, Arc<Page<K, V>>);

#[derive(Clone)]
pub(crate) struct PagedMap<K, V> {
    pages: Arc<Vec<Headed<K, V>>>,
    len: usize,
}

impl<K, V> Default for PagedMap<K, V> {
    fn default() -> Self {
        Self { pages: Arc::default(), len: 0 }
    }
}

impl<K: Copy + Ord, V: Clone> PagedMap<K, V> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The page that the key belongs in, and its place there: `Err` if it is absent.
    fn find(&self, key: K) -> (usize, Result<usize, usize>) {
        let page = self.pages.partition_point(|(first, _)| *first <= key).saturating_sub(1);
        (page, self.pages.get(page).map_or(Err(0), |(_, entries)| entries.keys.binary_search(&key)))
    }

    pub(crate) fn get(&self, key: K) -> Option<&V> {
        let (page, at) = self.find(key);
        at.ok().map(|at| &self.pages[page].1.values[at])
    }

    pub(crate) fn get_mut(&mut self, key: K) -> Option<&mut V> {
        let (page, at) = self.find(key);
        // Only a key that is present may cost a copy of the list of pages, and of its page.
        let at = at.ok()?;
        let (_, entries) = &mut Arc::make_mut(&mut self.pages)[page];
        Some(&mut Arc::make_mut(entries).values[at])
    }

    pub(crate) fn range(&self, keys: impl RangeBounds<K>) -> impl Iterator<Item = (K, &V)> {
        let (page, at) = match keys.start_bound() {
            Bound::Unbounded => (0, Err(0)),
            Bound::Included(&key) | Bound::Excluded(&key) => self.find(key),
        };
        let excluded = at.is_ok() && matches!(keys.start_bound(), Bound::Excluded(_));
        let entries = self.pages[page..].iter().flat_map(|(_, page)| page.entries());
        let entries = entries.skip(at.unwrap_or_else(|at| at) + usize::from(excluded));
        entries.take_while(move |(key, _)| keys.contains(key))
    }

    /// Returns the value that it replaces.
    pub(crate) fn insert(&mut self, key: K, value: V) -> Option<V> {
        let (page, at) = self.find(key);
        let pages = Arc::make_mut(&mut self.pages);
        // A key past a full last page starts a new one, so that keys that come in order leave no page half empty.
        if pages.is_empty() || (page + 1 == pages.len() && at == Err(PAGE)) {
            pages.push((key, Arc::new(Page { keys: vec![key], values: vec![value] })));
            self.len += 1;
            return None;
        }
        let (first, entries) = &mut pages[page];
        let entries = Arc::make_mut(entries);
        match at {
            Ok(at) => return Some(std::mem::replace(&mut entries.values[at], value)),
            Err(at) => {
                entries.keys.insert(at, key);
                entries.values.insert(at, value);
            }
        }
        *first = entries.keys[0];
        if entries.keys.len() > PAGE {
            let upper =
                Page { keys: entries.keys.split_off(PAGE / 2), values: entries.values.split_off(PAGE / 2) };
            entries.values.shrink_to(PAGE);
            pages.insert(page + 1, (upper.keys[0], Arc::new(upper)));
        }
        self.len += 1;
        None
    }

    pub(crate) fn remove(&mut self, key: K) -> Option<V> {
        let (page, at) = self.find(key);
        let at = at.ok()?;
        let pages = Arc::make_mut(&mut self.pages);
        let (first, entries) = &mut pages[page];
        let entries = Arc::make_mut(entries);
        entries.keys.remove(at);
        let value = entries.values.remove(at);
        match entries.keys.first() {
            Some(key) => *first = *key,
            None => drop(pages.remove(page)),
        }
        self.len -= 1;
        Some(value)
    }

    /// The entries in the pages that `other` does not share: all that may differ from it, in order.
    pub(crate) fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (K, &'a V)> {
        let own = if Arc::ptr_eq(&self.pages, &other.pages) { &[] } else { &self.pages[..] };
        // Both lists are in order, so one pass finds the page of theirs that each of ours could be.
        let mut theirs = other.pages.iter().peekable();
        let unshared = own.iter().filter(move |(first, page)| {
            while theirs.next_if(|(key, _)| key < first).is_some() {}
            theirs.peek().is_none_or(|(_, other)| !Arc::ptr_eq(page, other))
        });
        unshared.flat_map(|(_, page)| page.entries())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use sdf_core::{Purpose, Random};

    use super::*;

    #[test]
    fn it_agrees_with_a_btree_and_leaves_its_copies_alone() {
        let mut random = Random::new(1, Purpose::Pattern, [0, 0]);
        let (mut pages, mut tree) = (PagedMap::default(), BTreeMap::new());
        for round in 0..200 {
            let (old_pages, old_tree) = (pages.clone(), tree.clone());
            for value in 0..50 {
                let key = if round < 5 { round * 50 + value } else { random.between(0.0, 1000.0) as u32 };
                match if round > 150 { 0 } else { value % 3 } {
                    0 => assert_eq!(pages.remove(key), tree.remove(&key)),
                    1 => assert_eq!(
                        pages.get_mut(key).map(|own| *own += 1),
                        tree.get_mut(&key).map(|own| *own += 1)
                    ),
                    _ => assert_eq!(pages.insert(key, value), tree.insert(key, value)),
                }
                for keys in [Bound::Included(key), Bound::Excluded(key)]
                    .map(|start| (start, Bound::Excluded(key + 90)))
                {
                    assert!(pages.range(keys).eq(tree.range(keys).map(|(key, value)| (*key, value))));
                }
            }
            assert_eq!(pages.len(), tree.len());
            assert!(old_pages.range(..).eq(old_tree.iter().map(|(key, value)| (*key, value))));
            let unshared = BTreeMap::from_iter(pages.unshared(&old_pages));
            assert!(
                tree.iter().all(|(key, value)| old_tree.get(key) == Some(value) || unshared[key] == value)
            );
            assert_eq!(pages.unshared(&pages.clone()).count(), 0);
        }
    }
}
