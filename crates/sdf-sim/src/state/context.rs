//! The one path by which rules, and a server's updates, alter gameplay.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::Arc;

use sdf_core::{Hit, HitOutcome, PropId, Result};

use super::change::{Apply, Change};
use super::gameplay::Gameplay;
use super::journal::Journal;
use super::outbox::Outbox;
use super::settled;
use super::solving::{self, Overload};
use crate::api::{LoadReport, Reached, Slide, Struck};
use crate::prototype::Prototype;

/// Hears of each change, and cannot affect it. Effects, debris and a server's log follow gameplay so.
pub(crate) trait Observer {
    /// `gameplay` is as the change finds it. The change may yet fail.
    fn before(&mut self, change: &Change, gameplay: &Gameplay, outbox: &mut Outbox);

    /// `gameplay` is as the change left it.
    fn after(&mut self, change: Change, gameplay: &Gameplay, outbox: &mut Outbox);
}

/// What a rule is given. It reads as the [`Gameplay`] within, and lends that out for reading only.
pub(crate) struct Context<'a> {
    gameplay: &'a mut Gameplay,
    journal: &'a mut Journal,
    observer: &'a mut dyn Observer,
    hits: Vec<Struck>,
    kept: Vec<Arc<Prototype>>,
    /// The structures that have come down and have yet to start their chain reactions, each with the cause.
    pub(crate) fallen: BTreeMap<PropId, Hit>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        gameplay: &'a mut Gameplay,
        journal: &'a mut Journal,
        observer: &'a mut dyn Observer,
    ) -> Self {
        Self { gameplay, journal, observer, hits: Vec::new(), kept: Vec::new(), fallen: BTreeMap::new() }
    }

    /// Applies a change that cannot fail, which is any that builds nothing new.
    pub(crate) fn commit(&mut self, change: impl Into<Change>) {
        let applied = self.try_commit(change);
        debug_assert!(applied.is_ok(), "only a change that adds something can fail: {applied:?}");
    }

    /// Applies a change that adds something. It fails, with nothing altered, if that cannot be built.
    pub(crate) fn try_commit(&mut self, change: impl Into<Change>) -> Result<()> {
        let change = change.into();
        self.observer.before(&change, self.gameplay, &mut self.journal.outbox);
        settled::apply(&change, self.gameplay, self.journal)?;
        self.observer.after(change, self.gameplay, &mut self.journal.outbox);
        Ok(())
    }

    /// Applies a change that was read from bytes. Returns false, with nothing altered, if no rule could have made it.
    pub(crate) fn commit_if_valid(&mut self, change: Change) -> bool {
        change.is_valid(self.gameplay) && self.try_commit(change).is_ok()
    }

    /// Gives the buildings whose stress has changed their share of this tick, and returns what it finds overloaded.
    pub(crate) fn solve_structures(&mut self) -> Vec<Overload> {
        solving::solve(self.gameplay)
    }

    /// Ends the blow that presses on a structure, which a chunk has taken away.
    pub(crate) fn spend_blow(&mut self, id: PropId) {
        self.gameplay.structures.edit(id, |structure| structure.stress.blow = None);
    }

    /// The props whose support is in doubt, which the caller must then look at.
    pub(crate) fn take_unchecked(&mut self) -> BTreeSet<PropId> {
        std::mem::take(&mut self.gameplay.unchecked)
    }

    /// Wakes the heaps of a prop that has just been loaded, if the level no longer has what they lay on.
    pub(crate) fn wake_what_floats(&mut self, id: PropId) {
        settled::wake_what_floats(self.gameplay, id);
    }

    /// Keeps a prototype in the catalog while this context lasts, so that a rule that has built it to check it, and
    /// the change that then uses it, build it once between them.
    pub(crate) fn keep_prototype(&mut self, prototype: Arc<Prototype>) {
        self.gameplay.catalog.hold(&prototype);
        self.kept.push(prototype);
    }

    /// Adds a hit to those that the command in hand returns.
    pub(crate) fn report_hit(&mut self, prop: PropId, outcome: HitOutcome) {
        self.hits.push(Struck { prop, outcome });
    }

    /// Keeps what the attack in hand has touched, for the host to ask.
    pub(crate) fn report_attack(&mut self, reached: Vec<Reached>) {
        self.journal.outbox.last_attack = reached;
    }

    /// Leaves what a pawn's move came to for the host.
    pub(crate) fn report_slide(&mut self, slide: Slide) {
        self.journal.slide = Some(slide);
    }

    /// Leaves what a load could not match for the host.
    pub(crate) fn report_load(&mut self, report: LoadReport) {
        self.journal.load = report;
    }

    pub(crate) fn take_hits(&mut self) -> Vec<Struck> {
        std::mem::take(&mut self.hits)
    }
}

impl Deref for Context<'_> {
    type Target = Gameplay;

    fn deref(&self) -> &Gameplay {
        self.gameplay
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        for prototype in &self.kept {
            self.gameplay.catalog.release(prototype);
        }
    }
}
