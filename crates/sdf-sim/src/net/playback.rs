//! Plays a connection's entries at their ticks, and moves things between the poses that have arrived.

use std::collections::VecDeque;

use sdf_core::{AssetId, SectionId};

use super::entry::{Entry, Reads, Stage, Stamp, reads};
use super::playhead::Playhead;
use super::samples::Sample;
use super::stream::inflate;
use super::tracks::{Horizon, Key, Tracks};
use crate::api::{MAX_TICK, Object};
use crate::state::{Change, Gameplay, Placement};

/// A client that is not stepped, or lacks an asset, asks for a new welcome once entries of this many bytes wait.
const MAX_QUEUED: usize = 8 << 20;
/// The most packets whose ticks wait for a gap in the stream to be filled.
const MAX_PROMISES: usize = 256;
/// No object trails the playhead by more than this many seconds, if a pose for it has come.
const MAX_TRAIL: f64 = 3.0;

#[derive(Clone)]
pub(super) struct Playback {
    playhead: Playhead,
    /// That of the last entry that has arrived.
    stamp: Stamp,
    frames: VecDeque<Frame>,
    /// The bytes that they take.
    queued: usize,
    /// All entries that were written before this tick have arrived.
    complete: u64,
    /// Later ticks, each with how long the stream was then.
    promises: VecDeque<(u64, u64)>,
    tracks: Tracks,
}

/// Entries that have one stamp.
#[derive(Clone)]
struct Frame {
    stamp: Stamp,
    /// As bytes, which take far less room.
    entries: Vec<u8>,
    assets: Vec<AssetId>,
}

impl Playback {
    /// It goes on from a welcome of this tick.
    pub(super) fn new(tick: u64) -> Self {
        let tick = tick.min(MAX_TICK);
        Self {
            playhead: Playhead::new(tick),
            stamp: Stamp { tick, stepped: false },
            frames: VecDeque::new(),
            queued: 0,
            complete: tick,
            promises: VecDeque::new(),
            tracks: Tracks::new(tick),
        }
    }

    /// Keeps a batch of entries until they are due. `None` if it cannot be read, or too many wait.
    pub(super) fn queue(&mut self, message: &[u8]) -> Option<()> {
        if self.queued > MAX_QUEUED {
            return None;
        }
        let batch = inflate(message)?;
        let mut rest = &batch[..];
        while !rest.is_empty() {
            let before = rest;
            let entry = Entry::take_from(&mut rest)?;
            if let Entry::Tick(tick) | Entry::Stepped(tick) = entry {
                let stamp = Stamp { tick, stepped: matches!(entry, Entry::Stepped(_)) };
                self.stamp = Some(stamp).filter(|stamp| stamp.moment() >= self.stamp.moment())?;
                continue;
            }
            if let Entry::Moved(moved) = &entry {
                // It shows the way there before it is due.
                let moment = self.stamp.moment();
                self.tracks.add(
                    moved.object,
                    Key::exact(moment, moment.checked_sub(moved.age)?, moved.pose),
                    moved.is_asleep(),
                );
            }
            if self.frames.back().is_none_or(|frame| frame.stamp != self.stamp) {
                self.frames.push_back(Frame { stamp: self.stamp, entries: Vec::new(), assets: Vec::new() });
                self.queued += size_of::<Frame>();
            }
            let (frame, bytes) = (self.frames.back_mut()?, &before[..before.len() - rest.len()]);
            frame.entries.extend_from_slice(bytes);
            frame.assets.extend(entry.asset().filter(|asset| frame.assets.last() != Some(asset)));
            self.queued += bytes.len();
        }
        Some(())
    }

    /// A packet of `tick` has told the stream's `length`, of which the first `arrived` bytes are now here.
    pub(super) fn note_packet(&mut self, tick: u64, length: Option<u64>, arrived: u64, samples: Vec<Sample>) {
        if self.promises.len() == MAX_PROMISES {
            self.promises.pop_back();
        }
        self.promises.extend(length.map(|length| (tick, length)));
        self.promises.retain(|&(tick, length)| {
            if length <= arrived {
                self.complete = self.complete.max(tick);
            }
            length > arrived
        });
        for Sample { object, pose, age } in samples {
            self.tracks.add(object, Key::of_centre(tick, tick - age, pose), false);
        }
    }

    /// One that the entries name, and the client lacks.
    pub(super) fn missing_asset(&self, gameplay: &Gameplay) -> Option<AssetId> {
        self.frames.iter().find_map(|frame| frame.missing_asset(gameplay))
    }

