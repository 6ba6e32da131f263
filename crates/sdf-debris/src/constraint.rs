//! Four contacts, solved at once as soft constraints with central friction.
//!
//! A body's spin is kept about its principal axes and times the square root of its inertia. In that space one vector
//! serves both to read a point's speed and to apply an impulse there, and no inertia tensor is ever turned.

use crate::body::Body;
use crate::collide::{Anchors, MAX_POINTS, Manifold, Outcome};
use crate::lanes::{LANES, Lanes, greater};
use crate::math::{Frame, Quat, V3, Wide};
use crate::softness::Softness;

/// Overlap up to this many metres is left alone, so that a resting contact does not come and go.
const SLOP: f32 = 2.5e-4;
/// How fast overlapping pieces are eased apart at most, in m/s.
const SEPARATION_SPEED: f32 = 0.7;
/// A slower impact than this does not bounce, in m/s, or a piece would never come to rest.
const BOUNCING_SPEED: f32 = 1.0;
/// Points that began the step within this many metres of the lowest share its bounce, in so many rounds.
const LANDS_TOGETHER: f32 = 0.005;
const BOUNCING_ROUNDS: usize = 4;

/// How a body moves during a step. Each vector fills the first three lanes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Row {
    pub(crate) velocity: Lanes,
    pub(crate) spin: Lanes,
    /// The sums of those two over the substeps so far, each times its length.
    pub(crate) moved: Lanes,
    pub(crate) turned: Lanes,
}

/// One contact to solve.
pub(crate) struct Link<'a> {
    pub(crate) manifold: &'a mut Manifold,
    /// `None` if the first side is a thing.
    pub(crate) a: Option<&'a Body>,
    pub(crate) frame_a: &'a Frame,
    pub(crate) b: &'a Body,
    /// The velocity of a thing's surface, in m/s.
    pub(crate) surface: V3,
    pub(crate) friction: f32,
}

/// What an impulse along one direction does to the spin of each side.
#[derive(Clone, Copy, Default)]
struct Arms {
    a: Wide,
    b: Wide,
}

#[derive(Clone, Copy, Default)]
struct Point {
    arms: Arms,
    /// The impulse that changes the closing speed by 1 m/s; zero in a lane that has no such point.
    mass: Lanes,
    /// As the step begins, in metres.
    gap: Lanes,
    impulse: Lanes,
}

/// No moving body is in two of its lanes. In the methods, `TWO` says whether the first sides are pieces too.
#[derive(Clone, Default)]
pub(crate) struct Batch {
    /// Its links, of which the first fills the lanes that are not `used`.
    pub(crate) links: [u32; LANES],
    pub(crate) used: usize,
    rows: [[u32; LANES]; 2],
    inverse_masses: [Lanes; 2],
    normal: Wide,
    count: usize,
    points: [Point; MAX_POINTS],
    tangents: [Wide; 2],
    /// Along the two tangents, and about the normal.
    friction_arms: [Arms; 3],
    friction_impulses: [Lanes; 3],
    sliding_mass: Lanes,
    twisting_mass: Lanes,
    friction: Lanes,
    spread: Lanes,
    /// The speed of a thing's surface along the normal and the two tangents, in m/s.
    surface: [Lanes; 3],
    /// The speed at which each lane is to part after a bounce, in m/s.
    rebound: Lanes,
    /// Whether no lane has pushed in this substep so far, so that there is nothing to apply.
    is_idle: bool,
    /// The greatest sum of its impulses so far.
    hardest: Lanes,
    /// The least gap in the last pass, in metres.
    least_gap: Lanes,
}

/// The velocities and spins of the two sides of four contacts.
struct Sides {
    velocities: [Wide; 2],
    spins: [Wide; 2],
}

impl Sides {
    #[inline(always)]
    fn gather<const TWO: bool>(
        rows: &[Row],
        of: &[[u32; LANES]; 2],
        pick: impl Fn(&Row) -> [Lanes; 2],
    ) -> Self {
        let side = |of: [u32; LANES]| {
            let [p, q, r, s] =
                [&rows[of[0] as usize], &rows[of[1] as usize], &rows[of[2] as usize], &rows[of[3] as usize]];
            let (p, q, r, s) = (pick(p), pick(q), pick(r), pick(s));
            (Wide::of_rows([p[0], q[0], r[0], s[0]]).0, Wide::of_rows([p[1], q[1], r[1], s[1]]).0)
        };
        let (a, b) = (if TWO { side(of[0]) } else { Default::default() }, side(of[1]));
        Self { velocities: [a.0, b.0], spins: [a.1, b.1] }
    }

