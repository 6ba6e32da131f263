#![no_main]

use sdf_fuzz::{mesh, sow};

libfuzzer_sys::fuzz_target!(init: sow("mesh", mesh::seeds()), |bytes: &[u8]| mesh::run(bytes));
