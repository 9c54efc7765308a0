//! Plays every template and prints its hash, with no window: `cargo run -p sandtable-sim --example hashes`.
//!
//! Every build of it, on every machine, must print the same.

use sandtable_content::{Kind, template};
use sandtable_sim::Playtest;

const TICKS: u32 = 3000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for name in sandtable_assets::template_names() {
        let source = template(name)?;
        for level in source.ids(Kind::Level) {
            let mut playtest = Playtest::new(source.clone(), Some(level), 1)?;
            (0..TICKS).for_each(|_| playtest.step());
            println!("{name} {level} {:016x}", playtest.world().hash());
        }
    }
    Ok(())
}
