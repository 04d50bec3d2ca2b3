//! Rebuilds when the page changes: `include_dir!` cannot tell Cargo about added files.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
