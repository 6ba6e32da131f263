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

const STILL: &str = r#""geometry_collection_break_velocity_cm_s": 0"#;

/// A cube's pieces fall on a slab's, at `x`. The props have the next two ids.
fn drop_on_slab(room: &mut Room, x: f32) -> PropId {
    let [slab, small] = [1, 2].map(|next| PropId(room.props().count() as u64 + next));
    room.put(slab, &block(v(3.0, 0.5, 3.0), 8), generic(STILL), v(x, 0.25, 0.0));
    room.put(small, &cube(0.3), generic(STILL), v(x, 0.66, 0.0));
    [slab, small].into_iter().for_each(|prop| _ = room.hit(prop, smash()).unwrap());
    small
}

fn heights(room: &Room, prop: PropId) -> Vec<f32> {
    room.pieces_of(prop).map(|piece| piece.pose.translation.y).collect()
}

#[test]
fn with_no_budget_to_collide_pieces_fall_through_debris_but_not_the_floor() {
    let [piled, alone] = [512, 0].map(|budget| {
        let mut room = Room::with(|settings| settings.budgets.colliding_pieces = budget);
        let small = drop_on_slab(&mut room, 0.0);
        assert_eq!(room.run(300).count(PieceState::Settled), 16);
        assert_eq!(room.statistics().debris.spawned_alone, if budget == 0 { 16 } else { 0 });
        heights(&room, small)
    });
    assert!(
        piled.iter().all(|&y| y > 0.45) && alone.iter().all(|y| (0.01..0.2).contains(y)),
        "{piled:?} {alone:?}"
    );
}

#[test]
fn far_pieces_lose_their_collisions_before_near_ones() {
    for viewer in [-15.0, 15.0] {
        let mut room = Room::with(|settings| settings.budgets.colliding_pieces = 24);
        room.set_viewers(&[v(viewer, 2.0, 0.0)]).unwrap();
        let [left, right] = [-15.0, 15.0].map(|x| drop_on_slab(&mut room, x));
        let (near, far) = if viewer < 0.0 { (left, right) } else { (right, left) };
        room.run(10);
        let [near, far] = [near, far].map(|prop| heights(&room, prop));
        assert_eq!(room.statistics().debris.spawned_alone, 8);
        assert!(near.iter().all(|&y| y > 0.5) && far.iter().any(|&y| y < 0.5), "{near:?} {far:?}");
    }
}

#[test]
fn under_overload_no_piece_comes_to_rest_inside_another() {
    let mut room = Room::with(|settings| settings.budgets.colliding_pieces = 12);
    let asset = cube(0.5);
    for id in 0..8 {
        room.put(PropId(id), &asset, generic(STILL), up(0.25 + 0.6 * id as f32));
        room.hit(PropId(id), smash()).unwrap();
    }
    let DebrisStatistics { live, settled, spawned_alone, .. } = room.run(900).statistics().debris;
    assert!(live == 0 && settled >= 16 && spawned_alone >= 52, "{:?}", room.statistics().debris);
    let pieces = Vec::from_iter(room.pieces());
    let hull = |piece: &PieceInfo| &asset.pieces[piece.id.index as usize].hulls[0];
    for (inner, outer) in
        pieces.iter().flat_map(|a| pieces.iter().map(move |b| (a, b))).filter(|(a, b)| a.id != b.id)
    {
        let faces = hull(outer)
            .triangles()
            .iter()
            .map(|face| face.map(|corner| hull(outer).points()[corner as usize]));
        let planes = Vec::from_iter(faces.map(|[a, b, c]| (a, (b - a).cross(&(c - a)).normalize())));
        for point in hull(inner).points().iter().chain([&Vec3::zeros()]) {
            let point =
                outer.pose.inverse_transform_point(&inner.pose.transform_point(&(*point).into())).coords;
            let depth = planes.iter().map(|(on, normal)| normal.dot(&(on - point))).fold(f32::MAX, f32::min);
            assert!(depth < 0.025, "{:?} is {depth} m inside {:?}", inner.id, outer.id);
        }
    }
}

#[test]
fn a_full_budget_evicts_far_from_the_viewers_first() {
    let mut room = Room::with(|settings| settings.budgets.settled_pieces = 16);
    room.set_viewers(&[v(-3.0, 0.0, 0.0)]).unwrap();
    break_row(&mut room, &["", "", ""], 240);
    // The first is the oldest, but nearer than the others by a band.
    assert_eq!(owners(&room), [1, 3]);
    for wrong in [vec![v(f32::NAN, 0.0, 0.0)], vec![Vec3::zeros(); 65]] {
        assert!(room.set_viewers(&wrong).unwrap_err().to_string().contains("viewers"));
    }
}

#[test]
fn a_piece_that_shrinks_away_leaves_its_budget_at_once() {
    let mut room = Room::new();
    break_row(&mut room, &[r#""debris_shrink_time": 0.5"#], 240);
    let mut budgets = room.settings().budgets.clone();
    budgets.settled_pieces = 5;
    room.cosmetics();
    room.set_budgets(budgets);
    let told = room.cosmetics();
    assert!(
        told.len() == 3
            && told.iter().all(|kind| matches!(kind, CosmeticKind::PieceShrinking { seconds: 0.5, .. }))
    );
    assert_eq!((room.statistics().debris.settled, room.pieces().count()), (5, 8));
    assert_eq!(room.run(15).pieces().filter(|piece| piece.scale == Vec3::repeat(0.5)).count(), 3);
    assert_eq!((room.run(14).pieces().count(), room.run(1).pieces().count()), (8, 5));
    let evicted =
        |kind: &&CosmeticKind| matches!(kind, CosmeticKind::PieceRemoved { reason: Removal::Evicted, .. });
    assert_eq!(room.cosmetics().iter().filter(evicted).count(), 3);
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
