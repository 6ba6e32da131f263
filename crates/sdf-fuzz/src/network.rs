//! Snapshots, joined by a client and by a peer, and updates.

use std::sync::LazyLock;

use sdf_fixtures::forging::{self, payloads, seal};
use sdf_sim::{Authority, World};

use crate::{frugally, game, seed};

/// How the game stood after one act.
struct Act {
    snapshot: Vec<u8>,
    /// It leads here from the act before.
    update: Vec<u8>,
    /// A client that is ready for that update.
    client: World,
}

static EMPTY: LazyLock<[World; 2]> = LazyLock::new(|| {
    [Authority::Client, Authority::Peer].map(|authority| {
        let mut world = World::new(game::settings(authority)).unwrap();
        game::add_assets(&mut world);
        world
    })
});

static ACTS: LazyLock<Vec<Act>> = LazyLock::new(|| {
    let (server, mut client) = (World::new(game::settings(Authority::Server)).unwrap(), EMPTY[0].clone());
    client.join(&server.snapshot().to_bytes()).unwrap();
    let mut acts = Vec::new();
    game::play(server, |server| {
        let update = server.take_update().unwrap();
        acts.push(Act {
            snapshot: server.snapshot().to_bytes(),
            update: update.clone(),
            client: client.clone(),
        });
        assert_eq!(client.follow(&update), Ok(0));
    });
    acts
});

pub fn seeds() -> Vec<Vec<u8>> {
    let of_act = |(kind, act): (u8, &Act)| {
        [
            seed(kind, payloads(&act.snapshot)[0]),
            seed(kind + 1, payloads(&act.snapshot)[0]),
            seed(kind + 2, payloads(&act.update)[0]),
        ]
    };
    (0..).step_by(3).zip(ACTS.iter()).flat_map(of_act).collect()
}

pub fn run(input: &[u8]) {
    let [kind, payload @ ..] = input else { return };
    let act = &ACTS[usize::from(kind / 3) % ACTS.len()];
    match kind % 3 {
        0 => join(EMPTY[0].clone(), act, payload),
        1 => join(EMPTY[1].clone(), act, payload),
        _ => {
            let (mut client, update) = (act.client.clone(), seal(&act.update, [payload]));
            if frugally(input, || client.follow(&update)).is_err() {
                assert_eq!(client.hash(), act.client.hash());
            }
            game::exercise(&mut client);
        }
    }
}

fn join(mut world: World, act: &Act, payload: &[u8]) {
    let before = world.hash();
    match frugally(payload, || forging::join(&mut world, &act.snapshot, payload)) {
        Ok(()) => game::exercise(&mut world),
        Err(_) => assert_eq!(world.hash(), before),
    }
}
