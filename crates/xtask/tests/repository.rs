//! `cargo test` holds this repository to the same checks as `cargo xtask check`.

use xtask::checks;
use xtask::repository::Repository;

#[test]
fn the_repository_passes_its_checks() {
    let faults = checks::run(&Repository::this().unwrap(), &[]).unwrap();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
