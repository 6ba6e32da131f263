#![no_main]

use sdf_fuzz::{asset, sow};

libfuzzer_sys::fuzz_target!(init: sow("asset", asset::seeds()), |bytes: &[u8]| asset::run(bytes));
