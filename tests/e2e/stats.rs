//! Stats as a table, through the command line and the real editor.

use egui::{Event, Key, PointerButton};
use serde_json::json;

use crate::{binary::Shell, driver::Driver, lab::editor_on_standoff};

fn healths(editor: &Driver) -> [f64; 3] {
    ["guard", "thug", "whelp"].map(|id| editor.get(&format!("units.{id}.health")).as_f64().unwrap())
}

#[test]
fn a_table_is_exported_changed_and_imported_whole_or_not_at_all() {
    let shell = Shell::with_game("arena");
    shell.ok("export game -o units.csv");
    assert!(shell.read("units.csv").starts_with("id,name,health,shield,"));
    assert_eq!(shell.ok("import units.csv --into game"), "");

    shell.write("new.csv", "id;Health\r\nimp;80,5\r\nogre;many\r\n");
    assert!(
        shell.error("import new.csv --into game").contains("new.csv: row 3, column B (Health): `many` is not a number")
    );
    shell.write("new.csv", "id;Health\r\nimp;80,5\r\nogre;\r\n");
    let before = shell.ok("get game units.imp.health");
    assert_eq!(
        shell.ok("import new.csv --into game --dry-run"),
        format!("units.imp.health: 80.5, was {}\n", before.trim())
    );
    assert_eq!(shell.ok("get game units.imp.health"), before);
    shell.ok("import new.csv --into game");
    shell.ok("import new.csv --into fresh");
    assert_eq!(["game", "fresh"].map(|project| shell.ok(&format!("get {project} units.imp.health"))), ["80.5\n"; 2]);
}

#[test]
fn cells_are_sorted_filtered_and_edited_together() {
    let (_shell, mut editor) = editor_on_standoff();
    editor.click("Stats panel");
    assert!(editor.shows("Damage per second of Thug: 10") && editor.shows("Hits to kill of Thug: 6"));
    editor.click("Sort the table by Health");
    editor.click("Sort the table by Health");
    assert_eq!(editor.texts("Row of"), ["Row of Whelp", "Row of Thug", "Row of Guard"]);
    editor.set("Filter the table", "health > 10");
    let ends = ["Health of Thug: 45", "Health of Guard: 55"].map(|cell| editor.control(cell).center());
    editor.button(ends[0], PointerButton::Primary, true);
    editor.harness.hover_at(ends[1]);
    editor.settle();
    editor.button(ends[1], PointerButton::Primary, false);
    editor.type_text("*1.1");
    editor.press(Key::Enter);
    assert_eq!((healths(&editor), editor.history()), ([60.5, 49.5, 5.0], vec!["Edit 2 cells".to_owned()]));
    editor.type_text("-50");
    editor.press(Key::Enter);
    assert!(editor.shows("Nothing was changed. Health of Thug") && healths(&editor) == [60.5, 49.5, 5.0]);
    editor.press_ctrl(Key::Z);
    assert_eq!(healths(&editor), [55.0, 45.0, 5.0]);

    editor.click("Choose the columns");
    editor.type_into("Search the columns", "shield");
    editor.click("Column Shield");
    assert!(editor.shows("Shield of Thug: 0"));
}

#[test]
fn cells_are_copied_and_pasted_and_an_import_shows_its_changes_first() {
    let (shell, mut editor) = editor_on_standoff();
    editor.click("Stats panel");
    editor.click("Row of Thug");
    editor.harness.event(Event::Copy);
    editor.harness.step();
    let copied = egui::OutputCommand::CopyText("45\t\t12\t1\t10\t\t\t\t6\n".to_owned());
    assert_eq!(editor.harness.output().platform_output.commands, [copied]);
    editor.harness.event(Event::Paste("1,5\r\n2\r\n".to_owned()));
    editor.settle();
    assert_eq!(healths(&editor), [55.0, 1.5, 2.0]);

    shell.write("stats.csv", "id,health\nguard,9\nthug,8\nnewt,7\n");
    editor.will_pick(shell.path("stats.csv"));
    editor.click("Import a table…");
    assert!(editor.shows("row 4, column A (id): there is no unit `newt`"));
    editor.click("Make the units that the project lacks");
    assert!(editor.shows("Guard › Health: 9, was 55") && healths(&editor)[0] == 55.0);
    editor.click("Apply the changes");
    assert_eq!((healths(&editor), editor.get("units.newt.health")), ([9.0, 8.0, 2.0], json!(7)));
    editor.press_ctrl(Key::Z);
    assert_eq!(healths(&editor), [55.0, 1.5, 2.0]);
}
