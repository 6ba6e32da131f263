//! Names the shared library, so that a program finds it by its search path and not where it was linked,
//! and aligns it as Android asks.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let system = std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    let flags: &[&str] = match system.as_str() {
        "linux" | "freebsd" => &["-soname,libsdf_ffi.so"],
        // From version 15, a device may have pages of 16 KB, and loads no library that is aligned to less.
        "android" => &["-soname,libsdf_ffi.so", "-z,max-page-size=16384"],
        "macos" | "ios" | "tvos" | "visionos" => &["-install_name,@rpath/libsdf_ffi.dylib"],
        _ => &[],
    };
    for flag in flags {
        println!("cargo::rustc-cdylib-link-arg=-Wl,{flag}");
    }
}
