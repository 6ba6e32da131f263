//! The rows about debris: SDF, plain Rapier and Box3D on the same pieces and launches.

use std::path::PathBuf;

use sdf_benches::work::{self, settled};
use sdf_benches::{Launches, Layout, Ours, Plain, Rubble, Tally, block, fixture, from_file};
use sdf_sim::Settings;

use crate::report::Sense::{Cost, Faster};
use crate::report::{rounds, row, tally};

/// The time of each tick in seconds, and what became of the pieces if that was asked for.
type Run = (Vec<f64>, Option<Tally>);
/// Breaks props for ten seconds.
type Play<'a> = &'a dyn Fn(&mut dyn Rubble) -> Vec<f64>;

fn run(mut engine: impl Rubble, play: Play, is_first: bool) -> Run {
    (play(&mut engine), is_first.then(|| engine.tally()))
}

/// Those named in `SDF_BENCH_PEERS`, or else all that this build has.
fn peers(layout: &Layout, launches: &Launches, play: Play, is_first: bool) -> Vec<(&'static str, Run)> {
    let is_named = |name: &str| std::env::var("SDF_BENCH_PEERS").map_or(true, |names| names.contains(name));
    let mut runs = Vec::new();
    if is_named("rapier") {
        runs.push(("plain Rapier", run(settled(Plain::new(layout, launches.clone())), play, is_first)));
    }
    #[cfg(feature = "box3d")]
    if is_named("box3d") {
        runs.push(("Box3D", run(sdf_benches::Box3d::new(layout, launches.clone()), play, is_first)));
    }
    runs
}

fn total(ticks: &[f64]) -> f64 {
    ticks.iter().sum()
}

fn worst(ticks: &[f64]) -> f64 {
    ticks.iter().copied().fold(0.0, f64::max)
}

/// Runs SDF under each of `settings` and then its peers, round after round, and prints their rows.
fn compare(work: &str, layout: &Layout, settings: &[(&str, Settings)], broken: Vec<usize>, play: Play) {
    if std::env::var("SDF_BENCH_ONLY").is_ok_and(|words| !work.contains(&words)) {
        return;
    }
    let launches = settled(Ours::new(layout, Ours::unlimited())).launches(broken);
    let mut first = true;
    let rounds = rounds(|| {
        let is_first = std::mem::take(&mut first);
        let ours =
            settings.iter().map(|(_, own)| run(settled(Ours::new(layout, own.clone())), play, is_first));
        (Vec::from_iter(ours), peers(layout, &launches, play, is_first))
    });
    for (index, (budgets, _)) in settings.iter().enumerate() {
        for (peer, (name, _)) in rounds[0].1.iter().enumerate() {
            let times = |of: fn(&[f64]) -> f64| {
                Vec::from_iter(rounds.iter().map(|(ours, peers)| [of(&ours[index].0), of(&peers[peer].1.0)]))
            };
            row(&format!("{work}, {budgets}: 10 s in total"), name, Faster, &times(total));
            row("↳ the worst tick", name, Faster, &times(worst));
        }
        if rounds[0].1.is_empty() {
            let least = |of: fn(&[f64]) -> f64| {
                rounds.iter().map(|round| of(&round.0[index].0)).fold(f64::MAX, f64::min)
            };
            println!(
                "| {work}, {budgets} | at best {:.1} ms, {:.2} ms a tick | | | |",
                least(total) * 1.0e3,
                least(worst) * 1.0e3
            );
        }
        tally("SDF", rounds[0].0[index].1);
    }
    for (name, (_, own)) in &rounds[0].1 {
        tally(name, *own);
    }
}

/// All the props break at once, with no budget and with the default ones.
fn storm(work: &str, layout: &Layout) {
    let count = layout.places.len();
    let settings = [("no budget", Ours::unlimited()), ("default budgets", Settings::default())];
    compare(work, layout, &settings, (0..count).collect(), &|engine| work::storm(engine, count));
}

pub fn trickle() {
    let pot = fixture("pot", "ceramic");
    let broken = (0..600).filter_map(|tick| work::trickled(tick, 10_000)).collect();
    let (layout, settings) = (Layout::grid(&pot, 10_000, 1, 2.0), [("default budgets", Settings::default())]);
    compare("A break every 30 ticks among 10000", &layout, &settings, broken, &|engine| {
        work::trickle(engine, 10_000)
    });
}

pub fn chain() {
    for (name, prop) in [("blocks", block()), ("crates", fixture("crate", "wooden_crate"))] {
        let (layout, settings) =
            (Layout::grid(&prop, 64, 1, 3.0), [("default budgets", Settings::default())]);
        let play: Play = &|engine| work::breaks(engine, |tick| (tick < 64).then_some(tick));
        compare(&format!("64 {name}, one a tick"), &layout, &settings, (0..64).collect(), play);
    }
}

pub fn scattered() {
    for (name, prop) in [
        ("blocks", block()),
        ("crates", fixture("crate", "wooden_crate")),
        ("pots", fixture("pot", "ceramic")),
    ] {
        storm(&format!("64 {name} scattered"), &Layout::grid(&prop, 64, 1, 3.0));
    }
}

pub fn heaps() {
    for (name, prop) in [("blocks", block()), ("crates", fixture("crate", "wooden_crate"))] {
        storm(&format!("64 {name} in a heap"), &Layout::grid(&prop, 16, 4, 1.05));
    }
}

pub fn terrain() {
    for (name, prop) in [("blocks", block()), ("crates", fixture("crate", "wooden_crate"))] {
        storm(&format!("64 {name} scattered on terrain"), &Layout::grid(&prop, 64, 1, 3.0).on_terrain());
        storm(&format!("64 {name} in a heap on terrain"), &Layout::grid(&prop, 16, 4, 1.05).on_terrain());
    }
}

/// `SDF_BENCH_PROPS` lists real meshes with their presets, as `FILE=PRESET,FILE=PRESET`.
pub fn real() {
    let Ok(list) = std::env::var("SDF_BENCH_PROPS") else {
        return eprintln!("To time real props, set SDF_BENCH_PROPS to FILE=PRESET,FILE=PRESET.");
    };
    for (file, preset) in list.split(',').filter_map(|entry| entry.rsplit_once('=')) {
        let (path, name) = (PathBuf::from(file), file.rsplit(['/', '\\']).next().unwrap_or(file));
        let prop = from_file(&path, preset);
        let width = prop.asset.intact.bounds().map_or(1.0, |bounds| bounds.size().xz().max());
        storm(&format!("64 of {name} scattered"), &Layout::grid(&prop, 64, 1, 3.0 * width));
    }
}

pub fn tenfold() {
    let block = block();
    let time = |count: usize| {
        let mut ours = settled(Ours::new(&Layout::grid(&block, count, 1, 3.0), Ours::unlimited()));
        total(&work::storm(&mut ours, count))
    };
    row("20160 pieces scattered, 10 s in total", "2016", Cost, &rounds(|| [time(630), time(63)]));
}
