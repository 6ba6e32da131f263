//! All of gameplay as plain data, for a peer that joins. Shapes are left out, and built again from the assets.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::{BodyId, Code, Error, Layers, LevelId, Pose, PropId, Result, SectionId, Vec3};
use sdf_physics::{BodyState, Handle, Motion, Packed, Shape, Omitted, Space};
use serde::{Deserialize, Serialize};

use super::prop::Facts;
use super::{Body, Gameplay, Prop, Scenery, Section};
use crate::ledger::Ledger;
use crate::shard::Shard;
use crate::structure::{Footing, Place, Stress, Structure};
use crate::{BodyKind, Object, ShapeDef};

#[derive(Serialize, Deserialize)]
pub(crate) struct PackedGameplay {
    tick: u64,
    first_life: u32,
    props: Vec<(PropId, PackedProp)>,
    bodies: Vec<(BodyId, PackedBody)>,
    level: Vec<(LevelId, PackedScenery)>,
    structures: Vec<(PropId, PackedStructure)>,
    sections: Vec<(SectionId, PackedSection)>,
    solving: BTreeSet<PropId>,
    carried: BTreeMap<(BodyId, PropId), Pose>,
    waiting: Vec<(Object, BTreeSet<Object>)>,
    pressing: Vec<(Object, Vec<PropId>)>,
    space: Packed,
}

#[derive(Serialize, Deserialize)]
struct PackedProp(Facts, Arc<[Arc<Shard>]>, Option<Handle>, Vec<u32>);

#[derive(Serialize, Deserialize)]
struct PackedBody(u64, BodyKind, Option<PropId>, BodyState, Motion, Handle, Arc<ShapeDef>);

#[derive(Serialize, Deserialize)]
struct PackedScenery(u64, Pose, Layers, Vec<Handle>, Option<Arc<ShapeDef>>);

#[derive(Serialize, Deserialize)]
struct PackedStructure(u64, u32, u32, Arc<Footing>, Arc<Vec<f32>>, Arc<Vec<Place>>, Arc<Stress>);

#[derive(Serialize, Deserialize)]
struct PackedSection(Section, Arc<[u32]>, Vec3, Motion, Handle);

fn listed<K: Copy + Ord + Serialize, V: Clone + Serialize, P>(
    ledger: &Ledger<K, V>,
    pack: impl Fn(V) -> P,
) -> Vec<(K, P)> {
    ledger.range(..).map(|(key, value)| (key, pack(value.clone()))).collect()
}

impl Gameplay {
    /// Without `level`, the peer must have the level's shapes already.
    pub(crate) fn pack(&self, level: bool) -> PackedGameplay {
        // No `..` in these patterns, so that a new field cannot be forgotten.
        let Self {
            settings: _,
            catalog: _,
            tick,
            first_life,
            space,
            props,
            bodies,
            level: scenery,
            structures,
            sections,
            solving,
            carried,
            waiting,
            pressing,
        } = self;
        PackedGameplay {
            tick: *tick,
            first_life: *first_life,
            props: listed(props, |Prop { facts, shards, handle, ordinals, form: _, other_form: _ }| {
                PackedProp(facts, shards, handle, ordinals)
            }),
            bodies: listed(bodies, |Body { def_digest, kind, owner, state, motion, handle, shape_def }| {
                PackedBody(def_digest, kind, owner, state, motion, handle, shape_def)
            }),
            level: listed(scenery, |Scenery { def_digest, pose, layers, tiles, shape_def, shape: _ }| {
                PackedScenery(def_digest, pose, layers, tiles, level.then_some(shape_def))
            }),
            structures: listed(structures, |structure| {
                let Structure {
                    history,
                    next_section,
                    standing,
                    footing,
                    integrity,
                    places,
                    stress,
                    graph: _,
                } = structure;
                PackedStructure(history, next_section, standing, footing, integrity, places, stress)
            }),
            sections: listed(sections, |section| {
                let Section { pieces, centre, motion, handle, fall: _, state: _ } = section.clone();
                PackedSection(section, pieces, centre, motion, handle)
            }),
            solving: solving.clone(),
            carried: carried.clone(),
            waiting: listed(waiting, |supports| supports),
            pressing: listed(pressing, |props| props),
            space: space.pack(),
        }
    }

