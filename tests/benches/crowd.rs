//! The whole tick of a packed crowd, on one thread and on two.

use std::time::Instant;

use crate::packed_crowd::{measure_on, settled, sizes};
use crate::timing::milliseconds;
use sandtable_sim::{Playtest, Stage, StageTimes};

pub fn main() {
    for grunts in sizes(&[10_000, 50_000, 100_000]) {
        let mut crowd = settled(grunts);
        println!("{grunts} grunts");
        let [one, two] = [1, 2].map(|threads| measure_on(threads, &crowd));
        println!("  1 thread:  {one}");
        println!("  2 threads: {two}, {:.2}× one thread", one.tick.div_duration_f64(two.tick));
        print_stages(&mut crowd);
    }
}

fn print_stages(crowd: &mut Playtest) {
    const TICKS: u32 = 60;
    let (start, mut totals) = (Instant::now(), StageTimes::default());
    for _ in 0..TICKS {
        let times = crowd.step_timed(&mut || start.elapsed());
        totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
    }
    let stages = Stage::ALL.map(|stage| format!("{stage:?} {}", milliseconds(totals[stage as usize] / TICKS)));
    println!("  On 1 thread: {}", stages.join(", "));
}
