//! SDF, through its public API.

use std::collections::BTreeMap;
use std::hint::black_box;

use sdf_sim::*;

use crate::layout::pawn_position;
use crate::tally::Lying;
use crate::{Engine, Ground, Launch, Launches, Layout, Rubble, Tally};

const PAWN: BodyId = BodyId(0);
const GROUND: LevelId = LevelId(0);
/// A frozen piece that drops this far when it is thawed had too little support, in metres.
const FALL: f32 = 0.03;
const VALID: &str = "the benchmarks' commands are valid";

/// A world.
#[derive(Clone)]
pub struct Ours {
    /// For what the traits do not offer.
    pub world: World,
    asset: Asset,
    ground: (Ground, LevelDef),
}

impl Ours {
    /// The layout, not yet stepped.
    pub fn new(layout: &Layout, settings: Settings) -> Self {
        let level = match layout.ground {
            Ground::Floor => LevelDef::new(ShapeDef::Box(layout.floor().0)).at(layout.floor().1),
            Ground::Terrain => {
                let (points, triangles) = layout.terrain();
                LevelDef::new(ShapeDef::Mesh { points, triangles })
            }
        };
        let build = || -> Result<World> {
            let mut world = World::new(settings)?;
            let asset = world.add_asset(layout.prop.asset.clone(), layout.prop.profile.clone())?;
            world.add_level(GROUND, level.clone())?;
            let physics =
                if layout.fixed { PhysicsOverride::ForceStatic } else { PhysicsOverride::UseProfile };
            for (id, &place) in (0..).zip(&layout.places) {
                world.spawn(PropId(id), PropDef::new(asset).at(place).physics(physics))?;
            }
            Ok(world)
        };
        Self {
            world: build().expect(VALID),
            asset: layout.prop.asset.clone(),
            ground: (layout.ground, level),
        }
    }

    /// Settings under which no piece is dropped, and all collide with each other.
    pub fn unlimited() -> Settings {
        let mut settings = Settings::default();
        let budgets = &mut settings.budgets;
        [budgets.live_pieces, budgets.settled_pieces, budgets.colliding_pieces] = [u32::MAX; 3];
        budgets.presentations_per_tick = u32::MAX;
        settings
    }

    /// How it would launch the pieces of these props now. Its budgets must let it show them all.
    pub fn launches(&self, props: impl IntoIterator<Item = usize>) -> Launches {
        let (mut copy, mut launches) = (self.clone(), Launches::new());
        props.into_iter().for_each(|prop| copy.smash(prop));
        for event in copy.world.drain_cosmetic_events() {
            if let CosmeticKind::PieceSpawned { piece, pose, velocity, spin, .. } = event.kind {
                let launch = Launch { index: piece.index, pose, velocity, spin };
                launches.entry(piece.prop.0 as usize).or_default().push(launch);
            }
        }
        launches
    }

    /// The share of the frozen pieces that fall once the ground has been taken away and put back, which thaws them all.
    fn unsupported(&self) -> f32 {
        let mut world = self.world.clone();
        let frozen = world.pieces().filter(|piece| piece.state == PieceState::Settled);
        let heights = BTreeMap::from_iter(frozen.map(|piece| (piece.id, piece.pose.translation.y)));
        world.set_budgets(Self::unlimited().budgets);
        world.remove_level(GROUND).expect(VALID);
        world.add_level(GROUND, self.ground.1.clone()).expect(VALID);
        (0..120).for_each(|_| world.step());
        let has_fallen = |piece: &PieceInfo| {
            heights.get(&piece.id).is_some_and(|was| was - piece.pose.translation.y > FALL)
        };
        world.pieces().filter(has_fallen).count() as f32 / heights.len().max(1) as f32
    }
}

impl Rubble for Ours {
    fn tick(&mut self) {
        self.world.step();
        black_box((self.world.drain_events().count(), self.world.drain_cosmetic_events().count()));
        self.world.drain_moved().for_each(|moved| _ = black_box(moved.current));
    }

    fn smash(&mut self, prop: usize) {
        let hit = Hit::new(Power::Massive).damage(1.0e6).direction(Vec3::x());
        self.world.hit(PropId(prop as u64), hit).expect(VALID);
    }

    fn tally(&self) -> Tally {
        let DebrisStatistics { spawned, spawned_alone, evicted_live, evicted_settled, lost, live, .. } =
            self.world.statistics().debris;
        let lying = |piece: PieceInfo| Lying {
            prop: piece.id.prop.0 as usize,
            index: piece.id.index,
            pose: piece.pose,
        };
        Tally {
            spawned,
            alone: spawned_alone,
            evicted: evicted_live + evicted_settled,
            lost,
            moving: live as usize,
            unsupported: Some(self.unsupported()),
            ..Tally::default()
        }
        .with_pieces(&self.asset, self.ground.0, self.world.pieces().map(lying).collect())
    }
}

impl Engine for Ours {
    type Snapshot = Snapshot;

    fn walk(&mut self) {
        let place = pawn_position(self.world.tick());
        if self.world.body_pose(PAWN).is_err() {
            let pawn = BodyDef::new(BodyKind::Pawn, ShapeDef::Capsule { radius: 0.3, height: 1.8 });
            self.world.add_body(PAWN, pawn.at(place)).expect(VALID);
        }
        self.world.move_body(PAWN, place).expect(VALID);
    }

    fn toss(&mut self, prop: usize, speed: f32) {
        let impulse = Vec3::y() * speed * self.asset.mass.kg();
        self.world.apply(Command::Push { prop: PropId(prop as u64), impulse, point: None }).expect(VALID);
    }

    fn snapshot(&self) -> Snapshot {
        self.world.snapshot()
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(snapshot).expect(VALID);
    }
}
