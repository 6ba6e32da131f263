//! The memory behind the lists and text that calls lend to the caller.

use std::collections::BTreeMap;
use std::panic::Location;

use bumpalo::Bump;

use crate::{List, Text};

/// An arena for each function, so that one's result outlives calls to the others.
#[derive(Default)]
pub(crate) struct Results(BTreeMap<&'static Location<'static>, Arena>);

impl Results {
    /// The arena of the place that calls this, emptied of its last result.
    #[track_caller]
    pub(crate) fn renew(&mut self) -> &Arena {
        let arena = self.0.entry(Location::caller()).or_default();
        arena.0.reset();
        arena
    }
}

#[derive(Default)]
pub(crate) struct Arena(Bump);

impl Arena {
    pub(crate) fn one<T: Copy>(&self, value: T) -> *const T {
        self.0.alloc(value)
    }

    pub(crate) fn one_or_null<T: Copy>(&self, value: Option<T>) -> *const T {
        value.map_or(std::ptr::null(), |value| self.one(value))
    }

    pub(crate) fn list<T: Copy>(&self, items: impl IntoIterator<Item: Into<T>>) -> List<T> {
        let items = items.into_iter().map(Into::into);
        lend(bumpalo::collections::Vec::from_iter_in(items, &self.0).into_bump_slice())
    }

    pub(crate) fn copy<T: Copy>(&self, items: &[T]) -> List<T> {
        lend(self.0.alloc_slice_copy(items))
    }

    pub(crate) fn text(&self, text: &str) -> Text {
        self.list::<u8>(text.bytes().chain([0])).data.cast()
    }

    pub(crate) fn name(&self, name: &Option<String>) -> Text {
        name.as_ref().map_or(std::ptr::null(), |name| self.text(name))
    }

    pub(crate) fn texts(&self, texts: &[String]) -> List<Text> {
        self.list(texts.iter().map(|text| self.text(text)))
    }

    pub(crate) fn names(&self, names: &[Option<String>]) -> List<Text> {
        self.list(names.iter().map(|name| self.name(name)))
    }
}

fn lend<T>(items: &[T]) -> List<T> {
    if items.is_empty() { List::default() } else { List { data: items.as_ptr(), count: items.len() } }
}
