//! Names the build after its sources.
//!
//! Trunk puts no hash in a worker's file name, so a browser could pair a new page with a cached old worker. The page
//! asks for the worker by this name, and checks that the one which answers has it too.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in ["src", "start-worker.js", "../src", "../Cargo.lock"] {
        println!("cargo::rerun-if-changed={source}");
        hash_tree(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rustc-env=SKEWLAB_BUILD={:016x}", hasher.finish());
    // The deepest SQL needs more than the megabyte that Wasm has by default. Pages that are never touched cost nothing.
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        println!("cargo::rustc-link-arg-bin=worker=-zstack-size={}", 16 << 20);
    }
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash_tree(child, hasher))
}
