//! What a break gives.

use crate::kit::*;

fn given(room: &mut Room) -> Vec<Loot> {
    room.events()
        .into_iter()
        .filter_map(|event| if let EventKind::Loot(loot) = event { Some(loot) } else { None })
        .collect()
}

/// The loot of this many lives of one prop.
fn lives(entries: &str, count: usize) -> Vec<Loot> {
    let mut room = Room::with_cube(generic(&format!(
        r#""destruction_mode": "none", "loot_mode": "spawn_loot", "loot_actors": [{entries}]"#
    )));
    (0..count).for_each(|_| room.strike(smash()).reset(A).unwrap());
    given(&mut room)
}

#[test]
fn each_mode_gives_its_own_kind_of_loot_once() {
    for (mode, expected) in [
        ("disabled", None),
        ("external_only", Some((0, vec![]))),
        ("spawn_loot", Some((1, vec![]))),
        ("reveal_existing_actor", Some((0, vec![7, 8]))),
    ] {
        let mut room = Room::new();
        let fields = format!(
            r#""loot_mode": "{mode}", "loot_actors": [{{"actor_class": "coin"}}], "loot_spawn_offset_cm": [0, 25, 0]"#
        );
        let mut def = room.def(&cube(1.0), generic(&fields), up(0.5));
        (def.reveal, def.loot_point) = (vec![7], v(1.0, 0.0, 0.0));
        room.spawn(A, def).unwrap();
        room.send(Command::AddToReveal { prop: A, thing: 8 });
        let loot = given(room.strike(smash().instigator(4)).strike(smash()));
        assert_eq!(
            Vec::from_iter(loot.iter().map(|loot| (loot.drops.len(), loot.reveal.clone()))),
            Vec::from_iter(expected)
        );
        assert!(loot.iter().all(|loot| loot.point == v(1.0, 0.75, 0.0) && loot.instigator == Some(4)));
    }
}

#[test]
fn one_entry_is_chosen_by_weight_and_then_takes_its_chance() {
    let loot = lives(
        r#"{"actor_class": "coin", "weight": 3}, {"weight": 9}, {"actor_class": "gem", "spawn_chance": 0.5}"#,
        4000,
    );
    let share = |index, drops| {
        loot.iter().filter(|loot| (loot.selected_index, loot.drops.len()) == (index, drops)).count() as f32
            / 4000.0
    };
    for (index, drops, expected) in [(0, 1, 0.75), (2, 1, 0.125), (2, 0, 0.125)] {
        assert_near(share(index, drops), expected, 0.02);
    }
}

#[test]
fn quantity_and_scatter_fill_their_ranges() {
    let loot = lives(
        r#"{"actor_class": "coin", "minimum_quantity": 2, "maximum_quantity": 4, "scatter_radius_cm": 50, "vertical_scatter_cm": 10}"#,
        300,
    );
    assert_eq!(
        Vec::from_iter(std::collections::BTreeSet::from_iter(loot.iter().map(|loot| loot.drops.len()))),
        [2, 3, 4]
    );
    let most = |measure: fn(Vec3) -> f32| {
        loot.iter()
            .flat_map(|loot| loot.drops.iter().map(|drop| measure(drop - loot.point)))
            .fold(0.0, f32::max)
    };
    assert_near(most(|offset| offset.xz().norm()), 0.495, 0.005);
    assert_near(most(|offset| offset.y), 0.098, 0.002);
    assert_near(most(|offset| -offset.y), 0.098, 0.002);
}
