//! What weapons reach: the outline of one unit's shapes, and the fire of all towers on each cell.

use glam::{UVec2, Vec2, Vec3};
use sandtable_content::defs::{Color, Unit};
use sandtable_render::{Quad, Scene};
use sandtable_sim::{
    Emplacement, Gun, Rules,
    rules::{Patch, Reach},
};

/// The view is shaded in at most this many blocks along each side.
const MOST_BLOCKS: f32 = 128.0;
const ARC_STEP: f32 = 0.06;
const WEAK: Vec3 = Vec3::new(255.0, 235.0, 90.0);
const STRONG: Vec3 = Vec3::new(225.0, 30.0, 70.0);

/// `turn` is −1 for a team that is turned.
pub(super) fn outline(scene: &mut Scene, unit: &Unit, upgrades: u8, at: Vec2, turn: f32, color: Color) {
    for reach in unit.weapons.iter().map(|weapon| Reach::new(weapon, unit, upgrades.into())) {
        let place = |offset: Vec2| at + (reach.offset + offset) * turn;
        let shape = |quad: Quad| quad.fill(color.faded(0.1)).outline(1.25, color);
        for &patch in &reach.patches {
            match patch {
                Patch::Ring { hole, radius } => {
                    scene.add(shape(Quad::circle(place(Vec2::ZERO), radius)));
                    let shade = Color::rgb(0x000000).faded(0.25);
                    scene.extend((hole > 0.0).then(|| shape(Quad::circle(place(Vec2::ZERO), hole)).fill(shade)));
                }
                Patch::Rectangle { centre, half_size } => {
                    scene.add(shape(Quad::rectangle(place(centre - half_size), place(centre + half_size))))
                }
                Patch::Arc { radius, middle, side } => {
                    let half = side.to_angle().abs();
                    let steps = (half / ARC_STEP) as i32 + 1;
                    let rim =
                        (-steps..=steps).map(|step| middle.rotate(Vec2::from_angle(half * step as f32 / steps as f32)));
                    let corners: Vec<_> = [Vec2::ZERO]
                        .into_iter()
                        .chain(rim)
                        .chain([Vec2::ZERO])
                        .map(|way| place(way * radius))
                        .collect();
                    scene.extend(corners.windows(2).map(|leg| Quad::line(leg[0], leg[1], 1.5, color)));
                }
            }
        }
    }
}

/// The weapons of the towers that could stop the waves, or of all towers in a level that has none.
pub(super) struct Coverage<'a>(Vec<Gun<'a>>);

impl<'a> Coverage<'a> {
    pub fn of(rules: &'a Rules, towers: &[Emplacement]) -> Self {
        let defending = towers.iter().filter(|tower| rules.plan.as_ref().is_none_or(|plan| plan.team != tower.team));
        Self(defending.flat_map(|tower| tower.guns(rules)).collect())
    }

    /// Damage in a second to one unit in the middle of a cell: on the ground, and in the air.
    pub fn at(&self, point: Vec2) -> [f32; 2] {
        let guns = self.0.iter().filter(|gun| gun.covers(point.floor() + 0.5));
        [false, true].map(|is_air| {
            guns.clone()
                .filter(|gun| gun.weapon.targets.admits_layer(is_air))
                .fold(0.0, |sum, gun| sum + gun.damage_rate())
        })
    }

    /// Shades the ground, deepest where the fire in view is heaviest.
    pub fn shade(&self, scene: &mut Scene, size: Vec2) {
        let [low, high] = scene.view().map(|corner| corner.clamp(Vec2::ZERO, size));
        let block = ((high - low).max_element() / MOST_BLOCKS).ceil().max(1.0);
        let origin = (low / block).floor() * block;
        let blocks = ((high - origin) / block).ceil().as_uvec2();
        let corner = |x, y| origin + UVec2::new(x, y).as_vec2() * block;
        let mut fire = vec![0.0f32; blocks.element_product() as usize];
        for gun in self.0.iter().filter(|gun| gun.weapon.targets.admits_layer(false)) {
            let ([first, last], rate) = (gun.bounds().map(|at| ((at - origin) / block).as_uvec2()), gun.damage_rate());
            let last = (last + 1).min(blocks);
            for (x, y) in (first.y..last.y).flat_map(|y| (first.x..last.x).map(move |x| (x, y))) {
                fire[(y * blocks.x + x) as usize] += if gun.covers(corner(x, y) + block / 2.0) { rate } else { 0.0 };
            }
        }
        let heaviest = fire.iter().copied().fold(0.0, f32::max);
        for (index, rate) in (0..).zip(fire).filter(|(_, rate)| *rate > 0.0) {
            let low = corner(index % blocks.x, index / blocks.x);
            scene.add(Quad::rectangle(low, (low + block).min(size)).fill(heat_color(rate / heaviest)));
        }
    }
}

/// For a share of the most that there is: from a faint yellow to a deep red.
pub(super) fn heat_color(share: f32) -> Color {
    let [r, g, b] = WEAK.lerp(STRONG, share.sqrt()).to_array().map(|part| part as u8);
    Color([r, g, b, 255]).faded(0.25 + 0.4 * share.sqrt())
}
