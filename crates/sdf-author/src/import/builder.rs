//! Gathers what the readers find into one mesh in the prop's space.

use nalgebra::{Matrix3, Matrix4};
use sdf_core::{MAX_COORDINATE, Result};
use sdf_fracture::{Extent, Mesh, Point};

use super::error::bad_mesh;
use super::limits::TRIANGLES;
use super::naming::{Meaning, without_suffix};
use super::outline::{Lineage, Step};
use super::placing::{self, Transforms};
use super::roles::{Role, Roles};
use super::shading::{self, Creases, Split, has_length};
use crate::source::{Proxy, listed};
use crate::{Choices, Material, Pivot, Source, UpAxis};

/// The slot of a primitive that has no material. Like any slot past the last, it gets the default one.
pub(super) const NO_MATERIAL: u32 = u32::MAX;
/// Any more would go unread.
const MAX_WARNINGS: usize = 100;
/// A node stands apart if no other comes within this share of its own diagonal.
const APART: f64 = 0.1;
/// Looking for one that does costs their number squared, so only so many are tried.
const MAX_TRIED_APART: usize = 100;

/// What a material asks of the meshes that use it.
struct Needs {
    tangent_uv_set: Option<u64>,
    second_uvs: bool,
}

pub(super) struct Builder<'a> {
    choices: &'a Choices,
    source: Source,
    /// By slot.
    needs: Vec<Needs>,
    has_tangents: bool,
    meshes: Vec<Lineage>,
    roles: Roles,
    /// The mesh that primitives now go to.
    current: usize,
    /// For each of the source's nodes, its place in `meshes`.
    mesh_of: Vec<usize>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(choices: &'a Choices) -> Self {
        Self {
            choices,
            source: Source::default(),
            needs: Vec::new(),
            has_tangents: false,
            meshes: Vec::new(),
            roles: Roles::default(),
            current: 0,
            mesh_of: Vec::new(),
        }
    }

    pub(super) fn warn(&mut self, warning: String) {
        if self.source.warnings.len() < MAX_WARNINGS && !self.source.warnings.contains(&warning) {
            self.source.warnings.push(warning);
        }
    }

    /// Returns its slot.
    pub(super) fn add_material(&mut self, mut material: Material) -> u32 {
        // Godot's way to ask for transparency.
        if without_suffix(material.name(), "alpha").is_some()
            && material.definition.get("alphaMode").is_none()
        {
            material.definition["alphaMode"] = "BLEND".into();
        }
        self.needs.push(Needs {
            tangent_uv_set: material.tangent_uv_set(),
            second_uvs: material.uses_second_uvs(),
        });
        self.source.materials.push(material);
        self.source.materials.len() as u32 - 1
    }

    /// Takes every mesh of the file, and returns the places in that list of those which must be read.
    pub(super) fn choose(&mut self, meshes: Vec<Lineage>) -> Result<Vec<usize>> {
        self.roles = Roles::decide(&meshes, self.choices.node.as_deref())?;
        self.meshes = meshes;
        Ok((0..self.meshes.len()).filter(|&mesh| self.roles.of[mesh].is_read()).collect())
    }

    /// Whether the mesh is drawn, and so needs its materials.
    pub(super) fn draws(&self, mesh: usize) -> bool {
        self.roles.of[mesh].is_drawn()
    }

    /// Starts one instance of a mesh that [`Builder::choose`] gave. Its primitives make one node, or one hull.
    pub(super) fn begin(&mut self, mesh: usize) {
        self.current = mesh;
        let role = self.roles.of[mesh];
        assert!(role.is_read());
        if role.is_drawn() {
            self.source.nodes.push(self.meshes[mesh].iter().map(|step| step.name.clone()).collect());
            self.mesh_of.push(mesh);
        }
        if role != Role::Drawn {
            self.source.proxies.push(Proxy { mesh: Mesh::default(), is_convex: role != Role::Collider });
        }
    }

    /// Adds a primitive. Lists that it leaves empty are filled in, and so are normals and tangents without length.
    pub(super) fn add(&mut self, mut mesh: Mesh, transforms: Transforms, creases: Creases) -> Result<()> {
        TRIANGLES.check((self.source.mesh.triangles.len() + mesh.triangles.len()) as u64)?;
        fill_and_check(&mut mesh)?;
        let (role, to_prop_space) = (self.roles.of[self.current], self.to_prop_space());
        if let Some(proxy) = self.source.proxies.last_mut().filter(|_| role != Role::Drawn) {
            placing::append(&mut proxy.mesh, &mesh, &|vertex| to_prop_space * transforms(vertex));
        }
        if role.is_drawn() {
            let Split { mesh, originals } = self.shaded(mesh, creases);
            let transforms = |vertex: u32| to_prop_space * transforms(originals[vertex as usize]);
            placing::append(&mut self.source.mesh, &mesh, &transforms);
            self.source.node_of.resize(self.source.mesh.triangles.len(), self.source.nodes.len() as u32 - 1);
        }
        Ok(())
    }

    /// Every primitive gets tangents, since it is not yet known whether another will need them.
    fn shaded(&mut self, mut mesh: Mesh, creases: Creases) -> Split {
        let needs = mesh.slots.chunk_by(u32::eq).filter_map(|run| self.needs.get(run[0] as usize));
        let mapped_set = needs.clone().find_map(|needs| needs.tangent_uv_set);
        if mesh.second_uvs.is_empty() && needs.clone().any(|needs| needs.second_uvs) {
            mesh.second_uvs = mesh.uvs.clone();
        }
        self.has_tangents |= !mesh.tangents.is_empty() || mapped_set.is_some();
        let mut split = Split::whole(mesh);
        if !split.mesh.normals.iter().all(|normal| has_length(normal)) {
            split = split.with_normals(creases);
        }
        let mesh = &split.mesh;
        if mesh.tangents.is_empty() || !mesh.tangents.iter().all(|tangent| has_length(&tangent[..3])) {
            match mapped_set {
                Some(set) => {
                    split = split.with_mapped_tangents(if set == 0 { &mesh.uvs } else { &mesh.second_uvs })
                }
                None => split.mesh.tangents = shading::tangents(mesh, &mesh.uvs),
            }
        }
        split
    }

    fn to_prop_space(&self) -> Matrix4<f64> {
        let upright = match self.choices.up_axis {
            UpAxis::Y => Matrix3::identity(),
            UpAxis::Z => Matrix3::from_columns(&[Point::x(), -Point::z(), Point::y()]),
        };
        (upright * f64::from(self.choices.source_scale)).to_homogeneous()
    }

    pub(super) fn finish(mut self) -> Result<Source> {
        if self.source.mesh.triangles.is_empty() {
            return Err(bad_mesh("there are no triangles to bake; export the prop as a mesh"));
        }
        self.describe();
        let pivot = self.pivot();
        let Source { mesh, materials, proxies, .. } = &mut self.source;
        if !self.has_tangents {
            mesh.tangents = Vec::new();
        }
        let default_slot = materials.len() as u32;
        if mesh.slots.iter().any(|&slot| slot >= default_slot) {
            // A material's colour multiplies the vertices', so grey would darken those.
            let shade = if mesh.colours.is_empty() { Material::GREY } else { [1.0; 4] };
            materials.push(Material::plain("default", shade));
            for slot in &mut mesh.slots {
                *slot = default_slot.min(*slot);
            }
        }
        let corners = proxies.iter_mut().flat_map(|proxy| &mut proxy.mesh.positions);
        for position in mesh.positions.iter_mut().chain(corners) {
            *position = (Point::from(position.map(f64::from)) - pivot).cast().into();
        }
        mesh.check(materials.len())?;
        let mut coordinates = proxies.iter().flat_map(|proxy| proxy.mesh.positions.as_flattened());
        if !coordinates.all(|coordinate| coordinate.abs() <= MAX_COORDINATE) {
            return Err(bad_mesh(
                "a corner of the simple collision is not finite, or is over 100 km from the origin",
            ));
        }
        self.source.sort_by_slot();
        Ok(self.source)
    }

    /// The point that becomes the prop's origin.
    fn pivot(&self) -> Point {
        if self.choices.pivot == Pivot::Source {
            return Point::zeros();
        }
        let extent = Extent::of(Vec::from_iter(self.source.mesh.faces()).as_flattened());
        let is_chosen = |step: &&Step| {
            self.choices
                .node
                .as_ref()
                .is_none_or(|name| step.name == *name || Meaning::of(&step.name).base == *name)
        };
        let own = self.meshes[self.mesh_of[0]].iter().find(is_chosen).and_then(|step| step.origin);
        let own = own.map(|origin| self.to_prop_space().transform_point(&origin.into()).coords);
        // Once transforms have been applied, every node of a pack has its origin at that of the file.
        let is_near = |origin: &Point| extent.distance_squared(origin).sqrt() <= APART * extent.diagonal();
        own.filter(|origin| self.choices.pivot == Pivot::Node && is_near(origin))
            .unwrap_or_else(|| Point::new(extent.centre().x, extent.min.y, extent.centre().z))
    }

    /// Says what was taken for what, and whether the file looks like a pack of props.
    fn describe(&mut self) {
        let Roles { notes, props, prop_of, .. } = std::mem::take(&mut self.roles);
        self.source.notes = notes;
        let mut extents: Vec<Option<Extent>> = vec![None; props.len()];
        for (corners, &node) in self.source.mesh.faces().zip(&self.source.node_of) {
            if let Some(prop) = prop_of[self.mesh_of[node as usize]] {
                let own = Extent::of(&corners);
                extents[prop] = Some(extents[prop].map_or(own, |extent| extent.union(&own)));
            }
        }
        let extents = Vec::from_iter(extents.into_iter().flatten());
        if extents.len() > 1 {
            let (count, names) = (props.len(), listed(props.iter().map(String::as_str)));
            let stands_apart = |own: &Extent| {
                let reach = own.grown(APART * own.diagonal());
                extents.iter().filter(|other| reach.overlaps(other)).count() == 1
            };
            if extents.iter().take(MAX_TRIED_APART).any(stands_apart) {
                self.warn(format!(
                    "its {count} nodes do not all touch, yet are one prop: {names}; \
                    choose one with `--node`, or make a setup of each with `--each-node`"
                ));
            } else {
                self.source.notes.push(format!("{count} nodes make this one prop: {names}"));
            }
        }
        self.source.props = props;
    }
}

