//! Where an FBX file's nodes are, in metres with Y up.
//!
//! `ufbx` works this out too, but with the platform's sine and cosine, which would make bakes differ between machines.

use nalgebra::{Matrix3, Matrix4};
use sdf_core::Result;
use sdf_fracture::Point;
use ufbx::{CoordinateAxis, InheritMode, Node, RotationOrder, Scene};

use super::property::triple;
use crate::import::error::bad_mesh;
use crate::import::placing::blended;

/// A node in the world, with what its children need to inherit less than all of its scale.
#[derive(Clone, Copy)]
struct Frame {
    whole: Matrix4<f64>,
    unscaled: Matrix4<f64>,
    /// What `unscaled` lacks.
    scale: Point,
}

/// By each node's `typed_id`.
pub(super) struct Transforms(Vec<Frame>);

impl Transforms {
    pub(super) fn of(scene: &Scene) -> Result<Self> {
        let whole = to_metres_and_y_up(scene)?;
        let root = Frame { whole, unscaled: whole, scale: Point::repeat(1.0) };
        let mut frames = vec![root; scene.nodes.len()];
        let mut nodes = Vec::from_iter(&scene.nodes);
        nodes.sort_by_key(|node| node.node_depth);
        for node in nodes.into_iter().filter(|node| !node.is_root) {
            let frame_of =
                |node: Option<&Node>| node.map_or(root, |node| frames[node.element.typed_id as usize]);
            let (parent, local) = (frame_of(node.parent.as_deref()), Local::of(node));
            let (base, position, scale) = if node.inherit_mode == InheritMode::Normal {
                (parent.whole, local.position, local.scale)
            } else {
                // It takes scale axis by axis after its own rotation, and perhaps from an ancestor further up.
                let inherited = frame_of(node.inherit_scale_node.as_deref()).scale;
                (
                    parent.unscaled,
                    local.position.component_mul(&parent.scale),
                    local.scale.component_mul(&inherited),
                )
            };
            let unscaled = base * Matrix4::new_translation(&position) * local.rotation.to_homogeneous();
            let whole = unscaled * Matrix4::new_nonuniform_scaling(&scale);
            frames[node.element.typed_id as usize] = Frame { whole, unscaled, scale };
        }
        Ok(Self(frames))
    }

    fn of_node(&self, node: &Node) -> Matrix4<f64> {
        self.0[node.element.typed_id as usize].whole
    }

    /// Its pivot, which Maya keeps apart from its transform.
    pub(super) fn origin(&self, node: &Node) -> Point {
        let pivot = triple(&node.element, "RotationPivot").unwrap_or_default();
        self.of_node(node).transform_point(&pivot.into()).coords
    }

    /// The transform of each control point of the node's mesh: by its skin, with the bones as the file has them.
    pub(super) fn of_vertices<'a>(
        &self,
        node: &Node,
        mesh: &'a ufbx::Mesh,
    ) -> impl Fn(u32) -> Matrix4<f64> + 'a {
        let part = |name: &str, default: f64| triple(&node.element, name).unwrap_or(Point::repeat(default));
        // This moves the mesh, and not the node's children.
        let geometric = Matrix4::new_translation(&part("GeometricTranslation", 0.0))
            * rotation(&part("GeometricRotation", 0.0), RotationOrder::Xyz).to_homogeneous()
            * Matrix4::new_nonuniform_scaling(&part("GeometricScaling", 1.0));
        let rigid = self.of_node(node) * geometric;
        let skin = mesh.skin_deformers.first();
        let bones = Vec::from_iter(skin.iter().flat_map(|skin| &skin.clusters).map(|cluster| {
            Some(self.of_node(cluster.bone_node.as_ref()?) * matrix(&cluster.mesh_node_to_bone) * geometric)
        }));
        move |control_point| {
            let weights = skin.and_then(|skin| {
                let vertex = skin.vertices.get(control_point as usize)?;
                skin.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
            });
            let influences = weights.into_iter().flatten().filter_map(|weight| {
                Some((bones.get(weight.cluster_index as usize)?.as_ref()?, weight.weight))
            });
            blended(influences).unwrap_or(rigid)
        }
    }
}

/// A node's transform in its parent's space, with its pivots and offsets worked into the position.
struct Local {
    position: Point,
    rotation: Matrix3<f64>,
    scale: Point,
}