    #[inline(always)]
    fn moving<const TWO: bool>(rows: &[Row], of: &[[u32; LANES]; 2]) -> Self {
        Self::gather::<TWO>(rows, of, |row| [row.velocity, row.spin])
    }

    /// What is fixed has no mass to be moved by, so its row gets its zeros back.
    #[inline(always)]
    fn scatter<const TWO: bool>(&self, rows: &mut [Row], of: &[[u32; LANES]; 2]) {
        for side in usize::from(!TWO)..2 {
            let (velocities, spins) =
                (self.velocities[side].rows(Lanes::ZERO), self.spins[side].rows(Lanes::ZERO));
            for lane in 0..LANES {
                let row = &mut rows[of[side][lane] as usize];
                (row.velocity, row.spin) = (velocities[lane], spins[lane]);
            }
        }
    }

    /// Of the second side's centre against the first's.
    #[inline(always)]
    fn relative<const TWO: bool>(&self) -> Wide {
        if TWO { self.velocities[1] - self.velocities[0] } else { self.velocities[1] }
    }

    /// What their spins add to that at a point, along one direction.
    #[inline(always)]
    fn spinning<const TWO: bool>(&self, arms: &Arms) -> Lanes {
        if TWO { arms.b.dot(self.spins[1]) - arms.a.dot(self.spins[0]) } else { arms.b.dot(self.spins[1]) }
    }

    #[inline(always)]
    fn turn<const TWO: bool>(&mut self, arms: &Arms, impulse: Lanes) {
        self.spins[1] += arms.b * impulse;
        if TWO {
            self.spins[0] -= arms.a * impulse;
        }
    }

    #[inline(always)]
    fn push<const TWO: bool>(&mut self, impulse: Wide, inverse_masses: &[Lanes; 2]) {
        self.velocities[1] += impulse * inverse_masses[1];
        if TWO {
            self.velocities[0] -= impulse * inverse_masses[0];
        }
    }
}

