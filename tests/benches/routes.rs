//! Route finding beside the `pathfinding` crate: `cargo bench -p sandtable-sim --bench routes`.

mod timing;

use std::hint::black_box;

use glam::Vec2;
use sandtable_content::{Id, Resolved, Source};
use sandtable_sim::navigation::{Field, Terrain};
use timing::{median, milliseconds, time};

fn main() {
    for (side, walls, mud) in [(256, 0.0, 0.0), (256, 0.2, 0.2), (512, 0.2, 0.2)] {
        let terrain = scattered(side, walls, mud);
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

/// The middle row is left open.
fn scattered(side: i32, walls: f32, mud: f32) -> Terrain {
    let mut random = fastrand::Rng::with_seed(1);
    let mut tile = |y: i32| match random.f32() {
        roll if y == side / 2 || roll >= walls + mud => ". ",
        roll if roll < walls => "wall ",
        _ => "mud ",
    };
    let mut files = vec![
        ("levels/main.ron".to_owned(), format!(r#"(size: ({side}, {side}), layers: [(id: "ground")])"#)),
        ("tiles/wall.ron".to_owned(), "(solid: true)".to_owned()),
        ("tiles/mud.ron".to_owned(), "(speed: 0.5)".to_owned()),
    ];
    for top in (0..side).step_by(64) {
        let rows = (top..top + 64).map(|y| (0..side).map(|_| tile(y)).collect::<String>() + "\n");
        files.push((format!("levels/main/ground.{top}.tiles"), rows.collect()));
    }
    let source = Source::from_files(files.iter().map(|(path, text)| (path, text.as_bytes())));
    Terrain::new(Resolved::new(&source).project(), &Id::new("main").unwrap())
}
