//! Runs bakes in the background. The threads touch nothing of Godot's.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock, Weak};
use std::thread::{self, JoinHandle};

use sdf_author::{Bake, Baked, Disk, Preset, Source, Step};
use sdf_sim::{Code, Error, Result};

use super::order::{Contents, Input, Order};
use crate::convert::signature;
use crate::wish::{AUTO, Recipe};

/// As much as a program's main thread has, in bytes.
const STACK: usize = 8 << 20;
/// What a job is doing, and about how much of its time has gone by then.
const STAGES: [(&str, f32); 5] = [
    ("Waiting", 0.0),
    ("Reading the mesh", 0.05),
    ("Repairing the mesh", 0.15),
    ("Hollowing", 0.35),
    ("Cutting pieces", 0.55),
];

/// By what they bake, so that copies of a prop share one.
static JOBS: Mutex<BTreeMap<u64, Weak<Job>>> = Mutex::new(BTreeMap::new());
static THREADS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());
/// How many bakes are running. The others wait for a core.
static RUNNING: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());

/// One bake. If nobody holds it when its turn comes, it is not run.
pub struct Job {
    pub content_key: u64,
    stage: AtomicU8,
    outcome: OnceLock<Result<Product>>,
}

pub struct Product {
    pub baked: Baked,
    pub preset: String,
    /// Why that preset was proposed, if it was.
    pub proposed_since: Option<String>,
}

impl Job {
    pub fn start(order: &Order, contents: Contents) -> Arc<Self> {
        let key = signature((contents.key, order.scale.map(f32::to_bits)));
        let mut jobs = JOBS.lock().expect("nothing panics while it holds the jobs");
        jobs.retain(|_, job| job.strong_count() > 0);
        if let Some(job) = jobs.get(&key).and_then(Weak::upgrade) {
            return job;
        }
        let job =
            Arc::new(Self { content_key: contents.key, stage: AtomicU8::new(0), outcome: OnceLock::new() });
        jobs.insert(key, Arc::downgrade(&job));
        drop(jobs);

        let (input, recipe, label) = (order.input(contents), order.recipe.clone(), order.subject.label());
        let wanted = Arc::downgrade(&job);
        let work = move || {
            in_turn(|| {
                let Some(job) = wanted.upgrade() else { return };
                let outcome = catch_unwind(AssertUnwindSafe(|| job.run(input, &recipe, &label)));
                let fault = || {
                    Error::new(
                        Code::Mesh,
                        "the bake failed in a way that it should not; please report the mesh",
                    )
                };
                _ = job.outcome.set(outcome.unwrap_or_else(|_| Err(fault())));
            });
        };
        match thread::Builder::new().name("SDF bake".into()).stack_size(STACK).spawn(work) {
            Ok(thread) => {
                let mut threads = THREADS.lock().expect("nothing panics while it holds the threads");
                threads.retain(|thread| !thread.is_finished());
                threads.push(thread);
            }
            Err(error) => {
                _ = job
                    .outcome
                    .set(Err(Error::new(Code::Unsupported, format!("no thread to bake on: {error}"))))
            }
        }
        job
    }

    fn run(&self, input: Input, recipe: &Recipe, label: &str) -> Result<Product> {
        let reach = |stage: u8| self.stage.store(stage, Ordering::Relaxed);
        let choose = |preset: &str| -> Result<Bake> {
            let preset = Preset::named(preset, &Disk).map_err(|error| error.at("preset"))?;
            let mut bake =
                Bake::new(preset.with_profile(recipe.profile.clone()).map_err(|error| error.at("profile"))?);
            bake.choices = bake.choices.with_overrides(&recipe.choices, Path::new(""))?;
            bake.will_simulate = recipe.will_simulate;
            Ok(bake)
        };
        reach(1);
        let is_auto = recipe.preset == AUTO;
        let source = match input {
            Input::Nodes { meshes, materials } => Source::from_nodes(meshes, materials)?,
            Input::File(path) => Source::read(
                &path,
                &choose(if is_auto { "generic" } else { &recipe.preset })?.choices,
                &Disk,
            )?,
        };
        let proposal = is_auto.then(|| Preset::propose(&source, label));
        let preset = proposal.as_ref().map_or(recipe.preset.as_str(), |proposal| proposal.preset).to_owned();
        let baked = choose(&preset)?.run_with_progress(&source, &Disk, &|step| match step {
            Step::Repair => reach(2),
            Step::Hollow => reach(3),
            Step::Cut => reach(4),
            _ => {}
        })?;
        Ok(Product { baked, preset, proposed_since: proposal.map(|proposal| proposal.reason) })
    }

    /// What it is doing, and about how far it is, from 0 to 1.
    pub fn progress(&self) -> (&'static str, f32) {
        STAGES[usize::from(self.stage.load(Ordering::Relaxed))]
    }

    pub fn outcome(&self) -> Option<&Result<Product>> {
        self.outcome.get()
    }

    pub fn wait(&self) -> &Result<Product> {
        self.outcome.wait()
    }
}

/// Runs `work`, which must not panic, once a core is free.
fn in_turn(work: impl FnOnce()) {
    let ((count, freed), cores) = (&RUNNING, thread::available_parallelism().map_or(1, NonZero::get));
    let lock = || count.lock().expect("nothing panics while it holds the count");
    *freed
        .wait_while(lock(), |running| *running >= cores)
        .expect("nothing panics while it holds the count") += 1;
    work();
    *lock() -= 1;
    freed.notify_one();
}

/// Waits for the bakes that are running, whose code goes when Godot unloads the library.
pub fn finish_jobs() {
    for thread in std::mem::take(&mut *THREADS.lock().expect("nothing panics while it holds the threads")) {
        _ = thread.join();
    }
}
