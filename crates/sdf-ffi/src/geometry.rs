//! What to draw and what collides, in the world's convention.

use sdf_sim as sim;

use crate::memory::Growing;
use crate::results::Arena;
use crate::status::Fault;
use crate::{
    AssetId, Bool, List, PieceId, PiecePair, PropId, Status, Text, Triangle, Vec2, Vec3, Vec4, World,
};

/// An indexed triangle mesh. A list of attributes is as long as `positions`, or empty.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Mesh {
    pub positions: List<Vec3>,
    pub normals: List<Vec3>,
    pub uvs: List<Vec2>,
    pub second_uvs: List<Vec2>,
    pub tangents: List<Vec4>,
    /// Linear RGBA.
    pub colours: List<Vec4>,
    pub triangles: List<Triangle>,
    /// Each triangle's material slot. A baked mesh has one run of triangles for each slot.
    pub slots: List<u32>,
}

fn lend_mesh(mesh: sim::Mesh, outward: sim::Conversion, arena: &Arena) -> Mesh {
    let mesh = outward.convert(mesh);
    Mesh {
        positions: arena.list(mesh.positions),
        normals: arena.list(mesh.normals),
        uvs: arena.list(mesh.uvs),
        second_uvs: arena.list(mesh.second_uvs),
        tangents: arena.list(mesh.tangents),
        colours: arena.list(mesh.colours),
        triangles: arena.list(mesh.triangles),
        slots: arena.copy(&mesh.slots),
    }
}

/// A convex hull.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Hull {
    pub points: List<Vec3>,
    pub triangles: List<Triangle>,
}

fn lend_hulls(hulls: &[sim::Hull], outward: sim::Conversion, arena: &Arena) -> List<Hull> {
    arena.list(hulls.iter().map(|hull| {
        let (points, triangles) = outward.hull(hull);
        Hull { points: arena.list(points), triangles: arena.list(triangles) }
    }))
}

/// A whole prop, measured from its pivot; or a piece or a shard, measured from its centre of mass.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    pub struct_size: u32,
    /// In kg, at scale 1.
    pub mass: f32,
    pub mesh: Mesh,
    /// Empty for a whole prop that collides as its triangles.
    pub hulls: List<Hull>,
    /// The centre of mass, in the prop's space.
    pub centre: Vec3,
    /// The index of the first of the pieces that a piece can split into.
    pub first_child: u32,
    pub child_count: u32,
}

impl Growing for Geometry {}

impl Geometry {
    fn new(
        mesh: &sim::Mesh,
        hulls: &[sim::Hull],
        mass: &sim::Mass,
        outward: sim::Conversion,
        arena: &Arena,
    ) -> Self {
        Self {
            struct_size: 0,
            mass: mass.kg(),
            mesh: lend_mesh(mesh.clone(), outward, arena),
            hulls: lend_hulls(hulls, outward, arena),
            centre: outward.vector(mass.centre()).into(),
            first_child: 0,
            child_count: 0,
        }
    }

    pub(crate) fn of_piece(piece: &sim::Piece, outward: sim::Conversion, arena: &Arena) -> Self {
        Self {
            first_child: piece.children.start,
            child_count: piece.children.len() as u32,
            ..Self::new(&piece.mesh, &piece.hulls, &piece.mass, outward, arena)
        }
    }
}

fn hulls_of(collision: &sim::Collision) -> &[sim::Hull] {
    if let sim::Collision::Hulls(hulls) = collision { hulls } else { &[] }
}

/// An asset's unbroken prop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_intact_geometry(world: World, asset: AssetId, out: *mut Geometry) -> Status {
    world.fill(out, |held| {
        let ((asset, _), outward) = (held.world.asset(sim::AssetId(asset))?, held.convention.to_host());
        Ok(Geometry::new(
            &asset.intact,
            hulls_of(&asset.collision),
            &asset.mass,
            outward,
            held.results.renew(),
        ))
    })
}

/// One of an asset's pieces. Fetch each once, and keep it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_piece_geometry(
    world: World,
    asset: AssetId,
    index: u32,
    out: *mut Geometry,
) -> Status {
    world.fill(out, |held| {
        let piece = held.world.asset(sim::AssetId(asset))?.0.piece(index);
        let piece =
            piece.ok_or_else(|| Fault::new(Status::UnknownId, format!("the asset has no piece {index}")))?;
        Ok(Geometry::of_piece(piece, held.convention.to_host(), held.results.renew()))
    })
}

