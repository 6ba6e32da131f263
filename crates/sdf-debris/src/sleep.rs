//! Puts pieces to sleep from the bottom up, and wakes them when what holds them goes. Nothing sleeps in the air.
//!
//! There are no islands. A piece sleeps once it is still and so is all that bears it, whatever goes on above or beside
//! it. It remembers what pushed on it then, and wakes when any of that moves.

use sdf_core::Bounds;

use crate::body::{Body, Rest, Slot};
use crate::collide::Manifold;
use crate::lanes::lesser;
use crate::math::{Aabb, V3};
use crate::solver::{Holder, Mover, Solver};
use crate::surroundings::Key;
use crate::timing::Timing;

/// A piece is still once no point of it has moved by this many metres for this many seconds.
const STILL_DISTANCE: f32 = 0.003;
const STILL_TIME: f32 = 0.2;
/// One that is wedged can tremble for ever. So that distance grows by this many metres for each second that it is awake,
/// up to the second number.
const IMPATIENCE: f32 = 0.001;
const MAX_STILL_DISTANCE: f32 = 0.01;
/// A piece that is this many metres deep in another stays awake, for up to this many seconds after it woke.
const JAMMED: f32 = 0.02;
const PATIENCE: f32 = 6.0;
/// Seconds between looks at what is still.
const INTERVAL: f32 = 0.05;
/// A contact bears a piece when its normal's upward part is above this.
const BEARS: f32 = 0.3;
/// A contact props a piece up, if only from the side, when its normal's upward part is above this.
const PROPS_UP: f32 = -0.2;

/// A push on a piece that may be about to sleep.
struct Support<K> {
    row: u32,
    holder: Holder<K>,
    /// The row of the holder if that is a piece that is awake, and else 0.
    holder_row: u32,
    is_moving_thing: bool,
    bears: bool,
    /// Whether the holder is a sleeper that this very piece holds up. The two could hang from each other.
    is_circular: bool,
}

/// How far a piece has got towards sleeping.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Restless,
    /// It may sleep if anything holds it.
    Still,
    /// It may sleep if something bears it.
    Hastened,
    Grounded,
}

impl<K> Mover<K> {
    /// Counts the step that its body has just made. Returns whether that left it near its anchor.
    #[inline(always)]
    pub(crate) fn stays(&mut self, body: &mut Body, timing: &Timing) -> bool {
        self.age = self.age.saturating_add(1);
        let seconds = self.age as f32 * timing.step * timing.tempo;
        let allowed = lesser(STILL_DISTANCE + IMPATIENCE * seconds, MAX_STILL_DISTANCE);
        let stays = body.anchor.drift(body.frame, body.shape.radius) < allowed;
        if stays {
            self.still += 1;
        } else {
            (body.anchor, self.still) = (body.frame, 0);
        }
        stays
    }
}

impl<K: Key> Solver<K> {
    pub(crate) fn sleep_if_due(&mut self) {
        if self.steps.is_multiple_of(self.timing.steps(INTERVAL)) {
            self.put_to_sleep(self.standings());
        }
    }

    /// By row.
    fn standings(&self) -> Vec<Standing> {
        let needed = self.timing.steps(STILL_TIME / self.timing.tempo);
        let standing =
            |mover: &Mover<K>| if mover.still >= needed { Standing::Still } else { Standing::Restless };
        [Standing::Grounded].into_iter().chain(self.movers.iter().map(standing)).collect()
    }

    /// Puts to sleep those of these pieces that the last step left lying on something, even if they still move.
    pub fn hasten(&mut self, slots: &[Slot]) {
        let mut standings = self.standings();
        for &Slot(slot) in slots {
            let standing = &mut standings[self.bodies[slot].row as usize];
            if *standing == Standing::Restless {
                *standing = Standing::Hastened;
            }
        }
        self.put_to_sleep(standings);
    }

    /// Freezes a piece if it is asleep on something. Returns whether it did.
    pub fn freeze(&mut self, Slot(slot): Slot) -> bool {
        let freezes = self.bodies[slot].rest == Rest::Asleep && !self.holders[slot as usize].is_empty();
        if freezes {
            self.bodies[slot].rest = Rest::Frozen;
        }
        freezes
    }

