//! Other engines' axes, units and winding. A world knows only glTF's; a binding converts what passes in and out.

use sdf_core::Vec3;
use sdf_fracture::Hull;
use serde::{Deserialize, Serialize};

/// An engine's axes, units and winding. Each maps an asset as that engine's glTF importer does.
///
/// ```
/// use sdf_sim::{Convention, Hit, Power, Vec3};
///
/// let hit = Hit::new(Power::Heavy).point(Vec3::new(0.0, 40.0, 50.0));
/// assert_eq!(Convention::Unreal.to_sdf().convert(hit).point, Some(Vec3::new(0.0, 0.5, 0.4)));
/// ```
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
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
    pub(super) convention: Convention,
    to_host: bool,
}

/// What [`Conversion::convert`] takes: commands, defs, probes, settings, events, infos, poses, bounds and meshes.
pub trait Convert {
    /// Converts every quantity in it.
    fn convert_by(&mut self, conversion: Conversion);
}

/// Unlike `-value` it never gives -0, which would change a hash.
#[inline]
pub(super) fn negated(value: f32) -> f32 {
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
    #[doc(alias = "angular_velocity")]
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

    pub(super) fn mirrors_x(self) -> bool {
        self.convention == Convention::Unity
    }

    /// Converts each of a list of vectors, or an optional one, in place.
    pub(super) fn vectors<'a>(self, vectors: impl IntoIterator<Item = &'a mut Vec3>) {
        for vector in vectors {
            *vector = self.vector(*vector);
        }
    }

    pub(super) fn directions<'a>(self, directions: impl IntoIterator<Item = &'a mut Vec3>) {
        for direction in directions {
            *direction = self.direction(*direction);
        }
    }

    pub(super) fn lengths<'a>(self, lengths: impl IntoIterator<Item = &'a mut f32>) {
        for length in lengths {
            *length = self.length(*length);
        }
    }
}

impl<T: Convert> Convert for Option<T> {
    fn convert_by(&mut self, conversion: Conversion) {
        if let Some(value) = self {
            value.convert_by(conversion);
        }
    }
}

impl<T: Convert> Convert for Vec<T> {
    fn convert_by(&mut self, conversion: Conversion) {
        for value in self {
            value.convert_by(conversion);
        }
    }
}
