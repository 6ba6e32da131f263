//! Gathers the pictures of a batch's bakes into the one file that `--png` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use image::RgbImage;
use sdf_author::{Outcome, Staged};
use sdf_core::Result;

use crate::batch::Batch;
use crate::outputs::Output;
use crate::{console, picture};

pub struct Gallery<'a> {
    /// `None` if no picture was asked for.
    path: Option<&'a Path>,
    /// By the folder of each setup.
    pictures: Mutex<BTreeMap<PathBuf, RgbImage>>,
}

impl<'a> Gallery<'a> {
    /// Tries the path at once, so that one which cannot be written costs no bake.
    pub fn new(path: Option<&'a Path>) -> Result<Self> {
        path.map(|path| Output::Picture.stage(&mut Staged::default(), path, &[])).transpose()?;
        Ok(Self { path, pictures: Mutex::default() })
    }

    pub fn add(&self, folder: &Path, name: &str, outcome: &Outcome) {
        if let (Some(_), Some(baked)) = (self.path, &outcome.baked) {
            let picture = picture::baked(baked, name);
            self.pictures.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned(), picture);
        }
    }

    /// In the order of the batch's jobs.
    pub fn write(self, batch: &Batch) -> Result<()> {
        let Some(path) = self.path else { return Ok(()) };
        let mut pictures = self.pictures.into_inner().unwrap_or_else(PoisonError::into_inner);
        let rows =
            Vec::from_iter(batch.jobs.iter().filter_map(|job| pictures.remove(job.folder.as_ref().ok()?)));
        if rows.is_empty() {
            console::warn(&format!("nothing was baked, so {} was not drawn", path.display()));
            return Ok(());
        }
        let mut staged = Staged::default();
        Output::Picture.stage(&mut staged, path, &picture::stacked(&rows))?;
        staged.commit()
    }
}
