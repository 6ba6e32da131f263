//! The loads in a structure's bonds, and which of them are too much.

use std::sync::Arc;

use sdf_core::{StructureSettings, Vec3};
use serde::{Deserialize, Serialize};

use super::solver::{Point, Six, Solver, Spring};
use super::{Link, Place, Structure};

/// A bond that its own structure's weight would overload is made this many times as strong as that needs.
const MARGIN: f32 = 1.5;
/// Of the overloaded bonds, those within this share of the worst break together. The rest may be relieved by that.
const FIRST_TO_GO: f32 = 0.6;

/// A blow's impulse acts as a force for this many seconds.
pub(crate) const BLOW_TIME: f32 = 0.02;

/// What one bond of a structure carries.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BondLoad {
    /// The two pieces. An anchor has its one piece twice.
    pub pieces: [u32; 2],
    /// In the prop's space, at its scale.
    pub centre: Vec3,
    /// On the first piece, in N, along the prop's axes.
    pub force: Vec3,
    /// On the first piece, about `centre`, in N·m.
    pub moment: Vec3,
    /// From 1 when whole towards 0 as hits wear it.
    pub integrity: f32,
    /// The load as a share of what the bond bears. Above 1 it breaks.
    pub utilisation: f32,
}

/// A force on a piece, in the prop's space.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Push {
    pub(crate) piece: u32,
    pub(crate) at: Vec3,
    pub(crate) force: Vec3,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stress {
    /// By rank, and last the ground; empty until the first solve starts.
    motions: Vec<Six>,
    solver: Option<Solver>,
    /// By bond, how many times its material's strength it has; empty until the undamaged structure is solved.
    reinforcement: Vec<f32>,
    /// The hardest blow that has not been borne yet.
    pub(crate) push: Option<Push>,
    /// Whether something has changed since the solver started.
    stale: bool,
}

impl Stress {
    pub(crate) fn disturb(&mut self, push: Option<Push>) {
        self.stale = true;
        self.push =
            self.push.into_iter().chain(push).max_by(|a, b| a.force.norm().total_cmp(&b.force.norm()));
    }

    /// Whether its lists are as long as a structure of so many pieces and bonds needs, for one that was read from bytes.
    pub(super) fn fits(&self, pieces: usize, bonds: usize) -> bool {
        let started = self.motions.len() == pieces + 1;
        (started || self.motions.is_empty())
            && [0, bonds].contains(&self.reinforcement.len())
            && self.push.is_none_or(|push| push.fits(pieces))
            && self.solver.as_ref().is_none_or(|solver| started && solver.fits(pieces))
    }

    /// Whether it has its answer.
    pub(crate) fn is_solved(&self) -> bool {
        !self.reinforcement.is_empty() && self.solver.is_none() && !self.stale
    }
}

impl Structure {
    /// One tick's share of solving, under `gravity` in the prop's space. Returns the bonds that are overloaded.
    ///
    /// The undamaged structure is solved first, whatever has happened to it, to learn how strong its bonds must be.
    pub(crate) fn solve(&mut self, gravity: &Vec3, settings: &StructureSettings) -> Vec<u32> {
        let undamaged = self.stress.reinforcement.is_empty();
        let restart = (self.stress.solver.is_none() || (self.stress.stale && !undamaged))
            .then(|| self.problem(gravity, undamaged));
        let stress = Arc::make_mut(&mut self.stress);
        if let Some((springs, loads)) = restart {
            stress.motions.resize(loads.len(), Six::default());
            stress.solver = Some(Solver::new(springs, loads, &stress.motions));
            stress.stale &= undamaged;
        }
        if stress
            .solver
            .take_if(|solver| solver.advance(&mut stress.motions, settings.iterations_per_tick))
            .is_none()
        {
            return Vec::new();
        }
        if undamaged {
            let needed = |bond: u32| {
                self.link(bond).map_or(1.0, |link| (MARGIN * self.carried(link, settings).2).max(1.0))
            };
            let reinforcement = (0..self.integrity.len() as u32).map(needed).collect();
            Arc::make_mut(&mut self.stress).reinforcement = reinforcement;
            return Vec::new();
        }

        let overloaded = Vec::from_iter(
            self.loads(settings)
                .filter(|(_, load)| load.utilisation > 1.0)
                .map(|(bond, load)| (bond, load.utilisation)),
        );
        // A blow goes on pressing for as long as bonds give way to it.
        let stress = Arc::make_mut(&mut self.stress);
        stress.stale = stress.push.take_if(|_| overloaded.is_empty()).is_some();
        let worst = overloaded.iter().map(|(_, utilisation)| *utilisation).fold(0.0, f32::max);
        overloaded
            .into_iter()
            .filter(|(_, utilisation)| *utilisation >= FIRST_TO_GO * worst)
            .map(|(bond, _)| bond)
            .collect()
    }

