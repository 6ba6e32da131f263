//! Budgets for debris, and their statistics.

use crate::kit::*;

/// Breaks a row of props, the first at tick 0 and each `apart` ticks after the last.
fn break_row(room: &mut Room, profiles: &[&str], apart: u32) {
    for (id, fields) in (1..).zip(profiles) {
        room.put(PropId(id), &cube(0.3), generic(fields), v(3.0 * id as f32, 0.15, 0.0));
        room.hit(PropId(id), smash()).unwrap();
        room.run(apart);
    }
}

fn owners(room: &Room) -> Vec<u64> {
    let mut owners = Vec::from_iter(room.pieces().map(|piece| piece.id.prop.0));
    owners.dedup();
    owners
}

#[test]
fn live_pieces_go_if_overdue_and_then_the_lesser_ones_by_age() {
    let skating = |timeout| {
        format!(
            r#""geometry_collection_friction": 0, "geometry_collection_linear_damping": 0, "geometry_collection_radial_bias": 1, "debris_lifetime": 0, "debris_settle_timeout": {timeout}"#
        )
    };
    for (timeout, left) in [(9.0, [2, 6, 8]), (0.05, [8, 0, 8])] {
        let mut room = Room::with(|settings| settings.budgets.live_pieces = 16);
        break_row(&mut room, &[&skating(9.0), &skating(timeout), ""], 6);
        assert_eq!([A, B, C].map(|prop| room.pieces_of(prop).count()), left);
        let DebrisStatistics { live, peak_live, spawned, evicted_live, .. } = room.statistics().debris;
        assert_eq!((live, peak_live, spawned, evicted_live), (16, 16, 24, 8));
    }
}

#[test]
fn each_break_of_a_tick_keeps_its_heaviest_pieces() {
    let mut room = Room::with(|settings| settings.budgets.live_pieces = 9);
    let assets = [0.1, 0.5, 2.0].map(cube);
    for (id, asset) in (1..).zip(&assets) {
        room.put(PropId(id), asset, generic(""), v(5.0 * id as f32, 1.0, 0.0));
        room.hit(PropId(id), smash()).unwrap();
    }
    for (id, asset) in (1..).zip(&assets) {
        let kept = Vec::from_iter(
            room.pieces_of(PropId(id)).map(|piece| asset.pieces[piece.id.index as usize].mass.kg()),
        );
        let lightest = kept.iter().copied().fold(f32::MAX, f32::min);
        assert_eq!(
            (kept.len(), asset.pieces.iter().filter(|piece| piece.mass.kg() >= lightest).count()),
            (3, 3)
        );
    }
}

#[test]
fn pieces_past_the_colliding_budget_fall_through_debris_but_not_the_floor() {
    let [piled, alone] = [512, 8].map(|budget| {
        let mut room = Room::with(|settings| settings.budgets.colliding_pieces = budget);
        let still = generic(r#""geometry_collection_break_velocity_cm_s": 0"#);
        room.put(A, &block(v(3.0, 0.5, 3.0), 8), still.clone(), up(0.25));
        room.put(B, &cube(0.3), still, up(1.0));
        room.strike(smash()).hit(B, smash()).unwrap();
        assert_eq!(room.run(300).count(PieceState::Settled), 16);
        assert_eq!(room.statistics().debris.spawned_alone, if budget == 8 { 8 } else { 0 });
        Vec::from_iter(room.pieces_of(B).map(|piece| piece.pose.translation.y))
    });
    assert!(
        piled.iter().all(|&y| y > 0.45) && alone.iter().all(|y| (0.01..0.2).contains(y)),
        "{piled:?} {alone:?}"
    );
}

#[test]
fn only_a_crowd_freezes_before_its_lifetime_is_up() {
    for (props, crowded) in [(30, false), (40, true)] {
        let mut room = Room::on(slab(v(400.0, 1.0, 40.0), up(-0.5)), |_| {});
        break_row(&mut room, &vec![r#""debris_lifetime": 9"#; props], 0);
        assert_eq!(room.run(150).count(PieceState::Settled) > 0, crowded);
    }
}

#[test]
fn frozen_pieces_go_by_age_and_a_lower_budget_applies_at_once() {
    let mut room = Room::with(|settings| settings.budgets.settled_pieces = 16);
    break_row(&mut room, &["", "", ""], 240);
    assert_eq!((owners(&room), room.statistics().debris.evicted_settled), (vec![2, 3], 8));
    let mut budgets = room.settings().budgets.clone();
    budgets.settled_pieces = 8;
    room.set_budgets(budgets);
    room.reset_statistics();
    let DebrisStatistics { settled, evicted_settled, spawned, .. } = room.statistics().debris;
    assert_eq!((owners(&room), settled, evicted_settled, spawned), (vec![3], 8, 0, 0));
}

#[test]
fn breaks_past_the_ticks_budget_happen_but_show_nothing() {
    let mut room = Room::with(|settings| settings.budgets.presentations_per_tick = 2);
    break_row(&mut room, &["", "", ""], 0);
    assert!(room.props().all(|prop| prop.destroyed) && owners(&room) == [1, 2]);
    assert_eq!(room.cosmetics().last(), Some(&CosmeticKind::PresentationSuppressed));
    let DebrisStatistics { presentations, presentations_suppressed, presentations_this_tick, .. } =
        room.statistics().debris;
    assert_eq!((presentations, presentations_suppressed, presentations_this_tick), (2, 1, 2));
    assert_eq!(room.run(1).statistics().debris.presentations_this_tick, 0);
}
