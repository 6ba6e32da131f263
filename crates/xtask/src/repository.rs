//! A checkout: its files, and its packages as Cargo sees them.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// A checkout. Every path that it takes or gives is relative to its top folder.
pub struct Repository {
    root: PathBuf,
    /// Those of the main workspace, and of the workspaces that stand apart under `crates/`.
    pub packages: Vec<Package>,
}

/// A Cargo package.
pub struct Package {
    /// As its manifest has it.
    pub name: String,
    /// Where its manifest is.
    pub folder: PathBuf,
    /// The names of what it needs in order to build. What only its tests need is left out.
    pub dependencies: Vec<String>,
    /// Its library and its programs, without tests, examples and benchmarks.
    pub targets: Vec<Target>,
    /// Whether a plain `cargo test` at the top of the repository takes it in.
    pub is_default_member: bool,
}

/// A library or a program.
pub struct Target {
    /// Its `lib.rs`, `main.rs` or the like.
    pub root_file: PathBuf,
    /// False if its manifest says `test = false`.
    pub runs_unit_tests: bool,
}

/// The top folder of the checkout that this program was built from.
pub fn root() -> &'static Path {
    let home = Path::new(env!("CARGO_MANIFEST_DIR"));
    home.ancestors().nth(2).expect("this crate is crates/xtask")
}

impl Repository {
    /// The checkout that this program was built from.
    pub fn this() -> Result<Self> {
        Self::at(root())
    }

    /// The checkout whose top folder is `root`.
    pub fn at(root: &Path) -> Result<Self> {
        let workspace = metadata(root)?;
        // Cargo's own spelling of the folder, so that it can be taken off the paths that Cargo gives.
        let root = PathBuf::from(text(&workspace["workspace_root"])?);
        let mut repository = Self { root, packages: Vec::new() };
        repository.add_packages(&workspace, list(&workspace["workspace_default_members"]))?;
        for folder in repository.entries(Path::new("crates"))? {
            let is_known = repository.packages.iter().any(|package| package.folder == folder);
            if !is_known && repository.path(folder.join("Cargo.toml")).exists() {
                repository.add_packages(&metadata(&repository.path(&folder))?, &[])?;
            }
        }
        Ok(repository)
    }

    /// Where a file of the repository is on the disk.
    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.root.join(file)
    }

    /// The text of a file, with Unix line endings however it was checked out.
    pub fn read(&self, file: impl AsRef<Path>) -> Result<String> {
        let file = file.as_ref();
        let text = std::fs::read_to_string(self.path(file)).with_context(|| file.display().to_string())?;
        Ok(text.replace("\r\n", "\n"))
    }

    /// Every file at any depth under `folder`, in the order of their names.
    pub fn files_under(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in self.entries(folder.as_ref())? {
            if self.path(&entry).is_dir() {
                files.extend(self.files_under(entry)?);
            } else {
                files.push(entry);
            }
        }
        Ok(files)
    }

    /// The path and the text of every file under `folder` that has this extension.
    pub fn texts_under(&self, folder: impl AsRef<Path>, extension: &str) -> Result<Vec<(PathBuf, String)>> {
        let mut texts = Vec::new();
        for file in self.files_under(folder)? {
            if file.extension().is_some_and(|found| found == extension) {
                let text = self.read(&file)?;
                texts.push((file, text));
            }
        }
        Ok(texts)
    }

    fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut entries = Vec::new();
        for entry in std::fs::read_dir(self.path(folder)).with_context(|| folder.display().to_string())? {
            entries.push(folder.join(entry?.file_name()));
        }
        entries.sort();
        Ok(entries)
    }

    fn add_packages(&mut self, workspace: &Value, default_members: &[Value]) -> Result<()> {
        for package in list(&workspace["packages"]) {
            let mut dependencies = Vec::new();
            for dependency in list(&package["dependencies"]) {
                if dependency["kind"] != "dev" {
                    dependencies.push(text(&dependency["name"])?.to_owned());
                }
            }
            let mut targets = Vec::new();
            for target in list(&package["targets"]) {
                if !matches!(text(&target["kind"][0])?, "test" | "example" | "bench" | "custom-build") {
                    let root_file = self.relative(&target["src_path"])?;
                    targets.push(Target { root_file, runs_unit_tests: target["test"] == true });
                }
            }
            let mut folder = self.relative(&package["manifest_path"])?;
            folder.pop();
            self.packages.push(Package {
                name: text(&package["name"])?.to_owned(),
                folder,
                dependencies,
                targets,
                is_default_member: default_members.contains(&package["id"]),
            });
        }
        Ok(())
    }

    fn relative(&self, path: &Value) -> Result<PathBuf> {
        Ok(Path::new(text(path)?).strip_prefix(&self.root)?.to_owned())
    }
}

fn metadata(folder: &Path) -> Result<Value> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--no-deps", "--offline", "--manifest-path"])
        .arg(folder.join("Cargo.toml"))
        .output()?;
    ensure!(output.status.success(), "cargo metadata failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> Result<&str> {
    value.as_str().context("cargo metadata gave something else where text was expected")
}
