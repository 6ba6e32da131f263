//! Gameplay as one cloneable value, and the ways to read it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::Arc;

use sdf_core::{BodyId, Code, Error, Layers, LevelId, Pose, PropId, Result, SectionId, Vec3};
use sdf_physics::{CastHit, Handle, Motion, Role, Space};

use super::objects::{Body, Fuse, Pressed, Section, StaticShape};
use super::probing;
use super::prop::Prop;
use super::sight::Sight;
use super::vacancies::Vacancies;
use crate::api::{Authority, Object, Probe, Reach, SavedProp, Settings, Touch};
use crate::collections::{HashedMap, PagedMap, digest};
use crate::prototype::Catalog;
use crate::structure::{Solve, Structure};

#[derive(Clone)]
pub(crate) struct Gameplay {
    pub(super) settings: Settings,
    pub(super) tick: u64,
    pub(super) catalog: Catalog,
    pub(super) space: Space<Object>,
    pub(super) props: HashedMap<PropId, Prop>,
    pub(super) bodies: HashedMap<BodyId, Body>,
    pub(super) level: HashedMap<LevelId, StaticShape>,
    /// One for each prop whose kind is a structure.
    pub(super) structures: HashedMap<PropId, Structure>,
    pub(super) sections: HashedMap<SectionId, Section>,
    /// Those of the sections that are chunks.
    pub(super) chunks: BTreeSet<SectionId>,
    /// The structures and fixed props that may have lost what held them, or never had it. The next step looks.
    pub(super) unchecked: BTreeSet<PropId>,
    /// The structures whose stress has changed since its last solve began.
    pub(super) disturbed: BTreeSet<PropId>,
    /// The solves that are under way, by the first member of each one's building.
    pub(super) solves: BTreeMap<PropId, Arc<Solve>>,
    /// For each thing that weighs on structures, which they are.
    pub(super) bearers: PagedMap<Object, Vec<PropId>>,
    /// Where each carried prop sits on its parent.
    pub(super) carried: BTreeMap<(BodyId, PropId), Pose>,
    /// What is held still, each with the unloaded things that it waits for.
    pub(super) waiting: HashedMap<Object, BTreeSet<Object>>,
    pub(super) vacancies: Vacancies,
    /// The states of props that are not in the world, and that they take when they are spawned.
    pub(super) absent: HashedMap<PropId, Arc<SavedProp>>,
    /// For each moving body, what it has run into and not yet left.
    pub(super) pressing: HashedMap<Object, Vec<Pressed>>,
    pub(super) fuses: HashedMap<PropId, Fuse>,
    /// The life that new props start in: past that of any despawned prop, so a reused id repeats no event id.
    pub(super) first_life: u32,
}

