//! When each action can be taken, whether it is on, and what it does.

use glam::Vec2;

use super::{Action, Menu};
use crate::{
    dialogs::Dialog,
    editor::Editor,
    files::Departure,
    origin::Origin,
    panels::Panel,
    play::Request,
    prompts::Prompt,
    tools::{Tool, ToolInput},
};

impl Action {
    pub fn tool(self) -> Option<Tool> {
        Some(match self {
            Self::SelectTool => Tool::Select,
            Self::MarqueeTool => Tool::Marquee,
            Self::WandTool => Tool::Wand,
            Self::SameTileTool => Tool::SameTile,
            Self::BrushTool => Tool::Brush,
            Self::LineTool => Tool::Line,
            Self::RectangleTool => Tool::Rectangle,
            Self::EllipseTool => Tool::Ellipse,
            Self::EraserTool => Tool::Eraser,
            Self::FillTool => Tool::Fill,
            Self::UnitTool => Tool::Unit,
            Self::SpawnpointTool => Tool::Spawnpoint,
            Self::ExitTool => Tool::Exit,
            Self::RegionTool => Tool::Region,
            Self::DecorationTool => Tool::Decoration,
            Self::NoteTool => Tool::Note,
            Self::BlockTool => Tool::Block,
            Self::NodeTool => Tool::Node,
            _ => return None,
        })
    }

    pub fn is_enabled(self, editor: &Editor) -> bool {
        let live = editor.play.live();
        let recorded = editor.play.recorded();
        match self {
            Self::Reload => editor.document.folder.is_some(),
            Self::Undo => editor.document.can_undo(),
            Self::Redo => editor.document.history().can_redo(),
            Self::Duplicate | Self::Delete => editor.selected_definition().is_some() || Self::Copy.is_enabled(editor),
            Self::Rename => editor.selected_definition().is_some() || editor.selected_layer().is_some(),
            Self::SelectAll => live.is_none() || editor.gives_orders(),
            Self::Retreat => editor.play.frame().is_some_and(|frame| frame.rules.graph.is_some()),
            Self::Play => editor.level().is_some() && !live.is_some_and(|session| session.is_running()),
            Self::PlayFromCursor => editor.heros_team().is_some(),
            Self::Pause => live.is_some_and(|session| session.is_running()),
            Self::Step => editor.level().is_some() && !live.is_some_and(|session| session.is_over()),
            Self::Stop => live.is_some(),
            Self::Upgrade => editor.traded().is_some(),
            Self::Sell => editor.traded().and(editor.selected_tower()).is_some(),
            Self::ExportTmx | Self::ExportTmj | Self::ExportPng => editor.level().is_some(),
            Self::ExportCommands | Self::SaveReplay => editor.play.session.is_some(),
            Self::StepBack => recorded.is_some_and(|frame| frame.world.tick().0 > 0),
            Self::RecordToEnd => recorded.is_some_and(|frame| !frame.has_ended),
            Self::TakeOver => recorded.is_some_and(|frame| frame.is_in_the_past()),
            _ => self.suits_the_map(editor),
        }
    }

    pub fn is_on(self, editor: &Editor) -> bool {
        match self {
            Self::ToggleMute => editor.preferences.loudness.is_muted,
            Self::Retreat => editor.play.orders.is_retreating,
            Self::ToggleGrid => editor.viewport.shows_grid,
            Self::ToggleMinimap => !editor.preferences.hides_minimap,
            Self::ToggleNotes => editor.viewport.shows_notes,
            Self::ToggleRandom => editor.tools.brush.is_random,
            Self::ToggleRightButton => editor.preferences.right_button_erases,
            Self::ToggleRoutes => editor.viewport.shows_routes,
            Self::ToggleFlow => editor.viewport.shows_flow,
            Self::ToggleRegions => editor.viewport.shows_regions,
            Self::ToggleLogic => editor.shows_logic(),
            Self::ToggleRanges => editor.viewport.shows_ranges,
            Self::ToggleContacts => editor.viewport.shows_contacts,
            Self::ToggleVelocities => editor.viewport.shows_velocities,
            Self::ToggleCoverage => editor.viewport.shows_coverage,
            _ => self.tool() == Some(editor.tools.active) && editor.play.card.is_none(),
        }
    }

