//! Structures are put up, joined to those that they touch, mended and taken down.

use std::collections::BTreeSet;
use std::sync::Arc;

use sdf_core::{Bounds, Pose, PropId, SectionId};

use super::anchors::anchors;
use super::gameplay::Gameplay;
use super::journal::Journal;
use super::physics_bodies::{add_section, remove_section};
use super::prop::Prop;
use super::supports::stop_awaiting;
use crate::api::Object;
use crate::prototype::Kind;
use crate::structure::{Edge, Footing, JOINT_GAP, Link, Side, Structure, Stub, moved};

/// A fixed prop this near to a thing is held by it, in metres. A sign stands a little off its wall.
pub(crate) const FIXING_REACH: f32 = 0.06;
/// A structure's hulls may stand this far out of its mesh, in metres.
const HULL_BULGE: f32 = 0.25;

/// Puts up a prop that has just been spawned, if it is a structure.
pub(super) fn erect(gameplay: &mut Gameplay, id: PropId, volumes: &[Bounds], journal: &mut Journal) {
    let prop = &gameplay.props[id];
    let Kind::Structure(graph) = &prop.prototype.kind else { return };
    let anchors = anchors(gameplay, prop, graph, volumes);
    let footing = Arc::new(Footing { anchors, volumes: volumes.to_vec(), stubs: Vec::new() });
    let structure = Structure::new(graph.clone(), prop.prototype.rules.clone(), prop.placed, footing);
    gameplay.structures.insert(id, structure);
    stand_up(gameplay, id, journal);
}

/// Takes away a prop's chunks, and makes it undamaged if it is a structure.
pub(super) fn mend(gameplay: &mut Gameplay, id: PropId, journal: &mut Journal) {
    remove_sections(gameplay, id, journal);
    let Some(structure) = gameplay.structures.get(id) else { return };
    // The level that it stood on may have gone.
    let is_undermined =
        structure.footing().anchors.keys().any(|&piece| !structure.holds(structure.anchor_of(piece)));
    let found = is_undermined
        .then(|| anchors(gameplay, &gameplay.props[id], &structure.graph, &structure.footing().volumes));
    gameplay.structures.edit(id, |structure| {
        structure.mend();
        if let Some(anchors) = found {
            structure.edit_footing(|footing| footing.anchors = anchors);
        }
    });
    stop_awaiting(gameplay, id);
    stand_up(gameplay, id, journal);
}

/// Gives an undamaged structure its one body, and its joints.
fn stand_up(gameplay: &mut Gameplay, id: PropId, journal: &mut Journal) {
    let structure = &gameplay.structures[id];
    let pieces = Vec::from_iter(structure.graph.pieces());
    let reach = structure.bounds().grown(JOINT_GAP);
    for other in structures_near(gameplay, &reach) {
        join(gameplay, id, other);
    }
    add_section(gameplay, SectionId { prop: id, index: 0 }, &pieces, None, journal);
    reconsider(gameplay, id);
}

/// The structures of which something stands in or near `bounds`.
fn structures_near(gameplay: &Gameplay, bounds: &Bounds) -> BTreeSet<PropId> {
    let (space, reach, mut found) = (&gameplay.space, bounds.grown(HULL_BULGE), BTreeSet::new());
    // The space's own boxes differ a little between a server and its clients.
    space.for_each_near(&reach.grown(HULL_BULGE), |body| {
        if let Some(id) = gameplay.standing_structure(space.tag(body))
            && space.shape(body).bounds(&gameplay.structures[id].pose).overlaps(&reach)
        {
            found.insert(id);
        }
    });
    found
}

/// The links that two structures would have, each as that one has it. They do not depend on which came first.
pub(super) fn links_between(gameplay: &Gameplay, ids: [PropId; 2]) -> Option<[Link; 2]> {
    let props = ids.map(|id| &gameplay.props[id]);
    if props.iter().any(|prop| prop.standalone) || !props[0].layers.meet(props[1].layers) {
        return None;
    }
    let geometries = props.map(|prop| prop.prototype.geometry_digest());
    // By geometry first, so that each repeat of a pair in a town finds it in the same cache.
    let own = usize::from((geometries[1], ids[1]) < (geometries[0], ids[0]));
    let sides = [side(props[own])?, side(props[1 - own])?];
    let mut joints = props[own].prototype.joints.between(sides[0], sides[1], geometries[1 - own]);
    joints.rotate_left(own);
    let [first, second] = joints;
    (!first.is_empty())
        .then(|| [Link { other: ids[1], joints: first }, Link { other: ids[0], joints: second }])
}

fn side(prop: &Prop) -> Option<Side<'_>> {
    let Kind::Structure(graph) = &prop.prototype.kind else { return None };
    Some(Side { asset: &prop.prototype.asset, graph, scale: prop.scale, pose: prop.placed })
}

fn join(gameplay: &mut Gameplay, id: PropId, other: PropId) {
    if id == other || gameplay.structures[id].links.iter().any(|link| link.other == other) {
        return;
    }
    let Some(links) = links_between(gameplay, [id, other]) else { return };
    for (own, link) in [id, other].into_iter().zip(links) {
        gameplay.structures.edit(own, |structure| {
            // A module that takes the place of one that was despawned makes good its loss.
            let is_replaced = |stub: &Stub| {
                !stub.bears && link.joints.iter().any(|joint| joint.edge.pieces[0] == stub.edge.pieces[0])
            };
            if structure.footing().stubs.iter().any(is_replaced) {
                structure.edit_footing(|footing| footing.stubs.retain(|stub| !is_replaced(stub)));
            }
            let place = structure.links.partition_point(|known| known.other < link.other);
            structure.links.insert(place, link);
        });
    }
    abandon_solve(gameplay, other);
}

