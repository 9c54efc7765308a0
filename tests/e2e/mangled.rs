//! Every reader, on its examples with a few random changes. `tests/fuzz/run` searches far longer.

#[path = "../fuzz/readers.rs"]
mod readers;

const INSERTS: [&str; 12] = ["-", "0", "99999999999", "1e39", "null", "\"", "(", "]", ",", "é", "\n", "."];

#[test]
fn no_reader_panics_on_a_mangled_file() {
    let mut random = fastrand::Rng::with_seed(1);
    for reader in &readers::ALL {
        for example in (reader.examples)() {
            (reader.read)(example.as_bytes());
            for _ in 0..150 {
                let mut bytes = example.clone().into_bytes();
                let start = random.usize(..bytes.len());
                let cut = start..bytes.len().min(start + random.usize(..4));
                bytes.splice(cut, random.choice(INSERTS).unwrap().bytes());
                let outcome = std::panic::catch_unwind(|| (reader.read)(&bytes));
                assert!(outcome.is_ok(), "{}: {}", reader.name, String::from_utf8_lossy(&bytes));
            }
        }
    }
}
