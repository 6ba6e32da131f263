//! Two players shoot at stacks of pots, kept in step by GGRS over a bad link. `cargo run -p sdf-rollback`

mod link;

use std::collections::BTreeMap;
use std::time::Duration;

use ggrs::{GgrsError, GgrsRequest, P2PSession, PlayerType, PredictRepeatLast, SessionBuilder, SessionState};
use link::{Link, Socket};
use sdf_author::{Bake, Disk, Preset, Source};
use sdf_sim::*;

type Outcome<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const STACKS: u8 = 12;
const TICKS: i32 = 600;

struct Game;

impl ggrs::Config for Game {
    /// The stack that the player is firing at.
    type Input = Option<u8>;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot;
    type Address = usize;
}

struct Peer {
    player: usize,
    session: P2PSession<Game>,
    world: World,
    /// The pots that it has shown as broken and then had to mend, and those whose breaks are final.
    undone: u32,
    smashed: usize,
    rollbacks: u32,
    /// By frame. They are final up to `confirmed`.
    hashes: BTreeMap<i32, u64>,
    confirmed: i32,
}

fn level(live_pieces: u32) -> Result<World> {
    let mut settings = Settings::default();
    settings.budgets.live_pieces = live_pieces;
    let mut world = World::new(settings)?;
    let pot = Bake::new(Preset::named("ceramic", &Disk)?).run(&Source::cuboid(Vec3::repeat(0.4))?, &Disk)?;
    let pot = world.add_asset(pot.asset, pot.profile)?;
    world.add_level(
        LevelId(0),
        LevelDef::new(ShapeDef::Box(Vec3::new(40.0, 1.0, 40.0))).at(Vec3::y() * -0.5),
    )?;
    for id in 0..3 * STACKS {
        let place = Vec3::new(f32::from(id % STACKS), 0.2 + 0.4 * f32::from(id / STACKS), 0.0);
        world.spawn(PropId(id.into()), PropDef::new(pot).at(place))?;
    }
    Ok(world)
}

impl Peer {
    fn new(socket: Socket, live_pieces: u32) -> Outcome<Self> {
        let player = socket.player;
        let session = SessionBuilder::new()
            .with_max_prediction_window(16)
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(1 - player), 1 - player)?
            .start_p2p_session(socket)?;
        let (world, hashes) = (level(live_pieces)?, BTreeMap::new());
        Ok(Self { player, session, world, undone: 0, smashed: 0, rollbacks: 0, hashes, confirmed: 0 })
    }

    fn frame(&mut self) -> Outcome<()> {
        self.session.poll_remote_clients();
        if self.session.current_state() != SessionState::Running {
            return Ok(());
        }
        // Short bursts, which the other peer predicts to start late and to go on too long.
        let time = self.session.current_frame() + 260 * self.player as i32;
        let firing = (time % 40 < 8).then_some((time / 40) as u8 % STACKS);
        self.session.add_local_input(self.player, firing)?;
        match self.session.advance_frame() {
            Err(GgrsError::PredictionThreshold) => return Ok(()),
            requests => requests?.into_iter().try_for_each(|request| self.serve(request))?,
        }
        self.confirmed = self.session.confirmed_frame();
        self.world.confirm(u64::try_from(self.confirmed).unwrap_or(0).min(self.world.tick()))?;
        for News { status, event, .. } in self.world.drain_news() {
            match (status, event.kind) {
                // A game would draw the prop again on this, and on a new one.
                (NewsStatus::Undone, EventKind::Destroyed { .. }) => self.undone += 1,
                // Only now would it give loot or score.
                (NewsStatus::Confirmed, EventKind::Destroyed { .. }) => self.smashed += 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn serve(&mut self, request: GgrsRequest<Game>) -> Outcome<()> {
        let world = &mut self.world;
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(frame, Some(world.snapshot()), Some(world.hash().into()));
                self.hashes.insert(frame, world.hash());
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                world.restore(&cell.load().ok_or("GGRS lost a snapshot")?)?;
                self.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                for stack in inputs.into_iter().filter_map(|(firing, _)| firing) {
                    let shot = Probe::ray(Vec3::new(stack.into(), 0.2, 5.0), -Vec3::z(), 10.0);
                    world.attack(shot, Hit::new(Power::Heavy).damage(50.0))?;
                }
                world.step();
            }
        }
        Ok(())
    }
}

fn main() -> Outcome<()> {
    let link = Link::new();
    let socket = |player| Socket { link: link.clone(), player };
    let mut peers = [Peer::new(socket(0), 1024)?, Peer::new(socket(1), 32)?];
    for _ in 0..100 * TICKS {
        if peers.iter().all(|peer| peer.confirmed > TICKS) {
            break;
        }
        peers.iter_mut().try_for_each(Peer::frame)?;
        link.borrow_mut().pass_frame();
        // GGRS sends lost packets again by the clock.
        std::thread::sleep(Duration::from_millis(1));
    }
    for Peer { player, world, rollbacks, undone, smashed, .. } in &peers {
        let evicted = world.statistics().debris.evicted_live;
        println!(
            "player {player}: {rollbacks} rollbacks, {smashed} breaks confirmed and {undone} undone, {evicted} pieces evicted"
        );
    }
    let hashes =
        |frame| peers.each_ref().map(|peer| peer.hashes.get(&frame).filter(|_| frame <= peer.confirmed));
    if let Some(frame) = (0..=TICKS).find(|&frame| !matches!(hashes(frame), [Some(a), Some(b)] if a == b)) {
        return Err(format!("the peers do not agree on tick {frame}").into());
    }
    println!("{} packets were lost. Both agree on all {TICKS} ticks.", link.borrow().lost);
    Ok(())
}
