//! How a tick of tower defense grows with the battle.

use std::time::Duration;

use crate::timing::{median, milliseconds, time};
use glam::Vec2;
use sandtable_content::template;
use sandtable_sim::{Action, Command, Playtest};
use serde_json::json;

const TOWERS: [&str; 10] = [
    "bolt_tower",
    "mortar",
    "frost_spire",
    "coil_tower",
    "ballista",
    "flame_tower",
    "spike_ring",
    "flak_tower",
    "watch_post",
    "bastion",
];
const ENEMIES: [&str; 8] = ["imp", "scuttler", "brute", "ooze", "moth", "tortoise", "hound", "mender"];

pub fn main() {
    let rounds: Vec<_> = (1..=5).map(|seed| [1, 10].map(|scale| battle(scale, seed))).collect();
    let [small, large] = [0, 1].map(|size| median(rounds.iter().map(|round| round[size]).collect()));
    println!("500 enemies and 50 towers: {} a tick", milliseconds(small));
    println!("5,000 and 500: {} a tick, {:.1}× as much", milliseconds(large), large.div_duration_f64(small));
    println!("  {:.0}× real time", Duration::from_millis(50).div_duration_f64(large));
}

/// The template's towers and enemies, at random on a square field of 2,500 cells for each `scale`. The exits are along
/// its right edge, and whoever dies or leaves is replaced. Gives the mean tick.
fn battle(scale: u32, seed: u64) -> Duration {
    const TICKS: u32 = 600;
    let side = (2500.0 * scale as f32).sqrt().round();
    let exits = (5..side as u32).step_by(10).map(|y| (format!("at_{y}"), json!({"at": [side - 0.5, y as f32 + 0.5]})));
    let level = json!({"size": [side as u32, side as u32], "teams": {"blue": {}, "red": {}}, "exits": exits.collect::<serde_json::Map<_, _>>()});
    let mut source = template("tower-defense").unwrap();
    source.set(&"levels.field".into(), level).unwrap();
    let mut playtest = Playtest::new(source, Some("field"), seed).unwrap();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut drop = |playtest: &mut Playtest, team, units: &[&str]| {
        let at = (Vec2::new(random.f32(), random.f32()) * (side - 1.0)).floor() + 0.5;
        let unit = units[random.usize(..units.len())].into();
        playtest.command(Command::by(team, Action::Spawn { unit, at, count: 1, spacing: 0.0 }));
    };
    (0..50 * scale).for_each(|_| drop(&mut playtest, "blue", &TOWERS));
    playtest.step();
    let mut tick = || {
        (playtest.world().units().len() as u32..550 * scale).for_each(|_| drop(&mut playtest, "red", &ENEMIES));
        playtest.step();
    };
    (0..200).for_each(|_| tick());
    time(|| (0..TICKS).for_each(|_| tick())) / TICKS
}
