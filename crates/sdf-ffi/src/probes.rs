//! The space that an attack or a query reaches into, and what it finds there.

use std::mem::MaybeUninit;

use sdf_sim as sim;

use crate::enums::Choice;
use crate::memory::{Growing, fill};
use crate::status::Result;
use crate::{Bool, List, Object, Optional, Pose, ProbeKind, Rotation, Shape, Status, Vec3, World};

/// A ray, a swept shape or a blast, with what it may find.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub struct_size: u32,
    pub kind: MaybeUninit<ProbeKind>,
    /// Things that it passes through, such as the attacker.
    pub ignore: List<Object>,
    /// It finds, and is blocked by, only things on these layers. Default: all.
    pub layers: u32,
    /// Where a ray or a sweep starts, or a blast's centre.
    pub origin: Vec3,
    /// A ray's, of any length.
    pub direction: Vec3,
    /// How far a ray goes.
    pub length: f32,
    /// What a sweep moves.
    pub shape: Shape,
    /// How that is turned at the start.
    pub rotation: Rotation,
    /// Where it ends. The same pose as at the start makes it an overlap.
    pub end: Pose,
    /// A blast's strength falls evenly to nothing here.
    pub radius: f32,
    /// It is full out to here. Default 0.
    pub inner_radius: f32,
    /// The impulse that a blast gives each simulating prop and body at full strength. At the default of 0, the hit's power throws each by its mass.
    pub push: f32,
    /// Whether the level, props and bodies other than pawns shelter from a blast. Default off.
    pub occlusion: Bool,
    /// One for each of several rays, of any length.
    pub directions: List<Vec3>,
    /// The thickness of props that a ray goes through, fading on the way. Default 0.
    pub pierce: f32,
}

impl Growing for Probe {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, directions);
}

impl Probe {
    fn new(kind: ProbeKind, origin: Vec3) -> Self {
        let rotation = sim::Rotation::identity().into();
        Self {
            struct_size: 0,
            kind: MaybeUninit::new(kind),
            ignore: List::default(),
            layers: u32::MAX,
            origin,
            direction: Vec3::default(),
            length: 0.0,
            shape: Shape::default(),
            rotation,
            end: Pose { position: origin, rotation },
            radius: 0.0,
            inner_radius: 0.0,
            push: 0.0,
            occlusion: false.into(),
            directions: List::default(),
            pierce: 0.0,
        }
    }

    pub(crate) unsafe fn read(given: *const Self) -> Result<sim::Probe> {
        let given = Self::new(ProbeKind::Ray, Vec3::default()).overlaid("probe", given)?;
        let mut probe = match ProbeKind::read("probe.kind", given.kind)? {
            ProbeKind::Ray => sim::Probe::ray(given.origin.into(), given.direction.into(), given.length),
            ProbeKind::Rays => sim::Probe::rays(
                given.origin.into(),
                given.directions.read("directions", Into::into)?,
                given.length,
            ),
            ProbeKind::Sweep => {
                let start = Pose { position: given.origin, rotation: given.rotation };
                sim::Probe::sweep(given.shape.read()?, start, given.end)
            }
            ProbeKind::Blast => {
                let mut blast = sim::Blast::new(given.origin.into(), given.radius);
                (blast.inner_radius, blast.push) = (given.inner_radius, given.push);
                blast.occlusion = given.occlusion.get();
                sim::Probe::blast(blast)
            }
        };
        probe.ignore = given.ignore.try_read("ignore", |object| object.read())?;
        Ok(probe.layers(given.layers).pierce(given.pierce))
    }
}

/// A ray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_ray(origin: Vec3, direction: Vec3, length: f32, out: *mut Probe) -> Status {
    fill(out, || Ok(Probe { direction, length, ..Probe::new(ProbeKind::Ray, origin) }))
}

/// Several rays from one point, as a shotgun's pellets. It still needs their `directions`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_rays(origin: Vec3, length: f32, out: *mut Probe) -> Status {
    fill(out, || Ok(Probe { length, ..Probe::new(ProbeKind::Rays, origin) }))
}

/// A sweep between two poses, turning on the way. It still needs a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_sweep(start: Pose, end: Pose, out: *mut Probe) -> Status {
    fill(out, || Ok(Probe { rotation: start.rotation, end, ..Probe::new(ProbeKind::Sweep, start.position) }))
}

/// A blast that fades from its centre and passes through walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_blast(centre: Vec3, radius: f32, out: *mut Probe) -> Status {
    fill(out, || Ok(Probe { radius, ..Probe::new(ProbeKind::Blast, centre) }))
}

/// One thing that a probe found.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub object: Object,
    /// The index of the standing piece, if a ray or a sweep met a broken prop.
    pub part: Optional<u32>,
    pub point: Vec3,
    /// Out of the thing there, or back towards a blast; zero if a ray started inside.
    pub normal: Vec3,
    /// The way the probe travelled there: of unit length, or zero.
    pub direction: Vec3,
    /// How far it had come.
    pub distance: f32,
    /// 1, or less in the fading part of a blast.
    pub strength: f32,
    pub reserved: [u32; 3],
}

impl From<sim::Touch> for Touch {
    fn from(touch: sim::Touch) -> Self {
        Self {
            object: touch.object.into(),
            part: touch.part.into(),
            point: touch.point.into(),
            normal: touch.normal.into(),
            direction: touch.direction.into(),
            distance: touch.distance,
            strength: touch.strength,
            reserved: [0; 3],
        }
    }
}

/// The level shapes, props and host bodies that a probe finds, nearest first. Debris is never among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_query(world: World, probe: *const Probe, out: *mut List<Touch>) -> Status {
    world.answer(out, |held| {
        let touches = held.world.query(&held.convention.to_sdf().convert(Probe::read(probe)?))?;
        Ok(held.results.renew().list(held.convention.to_host().convert(touches)))
    })
}

/// The loose pieces that a probe finds, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_query_debris(
    world: World,
    probe: *const Probe,
    out: *mut List<Touch>,
) -> Status {
    world.answer(out, |held| {
        let touches = held.world.query_debris(&held.convention.to_sdf().convert(Probe::read(probe)?))?;
        Ok(held.results.renew().list(held.convention.to_host().convert(touches)))
    })
}
