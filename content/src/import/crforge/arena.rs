//! crforge's arena, towers, elixir and match rules.

use serde_json::{Map, Value, json};

use super::{BUILDING, Definitions, ELIXIR, TICK, TOWER, damage, later, shots::default_shot, weapons::FOR_EVER};
use crate::{DefKey, EditError, Id, Kind, LayerKey, Source, tiles::TileRef};

pub(super) const RIVER: &str = "river";
const WIDTH: f64 = 18.0;
const HEIGHT: f64 = 32.0;
const LEVEL: u32 = 11;
const DECK: [&str; 8] = ["knight", "archer", "giant", "musketeer", "minions", "skeletonarmy", "witch", "fireball"];

/// Percent at each level.
const GROWTHS: [(&str, [u32; 16]); 3] = [
    ("cards", [100, 110, 121, 133, 146, 160, 176, 193, 212, 233, 256, 281, 309, 339, 372, 409]),
    ("towers", [100, 108, 116, 125, 135, 145, 156, 168, 181, 199, 218, 239, 262, 288, 316, 347]),
    ("king", [100, 107, 114, 121, 129, 138, 147, 157, 167, 183, 201, 221, 243, 267, 293, 322]),
];

pub(super) fn define(definitions: &mut Definitions) {
    let deck: Vec<&str> = DECK
        .into_iter()
        .filter(|card| definitions.contains_key(&DefKey::new(Kind::Card, Id::from_name(card))))
        .collect();
    let mut define = |kind, id: &str, value: Value| _ = definitions.insert(DefKey::new(kind, Id::from_name(id)), value);
    for (id, percents) in GROWTHS {
        define(
            Kind::Growth,
            id,
            json!({"factors": percents.map(|percent| f64::from(percent) / 100.0), "whole_numbers": true}),
        );
    }
    define(Kind::Resource, ELIXIR, json!({"start": 5, "cap": 10, "regeneration": 1.0 / 2.8}));
    define(Kind::Resource, "crowns", json!({"cap": 3, "color": "#f2c445"}));
    define(Kind::Tile, "field", json!({"color": "#5c9450"}));
    define(Kind::Tile, "bridge", json!({"color": "#c9ab78"}));
    // crforge's water stops nobody. Walkers just do not choose to cross it.
    define(Kind::Tile, RIVER, json!({"color": "#3f83bd", "buildable": false, "route_cost": 100}));
    define(Kind::Status, "asleep", json!({"attack_rate": 0, "color": "#ffffff40"}));

    let wake = json!({"cure": {"status": "asleep"}});
    let mut king = tower(2400, 1.4, 7.0, 1.0, "king");
    king["tags"] = json!([BUILDING, TOWER, "king"]);
    king["abilities"] = json!([
        {"effects": [{"status": {"status": "asleep", "duration": FOR_EVER}}]},
        {"when": "first_hurt", "effects": [later(1.0 - 2.0 * TICK, vec![wake.clone()])]},
    ]);
    let mut side = tower(1400, 1.0, 7.5, 0.8, "towers");
    side["on_death"] = json!([
        {"area": {"radius": HEIGHT, "targets": {"side": "friends", "tags": ["king"]}, "effects": [wake], "color": "#00000000"}},
        {"grant": {"resource": "crowns", "to": "enemies"}},
    ]);
    define(Kind::Unit, "king_tower", king);
    define(Kind::Unit, "side_tower", side);
    define(Kind::Level, "main", level(&deck, true));
    define(Kind::Level, "field", level(&deck, false));
}

fn tower(health: u32, radius: f64, range: f64, cooldown: f64, health_growth: &str) -> Value {
    json!({
        "health": health,
        "radius": radius,
        "weapons": [{"range": range, "cooldown": cooldown, "wind_up": cooldown, "effects": [default_shot(Vec::from_iter(damage(50.0, &[])))]}],
        "body": {"pinned": true},
        "deploy_time": 1,
        "health_growth": health_growth,
        "damage_growth": "towers",
        "tags": [BUILDING, TOWER],
        "look": {"figure": "square", "color": "#d8d3c4"},
    })
}

