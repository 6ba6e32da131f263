//! The fall of a dressed house is the same for everyone.

use crate::houses::*;
use crate::kit::*;

const TICKS: u64 = 260;

/// Without `spawned`, it only has the assets.
fn street(authority: Authority, debris: DebrisMode, spawned: bool) -> Room {
    let mut settings = Settings::default();
    (settings.authority, settings.debris) = (authority, debris);
    let mut room = Room(World::new(settings).unwrap());
    let mut props = house(&mut room, 2);
    props.push((A, room.def(&CRATE.0, CRATE.1.clone(), up(STOREY))));
    props.push((B, room.def(&block(v(0.6, 0.4, 0.05), 4), sturdy(""), v(0.0, 4.0, 1.53))));
    if spawned {
        room.add_level(FLOOR, box_floor()).unwrap();
        room.send(Command::SpawnMany { props });
    }
    room
}

/// The first charge leaves the house to fall by its own weight.
fn play(world: &mut World) -> Result<()> {
    match world.tick() {
        20 => world.apply(charge(v(0.0, 0.6, 1.1), 2.3)).map(drop)?,
        150 => world.apply(charge(v(0.0, 1.0, -1.2), 1.5)).map(drop)?,
        _ => {}
    }
    world.step();
    Ok(())
}

#[test]
fn it_has_one_hash_with_debris_off_under_the_sync_test_and_for_those_who_join_midway() {
    let mut host = street(Authority::Peer, DebrisMode::default(), true);
    let mut plain = street(Authority::Peer, DebrisMode::Off, true);
    let mut guest = street(Authority::Peer, DebrisMode::Off, false);
    let (mut sync_test, mut by_stress) = (SyncTest::new(&plain).unwrap(), 0);
    for tick in 0..TICKS {
        // Often enough to meet a solve that is half done.
        if tick % 7 == 0 {
            guest.join(&host.snapshot().to_bytes()).unwrap();
        }
        for room in [&mut host, &mut plain, &mut guest] {
            play(room).unwrap();
        }
        assert_eq!(sync_test.check(&plain, play).unwrap(), None);
        assert_eq!([plain.hash(), guest.hash()], [host.hash(); 2], "tick {tick}");
        let is_stress =
            |event: &EventKind| matches!(event, EventKind::BondsBroken { cause: BondCause::Stress, .. });
        by_stress += host.events().into_iter().filter(is_stress).count();
    }
    assert!(by_stress > 0 && host.info(PropId(24)).destroyed && host.position(B).y < 3.0);
}

#[test]
fn modules_that_fall_together_move_as_one_until_they_land() {
    let mut room = Room::new();
    for (id, y) in [(A, 1.25), (B, 3.75), (C, 6.15)] {
        room.place(id, &PILLAR, up(y));
    }
    // A blow on the upper one turns the lower one too, and the overlap of the two throws nothing out.
    room.run(1).despawn(A).unwrap();
    room.run(1).hit(C, blow(0.0).point(v(0.25, 7.0, 0.0)).direction(-Vec3::x()).impulse(2000.0)).unwrap();
    let [lower, upper] = [B, C].map(|id| room.clone().run(25).pieces_of(id).next().unwrap().pose.rotation);
    assert!(
        lower.i.abs() + lower.k.abs() > 0.03 && (lower.coords - upper.coords).norm() < 1.0e-4,
        "{lower} {upper}"
    );
    let in_chunks = room.run(25).pieces().filter(|piece| matches!(piece.carrier, Object::Section(_))).count();
    assert_eq!((room.chunks().len(), in_chunks), (2, 2 * PILLAR.0.pieces.len()));
    assert!(room.run(300).statistics().debris.spawned > 4);
}

#[test]
fn a_client_that_joins_midway_follows_it() {
    let mut server = street(Authority::Server, DebrisMode::Off, true);
    let mut client = street(Authority::Client, DebrisMode::default(), false);
    for tick in 0..TICKS {
        play(&mut server).unwrap();
        let update = server.take_update().unwrap();
        if tick == 40 {
            client.join(&server.snapshot().to_bytes()).unwrap();
        } else if tick > 40 {
            client.follow(&update).unwrap();
            assert_eq!(client.run(1).hash(), server.hash(), "tick {tick}");
        }
    }
    assert!(!client.chunks().is_empty() && client.chunks() == server.chunks());
}

#[test]
fn a_save_of_any_moment_loads_to_one_hash_and_the_house_goes_on_falling() {
    let mut played = street(Authority::Peer, DebrisMode::Off, true);
    let standing = |room: &Room| Vec::from_iter(room.props().map(|prop| room.standing(prop.id)));
    for moment in [21, 60, TICKS] {
        while played.tick() < moment {
            play(&mut played).unwrap();
        }
        let bytes = played.save(Keep::DamageAndPoses).to_bytes();
        let [first, second] = [DebrisMode::Off, DebrisMode::default()].map(|debris| {
            let mut room = street(Authority::Peer, debris, true);
            assert_eq!(room.load(&Save::from_bytes(&bytes).unwrap()).unwrap(), LoadReport::default());
            assert_eq!((standing(&room), room.chunks().len()), (standing(&played), played.chunks().len()));
            assert_eq!(room.run(200).standing(PropId(24)), 0, "saved at {moment}");
            room.hash()
        });
        assert_eq!(first, second);
    }
}

#[test]
fn a_client_follows_chips_rubble_that_bursts_and_streaming() {
    let boulder = made_of("stone", Vec3::repeat(2.5));
    let [mut server, mut client] =
        [(Authority::Server, true), (Authority::Client, false)].map(|(authority, spawned)| {
            let mut room = street(authority, DebrisMode::default(), spawned);
            room.add_asset(boulder.0.clone(), boulder.1.clone()).unwrap();
            room
        });
    server.place(C, &boulder, v(9.0, 1.25, 0.0));
    client.join(&server.snapshot().to_bytes()).unwrap();
    let mut follow = |server: &mut Room| {
        client.follow(&server.run(10).take_update().unwrap()).unwrap();
        assert_eq!(client.run(10).hash(), server.hash());
        client.statistics().debris.spawned
    };
    server.hit(PropId(11), Hit::new(Power::Light).point(v(0.0, 1.0, 1.5))).unwrap();
    let chips = follow(&mut server);
    assert!(chips > 0 && server.info(PropId(11)).intact);

    server.send(charge(v(9.0, 2.5, 0.0), 0.5));
    follow(&mut server);
    let rubble = server.chunks().len();
    server.send(charge(v(9.0, 2.0, 0.0), 1.0));
    assert!(follow(&mut server) > chips && server.chunks().len() < rubble);

    server.send(Command::Unload { props: vec![C], level: vec![FLOOR] });
    follow(&mut server);
    follow(server.place(C, &boulder, v(9.0, 1.25, 0.0)));
    server.add_level(FLOOR, box_floor()).unwrap();
    follow(&mut server);
    assert!(server.is_broken(C) && !server.chunks().is_empty());
}
