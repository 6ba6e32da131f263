//! The loads in a structure's bonds, and which of them are too much.

use std::sync::Arc;

use sdf_core::{StructureSettings, Vec3};

use super::graph::Edge;
use super::instance::{PieceLocation, Structure};
use super::solver::{Point, Solver, SpatialVector, Spring};
use super::stress::Blow;
use crate::api::BondLoad;

/// A bond that its own structure's weight would overload is made this many times as strong as that needs.
const MARGIN: f32 = 1.5;
/// Of the overloaded bonds, those within this share of the worst break together. The rest may be relieved by that.
const FIRST_TO_GO: f32 = 0.6;
/// A spring is at least this share of its own width long, so that two centres at one place give a finite stiffness.
const SHORTEST_SPRING: f64 = 0.1;

/// What one bond carries, by the motions found so far.
struct Carried {
    /// On its first piece, in N.
    force: Vec3,
    /// On its first piece, in N·m.
    moment: Vec3,
    /// The worst of its stresses, as a share of the material's limit for that stress.
    share: f32,
}

impl Structure {
    /// One tick's share of solving, under `gravity` in the prop's space. Returns the bonds that are overloaded.
    ///
    /// The undamaged structure is solved first, whatever has happened to it, to learn how strong its bonds must be.
    pub(crate) fn solve(&mut self, gravity: &Vec3, settings: &StructureSettings) -> Vec<u32> {
        let undamaged = self.stress.reinforcement.is_empty();
        // Damage does not interrupt the first solve, which takes no notice of it.
        if self.stress.solver.is_none() || (self.stress.stale && !undamaged) {
            self.start_solving(gravity, undamaged);
        }
        let stress = Arc::make_mut(&mut self.stress);
        let solver = stress.solver.as_mut().expect("a solve is under way");
        if !solver.advance(&mut stress.motions, settings.iterations_per_tick) {
            return Vec::new();
        }
        stress.solver = None;
        if undamaged {
            self.reinforce(settings);
            return Vec::new();
        }

        let mut overloaded = Vec::from_iter(self.loads(settings).filter(|(_, load)| load.utilisation > 1.0));
        // A blow goes on pressing for as long as bonds give way to it. Once it is borne, what stands is solved without it.
        let stress = Arc::make_mut(&mut self.stress);
        stress.stale = overloaded.is_empty() && stress.blow.take().is_some();
        let worst = overloaded.iter().map(|(_, load)| load.utilisation).fold(0.0, f32::max);
        overloaded.retain(|(_, load)| load.utilisation >= FIRST_TO_GO * worst);
        overloaded.into_iter().map(|(bond, _)| bond).collect()
    }

    fn start_solving(&mut self, gravity: &Vec3, undamaged: bool) {
        let (springs, loads) = (self.springs(undamaged), self.node_loads(gravity, undamaged));
        let stress = Arc::make_mut(&mut self.stress);
        // It starts from the last answer, which a hit changes only in part.
        stress.motions.resize(loads.len(), SpatialVector::default());
        stress.solver = Some(Solver::new(springs, loads, &stress.motions));
        if !undamaged {
            stress.stale = false;
        }
    }

    /// Strengthens the bonds that the artist's shape needs stronger, so that it stands until it is hit.
    fn reinforce(&mut self, settings: &StructureSettings) {
        let needed = |bond: u32| match self.edge(bond) {
            Some(edge) => (MARGIN * self.carried(edge, settings).share).max(1.0),
            None => 1.0,
        };
        let reinforcement = (0..self.integrity.len() as u32).map(needed).collect();
        Arc::make_mut(&mut self.stress).reinforcement = reinforcement;
    }

    fn standing_edges(&self) -> impl Iterator<Item = (u32, &Edge)> {
        (0..self.integrity.len() as u32)
            .filter(|&bond| self.holds(bond))
            .filter_map(|bond| Some((bond, self.edge(bond)?)))
            .filter(|(_, edge)| self.location_of(edge) == PieceLocation::Standing)
    }

