//! Reading props, pieces and bonds.

use sdf_sim as sim;

use crate::memory::Growing;
use crate::{
    AssetId, BodyId, Bool, Bounds, Line, List, Object, Optional, PhysicsMode, PhysicsStatus, PieceId,
    PiecePair, PieceSource, PieceState, Pose, PropBody, PropId, StageChange, Status, Text, Vec3, World,
};

/// A prop as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PropInfo {
    pub struct_size: u32,
    /// Each reset starts a new one.
    pub life: u32,
    pub asset: AssetId,
    /// Whether it is broken or lost.
    pub destroyed: Bool,
    pub asleep: Bool,
    /// Whether it is kept still because something that it touched is unloaded.
    pub held: Bool,
    /// Whether it is a structure, which loses pieces long before it is destroyed.
    pub structure: Bool,
    pub health: f32,
    /// The worst damage stage reached, by rank; -1 for none.
    pub stage: i32,
    /// Of its pivot.
    pub pose: Pose,
    pub scale: Vec3,
    pub velocity: Vec3,
    pub body: PropBody,
    /// The profile's mode with the prop's override applied.
    pub physics_mode: PhysicsMode,
    pub physics_status: PhysicsStatus,
    /// How many bodies its last destruction woke.
    pub last_support_wake_count: u32,
    /// The drop of its last damaging landing; 0 before one.
    pub last_fall_height_cm: f32,
    pub last_fall_damage: f32,
    /// The body that carries it, as its parent or since `sdf_pick_up`.
    pub carrier: Optional<u64>,
    /// Of the whole prop, in kg.
    pub mass: f32,
    /// Whether it has lost no piece, and so can be drawn as its intact mesh.
    pub intact: Bool,
}

impl Growing for PropInfo {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, carrier);
}

/// One prop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_prop(world: World, prop: PropId, out: *mut PropInfo) -> Status {
    world.fill(out, |held| {
        let info = held.convention.to_host().convert(held.world.prop(sim::PropId(prop))?);
        Ok(PropInfo {
            struct_size: 0,
            life: info.life,
            asset: info.asset.0,
            destroyed: info.destroyed.into(),
            asleep: info.asleep.into(),
            held: info.held.into(),
            structure: info.structure.into(),
            health: info.health,
            stage: info.stage.map_or(-1, u32::cast_signed),
            pose: info.pose.into(),
            scale: info.scale.into(),
            velocity: info.velocity.into(),
            body: info.body.into(),
            physics_mode: info.physics_mode.into(),
            physics_status: info.physics_status.into(),
            last_support_wake_count: info.last_support_wake_count,
            last_fall_height_cm: info.last_fall_height_cm,
            last_fall_damage: info.last_fall_damage,
            intact: info.intact.into(),
            carrier: info.carrier.map(|body| body.0).into(),
            mass: info.mass,
        })
    })
}

/// The ids of all props, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_props(world: World, out: *mut List<u64>) -> Status {
    world.answer(out, |held| Ok(held.results.renew().list(held.world.props().map(|prop| prop.id.0))))
}

/// The pose of a host body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_body_pose(world: World, body: BodyId, out: *mut Pose) -> Status {
    world.answer(out, |held| {
        Ok(held.convention.to_host().convert(held.world.body_pose(sim::BodyId(body))?).into())
    })
}

/// How a whole prop looks after the damage stages that it has been in.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    pub struct_size: u32,
    /// The mesh to show instead of the asset's.
    pub mesh: Text,
    /// The material to show in each slot instead of the mesh's own.
    pub materials: List<Text>,
    /// Its latest change of stage since it was last reset.
    pub last_change_or_null: *const StageChange,
}

impl Growing for Appearance {}

/// The mesh and materials that a prop's damage stages have given it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_appearance(world: World, prop: PropId, out: *mut Appearance) -> Status {
    world.fill(out, |held| {
        let prop = sim::PropId(prop);
        let (looks, change) = (held.world.appearance(prop)?, held.world.last_stage_change(prop)?);
        let arena = held.results.renew();
        Ok(Appearance {
            struct_size: 0,
            mesh: arena.name(&looks.mesh),
            materials: arena.names(&looks.materials),
            last_change_or_null: arena.one_or_null(change.map(|change| StageChange::new(&change, arena))),
        })
    })
}

/// A piece as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PieceInfo {
    pub id: PieceId,
    pub source: PieceSource,
    /// Of its centre of mass. Draw its mesh here.
    pub pose: Pose,
    pub scale: Vec3,
    pub velocity: Vec3,
    /// In kg.
    pub mass: f32,
    pub state: PieceState,
    /// Where it sits on its carrier, along that one's axes.
    pub offset: Vec3,
    pub reserved: [u32; 2],
    /// What `sdf_drain_moved` names when it moves: its prop, its section, or itself once loose.
    pub carrier: Object,
}

