//! Under the map in a playtest: one team's resources and cards, and how the waves stand.

use egui::{Align2, FontId, Key, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use sandtable_content::{DefKey, Kind};
use sandtable_sim::{Action, CardKind, Command, Team, world::Stock};

use super::toolbar::picker;
use crate::{
    editor::Editor,
    play::Frame,
    theme::color32,
    widgets::{clock, named},
};

const CARD: egui::Vec2 = vec2(66.0, 62.0);
const NUMBER_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// What is carried from the hand to the map. The card itself is `Play::card`.
pub(super) struct DraggedCard;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, frame: &Frame) {
    let Some(team) = editor.play.team.as_ref().and_then(|id| frame.rules.teams.key(id)) else { return };
    let state = frame.world.team(team);
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(150.0);
            players(ui, editor, frame, team);
            waves(ui, frame);
        });
        ui.vertical(|ui| {
            ui.set_width(120.0);
            state.stocks.iter().for_each(|stock| resource_bar(ui, frame, stock));
        });
        if state.hand().is_empty() {
            ui.weak("This team has no cards. A card that you make joins the deck of the person's team.");
        }
        egui::ScrollArea::horizontal().show(ui, |ui| {
            for (slot, &kind) in state.hand().iter().enumerate() {
                card(ui, editor, frame, team, kind, NUMBER_KEYS.get(slot).copied());
            }
            if let Some(next) = state.next_card() {
                ui.weak(format!(
                    "Next:\n{}",
                    frame.rules.project.title(&DefKey::new(Kind::Card, frame.rules.cards.id(next).clone()))
                ));
            }
        });
    });
}

fn players(ui: &mut Ui, editor: &mut Editor, frame: &Frame, team: Team) {
    let rules = &frame.rules;
    ui.horizontal(|ui| {
        let teams: Vec<_> = rules.teams.keys().map(|team| (rules.teams.id(team), rules.team_title(team))).collect();
        picker(ui, "Team to play", &mut editor.play.team, teams.iter().cloned());
        let asked = frame.waiting.iter().rev().find_map(|command| match command.action {
            Action::Bot(enabled) if command.team.as_deref() == Some(rules.teams.id(team)) => Some(enabled),
            _ => None,
        });
        let has_bot = rules.teams[team].bot.is_some();
        let mut is_on = has_bot && asked.unwrap_or(frame.world.team(team).is_played_by_bot());
        let switch =
            ui.add_enabled(has_bot, egui::Checkbox::new(&mut is_on, "Bot")).on_hover_text("Leave this team to its bot");
        if switch.on_disabled_hover_text("This team has no bot. Give it one under the level's Teams.").changed() {
            editor.play.command(Command::by(rules.teams.id(team), Action::Bot(is_on)));
            if rules.teams[team].person {
                editor.play.leaves_team_to_bot = is_on;
            }
        }
    });
}

fn waves(ui: &mut Ui, frame: &Frame) {
    let Some(plan) = &frame.rules.plan else { return };
    let of_last = plan.last_wave.map(|last| format!(" of {last}")).unwrap_or_default();
    ui.label(format!("Wave {}{of_last}", frame.world.wave()));
    if let Some(due) = frame.world.next_wave_at(&frame.rules) {
        ui.weak(format!("Next in {}", clock(frame.rules.seconds(due - frame.world.tick()).ceil())));
    }
}

fn resource_bar(ui: &mut Ui, frame: &Frame, stock: &Stock) {
    let (rules, id) = (&frame.rules, frame.rules.resources.id(stock.resource));
    let Some(resource) = rules.project.resources.get(id) else { return };
    let full = resource.cap.map_or(resource.start.0.max(stock.held), |cap| cap.0).max(f64::MIN_POSITIVE);
    let text = egui::RichText::new(format!("{} {}", id.title(&resource.name), stock.whole())).strong();
    let bar = egui::ProgressBar::new((stock.held / full) as f32)
        .fill(color32(resource.color.faded(0.6)))
        .corner_radius(4)
        .desired_height(18.0);
    ui.add(bar.text(text));
}

fn card(ui: &mut Ui, editor: &mut Editor, frame: &Frame, team: Team, kind: CardKind, key: Option<Key>) {
    let rules = &frame.rules;
    let definition = DefKey::new(Kind::Card, rules.cards.id(kind).clone());
    let (title, price) = (rules.project.title(&definition), rules.cards[kind].price);
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, ""));
    let description = rules.project.cards.get(&definition.id).map(|card| card.description.clone()).unwrap_or_default();
    let response =
        named(response, &format!("Play {title}")).on_hover_text(format!("{title}\n{description}").trim_end());
    let is_held = editor.play.card.as_ref() == Some(&definition.id);
    let is_typed = key.is_some_and(|key| ui.input(|input| input.key_pressed(key))) && !ui.ctx().text_edit_focused();
    if response.clicked() || response.drag_started() || is_typed {
        editor.play.card = (!is_held || response.drag_started()).then(|| definition.id.clone());
    }
    response.dnd_set_drag_payload(DraggedCard);

    let mut face = ui.new_child(egui::UiBuilder::new().max_rect(rect));
    face.multiply_opacity(if frame.world.team(team).can_pay(price) { 1.0 } else { 0.45 });
    let (visuals, painter) = (face.visuals(), face.painter_at(rect));
    let (fill, edge) = if is_held {
        (visuals.selection.bg_fill, visuals.selection.stroke)
    } else {
        (face.style().interact(&response).bg_fill, Stroke::NONE)
    };
    painter.rect(rect, 6, fill, edge, StrokeKind::Inside);
    let picture = Rect::from_center_size(rect.center_top() + vec2(0.0, 25.0), vec2(38.0, 38.0));
    match editor.portrait(&definition, 38.0) {
        Some(portrait) => portrait.paint_at(&face, picture),
        None => {
            _ = painter.text(
                picture.center(),
                Align2::CENTER_CENTER,
                crate::widgets::kind_icon(Kind::Card).codepoint,
                FontId::proportional(28.0),
                visuals.text_color(),
            )
        }
    }
    painter.text(
        rect.center_bottom() - vec2(0.0, 3.0),
        Align2::CENTER_BOTTOM,
        title,
        FontId::proportional(11.0),
        visuals.strong_text_color(),
    );
    if let Some(key) = key {
        painter.text(
            rect.right_top() + vec2(-4.0, 3.0),
            Align2::RIGHT_TOP,
            key.name(),
            FontId::proportional(10.0),
            visuals.weak_text_color(),
        );
    }
    if let Some((resource, cost)) = price {
        let color = rules
            .project
            .resources
            .get(rules.resources.id(resource))
            .map_or(visuals.text_color(), |resource| color32(resource.color));
        let text = painter.layout_no_wrap(cost.to_string(), FontId::proportional(12.0), egui::Color32::BLACK);
        let badge = Rect::from_min_size(rect.min + vec2(2.0, 2.0), vec2((text.size().x + 6.0).max(16.0), 16.0));
        painter.rect_filled(badge, 8, color);
        painter.galley(badge.center() - text.size() / 2.0, text, egui::Color32::BLACK);
    }
}
