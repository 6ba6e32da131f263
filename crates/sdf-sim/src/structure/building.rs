//! Structures that are joined, taken as one network of springs. A lone structure is a building of one module.

use std::collections::BTreeSet;

use nalgebra::Matrix3;
use sdf_core::{PropId, Vec3};

use super::graph::{Edge, arrange};
use super::instance::Structure;
use super::solver::{Point, Spring};
use crate::collections::HashedMap;

/// A spring is at least this share of its own width long, so that two centres at one place give a finite stiffness.
const SHORTEST_SPRING: f64 = 0.1;
/// Each module's nodes start at a multiple of this, so that the solver's smaller groups never span two modules.
const ALIGNMENT: u32 = 16;
/// A face whose normal has this much of "up" in it had something lying on it.
const OVERHEAD: f32 = 0.5;

pub(crate) type Structures = HashedMap<PropId, Structure>;

/// One structure of a building.
pub(super) struct Module<'a> {
    pub(super) id: PropId,
    pub(super) structure: &'a Structure,
    /// From its axes to the world's.
    pub(super) turn: Matrix3<f32>,
    /// Its origin, from the building's.
    shift: Vec3,
    pub(super) first_node: u32,
}

impl Module<'_> {
    pub(super) fn node(&self, piece: u32) -> u32 {
        self.first_node + self.structure.graph.ranks[piece as usize]
    }

    /// A point of the prop's space, along the world's axes and from the building's origin.
    pub(super) fn position(&self, local: &Vec3) -> Point {
        (self.turn * local + self.shift).cast()
    }

    pub(super) fn centre(&self, piece: u32) -> Point {
        self.position(&self.structure.graph.centres[piece as usize])
    }
}

/// As it was put up, or as it is now.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) enum Condition {
    Undamaged,
    Present,
}

/// A bond, an anchor, a stub or a joint.
#[derive(Clone, Copy)]
pub(super) struct Tie<'a> {
    /// That of its first piece, in whose space the edge is.
    pub(super) module: &'a Module<'a>,
    pub(super) bond: u32,
    pub(super) edge: &'a Edge,
    /// That of its second piece; `None` for the ground.
    pub(super) other: Option<&'a Module<'a>>,
}

impl<'a> Tie<'a> {
    /// The other module of a joint, with its side's bond.
    pub(super) fn far_side(&self) -> Option<(&'a Module<'a>, u32)> {
        let other = self.other.filter(|other| other.id != self.module.id)?;
        Some((other, other.structure.joint_of(self.edge.pieces[1])))
    }

    /// That of its more worn side.
    fn wear_factor(&self) -> f32 {
        let far = self.far_side().map_or(1.0, |(other, bond)| other.structure.wear_factor(bond));
        self.module.structure.wear_factor(self.bond).min(far)
    }
}

pub(crate) struct Building<'a> {
    /// In order of their ids.
    pub(super) modules: Vec<Module<'a>>,
    /// What positions are measured from, since the world's origin can be far away.
    pub(super) origin: Vec3,
    /// The ground is the node after the last.
    pub(super) nodes: u32,
    /// In m/s².
    pub(super) gravity: Vec3,
}

impl<'a> Building<'a> {
    /// The props that chains of joints lead to from `start`, broken joints included.
    pub(crate) fn members(structures: &Structures, start: PropId) -> BTreeSet<PropId> {
        let (mut members, mut frontier) = (BTreeSet::from([start]), vec![start]);
        while let Some(id) = frontier.pop() {
            let neighbours = structures[id].links.iter().map(|link| link.other);
            frontier.extend(neighbours.filter(|&other| members.insert(other)));
        }
        members
    }