impl Batch {
    /// Works out all that stays the same through the step.
    pub(crate) fn prepare<const TWO: bool>(&mut self, all: &[Link]) {
        // A lane that is not used gets no mass, and the row of what is fixed.
        let links: [&Link; LANES] = self.links.map(|link| &all[link as usize]);
        let is_used = Lanes::splat(self.used as f32).above(Lanes::new([0.0, 1.0, 2.0, 3.0]));
        macro_rules! vectors {
            (|$link:ident| $row:expr) => {{
                let row = |$link: &Link| $row;
                Wide::of_rows([row(links[0]), row(links[1]), row(links[2]), row(links[3])])
            }};
        }
        let response = |body: Option<&Body>| match body {
            Some(body) if body.row > 0 => body.shape.agility.with(body.shape.inverse_mass),
            _ => Lanes::ZERO,
        };
        let used = |(agility, inverse_mass): (Wide, Lanes)| {
            (agility.map(|part| is_used.select(part, Lanes::ZERO)), is_used.select(inverse_mass, Lanes::ZERO))
        };
        let (agility_a, inverse_a) =
            if TWO { used(vectors!(|link| response(link.a))) } else { Default::default() };
        let (agility_b, inverse_b) = used(vectors!(|link| response(Some(link.b))));
        self.inverse_masses = [inverse_a, inverse_b];
        for (lane, link) in links.iter().enumerate() {
            let rows = if lane < self.used { [link.a.map_or(0, |a| a.row), link.b.row] } else { [0, 0] };
            (self.rows[0][lane], self.rows[1][lane]) = (rows[0], rows[1]);
        }

        // The anchors are in each body's own space, so it is the directions that are turned.
        let turn = |(axis, real): (Wide, Lanes)| Quat { axis, real };
        let turn_a = turn(vectors!(|link| link.frame_a.rotation.axis.with(link.frame_a.rotation.real)));
        let unturn_b =
            turn(vectors!(|link| link.b.frame.rotation.axis.with(link.b.frame.rotation.real))).inverse();
        let (normal_a, spread) = vectors!(|link| link.manifold.normal.with(link.manifold.spread));
        let (tangent_a, friction) = vectors!(|link| link.manifold.tangent.with(link.friction));
        let (normal, tangent) = (turn_a.rotate(normal_a), turn_a.rotate(tangent_a));
        let (normal_b, tangent_b) = (unturn_b.rotate(normal), unturn_b.rotate(tangent));
        (self.normal, self.tangents) = (normal, [tangent, normal.cross(tangent)]);
        (self.spread, self.friction) = (spread, friction);

        let arms = |on_a: Wide, on_b: Wide, along_a: Wide, along_b: Wide| Arms {
            a: if TWO { on_a.cross(along_a).scaled(agility_a) } else { Wide::default() },
            b: on_b.cross(along_b).scaled(agility_b),
        };
        let turning = |arms: &Arms| if TWO { arms.a.square() + arms.b.square() } else { arms.b.square() };
        let inverse_mass = inverse_a + inverse_b;
        let inverted = |amount: Lanes| is_used.select(Lanes::ONE / amount, Lanes::ZERO);
        let (offset, counts) =
            vectors!(|link| (link.b.frame.position - link.frame_a.position).with(link.manifold.count as f32));
        self.count = counts.greatest() as usize;
        let pushes = Lanes::transpose(links.map(|link| Lanes::new(link.manifold.pushes)));
        let between_origins = offset.dot(normal);
        let anchors = |of: &dyn Fn(&Manifold) -> &Anchors| {
            let own = links.map(|link| of(link.manifold));
            (
                Wide::of_rows(own.map(|own| own.on_a.with(0.0))).0,
                Wide::of_rows(own.map(|own| own.on_b.with(0.0))).0,
            )
        };
        for (index, point) in self.points[..self.count].iter_mut().enumerate() {
            let exists = counts.above(Lanes::splat(index as f32)) & is_used;
            let (on_a, on_b) = anchors(&|manifold| &manifold.points[index]);
            point.arms = arms(on_a, on_b, normal_a, normal_b);
            point.mass = exists.select(Lanes::ONE / (inverse_mass + turning(&point.arms)), Lanes::ZERO);
            point.gap =
                exists.select(between_origins - on_a.dot(normal_a) + on_b.dot(normal_b), Lanes::splat(1.0e6));
            point.impulse = exists.select(pushes[index], Lanes::ZERO);
        }

        let (on_a, on_b) = anchors(&|manifold| &manifold.middle);
        self.friction_arms = [
            arms(on_a, on_b, tangent_a, tangent_b),
            arms(on_a, on_b, normal_a.cross(tangent_a), normal_b.cross(tangent_b)),
            Arms { a: normal_a.scaled(agility_a), b: normal_b.scaled(agility_b) },
        ];
        // One mass for both tangents keeps friction against the way that the piece slides.
        self.sliding_mass =
            inverted(inverse_mass + turning(&self.friction_arms[0]).max(turning(&self.friction_arms[1])));
        self.twisting_mass = inverted(turning(&self.friction_arms[2]));
        let (drag, restitution) = vectors!(|link| {
            let [along, across, twist] = link.manifold.friction;
            Lanes::new([
                along,
                across,
                twist,
                greater(link.b.material.restitution, link.a.map_or(0.0, |a| a.material.restitution)),
            ])
        });
        self.friction_impulses = [drag.x, drag.y, drag.z];
        if !TWO {
            let (surface, _) = vectors!(|link| link.surface.with(0.0));
            self.surface =
                [surface.dot(normal), surface.dot(self.tangents[0]), surface.dot(self.tangents[1])];
        }
        (self.hardest, self.rebound) = (Lanes::ZERO, Lanes::ZERO);
        if restitution.greatest() > 0.0 {
            let closing = vectors!(|link| link.closing().with(0.0)).0.dot(normal);
            self.rebound =
                closing.above(Lanes::splat(BOUNCING_SPEED)).select(closing * restitution, Lanes::ZERO);
        }
    }

    /// The sum of the points' impulses.
    #[inline(always)]
    fn total(&self) -> Lanes {
        self.points[..self.count].iter().fold(Lanes::ZERO, |sum, point| sum + point.impulse)
    }

