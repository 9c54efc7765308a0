//! The nexus, in which only changes travel, beside a model that works every block out in every tick.

use std::collections::VecDeque;

use proptest::prelude::*;
use serde_json::json;

use crate::{scenario::Scenario, seeded};

const FLAGS: [&str; 4] = ["a", "b", "c", "d"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Does {
    Read(usize),
    Write(usize, bool),
    /// Its region is the stripe of the map with this number.
    Trigger(usize),
    And,
    Or,
    Not,
    Delay(usize),
    Counter(u32),
}

#[derive(Clone, Debug)]
struct Part {
    does: Does,
    /// The block that each comes from, and whether it leads to the reset.
    wires: Vec<(usize, bool)>,
}

/// Without loops, every wire comes from an earlier block, and flags are written only from outside.
fn circuit(random: &mut fastrand::Rng, has_loops: bool) -> Vec<Part> {
    let mut does: Vec<Does> = (0..FLAGS.len()).map(Does::Read).collect();
    does.extend((0..random.usize(4..40)).map(|_| match random.usize(..9) {
        0 if has_loops => Does::Write(random.usize(..4), random.bool()),
        1 => Does::Trigger(random.usize(..4)),
        2 | 3 => Does::And,
        4 => Does::Or,
        5 => Does::Delay(random.usize(1..5)),
        6 => Does::Counter(random.u32(1..4)),
        _ => Does::Not,
    }));
    let part = |index: usize| {
        let count = if index < FLAGS.len() { 0 } else { random.usize(..4) };
        let has_reset = matches!(does[index], Does::Counter(_));
        let wire = |_| (random.usize(..if has_loops { does.len() } else { index }), has_reset && random.u8(..3) == 0);
        let wires = (0..count).map(wire).filter(|&(from, _)| !matches!(does[from], Does::Write(..)));
        Part { does: does[index], wires: wires.collect() }
    };
    (0..does.len()).map(part).collect()
}

fn build(parts: &[Part], names: &[String]) -> Scenario {
    let mut scenario = Scenario::open_field().wired([1.0, 1.0]);
    for (part, name) in parts.iter().zip(names).skip(FLAGS.len()) {
        let wires = part.wires.iter().map(|&(from, resets)| names[from].clone() + if resets { ".reset" } else { "" });
        let wires: Vec<String> = wires.collect();
        let wires: Vec<&str> = wires.iter().map(String::as_str).collect();
        let does = match part.does {
            Does::Trigger(stripe) => {
                scenario = scenario.trigger(name, [0.0, 10.0].map(|edge| edge + stripe as f32 * 10.0), &wires);
                continue;
            }
            Does::Write(flag, true) => json!({"set_flag": {"flag": FLAGS[flag]}}),
            Does::Write(flag, false) => json!({"reset_flag": {"flag": FLAGS[flag]}}),
            Does::Delay(ticks) => json!({"delay": {"time": ticks as f64 / 20.0}}),
            Does::Counter(target) => json!({"counter": {"target": target}}),
            gate => json!(format!("{gate:?}").to_lowercase()),
        };
        scenario = scenario.block(name, does, &wires);
    }
    scenario
}

struct Model {
    on: Vec<bool>,
    flags: [bool; 4],
    /// What each block's wires carried at its last turn.
    carried: Vec<Vec<bool>>,
    counts: Vec<u32>,
    /// What has gone into each delay, the oldest first.
    tapes: Vec<VecDeque<bool>>,
}

impl Model {
    fn new(parts: &[Part]) -> Self {
        let tape = |part: &Part| vec![false; if let Does::Delay(ticks) = part.does { ticks } else { 0 }].into();
        Self {
            on: vec![false; parts.len()],
            flags: [false; 4],
            carried: parts.iter().map(|part| vec![false; part.wires.len()]).collect(),
            counts: vec![0; parts.len()],
            tapes: parts.iter().map(tape).collect(),
        }
    }

    fn tick(&mut self, parts: &[Part], order: &[usize], hero_stripe: usize) {
        for (on, tape) in self.on.iter_mut().zip(&mut self.tapes) {
            *on = tape.pop_front().unwrap_or(*on);
        }
        for &index in order {
            let Part { does, ref wires } = parts[index];
            let any = |to_reset| wires.iter().any(|&(from, resets)| resets == to_reset && self.on[from]);
            let (power, reset) = (any(false), any(true));
            self.on[index] = match does {
                Does::Read(flag) => self.flags[flag],
                Does::Write(flag, value) => {
                    self.flags[flag] = if power && !self.on[index] { value } else { self.flags[flag] };
                    power
                }
                Does::Trigger(stripe) => stripe == hero_stripe && !power,
                Does::And => !wires.is_empty() && wires.iter().all(|&(from, _)| self.on[from]),
                Does::Or => power,
                Does::Not => !power,
                Does::Delay(_) => {
                    self.tapes[index].push_back(power);
                    self.on[index]
                }
                Does::Counter(target) => {
                    for (&(from, resets), was) in wires.iter().zip(&mut self.carried[index]) {
                        self.counts[index] += u32::from(!std::mem::replace(was, self.on[from]) && *was && !resets);
                    }
                    self.counts[index] *= u32::from(!reset);
                    self.counts[index] >= target
                }
            };
        }
    }
}

fn compare(seed: u64, has_loops: bool) {
    let mut random = fastrand::Rng::with_seed(seed);
    let parts = circuit(&mut random, has_loops);
    let name = |index: usize| FLAGS.get(index).map_or(format!("b{}_{index}", random.u16(..)), |flag| (*flag).into());
    let names: Vec<String> = (0..parts.len()).map(name).collect();
    let mut game = build(&parts, &names).start();
    // Only a loop needs the nexus's own order. Any other circuit must come out the same in the order of its making.
    let logic = &game.playtest.rules().logic;
    let of_nexus = logic.order.iter().map(|&block| names.iter().position(|it| it == logic.blocks.id(block).as_str()));
    let order: Vec<usize> = if has_loops { of_nexus.flatten().collect() } else { (0..parts.len()).collect() };
    let (mut model, mut stripe) = (Model::new(&parts), 0);
    for tick in 0..80 {
        for flag in (0..FLAGS.len()).filter(|_| random.u8(..5) == 0) {
            model.flags[flag] ^= true;
            game.flag(FLAGS[flag], model.flags[flag]);
        }
        if random.u8(..4) == 0 {
            stripe = random.usize(..4);
            let at = [stripe as f32 * 10.0 + 5.0, 1.0].into();
            game.playtest.command(sandtable_sim::Command::by("blue", sandtable_sim::Action::Warp { at }));
        }
        game.run(1);
        model.tick(&parts, &order, stripe);
        assert_eq!(names.iter().map(|name| game.is_on(name)).collect::<Vec<_>>(), model.on, "tick {tick}: {parts:?}");
        assert_eq!(FLAGS.map(|flag| game.is_set(flag)), model.flags);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_circuit_without_loops_settles_in_each_tick_as_the_model_does(seed: u64) {
        compare(seed, false);
    }

    #[test]
    fn a_circuit_with_loops_and_flags_does_what_the_model_does_in_the_same_order(seed: u64) {
        compare(seed, true);
    }
}
