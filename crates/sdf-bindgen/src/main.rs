//! Writes `sdf-ffi`'s C header and C# bindings from its sources. With `--check`, fails if either is out of date.

mod csharp;
mod header;
mod interface;

use std::path::Path;

use interface::Interface;
use sdf_bindgen::Result;

fn main() -> Result<()> {
    let only_check = match Vec::from_iter(std::env::args().skip(1)).as_slice() {
        [] => false,
        [flag] if flag == "--check" => true,
        _ => return Err("usage: sdf-bindgen [--check]".into()),
    };
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sdf-ffi");
    let interface = Interface::parse(&home.join("src/lib.rs"))?;
    let outputs = [
        ("include/sdf.h", header::write(&home, &interface)?),
        ("csharp/Sdf/Generated/Types.cs", csharp::types(&interface)),
        ("csharp/Sdf/Generated/Methods.cs", csharp::methods(&interface)),
        ("csharp/Sdf/Generated/Native.cs", csharp::native(&interface)),
    ];
    for (name, text) in outputs {
        if std::fs::read_to_string(home.join(name)).is_ok_and(|current| current == text) {
            continue;
        }
        if only_check {
            return Err(format!("{name} is out of date; run `cargo run -p sdf-bindgen`").into());
        }
        std::fs::create_dir_all(home.join(name).with_file_name(""))?;
        std::fs::write(home.join(name), text)?;
    }
    Ok(())
}
