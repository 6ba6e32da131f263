//! The `sdf` command: arguments, printing and pictures. It has no rule of its own.

mod animation;
mod bake;
mod batch;
mod choices;
mod console;
mod describe;
mod film;
mod gallery;
mod init;
mod outputs;
mod phases;
mod picture;
mod preset;
mod profile;
mod progress;
mod replay;
mod run;
mod schema;
mod setups;
mod shapes;
mod timeline;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use sdf_core::{Error, Result};

/// Deterministic destruction: bake meshes into pieces, and run scenes in which they break.
#[derive(Parser)]
#[command(
    name = "sdf",
    version,
    after_help = "New here? `sdf init` writes a scene to try. A setup is the folder that `sdf bake` makes of one mesh.\n\
        Exit status: 0 done, 1 a check failed or an action was refused, 2 bad input."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to work on; they change no result [default: one per core]
    #[arg(long, global = true, display_order = 900, value_name = "N", value_parser = values::whole_within::<1, 1024>)]
    threads: Option<u32>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a starter scene that needs no other file
    Init(init::Arguments),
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
    /// Make setups simulate whose physics is keep_existing or was never recorded
    Migrate(setups::Migrate),
    /// Print every resolved value of a profile
    Profile(profile::Arguments),
    /// List the presets, or print one to copy and change
    Preset(preset::Arguments),
    /// Print the JSON Schema of a kind of file, for editors
    Schema(schema::Arguments),
    /// Print a script that makes a shell complete these commands
    Completions {
        /// The shell to write it for
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(usage) if has_odd_argument() && usage.use_stderr() => {
            usage.to_string().lines().for_each(console::note);
            return ExitCode::from(2);
        }
        Err(usage) => usage.exit(),
    };
    start(arguments).unwrap_or_else(|error| {
        console::error(&error);
        console::status_of(&error).into()
    })
}

/// A wildcard can put any file's name there, and clap would echo it to a terminal as it is.
fn has_odd_argument() -> bool {
    std::env::args_os().any(|word| console::plain(&word.to_string_lossy()) != word.to_string_lossy())
}

fn start(arguments: Arguments) -> Result<ExitCode> {
    if let Some(threads) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global();
        pool.map_err(|error| Error::value("--threads", format!("they could not be started: {error}")))?;
    }
    let threads = arguments.threads;
    match arguments.command {
        Command::Init(arguments) => init::init(&arguments),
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
        Command::Preset(arguments) => preset::print(&arguments),
        Command::Schema(arguments) => schema::print(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "sdf", &mut script);
            console::print_own(&script).map(|()| ExitCode::SUCCESS)
        }
    }
}
