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
fn live_pieces_go_if_overdue_and_then_by_age() {
    let skating = |timeout| {
        format!(
            r#""geometry_collection_friction": 0, "geometry_collection_linear_damping": 0, "geometry_collection_radial_bias": 1, "debris_lifetime": 0, "debris_settle_timeout": {timeout}"#
        )
    };
    for (timeout, left) in [(9.0, [2, 3]), (0.05, [1, 3])] {
        let mut room = Room::with(|settings| settings.budgets.live_pieces = 16);
        break_row(&mut room, &[&skating(9.0), &skating(timeout), ""], 6);
        assert_eq!(owners(&room), left);
        let DebrisStatistics { live, peak_live, spawned, evicted_live, .. } = room.statistics().debris;
        assert_eq!((live, peak_live, spawned, evicted_live), (16, 16, 24, 8));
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
