#![no_main]

use sdf_fuzz::{sow, text};

libfuzzer_sys::fuzz_target!(init: sow("text", text::seeds()), |bytes: &[u8]| text::run(bytes));
