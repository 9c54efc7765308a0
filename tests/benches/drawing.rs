//! Whole frames of matches, on whichever graphics driver wgpu picks.

use glam::{UVec2, Vec2};
use sandtable_content::template;
use sandtable_render::{Artist, Offscreen, Scene};
use sandtable_sim::{Action, Command, Playtest};

use crate::timing::{median, milliseconds, time};

const PIXELS: UVec2 = UVec2::new(1920, 1080);

pub fn main() {
    let mut offscreen = Offscreen::new().unwrap();
    let empty = (0..41).map(|_| time(|| offscreen.draw(Scene::new(Vec2::ZERO, Vec2::ONE), PIXELS).unwrap()));
    println!("an empty frame: {} to draw and read back", milliseconds(median(empty.collect())));
    for name in sandtable_assets::template_names().filter(|name| *name != "blank") {
        let mut playtest = Playtest::new(template(name).unwrap(), None, 1).unwrap();
        (0..60 * playtest.rules().tick_rate).for_each(|_| playtest.step());
        frames(name, &playtest, &mut offscreen);
    }
    for count in [10_000, 100_000] {
        let mut playtest = Playtest::new(template("survivor").unwrap(), Some("crowd"), 1).unwrap();
        let grunts = Action::Spawn { unit: "grunt".into(), at: Vec2::splat(256.0), count, spacing: 0.9 };
        playtest.command(Command::by("horde", grunts));
        playtest.step();
        frames(&format!("{count} grunts"), &playtest, &mut offscreen);
    }
}

/// The whole map is in view.
fn frames(name: &str, playtest: &Playtest, offscreen: &mut Offscreen) {
    let (map, mut artist) = (playtest.rules().terrain.size(), Artist::default());
    let extent = PIXELS.as_vec2() * (map / PIXELS.as_vec2()).max_element();
    let frame = |number: u8| {
        let mut scene = Scene::new((map - extent) / 2.0, extent);
        let describing = time(|| artist.draw_match(&mut scene, playtest, f32::from(number) / 40.0));
        (describing, time(|| offscreen.draw(scene, PIXELS).unwrap()))
    };
    let (describing, drawing) = (0..41).map(frame).unzip();
    let [describing, drawing] = [describing, drawing].map(median).map(milliseconds);
    println!("{name}: {describing} to describe, and {drawing} to draw and read back");
}
