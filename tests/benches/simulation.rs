//! Ticks a second on one thread.
//!
//! With `SANDTABLE_CORPUS` set it also plays crforge's cards, beside the figures stated for crforge itself.

use std::{path::Path, time::Duration};

use crate::parts::is_wanted;
use crate::timing::{median, milliseconds, time};
use glam::Vec2;
use sandtable_content::{Source, import::import_as_project, template};
use sandtable_sim::{Action, Command, Playtest};

/// crforge at commit ba2774d, on one core of the same kind of machine.
const CRFORGE_TICKS_PER_SECOND: f64 = 123_000.0;
const CRFORGE_BRAWLS: [(usize, Duration); 2] = [(1000, Duration::from_micros(7300)), (4000, Duration::from_millis(95))];

pub fn main() {
    for name in ["tower-defense", "arena"].into_iter().filter(|name| is_wanted(name)) {
        let source = template(name).unwrap();
        matches(name, &source, 100);
        retuning(name, source);
    }
    let Some(corpus) = std::env::var_os("SANDTABLE_CORPUS") else { return };
    let (_, cards) = import_as_project(&Path::new(&corpus).join("crforge/cards")).unwrap();
    if is_wanted("matches") {
        println!("  {:.1}× crforge", matches("crforge's cards", &cards, 400) / CRFORGE_TICKS_PER_SECOND);
    }
    for (units, baseline) in CRFORGE_BRAWLS.into_iter().filter(|(units, _)| is_wanted(&format!("brawl{units}"))) {
        let tick = brawl(&cards, units);
        println!("a brawl of {units}: {} a tick, {:.1}× crforge", milliseconds(tick), baseline.div_duration_f64(tick));
    }
}

/// Whole matches between bots, each set up afresh from the loaded project. Gives ticks a second.
fn matches(name: &str, source: &Source, count: u64) -> f64 {
    let first = Playtest::new(source.clone(), None, 0).unwrap();
    let (mut ticks, mut units) = (0u64, 0);
    let spent = time(|| {
        for seed in 1..=count {
            let mut playtest = first.restarted(seed);
            while playtest.world().outcome().is_none() {
                playtest.step();
                (ticks, units) = (ticks + 1, units + playtest.world().units().len());
            }
        }
    });
    let rate = ticks as f64 / spent.as_secs_f64();
    println!(
        "{name}: {rate:.0} ticks/s, {} a match, {:.1} units alive",
        milliseconds(spent / count as u32),
        units as f64 / ticks as f64
    );
    rate
}

/// From a slider's new value to a tick played under it.
fn retuning(name: &str, source: Source) {
    let mut playtest = Playtest::new(source, None, 1).unwrap();
    let retune = |health: u32| {
        playtest.command(Command::tune("units.imp.health".into(), health.into()));
        time(|| playtest.step())
    };
    println!("{name}: {} to retune", milliseconds(median((100..400).map(retune).collect())));
}

/// Knights and skeletons, half a side, with no towers. The dead are replaced at random in their own half.
fn brawl(cards: &Source, units: usize) -> Duration {
    const TICKS: u32 = 600;
    let mut playtest = Playtest::new(cards.clone(), Some("field"), 1).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut tick = |playtest: &mut Playtest| {
        for (team, top) in [("blue", 17.0), ("red", 0.0)] {
            let key = playtest.rules().teams.key(team);
            let alive = playtest.world().units().team.iter().filter(|&&owner| Some(owner) == key).count();
            for _ in alive..units / 2 {
                let (unit, at) = (
                    if random.bool() { "knight" } else { "skeleton" },
                    Vec2::new(random.f32() * 18.0, top + random.f32() * 15.0),
                );
                playtest.command(Command::by(team, Action::Spawn { unit: unit.into(), at, count: 1, spacing: 0.0 }));
            }
        }
        playtest.step();
    };
    ["blue", "red"].into_iter().for_each(|team| playtest.command(Command::by(team, Action::Bot(false))));
    (0..200).for_each(|_| tick(&mut playtest));
    time(|| (0..TICKS).for_each(|_| tick(&mut playtest))) / TICKS
}
