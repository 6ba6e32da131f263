//! `sdf run --stats`: the time spent in each of the world's `tracing` spans.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde::Serialize;
use tracing::span::Id;
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::{Layer, Registry};

/// The name of the row for whole ticks, commands included.
const ALL: &str = "all";

/// One phase's own time, without that of the phases inside it.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Phase {
    total_ms: f64,
    worst_ms: f64,
    worst_tick: u64,
    #[serde(skip)]
    this_tick_ms: f64,
}

pub type Phases = BTreeMap<&'static str, Phase>;

#[derive(Default)]
struct Clocks {
    phases: Phases,
    tick: u64,
    /// The spans that are open, outermost first, and since when the last has been running.
    open: Vec<&'static str>,
    since: Option<Instant>,
}

impl Clocks {
    /// Charges the time since the last call to the innermost open span.
    fn lap(&mut self) {
        let now = Instant::now();
        let Some((since, &innermost)) = self.since.replace(now).zip(self.open.last()) else { return };
        for name in [innermost, ALL] {
            self.phases.entry(name).or_default().this_tick_ms += (now - since).as_secs_f64() * 1000.0;
        }
    }

    fn end_tick(&mut self) {
        for phase in self.phases.values_mut() {
            let spent = std::mem::take(&mut phase.this_tick_ms);
            phase.total_ms += spent;
            if spent > phase.worst_ms {
                (phase.worst_ms, phase.worst_tick) = (spent, self.tick);
            }
        }
        self.tick += 1;
    }
}

#[derive(Clone, Default)]
struct Timer(Arc<Mutex<Clocks>>);

impl Timer {
    fn clocks(&self) -> MutexGuard<'_, Clocks> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Layer<Registry> for Timer {
    fn on_enter(&self, span: &Id, context: Context<'_, Registry>) {
        let mut clocks = self.clocks();
        clocks.lap();
        clocks.open.push(context.metadata(span).map_or("", |span| span.name()));
    }

    fn on_exit(&self, _: &Id, _: Context<'_, Registry>) {
        let mut clocks = self.clocks();
        clocks.lap();
        if clocks.open.pop() == Some("step") {
            clocks.end_tick();
        }
    }
}

/// Runs `play`, which steps one world from tick 0 on this thread.
pub fn timed<T>(play: impl FnOnce() -> T) -> (T, Phases) {
    let timer = Timer::default();
    let played = tracing::subscriber::with_default(Registry::default().with(timer.clone()), play);
    let phases = std::mem::take(&mut timer.clocks().phases);
    (played, phases)
}

/// A blank line and a table, with the dearest phase first.
pub fn describe(phases: &Phases, ticks: u64) -> Vec<String> {
    let mut rows = Vec::from_iter(phases);
    rows.sort_by(|a, b| b.1.total_ms.total_cmp(&a.1.total_ms));
    let heading =
        format!("{:<18}{:>10}{:>10}{:>10}{:>9}", "Phase", "Total ms", "Mean ms", "Worst ms", "at tick");
    let mut lines = vec![String::new(), heading];
    for (name, Phase { total_ms, worst_ms, worst_tick, .. }) in rows {
        let mean = total_ms / ticks.max(1) as f64;
        lines.push(format!("{name:<18}{total_ms:>10.2}{mean:>10.3}{worst_ms:>10.3}{worst_tick:>9}"));
    }
    lines
}
