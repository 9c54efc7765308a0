//! Fuzzes the reader that `READER` names. Start it with `tests/fuzz/run`.

#![no_main]

mod readers;

use std::sync::LazyLock;

static READER: LazyLock<&readers::Reader> = LazyLock::new(|| {
    let name = std::env::var("READER").expect("READER names a reader");
    readers::ALL.iter().find(|reader| reader.name == name).expect("there is such a reader")
});

libfuzzer_sys::fuzz_target!(
    init: for (number, example) in (READER.examples)().into_iter().enumerate() {
        std::fs::write(format!("corpus/{}/example{number}", READER.name), example).unwrap();
    },
    |bytes: &[u8]| (READER.read)(bytes)
);
