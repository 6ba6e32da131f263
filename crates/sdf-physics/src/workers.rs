//! The threads that Rapier steps on. Their number never changes a result.

use rapier3d::pipeline::PhysicsWorld;
use rapier3d::prelude::PhysicsHooks;
use sdf_core::{Error, Result};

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
