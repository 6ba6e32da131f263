//! What a server notes for its clients, and how a client takes it in without running a rule.

use std::collections::BTreeSet;

use sdf_core::{AssetId, Pose, PropId, Vec3};
use sdf_physics::{BodyState, Fall};
use serde::{Deserialize, Serialize};

use super::soundness::MAX_TICK;
use super::{Change, Gameplay, Journal};
use crate::Object;
use crate::ledger::encode;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// What follows happened on this tick.
    Tick(u64),
    Moved {
        object: Object,
        pose: Pose,
        /// Velocity and spin, unless every bit of both is 0.
        motion: Option<[Vec3; 2]>,
        asleep: bool,
        fall: Option<Fall>,
    },
    Changed(Box<Change>),
}

impl Entry {
    /// The asset that a world needs to take it in.
    pub(crate) fn asset(&self) -> Option<AssetId> {
        let Self::Changed(change) = self else { return None };
        match &**change {
            Change::Spawned(_, def) => Some(def.asset),
            Change::Broke(_, plan) => plan.into,
            _ => None,
        }
    }
}

/// Whether pieces crumble only just after they came loose, so that none becomes debris twice.
pub(crate) fn crumble_once(entries: &[Entry]) -> bool {
    let mut freed: Option<(PropId, &[u32])> = None;
    entries.iter().all(|entry| {
        let Entry::Changed(change) = entry else { return true };
        let before = freed.take();
        match &**change {
            Change::Regrouped { prop, loose, .. } => freed = Some((*prop, loose)),
            Change::Crumbled(prop, plan) => return before == Some((*prop, &plan.loose)),
            _ => {}
        }
        true
    })
}

/// Entries that have not been sent yet.
#[derive(Clone, Default)]
pub(crate) struct Log {
    bytes: Vec<u8>,
    count: u32,
    tick: u64,
    /// Only the latest move of each is written, and not before a change could depend on it.
    moved: BTreeSet<Object>,
}

impl Log {
    pub(crate) fn len(&self) -> u32 {
        self.count
    }

    pub(super) fn note_move(&mut self, object: Object) {
        self.moved.insert(object);
    }

    /// Call it before the change is carried out. Returns what to write if that succeeds.
    pub(super) fn prepare(&mut self, change: &Change, gameplay: &Gameplay) -> Option<Entry> {
        let is_solid = |prop| gameplay.props[prop].handle.is_some();
        match *change {
            Change::Pushed { object, .. } => self.note_move(object),
            // These only tell the next step what to move.
            Change::PropMoved { prop, teleport: false, .. } if is_solid(prop) => {}
            Change::BodyMoved { body, teleport: false, .. }
                if gameplay.carried_by(body).iter().all(|&(prop, _)| is_solid(prop)) => {}
            _ => {
                self.catch_up(gameplay);
                return Some(Entry::Changed(Box::new(change.clone())));
            }
        }
        None
    }

    pub(super) fn write(&mut self, entry: &Entry) {
        self.bytes.extend(encode(entry));
        self.count += 1;
    }

    /// The entries that bring a client to where `gameplay` is.
    pub(crate) fn take(&mut self, gameplay: &Gameplay) -> Vec<u8> {
        self.catch_up(gameplay);
        self.count = 0;
        std::mem::take(&mut self.bytes)
    }

    fn catch_up(&mut self, gameplay: &Gameplay) {
        if std::mem::replace(&mut self.tick, gameplay.tick) != gameplay.tick {
            self.write(&Entry::Tick(gameplay.tick));
        }
        for object in std::mem::take(&mut self.moved) {
            let Some((BodyState { pose, velocity, spin, asleep }, fall)) = gameplay.motion_of(object) else {
                continue;
            };
            let moves = velocity.iter().chain(&spin).any(|part| part.to_bits() != 0);
            self.write(&Entry::Moved {
                object,
                pose,
                motion: moves.then_some([velocity, spin]),
                asleep,
                fall,
            });
        }
    }
}

impl Gameplay {
    fn motion_of(&self, object: Object) -> Option<(BodyState, Option<Fall>)> {
        match object {
            Object::Prop(id) => self.props.get(id).map(|prop| (prop.state, Some(prop.fall))),
            Object::Body(id) => self.bodies.get(id).map(|body| (body.state, None)),
            Object::Section(id) => self.sections.get(id).map(|section| (section.state, section.fall)),
            Object::Level(_) | Object::Piece(_) => None,
        }
    }

    /// `None`, with nothing changed, if it cannot have come from a world that was just as this one is.
    pub(crate) fn take_in(&mut self, entry: Entry, journal: &mut Journal) -> Option<()> {
        match entry {
            Entry::Tick(tick) => self.tick = (tick < MAX_TICK).then_some(tick)?,
            Entry::Changed(change) => self.admits(&change).then(|| self.apply(*change, journal))?.ok()?,
            Entry::Moved { object, pose, motion, asleep, fall } => {
                let [velocity, spin] = motion.unwrap_or_default();
                let state = BodyState { pose, velocity, spin, asleep };
                (state.is_valid() && fall.is_none_or(|fall| fall.is_valid())).then_some(())?;
                let before = self.set_motion(object, state, fall)?;
                self.handle(object).into_iter().for_each(|handle| self.space.place(handle, state));
                journal.moved.push((object, before.pose));
                journal.outbox.report_move(object, if asleep { pose } else { before.pose }, pose);
            }
        }
        Some(())
    }
}
