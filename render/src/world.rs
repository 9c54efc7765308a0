//! Draws a match.

use glam::Vec2;
use sandtable_content::defs::{Color, Figure, Presence};
use sandtable_sim::{Rules, World, graph::Horizon};

use crate::{
    Artist, Quad, Scene,
    artist::{Appearance, FORESHORTENING, INK, Livery},
    stipple::Stipple,
};

const SHOT_RADIUS: f32 = 0.14;
pub(crate) const TIER: Color = Color::rgb(0xffd75e);
/// With more units in view than this, the small ones are dots, and the order of the rest does not matter.
pub const CROWD: usize = 4000;

impl Artist {
    /// Draws units and shots `progress` of the way from where they were a tick ago to where they are.
    /// What lies beyond a `horizon` is left out.
    pub fn draw_world(
        &mut self,
        scene: &mut Scene,
        rules: &Rules,
        world: &World,
        progress: f32,
        horizon: Option<&Horizon>,
    ) {
        let units = world.units();
        let is_seen = |row: &usize| horizon.is_none_or(|horizon| horizon.has_unit(units.id[*row]));
        let is_covered = |at: Vec2| horizon.is_none_or(|horizon| horizon.covers(at));
        let place = |row: usize| units.previous_position[row].lerp(units.position[row], progress);
        let liveries: Vec<Livery> =
            rules.teams.keys().map(|team| Livery::of(&rules.project, &rules.level, rules.teams.id(team))).collect();
        let mut appearances: Vec<Option<Appearance>> = vec![None; rules.units.keys().len()];
        let mut rows: Vec<usize> = (0..units.len())
            .filter(is_seen)
            .filter(|&row| scene.shows(units.position[row], 1.0 + units.radius[row] * 3.0))
            .collect();
        let is_crowd = rows.len() > CROWD;
        // There the footings are hidden under the sprites, and would only be paid for.
        let covered = || rows.iter().map(|&row| std::f32::consts::PI * units.radius[row].powi(2)).sum::<f32>();
        let is_packed = units.len() > CROWD && covered() > scene.extent.element_product() * 0.7;
        if is_crowd {
            let stipple = scene.stipple.insert(Stipple::new(scene.view()));
            rows.retain(|&row| {
                let is_dot = stipple.is_small_enough(units.radius[row]) && !rules.units[units.kind[row]].is_hero();
                if is_dot {
                    stipple.dot(place(row), units.radius[row], liveries[units.team[row].index()].color);
                }
                !is_dot
            });
        }
        if rows.len() <= CROWD {
            // A player must be able to find the hero in any crowd.
            let height = |row: usize| (rules.units[units.kind[row]].is_hero(), rules.units[units.kind[row]].flying);
            rows.sort_by(|&a, &b| height(a).cmp(&height(b)).then(units.position[a].y.total_cmp(&units.position[b].y)));
        }

        crate::dungeon::draw_fixtures(scene, rules, world);
        for pending in world.pending().iter().filter(|pending| is_covered(pending.at())) {
            match pending.rule.glow {
                Some((radius, color)) => {
                    scene.add(Quad::circle(pending.at(), radius).fill(color.faded(0.25)).outline(1.5, color))
                }
                None if pending.card.is_some() => {
                    scene.add(Quad::circle(pending.at(), 0.45).outline(2.0, rules.teams[pending.team()].color))
                }
                None => {}
            }
        }
        for status in world.statuses().iter().filter(|_| !is_crowd) {
            if let Some(row) = units.row_of(status.unit.id).filter(is_seen) {
                let color = rules.statuses[status.kind].color;
                scene.add(Quad::circle(place(row), units.radius[row] + 0.2).fill(color.faded(0.3)).outline(1.5, color));
            }
        }
        let (mut bodies, mut bars) = (Vec::with_capacity(rows.len()), Vec::new());
        for filling in world.fillings() {
            let Some(row) = units.row_of(filling.unit.id).filter(is_seen) else { continue };
            let Some(pickup) = &rules.units[units.kind[row]].pickup else { continue };
            let (reach, share) =
                (units.radius[row] + pickup.reach, filling.filled.0 as f32 / pickup.fill_time.0.max(1) as f32);
            scene.add(Quad::circle(place(row), reach).outline(1.5, TIER));
            scene.add(Quad::circle(place(row), reach * share.min(1.0)).fill(TIER.faded(0.35)));
        }
        for row in rows {
            let (kind, livery) = (units.kind[row], liveries[units.team[row].index()]);
            let appearance = *appearances[kind.index()].get_or_insert_with(|| self.appearance(rules.units.id(kind)));
            let opacity = match units.modifiers[row].presence {
                _ if !units.is_deployed(row, world.tick()) && !rules.units[kind].is_bomb() => 0.55,
                Presence::Invisible | Presence::Hidden => 0.4,
                _ if units.lineage[row].is_clone => 0.7,
                _ => 1.0,
            };
            let [footing, body] =
                appearance.quads(livery, place(row), units.facing[row]).map(|quad| quad.faded(opacity));
            scene.extend((rules.units[kind].pickup.is_none() && !is_packed).then_some(footing));
            bodies.push(body);
            let share = units.health[row] / units.full_health[row];
            if units.shield[row] > 0.0 {
                scene.add(Quad::circle(place(row), units.radius[row] * 1.25).outline(2.0, Color::WHITE));
            }
            bars.extend(tier_marks(place(row) + Vec2::Y * units.radius[row], units.upgrades[row]));
            if share < 1.0 {
                bars.extend(health_bar(
                    place(row) - Vec2::Y * appearance.reach(),
                    units.radius[row].max(0.3),
                    share,
                    livery.color,
                ));
            }
        }
        scene.quads.append(&mut bodies);
        self.draw_turrets(scene, rules, world, progress, is_seen);
        for shot in world.shots() {
            let at = shot.previous_position.lerp(shot.position, progress);
            if scene.shows(at, 2.0) && is_covered(at) {
                let lifted = |at: Vec2| at - Vec2::Y * shot.altitude_at(at).unwrap_or(0.0) * FORESHORTENING;
                let heading =
                    lifted(shot.previous_position.move_towards(shot.aim, 0.05)) - lifted(shot.previous_position);
                scene.extend(shot.rule.arc.map(|_| Quad::circle(at, SHOT_RADIUS).fill(INK.faded(0.3))));
                scene.add(self.look(&shot.rule.look, SHOT_RADIUS).at(lifted(at)).pointing(heading));
            }
        }
        scene.quads.append(&mut bars);
        crate::dungeon::draw_darkness(scene, rules, world);
    }

