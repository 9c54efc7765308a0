//! Beside the selected tower of a playtest: what upgrading it would change, and buttons to upgrade and sell it.

use egui::{Align2, Button, RichText, Ui};
use glam::Vec2;
use sandtable_content::{DefKey, Kind, fields::in_words};
use sandtable_sim::{Refusal, Rules, rules::Price};

use crate::{
    actions::Action,
    editor::Editor,
    widgets::{named, short, shortcut, with_icon},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) -> Option<()> {
    let (frame, row) = editor.selected_tower().filter(|_| editor.play.card.is_none())?;
    let (rules, world, viewport) = (&*frame.rules, &frame.world, &editor.viewport);
    let tower = world.emplacement(row);
    // It opens toward the middle of the view, where there is room.
    let is_low = viewport.screen_position(tower.at).y > viewport.rect.center().y;
    let (pivot, side) = if is_low { (Align2::CENTER_BOTTOM, -1.0) } else { (Align2::CENTER_TOP, 1.0) };
    let anchor = viewport.screen_position(tower.at + Vec2::Y * side * (world.units().radius[row] + 0.5));
    let area =
        egui::Area::new(egui::Id::unique("tower menu")).pivot(pivot).fixed_pos(anchor).constrain_to(viewport.rect);
    area.order(egui::Order::Middle).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let title = rules.project.title(&DefKey::new(Kind::Unit, rules.units.id(tower.kind).clone()));
            ui.strong(format!("{title}, tier {} of {}", tower.upgrades + 1, rules.units[tower.kind].tiers.len()));
            let next = world.next_tier(rules, row).ok();
            let figures = |upgrades| {
                let guns = sandtable_sim::Emplacement { upgrades, ..tower }.guns(rules);
                guns.fold([0.0, 0.0], |[rate, far], gun| [rate + gun.damage_rate(), gun.weapon.reach.farthest.max(far)])
            };
            let (now, then) = (figures(tower.upgrades), figures(tower.upgrades + u8::from(next.is_some())));
            for (index, name) in ["Damage a second", "Reach from its centre"]
                .into_iter()
                .enumerate()
                .filter(|(index, _)| now[*index] > 0.0)
            {
                let [now, then] = [now, then].map(|figures| short(figures[index].into()));
                let change = if now == then { String::new() } else { format!(", then {then}") };
                ui.label(RichText::new(format!("{name}: {now}{change}")).small());
            }
            ui.horizontal(|ui| {
                if let Some(next) = next {
                    button(ui, editor, rules, Action::Upgrade, next.cost, world.check_upgrade(rules, row).err());
                }
                if let Some(refund) = world.tier_of(rules, row).refund {
                    button(ui, editor, rules, Action::Sell, refund, world.check_sale(rules, row).err());
                }
            });
        });
    });
    Some(())
}

/// The hero's health, and a button for its next tier.
pub(super) fn hero_status(ui: &mut Ui, editor: &mut Editor, width: f32) -> Option<()> {
    let (frame, row) = editor.hero()?;
    let (rules, world, units) = (&*frame.rules, &frame.world, frame.world.units());
    ui.allocate_ui_with_layout(egui::vec2(width, 50.0), egui::Layout::top_down(egui::Align::Min), |ui| {
        let tier = if rules.units[units.kind[row]].tiers.len() > 1 {
            format!(", tier {}", units.upgrades[row] + 1)
        } else {
            String::new()
        };
        let text = RichText::new(format!("{} HP{tier}", units.health[row].ceil())).strong();
        let bar = egui::ProgressBar::new(units.health[row] / units.full_health[row]).corner_radius(4);
        ui.add(bar.fill(crate::theme::color32(rules.teams[units.team[row]].color.faded(0.5))).text(text));
        if let Some(next) = world.next_tier(rules, row).ok().filter(|_| editor.selected_tower().is_none()) {
            button(ui, editor, rules, Action::Upgrade, next.cost, world.check_upgrade(rules, row).err());
        }
    });
    Some(())
}

fn button(ui: &mut Ui, editor: &mut Editor, rules: &Rules, action: Action, price: Price, refusal: Option<Refusal>) {
    let about = action.describe();
    let verb = about.label.split(' ').next().unwrap_or_default();
    let price = price.map_or("nothing".to_owned(), |(resource, amount)| {
        let title = rules.project.title(&DefKey::new(Kind::Resource, rules.resources.id(resource).clone()));
        format!("{} {}", short(amount), title.to_lowercase())
    });
    let text = format!("{verb} for {price}");
    let is_enabled = refusal.is_none() && action.is_enabled(editor);
    let response = named(ui.add_enabled(is_enabled, Button::new(with_icon(about.icon, &text))), &text);
    let why_not = refusal.map_or("The match is over".to_owned(), |refusal| in_words(&refusal.to_string()));
    if response.on_hover_text(shortcut(ui, action)).on_disabled_hover_text(why_not).clicked() {
        editor.actions.push(action);
    }
}
