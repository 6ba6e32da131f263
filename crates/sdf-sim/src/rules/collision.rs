//! What two things do to each other when they meet. Each prop takes a hit by the energy that the two lose.

use sdf_core::vectors::unit;
use sdf_core::{BODY_TAG, BUMP_SPEED, Hit, HitOutcome, Impact, PAWN_TAG, PropId, Vec3};
use sdf_physics::{Approach, FACES_UP};

use super::aftermath::shove;
use super::blame;
use super::chain::strike;
use super::crushing::{Ram, crush};
use super::masses::{Party, lost_energy};
use super::standing::damage_radius;
use super::strike::{Cause, Crash, Strike};
use crate::api::{Bump, Object, PropBody};
use crate::prototype::Kind;
use crate::state::change::{Notice, Noticed};
use crate::state::{Context, Gameplay, Harm, Prop};

/// A chunk hits any prop that it closes in on at this speed, in m/s.
pub(super) const CRUSHING: f32 = 2.0;
/// A kinematic body that closes in at this speed, in m/s, crushes what cannot get out of its way.
pub(super) const CREEPING: f32 = 0.05;
/// It has done so once it is in by this share of the prop's diagonal.
const PRESS_DEPTH: f32 = 0.05;
/// The cosine of the flattest slant that a hole in glass is widened for.
const GLANCING: f32 = 0.33;
/// A contact that has done harm does more only at this many times the speed.
const HARDER: f32 = 1.5;
/// A slower meeting never does harm, in m/s. Things at rest on each other tremble by less.
const TREMBLING: f32 = 0.25;
/// Nor does this between things that touch already, in m/s. The solver parts props that were placed in each other at less.
const JOSTLING: f32 = 1.0;
/// For this many seconds after a prop is placed, it may be dropping onto what it was meant to stand on.
const SETTLING_TIME: f32 = 0.5;
/// Meanwhile a slower meeting does no harm, whatever the masses, in m/s. It is that of a drop of 20 cm.
const SETTLING: f32 = 2.0;
/// Nor does a slower meeting with a pawn, which gives way unless it is at a run.
const WALKING: f32 = 4.0;
/// A thing that closes in on another at less than this share of its speed rolls or slides on it.
const ROLLING: f32 = 0.2;
/// A prop is crushed once it has given way by this share of its diagonal.
const CRUSH_DEPTH: f32 = 0.1;
/// Or by this share of its height, if that is less. A plate that lies flat has little way to give.
const CRUSH_SHARE: f32 = 0.15;
/// The largest share of its closing speed that a body loses to a prop that it breaks.
const MAX_SLOWING: f32 = 0.2;
/// A thing runs into a prop, for the rules of `break_by_*`, if it brings this share of their closing speed.
const RUNS_INTO: f32 = 0.25;
/// Glass breaks where it is struck: a light thing has only this much of a pane to overcome, in m².
const GLASS_PATCH: f32 = 0.09;
/// In kg/m³.
const GLASS_DENSITY: f32 = 2500.0;

/// What a collision leaves in the mover's way.
pub(super) enum Way {
    Clear,
    Blocked(Harm),
}

/// Two things as they meet. The striker is the one that brings more of the speed.
struct Collision {
    striker: Party,
    struck: Party,
    point: Vec3,
    /// The striker's, relative to the other, in m/s.
    velocity: Vec3,
    /// The part of that which closes in.
    speed: f32,
    /// In joules.
    energy: f32,
    /// What the striker's weight would add to that if the other gave way under it, in joules.
    crushing: f32,
    instigator: Option<u64>,
    were_touching: bool,
    /// Whether a kinematic body is driving on into a lighter prop that has nowhere to go.
    presses: bool,
}

