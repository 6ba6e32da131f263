//! Jars set on a prop, as a designer would who sees only its triangles.

use sdf_author::{Bake, Baked, Disk, Preset, Source};
use sdf_core::{Purpose, Random};
use sdf_sim::{PropDef, PropId, Vec3};

use crate::visible::Visible;
use crate::{Result, world_with};

const JAR: PropId = PropId(2);
const JARS: usize = 30;
/// Places that are tried. Most props have few where a jar fits, or none.
const TRIES: usize = 3000;
/// The width of a jar in metres, and as a share of the diagonal of a prop that is too small for that.
const WIDTH: (f32, f32) = (0.12, 0.07);
/// A jar's height over its width.
const SLENDERNESS: f32 = 1.5;
/// A surface is level if it rises no more than this share of a jar's width under one.
const LEVEL: f32 = 0.03;
/// A jar may move this far, in metres.
const STAYS: f32 = 0.02;
/// Long enough to fall asleep.
const TICKS: u32 = 400;

/// How many jars stayed where they were set and fell asleep unbroken, and how many were set, one at a time.
pub fn set_on(baked: &Baked, visible: &Visible) -> Result<(usize, usize)> {
    let width = WIDTH.0.min(WIDTH.1 * visible.bounds.size().norm());
    let size = Vec3::new(width, SLENDERNESS * width, width);
    let mut bake = Bake::new(Preset::named("ceramic", &Disk)?);
    bake.choices.pieces = 2;
    let jar = bake.run(&Source::cuboid(size)?, &Disk)?;
    let mut empty = world_with(baked, 1.0)?;
    let jar = empty.add_asset(jar.asset, jar.profile)?;

    let mut random = Random::new(0, Purpose::Probe, [0, 0]);
    let places = (0..TRIES).filter_map(|_| place(visible, size, &mut random));
    let (mut stayed, mut set) = (0, 0);
    for centre in places.take(JARS) {
        let mut world = empty.clone();
        world.spawn(JAR, PropDef::new(jar).at(centre))?;
        for _ in 0..TICKS {
            world.step();
        }
        let jar = world.prop(JAR)?;
        let moved = jar.pose.translation.vector - centre;
        if jar.asleep && !jar.destroyed && moved.norm() <= STAYS {
            stayed += 1;
        } else {
            eprintln!("     the jar at {centre:.3?} moved by {moved:.3?}; asleep: {}", jar.asleep);
        }
        set += 1;
    }
    Ok((stayed, set))
}

/// The centre of a jar on whatever is under a random point, if that is level, has room for it, and can be seen.
fn place(visible: &Visible, size: Vec3, random: &mut Random) -> Option<Vec3> {
    let from = visible.within([random.amount(0.0, 1.0), random.amount(0.0, 1.2), random.amount(0.0, 1.0)]);
    let (mut nearest, mut farthest) = (f32::MAX, 0.0_f32);
    for [x, z] in [[0.0, 0.0], [-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]] {
        let drop = visible.cast(from + Vec3::new(x, 0.0, z) * size.x, -Vec3::y())?;
        (nearest, farthest) = (nearest.min(drop), farthest.max(drop));
    }
    let centre = from + Vec3::y() * (size.y / 2.0 - nearest);
    let has_room = !visible.crosses(centre + Vec3::y() * LEVEL * size.x, size);
    let ways = [Vec3::y(), Vec3::x(), -Vec3::x(), Vec3::z(), -Vec3::z()];
    let is_seen = ways.into_iter().any(|way| visible.cast(centre, way).is_none());
    (farthest - nearest <= LEVEL * size.x && has_room && is_seen).then_some(centre)
}
