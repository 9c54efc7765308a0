//! What the bodies of a playtest are doing: where they touch, and how fast they go.

use sandtable_content::defs::Color;
use sandtable_render::{Quad, Scene};
use sandtable_sim::World;

use super::reach::heat_color;

/// More marks than this could not be told apart, and would slow the frame.
const MOST_MARKS: usize = 4000;
/// An arrow reaches to where its unit would be after this many seconds.
const ARROW_TIME: f32 = 0.4;
const INK: Color = Color::rgb(0x14161c);

/// A bar across each contact, longer and redder for a harder push.
pub(super) fn contacts(scene: &mut Scene, world: &World) {
    let contacts: Vec<_> = world.contacts().filter(|contact| scene.shows(contact.at, 0.5)).take(MOST_MARKS).collect();
    let hardest = contacts.iter().map(|contact| contact.impulse).fold(f32::MIN_POSITIVE, f32::max);
    for contact in contacts {
        let share = contact.impulse / hardest;
        let (arm, Color([r, g, b, _])) = (contact.normal.perp() * (0.1 + 0.25 * share.sqrt()), heat_color(share));
        scene.add(Quad::line(contact.at - arm, contact.at + arm, 2.5, Color([r, g, b, 255])));
    }
}

pub(super) fn velocities(scene: &mut Scene, world: &World, progress: f32) {
    let units = world.units();
    let is_shown = |&row: &usize| units.velocity[row].length_squared() > 1e-4 && scene.shows(units.position[row], 1.0);
    for row in (0..units.len()).filter(is_shown).take(MOST_MARKS).collect::<Vec<_>>() {
        let from = units.previous_position[row].lerp(units.position[row], progress);
        let to = from + units.velocity[row] * ARROW_TIME;
        scene.add(Quad::line(from, to, 1.5, Color::WHITE));
        let head = Quad::figure(sandtable_content::defs::Figure::Triangle, to, 0.12).pointing(to - from);
        scene.add(head.fill(Color::WHITE).outline(0.75, INK));
    }
}
