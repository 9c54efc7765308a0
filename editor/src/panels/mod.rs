//! The docked panels, and where they start out.

mod deck;
mod events;
mod grid;
mod history;
mod inspector;
mod lab;
mod layers;
mod logic;
pub mod manual;
mod mods;
mod palette;
mod plots;
mod prefabs;
mod problems;
mod runs;
mod sheet;
mod totals;
mod tree;
mod tuning;
mod waves;

use std::collections::HashMap;

use egui::Ui;
use egui_dock::{DockState, NodeIndex};
use serde::{Deserialize, Serialize};

pub(crate) use mods::reminder as edited_mod_reminder;

use crate::{editor::Editor, viewport};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Panel {
    Project,
    Palette,
    Layers,
    Prefabs,
    Map,
    Deck,
    Waves,
    Stats,
    Lab,
    Mods,
    Manual,
    Inspector,
    Tuning,
    Plots,
    Totals,
    Runs,
    Logic,
    Events,
    Problems,
    History,
}

/// What panels remember for themselves.
#[derive(Default)]
pub(crate) struct PanelMemory {
    pub plots: plots::Plots,
    /// Each panel's tab, at which the keyboard enters it.
    tabs: HashMap<Panel, (egui::Id, egui::Rect)>,
    deck: deck::Deck,
    events: events::Events,
    layers: layers::Layers,
    logic: logic::Logic,
    manual: manual::Manual,
    palette: palette::Palette,
    prefabs: prefabs::Prefabs,
    pub sheet: sheet::Sheet,
    lab: lab::Lab,
    totals: totals::Totals,
    tree: tree::Tree,
    waves: waves::Waves,
}

pub(crate) fn default_layout() -> DockState<Panel> {
    let mut layout = DockState::new(vec![
        Panel::Map,
        Panel::Deck,
        Panel::Waves,
        Panel::Stats,
        Panel::Lab,
        Panel::Mods,
        Panel::Manual,
    ]);

    let tree = layout.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.735, vec![Panel::Inspector, Panel::Tuning]);
    let [above, _] = tree.split_below(
        rest,
        0.75,
        vec![Panel::Plots, Panel::Totals, Panel::Runs, Panel::Logic, Panel::Events, Panel::Problems, Panel::History],
    );
    let [_, left] = tree.split_left(above, 0.215, vec![Panel::Project]);
    tree.split_below(left, 0.58, vec![Panel::Palette, Panel::Layers, Panel::Prefabs]);
    layout
}

/// The map and the panels that share its place, with the same one in front.
pub(crate) fn middle_of(layout: &DockState<Panel>) -> DockState<Panel> {
    let leaf = layout.iter_leaves().map(|(_, leaf)| leaf).find(|leaf| leaf.tabs.contains(&Panel::Map));
    let mut middle = DockState::new(leaf.map_or(vec![Panel::Map], |leaf| leaf.tabs.clone()));
    leaf.and_then(|leaf| leaf.tabs.get(leaf.active.0))
        .into_iter()
        .for_each(|&front| bring_to_front(&mut middle, front));
    middle
}

pub(crate) fn is_in_front(layout: &DockState<Panel>, panel: Panel) -> bool {
    layout.iter_leaves().any(|(_, leaf)| leaf.tabs.get(leaf.active.0) == Some(&panel))
}

pub(crate) fn bring_to_front(layout: &mut DockState<Panel>, panel: Panel) {
    if let Some(tab) = layout.find_tab(&panel) {
        _ = layout.set_active_tab(tab);
    }
}

/// A stored layout may be from before some of today's panels were added.
pub(crate) fn is_complete(layout: &DockState<Panel>) -> bool {
    default_layout().iter_all_tabs().all(|(_, panel)| layout.find_tab(panel).is_some())
}

pub(crate) struct Panels<'a> {
    pub editor: &'a mut Editor,
    pub memory: &'a mut PanelMemory,
}

impl egui_dock::TabViewer for Panels<'_> {
    type Tab = Panel;

    fn id(&mut self, panel: &mut Panel) -> egui::Id {
        egui::Id::unique(panel)
    }

    fn title(&mut self, panel: &mut Panel) -> egui::WidgetText {
        match (*panel, self.editor.document.resolved().problems().len()) {
            (Panel::Problems, count @ 1..) => format!("Problems ({count})").into(),
            (panel, _) => format!("{panel:?}").into(),
        }
    }

    fn on_tab_button(&mut self, panel: &mut Panel, response: &egui::Response) {
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Tab, true, format!("{panel:?} panel")));
        self.memory.tabs.insert(*panel, (response.id, response.rect));
    }

    fn ui(&mut self, ui: &mut Ui, panel: &mut Panel) {
        let Self { editor, memory } = self;
        if let Some(&(tab, rect)) = memory.tabs.get(panel) {
            editor.focus.add_stop(tab, ui.clip_rect().with_min_y(rect.top()));
        }
        match panel {
            Panel::Project => memory.tree.show(ui, editor),
            Panel::Palette => memory.palette.show(ui, editor),
            Panel::Layers => memory.layers.show(ui, editor),
            Panel::Prefabs => memory.prefabs.show(ui, editor),
            Panel::Map => viewport::show(ui, editor),
            Panel::Deck => memory.deck.show(ui, editor),
            Panel::Waves => memory.waves.show(ui, editor),
            Panel::Logic => memory.logic.show(ui, editor),
            Panel::Events => memory.events.show(ui, editor),
            Panel::Mods => mods::show(ui, editor),
            Panel::Manual => memory.manual.show(ui),
            Panel::Inspector => inspector::show(ui, editor),
            Panel::Plots => memory.plots.show(ui, editor),
            Panel::Stats => memory.sheet.show(ui, editor),
            Panel::Lab => memory.lab.show(ui, editor),
            Panel::Totals => memory.totals.show(ui, editor),
            Panel::Runs => runs::show(ui, editor),
            Panel::Tuning => tuning::show(ui, editor),
            Panel::Problems => problems::show(ui, editor),
            Panel::History => history::show(ui, editor),
        }
    }

    fn tab_style_override(&self, panel: &Panel, style: &egui_dock::TabStyle) -> Option<egui_dock::TabStyle> {
        let body = egui_dock::TabBodyStyle { inner_margin: egui::Margin::ZERO, ..style.tab_body.clone() };
        (*panel == Panel::Map).then(|| egui_dock::TabStyle { tab_body: body, ..style.clone() })
    }

    fn is_closeable(&self, _: &Panel) -> bool {
        false
    }

    /// Each panel scrolls its own list, and lays out only the rows that are in view.
    fn scroll_bars(&self, _: &Panel) -> [bool; 2] {
        [false; 2]
    }
}

fn scrolling() -> egui::ScrollArea {
    egui::ScrollArea::vertical().auto_shrink(false)
}

/// The height of a row of a list.
const ROW: f32 = 20.0;
