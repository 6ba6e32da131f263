//! The `sdf` command: arguments, printing and pictures. It has no rule of its own.

mod bake;
mod batch;
mod console;
mod film;
mod phases;
mod picture;
mod profile;
mod progress;
mod replay;
mod run;
mod setups;
mod timeline;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use sdf_core::{Error, Result};

/// Deterministic destruction: bake meshes into pieces, and run scenes in which they break.
#[derive(Parser)]
#[command(
    name = "sdf",
    version,
    after_help = "Exit status: 0 done, 1 a check failed or an action was refused, 2 bad input."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to bake and draw on, and in a build with the `parallel` feature to simulate on; results are the same on any number [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scene and print what happens
    Run(run::Arguments),
    /// Play a recording, and name the first tick that comes out differently
    Replay(replay::Arguments),
    /// Cut meshes into pieces and write what a game needs
    Bake(Box<bake::Arguments>),
    /// Compare setups with their sources, presets and manifests
    Validate(setups::Validate),
    /// Bake setups again with the choices that they record
    Regenerate(setups::Regenerate),
    /// Change a setup's choices or profile values, and rebuild it
    Modify(Box<setups::Modify>),
    /// Take a legacy setup's outputs as they are, so that it can be regenerated
    Adopt(setups::Adopt),
    /// Undo the last change to a setup
    Restore(setups::Restore),
    /// Make older setups simulate
    Migrate(setups::Migrate),
    /// Print every resolved value of a profile
    Profile(profile::Arguments),
    /// List the presets, or print one to copy and change
    Preset {
        /// A built-in preset
        name: Option<String>,
    },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    start(arguments).unwrap_or_else(|error| {
        console::error(&error);
        console::status_of(&error).into()
    })
}

fn start(arguments: Arguments) -> Result<ExitCode> {
    if let Some(threads) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        pool.map_err(|error| Error::value("--threads", format!("they could not be started: {error}")))?;
    }
    let threads = arguments.threads;
    match arguments.command {
        Command::Run(arguments) => run::run(&arguments, threads),
        Command::Replay(arguments) => replay::replay(&arguments),
        Command::Bake(arguments) => bake::bake(&arguments),
        Command::Validate(arguments) => arguments.run(),
        Command::Regenerate(arguments) => arguments.run(),
        Command::Modify(arguments) => arguments.run(),
        Command::Adopt(arguments) => arguments.run(),
        Command::Restore(arguments) => arguments.run(),
        Command::Migrate(arguments) => arguments.run(),
        Command::Profile(arguments) => profile::print(&arguments),
        Command::Preset { name } => profile::print_preset(name.as_deref()),
    }
}
