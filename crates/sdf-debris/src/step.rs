//! The order of a step.

use crate::body::Slot;
use crate::collide::{Patch, Terrain};
use crate::constraint::Link;
use crate::contact::SWING_SHARE;
use crate::felt::Felt;
use crate::finishing::{MAX_TURN, pace};
use crate::ground;
use crate::lanes::greater;
use crate::math::V3;
use crate::obstacle::Obstacle;
use crate::pair::Pair;
use crate::solver::Solver;
use crate::squeeze::Passage;
use crate::surroundings::{Key, Surroundings, Threads};

/// A claim is wider than its piece by this share of the piece's radius...
const PADDING: f32 = 0.05;
/// ...and reaches ahead by this many seconds of its flight, or this many metres if that is less.
const FORESIGHT: f32 = 0.04;
const MAX_FORESIGHT: f32 = 0.4;
/// Once in this many steps, a piece that has slowed down gives up the room that it no longer needs.
const TRIM_INTERVAL: u32 = 8;
/// The share of their friction that holds between pieces. Sleepers do not give way and slow pieces are damped, so with
/// all of it a heap of planks ends a fifth taller than in a solver that does neither.
const HEAP_GRIP: f32 = 0.87;
/// The fastest that a piece flies, in m/s.
const MAX_SPEED: f32 = 400.0;

impl<K: Key> Solver<K> {
    /// Moves the pieces that are awake. The things must be where the step leaves them.
    pub fn step(&mut self, surroundings: &impl Surroundings<K>, threads: &impl Threads) {
        self.steps = self.steps.wrapping_add(1);
        self.impacts.clear();
        if self.is_at_rest() {
            return self.things.forget_all();
        }
        self.look_ahead(surroundings);
        self.things.changed.clear();
        self.close_pairs.clear();
        self.drop_old_pairs();
        self.collide_pairs(0, threads);

        // A sleeper that is about to be struck takes part in this very step, or it would stop the striker as a wall does.
        let (movers, pairs) = (self.movers.len(), self.pairs.len());
        self.wake_the_struck();
        self.gather_for_woken(movers, surroundings);
        self.collide_pairs(pairs, threads);

        self.collide_obstacles(threads);
        let felt = self.solve(threads);
        self.finish(&felt, surroundings);
        self.things.moves.clear();
        self.sleep_if_due();
        if self.movers.is_empty() {
            self.things.forget_all();
        }
    }

    /// Gives each mover a claim that holds its coming move, and the obstacles in that.
    fn look_ahead(&mut self, surroundings: &impl Surroundings<K>) {
        let Self { movers, bodies, sweeps, broad_phase, things, timing, steps, .. } = self;
        for mover in movers {
            let (body, sweep) = (&mut bodies[mover.slot], &mut sweeps[mover.slot as usize]);
            body.velocity = body.velocity.capped(MAX_SPEED);
            sweep.travel = body.velocity * timing.step;
            sweep.turning = body.shape.swing((body.spin * timing.step).capped(MAX_TURN));
            body.pace = pace(body.velocity, sweep.turning / timing.step);
            if things.follow(&mut mover.obstacles) {
                mover.regather.get_or_insert(0.0);
            }

            let slack = body.shape.margin + timing.fall + SWING_SHARE * sweep.turning;
            let needed = body.bounds().grown(slack).swept(sweep.travel);
            let claimed = broad_phase.claim(mover.slot).bounds;
            let is_outgrown = mover.age == 0 || !claimed.contains(&needed);
            if is_outgrown || steps.wrapping_add(mover.slot).is_multiple_of(TRIM_INTERVAL) {
                let padding = PADDING * body.shape.radius + SWING_SHARE * sweep.turning;
                let ahead = (body.velocity * FORESIGHT).capped(MAX_FORESIGHT);
                let bounds = needed.grown(padding).swept(ahead);
                if is_outgrown || !bounds.grown(padding + ahead.length()).contains(&claimed) {
                    broad_phase.edit(mover.slot, |claim| claim.bounds = bounds);
                    if !mover.watched.contains(&bounds) {
                        mover.regather.get_or_insert(0.0);
                    }
                }
            }
            if let Some(beyond) = mover.regather.take() {
                let claim = broad_phase.claim(mover.slot);
                let ahead = (body.velocity * FORESIGHT).capped(MAX_FORESIGHT);
                mover.watched = claim.bounds.grown(PADDING * body.shape.radius).swept(ahead);
                let sought = (&mover.watched, beyond, claim.layers);
                things.gather(&mut mover.obstacles, surroundings, sought, body.shape.parts.len());
                Passage::mark(&mover.passages, &mut mover.obstacles);
            }
        }
    }

    fn drop_old_pairs(&mut self) {
        if self.broad_phase.has_changes() {
            let mut place = 0;
            while let Some(Pair { slots: [a, b], .. }) = self.pairs.get(place) {
                if self.broad_phase.keeps(*a, *b) {
                    place += 1;
                } else {
                    self.dormant.keep(self.pairs.swap_remove(place), &self.bodies);
                }
            }
        }
        self.free.append(&mut self.vacated);
    }