fn level(deck: &[&str], has_towers: bool) -> Value {
    let (mut teams, mut units, mut regions, mut ends) = (Map::new(), Map::new(), Map::new(), Vec::new());
    for (team, enemy, color) in [("blue", "red", "#55aaff"), ("red", "blue", "#ff5555")] {
        // Each team's things are given by their depth from its own edge.
        let y = |depth: f64| if team == "blue" { HEIGHT - depth } else { depth };
        let mut region = |name: String, x: [f64; 2], depth: [f64; 2], purpose: Value| {
            regions.insert(name, json!({"at": [x[0], y(depth[0]).min(y(depth[1]))], "size": [x[1] - x[0], depth[1] - depth[0]], "purpose": purpose}))
        };
        let standing = |tower: &str| has_towers.then(|| format!("{team}_{tower}"));
        region(format!("{team}_side"), [0.0, WIDTH], [0.0, 15.0], json!({"deploy": {"team": team}}));
        region(format!("{team}_king"), [7.0, 11.0], [1.0, 5.0], json!({"closed": {}}));
        for (side, x, half, corner) in
            [("left", 3.5, [0.0, 9.0], [0.0, 6.0]), ("right", 14.5, [9.0, WIDTH], [12.0, WIDTH])]
        {
            region(format!("{team}_{side}_corner"), corner, [0.0, 1.0], json!({"closed": {}}));
            region(
                format!("{team}_{side}_tower"),
                [x - 1.5, x + 1.5],
                [5.0, 8.0],
                json!({"closed": {"while_standing": standing(side)}}),
            );
            if let Some(tower) = standing(side) {
                region(
                    format!("{team}_{side}_pocket"),
                    half,
                    [11.0, 15.0],
                    json!({"deploy": {"team": enemy, "once_fallen": tower}}),
                );
                region(format!("{team}_{side}_lane"), half, [0.0, HEIGHT], json!({"lane": {"leads_to": tower}}));
                units.insert(tower, json!({"unit": "side_tower", "team": team, "at": [x, y(6.5)]}));
            }
        }
        let home = [WIDTH / 2.0, y(3.0)];
        let player = json!({
            "color": color,
            "person": team == "blue",
            "home": home,
            "turned": team == "red",
            "level": LEVEL,
            "resources": [ELIXIR, "crowns"],
            "deck": deck,
            "hand_size": 4,
            "bot": {"style": "random"},
        });
        teams.insert(team.to_owned(), player);
        if let Some(king) = standing("king") {
            units.insert(king, json!({"unit": "king_tower", "team": team, "at": home}));
            let crowns = json!({"resource": {"resource": "crowns"}});
            ends.extend([
                json!({"team": team, "when": {"units_gone": {"tags": ["king"]}}, "result": "loses"}),
                json!({"team": team, "when": {"leads": {"after": 180, "by": [crowns]}}}),
                json!({"team": team, "when": {"leads": {"after": 300, "by": [crowns, {"health": {"tags": [TOWER]}}]}}}),
            ]);
        }
    }
    ends.push(json!({"team": "blue", "when": {"time_up": {"after": 300}}, "result": "draws"}));
    json!({
        "size": [WIDTH, HEIGHT],
        "teams": teams,
        "end_conditions": ends,
        "deployment": {"stagger": 0, "shots_from_behind": (!has_towers).then_some(10)},
        "boosts": [{"resource": ELIXIR, "from": 120, "factor": 2}, {"resource": ELIXIR, "from": 240, "factor": 3}],
        "growth": "cards",
        // crforge pushes each pair apart once in a tick.
        "collisions": {"separation": 1, "substeps": 1},
        "layers": [{"id": "ground"}],
        "units": units,
        "regions": regions,
    })
}

pub(super) fn paint(source: &mut Source) -> Result<(), EditError> {
    for level in ["main", "field"] {
        let layer = source.layer_mut(&LayerKey { level: Id::from_name(level), layer: Id::from_name("ground") })?;
        let whole = [0, WIDTH as u32];
        for (tile, [left, right], rows) in [
            ("field", whole, 0..HEIGHT as u32),
            (RIVER, whole, 15..17),
            ("bridge", [2, 5], 15..17),
            ("bridge", [13, 16], 15..17),
        ] {
            let slot = layer.slot_for(Some(&TileRef::Tile(Id::from_name(tile)).into()))?;
            rows.for_each(|y| layer.set_run(left..right, y, slot));
        }
    }
    Ok(())
}
