//! The rows about a pawn beside a floor of props that sleep and touch each other.

use sdf_author::Baked;
use sdf_benches::work::{settled, timed};
use sdf_benches::{Engine, Layout, Ours, Rubble, cube};
use sdf_sim::{BodyDef, BodyId, BodyKind, Settings, ShapeDef, Vec3};

use crate::report::Sense::Cost;
use crate::report::{rounds, row};

const PAWN: BodyId = BodyId(0);
const PAWN_RADIUS: f32 = 0.3;
/// In metres a tick, which is 3 m/s.
const STRIDE: f32 = 0.05;
const TICKS: u32 = 900;
const VALID: &str = "the benchmarks' commands are valid";

/// A square of cubes of `size` metres, with a pawn that keeps `gap` metres from one edge of it.
#[derive(Clone, Copy)]
struct Walk<'a> {
    cube: &'a Baked,
    size: f32,
    gap: f32,
    takes_snapshots: bool,
}

impl Walk<'_> {
    /// The mean tick of a walk up and down the whole edge of `count` cubes, which starts when all sleep.
    fn mean_tick(self, count: usize) -> f64 {
        let mut ours = settled(Ours::new(&Layout::grid(self.cube, count, 1, self.size), Settings::default()));
        assert!(ours.world.props().all(|prop| prop.asleep));
        let leg = ((count.isqrt() - 1) as f32 * self.size / STRIDE) as u32;
        let place = |tick: u32| {
            let along = leg - (tick % (2 * leg)).abs_diff(leg);
            Vec3::new(along as f32 * STRIDE, 0.91, -self.size / 2.0 - PAWN_RADIUS - self.gap)
        };
        let pawn = BodyDef::new(BodyKind::Pawn, ShapeDef::Capsule { radius: PAWN_RADIUS, height: 1.8 });
        ours.world.add_body(PAWN, pawn.at(place(0))).expect(VALID);
        let walk = || {
            // A game keeps each snapshot for a while, so the step after it has to copy what it changes.
            let mut kept = None;
            for tick in 1..=TICKS {
                if self.takes_snapshots {
                    kept = Some(ours.snapshot());
                }
                ours.world.move_body(PAWN, place(tick)).expect(VALID);
                ours.tick();
            }
            kept
        };
        timed(walk) / f64::from(TICKS)
    }

    fn print(self, title: &str) {
        row(title, "beside 100", Cost, &rounds(|| [10_000, 100].map(|count| self.mean_tick(count))));
    }
}

pub fn sleepers() {
    let (block, carton) = (cube(1.0, 1000.0), cube(0.5, 80.0));
    let beside = Walk { cube: &block, size: 1.0, gap: 0.5, takes_snapshots: true };
    beside.print("A pawn beside 10000 touching sleepers, with a snapshot each tick");
    let brushing = Walk { gap: -0.01, takes_snapshots: false, ..beside };
    brushing.print("A pawn brushing the edge of 10000 touching blocks of 1 t");
    Walk { cube: &carton, size: 0.5, ..brushing }
        .print("A pawn brushing the edge of 10000 touching boxes of 10 kg");
}
