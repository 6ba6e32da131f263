//! All that a solver holds, and what its host can do between steps.

use std::collections::BTreeSet;
use std::ops::{Bound, RangeBounds};

use sdf_core::{Bounds, Pose, Vec3};

use crate::body::{Bodies, Body, Impact, Motion, PieceSpec, Rest, Slot, Sweep};
use crate::broad_phase::{BroadPhase, Claim};
use crate::dormant::Dormant;
use crate::dynamics::Dynamics;
use crate::lanes::greater;
use crate::math::{Aabb, Frame, V3};
use crate::obstacle::Obstacle;
use crate::pair::Pair;
use crate::squeeze::Passage;
use crate::surroundings::Key;
use crate::timing::Timing;
use crate::vicinity::{Move, Things};

/// For at most this many seconds the pieces of one group ignore each other.
const YOUTH: f32 = 8.0 / 60.0;

/// Pieces among things that are named by `K`. A clone goes on exactly as the original does.
#[derive(Clone)]
pub struct Solver<K> {
    pub(crate) timing: Timing,
    pub(crate) steps: u32,
    last_serial: u32,
    pub(crate) bodies: Bodies,
    /// By slot.
    pub(crate) sweeps: Vec<Sweep>,
    /// The pieces that are awake.
    pub(crate) movers: Vec<Mover<K>>,
    /// By slot, what holds up each piece that is not.
    pub(crate) holders: Vec<Vec<Holder<K>>>,
    /// The same by thing, for those that things hold up.
    pub(crate) holds: BTreeSet<(K, u32)>,
    pub(crate) free: Vec<u32>,
    /// Slots that pairs may still name.
    pub(crate) vacated: Vec<u32>,
    pub(crate) broad_phase: BroadPhase,
    pub(crate) pairs: Vec<Pair>,
    /// The places of those that the last step could not pass over as clear.
    pub(crate) close_pairs: Vec<u32>,
    pub(crate) dormant: Dormant,
    pub(crate) things: Things<K>,
    pub(crate) dynamics: Dynamics,
    pub(crate) moved: Vec<u32>,
    pub(crate) impacts: Vec<Impact>,
    pub(crate) thawed: Vec<Slot>,
}

/// What only a piece that is awake needs.
#[derive(Clone)]
pub(crate) struct Mover<K> {
    pub(crate) slot: u32,
    pub(crate) obstacles: Vec<Obstacle<K>>,
    /// Where those were looked for.
    pub(crate) watched: Aabb,
    /// Set if they must be gathered anew, to how much farther off in metres.
    pub(crate) regather: Option<f32>,
    pub(crate) passages: Vec<Passage<K>>,
    /// Steps left in which it ignores its group.
    pub(crate) youth: u32,
    /// Steps for which it has stayed near its anchor.
    pub(crate) still: u32,
    /// The speed of its impact in the last step, in m/s, or zero.
    pub(crate) last_impact: f32,
    /// Steps since it woke.
    pub(crate) age: u32,
}

/// Something that pushes on a sleeper from below or from the side.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder<K> {
    Thing(K),
    Piece(u32),
}

impl<K: Key> Solver<K> {
    /// An empty solver. `gravity` is in m/s² and `step` in seconds.
    pub fn new(gravity: &Vec3, step: f32) -> Self {
        Self {
            timing: Timing::new((*gravity).into(), step),
            steps: 0,
            last_serial: 0,
            bodies: Bodies::default(),
            sweeps: Vec::new(),
            movers: Vec::new(),
            holders: Vec::new(),
            holds: BTreeSet::new(),
            free: Vec::new(),
            vacated: Vec::new(),
            broad_phase: BroadPhase::default(),
            pairs: Vec::new(),
            close_pairs: Vec::new(),
            dormant: Dormant::default(),
            things: Things::new(),
            dynamics: Dynamics::default(),
            moved: Vec::new(),
            impacts: Vec::new(),
            thawed: Vec::new(),
        }
    }

