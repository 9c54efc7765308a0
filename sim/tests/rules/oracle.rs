//! Plays crforge's scripted scenarios on its imported cards, and compares the results with its own.
//!
//! `SANDTABLE_CORPUS` names the folder that holds them. With `--nocapture`, each miss is printed.

use std::{collections::BTreeSet, path::PathBuf};

use sandtable_content::{Id, Source, import::import_as_project};
use sandtable_sim::{Action, Command, Event, UnitState};
use serde_json::Value;

use crate::scenario::Game;

const HEIGHT: f32 = 32.0;

fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SANDTABLE_CORPUS").expect("SANDTABLE_CORPUS is set")).join("crforge").join(path)
}

pub fn imported_cards() -> Source {
    import_as_project(&corpus("cards")).unwrap().1
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// One scenario as it went here.
struct Run<'a> {
    scenario: &'a Value,
    game: Game,
}

impl<'a> Run<'a> {
    fn play(source: &Source, scenario: &'a Value) -> Self {
        let mut game = Game::of_level(source.clone(), if scenario["towers"] == true { "main" } else { "field" }, 1);
        ["blue", "red"].into_iter().for_each(|team| game.playtest.command(Command::by(team, Action::Bot(false))));
        let mut run = Self { scenario, game };
        let last_play = list(&scenario["plays"]).iter().map(|play| number(&play["tick"]) as u32).max().unwrap();
        let mut empty_for = 0;
        for tick in 0..number(&scenario["max_ticks"]) as u32 {
            for play in list(&scenario["plays"]).iter().filter(|play| play["tick"] == tick) {
                run.game.play_free(
                    play["side"].as_str().unwrap(),
                    play["card"].as_str().unwrap(),
                    [number(&play["x"]), HEIGHT - number(&play["y"])],
                );
            }
            run.game.run(1);
            let is_empty = |team| run.survivors(team).is_empty();
            let is_over = tick >= last_play + 20
                && (scenario["stop"] != "fixed" && is_empty("blue")
                    || scenario["stop"] == "one_side_empty" && is_empty("red"));
            empty_for = if is_over { empty_for + 1 } else { 0 };
            if empty_for == 20 {
                break;
            }
        }
        run
    }

    fn is_tower(&self, unit: &UnitState) -> bool {
        matches!(self.game.playtest.rules().units.id(unit.kind).as_str(), "king_tower" | "side_tower")
    }

    fn standing(&self, team: &str) -> impl Iterator<Item = UnitState> {
        let (units, team) = (self.game.playtest.world().units(), self.game.playtest.rules().teams.key(team));
        (0..units.len()).map(|row| units.state(row)).filter(move |unit| Some(unit.team) == team)
    }

    fn survivors(&self, team: &str) -> Vec<UnitState> {
        self.standing(team).filter(|unit| !self.is_tower(unit)).collect()
    }

