//! Opens a setup: takes its lock or waits out a writer, undoes an interrupted write, and reads its files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sdf_core::{Code, Error, Profile, Result, json};
use sdf_fracture::Asset;

use super::disk::{self, Contents, Lock, Storage, exists, read_if_there};
use super::fingerprint::Fingerprint;
use super::manifest::{MANIFEST, Manifest};
use super::outputs::Role;
use super::{Action, Outcome};
use crate::{Preset, Step};

/// How often a reader looks for a writer to have finished renaming, before it calls the setup busy.
const MAX_WAITS: u32 = 250;
/// The time between looks. They come to five seconds, and renaming a few files takes far less.
const WAIT: Duration = Duration::from_millis(20);
const RECOVERED: &str = "an interrupted write was undone first";

/// A setup's folder, and everything that can be done to it.
///
/// Every call first undoes an interrupted write. One that fails leaves the setup as it was.
///
/// ```no_run
/// use sdf_author::{Changes, Disk, SetupRequest, SetupFolder};
///
/// let pot = SetupFolder::new("baked/pot", &Disk);
/// pot.bake(&Changes::default().source("art/pot.glb").preset("ceramic"), &SetupRequest::default())?;
/// pot.modify(&Changes::default().choice("pieces", 40).set("max_health", 25), &SetupRequest::confirmed())?;
/// if pot.validate(&[])?.has_drift {
///     pot.regenerate(&SetupRequest::confirmed())?;
/// }
/// pot.restore(None, &SetupRequest::confirmed())?;
/// # Ok::<(), sdf_author::Error>(())
/// ```
pub struct SetupFolder<'a> {
    pub(super) storage: &'a dyn Storage,
    pub(super) path: PathBuf,
    pub(super) progress: &'a dyn Fn(Step),
}

impl std::fmt::Debug for SetupFolder<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("SetupFolder").field("path", &self.path).finish_non_exhaustive()
    }
}

/// A setup as it was found.
pub(super) struct Opened<'a> {
    pub manifest: Manifest,
    /// The manifest, and the outputs that are there.
    pub files: Contents,
    pub access: Access<'a>,
}

/// Held for as long as a call works on the setup.
#[derive(Default)]
pub(super) struct Access<'a> {
    _lock: Option<Lock<'a>>,
    recovered: bool,
}

impl Access<'_> {
    pub fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.recovered.then(|| RECOVERED.into()))
    }

    pub fn outcome(&self, action: Action) -> Outcome {
        Outcome { warnings: self.warnings(), ..Outcome::new(action) }
    }
}

impl<'a> SetupFolder<'a> {
    /// Names a setup, and reads nothing. The folder need not exist yet.
    pub fn new(path: impl Into<PathBuf>, storage: &'a dyn Storage) -> Self {
        let path = Some(path.into()).filter(|path| path != Path::new("")).unwrap_or_else(|| ".".into());
        Self { storage, path, progress: &|_| {} }
    }

    /// Calls `progress` as each step of a bake begins.
    #[must_use]
    pub fn with_progress(self, progress: &'a dyn Fn(Step)) -> Self {
        Self { progress, ..self }
    }

