//! The Waves panel, on a project of its own so that the templates are free to change.

use egui::Key;

use crate::{binary::Shell, driver::Driver};

const LEVEL: &str = r#"(
    size: (12, 6),
    teams: {"blue": (person: true, resources: ["gold"]), "red": ()},
    spawnpoints: {"a": (at: (0.5, 0.5), tags: ["north"]), "b": (at: (0.5, 5.5), tags: ["south"])},
    wave_plan: (team: "red", waves: [(wave: "raid"), (wave: "boss", first: 3, period: 0)], reward: (resource: "gold")),
)"#;

fn open(shell: &Shell) -> Driver {
    for folder in ["levels", "units", "waves", "resources"] {
        std::fs::create_dir_all(shell.path("game").join(folder)).unwrap();
    }
    for (file, text) in [
        ("project", "(format: 1)"),
        ("levels/main", LEVEL),
        ("resources/gold", "(start: 100)"),
        ("units/imp", r#"(health: 30, shield: 10, on_death: [grant(resource: "gold", amount: 2, to: enemies)])"#),
        ("units/ogre", "(health: 500)"),
        ("waves/raid", r#"(units: [(unit: "imp")], spawn_tags: ["north"])"#),
        ("waves/boss", r#"(units: [(unit: "ogre")], amount_factor: 0.2, spawn_tags: ["south"], children: ["raid"])"#),
    ] {
        shell.write(&format!("game/{file}.ron"), text);
    }
    let mut editor = Driver::open(shell.path("game").to_str().unwrap());
    editor.click("Waves panel");
    editor
}

#[test]
fn the_table_and_the_plot_follow_each_keystroke_and_typing_is_one_step_to_undo() {
    let mut editor = open(&Shell::new());
    // One ogre and six imps of 40 HP, which pay 2 each on top of the reward of 60.
    let rows = editor.texts(" | ");
    assert_eq!(rows[0], "Wave 1 | 0:10 | Raid | 5 | – | 200 | 60");
    assert_eq!(rows[2], "Wave 3 | 1:10 | Boss + Raid | 7 | – | 740 | 72");
    assert!(editor.shows("Threat: Units up to 9, Total HP up to 740, Income up to 113"));
    assert_eq!(editor.unnamed_controls(), 0);

    editor.type_into("Main › Wave plan › Base amount", "2");
    assert!(editor.shows("Wave 1 | 0:10 | Raid | 2 | – | 80 | 54") && editor.shows("Units up to 3,"));
    editor.type_text("0");
    assert!(editor.shows("Wave 1 | 0:10 | Raid | 20 | – | 800 | 90") && editor.shows("Units up to 38,"));
    editor.press(Key::Enter);
    assert_eq!(editor.history().len(), 1);
    editor.press_ctrl(Key::Z);
    assert_eq!(editor.texts(" | "), rows);
}

#[test]
fn waves_are_moved_lengthened_taken_out_and_added_in_the_table() {
    let mut editor = open(&Shell::new());
    editor.set("Main › Wave plan › Waves › 2 › First", "2");
    editor.set("Boss › Length factor", "2");
    assert!(editor.shows("Wave 2 | 0:40 | Boss + Raid") && editor.shows("Wave 3 | 1:40 | Raid"));
    editor.click("Take Raid out of the plan");
    assert!(editor.shows("Wave 1 | 0:10 | Nothing | 0 | – | 0 | 50"));
    editor.choose("Add a wave", "Add Raid to the plan");
    assert!(editor.shows("Wave 1 | 0:10 | Nothing") && editor.shows("Wave 3 | 1:40 | Raid"));
}

#[test]
fn pointing_at_the_timeline_lists_the_units_and_spawnpoints_of_that_wave() {
    let mut editor = open(&Shell::new());
    let name = editor.texts("Threat: ").remove(0);
    let plot = editor.control(&name);
    editor.harness.hover_at(plot.lerp_inside(egui::vec2(0.33, 0.5)));
    editor.wait_until("the wave is explained", |editor| editor.shows("Wave 3: Boss"));
    for line in ["1 × Ogre", "Enter at south (0.5, 5.5)", "6 × Imp", "Enter at north (0.5, 0.5)"] {
        assert!(editor.shows(line), "{line}");
    }
}

#[test]
fn a_playtest_from_a_later_wave_has_the_money_earned_and_replays_to_the_same_hash() {
    let shell = Shell::new();
    let mut editor = open(&shell);
    editor.click("Play from wave 3");
    editor.wait_until("a tick is played", |editor| editor.playtest().1.tick().0 > 0);
    editor.step(1);
    let (rules, world) = editor.playtest();
    // Waves 1 and 2 pay 50 and 55, and their ten imps 2 each.
    assert_eq!((world.wave(), world.team(rules.teams.key("blue").unwrap()).stocks[0].whole()), (2, 225.0));
    let hash = format!("{:016x}", world.hash());

    editor.will_pick(shell.path("playtest.jsonl"));
    editor.choose("Play menu", "Export the playtest's commands…");
    assert!(shell.read("playtest.jsonl").contains(r#"{"tick":0,"skip_to_wave":3}"#));
    assert_eq!(shell.json("run game --script playtest.jsonl --json")["hash"], hash);
}

#[test]
fn an_endless_plan_of_millions_of_units_is_listed_in_part() {
    let mut editor = open(&Shell::new());
    editor.set("Main › Wave plan › Last wave", "0");
    editor.set("Main › Wave plan › Base amount", "100000");
    editor.set("Raid › Amount factor", "1000");
    // Wave 50 has 5.9 times the units of wave 1, and wave 100 has 10.9 times.
    assert!(editor.shows("Units up to 590M,"));
    let row = editor.texts("Wave 1 | ").remove(0);
    let over_rows = editor.control(&row).center();
    editor.turn_wheel(over_rows, -200.0);
    editor.click("List more waves");
    assert!(editor.shows("Units up to 1.09B,"));
}

#[test]
fn levels_show_once_a_growth_makes_them_count() {
    let mut editor = open(&Shell::new());
    editor.create("growth", "Steady");
    editor.click("Main (level)");
    editor.choose("Growth", "Steady");
    // A new growth has 1.2 at level 3.
    assert!(editor.shows("Wave 5 | 2:10 | Raid | 7 | 3 | 336 | 84"), "{:?}", editor.texts(" | "));
}

#[test]
fn a_blank_level_gets_its_plan_from_the_panel_which_then_says_what_is_missing() {
    let mut editor = Driver::open("example:blank");
    editor.create("unit", "Imp");
    editor.click("Waves panel");
    editor.choose("Add a wave", "A new wave…");
    editor.type_text("Raid");
    editor.press(Key::Enter);
    assert!(editor.shows("Wave 1 | 0:10 | Raid | 0 |") && editor.shows("place a spawnpoint"));
    editor.click("Add a reward");
    assert_eq!(editor.get("levels.main.wave_plan.reward.amount"), 50);
}