/// Returns `None` if the two only touch, or nothing minds their meeting.
///
/// A contact that is known from an earlier tick comes with its `earlier` harm, and counts again only if it does new harm.
pub(super) fn collide(
    cx: &mut Context,
    mover: Object,
    other: Object,
    met: &Approach,
    earlier: Option<Harm>,
) -> Option<Way> {
    let is_spent = earlier == Some(Harm::Spent);
    if met.speed <= 0.0 || is_spent || belong_together(cx, mover, other) || belong_together(cx, other, mover)
    {
        return None;
    }
    let collision = Collision::new(cx, mover, other, met);
    let Collision { striker, struck, speed, .. } = collision;
    if !collision.presses && matches!(earlier, Some(Harm::DoneAt(before)) if speed <= HARDER * before) {
        return None;
    }
    let (on_struck, on_striker) =
        (collision.hit(cx, &struck, &striker), collision.hit(cx, &striker, &struck));
    let harms = on_struck.is_some() || on_striker.is_some();
    // The next corner of a barrel that rolls comes down at a small share of its speed.
    let rolls = speed < ROLLING * cx.handle(mover).map_or(0.0, |body| cx.space().next_velocity(body).norm());
    if !harms && (speed < BUMP_SPEED || ((rolls || earlier.is_some()) && !collision.rams(cx))) {
        return None;
    }
    for (party, other) in [(&striker, &struck), (&struck, &striker)] {
        if harms || !(rolls || earlier.is_some()) {
            collision.announce(cx, party, other);
        }
    }

    if collision.goes_through(cx, met) {
        return Some(Way::Clear);
    }

    // Both hits were judged as things stood, so it does not matter to either which comes first.
    let gave_way = deal(cx, struck.object, on_struck, Cause::Contact);
    let momentum = 2.0 * collision.energy / speed;
    let crash = Crash {
        speed,
        travel: if striker.object == mover { met.travel } else { -met.travel },
        rebound: striker.normal * if gave_way { 0.0 } else { (momentum / striker.kg).min(speed) },
    };
    let shattered = deal(cx, striker.object, on_striker, Cause::Crash(crash));
    // The solver will not see the two meet, so what is left of them gets its impulse here.
    if gave_way && !shattered {
        let share = (struck.kg / (striker.kg + struck.kg)).min(MAX_SLOWING);
        shove(cx, striker.object, striker.normal * (striker.kg * speed * share), None);
    } else if shattered && !gave_way {
        shove(cx, struck.object, struck.normal * momentum, Some(collision.point));
    }
    let is_clear = if striker.object == mover { gave_way } else { shattered };
    // A press that has not crushed it at once never will.
    let harm = if collision.presses {
        Harm::Spent
    } else if harms {
        Harm::DoneAt(speed)
    } else {
        Harm::NoneYet
    };
    Some(if is_clear { Way::Clear } else { Way::Blocked(harm) })
}

/// Returns whether the hit broke the prop, or a part of it.
fn deal(cx: &mut Context, object: Object, hit: Option<Hit>, cause: Cause) -> bool {
    let (Some(id), Some(hit)) = (object.prop(), hit) else { return false };
    // The other's break may have taken this one with it, in a chain.
    !cx.is_solid(id)
        || matches!(strike(cx, id, Strike::new(hit, cause)), HitOutcome::Destroyed | HitOutcome::Chipped)
}

/// Whether `other` is a section, a fitting or the carrier of the prop that `object` is, or has the same carrier.
fn belong_together(gameplay: &Gameplay, object: Object, other: Object) -> bool {
    object.prop().is_some_and(|id| {
        let parent = gameplay.props()[id].parent;
        other.prop() == Some(id)
            || (parent.is_some()
                && other.prop().is_some_and(|other| gameplay.props()[other].parent == parent))
            || gameplay.is_fitting(other, id)
            || parent.map(Object::Body) == Some(other)
    })
}

impl Collision {
    fn new(gameplay: &Gameplay, mover: Object, other: Object, met: &Approach) -> Self {
        let their_speed = Party::speed_along(gameplay, other, &met.normal);
        let mut striker = Party::new(gameplay, mover, met.normal, met.speed - their_speed);
        let mut struck = Party::new(gameplay, other, -met.normal, their_speed);
        let mut velocity = met.velocity;
        if struck.speed > striker.speed {
            (striker, struck, velocity) = (struck, striker, -velocity);
        }
        // Nobody answers for standing in the way, but whoever sent a prop there does.
        let sender = struck.object.prop().and(gameplay.instigator_of(struck.object));
        let (energy, is_pinned) = lost_energy(gameplay, &striker, &struck, met.speed);
        let were_touching = met.were_touching;
        // A weight that is there already has been borne. One that arrives must be stopped within a short way.
        let bears_down = is_pinned && !were_touching && gameplay.simulates(striker.object);
        let weight = striker.kg * gameplay.settings().gravity.dot(&struck.normal).max(0.0);
        let is_machine = matches!(striker.object, Object::Body(_))
            && !gameplay.simulates(striker.object)
            && !gameplay.is_pawn(striker.object);
        let presses = is_machine
            && is_pinned
            && striker.kg >= struck.kg
            && met.speed >= CREEPING
            && met.depth >= PRESS_DEPTH * struck.size;
        let height = gameplay
            .handle(struck.object)
            .map_or(0.0, |body| gameplay.space().bounds(body).size().dot(&gameplay.space().up().abs()));
        let give = (CRUSH_DEPTH * struck.size).min(CRUSH_SHARE * height);
        Self {
            presses,
            energy,
            crushing: if bears_down { weight * give } else { 0.0 },
            instigator: gameplay.instigator_of(striker.object).or(sender),
            were_touching,
            point: met.point,
            speed: met.speed,
            striker,
            struck,
            velocity,
        }
    }

