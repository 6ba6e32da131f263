//! The packets of a connection, from an end that has the key: whole ones each way, and the messages within.

use std::sync::LazyLock;

use sdf_fixtures::exchanges::{Exchange, Exchanger, ID, KEY};
use sdf_fixtures::forging::{message_of, open_packet, seal_packet, with_message};
use sdf_fixtures::read_stored;
use sdf_sim::{Authority, World};

use crate::{frugally, game, seed};

/// One after each act of the game, for a client that connects after the first; and the welcome of a late one.
static EXCHANGES: LazyLock<Vec<Exchange>> = LazyLock::new(|| {
    let mut client = sdf_fixtures::game::world(Authority::Client, &read_stored).unwrap();
    let pillar = game::add_assets(&mut client)[0];
    client.add_level(sdf_fixtures::game::FLOOR, game::floor()).unwrap();
    client.spawn(sdf_fixtures::game::PILLAR, sdf_sim::PropDef::new(pillar).at(sdf_sim::Vec3::y())).unwrap();

    let (mut exchanger, mut exchanges) = (None, Vec::new());
    let mut server = game::play(World::new(game::settings(Authority::Server)).unwrap(), |server| {
        exchanges
            .push(exchanger.get_or_insert_with(|| Exchanger::new(server, client.clone())).exchange(server));
    });
    server.disconnect(ID).unwrap();
    exchanges.push(Exchanger::new(&mut server, client).exchange(&mut server));
    exchanges
});

pub fn seeds() -> Vec<Vec<u8>> {
    let of_exchange = |(kind, Exchange { down, up, .. }): (u8, &Exchange)| {
        [seed(kind, open_packet(down)), seed(kind + 1, message_of(down)), seed(kind + 2, open_packet(up))]
    };
    (0..).step_by(3).zip(EXCHANGES.iter()).flat_map(of_exchange).collect()
}

pub fn run(input: &[u8]) {
    let [kind, contents @ ..] = input else { return };
    let exchange = &EXCHANGES[usize::from(kind / 3) % EXCHANGES.len()];
    let (mut world, packet) = match kind % 3 {
        0 => (exchange.client.clone(), seal_packet(KEY, true, contents)),
        1 => (exchange.client.clone(), with_message(KEY, &exchange.down, contents)),
        _ => (exchange.server.clone(), seal_packet(KEY, false, contents)),
    };
    if frugally(input, || world.receive_packet(ID, &packet)).is_ok() {
        (0..8).for_each(|_| world.step());
        world.take_packets(ID, 100.0).unwrap();
        world.connection(ID).unwrap();
        game::exercise(&mut world);
    }
}
