#![no_main]

use sdf_fuzz::{network, sow};

libfuzzer_sys::fuzz_target!(init: sow("network", network::seeds()), |bytes: &[u8]| network::run(bytes));
