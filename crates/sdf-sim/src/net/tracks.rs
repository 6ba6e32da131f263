//! The way that each moving object takes on a client.
//!
//! Each has a time of its own. It keeps to the playhead while poses come often enough, slows down when they do not, and
//! hurries a little to catch up. So it is only ever drawn between two places where it really was.

use std::collections::{BTreeMap, VecDeque};

use sdf_core::vectors::blend;
use sdf_core::{Pose, Vec3};
use sdf_physics::BodyState;

use super::entry::Stage;
use crate::api::Object;

/// An object's time passes at no less and no more than these multiples of the true pace.
const SLOWEST: f64 = 0.5;
const FASTEST: f64 = 1.25;
/// Its pace is such that its poses last for this many of the gaps between them.
const RESERVE: f64 = 1.5;
/// These bound the memory of a client that is not stepped. Exact poses still come with their entries.
const MAX_KEYS: usize = 128;
const MAX_TRACKS: usize = 1 << 17;

/// Where an object was at some moment.
#[derive(Clone, Copy)]
pub(super) struct Key {
    moment: u64,
    /// When it set off for there from where the log had left it. A change may have moved it at that moment.
    since: u64,
    pose: Pose,
    /// Whether the pose is that of its centre of mass, which is not known until the object is there.
    is_of_centre: bool,
}

impl Key {
    pub(super) fn exact(moment: u64, since: u64, pose: Pose) -> Self {
        Self { moment, since, pose, is_of_centre: false }
    }

    pub(super) fn of_centre(moment: u64, since: u64, pose: Pose) -> Self {
        Self { moment, since, pose, is_of_centre: true }
    }

    fn pivot(&self, centre: &Vec3) -> Pose {
        if self.is_of_centre { self.pose * Pose::from(-centre) } else { self.pose }
    }
}

/// How far objects may and must get in one step.
pub(super) struct Horizon {
    pub(super) playhead: f64,
    /// An object that has the poses for it skips to this moment.
    pub(super) floor: f64,
}

#[derive(Clone)]
struct Track {
    /// The moment that it is drawn at.
    time: f64,
    pace: f64,
    /// Those after that, in order.
    keys: VecDeque<Key>,
    /// While it is drawn anywhere else: the moment at which the log last left it, and how.
    logged: Option<(u64, BodyState)>,
}

#[derive(Clone)]
pub(super) struct Tracks {
    /// No track starts before this moment, so a pose that comes very late moves nothing.
    floor: f64,
    tracks: BTreeMap<Object, Track>,
    /// The objects that the frame in hand has read, each as it was drawn.
    lifted: BTreeMap<Object, BodyState>,
}

impl Tracks {
    pub(super) fn new(start: u64) -> Self {
        Self { floor: start as f64, tracks: BTreeMap::new(), lifted: BTreeMap::new() }
    }

    pub(super) fn objects(&self) -> Vec<Object> {
        self.tracks.keys().copied().collect()
    }

    /// Whether no object has anywhere to go.
    pub(super) fn are_still(&self) -> bool {
        self.tracks.values().all(|track| track.keys.is_empty())
    }

    fn track(&mut self, object: Object) -> &mut Track {
        let time = self.floor;
        self.tracks.entry(object).or_insert(Track { time, pace: 1.0, keys: VecDeque::new(), logged: None })
    }

    /// It `rests` there if no key is to follow.
    pub(super) fn add(&mut self, object: Object, key: Key, rests: bool) {
        if self.tracks.len() >= MAX_TRACKS && !self.tracks.contains_key(&object) {
            return;
        }
        let track = self.track(object);
        let Err(place) = track.keys.binary_search_by_key(&key.moment, |known| known.moment) else { return };
        if key.moment as f64 <= track.time {
            return;
        }
        if place == track.keys.len() {
            let last = track.keys.back().map_or(track.time, |last| last.moment as f64).max(key.since as f64);
            let first = track.time.max(track.keys.front().unwrap_or(&key).since as f64);
            let (gap, ahead) = ((key.moment as f64 - last).max(1.0), key.moment as f64 - first);
            track.pace = if rests { FASTEST } else { (ahead / (RESERVE * gap)).clamp(SLOWEST, FASTEST) };
        }
        track.keys.insert(place, key);
        if track.keys.len() > MAX_KEYS {
            // From the middle, so that the way that it is on and the place where it ends up both stay.
            track.keys.remove(MAX_KEYS / 2);
        }
    }

    /// Puts an object as the log has left it, for an entry of this moment to read.
    pub(super) fn lift(&mut self, object: Object, moment: u64, stage: &mut Stage) {
        let Some(((drawn, _), centre)) =
            stage.gameplay.motion_of(object).zip(stage.gameplay.centre_of(object))
        else {
            return;
        };
        self.lifted.entry(object).or_insert(drawn);
        let Some(track) = self.tracks.get_mut(&object) else { return };
        // The chunks that it may break into have other centres.
        for key in track.keys.iter_mut().take_while(|key| key.moment <= moment) {
            *key = Key::exact(key.moment, key.since, key.pivot(&centre));
        }
        if let Some((_, state)) = track.logged.take() {
            stage.gameplay.replicate_move(object, state, None, stage.journal);
        }
    }