/// Removes a prop's chunks, and its structure if it is one. Its neighbours keep a stub of each joint.
pub(super) fn take_down(gameplay: &mut Gameplay, id: PropId, unloaded: bool, journal: &mut Journal) {
    let rebuilt = journal.rebuilt.len();
    remove_sections(gameplay, id, journal);
    if unloaded {
        // Debris that hears of no change stays frozen.
        journal.rebuilt.truncate(rebuilt);
    }
    gameplay.unchecked.remove(&id);
    let Some(gone) = gameplay.structures.remove(id) else { return };
    abandon_solve(gameplay, id);
    gameplay.disturbed.remove(&id);
    for &Link { other, .. } in &gone.links {
        gameplay.structures.edit(other, |structure| {
            let link = structure.links.extract_if(.., |link| link.other == id).next();
            let joints = link.expect("both ends have a link").joints;
            let stubs = joints.iter().map(|joint| {
                let [own, theirs] = joint.edge.pieces;
                Stub {
                    other: id,
                    edge: Edge { pieces: [own; 2], ..joint.edge },
                    bears: unloaded && gone.grips(theirs),
                }
            });
            structure.edit_footing(|footing| footing.stubs.extend(stubs));
            if unloaded {
                structure.stress.forget_baseline();
            }
        });
        if unloaded {
            gameplay.note_waiting(Object::Prop(other), Object::Prop(id));
        } else {
            reconsider(gameplay, other);
        }
    }
    if !unloaded {
        let standing = Vec::from_iter(gone.graph.pieces().filter(|&piece| gone.stands(piece)));
        doubt_fixtures(gameplay, id, &standing, &gone.bounds());
    }
}

/// Takes from a structure what stood in for something that is now loaded again, and has it judged anew.
pub(super) fn drop_stubs(gameplay: &mut Gameplay, id: PropId, returned: Object) {
    let edit = |structure: &mut Structure| {
        structure.edit_footing(|footing| footing.stubs.retain(|stub| Object::Prop(stub.other) != returned));
        structure.stress.forget_baseline();
    };
    if gameplay.structures.edit(id, edit).is_some() {
        reconsider(gameplay, id);
    }
}

/// Anchors the structures that a new level shape, which fills `bounds`, has come to lie under.
pub(super) fn found_on_level(gameplay: &mut Gameplay, bounds: &Bounds) {
    for id in structures_near(gameplay, bounds) {
        let structure = &gameplay.structures[id];
        let mut found =
            anchors(gameplay, &gameplay.props[id], &structure.graph, &structure.footing().volumes);
        found.retain(|piece, _| !structure.footing().anchors.contains_key(piece));
        if !found.is_empty() {
            gameplay.structures.edit(id, |structure| {
                structure.edit_footing(|footing| footing.anchors.append(&mut found));
                structure.stress.forget_baseline();
            });
            reconsider(gameplay, id);
        }
    }
}

/// Whether it is a fixed prop beside a structure, whose fall would leave it to its other supports.
pub(super) fn may_be_fixed_to_a_building(gameplay: &Gameplay, object: Object) -> bool {
    let Object::Prop(id) = object else { return false };
    let prop = &gameplay.props[id];
    prop.handle.filter(|_| prop.is_fixture()).is_some_and(|body| {
        let bounds = gameplay.space.shape(body).bounds(&prop.state.pose);
        !structures_near(gameplay, &bounds.grown(FIXING_REACH)).is_empty()
    })
}

/// Has the next step look at the fixed props that these pieces of a structure, all within `bounds`, were holding.
pub(super) fn doubt_fixtures(gameplay: &mut Gameplay, id: PropId, pieces: &[u32], bounds: &Bounds) {
    let (space, structure) = (&gameplay.space, &gameplay.props[id]);
    let Kind::Structure(graph) = &structure.prototype.kind else { return };
    let mut doubtful = Vec::new();
    space.for_each_near(&bounds.grown(FIXING_REACH), |body| {
        let Object::Prop(fixture) = space.tag(body) else { return };
        if structure.standalone || !gameplay.props[fixture].is_fixture() {
            return;
        }
        let near = moved(&space.bounds(body), &structure.placed.inverse()).grown(FIXING_REACH);
        let holds = |&piece: &u32| {
            let part = || &structure.prototype.pieces[piece as usize];
            graph.boxes[piece as usize].overlaps(&near)
                && space.within(
                    body,
                    &part().shape,
                    &(structure.placed * Pose::from(part().centre)),
                    FIXING_REACH,
                )
        };
        doubtful.extend(pieces.iter().any(holds).then_some(fixture));
    });
    gameplay.unchecked.extend(doubtful);
}

fn remove_sections(gameplay: &mut Gameplay, id: PropId, journal: &mut Journal) {
    for section in Vec::from_iter(gameplay.sections_of(id).map(|(section, _)| section)) {
        remove_section(gameplay, section, journal);
    }
}

/// For a structure whose joints or anchors have changed.
fn reconsider(gameplay: &mut Gameplay, id: PropId) {
    abandon_solve(gameplay, id);
    gameplay.unchecked.insert(id);
    gameplay.disturbed.insert(id);
}

/// A solve is laid out for the building that it began with. Its members are solved anew.
fn abandon_solve(gameplay: &mut Gameplay, id: PropId) {
    for (_, solve) in gameplay.solves.extract_if(.., |_, solve| solve.members.contains(&id)) {
        gameplay.disturbed.extend(&solve.members);
    }
}
