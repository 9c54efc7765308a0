//! What idle logic costs, and how long it takes to compile.

use std::time::Duration;

use crate::timing::{median, milliseconds, time};
use sandtable_content::{Id, Resolved, Source, template};
use sandtable_sim::{Playtest, Rules};
use serde_json::json;

pub fn main() {
    let plain = template("dungeon").unwrap();
    let mut wide = plain.clone();
    wide.set(&"levels.main.size".into(), json!([256, 256])).unwrap();
    let (packed, far_off) = (with_idle_blocks(&plain, 1000, in_the_rock), with_idle_blocks(&wide, 1000, in_an_annex));
    compare("10,000 idle blocks in the rock between the template's rooms", &plain, &packed);
    compare("The same, in an annex of a map of 256²", &wide, &far_off);
    compare("100,000 there, of which 20,000 are triggers", &wide, &with_idle_blocks(&wide, 10_000, in_an_annex));

    let (resolved, main) = (Resolved::new(&far_off), Id::new("main").unwrap());
    let compiling = median((0..15).map(|_| time(|| Rules::preview(&resolved, &main, None).unwrap())).collect());
    let checking = median((0..5).map(|_| time(|| Resolved::new(&far_off))).collect());
    println!("10,000 blocks compile in {}, after {} of checking", milliseconds(compiling), milliseconds(checking));
}

fn in_the_rock(circuit: usize) -> [usize; 2] {
    [[circuit / 3 % 11, 15], [25, circuit / 3 % 17], [36, 18 + circuit / 3 % 9]][circuit % 3]
}

fn in_an_annex(circuit: usize) -> [usize; 2] {
    [50 + circuit * 2 % 200, circuit / 100 * 2]
}

/// Each circuit is ten blocks, whose triggers watch a cell where nobody comes.
fn with_idle_blocks(source: &Source, circuits: usize, place: fn(usize) -> [usize; 2]) -> Source {
    let mut source = source.clone();
    let mut level = source.written(&"levels.main".into()).unwrap().clone();
    level["regions"].as_object_mut().unwrap().retain(|_, region| region["purpose"] != "bounds");
    for circuit in 0..circuits {
        let (id, at, flag) =
            (|index: usize| format!("c{circuit}_{index}"), place(circuit), format!("f{}", circuit % 100));
        source.set(&format!("flags.{flag}").into(), json!({})).unwrap();
        level["regions"][id(0)] = json!({"at": at, "size": [1, 1]});
        let blocks: [(_, &[usize]); 10] = [
            (json!({"trigger": {"region": id(0)}}), &[1]),
            (json!({"read_flag": {"flag": flag}}), &[]),
            (json!({"trigger": {"region": id(0), "tags": ["hero"]}}), &[]),
            (json!({"resource": {"team": "hero", "resource": "gold", "at_least": 1000 + circuit}}), &[]),
            (json!({"unit_died": {"unit": "chest"}}), &[]),
            (json!("and"), &[0, 2, 3]),
            (json!({"delay": {}}), &[5]),
            (json!({"counter": {}}), &[4, 6]),
            (json!("fight"), &[7]),
            (json!({"set_flag": {"flag": flag}}), &[8]),
        ];
        for (index, (does, from)) in blocks.into_iter().enumerate() {
            let wires: Vec<_> = from.iter().map(|&from| json!({"from": id(from)})).collect();
            level["blocks"][id(index)] = json!({"at": at, "does": does, "wires": wires});
        }
        level["mobs"][id(0)] = json!({"fight": id(8), "unit": "bat", "team": "monsters", "at": at});
    }
    source.set(&"levels.main".into(), level).unwrap();
    source
}

fn compare(what: &str, without: &Source, with: &Source) {
    let playtests = [without, with].map(|source| Playtest::new(source.clone(), None, 1).unwrap());
    let rounds: Vec<_> = (0..41).map(|_| playtests.each_ref().map(play)).collect();
    assert_eq!(rounds[0][0].0, rounds[0][1].0, "idle blocks must not change the match");
    let [first, rest] =
        [0, 1].map(|part| [0, 1].map(|side| median(rounds.iter().map(|it| it[side].1[part]).collect())));
    let [before, after] = rest.map(|time| time.as_secs_f64() * 1e6 / f64::from(rounds[0][0].0 - 1));
    println!("{what}: {before:.2} µs a tick becomes {after:.2}, {:+.1}%", (after / before - 1.0) * 100.0);
    println!("  the first tick, in which every block has a turn, takes {}", milliseconds(first[1]));
}

/// The bot's whole match: its ticks, and the times of the first tick and of the rest.
fn play(playtest: &Playtest) -> (u32, [Duration; 2]) {
    let mut playtest = playtest.restarted(1);
    let first = time(|| playtest.step());
    let rest = time(|| {
        while playtest.world().outcome().is_none() {
            playtest.step();
        }
    });
    (playtest.world().tick().0, [first, rest])
}
