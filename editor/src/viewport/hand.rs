//! Under or beside the map in a playtest: one team's resources and cards, and how the waves stand.

use egui::{Key, Ui};
use glam::Vec2;
use sandtable_content::{DefKey, Id, Kind};
use sandtable_sim::{Action, CardKind, Command, Team};

use super::{order_bar, stocks, to_glam, tower_menu};
use crate::{
    card_face::{self, Face},
    editor::Editor,
    keys::DIGITS,
    play::Frame,
    widgets::{clock, picker},
};

/// What the hand takes from the map: its width beside it, for four cards abreast, or its height under it.
const ROOM: Vec2 = Vec2::new(4.0 * (card_face::SIZE.x + 6.0) + 4.0, card_face::SIZE.y + 8.0);

/// What is carried from the hand to the map. The card itself is `Play::card`.
pub(super) struct DraggedCard;

/// The hand goes where it leaves the map larger.
pub(super) fn show(ui: &mut Ui, editor: &mut Editor, frame: &Frame, bar: egui::Frame) {
    let Some(team) = editor.play.team.as_ref().and_then(|id| frame.rules.teams.key(id)) else { return };
    if frame.rules.graph.is_some() {
        let state = frame.world.team(team);
        let has_hand = !state.hand().is_empty() || !state.stocks.is_empty() || editor.hero().is_some();
        let panel = egui::Panel::bottom("orders").frame(bar).resizable(false).show_separator_line(false);
        panel.show(ui, |ui| order_bar::show(ui, editor, frame, team, has_hand));
        if !has_hand {
            return;
        }
    }
    let zoom = |side: Vec2| ((to_glam(ui.available_size()) - ROOM * side) / frame.rules.terrain.size()).min_element();
    let is_beside = !frame.world.team(team).hand().is_empty() && zoom(Vec2::X) > zoom(Vec2::Y);
    let panel =
        if is_beside { egui::Panel::right("side hand").exact_size(ROOM.x) } else { egui::Panel::bottom("hand") };
    panel.frame(bar).resizable(false).show_separator_line(false).show(ui, |ui| {
        ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
        if is_beside { column(ui, editor, frame, team) } else { row(ui, editor, frame, team) }
    });
}

fn column(ui: &mut Ui, editor: &mut Editor, frame: &Frame, team: Team) {
    players(ui, editor, frame, team);
    waves(ui, frame);
    stocks::show(ui, frame, team, stocks::BAR_HEIGHT);
    tower_menu::hero_status(ui, editor, ui.available_width());
    ui.add_space(6.0);
    egui::ScrollArea::vertical()
        .show(ui, |ui| ui.horizontal_wrapped(|ui| cards(ui, editor, frame, team, card_face::SIZE.x)));
}

fn row(ui: &mut Ui, editor: &mut Editor, frame: &Frame, team: Team) {
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(150.0);
            players(ui, editor, frame, team);
            waves(ui, frame);
        });
        let state = frame.world.team(team);
        // Many bars are thinner, so that they take no more of the map than a card does.
        ui.vertical(|ui| {
            ui.set_width(104.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            let height = (card_face::SIZE.y + 6.0) / state.stocks.len().max(1) as f32 - 2.0;
            stocks::show(ui, frame, team, height.clamp(15.0, stocks::BAR_HEIGHT));
        });
        tower_menu::hero_status(ui, editor, if state.hand().is_empty() { 190.0 } else { 112.0 });
        // A long shop narrows its cards before it scrolls.
        let count = state.hand().len() + usize::from(state.next_card().is_some());
        let room = ui.available_width() / count.max(1) as f32;
        ui.spacing_mut().item_spacing.x = 2.0;
        let width = (room - 2.0).clamp(28.0, card_face::SIZE.x).floor();
        egui::ScrollArea::horizontal().show(ui, |ui| cards(ui, editor, frame, team, width));
    });
}

fn cards(ui: &mut Ui, editor: &mut Editor, frame: &Frame, team: Team, width: f32) {
    let state = frame.world.team(team);
    let is_from_the_lab = editor.play.live().is_some_and(|session| session.trial.is_some());
    if state.hand().is_empty() && !is_from_the_lab && editor.hero().is_none() && frame.rules.graph.is_none() {
        ui.weak("This team has no cards. Give it some in the Deck panel.");
    }
    for (slot, &kind) in state.hand().iter().enumerate() {
        card(ui, editor, frame, team, kind, DIGITS.get(slot).copied(), width);
    }
    if let Some(next) = state.next_card() {
        next_card(ui, editor, frame.rules.cards.id(next), width);
    }
}

pub(super) fn players(ui: &mut Ui, editor: &mut Editor, frame: &Frame, team: Team) {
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
    let Some(plan) = &frame.rules.plan else {
        ui.heading(clock(frame.rules.seconds(frame.world.tick())));
        return;
    };
    let of_last = plan.last_wave.map(|last| format!(" of {last}")).unwrap_or_default();
    ui.label(format!("Wave {}{of_last}", frame.world.wave()));
    if let Some(due) = frame.world.next_wave_at(&frame.rules).filter(|_| !plan.waits_for_effects) {
        ui.weak(format!("Next in {}", clock(frame.rules.seconds(due - frame.world.tick()).ceil())));
    }
}

fn card(ui: &mut Ui, editor: &mut Editor, frame: &Frame, team: Team, kind: CardKind, key: Option<Key>, width: f32) {
    let (rules, id) = (&frame.rules, frame.rules.cards.id(kind));
    let offer = frame.world.offer(rules, team, kind).ok();
    let price =
        offer.and_then(|offer| offer.price).map(|(resource, cost)| (rules.resources.id(resource).clone(), cost));
    let is_playable =
        frame.world.outcome().is_none() && offer.is_some_and(|offer| frame.world.team(team).can_pay(offer.price));
    let is_held = editor.play.card.as_ref() == Some(id);
    let response = Face { card: id, price, verb: "Play", is_held, is_playable, key, width }.show(ui, editor);
    let is_typed = key.is_some_and(|key| editor.viewport.is_pressed(ui, key));
    if response.clicked() || response.drag_started() || is_typed {
        editor.play.card = (!is_held || response.drag_started()).then(|| id.clone());
    }
    response.dnd_set_drag_payload(DraggedCard);
}

fn next_card(ui: &mut Ui, editor: &mut Editor, card: &Id, width: f32) {
    let key = DefKey::new(Kind::Card, card.clone());
    let title = editor.project().title(&key);
    let size = egui::vec2(width, card_face::SIZE.y);
    let shown = ui.allocate_ui_with_layout(size, egui::Layout::top_down(egui::Align::Center), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add(egui::Label::new(egui::RichText::new("Next").weak().small()).extend());
        editor.portrait(&key, 28.0).into_iter().for_each(|portrait| _ = ui.add(portrait));
        if width >= card_face::NARROW {
            ui.add(egui::Label::new(egui::RichText::new(&title).small()).truncate());
        }
    });
    shown.response.on_hover_text(format!("The next card is {title}"));
}
