//! The rows about a second thread. They alone are timed by the wall clock, so they need an idle machine.

use std::time::Instant;

use sdf_author::{Bake, Disk, Preset, Source};
use sdf_benches::cutting::mesh_files;
use sdf_benches::work::{self, settled};
use sdf_benches::{Layout, Ours, block};
use sdf_sim::{Settings, World};

use crate::report::Sense::Faster;
use crate::report::{rounds, row};

/// Runs `work` with this many threads to cut on.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start").install(work)
}

/// Times two threads and then one. `work` readies a run, which gives what the two must agree on.
fn compare<T: PartialEq, Run: FnOnce() -> T>(name: &str, work: impl Fn(usize) -> Run) {
    let round = || {
        let [two, one] = [2, 1].map(|threads| {
            let (run, start) = (work(threads), Instant::now());
            (run(), start.elapsed().as_secs_f64())
        });
        assert!(two.0 == one.0, "the number of threads changed the result");
        [two.1, one.1]
    };
    row(&format!("{name} on two threads, to the same bits"), "on one", Faster, &rounds(round));
}

pub fn storm() {
    let mut two = Settings::default();
    two.threads = 2;
    if World::new(two).is_err() {
        return eprintln!(
            "To time the storm on two threads, run this row with `--features sdf-benches/parallel`."
        );
    }
    let block = block();
    compare("The stacked storm", |threads| {
        let mut settings = Ours::unlimited();
        settings.threads = threads as u32;
        let mut ours = settled(Ours::new(&Layout::grid(&block, 16, 4, 1.05), settings));
        move || {
            work::storm(&mut ours, 64);
            (ours.world.hash(), ours.world.debris_hash())
        }
    });
}

pub fn baking() {
    let bake = Bake::new(Preset::named("stone", &Disk).expect("it is built in"));
    let sources = mesh_files().into_iter().filter_map(|path| Source::read(&path, &bake.choices, &Disk).ok());
    let sources = Vec::from_iter(sources.filter(|source| source.mesh().triangles.len() < 20_000));
    let each = || {
        Vec::from_iter(
            sources.iter().map(|source| bake.run(source, &Disk).ok().map(|baked| baked.asset.fingerprint())),
        )
    };
    compare(&format!("Baking {} meshes in turn as stone", sources.len()), |threads| {
        move || on_threads(threads, each)
    });
}
