//! A list of reusable slots, in pages that copies share until one of them writes.

use std::sync::Arc;

/// Slots in a page. A write copies one page, and the first write after a clone also copies the list of pages.
const PAGE: usize = 64;

type Page<V> = Arc<Vec<Option<V>>>;

#[derive(Clone)]
pub(crate) struct Slots<V> {
    pages: Arc<Vec<Page<V>>>,
    /// The empty slots. The last is filled first.
    free: Arc<Vec<u32>>,
}

impl<V: Clone> Slots<V> {
    pub(crate) fn new() -> Self {
        Self { pages: Arc::default(), free: Arc::default() }
    }

    /// The inverse of [`Slots::all`] and [`Slots::free`]. `None` unless `free` lists each empty slot once.
    pub(crate) fn of(all: Vec<Option<V>>, free: Vec<u32>) -> Option<Self> {
        let mut listed = free.clone();
        listed.sort_unstable();
        let empty = (0..).zip(&all).filter(|(_, value)| value.is_none()).map(|(slot, _)| slot);
        empty.eq(listed).then(|| Self {
            pages: Arc::new(all.chunks(PAGE).map(|page| Arc::new(page.to_vec())).collect()),
            free: Arc::new(free),
        })
    }

    /// Every slot in order, full or empty.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Option<V>> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    pub(crate) fn free(&self) -> &[u32] {
        &self.free
    }

    pub(crate) fn get(&self, slot: u32) -> Option<&V> {
        self.pages.get(slot as usize / PAGE)?.get(slot as usize % PAGE)?.as_ref()
    }

    /// For a slot that has been filled at some time.
    pub(crate) fn slot_mut(&mut self, slot: u32) -> &mut Option<V> {
        let page = &mut Arc::make_mut(&mut self.pages)[slot as usize / PAGE];
        &mut Arc::make_mut(page)[slot as usize % PAGE]
    }

    pub(crate) fn insert(&mut self, value: V) -> u32 {
        if let Some(&slot) = self.free.last() {
            Arc::make_mut(&mut self.free).pop();
            debug_assert!(self.get(slot).is_none(), "only empty slots are listed as free");
            *self.slot_mut(slot) = Some(value);
            return slot;
        }
        let pages = Arc::make_mut(&mut self.pages);
        if pages.last().is_none_or(|page| page.len() == PAGE) {
            pages.push(Page::default());
        }
        let last = pages.len() - 1;
        Arc::make_mut(&mut pages[last]).push(Some(value));
        (last * PAGE + pages[last].len() - 1) as u32
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        if self.slot_mut(slot).take().is_some() {
            Arc::make_mut(&mut self.free).push(slot);
        }
    }
}