/// Gives a primitive the lists that every mesh has, and refuses one whose lists do not go together.
fn fill_and_check(mesh: &mut Mesh) -> Result<()> {
    if mesh.normals.is_empty() {
        mesh.normals = vec![[0.0; 3]; mesh.positions.len()];
    }
    if mesh.uvs.is_empty() {
        mesh.uvs = vec![[0.0; 2]; mesh.positions.len()];
    }
    if mesh.slots.is_empty() {
        mesh.slots = vec![0; mesh.triangles.len()];
    }
    for normal in mesh.normals.iter_mut().filter(|normal| !has_length(&normal[..])) {
        *normal = [0.0; 3];
    }
    // Exporters write NaN for the tangents and UVs of faces that were never unwrapped.
    let lists =
        [mesh.uvs.as_flattened_mut(), mesh.second_uvs.as_flattened_mut(), mesh.tangents.as_flattened_mut()];
    for number in lists.into_iter().flatten().filter(|number| !number.is_finite()) {
        *number = 0.0;
    }
    // Checked as if all were in one slot; the real ones are resolved at the end.
    let slots = std::mem::replace(&mut mesh.slots, vec![0; mesh.triangles.len()]);
    mesh.check(1)?;
    if slots.len() != mesh.triangles.len() {
        return Err(bad_mesh("there must be a material slot for each triangle"));
    }
    mesh.slots = slots;
    Ok(())
}
