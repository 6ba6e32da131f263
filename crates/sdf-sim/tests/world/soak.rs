//! Long and random use.

use std::collections::BTreeSet;

use crate::dice::{Dice, EVERYTHING, dice_for};
use crate::kit::*;

/// A world with tight budgets and one without debris, which get the same random commands.
struct Soak {
    dice: Dice,
    tight: Room,
    server: Room,
    rolls_back: bool,
    snapshots: [Snapshot; 2],
    shown: BTreeSet<PieceId>,
    event_ids: BTreeSet<EventId>,
    failures: u32,
}

impl Soak {
    fn new(seed: u64, rolls_back: bool, make_server: fn(Settings) -> Result<World>) -> Self {
        let mut tight = Room::with(|settings| {
            let budgets = &mut settings.budgets;
            (budgets.live_pieces, budgets.settled_pieces, budgets.presentations_per_tick, budgets.decals) =
                (30, 10, 2, 3);
        });
        let mut settings = Settings::default();
        settings.debris = DebrisMode::Off;
        let mut server = Room(make_server(settings).unwrap());
        server.add_level(FLOOR, box_floor()).unwrap();
        let dice = dice_for(seed, [&mut tight, &mut server]);
        let snapshots = [tight.snapshot(), server.snapshot()];
        let (shown, event_ids) = Default::default();
        Self { dice, tight, server, rolls_back, snapshots, shown, event_ids, failures: 0 }
    }

    /// One command and the ticks after it, whose number it returns. With `cloned`, a clone must keep up too.
    fn turn(&mut self, cloned: bool) -> u32 {
        let Self { dice, tight, server, snapshots, .. } = self;
        if dice.one_in(10) {
            *snapshots = [tight.snapshot(), server.snapshot()];
        } else if self.rolls_back && dice.one_in(30) {
            tight.restore(&snapshots[0]).and(server.restore(&snapshots[1])).unwrap();
            self.event_ids.clear();
        }
        if dice.one_in(60) {
            dice.save = tight.save(if dice.one_in(2) { Keep::DamageAndPoses } else { Keep::Damage });
        }
        let command = dice.command();
        let (before, copy) = (tight.hashes(), cloned.then(|| tight.clone()));
        let outcome = tight.apply(command.clone());
        assert_eq!(outcome, server.apply(command.clone()), "{command:?}");
        self.failures += u32::from(outcome.is_err());
        assert!(
            outcome.is_ok() || (tight.hashes() == before && tight.drain_all_events().next().is_none()),
            "{command:?}"
        );
        let ticks = if dice.one_in(60) { 45 } else { dice.random.count(0, 1) };
        assert_eq!(tight.run(ticks).hash(), server.run(ticks).hash());
        if let Some(mut copy) = copy {
            assert_eq!(outcome, copy.apply(command.clone()));
            assert_eq!(tight.hashes(), copy.run(ticks).hashes(), "{command:?}");
        }
        self.check_invariants();
        ticks
    }

    fn check_invariants(&mut self) {
        let Self { tight, server, shown, event_ids, .. } = self;
        let events = Vec::from_iter(tight.drain_events());
        assert!(events.iter().all(|event| event_ids.insert(event.id)) && server.drain_events().eq(events));
        server.cosmetics();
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
        for prop in tight.props() {
            assert!(
                (0.0..=100.0).contains(&prop.health) && prop.destroyed == (prop.health == 0.0),
                "{prop:?}"
            );
            assert!(prop.pose.translation.vector.norm().is_finite(), "{prop:?}");
        }
        let Statistics { debris, decals, .. } = tight.statistics();
        assert!(debris.live <= 30 && debris.settled <= 10 && decals.active <= 3, "{debris:?}");
    }
}

#[test]
fn random_commands_keep_the_invariants_and_gameplay_never_depends_on_debris() {
    for seed in 0..8 {
        let mut soak = Soak::new(seed, seed % 2 == 1, World::recorded);
        (0..1500).for_each(|_| _ = soak.turn(true));
        let Soak { tight, server, failures, .. } = soak;
        assert_eq!(replay(&server.recording(0).unwrap()).unwrap().hash, tight.hash());
        assert!((300..1000).contains(&failures) && tight.statistics().debris.spawned > 100, "{failures}");
    }
}

/// Memory is counted on this thread, so run it without the `parallel` feature.
#[test]
#[ignore = "takes minutes"]
fn a_million_ticks_of_random_commands_keep_the_invariants_in_flat_memory() {
    let mut soak = Soak::new(11, true, World::new);
    let (mut held, mut turns) = (0, 0);
    let mut hold_after_a_thousand_ticks = || {
        let play = || {
            let mut ticks = 0;
            while ticks < 1000 {
                ticks += soak.turn(turns % 100 == 0);
                turns += 1;
            }
            soak.event_ids.clear();
        };
        held += allocation_counter::measure(play).bytes_current;
        held
    };
    let quarters = [(); 4].map(|()| (0..250).map(|_| hold_after_a_thousand_ticks()).sum::<i64>() / 250);
    let spawned = soak.tight.statistics().debris.spawned;
    println!(
        "{turns} commands, {} refused, {spawned} pieces; mean bytes by quarter: {quarters:?}",
        soak.failures
    );
    // The first quarter has buffers growing to their peaks. A leak of a byte a tick would add 500,000.
    assert!(quarters[3] - quarters[1] < 100_000, "{quarters:?}");
}

#[test]
fn memory_is_flat_while_pieces_go_and_come_in_one_tick_and_what_lies_there_stays() {
    let mut room = Room::new();
    room.put(A, &cube(0.5), sturdy(""), up(0.25));
    room.put(B, &cube(0.5), generic(r#""debris_lifetime": 1000"#), v(5.0, 0.25, 0.0));
    room.hit(B, smash()).unwrap();
    let mut cycles = |count| {
        let cycle = |_| {
            room.reset(A).unwrap();
            assert!(room.strike(smash().damage(100.0)).run(1).drain_all_events().count() > 8);
        };
        allocation_counter::measure(|| (0..count).for_each(cycle)).bytes_current
    };
    cycles(1000);
    // If dead pairs were kept, this would be over a million.
    let grown = cycles(15_000);
    assert!(grown < 300_000, "{grown} bytes");
    assert_eq!(room.pieces_of(B).filter(|piece| piece.pose.translation.y > 0.0).count(), 8);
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
