//! Finds what a probe touches in a space.

use sdf_core::vectors::{blend, unit};
use sdf_core::{Bounds, Error, Layers, MAX_COORDINATE, Pose, PropId, Result, Vec3, check};
use sdf_physics::{BodySpec, BodyState, CastHit, Handle, Motion, Role, Shape, Space, Surface};

use super::sight::{SIGHT_SLACK, Sight};
use crate::api::{Blast, Object, Probe, Reach, Touch};
use crate::prototype::build_shape;

/// A turning shape is swept in straight steps: enough that it leaves no gap wider than itself, up to this many.
const MAX_SWING_STEPS: f32 = 64.0;
/// For counting those steps, a shape is at least this wide, in metres.
const THINNEST_BLADE: f32 = 0.01;
/// A ray goes on from this far past what it has pierced, in metres. Nothing counts as thinner.
const PIERCE_CLEARANCE: f32 = 0.001;
/// Two hits this near each other along a ray are on one surface, in metres.
const SAME_SURFACE: f32 = 1.0e-4;
/// A ray pierces at most this many surfaces.
const MAX_PIERCED: usize = 64;
/// A shorter line than this has no direction to speak of, in metres.
const SHORTEST_LINE: f32 = 1.0e-7;

/// Whether a body is on the probe's layers, and is not one that it ignores.
pub(crate) fn admits(probe: &Probe, space: &Space<Object>, handle: Handle) -> bool {
    let object = space.tag(handle);
    // To ignore a structure is to ignore each of its sections.
    let names_it = |&ignored: &Object| ignored == object || ignored == object.whole();
    space.layers(handle).on & probe.layers != 0 && !probe.ignore.iter().any(names_it)
}

/// The `wanted` things in reach, nearest first, and each once for each ray. `shelters` says what can block a blast.
pub(crate) fn touches(
    probe: &Probe,
    space: &Space<Object>,
    wanted: impl Fn(Object) -> bool,
    shelters: impl Fn(Handle) -> bool,
) -> Result<Vec<Touch>> {
    check::list("ignore", &probe.ignore)?;
    check::within("pierce", probe.pierce, 0.0..=MAX_COORDINATE)?;
    let admits = |handle| admits(probe, space, handle);
    let finds = |handle| admits(handle) && wanted(space.tag(handle));
    let mut touches = match &probe.reach {
        Reach::Ray { origin, direction, length } => {
            ray(space, origin, direction, *length, probe.pierce, finds).map_err(|error| error.at("ray"))?
        }
        Reach::Rays { origin, directions, length } => {
            check::list("rays.directions", directions)?;
            let mut touches = Vec::new();
            for direction in directions {
                let found = ray(space, origin, direction, *length, probe.pierce, finds);
                touches.extend(found.map_err(|error| error.at("rays"))?);
            }
            touches
        }
        Reach::Sweep { shape, from, to, rotation, end_rotation } => {
            let in_sweep = |error: Error| error.at("sweep");
            let start = check::pose(from, rotation).map_err(in_sweep)?;
            let end =
                check::pose(&to.unwrap_or(*from), &end_rotation.unwrap_or(*rotation)).map_err(in_sweep)?;
            each_once(sweep(space, &build_shape(shape).map_err(in_sweep)?, &start, &end, finds))
        }
        Reach::Blast(given) => {
            let blocks = |handle| admits(handle) && shelters(handle);
            each_once(blast(space, given, finds, blocks).map_err(|error| error.at("blast"))?)
        }
    };
    touches.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    Ok(touches)
}

/// The nearest touch of each thing. The level's tiles, and a swing's steps, find one thing several times.
fn each_once(mut touches: Vec<Touch>) -> Vec<Touch> {
    touches.sort_by(|a, b| a.object.cmp(&b.object).then(a.distance.total_cmp(&b.distance)));
    touches.dedup_by_key(|touch| touch.object);
    touches
}

