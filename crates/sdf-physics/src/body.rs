//! What a body is made of, and how it is moving.

use rapier3d::prelude::{MassProperties, ShapeType};
use sdf_core::{Layers, Pose, Vec3};
use sdf_fracture::Mass;
use serde::{Deserialize, Serialize};

use crate::Shape;
use crate::convert::{from_vector, to_rotation, to_vector};

/// No moment of inertia is less than this share of the largest. A needle would otherwise spin about its length
/// faster than a step can follow.
const MIN_MOMENT_SHARE: f32 = 0.01;

/// A body in one [`Space`](crate::Space), or in a copy of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handle(pub(crate) u32);

/// Mass in the form that the solver takes.
///
/// A body gets exactly one of these and no density, because Rapier adds masses with the platform's maths.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BodyMass(pub(crate) MassProperties);

impl BodyMass {
    /// `None` if the solver could not use it.
    pub fn new(mass: &Mass) -> Option<Self> {
        let inertia = mass.inertia();
        let moments = inertia.moments.map(|moment| moment.max(MIN_MOMENT_SHARE * inertia.moments.max()));
        Self::checked(MassProperties::with_principal_inertia_frame(
            to_vector(&mass.centre()),
            mass.kg(),
            to_vector(&moments),
            to_rotation(&inertia.frame),
        ))
    }

    /// The mass of a box, ball or capsule weighing `kg`. `None` for other shapes.
    pub fn of_primitive(shape: &Shape, kg: f32) -> Option<Self> {
        let primitive =
            matches!(shape.shared().shape_type(), ShapeType::Cuboid | ShapeType::Ball | ShapeType::Capsule);
        if !primitive {
            return None;
        }
        let mut mass = shape.shared().mass_properties(1.0);
        mass.set_mass(kg, true);
        Self::checked(mass)
    }

    fn checked(mass: MassProperties) -> Option<Self> {
        Some(Self(mass)).filter(Self::is_usable)
    }

    /// Whether its mass and its moments are all positive and finite, as the solver divides by them.
    pub(crate) fn is_usable(&self) -> bool {
        let usable = |inverse: f32| inverse > 0.0 && inverse.is_finite();
        usable(self.0.inv_mass) && self.0.inv_principal_inertia.to_array().into_iter().all(usable)
    }

    /// The centre of mass in the body's own space.
    pub fn centre(&self) -> Vec3 {
        from_vector(self.0.local_com)
    }
}

/// What a pawn can do to the bodies in its way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Strength {
    /// Its mass.
    pub kg: f32,
    /// The most force that it keeps up on one body.
    pub newtons: f32,
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Motion {
    /// Nothing.
    #[default]
    Fixed,
    /// [`Space::move_kinematic`](crate::Space::move_kinematic). It pushes dynamic bodies and is never pushed.
    Kinematic,
    /// The solver.
    Dynamic(BodyMass),
    /// The same as a kinematic body, but it pushes only as hard as it has the strength to.
    Pawn(Strength),
}

/// How a body rubs, bounces and slows. Where two touch, the higher friction and bounce apply.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Surface {
    /// The coefficient of friction.
    pub friction: f32,
    /// The coefficient of restitution.
    pub restitution: f32,
    /// Per second.
    pub linear_damping: f32,
    /// Per second.
    pub angular_damping: f32,
}

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    /// Of the body's origin.
    pub pose: Pose,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    #[doc(alias = "angular velocity")]
    pub spin: Vec3,
    /// Whether the last step left it alone.
    pub asleep: bool,
}

impl BodyState {
    /// Still, at `pose`.
    pub fn at(pose: Pose) -> Self {
        Self { pose, velocity: Vec3::zeros(), spin: Vec3::zeros(), asleep: true }
    }

    /// Where a point of the body is in the world.
    pub fn point(&self, local: &Vec3) -> Vec3 {
        self.pose.rotation * local + self.pose.translation.vector
    }
}

/// Everything needed to add a body.
#[derive(Clone, Copy)]
pub struct BodySpec<'a> {
    /// What collides.
    pub shape: &'a Shape,
    /// What moves it.
    pub motion: Motion,
    /// Its first pose and velocity. It starts awake, and sleeps after one step if it stands firmly on something fixed.
    pub state: BodyState,
    /// Its friction, bounce and damping.
    pub surface: Surface,
    /// What it collides with.
    pub layers: Layers,
    /// It falls asleep once it has been slower than this for a while, in m/s; Rapier's 0.1 if absent.
    pub rest_speed: Option<f32>,
}

impl<'a> BodySpec<'a> {
    /// A body on the default layers.
    pub fn new(shape: &'a Shape, motion: Motion, state: BodyState, surface: Surface) -> Self {
        Self { shape, motion, state, surface, layers: Layers::default(), rest_speed: None }
    }

    /// The same body on these layers.
    #[must_use]
    pub fn on(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }
}
