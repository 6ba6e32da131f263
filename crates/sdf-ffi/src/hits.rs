//! Blows, and the answers to them.

use std::mem::MaybeUninit;

use sdf_sim as sim;

use crate::enums::Choice;
use crate::handles::Handle;
use crate::memory::{Growing, answer_if_asked, fill, text};
use crate::results::Arena;
use crate::status::Result;
use crate::{
    Bool, List, Optional, OutcomeKind, PieceId, Power, Probe, PropId, Rejection, Status, Text, Touch, Vec3,
    World,
};

/// A blow on one prop.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// In an event it is 0, so set it in a copy that you pass back.
    pub struct_size: u32,
    /// Checked against the profile's power gate.
    pub power: MaybeUninit<Power>,
    /// Health taken, before the profile's multiplier.
    pub damage: f32,
    /// Where it lands in the world; the centre of mass if absent.
    pub point: Optional<Vec3>,
    /// The way it travels, of any length; from the point to the centre of mass if absent.
    pub direction: Optional<Vec3>,
    /// Out of the surface at the point, for placing a mark.
    pub normal: Optional<Vec3>,
    /// The momentum that it carries.
    pub impulse: Optional<f32>,
    /// A hit without one skips the speed gate.
    pub speed: Optional<f32>,
    /// How far from the point pieces come loose; the profile's damage radius if absent.
    pub radius: Optional<f32>,
    /// The host's name for who struck, passed on in events.
    pub instigator: Optional<u64>,
    /// The instigator's name for one swing or shot, which hits a prop only once.
    pub attack: Optional<u64>,
    /// The id of the asset whose pieces the prop breaks into if this is fatal; see `sdf_cut_around`.
    pub breaks_into: Optional<u64>,
    /// The host's labels, passed on in events.
    pub tags: List<Text>,
}

impl Growing for Hit {}

impl Hit {
    /// All but its tags.
    fn untagged(hit: &sim::Hit) -> Self {
        Self {
            struct_size: 0,
            power: MaybeUninit::new(hit.power.into()),
            damage: hit.damage,
            point: hit.point.into(),
            direction: hit.direction.into(),
            normal: hit.normal.into(),
            impulse: hit.impulse.into(),
            speed: hit.speed.into(),
            radius: hit.radius.into(),
            instigator: hit.instigator.into(),
            attack: hit.attack.into(),
            breaks_into: hit.breaks_into.map(|asset| asset.0).into(),
            tags: List::default(),
        }
    }

    fn new(power: MaybeUninit<Power>) -> Self {
        Self { power, ..Self::untagged(&sim::Hit::new(sim::Power::Light)) }
    }

    pub(crate) fn lend(hit: &sim::Hit, arena: &Arena) -> *const Self {
        arena.one(Self { tags: arena.texts(&hit.tags), ..Self::untagged(hit) })
    }

    unsafe fn read(given: *const Self) -> Result<sim::Hit> {
        let given = Self::new(MaybeUninit::zeroed()).overlaid("hit", given)?;
        let mut hit = sim::Hit::new(Power::read("power", given.power)?).damage(given.damage);
        [hit.point, hit.direction, hit.normal] =
            [given.point, given.direction, given.normal].map(Optional::read);
        [hit.impulse, hit.speed, hit.radius] = [given.impulse, given.speed, given.radius].map(Optional::read);
        [hit.instigator, hit.attack] = [given.instigator, given.attack].map(Optional::read);
        hit.breaks_into = given.breaks_into.read().map(sim::AssetId);
        hit.tags = given.tags.try_read("tags", |tag| text("tags", tag).map(String::from))?;
        Ok(hit)
    }
}

/// A hit with nothing but its power and damage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_hit(power: MaybeUninit<Power>, damage: f32, out: *mut Hit) -> Status {
    fill(out, || Ok(Hit { damage, ..Hit::new(power) }))
}

/// A hit with the power that goes with its damage, for a game that has only that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_hit_for_damage(damage: f32, out: *mut Hit) -> Status {
    fill(out, || Ok(Hit { damage, ..Hit::new(MaybeUninit::new(sim::Power::for_damage(damage).into())) }))
}

