//! The order of a step.

use crate::body::{Body, Impact, Slot};
use crate::collide::Patch;
use crate::constraint::{Link, Row};
use crate::contact::SWING_SHARE;
use crate::crossing;
use crate::lanes::{greater, lesser};
use crate::math::V3;
use crate::obstacle::Obstacle;
use crate::pair::Pair;
use crate::solver::Solver;
use crate::squeeze::{self, CARRIES, Passage};
use crate::surroundings::{Key, Surroundings, Threads};
use crate::timing::Timing;

/// A claim is wider than its piece by this share of the piece's radius...
const PADDING: f32 = 0.05;
/// ...and reaches ahead by this many seconds of its flight, or this many metres if that is less.
const FORESIGHT: f32 = 0.04;
const MAX_FORESIGHT: f32 = 0.4;
/// Once in this many steps, a piece that has slowed down gives up the room that it no longer needs.
const TRIM_INTERVAL: u32 = 8;
/// The most that a piece turns in a step, in radians. Its contacts take its corners to go in straight lines.
const MAX_TURN: f32 = 0.75;
/// The fastest that a piece spins, in rad/s, and flies, in m/s.
const MAX_SPIN: f32 = 45.0;
const MAX_SPEED: f32 = 400.0;
/// A piece that lies on something, and has a [`pace`] under this in m/s, is damped by the second number each second.
/// That stills the swaying of a heap, and is too little motion to be missed.
const CALM_SPEED: f32 = 0.1;
const CALMING: f32 = 20.0;
/// A piece leaves what strikes it at no more than this many times that one's pace, with its own bounce on top, and the
/// second number in m/s besides.
const MAX_GAIN: f32 = 1.25;
const SPARE_SPEED: f32 = 0.25;
/// A contact is an impact when it takes this share of the speed into it. Pieces that fall together touch and lose none.
const STOPPING: f32 = 0.25;

