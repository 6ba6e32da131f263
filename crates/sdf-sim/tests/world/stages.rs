//! Damage stages, healing and reactions.

use crate::kit::*;

const STAGES: &str = r#""damage_stages": [
    {"health_ratio_threshold": 0.25, "material_overrides": ["", "soot"]},
    {"health_ratio_threshold": 0.75, "static_mesh": "dented", "material_overrides": ["scuffed", "scuffed"], "stage_name": "first"},
    {"health_ratio_threshold": 0.5, "static_mesh": "split", "material_overrides": [null, null, "bare"]}]"#;

fn names<const N: usize>(names: [&str; N]) -> Vec<Option<String>> {
    names.map(|name| (!name.is_empty()).then(|| name.to_owned())).into()
}

#[test]
fn the_fragile_pot_breaks_at_a_touch_and_its_debris_waits_four_seconds() {
    let mut room = Room::new();
    room.put(
        A,
        &cube(0.2),
        Profile::from_json(include_str!("../../../../fixtures/profiles/fragile_pot.json")).unwrap(),
        up(0.1),
    );
    assert_eq!(room.hit(A, Hit::new(Power::VeryLight)).unwrap(), HitOutcome::Destroyed);
    assert_eq!(room.run(235).count(PieceState::Moving), 8);
    assert_eq!(room.run(30).count(PieceState::Settled), 8);
}

#[test]
fn the_resistant_crate_rejects_ignores_shows_its_stages_and_breaks_at_once() {
    let mut room = Room::with_cube(
        Profile::from_json(include_str!("../../../../fixtures/profiles/resistant_crate.json")).unwrap(),
    );
    assert_eq!(
        room.hit(A, Hit::new(Power::VeryLight).damage(500.0)).unwrap(),
        HitOutcome::Rejected(Rejection::Power)
    );
    for (damage, health, stage, mesh) in [
        (4.0, 100.0, None, None),
        (34.0, 66.0, Some(0), Some("crate_cracked")),
        (33.0, 33.0, Some(1), Some("crate_battered")),
    ] {
        let info = room.strike(blow(damage)).info(A);
        assert_eq!(
            (info.health, info.stage, room.appearance(A).unwrap().mesh.as_deref()),
            (health, stage, mesh)
        );
    }
    assert_eq!(room.hit(A, smash()).unwrap(), HitOutcome::Destroyed);
}

#[test]
fn a_change_of_stage_says_what_it_applied() {
    let mut room = Room::with_cube(sturdy(STAGES));
    assert_eq!(room.last_stage_change(A).unwrap(), None);
    let [_, EventKind::StageChanged(change)] = &room.strike(blow(30.0)).events()[..] else {
        panic!("a hit and a stage")
    };
    assert_eq!(
        (change.previous, change.stage, change.name.as_deref(), change.health_ratio),
        (-1, 0, Some("first"), 0.7)
    );
    assert_eq!((change.mesh_applied, change.material_overrides_applied), (true, 2));
    assert_eq!(room.last_stage_change(A).unwrap().as_ref(), Some(change));
    assert_eq!(room.strike(blow(1.0)).events().len(), 1);
}

#[test]
fn a_skipped_stage_leaves_no_trace_and_empty_entries_keep_what_is_shown() {
    let mut room = Room::with_cube(sturdy(STAGES));
    let change = room.strike(blow(30.0)).strike(blow(50.0)).last_stage_change(A).unwrap().unwrap();
    assert_eq!(
        (change.previous, change.stage, change.mesh_applied, change.material_overrides_applied),
        (0, 2, false, 1)
    );
    let shown = room.appearance(A).unwrap();
    assert_eq!((shown.mesh.as_deref(), shown.materials), (Some("dented"), names(["scuffed", "soot"])));
}

#[test]
fn healing_keeps_the_stage_and_only_a_reset_clears_it() {
    let mut room = Room::with_cube(sturdy(STAGES));
    room.strike(blow(55.0)).heal(A, 500.0).unwrap();
    assert_eq!((room.info(A).health, room.strike(blow(30.0)).info(A).stage), (100.0, Some(1)));
    room.reset(A).unwrap();
    assert_eq!((room.info(A).stage, room.appearance(A).unwrap()), (None, Appearance::default()));
}

/// The reaction's impulse, if there is one, and the momentum that the prop got.
fn reaction(fields: &str, hit: Hit) -> (Option<f32>, f32) {
    let mut room = Room::new();
    let profile = sturdy(r#""physics_mode": "simulated", "enable_hit_reactions": true"#)
        .with_json(format!("{{{fields}}}"));
    room.put(A, &cube(0.2), profile.unwrap(), up(1.0));
    let impulse = |event| if let EventKind::Reaction { impulse, .. } = event { Some(impulse) } else { None };
    let asked = room.strike(hit.direction(v(3.0, 0.0, 0.0))).events().into_iter().find_map(impulse);
    (asked, (room.info(A).velocity.x * 8.0e3).round() / 1.0e3)
}

#[test]
fn a_reaction_is_a_bounded_share_of_the_impulse() {
    let shove = |impulse| blow(1.0).impulse(impulse);
    assert_eq!(reaction("", shove(5.0)), (Some(1.0), 1.0));
    assert_eq!(reaction("", shove(500.0)), (Some(2.5), 2.5));
    assert_eq!(reaction("", Hit::new(Power::VeryLight)), (Some(0.0), 0.0));
    assert_eq!(reaction(r#""hit_reaction_impulse_multiplier": 0.4"#, shove(5.0)), (Some(2.0), 2.0));
    assert_eq!(reaction(r#""maximum_hit_reaction_impulse_kg_cm_s": 50"#, shove(5.0)), (Some(0.5), 0.5));
    for fields in [r#""apply_built_in_physics_reaction": false"#, r#""physics_mode": "static""#] {
        assert_eq!(reaction(fields, shove(5.0)), (Some(1.0), 0.0));
    }
    for fields in [
        r#""enable_hit_reactions": false"#,
        r#""minimum_hit_reaction_power": "medium""#,
        r#""max_health": 1"#,
    ] {
        assert_eq!(reaction(fields, shove(5.0)), (None, 0.0));
    }
}