    /// The folder, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn manifest_path(&self) -> PathBuf {
        self.path.join(MANIFEST)
    }

    /// The file that the manifest means by this path.
    pub(super) fn resolve(&self, written: &str) -> Result<PathBuf> {
        disk::resolve(self.storage, &self.path, written)
    }

    /// The path as the manifest writes it. It cannot be mistaken for a colour or a built-in preset.
    pub(super) fn relative(&self, path: &Path) -> Result<String> {
        let written = disk::relative(self.storage, path, &self.path)?;
        Ok(if written.starts_with('#') || !Preset::is_path(&written) {
            format!("./{written}")
        } else {
            written
        })
    }

    pub(super) fn lock(&self) -> Result<Access<'a>> {
        let lock = Lock::take(self.storage, &self.path)?;
        Ok(Access { recovered: disk::recover(self.storage, &self.path)?, _lock: Some(lock) })
    }

    /// Takes the lock if the caller will write. If not, it only clears up after a writer that died.
    pub(super) fn enter(&self, writes: bool) -> Result<Access<'a>> {
        if writes && exists(self.storage, &self.path)? {
            return self.lock();
        }
        if !disk::is_disturbed(self.storage, &self.path)? {
            return Ok(Access::default());
        }
        match self.lock() {
            Ok(access) => Ok(Access { _lock: None, ..access }),
            Err(error)
                if error.code() != Code::SetupBusy && disk::is_being_replaced(self.storage, &self.path)? =>
            {
                Err(error)
            }
            // The writer lives, or the folder is read-only and what was left in it does no harm.
            Err(_) => Ok(Access::default()),
        }
    }

    /// A reader takes no lock, so that it never turns a writer away and works on a read-only checkout.
    pub(super) fn open(&self, writes: bool) -> Result<Opened<'a>> {
        if writes {
            let access = self.enter(true)?;
            return Ok(Opened { access, ..self.read()? });
        }
        let is_being_replaced = || disk::is_being_replaced(self.storage, &self.path);
        let manifest = || read_if_there(self.storage, &self.manifest_path());
        for _ in 0..MAX_WAITS {
            let (access, first) = (self.enter(false)?, manifest()?);
            if !is_being_replaced()? {
                let opened = self.read();
                // A writer replaces the manifest last. If none is at work and that is unchanged, the files
                // belong together.
                if !is_being_replaced()? && manifest()? == first {
                    return Ok(Opened { access, ..opened? });
                }
            }
            std::thread::sleep(WAIT);
        }
        Err(Lock::busy(&self.path))
    }

    pub(super) fn read(&self) -> Result<Opened<'a>> {
        let Some(bytes) = read_if_there(self.storage, &self.manifest_path())? else {
            let message = if exists(self.storage, &self.path)? {
                "it is not a setup, having no manifest.json; check the path, or make one with `sdf bake`"
            } else {
                "there is no such folder; check the path"
            };
            return Err(Error::new(Code::ManifestMissing, message).in_file(self.path.display()));
        };
        let manifest = self.parse(&bytes).map_err(|error| error.in_file(self.manifest_path().display()))?;
        let mut files = Contents::from([(MANIFEST.into(), bytes)]);
        for path in manifest.outputs.values() {
            files.extend(
                read_if_there(self.storage, &self.path.join(path))?.map(|bytes| (path.clone(), bytes)),
            );
        }
        Ok(Opened { manifest, files, access: Access::default() })
    }

    /// Reads a manifest as it applies in this folder.
    pub(super) fn parse(&self, bytes: &[u8]) -> Result<Manifest> {
        let mut manifest = Manifest::parse(bytes)?;
        for (role, path) in &manifest.outputs {
            let checked = if path.eq_ignore_ascii_case(MANIFEST) {
                Err(Error::new(
                    Code::PathOutsideSetup,
                    "is the manifest itself; give the output its own name",
                ))
            } else {
                disk::check_inside(self.storage, &self.path, path)
            };
            checked.map_err(|error| error.at(json::name_of(role)).at("outputs"))?;
        }
        if let Some(prints) = manifest.fingerprints.clone() {
            let bytes_of = |path: &Path| self.storage.bytes(path).ok();
            let values_of = |path: &Path| {
                Preset::named(&path.to_string_lossy(), self.storage).ok().map(|preset| preset.values().into())
            };
            manifest.source = self.follow(&manifest.source, &prints.source, bytes_of)?;
            if let (true, Some(print)) = (Preset::is_path(&manifest.preset), prints.preset.first()) {
                manifest.preset = self.follow(&manifest.preset, print, values_of)?;
            }
            if let (Some(interior), Some(print)) = (manifest.interior_file(), &prints.interior) {
                manifest.choices["interior"] = self.follow(interior, print, bytes_of)?.into();
            }
        }
        Ok(manifest)
    }

    /// Finds an input again after the setup alone was moved up or down the tree: only the count of `..` is wrong.
    fn follow(
        &self,
        written: &str,
        print: &Fingerprint,
        measure: impl Fn(&Path) -> Option<Vec<u8>>,
    ) -> Result<String> {
        if exists(self.storage, &self.resolve(written)?)? {
            return Ok(written.into());
        }
        let depth = std::path::absolute(&self.path).map_or(0, |path| path.components().count());
        let tail = written.trim_start_matches("../");
        for candidate in (1..depth).map(|up| "../".repeat(up) + tail) {
            let bytes = measure(&self.path.join(&candidate));
            if bytes.is_some() && print.matches(bytes.as_deref()) {
                return Ok(candidate);
            }
        }
        Ok(written.into())
    }
}

impl Opened<'_> {
    pub fn output(&self, role: Role) -> Option<&[u8]> {
        self.files.get(self.manifest.outputs.get(&role)?).map(Vec::as_slice)
    }

    /// The profile as it is on disk.
    pub fn profile(&self, folder: &Path) -> Result<Profile> {
        self.load(Role::Profile, folder, |bytes| Profile::from_json(bytes))
    }

    pub fn asset(&self, folder: &Path) -> Result<Asset> {
        self.load(Role::Asset, folder, Asset::from_bytes)
    }

    fn load<T>(&self, role: Role, folder: &Path, parse: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
        let bytes =
            self.output(role).ok_or_else(|| Error::new(Code::OutputMissing, "it is missing; put it back"));
        bytes
            .and_then(parse)
            .map_err(|error| error.in_file(folder.join(self.manifest.output(role)).display()))
    }
}