    /// Adds a piece, awake. Its numbers must be finite.
    pub fn add(&mut self, spec: PieceSpec) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.bodies.0.push(None);
            self.sweeps.push(Sweep::default());
            self.holders.push(Vec::new());
            self.bodies.0.len() as u32 - 1
        });
        let claim = Claim { layers: spec.layers, siblings: Some(spec.group), is_alone: false, ..Claim::NONE };
        let body = Body::new(spec, self.next_serial());
        // Its first step finds what it needs to claim. Until then, the sphere round it is quicker to find.
        let bounds = Aabb::of([body.frame.position]).grown(body.shape.radius);
        self.sweeps[slot as usize] = Sweep { position: body.frame.position, ..Sweep::default() };
        self.bodies.0[slot as usize] = Some(body);
        self.broad_phase.edit(slot, |own| *own = Claim { bounds, ..claim });
        self.start_moving(slot).youth = self.timing.steps(YOUTH);
        Slot(slot)
    }

    fn next_serial(&mut self) -> u32 {
        self.last_serial = self.last_serial.wrapping_add(1);
        self.last_serial
    }

    pub(crate) fn start_moving(&mut self, slot: u32) -> &mut Mover<K> {
        let body = &mut self.bodies[slot];
        (body.rest, body.row) = (Rest::Awake, self.movers.len() as u32 + 1);
        self.broad_phase.edit(slot, |claim| claim.is_awake = true);
        self.movers.push(Mover {
            slot,
            obstacles: Vec::new(),
            watched: Aabb::EMPTY,
            regather: Some(0.0),
            passages: Vec::new(),
            youth: 0,
            still: 0,
            last_impact: 0.0,
            age: 0,
        });
        self.movers.last_mut().expect("one was just added")
    }

    pub(crate) fn stop_moving(&mut self, slot: u32) {
        let place = std::mem::take(&mut self.bodies[slot].row) as usize - 1;
        self.movers.swap_remove(place);
        if let Some(last) = self.movers.get(place) {
            self.bodies[last.slot].row = place as u32 + 1;
        }
    }

    fn mover_mut(&mut self, slot: u32) -> Option<&mut Mover<K>> {
        let place = self.bodies[slot].row.checked_sub(1)?;
        Some(&mut self.movers[place as usize])
    }

    /// Removes pieces, and wakes those that they held up.
    pub fn remove(&mut self, slots: &[Slot]) {
        let mut vacancies = Vec::new();
        for &Slot(slot) in slots {
            if self.bodies[slot].rest == Rest::Awake {
                self.stop_moving(slot);
            }
            self.let_go(slot);
            self.dormant.forget(slot);
            if self.bodies[slot].is_leaned_on {
                vacancies.push((slot, self.broad_phase.claim(slot).bounds));
            }
            self.broad_phase.edit(slot, |claim| *claim = Claim::NONE);
            self.bodies.0[slot as usize] = None;
            self.vacated.push(slot);
        }
        // Only now, so that pieces that go together do not wake each other first.
        for (slot, bounds) in vacancies {
            self.wake_with_dependants(self.dependants(slot, &bounds));
        }
        if self.movers.is_empty() {
            self.things.forget_all();
        }
        let is_there = |slot: &Slot| self.bodies.0[slot.index()].is_some();
        self.thawed.retain(is_there);
    }

    /// The unit vector against gravity; +Y without gravity.
    pub fn up(&self) -> Vec3 {
        self.timing.up.into()
    }

    /// Where a piece is and how it moves.
    pub fn motion(&self, Slot(slot): Slot) -> Motion {
        let body = &self.bodies[slot];
        let spin = body.frame.rotation.rotate(body.spin);
        Motion { pose: body.pose(body.frame), velocity: body.velocity.into(), spin: spin.into() }
    }

    /// Where its centre of mass is.
    #[inline]
    pub fn position(&self, Slot(slot): Slot) -> Vec3 {
        self.bodies[slot].frame.position.into()
    }

    /// In m/s.
    #[inline]
    pub fn speed(&self, Slot(slot): Slot) -> f32 {
        self.bodies[slot].velocity.length()
    }

    /// Whether it is simulated.
    #[inline]
    pub fn rest(&self, Slot(slot): Slot) -> Rest {
        self.bodies[slot].rest
    }

    /// Each two pieces that the last step left in each other, if either was awake, and how deep in metres. The larger
    /// comes first.
    pub fn overlaps(&self) -> impl Iterator<Item = ([Slot; 2], f32)> + '_ {
        let pairs = self.close_pairs.iter().map(|&place| &self.pairs[place as usize]);
        let pairs =
            pairs.filter(|pair| pair.slots.iter().all(|&slot| self.bodies.0[slot as usize].is_some()));
        pairs
            .filter_map(|pair| Some((pair.slots.map(Slot), -pair.contact.touching()?.outcome.gap)))
            .filter(|(_, depth)| *depth > 0.0)
    }

    /// The pieces that are awake.
    pub fn awake(&self) -> impl ExactSizeIterator<Item = Slot> + '_ {
        self.movers.iter().map(|mover| Slot(mover.slot))
    }

    /// The pieces whose boxes overlap `bounds`, in order.
    pub fn near(&self, bounds: &Bounds) -> Vec<Slot> {
        let (bounds, mut near) = (Aabb::from(*bounds), Vec::new());
        self.broad_phase.for_each_near(&bounds, |slot| {
            if self.bodies[slot].bounds().overlaps(&bounds) {
                near.push(Slot(slot));
            }
        });
        near.sort_unstable();
        near
    }

    /// Wakes a piece, and changes its velocity by `change` m/s.
    pub fn accelerate(&mut self, Slot(slot): Slot, change: &Vec3) {
        self.wake(Slot(slot));
        self.bodies[slot].velocity += (*change).into();
    }

    /// Whether a piece passes through other pieces.
    #[inline]
    pub fn is_alone(&self, Slot(slot): Slot) -> bool {
        self.broad_phase.claim(slot).is_alone
    }

    /// Changes that, and wakes it.
    pub fn set_alone(&mut self, Slot(slot): Slot, is_alone: bool) {
        self.wake(Slot(slot));
        self.broad_phase.edit(slot, |claim| claim.is_alone = is_alone);
        // It may lie inside another, which takes a moment to show.
        let mover = self.mover_mut(slot).expect("it was woken");
        (mover.still, mover.age) = (0, 0);
        if is_alone {
            self.stop_holding(slot);
            // It wakes with no pairs, so those that it slept with would else come back much later.
            self.dormant.forget(slot);
            self.bodies[slot].serial = self.next_serial();
        }
    }

    /// Changes the slowest [`Impact`] that is reported for a piece, in m/s.
    pub fn set_impact_speed(&mut self, Slot(slot): Slot, speed: Option<f32>) {
        self.bodies[slot].impact_speed = speed.unwrap_or(f32::INFINITY);
    }

    /// Lets a new piece go through a thing that it would jam in, until it is out.
    pub fn let_through(&mut self, Slot(slot): Slot, key: K) {
        let passage = Passage::from_the_start(key, &self.timing);
        if let Some(mover) = self.mover_mut(slot) {
            mover.passages.push(passage);
        }
    }

    /// Tells it that a thing goes from `start` to `end` in the coming step, and then fills `bounds`.
    ///
    /// What the thing held up wakes. Returns how far any point of it goes, in metres.
    pub fn move_thing(&mut self, key: K, [start, end]: [&Pose; 2], bounds: &Bounds) -> f32 {
        self.wake_what_rests_on(key);
        let (start, end) = (Frame::from(*start), Frame::from(*end));
        let travel = |corner: Vec3| (start.to_outer(end.to_inner(corner.into())) - V3::from(corner)).length();
        let stride = bounds.corners().into_iter().map(travel).fold(0.0, greater);
        self.things.moves.insert(key, Move { start, end });
        // A thin door can go past a piece in one step, so the piece must look that far for it.
        self.regather_near(&Aabb::from(*bounds).grown(stride), stride);
        stride
    }

    /// Tells it that a thing has appeared, gone, jumped or changed shape. It now fills `bounds`, if it is there.
    ///
    /// What the thing held up sleeps on, unless [`Solver::wake_what_rests_on`] is called too.
    pub fn change_thing(&mut self, key: K, bounds: Option<&Bounds>) {
        if self.movers.is_empty() {
            return self.things.forget_all();
        }
        self.things.forget(key);
        self.things.changed.insert(key);
        if let Some(bounds) = bounds {
            self.regather_near(&(*bounds).into(), 0.0);
        }
    }

    /// Tells it that things may have appeared anywhere, or changed where no piece was near them.
    pub fn look_round_again(&mut self) {
        self.things.forget_parts();
        for mover in &mut self.movers {
            mover.regather.get_or_insert(0.0);
        }
    }

    fn regather_near(&mut self, bounds: &Aabb, beyond: f32) {
        if self.movers.is_empty() {
            return;
        }
        let Self { broad_phase, bodies, movers, .. } = self;
        broad_phase.for_each_near(bounds, |slot| {
            if let Some(place) = bodies[slot].row.checked_sub(1) {
                let regather = &mut movers[place as usize].regather;
                *regather = Some(greater(beyond, regather.unwrap_or(0.0)));
            }
        });
    }

    /// Those things in a range that a piece rests on, or that are near one that is awake.
    pub fn things(&self, keys: impl RangeBounds<K>) -> BTreeSet<K> {
        let near = self.movers.iter().flat_map(|mover| &mover.obstacles).map(|obstacle| obstacle.key);
        let start = keys.start_bound().map(|&key| (key, 0));
        let holding = self.holds.range((start, Bound::Unbounded)).map(|(key, _)| *key);
        let mut things = BTreeSet::new();
        // Most come many times over, which collecting them would sort.
        for key in near.filter(|key| keys.contains(key)).chain(holding.take_while(|key| keys.contains(key))) {
            things.insert(key);
        }
        things
    }

    /// Whether a step has nothing to do.
    pub fn is_at_rest(&self) -> bool {
        self.movers.is_empty() && !self.broad_phase.has_changes()
    }

    /// The impacts of the last step, at most one for each piece.
    pub fn impacts(&self) -> &[Impact] {
        &self.impacts
    }

    /// Takes the frozen pieces that have woken since the last call.
    pub fn take_thawed(&mut self) -> Vec<Slot> {
        std::mem::take(&mut self.thawed)
    }

    /// Takes the pieces that have moved or stopped since the last call, each with its poses before and after its last step.
    pub fn take_moves(&mut self, mut take: impl FnMut(Slot, Pose, Pose)) {
        for slot in self.moved.drain(..) {
            if let Some(body) = self.bodies.0[slot as usize].as_mut().filter(|body| body.is_listed) {
                body.is_listed = false;
                take(Slot(slot), body.pose(body.previous), body.pose(body.frame));
            }
        }
    }

    /// At least as many as [`Solver::take_moves`] would give.
    pub fn move_count(&self) -> usize {
        self.moved.len()
    }
}