    /// Adds the new pairs, and updates all from the `first` on.
    fn collide_pairs(&mut self, first: usize, threads: &impl Threads) {
        let Self { broad_phase, pairs, dormant, close_pairs, bodies, sweeps, timing, .. } = self;
        broad_phase.find_new_pairs(|one, other| {
            Pair::for_each(bodies, sweeps, [one, other], |new| pairs.push(dormant.resume(new, bodies)));
        });
        let known = close_pairs.len();
        // Which pairs are clear cannot be foretold, so they are listed without a branch.
        close_pairs.resize(known + pairs.len() - first, 0);
        let mut count = known;
        for (place, pair) in (0..).zip(&*pairs).skip(first) {
            close_pairs[count] = place;
            count += usize::from(!pair.is_clear(sweeps, timing));
        }
        close_pairs.truncate(count);
        let mut close = Vec::from_iter(picked(pairs, &close_pairs[known..]));
        threads.share(&mut close, |pairs| {
            let mut patch = Patch::default();
            pairs.iter_mut().for_each(|pair| pair.update(bodies, sweeps, timing, &mut patch));
        });
        close_pairs.retain(|&place| pairs[place as usize].contact.manifold.is_some());
    }

    fn wake_the_struck(&mut self) {
        for index in 0..self.close_pairs.len() {
            let pair = &self.pairs[self.close_pairs[index] as usize];
            if let Some(slot) = pair.struck_sleeper(&self.bodies, &self.timing) {
                self.wake(Slot(slot));
            }
        }
    }

    /// Their claims stay as they are, so no pair ends by this.
    fn gather_for_woken(&mut self, first: usize, surroundings: &impl Surroundings<K>) {
        for mover in &mut self.movers[first..] {
            let (claim, hulls) =
                (self.broad_phase.claim(mover.slot), self.bodies[mover.slot].shape.parts.len());
            self.things.gather(&mut mover.obstacles, surroundings, (&claim.bounds, 0.0, claim.layers), hulls);
            (mover.regather, mover.watched) = (None, claim.bounds);
        }
    }

    fn collide_obstacles(&mut self, threads: &impl Threads) {
        let Self { movers, bodies, sweeps, timing, .. } = self;
        threads.share(movers, |movers| {
            let mut terrain = Terrain::default();
            for mover in movers {
                let (body, sweep) = (&bodies[mover.slot], &sweeps[mover.slot as usize]);
                ground::update_all(&mut mover.obstacles, body, sweep, timing, &mut terrain);
                Obstacle::update_all(&mut mover.obstacles, body, sweep, timing, &mut terrain.patch);
            }
        });
        for mover in movers.iter_mut().filter(|mover| !mover.passages.is_empty()) {
            Passage::follow(&mut mover.passages, &mut mover.obstacles, &mut bodies[mover.slot], timing.up);
        }
    }

    /// Solves all contacts, and returns what they did by row.
    fn solve(&mut self, threads: &impl Threads) -> Vec<Felt> {
        let Self { movers, pairs, close_pairs, bodies, dynamics, timing, .. } = self;
        let mut links = Vec::with_capacity(close_pairs.len() + movers.len());
        for pair in picked(pairs, close_pairs) {
            if let Some(manifold) = pair.contact.touching_mut() {
                let (a, b) = (&bodies[pair.slots[0]], &bodies[pair.slots[1]]);
                let friction = HEAP_GRIP * greater(a.material.friction, b.material.friction);
                links.push(Link { manifold, a: Some(a), frame_a: &a.frame, b, surface: V3::ZERO, friction });
            }
        }
        let slots = Vec::from_iter(movers.iter().map(|mover| mover.slot));
        for mover in movers.iter_mut() {
            let (b, first) = (&bodies[mover.slot], links.len());
            let mut others = 0;
            for obstacle in mover.obstacles.iter_mut().filter(|obstacle| !obstacle.is_passed) {
                let Some(middle) = obstacle.contact.touching().map(|manifold| manifold.middle.on_a) else {
                    continue;
                };
                let moved = obstacle
                    .end
                    .map_or(V3::ZERO, |end| end.to_outer(middle) - obstacle.frame.to_outer(middle));
                // Pieces slip off to either side of a pawn. With friction it would drive them before it for ever.
                let is_pawn = obstacle.convex.rounding > 0.0 && obstacle.end.is_some();
                let friction = if is_pawn { 0.0 } else { b.material.friction };
                let manifold = obstacle.contact.touching_mut().expect("it was just seen");
                links.push(Link {
                    manifold,
                    a: None,
                    frame_a: &obstacle.frame,
                    b,
                    surface: moved * (1.0 / timing.step),
                    friction,
                });
                // The level is solved last, and so prevails.
                if !obstacle.key.is_level() {
                    let last = links.len() - 1;
                    links.swap(first + others, last);
                    others += 1;
                }
            }
        }
        dynamics.step(slots.iter().map(|&slot| &bodies[slot]), &mut links, timing, threads);

        Felt::by_row(&links, &dynamics.rows, timing)
    }
}

/// The items at these places, which are in order.
fn picked<'a, T>(items: &'a mut [T], places: &[u32]) -> impl Iterator<Item = &'a mut T> {
    let (mut rest, mut next) = (items.iter_mut(), 0);
    places.iter().map(move |&place| {
        let skipped = place - std::mem::replace(&mut next, place + 1);
        rest.nth(skipped as usize).expect("the places are in range")
    })
}

#[cfg(test)]
mod tests;
