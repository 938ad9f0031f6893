//! The folders of the core are layers, and a layer uses only those below it.

use std::fs;
use std::path::Path;

#[test]
fn no_layer_uses_a_higher_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers: Vec<&str> =
        root.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    assert_eq!(layers.len() + 1, fs::read_dir(&source).unwrap().count());
    for (height, layer) in layers.iter().enumerate() {
        for file in fs::read_dir(source.join(layer)).unwrap() {
            let path = file.unwrap().path();
            let code = fs::read_to_string(&path).unwrap();
            for used in code.split("crate::").skip(1) {
                let named = match used.strip_prefix('{') {
                    Some(list) => list.split('}').next(),
                    None => used.split([':', ';']).next(),
                };
                let mut words = named.unwrap().split(|letter: char| !letter.is_alphabetic());
                let higher = words.find(|word| layers[height + 1..].contains(word));
                assert_eq!(higher, None, "used by {}", path.display());
            }
        }
    }
}