    /// Whether it is one that could break through a structure. A pawn never does, nor what it swings about.
    fn rams(&self, gameplay: &Gameplay) -> bool {
        let striker = self.striker.object;
        let is_free =
            gameplay.simulates(striker) || (matches!(striker, Object::Body(_)) && !gameplay.is_pawn(striker));
        is_free && self.speed >= CRUSHING && gameplay.standing_structure(self.struck.object).is_some()
    }

    /// Crushes a way through the structure that is struck, if the striker can, and slows that for it.
    fn goes_through(&self, cx: &mut Context, met: &Approach) -> bool {
        let Self { striker, struck, point, speed, energy, instigator, .. } = *self;
        let (true, Some(id), Some(body)) = (self.rams(cx), struck.object.prop(), cx.handle(striker.object))
        else {
            return false;
        };
        let bounds = cx.space().bounds(body).swept(met.travel);
        let ram = Ram { point, direction: struck.normal, bounds, kg: striker.kg, speed, energy, instigator };
        let Some(share) = crush(cx, id, &ram) else { return false };
        shove(cx, striker.object, striker.normal * (striker.kg * speed * (1.0 - share)), None);
        true
    }

    fn announce(&self, cx: &mut Context, party: &Party, other: &Party) {
        let Some(id) = party.object.prop() else { return };
        let Self { point, speed, energy, instigator, .. } = *self;
        if cx.simulates(party.object) {
            blame::pass_on(cx, id, instigator);
        }
        // The host must hear whom a chunk has struck, whatever the profile.
        let is_chunk = matches!(party.object, Object::Section(id) if cx.chunks().contains(&id));
        let is_minded = cx.props()[id].prototype.rules.si().breaking_speed.is_some()
            || (is_chunk && matches!(other.object, Object::Body(_)));
        if speed >= BUMP_SPEED && is_minded {
            let is_striker = party.object == self.striker.object;
            let bump = Bump {
                other: other.object,
                point,
                normal: party.normal,
                speed,
                energy,
                is_striker,
                instigator,
            };
            cx.commit(Noticed { prop: id, notice: Notice::Bumped(bump) });
        }
    }

    /// The hit that `party` takes from `other`; `None` if it is no prop or only rubble of one, or takes no harm.
    fn hit(&self, gameplay: &Gameplay, party: &Party, other: &Party) -> Option<Hit> {
        let prop = &gameplay.props()[party.object.prop()?];
        if matches!(party.object, Object::Section(_)) && !prop.prototype.is_structure() {
            return None;
        }
        let is_striker = party.object == self.striker.object;
        let mut hit = self.fixed_hit(gameplay, prop, party, other).or_else(|| {
            let tag = if gameplay.is_pawn(other.object) { PAWN_TAG } else { BODY_TAG };
            let mut hit = self.energy_hit(gameplay, party, other)?.speed(self.speed).tag(tag);
            // What is pinned takes all the energy, but its pieces leave no faster than the striker came.
            hit.impulse =
                (!is_striker).then_some((2.0 * self.energy / self.speed).min(party.kg * self.speed));
            Some(hit)
        })?;
        // As in a landing, a striker's hit heads into the surface.
        let direction = if is_striker { -party.normal } else { unit(self.velocity) };
        hit = hit.point(self.point).normal(-party.normal).direction(direction);
        hit.instigator = self.instigator;
        // No piece may be left standing where the other is about to pass.
        hit.radius = (!is_striker).then(|| match prop.prototype.kind {
            Kind::Plain => damage_radius(prop).max(other.size),
            // What comes at a slant needs a longer hole.
            Kind::Glass => other.size / direction.dot(&party.normal).abs().max(GLANCING),
            Kind::Structure(_) => other.size,
        });
        Some(hit)
    }

