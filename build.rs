//! Sets `cfg(jit)` where hot predicates can be translated to native code.

use std::env::var;

fn main() {
    let processor = var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let is_unix = var("CARGO_CFG_UNIX").is_ok();
    let is_supported = processor == "x86_64" || processor == "aarch64" && is_unix;
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(jit)");
    if is_supported && var("CARGO_FEATURE_NATIVE").is_ok() {
        println!("cargo::rustc-cfg=jit");
    }
}
