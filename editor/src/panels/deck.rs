//! A team's deck: every card of the project, with those in the deck first.

use std::collections::BTreeMap;

use egui::{Align2, FontId, Ui, vec2};
use sandtable_content::{DefKey, Id, Kind, Project, defs::CardId};
use serde_json::json;

use super::scrolling;
use crate::{
    card_face::{self, Face},
    editor::Editor,
    focus::asks_for_menu,
    widgets::{advice, counted, named, picker},
};

#[derive(Default)]
pub(super) struct Deck {
    team: Option<Id>,
    search: String,
}

impl Deck {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let (project, level) = (editor.project(), editor.level().unwrap_or_default());
        self.team = self.team.take().filter(|team| level.teams.contains_key(team)).or(level.home_team().cloned());
        let Some(team) = self.team.clone().filter(|_| !project.cards.is_empty()) else {
            return advice(ui, "A deck needs a team and some cards. Press + beside Cards in the Project panel.");
        };
        let (deck, path) = (&level.teams[&team].deck, editor.level_path().join("teams").join(&team).join("deck"));
        ui.horizontal_wrapped(|ui| {
            picker(
                ui,
                "Team whose deck to edit",
                &mut self.team,
                level.teams.iter().map(|(id, team)| (id, id.title(&team.name))),
            );
            ui.label(counted(deck.len(), "card") + &average_costs(&project, deck));
            named(
                ui.add(egui::TextEdit::singleline(&mut self.search).hint_text("Find a card").desired_width(120.0)),
                "Find a card",
            );
        });
        ui.weak("Click a card to put it in or take it out. Right-click to edit it.");
        let title = |id: &Id| project.title(&DefKey::new(Kind::Card, id.clone()));
        let joining = project.joining_shop(&level.teams[&team]);
        let mut others: Vec<&Id> = project
            .cards
            .keys()
            .filter(|id| !deck.iter().any(|held| **held == **id) && !joining.contains(id))
            .collect();
        others.retain(|id| title(id).to_lowercase().contains(&self.search.to_lowercase()));
        others.sort_by(|a, b| project.cards[*a].cost.0.total_cmp(&project.cards[*b].cost.0));
        scrolling().show(ui, |ui| {
            ui.strong("In the deck");
            if let Some(index) = cards(ui, editor, "Take out", deck.iter().map(|id| &**id)) {
                editor.edit(&format!("Take {} out of the deck", title(&deck[index])), |source| {
                    source.remove(&path.join(index))
                });
            }
            ui.add_space(6.0);
            if !joining.is_empty() {
                ui.strong("Towers that mods add to the shop");
                if let Some(index) = cards(ui, editor, "Edit", joining.iter().copied()) {
                    editor.choose(&DefKey::new(Kind::Card, joining[index].clone()).path());
                }
                ui.add_space(6.0);
            }
            ui.strong("Other cards");
            if let Some(index) = cards(ui, editor, "Put in", others.iter().copied()) {
                let id = others[index];
                editor.edit(&format!("Put {} in the deck", title(id)), |source| {
                    source.rearrange(&path, |deck| deck.push(json!(id)))
                });
            }
        });
    }
}

/// `, costing 3.4 on average`. Costs in different resources are kept apart.
fn average_costs(project: &Project, deck: &[CardId]) -> String {
    let mut costs = BTreeMap::<&Id, Vec<f64>>::new();
    for card in deck.iter().filter_map(|id| project.cards.get(&**id)) {
        card.resource.iter().for_each(|resource| costs.entry(resource).or_default().push(card.cost.0));
    }
    let averages = costs.iter().map(|(&resource, own)| {
        let average = own.iter().sum::<f64>() / own.len() as f64;
        let title = project.title(&DefKey::new(Kind::Resource, resource.clone())).to_lowercase();
        if costs.len() > 1 { format!("{average:.1} {title}") } else { format!("{average:.1}") }
    });
    averages
        .reduce(|all, next| format!("{all} or {next}"))
        .map(|all| format!(", costing {all} on average"))
        .unwrap_or_default()
}

/// Gives the index of the card that was clicked.
fn cards<'a>(
    ui: &mut Ui,
    editor: &mut Editor,
    verb: &str,
    ids: impl ExactSizeIterator<Item = &'a Id>,
) -> Option<usize> {
    let (project, mut clicked) = (editor.project(), None);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        if ids.len() == 0 {
            let (rect, _) = ui.allocate_exact_size(card_face::SIZE, egui::Sense::hover());
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                "None",
                FontId::proportional(12.0),
                ui.visuals().weak_text_color(),
            );
        }
        for (index, id) in ids.enumerate() {
            let price = project.cards.get(id).and_then(|card| Some((card.resource.as_deref()?.clone(), card.cost.0)));
            let response =
                Face { card: id, price, verb, is_held: false, is_playable: true, key: None, width: card_face::SIZE.x }
                    .show(ui, editor);
            clicked = clicked.or(response.clicked().then_some(index));
            if asks_for_menu(&response) {
                editor.choose(&DefKey::new(Kind::Card, id.clone()).path());
            }
        }
    });
    clicked
}
