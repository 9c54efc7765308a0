//! Generating a graph, and checking one that was laid by hand.

use std::sync::Arc;

use proptest::prelude::*;
use sandtable_content::{Resolved, Source, graph::Layout, template};
use serde_json::{Value, json};

use crate::seeded;

fn with(settings: &[(&str, Value)]) -> Source {
    let mut source = template("conquest").unwrap();
    settings.iter().for_each(|(path, value)| source.set(&format!("levels.{path}").into(), value.clone()).unwrap());
    source
}

fn main_graph(resolved: &Resolved) -> Arc<Layout> {
    let project = resolved.project();
    project.graph_of(project.first_level().unwrap()).unwrap_or_else(|| panic!("{:?}", resolved.problems())).clone()
}

fn generate(settings: Value) -> Arc<Layout> {
    main_graph(&Resolved::new(&with(&[("main.graph.generated", settings)])))
}

fn problems_with(settings: &[(&str, Value)]) -> Vec<String> {
    Resolved::new(&with(settings)).problems().iter().map(|problem| problem.cause()).collect()
}

/// For each capital, the nodes that are fewer hops from it than from any other.
fn room_of_each_capital(layout: &Layout) -> Vec<usize> {
    let capitals = (0..layout.starts.len()).filter(|&node| layout.starts[node].is_capital);
    let hops: Vec<_> = capitals.map(|node| layout.network.hops_from([node].into_iter(), u32::MAX)).collect();
    let is_nearest =
        |team: usize, node: usize| hops.iter().filter(|other| other[node] <= hops[team][node]).count() == 1;
    (0..hops.len()).map(|team| (0..layout.starts.len()).filter(|&node| is_nearest(team, node)).count()).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_generated_graph_is_connected_and_keeps_its_distances(
        seed in 0..9999u32,
        nodes in 8..230usize,
        longest in prop::sample::select(vec![0.78, 1.0, 2.0, 9.0]),
        density in prop::sample::select(vec![0.0, 0.5, 1.0]),
        symmetry in prop::sample::select(vec!["none", "mirror", "half_turn", "quarters"]),
    ) {
        let layout = generate(json!({"seed": seed, "nodes": nodes, "longest_road": longest, "road_density": density, "symmetry": symmetry}));
        let network = &layout.network;
        let length = |[a, b]: [usize; 2]| network.place(a).distance(network.place(b));
        let side = |[a, b]: [usize; 2], c| (network.place(b) - network.place(a)).perp_dot(network.place(c) - network.place(a));
        let straddles = |road, [c, d]: [usize; 2]| side(road, c) * side(road, d) < -1e-12;

        prop_assert_eq!(network.len(), nodes);
        prop_assert!(network.hops_from([0].into_iter(), u32::MAX).iter().all(Option::is_some));
        prop_assert!((0..nodes).all(|a| (0..a).all(|b| length([a, b]) >= 0.65)));
        prop_assert!(network.roads().all(|road| length(road) <= longest));
        prop_assert!(network.roads().all(|one| network.roads().all(|other| !straddles(one, other) || !straddles(other, one))));
        prop_assert!((0..nodes).all(|node| (0.0..20.0).contains(&network.place(node).x) && (0.0..9.0).contains(&network.place(node).y)));
        let room = room_of_each_capital(&layout);
        prop_assert_eq!(room.len(), 4);
        prop_assert!(symmetry != "quarters" || room.iter().all(|&nodes| nodes == room[0]));
    }
}

#[test]
fn capitals_have_about_as_much_room_each_without_symmetry() {
    for seed in 1..=30 {
        let room = room_of_each_capital(&generate(json!({"seed": seed, "nodes": 64})));
        assert!(room.iter().max().unwrap() - room.iter().min().unwrap() <= 4, "seed {seed}: {room:?}");
    }
}