    /// `ToggleSidePanels` and `ResetLayout` are the window's to carry out.
    pub fn run(self, editor: &mut Editor) {
        if matches!(self.describe().menu, Menu::Edit | Menu::Level | Menu::Nudge) && self != Self::Cancel {
            // The stroke or drag in progress would go on with things that are no longer as it found them.
            editor.use_tool(ToolInput::Release);
        }
        let definition = editor.selected_definition();
        match self {
            Self::New => editor.prompt = Some(Prompt::Start(crate::start::Start::new(&editor.ctx))),
            Self::Open => editor.ask_to_open(),
            Self::Reload => {
                if let Some(folder) = &editor.document.folder {
                    editor.depart(Departure::Open(Origin::Folder(folder.root().to_owned())));
                }
            }
            Self::Save => editor.save(None),
            Self::SaveAs => editor.save_as(None),
            Self::Import => editor.ask_to_import(),
            Self::ExportTmx => editor.ask_to_export("tmx"),
            Self::ExportTmj => editor.ask_to_export("tmj"),
            Self::ExportPng => editor.ask_to_export("png"),
            Self::ImportCards => editor.ask_for_cards(),
            Self::Quit => editor.depart(Departure::Quit),
            Self::Undo => editor.document.undo(),
            Self::Redo => editor.document.redo(),
            Self::Duplicate if let Some(key) = &definition => editor.duplicate(key),
            Self::Rename if let Some(key) = &definition => editor.prompt = Some(Prompt::rename(key.path())),
            Self::Delete if let Some(key) = &definition => editor.delete(&key.path()),
            Self::Find => editor.prompt = Some(Dialog::find_in_project(editor).into()),
            Self::FindCommand => editor.prompt = Some(Dialog::find_command(editor).into()),
            Self::Keys => editor.prompt = Some(Dialog::keys().into()),
            Self::SelectAll if editor.gives_orders() => _ = editor.choose_sources(Vec2::MIN, Vec2::MAX),
            Self::Retreat => {
                editor.take_tool(Tool::Select);
                editor.play.orders.is_retreating ^= true;
            }

            Self::Cancel => editor.use_tool(ToolInput::Cancel),
            Self::ZoomToFit => editor.viewport.fit(),
            Self::ToggleGrid => editor.viewport.shows_grid ^= true,
            Self::ToggleRoutes => editor.viewport.shows_routes ^= true,
            Self::ToggleFlow => editor.viewport.shows_flow ^= true,
            Self::ToggleRegions => editor.viewport.shows_regions ^= true,
            Self::ToggleLogic => editor.toggle_logic(),
            Self::ToggleRanges => editor.viewport.shows_ranges ^= true,
            Self::ToggleCoverage => editor.viewport.shows_coverage ^= true,
            Self::Upgrade => editor.command_tower(|at| sandtable_sim::Action::Upgrade { at }),
            Self::Sell => editor.command_tower(|at| sandtable_sim::Action::Sell { at }),
            Self::ToggleContacts => editor.viewport.shows_contacts ^= true,
            Self::ToggleVelocities => editor.viewport.shows_velocities ^= true,
            Self::ToggleTheme => {
                editor.ctx.set_theme(egui::Theme::from_dark_mode(editor.ctx.theme() == egui::Theme::Light))
            }
            Self::NextPanel | Self::PreviousPanel => editor.focus.step(&editor.ctx, self == Self::NextPanel),
            Self::LargerText => egui::gui_zoom::zoom_in(&editor.ctx),
            Self::SmallerText => egui::gui_zoom::zoom_out(&editor.ctx),
            Self::Play => editor.start_or_resume(),
            Self::PlayFromCursor => editor.play_from(editor.viewport.focus()),
            Self::Pause => editor.play.pause(),
            Self::Step => editor.step_playtest(),
            Self::StepBack => editor.travel(Request::StepBack),
            Self::RecordToEnd => editor.travel(Request::RecordToEnd),
            Self::TakeOver => editor.travel(Request::TakeOver),
            Self::SaveReplay => editor.ask_to_save_replay(),
            Self::Build => editor.ask_to_build(None),
            Self::OpenPack => editor.ask_for_pack(),
            Self::ToggleMute => editor.toggle_mute(),
            Self::OpenReplay => editor.ask_for_replay(),
            Self::Stop => editor.play.stop(),
            Self::Slower => editor.play.shift_speed(-1),
            Self::Faster => editor.play.shift_speed(1),
            Self::ExportCommands => editor.ask_to_export_commands(),
            Self::Guide => editor.begin_guide(),
            Self::Manual => editor.wanted_panels.push(Panel::Manual),
            _ => editor.echoing(&[], |editor| self.run_on_the_map(editor)),
        }
    }
}