/// All of an asset's pieces as one mesh, to be posed vertex by vertex as a skin is.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MergedGeometry {
    pub struct_size: u32,
    /// Each vertex is measured from its own piece's centre of mass.
    pub mesh: Mesh,
    /// The index of the piece that each vertex belongs to.
    pub pieces: List<u32>,
}

impl Growing for MergedGeometry {}

/// An asset's pieces as one mesh, which `sdf_get_piece_poses` poses. Fetch it once, and keep it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_merged_geometry(
    world: World,
    asset: AssetId,
    out: *mut MergedGeometry,
) -> Status {
    world.fill(out, |held| {
        let (merged, arena) = (held.world.asset(sim::AssetId(asset))?.0.merged_mesh(), held.results.renew());
        let mesh = lend_mesh(merged.mesh, held.convention.to_host(), arena);
        Ok(MergedGeometry { struct_size: 0, mesh, pieces: arena.copy(&merged.pieces) })
    })
}

/// A shard that stands in its frame, for a host that did not see it made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_shard_geometry(world: World, shard: PieceId, out: *mut Geometry) -> Status {
    world.fill(out, |held| {
        let unknown = || {
            Fault::new(Status::UnknownId, format!("no shard {} stands in prop {}", shard.index, shard.prop))
        };
        let piece = held.world.standing_shard(shard.into()).ok_or_else(unknown)?;
        Ok(Geometry::of_piece(piece, held.convention.to_host(), held.results.renew()))
    })
}

/// What is solid of a prop, scaled and measured from its pivot.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Collision {
    pub struct_size: u32,
    /// Whether it collides as the triangles of its intact mesh, and not as hulls.
    pub as_triangles: Bool,
    pub hulls: List<Hull>,
}

impl Growing for Collision {}

/// What is solid of a prop, for a host with its own physics. It changes only when the prop breaks, is lost, reset or
/// loaded, and when the world joins or restores a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_collision(world: World, prop: PropId, out: *mut Collision) -> Status {
    world.fill(out, |held| {
        let collision = held.world.collision(sim::PropId(prop))?;
        Ok(Collision {
            struct_size: 0,
            as_triangles: (collision == sim::Collision::Triangles).into(),
            hulls: lend_hulls(hulls_of(&collision), held.convention.to_host(), held.results.renew()),
        })
    })
}

/// The face that two pieces share.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Bond {
    pub pieces: PiecePair,
    pub area: f32,
    /// In the prop's space.
    pub centre: Vec3,
    /// From the first piece to the second.
    pub normal: Vec3,
    pub reserved: [u32; 3],
}

/// The pieces that are of one material.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// The name of the preset that it was cut by, such as "metal".
    pub material: Text,
    /// The index of its first piece on the first level.
    pub first_piece: u32,
    /// How many it has there. They follow each other.
    pub piece_count: u32,
    pub reserved: [u32; 2],
}

/// What an asset holds.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AssetInfo {
    pub struct_size: u32,
    /// How many pieces it breaks into.
    pub piece_count: u32,
    /// How many those can split into. Their indices follow.
    pub second_level_count: u32,
    /// How many of the first pieces are panes of glass.
    pub pane_count: u32,
    /// The names of the material slots. A bake puts the interior last.
    pub materials: List<Text>,
    /// The mesh of each entry in the profile's `debris`.
    pub scatter_meshes: List<Text>,
    pub bonds: List<Bond>,
    /// Empty if it is all of one material.
    pub parts: List<Part>,
}

impl Growing for AssetInfo {}

/// What an asset that was added holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_asset_info(world: World, asset: AssetId, out: *mut AssetInfo) -> Status {
    world.fill(out, |held| {
        let ((asset, profile), arena) = (held.world.asset(sim::AssetId(asset))?, held.results.renew());
        let bonds = asset.bonds.iter().map(|&bond| held.convention.to_host().convert(bond));
        Ok(AssetInfo {
            struct_size: 0,
            piece_count: asset.pieces.len() as u32,
            second_level_count: asset.second_level.len() as u32,
            pane_count: asset.panes.len() as u32,
            materials: arena.texts(&asset.materials),
            scatter_meshes: arena.list(profile.debris.iter().map(|entry| arena.name(&entry.mesh))),
            bonds: arena.list(bonds.map(|bond| Bond {
                pieces: bond.pieces.into(),
                area: bond.area,
                centre: bond.centre.into(),
                normal: bond.normal.into(),
                reserved: [0; 3],
            })),
            parts: arena.list(asset.parts.iter().map(|part| Part {
                material: arena.text(&part.material),
                first_piece: part.first_piece,
                piece_count: part.piece_count,
                reserved: [0; 2],
            })),
        })
    })
}
