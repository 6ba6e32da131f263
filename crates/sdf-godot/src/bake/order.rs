//! One bake that a prop needs: what tells it from others, and the plain data that a thread can make it from.

use std::path::PathBuf;

use godot::classes::{FileAccess, Material, ProjectSettings};
use godot::prelude::*;
use sdf_sim::{Code, Error, Pose, Result, Vec3};
use xxhash_rust::xxh64::Xxh64;

use super::materials::Look;
use crate::convert::{bits, decompose, signature, snapped, transform, vector3};
use crate::meshes::read_surface;
use crate::solids::solids_of;
use crate::subject::Subject;
use crate::wish::{Recipe, Wish};

/// A bake serves a prop that is up to this many times larger or smaller. Past that, walls and pieces look wrong.
const MOST_STRETCH: f32 = 2.0;
/// Outlines are compared to this many parts of a unit, since built-in meshes differ in their last bits between platforms.
const OUTLINE_STEPS: f32 = 1000.0;

pub struct Order<'a> {
    pub subject: &'a Subject,
    pub recipe: Recipe,
    /// The root's, without any mirror.
    pub scale: Vec3,
}

/// What a thread bakes.
pub enum Input {
    File(PathBuf),
    Nodes { meshes: Vec<(Vec<String>, sdf_sim::Mesh)>, materials: Vec<sdf_author::Material> },
}

/// The order's meshes and materials, as they were read from Godot.
pub struct Contents {
    meshes: Vec<(Vec<String>, sdf_sim::Mesh)>,
    looks: Vec<Look>,
    /// Changes with anything that the bake would notice.
    pub key: u64,
}

impl<'a> Order<'a> {
    pub fn new(destructible: &Gd<Node3D>, subject: &'a Subject) -> Result<Self> {
        if subject.meshes.is_empty() {
            let message = "there is no mesh to break; make this node a child of one, or put one under it";
            return Err(Error::new(Code::Mesh, message));
        }
        let recipe = Wish(destructible).recipe()?;
        let scale = decompose(&subject.root.get_global_transform())?.1.abs();
        Ok(Self {
            subject,
            scale: if recipe.file.is_empty() { snapped(scale) } else { Vec3::repeat(1.0) },
            recipe,
        })
    }

    /// Whether a bake that was made at this scale will do.
    pub fn suits_scale(&self, baked: &Vec3) -> bool {
        self.scale
            .component_div(baked)
            .iter()
            .all(|ratio| (1.0 / MOST_STRETCH..=MOST_STRETCH).contains(ratio))
    }

    /// Stands for the recipe and the boxes of the meshes. A game can check it without reading a vertex.
    pub fn outline_key(&self) -> u64 {
        let mut hasher = Xxh64::new(0);
        hasher.update(serde_json::json!(self.recipe).to_string().as_bytes());
        for shown in &self.subject.meshes {
            let outline = shown.place * shown.mesh.get_aabb();
            let steps =
                [outline.position, outline.size].map(|corner| (corner * OUTLINE_STEPS).round().to_vector3i());
            for number in steps.iter().flat_map(Vector3i::to_array).chain([shown.mesh.get_surface_count()]) {
                hasher.update(&number.to_le_bytes());
            }
        }
        hasher.digest()
    }

    /// Changes when a node, a mesh or a material is swapped or moved. It is as cheap, but holds only for this run.
    pub fn signature(&self) -> u64 {
        let meshes = self.subject.meshes.iter().map(|it| (it.mesh.instance_id(), bits(&it.place), &it.names));
        let materials = self.materials().0.into_iter().map(|material| material.map(|it| it.instance_id()));
        let hulls = self.subject.bodies.iter().flat_map(|(body, _)| solids_of(body)).map(|it| it.signature());
        let lists = (Vec::from_iter(meshes), Vec::from_iter(materials), Vec::from_iter(hulls));
        signature((self.outline_key(), self.subject.label(), lists))
    }

    /// Each different material, which is a slot of the bake, and the slot of each surface.
    pub fn materials(&self) -> (Vec<Option<Gd<Material>>>, Vec<usize>) {
        let mut materials = Vec::new();
        let slot_of = |material| {
            materials.iter().position(|known| *known == material).unwrap_or_else(|| {
                materials.push(material);
                materials.len() - 1
            })
        };
        let slots =
            self.subject.surfaces().map(|(shown, surface)| shown.material(surface)).map(slot_of).collect();
        (materials, slots)
    }

    pub fn contents(&self) -> Contents {
        let (materials, slots) = self.materials();
        let (scale, label) = (transform(&Pose::identity(), &self.scale), self.subject.label());
        let mut meshes = Vec::new();
        for ((shown, surface), slot) in self.subject.surfaces().zip(slots) {
            let names = if shown.names.is_empty() { vec![label.clone()] } else { shown.names.clone() };
            meshes.push((names, read_surface(&shown.mesh, surface, &(scale * shown.place), slot as u32)));
        }
        // An importer has turned the artist's hulls into shapes. This name makes them hulls again.
        for (body, place) in &self.subject.bodies {
            for solid in solids_of(body).iter().filter(|solid| solid.is_convex()) {
                let mut hull = sdf_sim::Mesh::default();
                hull.positions = solid
                    .outline(&Vec3::repeat(1.0))
                    .iter()
                    .map(|at| (scale * *place * vector3(at)).to_array())
                    .collect();
                // Only corners of triangles are kept, and any triangles will do.
                hull.triangles = (2..hull.positions.len() as u32).map(|last| [0, last - 1, last]).collect();
                let visible = meshes.first().and_then(|(names, _)| names.last()).unwrap_or(&label);
                meshes.push((vec![format!("{visible}-convcolonly")], hull));
            }
        }
        let looks = Vec::from_iter(materials.iter().map(|material| Look::of(material.as_ref())));

        // The scale is left out, since one bake serves a range of them.
        let mut hasher = Xxh64::new(self.outline_key());
        hasher.update(label.as_bytes());
        for (shown, surface) in self.subject.surfaces() {
            let own = read_surface(&shown.mesh, surface, &Transform3D::IDENTITY, 0);
            let numbers = own.positions.as_flattened().iter().chain(own.uvs.as_flattened());
            numbers
                .for_each(|number| hasher.update(&((number * OUTLINE_STEPS).round() as i32).to_le_bytes()));
            own.triangles.as_flattened().iter().for_each(|index| hasher.update(&index.to_le_bytes()));
        }
        meshes.iter().for_each(|(names, _)| hasher.update(names.join("/").as_bytes()));
        looks.iter().for_each(|look| hasher.update(look.describe().as_bytes()));
        if !self.recipe.file.is_empty() {
            hasher.update(FileAccess::get_md5(&self.recipe.file).to_string().as_bytes());
        }
        Contents { meshes, looks, key: hasher.digest() }
    }

    /// This reads the textures, which is slow, so it is left until a bake is sure to be needed.
    pub fn input(&self, contents: Contents) -> Input {
        if self.recipe.file.is_empty() {
            Input::Nodes {
                meshes: contents.meshes,
                materials: contents.looks.iter().map(Look::material).collect(),
            }
        } else {
            Input::File(ProjectSettings::singleton().globalize_path(&self.recipe.file).to_string().into())
        }
    }
}
