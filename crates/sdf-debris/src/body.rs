//! One piece: how it is given, how the solver keeps it, and what is reported of it.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use sdf_core::{Layers, Pose, Vec3};

use crate::lanes::Lanes;
use crate::math::{Aabb, Frame, Transform, V3, xyz};
use crate::shape::Shape;

/// A piece in one solver. Slots are small numbers, and that of a piece that has gone is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub(crate) u32);

impl Slot {
    /// For the host's own list of what it knows of each piece.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How a piece rubs, bounces and slows. Where two touch, the higher friction and bounce apply.
#[derive(Clone, Copy, Debug, Default)]
pub struct Material {
    /// The coefficient of friction.
    pub friction: f32,
    /// The coefficient of restitution.
    pub restitution: f32,
    /// Per second.
    pub linear_damping: f32,
    /// Per second.
    pub angular_damping: f32,
}

/// Where a piece is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// Of its centre of mass.
    pub pose: Pose,
    /// In m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub spin: Vec3,
}

/// Everything needed to add a piece.
#[derive(Clone)]
pub struct PieceSpec {
    /// What collides.
    pub shape: Arc<Shape>,
    /// How it starts.
    pub motion: Motion,
    /// Its friction, bounce and damping.
    pub material: Material,
    /// What it collides with.
    pub layers: Layers,
    /// Pieces of one group start face to face, which is the dearest moment to collide them. So two of them ignore each
    /// other until either touches something, or a moment has passed.
    pub group: u32,
    /// The slowest [`Impact`] to report, in m/s.
    pub impact_speed: Option<f32>,
}

/// Whether a piece is simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// It is.
    Awake,
    /// It has come to rest and costs nothing, until it is struck or loses its support.
    Asleep,
    /// The same, but other pieces cannot wake it by striking it.
    Frozen,
}

/// The hardest that a piece struck anything in one step.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// The piece.
    pub slot: Slot,
    /// Where.
    pub point: Vec3,
    /// How fast the two were closing, in m/s.
    pub speed: f32,
    /// Its velocity before, in m/s.
    pub velocity: Vec3,
    /// By how much the step changed that, in m/s.
    pub jolt: f32,
    /// Whether it only finishes a harder one of the step before, which ended just as the piece landed.
    pub is_sequel: bool,
}

#[derive(Clone)]
pub(crate) struct Body {
    /// Of its centre of mass and its principal axes.
    pub(crate) frame: Frame,
    /// In m/s.
    pub(crate) velocity: V3,
    /// In rad/s, about its own axes. With no gyroscopic force that stays the same in flight, as in the world.
    pub(crate) spin: V3,
    /// Its speed as the step begins, with its spin counted in, in m/s.
    pub(crate) pace: f32,
    /// One more than its place among the movers; 0 while it sleeps, which is the row of all that is fixed.
    pub(crate) row: u32,
    /// Tells it from the pieces that had its slot before.
    pub(crate) serial: u32,
    pub(crate) shape: Arc<Shape>,
    pub(crate) material: Material,
    /// Infinite if it reports none.
    pub(crate) impact_speed: f32,
    /// Its frame one step earlier.
    pub(crate) previous: Frame,
    /// Where it has lately stayed near to. It is kept through sleep, so that no creeping goes unnoticed.
    pub(crate) anchor: Frame,
    pub(crate) rest: Rest,
    /// Whether a sleeper may count on it for support.
    pub(crate) is_leaned_on: bool,
    /// Whether it is in the list of moves that the host has yet to take.
    pub(crate) is_listed: bool,
}

impl Body {
    pub(crate) fn new(spec: PieceSpec, serial: u32) -> Self {
        let given = Frame::from(spec.motion.pose);
        let frame = Frame { rotation: given.rotation.after(spec.shape.principal), ..given };
        Self {
            frame,
            velocity: spec.motion.velocity.into(),
            spin: frame.rotation.inverse().rotate(spec.motion.spin.into()),
            pace: 0.0,
            row: 0,
            serial,
            shape: spec.shape,
            material: spec.material,
            impact_speed: spec.impact_speed.unwrap_or(f32::INFINITY),
            previous: frame,
            anchor: frame,
            rest: Rest::Awake,
            is_leaned_on: false,
            is_listed: false,
        }
    }

    /// One of its frames as the host knows it.
    #[inline]
    pub(crate) fn pose(&self, frame: Frame) -> Pose {
        Frame { rotation: frame.rotation.after(self.shape.principal.inverse()), ..frame }.into()
    }

    #[inline(always)]
    pub(crate) fn bounds(&self) -> Aabb {
        let at = Transform::new(self.frame);
        let [x, y, z] = at.axes.map(V3::wide);
        let (mut min, mut max) = (V3::splat(f32::MAX).wide(), V3::splat(f32::MIN).wide());
        for corners in self.shape.parts.iter().flat_map(|part| &part.wide_corners) {
            let turned = x * corners.x + y * corners.y + z * corners.z;
            min = xyz(min.x.min(turned.x), min.y.min(turned.y), min.z.min(turned.z));
            max = xyz(max.x.max(turned.x), max.y.max(turned.y), max.z.max(turned.z));
        }
        let [low, high] = [min.rows(Lanes::ZERO), max.rows(Lanes::ZERO)];
        let (min, max) =
            (low[0].min(low[1]).min(low[2].min(low[3])), high[0].max(high[1]).max(high[2].max(high[3])));
        Aabb { min: V3::of_row(min) + at.position, max: V3::of_row(max) + at.position }
    }
}

/// As much of a piece as shows that most of its neighbours are clear of it. These are kept apart from the bodies, so that
/// they all fit in the cache.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sweep {
    pub(crate) position: V3,
    /// All its turning so far, as the metres that any corner can have gone.
    pub(crate) turned: f32,
    /// How far the coming step takes it, if nothing stops it.
    pub(crate) travel: V3,
    /// The same as `turned`, for the coming step alone.
    pub(crate) turning: f32,
}

/// By slot.
#[derive(Clone, Default)]
pub(crate) struct Bodies(pub(crate) Vec<Option<Body>>);

impl Index<u32> for Bodies {
    type Output = Body;

    #[inline(always)]
    fn index(&self, slot: u32) -> &Body {
        self.0[slot as usize].as_ref().expect("a slot is dropped when its piece is removed")
    }
}

impl IndexMut<u32> for Bodies {
    #[inline(always)]
    fn index_mut(&mut self, slot: u32) -> &mut Body {
        self.0[slot as usize].as_mut().expect("a slot is dropped when its piece is removed")
    }
}
