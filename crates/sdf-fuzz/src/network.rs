//! Snapshots, joined by a client and by a peer, and updates.

use std::sync::LazyLock;

use sdf_sim::{Authority, Vec3, World};

use crate::frames::{payloads, seal};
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
    let (mut server, mut client) = (World::new(game::settings(Authority::Server)).unwrap(), EMPTY[0].clone());
    client.join(&server.snapshot().to_bytes()).unwrap();
    let mut acts = Vec::new();
    game::play(&mut server, |server| {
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

/// A snapshot ends in its physics, as a length and that many bytes. Returns what comes before that, and that.
fn split_physics(snapshot: &[u8]) -> (&[u8], &[u8]) {
    let payload = payloads(snapshot)[0];
    let runs_to_end = |&at: &usize| matches!(postcard::take_from_bytes::<&[u8]>(&payload[at..]), Ok((_, [])));
    payload.split_at((0..payload.len()).find(runs_to_end).unwrap())
}

pub fn seeds() -> Vec<Vec<u8>> {
    let of_act = |(kind, act): (u8, &Act)| {
        [
            seed(kind, payloads(&act.snapshot)[0]),
            seed(kind + 1, split_physics(&act.snapshot).0),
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
        // A peer has to trust what Rapier remembers, so its physics is left as it was sent.
        1 => join(EMPTY[1].clone(), act, &[payload, split_physics(&act.snapshot).1].concat()),
        _ => {
            let (mut client, update) = (act.client.clone(), seal(&act.update, [payload]));
            // One that is refused for its last hash has been taken in, so the client is used either way.
            let _ = frugally(input, || client.follow(&update));
            game::exercise(&mut client);
        }
    }
}

fn join(mut world: World, act: &Act, payload: &[u8]) {
    let before = world.hash();
    let mut join = |payload: &[u8]| frugally(payload, || world.join(&seal(&act.snapshot, [payload])));
    let joined = join(payload).or_else(|error| join(&with_hash(payload, error.message()).ok_or(error)?));
    match joined {
        Ok(()) => game::exercise(&mut world),
        Err(_) => assert_eq!(world.hash(), before),
    }
}

/// The snapshot, stating the hash that its `refusal` says it has.
fn with_hash(payload: &[u8], refusal: &str) -> Option<Vec<u8>> {
    let hash = u64::from_str_radix(refusal.split_once("hash ")?.1.get(..16)?, 16).ok()?;
    let ((settings, from_client, _), rest) =
        postcard::take_from_bytes::<((u64, u32, Vec3, f32), bool, u64)>(payload).ok()?;
    Some([&postcard::to_allocvec(&(settings, from_client, hash)).ok()?, rest].concat())
}
