//! How a blow's power, damage and impulse meet a prop's size, and shape its break.

use crate::kit::*;

const NORTH: Vec3 = Vec3::new(0.0, 0.0, -1.0);

fn wide_room() -> Room {
    Room::on(slab(v(200.0, 1.0, 200.0), up(-0.5)), |_| {})
}

/// How far a prop's pieces lie from a point on average, along the floor.
fn reach(room: &Room, prop: PropId, from: Vec3) -> f32 {
    let distances =
        Vec::from_iter(room.pieces_of(prop).map(|piece| (piece.pose.translation.vector - from).xz().norm()));
    distances.iter().sum::<f32>() / distances.len() as f32
}

#[test]
fn larger_stone_takes_more_power_and_damage_counts_for_one_step() {
    let stone = block(Vec3::repeat(1.0), 4);
    let breaks = |scale: f32, hit: Hit| {
        let mut room = Room::new();
        let def = room.def(&stone, Family::Stone.profile(), up(9.0)).scale(Vec3::repeat(scale));
        room.spawn(A, def).unwrap();
        room.hit(A, hit).unwrap() == HitOutcome::Destroyed
    };
    let powers = [Power::Light, Power::Medium, Power::Heavy, Power::Massive];
    // 125 kg, 512 kg, 1 t and 8 t.
    for (scale, least) in [0.5, 0.8, 1.0, 2.0].into_iter().zip(powers) {
        for power in powers {
            assert_eq!(breaks(scale, Hit::new(power).damage(1.0)), power >= least, "{power:?} at {scale}");
        }
    }
    assert!(breaks(0.8, blow(1.0e6)) && !breaks(1.0, blow(1.0e6)));
    // What a wooden stool survives does not shatter a ton of stone.
    let medium = |damage| Hit::new(Power::Medium).damage(damage);
    assert!(!breaks(1.0, medium(99.0)) && breaks(1.0, medium(100.0)));
}

#[test]
fn a_larger_crate_loses_less_health_and_a_hit_with_only_power_takes_some() {
    let lost = |scale: f32, hit: Hit| {
        let mut room = Room::new();
        let def = room.def(&CRATE.0, CRATE.1.clone(), up(0.0)).scale(Vec3::repeat(scale));
        room.spawn(A, def).unwrap();
        100.0 - room.strike(hit).info(A).health
    };
    assert_eq!([0.5, 1.0].map(|scale| lost(scale, blow(30.0))), [30.0; 2]);
    assert_near(lost(3.0, blow(30.0)), 10.2, 0.1);
    assert_eq!(
        [Power::Light, Power::Medium, Power::Heavy].map(|power| lost(1.0, Hit::new(power))),
        [15.0, 35.0, 60.0]
    );
    assert_eq!(
        [0.0, 34.0, 35.0, 80.0, 500.0].map(Power::for_damage),
        [Power::Light, Power::Light, Power::Medium, Power::Heavy, Power::Massive]
    );
}

#[test]
fn a_blasts_power_fades_with_its_damage() {
    let (mut room, crate_) = (Room::new(), made_of("wooden_crate", Vec3::repeat(1.0)));
    for (id, distance) in [(A, 1.0), (B, -2.0), (C, 4.85)] {
        room.place(id, &crate_, v(distance + 0.5 * f32::signum(distance), 0.5, 0.0));
    }
    room.attack(Probe::blast(Blast::new(up(0.5), 5.0)), smash().damage(100.0)).unwrap();
    assert_eq!(Vec::from_iter(room.props().map(|prop| prop.health.round())), [0.0, 40.0, 97.0]);
}

#[test]
fn a_cannonball_scatters_what_a_kick_topples_and_no_blow_is_without_bounds() {
    let scatter = |hit: Hit| {
        let mut room = wide_room();
        room.place(A, &CRATE, up(0.0)).strike(hit.damage(100.0).direction(NORTH));
        let fastest = room.pieces().map(|piece| piece.velocity.norm()).fold(0.0, f32::max);
        (reach(room.run(240), A, up(0.0)), fastest)
    };
    let ((kicked, _), (shot, _)) = (scatter(blow(0.0).impulse(20.0)), scatter(smash().impulse(2000.0)));
    assert!(kicked < 2.0 && shot > 4.0 * kicked, "{kicked} {shot}");
    assert!(scatter(smash().impulse(1.0e9)).1 < 30.0);
}

