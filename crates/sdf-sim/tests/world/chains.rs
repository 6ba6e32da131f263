//! Chain reactions.

use crate::kit::*;

fn barrel(fields: &str) -> Profile {
    let barrel = generic(
        r#""allow_destruction_propagation": true, "destruction_mode": "none", "physics_mode": "static""#,
    );
    barrel.with_json(format!("{{{fields}}}")).unwrap()
}

/// Five 20 cm props, 2 m apart; which break when the first does.
fn row(first: &str, rest: &str) -> Vec<u64> {
    let mut room = Room::new();
    for id in 1..=5 {
        room.put(
            PropId(id),
            &cube(0.2),
            barrel(if id == 1 { first } else { rest }),
            v(2.0 * id as f32, 0.1, 0.0),
        );
    }
    room.strike(smash()).props().filter(|prop| prop.destroyed).map(|prop| prop.id.0).collect()
}

#[test]
fn the_starter_sets_the_depth_and_each_link_its_own_reach() {
    assert_eq!(row("", ""), [1, 2, 3]);
    assert_eq!(row(r#""max_propagation_depth": 0"#, ""), [1]);
    assert_eq!(row(r#""max_propagation_depth": 3"#, r#""max_propagation_depth": 0"#), [1, 2, 3, 4]);
    assert_eq!(row(r#""allow_destruction_propagation": false"#, ""), [1]);
    assert_eq!(row("", r#""allow_destruction_propagation": false"#), [1, 2]);
    assert_eq!(row(r#""propagation_radius_cm": 185"#, ""), [1]);
    assert_eq!(row(r#""propagation_radius_cm": 395"#, ""), [1, 2, 3, 4]);
    assert_eq!(row(r#""propagation_power": "very_light""#, r#""minimum_destruction_power": "light""#), [1]);
}

#[test]
fn a_target_takes_one_undiminished_hit_that_carries_the_instigator_and_tags() {
    let mut room = Room::new();
    let fields = r#""propagation_damage": 30, "propagation_impulse_kg_cm_s": 900"#;
    room.put(A, &cube(0.2), barrel(fields), up(0.1));
    room.put(B, &cube(0.2), barrel(fields), v(1.0, 0.1, 0.0));
    room.put(C, &cube(0.2), sturdy(""), v(2.4, 0.1, 0.0));
    let Some(EventKind::HitAccepted { hit, chain_depth, .. }) =
        room.strike(smash().instigator(9).tag("fire")).events().pop()
    else {
        panic!("the last is a hit")
    };
    assert_eq!(
        (room.info(C).health, chain_depth, hit.impulse, hit.instigator),
        (70.0, 1, Some(9.0), Some(9))
    );
    assert_eq!((hit.heading(), hit.tags), (v(1.0, 0.0, 0.0), vec!["fire".into(), CHAIN_TAG.into()]));
}

#[test]
fn a_chain_runs_through_structures_as_through_any_prop() {
    let mut room = Room::new();
    for id in 1..=5 {
        room.put(
            PropId(id),
            &block(Vec3::repeat(0.2), 2),
            barrel(
                r#""destruction_mode": "geometry_collection", "structure": true, "propagation_damage": 1e5"#,
            ),
            v(2.0 * id as f32, 0.1, 0.0),
        );
    }
    // A point hit frees one piece, so each is left with only one first.
    for id in 1..=5 {
        assert_eq!(room.hit(PropId(id), blow(1.0e5)).unwrap(), HitOutcome::Chipped);
    }
    assert_eq!(room.apply(Command::Hit { prop: A, hit: blow(1.0e5) }).unwrap().len(), 3);
    assert_eq!(Vec::from_iter(room.props().map(|prop| prop.destroyed)), [true, true, true, false, false]);
}

#[test]
fn two_thousand_barrels_each_break_and_give_loot_once_whatever_the_spawn_order() {
    for (depth, radius_cm) in [(2, 250), (32, 250), (2, 10_000), (32, 10_000)] {
        let run = |backwards: bool| {
            let mut room = Room::new();
            let fields = format!(
                r#""max_propagation_depth": {depth}, "propagation_radius_cm": {radius_cm}, "loot_mode": "external_only""#
            );
            let def = room.def(&cube(0.2), barrel(&fields), up(0.0));
            let ids = (0..2000).map(|id| if backwards { 1999 - id } else { id });
            let props = ids.map(|id| {
                (PropId(id), def.clone().at(v((id % 40) as f32 * 0.4, 0.1, (id / 40) as f32 * 0.4)))
            });
            room.send(Command::SpawnMany { props: props.collect() });
            Vec::from_iter(room.strike(smash()).drain_events())
        };
        let events = run(false);
        assert_eq!(events, run(true));
        let depths = Vec::from_iter(events.iter().filter_map(|event| {
            if let EventKind::HitAccepted { chain_depth, .. } = event.kind { Some(chain_depth) } else { None }
        }));
        assert!(depths.is_sorted() && depths.last() <= Some(&depth));
        assert_eq!(depths.len() == 2000, (depth, radius_cm) != (2, 250));
        assert!(events.len() == 3 * depths.len() && events.iter().all(|event| event.id.ordinal == 0));
    }
}

#[test]
fn barrels_with_a_delay_go_off_one_after_another_unless_reset() {
    let mut room = Room::new();
    for id in 1..=5 {
        let profile = barrel(r#""propagation_delay": 0.25, "max_propagation_depth": 3"#);
        room.put(PropId(id), &cube(0.2), profile, v(2.0 * id as f32, 0.1, 0.0));
    }
    let mut defused = room.run(60).strike(smash().instigator(9)).clone();
    let hits = room.run(120).drain_events().filter_map(|event| match event.kind {
        EventKind::HitAccepted { hit, chain_depth, .. } => {
            Some((event.tick, chain_depth, hit.tags.len(), hit.instigator?))
        }
        _ => None,
    });
    assert_eq!(Vec::from_iter(hits), [(60, 0, 0, 9), (75, 1, 1, 9), (90, 2, 1, 9), (105, 3, 1, 9)]);

    let mut loaded = defused.clone();
    loaded.load(&Room::new().save(Keep::Damage)).unwrap();
    assert!(loaded.run(120).props().all(|prop| !prop.destroyed));

    defused.reset(B).unwrap();
    assert_eq!(defused.run(120).props().filter(|prop| prop.destroyed).count(), 1);
}

#[test]
fn a_chain_pushes_what_it_does_not_break() {
    let mut room = Room::new();
    room.put(A, &cube(0.2), barrel(r#""propagation_power": "heavy", "propagation_damage": 10"#), up(0.1));
    room.place(B, &CRATE, v(1.5, 0.0, 0.0)).strike(smash());
    assert!(room.info(B).health == 90.0 && room.info(B).velocity.x > 0.5);
}

#[test]
fn a_row_of_barrels_of_a_preset_goes_off_to_its_end() {
    let profile =
        Family::WoodenBarrel.profile().with_json(r#"{"allow_destruction_propagation": true}"#).unwrap();
    let (mut room, barrel) = (Room::new(), cube(0.5));
    for id in 1..=8 {
        room.put(PropId(id), &barrel, profile.clone(), v(2.0 * id as f32, 0.25, 0.0));
    }
    assert!(room.strike(smash()).props().all(|prop| prop.destroyed));
}
