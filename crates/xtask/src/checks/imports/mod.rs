//! No two modules import each other, in any crate, and `sdf-sim`'s folders keep their order.
//!
//! A module *imports* another if its code names an item that the other defines, whatever re-exports lie between. To
//! declare a child or to re-export its items is not to import it. Tests and doc links do not count. A call of a method
//! names no module, so it is not seen; the type that has the method is.
//!
//! Modules are compared with their siblings, each with all that is under it, and with their parent's own code.

mod graph;
mod mentions;
mod modules;
mod resolve;
#[cfg(test)]
mod tests;

use anyhow::Result;

use crate::repository::Repository;
use graph::Import;
use modules::{Crate, ROOT};

/// The folders of `sdf-sim`. Each may import only those before it.
const SIM_FOLDERS: &[&str] =
    &["collections", "api", "structure", "prototype", "state", "rules", "cosmetic", "net", "world"];

pub fn check(repository: &Repository) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for package in &repository.packages {
        for target in &package.targets {
            let krate = Crate::read(repository, &target.root_file)?;
            let imports = graph::imports(&krate);
            for cycle in graph::cycles(&imports) {
                let mut fault = format!("{}: these modules import each other:", package.name);
                for import in cycle {
                    fault += &format!("\n    {}", import.describe(&krate));
                }
                faults.push(fault);
            }
            if package.name == "sdf-sim" {
                check_order(&krate, &imports, &mut faults);
            }
        }
    }
    Ok(faults)
}

fn check_order(krate: &Crate, imports: &[Import], faults: &mut Vec<String>) {
    for name in krate[ROOT].children.keys() {
        if !SIM_FOLDERS.contains(&name.as_str()) {
            faults.push(format!("sdf-sim: `{name}` has no place in the order of folders in {}", file!()));
        }
    }
    let place = |module| {
        let name = krate.name(module);
        SIM_FOLDERS.iter().position(|folder| *folder == name)
    };
    for import in imports {
        if let (Some(from), Some(to)) = (place(import.from), place(import.to))
            && from < to
        {
            faults.push(format!("sdf-sim: a folder imports a later one:\n    {}", import.describe(krate)));
        }
    }
}
