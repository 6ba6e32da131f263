//! The frame rows of the `table` example, for following SDF's own times from change to change.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use sdf_benches::work::{self, settled};
use sdf_benches::{Layout, Ours, block, fixture};
use sdf_sim::Settings;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("frame");
    group.sampling_mode(SamplingMode::Flat);
    let mut add = |name: &str, world: &Ours, work: fn(&mut Ours) -> f64| {
        let run = |times| Duration::from_secs_f64((0..times).map(|_| work(&mut world.clone())).sum());
        group.bench_function(name, |bench| bench.iter_custom(run));
    };
    let (pot, block) = (fixture("pot", "ceramic"), block());
    let pots = settled(Ours::new(&Layout::grid(&pot, 10_000, 1, 2.0), Settings::default()));
    add("idle", &pots, |world| work::idle(world, 1000));
    add("pawn", &pots, work::pawn);
    add("one_mover", &pots, |world| work::one_mover(world, 9_999));
    add("trickle", &pots, |world| work::trickle(world, 10_000).iter().sum());
    add("rollback", &pots, |world| work::rollback(world, Some(500)));
    for (name, settings) in [("storm", Ours::unlimited()), ("storm_in_budget", Settings::default())] {
        let stacks = settled(Ours::new(&Layout::grid(&block, 16, 4, 1.05), settings));
        add(name, &stacks, |world| work::storm(world, 64).iter().sum());
    }
    group.finish();
    criterion.final_summary();
}
