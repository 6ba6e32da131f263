//! Late join, lockstep, server-led play and the sync test.

use crate::dice::dice_for;
use crate::kit::*;
use crate::link::server;

fn bare(authority: Authority, live_pieces: u32) -> Room {
    let mut settings = Settings::default();
    (settings.authority, settings.budgets.live_pieces) = (authority, live_pieces);
    Room(World::new(settings).unwrap())
}

#[test]
fn two_peers_with_other_budgets_agree_for_ten_thousand_ticks_and_so_does_a_third_that_joins() {
    let (mut rich, mut poor) = (Room::new(), Room::with(|settings| settings.budgets.live_pieces = 5));
    let mut late = bare(Authority::Peer, 40);
    let mut dice = dice_for(1, [&mut rich, &mut poor, &mut late]);
    let mut debris_differed = 0;
    for tick in 0..10_000 {
        debris_differed += u32::from(rich.debris_hash() != poor.debris_hash());
        if tick == 5000 {
            late.join(&poor.snapshot().to_bytes()).unwrap();
        }
        let command = dice.one_in(3).then(|| dice.command());
        let mut results = [&mut rich, &mut poor, &mut late].into_iter().take(2 + tick / 5000).map(|peer| {
            let outcome = command.clone().map(|command| peer.apply(command));
            peer.run(1).cosmetics();
            (outcome, peer.hash(), Vec::from_iter(peer.drain_events()))
        });
        let first = results.next().unwrap();
        results.for_each(|result| assert_eq!(result, first, "tick {tick}"));
    }
    assert!(poor.statistics().debris.evicted_live > 100 && rich.statistics().debris.evicted_live == 0);
    assert!(debris_differed > 1000, "{debris_differed}");
}

#[test]
fn a_world_goes_on_bit_for_bit_from_bytes_taken_at_any_moment() {
    for seed in 0..6 {
        let floor = if seed % 2 == 0 { mesh_floor() } else { slab(v(90.0, 1.0, 90.0), up(-0.5)) };
        let (mut host, mut guest) =
            (Room::on(floor, |settings| settings.debris = DebrisMode::Off), bare(Authority::Peer, 10));
        let mut dice = dice_for(seed, [&mut host, &mut guest]);
        guest.join(&host.snapshot().to_bytes()).unwrap();
        for round in 0..1200 {
            // From its own bytes, so that whatever they lose stays lost.
            let bytes = guest.snapshot().to_bytes_without_level();
            guest.join(&bytes).unwrap();
            let (command, ticks) = (dice.command(), dice.random.count(0, 2));
            assert_eq!(host.apply(command.clone()), guest.apply(command));
            assert_eq!(host.run(ticks).hash(), guest.run(ticks).hash(), "seed {seed}, round {round}");
            assert!(host.drain_events().eq(guest.drain_events()));
        }
    }
}

#[test]
fn a_late_joiner_has_the_same_state_and_hears_no_old_sound_or_loot() {
    let noisy = sturdy(
        r#""loot_mode": "spawn_loot", "loot_actors": [{"actor_class": "coin"}], "break_sounds": [{"sound": "crash"}],
        "damage_stages": [{"health_ratio_threshold": 0.8}]"#,
    );
    let (block, pane, window) = (cube(0.4), Asset::pane(&SQUARE, &[], 0.004).unwrap(), PropId(100));
    let mut host = server();
    for id in 0..80 {
        host.put(PropId(id), &block, noisy.clone(), v((id % 10) as f32, 0.2, (id / 10) as f32));
        (id < 70).then(|| host.hit(PropId(id), blow(if id < 50 { 100.0 } else { 30.0 })).unwrap());
    }
    host.put(window, &pane, glass(""), v(-3.0, 1.0, 0.0));
    host.hit(window, blow(10.0).point(v(-3.1, 1.2, 0.0))).unwrap();
    assert_eq!(host.run(30).events().iter().filter(|event| matches!(event, EventKind::Loot(_))).count(), 50);

    for authority in [Authority::Peer, Authority::Client] {
        let (mut guest, bytes) = (bare(authority, 1000), host.snapshot().to_bytes());
        guest.add_asset(block.clone(), noisy.clone()).unwrap();
        assert_eq!((guest.join(&bytes).unwrap_err().code(), guest.props().count()), (Code::UnknownId, 0));
        guest.add_asset(pane.clone(), glass("")).unwrap();
        guest.join(&bytes).unwrap();
        assert!(
            guest.hash() == host.hash() && guest.props().eq(host.props()) && guest.pieces().eq(host.pieces())
        );
        assert_eq!(guest.props().filter(|prop| prop.stage == Some(0) && prop.health == 70.0).count(), 20);
        let (ray, heard) = (Probe::ray(v(-2.5, 0.3, 1.0), -Vec3::z(), 2.0), guest.run(5).cosmetics());
        assert!(guest.query(&ray) == host.query(&ray) && guest.query(&ray).unwrap()[0].part.is_some());
        let (cracks, shards) = heard.split_last().unwrap();
        assert!(matches!(cracks, CosmeticKind::Cracks { .. }) && guest.events().is_empty());
        assert!(shards.iter().all(|event| matches!(event, CosmeticKind::ShardMade { standing: true, .. })));
        assert_eq!(shards.len(), host.count(PieceState::Attached));
    }
}

