//! Plays a scene.

use std::collections::BTreeSet;

use sdf_core::{AssetId, Result};
use sdf_sim::{Authority, Command, DebrisMode, Reached, SyncTest, World};

use crate::scene::{Cue, check_ticks};
use crate::{Observer, Report, Scene};

/// Ways to run a scene other than as written.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// How long to run.
    pub ticks: Option<u64>,
    /// Who simulates debris.
    pub debris: Option<DebrisMode>,
    /// Whether every tick goes through a [`SyncTest`].
    pub sync_test: bool,
    /// Whether the report gets a recording.
    pub record: bool,
    /// [`Settings::threads`](sdf_sim::Settings::threads).
    pub threads: Option<u32>,
}

/// A scene as plain commands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Script {
    /// Each with its tick, in order.
    pub commands: Vec<(u64, Command)>,
    /// The ids by which they name the scene's assets, which are those that any world gives them.
    pub assets: Vec<AssetId>,
}

impl Scene {
    /// Runs the scene to its end.
    pub fn run(&self, options: &RunOptions, observer: &mut dyn Observer) -> Result<Report> {
        let ticks = options.ticks.unwrap_or(self.ticks);
        check_ticks(ticks)?;
        let (mut world, assets) = self.empty_world(options, self.settings.authority)?;
        observer.begin(&assets);
        let mut report = Report::default();
        let mut sync_test = options.sync_test.then(|| SyncTest::new(&world)).transpose()?;
        let mut cues = &self.cues[..];
        // Even a run of no ticks places what the scene starts with.
        for tick in 0..ticks.max(1) {
            let is_due = |cue: &Cue| cue.tick == tick && (ticks > 0 || cue.is_placement);
            let (due, later) = cues.split_at(cues.iter().take_while(|cue| is_due(cue)).count());
            cues = later;
            let attacks = self.play(&mut world, due, &assets, observer)?;
            report.attacks.extend(attacks.into_iter().map(|reached| (tick, reached)));
            report.collect(&mut world, observer);
            if ticks == 0 {
                break;
            }
            observer.frame(&world);
            world.step();
            if let Some(test) = sync_test.as_mut().filter(|_| report.desync.is_none()) {
                report.desync = test.check(&world, |copy| {
                    self.play(copy, due, &assets, &mut ())?;
                    copy.step();
                    Ok(())
                })?;
            }
            report.collect(&mut world, observer);
        }
        observer.frame(&world);
        let added =
            |cue: &Cue| if let Command::AddBody { body, .. } = cue.command { Some(body) } else { None };
        report.finish(&world, BTreeSet::from_iter(self.cues.iter().filter_map(added)));
        Ok(report)
    }

    /// The world as it is before its first step, with the level, bodies and props in place.
    pub fn start(&self) -> Result<World> {
        let (mut world, assets) = self.empty_world(&RunOptions::default(), self.settings.authority)?;
        let first = &self.cues[..self.cues.partition_point(|cue| cue.tick == 0)];
        self.play(&mut world, first, &assets, &mut ())?;
        Ok(world)
    }

    /// What happens in the scene, for a host that steps a world of its own.
    pub fn script(&self) -> Result<Script> {
        let (_, assets) = self.empty_world(&RunOptions::default(), self.settings.authority)?;
        let commands = self.cues.iter().map(|cue| (cue.tick, cue.command_for(&assets))).collect();
        Ok(Script { commands, assets })
    }

    pub(crate) fn empty_world(
        &self,
        options: &RunOptions,
        authority: Authority,
    ) -> Result<(World, Vec<AssetId>)> {
        let mut settings = self.settings.clone();
        settings.authority = authority;
        settings.debris = options.debris.unwrap_or(settings.debris);
        settings.threads = options.threads.unwrap_or(settings.threads);
        let mut world = if options.record { World::recorded(settings) } else { World::new(settings) }?;
        world.set_viewers(&self.viewers)?;
        let assets = self
            .assets
            .iter()
            .map(|entry| {
                let added = world.add_asset(entry.asset.clone(), entry.profile.clone());
                added.map_err(|error| self.blame(error, &format!("assets.{}", entry.name)))
            })
            .collect::<Result<_>>()?;
        Ok((world, assets))
    }

    /// Returns what each attack among the cues touched.
    pub(crate) fn play(
        &self,
        world: &mut World,
        cues: &[Cue],
        assets: &[AssetId],
        observer: &mut dyn Observer,
    ) -> Result<Vec<Vec<Reached>>> {
        let mut attacks = Vec::new();
        for cue in cues {
            let command = cue.command_for(assets);
            world.apply(command.clone()).map_err(|error| self.blame(error, &cue.place))?;
            observer.command(&command);
            if let Command::Attack { .. } = command {
                attacks.push(world.last_attack().to_vec());
            }
        }
        Ok(attacks)
    }
}

impl Cue {
    /// A cue names an asset by its index, since ids come only from a world.
    fn command_for(&self, assets: &[AssetId]) -> Command {
        let mut command = self.command.clone();
        command.rename_assets(|index| assets.get(index.0 as usize).copied().unwrap_or(index));
        command
    }
}
