//! Vectors, rotations and boxes.

use sdf_sim as sim;

/// A point in a plane, or texture coordinates.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A tangent with its handedness, or linear RGBA.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Vec4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A unit quaternion. No turn is {0, 0, 0, 1}.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rotation {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A rotation, followed by a move to `position`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Rotation,
}

/// A box along the axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

/// The indices of three corners, wound as the convention has it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Triangle {
    pub a: u32,
    pub b: u32,
    pub c: u32,
}

/// The line between two points.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Line {
    pub from: Vec3,
    pub to: Vec3,
}

macro_rules! as_array {
    ($($name:ident is $array:ty { $($field:ident)* })*) => {$(
        impl From<$array> for $name {
            fn from([$($field),*]: $array) -> Self {
                Self { $($field),* }
            }
        }

        impl From<$name> for $array {
            fn from($name { $($field),* }: $name) -> Self {
                [$($field),*]
            }
        }
    )*};
}

as_array! {
    Vec2 is [f32; 2] { x y }
    Vec3 is [f32; 3] { x y z }
    Vec4 is [f32; 4] { x y z w }
    Rotation is [f32; 4] { x y z w }
    Triangle is [u32; 3] { a b c }
}

/// Converts both ways between a type of ours and the world's.
macro_rules! both_ways {
    ($ours:ty, $theirs:ty, |$given:ident| $inward:expr, |$reported:ident| $outward:expr) => {
        impl From<$ours> for $theirs {
            fn from($given: $ours) -> Self {
                $inward
            }
        }

        impl From<$theirs> for $ours {
            fn from($reported: $theirs) -> Self {
                $outward
            }
        }
    };
}
pub(crate) use both_ways;

both_ways!(Vec3, sim::Vec3, |at| Self::new(at.x, at.y, at.z), |at| Self { x: at.x, y: at.y, z: at.z });
// The world checks a rotation's length itself, and keeps the bits of one that came out of it.
both_ways!(Rotation, sim::Rotation, |turn| Self::new_unchecked(<[f32; 4]>::from(turn).into()), |turn| {
    <[f32; 4]>::from(turn.coords).into()
});
both_ways!(
    Pose,
    sim::Pose,
    |pose| Self::from_parts(sim::Vec3::from(pose.position).into(), pose.rotation.into()),
    |pose| Self { position: pose.translation.vector.into(), rotation: pose.rotation.into() }
);
both_ways!(Bounds, sim::Bounds, |it| Self { min: it.min.into(), max: it.max.into() }, |it| Self {
    min: it.min.into(),
    max: it.max.into()
});

impl From<[sim::Vec3; 2]> for Line {
    fn from([from, to]: [sim::Vec3; 2]) -> Self {
        Self { from: from.into(), to: to.into() }
    }
}
