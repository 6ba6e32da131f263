//! Stored bytes that were altered and then given a true checksum.

use sdf_fixtures::exchanges::{Exchange, Exchanger, ID, KEY};
use sdf_fixtures::forging::{join, message_of, open_packet, payloads, seal, seal_packet, with_message};
use sdf_fixtures::{game, read_stored as stored};
use serde::Serialize;

use crate::kit::*;

fn encoded(value: impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(&value).unwrap()
}

/// Of a file that has one frame.
fn payload(file: &[u8]) -> &[u8] {
    payloads(file)[0]
}

fn sealed(like: &[u8], payload: &[u8]) -> Vec<u8> {
    seal(like, [payload])
}

/// Each byte in turn is raised by one, or set to what makes a number huge or NaN.
fn altered(payload: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..payload.len()).flat_map(|at| {
        [payload[at].wrapping_add(1), 0x7F].map(|byte| [&payload[..at], &[byte], &payload[at + 1..]].concat())
    })
}

/// Steps and reads a world, which must give no position that is not finite.
fn play(world: &mut World) {
    world.step();
    assert!(world.pieces().all(|piece| piece.pose.translation.vector.iter().all(|part| part.is_finite())));
    world.props().for_each(|prop| drop(world.appearance(prop.id).unwrap()));
}

#[test]
fn an_altered_snapshot_is_refused_or_can_be_played() {
    let snapshot = stored("snapshot.bin");
    let whole = payload(&snapshot);
    for authority in [Authority::Client, Authority::Peer] {
        let mut joined = game::world(authority, &stored).unwrap();
        joined.join(&snapshot).unwrap();
        let mut invalid = 0;
        for forged in altered(whole).step_by(3) {
            let mut world = joined.clone();
            match join(&mut world, &snapshot, &forged) {
                Ok(()) => play(&mut world),
                Err(error) => {
                    assert!(
                        [Code::Stored, Code::UnknownId, Code::WrongState].contains(&error.code()),
                        "{error}"
                    );
                    assert_eq!(world.hash(), joined.hash());
                    invalid += usize::from(error.code() == Code::Stored);
                }
            }
        }
        assert!(invalid > 100, "{invalid}");
    }
}

#[test]
fn an_altered_update_is_refused_or_can_be_played() {
    let mut joined = game::world(Authority::Client, &stored).unwrap();
    joined.join(&stored("snapshot.bin")).unwrap();
    let update = stored("update.bin");
    for forged in altered(payload(&update)) {
        let mut client = joined.clone();
        if let Err(error) = client.follow(&sealed(&update, &forged)) {
            assert!([Code::Stored, Code::OutOfSync, Code::UnknownId].contains(&error.code()), "{error}");
        }
        play(&mut client);
    }
}

#[test]
fn a_packet_that_is_altered_by_one_who_has_the_key_is_refused_or_can_be_played() {
    let mut server = game::level(World::new(game::settings(Authority::Server)).unwrap(), &stored).unwrap();
    let mut exchanger = Exchanger::new(&mut server, game::world(Authority::Client, &stored).unwrap());
    let welcome = exchanger.exchange(&mut server);
    game::strike(&mut server).unwrap();
    (0..3).for_each(|_| server.step());
    let mut outcomes = [0; 2];
    for Exchange { down, client, up, server } in [welcome, exchanger.exchange(&mut server)] {
        let message = message_of(&down);
        let to_client =
            altered(open_packet(&down)).step_by(5).map(|contents| seal_packet(KEY, true, &contents));
        let to_client =
            to_client.chain(altered(&message).step_by(3).map(|message| with_message(KEY, &down, &message)));
        let to_server =
            altered(open_packet(&up)).map(|contents| (&server, seal_packet(KEY, false, &contents)));
        for (world, packet) in to_client.map(|packet| (&client, packet)).chain(to_server) {
            let mut world = world.clone();
            outcomes[usize::from(world.receive_packet(ID, &packet).is_ok())] += 1;
            (0..5).for_each(|_| play(&mut world));
            assert!(!world.take_packets(ID, 9.0).unwrap().is_empty());
        }
    }
    assert!(outcomes[0] > 10 && outcomes[1] > 500, "{outcomes:?}");
}

/// With a cube as `A`, and a pillar of eight pieces as `B`.
fn pillar_room(authority: Authority) -> Room {
    let mut room = Room::with(|settings| settings.authority = authority);
    let defs =
        [(A, cube(1.0), sturdy(""), v(3.0, 0.5, 0.0)), (B, block(v(0.4, 2.0, 0.4), 8), masonry(""), up(1.0))];
    for (id, asset, profile, at) in defs {
        let def = room.def(&asset, profile, at);
        if authority != Authority::Client {
            room.spawn(id, def).unwrap();
        }
    }
    room
}

