//! The progress bar of a batch. It shows only on a terminal, and clears itself when dropped.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sdf_author::Step;

use crate::console;

/// What a job can be doing, in order.
const STEPS: [&str; 5] = ["reading", "repairing", "hollowing", "cutting", "writing"];

pub struct Progress {
    bar: ProgressBar,
    jobs: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    finished: usize,
    /// The index in [`STEPS`] of each job that is under way.
    running: BTreeMap<PathBuf, usize>,
}

impl Progress {
    pub fn new(jobs: usize) -> Self {
        let style = ProgressStyle::with_template("{spinner} [{bar:30}] {elapsed} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new((STEPS.len() * jobs) as u64)
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(150));
        Self { bar, jobs, state: Mutex::default() }
    }

    pub fn show(&self, job: &Path, step: Step) {
        let index = match step {
            Step::Read => 0,
            Step::Repair => 1,
            Step::Hollow => 2,
            Step::Write => 4,
            _ => 3,
        };
        self.update(|state| {
            state.running.insert(job.to_owned(), index);
        });
    }

    pub fn finish(&self, job: &Path) {
        self.update(|state| {
            state.running.remove(job);
            state.finished += 1;
        });
    }

    /// Hides the bar while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut state);
        let doing = state.running.iter().map(|(job, index)| {
            format!(
                "{} {}",
                STEPS[*index],
                console::plain(&job.file_name().unwrap_or_default().to_string_lossy())
            )
        });
        let count = if self.jobs > 1 { format!("{}/{} ", state.finished, self.jobs) } else { String::new() };
        self.bar.set_position((STEPS.len() * state.finished + state.running.values().sum::<usize>()) as u64);
        self.bar.set_message(count + &Vec::from_iter(doing).join(", "));
    }
}
