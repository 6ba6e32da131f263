//! The rows about the cost of a frame.

use sdf_benches::work::{self, settled, timed};
use sdf_benches::{Engine, Layout, Ours, Plain, Tally, block, fixture};
use sdf_sim::Settings;

use crate::report::Sense::{Cost, Faster};
use crate::report::{rounds, row, spread, tally};

const PLAIN: &str = "plain Rapier";

fn resting(layout: &Layout) -> Ours {
    settled(Ours::new(layout, Settings::default()))
}

/// Each side's median over many short turns, so that both meet the same noise.
fn in_turn<T>(sides: &mut [T; 2], work: impl Fn(&mut T) -> f64) -> [f64; 2] {
    let turns = Vec::from_iter((0..41).map(|_| sides.each_mut().map(&work)));
    [0, 1].map(|side| spread(turns.iter().map(|turn| turn[side]))[1])
}

pub fn rest() {
    let pot = fixture("pot", "ceramic");
    for count in [100, 1_000, 10_000, 100_000] {
        let layout = Layout::grid(&pot, count, 1, 2.0);
        let mut worlds = [resting(&layout), resting(&Layout { fixed: true, ..layout })];
        if count == 100 {
            let times = rounds(|| in_turn(&mut worlds, |world| work::idle(world, 10_000)));
            row("100 resting props, idle", "held static", Cost, &times);
        }
        row(
            &format!("A pawn moved each tick among {count}"),
            "held static",
            Cost,
            &rounds(|| in_turn(&mut worlds, work::pawn)),
        );
    }
}

pub fn idle() {
    let pot = fixture("pot", "ceramic");
    // Plain Rapier does not load 100,000 on one floor in any useful time. Its idle tick is flat.
    let mut plain = settled(Plain::new(&Layout::grid(&pot, 100, 1, 2.0)));
    for count in [100, 10_000, 100_000] {
        let mut ours = resting(&Layout::grid(&pot, count, 1, 2.0));
        let allocations = allocation_counter::measure(|| ours.tick()).count_total;
        let times = rounds(|| [work::idle(&mut ours, 200_000), work::idle(&mut plain, 10_000)]);
        row(
            &format!("An idle tick of {count} props, with {allocations} allocations"),
            "plain Rapier with 100",
            Cost,
            &times,
        );
    }
}

pub fn mover() {
    let pot = fixture("pot", "ceramic");
    let mut worlds = [100_000, 1_000].map(|count| (resting(&Layout::grid(&pot, count, 1, 2.0)), count - 1));
    let hops = |(world, last): &mut (Ours, usize)| work::one_mover(world, *last);
    row("One prop moving among 100000", "among 1000", Cost, &rounds(|| in_turn(&mut worlds, hops)));
}

/// Each round gives each side's ticks and tally.
fn debris_rows(work: &str, round: impl FnMut() -> [(Vec<f64>, Tally); 2]) {
    let rounds = rounds(round);
    let summed = |sum: fn(f64, f64) -> f64| {
        Vec::from_iter(
            rounds
                .iter()
                .map(|sides| sides.each_ref().map(|(ticks, _)| ticks.iter().copied().fold(0.0, sum))),
        )
    };
    row(&format!("{work}: 10 s in total"), PLAIN, Faster, &summed(|a, b| a + b));
    row("↳ the worst tick", PLAIN, Faster, &summed(f64::max));
    tally("SDF", rounds[0][0].1);
    tally(PLAIN, rounds[0][1].1);
}

pub fn trickle() {
    let pot = fixture("pot", "ceramic");
    let layout = Layout::grid(&pot, 10_000, 1, 2.0);
    debris_rows("A break every 30 ticks among 10000", || {
        let (mut ours, mut plain) = (resting(&layout), settled(Plain::new(&layout)));
        [(work::trickle(&mut ours, 10_000), ours.tally()), (work::trickle(&mut plain, 10_000), plain.tally())]
    });
}

fn storms(name: &str, settings: &Settings) {
    let (block, planks) = (block(), fixture("crate", "wooden_crate"));
    for (way, layout) in [
        ("blocks at once, spread out", Layout::grid(&block, 64, 1, 3.0)),
        ("blocks at once, stacked", Layout::grid(&block, 16, 4, 1.05)),
        ("crates at once, spread out", Layout::grid(&planks, 64, 1, 3.0)),
    ] {
        debris_rows(&format!("64 {way}, {name}"), || {
            let (mut ours, mut plain) =
                (settled(Ours::new(&layout, settings.clone())), settled(Plain::new(&layout)));
            [(work::storm(&mut ours, 64), ours.tally()), (work::storm(&mut plain, 64), plain.tally())]
        });
    }
}

pub fn storm() {
    storms("no budget", &Ours::unlimited());
}

pub fn budgets() {
    storms("default budgets", &Settings::default());
}

pub fn snapshot() {
    fn flying<E: Engine>(mut engine: E) -> E {
        (0..32).for_each(|prop| engine.smash(prop));
        (0..12).for_each(|_| engine.tick());
        engine
    }
    let pot = fixture("pot", "ceramic");
    let layout = Layout::grid(&pot, 1_032, 1, 2.0);
    let (mut ours, mut plain) = (flying(resting(&layout)), flying(settled(Plain::new(&layout))));
    for (name, changed) in [("one prop pushed", Some(500)), ("nothing changed", None)] {
        let times = rounds(|| [work::rollback(&mut ours, changed), work::rollback(&mut plain, changed)]);
        row(
            &format!("Snapshot and restore of 1000 props, 1024 pieces flying, {name}"),
            PLAIN,
            Faster,
            &times,
        );
    }
}

pub fn load() {
    let pot = fixture("pot", "ceramic");
    let layouts = [100_000, 10_000].map(|count| Layout::grid(&pot, count, 1, 2.0));
    let mut world = None;
    let memory = allocation_counter::measure(|| world = Some(resting(&layouts[0])));
    assert!(world.take().is_some_and(|world| world.0.props().all(|prop| prop.asleep && !prop.destroyed)));
    let times = rounds(|| layouts.each_ref().map(|layout| timed(|| resting(layout))));
    let (kept, peak) = (memory.bytes_current / 100_000, memory.bytes_max / 100_000);
    row(
        &format!("Loading and settling 100000 props: {kept} bytes each, {peak} at the peak"),
        "10000",
        Cost,
        &times,
    );
}
