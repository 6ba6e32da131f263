//! What a host that rolls back is told, and streams that a host never takes.

use std::collections::BTreeMap;

use crate::dice::dice_for;
use crate::kit::*;

fn looted() -> Profile {
    sturdy(
        r#""loot_mode": "spawn_loot", "loot_actors": [{"actor_class": "coin"}], "break_sounds": [{"sound": "crash"}],
        "enable_impact_decals": true, "minimum_decal_power": "very_light""#,
    )
}

/// The loot among the news, by prop.
fn loot(room: &mut Room) -> Vec<(NewsStatus, PropId)> {
    let loot = room.drain_news().filter(|news| matches!(news.event.kind, EventKind::Loot(_)));
    loot.map(|news| (news.status, news.event.id.prop)).collect()
}

#[test]
fn loot_is_new_once_and_then_undone_or_confirmed() {
    use NewsStatus::*;
    let mut room = Room::new();
    (1..=3).for_each(|id| room.put(PropId(id), &cube(0.3), looted(), v(3.0 * id as f32, 0.15, 0.0)));
    let snapshot = room.run(5).snapshot();
    room.run(1).hit(A, blow(100.0)).unwrap();
    room.run(1).hit(B, blow(100.0)).unwrap();
    assert_eq!(loot(room.run(5)), [(New, A), (New, B)]);
    room.cosmetics();

    room.restore(&snapshot).unwrap();
    room.run(3).hit(A, blow(100.0)).unwrap();
    room.hit(C, blow(100.0)).unwrap();
    assert_eq!(loot(room.run(4)), [(Undone, B), (New, C)]);
    let sounds = room.drain_cosmetic_events().filter(|event| matches!(event.kind, CosmeticKind::Audio(_)));
    assert_eq!(Vec::from_iter(sounds.map(|event| event.id.prop)), [C, C], "its hit and its break");

    room.confirm(8).unwrap();
    assert_eq!(loot(&mut room), []);
    room.confirm(9).unwrap();
    assert_eq!(loot(&mut room), [(Confirmed, A), (Confirmed, C)]);
    assert_eq!(room.restore(&snapshot).unwrap_err().code(), Code::WrongState);
    assert_eq!(room.confirm(13).unwrap_err().code(), Code::Value);
    assert!(room.is_broken(A) && room.drain_news().next().is_none());
}

#[test]
fn a_host_that_follows_the_news_ends_with_the_events_of_a_world_that_never_rolled_back() {
    for seed in 0..4 {
        let (mut truth, mut peer) = (Room::new(), Room::new());
        let mut dice = dice_for(seed, [&mut truth, &mut peer]);
        let inputs = Vec::from_iter((0..500).map(|_| dice.command()));
        let play = |world: &mut Room, command: &Command| {
            _ = world.apply(command.clone());
            world.step();
        };
        inputs.iter().for_each(|command| play(&mut truth, command));

        let (mut shown, mut confirmed, mut undone) = (BTreeMap::<PropId, Vec<Event>>::new(), Vec::new(), 0);
        while (peer.tick() as usize) < inputs.len() {
            // It guesses some ticks, half of them wrongly, and then learns the truth of the first few.
            let (snapshot, start) = (peer.snapshot(), peer.tick() as usize);
            for (is_guess, ticks) in [(true, 6), (false, dice.random.count(1, 4) as usize)] {
                peer.restore(&snapshot).unwrap();
                for input in inputs.iter().skip(start).take(ticks) {
                    play(&mut peer, &if is_guess && dice.one_in(2) { dice.command() } else { input.clone() });
                }
                let known = if is_guess { snapshot.tick() } else { peer.tick() };
                peer.confirm(known).unwrap();
                for News { status, event, .. } in peer.drain_news() {
                    let own = shown.entry(event.id.prop).or_default();
                    match status {
                        NewsStatus::New => own.push(event),
                        NewsStatus::Undone => {
                            (assert_eq!(own.pop().unwrap().kind, event.kind), undone += 1).0
                        }
                        NewsStatus::Confirmed => {
                            (assert_eq!(own.remove(0).kind, event.kind), confirmed.push(event)).0
                        }
                    }
                }
            }
        }
        assert!(shown.values().all(Vec::is_empty) && undone > 100, "{undone}");
        assert_eq!(confirmed, Vec::from_iter(truth.drain_events()), "seed {seed}");
    }
}

#[test]
fn a_restore_keeps_later_assets_and_drops_the_events_that_it_takes_back() {
    let mut room = Room::with_cube(looted());
    room.hit(A, blow(10.0)).unwrap();
    let snapshot = room.snapshot();
    let later = room.add_asset(cube(0.7), generic("")).unwrap();
    room.run(2).hit(A, blow(100.0)).unwrap();
    room.restore(&snapshot).unwrap();
    assert!(matches!(room.events()[..], [EventKind::HitAccepted { health: 90.0, .. }]));
    let breaks = |event: &CosmeticKind| matches!(event, CosmeticKind::Audio(audio) if audio.request.event == Cue::Break);
    assert!(!room.cosmetics().iter().any(breaks));
    room.spawn(B, PropDef::new(later).at(up(5.0))).unwrap();
}

