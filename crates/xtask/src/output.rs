//! Brings generated files up to date on the disk, or says which are stale.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// A file as it should be.
pub struct Output {
    /// From the top of the repository.
    pub path: String,
    /// What it should hold.
    pub bytes: Vec<u8>,
}

impl Output {
    /// The file at `path` should hold `bytes`.
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }

    fn is_stale(&self, root: &Path) -> bool {
        fs::read(root.join(&self.path)).ok().as_ref() != Some(&self.bytes)
    }
}

/// Fails if any of the files is missing or differs, and changes nothing.
pub fn check(root: &Path, outputs: &[Output]) -> Result<()> {
    let stale: Vec<&str> = outputs.iter().filter(|it| it.is_stale(root)).map(|it| it.path.as_str()).collect();
    if !stale.is_empty() {
        bail!("run `cargo xtask generate`, since these are stale: {}", stale.join(", "));
    }
    Ok(())
}

/// Writes the files that differ. The others keep their times, so that nothing is rebuilt for them.
pub fn write(root: &Path, outputs: &[Output]) -> Result<()> {
    for output in outputs.iter().filter(|output| output.is_stale(root)) {
        let path = root.join(&output.path);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, &output.bytes).with_context(|| output.path.clone())?;
        println!("Wrote {}", output.path);
    }
    Ok(())
}

/// A page of the manual, with `text` in place of what lies between the markers of its generated part.
pub fn between_markers(page: &str, text: &str) -> Result<String> {
    const START: &str = "<!-- `cargo xtask generate` writes from here -->\n";
    const END: &str = "<!-- to here. -->\n";
    let (before, rest) = page.split_once(START).with_context(|| format!("it has no line {START}"))?;
    let (_, after) = rest.split_once(END).with_context(|| format!("it has no line {END}"))?;
    Ok(format!("{before}{START}\n{text}\n{END}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_or_stale_file_fails_the_check_until_it_is_written() {
        let top = tempfile::tempdir().unwrap();
        let outputs = [Output::new("include/a.h", "new"), Output::new("b.json", "{}")];
        let complaint = || check(top.path(), &outputs).unwrap_err().to_string();
        assert!(complaint().ends_with("stale: include/a.h, b.json"));

        write(top.path(), &outputs).unwrap();
        check(top.path(), &outputs).unwrap();

        fs::write(top.path().join("include/a.h"), "old").unwrap();
        assert!(complaint().ends_with("stale: include/a.h"));
        assert_eq!(fs::read(top.path().join("include/a.h")).unwrap(), b"old", "a check writes nothing");
    }

    #[test]
    fn only_what_lies_between_the_markers_is_replaced() {
        let page = |table: &str| {
            format!(
                "Before\n<!-- `cargo xtask generate` writes from here -->\n\n{table}\n<!-- to here. -->\nAfter\n"
            )
        };
        assert_eq!(between_markers(&page("| old |\n"), "| new |\n").unwrap(), page("| new |\n"));
        assert!(between_markers("A page with no markers", "| new |\n").is_err());
    }
}
