//! Going back in a match, playing it again another way, and what is counted along the way.

use glam::Vec2;
use proptest::prelude::*;
use sandtable_content::{Source, template};
use sandtable_sim::{
    Action, Author, Command, Playtest, Script, Steering, Ticks,
    history::{Ending, HeatKind, Mark, Record, Series, Spread, Timeline},
};
use serde_json::json;

use crate::{assert_near, scenario::Scenario, seeded};

const LENGTH: u32 = 1500;

fn played(start: &Playtest, commands: Vec<(Ticks, Command)>, ticks: u32, budget: usize) -> (Timeline, Record) {
    let (mut timeline, mut record) = (Timeline::new(start, commands, budget), Record::new(start));
    while timeline.length().0 < ticks && !timeline.has_ended() {
        timeline.advance();
        record.observe(timeline.head());
    }
    (timeline, record)
}

/// Without any timeline.
fn played_straight(source: Source, seed: u64, commands: &[(Ticks, Command)], ticks: u32) -> Playtest {
    let mut playtest = Playtest::new(source, None, seed).unwrap();
    for tick in 0..ticks {
        commands.iter().filter(|(at, _)| at.0 == tick).for_each(|(_, command)| playtest.command(command.clone()));
        playtest.step();
    }
    playtest
}

/// A tick, a sort of command, and a place as a share of the map.
type Moves = Vec<(u32, usize, [f32; 2])>;

fn moves() -> impl Strategy<Value = Moves> {
    prop::collection::vec((0..LENGTH, 0..1000usize, prop::array::uniform2(0.0..1.0f32)), 0..12)
}

/// What a person might do in any level.
fn commands(start: &Playtest, moves: &Moves) -> Vec<(Ticks, Command)> {
    let rules = start.rules();
    let team = rules.project.levels[&rules.level].home_team().unwrap();
    let [units, cards] = [rules.project.units.keys().collect::<Vec<_>>(), rules.project.cards.keys().collect()];
    let command = |&(tick, sort, share): &(u32, usize, [f32; 2])| {
        let at = rules.terrain.size() * Vec2::from(share);
        let action =
            match (sort % 4, units.get(sort / 4 % units.len().max(1)), cards.get(sort / 4 % cards.len().max(1))) {
                (0, Some(unit), _) => Action::Spawn { unit: unit.to_string(), at, count: 30, spacing: 0.5 },
                (1, _, Some(card)) => Action::Play { card: card.to_string(), at, free: true },
                (2, Some(unit), _) => Action::Tune { path: format!("units.{unit}.radius").into(), value: json!(0.3) },
                _ => Action::Move(Steering::To(at)),
            };
        (Ticks(tick), Command::by(team, action))
    };
    let mut commands: Vec<_> = moves.iter().map(command).collect();
    commands.sort_by_key(|(tick, _)| *tick);
    commands
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn seeking_to_a_tick_of_any_template_gives_the_same_match_as_playing_to_it(
        seed: u64, moves in moves(), ticks in prop::array::uniform3(0..=LENGTH),
    ) {
        for name in sandtable_assets::template_names() {
            let start = Playtest::new(template(name).unwrap(), None, seed).unwrap();
            let commands = commands(&start, &moves);
            let (timeline, _) = played(&start, commands.clone(), LENGTH, usize::MAX);
            let mut last = None;
            for tick in ticks {
                let expected = played_straight(template(name).unwrap(), seed, &commands, tick).world().hash();
                prop_assert_eq!(last.insert(timeline.seek(Ticks(tick), None)).world().hash(), expected, "{}", name);
                let mut branch = timeline.rewound(Ticks(tick));
                (tick..LENGTH).for_each(|_| branch.advance());
                prop_assert!(branch.replay().to_text() == timeline.replay().to_text(), "{}", name);
            }
            let onward = timeline.seek(Ticks(LENGTH), last);
            prop_assert_eq!(onward.world().hash(), timeline.head().world().hash());
        }
    }

    #[test]
    fn a_what_if_on_any_template_is_a_fresh_run_of_the_changed_project(seed: u64, moves in moves(), separation in 0.1..0.9) {
        for name in sandtable_assets::template_names() {
            let mut source = template(name).unwrap();
            let start = Playtest::new(source.clone(), None, seed).unwrap();
            let mut commands = commands(&start, &moves);
            let (timeline, _) = played(&start, commands.clone(), LENGTH, usize::MAX);

            source.set(&"levels.main.collisions.separation".into(), separation).unwrap();
            let recipe = timeline.recipe().with_start(Playtest::new(source.clone(), None, seed).unwrap());
            let (what_if, _) = played(&recipe.start, recipe.commands, LENGTH, usize::MAX);

            commands.retain(|(_, command)| !matches!(command.action, Action::Tune { .. }));
            let fresh = played_straight(source, seed, &commands, LENGTH);
            prop_assert_eq!(what_if.head().world().hash(), fresh.world().hash(), "{}", name);
            prop_assert!(what_if.replay().verify(LENGTH, |_| ()).is_ok(), "{}", name);
        }
    }

    #[test]
    fn a_curve_keeps_its_lowest_and_highest_value_at_any_width_and_after_any_cut(
        values in prop::collection::vec(-1e3..1e3f32, 1..5000), kept in 1..5000usize, columns in 1..300usize,
    ) {
        let mut series = Series::starting_at(Ticks(7));
        values.iter().for_each(|&value| series.push(value * 9.0));
        series.truncate(Ticks(7));
        values.iter().chain(&[9e9; 40]).for_each(|&value| series.push(value));
        let kept = &values[..kept.min(values.len())];
        series.truncate(Ticks(7 + kept.len() as u32));
        let drawn: Vec<f32> = series.points(0.0..=1e9, columns).iter().map(|point| point[1] as f32).collect();
        let extremes = |values: &[f32]| [f32::min, f32::max].map(|pick| values.iter().copied().reduce(pick));
        prop_assert_eq!(extremes(&drawn), extremes(kept));
    }
}