    fn put_to_sleep(&mut self, mut standings: Vec<Standing>) {
        if standings[1..].iter().all(|&standing| standing == Standing::Restless) {
            return;
        }
        // A piece that is jammed deep in another is not at rest yet. The other must give way, even if it is frozen.
        let patience = self.timing.steps(PATIENCE);
        for slots in
            Vec::from_iter(self.overlaps().filter(|(_, depth)| *depth > JAMMED).map(|(slots, _)| slots))
        {
            for [own, other] in [slots, [slots[1], slots[0]]] {
                let row = self.bodies[own.0].row as usize;
                if standings[row] == Standing::Still && self.movers[row - 1].age < patience {
                    standings[row] = Standing::Restless;
                    self.wake(other);
                    standings.resize(self.movers.len() + 1, Standing::Restless);
                }
            }
        }
        let supports = self.supports(&standings);
        if self.timing.gravity == V3::ZERO {
            // With nothing to fall by, to be still is enough.
            standings
                .iter_mut()
                .filter(|own| **own == Standing::Still)
                .for_each(|own| *own = Standing::Grounded);
        }
        ground(&supports, &mut standings);

        for support in supports.iter().filter(|support| standings[support.row as usize] == Standing::Grounded)
        {
            let slot = self.movers[support.row as usize - 1].slot;
            if !self.holders[slot as usize].contains(&support.holder) {
                self.holders[slot as usize].push(support.holder);
                match support.holder {
                    Holder::Thing(key) => _ = self.holds.insert((key, slot)),
                    Holder::Piece(holder) => self.bodies[holder].is_leaned_on = true,
                }
            }
        }
        let is_hanging = |support: &&Support<K>| {
            support.is_circular && standings[support.row as usize] != Standing::Grounded
        };
        let hanging = Vec::from_iter(
            supports.iter().filter(is_hanging).map(|support| self.movers[support.row as usize - 1].slot),
        );
        // The last go first, so that the rows of the rest hold good.
        for row in (1..standings.len()).rev().filter(|&row| standings[row] == Standing::Grounded) {
            let slot = self.movers[row - 1].slot;
            self.stop_moving(slot);
            let body = &mut self.bodies[slot];
            (body.rest, body.previous) = (Rest::Asleep, body.frame);
            (body.velocity, body.spin, body.pace) = (V3::ZERO, V3::ZERO, 0.0);
            let sweep = &mut self.sweeps[slot as usize];
            (sweep.travel, sweep.turning) = (V3::ZERO, 0.0);
            if !std::mem::replace(&mut body.is_listed, true) {
                self.moved.push(slot);
            }
            let bounds = body.bounds().grown(body.shape.margin + self.timing.fall);
            self.broad_phase
                .edit(slot, |claim| (claim.bounds, claim.is_awake, claim.siblings) = (bounds, false, None));
        }
        for slot in hanging {
            self.stop_holding(slot);
        }
    }

    /// What pushed on the pieces that may sleep.
    fn supports(&self, standings: &[Standing]) -> Vec<Support<K>> {
        let mut supports = Vec::new();
        let may_sleep = |row: u32| matches!(standings[row as usize], Standing::Still | Standing::Hastened);
        let lift = |manifold: &Manifold| {
            manifold.outcome.pushed.then(|| manifold.outcome.normal.dot(self.timing.up))
        };
        for pair in self.close_pairs.iter().map(|&place| &self.pairs[place as usize]) {
            let Some(manifold) = pair.contact.touching() else { continue };
            // A piece may have been removed since the last step.
            let [Some(a), Some(b)] = pair.slots.map(|slot| self.bodies.0[slot as usize].as_ref()) else {
                continue;
            };
            let Some(lift) = lift(manifold) else { continue };
            let [slot_a, slot_b] = pair.slots;
            for (own, [own_slot, holder_slot], holder_row, lift) in
                [(b, [slot_b, slot_a], a.row, lift), (a, [slot_a, slot_b], b.row, -lift)]
            {
                if may_sleep(own.row) && lift > PROPS_UP {
                    let holder = Holder::Piece(holder_slot);
                    supports.push(Support {
                        row: own.row,
                        holder,
                        holder_row,
                        is_moving_thing: false,
                        is_circular: holder_row == 0
                            && self.holders[holder_slot as usize].contains(&Holder::Piece(own_slot)),
                        bears: lift > BEARS,
                    });
                }
            }
        }
        for (row, mover) in (1..).zip(&self.movers).filter(|(row, _)| may_sleep(*row)) {
            let is_solid = |key: &K| !self.things.changed.contains(key);
            for obstacle in
                mover.obstacles.iter().filter(|obstacle| !obstacle.is_passed && is_solid(&obstacle.key))
            {
                if let Some(lift) = obstacle.contact.touching().and_then(lift).filter(|&lift| lift > PROPS_UP)
                {
                    let (holder, is_moving_thing) = (Holder::Thing(obstacle.key), obstacle.end.is_some());
                    supports.push(Support {
                        row,
                        holder,
                        holder_row: 0,
                        is_moving_thing,
                        is_circular: false,
                        bears: lift > BEARS,
                    });
                }
            }
        }
        supports
    }

