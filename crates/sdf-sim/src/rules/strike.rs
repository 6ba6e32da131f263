//! A hit, with what the rules know of how it came about.

use std::sync::Arc;

use sdf_core::{Hit, PropId, Result, Vec3};

use crate::api::Reach;
use crate::prototype::Prototype;
use crate::state::{Context, Wave};

pub(super) struct Strike<'a> {
    pub(super) hit: Hit,
    pub(super) cause: Cause,
    /// The share of its attack's strength that reaches the prop.
    pub(super) strength: f32,
    /// Whether the same command has struck the prop before, as with another pellet or on another pane.
    pub(super) follows: bool,
    /// Links from the break that started its chain reaction; 0 for a direct hit.
    pub(super) chain_depth: u32,
    /// The reach of the attack that it is a part of. A structure is worn throughout that.
    pub(super) reach: Option<&'a Reach>,
    /// What the hit's `breaks_into` names, if the prop can break into that.
    pub(super) replacement: Option<Arc<Prototype>>,
}

/// What a hit comes of.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    /// A weapon. Its power may stand in for its damage and its push, and a large prop resists it.
    Blow,
    /// The same from an explosion, whose wave does the pushing.
    Blast(Wave),
    /// Something ran into the prop. The masses have been weighed already, and the solver does the pushing.
    Contact,
    /// The same, where the prop itself ran into something or landed.
    Crash(Crash),
}

/// How a prop meets a surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Crash {
    /// Into the surface, in m/s.
    pub(super) speed: f32,
    /// The way that it has yet to go there, in metres.
    pub(super) travel: Vec3,
    /// What the surface has yet to do to its velocity, in m/s.
    pub(super) rebound: Vec3,
}

impl Strike<'_> {
    /// A direct hit at full strength.
    pub(super) fn new(hit: Hit, cause: Cause) -> Self {
        Self { hit, cause, strength: 1.0, follows: false, chain_depth: 0, reach: None, replacement: None }
    }

    /// A hit that the host sends, if it and the prop are valid.
    pub(super) fn checked(cx: &mut Context, id: PropId, hit: Hit) -> Result<Self> {
        let prop = cx.prop(id)?;
        hit.check()?;
        let mut strike = Self::new(hit, Cause::Blow);
        if let Some(asset) = strike.hit.breaks_into
            && prop.is_whole()
            && prop.can_break_into_another_asset()
        {
            let prototype =
                cx.catalog().prototype(asset, &prop.scale).map_err(|error| error.at("breaks_into"))?;
            // So that the break finds it built, and cannot fail.
            cx.keep_prototype(prototype.clone());
            strike.replacement = Some(prototype);
        }
        Ok(strike)
    }

    pub(super) fn is_blow(&self) -> bool {
        matches!(self.cause, Cause::Blow | Cause::Blast(_))
    }
}
