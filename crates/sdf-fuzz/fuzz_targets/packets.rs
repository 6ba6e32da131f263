#![no_main]

use sdf_fuzz::{packets, sow};

libfuzzer_sys::fuzz_target!(init: sow("packets", packets::seeds()), |bytes: &[u8]| packets::run(bytes));