#[test]
fn a_peak_of_one_tick_shows_in_a_plot_of_a_million() {
    let mut series = Series::starting_at(Ticks(0));
    (0..1_000_000).for_each(|tick| series.push(if tick == 654_321 { 99.0 } else { 1.0 }));
    let points = series.points(0.0..=1e6, 300);
    assert!(points.len() < 700);
    assert_near(points.iter().find(|point| point[1] == 99.0).expect("the peak is drawn")[0], 654_321.0, 1e6 / 150.0);
}

#[test]
fn keyframes_are_thinned_to_fit_their_budget_and_every_tick_can_still_be_reached() {
    let start = Playtest::new(template("tower-defense").unwrap(), None, 1).unwrap();
    let [(roomy, _), (tight, _)] = [usize::MAX, 500_000].map(|budget| played(&start, Vec::new(), 8000, budget));
    assert!(roomy.bytes() > 600_000 && tight.bytes() <= 500_000, "{} and {}", roomy.bytes(), tight.bytes());
    assert_eq!(tight.seek(Ticks(6789), None).world().hash(), roomy.seek(Ticks(6789), None).world().hash());
}

#[test]
fn the_nodes_of_a_large_graph_count_toward_the_budget_and_bring_keyframes_closer_together() {
    let mut source = template("conquest").unwrap();
    source.set(&"levels.main.graph.generated.nodes".into(), 4000).unwrap();
    let size = sandtable_content::graph::size_for(&sandtable_content::Resolved::new(&source).project().levels["main"]);
    source.set(&"levels.main.size".into(), json!(size)).unwrap();
    let start = Playtest::new(source, None, 1).unwrap();
    let [(first, _), (later, _)] = [0, 300].map(|ticks| played(&start, Vec::new(), ticks, usize::MAX));
    // A node has at least an owner, a building, an output and troops: 24 bytes.
    assert!(later.bytes() - first.bytes() > 4 * 4000 * 24, "{} and {}", first.bytes(), later.bytes());
}

