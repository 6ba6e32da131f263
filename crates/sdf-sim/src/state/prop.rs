//! One prop's state, and how its physics mode decides its body.

use std::collections::BTreeMap;
use std::sync::Arc;

use sdf_core::{
    AssetId, BodyId, Condition, Hit, Layers, PhysicsMode, PhysicsStatus, Pose, StageChange, Vec3,
};
use sdf_physics::{BodyState, Fall, Handle, Shape};
use serde::{Deserialize, Serialize};

use super::breaking::Break;
use crate::api::{PhysicsOverride, PropBody, PropDef};
use crate::collections::digest;
use crate::prototype::{Kind, PiecePrototype, Prototype, Shard};

/// How many attack ids a prop remembers: more than can be in mid-swing at it together.
const REMEMBERED_ATTACKS: usize = 16;

/// An attack that has reached a prop. Each instigator numbers its own.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Attacked {
    instigator: Option<u64>,
    attack: u64,
    /// A later hit of an attack that was rejected may still count, as when a swing gathers speed.
    rejected: bool,
}

impl Attacked {
    fn by(hit: &Hit, rejected: bool) -> Option<Self> {
        Some(Self { instigator: hit.instigator, attack: hit.attack?, rejected })
    }
}

/// Who answers for what a prop does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blame {
    pub(crate) instigator: u64,
    /// The last tick at which it holds.
    pub(crate) until: u64,
}

/// A prop: its plain data, which is all that is hashed, and what is built from that.
#[derive(Clone, Serialize)]
pub(crate) struct Prop {
    pub(super) data: PropData,
    /// The pieces of glass among those that stand, by index. Their digest stands for them in the hash.
    #[serde(skip)]
    pub(crate) shards: Arc<[Arc<Shard>]>,
    #[serde(skip)]
    pub(crate) prototype: Arc<Prototype>,
    /// That of the asset that it broke into, if not its own.
    #[serde(skip)]
    pub(super) replacement: Option<Arc<Prototype>>,
    /// The asset that it was spawned from, while it has another profile. Only a load reads it, so it is not hashed.
    #[serde(skip)]
    pub(crate) placed_asset: Option<AssetId>,
    /// `None` once nothing of it is solid, and for a structure.
    #[serde(skip)]
    pub(super) handle: Option<Handle>,
    /// Events so far in this life, by kind. Not hashed, since no rule reads them.
    #[serde(skip)]
    pub(super) ordinals: Vec<u32>,
    /// The height that its centre of mass has come down from, in metres. Unlike a fall's apex, this outlasts
    /// a bounce or a tumble. Only rules read it, so a client is not sent it and it is not hashed.
    #[serde(skip)]
    pub(super) summit: f32,
}

impl std::ops::Deref for Prop {
    type Target = PropData;

    fn deref(&self) -> &PropData {
        &self.data
    }
}

impl std::ops::DerefMut for Prop {
    fn deref_mut(&mut self) -> &mut PropData {
        &mut self.data
    }
}

/// The order of its fields is in every hash and snapshot.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PropData {
    pub(crate) asset: AssetId,
    /// Where it was spawned.
    pub(crate) placed: Pose,
    pub(crate) scale: Vec3,
    /// The body that it had before its physics mode was applied.
    arrived_as: PropBody,
    pub(crate) parent: Option<BodyId>,
    /// Whether its parent only holds it for now. It is then moved as the host's, and collides with nothing.
    pub(crate) picked_up: bool,
    pub(crate) blame: Option<Blame>,
    composite: bool,
    pub(crate) standalone: bool,
    /// Whether the building that it was fixed to has gone, so that it simulates whatever its mode.
    pub(super) cut_loose: bool,
    pub(crate) layers: Layers,
    pub(crate) group: Option<u64>,
    pub(crate) loot_point: Vec3,
    pub(crate) reveal: Vec<u64>,
    /// How many of those it was spawned with.
    pub(super) placed_reveals: u32,
    pub(crate) physics: PhysicsOverride,
    /// The one that it was spawned with.
    pub(super) placed_physics: PhysicsOverride,
    pub(crate) status: PhysicsStatus,
    /// The body that it has now.
    pub(crate) body: PropBody,
    /// Its generation: each reset starts a new one.
    pub(crate) life: u32,
    pub(crate) condition: Condition,
    /// The stages that it has been in during this life, each with its health on getting there.
    pub(super) stages: Vec<(u32, f32)>,
    /// Valid hits and losses of pieces in this life. It numbers their effects and their cracks.
    pub(crate) occasions: u32,
    /// `None` while it is whole; then the pieces that still stand, which are its parts.
    pub(crate) standing: Option<Arc<[u32]>>,
    shards_digest: u64,
    /// The index of the next shard, and the name of the next crack.
    pub(crate) next_shard: u32,
    pub(crate) next_crack: u32,
    /// The health of each pane of a window that has lost some.
    pub(crate) pane_health: BTreeMap<u32, f32>,
    /// The asset that it broke into, if not its own.
    pub(super) broken_into: Option<AssetId>,
    pub(crate) state: BodyState,
    pub(super) fall: Fall,
    /// The tick at which it was last put somewhere: spawned, reset, teleported or let go.
    pub(crate) placed_at: u64,
    /// The tick at which a save last spoke for it.
    pub(crate) loaded_at: Option<u64>,
    /// The latest attacks that reached it, oldest first.
    attacks: Vec<Attacked>,
    pub(crate) last_wake_count: u32,
    pub(crate) last_fall_height_cm: f32,
    pub(crate) last_fall_damage: f32,
}

