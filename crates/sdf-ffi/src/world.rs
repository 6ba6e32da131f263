//! Making a world, stepping it, and taking what moved.

use sdf_sim as sim;

use crate::handles::{Handle, impl_handle};
use crate::memory::{Growing, answer, fill};
use crate::results::Results;
use crate::status::{Result, guard};
use crate::sync_test::Shadow;
use crate::{List, Object, Pose, Settings, Status, World};

pub(crate) struct HeldWorld {
    /// Change it only through `apply` and `edit`, so that the shadow keeps up.
    pub(crate) world: sim::World,
    pub(crate) convention: sim::Convention,
    pub(crate) results: Results,
    pub(crate) shadow: Option<Shadow>,
    clock: sim::TickClock,
}

impl_handle!(World holds HeldWorld, "world");

impl HeldWorld {
    pub(crate) fn new(world: sim::World, convention: sim::Convention) -> Self {
        Self {
            clock: sim::TickClock::new(world.settings()),
            world,
            convention,
            results: Results::default(),
            shadow: None,
        }
    }

    /// Applies a command that is in the host's convention.
    pub(crate) fn apply(&mut self, command: sim::Command) -> Result<Vec<sim::Struck>> {
        let command = self.convention.to_sdf().convert(command);
        Ok(match &mut self.shadow {
            Some(shadow) => shadow.apply(&mut self.world, command),
            None => self.world.apply(command),
        }?)
    }

    /// The world, for a change that is no command.
    pub(crate) fn edit(&mut self) -> &mut sim::World {
        if let Some(shadow) = &mut self.shadow {
            shadow.start_over();
        }
        &mut self.world
    }
}

/// The three shapes of a call on a world: with no result, with one, and with one that can grow.
impl World {
    pub(crate) fn call(self, work: impl FnOnce(&mut HeldWorld) -> Result<()>) -> Status {
        guard(|| self.with(work))
    }

    pub(crate) unsafe fn answer<T>(
        self,
        out: *mut T,
        work: impl FnOnce(&mut HeldWorld) -> Result<T>,
    ) -> Status {
        answer(out, || self.with(work))
    }

    pub(crate) unsafe fn fill<T: Growing>(
        self,
        out: *mut T,
        work: impl FnOnce(&mut HeldWorld) -> Result<T>,
    ) -> Status {
        fill(out, || self.with(work))
    }
}

/// An empty world at tick 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_create_world(settings: *const Settings, out: *mut World) -> Status {
    answer(out, || {
        let (world, convention) = Settings::make_world(settings)?;
        Ok(World::hold(HeldWorld::new(world, convention)))
    })
}

/// An exact copy, debris included, which shares the assets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_clone_world(world: World, out: *mut World) -> Status {
    world.answer(out, |held| {
        Ok(World::hold(HeldWorld {
            clock: held.clock.clone(),
            ..HeldWorld::new(held.world.clone(), held.convention)
        }))
    })
}

/// Frees a world, and all that it has lent. A handle of zero is let pass.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_destroy_world(world: World) -> Status {
    world.destroy()
}

/// Advances one fixed tick.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_step(world: World) -> Status {
    world.call(|held| {
        match &mut held.shadow {
            Some(shadow) => shadow.step(&mut held.world),
            None => held.world.step(),
        }
        Ok(())
    })
}

/// What one frame owes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// How often to step.
    pub ticks: u32,
    /// How far the frame then lies from each move's `previous` to its `current`, from 0 to 1.
    pub blend: f32,
}

/// Turns the seconds since the last frame, a quarter at most, into ticks. It does not step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_advance_clock(world: World, seconds: f32, out: *mut Frame) -> Status {
    world.answer(out, |held| Ok(Frame { ticks: held.clock.advance(seconds), blend: held.clock.blend() }))
}

/// How far through the frame that `sdf_advance_clock` last took in one of its ticks ends, from 0 to 1.
///
/// Send a body that moves once a frame the pose that is this far from the last frame's to this one's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_clock_progress(world: World, tick_in_frame: u32, out: *mut f32) -> Status {
    world.answer(out, |held| Ok(held.clock.progress(tick_in_frame)))
}

/// The latest move of one object.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Moved {
    pub object: Object,
    /// Its pose one tick earlier. After a teleport, and when it stops, this equals `current`.
    pub previous: Pose,
    /// The pose of a prop's pivot, a body's origin or a piece's centre of mass.
    pub current: Pose,
    pub reserved: [u32; 2],
}

/// Takes the latest move of everything that moved since the last call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_drain_moved(world: World, out: *mut List<Moved>) -> Status {
    world.answer(out, |held| {
        let outward = held.convention.to_host();
        Ok(held.results.renew().list(held.world.drain_moved().map(|moved| {
            let sim::Moved { object, previous, current, .. } = outward.convert(moved);
            Moved {
                object: object.into(),
                previous: previous.into(),
                current: current.into(),
                reserved: [0; 2],
            }
        })))
    })
}

/// The tick that the next step simulates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_tick(world: World, out: *mut u64) -> Status {
    world.answer(out, |held| Ok(held.world.tick()))
}

/// A hash of all gameplay state. Debris, budgets and the convention never affect it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_hash(world: World, out: *mut u64) -> Status {
    world.answer(out, |held| Ok(held.world.hash()))
}

/// A hash of the loose pieces. It matches between worlds whose debris mode and budgets match too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_debris_hash(world: World, out: *mut u64) -> Status {
    world.answer(out, |held| Ok(held.world.debris_hash()))
}
