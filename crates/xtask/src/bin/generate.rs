//! `cargo xtask generate [--check]`.

use anyhow::Result;
use xtask::repository::{self, Repository};
use xtask::{generate, output};

fn main() -> Result<()> {
    let outputs = generate::all(&Repository::this()?)?;
    if std::env::args().any(|argument| argument == "--check") {
        output::check(repository::root(), &outputs)?;
        println!("All {} generated files are current.", outputs.len());
        Ok(())
    } else {
        output::write(repository::root(), &outputs)
    }
}