    /// The hit that a profile spells out for a chunk, a pawn or a body that runs into the prop.
    fn fixed_hit(&self, gameplay: &Gameplay, prop: &Prop, party: &Party, other: &Party) -> Option<Hit> {
        if other.speed < RUNS_INTO * self.speed {
            return None;
        }
        let mut hit = match other.object {
            Object::Section(chunk) if self.speed >= CRUSHING => {
                let settings = &gameplay.props()[chunk.prop].prototype.profile().structure_settings;
                let damage = settings.chunk_damage_per_speed * self.speed;
                Hit::new(settings.chunk_power).damage(damage).speed(self.speed).tag(BODY_TAG)
            }
            Object::Section(_) => return None,
            _ => prop.prototype.rules.collision_hit(gameplay.is_pawn(other.object), self.speed)?,
        };
        // A floor that weighs tonnes moves a crate no faster than it comes itself.
        let kg = if matches!(other.object, Object::Section(_)) { other.kg.min(party.kg) } else { other.kg };
        hit.impulse = gameplay.simulates(other.object).then_some(kg * self.speed);
        Some(hit)
    }

    fn energy_hit(&self, gameplay: &Gameplay, party: &Party, other: &Party) -> Option<Hit> {
        let Object::Prop(id) = party.object else { return None };
        let (prop, is_struck) = (&gameplay.props()[id], party.object == self.struck.object);
        // What is fixed to a body goes wherever that does, through walls too.
        let is_swung = !is_struck && prop.parent.is_some();
        if is_swung || (!self.presses && self.speed < self.harmless_speed(gameplay)) {
            return None;
        }
        let strength = self.strength(gameplay, party.object);
        let energy = self.energy + if is_struck { self.crushing } else { 0.0 };
        prop.prototype.rules.impact_hit(&Impact {
            energy: if self.presses { energy.max(strength) } else { energy },
            from_falling: if self.presses { 0.0 } else { self.energy_from_falling(gameplay, id, party) },
            strength,
            other_strength: self.strength(gameplay, other.object),
        })
    }

    /// Below this speed in m/s the two do each other no harm.
    fn harmless_speed(&self, gameplay: &Gameplay) -> f32 {
        let (striker, struck) = (self.striker.object, self.struck.object);
        let is_settling =
            |id| gameplay.tick() <= gameplay.props()[id].placed_at + gameplay.settings().ticks(SETTLING_TIME);
        // A host starts a lift in one tick, as no motor could. What lies on it takes no blow from that.
        let is_lifted = self.were_touching
            && !gameplay.simulates(striker)
            && self.struck.normal.dot(&gameplay.space().up()) >= FACES_UP;
        if is_lifted {
            f32::INFINITY
        } else if gameplay.is_pawn(striker) || gameplay.is_pawn(struck) {
            WALKING
        } else if striker.prop().is_some_and(is_settling) {
            SETTLING
        } else if self.were_touching {
            JOSTLING
        } else {
            TREMBLING
        }
    }

    /// The energy in joules that breaks an object in this collision.
    fn strength(&self, gameplay: &Gameplay, object: Object) -> f32 {
        let Object::Prop(id) = object else { return f32::INFINITY };
        let prop = &gameplay.props()[id];
        let mut kg = prop.prototype.kg;
        if let Kind::Glass = prop.prototype.kind {
            let thickness =
                prop.pane(0).thickness() * prop.pane(0).normal().component_mul(&prop.scale).norm();
            let meeting_kg = 2.0 * self.energy / (self.speed * self.speed);
            kg = kg.min(meeting_kg.max(GLASS_PATCH * thickness * GLASS_DENSITY));
        }
        prop.prototype.rules.strength(kg)
    }

    /// The part of the energy that a prop has from its way down, in joules. A wall takes none of that.
    fn energy_from_falling(&self, gameplay: &Gameplay, id: PropId, party: &Party) -> f32 {
        let (prop, up) = (&gameplay.props()[id], gameplay.space().up());
        let upwards = party.normal.dot(&up).max(0.0);
        if prop.body == PropBody::Host {
            // Only the host knows how far it fell, and says so by `ReportLanding`.
            return if upwards >= FACES_UP { self.energy } else { 0.0 };
        }
        // It is foreseen, and has up to a step to fall yet.
        let last_step = self.speed * gameplay.settings().step();
        let descent = prop.descent(&up) + last_step;
        party.kg
            * gameplay.settings().gravity.norm()
            * descent
            * if upwards >= FACES_UP { 1.0 } else { upwards * upwards }
    }
}