impl Prop {
    /// A prop whose physics mode is still to be applied.
    pub(super) fn new(def: &PropDef, placed: Pose, prototype: Arc<Prototype>, life: u32) -> Self {
        let arrived_as =
            if def.parent.is_some() && def.body == PropBody::Fixed { PropBody::Host } else { def.body };
        let data = PropData {
            asset: def.asset,
            placed,
            scale: def.scale,
            arrived_as,
            parent: def.parent,
            picked_up: false,
            blame: None,
            composite: def.composite,
            standalone: def.standalone,
            cut_loose: false,
            layers: def.layers,
            group: def.group,
            loot_point: def.loot_point,
            reveal: def.reveal.clone(),
            stages: Vec::new(),
            occasions: 0,
            placed_reveals: def.reveal.len() as u32,
            physics: def.physics,
            placed_physics: def.physics,
            status: PhysicsStatus::NotApplied,
            body: arrived_as,
            life,
            condition: prototype.rules.undamaged(),
            standing: None,
            shards_digest: 0,
            next_shard: prototype.pieces.len() as u32,
            next_crack: 0,
            pane_health: BTreeMap::new(),
            broken_into: None,
            state: BodyState::at(placed),
            fall: Fall::from_height(0.0),
            placed_at: 0,
            loaded_at: None,
            attacks: Vec::new(),
            last_wake_count: 0,
            last_fall_height_cm: 0.0,
            last_fall_damage: 0.0,
        };
        Self {
            data,
            shards: Arc::default(),
            prototype,
            replacement: None,
            placed_asset: None,
            handle: None,
            ordinals: Vec::new(),
            summit: 0.0,
        }
    }

    /// What it would be if it had been spawned at tick 0, had gone to sleep on the spot, and nothing had happened to it.
    pub(super) fn as_placed(&self, up: &Vec3) -> Self {
        let def = PropDef {
            scale: self.scale,
            body: self.arrived_as,
            parent: self.parent.filter(|_| !self.picked_up),
            composite: self.composite,
            standalone: self.standalone,
            layers: self.layers,
            group: self.group,
            loot_point: self.loot_point,
            reveal: self.reveal.iter().take(self.placed_reveals as usize).copied().collect(),
            physics: self.placed_physics,
            ..PropDef::new(self.asset)
        };
        let mut placed = Self::new(&def, self.placed, self.prototype.clone(), 0);
        placed.apply_mode();
        placed.fall = Fall::from_height(placed.centre().dot(up));
        placed
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.standing.is_none()
    }

