//! A world: what it is made of, and how a command goes in.

use sdf_core::{AssetId, Code, Error, Profile, Result};
use sdf_fracture::Asset;
use sdf_physics::Workers;
use tracing::info_span;

use super::observers::Observers;
use super::recording::Recorder;
use crate::api::{Authority, Command, Settings, Struck};
use crate::cosmetic::{Debris, Effects};
use crate::net::{Client, Receiver, Server};
use crate::rules;
use crate::state::{Context, Gameplay, Journal};

/// Destructible props, the level they stand in, and their debris.
///
/// A call that fails changes nothing. A clone is an exact copy that shares the assets: give both the same
/// commands and they stay the same, bit for bit.
#[derive(Clone)]
pub struct World {
    pub(super) gameplay: Gameplay,
    pub(super) journal: Journal,
    pub(super) observers: Observers,
    /// If its authority is `client`.
    pub(super) client: Option<Client>,
    /// If it is a client that has a connection.
    pub(super) receiver: Option<Box<Receiver>>,
    pub(super) recorder: Option<Recorder>,
    pub(super) workers: Workers,
}

impl World {
    /// An empty world at tick 0.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.check()?;
        let workers = Workers::new(settings.threads)?;
        let gameplay = Gameplay::new(settings.clone());
        let server = (settings.authority == Authority::Server).then(|| Server::new(&gameplay));
        let client = (settings.authority == Authority::Client).then(|| Client::new(&gameplay));
        let observers = Observers { effects: Effects::default(), debris: Debris::new(settings), server };
        Ok(Self {
            gameplay,
            journal: Journal::default(),
            observers,
            client,
            receiver: None,
            recorder: None,
            workers,
        })
    }

    /// Makes an asset available to props, under a profile. Adding the same pair again gives the same id.
    pub fn add_asset(&mut self, asset: Asset, profile: Profile) -> Result<AssetId> {
        let id = self.gameplay.add_asset(asset, profile)?;
        self.record_asset(id);
        Ok(id)
    }

    pub(super) fn record_asset(&mut self, id: AssetId) {
        if let (Some(recorder), Ok((asset, rules))) = (&mut self.recorder, self.gameplay.catalog().get(id)) {
            recorder.asset(id, asset, rules.profile());
        }
    }

    /// Forgets an asset that no prop is placed from. Pieces of it that are in the world stay.
    pub fn remove_asset(&mut self, asset: AssetId) -> Result<()> {
        self.gameplay.remove_asset(asset)?;
        if let Some(recorder) = &mut self.recorder {
            recorder.asset_removed(asset);
        }
        Ok(())
    }

    /// Carries out a command now, as part of the coming tick. Returns the hits that it led to, in order.
    pub fn apply(&mut self, command: Command) -> Result<Vec<Struck>> {
        let _span = info_span!("command").entered();
        let only_places = matches!(
            command,
            Command::AddLevel { .. }
                | Command::AddBody { .. }
                | Command::Spawn { .. }
                | Command::SpawnMany { .. }
        );
        if let Some(client) = &self.client
            && (client.is_following() || self.receiver.is_some() || !only_places)
        {
            let message = "a client takes no commands, except to place the level, its props and its bodies before it joins; send it to the server";
            return Err(Error::new(Code::WrongState, message));
        }
        // The rule takes the command apart, and only one that succeeds is recorded.
        let entry = self.recorder.is_some().then(|| Recorder::entry_for(&command));
        let hits = {
            let mut context = self.context();
            rules::run(&mut context, command)?;
            context.take_hits()
        };
        if let (Some(recorder), Some(entry)) = (&mut self.recorder, entry) {
            recorder.write(&entry);
        }
        self.present_changes();
        Ok(hits)
    }

    /// What the rules work through. Call [`World::present_changes`] when they have done.
    pub(super) fn context(&mut self) -> Context<'_> {
        Context::new(&mut self.gameplay, &mut self.journal, &mut self.observers)
    }

    /// Lets debris act on the changes that it has heard of.
    pub(super) fn present_changes(&mut self) {
        self.observers.debris.present_changes(&self.gameplay, &mut self.journal);
    }

    /// The tick that the next step simulates.
    pub fn tick(&self) -> u64 {
        self.gameplay.tick()
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        self.gameplay.settings()
    }

    /// A hash of all gameplay state, poses included. Debris, budgets and pending events never affect it.
    pub fn hash(&self) -> u64 {
        self.gameplay.hash()
    }

    /// A hash of the loose pieces. It matches between worlds whose debris mode and budgets match too.
    pub fn debris_hash(&self) -> u64 {
        self.observers.debris.hash()
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("World")
            .field("tick", &self.tick())
            .field("props", &self.gameplay.props().len())
            .field("pieces", &self.observers.debris.count())
            .finish_non_exhaustive()
    }
}
