//! The rules of glass: which pane a hit finds, how it cracks, and what falls.

use std::sync::Arc;

use sdf_core::{BODY_TAG, GlassKind, GlassSettings, Hit, Power, PropId, Purpose, Random, Vec3};
use sdf_fracture::{Cracker, Flat, Joints, Outline, Web};
use sdf_physics::Shape;

use crate::api::{PropBody, Reach, Touch};
use crate::prototype::Shard;
use crate::state::probing::{Part, touches_among};
use crate::state::{Break, Crack, CrackCause, Gameplay, Prop};

/// The most shards that stand in one pane. Past it a hit knocks out what it finds without cracking it.
const MAX_STANDING: usize = 1024;
/// A body that has made a hole needs this share of its radius, since at a slant it first touches off its own path.
const CLEAR_WAY: f64 = 0.75;
/// A hit this far from any glass is on the frame or in a hole, in metres.
const NEAR_MISS: f64 = 0.01;
/// The fewest shards that a heavy hit makes, where there is room and glass enough.
const HEAVY_SHARDS: usize = 20;
/// A web with more spokes than this is not made denser again to reach that.
const MAX_SPOKES: u32 = 100;
/// The impulse that doubles a hole's area, in N·s.
const DOUBLING_IMPULSE: f32 = 25.0;
/// The most times that an impulse multiplies a hole's area.
const MAX_GROWTH: f32 = 9.0;
/// The radius of the smallest hole, in metres.
const MIN_HOLE: f64 = 0.003;
/// A hole's radius is at most this share of the side of a square as large as the glass, so that daggers stay in the frame.
const LARGEST_HOLE: f64 = 0.38;
/// The first ring of a wide hole lies at this share of its radius, so that what falls out is in many shards.
const INNER_RING: f64 = 0.17;
/// A point this far behind a pane's middle, in metres, is on its back. One in the plane strikes the front.
const BEHIND: f32 = 1.0e-4;

/// What a hit of some power does to a pane.
struct Severity {
    spokes: u32,
    rings: u32,
    /// The radius of the hole, in metres.
    hole: f64,
    /// The radius of the last ring, in holes.
    outermost_ring: f64,
}

fn severity(power: Power) -> Severity {
    match power {
        Power::VeryLight => Severity { spokes: 6, rings: 2, hole: 0.012, outermost_ring: 5.0 },
        Power::Light => Severity { spokes: 10, rings: 3, hole: 0.02, outermost_ring: 6.0 },
        Power::Medium => Severity { spokes: 12, rings: 4, hole: 0.1, outermost_ring: 2.0 },
        Power::Heavy => Severity { spokes: 16, rings: 4, hole: 0.33, outermost_ring: 1.0 },
        Power::Massive => Severity { spokes: 20, rings: 5, hole: 0.8, outermost_ring: 1.0 },
    }
}

/// The radius of the hole that a hit would make in a large pane, in metres.
fn hole_radius(hit: &Hit, settings: &GlassSettings) -> f64 {
    let grown =
        (1.0 + hit.impulse.unwrap_or(0.0) / DOUBLING_IMPULSE).min(MAX_GROWTH).sqrt() * settings.hole_scale;
    hit.radius.map_or(severity(hit.power).hole * f64::from(grown), f64::from).max(MIN_HOLE)
}

/// The glass that a hit finds.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) pane: u32,
    /// In the pane's plane, in true metres.
    at: Flat,
}

impl Aim {
    /// What it comes to if the prop's next hit lands there.
    pub(super) fn cause(self, prop: &Prop) -> CrackCause {
        CrackCause::Struck { at: self.at, occasion: prop.occasions }
    }

    /// In the prop's space, at its scale.
    fn local_point(&self, prop: &Prop) -> Vec3 {
        prop.pane_point(self.pane, &self.at).component_mul(&prop.scale)
    }

    /// How far a shard of the pane is from it, in metres.
    fn distance(&self, shard: &Shard) -> f64 {
        (shard.outline.nearest(&self.at) - self.at).norm()
    }
}

/// The nearest glass to `point`, unless the hit is `aimed` there and misses it. A bare, whole pane cannot be missed.
pub(super) fn aim(prop: &Prop, point: &Vec3, hit: &Hit, aimed: bool) -> Option<Aim> {
    struct Candidate {
        aim: Aim,
        /// From the point, in metres.
        distance: f32,
        /// The part of that which lies along the pane.
        miss: f64,
    }
    let local = prop.state.pose.inverse_transform_point(&(*point).into()).coords;
    let mut candidates = Vec::new();
    for pane in prop.pane_indices() {
        let glass = prop.pane(pane);
        let over =
            glass.flatten(&local.component_div(&prop.scale)).component_mul(&glass.stretch(&prop.scale));
        for shard in prop.shards_of(pane) {
            let aim = Aim { pane, at: shard.outline.nearest(&over) };
            let distance = (aim.local_point(prop) - local).norm();
            candidates.push(Candidate { aim, distance, miss: (aim.at - over).norm() });
        }
    }
    let nearest = candidates.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    let reach = NEAR_MISS + hole_radius(hit, &prop.prototype.profile().glass_settings) / 2.0;
    let is_bare_pane = prop.is_whole() && !prop.prototype.is_window();
    (!aimed || nearest.miss <= reach || is_bare_pane).then_some(nearest.aim)
}

