//! What one hit does to one prop.

use sdf_core::{Condition, HitOutcome, Pose, PropId, Rejection, SectionId, Vec3, Verdict};

use super::aftermath::{give_loot, knock, react};
use super::gates::{self, Finds, reject};
use super::glass::{self, Aim};
use super::rubble::{break_again, break_up};
use super::strike::{Cause, Crash, Strike};
use super::{blame, standing, structure_hits};
use crate::api::Object;
use crate::prototype::{Kind, Prototype};
use crate::state::change::{ConditionSet, HitTaken, PaneWorn, RubbleWorn};
use crate::state::{Break, Context, Gameplay, Prop};

/// Strikes a prop of any kind, and starts no chain reaction.
pub(super) fn strike_alone(cx: &mut Context, id: PropId, mut strike: Strike) -> HitOutcome {
    let prop = &cx.props()[id];
    if strike.is_blow() {
        prop.prototype.rules.receive(&mut strike.hit, strike.strength);
    }
    let hit = &mut strike.hit;
    // A hit with no point lands in the middle, and one with no direction heads for the middle.
    let aimed = hit.point.is_some();
    let point = *hit.point.get_or_insert_with(|| prop.centre());
    let inwards = prop.centre() - point;
    let outcome = match prop.prototype.kind {
        Kind::Plain => {
            hit.direction.get_or_insert(inwards);
            match rubble_at(cx, id, &point).filter(|_| aimed) {
                Some(chunk) => strike_rubble(cx, chunk, &strike),
                None => strike_by_health(cx, id, &strike, Target::Prop),
            }
        }
        Kind::Glass => {
            let aim = glass::aim(prop, &point, hit, aimed);
            hit.direction.get_or_insert_with(|| aim.map_or(inwards, |aim| glass::through(prop, aim, &point)));
            strike_by_health(cx, id, &strike, aim.map_or(Target::NoGlass, Target::Glass))
        }
        Kind::Structure(_) => {
            hit.direction.get_or_insert(inwards);
            structure_hits::strike(cx, id, &strike, point)
        }
    };
    cx.report_hit(id, outcome);
    outcome
}

/// The piece of a prop's rubble that is nearest to a point, unless what stands of the prop is nearer.
fn rubble_at(gameplay: &Gameplay, id: PropId, point: &Vec3) -> Option<SectionId> {
    let space = gameplay.space();
    let distance = |body| (space.nearest_point(body, point) - point).norm();
    let rubble = gameplay.sections_of(id).map(|(chunk, section)| (chunk, distance(section.handle)));
    let (chunk, least) = rubble.min_by(|a, b| a.1.total_cmp(&b.1))?;
    gameplay.handle(Object::Prop(id)).is_none_or(|standing| least < distance(standing)).then_some(chunk)
}

/// A piece of rubble is judged as a whole prop of its mass would be.
fn strike_rubble(cx: &mut Context, id: SectionId, strike: &Strike) -> HitOutcome {
    let (prop, chunk, hit) = (&cx.props()[id.prop], &cx.sections()[id], &strike.hit);
    if let Err(reason) = gates::pass(prop, hit, strike.follows, Finds::Something) {
        return reject(cx, id.prop, strike, reason);
    }
    let (rules, whole) = (&prop.prototype.rules, prop.prototype.rules.undamaged());
    let health = whole.health * chunk.looseness.map_or(1.0, |looseness| looseness.health);
    let bulk = rules.bulk(prop.piece_source().pieces[id.index as usize].kg);
    let verdict = rules.judge(Condition { health, ..whole }, hit, bulk);
    let (fatal, chain_depth) = (matches!(verdict, Verdict::Breaks), strike.chain_depth);
    cx.commit(HitTaken {
        prop: id.prop,
        hit: hit.clone(),
        health_lost: 0.0,
        health: 0.0,
        fatal,
        chain_depth,
    });
    blame::pass_on(cx, id.prop, hit.instigator);
    let Verdict::Survives(after) = verdict else {
        break_again(cx, id, hit);
        return HitOutcome::Chipped;
    };
    if after.health < health {
        cx.commit(RubbleWorn { chunk: id, health: after.health / whole.health });
    }
    knock(cx, id, strike);
    HitOutcome::Survived { health_lost: 0.0 }
}

/// Where a hit lands on a prop that is no structure.
#[derive(Clone, Copy)]
enum Target {
    Prop,
    Glass(Aim),
    NoGlass,
}