/// What its contacts did to a mover.
#[derive(Clone, Copy, Default)]
struct Felt {
    is_pushed: bool,
    /// The greatest [`pace`] of what pushed it, in m/s.
    pace: f32,
    /// The closing speed of its hardest impact in m/s, or zero; and where that was.
    speed: f32,
    point: V3,
}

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
            self.pairs.retain(|pair| self.broad_phase.keeps(pair.slots[0], pair.slots[1]));
        }
        self.free.append(&mut self.vacated);
    }

    /// Adds the new pairs, and updates all from the `first` on.
    fn collide_pairs(&mut self, first: usize, threads: &impl Threads) {
        let Self { broad_phase, pairs, close_pairs, bodies, sweeps, timing, .. } = self;
        broad_phase.find_new_pairs(|one, other| Pair::add_all(pairs, bodies, sweeps, one, other));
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
            let mut patch = Patch::default();
            for mover in movers {
                Obstacle::update_all(
                    &mut mover.obstacles,
                    &bodies[mover.slot],
                    &sweeps[mover.slot as usize],
                    timing,
                    &mut patch,
                );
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
                let friction = greater(a.material.friction, b.material.friction);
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

        let mut felt = vec![Felt::default(); dynamics.rows.len()];
        for link in links.iter().filter(|link| link.manifold.outcome.pushed) {
            let normal = link.manifold.outcome.normal;
            let speed = link.closing().dot(normal);
            // What comes down on a piece drives it into the ground, and gives it no speed to fly off with.
            let is_from_above = link.a.is_none() && normal.dot(timing.up) < -CARRIES;
            let pace_a =
                link.a.map_or_else(|| if is_from_above { 0.0 } else { link.surface.length() }, |a| a.pace);
            for (body, outward, pace) in [(link.a, -1.0, link.b.pace), (Some(link.b), 1.0, pace_a)] {
                let Some(body) = body else { continue };
                let own = &mut felt[body.row as usize];
                (own.is_pushed, own.pace) = (true, greater(own.pace, pace));
                if speed >= body.impact_speed && speed > own.speed {
                    let change = V3::of_row(dynamics.rows[body.row as usize].velocity) - body.velocity;
                    if outward * change.dot(normal) >= STOPPING * speed {
                        (own.speed, own.point) = (speed, link.frame_a.to_outer(link.manifold.middle.on_a));
                    }
                }
            }
        }
        felt
    }

    /// Gives each mover its new pose and velocity, and sees to what follows from those.
    fn finish(&mut self, felt: &[Felt], surroundings: &impl Surroundings<K>) {
        let mut departed = Vec::new();
        let Self { movers, bodies, sweeps, dynamics, broad_phase, things, timing, impacts, moved, .. } = self;
        for ((mover, row), felt) in movers.iter_mut().zip(&dynamics.rows[1..]).zip(&felt[1..]) {
            let (slot, body) = (mover.slot, &mut bodies[mover.slot]);
            let before = body.velocity;
            let swing = advance(body, row, timing);

            let path = [body.previous, body.frame].map(|frame| frame.to_outer(body.shape.core));
            let claim = broad_phase.claim(slot);
            if !mover.watched.holds(path[1]) {
                // It was knocked farther than it had looked.
                let bounds = claim.bounds.union(&body.bounds());
                things.gather(
                    &mut mover.obstacles,
                    surroundings,
                    (&bounds, 0.0, claim.layers),
                    body.shape.parts.len(),
                );
                Passage::mark(&mover.passages, &mut mover.obstacles);
                mover.watched = bounds;
                broad_phase.edit(slot, |claim| claim.bounds = bounds);
            }
            if !mover.obstacles.is_empty() {
                squeeze::relieve(body, before, &mut mover.obstacles, &mut mover.passages, timing);
            }
            if felt.is_pushed {
                restrain(body, felt.pace, timing);
            }
            if !mover.obstacles.is_empty() {
                crossing::undo(body, &mut mover.obstacles, path, timing.step);
            }
            let sweep = &mut sweeps[slot as usize];
            (sweep.position, sweep.turned) = (body.frame.position, sweep.turned + swing);

            let is_sequel = felt.speed <= std::mem::replace(&mut mover.last_impact, felt.speed);
            if felt.speed > 0.0 {
                let (point, jolt) = (felt.point.into(), (body.velocity - before).length());
                impacts.push(Impact {
                    slot: Slot(slot),
                    point,
                    speed: felt.speed,
                    velocity: before.into(),
                    jolt,
                    is_sequel,
                });
            }
            if mover.youth > 0 {
                mover.youth = if felt.is_pushed { 0 } else { mover.youth - 1 };
                if mover.youth == 0 {
                    broad_phase.edit(slot, |claim| claim.siblings = None);
                }
            }
            if !mover.stays(body, timing) && body.is_leaned_on {
                departed.push(slot);
            }
            if !std::mem::replace(&mut body.is_listed, true) {
                moved.push(slot);
            }
        }
        for slot in departed {
            self.stop_holding(slot);
        }
        // A host that never takes the moves must not make their list grow with each piece that comes and goes.
        if self.moved.len() > 2 * self.bodies.0.len() {
            self.moved.sort_unstable();
            self.moved.dedup();
        }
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

/// Takes a body's move from its row. Returns how far its turn can have moved a corner, in metres.
#[inline(always)]
fn advance(body: &mut Body, row: &Row, timing: &Timing) -> f32 {
    let agility = body.shape.agility;
    let turn = V3::of_row(row.turned).scaled(agility).capped(MAX_TURN);
    body.previous = body.frame;
    body.frame.position += V3::of_row(row.moved);
    body.frame.rotation = body.frame.rotation.turned(turn);
    body.velocity = V3::of_row(row.velocity);
    body.spin = V3::of_row(row.spin).scaled(agility).capped(lesser(MAX_SPIN, MAX_TURN / timing.step));
    body.shape.swing(turn)
}

/// The speed that has about the energy of a piece's motion, in m/s. `swing` is how fast its spin moves its corners.
#[inline(always)]
fn pace(velocity: V3, swing: f32) -> f32 {
    // A rod's points turn with a third of the squared speed of its ends, on average.
    (velocity.square() + swing * swing / 3.0).sqrt()
}

/// Takes from a piece that has been pushed the speed that it should not have. `pusher` is the pace of what did it.
#[inline(always)]
fn restrain(body: &mut Body, pusher: f32, timing: &Timing) {
    // The impulses of a squeeze are far above any weight. When it ends they would throw the pieces as a spring does.
    let given = (MAX_GAIN + body.material.restitution) * pusher;
    let most = greater(body.pace, given) + SPARE_SPEED + 2.0 * timing.fall / timing.step;
    let own = pace(body.velocity, body.shape.swing(body.spin));
    let kept = if own < CALM_SPEED { 1.0 / (1.0 + CALMING * timing.step) } else { lesser(most / own, 1.0) };
    (body.velocity, body.spin) = (body.velocity * kept, body.spin * kept);
}

#[cfg(test)]
mod tests;
