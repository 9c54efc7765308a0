//! Decks, the hand and regions, through the real editor.

use egui::Key;
use serde_json::json;

use crate::{binary::Shell, driver::Driver};

fn elixir(editor: &Driver) -> f64 {
    let (rules, world) = editor.playtest();
    world.team(rules.teams.key("blue").unwrap()).stock(rules.resources.key("elixir").unwrap()).unwrap().held
}

fn hand(editor: &Driver) -> Vec<String> {
    let controls = editor.texts("Play ").into_iter().filter(|text| text != "Play menu");
    controls.filter_map(|text| Some(text.strip_prefix("Play ")?.to_owned())).collect()
}

fn brightness(editor: &mut Driver, place: [f32; 2]) -> u32 {
    editor.color_at(place)[..3].iter().map(|&channel| u32::from(channel)).sum()
}

/// The arena, paused after its first tick.
fn dealt() -> Driver {
    let mut editor = Driver::open("example:arena");
    editor.step(1);
    editor.settle();
    editor
}

#[test]
fn a_deck_is_edited_by_clicking_cards_and_the_edits_are_undone_and_saved() {
    let shell = Shell::with_game("arena");
    let mut editor = Driver::open(shell.path("game").to_str().unwrap());
    let start = editor.files();
    editor.click("Deck panel");
    assert!(editor.shows("8 cards, costing 3.4 on average"));
    editor.choose("Team whose deck to edit", "Red");
    editor.click("Take out Ogre");
    editor.set("Find a card", "war");
    assert_eq!(editor.texts("Put in"), ["Put in Warlord"]);
    editor.click("Put in Warlord");
    assert!(editor.shows("8 cards, costing 3.6 on average"));
    assert_eq!(editor.history(), ["Take Ogre out of the deck", "Put Warlord in the deck"]);
    assert_eq!(editor.unnamed_controls(), 0);

    (0..2).for_each(|_| editor.press_ctrl(Key::Z));
    assert!(editor.files() == start);
    (0..2).for_each(|_| editor.press_ctrl(Key::Y));
    editor.press_ctrl(Key::S);
    assert_eq!(
        shell.json("get game levels.main.teams.red.deck"),
        json!(["shieldbearer", "slingers", "imp_pack", "moths", "sapper", "hive", "fireball", "warlord"])
    );
    assert_eq!(shell.json("get game levels.main.teams.blue.deck.2"), "ogre");
}

#[test]
fn a_dragged_card_is_paid_for_replaced_by_the_next_and_lands_a_second_later() {
    let mut editor = dealt();
    assert_eq!(hand(&editor), ["Shieldbearer", "Fireball", "Slingers", "Ogre"]);
    assert!(editor.shows("Elixir 5") && editor.shows("Red: Crowns 0") && editor.shows("Imp pack"));
    editor.play_card("Slingers", [8.0, 17.0]);
    editor.step(1);
    assert_eq!(hand(&editor), ["Shieldbearer", "Fireball", "Imp pack", "Ogre"]);
    assert!(editor.shows("Elixir 2"));

    editor.step(18);
    assert!(editor.places_of("blue", "slinger").is_empty());
    editor.step(4);
    assert_eq!(editor.places_of("blue", "slinger"), [[7.4, 17.0], [8.6, 17.0]]);
}

#[test]
fn a_refused_card_says_why_costs_nothing_and_stays_in_the_hand() {
    let mut editor = dealt();
    let (held, dealt) = (elixir(&editor), hand(&editor));
    for (place, reason) in
        [([8.0, 8.0], "That is outside the team's deploy area"), ([8.0, 23.5], "No card may be played there")]
    {
        editor.play_card("Ogre", place);
        assert!(editor.shows(reason), "{reason}");
    }
    editor.step(25);
    assert!((elixir(&editor) - held - 25.0 * 0.02).abs() < 1e-6, "elixir has only grown");
    assert!(hand(&editor) == dealt && editor.places_of("blue", "ogre").is_empty());

    editor.play_card("Ogre", [8.0, 17.0]);
    editor.step(1);
    editor.play_card("Slingers", [8.0, 17.0]);
    assert!(editor.shows("Not enough elixir"));
}