fn strike_by_health(cx: &mut Context, id: PropId, strike: &Strike, target: Target) -> HitOutcome {
    let (hit, chain_depth) = (&strike.hit, strike.chain_depth);
    let prop = &cx.props()[id];
    let was_whole = prop.is_whole();
    let pieces = strike.replacement.as_ref().unwrap_or(prop.piece_source());
    // Each pane of a window has its own health, until it cracks.
    let own_pane = match target {
        Target::Glass(aim) if prop.prototype.is_window() && prop.present().contains(&aim.pane) => {
            Some(aim.pane)
        }
        _ => None,
    };
    let before = condition_of(prop, own_pane);
    let verdict = match judge(prop, before, pieces, strike, target) {
        Ok(verdict) => verdict,
        Err(reason) => return reject(cx, id, strike, reason),
    };
    let (health, fatal) = match verdict {
        Verdict::Survives(after) => (after.health, false),
        Verdict::Breaks => (0.0, true),
    };
    let health_lost = match before {
        Some(before) if prop.prototype.profile().use_health => before.health - health,
        _ => 0.0,
    };
    let taken = HitTaken { prop: id, hit: hit.clone(), health_lost, health, fatal, chain_depth };

    match verdict {
        Verdict::Survives(after) => {
            // A window's health is that of its weakest pane.
            let condition = Condition { health: health.min(prop.condition.health), ..after };
            cx.commit(taken);
            if let Some(pane) = own_pane {
                cx.commit(PaneWorn { prop: id, pane, health });
            }
            if was_whole {
                cx.commit(ConditionSet { prop: id, condition });
            }
            react(cx, id, strike);
            HitOutcome::Survived { health_lost }
        }
        Verdict::Breaks => {
            // Planned first, since the pattern of cracks is seeded by the count of hits before this one.
            let mut plan = plan_break(cx, prop, pieces, strike);
            if let Target::Glass(aim) = target {
                glass::crack(cx, id, aim.pane, aim.cause(prop), &mut plan);
            }
            let pieces = pieces.clone();
            cx.commit(taken);
            blame::pass_on(cx, id, hit.instigator);
            break_up(cx, id, plan, &pieces);
            if !was_whole {
                return HitOutcome::Chipped;
            }
            give_loot(cx, id, hit);
            HitOutcome::Destroyed
        }
    }
}

/// The condition of one whole pane, or of the prop. `None` for what is broken already, which any valid hit chips.
fn condition_of(prop: &Prop, pane: Option<u32>) -> Option<Condition> {
    let Some(pane) = pane else { return prop.is_whole().then_some(prop.condition) };
    let health = prop.pane_health.get(&pane).copied().unwrap_or(prop.prototype.rules.undamaged().health);
    Some(Condition { health, ..prop.condition })
}

/// The gates, and then what the hit does to what is in the condition `before`.
fn judge(
    prop: &Prop,
    before: Option<Condition>,
    pieces: &Prototype,
    strike: &Strike,
    target: Target,
) -> std::result::Result<Verdict, Rejection> {
    let finds = match target {
        _ if prop.standing.as_ref().is_some_and(|standing| standing.is_empty()) => Finds::Nothing,
        Target::NoGlass => Finds::NoGlass,
        Target::Prop | Target::Glass(_) => Finds::Something,
    };
    gates::pass(prop, &strike.hit, strike.follows, finds)?;
    let rules = &prop.prototype.rules;
    // Glass breaks where it is struck, however large the pane.
    let size_counts = strike.is_blow() && matches!(target, Target::Prop);
    let bulk = if size_counts { rules.bulk(prop.prototype.kg) } else { 1.0 };
    match before.map_or(Verdict::Breaks, |before| rules.judge(before, &strike.hit, bulk)) {
        Verdict::Breaks if !rules.can_present(!pieces.pieces.is_empty()) => Err(Rejection::NoPresentation),
        verdict => Ok(verdict),
    }
}

/// How the prop comes apart into `pieces`. For glass, [`glass::crack`] has yet to say what falls.
fn plan_break(gameplay: &Gameplay, prop: &Prop, pieces: &Prototype, strike: &Strike) -> Break {
    let (rules, hit) = (&prop.prototype.rules, &strike.hit);
    let (crash, wave) = match strike.cause {
        Cause::Crash(crash) => (crash, None),
        Cause::Blast(wave) => (Crash::default(), Some(wave)),
        Cause::Blow | Cause::Contact => (Crash::default(), None),
    };
    // A crash is foreseen, and its pieces start from where it happens.
    let local = prop.nearest_in_bounds(&(hit.point.unwrap_or_default() - crash.travel));
    let radius = hit.radius.unwrap_or_else(|| standing::damage_radius(prop));
    let (loose, standing) = match prop.prototype.kind {
        Kind::Plain if rules.shows_pieces() => standing::split(gameplay, prop, pieces, &local, radius),
        _ => (Vec::new(), Vec::new()),
    };
    Break {
        hit: hit.clone(),
        point: prop.state.point(&local) + crash.travel,
        launch_radius: Some(radius),
        landing_speed: crash.speed,
        wave,
        pose: Pose::from(crash.travel) * prop.state.pose,
        centre: prop.centre() + crash.travel,
        velocity: prop.centre_velocity() + crash.rebound,
        spin: prop.state.spin,
        into: (pieces.id != prop.piece_source().id).then_some(pieces.id),
        knocked_out: false,
        scatters: prop.is_whole() && rules.scatters(!pieces.pieces.is_empty()),
        loose,
        standing,
        crack: None,
        chips: Vec::new(),
    }
}
