//! The files that a setup owns, and their bytes.

use std::collections::BTreeMap;

use sdf_core::{Code, Error, Pose, Profile, Result, Vec3};
use sdf_fracture::{Asset, Collision, Hull, Mesh};
use serde::{Deserialize, Serialize};

use super::{DriftKind, seal};
use crate::fields::pretty;
use crate::{Baked, GlbWriter, Keyframe, Material, Source};

/// What an output is for.
#[cfg_attr(feature = "schema", sdf_core::describe(schema))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Profile,
    Asset,
    Fragments,
    Simulation,
}

pub type Outputs = BTreeMap<Role, Vec<u8>>;

impl Role {
    pub const ALL: [Self; 4] = [Self::Profile, Self::Asset, Self::Fragments, Self::Simulation];
    pub const REQUIRED: [Self; 3] = [Self::Profile, Self::Asset, Self::Fragments];

    pub fn usual_path(self) -> &'static str {
        match self {
            Self::Profile => "profile.json",
            Self::Asset => "asset.sdf",
            Self::Fragments => "fragments.glb",
            Self::Simulation => "simulation.glb",
        }
    }

    /// What a change to it is reported as.
    pub fn drift_kind(self) -> DriftKind {
        match self {
            Self::Profile => DriftKind::RuntimeProfileChanged,
            Self::Asset => DriftKind::DestructibleActorChanged,
            Self::Fragments => DriftKind::GeometryCollectionChanged,
            Self::Simulation => DriftKind::SimulationHullChanged,
        }
    }

    /// Refuses bytes that could not be loaded as this kind of file.
    pub fn check(self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Profile => {
                Profile::from_json(bytes)?;
            }
            Self::Asset => {
                Asset::from_bytes(bytes)?;
            }
            Self::Fragments | Self::Simulation => {
                if !seal::is_whole(bytes) {
                    return Err(Error::new(Code::Mesh, "this is not a GLB file, or it is cut short"));
                }
            }
        }
        Ok(())
    }

    /// Whether the bytes are just as some bake wrote them. A profile, being made for editing, cannot show that.
    pub fn is_untouched(self, bytes: &[u8]) -> bool {
        match self {
            Self::Profile => false,
            Self::Asset => Asset::from_bytes(bytes).is_ok_and(|asset| asset.to_bytes() == bytes),
            Self::Fragments | Self::Simulation => seal::is_intact(bytes),
        }
    }
}

/// `image_folder` is the path from `fragments.glb` to its textures, if they are not embedded.
pub fn outputs_of(baked: &Baked, image_folder: Option<&str>) -> Outputs {
    let mut outputs = Outputs::from([
        (Role::Profile, pretty(&baked.profile)),
        (Role::Asset, baked.asset.to_bytes()),
        (
            Role::Fragments,
            baked.write_fragments(image_folder.map_or_else(GlbWriter::default, GlbWriter::with_images_in)),
        ),
    ]);
    if let (Collision::Hulls(hulls), true) = (&baked.asset.collision, baked.generated_collision) {
        outputs.insert(Role::Simulation, hulls_glb(hulls));
    }
    outputs
}

impl Baked {
    /// The contents of `fragments.glb`: a node for each piece, where it sits in the unbroken prop.
    ///
    /// The second level's pieces are in a second scene, so that a viewer does not draw both levels in one place.
    pub fn fragments_glb(&self) -> Vec<u8> {
        self.write_fragments(GlbWriter::default())
    }

    fn write_fragments(&self, mut writer: GlbWriter) -> Vec<u8> {
        writer.add_materials(&self.materials);
        for (index, piece) in self.asset.all_pieces().enumerate() {
            if index == self.asset.pieces.len() {
                writer.start_scene("second_level");
            }
            let own_name = self.piece_names.get(index).filter(|name| !name.is_empty()).cloned();
            add_still(
                &mut writer,
                &own_name.unwrap_or_else(|| format!("piece_{index:03}")),
                &piece.mesh,
                piece.mass.centre(),
            );
        }
        seal::sealed(writer)
    }
}

pub fn hulls_glb(hulls: &[Hull]) -> Vec<u8> {
    let shaded = Vec::from_iter(hulls.iter().filter_map(|hull| {
        let mut mesh = Mesh::default();
        mesh.positions = hull.points().iter().map(|&point| point.into()).collect();
        mesh.triangles = hull.triangles().to_vec();
        Source::from_mesh(mesh, Vec::new()).ok()
    }));
    let mut writer = GlbWriter::default();
    writer.add_materials(&[Material::plain("collision", [0.1, 0.7, 0.3, 0.4])]);
    for (index, source) in shaded.iter().enumerate() {
        add_still(&mut writer, &format!("UCX_hull_{index:02}"), source.mesh(), Vec3::zeros());
    }
    seal::sealed(writer)
}

fn add_still(writer: &mut GlbWriter, name: &str, mesh: &Mesh, position: Vec3) {
    if let Some(mesh) = writer.add_mesh(mesh, 0) {
        let still = Keyframe { time: 0.0, pose: Pose::from(position), visible: true };
        writer.add_node(name, mesh, Vec3::repeat(1.0), &[still]);
    }
}
