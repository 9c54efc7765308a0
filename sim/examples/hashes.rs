//! Plays every template with no window, and prints its hash: `cargo run -p sandtable-sim --example hashes -- THREADS`.
//!
//! Every build of it, on every machine and with any number of threads, prints the same.

use sandtable_content::{Kind, template};
use sandtable_sim::{Action, Command, Playtest, history::RULES_VERSION, with_threads};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let threads = std::env::args().nth(1).map(|count| count.parse()).transpose()?;
    let play = |name: &str, mut playtest: Playtest, ticks: u32| {
        with_threads(threads, || (0..ticks).for_each(|_| playtest.step()));
        println!("{name} {} {:016x}", playtest.rules().level, playtest.world().hash());
    };
    println!("rules {RULES_VERSION}");
    for name in sandtable_assets::template_names() {
        let source = template(name)?;
        for level in source.ids(Kind::Level) {
            play(name, Playtest::new(source.clone(), Some(level), 1)?, 3000);
        }
    }
    // Only a crowd is large enough to be shared between threads.
    let mut crowd = Playtest::new(template("survivor")?, Some("crowd"), 1)?;
    let grunts = Action::Spawn { unit: "grunt".into(), at: [256.0, 256.0].into(), count: 10_000, spacing: 0.85 };
    crowd.command(Command::by("horde", grunts));
    play("packed", crowd, 200);
    Ok(())
}