    /// Applies the impulses that the last substep ended with, as the first guess at this one's.
    #[inline]
    pub(crate) fn warm_start<const TWO: bool>(&mut self, rows: &mut [Row]) {
        let total = self.total();
        self.is_idle = total.above(Lanes::ZERO).bits() == 0;
        if self.is_idle {
            self.friction_impulses = [Lanes::ZERO; 3];
            return;
        }
        let mut sides = Sides::moving::<TWO>(rows, &self.rows);
        for point in &self.points[..self.count] {
            sides.turn::<TWO>(&point.arms, point.impulse);
        }
        for (arms, impulse) in self.friction_arms.iter().zip(self.friction_impulses) {
            sides.turn::<TWO>(arms, impulse);
        }
        let drag =
            self.tangents[0] * self.friction_impulses[0] + self.tangents[1] * self.friction_impulses[1];
        sides.push::<TWO>(self.normal * total + drag, &self.inverse_masses);
        sides.scatter::<TWO>(rows, &self.rows);
    }

    /// One pass, `elapsed` seconds into the step. A gap may be closed within the `substep` that follows.
    #[inline]
    pub(crate) fn solve<const TWO: bool>(
        &mut self,
        rows: &mut [Row],
        softness: &Softness,
        elapsed: f32,
        substep: f32,
    ) {
        // A rigid pass leaves alone a piece that is yet to arrive. It may wake what it strikes, which needs its whole speed.
        let is_rigid = softness.recovery == 0.0;
        let acts = if is_rigid { self.total() } else { Lanes::ONE }.above(Lanes::ZERO);
        if acts.bits() == 0 {
            return;
        }
        let mut sides = Sides::moving::<TWO>(rows, &self.rows);
        let moves = Sides::gather::<TWO>(rows, &self.rows, |row| [row.moved, row.turned]);
        let (mut parted, mut parting) =
            (self.normal.dot(moves.relative::<TWO>()), self.normal.dot(sides.relative::<TWO>()));
        if !TWO {
            parted = parted - self.surface[0] * Lanes::splat(elapsed);
            parting = parting - self.surface[0];
        }
        let inverse_mass = self.inverse_masses[0] + self.inverse_masses[1];
        let (mut added, mut least_gap) = (Lanes::ZERO, Lanes::splat(f32::MAX));
        // One round leaves a slab that lands flat with a spin, and a corner in the floor. Between pieces that is not seen.
        let rounds = if TWO || is_rigid || self.count == 1 { 1 } else { 2 };
        for index in (0..rounds).flat_map(|_| 0..self.count) {
            let point = &mut self.points[index];
            let gap = point.gap + parted + moves.spinning::<TWO>(&point.arms);
            least_gap = least_gap.min(gap);
            let gap = gap + Lanes::splat(SLOP);
            // A point that does not touch yet may close its gap and no more. One that overlaps is a spring.
            let is_open = gap.above(Lanes::ZERO);
            let pushing = (gap * Lanes::splat(softness.recovery)).max(Lanes::splat(-SEPARATION_SPEED));
            let bias = is_open.select(gap * Lanes::splat(1.0 / substep), pushing);
            let mass = point.mass * is_open.select(Lanes::ONE, Lanes::splat(softness.mass_scale));
            let kept = point.impulse * is_open.select(Lanes::ONE, Lanes::splat(1.0 - softness.impulse_scale));
            let impulse =
                (kept - mass * (parting + bias + sides.spinning::<TWO>(&point.arms))).max(Lanes::ZERO);
            let impulse = acts.select(impulse, Lanes::ZERO);
            let change = impulse - point.impulse;
            point.impulse = impulse;
            sides.turn::<TWO>(&point.arms, change);
            parting = parting + change * inverse_mass;
            added = added + change;
        }
        let total = self.total();
        (self.hardest, self.least_gap) = (self.hardest.max(total), least_gap);
        self.is_idle &= total.above(Lanes::ZERO).bits() == 0;
        if self.is_idle {
            return;
        }
        let drag = self.rub::<TWO>(&mut sides, self.friction * total);
        sides.push::<TWO>(self.normal * added + drag, &self.inverse_masses);
        sides.scatter::<TWO>(rows, &self.rows);
    }

