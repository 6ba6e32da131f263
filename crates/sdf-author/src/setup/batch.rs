//! Runs one job for each of many setups, several at a time.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use sdf_core::{Code, Error, Result};

/// Runs `job` on each item, up to `threads` at once, and carries on past any that fails.
///
/// `done` gets each result on the calling thread, in the order of `items`.
pub fn run_batch<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    job: impl Fn(&T) -> Result<R> + Sync,
    mut done: impl FnMut(&T, Result<R>),
) {
    let next = AtomicUsize::new(0);
    let take = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let item = items.get(index)?;
        let crashed = |_| {
            Err(Error::new(
                Code::BatchJobFailed,
                "SDF itself failed on it; please report this, with the mesh",
            ))
        };
        Some((index, catch_unwind(AssertUnwindSafe(|| job(item))).unwrap_or_else(crashed)))
    };
    // Threads of their own: a pool's thread would start on further meshes while it waited inside one.
    let workers = Some(threads.min(items.len())).filter(|workers| *workers > 1).unwrap_or(0);
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, workers) {
            let work = move || std::iter::from_fn(take).try_for_each(|result| sender.send(result).ok());
            // What no worker takes is done on this thread.
            let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        }
        let (mut waiting, mut reported) = (BTreeMap::new(), 0);
        for (index, result) in results.into_iter().chain(std::iter::from_fn(take)) {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&reported) {
                done(&items[reported], result);
                reported += 1;
            }
        }
    });
}

/// As much as a main thread has, so that a mesh which bakes alone also bakes in a batch.
const STACK_BYTES: usize = 8 << 20;
