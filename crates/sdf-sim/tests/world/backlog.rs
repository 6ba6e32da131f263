//! When many panes break at once, their shards are launched over the next few ticks.

use std::collections::BTreeSet;

use crate::kit::*;

const PANES: u64 = 24;
const LAST: PropId = PropId(PANES - 1);
/// A fifth of a second, and the tick of the break.
const LONGEST_WAIT: u32 = 13;

fn row_of_panes(debris: DebrisMode) -> Room {
    let mut room = Room::with(|settings| settings.debris = debris);
    let def = room.def(&Asset::pane(&SQUARE, &[], 0.004).unwrap(), glass(""), up(0.0));
    for id in 0..PANES {
        room.spawn(PropId(id), def.clone().at(v(1.5 * id as f32 - 18.0, 2.0, 0.0))).unwrap();
    }
    room.step();
    room
}

fn smash_all(room: &mut Room) -> &mut Room {
    for id in (0..PANES).map(PropId) {
        let hit = Hit::new(Power::Massive).point(room.position(id)).direction(v(0.0, 0.0, -1.0));
        assert_eq!(room.hit(id, hit).unwrap(), HitOutcome::Destroyed);
    }
    room
}

/// The pieces spawned since the last call. Each must have been made first.
fn spawned(room: &mut Room) -> Vec<PieceId> {
    let (mut made, mut spawned) = (BTreeSet::new(), Vec::new());
    for event in room.cosmetics() {
        match event {
            CosmeticKind::ShardMade { piece, .. } => assert!(made.insert(piece)),
            CosmeticKind::PieceSpawned { piece, .. } => {
                assert!(made.contains(&piece));
                spawned.push(piece);
            }
            _ => {}
        }
    }
    spawned.sort_unstable();
    spawned
}

#[test]
fn every_shard_flies_within_a_fifth_of_a_second_and_gameplay_does_not_wait() {
    let [mut own, mut hosts] = [DebrisMode::Simulated, DebrisMode::Host].map(row_of_panes);
    let all = spawned(smash_all(&mut hosts));
    let mut seen = spawned(smash_all(&mut own));
    assert!(!seen.is_empty() && seen.len() < all.len() / 4, "{} of {}", seen.len(), all.len());
    assert_eq!(own.count(PieceState::Attached), hosts.count(PieceState::Attached));
    for _ in 0..LONGEST_WAIT {
        let more = spawned(own.run(1));
        assert!(more.len() < all.len() / 4, "{} of {}", more.len(), all.len());
        seen.extend(more);
    }
    seen.sort_unstable();
    assert_eq!(seen, all);
}

#[test]
fn a_blast_that_cracks_very_many_panes_leaves_all_their_shards_to_later_ticks() {
    for (radius, waits) in [(0.8, false), (30.0, true)] {
        let mut room = row_of_panes(DebrisMode::Simulated);
        let def = room.def(&Asset::pane(&SQUARE, &[], 0.004).unwrap(), glass(""), up(0.0));
        for id in 0..PANES {
            room.spawn(PropId(PANES + id), def.clone().at(v(1.5 * id as f32 - 18.0, 4.0, 0.0))).unwrap();
        }
        room.attack(Probe::blast(Blast::new(v(0.0, 2.0, 0.5), radius).inner_radius(radius)), smash())
            .unwrap();
        assert_eq!(spawned(room.run(1)).is_empty(), waits);
        assert_eq!(spawned(room.run(1)).is_empty(), !waits);
    }
}

#[test]
fn shards_that_wait_never_fly_once_their_pane_is_reset_or_gone() {
    let mut room = row_of_panes(DebrisMode::Simulated);
    let gone = PropId(PANES - 2);
    spawned(smash_all(&mut room));
    room.reset(LAST).unwrap();
    room.despawn(gone).unwrap();
    let late = BTreeSet::from_iter(spawned(room.run(60)).iter().map(|piece| piece.prop));
    assert_eq!(late.last(), Some(&PropId(PANES - 3)));
}

#[test]
fn a_rollback_drops_the_waiting_shards_of_an_undone_break_and_launches_a_repeated_one_once() {
    let all = spawned(smash_all(&mut row_of_panes(DebrisMode::Host)));
    for repeats in [false, true] {
        let mut room = row_of_panes(DebrisMode::Simulated);
        let snapshot = room.snapshot();
        let mut seen = spawned(smash_all(&mut room).run(2));
        room.restore(&snapshot).unwrap();
        if repeats {
            smash_all(&mut room);
        }
        let late = spawned(room.run(60));
        if repeats {
            seen.extend(late);
            seen.sort_unstable();
            assert_eq!(seen, all);
        } else {
            assert!(late.is_empty() && seen.len() < all.len());
        }
    }
}
