//! What happened in a run, in the shape that `sdf run --json` prints.

use sdf_sim::{
    AnyEvent, BodyId, CosmeticEvent, CosmeticKind, Difference, Event, HitOutcome, Object, PhysicsMode,
    PhysicsStatus, PieceInfo, PieceState, Pose, PropId, PropInfo, Reached, Rejection, Rotation, Statistics,
    Vec3, World,
};
use serde::{Serialize, Serializer};

use crate::Observer;

/// The events of a run, and the state at its end.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many ticks ran.
    pub ticks: u64,
    /// [`World::hash`].
    #[serde(serialize_with = "hex")]
    pub hash: u64,
    /// [`World::debris_hash`].
    #[serde(serialize_with = "hex")]
    pub debris_hash: u64,
    /// Where the sync test first failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub desync: Option<Difference>,
    /// What it took over a connection, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traffic: Option<Traffic>,
    /// Gameplay events with the sounds, effects and decals among them, in order.
    pub events: Vec<AnyEvent>,
    /// The making, coming, resting and going of pieces, in order.
    pub debris_events: Vec<CosmeticEvent>,
    /// What each attack touched, with its tick.
    #[serde(serialize_with = "attacks")]
    pub attacks: Vec<(u64, Vec<Reached>)>,
    /// By id.
    #[serde(serialize_with = "props")]
    pub props: Vec<PropInfo>,
    /// The host's bodies, by id.
    #[serde(serialize_with = "bodies")]
    pub bodies: Vec<(BodyId, Pose)>,
    /// Those that stand, then the loose ones.
    #[serde(serialize_with = "pieces")]
    pub pieces: Vec<PieceInfo>,
    /// [`World::statistics`].
    pub statistics: Statistics,
    /// [`World::recording`], if one was asked for.
    #[serde(skip)]
    pub recording: Option<Vec<u8>>,
}

/// What a scene took over a connection with the usual limits.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Traffic {
    /// Whether the client ended with the server's hash, and heard all of its events unless it had to start again.
    pub agree: bool,
    /// All that the server sent.
    pub bytes: usize,
    /// The most that it sent in any second.
    pub peak_bytes_per_second: usize,
    /// The most seconds by which the client trailed the latest tick that it had heard of.
    pub worst_lag: f32,
    /// How often the client had to be sent the whole state again.
    pub restarts: u32,
}

impl Report {
    /// The gameplay events alone.
    pub fn gameplay_events(&self) -> impl Iterator<Item = &Event> + Clone {
        self.events
            .iter()
            .filter_map(|event| if let AnyEvent::Gameplay(event) = event { Some(event) } else { None })
    }

    pub(crate) fn collect(&mut self, world: &mut World, observer: &mut dyn Observer) {
        for event in world.drain_all_events() {
            observer.event(&event);
            match event {
                AnyEvent::Cosmetic(event)
                    if event.kind.piece().is_some()
                        || matches!(
                            event.kind,
                            CosmeticKind::ShardMade { .. } | CosmeticKind::Cracks { .. }
                        ) =>
                {
                    self.debris_events.push(event)
                }
                event => self.events.push(event),
            }
        }
    }

    /// `bodies` are all that were ever added, in order.
    pub(crate) fn finish(&mut self, world: &World, bodies: impl IntoIterator<Item = BodyId>) {
        self.ticks = world.tick();
        self.hash = world.hash();
        self.debris_hash = world.debris_hash();
        self.props = world.props().collect();
        self.bodies = bodies.into_iter().filter_map(|id| Some((id, world.body_pose(id).ok()?))).collect();
        self.pieces = world.pieces().collect();
        self.statistics = world.statistics();
        self.recording = world.recording(0);
    }
}

fn hex<S: Serializer>(hash: &u64, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&format_args!("{hash:016x}"))
}

#[derive(Serialize)]
struct AttackRow {
    tick: u64,
    reached: Vec<ReachedRow>,
}

#[derive(Serialize)]
struct ReachedRow {
    object: Object,
    point: Vec3,
    strength: f32,
    outcome: Option<&'static str>,
    reason: Option<Rejection>,
}

fn attacks<S: Serializer>(attacks: &[(u64, Vec<Reached>)], out: S) -> Result<S::Ok, S::Error> {
    let row = |Reached { touch, outcome, .. }: &Reached| ReachedRow {
        object: touch.object,
        point: touch.point,
        strength: touch.strength,
        outcome: outcome.map(HitOutcome::name),
        reason: if let Some(HitOutcome::Rejected(reason)) = *outcome { Some(reason) } else { None },
    };
    out.collect_seq(
        attacks
            .iter()
            .map(|(tick, reached)| AttackRow { tick: *tick, reached: reached.iter().map(row).collect() }),
    )
}

#[derive(Serialize)]
struct PropRow {
    id: PropId,
    destroyed: bool,
    health: f32,
    stage: i64,
    position: Vec3,
    rotation: Rotation,
    asleep: bool,
    mass: f32,
    physics_mode: PhysicsMode,
    physics_status: PhysicsStatus,
    last_support_wake_count: u32,
    last_fall_height_cm: f32,
    last_fall_damage: f32,
}

fn props<S: Serializer>(props: &[PropInfo], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(props.iter().map(|prop| PropRow {
        id: prop.id,
        destroyed: prop.destroyed,
        health: prop.health,
        stage: prop.stage.map_or(-1, i64::from),
        position: prop.pose.translation.vector,
        rotation: prop.pose.rotation,
        asleep: prop.asleep,
        mass: prop.mass,
        physics_mode: prop.physics_mode,
        physics_status: prop.physics_status,
        last_support_wake_count: prop.last_support_wake_count,
        last_fall_height_cm: prop.last_fall_height_cm,
        last_fall_damage: prop.last_fall_damage,
    }))
}

#[derive(Serialize)]
struct BodyRow {
    id: BodyId,
    position: Vec3,
    rotation: Rotation,
}

fn bodies<S: Serializer>(bodies: &[(BodyId, Pose)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(bodies.iter().map(|&(id, pose)| BodyRow {
        id,
        position: pose.translation.vector,
        rotation: pose.rotation,
    }))
}

#[derive(Serialize)]
struct PieceRow {
    prop: PropId,
    index: u32,
    position: Vec3,
    rotation: Rotation,
    mass: f32,
    state: PieceState,
}

fn pieces<S: Serializer>(pieces: &[PieceInfo], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(pieces.iter().map(|piece| PieceRow {
        prop: piece.id.prop,
        index: piece.id.index,
        position: piece.pose.translation.vector,
        rotation: piece.pose.rotation,
        mass: piece.mass,
        state: piece.state,
    }))
}