    fn draw_turrets(
        &mut self,
        scene: &mut Scene,
        rules: &Rules,
        world: &World,
        progress: f32,
        is_seen: impl Fn(&usize) -> bool,
    ) {
        let mut definitions = vec![None; rules.units.keys().len()];
        let units = world.units();
        for part in world.weapons() {
            let (row, kind) = (part.row(), units.kind[part.row()]);
            let unit = definitions[kind.index()].get_or_insert_with(|| rules.project.units.get(rules.units.id(kind)));
            let Some(unit) = unit.filter(|_| is_seen(&row)) else { continue };
            let at = units.previous_position[row].lerp(units.position[row], progress);
            let aim =
                || part.state.target.and_then(|target| units.row_of(target.id)).map(|other| units.position[other]);
            let turn = rules.teams[units.team[row]].turn();
            scene.extend(self.turret(unit, part.slot as usize, at, turn, aim));
        }
    }
}

/// A small diamond for each upgrade, in rows of five.
fn tier_marks(centre: Vec2, upgrades: u8) -> impl Iterator<Item = Quad> {
    (0..upgrades).map(move |mark| {
        let offset = Vec2::new(f32::from(mark % 5) - f32::from(upgrades.min(5) - 1) / 2.0, -f32::from(mark / 5));
        Quad::figure(Figure::Diamond, centre + offset * 0.22, 0.13).fill(TIER).outline(1.0, INK)
    })
}

fn health_bar(centre: Vec2, half_width: f32, share: f32, color: Color) -> [Quad; 2] {
    let (start, length) = (centre - Vec2::X * half_width, Vec2::X * half_width * 2.0);
    [Quad::line(start, start + length, 5.0, INK), Quad::line(start, start + length * share.max(0.0), 3.0, color)]
}
