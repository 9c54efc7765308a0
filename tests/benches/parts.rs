//! Runs the parts of a benchmark that the command line names, each in a process of its own so that its memory is its own.

use std::{
    env,
    process::{Command, Stdio},
    time::Duration,
};

use crate::timing::{milliseconds, time};

/// Holds a part's name, and a survey's size and seed, for the process that runs it.
const PART: &str = "SANDTABLE_BENCH_PART";
/// Ten times the job may take this many times as long.
const FAIR_GROWTH: f64 = 13.0;

pub enum Part {
    /// It measures against one of the stated targets, and prints its own lines.
    Target(&'static str, fn()),
    /// It is run at its usual number of these things, and at ten times that.
    Survey(&'static str, usize, &'static str, fn(&mut Meter)),
}

/// What a survey is given.
pub struct Meter {
    pub size: usize,
    pub random: fastrand::Rng,
}

impl Meter {
    pub fn time<T>(&self, what: &str, work: impl FnOnce() -> T) -> T {
        let mut result = None;
        self.take(what, || time(|| result = Some(work())));
        result.unwrap()
    }

    /// For work that says itself what its time was.
    pub fn take(&self, what: &str, work: impl FnOnce() -> Duration) {
        // This starts the peak afresh.
        _ = std::fs::write("/proc/self/clear_refs", "5");
        let spent = work();
        self.note(what, spent, memory_kib("self", "VmHWM") as f64 / 1024.0);
    }

    pub fn note(&self, what: &str, spent: Duration, peak_mib: f64) {
        println!("{what}\t{}\t{peak_mib}", spent.as_secs_f64());
    }
}

/// A line of Linux's account of a process, such as `VmHWM` for its peak. Elsewhere it is 0.
pub fn memory_kib(process: &str, name: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().nth(1)?.parse().ok()).unwrap_or(0)
}

/// `PART/DETAIL` on the command line narrows a part to the scenes that have this in their names.
pub fn is_wanted(scene: &str) -> bool {
    let details: Vec<_> =
        env::args().skip(1).filter_map(|argument| Some(argument.split_once('/')?.1.to_owned())).collect();
    details.is_empty() || details.iter().any(|detail| scene.contains(detail))
}

pub fn run(parts: &[Part]) {
    let name_of = |&(Part::Target(name, _) | Part::Survey(name, ..)): &Part| name;
    if let Ok(order) = env::var(PART) {
        let words: Vec<_> = order.split(' ').collect();
        return match parts.iter().find(|part| name_of(part) == words[0]).unwrap() {
            Part::Target(_, run) => run(),
            Part::Survey(.., run) => run(&mut Meter {
                size: words[1].parse().unwrap(),
                random: fastrand::Rng::with_seed(words[2].parse().unwrap()),
            }),
        };
    }
    let arguments: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let seed = env::var("SANDTABLE_SEED").unwrap_or_else(|_| fastrand::u32(..).to_string());
    let is_named = |name: &str| arguments.iter().any(|it| name.starts_with(it.split('/').next().unwrap()));
    for part in parts.iter().filter(|part| arguments.is_empty() || is_named(name_of(part))) {
        let start = |order: String| {
            let mut command = Command::new(env::current_exe().unwrap());
            command.args(&arguments).env(PART, order).stderr(Stdio::inherit());
            command
        };
        match *part {
            Part::Target(name, _) => {
                println!("\n## {name}");
                assert!(start(name.into()).status().unwrap().success());
            }
            Part::Survey(name, usual, things, _) => {
                println!("\n## {name}: {usual} and {} {things}, seed {seed}", usual * 10);
                let [small, large] = [usual, usual * 10].map(|size| {
                    let output = start(format!("{name} {size} {seed}")).output().unwrap();
                    assert!(output.status.success());
                    String::from_utf8(output.stdout).unwrap()
                });
                compare(&small, &large);
            }
        }
    }
}

fn compare(small: &str, large: &str) {
    fn rows(lines: &str) -> impl Iterator<Item = (&str, Duration, f64)> {
        lines.lines().map(|line| {
            let cells: Vec<_> = line.split('\t').collect();
            (cells[0], Duration::from_secs_f64(cells[1].parse().unwrap()), cells[2].parse().unwrap())
        })
    }
    for (what, slow, peak) in rows(large) {
        let Some((_, quick, small_peak)) = rows(small).find(|row| row.0 == what) else { continue };
        let growth = slow.div_duration_f64(quick);
        let (quick, slow, mark) =
            (milliseconds(quick), milliseconds(slow), if growth > FAIR_GROWTH { "!" } else { " " });
        println!("{what:<52}{quick:>13}{slow:>14}{growth:>7.1}×{mark}{small_peak:>6.0} MiB{peak:>6.0} MiB");
    }
}
