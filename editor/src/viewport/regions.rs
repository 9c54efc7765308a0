//! Draws regions and homes while editing.

use glam::Vec2;
use sandtable_content::defs::{Color, Figure, Level, Purpose, Region};
use sandtable_render::{Quad, Scene};
use sandtable_sim::rules::vector;

use crate::theme::ALARM;

const LANE: Color = Color::rgb(0xfff3d0);
const ROOM: Color = Color::rgb(0x9db8ff);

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
            Purpose::Closed(_) => (ALARM, Figure::Square, 0.2),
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
