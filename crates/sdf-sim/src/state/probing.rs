//! Finds what a probe touches in a space.

use sdf_core::vectors::{blend, unit};
use sdf_core::{Bounds, Error, Layers, MAX_COORDINATE, Pose, PropId, Result, Vec3, check};
use sdf_physics::{BodySpec, BodyState, CastHit, Handle, Motion, Role, Shape, Space, Surface};

use crate::api::{Blast, Object, Probe, Reach, Touch};
use crate::prototype::build_shape;

/// A turning shape is swept in straight steps: enough that it leaves no gap wider than itself, up to this many.
const MAX_SWING_STEPS: f32 = 64.0;
/// For counting those steps, a shape is at least this wide, in metres.
const THINNEST_BLADE: f32 = 0.01;
/// A blast's line of sight starts and ends this far short, in metres, so that the surfaces there do not block it.
const SIGHT_SLACK: f32 = 0.01;
/// A shorter line than this has no direction to speak of, in metres.
const SHORTEST_LINE: f32 = 1.0e-7;

/// The `wanted` things in reach, nearest first and each once. `shelters` says what can block a blast.
pub(crate) fn touches(
    probe: &Probe,
    space: &Space<Object>,
    wanted: impl Fn(Object) -> bool,
    shelters: impl Fn(Object) -> bool,
) -> Result<Vec<Touch>> {
    check::list("ignore", &probe.ignore)?;
    // To ignore a structure is to ignore each of its sections.
    let ignores = |object: Object| {
        probe
            .ignore
            .iter()
            .any(|&ignored| ignored == object || Some(ignored) == object.prop().map(Object::Prop))
    };
    let admits = |handle| space.layers(handle).on & probe.layers != 0 && !ignores(space.tag(handle));
    let finds = |handle| admits(handle) && wanted(space.tag(handle));
    let mut touches = match &probe.reach {
        Reach::Ray { origin, direction, length } => {
            ray(space, origin, direction, *length, finds).map_err(|error| error.at("ray"))?
        }
        Reach::Sweep { shape, from, to, rotation, end_rotation } => {
            let in_sweep = |error: Error| error.at("sweep");
            let start = check::pose(from, rotation).map_err(in_sweep)?;
            let end =
                check::pose(&to.unwrap_or(*from), &end_rotation.unwrap_or(*rotation)).map_err(in_sweep)?;
            sweep(space, &build_shape(shape).map_err(in_sweep)?, &start, &end, finds)
        }
        Reach::Blast(given) => {
            let blocks = |handle| admits(handle) && shelters(space.tag(handle));
            blast(space, given, finds, blocks).map_err(|error| error.at("blast"))?
        }
    };
    // The level's tiles, and a swing's steps, find one thing several times.
    touches.sort_by(|a, b| a.object.cmp(&b.object).then(a.distance.total_cmp(&b.distance)));
    touches.dedup_by_key(|touch| touch.object);
    touches.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    Ok(touches)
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

fn touch(space: &Space<Object>, hit: CastHit, direction: Vec3) -> Touch {
    let CastHit { handle, part, distance, point, normal } = hit;
    Touch { object: space.tag(handle), part, point, normal, direction, distance, strength: 1.0 }
}

fn ray(
    space: &Space<Object>,
    origin: &Vec3,
    direction: &Vec3,
    length: f32,
    finds: impl Fn(Handle) -> bool,
) -> Result<Vec<Touch>> {
    check::vector("origin", origin)?;
    check::vector("direction", direction)?;
    check::amount("length", length)?;
    let direction =
        direction.try_normalize(0.0).ok_or_else(|| Error::value("direction", "must not be zero"))?;
    let first = space.cast_ray(origin, &direction, length, finds);
    Ok(Vec::from_iter(first.map(|hit| touch(space, hit, direction))))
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

fn blast(
    space: &Space<Object>,
    blast: &Blast,
    finds: impl Fn(Handle) -> bool,
    blocks: impl Fn(Handle) -> bool,
) -> Result<Vec<Touch>> {
    let Blast { centre, radius, inner_radius, occlusion, push } = *blast;
    check::vector("centre", &centre)?;
    check::within("radius", radius, 0.0..=MAX_COORDINATE)?;
    check::within("inner_radius", inner_radius, 0.0..=radius)?;
    check::amount("push", push)?;
    let mut touches = Vec::new();
    space.for_each_near(&Bounds { min: centre, max: centre }.grown(radius), |handle| {
        if !finds(handle) {
            return;
        }
        let object = space.tag(handle);
        let (point, middle) = (space.nearest_point(handle, &centre), space.bounds(handle).centre());
        let distance = (point - centre).norm();
        let seen = |target| sees(space, centre, target, |other| space.tag(other) != object && blocks(other));
        if distance <= radius && (!occlusion || seen(point) || seen(middle)) {
            // From on or inside a thing, its nearest point gives no direction.
            let direction = unit(if distance > SIGHT_SLACK { point } else { middle } - centre);
            let strength = blast.strength(distance);
            touches.push(Touch {
                object,
                part: None,
                point,
                normal: -direction,
                direction,
                distance,
                strength,
            });
        }
    });
    Ok(touches)
}

fn sees(space: &Space<Object>, centre: Vec3, target: Vec3, blocks: impl Fn(Handle) -> bool) -> bool {
    let direction = unit(target - centre);
    let length = (target - centre).norm() - 2.0 * SIGHT_SLACK;
    let start = centre + direction * SIGHT_SLACK;
    // The barrel that blows up does not shelter anything from itself.
    let blocks = |handle| {
        blocks(handle)
            && (matches!(space.tag(handle), Object::Level(_)) || space.nearest_point(handle, &start) != start)
    };
    length <= 0.0 || space.cast_ray(&start, &direction, length, blocks).is_none()
}
