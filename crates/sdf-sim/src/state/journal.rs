//! What gameplay has done since debris and the host last heard. None of it is state.

use sdf_core::Pose;

use super::outbox::Outbox;
use crate::api::{LoadReport, Object, Slide};

#[derive(Clone, Default)]
pub(crate) struct Journal {
    /// Objects that appeared, went, jumped or changed shape.
    pub(crate) rebuilt: Vec<Object>,
    /// Objects that the last step moved or put to sleep, each with its pose before.
    pub(crate) moved: Vec<(Object, Pose)>,
    pub(crate) outbox: Outbox,
    /// What the last pawn that moved and slid came to.
    pub(crate) slide: Option<Slide>,
    /// What the last load could not match.
    pub(crate) load: LoadReport,
}

impl Journal {
    /// Of a client's moves since its last step, each thing's first tells where debris last saw it.
    pub(crate) fn keep_first_moves(&mut self) {
        self.moved.sort_by_key(|(object, _)| *object);
        self.moved.dedup_by_key(|(object, _)| *object);
    }
}
