//! What is remembered of two convex shapes from one step to the next, so that most steps need not look at them.

use crate::collide::{Features, Manifold};
use crate::lanes::greater;
use crate::math::{Frame, V3};

/// The share of a piece's turning that is taken to bring it nearer to another. Most of it is sideways, and a corner that
/// does come straight on goes in a little way for one step.
pub(crate) const SWING_SHARE: f32 = 0.5;

#[derive(Clone)]
pub(crate) struct Contact {
    /// The last normal, in the world; zero before the first look.
    pub(crate) axis: V3,
    /// See [`Contact::is_clear`].
    clearance: f32,
    pub(crate) features: Features,
    /// Only while they are within reach.
    pub(crate) manifold: Option<Box<Manifold>>,
}

/// How the second of two bodies stands and moves against the first.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    /// From the first to the second, in the world.
    pub(crate) offset: V3,
    /// All their turning so far, as the metres that their farthest corners went.
    pub(crate) turned: f32,
    /// By how much the coming step changes `offset`, if nothing stops them.
    pub(crate) travel: V3,
    /// How much nearer they may get besides, by turning, falling or being pushed, in metres.
    pub(crate) slack: f32,
}

impl Approach {
    /// The widest gap along a unit vector of the world that the coming step may close, in metres.
    #[inline(always)]
    pub(crate) fn reach(&self, axis: V3) -> f32 {
        self.slack + greater(-axis.dot(self.travel), 0.0)
    }
}

impl Contact {
    pub(crate) fn new() -> Self {
        Self { axis: V3::ZERO, clearance: f32::MIN, features: Features::default(), manifold: None }
    }

    /// Whether they are sure to stay apart in the coming step.
    ///
    /// The gap along a fixed axis changes by the move along it, and by no more than the turning besides.
    #[inline(always)]
    pub(crate) fn is_clear(&self, approach: &Approach) -> bool {
        self.clearance + self.axis.dot(approach.offset) - approach.turned > approach.reach(self.axis)
    }

    /// Notes that they are out of reach, with this gap along this axis of the world.
    #[inline(always)]
    pub(crate) fn set_apart(&mut self, axis: V3, gap: f32, approach: &Approach) {
        self.axis = axis;
        self.clearance = gap - axis.dot(approach.offset) + approach.turned;
        self.manifold = None;
    }

    /// Notes that they are within reach along this axis of the world, and gives the manifold to renew.
    #[inline(always)]
    pub(crate) fn set_near(&mut self, axis: V3, at: Frame) -> &mut Manifold {
        self.axis = axis;
        self.doubt();
        self.manifold.get_or_insert_with(|| Box::new(Manifold::empty(at)))
    }

    /// Makes the next step look at them.
    #[inline(always)]
    pub(crate) fn doubt(&mut self) {
        self.clearance = f32::MIN;
    }

    /// Its manifold, if that has points.
    #[inline(always)]
    pub(crate) fn touching(&self) -> Option<&Manifold> {
        self.manifold.as_deref().filter(|manifold| manifold.count > 0)
    }

    /// The same, to change.
    #[inline(always)]
    pub(crate) fn touching_mut(&mut self) -> Option<&mut Manifold> {
        self.manifold.as_deref_mut().filter(|manifold| manifold.count > 0)
    }
}
