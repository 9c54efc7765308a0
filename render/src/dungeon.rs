//! Draws what a player sees of a level's logic: doors, the checkpoint and dark rooms.

use glam::Vec2;
use sandtable_content::defs::{Color, Figure};
use sandtable_sim::{Rules, World, logic::Area};

use crate::{Quad, Scene, artist::INK};

const WOOD: Color = Color::rgb(0xa9743f);
const IRON: Color = Color::rgb(0x2a2d36);
const CHECKPOINT: Color = Color::rgb(0x7fe3ff);

/// A shut door is planks under an iron band. An open one has drawn back into its posts.
pub fn draw_door(scene: &mut Scene, area: Area, is_open: bool) {
    let size = area.high - area.low;
    if !scene.shows(area.low, size.max_element()) {
        return;
    }
    let (along, across) = if size.y > size.x { (Vec2::Y, Vec2::X) } else { (Vec2::X, Vec2::Y) };
    let (length, inset) = (size.dot(along), across * 0.14);
    let stretch = |from: f32, to: f32| {
        Quad::rectangle(area.low + inset + along * from, area.high - inset - along * (length - to))
    };
    if is_open {
        scene.add(stretch(0.0, length).fill(WOOD.faded(0.15)));
        scene.extend([0.0, length - 0.16].map(|from| stretch(from, from + 0.16).fill(WOOD).outline(1.0, INK)));
    } else {
        let planks = (0..(length * 3.0) as u32).map(|plank| plank as f32 / 3.0);
        scene.extend(planks.map(|from| stretch(from, from + 1.0 / 3.0).fill(WOOD).outline(0.6, INK)));
        let (middle, half) = (area.low.midpoint(area.high), along * length / 2.0 + across * 0.07);
        scene.add(Quad::rectangle(middle - half, middle + half).fill(IRON));
    }
}

pub(crate) fn draw_fixtures(scene: &mut Scene, rules: &Rules, world: &World) {
    world.doors(rules).for_each(|(area, is_open)| draw_door(scene, area, is_open));
    if let Some(at) = world.checkpoint().filter(|_| rules.logic.respawn.is_some()) {
        scene.add(Quad::circle(at, 0.8).fill(CHECKPOINT.faded(0.15)).outline(1.5, CHECKPOINT));
        scene.add(Quad::figure(Figure::Diamond, at, 0.6).outline(1.5, CHECKPOINT));
    }
}

pub(crate) fn draw_darkness(scene: &mut Scene, rules: &Rules, world: &World) {
    let dark = rules.logic.rooms.iter().filter(|(room, rule)| rule.is_dark && !world.has_entered(*room));
    scene.extend(dark.map(|(_, room)| Quad::rectangle(room.area.low, room.area.high).fill(Color::rgb(0x14151b))));
}