    /// Returns false if entries that are due do not fit the client. None of that tick's is then carried out.
    pub(super) fn step(&mut self, placement: &Placement, stage: &mut Stage) -> bool {
        let tick_rate = f64::from(stage.gameplay.settings().tick_rate);
        // What waits for an asset is as good as not here.
        let blocked = self.frames.iter().position(|frame| frame.missing_asset(stage.gameplay).is_some());
        let limit = blocked.map_or(self.complete, |place| self.complete.min(self.frames[place].stamp.tick));
        self.playhead.advance(limit, self.frames.is_empty() && self.tracks.are_still(), tick_rate);
        let Playhead { moment, skipped_to, .. } = self.playhead;

        let is_due = |frame: &&Frame| frame.stamp.moment() as f64 <= moment;
        let due = self.frames.iter().take(blocked.unwrap_or(usize::MAX)).take_while(is_due).count();
        if due > 0 {
            let frames = Vec::from_iter(self.frames.drain(..due));
            self.queued -= frames.iter().map(|frame| size_of::<Frame>() + frame.entries.len()).sum::<usize>();
            let play = |tracks: &mut Tracks, stage: &mut Stage| {
                frames.iter().all(|frame| frame.play(tracks, placement, stage))
            };
            if !stage.rehearse(|stage| play(&mut self.tracks.clone(), stage))
                || !play(&mut self.tracks, stage)
            {
                return false;
            }
        }

        stage.gameplay.replicate_tick(moment as u64);
        self.tracks.advance(
            &Horizon { playhead: moment, floor: skipped_to.max(moment - MAX_TRAIL * tick_rate) },
            stage,
        );
        true
    }
}

impl Frame {
    fn missing_asset(&self, gameplay: &Gameplay) -> Option<AssetId> {
        self.assets.iter().copied().find(|&asset| gameplay.catalog().get(asset).is_err())
    }

    /// Each entry meets the objects that it reads as the log has left them, and not as they are drawn.
    fn play(&self, tracks: &mut Tracks, placement: &Placement, stage: &mut Stage) -> bool {
        let (mut rest, moment) = (&self.entries[..], self.stamp.moment());
        if !stage.take_in(self.stamp.entry()) {
            return false;
        }
        while let Some(mut entry) = Entry::take_from(&mut rest) {
            if let Entry::LevelReturned(mut added) = entry {
                let Some(shape) = placement.level_shape(added.level) else { return false };
                added.def.shape = shape.clone();
                entry = Entry::Changed(Box::new((*added).into()));
            }
            let (objects, parts) = match &entry {
                Entry::Tick(_)
                | Entry::Stepped(_)
                | Entry::Gap { .. }
                | Entry::LevelReturned(_)
                | Entry::Worn(_) => (Vec::new(), Vec::new()),
                Entry::Moved(moved) => (vec![moved.object], Vec::new()),
                Entry::Cracked(cracked) => (vec![Object::Prop(cracked.broke.prop)], Vec::new()),
                Entry::Check { .. }
                    if stage.rehearse(|copy| tracks.undo_all(copy).take_in(entry.clone())) =>
                {
                    continue;
                }
                Entry::Check { .. } => return false,
                Entry::Changed(change) => match reads(change, stage.gameplay) {
                    Reads::These(objects) => (objects, new_chunks(change)),
                    Reads::All => (tracks.objects(), Vec::new()),
                },
            };
            let mut poses = Vec::new();
            for object in objects {
                tracks.lift(object, moment, stage);
                poses.push((object, stage.gameplay.motion_of(object).map(|(state, _)| state.pose)));
            }
            let is_move = matches!(entry, Entry::Moved(_));
            if !stage.take_in(entry) {
                return false;
            }
            for (object, before) in poses.into_iter().filter(|_| !is_move) {
                for &part in &parts {
                    tracks.branch(object, part, moment);
                }
                if stage.gameplay.motion_of(object).map(|(state, _)| state.pose) != before {
                    tracks.cut(object, moment, stage);
                }
            }
        }
        tracks.put_back(moment, stage);
        true
    }
}

/// Those that a change makes of the one object that it reads.
fn new_chunks(change: &Change) -> Vec<Object> {
    let Change::Regrouped(change) = change else { return Vec::new() };
    change
        .chunks
        .iter()
        .map(|chunk| Object::Section(SectionId { prop: change.prop, index: chunk.index }))
        .collect()
}
