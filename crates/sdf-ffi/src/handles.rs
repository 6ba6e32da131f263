//! Handles. Each is a number that is never used twice, so a stale one is an error and not a wild pointer.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use crate::Status;
use crate::status::{Fault, Result, guard};

/// Destructible props, the level that they stand in, and their debris.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct World {
    pub handle: u64,
}

/// Baked geometry with its profile. It never changes, and any number of worlds can share it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Asset {
    pub handle: u64,
}

/// An exact copy of a world's gameplay at one tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Snapshot {
    pub handle: u64,
}

/// Locked only to look a handle up, so that worlds on different threads never wait for each other's work.
static LIVE: RwLock<BTreeMap<u64, Arc<dyn Any + Send + Sync>>> = RwLock::new(BTreeMap::new());
static NEXT: AtomicU64 = AtomicU64::new(1);

pub(crate) trait Handle: Copy {
    type Held: Send + 'static;
    const NOUN: &str;

    fn from_number(handle: u64) -> Self;
    fn number(self) -> u64;

    fn hold(held: Self::Held) -> Self {
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        LIVE.write().unwrap_or_else(PoisonError::into_inner).insert(number, Arc::new(Mutex::new(held)));
        Self::from_number(number)
    }

    fn find(self) -> Result<Arc<Mutex<Self::Held>>> {
        let found = LIVE.read().unwrap_or_else(PoisonError::into_inner).get(&self.number()).cloned();
        found.and_then(|held| held.downcast().ok()).ok_or_else(|| {
            Fault::new(Status::Handle, format!("this {} was never made, or has been destroyed", Self::NOUN))
        })
    }

    /// Calls on one handle from several threads take turns.
    fn with<T>(self, work: impl FnOnce(&mut Self::Held) -> Result<T>) -> Result<T> {
        let broken = |_| {
            Fault::new(
                Status::Internal,
                format!("this {} met a fault in SDF earlier; destroy it", Self::NOUN),
            )
        };
        work(&mut *self.find()?.lock().map_err(broken)?)
    }

    fn destroy(self) -> Status {
        guard(|| {
            if self.number() == 0 {
                return Ok(());
            }
            // Declared first, so that it is freed after the table is unlocked.
            let _held = self.find()?;
            let mut live = LIVE.write().unwrap_or_else(PoisonError::into_inner);
            live.remove(&self.number());
            if live.is_empty() {
                // An emptied map keeps a node, which the host's leak checker would report.
                *live = BTreeMap::new();
            }
            Ok(())
        })
    }
}

/// Says what a kind of handle stands for, beside the type that it holds.
macro_rules! impl_handle {
    ($name:ident holds $held:ty, $noun:literal) => {
        impl $crate::handles::Handle for $name {
            type Held = $held;
            const NOUN: &str = $noun;

            fn from_number(handle: u64) -> Self {
                Self { handle }
            }

            fn number(self) -> u64 {
                self.handle
            }
        }
    };
}
pub(crate) use impl_handle;

#[test]
fn a_panic_stops_at_the_boundary_and_spoils_only_its_own_world() {
    let new = || {
        let world = sdf_sim::World::new(sdf_sim::Settings::default()).unwrap();
        World::hold(crate::world::HeldWorld::new(world, sdf_sim::Convention::Gltf))
    };
    let (spoilt, other) = (new(), new());
    assert_eq!(guard(|| spoilt.with(|_| panic!("planted"))), Status::Internal);
    assert!(unsafe { crate::memory::text("", crate::sdf_last_error()) }.unwrap().ends_with("planted"));
    assert_eq!([spoilt, other].map(|world| crate::sdf_step(world)), [Status::Internal, Status::Ok]);
    assert_eq!([spoilt, other, other].map(World::destroy), [Status::Ok, Status::Ok, Status::Handle]);
}
