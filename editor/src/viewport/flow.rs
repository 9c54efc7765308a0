//! An arrow in each cell toward the next on its way to an exit, and a cross where there is no way.

use glam::Vec2;
use sandtable_content::defs::{Color, Figure};
use sandtable_render::{Quad, Scene};
use sandtable_sim::navigation::{Flow, Heading};

use super::Viewport;

use crate::theme::ALARM;

const ARROW: Color = Color::rgb(0xeef2f5);
const SHADOW: Color = Color([0, 0, 0, 130]);
/// In points. Where cells are smaller than this, one speaks for a block of them.
const LEAST_CELL: f32 = 11.0;
const LEAST_BLOCK: f32 = 22.0;

pub(super) fn draw(scene: &mut Scene, viewport: &Viewport, level: Vec2) {
    let Some(flow) = &viewport.routes.flow else { return };
    let zoom = viewport.camera.zoom;
    // A power of two, so that the marks are seldom dealt anew while zooming.
    let block = if zoom < LEAST_CELL { ((LEAST_BLOCK / zoom).ceil() as u32).next_power_of_two() as f32 } else { 1.0 };
    let [low, high] = scene.view().map(|corner| corner.clamp(Vec2::ZERO, level) / block);
    for y in low.y as u32..high.y.ceil() as u32 {
        for x in low.x as u32..high.x.ceil() as u32 {
            match open_cell_near(flow, (Vec2::new(x as f32, y as f32) + 0.5) * block, block) {
                Some((at, Heading::NoRoute)) => cross(scene, at, block),
                Some((at, Heading::Step(step))) if step != Vec2::ZERO => arrow(scene, at, step.normalize() * block),
                _ => {}
            }
        }
    }
}

/// It tries the four cells at the middle of a block, so that walls on every other row do not hide every mark.
fn open_cell_near(flow: &Flow, middle: Vec2, block: f32) -> Option<(Vec2, Heading)> {
    let offsets = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].into_iter().take(if block > 1.0 { 4 } else { 1 });
    offsets.map(|offset| middle.floor() + 0.5 - offset).find_map(|at| Some((at, flow.heading(at)?)))
}

/// `span` points forward, and is as long as the room for it.
fn arrow(scene: &mut Scene, at: Vec2, span: Vec2) {
    let (middle, half) = (at - span * 0.12, Vec2::new(0.15, 0.04) * span.length());
    let shaft = Quad::rectangle(middle - half, middle + half);
    let head = Quad::figure(Figure::Triangle, at + span * 0.16, span.length() * 0.16);
    let parts = [shaft, head].map(|part| part.pointing(span));
    scene.extend(parts.map(|part| part.outline(2.0, SHADOW)));
    scene.extend(parts.map(|part| part.fill(ARROW)));
}

fn cross(scene: &mut Scene, at: Vec2, room: f32) {
    let arms = [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|arm| arm * room * 0.17);
    for (width, color) in [(3.5, SHADOW), (1.5, ALARM)] {
        scene.extend(arms.map(|arm| Quad::line(at - arm, at + arm, width, color)));
    }
}
