//! Rapier's narrow phase: its contacts, and the order in which it solves them.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::arena::Id;
use super::bodies::Sets;
use super::graph::Graph;
use super::numbers::{Finite, Length, Modest, NONE, Normal, Nothing, Point, Pose, Speed, Unused, Vector};

/// Pairs of one colour share no body, and are solved at once. Those that have none go in one more list, one by one.
const COLOURS: u8 = 128;
const UNCOLOURED: u8 = u8::MAX;
/// A last list is for joints' bodies.
const LISTS: usize = COLOURS as usize + 2;
/// A manifold's place in those has its list above this many bits.
const PLACE_BITS: u32 = 22;
/// A pair's hint has this bit if it has a dynamic body that is awake, and below it how many manifolds there are to solve.
const AWAKE: u16 = 1 << 15;
const MAX_SOLVED_POINTS: usize = 4;
/// The bit of a solved point's index that marks it as new.
const NEW_POINT: u32 = 1 << 31;

#[derive(Deserialize)]
pub(super) struct NarrowPhase {
    graph: Graph<Pair>,
    _sensors: [Unused; 2],
    /// By the index of a collider: its generation, and its node in that graph and in that of sensors.
    nodes: Vec<(u32, u32, Nothing)>,
    /// By the index of a body, the colours that it has.
    colours: Vec<u128>,
    hints: Vec<u16>,
    /// By colour, each as an edge and one of its manifolds.
    lists: Vec<Vec<[u32; 2]>>,
    /// If not, the next step makes them anew.
    are_lists_kept: bool,
    /// That of the bodies that were awake when they were made.
    epoch: u32,
    _joints_epoch: Unused,
    _force_events: Unused,
    force_places: Vec<Nothing>,
    _force_flagged: Vec<u32>,
    _is_force_list_kept: bool,
}

#[derive(Deserialize)]
pub(super) struct Pair {
    pub(super) colliders: [Id; 2],
    _events_and_is_soft: [Unused; 2],
    manifolds: Vec<Manifold>,
    _clusters: Unused,
    colour: u8,
    coloured_bodies: [u32; 2],
    workspace: Option<Workspace>,
    _recycling: Unused,
}

#[derive(Deserialize)]
struct Manifold {
    points: Vec<ContactPoint>,
    _normals: [Normal; 2],
    _parts: [u32; 2],
    _poses_of_parts: Option<[Option<Pose>; 2]>,
    bodies: [Option<Id>; 2],
    /// 1 if it is solved at all.
    flags: u32,
    colour: u8,
    /// The places of its bodies among those that are awake.
    solved_bodies: [u32; 2],
    place: u32,
    _normal: Normal,
    solved_points: Vec<SolvedPoint>,
    dominance: i16,
    _user_data: u32,
    _friction_and_bounce: [Modest; 2],
}

#[derive(Deserialize)]
struct ContactPoint {
    _on_each: [Point; 2],
    _gap: Length,
    _features: [u32; 2],
    _impulses: [Finite; 7],
    _friction: Vector,
    _arms: [Point; 2],
}

#[derive(Deserialize)]
struct SolvedPoint {
    _anchors: [Point; 2],
    _gap: Length,
    _surface_velocity: [Speed; 3],
    index: u32,
    _padding: f32,
}

/// What Parry remembers of which parts of two shapes have which manifold. It has more kinds than this crate's shapes use.
#[derive(Deserialize)]
enum Workspace {
    Triangles { near: Vec<u32>, _reach: [f32; 6], _old: Unused },
    HeightField(Never),
    HeightFieldAndParts(Never),
    PartsAndParts(bool, Vec<([u32; 2], PartManifold)>),
    Parts(bool, Vec<(u32, PartManifold)>),
}

#[derive(Deserialize)]
enum Never {}

#[derive(Deserialize)]
struct PartManifold {
    index: u64,
    /// It flips at each step.
    stamp: bool,
}

impl NarrowPhase {
    pub(super) fn pairs(&self) -> impl ExactSizeIterator<Item = &Pair> {
        self.graph.edges.iter().map(|edge| &edge.pair)
    }

    pub(super) fn is_sound(&self, sets: &Sets) -> bool {
        let listed = (0..).zip(&self.nodes).filter(|(_, (generation, ..))| *generation != NONE);
        let has_its_node = |(index, &(generation, node, _)): (u32, &(u32, u32, Nothing))| {
            let id = Id { index, generation };
            sets.knows(id) && self.graph.nodes.get(node as usize).is_some_and(|node| node.collider == id)
        };
        let mut colours = BTreeSet::new();
        listed.clone().count() == self.graph.nodes.len()
            && listed.clone().all(has_its_node)
            && self.graph.is_sound(|pair| pair.colliders)
            && [self.hints.len(), self.force_places.len()] == [self.graph.edges.len(); 2]
            && self.pairs().all(|pair| pair.is_sound(sets) && self.has_own_colour(pair, sets, &mut colours))
            && (self.lists.len() == LISTS || (self.lists.is_empty() && !self.are_lists_kept))
            && (!self.are_lists_kept || self.do_lists_and_manifolds_agree())
    }

