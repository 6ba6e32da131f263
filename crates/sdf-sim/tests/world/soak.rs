//! Long and random use.

use std::collections::BTreeSet;

use crate::dice::{Dice, EVERYTHING};
use crate::kit::*;

#[test]
fn random_commands_keep_the_invariants_and_gameplay_never_depends_on_debris() {
    for seed in 0..8 {
        let mut tight = Room::with(|settings| {
            let budgets = &mut settings.budgets;
            (budgets.live_pieces, budgets.settled_pieces, budgets.presentations_per_tick, budgets.decals) =
                (30, 10, 2, 3);
        });
        let mut settings = Settings::default();
        settings.debris = DebrisMode::Off;
        let mut server = Room(World::recorded(settings).unwrap());
        server.add_level(FLOOR, box_floor()).unwrap();
        let mut dice = Dice::for_rooms(seed, [&mut tight, &mut server]);
        let (mut shown, mut event_ids, mut failures) = (BTreeSet::new(), BTreeSet::new(), 0);
        let (mut save, mut snapshots) = (tight.save(false), [tight.snapshot(), server.snapshot()]);
        for _ in 0..1500 {
            if dice.one_in(10) {
                snapshots = [tight.snapshot(), server.snapshot()];
            } else if seed % 2 == 1 && dice.one_in(30) {
                [&mut tight, &mut server]
                    .into_iter()
                    .zip(&snapshots)
                    .for_each(|(room, snapshot)| room.restore(snapshot).unwrap());
                event_ids.clear();
            }
            if dice.one_in(60) {
                save = tight.save(dice.one_in(2));
            }
            let command = if dice.one_in(60) { Command::Load { save: save.clone() } } else { dice.command() };
            let (before, mut copy) = (tight.hashes(), tight.clone());
            let outcome = tight.apply(command.clone());
            assert_eq!(outcome, server.apply(command.clone()), "{command:?}");
            assert_eq!(outcome, copy.apply(command.clone()));
            failures += u32::from(outcome.is_err());
            assert!(
                outcome.is_ok() || (tight.hashes() == before && tight.drain_all_events().next().is_none()),
                "{command:?}"
            );
            let ticks = if dice.one_in(60) { 45 } else { dice.0.count(0, 1) };
            assert_eq!(tight.run(ticks).hash(), server.run(ticks).hash());
            assert_eq!(tight.hashes(), copy.run(ticks).hashes(), "seed {seed}: {command:?}");
            let events = Vec::from_iter(tight.drain_events());
            assert!(
                events.iter().all(|event| event_ids.insert(event.id)) && server.drain_events().eq(events)
            );
            for event in tight.cosmetics() {
                match event {
                    CosmeticKind::PieceSpawned { piece, .. } => assert!(shown.insert(piece)),
                    CosmeticKind::PieceRemoved { piece, .. } => assert!(shown.remove(&piece)),
                    other => assert!(other.piece().is_none_or(|piece| shown.contains(&piece))),
                }
            }
            let of_gameplay = server.pieces().count();
            assert!(tight.pieces().skip(of_gameplay).map(|piece| piece.id).eq(shown.iter().copied()));
            assert!(tight.pieces().all(|piece| piece.pose.translation.vector.norm().is_finite()));
            assert!(
                tight.props().all(
                    |prop| (0.0..=100.0).contains(&prop.health) && prop.destroyed == (prop.health == 0.0)
                )
            );
            let Statistics { debris, decals, .. } = tight.statistics();
            assert!(debris.live <= 30 && debris.settled <= 10 && decals.active <= 3, "{debris:?}");
        }
        assert_eq!(replay(&server.recording(0).unwrap()).unwrap().hash, tight.hash());
        assert!((300..1000).contains(&failures) && tight.statistics().debris.spawned > 100, "{failures}");
    }
}

#[test]
fn memory_is_flat_over_ten_thousand_breaks_and_resets() {
    let mut room = Room::new();
    room.put(
        A,
        &block(Vec3::repeat(0.5), 4),
        sturdy(&format!(r#"{EVERYTHING}, "physics_mode": "simulated""#)),
        up(0.25),
    );
    room.put(B, &cube(0.2), generic(r#""minimum_destruction_power": "massive""#), up(0.6));
    let mut cycles = |count| {
        allocation_counter::measure(|| {
            for _ in 0..count {
                room.strike(blow(60.0)).strike(blow(60.0)).run(1).send(Command::ResetGroup { group: None });
                assert!(room.run(1).drain_all_events().count() > 10 && room.drain_moved().count() > 0);
            }
        })
        .bytes_current
    };
    cycles(500);
    let grown = cycles(10_000);
    assert!(grown < 4096, "{grown} bytes");
}