    /// Wakes a piece. What it holds up wakes only if it then moves, so a knock does not spread through a heap.
    pub fn wake(&mut self, Slot(slot): Slot) {
        match self.bodies[slot].rest {
            Rest::Awake => return,
            Rest::Asleep => {}
            Rest::Frozen => self.thawed.push(Slot(slot)),
        }
        self.let_go(slot);
        self.start_moving(slot);
    }

    /// Forgets what holds up a piece.
    pub(crate) fn let_go(&mut self, slot: u32) {
        for holder in self.holders[slot as usize].drain(..) {
            if let Holder::Thing(key) = holder {
                self.holds.remove(&(key, slot));
            }
        }
    }

    /// The sleepers near `bounds` that a piece holds up, in order.
    pub(crate) fn dependants(&self, holder: u32, bounds: &Aabb) -> Vec<u32> {
        let mut dependants = Vec::new();
        self.broad_phase.for_each_near(&bounds.grown(2.0 * MAX_STILL_DISTANCE), |slot| {
            if self.holders[slot as usize].contains(&Holder::Piece(holder)) {
                dependants.push(slot);
            }
        });
        dependants.sort_unstable();
        dependants
    }

    /// Wakes the sleepers that a piece holds up.
    pub(crate) fn stop_holding(&mut self, holder: u32) {
        if std::mem::take(&mut self.bodies[holder].is_leaned_on) {
            for slot in self.dependants(holder, &self.broad_phase.claim(holder).bounds) {
                self.wake(Slot(slot));
            }
        }
    }

    /// Wakes pieces whose support has gone, and all above them at once. One at a time, each could hang from the rest.
    pub(crate) fn wake_with_dependants(&mut self, mut slots: Vec<u32>) {
        while let Some(slot) = slots.pop() {
            self.wake(Slot(slot));
            if std::mem::take(&mut self.bodies[slot].is_leaned_on) {
                slots.extend(self.dependants(slot, &self.broad_phase.claim(slot).bounds));
            }
        }
    }

    /// Wakes the pieces that a thing holds up, and all above them.
    pub fn wake_what_rests_on(&mut self, key: K) {
        let resting = self.holds.range((key, 0)..=(key, u32::MAX)).rev().map(|(_, slot)| *slot);
        self.wake_with_dependants(resting.collect());
    }

    /// The box round the pieces that lie on a thing or touch it; `None` if there are none.
    pub fn bounds_of_what_lies_on(&self, key: K) -> Option<Bounds> {
        let touches = |mover: &&Mover<K>| {
            mover
                .obstacles
                .iter()
                .any(|obstacle| obstacle.key == key && obstacle.contact.touching().is_some())
        };
        let resting = self.holds.range((key, 0)..=(key, u32::MAX)).map(|(_, slot)| *slot);
        let slots = resting.chain(self.movers.iter().filter(touches).map(|mover| mover.slot));
        slots.map(|slot| self.bodies[slot].bounds()).reduce(|all, own| all.union(&own)).map(Bounds::from)
    }
}

/// Marks as grounded the pieces that rest on what is fixed, directly or through each other, and on nothing that moves.
fn ground<K>(supports: &[Support<K>], standings: &mut [Standing]) {
    let mut candidates = standings.to_vec();
    loop {
        // Restlessness spreads upwards, and then so does the ground.
        spread(supports, &mut candidates, |support, standings| {
            let is_shaken = support.is_moving_thing
                || (support.bears && standings[support.holder_row as usize] == Standing::Restless);
            is_shaken.then_some(Standing::Restless)
        });
        standings.copy_from_slice(&candidates);
        spread(supports, standings, |support, standings| {
            let suffices = match standings[support.row as usize] {
                Standing::Still => true,
                Standing::Hastened => support.bears,
                Standing::Restless | Standing::Grounded => false,
            };
            (suffices && !support.is_circular && standings[support.holder_row as usize] == Standing::Grounded)
                .then_some(Standing::Grounded)
        });
        // Those that the ground did not reach may bear others, which must then stay awake too.
        let mut is_settled = true;
        for (candidate, standing) in candidates.iter_mut().zip(&*standings) {
            if matches!(standing, Standing::Still | Standing::Hastened) {
                (*candidate, is_settled) = (Standing::Restless, false);
            }
        }
        if is_settled {
            return;
        }
    }
}

/// Gives each support's piece the standing that `rule` finds for it, until none changes.
fn spread<K>(
    supports: &[Support<K>],
    standings: &mut [Standing],
    rule: impl Fn(&Support<K>, &[Standing]) -> Option<Standing>,
) {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for support in supports {
            if let Some(standing) = rule(support, standings) {
                has_changed |= std::mem::replace(&mut standings[support.row as usize], standing) != standing;
            }
        }
    }
}

#[cfg(test)]
mod tests;