/// A part of a prop that has no physics body of its own, such as a pane or a piece of a section.
pub(crate) struct Part {
    pub(crate) number: u32,
    pub(crate) shape: Shape,
    pub(crate) pose: Pose,
}

/// The numbers of the parts that `reach` touches, and where, if nothing else were there.
pub(crate) fn touches_among(reach: &Reach, parts: impl IntoIterator<Item = Part>) -> Vec<(u32, Touch)> {
    // A space of their own, which is never stepped, and in which each passes for the prop of its number.
    let mut space = Space::new(Role::Gameplay, &Vec3::zeros(), 1.0);
    for Part { number, shape, pose } in parts {
        let spec = BodySpec::new(&shape, Motion::Fixed, BodyState::at(pose), Surface::default());
        space.add(Object::Prop(PropId(number.into())), &spec);
    }
    let found = touches(&Probe::from(reach.clone()), &space, |_| true, |_| false).unwrap_or_default();
    found.into_iter().filter_map(|touch| Some((touch.object.prop()?.0 as u32, touch))).collect()
}

/// Where a line first meets a `wanted` body that things on `layers` collide with, up to `beyond` metres past its end.
pub(crate) fn first_along<T: Copy + Ord + Send + Sync>(
    space: &Space<T>,
    start: &Vec3,
    line: &Vec3,
    beyond: f32,
    layers: Layers,
    wanted: impl Fn(T) -> bool,
) -> Option<CastHit> {
    let blocks = |body| wanted(space.tag(body)) && space.layers(body).meet(layers);
    space.cast_ray(start, &line.try_normalize(SHORTEST_LINE)?, line.norm() + beyond, blocks)
}

pub(crate) fn touch(space: &Space<Object>, hit: CastHit, direction: Vec3) -> Touch {
    let CastHit { handle, part, distance, point, normal } = hit;
    Touch { object: space.tag(handle), part, point, normal, direction, distance, strength: 1.0 }
}

fn ray(
    space: &Space<Object>,
    origin: &Vec3,
    direction: &Vec3,
    length: f32,
    pierce: f32,
    finds: impl Fn(Handle) -> bool,
) -> Result<Vec<Touch>> {
    check::vector("origin", origin)?;
    check::vector("direction", direction)?;
    check::amount("length", length)?;
    let direction =
        direction.try_normalize(0.0).ok_or_else(|| Error::value("direction", "must not be zero"))?;
    let mut touches = Vec::new();
    // How far the ray has come, and how much of that was through props.
    let (mut travelled, mut crossed) = (0.0, 0.0);
    while touches.len() < MAX_PIERCED
        && travelled <= length
        && let Some(hit) =
            space.cast_ray(&(origin + direction * travelled), &direction, length - travelled, &finds)
    {
        let distance = travelled + hit.distance;
        let strength = if crossed > 0.0 { 1.0 - crossed / pierce } else { 1.0 };
        touches.push(Touch { distance, strength, ..touch(space, hit, direction) });
        let Some(thickness) = thickness_at(space, &hit, &direction, pierce - crossed) else { break };
        crossed += thickness;
        travelled = distance + thickness + PIERCE_CLEARANCE;
    }
    Ok(each_once(touches))
}

/// How far a ray goes within the prop that it has met, in metres. `None` if that is no prop, or is `most` thick.
fn thickness_at(space: &Space<Object>, hit: &CastHit, direction: &Vec3, most: f32) -> Option<f32> {
    if most <= PIERCE_CLEARANCE || space.tag(hit.handle).prop().is_none() {
        return None;
    }
    // The way out is the first surface that a ray meets on its way back. A thin wall is tried first, so that the far
    // side of a hollow prop is not taken for the back of its near one.
    let mut depth = PIERCE_CLEARANCE;
    while depth < most {
        depth = (2.0 * depth).min(most);
        let back =
            space.cast_ray(&(hit.point + direction * depth), &-direction, depth, |other| other == hit.handle);
        // From inside, it meets nothing, or the prop at once, or the surface by which the ray came in.
        if let Some(back) = back.filter(|back| back.distance > 0.0 && depth - back.distance > SAME_SURFACE) {
            return Some((depth - back.distance).max(PIERCE_CLEARANCE));
        }
    }
    // A single sheet, such as a banner, has no back of its own. Its collision ends where it does.
    let beyond = hit.point + direction * most;
    (space.nearest_point(hit.handle, &beyond) != beyond).then_some(PIERCE_CLEARANCE)
}

