//! What weighs on a building, what each of its ties then carries, and how much of that it can bear.

use sdf_core::Vec3;
use sdf_core::vectors::unit;

use super::building::{Building, Condition, Module, Tie};
use super::instance::Structure;
use super::section::{Limits, Stresses};
use super::solver::{Point, SpatialVector};
use super::stress::Weighed;

/// A bond that its own building's weight would overload is made this many times as strong as that needs.
pub(super) const MARGIN: f32 = 1.5;
/// That margin is for chips and footsteps. It comes down to this as the building is broken up.
const CUT_MARGIN: f32 = 1.05;
/// It has come all the way down once this share of the pieces of the module, or of the building, has gone.
const CUT_SHARE: f32 = 0.05;
/// A load of this share of a module's weight, in the middle of a span, bends it by 0.4 of what that weight does.
/// That is within the margin, so no solve is needed for it.
const SLIGHT_LOAD: f32 = 0.2;
/// However near to failing a module is, it takes no notice of less than this share of that.
const LEAST_RESERVE: f32 = 0.1;
/// No tie is taken to be thinner, in metres, so that its stress is finite.
const THINNEST: f32 = 1.0e-4;

/// What one tie carries, along the world's axes.
pub(super) struct Carried {
    /// On its first piece, in N.
    pub(super) force: Vec3,
    /// On its first piece, in N·m.
    pub(super) moment: Vec3,
    /// As a share of what its weaker material bears.
    pub(super) share: f32,
}

impl Structure {
    /// The weight in N that can come or go, under `gravity` m/s², with no bond the worse for it.
    pub(crate) fn slight_load(&self, gravity: f32) -> f32 {
        let reserve = ((1.0 - self.stress.peak) / (1.0 - 1.0 / MARGIN)).clamp(LEAST_RESERVE, 1.0);
        SLIGHT_LOAD * self.graph.kg * gravity * (1.0 - self.lost_share()) * reserve
    }

    /// Whether its burdens have changed enough to be worth a solve. If so, later ones are measured against these.
    pub(crate) fn takes_notice(&mut self, gravity: f32) -> bool {
        let (mut now, before, bounds) = (Weighed::default(), self.stress.weighed, self.graph.bounds);
        for burden in self.stress.all_burdens() {
            now.weight += burden.weight;
            now.moment += (burden.at - bounds.centre()) * burden.weight;
            now.dressing += if burden.is_dressing { burden.weight } else { 0.0 };
        }
        let slight = self.slight_load(gravity);
        let has_shifted = (now.moment - before.moment).norm() > slight * bounds.size().amax() / 2.0;
        if (now.weight - before.weight).abs() <= slight && !has_shifted {
            return false;
        }
        // Dressing takes a moment to settle, and the building must bear it however it comes to lie.
        let is_settling = now.dressing > before.dressing + slight
            || (has_shifted && now.dressing > 0.0 && now.dressing >= now.weight);
        if is_settling && self.stress.failures == 0 {
            self.stress.forget_baseline();
        }
        self.stress.weighed = Weighed { dressing: now.dressing.max(before.dressing), ..now };
        true
    }

    fn lost_share(&self) -> f32 {
        1.0 - self.standing as f32 / self.locations.len() as f32
    }

    /// How many times its material's strength a bond has now, where its building has lost this share of its pieces.
    fn strength(&self, bond: u32, lost: f32) -> f32 {
        let cut = (lost.max(self.lost_share()) / CUT_SHARE).min(1.0);
        let needed = self.stress.baseline.as_ref().and_then(|baseline| baseline.needs.get(&bond));
        let reinforced = needed.map_or(1.0, |need| (need * (MARGIN + (CUT_MARGIN - MARGIN) * cut)).max(1.0));
        self.wear_factor(bond) * reinforced
    }
}

impl Tie<'_> {
    /// How many times its material's strength it has now. A joint is as strong as its weaker side.
    pub(super) fn strength(&self, lost: f32) -> f32 {
        let far = self.far_side().map_or(f32::MAX, |(other, bond)| other.structure.strength(bond, lost));
        self.module.structure.strength(self.bond, lost).min(far)
    }
}

