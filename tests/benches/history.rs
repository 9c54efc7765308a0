//! Rewinding, playing again and recording.

use std::{hint::black_box, time::Duration};

use crate::parts::is_wanted;
use crate::timing::{median, milliseconds, time};
use sandtable_content::{Resolved, template};
use sandtable_sim::{
    Action, Command, Playtest, Ticks,
    history::{Fingerprints, Record, Replay, Series, Timeline},
};

/// What the editor gives one run by default.
const BUDGET: usize = 256 << 20;

pub fn main() {
    for name in sandtable_assets::template_names().filter(|name| *name != "blank" && is_wanted(name)) {
        costs(name);
    }
    if is_wanted("memory") {
        plots();
        memory();
    }
}

fn recorded(start: &Playtest, commands: Vec<(Ticks, Command)>, ticks: u32) -> (Timeline, Record) {
    let (mut timeline, mut record) = (Timeline::new(start, commands, BUDGET), Record::new(start));
    while timeline.length().0 < ticks && !timeline.has_ended() {
        timeline.advance();
        record.observe(timeline.head());
    }
    (timeline, record)
}

/// Over matches between bots, of ten minutes at most.
fn costs(name: &str) {
    let source = template(name).unwrap();
    let (resolved, first) = (Resolved::new(&source), Playtest::new(source.clone(), None, 0).unwrap());
    let ticks = 600 * first.rules().tick_rate;
    let play = |mut playtest: Playtest, observe: &mut dyn FnMut(&Playtest)| {
        while playtest.world().tick().0 < ticks && playtest.world().outcome().is_none() {
            playtest.step();
            observe(&playtest);
        }
        playtest
    };
    let (mut spent, mut what_ifs, mut slowest_seek) = ([Duration::ZERO; 3], Vec::new(), Duration::ZERO);
    for seed in (1..).take_while(|&seed| seed <= 5 || (seed <= 100 && name == "arena")) {
        let start = first.restarted(seed);
        spent[0] += time(|| play(start.clone(), &mut |_| {}));
        spent[1] += time(|| {
            let mut fingerprints = Fingerprints::default();
            let end = play(start.clone(), &mut |playtest| fingerprints.observe(playtest.world()));
            Replay::of(&start, &end, &fingerprints).to_text()
        });
        let mut run = None;
        let what_if = time(|| {
            let start = Playtest::of_resolved(source.clone(), resolved.clone(), None, seed).unwrap();
            run = Some(recorded(&start, Vec::new(), ticks).0);
        });
        spent[2] += *what_ifs.push_mut(what_if);
        let (timeline, mut random) = (run.unwrap(), fastrand::Rng::with_seed(seed));
        let seeks = (0..20).map(|_| time(|| timeline.seek(Ticks(random.u32(..=timeline.length().0)), None)));
        slowest_seek = seeks.fold(slowest_seek, Duration::max);
    }
    let [replay, history] = [1, 2].map(|way| (spent[way].div_duration_f64(spent[0]) - 1.0) * 100.0);
    println!(
        "{name}: a what-if {} (at worst {}), a seek at worst {}; a replay adds {replay:.0}%, and all that the editor keeps {history:.0}%",
        milliseconds(median(what_ifs.clone())),
        milliseconds(what_ifs.into_iter().max().unwrap()),
        milliseconds(slowest_seek)
    );
}

fn plots() {
    for ticks in [1000, 1_000_000] {
        let mut series = Series::starting_at(Ticks(0));
        (0..ticks).for_each(|_| series.push(fastrand::f32()));
        let draw = median((0..101).map(|_| time(|| black_box(&series).points(0.0..=1e9, 400))).collect());
        println!("a curve of {ticks} ticks: {} to draw", milliseconds(draw));
    }
}

fn memory() {
    let mut endless = template("tower-defense").unwrap();
    endless.set(&"levels.main.end_conditions".into(), serde_json::json!([])).unwrap();
    endless.set(&"levels.main.wave_plan.last_wave".into(), 0).unwrap();
    let grunts = Action::Spawn { unit: "grunt".into(), at: [256.0, 256.0].into(), count: 100_000, spacing: 0.9 };
    let runs = [
        ("an hour of endless waves", Playtest::new(endless, None, 1), vec![], 72_000),
        (
            "100,000 units for 10 s",
            Playtest::new(template("survivor").unwrap(), Some("crowd"), 1),
            vec![(Ticks(0), Command::by("horde", grunts))],
            600,
        ),
    ];
    for (name, start, commands, ticks) in runs {
        let (timeline, record) = recorded(&start.unwrap(), commands, ticks);
        let peak = crate::parts::memory_kib("self", "VmHWM") / 1024;
        println!(
            "{name}: {} MiB of keyframes and {} MiB of curves; the process's peak is {peak} MiB",
            timeline.bytes() >> 20,
            record.bytes() >> 20
        );
    }
}
