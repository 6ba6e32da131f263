//! A baked folder as a Bevy asset.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;

use crate::convert::JOINTS;
use crate::{convert, sdf};

/// The meshes of one thing, each with its material slot.
pub(crate) type Meshes = Vec<(u32, Handle<Mesh>)>;

/// What `sdf bake` wrote. Load the folder's `asset.sdf`; its `profile.json` and `fragments.glb` come with it.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct Setup {
    /// Its geometry.
    pub asset: sdf::Asset,
    /// Its rules. A change applies to the props that are placed afterwards.
    pub profile: sdf::Profile,
    /// By slot.
    #[cfg(feature = "pbr")]
    #[dependency]
    pub materials: Vec<Handle<StandardMaterial>>,
    pub(crate) intact: Meshes,
    /// By piece, of both levels. A chip is a small copy of one.
    pub(crate) pieces: Vec<Meshes>,
    /// All the pieces together, each with its run of joints and its slot.
    pub(crate) skins: Vec<(usize, u32, Handle<Mesh>)>,
    /// All the identity, since each vertex is measured from its own piece.
    pub(crate) bind_poses: Handle<SkinnedMeshInverseBindposes>,
}

impl Setup {
    /// Whether the two give the same prop, with the same look.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        #[cfg(feature = "pbr")]
        if self.materials != other.materials {
            return false;
        }
        self.asset.fingerprint() == other.asset.fingerprint()
            && self.profile == other.profile
            && self.intact == other.intact
    }

    /// Gives an entity a child for each mesh, and returns them.
    pub(crate) fn dress(&self, parent: Entity, meshes: &Meshes, commands: &mut Commands) -> Vec<Entity> {
        let spawn = |(slot, mesh): &(u32, Handle<Mesh>)| {
            let child = self.spawn_mesh(*slot, mesh, commands);
            commands.entity(child).insert(ChildOf(parent)).id()
        };
        meshes.iter().map(spawn).collect()
    }

    pub(crate) fn spawn_mesh(&self, _slot: u32, mesh: &Handle<Mesh>, commands: &mut Commands) -> Entity {
        let entity = commands.spawn(Mesh3d(mesh.clone())).id();
        #[cfg(feature = "pbr")]
        if let Some(material) = self.materials.get(_slot as usize) {
            commands.entity(entity).insert(MeshMaterial3d(material.clone()));
        }
        entity
    }
}

#[derive(TypePath)]
pub(crate) struct Loader;

impl AssetLoader for Loader {
    type Asset = Setup;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Setup> {
        let (mut bytes, path) = (Vec::new(), context.path().clone());
        reader.read_to_end(&mut bytes).await?;
        let asset = sdf::Asset::from_bytes(&bytes)?;
        let profile_path = path.resolve_embed_str("profile.json")?;
        let profile = sdf::Profile::from_json(context.read_asset_bytes(&profile_path).await?)
            .map_err(|error| error.in_file(&profile_path))?;

        let mut add = |name: &str, mesh: &sdf::Mesh| -> Meshes {
            let label = |(slot, mesh)| (slot, context.add_labeled_asset(format!("{name}/Slot{slot}"), mesh));
            convert::meshes(mesh).map(label).collect()
        };
        let intact = add("Intact", &asset.intact);
        let pieces = asset
            .all_pieces()
            .enumerate()
            .map(|(index, piece)| add(&format!("Piece{index}"), &piece.mesh))
            .collect();
        let skins = convert::skins(&asset.merged_mesh())
            .map(|(run, slot, mesh)| {
                (run, slot, context.add_labeled_asset(format!("Skin{run}/Slot{slot}"), mesh))
            })
            .collect();
        let unmoved = SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; JOINTS]);
        Ok(Setup {
            skins,
            bind_poses: context.add_labeled_asset("BindPoses", unmoved),
            #[cfg(feature = "pbr")]
            materials: {
                let fragments = path.resolve_embed_str("fragments.glb")?;
                let material =
                    |slot| context.load(fragments.clone().with_label(format!("Material{slot}/std")));
                (0..asset.materials.len()).map(material).collect()
            },
            asset,
            profile,
            intact,
            pieces,
        })
    }

    fn extensions(&self) -> &[&str] {
        &["sdf"]
    }
}
