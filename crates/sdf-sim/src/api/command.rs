//! Every way to change a world.

use sdf_core::{AssetId, BodyId, Hit, HitOutcome, LevelId, PropId, Rotation, Vec3};
use serde::{Deserialize, Serialize};

use super::convention::{Conversion, Convert};
use super::defs::{BodyDef, LevelDef, PhysicsOverride, PropDef};
use super::probe::Probe;
use super::save::Save;

/// One hit that a command led to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "HitResult")]
pub struct Struck {
    /// The prop that took it.
    pub prop: PropId,
    /// What it did.
    pub outcome: HitOutcome,
}

/// One change that the host asks for. Worlds that get the same commands at the same ticks stay the same.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
// Unlike `Command`, `CommandKind` can be matched in full from outside, which holds the list of samples to it.
#[cfg_attr(
    feature = "testing",
    derive(strum::EnumDiscriminants),
    strum_discriminants(name(CommandKind), derive(strum::VariantArray), allow(missing_docs))
)]
#[non_exhaustive]
pub enum Command {
    /// Adds a prop and applies its physics mode.
    Spawn {
        /// A free id.
        prop: PropId,
        /// What and where.
        def: PropDef,
    },
    /// Adds several props: all of them, or none if one is refused.
    SpawnMany {
        /// Each with a free id.
        props: Vec<(PropId, PropDef)>,
    },
    /// Removes several props with their debris: all of them, or none if one is unknown. What rested on them falls.
    DespawnMany {
        /// Which.
        props: Vec<PropId>,
    },
    /// Removes props and fixed shapes that will return under the same ids.
    ///
    /// The props come back as play left them. What rests on them or falls to where they were is held until they do, or
    /// until it is moved.
    Unload {
        /// Which props.
        #[serde(default)]
        props: Vec<PropId>,
        /// Which fixed shapes.
        #[serde(default)]
        level: Vec<LevelId>,
    },
    /// Removes a prop with its debris. What rested on it falls.
    Despawn {
        /// Which.
        prop: PropId,
    },
    /// Strikes a prop. The outcome is decided at once.
    Hit {
        /// Which.
        prop: PropId,
        /// The blow.
        hit: Hit,
    },
    /// Strikes each prop that a probe finds, nearest first, and pushes the debris in its reach.
    Attack {
        /// Where it reaches.
        probe: Probe,
        /// The blow. Each prop's gets its own point and normal, and fades with the probe's strength.
        hit: Hit,
    },
    /// Resets every prop of a group.
    ResetGroup {
        /// The props' [`PropDef::group`]; all props if absent.
        group: Option<u64>,
    },
    /// Adds to the things that a prop's loot reveals.
    AddToReveal {
        /// Which prop.
        prop: PropId,
        /// The host's name for the thing.
        thing: u64,
    },
    /// Gives a whole prop health, up to its maximum. Its damage stage stays.
    Heal {
        /// Which.
        prop: PropId,
        /// In the units of `max_health`.
        amount: f32,
    },
    /// Makes a prop whole, clears its debris and decals, and starts a new life. A simulated prop also returns to where
    /// it was placed.
    Reset {
        /// Which.
        prop: PropId,
    },
    /// Changes a prop's exception to its physics mode, and applies the result.
    SetPhysics {
        /// Which.
        prop: PropId,
        /// The new exception.
        physics: PhysicsOverride,
    },
    /// Moves a host-moved prop during the next step. Teleports any other prop, which stops it and ends its fall.
    MoveProp {
        /// Which.
        prop: PropId,
        /// In metres.
        position: Vec3,
        /// Unchanged if absent.
        rotation: Option<Rotation>,
        /// Whether a host-moved prop jumps there too, pushing nothing on the way.
        #[serde(default)]
        teleport: bool,
    },
    /// Gives a simulating prop an impulse. Other props are not moved.
    #[doc(alias = "ApplyImpulse")]
    Push {
        /// Which.
        prop: PropId,
        /// In N·s.
        impulse: Vec3,
        /// Where, in the world; the centre of mass if absent.
        point: Option<Vec3>,
    },
    /// Says that a host-moved prop has landed, so that its fall damage applies.
    ReportLanding {
        /// Which.
        prop: PropId,
        /// How far its centre of mass dropped, in metres.
        drop: f32,
        /// Where it touched; the centre of mass if absent.
        point: Option<Vec3>,
    },
    /// Puts the props that a save speaks for in their saved state, with no effects and no loot.
    Load {
        /// From [`World::save`](crate::World::save).
        save: Save,
    },
    /// Adds a fixed box, ball, capsule, hull, triangle mesh or heightfield. A heightfield collides as its triangles.
    AddLevel {
        /// A free id.
        level: LevelId,
        /// What and where.
        def: LevelDef,
    },
    /// Removes a fixed shape. What rested on it falls.
    RemoveLevel {
        /// Which.
        level: LevelId,
    },
    /// Adds one of the host's pawns, kinematic bodies or dynamic bodies.
    AddBody {
        /// A free id.
        body: BodyId,
        /// What and where.
        def: BodyDef,
    },
    /// Moves a pawn or kinematic body during the next step, with the props it carries. Teleports a dynamic one.
    MoveBody {
        /// Which.
        body: BodyId,
        /// In metres.
        position: Vec3,
        /// Unchanged if absent.
        rotation: Option<Rotation>,
        /// Whether it jumps there, pushing nothing on the way.
        #[serde(default)]
        teleport: bool,
    },
    /// Gives a dynamic body an impulse. Other bodies are not moved.
    PushBody {
        /// Which.
        body: BodyId,
        /// In N·s.
        impulse: Vec3,
        /// Where, in the world; the centre of mass if absent.
        point: Option<Vec3>,
    },
    /// Removes a host body. The props that it carried stay where they are.
    RemoveBody {
        /// Which.
        body: BodyId,
    },
    /// Has a pawn or kinematic body carry a simulating prop, which collides with nothing until it is thrown.
    PickUp {
        /// Which.
        prop: PropId,
        /// Its carrier.
        body: BodyId,
        /// Of its pivot, in metres in the carrier's space. It stays where it is if absent.
        position: Option<Vec3>,
        /// In the carrier's space. It stays as it is turned if absent.
        rotation: Option<Rotation>,
    },
    /// Sets a simulating prop moving. One that was picked up is let go, and has its carrier's velocity besides.
    Throw {
        /// Which.
        prop: PropId,
        /// In m/s, whatever its mass. Default: none, which drops it.
        #[serde(default)]
        velocity: Vec3,
        /// In rad/s.
        #[serde(default)]
        spin: Vec3,
        /// Who answers for what it does; its carrier's instigator if absent.
        instigator: Option<u64>,
    },
    /// Gives a prop another profile where it stands. It keeps its damage, and its share of full health.
    SetProfile {
        /// Which.
        prop: PropId,
        /// Its own asset, added again under that profile.
        asset: AssetId,
    },
    /// Moves a pawn during the next step as far as it gets, sliding along what is in its way and taking slopes and stairs.
    ///
    /// Send it before each step, after the moves of any platforms. The host adds gravity to the velocity itself.
    #[doc(alias = "CharacterController")]
    MoveAndSlide {
        /// Which.
        body: BodyId,
        /// How it wants to move, in m/s, besides riding on what it stands on.
        velocity: Vec3,
        /// Unchanged if absent.
        rotation: Option<Rotation>,
    },
}