    /// What this world becomes by joining. It keeps its settings and assets. `None` if the parts are not sound.
    pub(crate) fn unpack(&self, packed: PackedGameplay) -> Result<Option<Self>> {
        let mut joined = Self {
            tick: packed.tick,
            first_life: packed.first_life,
            catalog: self.catalog.unused(),
            solving: packed.solving,
            carried: packed.carried,
            waiting: packed.waiting.into_iter().collect(),
            pressing: packed.pressing.into_iter().collect(),
            ..Self::new(self.settings.clone())
        };
        for (id, PackedProp(facts, shards, handle, ordinals)) in packed.props {
            let known = self.catalog.held(facts.asset, &facts.scale);
            let form = known.map_or_else(|| joined.catalog.form(facts.asset, &facts.scale), Ok)?;
            let other_form =
                facts.broken_into.map(|asset| joined.catalog.form(asset, &facts.scale)).transpose()?;
            joined.catalog.hold(&form);
            joined.props.insert(id, Prop { facts, shards, form, other_form, handle, ordinals });
        }
        for (id, PackedScenery(def_digest, pose, layers, tiles, shape_def)) in packed.level {
            let (shape, shape_def) = self.level_shape(id, def_digest, shape_def)?;
            joined.level.insert(id, Scenery { def_digest, pose, layers, shape, tiles, shape_def });
        }
        for (id, PackedBody(def_digest, kind, owner, state, motion, handle, shape_def)) in packed.bodies {
            joined.bodies.insert(id, Body { def_digest, kind, owner, state, motion, handle, shape_def });
        }
        for (id, PackedStructure(history, next_section, standing, footing, integrity, places, stress)) in
            packed.structures
        {
            let Some(graph) = joined.props.get(id).and_then(|prop| prop.form.graph.clone()) else {
                return Ok(None);
            };
            joined.structures.insert(
                id,
                Structure { history, next_section, standing, graph, footing, integrity, places, stress },
            );
        }
        for (id, PackedSection(section, pieces, centre, motion, handle)) in packed.sections {
            joined.sections.insert(id, Section { pieces, centre, motion, handle, ..section });
        }
        let space = joined.is_valid().then(|| joined.unpack_space(&packed.space)).flatten();
        Ok(space.map(|space| Self { space, ..joined }))
    }

    fn level_shape(
        &self,
        id: LevelId,
        def_digest: u64,
        sent: Option<Arc<ShapeDef>>,
    ) -> Result<(Shape, Arc<ShapeDef>)> {
        match (self.level.get(id).filter(|own| own.def_digest == def_digest), sent) {
            (Some(own), _) => Ok((own.shape.clone(), own.shape_def.clone())),
            (None, Some(def)) => Ok((def.build()?, def)),
            (None, None) => Err(Error::new(
                Code::UnknownId,
                format!(
                    "the snapshot leaves out {id}; add it to this world first, exactly as the sender did"
                ),
            )),
        }
    }

    /// This world's own space, which is still empty, filled.
    fn unpack_space(&self, packed: &Packed) -> Option<Space<Object>> {
        let solid = |tag, handle, state, shape: Option<Shape>| {
            Some(Omitted { tag, handles: std::slice::from_ref(handle), shape: shape?, state, scenery: false })
        };
        let level = self.level.range(..).map(|(id, scenery)| {
            Some(Omitted {
                tag: Object::Level(id),
                handles: &scenery.tiles,
                shape: scenery.shape.clone(),
                state: BodyState::at(scenery.pose),
                scenery: true,
            })
        });
        let props = self.props.range(..).filter_map(|(id, prop)| {
            Some(solid(Object::Prop(id), prop.handle.as_ref()?, prop.state, prop.shape()))
        });
        let bodies = self
            .bodies
            .range(..)
            .map(|(id, body)| solid(Object::Body(id), &body.handle, body.state, body.shape_def.build().ok()));
        let sections = self.sections.range(..).map(|(id, section)| {
            solid(
                Object::Section(id),
                &section.handle,
                section.state,
                self.props.get(id.prop)?.form.shape_of(&section.pieces),
            )
        });
        let solids = level.chain(props).chain(bodies).chain(sections).collect::<Option<Vec<_>>>()?;
        let space = self.space.clone().unpack(packed, solids)?;
        self.sections
            .range(..)
            .all(|(_, section)| section.fall.is_some() || space.is_fixed(section.handle))
            .then_some(space)
    }
}