#[test]
fn a_change_that_does_not_fit_the_client_is_not_carried_out() {
    let (mut server, mut joined) = (pillar_room(Authority::Server), pillar_room(Authority::Client));
    server.take_update().unwrap();
    joined.join(&server.snapshot().to_bytes()).unwrap();
    let empty = server.take_update().unwrap();
    // An entry starts with its kind, and a change then with its own.
    let change = |kind: u8, fields: Vec<u8>| [vec![2, kind], fields].concat();
    let regrouped =
        |from_chunk: Option<u32>, loose: &[u32]| change(10, encoded((B, from_chunk, [0u8], loose, 0u8)));
    let nowhere = Pose::from(up(f32::NAN));
    let entries = [
        ("no such prop", change(14, encoded(C))),
        ("no such stage", change(2, encoded((A, 50.0f32, Some(3u32))))),
        ("no such bond", change(9, encoded((B, vec![(9999u32, 0.5f32)], None::<()>, BondCause::Hit)))),
        ("no structure", change(9, encoded((A, [0u8], None::<()>, BondCause::Hit)))),
        ("no such piece", regrouped(None, &[8])),
        ("a piece twice", regrouped(None, &[1, 1])),
        ("no such chunk", regrouped(Some(5), &[1])),
        ("no such body", change(23, encoded(BodyId(4)))),
        ("a level shape twice", change(19, encoded((FLOOR, slab(v(1.0, 1.0, 1.0), up(0.0)))))),
        ("placed nowhere", change(17, encoded((A, nowhere, true)))),
        ("moved nowhere", encoded((1u8, Object::Prop(A), nowhere, 1u8, [0u8; 4]))),
        ("a good change, and then none", [change(14, encoded(A)), change(14, encoded(C))].concat()),
        ("a change that the hash does not show", change(14, encoded(A))),
        ("the last tick", encoded((0u8, u64::MAX))),
    ];
    for (fault, entry) in entries {
        let mut client = joined.clone();
        let update = encoded((1u64, [joined.hash().to_le_bytes(); 2], entry));
        assert_eq!(client.follow(&sealed(&empty, &update)).unwrap_err().code(), Code::OutOfSync, "{fault}");
        assert_eq!(client.hashes(), joined.hashes(), "{fault}");
        assert_eq!((client.events(), client.follow(&empty)), (vec![], Ok(0)), "{fault}");
    }
    assert_eq!(joined.follow(&sealed(&empty, payload(&empty))), Ok(0));
}

#[test]
fn a_saved_prop_that_does_not_fit_voids_no_other_but_a_number_that_none_could_have_voids_all() {
    type Chunks = Vec<(Vec<u32>, Pose)>;
    type Shards = Vec<(u32, sdf_fracture::Outline)>;
    type Damage = (u64, Vec<u32>, Shards, u32, Vec<(u32, f32)>, Vec<(u32, f32)>, Vec<u32>, Chunks);
    type Saved = (PropId, bool, f32, Vec<(u32, f32)>, Option<Pose>, Option<Damage>);
    let file = stored("save_1.bin");
    let (region, mut props): (Option<Vec<PropId>>, Vec<Saved>) =
        postcard::from_bytes(payload(&file)).unwrap();
    let load = |props: &[Saved]| {
        let mut world = game::level(World::new(Settings::default()).unwrap(), &stored).unwrap();
        let (save, before) =
            (Save::from_bytes(&sealed(&file, &encoded((&region, props)))).unwrap(), world.hash());
        let report = world.load(&save).inspect_err(|_| assert_eq!(world.hash(), before))?;
        Ok::<_, Error>((report.changed, world.prop(game::DENTED)?.health))
    };
    let pillar = props.iter().position(|saved| saved.0 == game::PILLAR).unwrap();
    props[pillar].5.as_mut().unwrap().7.push((vec![70_000], Pose::identity()));
    assert_eq!(load(&props), Ok((vec![game::PILLAR], 400.0)));
    props[pillar].2 = f32::NAN;
    assert_eq!(load(&props).unwrap_err().code(), Code::Stored);
}

#[test]
fn a_block_over_the_limit_is_refused_by_its_head() {
    let length = (1u32 << 31) + 1;
    let file = |name| [&stored(name)[..12], &length.to_le_bytes(), &(!length).to_le_bytes()].concat();
    for error in
        [Save::from_bytes(&file("save_1.bin")).unwrap_err(), replay(&file("recording_1.bin")).unwrap_err()]
    {
        assert!(error.code() == Code::Stored && error.message().contains("2 GiB"), "{error}");
    }
}

#[test]
fn an_asset_is_held_to_its_limits() {
    type Edit = fn(&mut AssetData);
    let edits: [(&str, Edit); 4] = [
        ("bond", |data| data.bonds[0].centre.x = f32::NAN),
        ("bond", |data| data.bonds[0].normal *= 2.0),
        ("mass", |data| data.mass = data.mass.scaled(&v(1.0e7, 1.0, 1.0))),
        ("65536 pieces", |data| {
            data.pieces[0].mesh = Mesh::default();
            data.pieces = vec![data.pieces[0].clone(); 65_537];
        }),
    ];
    let asset = cube(1.0);
    for (named, edit) in edits {
        let mut data = AssetData::clone(&asset);
        edit(&mut data);
        let error = Asset::new(data).unwrap_err();
        assert!(error.code() == Code::Asset && error.message().contains(named), "{error}");
    }
}