impl Building<'_> {
    pub(super) fn lost_share(&self) -> f32 {
        let count = |of: fn(&Structure) -> u32| self.structures().map(of).sum::<u32>() as f32;
        1.0 - count(|own| own.standing) / count(|own| own.locations.len() as u32)
    }

    /// The share of its dressing that it is made to bear: all, up to its own weight.
    fn dressing_share(&self) -> f32 {
        let burdens = self.structures().flat_map(|own| own.stress.all_burdens());
        let dressing: f32 = burdens.filter(|burden| burden.is_dressing).map(|burden| burden.weight).sum();
        let weight = self.structures().map(|own| own.graph.kg).sum::<f32>() * self.gravity.norm();
        if dressing > weight { weight / dressing } else { 1.0 }
    }

    /// Whether anything is asked of it that it was not made to bear.
    pub(crate) fn is_tried(&self) -> bool {
        let is_loaded = |own: &Structure| {
            let live = own.stress.all_burdens().filter(|burden| !burden.is_dressing);
            own.stress.blow.is_some()
                || live.map(|burden| burden.weight).sum::<f32>() > own.slight_load(self.gravity.norm())
        };
        self.is_damaged() || self.dressing_share() < 1.0 || self.structures().any(is_loaded)
    }

    /// Visits each weight in that condition with its node, its place, and its size in N.
    pub(super) fn for_each_weight(&self, condition: Condition, mut visit: impl FnMut(u32, Point, f32)) {
        let (undamaged, gravity) = (condition == Condition::Undamaged, self.gravity.norm());
        let dressing = self.dressing_share();
        for module in &self.modules {
            let Module { structure, .. } = module;
            let counts = |piece: u32| undamaged || structure.stands(piece);
            for piece in structure.graph.pieces().filter(|&piece| counts(piece)) {
                visit(
                    module.node(piece),
                    module.centre(piece),
                    structure.graph.masses[piece as usize] * gravity,
                );
            }
            for burden in structure.stress.all_burdens().filter(|burden| !undamaged || burden.is_dressing) {
                if let Some(piece) = structure.graph.piece_at(&burden.at, counts) {
                    let weight = if undamaged { burden.weight * dressing } else { burden.weight };
                    visit(module.node(piece), module.position(&burden.at), weight);
                }
            }
        }
    }

    /// The weights by node, and last nothing for the ground.
    pub(super) fn node_loads(&self, condition: Condition) -> Vec<SpatialVector> {
        let (mut loads, down) = (vec![SpatialVector::default(); self.nodes as usize + 1], -self.up());
        self.for_each_weight(condition, |node, at, weight| {
            loads[node as usize].add(&SpatialVector::force(down.cast(), &at), weight.into());
        });
        loads
    }

    pub(super) fn carried(&self, tie: &Tie, condition: Condition, motions: &[SpatialVector]) -> Carried {
        let [force, moment] = self.spring(tie, condition).load(motions).map(|load| load.cast::<f32>());
        let (normal, area) = (tie.module.turn * tie.edge.normal, tie.edge.area);
        let (pull, twist) = (force.dot(&normal), moment.dot(&normal));
        // It is taken for a square, but is no deeper than its pieces: a board bends more easily than a post of its area.
        let (bent, boxes) = (moment - normal * twist, &tie.module.structure.graph.boxes);
        let [first, second] = tie.edge.pieces;
        let second = if tie.far_side().is_some() { first } else { second };
        let size = boxes[first as usize].size().inf(&boxes[second as usize].size());
        let across = tie.module.turn.tr_mul(&unit(normal.cross(&bent)));
        let [depth, thickness] =
            [size.dot(&across.abs()), size.min()].map(|most| most.clamp(THINNEST, area.sqrt().max(THINNEST)));
        // The section moduli are about the area times the depth, over 6 in bending and over 4.8 in torsion.
        let stresses = Stresses {
            pull: pull / area,
            bending: 6.0 * bent.norm() / (area * depth),
            shear: (force - normal * pull).norm() / area + 4.8 * twist.abs() / (area * thickness),
        };
        let own = Limits::of(&tie.module.structure.rules);
        let limits = tie.far_side().map_or(own, |(other, _)| own.weaker(&Limits::of(&other.structure.rules)));
        Carried { force, moment, share: stresses.share(&limits) }
    }
}
