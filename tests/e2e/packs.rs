//! Packs and mods on the command line.

use serde_json::json;

use crate::binary::Shell;

fn hash(shell: &Shell, project: &str) -> serde_json::Value {
    shell.json(&format!("run {project} --ticks 400 --json"))["hash"].take()
}

#[test]
fn a_folder_its_pack_and_the_pack_unpacked_play_alike() {
    let modded = "example:tower-defense --mod example:armory --mod example:winter".to_owned();
    for project in sandtable_assets::template_names().map(|name| format!("example:{name}")).chain([modded]) {
        let shell = Shell::new();
        let (template, mods) = project.split_once(' ').unwrap_or((&project, ""));
        shell.ok(&format!("unpack {template} game"));
        shell.ok(&format!("build game {mods} -o game.json"));
        shell.ok("unpack game.json again");
        shell.ok("build again -o again.json");
        let expected = hash(&shell, &format!("game {mods}"));
        assert_eq!([hash(&shell, "game.json"), hash(&shell, "again")], [expected.clone(), expected], "{project}");
        assert!(shell.read("game.json") == shell.read("again.json"), "{project}");
    }
}

#[test]
fn a_mods_towers_join_the_shop_and_the_map_stays() {
    let shell = Shell::new();
    shell.ok("build example:armory -o armory.json");
    shell.write("buy.jsonl", r#"{"tick": 0, "team": "blue", "play": {"card": "armory:mine", "at": [4.5, 3.5]}}"#);
    let run =
        shell.json("run example:tower-defense --mod armory.json --script buy.jsonl --ticks 2 --json --record a.replay");
    assert_eq!((&run["level"], &run["units"][1]["kind"]), (&json!("main"), &json!("armory:mine")));
    assert!(shell.ok("verify a.replay").contains("no sandbox commands"));
    assert_eq!(shell.json("get example:tower-defense cards.mortar.cost --mod armory.json"), 90);
}

#[test]
fn the_lab_never_writes_its_results_over_a_mod() {
    let shell = Shell::new();
    shell.ok("build example:armory -o armory.json");
    let pack = shell.read("armory.json");
    for command in ["sweep", "duel"] {
        let refusal = shell.error(&format!("{command} example:tower-defense --mod armory.json -o ./armory.json"));
        assert!(refusal.contains("a file of its own"), "{refusal}");
    }
    assert!(shell.read("armory.json") == pack);
}

#[test]
fn a_mod_that_has_a_level_starts_on_it() {
    let shell = Shell::new();
    assert_eq!(shell.ok("check example:tower-defense --mod example:winter --mod example:armory"), "No problems.\n");
    assert_eq!(shell.json("run example:tower-defense --mod example:winter --ticks 1 --json")["level"], "winter:pass");
    shell.ok("build example:arena -o arena.json");
    let [alone, as_mod] = ["arena.json", "example:blank --mod arena.json"]
        .map(|project| shell.json(&format!("run {project} --ticks 600 --json")));
    assert_eq!((&as_mod["level"], &as_mod["metrics"]["hp.blue"]), (&json!("arena:main"), &alone["metrics"]["hp.blue"]));
}

#[test]
fn a_mod_without_its_game_is_checked_and_built_but_not_played() {
    let shell = Shell::new();
    assert_eq!(shell.ok("check example:winter"), "No problems.\n");
    assert!(shell.error("run example:winter").contains("this is a mod, and needs `tower_defense`"));
    assert!(shell.error("run example:arena --mod example:winter").contains("mod `winter` needs `tower_defense`"));
    let twice = shell.error("run example:tower-defense --mod example:winter --mod example:winter");
    assert!(twice.contains("two mods have the id `winter`"), "{twice}");
}

#[test]
fn a_pack_that_leads_out_of_its_folder_writes_nothing() {
    let shell = Shell::new();
    shell.ok("build example:blank -o game.json");
    shell.write("game.json", &shell.read("game.json").replace("art/imp.svg", "art/../../imp.svg"));
    assert!(
        shell.error("unpack game.json game").contains("game.json: art/../../imp.svg: this is no path within a project")
    );
    assert!(!shell.path("game").exists() && !shell.path("imp.svg").exists());
}
