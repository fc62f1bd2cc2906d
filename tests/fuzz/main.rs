//! Replays inputs that once broke a reader. Each file in `finds/` is for the fuzz target that its name begins with.

mod targets;

#[test]
fn no_find_comes_back() {
    let finds = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/finds")).unwrap();
    for path in finds.map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        println!("{name}");
        targets::feed(name.split('-').next().unwrap(), &std::fs::read(&path).unwrap());
    }
}
