//! Other engines' axes, units and winding. A world knows only glTF's; a face converts what passes in and out.

mod given;
mod reported;

use sdf_core::{Bounds, Pose, Rotation, Vec3};
use sdf_fracture::{Hull, Mesh};
use serde::{Deserialize, Serialize};

/// An engine's axes, units and winding. Each maps an asset as that engine's glTF importer does.
///
/// ```
/// use sdf_sim::{Convention, Hit, Power, Vec3};
///
/// let hit = Hit::new(Power::Heavy).point(Vec3::new(0.0, 40.0, 50.0));
/// assert_eq!(Convention::Unreal.to_sdf().convert(hit).point, Some(Vec3::new(0.0, 0.5, 0.4)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Convention {
    /// SDF's own, and that of three.js and Bevy: metres, right-handed, Y up, front faces anticlockwise.
    #[default]
    Gltf,
    /// The same with front faces clockwise.
    Godot,
    /// Metres, left-handed, Y up: glTF's X is negated. Front faces are clockwise, and V runs upwards.
    Unity,
    /// Centimetres, left-handed, Z up: glTF's Y and Z are swapped. Front faces are anticlockwise.
    Unreal,
}

impl Convention {
    /// For what the host passes to a world.
    pub fn to_sdf(self) -> Conversion {
        Conversion { convention: self, to_host: false }
    }

    /// For what a world gives back.
    pub fn to_host(self) -> Conversion {
        Conversion { convention: self, to_host: true }
    }
}

/// One way between a [`Convention`] and SDF's own. Only centimetres round; all else is exact.
///
/// Profiles, saves and fields whose names carry a unit, such as `height_cm`, are the same in every convention.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion {
    convention: Convention,
    to_host: bool,
}

/// What [`Conversion::convert`] takes: commands, defs, probes, settings, events, infos, poses, bounds and meshes.
pub trait Convert {
    /// Converts every quantity in it.
    fn convert_by(&mut self, conversion: Conversion);
}

/// Unlike `-value` it never gives -0, which would change a hash.
#[inline]
fn negated(value: f32) -> f32 {
    0.0 - value
}

impl Conversion {
    /// The value with every quantity in it converted.
    #[inline]
    #[must_use]
    pub fn convert<T: Convert>(self, mut value: T) -> T {
        value.convert_by(self);
        value
    }

    /// A length, a speed or the size of an impulse: whatever has one length in its unit.
    #[inline]
    pub fn length(self, length: f32) -> f32 {
        match self.convention {
            Convention::Unreal if self.to_host => length * 100.0,
            // Dividing gives 27 cm the very bits of 0.27 m, which multiplying by 0.01 does not.
            Convention::Unreal => length / 100.0,
            _ => length,
        }
    }

    /// An area.
    pub fn area(self, area: f32) -> f32 {
        self.length(self.length(area))
    }

    /// A direction or a normal, whose length is kept.
    #[inline]
    pub fn direction(self, direction: Vec3) -> Vec3 {
        match self.convention {
            Convention::Unity => Vec3::new(negated(direction.x), direction.y, direction.z),
            _ => self.scale(direction),
        }
    }

    /// A point, an offset, a velocity, an acceleration, an impulse or a force.
    #[inline]
    pub fn vector(self, vector: Vec3) -> Vec3 {
        self.direction(vector).map(|part| self.length(part))
    }

    /// Factors along the axes.
    #[inline]
    pub fn scale(self, scale: Vec3) -> Vec3 {
        if self.convention == Convention::Unreal { Vec3::new(scale.x, scale.z, scale.y) } else { scale }
    }

    /// Sizes along the axes.
    pub fn size(self, size: Vec3) -> Vec3 {
        self.scale(size).map(|side| self.length(side))
    }

    /// An angular velocity in rad/s, whose sense turns round with the handedness.
    #[inline]
    pub fn spin(self, spin: Vec3) -> Vec3 {
        self.direction(spin).map(|part| self.angle(part))
    }

    /// An angle about an axis.
    #[inline]
    pub fn angle(self, angle: f32) -> f32 {
        if matches!(self.convention, Convention::Unity | Convention::Unreal) { negated(angle) } else { angle }
    }

    /// A triangle's corners, in the order that keeps its front.
    pub fn triangle(self, [a, b, c]: [u32; 3]) -> [u32; 3] {
        if matches!(self.convention, Convention::Godot | Convention::Unity) { [a, c, b] } else { [a, b, c] }
    }

    /// A hull's corners and faces.
    pub fn hull(self, hull: &Hull) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        (
            hull.points().iter().map(|&point| self.vector(point)).collect(),
            hull.triangles().iter().map(|&triangle| self.triangle(triangle)).collect(),
        )
    }

    fn mirrors_x(self) -> bool {
        self.convention == Convention::Unity
    }

    /// Converts each of a list of vectors, or an optional one, in place.
    fn vectors<'a>(self, vectors: impl IntoIterator<Item = &'a mut Vec3>) {
        vectors.into_iter().for_each(|vector| *vector = self.vector(*vector));
    }

    fn directions<'a>(self, directions: impl IntoIterator<Item = &'a mut Vec3>) {
        directions.into_iter().for_each(|direction| *direction = self.direction(*direction));
    }

    fn lengths<'a>(self, lengths: impl IntoIterator<Item = &'a mut f32>) {
        lengths.into_iter().for_each(|length| *length = self.length(*length));
    }
}

impl<T: Convert> Convert for Option<T> {
    fn convert_by(&mut self, conversion: Conversion) {
        self.iter_mut().for_each(|value| value.convert_by(conversion));
    }
}

impl<T: Convert> Convert for Vec<T> {
    fn convert_by(&mut self, conversion: Conversion) {
        self.iter_mut().for_each(|value| value.convert_by(conversion));
    }
}

impl Convert for Rotation {
    #[inline]
    fn convert_by(&mut self, conversion: Conversion) {
        let axis = conversion.spin(self.imag());
        *self = Self::new_unchecked(nalgebra::Quaternion::from_parts(self.w, axis));
    }
}

impl Convert for Pose {
    #[inline]
    fn convert_by(&mut self, conversion: Conversion) {
        self.translation.vector = conversion.vector(self.translation.vector);
        self.rotation.convert_by(conversion);
    }
}

impl Convert for Bounds {
    fn convert_by(&mut self, conversion: Conversion) {
        conversion.vectors([&mut self.min, &mut self.max]);
        if conversion.mirrors_x() {
            std::mem::swap(&mut self.min.x, &mut self.max.x);
        }
    }
}

impl Convert for Mesh {
    fn convert_by(&mut self, conversion: Conversion) {
        let direction = |parts: [f32; 3]| <[f32; 3]>::from(conversion.direction(parts.into()));
        self.positions.iter_mut().for_each(|at| *at = conversion.vector((*at).into()).into());
        self.normals.iter_mut().for_each(|normal| *normal = direction(*normal));
        self.triangles.iter_mut().for_each(|triangle| *triangle = conversion.triangle(*triangle));
        for [x, y, z, _] in &mut self.tangents {
            [*x, *y, *z] = direction([*x, *y, *z]);
        }
        // A mirror turns the bitangent round. Unreal's normal maps want it so, as their green runs downwards.
        if conversion.convention == Convention::Unity {
            self.tangents.iter_mut().for_each(|[.., sign]| *sign = negated(*sign));
            self.uvs.iter_mut().chain(&mut self.second_uvs).for_each(|[_, v]| *v = 1.0 - *v);
        }
    }
}