    /// Each card's own units: those that appear within two seconds of its first.
    fn first_units(&self) -> Vec<&'a Value> {
        let is_early = |unit: &&Value| {
            let plays = list(&self.scenario["plays"]).iter().filter(|play| play["side"] == unit["side"]);
            plays.map(|play| number(&unit["appear"]) - number(&play["tick"])).any(|age| (0.0..40.0).contains(&age))
        };
        list(&self.scenario["expected"]["units"]).iter().filter(is_early).collect()
    }

    /// The first of `expected` that did not appear on its tick, at its place and with its HP.
    fn wrong_appearance(&self, expected: &[&Value]) -> Option<String> {
        let rules = self.game.playtest.rules();
        let mut spawns: Vec<(u32, &UnitState)> = self
            .game
            .log
            .iter()
            .filter_map(|(tick, event)| matches!(event, Event::Spawn(_)).then(|| Some((*tick, event.unit()?)))?)
            .collect();
        expected.iter().find_map(|unit| {
            let is_of_kind = |ours: &UnitState| {
                *rules.units.id(ours.kind) == Id::from_name(unit["unit"].as_str().unwrap())
                    && unit["side"] == rules.teams.id(ours.team).as_str()
            };
            let is_same = |(tick, ours): &(u32, &UnitState)| {
                let place = glam::Vec2::new(number(&unit["x"]), HEIGHT - number(&unit["y"]));
                is_of_kind(ours)
                    && (*tick as f32 - number(&unit["appear"])).abs() <= 1.0
                    && (ours.at - place).abs().max_element() <= 0.02
                    && ours.health == number(&unit["hp"])
            };
            let Some(index) = spawns.iter().position(is_same) else {
                let nearest = spawns
                    .iter()
                    .find(|(_, ours)| is_of_kind(ours))
                    .map(|(tick, ours)| (tick, ours.at.x, HEIGHT - ours.at.y, ours.health));
                return Some(format!(
                    "{} at tick {}, {}, {} with {} HP; ours {nearest:?}",
                    unit["unit"], unit["appear"], unit["x"], unit["y"], unit["hp"]
                ));
            };
            spawns.remove(index);
            None
        })
    }

    fn wrong_winner(&self) -> Option<String> {
        let ours = match ["blue", "red"].map(|team| self.survivors(team).is_empty()) {
            [false, true] => "blue",
            [true, false] => "red",
            [true, true] => "draw",
            [false, false] => "nobody yet",
        };
        let theirs = &self.scenario["expected"]["summary"]["winner"];
        (theirs != ours).then(|| format!("{theirs} should win, but {ours} did"))
    }

    /// Within a tenth of what the survivors, or the tower, started with.
    fn wrong_health(&self) -> Option<String> {
        let summary = &self.scenario["expected"]["summary"];
        let compared = match summary["winner"].as_str() {
            Some(winner) => {
                let started = self
                    .first_units()
                    .iter()
                    .filter(|unit| unit["side"] == winner)
                    .map(|unit| number(&unit["hp"]))
                    .sum::<f32>();
                let left =
                    if winner == "draw" { 0.0 } else { self.survivors(winner).iter().map(|unit| unit.health).sum() };
                vec![(left, number(&summary["winner_hp"]), started)]
            }
            None => {
                let tower = |x: f32| self.standing("red").find(|unit| unit.at.x == x).map_or(0.0, |unit| unit.health);
                vec![
                    (tower(3.5), number(&summary["side_tower_hp"]), 3052.0),
                    (tower(9.0), number(&summary["king_hp"]), 4824.0),
                ]
            }
        };
        compared
            .into_iter()
            .find(|(ours, theirs, started)| (ours - theirs).abs() > started / 10.0)
            .map(|(ours, theirs, started)| format!("{theirs} of {started} HP should be left, but {ours} is"))
    }

    fn wrong_tower_damage(&self) -> Option<String> {
        let theirs: f32 = list(&self.scenario["expected"]["towers"])
            .iter()
            .map(|tower| number(&tower["hp"]) - tower["hp_end"].as_f64().unwrap_or(0.0) as f32)
            .sum();
        let left: f32 = ["blue", "red"]
            .into_iter()
            .flat_map(|team| self.standing(team))
            .filter(|unit| self.is_tower(unit))
            .map(|unit| unit.health)
            .sum();
        let ours = 2.0 * (4824.0 + 2.0 * 3052.0) - left;
        ((ours - theirs).abs() > theirs / 10.0).then(|| format!("the towers should lose {theirs} HP, but lost {ours}"))
    }
}

/// The share of the runs in which `miss` finds nothing.
fn share_that_match<'a>(
    what: &str,
    runs: impl Iterator<Item = &'a Run<'a>>,
    miss: impl Fn(&Run<'a>) -> Option<String>,
) -> f32 {
    let results: Vec<bool> =
        runs.map(|run| miss(run).inspect(|miss| println!("  {}: {miss}", run.scenario["id"])).is_none()).collect();
    let matches = results.iter().filter(|&&is_match| is_match).count();
    println!("{what}: {matches} of {}", results.len());
    matches as f32 / results.len() as f32
}

#[test]
#[ignore = "needs the corpus"]
fn imported_cards_play_as_they_do_in_crforge() {
    let (source, file): (_, Value) =
        (imported_cards(), serde_json::from_slice(&std::fs::read(corpus("duels.json")).unwrap()).unwrap());
    let is_graded =
        |scenario: &&Value| scenario["sensitivity"]["grade"] == "tight" && list(&scenario["quirks"]).is_empty();
    let runs: Vec<Run> =
        list(&file["scenarios"]).iter().filter(is_graded).map(|scenario| Run::play(&source, scenario)).collect();
    let of_kinds =
        |kinds: &'static [&str]| runs.iter().filter(|run| kinds.iter().any(|kind| run.scenario["kind"] == *kind));
    assert!(runs.iter().all(|run| run.game.events("refused").is_empty()), "crforge takes every one of these plays");

    let shares = [
        share_that_match("a card's units appear", runs.iter(), |run| run.wrong_appearance(&run.first_units())),
        share_that_match("the same side wins", of_kinds(&["duel"]), Run::wrong_winner),
        share_that_match("the health left", of_kinds(&["duel", "push"]), Run::wrong_health),
        share_that_match("damage to towers", of_kinds(&["solo"]), Run::wrong_tower_damage),
        share_that_match("every unit, children too, appears", runs.iter(), |run| {
            run.wrong_appearance(&Vec::from_iter(list(&run.scenario["expected"]["units"])))
        }),
    ];
    assert!(shares.iter().zip([0.95, 0.95, 0.8, 0.8, 0.8]).all(|(share, least)| *share >= least), "{shares:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn nearly_every_base_card_imports_with_nothing_lost() {
    let (imported, source) = import_as_project(&corpus("cards")).unwrap();
    let with_losses: BTreeSet<&str> = imported.not_kept.iter().filter_map(|loss| loss.split('`').nth(1)).collect();
    assert_eq!(source.ids(sandtable_content::Kind::Card).count(), 130);
    assert!(with_losses.len() <= 10, "{:#?}", imported.not_kept);
    assert_eq!(sandtable_content::Resolved::new(&source).problems(), []);
}
