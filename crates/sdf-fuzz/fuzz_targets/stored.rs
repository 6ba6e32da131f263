#![no_main]

use sdf_fuzz::{sow, stored};

libfuzzer_sys::fuzz_target!(init: sow("stored", stored::seeds()), |bytes: &[u8]| stored::run(bytes));
