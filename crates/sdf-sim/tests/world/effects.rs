//! Sounds, visual effects and marks.

use crate::kit::*;

const LISTS: &str = r#"
    "light_impact_sounds": [{"sound": "light"}], "heavy_impact_sounds": [{"sound": "heavy"}],
    "break_sounds": [{"sound": "break"}], "debris_impact_sounds": [{"sound": "debris"}],
    "light_impact_effects": [{"effect": "light"}], "heavy_impact_effects": [{"effect": "heavy"}],
    "break_effects": [{"effect": "break"}], "debris_impact_effects": [{"effect": "debris"}],
    "custom_effects": [{"effect": "custom", "minimum_scale": 2, "maximum_scale": 2}]"#;

fn noisy(fields: &str) -> Profile {
    sturdy(LISTS).with_json(format!("{{{fields}}}")).unwrap()
}

/// Sounds, then effects; each with its tick and name.
fn requests(room: &mut Room) -> [Vec<(u64, String, Request)>; 2] {
    let mut found = [Vec::new(), Vec::new()];
    for event in room.drain_cosmetic_events() {
        match event.kind {
            CosmeticKind::Audio(audio) => {
                found[0].push((event.tick, audio.sound.unwrap_or_default(), audio.request))
            }
            CosmeticKind::Vfx(vfx) => {
                found[1].push((event.tick, vfx.effect.unwrap_or_default(), vfx.request))
            }
            _ => {}
        }
    }
    found
}

fn played(fields: &str, hit: Hit) -> [String; 2] {
    requests(Room::with_cube(noisy(fields)).strike(hit))
        .map(|list| Vec::from_iter(list.into_iter().map(|(_, name, _)| name)).join(" "))
}

