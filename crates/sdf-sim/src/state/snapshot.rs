//! All of gameplay as plain data, for a peer that joins. Shapes are left out, and built again from the assets.
//!
//! Fields are sent by position, so any change to these structs needs a new `SIMULATION_VERSION`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::{
    AssetId, BodyId, Bounds, Code, Error, Layers, LevelId, Pose, PropId, Result, SectionId, Vec3,
};
use sdf_physics::{BodyState, Footwork, Handle, Motion, Packed, Shape};
use serde::{Deserialize, Serialize};

use super::buildings::links_between;
use super::fitting::is_sound;
use super::gameplay::{Gameplay, empty_space};
use super::joined_space::{build_space, unpack_space};
use super::objects::{Body, Fuse, Looseness, Pressed, Section, StaticShape};
use super::prop::{Prop, PropData};
use super::validate::{is_pose, is_valid};
use crate::api::{BodyKind, Object, SavedProp, ShapeDef};
use crate::collections::{HashedMap, PagedMap};
use crate::prototype::{Kind, Shard, build_shape};
use crate::structure::{Footing, PieceLocation, Solve, Stress, Structure};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PackedGameplay {
    pub(super) tick: u64,
    pub(super) first_life: u32,
    pub(super) props: Vec<(PropId, PackedProp)>,
    pub(super) bodies: Vec<(BodyId, PackedBody)>,
    pub(super) level: Vec<(LevelId, PackedStaticShape)>,
    pub(super) structures: Vec<(PropId, PackedStructure)>,
    pub(super) sections: Vec<(SectionId, PackedSection)>,
    pub(super) unchecked: BTreeSet<PropId>,
    pub(super) disturbed: BTreeSet<PropId>,
    pub(super) solves: BTreeMap<PropId, Arc<Solve>>,
    pub(super) carried: BTreeMap<(BodyId, PropId), Pose>,
    pub(super) waiting: Vec<(Object, BTreeSet<Object>)>,
    pub(super) vacancies: Vec<(Object, Bounds)>,
    pub(super) absent: Vec<Arc<SavedProp>>,
    pub(super) pressing: Vec<(Object, Vec<Pressed>)>,
    pub(super) fuses: Vec<(PropId, Fuse)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PackedProp {
    pub(super) data: PropData,
    pub(super) shards: Arc<[Arc<Shard>]>,
    pub(super) handle: Option<Handle>,
    pub(super) ordinals: Vec<u32>,
    pub(super) summit: f32,
    pub(super) placed_asset: Option<AssetId>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PackedBody {
    pub(super) def_digest: u64,
    pub(super) kind: BodyKind,
    pub(super) owner: Option<PropId>,
    pub(super) instigator: Option<u64>,
    pub(super) footwork: Footwork,
    pub(super) state: BodyState,
    pub(super) motion: Motion,
    pub(super) handle: Handle,
    pub(super) shape_def: Arc<ShapeDef>,
    /// These two are the space's, which a client is not sent.
    pub(super) layers: Layers,
    pub(super) is_fixed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PackedStaticShape {
    pub(super) def_digest: u64,
    pub(super) pose: Pose,
    pub(super) layers: Layers,
    pub(super) tiles: Vec<Handle>,
    /// Left out for a peer that adds the level itself.
    pub(super) shape_def: Option<Arc<ShapeDef>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PackedStructure {
    pub(super) history: u64,
    pub(super) next_section: u32,
    pub(super) standing: u32,
    pub(super) footing: Arc<Footing>,
    pub(super) integrity: Arc<Vec<f32>>,
    pub(super) locations: Arc<Vec<PieceLocation>>,
    pub(super) stress: Stress,
    /// The joints with these are found again.
    pub(super) links: Vec<PropId>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PackedSection {
    pub(super) looseness: Option<Looseness>,
    pub(super) state: BodyState,
    pub(super) pieces: Arc<[u32]>,
    pub(super) centre: Vec3,
    pub(super) motion: Motion,
    pub(super) handle: Handle,
}

impl PackedGameplay {
    /// Unless it is packed `with_level`, the peer must have the level's shapes already.
    pub(crate) fn pack(gameplay: &Gameplay, with_level: bool) -> Self {
        // No `..` in these patterns, so that a new field cannot be forgotten.
        let Gameplay {
            settings: _,
            catalog: _,
            tick,
            first_life,
            space,
            props,
            bodies,
            level,
            structures,
            sections,
            unchecked,
            disturbed,
            solves,
            // These two are indices of the rest.
            chunks: _,
            bearers: _,
            carried,
            waiting,
            vacancies,
            absent,
            pressing,
            fuses,
        } = gameplay;
        Self {
            tick: *tick,
            first_life: *first_life,
            props: listed(
                props,
                |Prop {
                     data,
                     shards,
                     handle,
                     ordinals,
                     summit,
                     placed_asset,
                     prototype: _,
                     replacement: _,
                 }| PackedProp { data, shards, handle, ordinals, summit, placed_asset },
            ),
            bodies: listed(
                bodies,
                |Body { def_digest, kind, owner, instigator, footwork, state, motion, handle, shape_def }| {
                    PackedBody {
                        def_digest,
                        kind,
                        owner,
                        instigator,
                        footwork,
                        state,
                        motion,
                        handle,
                        shape_def,
                        layers: space.layers(handle),
                        is_fixed: space.is_fixed(handle),
                    }
                },
            ),
            level: listed(level, |StaticShape { def_digest, pose, layers, tiles, shape_def, shape: _ }| {
                let shape_def = with_level.then_some(shape_def);
                PackedStaticShape { def_digest, pose, layers, tiles, shape_def }
            }),
            structures: listed(structures, |structure| {
                let (footing, links) = (structure.footing().clone(), &structure.links);
                let links = links.iter().map(|link| link.other).collect();
                let Structure { history, next_section, standing, integrity, locations, stress, .. } =
                    structure;
                PackedStructure {
                    history,
                    next_section,
                    standing,
                    footing,
                    integrity,
                    locations,
                    stress,
                    links,
                }
            }),
            sections: listed(sections, |Section { looseness, state, pieces, centre, motion, handle }| {
                PackedSection { looseness, state, pieces, centre, motion, handle }
            }),
            unchecked: unchecked.clone(),
            disturbed: disturbed.clone(),
            solves: solves.clone(),
            carried: carried.clone(),
            waiting: listed(waiting, |supports| supports),
            vacancies: vacancies.iter().collect(),
            absent: absent.iter().map(|(_, saved)| saved.clone()).collect(),
            pressing: listed(pressing, |others| others),
            fuses: listed(fuses, |fuse| fuse),
        }
    }

    /// What `own` becomes by joining. It keeps its settings and assets, and takes the shapes that are left out from `level`.
    ///
    /// A peer needs the `space`, and a client builds its own. An asset or a level shape that `own` lacks is an error of
    /// [`Code::UnknownId`]. Any other means bad bytes.
    pub(crate) fn unpack(self, own: &Gameplay, level: &Gameplay, space: Option<&Packed>) -> Result<Gameplay> {
        // Each field is named here too. The maps and the space are filled below.
        let mut joined = Gameplay {
            settings: own.settings.clone(),
            tick: self.tick,
            first_life: self.first_life,
            catalog: own.catalog.unused(),
            space: empty_space(&own.settings),
            props: HashedMap::default(),
            bodies: HashedMap::default(),
            level: HashedMap::default(),
            structures: HashedMap::default(),
            sections: HashedMap::default(),
            chunks: BTreeSet::new(),
            unchecked: self.unchecked,
            disturbed: self.disturbed,
            solves: self.solves,
            bearers: PagedMap::default(),
            carried: self.carried,
            waiting: self.waiting.into_iter().collect(),
            vacancies: self.vacancies.into_iter().collect(),
            absent: self.absent.into_iter().map(|saved| (saved.id, saved)).collect(),
            pressing: self.pressing.into_iter().collect(),
            fuses: self.fuses.into_iter().collect(),
        };
        for (id, PackedProp { data, shards, handle, ordinals, summit, placed_asset }) in self.props {
            // A prototype that this world has built already need not be built again.
            let prototype = match own.catalog.held(data.asset, &data.scale) {
                Some(built) => built,
                None => joined.catalog.prototype(data.asset, &data.scale)?,
            };
            let replacement =
                data.broken_into.map(|asset| joined.catalog.prototype(asset, &data.scale)).transpose()?;
            joined.catalog.hold(&prototype);
            joined.props.insert(
                id,
                Prop { data, shards, prototype, replacement, handle, ordinals, summit, placed_asset },
            );
        }
        for (id, PackedStaticShape { def_digest, pose, layers, tiles, shape_def }) in self.level {
            let (shape, shape_def) = level_shape(level, id, def_digest, shape_def)?;
            joined.level.insert(id, StaticShape { def_digest, pose, layers, shape, tiles, shape_def });
        }
        let mut solidity = BTreeMap::new();
        for (id, packed) in self.bodies {
            let PackedBody {
                def_digest,
                kind,
                owner,
                instigator,
                footwork,
                state,
                motion,
                handle,
                shape_def,
                layers,
                is_fixed,
            } = packed;
            solidity.insert(id, (layers, is_fixed));
            joined.bodies.insert(
                id,
                Body { def_digest, kind, owner, instigator, footwork, state, motion, handle, shape_def },
            );
        }
        unpack_structures(&mut joined, self.structures).ok_or_else(invalid)?;
        for (id, PackedSection { looseness, state, pieces, centre, motion, handle }) in self.sections {
            joined.chunks.extend(looseness.map(|_| id));
            joined.sections.insert(id, Section { looseness, state, pieces, centre, motion, handle });
        }
        // Before the space, whose shapes are built on trust from the pieces named here.
        let can_return =
            |(id, saved): (PropId, &Arc<SavedProp>)| !joined.props.contains(id) && is_sound(saved);
        if !is_valid(&joined) || !joined.absent.iter().all(can_return) {
            return Err(invalid());
        }
        match space {
            Some(space) => joined.space = unpack_space(&joined, space).ok_or_else(invalid)?,
            None => build_space(&mut joined, &solidity).ok_or_else(invalid)?,
        }
        Ok(joined)
    }
}

pub(super) fn invalid() -> Error {
    Error::new(Code::Stored, "play could not have reached this state")
}

fn listed<K: Copy + Ord + Serialize, V: Clone + Serialize, P>(
    map: &HashedMap<K, V>,
    pack: impl Fn(V) -> P,
) -> Vec<(K, P)> {
    map.iter().map(|(key, value)| (key, pack(value.clone()))).collect()
}

/// `None` unless each is of a prop that is a structure, and both ends of each link have it.
fn unpack_structures(joined: &mut Gameplay, structures: Vec<(PropId, PackedStructure)>) -> Option<()> {
    let pairs = structures.iter().flat_map(|(id, packed)| packed.links.iter().map(|other| [*id, *other]));
    let pairs = BTreeSet::from_iter(pairs);
    for (id, packed) in structures {
        let PackedStructure { history, next_section, standing, footing, integrity, locations, stress, links } =
            packed;
        let prop = joined.props.get(id)?;
        let Kind::Structure(graph) = &prop.prototype.kind else { return None };
        let mut own = Structure::new(graph.clone(), prop.prototype.rules.clone(), prop.placed, footing);
        (own.history, own.next_section, own.standing) = (history, next_section, standing);
        (own.integrity, own.locations, own.stress) = (integrity, locations, stress);
        for other in BTreeSet::from_iter(links) {
            let is_placed = |id| joined.props.get(id).is_some_and(|prop| is_pose(&prop.placed));
            if other == id || !pairs.contains(&[other, id]) || !is_placed(id) || !is_placed(other) {
                return None;
            }
            let [link, _] = links_between(joined, [id, other])?;
            own.links.push(link);
        }
        for &object in own.stress.burdens.keys() {
            let mut bearers = joined.bearers.remove(object).unwrap_or_default();
            bearers.push(id);
            joined.bearers.insert(object, bearers);
        }
        if joined.structures.contains(id) {
            return None;
        }
        joined.structures.insert(id, own);
    }
    Some(())
}

/// The world's `own` shape if it is the same one, and else the one that was `sent`.
fn level_shape(
    own: &Gameplay,
    id: LevelId,
    def_digest: u64,
    sent: Option<Arc<ShapeDef>>,
) -> Result<(Shape, Arc<ShapeDef>)> {
    match (own.level.get(id), sent) {
        (Some(own), _) if own.def_digest == def_digest => Ok((own.shape.clone(), own.shape_def.clone())),
        (_, Some(def)) => Ok((build_shape(&def)?, def)),
        (_, None) => {
            let message = format!(
                "the snapshot leaves out {id}; add it to this world first, exactly as the sender did"
            );
            Err(Error::new(Code::UnknownId, message))
        }
    }
}