    /// The loads of the bonds that stand, as far as the solver has got. There are none before it starts.
    pub(crate) fn loads<'a>(
        &'a self,
        settings: &'a StructureSettings,
    ) -> impl Iterator<Item = (u32, BondLoad)> + 'a {
        self.standing_edges().filter(|_| !self.stress.motions.is_empty()).map(move |(bond, edge)| {
            let Carried { force, moment, share } = self.carried(edge, settings);
            let integrity = self.integrity[bond as usize];
            let strength = integrity * self.stress.reinforcement.get(bond as usize).unwrap_or(&1.0);
            let utilisation = share / strength;
            (
                bond,
                BondLoad { pieces: edge.pieces, centre: edge.centre, force, moment, integrity, utilisation },
            )
        })
    }

    /// Positions are measured from the first piece, since a pivot can be far away.
    fn position(&self, at: &Vec3) -> Point {
        (at - self.graph.centres[0]).cast()
    }

    /// A bond is a short, square prism. Only the ratios of stiffness matter, so its modulus is 1.
    fn spring(&self, edge: &Edge) -> Spring {
        let graph = &self.graph;
        let [a, b] = edge.pieces.map(|piece| piece as usize);
        let ground = graph.ranks.len() as u32;
        let (other, end) = if a == b { (ground, edge.centre) } else { (graph.ranks[b], graph.centres[b]) };
        let area = f64::from(edge.area);
        let length = f64::from((end - graph.centres[a]).norm()).max(SHORTEST_SPRING * area.sqrt());
        // A prism's stiffness is EA/L along it, and EI/L in bending, where a square's I is its area squared over 12.
        let sliding = area / length;
        Spring {
            nodes: [graph.ranks[a], other],
            at: self.position(&edge.centre),
            stiffness: [sliding, sliding * area / 12.0],
        }
    }

    fn springs(&self, undamaged: bool) -> Vec<Spring> {
        if undamaged {
            let anchors = self.footing.anchors.iter().flatten();
            self.graph.edges.iter().chain(anchors).map(|edge| self.spring(edge)).collect()
        } else {
            self.standing_edges().map(|(_, edge)| self.spring(edge)).collect()
        }
    }

    /// The weight of each piece that stands, and the blow; by rank, and last nothing for the ground.
    fn node_loads(&self, gravity: &Vec3, undamaged: bool) -> Vec<SpatialVector> {
        let graph = &self.graph;
        let weight = |piece: usize| Blow {
            piece: piece as u32,
            at: graph.centres[piece],
            force: gravity * graph.masses[piece],
        };
        let blow = if undamaged { None } else { self.stress.blow };
        let mut loads = vec![SpatialVector::default(); graph.ranks.len() + 1];
        for Blow { piece, at, force } in (0..graph.centres.len()).map(weight).chain(blow) {
            if undamaged || self.locations[piece as usize] == PieceLocation::Standing {
                let load = SpatialVector::force(force.cast(), &self.position(&at));
                loads[graph.ranks[piece as usize] as usize].add(&load, 1.0);
            }
        }
        loads
    }

    fn carried(&self, edge: &Edge, settings: &StructureSettings) -> Carried {
        let [force, moment] = self.spring(edge).load(&self.stress.motions).map(|load| load.cast::<f32>());
        let (pull, twist) = (force.dot(&edge.normal), moment.dot(&edge.normal));
        // The section moduli of a square are its side cubed over 6 in bending, and over 4.8 in torsion.
        let side_cubed = edge.area * edge.area.sqrt();
        let bending = 6.0 * (moment - edge.normal * twist).norm() / side_cubed;
        let shear = (force - edge.normal * pull).norm() / edge.area + 4.8 * twist.abs() / side_cubed;
        // Bending presses one edge of the bond and pulls at the other.
        let shares = [
            (bending - pull / edge.area) / settings.compression_limit,
            (bending + pull / edge.area) / settings.tension_limit,
            shear / settings.shear_limit,
        ];
        Carried { force, moment, share: shares.into_iter().fold(0.0, f32::max) }
    }
}
