//! `sdf init`.

use std::path::PathBuf;
use std::process::ExitCode;

use sdf_author::Staged;
use sdf_core::{Code, Error, Result};

use crate::console;
use crate::schema::Format;

const SCENE: &str = include_str!("../starter/scene.json");

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write scene.json and its schema in [default: this one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn init(arguments: &Arguments) -> Result<ExitCode> {
    let folder = arguments.folder.clone().unwrap_or_default();
    let [scene, schema] = ["scene.json", "scene.schema.json"].map(|name| folder.join(name));
    let mut staged = Staged::default();
    for (path, text) in [(&scene, SCENE), (&schema, Format::Scene.schema())] {
        if path.symlink_metadata().is_ok() {
            let message = "it is there already; move it away, or name another folder";
            return Err(Error::new(Code::WouldOverwrite, message).in_file(path.display()));
        }
        staged.add(path, text.as_bytes())?;
    }
    staged.commit()?;

    let word = |extension| quoted(&scene.with_extension(extension).to_string_lossy());
    let run = format!("sdf run {}", word("json"));
    console::print(&[
        format!("Wrote {}, and {} for your editor.", scene.display(), schema.display()),
        "See what happens, draw it, or animate it for Blender:".into(),
        format!("  {run}"),
        format!("  {run} --png {}", word("png")),
        format!("  {run} --gltf {}", word("glb")),
    ])?;
    Ok(ExitCode::SUCCESS)
}

/// The path as one word for this platform's shell.
fn quoted(path: &str) -> String {
    let is_safe = |letter: char| {
        letter.is_alphanumeric() || "./_-:".contains(letter) || letter == std::path::MAIN_SEPARATOR
    };
    match path {
        _ if path.chars().all(is_safe) => path.into(),
        _ if cfg!(windows) => format!("\"{path}\""),
        _ => format!("'{}'", path.replace('\'', r"'\''")),
    }
}
