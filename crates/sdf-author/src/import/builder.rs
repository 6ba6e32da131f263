//! Gathers what the readers find into one mesh in the prop's space.

use std::collections::BTreeSet;

use nalgebra::{Matrix3, Matrix4, Point3};
use sdf_core::{Error, MAX_COORDINATE, Result, json};
use sdf_fracture::{Extent, Mesh, Point};

use super::error::bad_mesh;
use super::limits::TRIANGLES;
use super::shading::{self, Creases};
use crate::{Choices, Material, Pivot, Source, UpAxis};

/// The slot of a primitive that has no material. Like any slot past the last, it gets the default one.
pub(super) const NO_MATERIAL: u32 = u32::MAX;
/// Any more would go unread.
const MAX_WARNINGS: usize = 100;

pub(super) struct Builder<'a> {
    choices: &'a Choices,
    source: Source,
    /// Every node name met, for the advice when the wanted one is missing.
    names: BTreeSet<String>,
    has_tangents: bool,
    /// The names and matrix of the node that the last primitive, and the last hull, belonged to.
    last_placement: Option<(Vec<String>, Matrix4<f64>)>,
}

/// Where a primitive is in its file.
pub(super) struct Placement<'a> {
    /// Its node's ancestors' names, then the node's own.
    pub(super) names: &'a [String],
    pub(super) matrix: Matrix4<f64>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(choices: &'a Choices) -> Self {
        Self {
            choices,
            source: Source::default(),
            names: BTreeSet::new(),
            has_tangents: false,
            last_placement: None,
        }
    }

    pub(super) fn warn(&mut self, warning: String) {
        if self.source.warnings.len() < MAX_WARNINGS && !self.source.warnings.contains(&warning) {
            self.source.warnings.push(warning);
        }
    }

    /// Returns its slot.
    pub(super) fn add_material(&mut self, material: Material) -> u32 {
        self.source.materials.push(material);
        self.source.materials.len() as u32 - 1
    }

    /// [`Builder::would_want`], for a node that has a mesh.
    pub(super) fn wants(&mut self, names: &[String]) -> bool {
        self.names.extend(names.iter().filter(|name| !name.is_empty()).cloned());
        self.would_want(names)
    }

    /// Whether a node with these names is part of the prop. Unreal names the hulls of `Pot` as `UCX_Pot_00`.
    pub(super) fn would_want(&self, names: &[impl AsRef<str>]) -> bool {
        let is_hull_of = |name: &str, wanted: &str| {
            let number = name.strip_prefix("UCX_").and_then(|rest| rest.strip_prefix(wanted));
            number.is_some_and(|number| {
                number.chars().all(|letter| letter.is_ascii_digit() || "_.".contains(letter))
            }) || name.strip_suffix("-convcolonly") == Some(wanted)
        };
        self.choices.node.as_ref().is_none_or(|wanted| {
            names.iter().map(AsRef::as_ref).any(|name| name == wanted || is_hull_of(name, wanted))
        })
    }

    /// Starts a new node, even if the next primitive has the names and matrix of the last.
    pub(super) fn next_node(&mut self) {
        self.last_placement = None;
    }

    /// Adds a primitive. Lists that it leaves empty are filled in.
    pub(super) fn add(&mut self, mut mesh: Mesh, placement: &Placement, creases: Creases) -> Result<()> {
        TRIANGLES.check((self.source.mesh.triangles.len() + mesh.triangles.len()) as u64)?;
        let count = mesh.positions.len();
        // Exporters write zero or NaN normals for degenerate faces.
        let has_length = |normal: &[f32; 3]| Point::from(normal.map(f64::from)).norm().is_normal();
        let has_normals = mesh.normals.len() == count && mesh.normals.iter().all(has_length);
        if !has_normals && (mesh.normals.is_empty() || mesh.normals.len() == count) {
            mesh.normals = vec![[0.0, 1.0, 0.0]; count];
        }
        if mesh.uvs.is_empty() {
            mesh.uvs = vec![[0.0; 2]; count];
        }
        if mesh.slots.is_empty() {
            mesh.slots = vec![0; mesh.triangles.len()];
        }
        // Checked as if all were in one slot; the real ones are resolved at the end.
        let slots = std::mem::replace(&mut mesh.slots, vec![0; mesh.triangles.len()]);
        mesh.check(1)?;
        if slots.len() != mesh.triangles.len() {
            return Err(bad_mesh("there must be a material slot for each triangle"));
        }
        mesh.slots = slots;

        let matrix = self.to_prop_space() * placement.matrix;
        let placed = (placement.names.to_vec(), placement.matrix);
        let same_node = self.last_placement.replace(placed.clone()) == Some(placed);
        if placement
            .names
            .last()
            .is_some_and(|name| name.starts_with("UCX_") || name.ends_with("-convcolonly"))
        {
            // The primitives of one node make one hull.
            if !same_node {
                self.source.hulls.push(Vec::new());
            }
            let points =
                mesh.faces().flatten().map(|point| matrix.transform_point(&Point3::from(point)).coords);
            if let Some(hull) = self.source.hulls.last_mut() {
                hull.extend(points);
            }
            return Ok(());
        }
        if !same_node {
            self.source.nodes.push(placement.names.to_vec());
        }
        if !has_normals {
            mesh = shading::with_normals(&mesh, creases);
        }
        let usable = |tangent: &[f32; 4]| has_length(&[tangent[0], tangent[1], tangent[2]]);
        self.has_tangents |= !mesh.tangents.is_empty();
        if mesh.tangents.is_empty() || !mesh.tangents.iter().all(usable) {
            mesh.tangents = shading::tangents(&mesh);
        }
        self.append(&mesh, &matrix);
        Ok(())
    }

    fn to_prop_space(&self) -> Matrix4<f64> {
        let upright = match self.choices.up_axis {
            UpAxis::Y => Matrix3::identity(),
            UpAxis::Z => Matrix3::from_columns(&[Point::x(), -Point::z(), Point::y()]),
        };
        (upright * f64::from(self.choices.source_scale)).to_homogeneous()
    }

    /// Copies the vertices that are used, transformed.
    fn append(&mut self, mesh: &Mesh, matrix: &Matrix4<f64>) {
        let linear: Matrix3<f64> = matrix.fixed_view::<3, 3>(0, 0).into();
        let sign = linear.determinant().signum();
        // Normals turn by the cofactors, which unlike the inverse exist even for a matrix that flattens.
        let cofactors =
            [(1, 2), (2, 0), (0, 1)].map(|(i, j)| linear.column(i).cross(&linear.column(j)) * sign);
        let turn = |by: &Matrix3<f64>, [x, y, z]: [f32; 3]| -> [f32; 3] {
            (by * Point::new(x.into(), y.into(), z.into()))
                .try_normalize(0.0)
                .unwrap_or_else(Point::y)
                .cast()
                .into()
        };
        let out = &mut self.source.mesh;
        let mut copied = vec![None; mesh.positions.len()];
        for (triangle, &slot) in mesh.triangles.iter().zip(&mesh.slots) {
            let [a, b, c] = triangle.map(|index| {
                *copied[index as usize].get_or_insert_with(|| {
                    let mut vertex = mesh.vertex(index);
                    vertex.position =
                        matrix.transform_point(&vertex.position.map(f64::from).into()).coords.cast().into();
                    vertex.tangent = vertex.tangent.map(|[x, y, z, handedness]| {
                        let [x, y, z] = turn(&linear, [x, y, z]);
                        [x, y, z, handedness.signum() * sign as f32]
                    });
                    vertex.normal = turn(&Matrix3::from_columns(&cofactors), vertex.normal);
                    vertex.colour = vertex.colour.map(|colour| colour.map(|part| part.clamp(0.0, 1.0)));
                    out.push(vertex)
                })
            });
            out.push_triangle(if sign < 0.0 { [a, c, b] } else { [a, b, c] }, slot);
        }
        self.source.node_of.resize(out.triangles.len(), self.source.nodes.len() as u32 - 1);
    }

    pub(super) fn finish(mut self) -> Result<Source> {
        if self.source.mesh.triangles.is_empty() {
            return Err(self.nothing_found());
        }
        let Source { mesh, materials, node_of, hulls, .. } = &mut self.source;
        if !self.has_tangents {
            mesh.tangents = Vec::new();
        }
        let default_slot = materials.len() as u32;
        if mesh.slots.iter().any(|&slot| slot >= default_slot) {
            materials.push(Material::plain("default", [0.6, 0.6, 0.6, 1.0]));
            for slot in &mut mesh.slots {
                *slot = default_slot.min(*slot);
            }
        }
        // Both sorts are stable, so each triangle's node stays with it.
        let mut nodes_by_slot = Vec::from_iter(mesh.slots.iter().copied().zip(node_of.iter().copied()));
        nodes_by_slot.sort_by_key(|(slot, _)| *slot);
        *node_of = nodes_by_slot.into_iter().map(|(_, node)| node).collect();
        mesh.sort_by_slot();
        if self.choices.pivot == Pivot::Base {
            let extent = Extent::of(Vec::from_iter(mesh.faces()).as_flattened());
            let base = Point::new(extent.centre().x, extent.min.y, extent.centre().z);
            for position in &mut mesh.positions {
                *position = (Point::from(position.map(f64::from)) - base).cast().into();
            }
            for point in hulls.iter_mut().flatten() {
                *point -= base;
            }
        }
        mesh.check(materials.len())?;
        if !hulls.iter().flatten().flatten().all(|coordinate| coordinate.abs() <= MAX_COORDINATE.into()) {
            return Err(bad_mesh(
                "a corner of the simple collision is not finite, or is over 100 km from the origin",
            ));
        }
        Ok(self.source)
    }

    fn nothing_found(&self) -> Error {
        let Some(wanted) = self.choices.node.as_ref().filter(|wanted| !self.names.contains(*wanted)) else {
            return bad_mesh("there are no triangles to bake; export the prop as a mesh");
        };
        let names = || self.names.iter().map(String::as_str);
        let advice = match json::nearest(wanted, names()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if self.names.is_empty() => "the file has no named nodes".to_owned(),
            None => format!("its nodes include {}", Vec::from_iter(names().take(20)).join(", ")),
        };
        Error::value("node", format!("there is no mesh under a node named `{wanted}`; {advice}"))
    }
}