    fn standing_links(&self) -> impl Iterator<Item = (u32, &Link)> {
        let holding = (0..self.integrity.len() as u32)
            .filter(|&bond| self.holds(bond))
            .filter_map(|bond| Some((bond, self.link(bond)?)));
        holding.filter(|(_, link)| self.place_of(link) == Place::Standing)
    }

    /// Those of the bonds that stand, as far as the solver has got.
    pub(crate) fn loads<'a>(
        &'a self,
        settings: &'a StructureSettings,
    ) -> impl Iterator<Item = (u32, BondLoad)> + 'a {
        self.standing_links().filter(|_| !self.stress.motions.is_empty()).map(move |(bond, link)| {
            let ((force, moment, share), integrity) =
                (self.carried(link, settings), self.integrity[bond as usize]);
            let strength = integrity * self.stress.reinforcement.get(bond as usize).unwrap_or(&1.0);
            (
                bond,
                BondLoad {
                    pieces: link.pieces,
                    centre: link.centre,
                    force,
                    moment,
                    integrity,
                    utilisation: share / strength,
                },
            )
        })
    }

    /// Positions are measured from the first piece, since a pivot can be far away.
    fn position(&self, at: &Vec3) -> Point {
        (at - self.graph.centres[0]).cast()
    }

    /// A bond is a short, square prism. Only the ratios of stiffness matter, so its modulus is 1.
    fn spring(&self, link: &Link) -> Spring {
        let ([a, b], graph) = (link.pieces.map(|piece| piece as usize), &self.graph);
        let (other, end) =
            if a == b { (graph.ranks.len() as u32, link.centre) } else { (graph.ranks[b], graph.centres[b]) };
        let area = f64::from(link.area);
        let sliding = area / f64::from((end - graph.centres[a]).norm()).max(0.1 * area.sqrt());
        Spring {
            nodes: [graph.ranks[a], other],
            at: self.position(&link.centre),
            stiffness: [sliding, sliding * area / 12.0],
        }
    }

    fn problem(&self, gravity: &Vec3, undamaged: bool) -> (Vec<Spring>, Vec<Six>) {
        let graph = &self.graph;
        let springs = if undamaged {
            graph
                .links
                .iter()
                .chain(self.footing.anchors.iter().flatten())
                .map(|link| self.spring(link))
                .collect()
        } else {
            self.standing_links().map(|(_, link)| self.spring(link)).collect()
        };
        let mut loads = vec![Six::default(); graph.ranks.len() + 1];
        let weights = (0..).zip(&graph.centres).zip(&graph.masses).map(|((piece, &at), &kg)| Push {
            piece,
            at,
            force: gravity * kg,
        });
        for Push { piece, at, force } in weights.chain(self.stress.push.filter(|_| !undamaged)) {
            if undamaged || self.places[piece as usize] == Place::Standing {
                loads[graph.ranks[piece as usize] as usize]
                    .add(&Six::force(force.cast(), &self.position(&at)), 1.0);
            }
        }
        (springs, loads)
    }

    /// A bond's force and moment, and the worst of its stresses as a share of the material's limit.
    fn carried(&self, link: &Link, settings: &StructureSettings) -> (Vec3, Vec3, f32) {
        let [force, moment] = self.spring(link).load(&self.stress.motions).map(|load| load.cast::<f32>());
        let (pull, twist, modulus) =
            (force.dot(&link.normal), moment.dot(&link.normal), link.area * link.area.sqrt());
        // The section moduli of a square are its side cubed over 6 in bending, and over 4.8 in torsion.
        let bending = 6.0 * (moment - link.normal * twist).norm() / modulus;
        let shear = (force - link.normal * pull).norm() / link.area + 4.8 * twist.abs() / modulus;
        let shares = [
            (bending - pull / link.area) / settings.compression_limit,
            (bending + pull / link.area) / settings.tension_limit,
            shear / settings.shear_limit,
        ];
        (force, moment, shares.into_iter().fold(0.0, f32::max))
    }
}