impl Gameplay {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            space: empty_space(&settings),
            settings,
            tick: 0,
            catalog: Catalog::default(),
            props: HashedMap::default(),
            bodies: HashedMap::default(),
            level: HashedMap::default(),
            structures: HashedMap::default(),
            sections: HashedMap::default(),
            chunks: BTreeSet::new(),
            unchecked: BTreeSet::new(),
            disturbed: BTreeSet::new(),
            solves: BTreeMap::new(),
            bearers: PagedMap::default(),
            carried: BTreeMap::new(),
            waiting: HashedMap::default(),
            vacancies: Vacancies::default(),
            absent: HashedMap::default(),
            pressing: HashedMap::default(),
            fuses: HashedMap::default(),
            first_life: 0,
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The tick that the next step simulates.
    pub(crate) fn tick(&self) -> u64 {
        self.tick
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub(crate) fn space(&self) -> &Space<Object> {
        &self.space
    }

    pub(crate) fn props(&self) -> &HashedMap<PropId, Prop> {
        &self.props
    }

    pub(crate) fn bodies(&self) -> &HashedMap<BodyId, Body> {
        &self.bodies
    }

    pub(crate) fn level(&self) -> &HashedMap<LevelId, StaticShape> {
        &self.level
    }

    pub(crate) fn structures(&self) -> &HashedMap<PropId, Structure> {
        &self.structures
    }

    pub(crate) fn sections(&self) -> &HashedMap<SectionId, Section> {
        &self.sections
    }

    pub(crate) fn chunks(&self) -> &BTreeSet<SectionId> {
        &self.chunks
    }

    /// How many more chunks a prop may have, if the one that they are `replacing` goes. Others make room in the world.
    pub(crate) fn room_for_chunks(&self, prop: PropId, replacing: Option<u32>) -> usize {
        let own = self.chunks.range(SectionId { prop, index: 0 }..=SectionId { prop, index: u32::MAX });
        let most = self.props[prop].prototype.profile().structure_settings.maximum_chunks;
        let others = own.filter(|chunk| Some(chunk.index) != replacing).count();
        (most.min(self.settings.maximum_chunks) as usize).saturating_sub(others)
    }

    pub(crate) fn is_chunk(&self, object: Object) -> bool {
        matches!(object, Object::Section(id) if self.chunks.contains(&id))
    }

    /// The structure of which the object is a part that stands.
    pub(crate) fn standing_structure(&self, object: Object) -> Option<PropId> {
        let Object::Section(id) = object else { return None };
        self.sections.get(id).filter(|section| !section.is_chunk()).map(|_| id.prop)
    }

    /// A prop that the host names, which may not be there.
    pub(crate) fn prop(&self, id: PropId) -> Result<&Prop> {
        self.props.get(id).ok_or_else(|| unknown(id))
    }

    /// A body that the host names, which may not be there.
    pub(crate) fn body(&self, id: BodyId) -> Result<&Body> {
        self.bodies.get(id).ok_or_else(|| unknown(id))
    }

    /// A level shape that the host names, which may not be there.
    pub(crate) fn static_shape(&self, id: LevelId) -> Result<&StaticShape> {
        self.level.get(id).ok_or_else(|| unknown(id))
    }

    pub(crate) fn sections_of(&self, prop: PropId) -> impl Iterator<Item = (SectionId, &Section)> {
        self.sections.range(SectionId { prop, index: 0 }..=SectionId { prop, index: u32::MAX })
    }

    /// The props that a body carries, each with where it sits on it.
    pub(crate) fn carried_by(&self, id: BodyId) -> Vec<(PropId, Pose)> {
        let carried = self.carried.range((id, PropId(0))..=(id, PropId(u64::MAX)));
        carried.map(|(&(_, prop), &offset)| (prop, offset)).collect()
    }

    pub(crate) fn absent(&self) -> &HashedMap<PropId, Arc<SavedProp>> {
        &self.absent
    }

    pub(crate) fn fuses(&self) -> &HashedMap<PropId, Fuse> {
        &self.fuses
    }

    /// Who answers for what an object does now.
    pub(crate) fn instigator_of(&self, object: Object) -> Option<u64> {
        if let Object::Body(id) = object {
            return Some(self.bodies.get(id)?.instigator.unwrap_or(id.0));
        }
        let blame = self.props.get(object.prop()?)?.blame?;
        (self.tick <= blame.until).then_some(blame.instigator)
    }

    /// What a moving body has run into and not yet left.
    pub(crate) fn pressed_by(&self, mover: Object) -> &[Pressed] {
        self.pressing.get(mover).map_or(&[], Vec::as_slice)
    }

    /// The physics body of a prop, a host body or a section, if it is solid now.
    pub(crate) fn handle(&self, object: Object) -> Option<Handle> {
        match object {
            Object::Prop(id) => self.props.get(id)?.handle,
            Object::Body(id) => Some(self.bodies.get(id)?.handle),
            Object::Section(id) => Some(self.sections.get(id)?.handle),
            Object::Level(_) | Object::Piece(_) => None,
        }
    }

    /// Whether the physics solver moves it now.
    pub(crate) fn simulates(&self, object: Object) -> bool {
        self.handle(object).is_some_and(|handle| self.space.is_dynamic(handle))
    }

    /// Whether anything of the prop can be struck.
    pub(crate) fn is_solid(&self, prop: PropId) -> bool {
        self.props[prop].handle.is_some() || self.sections_of(prop).next().is_some()
    }

    /// Whether it is kept still because something that it touched is unloaded.
    pub(crate) fn is_held(&self, object: Object) -> bool {
        self.waiting.contains(object)
    }

    pub(crate) fn is_pawn(&self, object: Object) -> bool {
        self.pawn_kg(object).is_some()
    }

    /// What a pawn weighs. `None` for anything else.
    pub(crate) fn pawn_kg(&self, object: Object) -> Option<f32> {
        let Object::Body(id) = object else { return None };
        if let Motion::Pawn(strength) = self.bodies.get(id)?.motion { Some(strength.kg) } else { None }
    }

    /// Whether the object is one of the prop's own fittings.
    pub(crate) fn is_fitting(&self, object: Object, prop: PropId) -> bool {
        matches!(object, Object::Body(id) if self.bodies[id].owner == Some(prop))
    }

    /// What a probe finds, nearest first.
    pub(crate) fn query(&self, probe: &Probe) -> Result<Vec<Touch>> {
        let touches = probing::touches(probe, &self.space, |_| true, |handle| self.shelters(handle))?;
        Ok(self.with_pieces(probe, touches))
    }

    /// The same as if nothing sheltered.
    pub(crate) fn query_unsheltered(&self, probe: &Probe) -> Result<Vec<Touch>> {
        Ok(self.with_pieces(probe, probing::touches(probe, &self.space, |_| true, |_| false)?))
    }

    /// An intact structure collides as its mesh, so the space cannot say which of its pieces a ray or a sweep meets.
    fn with_pieces(&self, probe: &Probe, mut touches: Vec<Touch>) -> Vec<Touch> {
        for touch in touches.iter_mut().filter(|_| !matches!(probe.reach, Reach::Blast(_))) {
            if let (None, Some(id)) = (touch.part, self.standing_structure(touch.object)) {
                let structure = &self.structures[id];
                touch.part = structure.graph.piece_at(&structure.local(&touch.point), |_| true);
            }
        }
        touches
    }

    /// Whether a body can shelter what is behind it. A pawn cannot, nor what it has picked up.
    pub(crate) fn shelters(&self, handle: Handle) -> bool {
        match self.space.tag(handle) {
            Object::Prop(id) => !self.props[id].picked_up,
            object => !self.is_pawn(object),
        }
    }

    /// Whether `point` on an object, or the object's middle, can be seen past all that `blocks`.
    pub(crate) fn is_in_sight(
        &self,
        sight: &Sight,
        object: Object,
        point: Vec3,
        blocks: impl Fn(Handle) -> bool,
    ) -> bool {
        let middle = self.handle(object).map_or(point, |handle| self.space.bounds(handle).centre());
        sight.sees(&self.space, object, [point, middle], blocks)
    }

    /// Where a line first meets a level shape that things on `layers` collide with, up to `beyond` metres past its end.
    pub(crate) fn level_along(
        &self,
        start: &Vec3,
        line: &Vec3,
        beyond: f32,
        layers: Layers,
    ) -> Option<CastHit> {
        let is_level = |object| matches!(object, Object::Level(_));
        probing::first_along(&self.space, start, line, beyond, layers, is_level)
    }

    pub(crate) fn hash(&self) -> u64 {
        let contents = self.part_hashes().map(|(_, hash)| hash);
        digest(&(self.settings.shared(), self.tick, self.first_life, contents))
    }

    /// Each with the name by which a report of a difference calls it.
    pub(crate) fn part_hashes(&self) -> [(&'static str, u64); 8] {
        // No `..`, so that a new field is either hashed or left out on purpose.
        let Self {
            props,
            bodies,
            level,
            pressing,
            waiting,
            absent,
            structures,
            sections,
            fuses,
            // These are hashed beside the parts.
            settings: _,
            tick: _,
            first_life: _,
            // These follow from the parts and their history, and show in them as soon as they matter.
            catalog: _,
            space: _,
            chunks: _,
            unchecked: _,
            disturbed: _,
            solves: _,
            bearers: _,
            carried: _,
            vacancies: _,
        } = self;
        [
            ("props", props.hash()),
            ("bodies", bodies.hash()),
            ("level", level.hash()),
            ("collisions", pressing.hash()),
            ("unloading", digest(&(waiting.hash(), absent.hash()))),
            ("structures", structures.hash()),
            ("chunks", sections.hash()),
            ("chains", fuses.hash()),
        ]
    }

    /// The names of the parts whose hashes differ from `theirs` in the bits of `mask`.
    pub(crate) fn differing_parts(&self, theirs: impl IntoIterator<Item = u64>, mask: u64) -> String {
        let mut names = Vec::new();
        for ((name, own), theirs) in self.part_hashes().into_iter().zip(theirs) {
            if (own ^ theirs) & mask != 0 {
                names.push(name);
            }
        }
        if names.is_empty() { "settings or tick".into() } else { names.join(", ") }
    }
}

pub(super) fn empty_space(settings: &Settings) -> Space<Object> {
    let role = if settings.authority == Authority::Client { Role::Replica } else { Role::Gameplay };
    Space::new(role, &settings.gravity, settings.step())
}

fn unknown(id: impl Display) -> Error {
    Error::new(Code::UnknownId, format!("there is no {id} in this world"))
}