impl Convert for Command {
    fn convert_by(&mut self, by: Conversion) {
        match self {
            Self::Spawn { def, .. } => def.convert_by(by),
            Self::SpawnMany { props } => {
                for (_, def) in props {
                    def.convert_by(by);
                }
            }
            Self::AddLevel { def, .. } => def.convert_by(by),
            Self::AddBody { def, .. } => def.convert_by(by),
            Self::Hit { hit, .. } => hit.convert_by(by),
            Self::Attack { probe, hit } => {
                probe.convert_by(by);
                hit.convert_by(by);
            }
            Self::MoveProp { position, rotation, .. } | Self::MoveBody { position, rotation, .. } => {
                by.vectors([position]);
                rotation.convert_by(by);
            }
            Self::MoveAndSlide { velocity, rotation, .. } => {
                by.vectors([velocity]);
                rotation.convert_by(by);
            }
            Self::Push { impulse, point, .. } | Self::PushBody { impulse, point, .. } => {
                by.vectors([impulse].into_iter().chain(point));
            }
            Self::ReportLanding { drop, point, .. } => {
                by.lengths([drop]);
                by.vectors(point);
            }
            Self::PickUp { position, rotation, .. } => {
                by.vectors(position);
                rotation.convert_by(by);
            }
            Self::Throw { velocity, spin, .. } => (*velocity, *spin) = (by.vector(*velocity), by.spin(*spin)),
            // Named one by one, so that a new command cannot be forgotten here.
            Self::Despawn { .. }
            | Self::DespawnMany { .. }
            | Self::Unload { .. }
            | Self::ResetGroup { .. }
            | Self::AddToReveal { .. }
            | Self::Heal { .. }
            | Self::Reset { .. }
            | Self::SetPhysics { .. }
            | Self::SetProfile { .. }
            | Self::Load { .. }
            | Self::RemoveLevel { .. }
            | Self::RemoveBody { .. } => {}
        }
    }
}

impl Command {
    /// Replaces each asset id in it.
    #[doc(hidden)]
    pub fn rename_assets(&mut self, rename: impl Fn(AssetId) -> AssetId) {
        match self {
            Self::Spawn { def, .. } => def.asset = rename(def.asset),
            Self::SpawnMany { props } => {
                for (_, def) in props {
                    def.asset = rename(def.asset);
                }
            }
            Self::Hit { hit, .. } => hit.breaks_into = hit.breaks_into.map(rename),
            Self::Load { save } => save.rename_assets(rename),
            Self::SetProfile { asset, .. } => *asset = rename(*asset),
            _ => {}
        }
    }

    /// The props that it spawns.
    #[doc(hidden)]
    pub fn spawns(&self) -> Vec<(PropId, &PropDef)> {
        match self {
            Self::Spawn { prop, def } => vec![(*prop, def)],
            Self::SpawnMany { props } => props.iter().map(|(prop, def)| (*prop, def)).collect(),
            _ => Vec::new(),
        }
    }
}