/// What one hit did.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Struck {
    /// The prop that took it.
    pub prop: PropId,
    pub outcome: OutcomeKind,
    pub rejection: Rejection,
    /// If the prop survived.
    pub health_lost: f32,
    pub reserved: [u32; 3],
}

impl From<sim::Struck> for Struck {
    fn from(struck: sim::Struck) -> Self {
        Self::new(struck.prop, struck.outcome)
    }
}

impl Struck {
    fn new(prop: sim::PropId, outcome: sim::HitOutcome) -> Self {
        let (outcome, rejection, health_lost) = match outcome {
            sim::HitOutcome::Rejected(reason) => (OutcomeKind::Rejected, reason.into(), 0.0),
            sim::HitOutcome::Survived { health_lost } => {
                (OutcomeKind::Survived, Rejection::None, health_lost)
            }
            sim::HitOutcome::Destroyed => (OutcomeKind::Destroyed, Rejection::None, 0.0),
            sim::HitOutcome::Chipped => (OutcomeKind::Chipped, Rejection::None, 0.0),
            other => unreachable!("{other:?} has no name in C"),
        };
        Self { prop: prop.0, outcome, rejection, health_lost, reserved: [0; 3] }
    }
}

/// Strikes a prop. The outcome is decided at once; the hits of a chain that it starts come as events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_hit(
    world: World,
    prop: PropId,
    hit: *const Hit,
    out_or_null: *mut Struck,
) -> Status {
    answer_if_asked(out_or_null, || {
        let command = sim::Command::Hit { prop: sim::PropId(prop), hit: Hit::read(hit)? };
        Ok(world.with(|held| held.apply(command))?[0].into())
    })
}

/// Strikes each prop that a probe finds, nearest first, and pushes the debris in its reach.
///
/// Gives its hits and those of the chains that they start. Each gets its own point and normal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_attack(
    world: World,
    probe: *const Probe,
    hit: *const Hit,
    out_or_null: *mut List<Struck>,
) -> Status {
    answer_if_asked(out_or_null, || {
        let command = sim::Command::Attack { probe: Probe::read(probe)?, hit: Hit::read(hit)? };
        world.with(|held| held.apply(command).map(|struck| held.results.renew().list(struck)))
    })
}

/// One thing that an attack touched.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Reached {
    pub touch: Touch,
    /// Whether `struck` counts. It does for a prop, and for anything that was sheltered.
    pub has_outcome: Bool,
    /// What the blow did.
    pub struck: Struck,
    pub reserved: [u32; 2],
}

impl From<sim::Reached> for Reached {
    fn from(sim::Reached { touch, outcome, .. }: sim::Reached) -> Self {
        let prop = touch.object.prop().unwrap_or(sim::PropId(0));
        let struck = Struck::new(prop, outcome.unwrap_or(sim::HitOutcome::Survived { health_lost: 0.0 }));
        Self { touch: touch.into(), has_outcome: outcome.is_some().into(), struck, reserved: [0; 2] }
    }
}

/// All that the latest attack touched, with what came of each: as struck, or nearest first for a blast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_last_attack(world: World, out: *mut List<Reached>) -> Status {
    world.answer(out, |held| {
        let reached = held.convention.to_host().convert(held.world.last_attack().to_vec());
        Ok(held.results.renew().list(reached))
    })
}

/// Requests one of a prop's `custom_effects` on this peer, with the point, direction, speed, power and tags of `like`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_request_custom_effect(world: World, prop: PropId, like: *const Hit) -> Status {
    world.call(|held| {
        let like = held.convention.to_sdf().convert(Hit::read(like)?);
        Ok(held.world.request_custom_effect(sim::PropId(prop), like)?)
    })
}

/// Breaks a loose piece into its second-level pieces on this peer, which part at `speed`. Gives whether it had any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_split_piece(
    world: World,
    piece: PieceId,
    speed: f32,
    out_or_null: *mut Bool,
) -> Status {
    answer_if_asked(out_or_null, || {
        world.with(|held| {
            let speed = held.convention.to_sdf().length(speed);
            Ok(held.edit().split_piece(piece.into(), speed)?.into())
        })
    })
}
