//! The files that flags ask for. Each replaces only its own kind, so that a slip in a name costs no mesh or texture.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sdf_author::{GlbWriter, Staged};
use sdf_core::{Code, Error, Result};

/// Each kind's mark is within this many bytes of its start.
const HEAD: u64 = 96;
/// The keyword and the text of the PNG chunk that marks a picture as ours.
pub const PICTURE_MARK: [&str; 2] = ["Software", "SDF"];
/// The key, first in `asset.extras`, that tells a run's animation from a bake's GLB files.
pub const ANIMATION_MARK: &str = "run";

#[derive(Clone, Copy)]
pub enum Output {
    Picture,
    Animation,
    Recording,
}

impl Output {
    /// Refuses a path at which there is some other file.
    pub fn check(self, path: &Path) -> Result<()> {
        let (mark, noun) = match self {
            Self::Picture => (format!("tEXt{}", PICTURE_MARK.join("\0")), "a picture that SDF drew"),
            Self::Animation => {
                let mark = format!(r#""generator":"{}","extras":{{"{ANIMATION_MARK}""#, GlbWriter::GENERATOR);
                (mark, "an animation that SDF wrote")
            }
            Self::Recording => (sdf_sim::RECORDING_MAGIC.to_owned(), "a recording"),
        };
        if !path.is_file() {
            return Ok(());
        }
        let mut head = Vec::new();
        let is_read = File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).is_ok();
        if is_read && (head.is_empty() || head.windows(mark.len()).any(|bytes| bytes == mark.as_bytes())) {
            return Ok(());
        }
        let message = format!("it is not {noun}, so it is not replaced; choose another name, or remove it");
        Err(Error::new(Code::WouldOverwrite, message).in_file(path.display()))
    }

    pub fn stage(self, staged: &mut Staged, path: &Path, bytes: &[u8]) -> Result<()> {
        self.check(path).and_then(|()| staged.add(path, bytes))
    }
}