#[test]
fn a_symmetric_graph_has_the_image_of_every_road() {
    for (symmetry, flip) in [("mirror", [-1, 1]), ("half_turn", [-1, -1]), ("quarters", [1, -1])] {
        let network = &generate(json!({"nodes": 63, "symmetry": symmetry})).network;
        let roads = |flip: [i32; 2]| {
            let place = |node| {
                [0, 1].map(|axis| ((network.place(node)[axis] * 100.0).round() as i32 - [1000, 450][axis]) * flip[axis])
            };
            network
                .roads()
                .flat_map(|[a, b]| [[place(a), place(b)], [place(b), place(a)]])
                .collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(roads([1, 1]), roads(flip), "{symmetry}");
    }
}

#[test]
fn a_seed_gives_one_graph_which_other_edits_leave_alone() {
    let mut source = with(&[]);
    let mut resolved = Resolved::new(&source);
    let first = main_graph(&resolved);
    assert!(first.network == generate(json!({"nodes": 64, "seed": 7})).network);
    assert!(first.network != generate(json!({"nodes": 64, "seed": 2})).network);
    source.set(&"levels.main.graph.node_troops".into(), 7).unwrap();
    resolved.update(&source);
    assert!(Arc::ptr_eq(&first.network, &main_graph(&resolved).network));
    assert_eq!(main_graph(&resolved).starts[0].troops, 7.0);
}

#[test]
fn a_generated_graph_becomes_the_same_placed_nodes() {
    let generated = generate(json!({"nodes": 64}));
    let placed =
        main_graph(&Resolved::new(&with(&[("main.graph", Value::Null), ("main.nodes", generated.as_placed_nodes())])));
    assert!(placed.network == generated.network && placed.starts == generated.starts);
}

#[test]
fn settings_that_cannot_be_met_say_so() {
    for (settings, problem) in [
        (json!({"spacing": 3}), "longest_road: nodes that are 3 apart need roads of at least 3.6"),
        (json!({"nodes": 3}), "nodes: 3 nodes are too few to give 4 teams a capital"),
        (
            json!({"nodes": 1_000_000}),
            "nodes: at 0.65 apart, the level has room for about 233; ask for fewer, or lower the scale",
        ),
    ] {
        assert_eq!(
            problems_with(&[("main.graph.generated", settings)]),
            [format!("levels.main.graph.generated.{problem}")]
        );
    }
    let odd = problems_with(&[("main.graph.generated.symmetry", json!("mirror")), ("main.teams.green", Value::Null)]);
    assert_eq!(odd, ["levels.main.graph.generated.symmetry: 3 teams cannot share a symmetric graph evenly"]);
}

#[test]
fn a_graph_that_does_not_fit_names_a_size_at_which_it_does() {
    let nodes = ("main.graph.generated.nodes", json!(2000));
    let problem = &problems_with(std::slice::from_ref(&nodes))[0];
    let size: Vec<u32> =
        problem.rsplit_once("level ").unwrap().1.split(" by ").map(|side| side.parse().unwrap()).collect();
    assert_eq!(problems_with(&[nodes, ("main.size", json!(size))]), [""; 0]);
}

#[test]
fn mistakes_in_a_hand_laid_graph_are_problems() {
    for (path, value, problem) in [
        (
            "duel.nodes.1.roads",
            json!([]),
            "nodes.2: the graph is split into 2 parts: no road leads from node 2 to node 1",
        ),
        ("duel.nodes.2.building", Value::Null, "teams.blue: this team has no capital; give it a node"),
        ("duel.nodes.17.roads", json!([70]), "nodes.17.roads.0: there is no node 70"),
        ("duel.nodes.17.roads", json!([17]), "nodes.17: a road from a node to itself is not used"),
        ("duel.nodes.17.at", json!([5, 60]), "nodes.17: this is outside the level"),
    ] {
        let problems = problems_with(&[(path, value)]);
        assert!(problems.len() == 1 && problems[0].starts_with(&format!("levels.duel.{problem}")), "{problems:?}");
    }
    let excused = [("duel.nodes.2.building", Value::Null), ("duel.graph.without_capital", json!(["blue"]))];
    assert_eq!(problems_with(&excused), [""; 0]);
    for name in ["0", "07", "home"] {
        let error = with(&[]).set(&format!("levels.duel.nodes.{name}").into(), json!({})).unwrap_err();
        assert!(error.0.contains("use a number from 1"), "{error}");
    }
}