    /// Puts all objects as the log has left them, on a stage that is then thrown away.
    pub(super) fn undo_all<'s, 'a>(&self, copy: &'s mut Stage<'a>) -> &'s mut Stage<'a> {
        for (&object, track) in &self.tracks {
            if let Some((_, state)) = track.logged {
                copy.gameplay.replicate_move(object, state, None, copy.journal);
            }
        }
        copy
    }

    /// Has a new chunk go the rest of the way that the lifted object it came from had yet to go.
    pub(super) fn branch(&mut self, from: Object, chunk: Object, moment: u64) {
        let Some((&drawn, whole)) = self.lifted.get(&from).zip(self.tracks.get(&from).cloned()) else {
            return;
        };
        self.lifted.insert(chunk, drawn);
        let track = self.track(chunk);
        let earlier = whole.keys.into_iter().filter(|key| key.moment <= moment);
        track.keys = earlier.chain(track.keys.iter().copied().filter(|key| key.moment > moment)).collect();
        (track.time, track.pace) = (whole.time, FASTEST);
    }

    /// For an object that a change has removed, or put somewhere else.
    pub(super) fn cut(&mut self, object: Object, moment: u64, stage: &mut Stage) {
        self.lifted.remove(&object);
        // It sweeps no debris along.
        stage.journal.moved.retain(|(other, _)| *other != object);
        let track = self.track(object);
        track.keys.retain(|key| key.moment > moment);
        (track.time, track.logged) = (moment as f64, None);
    }

    /// Draws the lifted objects as before. Each then makes its way to where the entries of this moment have left it.
    pub(super) fn put_back(&mut self, moment: u64, stage: &mut Stage) {
        for (object, drawn) in std::mem::take(&mut self.lifted) {
            let Some((logged, _)) = stage.gameplay.motion_of(object) else { continue };
            let track = self.track(object);
            if logged.pose == drawn.pose && track.keys.front().is_none_or(|key| key.moment > moment) {
                track.time = track.time.max(moment as f64);
                continue;
            }
            match track.keys.binary_search_by_key(&moment, |key| key.moment) {
                Ok(place) => track.keys[place].pose = logged.pose,
                Err(place) => track.keys.insert(place, Key::exact(moment, moment, logged.pose)),
            }
            track.logged = Some((moment, logged));
            stage.gameplay.replicate_move(object, drawn, None, stage.journal);
            stage.journal.outbox.report_move(object, drawn.pose, drawn.pose);
        }
    }

    pub(super) fn advance(&mut self, horizon: &Horizon, stage: &mut Stage) {
        self.floor = self.floor.max(horizon.floor);
        self.tracks.retain(|&object, track| {
            match stage.gameplay.motion_of(object).zip(stage.gameplay.centre_of(object)) {
                Some(((drawn, _), centre)) => {
                    let state = track.advance(horizon, drawn, &centre, stage.gameplay.settings().step());
                    if state != drawn {
                        stage.gameplay.replicate_move(object, state, None, stage.journal);
                    }
                }
                // It has yet to be made, or its poses have come after it went.
                None => track.keys.retain(|key| key.since as f64 >= horizon.playhead),
            }
            !track.keys.is_empty() || track.logged.is_some() || track.time > horizon.floor
        });
    }
}

impl Track {
    /// How the object is drawn after a step of `step` seconds.
    fn advance(&mut self, horizon: &Horizon, drawn: BodyState, centre: &Vec3, step: f32) -> BodyState {
        let about_centre = |pose: &Pose| pose * Pose::from(*centre);
        let (mut pose, mut left) = (drawn.pose, self.pace);
        while let Some(&key) = self.keys.front() {
            let (since, moment) = (key.since as f64, key.moment as f64);
            if since >= horizon.playhead && moment > since {
                break;
            }
            // It lay still until then, which takes no time to show.
            self.time = self.time.max(since);
            let end = (self.time + left).max(horizon.floor).min(horizon.playhead);
            if end < moment {
                if end > self.time {
                    let share = ((end - self.time) / (moment - self.time)) as f32;
                    pose = blend(&about_centre(&pose), &about_centre(&key.pivot(centre)), share)
                        * Pose::from(-centre);
                    self.time = end;
                }
                break;
            }
            left = (left - (moment - self.time).max(0.0)).max(0.0);
            (pose, self.time) = (key.pivot(centre), moment);
            self.keys.pop_front();
        }

        if let Some((_, logged)) =
            self.logged.take_if(|(moment, logged)| self.time >= *moment as f64 && pose == logged.pose)
        {
            return logged;
        }
        if pose == drawn.pose && self.logged.is_none() {
            return drawn;
        }
        self.logged.get_or_insert((0, drawn));
        let turn = pose.rotation * drawn.pose.rotation.inverse();
        BodyState {
            pose,
            velocity: (about_centre(&pose).translation.vector - about_centre(&drawn.pose).translation.vector)
                / step,
            spin: turn.imag() * (2.0_f32.copysign(turn.w) / step),
            asleep: false,
        }
    }
}
