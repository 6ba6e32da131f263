//! All that peers must agree on, as one cloneable value.
//!
//! The rules (`decide`, `hits`, `motion` and the rest) read this state and decide a [`Change`]; `apply` alone carries it out.

mod anchors;
mod apply;
mod attack;
mod chain;
mod change;
mod collapse;
mod decide;
mod glass;
mod hits;
mod impacts;
mod motion;
mod packing;
mod prop;
mod replication;
mod saving;
mod soundness;
mod standing;
mod vetting;
mod wounds;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::{BodyId, Code, Error, EventId, Layers, LevelId, Pose, PropId, Result, SectionId, Vec3};
use sdf_physics::{BodyState, Fall, Handle, CastHit, Motion, Role, Shape, Space, Surface};
use serde::{Deserialize, Serialize};

pub(crate) use change::{Break, Change, Crack, Notice};
pub(crate) use packing::PackedGameplay;
pub(crate) use prop::Prop;
pub(crate) use replication::{Entry, Log, crumble_once};
pub(crate) use soundness::MAX_COUNT;

use crate::catalog::Catalog;
use crate::effects::Effects;
use crate::ledger::{Ledger, digest};
use crate::outbox::Outbox;
use crate::structure::Structure;
use crate::{Authority, BodyKind, Event, EventKind, Object, Settings, ShapeDef, Struck};

/// Everything in the gameplay world rubs alike, and nothing bounces.
const SURFACE: Surface =
    Surface { friction: 0.7, restitution: 0.0, linear_damping: 0.0, angular_damping: 0.05 };

#[derive(Clone)]
pub(crate) struct Gameplay {
    pub(crate) settings: Settings,
    pub(crate) tick: u64,
    pub(crate) catalog: Catalog,
    pub(crate) space: Space<Object>,
    pub(crate) props: Ledger<PropId, Prop>,
    pub(crate) bodies: Ledger<BodyId, Body>,
    pub(crate) level: Ledger<LevelId, Scenery>,
    pub(crate) structures: Ledger<PropId, Structure>,
    pub(crate) sections: Ledger<SectionId, Section>,
    /// The structures whose stress is not solved yet.
    solving: BTreeSet<PropId>,
    /// Where each carried prop sits on its parent.
    carried: BTreeMap<(BodyId, PropId), Pose>,
    /// What is held still, each with the unloaded things that it waits for.
    waiting: Ledger<Object, BTreeSet<Object>>,
    /// For each moving body, the props that it has hit and not yet left.
    pressing: Ledger<Object, Vec<PropId>>,
    /// The life that new props start in: past that of any despawned prop, so a reused id repeats no event id.
    first_life: u32,
}

#[derive(Clone, Serialize)]
pub(crate) struct Body {
    def_digest: u64,
    kind: BodyKind,
    owner: Option<PropId>,
    pub(crate) state: BodyState,
    #[serde(skip)]
    motion: Motion,
    #[serde(skip)]
    handle: Handle,
    /// For peers that join.
    #[serde(skip)]
    shape_def: Arc<ShapeDef>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Scenery {
    pub(crate) def_digest: u64,
    pub(crate) pose: Pose,
    pub(crate) layers: Layers,
    #[serde(skip)]
    pub(crate) shape: Shape,
    #[serde(skip)]
    tiles: Vec<Handle>,
    /// For peers that join.
    #[serde(skip)]
    shape_def: Arc<ShapeDef>,
}

/// A rigid part of a structure. Its pose is where the prop's pivot would be.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Section {
    /// `None` for a cluster of the pieces that stand.
    pub(crate) fall: Option<Fall>,
    pub(crate) state: BodyState,
    #[serde(skip)]
    pub(crate) pieces: Arc<[u32]>,
    /// Of mass, in the prop's space.
    #[serde(skip)]
    pub(crate) centre: Vec3,
    #[serde(skip)]
    motion: Motion,
    #[serde(skip)]
    handle: Handle,
}

/// What gameplay has done since the debris side and the host last heard.
#[derive(Clone, Default)]
pub(crate) struct Journal {
    pub(crate) changes: Vec<Change>,
    /// Objects that appeared, went, jumped or changed shape.
    pub(crate) rebuilt: Vec<Object>,
    /// Objects that the last step moved or put to sleep, each with its pose before.
    pub(crate) moved: Vec<(Object, Pose)>,
    /// The hits of the command or step in hand.
    pub(crate) struck: Vec<Struck>,
    pub(crate) effects: Effects,
    pub(crate) outbox: Outbox,
    /// On a server, what its clients have yet to be told.
    pub(crate) log: Option<Log>,
}

