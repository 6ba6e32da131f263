//! Gameplay as a client needs it, less what that client has placed for itself.
//!
//! Both ends put their props in groups, and take a digest of each group as it was placed. Of a group whose digest the
//! client has too, only the bytes in which a prop differs from that are sent.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::{AssetId, LevelId, PropId, Result};
use sdf_physics::Handle;
use serde::{Deserialize, Serialize};

use super::gameplay::Gameplay;
use super::prop::Prop;
use super::snapshot::{PackedGameplay, PackedProp, invalid};
use crate::api::{Object, ShapeDef};
use crate::collections::{digest, encode};
use crate::structure::Stress;

/// A group has this many props on average. Each costs the client eight bytes, and one prop that only one end has makes
/// the server send its whole group.
const PROPS_PER_GROUP: u64 = 16;

/// A client's level and props before it joins.
#[derive(Clone)]
pub(crate) struct Placement {
    gameplay: Gameplay,
    groups: Arc<[Group]>,
}

/// Some props that follow each other, or one level shape.
struct Group {
    digest: u64,
    members: Vec<Object>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Image {
    /// For each of the client's groups, whether the server has it too.
    shared: Vec<bool>,
    /// By their places among the props of those, the bytes of the ones that differ, XOR those that they were placed with.
    patches: BTreeMap<u32, Vec<u8>>,
    /// All else, and the structures of those props that are damaged.
    rest: PackedGameplay,
}

impl Placement {
    pub(crate) fn new(gameplay: &Gameplay) -> Self {
        // A prop's first state can be worked out again, but not a structure's.
        let is_as_placed =
            |member: &Object| member.prop().is_none_or(|id| !is_damaged_structure(gameplay, id));
        let groups = groups(gameplay).into_iter().filter(|group| group.members.iter().all(is_as_placed));
        Self { gameplay: gameplay.clone(), groups: groups.collect() }
    }

    /// The shape that the client placed under that id.
    pub(crate) fn level_shape(&self, id: LevelId) -> Option<&ShapeDef> {
        self.gameplay.level.get(id).map(|fixed| &*fixed.shape_def)
    }

    /// The digest that a client has if it has placed this shape of the level as `gameplay` has it.
    pub(crate) fn digest_of(gameplay: &Gameplay, id: LevelId) -> u64 {
        digest(&(id, &gameplay.level[id]))
    }

    /// What the client tells its server.
    pub(crate) fn digests(&self) -> impl Iterator<Item = u64> {
        self.groups.iter().map(|group| group.digest)
    }
}

impl Image {
    /// For a client whose [`Placement`] has these digests.
    pub(crate) fn new(gameplay: &Gameplay, digests: &[u64]) -> Self {
        let own = if digests.is_empty() { Vec::new() } else { groups(gameplay) };
        let mut own = BTreeMap::from_iter(own.into_iter().map(|group| (group.digest, group.members)));
        let (mut shared, mut members) = (Vec::new(), Vec::new());
        for digest in digests {
            let group = own.remove(digest);
            shared.push(group.is_some());
            members.extend(group.into_iter().flatten());
        }
        let patch = |(place, id): (u32, PropId)| {
            let (now, placed) = (encode(&pack(&gameplay.props[id])), placed_bytes(gameplay, id));
            (now != placed).then(|| (place, xor(&now, &placed)))
        };
        let patches =
            (0..).zip(members.iter().filter_map(|member| member.prop())).filter_map(patch).collect();

        let (mut rest, members) = (pack_for_client(gameplay), BTreeSet::from_iter(members));
        let is_known = |id: PropId| {
            members.contains(&Object::Prop(id))
                && gameplay.structures.contains(id)
                && !is_damaged_structure(gameplay, id)
        };
        rest.level.retain(|(id, _)| !members.contains(&Object::Level(*id)));
        rest.props.retain(|(id, _)| !members.contains(&Object::Prop(*id)));
        rest.structures.retain(|(id, _)| !is_known(*id));
        rest.sections.retain(|(id, _)| !is_known(id.prop));
        Self { shared, patches, rest }
    }

    pub(crate) fn tick(&self) -> u64 {
        self.rest.tick
    }

