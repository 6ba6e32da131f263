//! What a release wrote stays as it was. Those files stand for the ones that users have, which nobody can make again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::repository::Repository;

/// A line for each file, as `b3sum` prints it at the top of the repository.
const CHECKSUMS: &str = "fixtures/released/checksums.txt";

pub fn check(repository: &Repository) -> Result<Vec<String>> {
    let text = repository.read(CHECKSUMS)?;
    let mut listed = BTreeMap::new();
    for (checksum, file) in text.lines().filter_map(|line| line.split_once("  ")) {
        listed.insert(PathBuf::from(file), checksum);
    }

    let mut kept = repository.files_under("fixtures/released")?;
    kept.retain(|file| file != Path::new(CHECKSUMS));
    kept.extend(
        repository.files_under("fixtures/stored")?.into_iter().filter(|file| has_format_number(file)),
    );

    let mut faults = Vec::new();
    for file in kept {
        let found = blake3::hash(&std::fs::read(repository.path(&file))?).to_string();
        let name = file.display();
        match listed.remove(&file) {
            Some(checksum) if checksum == found => {}
            Some(_) => faults.push(format!("{name} has changed since its release; take it from git again")),
            None => faults.push(format!("{CHECKSUMS} lacks the line: {found}  {name}")),
        }
    }
    for file in listed.keys() {
        faults.push(format!("{} was released, and has gone", file.display()));
    }
    Ok(faults)
}

/// As `save_1.bin` has.
fn has_format_number(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    stem.rsplit_once('_').is_some_and(|(_, number)| number.parse::<u32>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::check;
    use crate::checks::made_up::faults;

    #[test]
    fn a_released_file_that_has_changed_or_gone_or_is_not_listed_is_a_fault() {
        let sum = blake3::hash(b"old");
        let checksums = ["released/1/same", "released/1/gone", "stored/save_1.bin"]
            .map(|name| format!("{sum}  fixtures/{name}\n"))
            .concat();
        let files = [
            ("../../fixtures/released/checksums.txt", checksums.as_str()),
            ("../../fixtures/released/1/same", "old"),
            ("../../fixtures/released/1/unlisted", "old"),
            ("../../fixtures/stored/save_1.bin", "new"),
            ("../../fixtures/stored/snapshot.bin", "new"),
        ];
        let expected = [
            &format!("fixtures/released/checksums.txt lacks the line: {sum}  fixtures/released/1/unlisted"),
            "fixtures/stored/save_1.bin has changed since its release; take it from git again",
            "fixtures/released/1/gone was released, and has gone",
        ];
        assert_eq!(faults(check, "demo", &files), expected);
    }
}