impl Gameplay {
    pub(crate) fn new(settings: Settings) -> Self {
        let role = if settings.authority == Authority::Client { Role::Replica } else { Role::Gameplay };
        Self {
            space: Space::new(role, &settings.gravity, settings.step()),
            settings,
            tick: 0,
            catalog: Catalog::default(),
            props: Ledger::default(),
            bodies: Ledger::default(),
            level: Ledger::default(),
            structures: Ledger::default(),
            sections: Ledger::default(),
            solving: BTreeSet::new(),
            carried: BTreeMap::new(),
            waiting: Ledger::default(),
            pressing: Ledger::default(),
            first_life: 0,
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        let contents = self.part_hashes().map(|(_, hash)| hash);
        digest(&(self.settings.shared(), self.tick, self.first_life, contents))
    }

    pub(crate) fn part_hashes(&self) -> [(&'static str, u64); 7] {
        [
            ("props", self.props.hash()),
            ("bodies", self.bodies.hash()),
            ("level", self.level.hash()),
            ("collisions", self.pressing.hash()),
            ("unloading", self.waiting.hash()),
            ("structures", self.structures.hash()),
            ("chunks", self.sections.hash()),
        ]
    }

    /// The names of the parts whose hashes differ from `theirs` in the bits of `mask`.
    pub(crate) fn differing_parts(&self, theirs: impl IntoIterator<Item = u64>, mask: u64) -> String {
        let differing = self
            .part_hashes()
            .into_iter()
            .zip(theirs)
            .filter(|((_, own), theirs)| (own ^ theirs) & mask != 0);
        let names = Vec::from_iter(differing.map(|((name, _), _)| name)).join(", ");
        if names.is_empty() { "settings or tick".into() } else { names }
    }

    /// The pose of each prop, host body and section, less most of those that are the same in `other`.
    pub(crate) fn poses_unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Object, Pose)> + 'a {
        let props = self.props.unshared(&other.props).map(|(id, prop)| (Object::Prop(id), prop.state.pose));
        let bodies =
            self.bodies.unshared(&other.bodies).map(|(id, body)| (Object::Body(id), body.state.pose));
        props.chain(bodies).chain(
            self.sections
                .unshared(&other.sections)
                .map(|(id, section)| (Object::Section(id), section.state.pose)),
        )
    }

    pub(crate) fn prop(&self, id: PropId) -> Result<&Prop> {
        self.props.get(id).ok_or_else(|| unknown(id))
    }

    pub(crate) fn body(&self, id: BodyId) -> Result<&Body> {
        self.bodies.get(id).ok_or_else(|| unknown(id))
    }

    /// The physics body of a prop or host body, if it is solid now.
    pub(crate) fn handle(&self, object: Object) -> Option<Handle> {
        match object {
            Object::Prop(id) => self.props.get(id)?.handle,
            Object::Body(id) => Some(self.bodies.get(id)?.handle),
            Object::Section(id) => Some(self.sections.get(id)?.handle),
            Object::Level(_) | Object::Piece(_) => None,
        }
    }

    pub(crate) fn sections_of(&self, prop: PropId) -> impl Iterator<Item = (SectionId, &Section)> {
        self.sections.range(SectionId { prop, index: 0 }..=SectionId { prop, index: u32::MAX })
    }

    /// Whether anything of the prop can be struck.
    fn is_solid(&self, prop: PropId) -> bool {
        self.props[prop].handle.is_some() || self.sections_of(prop).next().is_some()
    }

    /// Where a line first meets a level shape that things on `layers` collide with, up to `beyond` metres past its end.
    pub(crate) fn level_along(
        &self,
        start: &Vec3,
        line: &Vec3,
        beyond: f32,
        layers: Layers,
    ) -> Option<CastHit> {
        let blocks =
            |body| matches!(self.space.tag(body), Object::Level(_)) && self.space.layers(body).meet(layers);
        self.space.cast_ray(start, &line.try_normalize(1.0e-7)?, line.norm() + beyond, blocks)
    }

    pub(crate) fn is_held(&self, object: Object) -> bool {
        self.waiting.get(object).is_some()
    }

    pub(crate) fn is_pawn(&self, object: Object) -> bool {
        matches!(object, Object::Body(id) if self.bodies.get(id).is_some_and(|body| body.kind == BodyKind::Pawn))
    }

    /// Whether the object is one of the prop's own fittings.
    fn is_fitting(&self, object: Object, prop: PropId) -> bool {
        matches!(object, Object::Body(id) if self.bodies[id].owner == Some(prop))
    }

    fn notice(&mut self, id: PropId, notice: Notice, journal: &mut Journal) {
        let done = self.apply(Change::Noticed(id, notice), journal);
        debug_assert!(done.is_ok(), "only changes that add something can fail");
    }

    fn announce(&mut self, id: PropId, kind: EventKind, journal: &mut Journal) {
        let number = kind.number();
        if let Some((life, ordinal)) = self.props.edit(id, |prop| (prop.life, prop.next_ordinal(number))) {
            let id = EventId { prop: id, life, kind: number, ordinal };
            journal.outbox.post(Event { tick: self.tick, id, kind });
        }
    }
}

fn unknown(id: impl std::fmt::Display) -> Error {
    Error::new(Code::UnknownId, format!("there is no {id} in this world"))
}
