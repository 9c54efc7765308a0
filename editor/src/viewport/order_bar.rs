//! Under the map in a playtest on a graph: whose view is shown, how much is sent, what can be built, and the retreat.

use egui::{Button, Key, Ui};
use egui_material_icons::icons::ICON_VISIBILITY;
use sandtable_content::{DefKey, Kind, fields::in_words};
use sandtable_sim::{Command, Team};

use super::{ViewAs, hand};
use crate::{
    actions::Action,
    editor::Editor,
    play::Frame,
    widgets::{counted, icon_button, named, short, shortcut, with_icon},
};

const SHARES: [(f64, &str, Key); 4] =
    [(0.25, "25%", Key::Num1), (0.5, "50%", Key::Num2), (0.75, "75%", Key::Num3), (1.0, "All", Key::Num4)];

/// A team that has nothing to show in a hand is chosen here. Under a hand there is room for only one row.
pub(super) fn show(ui: &mut Ui, editor: &mut Editor, frame: &Frame, team: Team, has_hand: bool) {
    ui.horizontal_wrapped(|ui| {
        if has_hand {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 4.0);
            orders(ui, editor, frame, team);
        } else {
            hand::players(ui, editor, frame, team);
        }
        ui.separator();
        view_as(ui, editor, frame, team);
        ui.separator();
        ui.add(egui::Label::new(holdings(frame, team)).truncate());
    });
    if !has_hand {
        ui.horizontal_wrapped(|ui| orders(ui, editor, frame, team));
    }
}

fn holdings(frame: &Frame, team: Team) -> String {
    if frame.world.team(team).is_out {
        return format!("{} is out", frame.rules.team_title(team));
    }
    let totals = frame.world.graph_totals(team);
    let [troops, production] = [totals.troops.floor(), totals.production].map(short);
    format!("{} · {troops} troops · +{production}/s", counted(totals.nodes as usize, "node"))
}

fn orders(ui: &mut Ui, editor: &mut Editor, frame: &Frame, team: Team) {
    ui.weak("Send");
    // The number keys are the cards', where there are any.
    let has_keys = frame.world.team(team).hand().is_empty();
    for (share, name, key) in SHARES {
        let button = named(ui.selectable_label(editor.play.orders.share == share, name), &format!("Send {name}"));
        let hint = format!("How much of each chosen garrison goes  {}", if has_keys { key.name() } else { "" });
        if button.on_hover_text(hint).clicked() || (has_keys && editor.viewport.is_pressed(ui, key)) {
            editor.play.orders.share = share;
        }
    }
    ui.separator();

    buildings(ui, editor, frame);
    ui.separator();
    let (about, is_on) = (Action::Retreat.describe(), Action::Retreat.is_on(editor));
    let retreat = named(ui.add(Button::new(with_icon(about.icon, "Retreat")).selected(is_on)), "Retreat");
    if retreat.on_hover_text(format!("{}  {}", about.label, shortcut(ui, Action::Retreat))).clicked() {
        editor.actions.push(Action::Retreat);
    }
}

fn view_as(ui: &mut Ui, editor: &mut Editor, frame: &Frame, played: Team) {
    let (rules, viewer) = (&frame.rules, editor.viewer(frame));
    let title = |viewer: Option<Team>| viewer.map_or("Everyone".to_owned(), |team| rules.team_title(team));
    ui.weak("View as");
    let picker = egui::ComboBox::from_id_salt("view as").width(60.0).truncate().selected_text(title(viewer));
    let picker = picker.show_ui(ui, |ui| {
        for choice in std::iter::once(None).chain(rules.teams.keys().map(Some)) {
            if ui.selectable_label(choice == viewer, title(choice)).clicked() {
                editor.play.view_as = match choice {
                    None => ViewAs::Everyone,
                    Some(team) if team == played => ViewAs::Player,
                    Some(team) => ViewAs::Team(rules.teams.id(team).clone()),
                };
            }
        }
    });
    named(picker.response, "View as").on_hover_text("Whose fog of war the map shows");
    let spectate = icon_button(ui, ICON_VISIBILITY, "Spectate");
    if spectate.on_hover_text("Leave every team to its bot, and see everything").clicked() {
        (editor.play.view_as, editor.play.leaves_team_to_bot) = (ViewAs::Everyone, true);
        // In the past, a command would take over.
        for team in rules.teams.keys().filter(|_| !frame.is_in_the_past()) {
            editor.play.command(Command::by(rules.teams.id(team), sandtable_sim::Action::Bot(true)));
        }
    }
}

fn buildings(ui: &mut Ui, editor: &mut Editor, frame: &Frame) {
    for (kind, rule) in frame.rules.buildings.iter().filter(|(_, rule)| !rule.is_fixed) {
        let key = DefKey::new(Kind::Building, frame.rules.buildings.id(kind).clone());
        let (title, Some(sites)) = (frame.rules.project.title(&key), editor.building_sites(kind)) else { continue };
        let mut content = egui::Atoms::new(format!("{title} for {}", short(rule.cost)));
        editor.portrait(&key, 16.0).into_iter().for_each(|portrait| content.push_left(portrait));
        let button = named(ui.add_enabled(sites.is_ok(), Button::new(content)), &format!("Build {title}"));
        let gains = [(rule.production, "troops a second"), (rule.boost, "more at each neighbour that makes any")];
        let gains =
            gains.iter().filter(|(rate, _)| *rate > 0.0).map(|(rate, what)| format!("{} {what}. ", short(*rate)));
        let about = gains.collect::<String>() + "It is built on each chosen node that can pay.";
        match sites {
            Ok(nodes) if button.clone().on_hover_text(&about).clicked() => {
                for node in nodes {
                    editor.order(sandtable_sim::Action::Build { node, building: key.id.to_string() });
                }
            }
            Ok(_) => {}
            Err(refusal) => _ = button.on_disabled_hover_text(format!("{about}\n{}.", in_words(&refusal.to_string()))),
        }
    }
}
