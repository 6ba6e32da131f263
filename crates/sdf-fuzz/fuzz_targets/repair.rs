#![no_main]

use sdf_fuzz::{repair, sow};

libfuzzer_sys::fuzz_target!(init: sow("repair", repair::seeds()), |bytes: &[u8]| repair::run(bytes));
