//! The rules of glass: which pane a hit finds, how it cracks, and what falls.

use std::sync::Arc;

use sdf_core::{GlassKind, GlassSettings, Hit, Power, PropId, Purpose, Random, Vec3};
use sdf_fracture::{Cracker, Flat, Joints, Outline, Web};
use sdf_physics::Shape;

use super::{Break, Crack, Gameplay, Prop};
use crate::shard::Shard;
use crate::{Probe, PropBody, Touch};

/// The most shards that stand in one pane. Past it a hit knocks out what it finds without cracking it.
const MAX_STANDING: usize = 1024;
/// A hit this far from any glass is on the frame or in a hole, in metres.
const NEAR_MISS: f64 = 0.01;
/// The fewest shards that a heavy hit makes, where there is room and glass enough.
const HEAVY_SHARDS: usize = 20;
/// The impulse that doubles a hole's area, in N·s.
const DOUBLING_IMPULSE: f32 = 25.0;

/// By power: spokes, rings, the radius of the hole in metres, and that of the last ring in holes.
fn severity(power: Power) -> (u32, u32, f64, f64) {
    match power {
        Power::VeryLight => (6, 2, 0.012, 5.0),
        Power::Light => (10, 3, 0.02, 6.0),
        Power::Medium => (12, 4, 0.1, 2.0),
        Power::Heavy => (16, 4, 0.33, 1.0),
        Power::Massive => (20, 5, 0.8, 1.0),
    }
}

/// The radius of the hole that a hit makes, in metres.
fn hole_radius(hit: &Hit, settings: &GlassSettings) -> f64 {
    let grown = (1.0 + hit.impulse.unwrap_or(0.0) / DOUBLING_IMPULSE).min(9.0).sqrt() * settings.hole_scale;
    hit.radius.map_or(severity(hit.power).2 * f64::from(grown), f64::from).max(0.003)
}

/// The glass that a hit finds.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) pane: u32,
    /// In the pane's plane, in true metres.
    at: Flat,
}

impl Prop {
    /// What is left of a pane. One that has not cracked is a single shard, under its baked piece's index.
    fn shards_of(&self, pane: u32) -> Vec<Arc<Shard>> {
        if self.standing.as_ref().is_none_or(|standing| standing.contains(&pane)) {
            let glass = &self.form.asset.panes[pane as usize];
            return vec![Arc::new(Shard::new(
                pane,
                pane,
                glass.outline().stretched(&glass.stretch(&self.scale)),
            ))];
        }
        self.shards.iter().filter(|shard| shard.pane == pane).cloned().collect()
    }

    fn pane_point(&self, pane: u32, at: &Flat) -> Vec3 {
        let glass = &self.form.asset.panes[pane as usize];
        glass.place(&at.component_div(&glass.stretch(&self.scale)))
    }

    /// The nearest glass to `point`, unless the hit is `aimed` there and misses it. A bare, whole pane cannot be missed.
    pub(super) fn aim(&self, point: &Vec3, hit: &Hit, aimed: bool) -> Option<Aim> {
        let local = self.state.pose.inverse_transform_point(&(*point).into()).coords;
        let nearest = (0..).zip(&self.form.asset.panes).flat_map(|(pane, glass)| {
            let over =
                glass.flatten(&local.component_div(&self.scale)).component_mul(&glass.stretch(&self.scale));
            self.shards_of(pane).into_iter().map(move |shard| {
                let at = shard.outline.nearest(&over);
                (
                    (self.pane_point(pane, &at).component_mul(&self.scale) - local).norm(),
                    (at - over).norm(),
                    Aim { pane, at },
                )
            })
        });
        let (_, miss, aim) = nearest.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let reach = NEAR_MISS + hole_radius(hit, &self.form.rules.profile().glass_settings) / 2.0;
        (!aimed || miss <= reach || (self.is_whole() && !self.form.is_window())).then_some(aim)
    }

