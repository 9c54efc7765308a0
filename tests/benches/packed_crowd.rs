//! The crowd that is measured, and how. The `crowd` benchmark and the comparison in `tests/peers` share it.

use std::{collections::HashMap, fmt, num::NonZeroUsize, time::Duration};

use glam::{IVec2, Vec2};
use sandtable_content::template;
use sandtable_sim::{Action, Command, Playtest, with_threads};

use crate::timing::{milliseconds, time};

const GRUNT_RADIUS: f32 = 0.4;
const BOULDER_RADIUS: f32 = 1.0;
pub const CENTRE: Vec2 = Vec2::splat(256.0);
const GRUNT_SPACING: f32 = 1.2;
const GRUNTS_PER_BOULDER: usize = 100;

/// The numbers of grunts that the command line names, or else the usual ones.
pub fn sizes(usual: &[usize]) -> Vec<usize> {
    let named: Vec<_> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    if named.is_empty() { usual.to_vec() } else { named }
}

/// The level `crowd` of `survivor`, played until the grunts have packed themselves around the lure.
pub fn settled(grunts: usize) -> Playtest {
    let mut playtest = Playtest::new(template("survivor").unwrap(), Some("crowd"), 1).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let boulders = scattered(grunts / GRUNTS_PER_BOULDER, 10.0 * GRUNT_SPACING, 0.3, &mut random);
    let is_free = |at: &Vec2| boulders.iter().all(|boulder| boulder.distance(*at) > GRUNT_RADIUS + BOULDER_RADIUS);
    let places = scattered(grunts * 11 / 10, GRUNT_SPACING, 0.125, &mut random).into_iter().filter(is_free);
    let mut places: Vec<_> = places.take(grunts).collect();
    // They enter row by row, as from one `spawn` command, or else as mixed as a long match would leave them.
    places.sort_by(|a, b| a.y.total_cmp(&b.y));
    if std::env::args().any(|argument| argument == "shuffled") {
        random.shuffle(&mut places);
    }
    for (team, unit, places) in [("neutral", "boulder", &boulders), ("horde", "grunt", &places)] {
        for &at in places {
            playtest.command(Command::by(team, Action::Spawn { unit: unit.into(), at, count: 1, spacing: 0.0 }));
        }
    }
    with_threads(None, || (0..ticks_to_settle(grunts)).for_each(|_| playtest.step()));
    playtest
}

/// A larger crowd has farther to walk.
fn ticks_to_settle(grunts: usize) -> u32 {
    match grunts {
        ..=10_000 => 1200,
        10_001..=50_000 => 2100,
        _ => 3000,
    }
}

/// The points of a square grid, from the centre outward, each up to a share of the spacing out of place.
fn scattered(count: usize, spacing: f32, jitter: f32, random: &mut fastrand::Rng) -> Vec<Vec2> {
    let half = (count as f32).sqrt() as i32 / 2 + 1;
    let mut points: Vec<_> = (-half..=half).flat_map(|y| (-half..=half).map(move |x| IVec2::new(x, y))).collect();
    points.sort_by_key(|point| point.abs().max_element());
    let mut offset = || (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * jitter;
    points[..count].iter().map(|point| CENTRE + (point.as_vec2() + offset()) * spacing).collect()
}

/// Something that plays the crowd.
pub trait Engine {
    fn tick(&mut self);
    /// The centre and radius of every body.
    fn circles(&self) -> Vec<(Vec2, f32)>;
}

impl Engine for Playtest {
    fn tick(&mut self) {
        self.step();
    }

    fn circles(&self) -> Vec<(Vec2, f32)> {
        let units = self.world().units();
        let bodies = (0..units.len()).filter(|&row| self.rules().units[units.kind[row]].body.is_some());
        bodies.map(|row| (units.position[row], units.radius[row])).collect()
    }
}

pub struct Measurement {
    /// The mean.
    pub tick: Duration,
    /// The 99th percentile among the pairs that overlap, in grunt radii.
    pub overlap: f32,
}

impl fmt::Display for Measurement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} a tick, overlap {:.3}", milliseconds(self.tick), self.overlap)
    }
}

/// Plays on in a copy of the crowd.
pub fn measure_on(threads: usize, crowd: &Playtest) -> Measurement {
    let mut copy = crowd.clone();
    with_threads(NonZeroUsize::new(threads), || {
        // A copy has no working space yet.
        (0..10).for_each(|_| copy.step());
        measure(&mut copy)
    })
}

/// Times five seconds of play, and looks at the overlaps twice in each.
pub fn measure(engine: &mut impl Engine) -> Measurement {
    const LOOKS: u32 = 10;
    const TICKS_BETWEEN: u32 = 30;
    let (mut spent, mut depths) = (Duration::ZERO, Vec::new());
    for _ in 0..LOOKS {
        spent += time(|| (0..TICKS_BETWEEN).for_each(|_| engine.tick()));
        depths.extend(overlaps(&engine.circles()));
    }
    depths.sort_unstable_by(f32::total_cmp);
    Measurement { tick: spent / (LOOKS * TICKS_BETWEEN), overlap: depths[depths.len() * 99 / 100] / GRUNT_RADIUS }
}

/// How deep each overlap is, worked out from the places alone.
fn overlaps(circles: &[(Vec2, f32)]) -> Vec<f32> {
    let (mut cells, mut depths) = (HashMap::<IVec2, Vec<(Vec2, f32)>>::new(), Vec::new());
    for &(at, radius) in circles {
        let cell = (at / (GRUNT_RADIUS + BOULDER_RADIUS)).as_ivec2();
        let around = (0..9).filter_map(|index| cells.get(&(cell + IVec2::new(index % 3, index / 3) - 1))).flatten();
        depths.extend(around.map(|(other, size)| radius + size - at.distance(*other)).filter(|&depth| depth > 0.0));
        cells.entry(cell).or_default().push((at, radius));
    }
    depths
}