#[test]
fn a_card_in_hand_shades_where_it_cannot_go_and_shows_its_formation() {
    let mut editor = dealt();
    let places = [[8.5, 9.5], [8.5, 19.5]];
    let [theirs, ours] = places.map(|place| brightness(&mut editor, place));
    editor.click("Play Fireball");
    assert_eq!(places.map(|place| brightness(&mut editor, place)), [theirs, ours], "a spell goes anywhere");
    editor.click("Play Slingers");
    assert!(brightness(&mut editor, places[0]) < theirs - 40 && brightness(&mut editor, places[1]) == ours);

    let before = editor.harness.render().unwrap();
    editor.harness.hover_at(editor.on_map([8.0, 16.0]));
    editor.settle();
    let after = editor.harness.render().unwrap();
    let has_changed = |x: f32| {
        let at = editor.on_map([x, 15.8]);
        before[(at.x as u32, at.y as u32)] != after[(at.x as u32, at.y as u32)]
    };
    assert_eq!([6.2, 7.4, 8.6, 10.5].map(has_changed), [false, true, true, false]);
}

#[test]
fn the_bar_says_when_elixir_grows_twice_as_fast() {
    let shell = Shell::with_game("arena");
    shell.ok("set game levels.main.boosts.0.from=0.5");
    let mut editor = Driver::open(shell.path("game").to_str().unwrap());
    editor.step(5);
    assert_eq!(editor.texts("Elixir 5"), ["Elixir 5"]);
    editor.step(10);
    assert_eq!(editor.texts("Elixir 5"), ["Elixir 5  (×2)"]);
}

#[test]
fn the_hand_stands_beside_a_tall_map_and_under_a_wide_one() {
    let mut tall = dealt();
    assert!(tall.control("Play Ogre").left() >= tall.control("Map view").right());
    let mut wide = Driver::open("example:tower-defense");
    wide.step(1);
    assert!(wide.control("Play Mortar").top() >= wide.control("Map view").bottom());
}

#[test]
fn a_region_is_drawn_given_a_purpose_and_moved_and_then_takes_cards() {
    let mut editor = Driver::open("example:arena");
    editor.press(Key::G);
    editor.stroke(&[[9.5, 8.5], [8.0, 7.0], [6.5, 6.5]]);
    editor.choose("Purpose", "Deploy");
    editor.press(Key::S);
    editor.stroke(&[[8.0, 7.5], [8.0, 8.0], [8.0, 8.5]]);
    let regions = editor.get("levels.main.regions");
    let drawn = regions.as_object().unwrap().values().find(|region| region["size"] == json!([4, 3])).unwrap();
    assert_eq!([&drawn["at"], &drawn["purpose"]["deploy"]["team"]], [&json!([6, 7]), &json!("blue")]);
    assert_eq!([editor.history().len(), regions.as_object().unwrap().len()], [3, 17]);
    assert_eq!(editor.history()[0], "Draw a region");

    let tinted = editor.color_at([6.5, 9.5]);
    editor.harness.key_press_modifiers(egui::Modifiers::SHIFT, Key::R);
    editor.settle();
    assert_ne!(editor.color_at([6.5, 9.5]), tinted);
    editor.stroke(&[[8.0, 8.5]]);
    editor.press(Key::Delete);
    assert_eq!(editor.history().len(), 3, "a hidden region cannot be selected");

    editor.step(1);
    editor.play_card("Ogre", [8.0, 8.0]);
    editor.step(22);
    assert_eq!(editor.places_of("blue", "ogre"), [[8.0, 8.0]]);
}

#[test]
fn the_inspector_draws_a_formation_a_range_and_a_spawners_timing_as_their_numbers_change() {
    let mut editor = Driver::open("example:arena");
    editor.click("Deck panel");
    editor.right_click("Take out Imp pack");
    assert!(editor.shows("Formation of 4"));
    editor.set("Effects › 1 › Spawn › Count", "7");
    assert!(editor.shows("Formation of 7"));

    editor.right_click("Take out Slingers");
    editor.click("Go to Slinger");
    assert!(editor.shows("Slinger (unit)"), "the Project panel scrolls to what is chosen elsewhere");
    assert!(editor.shows("Reaches 4.5 tiles, sees 5.5"));
    editor.set("Weapons › 1 › Range", "6");
    assert_eq!(editor.texts("Reaches"), ["Reaches 6 tiles"]);

    editor.right_click("Take out Hive");
    editor.click("Go to Hive");
    // Waves of three begin at 0.5 s and every 4.8 s after.
    assert!(editor.shows("18 units in its 28 s of life"));
    editor.set("Spawner › Pause", "10");
    assert!(editor.shows("9 units in its 28 s of life"));
}

#[test]
fn a_long_list_of_choices_is_narrowed_by_typing_and_enter_takes_the_first() {
    let mut editor = Driver::open("example:arena");
    editor.click("Units");
    editor.create("card", "Howl");
    editor.choose("Effects › 1", "Spawn");
    editor.click("Effects › 1 › Spawn › Unit");
    editor.type_text("WOLF");
    editor.press(Key::Enter);
    assert_eq!(editor.get("cards.howl.effects.0.spawn.unit"), "werewolf");
}