    /// Friction, of up to the impulse `limit`. It changes the spins, and returns the impulse that the velocities are due.
    #[inline(always)]
    fn rub<const TWO: bool>(&mut self, sides: &mut Sides, limit: Lanes) -> Wide {
        let ([along, across, twist], old) = (&self.friction_arms, self.friction_impulses);
        let relative = sides.relative::<TWO>();
        let stopping = |index: usize, arms: &Arms| {
            let speed = self.tangents[index].dot(relative) + sides.spinning::<TWO>(arms);
            old[index] - self.sliding_mass * if TWO { speed } else { speed - self.surface[index + 1] }
        };
        let (first, second) = (stopping(0, along), stopping(1, across));
        let square = first * first + second * second;
        let share = square.above(limit * limit).select(limit / square.sqrt(), Lanes::ONE);
        let (first, second) = (first * share, second * share);
        sides.turn::<TWO>(along, first - old[0]);
        sides.turn::<TWO>(across, second - old[1]);

        let most = limit * self.spread;
        let third = (old[2] - self.twisting_mass * sides.spinning::<TWO>(twist)).max(-most).min(most);
        sides.turn::<TWO>(twist, third - old[2]);
        self.friction_impulses = [first, second, third];
        self.tangents[0] * (first - old[0]) + self.tangents[1] * (second - old[1])
    }

    /// Makes the contacts that have stopped an impact part at their speed of rebound.
    #[inline]
    pub(crate) fn bounce<const TWO: bool>(&self, rows: &mut [Row]) {
        let bounces = self.rebound.above(Lanes::ZERO) & self.hardest.above(Lanes::ZERO);
        if bounces.bits() == 0 {
            return;
        }
        let mut sides = Sides::moving::<TWO>(rows, &self.rows);
        let mut parting =
            self.normal.dot(sides.relative::<TWO>()) - if TWO { Lanes::ZERO } else { self.surface[0] };
        let (mut given, mut total) = ([Lanes::ZERO; MAX_POINTS], Lanes::ZERO);
        let lowest =
            self.points[..self.count].iter().map(|point| point.gap).fold(Lanes::splat(f32::MAX), Lanes::min);
        for _ in 0..BOUNCING_ROUNDS {
            for (point, given) in self.points[..self.count].iter().zip(&mut given) {
                let lacking = self.rebound - parting - sides.spinning::<TWO>(&point.arms);
                let touches = bounces & point.gap.at_most(lowest + Lanes::splat(LANDS_TOGETHER));
                let change = touches.select((point.mass * lacking).max(-*given), Lanes::ZERO);
                sides.turn::<TWO>(&point.arms, change);
                parting = parting + change * (self.inverse_masses[0] + self.inverse_masses[1]);
                (*given, total) = (*given + change, total + change);
            }
        }
        sides.push::<TWO>(self.normal * total, &self.inverse_masses);
        sides.scatter::<TWO>(rows, &self.rows);
    }

    /// Gives the manifolds their impulses and outcomes.
    #[inline]
    pub(crate) fn store(&self, links: &mut [Link]) {
        let impulse =
            |index: usize| if index < self.count { self.points[index].impulse } else { Lanes::ZERO };
        let pushes = Lanes::transpose([impulse(0), impulse(1), impulse(2), impulse(3)]);
        let [along, across, twist] = self.friction_impulses;
        let (drags, normals) =
            (Lanes::transpose([along, across, twist, self.hardest]), self.normal.rows(self.least_gap));
        for lane in 0..self.used {
            let manifold = &mut *links[self.links[lane] as usize].manifold;
            let [along, across, twist, hardest] = drags[lane].to_array();
            (manifold.pushes, manifold.friction) = (pushes[lane].to_array(), [along, across, twist]);
            manifold.outcome = Outcome {
                normal: V3::of_row(normals[lane]),
                gap: normals[lane].to_array()[3],
                pushed: hardest > 0.0,
            };
        }
    }
}

impl Link<'_> {
    /// The velocity of the first side against the second as the step began, in m/s.
    #[inline(always)]
    pub(crate) fn closing(&self) -> V3 {
        self.a.map_or(self.surface, |a| a.velocity) - self.b.velocity
    }
}