#[test]
fn a_snapshot_without_the_level_is_smaller_and_needs_the_same_level_added_first() {
    let host = Room::on(mesh_floor(), |settings| settings.authority = Authority::Server);
    let (whole, lean) = (host.snapshot().to_bytes(), host.snapshot().to_bytes_without_level());
    assert!(lean.len() * 10 < whole.len(), "{} and {}", lean.len(), whole.len());
    let client = |floor| Room::on(floor, |settings| settings.authority = Authority::Client);
    assert_eq!(client(box_floor()).join(&lean).unwrap_err().code(), Code::UnknownId);
    assert_eq!(client(mesh_floor()).join(&lean), Ok(()));
}

#[test]
fn clients_reach_their_servers_hash_and_events_through_delay_repeats_and_reordering() {
    for seed in 0..6 {
        let (mut server, mut first, mut second) =
            (server(), bare(Authority::Client, 200), bare(Authority::Client, 4));
        let mut dice = dice_for(seed, [&mut server, &mut first, &mut second]);
        first.join(&server.snapshot().to_bytes()).unwrap();
        let (mut in_flight, mut events) = (Vec::new(), Vec::new());
        let (mut welcome, mut missed, mut most_waiting) = (Vec::new(), 0, 0);
        for tick in 0..1520 {
            if tick < 1500 {
                if dice.one_in(90) {
                    dice.save = server.save(Keep::DamageAndPoses);
                }
                _ = server.apply(dice.command());
                events.extend(server.drain_events());
                if tick == 700 {
                    (welcome, missed) = (server.snapshot().to_bytes(), events.len());
                }
                events.extend(server.run(1).drain_events());
            }
            if tick % 3 == 2 && tick < 1500 {
                // Twice, each 150 ms late give or take 100.
                let update = server.take_update().unwrap();
                in_flight.extend([0, 1].map(|_| (tick + dice.random.count(3, 15), update.clone())));
            }
            if tick == 730 {
                second.join(&welcome).unwrap();
            }
            for (_, update) in in_flight.extract_if(.., |(due, _)| *due == tick) {
                most_waiting = most_waiting.max(first.follow(&update).unwrap());
                second.follow(&update).unwrap();
            }
            first.step();
            second.step();
        }
        assert!(
            most_waiting > 1
                && first.statistics().debris.spawned > 100
                && second.statistics().debris.live <= 4
        );
        for (client, missed) in [(&mut first, 0), (&mut second, missed)] {
            assert!(client.hash() == server.hash() && client.props().eq(server.props()), "seed {seed}");
            assert_eq!(Vec::from_iter(client.drain_events()), events[missed..]);
            let everything = Probe::blast(Blast::new(up(1.0), 30.0));
            assert_eq!(client.query(&everything), server.query(&everything));
        }
    }
}

