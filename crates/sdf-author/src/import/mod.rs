//! Reads a prop as exporters write it.

mod builder;
mod error;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod limits;
mod naming;
mod obj;
mod outline;
mod placing;
mod polygons;
mod references;
mod roles;
mod search;
mod shading;
mod stl;
mod surface;
mod text;
mod uri;

use std::path::Path;

use nalgebra::Matrix4;
use sdf_core::{Code, Error, Family, Result, Vec3, check};
use sdf_fracture::{Extent, Mesh, Point, Solid, Vertex, area_vector};

pub(crate) use gltf::all_materials;

use builder::Builder;
use error::bad_mesh;
use outline::Step;
use shading::Creases;

use crate::source::Proxy;
use crate::{Choices, Files, Material, Source};

impl Source {
    /// Reads a glTF, GLB, OBJ or STL file, or with the `fbx` feature an FBX file.
    ///
    /// Of `choices` it uses the node, scale, up axis and pivot.
    pub fn read(path: &Path, choices: &Choices, files: &dyn Files) -> Result<Self> {
        choices.check()?;
        let bytes = files.read(path)?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let extension = if bytes.starts_with(b"Kaydara FBX") { "fbx".into() } else { extension };
        let mut builder = Builder::new(choices);
        limits::FILE_BYTES.check(bytes.len() as u64).map_err(|error| error.in_file(path.display()))?;
        let read = match extension.as_str() {
            _ if bytes.is_empty() => Err(bad_mesh("the file is empty; export it again")),
            _ if bytes.starts_with(references::LFS_POINTER) => {
                Err(bad_mesh("this is a Git LFS pointer, and not the mesh; run `git lfs pull`"))
            }
            _ if bytes.starts_with(b"glTF") => gltf::read(&bytes, path, files, &mut builder),
            "glb" | "gltf" => gltf::read(&bytes, path, files, &mut builder),
            "obj" => obj::read(&bytes, path, files, &mut builder),
            "stl" => stl::read(&bytes, &mut builder),
            #[cfg(feature = "fbx")]
            "fbx" => fbx::read(&bytes, path, files, &mut builder),
            #[cfg(not(feature = "fbx"))]
            "fbx" => Err(Error::new(
                Code::Unsupported,
                "this build lacks the `fbx` feature; bake the file with `sdf bake`, or export it as GLB",
            )),
            _ => Err(Error::new(
                Code::Unsupported,
                "this is not a glTF, GLB, FBX, OBJ or STL file; export it as GLB",
            )),
        };
        let source = read.and_then(|()| builder.finish()).map_err(|error| error.in_file(path.display()))?;
        Ok(Self { is_from_file: true, ..source })
    }

    /// A prop from raw buffers. Normals, UVs, slots and `materials` may be left empty.
    pub fn from_mesh(mesh: Mesh, materials: Vec<Material>) -> Result<Self> {
        Self::assembled(vec![(Vec::new(), mesh)], materials)
    }

    /// The same from the nodes of an engine's scene, each with its ancestors' names and then its own. The names mean
    /// what they do in a file. The meshes are in the prop's space, and share the slots of `materials`.
    #[doc(hidden)]
    pub fn from_nodes(nodes: Vec<(Vec<String>, Mesh)>, materials: Vec<Material>) -> Result<Self> {
        // An engine imports a file's unit as it finds it.
        Ok(Self { is_from_file: true, ..Self::assembled(nodes, materials)? })
    }

    fn assembled(nodes: Vec<(Vec<String>, Mesh)>, materials: Vec<Material>) -> Result<Self> {
        let choices = Choices::default();
        let mut builder = Builder::new(&choices);
        for material in materials {
            builder.add_material(material);
        }
        let lineages = nodes.iter().map(|(names, _)| names.iter().map(|name| Step::named(name)).collect());
        let wanted = builder.choose(lineages.collect())?;
        for (index, (_, mesh)) in nodes.into_iter().enumerate() {
            if wanted.binary_search(&index).is_ok() {
                builder.begin(index);
                builder.add(mesh, &|_| Matrix4::identity(), Creases::ByAngle)?;
            }
        }
        builder.finish()
    }

    /// A box of these full sizes in metres, centred on the origin, which is its own simple collision.
    pub fn cuboid(size: Vec3) -> Result<Self> {
        Self::cuboid_of(size, None)
    }

    /// The same in the colour of a preset's family, for a scene's picture.
    #[doc(hidden)]
    pub fn cuboid_of(size: Vec3, family: Option<Family>) -> Result<Self> {
        let colour = match family {
            Some(Family::Stone) => [0.5, 0.48, 0.44, 1.0],
            Some(Family::Ceramic) => [0.5, 0.17, 0.08, 1.0],
            Some(Family::Metal) => [0.16, 0.17, 0.19, 1.0],
            _ => [0.45, 0.3, 0.16, 1.0],
        };
        size.iter().try_for_each(|&side| check::within("box", side, 1.0e-4..=1.0e4))?;
        let half: Point = size.cast() / 2.0;
        let solid = Solid::cuboid(&Extent { min: -half, max: half });
        let mut mesh = Mesh::default();
        for corners in solid.faces() {
            let normal = area_vector(&corners).normalize();
            let uv = |point: Point| {
                [1, 2]
                    .map(|step| (normal.iamax() + step) % 3)
                    .map(|axis| (point[axis] / half[axis] + 1.0) as f32 / 2.0)
            };
            let triangle = corners
                .map(|point| mesh.push(Vertex::new(point.cast().into(), normal.cast().into(), uv(point))));
            mesh.push_triangle(triangle, 0);
        }
        let mut corners = Mesh::default();
        corners.positions = solid.points.iter().map(|point| point.cast().into()).collect();
        let proxies = vec![Proxy { mesh: corners, is_convex: true }];
        Ok(Self { proxies, ..Self::from_mesh(mesh, vec![Material::plain("box", colour)])? })
    }
}
