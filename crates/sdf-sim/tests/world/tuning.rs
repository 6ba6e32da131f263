//! Giving a prop another profile during play.

use crate::kit::*;

#[test]
fn a_prop_keeps_its_place_its_motion_and_its_share_of_health() {
    let mut room = Room::new();
    room.place(A, &CRATE, up(3.0)).strike(blow(25.0)).run(10);
    let before = room.info(A);
    let asset = room.set_profile(A, CRATE.1.with_json(r#"{"max_health": 400}"#).unwrap()).unwrap();
    let after = room.info(A);
    assert_eq!((after.asset, after.health, after.life), (asset, 300.0, before.life));
    assert_eq!((after.pose, after.velocity), (before.pose, before.velocity));
    room.remove_asset(before.asset).unwrap();

    room.set_profile(A, CRATE.1.with_json(r#"{"physics_mode": "static"}"#).unwrap()).unwrap();
    assert_eq!((room.run(30).info(A).pose, room.info(A).health), (before.pose, 75.0));
}

#[test]
fn one_crate_is_made_invulnerable_and_back() {
    let mut room = Room::new();
    room.place(A, &CRATE, v(-1.0, 0.0, 0.0)).place(B, &CRATE, v(1.0, 0.0, 0.0));
    room.set_profile(A, CRATE.1.with_json(r#"{"invulnerable": true}"#).unwrap()).unwrap();
    let struck = room.attack(Probe::blast(Blast::new(up(0.5), 9.0)), smash()).unwrap();
    let outcome = |id| struck.iter().find(|each| each.prop == id).unwrap().outcome;
    assert_eq!([A, B].map(outcome), [HitOutcome::Rejected(Rejection::Invulnerable), HitOutcome::Destroyed]);
    room.set_profile(A, CRATE.1.clone()).unwrap();
    assert!(room.strike(smash()).is_broken(A));
}

#[test]
fn other_geometry_and_another_kind_are_refused_and_leave_no_asset_behind() {
    let mut room = Room::with_cube(sturdy(""));
    let (pot, before) = (room.def(&POT.0, POT.1.clone(), up(0.0)).asset, room.hash());
    assert_eq!(room.apply(Command::SetProfile { prop: A, asset: pot }).unwrap_err().code(), Code::WrongState);
    assert_eq!(room.set_profile(A, masonry("")).unwrap_err().code(), Code::WrongState);
    let refused = room.clone().add_asset(cube(1.0), masonry("")).unwrap();
    assert!(room.asset(refused).is_err() && room.hash() == before);
}
