//! SDF, through its public API.

use std::hint::black_box;

use sdf_sim::*;

use crate::layout::pawn_position;
use crate::{Engine, Layout, Tally};

const PAWN: BodyId = BodyId(0);
const VALID: &str = "the benchmarks' commands are valid";

/// A world.
#[derive(Clone)]
pub struct Ours(pub World, Asset);

impl Ours {
    /// The layout, not yet stepped.
    pub fn new(layout: &Layout, settings: Settings) -> Self {
        let build = || -> Result<World> {
            let mut world = World::new(settings)?;
            let asset = world.add_asset(layout.prop.asset.clone(), layout.prop.profile.clone())?;
            let (size, centre) = layout.floor();
            world.add_level(LevelId(0), LevelDef::new(ShapeDef::Box(size)).at(centre))?;
            let physics =
                if layout.fixed { PhysicsOverride::ForceStatic } else { PhysicsOverride::UseProfile };
            for (id, &place) in (0..).zip(&layout.places) {
                world.spawn(PropId(id), PropDef::new(asset).at(place).physics(physics))?;
            }
            Ok(world)
        };
        Self(build().expect(VALID), layout.prop.asset.clone())
    }

    /// Settings under which no piece is dropped, and all collide with each other.
    pub fn unlimited() -> Settings {
        let mut settings = Settings::default();
        let budgets = &mut settings.budgets;
        [budgets.live_pieces, budgets.settled_pieces, budgets.colliding_pieces] = [u32::MAX; 3];
        settings
    }
}

impl Engine for Ours {
    type Snapshot = Snapshot;

    fn tick(&mut self) {
        self.0.step();
        black_box((
            self.0.drain_events().count(),
            self.0.drain_cosmetic_events().count(),
            self.0.drain_moved().count(),
        ));
    }

    fn walk(&mut self) {
        let place = pawn_position(self.0.tick());
        if self.0.body_pose(PAWN).is_err() {
            let pawn = BodyDef::new(BodyKind::Pawn, ShapeDef::Capsule { radius: 0.3, height: 1.8 });
            self.0.add_body(PAWN, pawn.at(place)).expect(VALID);
        }
        self.0.move_body(PAWN, place).expect(VALID);
    }

    fn smash(&mut self, prop: usize) {
        self.0
            .hit(PropId(prop as u64), Hit::new(Power::Massive).damage(1.0e6).direction(Vec3::x()))
            .expect(VALID);
    }

    fn toss(&mut self, prop: usize, speed: f32) {
        let impulse = Vec3::y() * speed * self.1.mass.kg();
        self.0.apply(Command::Push { prop: PropId(prop as u64), impulse, point: None }).expect(VALID);
    }

    fn snapshot(&self) -> Snapshot {
        self.0.snapshot()
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.0.restore(snapshot).expect(VALID);
    }

    fn tally(&self) -> Tally {
        let DebrisStatistics { spawned, spawned_alone, evicted_live, evicted_settled, lost, live, .. } =
            self.0.statistics().debris;
        let pieces =
            Vec::from_iter(self.0.pieces().map(|piece| (piece.id.prop.0, piece.id.index, piece.pose)));
        Tally {
            spawned,
            alone: spawned_alone,
            evicted: evicted_live + evicted_settled,
            lost,
            moving: live as usize,
            ..Tally::default()
        }
        .with_pieces(&self.1, &pieces)
    }
}
