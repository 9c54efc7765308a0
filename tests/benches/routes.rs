//! Route fields, route previews and generated maps.

use std::hint::black_box;

use crate::timing::{median, milliseconds, time};
use glam::Vec2;
use sandtable_content::{Id, LayerKey, Resolved, Source, tiles::TileRef};
use sandtable_sim::{
    Playtest,
    navigation::{Field, Terrain, placed_walls, survey},
};
use serde_json::json;

pub fn main() {
    fields();
    let mut scattered = generated(512, 0.2);
    let ground = LayerKey { level: Id::from_name("main"), layer: Id::from_name("ground") };
    scattered.paint_generated(Resolved::new(&scattered).project(), &ground).unwrap();
    preview("scattered", scattered);
    for width in [1, 2] {
        preview(&format!("a serpentine {width} wide"), serpentine(width));
    }
    for walls in [0.2, 0.5] {
        preview(&format!("generated with {:.0}% walls", walls * 100.0), generated(512, walls));
    }
    for (side, runs) in [(512, 21), (2048, 3), (8192, 1)] {
        let source = generated(side, 0.2);
        let typical = median((0..runs).map(|_| time(|| Resolved::new(&source))).collect());
        println!("Generating {side}²: {}", milliseconds(typical));
    }
}

/// Beside the `pathfinding` crate.
fn fields() {
    for (side, walls, mud) in [(256, 0.0, 0.0), (256, 0.2, 0.2), (512, 0.2, 0.2)] {
        let terrain = Terrain::new(Resolved::new(&scattered(side, walls, mud)).project(), &Id::from_name("main"));
        let goal = Vec2::splat(side as f32 / 2.0 + 0.5);
        let own = || Field::new(&terrain, [goal]).complete(&terrain);
        // The peer gets a flat table of whole-number costs with a border of walls, which suits it best.
        let stride = side + 2;
        let cost = |cell: i32| {
            let at = Vec2::new((cell % stride) as f32, (cell / stride) as f32) - 0.5;
            Some(terrain.ground_at(at))
                .filter(|ground| terrain.contains(at) && !ground.solid)
                .map(|ground| ground.cost as u32)
        };
        let costs: Vec<_> = (0..stride * stride).map(cost).collect();
        let steps = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        let (costs, start) = (&costs, (side / 2 + 1) * (stride + 1));
        let successors = |&cell: &i32| {
            steps.into_iter().filter_map(move |(x, y)| {
                let cost = |offset: i32| costs[(cell + offset) as usize];
                cost(x).and(cost(y * stride))?;
                Some((cell + x + y * stride, cost(x + y * stride)? * if x * y == 0 { 1000 } else { 1414 }))
            })
        };
        let peer = || pathfinding::prelude::dijkstra_all(&start, successors).len() + 1;
        assert_eq!(own(), peer(), "both reach the same cells");
        let typical = |search: &dyn Fn() -> usize| median((0..21).map(|_| time(|| _ = black_box(search()))).collect());
        let (own, peer) = (typical(&own), typical(&peer));
        println!(
            "{side}², {:.0}% walls and {:.0}% mud: {}, {:.1}× `dijkstra_all`",
            walls * 100.0,
            mud * 100.0,
            milliseconds(own),
            peer.div_duration_f64(own)
        );
    }
}