impl Local {
    fn of(node: &Node) -> Self {
        let part = |name: &str| triple(&node.element, name).unwrap_or_default();
        let fixed = |name: &str| rotation(&part(name), RotationOrder::Xyz);
        let rotation = if node.use_rotation_space {
            fixed("PreRotation")
                * rotation(&part("Lcl Rotation"), node.rotation_order)
                * fixed("PostRotation").transpose()
        } else {
            fixed("Lcl Rotation")
        };
        let scale = triple(&node.element, "Lcl Scaling").unwrap_or(Point::repeat(1.0));
        // Where the origin goes: it is scaled about one pivot, and then turned about the other.
        let [scaling_pivot, rotation_pivot] = ["ScalingPivot", "RotationPivot"].map(part);
        let scaled = scaling_pivot - scaling_pivot.component_mul(&scale) + part("ScalingOffset");
        let turned = rotation * (scaled - rotation_pivot) + rotation_pivot + part("RotationOffset");
        Self { position: turned + part("Lcl Translation"), rotation, scale }
    }
}

/// Turns about each axis by its angle in degrees, in this order.
fn rotation(degrees: &Point, order: RotationOrder) -> Matrix3<f64> {
    let axes = match order {
        RotationOrder::Xyz | RotationOrder::Spheric => [0, 1, 2],
        RotationOrder::Xzy => [0, 2, 1],
        RotationOrder::Yzx => [1, 2, 0],
        RotationOrder::Yxz => [1, 0, 2],
        RotationOrder::Zxy => [2, 0, 1],
        RotationOrder::Zyx => [2, 1, 0],
    };
    axes.into_iter().fold(Matrix3::identity(), |so_far, axis| {
        let (sin, cos) = sin_cos(degrees[axis]);
        let [from, to] = [(axis + 1) % 3, (axis + 2) % 3];
        let mut turn = Matrix3::identity();
        (turn[(from, from)], turn[(to, from)], turn[(from, to)], turn[(to, to)]) = (cos, sin, -sin, cos);
        turn * so_far
    })
}

/// Exact at right angles, so that a floor stays level. Blender writes its quarter turn as 90.000009°.
fn sin_cos(degrees: f64) -> (f64, f64) {
    /// In degrees: a few times what a half turn loses as an `f32` in radians.
    const ROUNDING: f64 = 5.0e-5;
    let (sin, cos) = libm::sincos(degrees.to_radians());
    if (degrees - (degrees / 90.0).round() * 90.0).abs() < ROUNDING {
        (sin.round(), cos.round())
    } else {
        (sin, cos)
    }
}

fn to_metres_and_y_up(scene: &Scene) -> Result<Matrix4<f64>> {
    let (axes, metres) = (&scene.settings.axes, scene.settings.unit_meters);
    let rows = [(axes.right, 0), (axes.up, 1), (axes.front, 2)].map(|(axis, usual)| match axis {
        CoordinateAxis::PositiveX => Point::x(),
        CoordinateAxis::NegativeX => -Point::x(),
        CoordinateAxis::PositiveY => Point::y(),
        CoordinateAxis::NegativeY => -Point::y(),
        CoordinateAxis::PositiveZ => Point::z(),
        CoordinateAxis::NegativeZ => -Point::z(),
        CoordinateAxis::Unknown => Point::ith(usual, 1.0),
    });
    let turn = Matrix3::from_columns(&rows).transpose();
    if turn.determinant() == 0.0 || !(metres.is_normal() && metres > 0.0) {
        return Err(
            bad_mesh("its axes or its unit are not valid; export the file again").at("GlobalSettings")
        );
    }
    Ok((turn * metres).to_homogeneous())
}

pub(super) fn point(vector: &ufbx::Vec3) -> Point {
    Point::new(vector.x, vector.y, vector.z)
}

fn matrix(m: &ufbx::Matrix) -> Matrix4<f64> {
    let rows = [
        [m.m00, m.m01, m.m02, m.m03],
        [m.m10, m.m11, m.m12, m.m13],
        [m.m20, m.m21, m.m22, m.m23],
        [0.0, 0.0, 0.0, 1.0],
    ];
    Matrix4::from_row_slice(rows.as_flattened())
}
