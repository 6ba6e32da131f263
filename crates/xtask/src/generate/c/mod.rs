//! The C header and the C# bindings, from the sources of `sdf-ffi`.

mod csharp;
mod header;
mod interface;

use anyhow::Result;

use crate::output::Output;
use crate::repository::Repository;
use interface::Interface;

const HOME: &str = "crates/sdf-ffi";

pub fn header_and_bindings(repository: &Repository) -> Result<Vec<Output>> {
    let home = repository.path(HOME);
    let interface = Interface::parse(&home.join("src/lib.rs"))?;
    Ok(vec![
        Output::new(format!("{HOME}/include/sdf.h"), header::write(&home, &interface)?),
        Output::new(format!("{HOME}/csharp/Sdf/Generated/Types.cs"), csharp::types(&interface)),
        Output::new(format!("{HOME}/csharp/Sdf/Generated/Methods.cs"), csharp::methods(&interface)),
        Output::new(format!("{HOME}/csharp/Sdf/Generated/Native.cs"), csharp::native(&interface)),
    ])
}
