//! Draws regions and homes while editing, and the area where the card in hand may be played.

use glam::Vec2;
use sandtable_content::defs::{Color, Figure, Level, Purpose, Region};
use sandtable_render::{Quad, Scene};
use sandtable_sim::{Offer, Team, rules::vector};

use crate::play::Frame;

const CLOSED: Color = Color::rgb(0xff5a4f);
const LANE: Color = Color::rgb(0xfff3d0);
const ROOM: Color = Color::rgb(0x9db8ff);
/// With more cells in view than this, they are too small for the legal area to be worth drawing.
const MOST_CELLS: f32 = 20_000.0;

pub(crate) fn corners(region: &Region) -> [Vec2; 2] {
    [vector(region.at), vector(region.at) + Vec2::from(region.size.map(|side| side.0 as f32))]
}

/// Each purpose has a handle of its own shape, in the middle of the region.
pub(super) fn draw(scene: &mut Scene, level: &Level) {
    for region in level.regions.values() {
        let (color, figure, fill) = match &region.purpose {
            Purpose::Deploy(deploy) => {
                (level.teams.get(&*deploy.team).map_or(Color::WHITE, |team| team.color), Figure::Circle, 0.16)
            }
            Purpose::Closed(_) => (CLOSED, Figure::Square, 0.2),
            Purpose::Lane(_) => (LANE, Figure::Triangle, 0.0),
            Purpose::Room(_) => (ROOM, Figure::Square, 0.0),
            Purpose::Bounds => (Color::WHITE, Figure::Circle, 0.0),
            Purpose::None => (Color::WHITE, Figure::Diamond, 0.1),
        };
        let [low, high] = corners(region);
        scene.add(Quad::rectangle(low, high).fill(color.faded(fill)).outline(1.0, color.faded(0.8)));
        scene.add(Quad::figure(figure, (low + high) / 2.0, 0.25).fill(color).outline(1.0, Color::rgb(0x000000)));
    }
    for (home, team) in level.teams.values().filter_map(|team| Some((team.home?, team))) {
        scene.add(Quad::figure(Figure::Diamond, vector(home), 0.7).outline(2.0, team.color));
    }
}

/// Shades each run of cells in whose middle the card could not land.
pub(super) fn shade_illegal(scene: &mut Scene, frame: &Frame, team: Team, offer: &Offer) {
    let [low, high] = scene.view().map(|corner| corner.clamp(Vec2::ZERO, frame.rules.terrain.size()));
    if (high - low).element_product() > MOST_CELLS {
        return;
    }
    for y in low.y as u32..high.y.ceil() as u32 {
        let is_illegal =
            |x: u32| frame.world.landing_place(&frame.rules, team, offer, Vec2::new(x as f32, y as f32) + 0.5).is_err();
        let row: Vec<(u32, bool)> = (low.x as u32..high.x.ceil() as u32).map(|x| (x, is_illegal(x))).collect();
        for run in row.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            let start = Vec2::new(run[0].0 as f32, y as f32);
            scene.add(
                Quad::rectangle(start, start + Vec2::new(run.len() as f32, 1.0)).fill(Color::rgb(0x500a0a).faded(0.42)),
            );
        }
    }
}
