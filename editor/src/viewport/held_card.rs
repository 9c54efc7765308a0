//! What the card in hand would do at the cursor.

use glam::Vec2;
use sandtable_content::defs::Color;
use sandtable_render::{Quad, Scene};
use sandtable_sim::{
    Offer, Team,
    rules::{Effect, Flight},
};

use super::overlays::{ghost, highlight, unit_preview};
use crate::{editor::Editor, play::Frame, theme::ALARM};

/// With more cells in view than this, they are too small for the legal area to be worth drawing.
const MOST_CELLS: f32 = 20_000.0;

/// The cells that the card in hand would block at the cursor.
pub(super) fn walls(editor: &Editor, frame: &Frame) -> Option<Vec<Vec2>> {
    let (rules, (team, offer)) = (&frame.rules, offer_in_hand(editor, frame)?);
    let at = frame.world.landing_place(rules, team, &offer, editor.viewport.cursor?).ok()?;
    Some(rules.walls_from(&offer.form.effects, team, at).collect())
}

fn offer_in_hand<'a>(editor: &Editor, frame: &'a Frame) -> Option<(Team, Offer<'a>)> {
    let rules = &frame.rules;
    let (card, team) = (rules.cards.key(editor.play.card.as_ref()?)?, rules.teams.key(editor.play.team.as_ref()?)?);
    Some((team, frame.world.offer(rules, team, card).ok()?))
}

pub(super) fn draw(scene: &mut Scene, editor: &mut Editor, frame: &Frame) -> Option<()> {
    let (rules, (team, offer)) = (&frame.rules, offer_in_hand(editor, frame)?);
    let team_id = rules.teams.id(team);
    let cursor = editor.viewport.cursor?;
    let at = frame.world.landing_place(rules, team, &offer, cursor).unwrap_or(cursor);
    for effect in Effect::unfolded(&offer.form.effects) {
        match effect {
            Effect::Spawn(spawn) => {
                let kind = spawn.kind_on_arrival();
                for index in 0..spawn.formation.count.min(200) {
                    let show = if spawn.formation.count == 1 { unit_preview } else { ghost };
                    show(
                        scene,
                        editor,
                        rules.units.id(kind),
                        team_id,
                        rules.place(kind, at, spawn.formation.offset_for(index, rules, team, at)),
                    );
                }
            }
            Effect::Area(area) => highlight(scene, Quad::circle(at, area.radius).fill(Color::WHITE.faded(0.1))),
            Effect::Projectile(shot) if let Flight::Straight(flight) = &shot.flight => {
                let side = rules.teams[team].forward.perp() * flight.radius;
                highlight(
                    scene,
                    Quad::rectangle(at - side, at + side + rules.teams[team].forward * flight.range)
                        .fill(Color::WHITE.faded(0.1)),
                );
            }
            _ => {}
        }
    }
    if editor.card_landing(cursor)?.is_err() {
        scene.add(Quad::circle(at, 0.55).fill(ALARM.faded(0.3)).outline(2.0, ALARM));
    }
    Some(())
}

/// Shades each run of cells in whose middle the card could not land.
pub(super) fn shade_illegal(scene: &mut Scene, editor: &Editor, frame: &Frame) {
    let Some((team, offer)) = &offer_in_hand(editor, frame) else { return };
    let [low, high] = scene.view().map(|corner| corner.clamp(Vec2::ZERO, frame.rules.terrain.size()));
    if (high - low).element_product() > MOST_CELLS {
        return;
    }
    for y in low.y as u32..high.y.ceil() as u32 {
        let is_illegal = |x: u32| {
            frame.world.landing_place(&frame.rules, *team, offer, Vec2::new(x as f32, y as f32) + 0.5).is_err()
        };
        let row: Vec<(u32, bool)> = (low.x as u32..high.x.ceil() as u32).map(|x| (x, is_illegal(x))).collect();
        for run in row.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            let start = Vec2::new(run[0].0 as f32, y as f32);
            scene.add(
                Quad::rectangle(start, start + Vec2::new(run.len() as f32, 1.0)).fill(Color::rgb(0x500a0a).faded(0.42)),
            );
        }
    }
}