    /// Each pane that has shards, as if they had all just been made.
    pub(crate) fn cracks(&self) -> Vec<Crack> {
        let crack = |pane: u32| {
            let shards = Vec::from_iter(self.shards.iter().filter(|shard| shard.pane == pane).cloned());
            let (joints, all) =
                (Joints::between(shards.iter().map(|shard| &shard.outline)), vec![true; shards.len()]);
            let lines = joints.lines(&all).map(|ends| ends.map(|at| self.pane_point(pane, &at))).collect();
            (!shards.is_empty()).then_some(Crack {
                pane,
                shards,
                first_new: 0,
                next_crack: self.next_crack,
                lines,
            })
        };
        (0..self.form.asset.panes.len() as u32).filter_map(crack).collect()
    }

    /// Through the pane, away from the side that `point` is on.
    pub(super) fn through(&self, aim: Aim, point: &Vec3) -> Vec3 {
        let normal = self.state.pose.rotation
            * self.form.asset.panes[aim.pane as usize].normal().component_div(&self.scale);
        let offset = point - self.state.point(&self.pane_point(aim.pane, &aim.at).component_mul(&self.scale));
        if offset.dot(&normal) < -1.0e-4 { normal } else { -normal }
    }

    /// Where a probe meets each pane of a window that it reaches.
    pub(super) fn panes_reached(&self, probe: &Probe) -> Vec<Touch> {
        let solid = |pane| {
            let shards = self.shards_of(pane).into_iter();
            let parts = shards.filter_map(|shard| Some((shard.index, self.part(shard.index)?)));
            let shape = Shape::of_parts(parts.map(|(index, part)| (index, part.centre, &part.shape)))?;
            Some((pane, shape, self.state.pose))
        };
        let panes = (0..self.form.asset.panes.len() as u32).filter_map(solid);
        probe.reach.touches_among(panes).into_iter().map(|(_, touch)| touch).collect()
    }
}