/// The way through the pane, away from the side that `point` is on.
pub(super) fn through(prop: &Prop, aim: Aim, point: &Vec3) -> Vec3 {
    let normal = prop.state.pose.rotation * prop.pane(aim.pane).normal().component_div(&prop.scale);
    let offset = point - prop.state.point(&aim.local_point(prop));
    if offset.dot(&normal) < -BEHIND { normal } else { -normal }
}

/// Where a reach meets each pane of a window that it touches.
pub(super) fn panes_reached(prop: &Prop, reach: &Reach) -> Vec<Touch> {
    reached_among(prop, prop.pane_indices(), reach)
}

/// The same for the panes that have cracked, and so have no health left for a further hit to take.
pub(super) fn cracked_panes_reached(prop: &Prop, reach: &Reach) -> Vec<Touch> {
    let is_cracked = |pane: &u32| prop.standing.as_ref().is_some_and(|standing| !standing.contains(pane));
    reached_among(prop, prop.pane_indices().filter(is_cracked), reach)
}

fn reached_among(prop: &Prop, panes: impl Iterator<Item = u32>, reach: &Reach) -> Vec<Touch> {
    let part = |pane| {
        let shards = prop.shards_of(pane).into_iter();
        let parts = shards.filter_map(|shard| Some((shard.index, prop.part(shard.index)?)));
        let shape = Shape::of_parts(parts.map(|(index, part)| (index, part.centre, &part.shape)))?;
        Some(Part { number: pane, shape, pose: prop.state.pose })
    };
    touches_among(reach, panes.filter_map(part)).into_iter().map(|(_, touch)| touch).collect()
}

/// Fills in what comes loose and what stands of a pane that has some glass left.
pub(crate) fn crack(gameplay: &Gameplay, id: PropId, pane: u32, cause: CrackCause, plan: &mut Break) {
    let prop = &gameplay.props()[id];
    match cause {
        CrackCause::Struck { at, occasion } => {
            let of_this_life =
                Random::new(gameplay.settings().seed, Purpose::Crack, [id.0, prop.life.into()]);
            strike(prop, Aim { pane, at }, cause, &of_this_life.for_item(occasion.into()), plan);
        }
        CrackCause::Dropped => {
            let shards = Vec::from_iter(prop.shards.iter().filter(|shard| shard.pane == pane).cloned());
            plan.loose = shards.iter().map(|shard| shard.index).collect();
            plan.standing = prop.present().into_iter().filter(|piece| !plan.loose.contains(piece)).collect();
            let (first_new, next_crack) = (prop.next_shard, prop.next_crack);
            plan.crack = Some(Crack { pane, cause, shards, first_new, next_crack, lines: Vec::new() });
        }
    }
}

fn strike(prop: &Prop, aim: Aim, cause: CrackCause, random: &Random, plan: &mut Break) {
    let settings = &prop.prototype.profile().glass_settings;
    let before = prop.shards_of(aim.pane);
    let span = before.iter().map(|shard| shard.outline.area()).sum::<f64>().sqrt();
    // A blow that is too big for the pane still leaves daggers in the frame, unless it has a radius of its own.
    let mut hole = hole_radius(&plan.hit, settings);
    if plan.hit.radius.is_none() {
        hole = hole.min(LARGEST_HOLE * span);
    }

    // Cracks stop at older ones, so only the shards within the web are cut again. Tempered glass goes all at once.
    let nearest = before.iter().map(|shard| aim.distance(shard)).fold(f64::MAX, f64::min);
    let web_radius = nearest.max(hole * severity(plan.hit.power).outermost_ring);
    let is_struck =
        |shard: &Arc<Shard>| settings.kind == GlassKind::Tempered || aim.distance(shard) <= web_radius;
    let (struck, mut shards): (Vec<_>, Vec<_>) = before.into_iter().partition(is_struck);
    let room = (settings.maximum_shards as usize)
        .min(MAX_STANDING.saturating_sub(shards.len()))
        .saturating_sub(struck.len());
    let (outlines, next_crack) =
        pattern(prop, random, &struck, aim.at, hole.min(0.5 * span), &plan.hit, room);
    let numbered = (prop.next_shard..).zip(outlines);
    shards.extend(numbered.map(|(index, outline)| Arc::new(Shard::new(index, aim.pane, outline))));

    // What the hit leaves stands only if it reaches the frame through other shards that do.
    let is_passed_through = plan.hit.tags.iter().any(|tag| tag == BODY_TAG);
    let (mut loose, left) = knock_out(prop, shards, &struck, aim, hole, is_passed_through);
    let joints = Joints::between(left.iter().map(|shard| &shard.outline));
    let held = joints.held(settings.kind == GlassKind::Laminated);
    let lines = prop.crack_lines(aim.pane, &joints, &held);
    let mut standing = Vec::new();
    for (shard, held) in left.into_iter().zip(held) {
        if held { standing.push(shard) } else { loose.push(shard) }
    }
    loose.sort_by_key(|shard| shard.index);

    // The frame and the other panes stand as they did.
    let of_this_pane =
        |index: u32| index == aim.pane || prop.shard(index).is_some_and(|shard| shard.pane == aim.pane);
    plan.standing = prop.present();
    plan.standing.retain(|&index| !of_this_pane(index));
    plan.standing.extend(standing.iter().map(|shard| shard.index));
    plan.standing.sort_unstable();
    plan.loose = loose.iter().map(|shard| shard.index).collect();
    plan.point = plan.pose.transform_point(&aim.local_point(prop).into()).coords;
    plan.launch_radius = Some(hole as f32);

    // Peers have the old shards that stand already, so those are left out.
    standing.retain(|shard| shard.index >= prop.next_shard);
    let mut shards = [standing, loose].concat();
    shards.sort_by_key(|shard| shard.index);
    plan.crack = Some(Crack { pane: aim.pane, cause, shards, first_new: prop.next_shard, next_crack, lines });
}

