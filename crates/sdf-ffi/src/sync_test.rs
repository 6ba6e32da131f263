//! The sync test. C has no callbacks, so the world's own commands are kept and given to its copies.

use sdf_sim as sim;

use crate::memory::Growing;
use crate::status::Fault;
use crate::{Optional, Status, Text, World};

#[derive(Default)]
pub(crate) struct Shadow {
    /// Absent after a change that cannot be repeated, until the next step has been made.
    copies: Option<sim::SyncTest>,
    /// Those since the last step.
    commands: Vec<sim::Command>,
    ticks: u64,
    difference: Option<(u64, String)>,
}

impl Shadow {
    pub(crate) fn start_over(&mut self) {
        self.copies = None;
    }

    pub(crate) fn apply(
        &mut self,
        world: &mut sim::World,
        command: sim::Command,
    ) -> sim::Result<Vec<sim::Struck>> {
        world.apply(command.clone()).inspect(|_| self.commands.push(command))
    }

    pub(crate) fn step(&mut self, world: &mut sim::World) {
        let (tick, commands) = (world.tick(), std::mem::take(&mut self.commands));
        world.step();
        if self.difference.is_some() {
            return;
        }
        let Some(copies) = &mut self.copies else {
            self.copies = sim::SyncTest::new(world).ok();
            return;
        };
        let found = copies.check(world, |copy| {
            commands.iter().try_for_each(|command| copy.apply(command.clone()).map(drop))?;
            copy.step();
            Ok(())
        });
        self.ticks += 1;
        self.difference = match found {
            Ok(difference) => difference.map(|difference| (difference.tick, difference.what)),
            Err(refusal) => Some((tick, refusal.to_string())),
        };
    }
}

/// From now on, checks each step against copies that are rolled back, joined and cloned. It costs five worlds.
///
/// The world's authority must be peer. A tick with a change that is no command, such as a new asset, is not checked.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_start_sync_test(world: World) -> Status {
    world.call(|held| {
        held.shadow = Some(Shadow { copies: Some(sim::SyncTest::new(&held.world)?), ..Shadow::default() });
        Ok(())
    })
}

/// What a sync test has found. It stops at the first difference.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SyncReport {
    pub struct_size: u32,
    /// How many ticks were checked.
    pub ticks: u64,
    /// The tick that came out differently.
    pub first_difference: Optional<u64>,
    /// Which part of the state did.
    pub what: Text,
}

impl Growing for SyncReport {}

/// What the sync test has found since it was started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_sync_report(world: World, out: *mut SyncReport) -> Status {
    world.fill(out, |held| {
        let unstarted = || Fault::new(Status::WrongState, "no sync test has been started on this world");
        let shadow = held.shadow.as_ref().ok_or_else(unstarted)?;
        let (tick, what) = shadow.difference.clone().unzip();
        let what = held.results.renew().name(&what);
        Ok(SyncReport { struct_size: 0, ticks: shadow.ticks, first_difference: tick.into(), what })
    })
}

#[test]
fn a_change_that_the_copies_miss_is_found() {
    let (mut world, mut shadow) = (sim::World::new(sim::Settings::default()).unwrap(), Shadow::default());
    let ball = |id| sim::Command::AddBody {
        body: sim::BodyId(id),
        def: sim::BodyDef::new(sim::BodyKind::Pawn, sim::ShapeDef::Ball(1.0)),
    };
    shadow.step(&mut world);
    shadow.apply(&mut world, ball(1)).unwrap();
    shadow.step(&mut world);
    assert_eq!((shadow.ticks, &shadow.difference), (1, &None));
    world.apply(ball(2)).unwrap();
    (0..3).for_each(|_| shadow.step(&mut world));
    assert_eq!((shadow.ticks, shadow.difference.map(|(tick, _)| tick)), (2, Some(2)));
}
