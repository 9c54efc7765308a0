//! What a team sees.

use std::collections::BTreeMap;

use proptest::prelude::*;
use sandtable_content::defs::NodeId;
use sandtable_sim::graph::{Batch, View};
use serde_json::json;

use super::{generated, line};
use crate::{scenario::Game, seeded};

fn long_road() -> crate::scenario::Scenario {
    line(&["red 50", "neutral 25 factory", "blue 50", "blue 50", "blue 50", "blue 50 capital"])
}

#[test]
fn a_team_sees_all_at_one_hop_the_structure_up_to_four_and_nothing_beyond() {
    let view = serde_json::to_value(long_road().start().view_of("red")).unwrap();
    let expected = json!([
        {"id": 1, "x": 1.0, "y": 1.0, "owner": "red", "troops": {"red": 50}, "building": null},
        {"id": 2, "x": 2.0, "y": 1.0, "owner": "neutral", "troops": {"neutral": 25}, "building": "factory"},
        {"id": 3, "x": 3.0, "y": 1.0},
        {"id": 4, "x": 4.0, "y": 1.0},
        {"id": 5, "x": 5.0, "y": 1.0},
    ]);
    assert_eq!(
        [&view["nodes"], &view["roads"], &view["capitals"]],
        [&expected, &json!([[1, 2], [2, 3], [3, 4], [4, 5]]), &json!([])]
    );
    let open = long_road().level("graph.fog.enabled", json!(false)).start();
    assert_eq!(open.view_of("red"), open.everything());
}

#[test]
fn an_army_is_seen_once_its_road_touches_a_node_in_full_sight() {
    let mut game = long_road().start();
    assert_eq!(game.send("blue", 4, 2, 10.0).run(39).view_of("red").armies, []);
    assert_eq!(game.run(1).view_of("red").armies[0].troops, 10.0);
}

#[test]
fn the_units_of_others_are_seen_only_near_a_node_in_full_sight_or_near_ones_own() {
    let mut game = long_road().start();
    let seen = [
        game.spawn("blue", "dummy", [14.5, 5.0]),
        game.spawn("red", "dummy", [60.0, 5.0]),
        game.spawn("blue", "dummy", [57.0, 8.5]),
    ];
    game.spawn("blue", "dummy", [64.0, 9.0]);
    game.spawn("blue", "dummy", [16.0, 5.0]);
    assert_eq!(game.run(1).view_of("red").units.iter().map(|unit| unit.id).collect::<Vec<_>>(), seen);
}

/// By relaxing every road over and over, which is not how the simulation does it.
fn hops_from_holdings(all: &View, team: &str) -> BTreeMap<NodeId, u32> {
    let is_held = |id| all.holding(id).unwrap().owner.as_deref() == Some(team);
    let mut hops: BTreeMap<_, _> =
        all.nodes.iter().map(|node| (node.id, if is_held(node.id) { 0 } else { 99 })).collect();
    for [a, b] in all.roads.iter().cycle().take(all.roads.len() * 6).flat_map(|&[a, b]| [[a, b], [b, a]]) {
        hops.insert(a, hops[&a].min(hops[&b] + 1));
    }
    hops
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_view_holds_everything_within_its_fog_and_nothing_beyond(seed in 1..999u32, full in 0..3u32, structure in 2..5u32) {
        let mut source = generated(json!({"seed": seed, "nodes": 80}));
        source.set(&"levels.main.graph.fog".into(), json!({"full_sight": full, "structure_sight": structure})).unwrap();
        let mut game = Game::new(source, seed.into());
        for team in ["red", "blue", "green", "yellow"].repeat(6) {
            let (all, view) = (game.run(170).everything(), game.view_of(team));
            let hops = hops_from_holdings(&all, team);
            let (is_full, is_known) = (|id: &NodeId| hops[id] <= full, |id: &NodeId| hops[id] <= structure);

            let mut expected = all.clone();
            expected.nodes.retain(|node| is_known(&node.id));
            expected.nodes.iter_mut().filter(|node| !is_full(&node.id)).for_each(|node| node.holding = None);
            expected.roads.retain(|ends| ends.iter().all(is_known));
            expected.capitals.retain(|(node, _)| is_full(node));
            expected.armies.retain(|army| [army.from, army.to].iter().any(is_full) && [army.from, army.to].iter().all(is_known));
            for army in &mut expected.armies {
                army.path = army.path.iter().copied().take_while(is_known).collect();
                army.destination = army.destination.filter(is_known);
            }
            prop_assert_eq!(view, expected);
        }
    }
}

#[test]
fn batches_of_updates_rebuild_a_view_exactly_by_way_of_json() {
    let mut game = Game::new(generated(json!({"nodes": 24})), 1);
    let (mut sent, mut rebuilt, mut lost_from_sight) = (View::default(), View::default(), 0);
    while game.playtest.world().outcome().is_none() {
        let view = game.run(if sent.tick.0 < 600 { 1 } else { 20 }).view_of("green");
        let batch: Batch = serde_json::from_str(&serde_json::to_string(&sent.updates_to(&view)).unwrap()).unwrap();
        rebuilt.apply(&batch);
        assert_eq!(rebuilt, view);
        lost_from_sight += batch.armies.gone.len();
        sent = view;
    }
    assert!(lost_from_sight > 0);
    assert_eq!(sent.updates_to(&sent), Batch { tick: sent.tick, ..Batch::default() });
    assert_eq!(serde_json::from_str::<View>(&serde_json::to_string(&sent).unwrap()).unwrap(), sent);
}
