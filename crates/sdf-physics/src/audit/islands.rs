//! Rapier's two ways of grouping bodies: the sets that it solves together, and the islands that sleep together.

use serde::Deserialize;

use super::arena::{Id, Sparse};
use super::bodies::{Body, SLEEP, Sets};
use super::contacts::{NarrowPhase, Pair};
use super::numbers::{Counter, NONE, Unused};

/// What a link has in place of a fixed collider's body.
const NO_BODY: Id = Id { index: NONE, generation: NONE };

#[derive(Deserialize)]
pub(super) struct Islands {
    /// It goes up whenever the bodies that are awake change.
    epoch: u32,
    /// All that are awake are in one, and each of the others sleeps.
    sets: Sparse<Vec<Id>>,
    awake_set: Option<u32>,
    free_sets: Vec<u32>,
    islands: Sparse<Island>,
    free_islands: Vec<u32>,
    /// By edge of the contact graph, its island and its place among that one's links.
    link_places: Vec<[u32; 2]>,
    _joint_places: Unused,
    /// Pairs of bodies that have stopped touching.
    parted: Vec<[Id; 2]>,
    _to_split: Option<u32>,
    _scans: Counter,
    has_stepped: bool,
}

#[derive(Deserialize)]
struct Island {
    bodies: Vec<Id>,
    links: Vec<Link>,
    _joints: Unused,
    lost_links: u32,
    _split_not_before: u32,
    is_asleep: bool,
}

/// Two colliders that touch.
#[derive(Deserialize)]
struct Link {
    edge: u32,
    bodies: [Id; 2],
}

impl Islands {
    pub(super) fn is_sound(&self, sets: &Sets, contacts: &NarrowPhase) -> bool {
        let awake = |id: Id| {
            let body = sets.bodies.get(id).filter(|body| Some(body.solved[0]) == self.awake_set)?;
            Some((body.solved[1], body.is_dynamic()))
        };
        let is_empty = self.sets.iter().next().is_none() && contacts.pairs().len() == 0;
        self.sets.is_packed_with(&self.free_sets)
            && self.islands.is_packed_with(&self.free_islands)
            && self.awake_set.is_none_or(|set| self.sets.get(set).is_some())
            && (self.has_stepped || is_empty)
            && self.parted.iter().all(|[first, second]| first != second)
            // Islands add these up as they merge.
            && self.islands.iter().map(|(_, island)| u64::from(island.lost_links)).sum::<u64>() < u64::from(u32::MAX / 2)
            && self.do_members_know_their_places(sets)
            && sets.bodies.iter().all(|(id, body)| self.is_placed(id, body))
            && self.do_links_know_their_places()
            && self.link_places.len() <= contacts.pairs().len()
            && (0..).zip(contacts.pairs()).all(|(edge, pair)| self.is_linked_if_it_touches(edge, pair, sets))
            && contacts.are_lists_true(self.epoch, awake)
    }

    fn do_members_know_their_places(&self, sets: &Sets) -> bool {
        let all_know = |group: u32, members: &[Id], place: fn(&Body) -> [u32; 2]| {
            (0..)
                .zip(members)
                .all(|(index, &id)| sets.bodies.get(id).is_some_and(|body| place(body) == [group, index]))
        };
        // A set that sleeps wakes as a whole, so it must be of one island.
        let is_of_one_island = |members: &[Id]| {
            let island = |&id: &Id| sets.bodies.get(id).map(|body| body.island[0]);
            members.first().is_some_and(|first| members.iter().all(|other| island(other) == island(first)))
        };
        self.sets.iter().all(|(set, members)| {
            all_know(set, members, |body| body.solved)
                && (Some(set) == self.awake_set || is_of_one_island(members))
        }) && self
            .islands
            .iter()
            .all(|(id, island)| !island.bodies.is_empty() && all_know(id, &island.bodies, |body| body.island))
    }

    fn is_placed(&self, id: Id, body: &Body) -> bool {
        let ([set, in_set], [island, in_island]) = (body.solved, body.island);
        let (Some(members), Some(island)) = (self.sets.get(set), self.islands.get(island)) else {
            return body.is_new() && [body.solved, body.island] == [[NONE; 2]; 2];
        };
        members.get(in_set as usize) == Some(&id)
            && island.bodies.get(in_island as usize) == Some(&id)
            && island.is_asleep == (Some(set) != self.awake_set)
            // One that has been woken wakes its island at the next step.
            && (!island.is_asleep || body.activation.is_asleep || (body.changes & SLEEP != 0 && body.is_listed()))
    }

    fn do_links_know_their_places(&self) -> bool {
        let links = self
            .islands
            .iter()
            .flat_map(|(id, island)| (0..).zip(&island.links).map(move |(index, link)| ([id, index], link)));
        let links = Vec::from_iter(links);
        links.len() == self.link_places.iter().filter(|place| **place != [NONE; 2]).count()
            && links.iter().all(|(place, link)| self.link_places.get(link.edge as usize) == Some(place))
    }

    fn is_linked_if_it_touches(&self, edge: usize, pair: &Pair, sets: &Sets) -> bool {
        // The next step starts by removing the pairs of removed colliders, with any link that they have.
        let Some(parents) = sets.parents(pair.colliders) else { return true };
        let Some(&[id, index]) = self.link_places.get(edge).filter(|place| **place != [NONE; 2]) else {
            return !pair.touches();
        };
        let link = self.islands.get(id).and_then(|island| island.links.get(index as usize));
        pair.touches()
            && link.is_some_and(|link| link.bodies == parents.map(|body| body.unwrap_or(NO_BODY)))
            && parents
                .into_iter()
                .flatten()
                .all(|body| sets.bodies.get(body).is_some_and(|body| body.island[0] == id))
    }
}