/// Blue's gunner does 30 damage a second to a red walker of 100 HP, which comes in at tick 40 and goes a tile a second.
fn duel() -> (Scenario, Vec<(Ticks, Command)>) {
    let scenario = Scenario::from_map(&["...........E"])
        .with("units/gunner", "(weapons: [(range: 20, effects: [damage(amount: 30)])])")
        .with("units/walker", "(movement: (speed: 1))")
        .with("cards/zap", r#"(cost: 5, resource: "elixir", effects: [area(effects: [damage(amount: 5)])])"#)
        .level("deployment.delay", json!(0))
        .level("teams.blue.deck", json!(["zap"]))
        .level("units.a", json!({"unit": "gunner", "team": "blue", "at": [9.5, 0.5]}))
        .level("end_conditions", json!([{"team": "red", "when": {"units_gone": {}}, "result": "loses"}]));
    let script = r#"{"tick": 40, "team": "red", "spawn": {"unit": "walker", "at": [0.25, 0.5]}}
        {"tick": 50, "team": "blue", "play": {"card": "zap", "at": [0.5, 0.5]}}"#;
    (scenario, Script::parse(script).unwrap().commands)
}

#[test]
fn each_kind_is_credited_with_its_damage_and_kills_and_the_map_with_where_they_fell() {
    let (scenario, commands) = duel();
    let (timeline, record) = played(&scenario.start().playtest, commands, 999, usize::MAX);
    let rules = timeline.head().rules();
    let tally = |author| *timeline.totals().tallies().find(|(_, known, _)| *known == author).unwrap().2;
    let [gunner, walker] = ["gunner", "walker"].map(|id| tally(Author::Unit(rules.units.key(id).unwrap())));
    let zap = tally(Author::Card(rules.cards.key("zap").unwrap()));
    // Three blows of 30 and the zap leave 5 for the fourth, in tick 100.
    assert_eq!([gunner.damage_dealt, zap.damage_dealt, walker.damage_taken], [95.0, 5.0, 100.0]);
    assert_eq!([gunner.kills, zap.kills, zap.count, walker.count, walker.deaths], [1, 0, 1, 1, 1]);
    assert_near(walker.seconds_alive, 3.0, 0.2);
    let heat = |kind| [0.5, 1.5, 2.5, 3.5, 4.5].map(|x| timeline.totals().heat.at(kind, Vec2::new(x, 0.5)));
    assert_eq!(
        [heat(HeatKind::Damage), heat(HeatKind::Deaths)],
        [[35.0, 30.0, 30.0, 5.0, 0.0], [0.0, 0.0, 0.0, 1.0, 0.0]]
    );
    assert_near(heat(HeatKind::Traffic)[1], 1.0, 1e-6);
    assert_eq!([record.marks(Mark::Play), record.marks(Mark::Death)], [[Ticks(50)], [Ticks(100)]]);
}

#[test]
fn two_runs_are_told_apart_by_their_first_difference_and_the_commands_that_no_longer_work() {
    let (scenario, commands) = duel();
    let run = |scenario: Scenario| played(&scenario.start().playtest, commands.clone(), 999, usize::MAX);
    let (old, dearer) = (run(scenario), run(duel().0.with("cards/zap", r#"(cost: 9, resource: "elixir")"#)));
    assert_eq!(dearer.1.first_difference_from(&old.1), Some(Ticks(51)));
    assert_eq!([dearer.0.commands_lost_since(&old.0), old.0.commands_lost_since(&dearer.0)], [1, 0]);
    assert_eq!(run(duel().0.with("units/unused", "()")).1.first_difference_from(&old.1), None);
}

#[test]
fn a_branch_forgets_what_was_done_later_but_keeps_what_was_tuned() {
    let (scenario, mut commands) = duel();
    commands.push((Ticks(70), Command::tune("units.walker.health".into(), json!(200))));
    let (timeline, record) = played(&scenario.start().playtest, commands, 90, usize::MAX);
    let mut branch = timeline.rewound(Ticks(45));
    let mut record = record.until(branch.head());
    branch.forget_commands_from(Ticks(45));
    for _ in 45..55 {
        branch.advance();
        record.observe(branch.head());
    }
    assert_eq!(
        [45, 46, 55, 56].map(|tick| record.curve("hp.red").unwrap().at(Ticks(tick))),
        [Some(70.0), Some(140.0), Some(140.0), None]
    );
    assert!(record.marks(Mark::Play).is_empty());
}

#[test]
fn a_band_holds_four_seeds_in_five() {
    let start = Playtest::new(template("arena").unwrap(), None, 100).unwrap();
    let recipe = played(&start, Vec::new(), 1600, usize::MAX).0.recipe();
    let mut spread = Spread::new(&recipe);
    (0..10).for_each(|_| spread.add_seed(&recipe, || true).unwrap());
    assert!(spread.add_seed(&recipe, || false).is_none());

    let health =
        |seed| played(&start.restarted(seed), Vec::new(), 1600, 0).1.curve("hp.red").unwrap().at(Ticks(1600)).unwrap();
    let mut expected: Vec<f32> = (101..=110).map(health).collect();
    expected.sort_by(f32::total_cmp);
    assert_eq!(spread.band("hp.red").last(), Some((Ticks(1600), [expected[1], expected[8]])));
    assert_eq!(spread.endings.into_iter().collect::<Vec<_>>(), [(Ending::Unfinished, 10)]);
}