    /// The building of these [members](Self::members).
    pub(crate) fn new(structures: &'a Structures, members: &BTreeSet<PropId>, gravity: Vec3) -> Self {
        let middle = |id: &PropId| structures[*id].point(&structures[*id].graph.bounds.centre());
        let middles = Vec::from_iter(members.iter().map(middle));
        let origin = middles[0];
        let mut modules = Vec::from_iter(members.iter().map(|&id| {
            let structure = &structures[id];
            let turn = structure.pose.rotation.to_rotation_matrix().into_inner();
            Module { id, structure, turn, shift: structure.pose.translation.vector - origin, first_node: 0 }
        }));
        // The solver groups runs of nodes, so modules that are close get numbers that are close.
        let mut order = Vec::from_iter(0..modules.len() as u32);
        arrange(&mut order, &middles);
        let mut nodes = 0_u32;
        for index in order {
            let module = &mut modules[index as usize];
            module.first_node = nodes.next_multiple_of(ALIGNMENT);
            nodes = module.first_node + module.structure.locations.len() as u32;
        }
        Self { modules, origin, nodes, gravity }
    }

    pub(super) fn structures(&self) -> impl Iterator<Item = &'a Structure> + '_ {
        self.modules.iter().map(|module| module.structure)
    }

    /// Whether anything holds it up, or once did.
    pub(crate) fn is_founded(&self) -> bool {
        self.structures().any(|own| !own.footing().anchors.is_empty() || !own.footing().stubs.is_empty())
    }

    /// Whether any bond is worn, or any module has been taken away.
    pub(crate) fn is_damaged(&self) -> bool {
        self.structures().any(|own| own.history != 0 || own.footing().stubs.iter().any(|stub| !stub.bears))
    }

    /// Against gravity, or zero if there is none.
    pub(super) fn up(&self) -> Vec3 {
        -sdf_core::vectors::unit(self.gravity)
    }

    /// Visits each tie that holds in that condition, and each joint once.
    pub(super) fn for_each_tie<'b>(&'b self, condition: Condition, mut visit: impl FnMut(Tie<'b>)) {
        let (all, up) = (condition == Condition::Undamaged, self.up());
        for module in self.modules.iter().filter(|module| all || module.structure.standing > 0) {
            let structure = module.structure;
            let mut offer = |bond: u32, edge: &'b Edge, other| {
                if all || (structure.holds(bond) && structure.stands(edge.pieces[0])) {
                    visit(Tie { module, bond, edge, other });
                }
            };
            for (bond, edge) in (0..).zip(&structure.graph.edges) {
                offer(bond, edge, Some(module));
            }
            for (&piece, edge) in &structure.footing().anchors {
                offer(structure.anchor_of(piece), edge, None);
            }
            for stub in &structure.footing().stubs {
                // The building did not hang from a roof that has been taken away.
                if stub.bears || (all && (module.turn * stub.edge.normal).dot(&up) < OVERHEAD) {
                    offer(structure.joint_of(stub.edge.pieces[0]), &stub.edge, None);
                }
            }
            for link in structure.links.iter().filter(|link| link.other > module.id) {
                let found = self.modules.binary_search_by_key(&link.other, |other| other.id);
                let other = &self.modules[found.expect("all that is linked is a member")];
                for joint in
                    link.joints.iter().filter(|joint| all || other.structure.grips(joint.edge.pieces[1]))
                {
                    offer(structure.joint_of(joint.edge.pieces[0]), &joint.edge, Some(other));
                }
            }
        }
    }

    pub(super) fn nodes_of(&self, tie: &Tie) -> [u32; 2] {
        let [own, theirs] = tie.edge.pieces;
        [tie.module.node(own), tie.other.map_or(self.nodes, |other| other.node(theirs))]
    }

    /// A tie is a short, square prism. Only the ratios of stiffness matter, so its modulus is 1.
    pub(super) fn spring(&self, tie: &Tie, condition: Condition) -> Spring {
        let Tie { module, edge, other, .. } = tie;
        let ([own, theirs], at) = (edge.pieces, module.position(&edge.centre));
        let end = other.map_or(at, |other| other.centre(theirs));
        let area = f64::from(edge.area);
        let length = (end - module.centre(own)).norm().max(SHORTEST_SPRING * area.sqrt());
        // A prism's stiffness is EA/L along it, and EI/L in bending, where a square's I is its area squared over 12.
        let left = if condition == Condition::Present { tie.wear_factor() } else { 1.0 };
        let sliding = f64::from(left) * area / length;
        Spring { nodes: self.nodes_of(tie), at, stiffness: [sliding, sliding * area / 12.0] }
    }
}