#[test]
fn a_hit_is_heavy_by_power_or_by_impulse_for_each_channel_alone() {
    for (fields, hit, expected) in [
        ("", blow(1.0).impulse(5.9), ["light", "light"]),
        ("", blow(1.0).impulse(6.0), ["heavy", "heavy"]),
        ("", Hit::new(Power::Heavy), ["heavy", "heavy"]),
        ("", blow(100.0), ["light break", "light break"]),
        (r#""heavy_impact_minimum_power": "light""#, blow(1.0), ["heavy", "light"]),
        (r#""heavy_impact_vfx_minimum_power": "light""#, blow(1.0), ["light", "heavy"]),
        (r#""heavy_impact_minimum_impulse_kg_cm_s": 100"#, blow(1.0).impulse(1.0), ["heavy", "light"]),
        (r#""heavy_impact_vfx_minimum_impulse_kg_cm_s": 100"#, blow(1.0).impulse(1.0), ["light", "heavy"]),
        (r#""enable_audio_requests": false"#, blow(1.0), ["", "light"]),
        (r#""enable_vfx_requests": false"#, blow(1.0), ["light", ""]),
        (r#""minimum_destruction_power": "heavy""#, blow(1.0), ["", ""]),
    ] {
        assert_eq!(played(fields, hit), expected, "{fields}");
    }
}

#[test]
fn a_request_has_all_that_middleware_needs_and_its_seed_repeats_the_choice() {
    let profile = noisy(
        r#""light_impact_sounds": [{}, {"sound": "a", "weight": 0}, {"sound": "b"}, {"sound": "c"}], "sound_attenuation": "far", "sound_concurrency": "few""#,
    );
    let mut room = Room::with_cube(profile.clone());
    let mut heard = std::collections::BTreeSet::new();
    for _ in 0..20 {
        let hit = blow(0.0).point(up(1.0)).direction(up(-4.0)).speed(3.0).tag("axe");
        let audio = room.strike(hit).last_audio_request().unwrap().clone();
        let Request { event, prop, point, direction, speed, power, tags, seed, .. } = audio.request.clone();
        assert_eq!(
            (event, prop, point, direction, speed, power, tags),
            (Cue::LightImpact, A, up(1.0), up(-1.0), 3.0, Power::Light, vec!["axe".into()])
        );
        let again = select_sound(&profile.light_impact_sounds, seed).unwrap();
        assert_eq!(
            (again.index as i32, again.volume, again.pitch),
            (audio.request.selected_variation_index, audio.volume, audio.pitch)
        );
        assert_eq!([audio.attenuation.unwrap(), audio.concurrency.unwrap()], ["far", "few"]);
        heard.insert(audio.sound.unwrap());
    }
    assert_eq!(Vec::from_iter(heard), ["b", "c"]);
}

#[test]
fn a_request_is_sent_even_with_nothing_to_play_or_playback_off() {
    let flags = |profile| {
        requests(Room::with_cube(profile).strike(blow(1.0))).map(|list| {
            (list[0].2.selected_variation_index, list[0].2.built_in_requested, list[0].2.built_in_attempted)
        })
    };
    assert_eq!(flags(sturdy("")), [(-1, true, false); 2]);
    assert_eq!(
        flags(noisy(r#""enable_built_in_audio_playback": false"#)),
        [(0, false, false), (0, true, true)]
    );
    assert_eq!(
        flags(noisy(r#""enable_built_in_vfx_spawning": false"#)),
        [(0, true, true), (0, false, false)]
    );
}

#[test]
fn the_tick_budget_suppresses_playback_and_drops_no_request() {
    let mut room = Room::with_cube(noisy(""));
    (0..40).for_each(|_| _ = room.strike(blow(0.0)));
    for list in requests(&mut room) {
        assert_eq!(
            Vec::from_iter(list.iter().map(|(.., request)| request.built_in_suppressed)),
            [&[false; 32][..], &[true; 8]].concat()
        );
    }
    let totals = |of: RequestStatistics| {
        (of.requests, of.built_in_attempts, of.built_in_suppressed, of.built_in_attempts_this_tick)
    };
    assert_eq!([room.statistics().audio, room.statistics().vfx].map(totals), [(40, 32, 8, 32); 2]);
    room.reset_statistics();
    assert_eq!(totals(room.statistics().audio), (0, 0, 0, 32));
    assert_eq!(totals(room.run(1).strike(blow(0.0)).statistics().audio), (1, 1, 0, 1));
}

#[test]
fn the_host_can_ask_for_a_custom_effect() {
    let mut room = Room::with_cube(noisy(""));
    let before = room.hashes();
    room.request_custom_effect(A, blow(0.0).tag("glint")).unwrap();
    let vfx = room.last_vfx_request().unwrap();
    assert_eq!(
        (vfx.request.event, vfx.effect.as_deref(), vfx.scale, &vfx.request.tags[0][..]),
        (Cue::Custom, Some("custom"), 2.0, "glint")
    );
    assert_eq!(room.hashes(), before);
}

/// By channel, the ticks of the impacts of eight pieces that fall 2 m.
fn clatter(fields: &str) -> [Vec<u64>; 2] {
    let free = r#""geometry_collection_linear_damping": 0, "geometry_collection_break_velocity_cm_s": 300, "geometry_collection_radial_bias": 1, "geometry_collection_restitution": 0.7"#;
    let mut room = Room::new();
    room.put(A, &cube(0.2), noisy(free).with_json(format!("{{{fields}}}")).unwrap(), up(2.0));
    room.strike(blow(100.0)).cosmetics();
    requests(room.run(300)).map(|list| {
        assert!(list.iter().all(|(_, name, request)| name == "debris"
            && request.speed >= 1.5
            && request.power == Power::Light));
        list.into_iter().map(|(tick, ..)| tick).collect()
    })
}

#[test]
fn debris_impacts_are_throttled_by_speed_cooldown_and_count() {
    let gaps = |ticks: &[u64]| ticks.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap();
    let [sounds, effects] = clatter("");
    assert!(gaps(&sounds) >= 8 && gaps(&effects) >= 9, "{sounds:?} {effects:?}");
    let counts = |fields: &str| {
        clatter(&format!(r#""debris_impact_cooldown": 0, "debris_impact_vfx_cooldown": 0{fields}"#))
            .map(|ticks| ticks.len())
    };
    assert_eq!(counts(""), [8, 8]);
    assert_eq!(counts(r#", "minimum_debris_impact_speed_cm_s": 2000"#), [0, 8]);
    assert_eq!(counts(r#", "minimum_debris_impact_vfx_speed_cm_s": 2000"#), [8, 0]);
    let [sounds, effects] = counts(
        r#", "maximum_debris_impact_sounds_per_debris_actor": 2, "maximum_debris_impact_vfx_per_debris_actor": 0"#,
    );
    assert!((9..=16).contains(&sounds) && effects == 0, "{sounds}");
    assert_eq!(
        clatter(r#""debris_impact_cooldown": 9, "debris_impact_vfx_cooldown": 0"#).map(|ticks| ticks.len()),
        [1, 8]
    );
}

const DECALS: &str = r#""enable_impact_decals": true, "impact_decals": [{"material": "gash", "minimum_size_cm": 30, "maximum_size_cm": 30}]"#;

fn marks(room: &mut Room) -> (Vec<DecalRequest>, Vec<(u32, Removal)>) {
    let (mut made, mut gone) = (Vec::new(), Vec::new());
    for event in room.cosmetics() {
        match event {
            CosmeticKind::Decal(request) => made.push(request),
            CosmeticKind::DecalRemoved { decal, reason, .. } => gone.push((decal.ordinal, reason)),
            _ => {}
        }
    }
    (made, gone)
}

#[test]
fn a_mark_is_opt_in_gated_by_power_and_sits_where_the_ray_hit() {
    let mark = |fields: &str| {
        let mut room = Room::with_cube(sturdy(DECALS).with_json(format!("{{{fields}}}")).unwrap());
        room.attack(Probe::ray(v(3.0, 0.75, 0.0), v(-1.0, 0.0, 0.0), 9.0), blow(1.0)).unwrap();
        marks(&mut room).0.pop()
    };
    let made = mark("").unwrap();
    assert_eq!((made.material.as_deref(), made.size, made.built_in_attempted), (Some("gash"), 0.3, true));
    assert_near(
        (made.local_point - v(0.5, 0.25, 0.0)).norm() + (made.normal - v(1.0, 0.0, 0.0)).norm(),
        0.0,
        1.0e-3,
    );
    assert!(!mark(r#""enable_built_in_decal_spawning": false"#).unwrap().built_in_attempted);
    for fields in [
        r#""enable_impact_decals": false"#,
        r#""minimum_decal_power": "medium""#,
        r#""maximum_impact_decals": 0"#,
    ] {
        assert_eq!(mark(fields), None, "{fields}");
    }
}

#[test]
fn a_hit_without_a_point_leaves_its_mark_on_the_surface() {
    for (hit, normal) in [(blow(1.0), up(1.0)), (blow(1.0).direction(v(2.0, 0.0, 0.0)), v(-1.0, 0.0, 0.0))] {
        let made = marks(Room::with_cube(sturdy(DECALS)).strike(hit)).0.remove(0);
        assert_near((made.local_point - normal * 0.5).norm() + (made.normal - normal).norm(), 0.0, 1.0e-3);
    }
}

#[test]
fn the_oldest_mark_goes_past_a_limit_and_all_go_with_the_prop() {
    for (limit, budget) in [(2, 256), (32, 2)] {
        let mut room = Room::with(|settings| settings.budgets.decals = budget);
        room.put(A, &cube(1.0), sturdy(&format!(r#"{DECALS}, "maximum_impact_decals": {limit}"#)), up(0.5));
        (0..3).for_each(|_| _ = room.strike(blow(1.0)));
        assert_eq!(marks(&mut room).1, [(0, Removal::Evicted)]);
        let DecalStatistics { active, requests, evicted, .. } = room.statistics().decals;
        assert_eq!((active, requests, evicted), (2, 3, 1));
        assert_eq!(
            marks(room.strike(blow(100.0))),
            (vec![], vec![(1, Removal::Cleared), (2, Removal::Cleared)])
        );
    }
}

#[test]
fn a_fatal_hits_events_come_in_order_and_can_be_read_for_one_prop() {
    let mut room = Room::with_cube(generic(
        r#""loot_mode": "external_only", "allow_destruction_propagation": true, "destruction_mode": "none""#,
    ));
    room.put(B, &cube(1.0), sturdy(""), v(2.0, 0.5, 0.0));
    let own = Vec::from_iter(room.strike(smash()).events_of(A));
    let all = Vec::from_iter(room.drain_all_events());
    let name = |event: &AnyEvent| match event {
        AnyEvent::Gameplay(event) => format!("{:?}", event.kind),
        AnyEvent::Cosmetic(event) => format!("{:?}", event.kind),
    };
    let names =
        Vec::from_iter(all.iter().map(|event| name(event).split(['(', ' ']).next().unwrap().to_owned()));
    assert_eq!(
        names[..8],
        ["HitAccepted", "Audio", "Vfx", "Destroyed", "Audio", "Vfx", "Loot", "HitAccepted"]
    );
    assert_eq!(own, all[..7]);
}

#[test]
fn the_pieces_of_each_part_make_that_part_s_sounds() {
    let (asset, mut profile) = fixture("chest", "wooden_crate");
    (profile.debris_impact_cooldown, profile.minimum_debris_impact_speed_cm_s) = (0.0, 50.0);
    let mut room = Room::new();
    room.put(PropId(1), &asset, profile, up(2.0));
    room.hit(PropId(1), smash()).unwrap();
    let sound = |event| match event {
        CosmeticKind::Audio(audio) if audio.request.event == Cue::DebrisImpact => audio.sound,
        _ => None,
    };
    let heard =
        std::collections::BTreeSet::from_iter(room.run(180).cosmetics().into_iter().filter_map(sound));
    assert!(heard.iter().map(|name| &**name).eq(["SC_SDF_MetalDebris", "SC_SDF_WoodDebris"]), "{heard:?}");
}