    /// Puts back what was left out. `None` if it was not made for that placement.
    pub(crate) fn complete(&mut self, placement: &Placement) -> Option<()> {
        let (own, rest) = (&placement.gameplay, &mut self.rest);
        let groups =
            placement.groups.iter().zip(std::mem::take(&mut self.shared)).filter(|(_, shared)| *shared);
        let members = Vec::from_iter(groups.flat_map(|(group, _)| &group.members).copied());
        for (place, id) in (0..).zip(members.iter().filter_map(|member| member.prop())) {
            let placed = placed_bytes(own, id);
            let bytes = self.patches.remove(&place).map(|patch| xor(&patch, &placed)).unwrap_or(placed);
            rest.props.push((id, postcard::from_bytes(&bytes).ok()?));
        }

        let (placed, members) = (PackedGameplay::pack(own, false), BTreeSet::from_iter(members));
        let damaged = BTreeSet::from_iter(rest.structures.iter().map(|(id, _)| *id));
        let is_known = |id: PropId| {
            members.contains(&Object::Prop(id)) && own.structures.contains(id) && !damaged.contains(&id)
        };
        rest.level.extend(placed.level.into_iter().filter(|(id, _)| members.contains(&Object::Level(*id))));
        rest.structures.extend(placed.structures.into_iter().filter(|(id, _)| is_known(*id)));
        rest.sections.extend(placed.sections.into_iter().filter(|(id, _)| is_known(id.prop)));
        Some(())
    }

    /// The assets that a client needs for it, once it is complete.
    pub(crate) fn assets(&self) -> BTreeSet<AssetId> {
        self.rest
            .props
            .iter()
            .flat_map(|(_, prop)| [Some(prop.data.asset), prop.data.broken_into])
            .flatten()
            .collect()
    }

    /// What the client `own` becomes. An image that was made for a placement must have been completed from it.
    pub(crate) fn unpack(self, own: &Gameplay, placement: Option<&Placement>) -> Result<Gameplay> {
        if !self.patches.is_empty() {
            return Err(invalid());
        }
        self.rest.unpack(own, placement.map_or(own, |placement| &placement.gameplay), None)
    }
}

/// A group ends after a prop whose id has a certain digest, so a prop more or less leaves the other groups as they are.
fn groups(gameplay: &Gameplay) -> Vec<Group> {
    let shapes = gameplay.level.iter().map(|(id, _)| Group {
        digest: Placement::digest_of(gameplay, id),
        members: vec![Object::Level(id)],
    });
    let mut groups = Vec::from_iter(shapes);
    let ids = Vec::from_iter(gameplay.props.iter().map(|(id, _)| id));
    for run in ids.split_inclusive(|id| digest(id).is_multiple_of(PROPS_PER_GROUP)) {
        let describe = |&id: &PropId| {
            let joints = gameplay.structures.get(id).map(|structure| (structure.footing(), &structure.links));
            digest(&(id, placed_bytes(gameplay, id), joints))
        };
        let digest = digest(&Vec::from_iter(run.iter().map(describe)));
        groups.push(Group { digest, members: run.iter().copied().map(Object::Prop).collect() });
    }
    groups
}

fn is_damaged_structure(gameplay: &Gameplay, id: PropId) -> bool {
    gameplay.structures.get(id).is_some_and(|structure| structure.history != 0)
}

fn placed_bytes(gameplay: &Gameplay, id: PropId) -> Vec<u8> {
    encode(&pack(&gameplay.props[id].as_placed(&gameplay.space.up())))
}

/// As long as `bytes`. It undoes itself.
fn xor(bytes: &[u8], with: &[u8]) -> Vec<u8> {
    bytes.iter().zip(with.iter().chain(std::iter::repeat(&0))).map(|(a, b)| a ^ b).collect()
}

fn pack(prop: &Prop) -> PackedProp {
    let (data, shards, ordinals) = (prop.data.clone(), prop.shards.clone(), prop.ordinals.clone());
    PackedProp { data, shards, ordinals, handle: None, summit: 0.0, placed_asset: prop.placed_asset }
}

/// Without what only rules and the solver read.
fn pack_for_client(gameplay: &Gameplay) -> PackedGameplay {
    let mut packed = PackedGameplay::pack(gameplay, true);
    (packed.unchecked, packed.disturbed, packed.solves) = Default::default();
    for (_, prop) in &mut packed.props {
        (prop.handle, prop.summit) = (None, 0.0);
    }
    for (_, structure) in &mut packed.structures {
        structure.stress = Stress::default();
    }
    for (_, section) in &mut packed.sections {
        section.handle = Handle::default();
    }
    packed
}