#[test]
fn a_client_makes_its_own_debris_which_rests_on_what_the_server_moves() {
    let (mut server, mut client) = (server(), bare(Authority::Client, 100));
    let (table, ornament) = (block(v(3.0, 0.4, 3.0), 2), cube(0.2));
    let heavy = generic(r#""geometry_collection_linear_damping": 5"#);
    server.put(B, &table, generic(r#""enable_fall_damage": false"#), up(0.5));
    server.put(A, &ornament, heavy.clone(), up(1.0));
    client.add_asset(table, generic(r#""enable_fall_damage": false"#)).unwrap();
    client.add_asset(ornament, heavy).unwrap();
    client.join(&server.snapshot().to_bytes()).unwrap();
    let mut play = |server: &mut Room, ticks| {
        let sizes = (0..ticks).map(|_| {
            let update = server.run(1).take_update().unwrap();
            client.follow(&update).unwrap();
            client.step();
            update.len()
        });
        (
            Vec::from_iter(sizes),
            Vec::from_iter(client.pieces().map(|piece| (piece.state, piece.pose.translation.y))),
        )
    };
    let (sizes, _) = play(&mut server, 200);
    assert!(sizes[5] < 180 && sizes[199] < 56, "two props falling, and none: {sizes:?}");
    let (sizes, pieces) = play(server.strike(smash()), 600);
    assert!(sizes[0] < 400, "a break: {}", sizes[0]);
    assert!(
        pieces.len() == 8 && pieces.iter().all(|&(state, y)| state == PieceState::Settled && y > 0.4),
        "{pieces:?}"
    );
    server.despawn(B).unwrap();
    assert!(play(&mut server, 200).1.iter().all(|&(_, y)| y < 0.2));
}

#[test]
fn each_role_refuses_what_is_not_its_own() {
    let (mut server, mut client, mut peer) = (server(), bare(Authority::Client, 9), Room::new());
    let (snapshot, update) = (server.snapshot(), server.take_update().unwrap());
    assert_eq!(client.follow(&update), Ok(1), "it waits for the join");
    client.join(&snapshot.to_bytes()).unwrap();
    let mut recorded = World::recorded(Settings::default()).unwrap();
    let refusals = [
        client.add_level(LevelId(5), box_floor()),
        client.restore(&snapshot),
        client.join(&peer.snapshot().to_bytes()),
        client.take_update().map(drop),
        peer.join(&client.snapshot().to_bytes()),
        peer.restore(&client.snapshot()),
        peer.follow(&update).map(drop),
        server.restore(&snapshot),
        server.join(&snapshot.to_bytes()),
        recorded.join(&snapshot.to_bytes()),
        Room::with(|settings| settings.seed = 5).join(&snapshot.to_bytes()),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().code()), [Code::WrongState; 11]);

    let mut stranger = self::server();
    stranger.run(1).take_update().unwrap();
    assert_eq!(client.follow(&stranger.take_update().unwrap()).unwrap_err().code(), Code::OutOfSync);
    assert_eq!(client.hash(), server.hash());
    server.put(A, &cube(1.0), generic(""), up(0.5));
    let update = server.take_update().unwrap();
    assert_eq!(client.follow(&update).unwrap_err().code(), Code::UnknownId);
    client.add_asset(cube(1.0), generic("")).unwrap();
    client.follow(&update).unwrap();
    client.join(&snapshot.to_bytes()).unwrap();
    client.follow(&server.take_update().unwrap()).unwrap();
    client.join(&server.snapshot().to_bytes()).unwrap();
    assert_eq!(client.hash(), server.hash());
}

#[test]
fn the_sync_test_finds_a_planted_bug() {
    let run = |bug: bool| {
        let mut room = Room::with_cube(sturdy(""));
        let (mut test, mut ammunition) = (SyncTest::new(&room).unwrap(), 2);
        // The bug: a count of the host's that no rollback puts back.
        let mut tick = |world: &mut World| {
            if world.tick() == 7 && (ammunition > 0 || !bug) {
                ammunition -= 1;
                world.hit(A, blow(10.0))?;
            }
            world.step();
            Ok(())
        };
        (0..20).find_map(|_| tick(&mut room).and_then(|()| test.check(&room, &mut tick)).unwrap())
    };
    assert_eq!(run(false), None);
    assert_eq!(run(true).map(|found| (found.tick, found.what)), Some((7, "props, after a rollback".into())));
}