/// Divides a pane's shards into those that a hole of radius `hole` takes, and the rest. The new ones came of `struck`.
fn knock_out(
    prop: &Prop,
    shards: Vec<Arc<Shard>>,
    struck: &[Arc<Shard>],
    aim: Aim,
    hole: f64,
    is_passed_through: bool,
) -> (Vec<Arc<Shard>>, Vec<Arc<Shard>>) {
    let is_new = |shard: &Shard| shard.index >= prop.next_shard;
    let is_within = |shard: &Shard, radius: f64| (shard.outline.centroid() - aim.at).norm() < radius;
    let new = shards.iter().filter(|shard| is_new(shard)).map(|shard| (aim.distance(shard), shard.index));
    let closest = new.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index);
    let core = hole / 3.0;
    let was_crushed = struck.iter().filter(|shard| aim.distance(shard) < core).count() > 2;
    // A long dagger may reach from outside the hole into the way of a body.
    let juts = |shard: &Shard| is_passed_through && aim.distance(shard) < CLEAR_WAY * hole;
    let goes = |shard: &Shard| match prop.prototype.profile().glass_settings.kind {
        // A pane that simulates has no frame.
        _ if prop.body == PropBody::Dynamic => true,
        // The closest always goes, so that every hit makes a hole.
        GlassKind::Plate => {
            is_new(shard) && (is_within(shard, hole) || juts(shard) || Some(shard.index) == closest)
        }
        // The film gives way only where the glass was crushed before.
        GlassKind::Laminated => is_new(shard) && was_crushed && is_within(shard, core),
        _ => true,
    };
    // Dust that is too fine to collide cannot stand.
    shards.into_iter().partition(|shard| goes(shard) || shard.built(&prop.prototype).is_none())
}

/// The outlines that the `struck` shards become, at most `room` more than they are; and the name of the next crack.
fn pattern(
    prop: &Prop,
    random: &Random,
    struck: &[Arc<Shard>],
    at: Flat,
    hole: f64,
    hit: &Hit,
    room: usize,
) -> (Vec<Outline>, u32) {
    let settings = &prop.prototype.profile().glass_settings;
    let Severity { spokes, rings, outermost_ring, .. } = severity(hit.power);
    // A bullet's hole is the first ring of a far wider web. A brick's takes most of its web with it.
    let first_ring = if outermost_ring > 2.0 { 1.0 } else { INNER_RING };
    let mut web = Web {
        centre: at,
        spokes: if settings.radial_cracks > 0 { settings.radial_cracks } else { spokes },
        rings: if settings.ring_cracks > 0 { settings.ring_cracks } else { rings },
        radii: [hole * first_ring, hole * outermost_ring],
        irregularity: settings.irregularity.into(),
    };
    loop {
        let mut cracker = Cracker::new(random.clone(), prop.next_crack, room);
        let regions = struck.iter().map(|shard| shard.outline.clone()).collect();
        let outlines = match settings.kind {
            GlassKind::Tempered => cracker.dice(regions, &at, prop.prototype.rules.si().dice_size.into()),
            _ => cracker.web(regions, &web),
        };
        // At an edge or a corner most of the web falls outside the pane, so it is tried again, denser and wider.
        let sparse = hit.power >= Power::Heavy
            && outlines.len() < HEAVY_SHARDS.min(room)
            && settings.radial_cracks == 0;
        if !sparse || web.spokes > MAX_SPOKES {
            return (outlines, cracker.next_crack);
        }
        web.spokes *= 2;
        web.rings += 2;
        web.radii[1] *= 1.6;
    }
}
