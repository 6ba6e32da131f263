//! The timed work. Times are seconds of this process's CPU, which other load on the machine disturbs least.

use std::hint::black_box;

use cpu_time::ProcessTime;

use crate::{Engine, Rubble};

/// How long `work` takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let start = ProcessTime::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// Leaves the props long enough to sleep.
pub fn settled<E: Rubble>(mut engine: E) -> E {
    (0..180).for_each(|_| engine.tick());
    engine
}

/// The mean of `ticks` ticks in which nothing happens.
pub fn idle(engine: &mut impl Engine, ticks: u32) -> f64 {
    timed(|| (0..ticks).for_each(|_| engine.tick())) / f64::from(ticks)
}

/// The mean tick of one lap of the pawn.
pub fn pawn(engine: &mut impl Engine) -> f64 {
    let lap = || {
        for _ in 0..600 {
            engine.walk();
            engine.tick();
        }
    };
    timed(lap) / 600.0
}

/// The mean tick of two seconds in which a prop hops every half second, so that it never sleeps.
pub fn one_mover(engine: &mut impl Engine, prop: usize) -> f64 {
    let hops = || {
        for tick in 0..120 {
            if tick % 30 == 0 {
                engine.toss(prop, 2.0);
            }
            engine.tick();
        }
    };
    timed(hops) / 120.0
}

/// The time of each tick of ten seconds, in which `due` names the props to break.
pub fn breaks<I: IntoIterator<Item = usize>>(engine: &mut dyn Rubble, due: impl Fn(usize) -> I) -> Vec<f64> {
    let mut play = |tick| {
        due(tick).into_iter().for_each(|prop| engine.smash(prop));
        engine.tick();
    };
    (0..600).map(|tick| timed(|| play(tick))).collect()
}

/// One break every 30 ticks, among `props`.
pub fn trickle(engine: &mut dyn Rubble, props: usize) -> Vec<f64> {
    breaks(engine, |tick| trickled(tick, props))
}

/// The prop that [`trickle`] breaks on a tick.
pub fn trickled(tick: usize, props: usize) -> Option<usize> {
    tick.is_multiple_of(30).then_some(tick * 17 % props)
}

/// All `props` break on the first tick.
pub fn storm(engine: &mut dyn Rubble, props: usize) -> Vec<f64> {
    breaks(engine, |tick| 0..if tick == 0 { props } else { 0 })
}

/// A snapshot, a change to a prop if one is given, and the restore. The change makes SDF copy what it shared.
pub fn rollback(engine: &mut impl Engine, changed: Option<usize>) -> f64 {
    let round = |_| {
        let snapshot = engine.snapshot();
        changed.into_iter().for_each(|prop| engine.toss(prop, 0.1));
        engine.restore(&snapshot);
    };
    timed(|| (0..20).for_each(round)) / 20.0
}
