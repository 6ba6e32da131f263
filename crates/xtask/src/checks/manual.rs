//! The manual agrees with the code, and with itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::repository::Repository;

pub fn check(repository: &Repository) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    check_error_codes(repository, &mut faults)?;

    let readme = repository.read("README.md")?;
    let mut pages = repository.texts_under("docs", "md")?;
    for (page, _) in &pages {
        let name = page.file_name().unwrap_or_default().display();
        if !readme.contains(&format!("(docs/{name})")) {
            faults.push(format!("README.md does not list docs/{name}"));
        }
    }

    pages.push((PathBuf::from("README.md"), readme));
    for (page, text) in &pages {
        for link in links(text) {
            if !leads_somewhere(repository, page, link)? {
                faults.push(format!("{}: the link to {link} leads nowhere", page.display()));
            }
        }
    }
    Ok(faults)
}

/// The page of errors has exactly the codes of the code.
fn check_error_codes(repository: &Repository, faults: &mut Vec<String>) -> Result<()> {
    let mut in_code = BTreeSet::new();
    // This crate's own tests have made-up codes.
    for package in repository.packages.iter().filter(|package| package.name != env!("CARGO_PKG_NAME")) {
        for (_, text) in repository.texts_under(package.folder.join("src"), "rs")? {
            in_code.extend(error_codes(&text));
        }
    }
    let in_manual = error_codes(&repository.read("docs/errors.md")?);
    for code in in_code.difference(&in_manual) {
        faults.push(format!("docs/errors.md lacks {code}"));
    }
    for code in in_manual.difference(&in_code) {
        faults.push(format!("docs/errors.md has {code}, which no crate has"));
    }
    Ok(())
}

fn error_codes(text: &str) -> BTreeSet<String> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-')
        .filter(|word| word.starts_with("SDF-") && word.ends_with(|last: char| last.is_ascii_digit()))
        .map(str::to_owned)
        .collect()
}

/// The target of each `[text](target)`.
fn links(text: &str) -> impl Iterator<Item = &str> {
    text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0))
}

fn leads_somewhere(repository: &Repository, page: &Path, link: &str) -> Result<bool> {
    if link.starts_with("https:") {
        return Ok(true);
    }
    let (file, wanted_anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    if !repository.path(&target).exists() {
        return Ok(false);
    }
    if wanted_anchor.is_empty() {
        return Ok(true);
    }
    Ok(repository.read(&target)?.lines().any(|line| line.starts_with('#') && anchor(line) == wanted_anchor))
}

/// The name that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}

#[cfg(test)]
mod tests {
    use super::check;
    use crate::checks::made_up::faults;

    #[test]
    fn codes_pages_and_links_that_do_not_agree_are_faults() {
        let files = [
            ("src/lib.rs", "// SDF-A-001 and SDF-A-002"),
            ("../../README.md", "[Errors](docs/errors.md), [its table](docs/errors.md#the-codes)"),
            ("../../docs/errors.md", "# The codes\nSDF-A-001, SDF-A-003"),
            ("../../docs/stray.md", "[a](gone.md), [b](errors.md#gone), [c](https://example.invalid)"),
        ];
        let expected = [
            "docs/errors.md lacks SDF-A-002",
            "docs/errors.md has SDF-A-003, which no crate has",
            "README.md does not list docs/stray.md",
            "docs/stray.md: the link to gone.md leads nowhere",
            "docs/stray.md: the link to errors.md#gone leads nowhere",
        ];
        assert_eq!(faults(check, "sdf-core", &files), expected);
    }
}