    /// Whether no other pair of its bodies has `taken` its colour, and they know that this one has.
    fn has_own_colour(&self, pair: &Pair, sets: &Sets, taken: &mut BTreeSet<(u32, u8)>) -> bool {
        if pair.colour >= COLOURS {
            return [COLOURS, UNCOLOURED].contains(&pair.colour);
        }
        let Some(parents) = sets.parents(pair.colliders) else { return true };
        let bodies = parents.iter().flatten().map(|body| body.index);
        bodies.clone().eq(pair.coloured_bodies.into_iter().filter(|&body| body != NONE))
            && bodies.into_iter().all(|body| {
                self.colours.get(body as usize).is_some_and(|own| own >> pair.colour & 1 == 1)
                    && taken.insert((body, pair.colour))
            })
    }

    fn do_lists_and_manifolds_agree(&self) -> bool {
        let placed = Vec::from_iter(self.manifolds().filter(|(_, _, manifold)| manifold.place != NONE));
        let is_there = |(address, _, manifold): &([u32; 2], &Pair, &Manifold)| {
            let list = self.lists[..=usize::from(COLOURS)].get((manifold.place >> PLACE_BITS) as usize);
            list.and_then(|list| list.get((manifold.place & ((1 << PLACE_BITS) - 1)) as usize))
                == Some(address)
        };
        placed.len() == self.lists.iter().map(Vec::len).sum::<usize>() && placed.iter().all(is_there)
    }

    /// Each with its edge and its place among that one's.
    fn manifolds(&self) -> impl Iterator<Item = ([u32; 2], &Pair, &Manifold)> {
        (0..).zip(self.pairs()).flat_map(|(edge, pair)| {
            (0..).zip(&pair.manifolds).map(move |(place, own)| ([edge, place], pair, own))
        })
    }

    /// Whether the lists, if they are kept from this `epoch`, are as Rapier would make them.
    ///
    /// `awake` gives a body's place among those that are, and whether it is dynamic.
    pub(super) fn are_lists_true(&self, epoch: u32, awake: impl Fn(Id) -> Option<(u32, bool)>) -> bool {
        // The epoch only ever goes up, so lists from a later one would come to be believed.
        if !self.are_lists_kept || self.epoch != epoch {
            return !self.are_lists_kept || epoch.wrapping_sub(self.epoch) < u32::MAX / 2;
        }
        let mut last_solved = None;
        self.manifolds().all(|([edge, _], pair, manifold)| {
            let bodies = manifold.bodies.map(|body| body.and_then(&awake));
            let is_solved = self.hints[edge as usize] > AWAKE
                && manifold.flags == 1
                && !manifold.solved_points.is_empty()
                && bodies.iter().flatten().any(|(_, is_dynamic)| *is_dynamic);
            if !is_solved {
                return manifold.place == NONE;
            }
            let is_first = last_solved.replace(edge) != Some(edge);
            let colour = if is_first { pair.colour.min(COLOURS) } else { COLOURS };
            manifold.place >> PLACE_BITS == u32::from(colour)
                && manifold.colour == colour
                && manifold.solved_bodies == bodies.map(|body| body.map_or(NONE, |(place, _)| place))
        })
    }
}

impl Pair {
    pub(super) fn touches(&self) -> bool {
        self.manifolds.iter().any(|manifold| !manifold.solved_points.is_empty())
    }

    fn is_sound(&self, sets: &Sets) -> bool {
        let parents = sets.parents(self.colliders);
        let is_sound = |manifold: &Manifold| {
            let (points, solved) = (&manifold.points, &manifold.solved_points);
            // What has no body outranks all that has.
            let outranks =
                |[first, second]: [Option<Id>; 2]| i16::from(first.is_none()) - i16::from(second.is_none());
            let is_of = |bodies: [Option<Id>; 2]| {
                manifold.bodies == bodies
                    && bodies[0] != bodies[1]
                    && manifold.dominance.signum() == outranks(bodies)
            };
            manifold.flags <= 1
                && solved.len() <= MAX_SOLVED_POINTS
                && solved.iter().all(|point| ((point.index & !NEW_POINT) as usize) < points.len())
                && (solved.is_empty() || parents.is_none_or(is_of))
        };
        self.manifolds.iter().all(is_sound) && self.fits_its_workspace()
    }

    fn fits_its_workspace(&self) -> bool {
        let names_each_once = |stamp: bool, parts: Vec<&PartManifold>| {
            let mut named = BTreeSet::new();
            parts.into_iter().all(|part| {
                part.stamp == stamp && part.index < self.manifolds.len() as u64 && named.insert(part.index)
            })
        };
        match &self.workspace {
            None => self.manifolds.len() <= 1,
            Some(Workspace::Triangles { near, .. }) => near.len() == self.manifolds.len(),
            Some(Workspace::PartsAndParts(stamp, parts)) => {
                names_each_once(*stamp, parts.iter().map(|(_, part)| part).collect())
            }
            Some(Workspace::Parts(stamp, parts)) => {
                names_each_once(*stamp, parts.iter().map(|(_, part)| part).collect())
            }
            Some(Workspace::HeightField(never) | Workspace::HeightFieldAndParts(never)) => match *never {},
        }
    }
}