impl From<sim::PieceInfo> for PieceInfo {
    fn from(piece: sim::PieceInfo) -> Self {
        Self {
            id: piece.id.into(),
            source: piece.source.into(),
            pose: piece.pose.into(),
            scale: piece.scale.into(),
            velocity: piece.velocity.into(),
            mass: piece.mass,
            state: piece.state.into(),
            offset: piece.offset.into(),
            reserved: [0; 2],
            carrier: piece.carrier.into(),
        }
    }
}

/// Every piece: those left standing, those of structures, and then the loose ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_pieces(world: World, out: *mut List<PieceInfo>) -> Status {
    world.answer(out, |held| {
        let outward = held.convention.to_host();
        Ok(held.results.renew().list(held.world.pieces().map(|piece| outward.convert(piece))))
    })
}

/// The same for one prop. It costs what that prop has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_pieces_of(world: World, prop: PropId, out: *mut List<PieceInfo>) -> Status {
    world.answer(out, |held| {
        let (outward, pieces) = (held.convention.to_host(), held.world.pieces_of(sim::PropId(prop)));
        Ok(held.results.renew().list(pieces.map(|piece| outward.convert(piece))))
    })
}

/// Where to draw one of the pieces of an `SdfMergedGeometry`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PiecePose {
    /// Of its centre of mass.
    pub pose: Pose,
    /// Zero if the piece is not to be seen.
    pub scale: Vec3,
}

/// All that there is to draw of a prop, besides its intact mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PiecePoses {
    pub struct_size: u32,
    /// The asset whose merged geometry they pose. It is the prop's, or one cut from that.
    pub asset: AssetId,
    /// One for each of that asset's pieces, of both levels.
    pub poses: List<PiecePose>,
    /// Those with no place in that mesh, to draw one by one: chips, shards, scatter and the pieces of earlier lives.
    pub others: List<PieceInfo>,
}

impl Growing for PiecePoses {}

/// A prop's pieces as a flat array, with which a whole break takes one draw call for each material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_piece_poses(world: World, prop: PropId, out: *mut PiecePoses) -> Status {
    world.fill(out, |held| {
        let all = held.convention.to_host().convert(held.world.piece_poses(sim::PropId(prop))?);
        let poses = all.poses.iter().map(|it| PiecePose { pose: it.pose.into(), scale: it.scale.into() });
        let arena = held.results.renew();
        Ok(PiecePoses {
            struct_size: 0,
            asset: all.asset.0,
            poses: arena.list(poses),
            others: arena.list(all.others),
        })
    })
}

/// What one bond of a structure carries.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BondLoad {
    pub pieces: PiecePair,
    /// In the prop's space, at its scale.
    pub centre: Vec3,
    /// On the first piece, along the prop's axes.
    pub force: Vec3,
    /// On the first piece, about `centre`.
    pub moment: Vec3,
    /// From 1 when whole towards 0 as hits wear it.
    pub integrity: f32,
    /// The load as a share of what the bond bears. Above 1 it breaks.
    pub utilisation: f32,
    /// Whether it is a joint with another structure.
    pub is_joint: Bool,
    /// That structure, which has the second piece.
    pub other: PropId,
}

/// What the standing bonds, anchors and joints of a structure carry at rest. There are none if it is no structure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_bond_loads(world: World, prop: PropId, out: *mut List<BondLoad>) -> Status {
    world.answer(out, |held| {
        let loads = held.world.bond_loads(sim::PropId(prop))?.into_iter().flatten();
        let loads = loads.map(|load| held.convention.to_host().convert(load));
        Ok(held.results.renew().list(loads.map(|load| BondLoad {
            pieces: load.pieces.into(),
            centre: load.centre.into(),
            force: load.force.into(),
            moment: load.moment.into(),
            integrity: load.integrity,
            utilisation: load.utilisation,
            is_joint: load.other.is_some().into(),
            other: load.other.map_or(0, |other| other.0),
        })))
    })
}

/// One edge of something that collides, or one bond.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DebugLine {
    /// Whose it is.
    pub object: Object,
    pub line: Line,
    /// As 0xRRGGBB.
    pub colour: u32,
    pub reserved: u32,
}

/// The edges of the props, host bodies and pieces, and the bonds of the structures, that reach into a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_debug_lines(
    world: World,
    bounds: Bounds,
    out: *mut List<DebugLine>,
) -> Status {
    world.answer(out, |held| {
        let lines = held.world.debug_lines(&held.convention.to_sdf().convert(bounds.into()))?;
        Ok(held.results.renew().list(held.convention.to_host().convert(lines).into_iter().map(|line| {
            let colour = line.colour.iter().fold(0, |colour, &part| colour << 8 | u32::from(part));
            DebugLine { object: line.object.into(), line: line.ends.into(), colour, reserved: 0 }
        })))
    })
}
