//! Moves the pieces through one step, in substeps, under gravity and their contacts.

use crate::body::Body;
use crate::collide::MAX_POINTS;
use crate::constraint::{Batch, Link, Row};
use crate::lanes::{LANES, Lanes};
use crate::softness::Softness;
use crate::surroundings::Threads;
use crate::timing::Timing;

/// The stiffness of a contact between pieces, in Hz, and its damping ratio. Pieces that overlap so part without a bounce.
const FREQUENCY: f32 = 60.0;
const DAMPING: f32 = 10.0;
/// Things are stiffer, so that a heap does not press its lowest pieces into the floor.
const THING_FREQUENCY: f32 = 90.0;
/// Contacts of one colour share no moving piece. A piece with more contacts than this has the rest solved one by one.
const COLOURS: usize = u32::BITS as usize;

/// It holds nothing from one step to the next but its memory.
#[derive(Default)]
pub(crate) struct Dynamics {
    /// The first is that of all that is fixed, and the rest are the movers' in order.
    pub(crate) rows: Vec<Row>,
    /// For each mover, the shares of its velocity and its spin that damping leaves in a substep.
    kept: Vec<[f32; 2]>,
    /// Those between pieces, and then those with things. Only the first `count` are in use.
    batches: Vec<Batch>,
    count: usize,
    /// Links by their colour, then by whether they pushed last time, and then by their number of points. So the lanes
    /// of a batch have the same work, and many batches have next to none.
    colours: Vec<[Vec<u32>; 2 * MAX_POINTS]>,
    /// For each row, the colours that it is in.
    taken: Vec<u32>,
}

impl Clone for Dynamics {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Dynamics {
    /// Leaves the outcome in the rows and the manifolds.
    ///
    /// The links between pieces come first. The rest are in the order of their pieces, and for each piece in the order
    /// in which they are to be solved. What is solved last prevails.
    pub(crate) fn step<'a>(
        &mut self,
        movers: impl Iterator<Item = &'a Body>,
        links: &mut [Link],
        timing: &Timing,
        threads: &impl Threads,
    ) {
        self.load(movers, timing);
        let between_pieces = links.partition_point(|link| link.a.is_some());
        self.count = 0;
        self.batch_pairs(&links[..between_pieces]);
        let split = self.count;
        self.batch_things(links, between_pieces);

        let Self { rows, kept, batches, count, .. } = self;
        let (pairs, things) = batches[..*count].split_at_mut(split);
        threads.share(pairs, |batches| batches.iter_mut().for_each(|batch| batch.prepare::<true>(links)));
        threads.share(things, |batches| batches.iter_mut().for_each(|batch| batch.prepare::<false>(links)));

        let (substep, fall) = (timing.substep, (timing.gravity * timing.substep).with(0.0));
        let springs =
            [FREQUENCY, THING_FREQUENCY].map(|frequency| Softness::spring(frequency, DAMPING, substep));
        for done in 0..timing.substeps {
            for (row, kept) in rows[1..].iter_mut().zip(&*kept) {
                (row.velocity, row.spin) =
                    ((row.velocity + fall) * Lanes::splat(kept[0]), row.spin * Lanes::splat(kept[1]));
            }
            pairs.iter_mut().for_each(|batch| batch.warm_start::<true>(rows));
            things.iter_mut().for_each(|batch| batch.warm_start::<false>(rows));
            let elapsed = done as f32 * substep;
            pairs.iter_mut().for_each(|batch| batch.solve::<true>(rows, &springs[0], elapsed, substep));
            things.iter_mut().for_each(|batch| batch.solve::<false>(rows, &springs[1], elapsed, substep));
            for row in &mut rows[1..] {
                row.moved = row.moved + row.velocity * Lanes::splat(substep);
                row.turned = row.turned + row.spin * Lanes::splat(substep);
            }
            // This pass takes back the speed that pushing apart has given. Without it, a heap of planks rings for ever.
            let elapsed = elapsed + substep;
            pairs.iter_mut().for_each(|batch| batch.solve::<true>(rows, &Softness::RIGID, elapsed, substep));
            things
                .iter_mut()
                .for_each(|batch| batch.solve::<false>(rows, &Softness::RIGID, elapsed, substep));
        }

        for batch in pairs {
            batch.bounce::<true>(rows);
            batch.store(links);
        }
        for batch in things {
            batch.bounce::<false>(rows);
            batch.store(links);
        }
    }

    fn load<'a>(&mut self, movers: impl Iterator<Item = &'a Body>, timing: &Timing) {
        self.rows.clear();
        self.kept.clear();
        self.rows.push(Row::default());
        for body in movers {
            debug_assert_eq!(body.row as usize, self.rows.len(), "a body knows its place among the movers");
            let (velocity, spin) =
                (body.velocity.with(0.0), body.spin.with(0.0) / body.shape.agility.with(1.0));
            self.rows.push(Row { velocity, spin, ..Row::default() });
            let dampings = [body.material.linear_damping, body.material.angular_damping];
            let kept = dampings.map(|damping| 1.0 / (1.0 + damping * timing.substep));
            self.kept.push(kept);
        }
    }

    fn batch_pairs(&mut self, links: &[Link]) {
        self.taken.clear();
        self.taken.resize(self.rows.len(), 0);
        for (index, link) in (0..).zip(links) {
            let [a, b] = [link.a.map_or(0, |a| a.row) as usize, link.b.row as usize];
            let colour = (self.taken[a] | self.taken[b]).trailing_ones() as usize;
            if colour == COLOURS {
                add_batch(&mut self.batches, &mut self.count, &[index]);
                continue;
            }
            self.taken[a] |= 1 << colour;
            self.taken[b] |= 1 << colour;
            // Any number of lanes may have what is fixed.
            self.taken[0] = 0;
            self.paint(index, link, colour);
        }
        self.batch_colours();
    }

    fn batch_things(&mut self, links: &[Link], first: usize) {
        let (mut row, mut colour) = (0, 0);
        for (index, link) in (0..).zip(links).skip(first) {
            colour = if link.b.row == row { colour + 1 } else { 0 };
            row = link.b.row;
            self.paint(index, link, colour);
        }
        self.batch_colours();
    }

    #[inline(always)]
    fn paint(&mut self, index: u32, link: &Link, colour: usize) {
        if self.colours.len() <= colour {
            self.colours.resize_with(colour + 1, Default::default);
        }
        let count = link.manifold.count;
        let kind = if link.manifold.push() > 0.0 { 2 * MAX_POINTS - count } else { count - 1 };
        self.colours[colour][kind].push(index);
    }

    fn batch_colours(&mut self) {
        for [all, rest @ ..] in &mut self.colours {
            for more in rest {
                all.append(more);
            }
            for links in all.chunks(LANES) {
                add_batch(&mut self.batches, &mut self.count, links);
            }
            all.clear();
        }
    }
}

#[inline(always)]
fn add_batch(batches: &mut Vec<Batch>, count: &mut usize, links: &[u32]) {
    if *count == batches.len() {
        batches.push(Batch::default());
    }
    let batch = &mut batches[*count];
    batch.links = std::array::from_fn(|lane| *links.get(lane).unwrap_or(&links[0]));
    batch.used = links.len();
    *count += 1;
}
