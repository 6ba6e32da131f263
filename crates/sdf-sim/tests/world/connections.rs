//! Server-led play over packets that are lost, repeated and out of order.

use std::collections::BTreeMap;

use sdf_fixtures::forging::{open_packet, seal_packet};

use crate::dice::dice_for;
use crate::houses::{build_house, charge};
use crate::kit::*;
use crate::link::{KEY, Link, client, server};

/// A server and a client that have both placed the same.
fn pair(place: impl Fn(&mut Room)) -> (Room, Room) {
    let (mut server, mut client) = (server(), client());
    place(&mut server);
    place(&mut client);
    (server, client)
}

fn tough() -> Profile {
    generic(r#""enable_fall_damage": false, "use_health": true, "max_health": 100"#)
}

/// A house of two storeys whose front is about to be blown out, on a connection that is live.
fn demolition(def: ConnectionDef) -> (Room, Link) {
    let (mut server, client) = pair(|room| build_house(room, 2));
    let mut link = Link::with(&mut server, client, 1, def);
    assert_eq!(link.play(&mut server, 90).info().state, ConnectionState::Live);
    link.client.events();
    server.events();
    server.send(charge(v(0.0, 1.0, 1.2), 2.4));
    (server, link)
}

fn bytes(sent: &[(u32, usize)]) -> usize {
    sent.iter().map(|(_, length)| length).sum()
}

#[test]
fn every_command_reaches_early_and_late_clients_once_and_in_order() {
    for seed in 0..6 {
        let (mut server, mut first, mut second) = (server(), client(), client());
        let mut dice = dice_for(seed, [&mut server, &mut first, &mut second]);
        let def =
            ConnectionDef::new(KEY).packet_bytes([256, 1200][seed as usize % 2]).bytes_per_second(40_000);
        let (mut links, mut second) = (vec![Link::with(&mut server, first, 1, def)], Some(second));
        links[0].loss = 0.1 * (seed % 4) as f64;
        while links[0].info().state == ConnectionState::Joining {
            links[0].frame(&mut server);
        }
        let mut events = Vec::new();
        for tick in 0..1500 {
            if dice.one_in(90) {
                dice.save = server.save(Keep::DamageAndPoses);
            }
            if dice.one_in(2) {
                _ = server.apply(dice.command());
            }
            events.extend(server.run(1).drain_events());
            links.extend(second.take_if(|_| tick == 700).map(|late| Link::new(&mut server, late, 2)));
            links.iter_mut().for_each(|link| link.frame(&mut server));
        }
        for link in &mut links {
            link.agree(&mut server);
            assert_eq!(link.info().restarts, 0, "seed {seed}");
            assert!(link.client.props().eq(server.props()), "seed {seed}");
            let everything = Probe::blast(Blast::new(up(1.0), 30.0));
            assert_eq!(link.client.query(&everything), server.query(&everything));
        }
        assert_eq!(Vec::from_iter(links[0].client.drain_events()), events, "seed {seed}");
        assert!(links[0].down.iter().all(|&(_, length)| length <= def.packet_bytes as usize));
    }
}

#[test]
fn a_collapse_keeps_to_the_budget_and_arrives_whole_through_loss_and_an_outage() {
    for (loss, outage, budget) in [(0.1, 0, 24_000), (0.3, 0, 24_000), (0.1, 300, 24_000), (0.1, 0, 6000)] {
        let (mut server, mut link) = demolition(ConnectionDef::new(KEY).bytes_per_second(budget));
        link.play(&mut server, 10).loss = 1.0;
        if outage > 0 {
            assert_eq!(link.play(&mut server, outage).info().state, ConnectionState::Behind);
            assert_eq!(server.connection(link.id).unwrap().state, ConnectionState::Behind);
        }
        link.loss = loss;
        let info = link.play(&mut server, 1200).info();
        assert!(info.state == ConnectionState::Live && info.lag < 0.7 && info.restarts == 0, "{info:?}");
        link.agree(&mut server);
        assert!(server.chunks().len() > 10 && link.client.chunks() == server.chunks());
        assert!(link.client.drain_events().eq(server.drain_events()));
        assert!(link.peak() <= budget as usize && link.peak() > 5000, "{}", link.peak());
    }
}

/// The step that each solid piece has taken from its place, which is then brought up to date.
fn steps(world: &World, places: &mut BTreeMap<PieceId, Vec3>) -> Vec<f32> {
    let solid = world.pieces().filter(|piece| !matches!(piece.carrier, Object::Piece(_)));
    let step = |piece: PieceInfo| {
        let place = piece.pose.translation.vector;
        places.insert(piece.id, place).map(|before| (place - before).norm())
    };
    solid.filter_map(step).collect()
}

#[test]
fn no_chunk_jumps_however_seldom_the_server_sends() {
    for ticks_per_send in [1, 6, 15] {
        let (mut server, mut link) = demolition(ConnectionDef::new(KEY));
        link.ticks_per_send = ticks_per_send;
        let (mut true_places, mut drawn_places, mut fastest) =
            (BTreeMap::new(), BTreeMap::new(), [0.0_f32; 2]);
        for _ in 0..500 {
            link.play(&mut server, 1);
            fastest[0] = steps(&server, &mut true_places).into_iter().fold(fastest[0], f32::max);
            fastest[1] = steps(&link.client, &mut drawn_places).into_iter().fold(fastest[1], f32::max);
        }
        assert!(fastest[0] > 0.08 && (0.6..1.3).contains(&(fastest[1] / fastest[0])), "{fastest:?}");
    }
}

#[test]
fn a_moving_thing_is_drawn_at_an_even_pace_and_each_move_follows_the_last() {
    for ticks_per_send in [1, 3, 12] {
        let (mut server, client) = pair(|_| {});
        let mut link = Link::new(&mut server, client, 1);
        link.ticks_per_send = ticks_per_send;
        server
            .add_body(BodyId(1), BodyDef::new(BodyKind::Kinematic, ShapeDef::Ball(0.2)).at(up(1.0)))
            .unwrap();
        let (mut moves, mut strides) = (Vec::new(), Vec::new());
        for tick in 0..900 {
            server.move_body(BodyId(1), v(tick as f32 * 0.05, 1.0, 0.0)).unwrap();
            let moved = link.play(&mut server, 1).client.drain_moved().next().filter(|_| tick > 300);
            strides
                .extend((tick > 300).then(|| {
                    moved.map_or(0.0, |own| own.current.translation.x - own.previous.translation.x)
                }));
            moves.extend(moved);
        }
        assert!(moves.windows(2).all(|pair| pair[0].current == pair[1].previous));
        let uneven = strides.iter().filter(|stride| !(0.035..0.065).contains(*stride)).count();
        assert!(
            uneven * 20 < strides.len(),
            "{uneven} strides of {} at every {ticks_per_send} ticks",
            strides.len()
        );
        assert!(strides.iter().all(|stride| (0.0..0.065).contains(stride)));
    }
}

#[test]
fn a_teleport_is_not_drawn_as_a_flight() {
    let (mut server, client) = pair(|room| room.put(A, &cube(0.4), tough(), up(9.0)));
    let (mut link, mut places) = (Link::new(&mut server, client, 1), Vec::new());
    for tick in 0..400 {
        if tick % 50 == 49 {
            server.move_prop(A, v(if tick % 100 == 49 { 10.0 } else { 0.0 }, 9.0, 0.0)).unwrap();
        }
        places.push(link.play(&mut server, 1).client.position(A).x.round());
    }
    places.dedup();
    assert!(places.len() > 6 && places.iter().all(|x| [0.0, 10.0].contains(x)), "{places:?}");
}

#[test]
fn what_is_near_the_viewer_is_drawn_most_truly_when_the_budget_is_short() {
    let circling = |body: u64, tick: u64| {
        let (sine, cosine) = libm::sincosf(tick as f32 * 0.1 + body as f32);
        v(if body < 10 { 0.0 } else { 100.0 } + cosine, 2.0 + sine, (body % 10) as f32)
    };
    // How far inside its circle each is drawn, which grows with the gaps between its poses.
    let errors = |viewer: Vec3| {
        let (mut server, client) = pair(|_| {});
        let mut link = Link::with(&mut server, client, 1, ConnectionDef::new(KEY).bytes_per_second(3000));
        link.client.set_viewers(&[viewer]).unwrap();
        for body in 0..20 {
            server
                .add_body(
                    BodyId(body),
                    BodyDef::new(BodyKind::Kinematic, ShapeDef::Ball(0.1)).at(circling(body, 0)),
                )
                .unwrap();
        }
        let mut errors = [0.0; 2];
        for tick in 0..600 {
            (0..20).for_each(|body| server.move_body(BodyId(body), circling(body, tick)).unwrap());
            for moved in link.play(&mut server, 1).client.drain_moved() {
                let at = moved.current.translation.vector;
                let side = usize::from(at.x > 50.0);
                errors[side] += (1.0 - (at.xy() - v(100.0 * side as f32, 2.0, 0.0).xy()).norm()).abs();
            }
        }
        errors
    };
    let (here, there) = (errors(v(0.0, 2.0, 5.0)), errors(v(100.0, 2.0, 5.0)));
    assert!(here[0] * 3.0 < here[1] && there[1] * 3.0 < there[0], "{here:?} and {there:?}");
}

#[test]
fn a_late_joiner_is_sent_only_what_differs_from_what_it_has_placed() {
    let block = cube(0.4);
    let town = |room: &mut Room| {
        let def = room.def(&block, tough(), up(0.0));
        let at = |id: u64| {
            v(
                (id % 50) as f32 * 0.6 - 15.0,
                0.2,
                (id / 50) as f32 * 0.3 + 3.0 + (id / 50) as f32 * 0.15 - 22.0,
            )
        };
        room.send(Command::SpawnMany {
            props: (0..1500).map(|id| (PropId(1000 + id), def.clone().at(at(id)))).collect(),
        });
        build_house(room, 2);
    };
    let (mut server, placed) = pair(town);
    let join = |server: &mut Room, client: Room, id| {
        let mut link = Link::new(server, client, id);
        (link.loss, link.delay, link.ticks_per_send) = (0.0, [0, 0], 1);
        link.agree(server);
        let loaded = link
            .client
            .drain_events()
            .filter(|event| event.kind == EventKind::Loaded)
            .map(|event| event.id.prop);
        (bytes(&link.down), bytes(&link.up), Vec::from_iter(loaded))
    };
    let (down, up, loaded) = join(server.run(60), placed.clone(), 1);
    assert!(down < 400 && up < 1200 && loaded.is_empty(), "{down} and {up} bytes");

    server.hit(PropId(1005), blow(30.0)).unwrap();
    server.hit(PropId(1700), blow(100.0)).unwrap();
    server.despawn(PropId(2000)).unwrap();
    server.hit(PropId(10), blow(2000.0).point(v(0.0, 1.2, -1.5)).radius(0.3)).unwrap();
    let (down, _, loaded) = join(server.run(400), placed.clone(), 2);
    assert!(down < 4000 && loaded == [10, 1005, 1700].map(PropId), "{down} bytes for {loaded:?}");

    // One that has placed nothing, or something else, gets it all.
    let mut other = client();
    other.add_asset(crate::houses::WALL.0.clone(), crate::houses::WALL.1.clone()).unwrap();
    other.add_asset(crate::houses::SLAB.0.clone(), crate::houses::SLAB.1.clone()).unwrap();
    other.put(PropId(1001), &block, tough(), v(7.0, 7.0, 7.0));
    let (down, _, loaded) = join(&mut server, other, 3);
    assert!(down * 8 < server.snapshot().to_bytes().len() && loaded.len() >= 1508, "{down} bytes");
}

#[test]
fn a_client_that_cannot_catch_up_says_so_and_recovers_while_its_server_keeps_little_for_it() {
    let (mut server, client) = pair(|room| {
        [A, B].map(|id| room.put(id, &cube(0.4), sturdy(""), v(id.0 as f32, 0.2, 0.0))).map(drop)[0]
    });
    let mut link = Link::with(&mut server, client, 1, ConnectionDef::new(KEY).bytes_per_second(2000));
    link.play(&mut server, 90).loss = 1.0;
    server.hit(B, blow(100.0)).unwrap();
    for tick in 0..3000 {
        server.hit(A, blow(0.01).point(v(tick as f32, 0.1, 0.7 * tick as f32))).unwrap();
        link.play(&mut server, 1);
        assert!(server.connection(link.id).unwrap().backlog_bytes < 21_000);
    }
    assert!(link.info().state == ConnectionState::Behind && link.info().silence > 49.0);
    link.loss = 0.1;
    let info = link.play(&mut server, 200).info();
    assert_eq!((info.state, info.restarts), (ConnectionState::Live, 1));
    link.agree(&mut server);
    let told =
        Vec::from_iter(link.client.drain_events().filter(|event| event.id.prop == B).map(|event| event.kind));
    assert!(link.client.is_broken(B) && told == [EventKind::Loaded], "{told:?}");
}

#[test]
fn a_client_waits_for_an_asset_that_it_lacks_and_names_it() {
    let (mut server, mut link) = (server(), None);
    for (id, side) in [(A, 0.4), (B, 0.5)] {
        server.put(id, &cube(side), sturdy(""), v(id.0 as f32, 0.2, 0.0));
        let link: &mut Link = link.get_or_insert_with(|| Link::new(&mut server, client(), 1));
        let info = link.play(&mut server, 150).info();
        assert!(
            info.missing_asset == Some(server.info(id).asset) && info.state != ConnectionState::Live,
            "{info:?}"
        );
        link.client.add_asset(cube(side), sturdy("")).unwrap();
        link.agree(&mut server);
        assert_eq!((link.info().missing_asset, link.info().restarts), (None, 0));
    }
}

#[test]
fn a_damaged_or_forged_packet_is_refused_and_changes_nothing() {
    let (mut server, mut link) = demolition(ConnectionDef::new(KEY));
    link.play(&mut server, 20);
    let (id, now) = (link.id, link.now() + 0.05);
    let down = server.take_packets(id, now).unwrap().remove(0);
    let up = link.client.take_packets(id, now).unwrap().remove(0);
    for (world, own, theirs, is_down) in
        [(&mut *link.client, &up, &down, true), (&mut *server, &down, &up, false)]
    {
        let mut untouched = world.clone();
        let cut = (0..theirs.len()).map(|length| theirs[..length].to_vec());
        let flipped = (0..theirs.len())
            .map(|at| [&theirs[..at], &[theirs[at] ^ 1 << (at % 8)], &theirs[at + 1..]].concat());
        let forged = [seal_packet(KEY + 1, is_down, open_packet(theirs)), own.clone()];
        for packet in cut.chain(flipped).chain(forged) {
            assert_eq!(world.receive_packet(id, &packet).unwrap_err().code(), Code::Stored);
        }
        for world in [&mut *world, &mut untouched] {
            world.receive_packet(id, &seal_packet(KEY, is_down, open_packet(theirs))).unwrap();
            (0..30).for_each(|_| world.step());
        }
        assert_eq!(
            (world.hash(), world.take_packets(id, now + 0.1)),
            (untouched.hash(), untouched.take_packets(id, now + 0.1))
        );
    }
}

#[test]
fn a_client_whose_server_has_lied_to_it_finds_that_out_and_recovers() {
    let (mut server, client) = pair(|room| room.put(A, &cube(0.4), sturdy(""), up(0.2)));
    let mut link = Link::new(&mut server, client, 1);
    link.play(&mut server, 90);
    // A copy of the server has the key, and sends other entries under the same numbers.
    let mut liar = server.0.clone();
    liar.hit(A, blow(20.0)).unwrap();
    server.hit(A, blow(30.0)).unwrap();
    for packet in liar.take_packets(link.id, link.now()).unwrap() {
        link.client.receive_packet(link.id, &packet).unwrap();
    }
    assert_eq!(link.play(&mut server, 25).client.info(A).health, 80.0);
    link.play(&mut server, 300).agree(&mut server);
    assert_eq!((link.client.info(A).health, link.info().restarts), (70.0, 1));
}

#[test]
fn a_connection_refuses_what_it_cannot_use() {
    let (mut server, mut client, id, def) = (server(), client(), ConnectionId(1), ConnectionDef::new(KEY));
    let code = |result: Result<()>| result.unwrap_err().code();
    assert_eq!(code(Room::new().connect(id, def)), Code::WrongState);
    assert_eq!(code(server.connect(id, def.packet_bytes(100))), Code::Value);
    assert_eq!(code(server.connect(id, def.bytes_per_second(1000))), Code::Value);
    assert_eq!(code(server.receive_packet(id, &[])), Code::UnknownId);
    server.connect(id, def).unwrap();
    client.connect(id, def).unwrap();
    assert_eq!(code(server.connect(id, def)), Code::DuplicateId);
    assert_eq!(code(server.take_packets(id, f64::NAN).map(drop)), Code::Value);
    let refusals = [
        client.connect(ConnectionId(2), def),
        client.add_level(LevelId(5), box_floor()),
        client.join(&server.snapshot().to_bytes()),
        client.follow(&server.take_update().unwrap()).map(drop),
    ];
    assert_eq!(refusals.map(code), [Code::WrongState; 4]);

    let mut stranger = Room::with(|settings| (settings.authority, settings.seed) = (Authority::Client, 9));
    stranger.connect(id, def).unwrap();
    assert_eq!(code(stranger.receive_packet(id, &server.take_packets(id, 0.0).unwrap()[0])), Code::OutOfSync);
    server.disconnect(id).unwrap();
    assert_eq!(code(server.disconnect(id)), Code::UnknownId);
}

#[test]
fn a_client_can_connect_again_from_whatever_state_it_was_left_in() {
    let (mut server, mut link) = demolition(ConnectionDef::new(KEY));
    link.play(&mut server, 70).client.disconnect(ConnectionId(1)).unwrap();
    server.disconnect(link.id).unwrap();
    server.send(Command::ResetGroup { group: None });
    let mut link = Link::new(server.run(60), link.client, 2);
    link.agree(&mut server);
    assert!(link.client.is_all_intact() && link.info().restarts == 0);
}

#[test]
fn a_large_level_shape_costs_a_few_bytes_if_the_client_has_placed_it_and_loses_no_event_if_not() {
    let terrain = || {
        let height = |at: u32| -5.0 - (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 8) as f32 * 1.0e-7;
        let heights =
            (0..200).map(|row| (0..200).map(|column| height(200 * row + column)).collect()).collect();
        LevelDef::new(ShapeDef::Heightfield { heights, size: [50.0; 2] })
    };
    for has_it in [true, false] {
        let (mut server, mut client) = pair(|room| room.put(A, &cube(0.4), sturdy(""), up(0.2)));
        has_it.then(|| client.add_level(LevelId(5), terrain()).unwrap());
        let mut link = Link::with(&mut server, client, 1, ConnectionDef::new(KEY).bytes_per_second(6000));
        let before = bytes(&link.play(&mut server, 120).down);
        server.add_level(LevelId(5), terrain()).unwrap();
        for _ in 0..10 {
            server.hit(A, blow(10.0)).unwrap();
            link.play(&mut server, 5);
        }
        link.agree(&mut server);
        assert!(link.info().restarts == 0 && link.client.drain_events().eq(server.drain_events()));
        let sent = bytes(&link.down) - before;
        assert!(if has_it { sent < 4000 } else { sent > 70_000 }, "{sent}");
    }
}

#[test]
fn ground_that_goes_and_returns_under_a_moving_prop_leads_no_client_astray() {
    let (mut server, client) = pair(|room| room.put(A, &cube(0.4), tough(), up(0.2)));
    let mut link = Link::new(&mut server, client, 1);
    for away in 0..12 {
        server.throw(A, v(if away % 2 == 0 { 4.0 } else { -4.0 }, 0.0, 0.0)).unwrap();
        link.play(&mut server, 10);
        server.send(Command::Unload { props: Vec::new(), level: vec![FLOOR] });
        link.play(&mut server, away % 3);
        server.add_level(FLOOR, box_floor()).unwrap();
        link.agree(&mut server);
        link.play(&mut server, 125);
    }
    assert_eq!(link.info().restarts, 0);
}