#[test]
fn a_grenade_throws_light_pieces_farthest_and_whole_props_and_settled_rubble() {
    let (mut room, centre) = (wide_room(), up(0.3));
    let warded = (CRATE.0.clone(), CRATE.1.with_json(r#"{"invulnerable": true}"#).unwrap());
    room.place(A, &POT, v(1.2, 0.0, 0.0)).place(B, &made_of("stone", Vec3::repeat(0.6)), v(-1.3, 0.3, 0.0));
    room.place(C, &warded, v(0.0, 0.0, 1.5)).place(PropId(4), &POT, NORTH * 1.5);
    room.hit(PropId(4), blow(1.0).direction(up(-1.0))).unwrap();
    assert!(room.run(300).pieces().all(|piece| piece.state == PieceState::Settled));
    let rubble = reach(&room, PropId(4), centre);

    room.attack(Probe::blast(Blast::new(centre, 5.0)), smash().damage(1000.0)).unwrap();
    let [pot, stone, moved] = [A, B, PropId(4)].map(|prop| reach(room.run(100), prop, centre));
    assert!(pot > 1.3 * stone && stone > 3.0 && moved > rubble + 3.0, "{pot} {stone} {rubble} {moved}");
    assert!(room.position(C).z > 2.0 && !room.is_broken(C));
}

#[test]
fn what_survives_is_pushed_by_the_blow_unless_its_profile_has_reactions() {
    let speed = |fields: &str, hit: Hit| {
        let mut room = Room::new();
        room.put(A, &CRATE.0, CRATE.1.with_json(format!("{{{fields}}}")).unwrap(), up(0.0));
        -room.strike(hit.damage(1.0).direction(NORTH)).info(A).velocity.z
    };
    let kg = CRATE.0.mass.kg();
    assert_near(speed("", blow(0.0).impulse(200.0)), 200.0 / kg, 1.0e-3);
    assert_near(speed("", Hit::new(Power::VeryLight).impulse(200.0)), 200.0 / kg, 1.0e-3);
    assert_near(speed("", Hit::new(Power::Heavy)), 40.0 / kg, 1.0e-3);
    assert_near(speed("", blow(0.0).impulse(1.0e9)), 7.0, 1.0e-3);
    let mut room = Room::new();
    room.place(A, &CRATE, up(0.0));
    room.attack(Probe::rays(v(0.0, 0.5, 3.0), [NORTH; 12], 9.0), blow(1.0).impulse(400.0)).unwrap();
    assert_near(room.info(A).velocity.norm(), 7.0, 1.0e-3);
    assert_near(speed(r#""enable_hit_reactions": true"#, blow(0.0).impulse(200.0)), 2.5 / kg, 1.0e-3);
    assert_eq!(speed(r#""blow_strength": 0"#, blow(0.0).impulse(200.0)), 0.0);
}

#[test]
fn no_prop_stays_standing_as_a_cracked_whole() {
    for preset in ["generic", "stone", "wood", "ceramic"] {
        for size in [v(0.3, 0.3, 0.3), v(0.6, 1.8, 0.6), v(3.0, 3.0, 0.6)] {
            let (asset, profile) = made_of(preset, size);
            let profile = profile.with_json(r#"{"toughens_above_mass": null}"#).unwrap();
            let mut room = wide_room();
            room.place(A, &(asset, profile), up(size.y / 2.0)).strike(blow(100.0).direction(NORTH)).run(240);
            let weight = room.pieces().map(|piece| piece.mass).sum::<f32>();
            let height =
                room.pieces().map(|piece| piece.mass * piece.pose.translation.y).sum::<f32>() / weight;
            assert!(height < 0.3 * size.y, "{preset} of {size:?} lies {height} m high");
        }
    }
}

#[test]
fn pieces_fall_as_things_fall() {
    for preset in ["generic", "ceramic", "glass_vessel", "stone", "wooden_crate"] {
        let mut room = Room::new();
        room.place(A, &made_of(preset, Vec3::repeat(0.3)), up(30.0)).strike(smash().impulse(0.0)).run(90);
        let falling =
            -room.pieces().map(|piece| piece.velocity.y).sum::<f32>() / room.pieces().count() as f32;
        assert!(falling > 0.85 * 9.81 * 1.5, "{preset}: {falling} m/s");
    }
}

#[test]
fn a_rejected_swing_is_heard_and_told_once_and_may_still_count_later() {
    let mut room = Room::new();
    room.place(A, &CRATE, up(0.0));
    let swing = Probe::overlap(ShapeDef::Ball(0.3), v(0.6, 0.5, 0.0));
    for _ in 0..5 {
        room.attack(swing.clone(), Hit::new(Power::VeryLight).attack(1)).unwrap();
        assert_eq!(room.last_attack()[0].outcome, Some(HitOutcome::Rejected(Rejection::Power)));
    }
    let sounds = room.cosmetics().iter().filter(|kind| matches!(kind, CosmeticKind::Audio(_))).count();
    assert_eq!((room.events().len(), sounds), (1, 1));
    room.attack(swing, blow(10.0).attack(1)).unwrap();
    assert_eq!(room.info(A).health, 90.0);
}

#[test]
fn each_player_numbers_their_own_attacks_and_each_pellet_counts() {
    let mut room = Room::with_cube(sturdy(""));
    for player in [1, 2, 1] {
        room.strike(blow(10.0).attack(1).instigator(player));
    }
    assert_eq!(room.info(A).health, 80.0);

    let fan = Vec::from_iter((0..8).map(|pellet| v(0.02 * pellet as f32, 0.0, -1.0)));
    let shot = Probe::rays(v(0.0, 0.5, 3.0), fan, 9.0);
    for hits in [8, 0] {
        assert_eq!(room.attack(shot.clone(), blow(5.0).attack(2)).unwrap().len(), hits);
    }
    assert_eq!((room.info(A).health, room.last_attack().len()), (40.0, 8));
}

#[test]
fn a_bullet_goes_through_the_glass_that_it_breaks_and_pierces_only_as_far_as_asked() {
    let shoot = |cover: &Asset, profile: Profile, pierce: f32| {
        let mut room = Room::new();
        room.put(B, cover, profile, v(0.0, 1.0, 2.0));
        room.put(A, &cube(1.0), sturdy(""), up(1.0));
        room.attack(Probe::ray(v(0.0, 1.0, 5.0), NORTH, 9.0).pierce(pierce), blow(40.0)).unwrap();
        100.0 - room.info(A).health
    };
    let (pane, board) = (Asset::pane(&SQUARE, &[], 0.004).unwrap(), block(v(1.0, 1.0, 0.02), 2));
    assert_eq!(shoot(&pane, glass(""), 0.0), 40.0);
    assert_eq!(shoot(&pane, glass(r#""kind": "laminated""#), 0.0), 0.0);
    assert_eq!([0.0, 0.015].map(|pierce| shoot(&board, sturdy(""), pierce)), [0.0; 2]);
    assert_near(shoot(&board, sturdy(""), 0.08), 30.0, 0.1);
}
