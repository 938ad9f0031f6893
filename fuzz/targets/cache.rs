//! A cache file that is overwritten, cut or lengthened anywhere is read only if it is unchanged.
#![no_main]

use std::io::Read;
use std::sync::LazyLock;

use tactrics_core::distance::{Home, read_table};

static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let body = vec![7; 25_827_165];
    [format!("tactrics distances 1 l {:08x}\n", crc32fast::hash(&body)).into_bytes(), body].concat()
});

libfuzzer_sys::fuzz_target!(|edit: (u32, u8, &[u8])| {
    let (at, dropped, inserted) = edit;
    let (head, rest) = FILE.split_at(FILE.len().min(at as usize));
    let (gone, tail) = rest.split_at(rest.len().min(dropped.into()));
    let table = read_table(
        Home { target: "l".parse().unwrap(), goal: 6 },
        head.chain(inserted).chain(tail),
    );
    assert_eq!(table.is_some(), gone == inserted);
});