fn sweep(
    space: &Space<Object>,
    shape: &Shape,
    from: &Pose,
    to: &Pose,
    finds: impl Fn(Handle) -> bool,
) -> Vec<Touch> {
    let bounds = shape.bounds(&Pose::identity());
    // No point of the shape is farther than this from what it turns about.
    let arm = bounds.min.abs().sup(&bounds.max.abs()).norm();
    // Four times the sine of a quarter of the angle, which is nearly the angle.
    let (start, end) = (from.rotation.coords, to.rotation.coords);
    let angle = 2.0 * (start - end).norm().min((start + end).norm());
    let steps = (angle * arm / bounds.size().min().max(THINNEST_BLADE)).ceil().clamp(1.0, MAX_SWING_STEPS);
    let travel = (to.translation.vector - from.translation.vector) / steps;
    let mut touches = Vec::new();
    for step in (0..steps as u32).map(|step| step as f32) {
        // A cast cannot turn, so through each step the shape keeps the rotation of its middle.
        let [before, middle, after] = [0.0, 0.5, 1.0].map(|part| blend(from, to, (step + part) / steps));
        let pose = Pose::from_parts(before.translation, middle.rotation);
        for hit in space.sweep(shape, &pose, &travel, 0.0, &finds) {
            // The blow goes the way that the touching point of the shape moves, turn included.
            let on_shape = middle.inverse_transform_point(&hit.point.into());
            let moved = after * on_shape - before * on_shape;
            let distance = hit.distance + step * (travel.norm() + angle * arm / steps);
            touches.push(touch(space, CastHit { distance, ..hit }, unit(moved)));
        }
    }
    touches
}

fn check_blast(&Blast { centre, radius, inner_radius, push, .. }: &Blast) -> Result<()> {
    check::vector("centre", &centre)?;
    check::within("radius", radius, 0.0..=MAX_COORDINATE)?;
    check::within("inner_radius", inner_radius, 0.0..=radius)?;
    check::amount("push", push)
}

fn blast(
    space: &Space<Object>,
    blast: &Blast,
    finds: impl Fn(Handle) -> bool,
    blocks: impl Fn(Handle) -> bool,
) -> Result<Vec<Touch>> {
    check_blast(blast)?;
    let Blast { centre, radius, occlusion, .. } = *blast;
    let sight = occlusion.then(|| Sight::new(space, centre, &blocks));
    let mut touches = Vec::new();
    space.for_each_near(&Bounds { min: centre, max: centre }.grown(radius), |handle| {
        if !finds(handle) {
            return;
        }
        let object = space.tag(handle);
        let (point, middle) = (space.nearest_point(handle, &centre), space.bounds(handle).centre());
        let is_seen = |sight: &Sight| sight.sees(space, object, [point, middle], &blocks);
        touches.extend(
            blast_touch(blast, object, [point, middle]).filter(|_| sight.as_ref().is_none_or(is_seen)),
        );
    });
    Ok(touches)
}

/// How a blast touches an object with this nearest point and this middle, if it reaches that far.
pub(crate) fn blast_touch(blast: &Blast, object: Object, [point, middle]: [Vec3; 2]) -> Option<Touch> {
    let distance = (point - blast.centre).norm();
    // From on or inside a thing, its nearest point gives no direction.
    let direction = unit(if distance > SIGHT_SLACK { point } else { middle } - blast.centre);
    (distance <= blast.radius).then(|| {
        let strength = blast.strength(distance);
        Touch { object, part: None, point, normal: -direction, direction, distance, strength }
    })
}
