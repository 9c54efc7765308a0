//! Graphs: generating, marching, and how bots' matches end.

use std::{collections::BTreeMap, time::Duration};

use crate::timing::{median, milliseconds, time};
use sandtable_content::{Resolved, Source, graph::size_for, template};
use sandtable_sim::{
    Action, Command, Playtest,
    graph::{Portion, Sending},
};
use serde_json::{Value, json};

pub fn main() {
    for nodes in [10_000, 100_000] {
        let source = generated(nodes);
        let generating = median((0..5).map(|_| time(|| Resolved::new(&source))).collect());
        let (playtest, memory) =
            (Playtest::new(source.clone(), None, 1).unwrap(), crate::parts::memory_kib("self", "VmHWM") / 1024);
        println!("{nodes} nodes: generated in {}, peak memory {memory} MiB", milliseconds(generating));
        drop(playtest);
    }
    for nodes in [10_000, 100_000] {
        let (tick, armies) = marching(nodes);
        let speed = Duration::from_millis(50).div_duration_f64(tick);
        println!("{nodes} nodes, {armies} armies: {} a tick, {speed:.0}× real time", milliseconds(tick));
    }
    matches("main, 200 seeds", |_| template("conquest").unwrap());
    matches("main, 200 graphs", |seed| with("graph.generated.seed", json!(seed)));
    matches("200 symmetric graphs", |seed| {
        with("graph.generated", json!({"seed": seed, "nodes": 64, "symmetry": "quarters"}))
    });
}

fn with(path: &str, value: Value) -> Source {
    let mut source = template("conquest").unwrap();
    source.set(&format!("levels.main.{path}").into(), value).unwrap();
    source
}

fn generated(nodes: u32) -> Source {
    let mut source = with("graph.generated.nodes", json!(nodes));
    let size = size_for(&Resolved::new(&source).project().levels["main"]);
    source.set(&"levels.main.size".into(), json!(size)).unwrap();
    source
}

/// Two teams hold alternate bands of the graph, with a factory on every node. As many armies as there are nodes march
/// to places up to ten map units away, and whichever arrives is replaced. Gives the mean tick, with its orders.
fn marching(nodes: u32) -> (Duration, usize) {
    const TICKS: u32 = 200;
    let mut source = generated(nodes);
    let project = Resolved::new(&source).project().clone();
    let layout = project.graph_of(project.first_level().unwrap()).unwrap();
    let (mut placed, network) = (layout.as_placed_nodes(), &layout.network);
    let team_of = |node| ["red", "blue"][(network.place(node).x / 20.0) as usize % 2];
    for (index, node) in placed.as_object_mut().unwrap().values_mut().enumerate() {
        (node["owner"], node["troops"], node["building"]) = (json!(team_of(index)), json!(500), json!("factory"));
    }
    source.set(&"levels.main.graph".into(), Value::Null).unwrap();
    source.set(&"levels.main.teams".into(), json!({"red": {}, "blue": {}})).unwrap();
    source.set(&"levels.main.nodes".into(), placed).unwrap();
    let mut playtest = Playtest::new(source, None, 1).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let armies = |playtest: &Playtest| playtest.world().graph().unwrap().armies().len();
    let mut tick = || {
        for _ in armies(&playtest)..nodes as usize * 102 / 100 {
            let from = random.usize(..network.len());
            let aim = network.place(from) + (glam::DVec2::new(random.f64(), random.f64()) - 0.5) * 14.0;
            let Some(to) = network.nearest(aim, 2.0, |node| node != from) else { continue };
            let portion = Portion::Troops(random.f64() * 90.0 + 10.0);
            let order = Sending { from: vec![network.id(from)], to: network.id(to), portion };
            playtest.command(Command::by(team_of(from), Action::Send(order)));
        }
        playtest.step();
        armies(&playtest)
    };
    (0..TICKS).for_each(|_| _ = tick());
    let mut fewest = usize::MAX;
    (time(|| (0..TICKS).for_each(|_| fewest = fewest.min(tick()))) / TICKS, fewest)
}

fn matches(title: &str, source: impl Fn(u64) -> Source) {
    let (mut winners, mut lengths) = (BTreeMap::<String, u32>::new(), Vec::new());
    let took = time(|| {
        for seed in 1..=200 {
            let mut playtest = Playtest::new(source(seed), None, seed).unwrap();
            let seconds = |playtest: &Playtest| playtest.rules().seconds(playtest.world().tick());
            while playtest.world().outcome().is_none() && seconds(&playtest) < 1800.0 {
                playtest.step();
            }
            let winner = playtest.world().outcome().and_then(|outcome| outcome.winner());
            *winners.entry(winner.map_or("nobody".into(), |team| playtest.rules().team_title(team))).or_default() += 1;
            lengths.push(Duration::from_secs(seconds(&playtest) as u64));
        }
    });
    let longest = lengths.iter().max().copied().unwrap_or_default();
    println!(
        "{title}: {winners:?}, median {:?}, longest {longest:?}, {} each",
        median(lengths),
        milliseconds(took / 200)
    );
}