/// From a painted cell and from a tower in hand to new routes, as the editor goes about it, at the slowest of some places.
fn preview(name: &str, source: Source) {
    let (level, resolved) = (Id::from_name("main"), Resolved::new(&source));
    let playtest = Playtest::new(source.clone(), None, 1).unwrap();
    let (rules, world) = (playtest.rules(), playtest.world());
    let mut field = rules.field_to_exits(world.terrain());
    let route: Vec<Vec2> = field.route(world.terrain(), rules.spawnpoints[0].at).unwrap().collect();
    let slowest = |work: &dyn Fn(Vec2)| {
        let places = route.iter().skip(1).step_by(route.len() / 16);
        milliseconds(places.map(|&at| median((0..5).map(|_| time(|| work(at))).collect())).max().unwrap())
    };
    let paint = |at: Vec2| {
        let (mut source, mut resolved) = (source.clone(), resolved.clone());
        let tiles = source.layer_mut(&LayerKey { level: level.clone(), layer: Id::from_name("ground") }).unwrap();
        let slot = tiles.slot_for(Some(&TileRef::Tile(Id::from_name("mud")).into())).unwrap();
        tiles.set(at.as_uvec2().into(), slot);
        resolved.update(&source);
        black_box(survey(resolved.project(), &level, None, &placed_walls(resolved.project(), &level)));
    };
    let (team, card) = (rules.teams.key("blue").unwrap(), rules.cards.key("tower").unwrap());
    // A frame asks twice: for the mark on the map, and for the words at the cursor.
    let refuse = |at| (0..2).for_each(|_| _ = black_box(world.check_play(rules, team, card, at)));
    let hover = |at| {
        refuse(at);
        black_box(survey(&rules.project, &level, Some(world.terrain().clone()), &[at]));
    };
    println!(
        "512², {name}, a route of {} cells: painting {}; hovering {}, of which the refusal check is {}",
        route.len(),
        slowest(&paint),
        slowest(&hover),
        slowest(&refuse)
    );
}

/// The middle row is left open.
fn scattered(side: i32, walls: f32, mud: f32) -> Source {
    let mut random = fastrand::Rng::with_seed(1);
    painted(side, |_, y| match random.f32() {
        roll if y == side / 2 || roll >= walls + mud => ". ",
        roll if roll < walls => "wall ",
        _ => "mud ",
    })
}

/// One corridor of this width that winds over the whole map.
fn serpentine(width: i32) -> Source {
    painted(512, |x, y| {
        let is_gap = if y / (width + 1) % 2 == 0 { x >= 512 - width } else { x < width };
        if y % (width + 1) == width && !is_gap && y < 511 { "wall " } else { ". " }
    })
}

fn generated(side: i32, walls: f32) -> Source {
    let mut source = painted(side, |_, _| "");
    let tiles = [("grass", 0.8 - walls), ("wall", walls), ("mud", 0.2)];
    let tiles = tiles.map(|(tile, weight)| json!({"tile": tile, "weight": weight}));
    source.set(&"levels.main.layers.0.generated".into(), json!({"fallback": "grass", "tiles": tiles})).unwrap();
    source
}

/// A square level with a spawnpoint and an exit in opposite corners, and a card for a tower that blocks routes.
fn painted(side: i32, mut tile: impl FnMut(i32, i32) -> &'static str) -> Source {
    let far = side as f32 - 0.5;
    let level = format!(
        r#"(size: ({side}, {side}), layers: [(id: "ground")], teams: {{"blue": (deck: ["tower"])}},
        spawnpoints: {{"a": (at: (0.5, 0.5))}}, exits: {{"b": (at: ({far}, {far}))}})"#
    );
    let files = [
        ("levels/main.ron", level.as_str()),
        ("tiles/grass.ron", "()"),
        ("tiles/wall.ron", "(solid: true)"),
        ("tiles/mud.ron", "(speed: 0.5)"),
        ("units/tower.ron", "(body: (pinned: true, blocks_routes: true))"),
        ("cards/tower.ron", r#"(placement: buildable_cell, effects: [spawn(unit: "tower")])"#),
    ];
    let mut files = files.map(|(path, text)| (path.to_owned(), text.to_owned())).to_vec();
    for top in (0..side).step_by(64) {
        let rows = (top..top + 64).map(|y| (0..side).map(|x| tile(x, y)).collect::<String>() + "\n");
        files.push((format!("levels/main/ground.{top}.tiles"), rows.collect()));
    }
    Source::from_files(files.iter().map(|(path, text)| (path, text.as_bytes())))
}
