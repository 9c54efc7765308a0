//! Sandtable's whole tick beside Box2D's and Rapier's: `cargo run --release -- [GRUNTS]...` in this folder.
//!
//! Sandtable packs the crowd, and every engine plays on from those places and velocities.

mod box2d;
#[path = "../../benches/packed_crowd.rs"]
mod packed_crowd;
mod peer;
mod rapier;
#[path = "../../benches/timing.rs"]
#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod timing;

use std::time::Duration;

use packed_crowd::{Measurement, measure, measure_on, settled, sizes};
use peer::{Peer, Physics};
use sandtable_sim::Playtest;

fn main() {
    for grunts in sizes(&[10_000, 50_000]) {
        let crowd = settled(grunts);
        println!("{grunts} grunts");
        let fastest_peer = play::<box2d::Box2d>("Box2D", &crowd).min(play::<rapier::Rapier>("Rapier", &crowd));
        let [one, two] = [1, 2].map(|threads| measure_on(threads, &crowd));
        let ratio = |slower: Duration, faster: &Measurement| slower.div_duration_f64(faster.tick);
        println!("  Sandtable, 1 thread:  {one}, {:.1}× the faster peer", ratio(fastest_peer, &one));
        println!("  Sandtable, 2 threads: {two}, {:.2}× one thread", ratio(one.tick, &two));
    }
}

fn play<P: Physics>(name: &str, crowd: &Playtest) -> Duration {
    let measurement = measure(&mut Peer::<P>::taking_over(crowd));
    println!("  {name}: {measurement}");
    measurement.tick
}
