//! The threads that Rapier and the debris solver step on. Their number never changes a result.

use rapier3d::pipeline::PhysicsWorld;
use rapier3d::prelude::PhysicsHooks;
use sdf_core::{Error, Result};
use sdf_debris::Threads;

/// Fewer items of the debris solver's work than this are done sooner than another thread would wake.
#[cfg(feature = "parallel")]
const LEAST_SHARED: usize = 256;
/// Each thread is given about this many runs of them, so that none is left with all the dear ones.
#[cfg(feature = "parallel")]
const RUNS_PER_THREAD: usize = 4;

/// A pool of threads under the `parallel` feature, and nothing without it. Clones share the pool.
#[derive(Clone)]
pub struct Workers {
    #[cfg(feature = "parallel")]
    pool: std::sync::Arc<rayon::ThreadPool>,
}

impl Workers {
    /// Starts `threads` threads. Even one needs a pool, or Rapier would start the global one.
    #[cfg(feature = "parallel")]
    pub fn new(threads: u32) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads as usize)
            .thread_name(|index| format!("sdf-{index}"));
        let pool = pool
            .build()
            .map_err(|error| Error::value("threads", format!("could not be started: {error}")))?;
        Ok(Self { pool: pool.into() })
    }

    /// The caller's own thread, which is all that this build has.
    #[cfg(not(feature = "parallel"))]
    pub fn new(threads: u32) -> Result<Self> {
        match threads {
            1 => Ok(Self {}),
            _ => Err(Error::value("threads", "must be 1, as this build lacks the `parallel` feature")),
        }
    }

    pub(crate) fn step(&self, rapier: &mut PhysicsWorld, hooks: &dyn PhysicsHooks) {
        #[cfg(feature = "parallel")]
        rapier.physics_pipeline.set_thread_pool(Some(self.pool.clone()));
        rapier.step_with_events(hooks, &());
    }
}

impl Threads for Workers {
    fn share<T: Send>(&self, items: &mut [T], work: impl Fn(&mut [T]) + Sync) {
        #[cfg(feature = "parallel")]
        if self.pool.current_num_threads() > 1 && items.len() >= LEAST_SHARED {
            use rayon::prelude::*;
            let run = items.len().div_ceil(RUNS_PER_THREAD * self.pool.current_num_threads());
            return self.pool.install(|| items.par_chunks_mut(run).for_each(&work));
        }
        work(items);
    }
}