impl Gameplay {
    /// Fills in what comes loose and what stands when a hit cracks the glass at `aim`.
    pub(super) fn crack(&self, id: PropId, aim: Aim, plan: &mut Break) {
        let prop = &self.props[id];
        let (settings, before) = (&prop.form.rules.profile().glass_settings, prop.shards_of(aim.pane));
        let distance = |outline: &Outline| (outline.nearest(&aim.at) - aim.at).norm();
        let span = before.iter().map(|shard| shard.outline.area()).sum::<f64>().sqrt();
        let wanted_hole = hole_radius(&plan.hit, settings);
        // A blow that is too big for the pane still leaves daggers in the frame, unless it has a radius of its own.
        let hole = if plan.hit.radius.is_some() { wanted_hole } else { wanted_hole.min(0.38 * span) };
        let nearest = before.iter().map(|shard| distance(&shard.outline)).fold(f64::MAX, f64::min);
        let all_of_it = settings.kind == GlassKind::Tempered;
        let (struck, mut shards): (Vec<_>, Vec<_>) = before.into_iter().partition(|shard| {
            all_of_it || distance(&shard.outline) <= nearest.max(hole * severity(plan.hit.power).3)
        });

        let room = (settings.maximum_shards as usize)
            .min(MAX_STANDING.saturating_sub(shards.len()))
            .saturating_sub(struck.len());
        let (outlines, next_crack) = self.pattern(id, &struck, aim, hole.min(0.5 * span), &plan.hit, room);
        let mut indices = prop.next_shard..;
        shards.extend(
            outlines
                .into_iter()
                .zip(&mut indices)
                .map(|(outline, index)| Arc::new(Shard::new(index, aim.pane, outline))),
        );

        let new = |shard: &Shard| shard.index >= prop.next_shard;
        let closest = shards
            .iter()
            .filter(|shard| new(shard))
            .min_by(|a, b| distance(&a.outline).total_cmp(&distance(&b.outline)))
            .map(|shard| shard.index);
        let in_hole = |shard: &Shard, radius: f64| (shard.outline.centroid() - aim.at).norm() < radius;
        let crushed = struck.iter().filter(|shard| distance(&shard.outline) < hole / 3.0).count() > 2;
        let knocked_out = |shard: &Arc<Shard>| match settings.kind {
            _ if prop.body == PropBody::Dynamic => true,
            GlassKind::Plate => new(shard) && (in_hole(shard, hole) || Some(shard.index) == closest),
            // The film gives way only where the glass was crushed before.
            GlassKind::Laminated => new(shard) && crushed && in_hole(shard, hole / 3.0),
            _ => true,
        };
        let (mut loose, left): (Vec<_>, Vec<_>) =
            shards.into_iter().partition(|shard| knocked_out(shard) || shard.built(&prop.form).is_none());
        let joints = Joints::between(left.iter().map(|shard| &shard.outline));
        let held = joints.held(settings.kind == GlassKind::Laminated);
        let lines = joints.lines(&held).map(|ends| ends.map(|at| prop.pane_point(aim.pane, &at))).collect();
        let mut standing = Vec::new();
        for (shard, held) in left.into_iter().zip(held) {
            if held { standing.push(shard) } else { loose.push(shard) }
        }
        loose.sort_by_key(|shard| shard.index);

        let of_this_pane = |index: &u32| {
            *index == aim.pane || prop.shard(*index).is_some_and(|shard| shard.pane == aim.pane)
        };
        plan.standing = prop
            .present()
            .into_iter()
            .filter(|index| !of_this_pane(index))
            .chain(standing.iter().map(|shard| shard.index))
            .collect();
        plan.standing.sort_unstable();
        plan.loose = loose.iter().map(|shard| shard.index).collect();
        plan.point = prop.state.point(&prop.pane_point(aim.pane, &aim.at).component_mul(&prop.scale));
        plan.radius = hole as f32;
        let mut shards = Vec::from_iter(standing.into_iter().filter(|shard| new(shard)).chain(loose));
        shards.sort_by_key(|shard| shard.index);
        plan.crack = Some(Crack { pane: aim.pane, shards, first_new: prop.next_shard, next_crack, lines });
    }

    /// The outlines that the `struck` shards become, and the name of the next crack.
    fn pattern(
        &self,
        id: PropId,
        struck: &[Arc<Shard>],
        aim: Aim,
        hole: f64,
        hit: &Hit,
        room: usize,
    ) -> (Vec<Outline>, u32) {
        let prop = &self.props[id];
        let (rules, (spokes, rings, _, outermost)) = (&prop.form.rules, severity(hit.power));
        let settings = &rules.profile().glass_settings;
        let or_own = |set: u32, own: u32| if set > 0 { set } else { own };
        let mut web = Web {
            centre: aim.at,
            spokes: or_own(settings.radial_cracks, spokes),
            rings: or_own(settings.ring_cracks, rings),
            radii: [hole * if outermost > 2.0 { 1.0 } else { 0.17 }, hole * outermost],
            irregularity: settings.irregularity.into(),
        };
        loop {
            let random = Random::new(self.settings.seed, Purpose::Crack, [id.0, prop.life.into()])
                .for_item(prop.occasions.into());
            let (mut cracker, regions) = (
                Cracker::new(random, prop.next_crack, room),
                struck.iter().map(|shard| shard.outline.clone()).collect(),
            );
            let outlines = match settings.kind {
                GlassKind::Tempered => cracker.dice(regions, &aim.at, rules.si().dice_size.into()),
                _ => cracker.web(regions, &web),
            };
            // At an edge or a corner most of the web falls outside the pane.
            let sparse = hit.power >= Power::Heavy
                && outlines.len() < HEAVY_SHARDS.min(room)
                && settings.radial_cracks == 0;
            if !sparse || web.spokes > 100 {
                return (outlines, cracker.next_crack);
            }
            web.spokes *= 2;
            web.rings += 2;
            web.radii[1] *= 1.6;
        }
    }
}