    /// Its changes of stage in this life, in order.
    pub(crate) fn stage_changes(&self) -> impl Iterator<Item = StageChange> + '_ {
        let earlier = std::iter::once(None).chain(self.stages.iter().map(|(stage, _)| Some(*stage)));
        earlier
            .zip(&self.stages)
            .map(|(previous, &(stage, health))| self.prototype.rules.stage_change(previous, stage, health))
    }

    /// The prototype that its pieces come from.
    pub(crate) fn piece_source(&self) -> &Arc<Prototype> {
        self.replacement.as_ref().unwrap_or(&self.prototype)
    }

    /// The pieces that it is made of now.
    pub(crate) fn present(&self) -> Vec<u32> {
        match &self.standing {
            None => (0..self.prototype.asset.pieces.len() as u32).collect(),
            Some(standing) => standing.to_vec(),
        }
    }

    pub(crate) fn shard(&self, index: u32) -> Option<&Arc<Shard>> {
        self.shards.binary_search_by_key(&index, |shard| shard.index).ok().map(|found| &self.shards[found])
    }

    /// A baked piece, or a shard that stands.
    pub(crate) fn part(&self, index: u32) -> Option<&Arc<PiecePrototype>> {
        self.piece_source()
            .pieces
            .get(index as usize)
            .or_else(|| Some(&self.shard(index)?.built(&self.prototype)?.prototype))
    }

    /// What is solid of it. A structure's sections are solid in its stead.
    pub(super) fn shape(&self) -> Option<Shape> {
        let part = |&index: &u32| self.part(index).map(|part| (index, part.centre, &part.shape));
        match (&self.prototype.kind, &self.standing) {
            (Kind::Structure(_), _) => None,
            (Kind::Plain | Kind::Glass, None) => self.prototype.shape.clone(),
            (Kind::Plain | Kind::Glass, Some(standing)) => Shape::of_parts(standing.iter().filter_map(part)),
        }
    }

    /// The shape of its section of this index, with these pieces.
    pub(super) fn section_shape(&self, index: u32, pieces: &[u32], is_chunk: bool) -> Option<Shape> {
        if is_chunk {
            self.piece_source().shape_of(pieces)
        } else {
            self.prototype.standing_shape(index, pieces)
        }
    }

    /// Whether the two have the same shards standing.
    pub(crate) fn has_shards_of(&self, other: &Self) -> bool {
        (self.shards.is_empty() && other.shards.is_empty())
            || (self.life, self.shards_digest) == (other.life, other.shards_digest)
    }

    pub(super) fn set_shards(&mut self, shards: Arc<[Arc<Shard>]>) {
        self.shards_digest = digest(&shards);
        self.shards = shards;
    }

    /// Keeps the shards, old and new, that a break leaves standing.
    pub(super) fn keep_shards(&mut self, plan: &Break) {
        let Some(crack) = &plan.crack else { return };
        let candidates = self.shards.iter().chain(crack.new_shards());
        self.set_shards(
            candidates.filter(|shard| plan.standing.binary_search(&shard.index).is_ok()).cloned().collect(),
        );
        self.next_shard = crack.shards.iter().map(|shard| shard.index + 1).fold(self.next_shard, u32::max);
        self.next_crack = crack.next_crack;
    }

    pub(super) fn break_into(&mut self, prototype: Arc<Prototype>) {
        self.broken_into = Some(prototype.id);
        self.replacement = Some(prototype);
    }

    /// The centre of mass in the world.
    pub(crate) fn centre(&self) -> Vec3 {
        self.state.point(&self.prototype.centre)
    }

    /// A point of the world, in the prop's space. One that is off the prop is brought to the nearest place in its box.
    pub(crate) fn nearest_in_bounds(&self, point: &Vec3) -> Vec3 {
        let local = self.state.pose.inverse_transform_point(&(*point).into()).coords;
        self.prototype.bounds.map_or(local, |bounds| local.sup(&bounds.min).inf(&bounds.max))
    }

    pub(crate) fn centre_velocity(&self) -> Vec3 {
        let BodyState { pose, velocity, spin, .. } = self.state;
        // A kinematic body has no mass, so its velocity is that of its pivot.
        if self.body == PropBody::Host {
            velocity + spin.cross(&(pose.rotation * self.prototype.centre))
        } else {
            velocity
        }
    }

    /// The profile's mode with the override applied.
    pub(crate) fn mode(&self) -> PhysicsMode {
        match self.physics {
            _ if self.prototype.is_structure() => PhysicsMode::Static,
            _ if self.cut_loose => PhysicsMode::Simulated,
            PhysicsOverride::UseProfile => self.prototype.profile().physics_mode,
            PhysicsOverride::ForceStatic => PhysicsMode::Static,
            PhysicsOverride::ForceSimulated => PhysicsMode::Simulated,
        }
    }

    /// Why it cannot simulate, if it cannot.
    pub(crate) fn refusal(&self) -> Option<PhysicsStatus> {
        match self.prototype.mass.err() {
            Some(PhysicsStatus::RefusedNoIntact) => Some(PhysicsStatus::RefusedNoIntact),
            _ if self.parent.is_some() => Some(PhysicsStatus::RefusedIntactNotRoot),
            _ if self.composite || self.prototype.is_window() => {
                Some(PhysicsStatus::RefusedMultipleDestructibles)
            }
            refusal => refusal,
        }
    }

    /// Sets `body` and `status` from the mode.
    pub(super) fn apply_mode(&mut self) {
        // Its mode is applied again when it is let go.
        if self.picked_up {
            return;
        }
        (self.body, self.status) = match (self.mode(), self.refusal()) {
            (PhysicsMode::Static, _) if self.arrived_as == PropBody::Host => {
                (PropBody::Host, PhysicsStatus::AppliedStatic)
            }
            (PhysicsMode::Static, _) => (PropBody::Fixed, PhysicsStatus::AppliedStatic),
            (PhysicsMode::Simulated, None) => (PropBody::Dynamic, PhysicsStatus::AppliedSimulated),
            (PhysicsMode::Simulated, Some(refusal)) => (self.arrived_as, refusal),
            _ => (self.arrived_as, PhysicsStatus::KeptExisting),
        };
    }

    /// Whether it stays where it is only for as long as something holds it there.
    pub(crate) fn is_fixture(&self) -> bool {
        self.body == PropBody::Fixed && self.handle.is_some() && !self.standalone
    }

    /// Whether it is whole, and simulates or would if it were let go.
    pub(crate) fn is_loose(&self) -> bool {
        self.is_whole() && (self.body == PropBody::Dynamic || self.picked_up)
    }

    /// The part of its way down that is still in its motion, in metres.
    pub(crate) fn descent(&self, up: &Vec3) -> f32 {
        (self.summit - self.centre().dot(up)).max(0.0)
    }

    /// Takes in where a step, or a jump, has left it, with this energy of motion in joules.
    pub(super) fn note_height(&mut self, up: &Vec3, gravity: f32, energy: f32) {
        let (height, weight) = (self.centre().dot(up), self.prototype.kg * gravity);
        // What it has lost of its way down, to friction or to a lift that lowered it, it cannot strike with.
        let highest = if weight > 0.0 { height + energy / weight } else { height };
        self.summit = self.summit.min(highest).max(height);
    }

    /// Whether a landing can hurt it.
    pub(crate) fn takes_fall_damage(&self) -> bool {
        self.is_whole() && self.prototype.profile().enable_fall_damage && self.mode() != PhysicsMode::Static
    }

    /// Whether another hit of the same attack has struck it already.
    pub(crate) fn has_taken_attack_of(&self, hit: &Hit) -> bool {
        Attacked::by(hit, false).is_some_and(|attack| self.attacks.contains(&attack))
    }

    /// Whether it has rejected another hit of the same attack already.
    pub(crate) fn has_rejected_attack_of(&self, hit: &Hit) -> bool {
        Attacked::by(hit, true).is_some_and(|attack| self.attacks.contains(&attack))
    }

    /// How many events of a kind it has sent in this life.
    pub(crate) fn events_sent(&self, kind: u8) -> u32 {
        self.ordinals.get(usize::from(kind)).copied().unwrap_or(0)
    }

    /// What it collides with now.
    pub(super) fn solid_layers(&self) -> Layers {
        if self.picked_up { Layers { collides_with: 0, ..self.layers } } else { self.layers }
    }

    /// Whether it may take its pieces from another asset.
    pub(crate) fn can_break_into_another_asset(&self) -> bool {
        matches!(self.prototype.kind, Kind::Plain)
    }

    pub(super) fn count_occasion(&mut self) {
        self.occasions = self.occasions.wrapping_add(1);
    }

    pub(super) fn count_hit(&mut self, hit: &Hit) {
        self.count_occasion();
        self.remember_attack(hit, false);
    }

    pub(super) fn remember_attack(&mut self, hit: &Hit, rejected: bool) {
        let Some(attack) = Attacked::by(hit, rejected).filter(|attack| !self.attacks.contains(attack)) else {
            return;
        };
        if self.attacks.len() == REMEMBERED_ATTACKS {
            self.attacks.remove(0);
        }
        self.attacks.push(attack);
    }

    pub(super) fn start_new_life(&mut self) {
        self.life = self.life.wrapping_add(1);
        self.condition = self.prototype.rules.undamaged();
        self.standing = None;
        self.broken_into = None;
        self.replacement = None;
        self.shards = Arc::default();
        self.shards_digest = 0;
        self.next_shard = self.prototype.pieces.len() as u32;
        self.next_crack = 0;
        self.pane_health.clear();
        self.occasions = 0;
        self.stages.clear();
        self.attacks.clear();
        self.blame = None;
        self.cut_loose = false;
        self.ordinals.clear();
    }

    /// Counts one more event of a kind, and returns how many came before it in this life.
    pub(super) fn next_ordinal(&mut self, kind: u8) -> u32 {
        let kind = usize::from(kind);
        self.ordinals.resize(self.ordinals.len().max(kind + 1), 0);
        let ordinal = self.ordinals[kind];
        self.ordinals[kind] = ordinal.wrapping_add(1);
        ordinal
    }
}
