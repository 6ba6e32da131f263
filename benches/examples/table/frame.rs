//! The rows about the cost of a frame.

use sdf_benches::work::{self, settled, timed};
use sdf_benches::{Engine, Launches, Layout, Ours, Plain, Rubble, fixture};
use sdf_sim::Settings;

use crate::report::Sense::{Cost, Faster};
use crate::report::{rounds, row, spread};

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
    let mut plain = settled(Plain::new(&Layout::grid(&pot, 100, 1, 2.0), Launches::new()));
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

pub fn snapshot() {
    fn flying<E: Engine>(mut engine: E) -> E {
        (0..32).for_each(|prop| engine.smash(prop));
        (0..12).for_each(|_| engine.tick());
        engine
    }
    let pot = fixture("pot", "ceramic");
    let layout = Layout::grid(&pot, 1_032, 1, 2.0);
    let whole = resting(&layout);
    let (mut plain, mut ours) = (flying(settled(Plain::new(&layout, whole.launches(0..32)))), flying(whole));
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
    assert!(world.take().is_some_and(|ours| ours.world.props().all(|prop| prop.asleep && !prop.destroyed)));
    let times = rounds(|| layouts.each_ref().map(|layout| timed(|| resting(layout))));
    let (kept, peak) = (memory.bytes_current / 100_000, memory.bytes_max / 100_000);
    row(
        &format!("Loading and settling 100000 props: {kept} bytes each, {peak} at the peak"),
        "10000",
        Cost,
        &times,
    );
}
