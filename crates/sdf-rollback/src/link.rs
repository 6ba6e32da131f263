//! A bad network within one process: it delays, loses and reorders packets.

use std::cell::RefCell;
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket};
use sdf_core::{Purpose, Random};

/// In frames of a 60th of a second: 150 ms, give or take 50.
const DELAY: [u32; 2] = [6, 12];
const ONE_LOST_IN: usize = 10;

pub struct Link {
    frame: u32,
    random: Random,
    /// Each with the frame at which it arrives, and the player that it is for.
    in_flight: Vec<(u32, usize, Message)>,
    pub lost: u32,
}

impl Link {
    pub fn new() -> Rc<RefCell<Self>> {
        let random = Random::new(1, Purpose::Probe, [0, 0]);
        Rc::new(RefCell::new(Self { frame: 0, random, in_flight: Vec::new(), lost: 0 }))
    }

    pub fn pass_frame(&mut self) {
        self.frame += 1;
    }
}

/// One player's end. An address is a player's number.
pub struct Socket {
    pub link: Rc<RefCell<Link>>,
    pub player: usize,
}

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, player: &usize) {
        let link = &mut *self.link.borrow_mut();
        if link.random.index(ONE_LOST_IN) == 0 {
            link.lost += 1;
        } else {
            link.in_flight.push((
                link.frame + link.random.count(DELAY[0], DELAY[1]),
                *player,
                message.clone(),
            ));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Link { frame, in_flight, .. } = &mut *self.link.borrow_mut();
        let arrived = in_flight.extract_if(.., |(due, player, _)| due <= frame && *player == self.player);
        arrived.map(|(.., message)| (1 - self.player, message)).collect()
    }
}