#[test]
fn marks_and_cracks_that_a_rollback_takes_back_are_removed() {
    let mut room = Room::with_cube(looted());
    room.put(B, &Asset::pane(&SQUARE, &[], 0.004).unwrap(), glass(""), v(3.0, 1.0, 0.0));
    let snapshot = room.run(1).snapshot();
    let marks = |room: &mut Room| {
        let mark = |event| match event {
            CosmeticKind::Decal(_) => Some("made"),
            CosmeticKind::DecalRemoved { reason: Removal::Undone, .. } => Some("undone"),
            CosmeticKind::Cracks { lines, .. } => Some(if lines.is_empty() { "mended" } else { "cracked" }),
            _ => None,
        };
        Vec::from_iter(room.cosmetics().into_iter().filter_map(mark))
    };
    let hit_at = |room: &mut Room, heights: &[f32]| {
        heights.iter().for_each(|&y| _ = room.hit(A, blow(1.0).point(v(0.5, y, 0.0))).unwrap());
    };
    hit_at(&mut room, &[0.1, 0.2, 0.3]);
    room.hit(B, Hit::new(Power::Light).point(v(3.1, 1.1, 0.0))).unwrap();
    assert_eq!(marks(room.run(3)), ["made", "made", "made", "cracked"]);
    room.restore(&snapshot).unwrap();
    hit_at(&mut room, &[0.1, 0.7]);
    assert_eq!(marks(room.run(4)), ["undone", "made", "undone", "mended"]);
    assert_eq!(room.statistics().decals.active, 2);
}

#[test]
fn a_recording_that_is_appended_each_frame_plays_the_ticks_that_stood() {
    let (mut room, mut file) = (Room(World::recorded(Settings::default()).unwrap()), Vec::new());
    room.add_level(FLOOR, box_floor()).unwrap();
    let mut dice = dice_for(1, [&mut room]);
    let mut snapshots = Vec::new();
    for frame in 0..300 {
        snapshots.push(room.snapshot());
        if dice.one_in(4) {
            // Even to one from a timeline that was given up.
            room.restore(&snapshots[frame - dice.random.index(frame.min(8) + 1)]).unwrap();
        }
        if frame == 150 {
            let later = room.add_asset(cube(0.77), generic("")).unwrap();
            room.restore(&snapshots[145]).unwrap();
            room.spawn(PropId(99), PropDef::new(later).at(up(9.0))).unwrap();
        }
        _ = room.apply(dice.command());
        file.extend(room.run(1).recording(file.len()).unwrap());
        if frame % 30 == 29 {
            let played = replay(&file).unwrap();
            assert_eq!((played.difference, played.ticks, played.hash), (None, room.tick(), room.hash()));
        }
    }
}

#[test]
fn streams_that_are_never_taken_stop_growing_and_a_client_still_follows() {
    let (mut server, mut client) = (crate::link::server(), crate::link::client());
    server.put(A, &cube(0.4), looted(), up(0.2));
    client.add_asset(cube(0.4), looted()).unwrap();
    client.join(&server.snapshot().to_bytes()).unwrap();
    let mut play = |ticks: u32| {
        let memory = allocation_counter::measure(|| {
            for _ in 0..ticks {
                (0..40).for_each(|_| _ = server.hit(A, blow(0.0)).unwrap());
                server.step();
            }
        });
        memory.bytes_current
    };
    let (first, second) = (play(3600), play(3600));
    assert!(second < 5 << 20 && first > 10 << 20, "{first} and then {second} bytes");
    assert!(server.statistics().dropped_events > 200_000);
    assert_eq!(server.drain_events().last().unwrap().tick, 7199);

    server.hit(A, blow(100.0)).unwrap();
    client.follow(&server.take_update().unwrap()).unwrap();
    assert_eq!((client.hash(), client.events()), (server.hash(), vec![EventKind::Loaded]));
    server.reset(A).unwrap();
    client.follow(&server.take_update().unwrap()).unwrap();
    assert_eq!(client.hash(), server.hash());
}

#[test]
fn a_recording_follows_a_restore_past_a_removed_asset_and_one_to_another_worlds_snapshot() {
    let mut world = World::recorded(Settings::default()).unwrap();
    let asset = world.add_asset(cube(0.3), generic("")).unwrap();
    let (with, mut other) = (world.snapshot(), world.clone());
    world.remove_asset(asset).unwrap();
    let without = world.snapshot();
    other.spawn(B, PropDef::new(asset).at(up(9.0))).unwrap();
    (0..5).for_each(|_| other.step());

    let mut file = Vec::new();
    for snapshots in [[with.clone(), without], [with, other.snapshot()]] {
        snapshots.iter().for_each(|snapshot| world.restore(snapshot).unwrap());
        world.spawn(A, PropDef::new(asset)).unwrap();
        world.step();
        file.extend(world.recording(file.len()).unwrap());
        let played = replay(&file).unwrap();
        assert_eq!((played.difference, played.hash), (None, world.hash()));
    }
    assert_eq!(world.restore(&Room::new().snapshot()).unwrap_err().code(), Code::WrongState);
}
