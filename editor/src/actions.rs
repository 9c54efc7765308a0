//! Everything that a menu, a button or a key can ask for, in one table that also writes the manual's page of keys.

use egui::{Key, KeyboardShortcut, Modifiers};
use egui_material_icons::{MaterialIcon, icons::*};
use glam::Vec2;
use sandtable_content::tiles::Flips;

use crate::{
    editor::{Editor, Selection},
    files::Departure,
    origin::Origin,
    panels::Panel,
    play::Request,
    prompts::Prompt,
    tools::{Tool, ToolInput},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Menu {
    File,
    Edit,
    View,
    Tools,
    Play,
    Help,
}

impl Menu {
    pub const ALL: [Self; 6] = [Self::File, Self::Edit, Self::View, Self::Tools, Self::Play, Self::Help];
}

pub(crate) struct Description {
    pub menu: Menu,
    pub label: &'static str,
    pub icon: MaterialIcon,
    /// The first is the one that is shown.
    pub keys: &'static [KeyboardShortcut],
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! actions {
    ($($menu:ident { $($action:ident $label:literal $icon:ident [$($modifiers:ident $key:ident),*];)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Action {
            $($($action,)*)*
        }

        impl Action {
            pub const ALL: &[Self] = &[$($(Self::$action,)*)*];

            pub fn describe(self) -> Description {
                match self {
                    $($(Self::$action => Description {
                        menu: Menu::$menu,
                        label: $label,
                        icon: $icon,
                        keys: const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },
                    },)*)*
                }
            }
        }
    };
}

actions! {
    File {
        New "New…" ICON_NOTE_ADD [CTRL N];
        Open "Open…" ICON_FOLDER_OPEN [CTRL O];
        Reload "Reload from disk" ICON_REFRESH [CTRL R];
        Save "Save" ICON_SAVE [CTRL S];
        SaveAs "Save as…" ICON_SAVE_AS [CTRL_SHIFT S];
        Import "Import a Tiled map…" ICON_UPLOAD_FILE [CTRL I];
        ImportCards "Open a crforge card folder…" ICON_STYLE [];
        OpenReplay "Open a replay…" ICON_MOVIE [];
        Quit "Quit" ICON_LOGOUT [CTRL Q];
    }
    Edit {
        Undo "Undo" ICON_UNDO [CTRL Z];
        Redo "Redo" ICON_REDO [CTRL Y, CTRL_SHIFT Z];
        Duplicate "Duplicate" ICON_CONTENT_COPY [CTRL D];
        Rename "Rename…" ICON_EDIT [NONE F2];
        Delete "Delete" ICON_DELETE [NONE Delete, NONE Backspace];
        SelectAll "Select all placed things, or all your nodes" ICON_SELECT_ALL [CTRL A];
        Cancel "Cancel or deselect" ICON_DESELECT [NONE Escape];
    }
    View {
        ZoomToFit "Zoom to fit" ICON_FIT_SCREEN [CTRL Slash, NONE Home];
        ToggleGrid "Grid" ICON_GRID_ON [CTRL G];
        ToggleRoutes "Routes" ICON_ROUTE [NONE R];
        ToggleFlow "Flow arrows" ICON_DOUBLE_ARROW [SHIFT F];
        ToggleRegions "Regions" ICON_HIGHLIGHT_ALT [SHIFT R];
        ToggleLogic "Blocks and wires" ICON_CABLE [SHIFT L];
        ToggleRanges "Tower ranges" ICON_RADAR [SHIFT C];
        ToggleCoverage "Tower coverage" ICON_BLUR_ON [NONE C];
        ToggleContacts "Contacts" ICON_COMPRESS [NONE K];
        ToggleVelocities "Velocities" ICON_NORTH_EAST [NONE V];
        ToggleTheme "Light or dark" ICON_CONTRAST [];
        ResetLayout "Reset the panels" ICON_DASHBOARD [];
    }
    Tools {
        SelectTool "Select" ICON_ARROW_SELECTOR_TOOL [NONE S];
        BrushTool "Brush" ICON_BRUSH [NONE B];
        EraserTool "Eraser" ICON_INK_ERASER [NONE E];
        FillTool "Fill" ICON_FORMAT_COLOR_FILL [NONE F];
        UnitTool "Place unit" ICON_PERSON_ADD [NONE U];
        SpawnpointTool "Place spawnpoint" ICON_INPUT_CIRCLE [NONE I];
        ExitTool "Place exit" ICON_FLAG [NONE O];
        RegionTool "Draw a region" ICON_ACTIVITY_ZONE [NONE G];
        BlockTool "Place and wire logic" ICON_ACCOUNT_TREE [NONE L];
        NodeTool "Place nodes and roads" ICON_HUB [NONE N];
        FlipAcross "Flip the tile left to right" ICON_SWAP_HORIZ [NONE X];
        FlipDown "Flip the tile top to bottom" ICON_SWAP_VERT [NONE Y];
    }
    Play {
        Play "Play" ICON_PLAY_ARROW [NONE F5];
        PlayFromCursor "Play from the cursor" ICON_MY_LOCATION [NONE P];
        Pause "Pause" ICON_PAUSE [NONE F6];
        Step "Step one tick" ICON_SKIP_NEXT [NONE F7];
        StepBack "Step back one tick" ICON_SKIP_PREVIOUS [SHIFT F7];
        RecordToEnd "Record to the end" ICON_KEYBOARD_TAB [NONE F9];
        TakeOver "Take over from here" ICON_ALT_ROUTE [NONE T];
        Stop "Stop" ICON_STOP [NONE F8, SHIFT F5];
        Slower "Slower" ICON_FAST_REWIND [NONE Comma];
        Faster "Faster" ICON_FAST_FORWARD [NONE Period];
        Upgrade "Upgrade the selected tower, or the hero" ICON_KEYBOARD_DOUBLE_ARROW_UP [NONE Q];
        Sell "Sell the selected tower" ICON_SELL [NONE Z];
        SaveReplay "Save the playtest as a replay…" ICON_MOVIE [];
        Retreat "Turn back the armies in a circle" ICON_U_TURN_LEFT [NONE H];
        ExportCommands "Export the playtest's commands…" ICON_DESCRIPTION [];
    }
    Help {
        Manual "Manual" ICON_MENU_BOOK [NONE F1];
    }
}

impl Action {
    /// The action whose keys were just pressed. While text is being typed, only keys that type nothing count.
    /// While a hero is played, its keys are its own.
    pub fn pressed(ctx: &egui::Context, is_typing: bool, is_steering: bool) -> Vec<Self> {
        let works_in_text = |action: Self| {
            matches!(action.describe().menu, Menu::File | Menu::Help)
                || matches!(action, Self::Play | Self::Pause | Self::Step | Self::StepBack | Self::Stop)
        };
        let find = |event: &egui::Event| {
            let &egui::Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
            if is_steering
                && !modifiers.command
                && crate::viewport::STEERING_KEYS.iter().any(|(keys, _)| keys.contains(&key))
            {
                return None;
            }
            let matches = |keys: &KeyboardShortcut| keys.logical_key == key && modifiers.matches_exact(keys.modifiers);
            Self::ALL
                .iter()
                .copied()
                .find(|&action| action.describe().keys.iter().any(matches) && (!is_typing || works_in_text(action)))
        };
        ctx.input(|input| input.events.iter().filter_map(find).collect())
    }

    pub fn tool(self) -> Option<Tool> {
        Some(match self {
            Self::SelectTool => Tool::Select,
            Self::BrushTool => Tool::Brush,
            Self::EraserTool => Tool::Eraser,
            Self::FillTool => Tool::Fill,
            Self::UnitTool => Tool::Unit,
            Self::SpawnpointTool => Tool::Spawnpoint,
            Self::ExitTool => Tool::Exit,
            Self::RegionTool => Tool::Region,
            Self::BlockTool => Tool::Block,
            Self::NodeTool => Tool::Node,
            _ => return None,
        })
    }

    pub fn is_enabled(self, editor: &Editor) -> bool {
        let live = editor.play.live();
        let has_things = matches!(editor.selection, Selection::Things(_)) && editor.play.allows_editing();
        let recorded = editor.play.recorded();
        match self {
            Self::Reload => editor.document.folder.is_some(),
            Self::Undo => editor.document.can_undo(),
            Self::Redo => editor.document.history().can_redo(),
            Self::Duplicate | Self::Delete => has_things || editor.selected_definition().is_some(),
            Self::Rename => editor.selected_definition().is_some(),
            Self::SelectAll => live.is_none() || editor.gives_orders(),
            Self::Retreat => editor.play.frame().is_some_and(|frame| frame.rules.graph.is_some()),
            Self::Play => editor.level().is_some() && !live.is_some_and(|session| session.is_running()),
            Self::PlayFromCursor => editor.heros_team().is_some(),
            Self::Pause => live.is_some_and(|session| session.is_running()),
            Self::Step => editor.level().is_some() && !live.is_some_and(|session| session.is_over()),
            Self::Stop => live.is_some(),
            Self::Upgrade => editor.traded().is_some(),
            Self::Sell => editor.traded().and(editor.selected_tower()).is_some(),
            Self::ExportCommands | Self::SaveReplay => editor.play.session.is_some(),
            Self::StepBack => recorded.is_some_and(|frame| frame.world.tick().0 > 0),
            Self::RecordToEnd => recorded.is_some_and(|frame| !frame.has_ended),
            Self::TakeOver => recorded.is_some_and(|frame| frame.is_in_the_past()),
            // A match that is under way cannot take on a change to its map.
            _ => self.tool().is_none_or(|tool| editor.play.allows_editing() || tool.works_in_play()),
        }
    }

    pub fn is_on(self, editor: &Editor) -> bool {
        match self {
            Self::Retreat => editor.play.orders.is_retreating,
            Self::ToggleGrid => editor.viewport.shows_grid,
            Self::ToggleRoutes => editor.viewport.shows_routes,
            Self::ToggleFlow => editor.viewport.shows_flow,
            Self::ToggleRegions => editor.viewport.shows_regions,
            Self::ToggleLogic => editor.viewport.shows_logic,
            Self::ToggleRanges => editor.viewport.shows_ranges,
            Self::ToggleContacts => editor.viewport.shows_contacts,
            Self::ToggleVelocities => editor.viewport.shows_velocities,
            Self::ToggleCoverage => editor.viewport.shows_coverage,
            _ => self.tool() == Some(editor.tools.active) && editor.play.card.is_none(),
        }
    }

    /// `ResetLayout` is the window's to carry out.
    pub fn run(self, editor: &mut Editor) {
        if matches!(self, Self::Undo | Self::Redo | Self::Duplicate | Self::Delete) {
            // The stroke or drag in progress would go on with things that are no longer as it found them.
            editor.use_tool(ToolInput::Release);
        }
        let definition = editor.selected_definition();
        match self {
            Self::New => editor.prompt = Some(Prompt::NewProject),
            Self::Open => editor.ask_to_open(),
            Self::Reload => {
                if let Some(folder) = &editor.document.folder {
                    editor.depart(Departure::Open(Origin::Folder(folder.root().to_owned())));
                }
            }
            Self::Save => editor.save(None),
            Self::SaveAs => editor.save_as(None),
            Self::Import => editor.ask_to_import(),
            Self::ImportCards => editor.ask_for_cards(),
            Self::Quit => editor.depart(Departure::Quit),
            Self::Undo => editor.document.undo(),
            Self::Redo => editor.document.redo(),
            Self::Duplicate if let Some(room) = editor.selected_room() => editor.take_up_room(room),
            Self::Duplicate => match definition {
                Some(key) => editor.duplicate(&key),
                None => editor.duplicate_things(),
            },
            Self::Rename => editor.prompt = definition.map(|key| Prompt::rename(key.path())),
            Self::Delete => match definition {
                Some(key) => editor.delete(&key.path()),
                None => editor.delete_things(),
            },
            Self::SelectAll if editor.gives_orders() => _ = editor.choose_sources(Vec2::MIN, Vec2::MAX),
            Self::Retreat => {
                editor.take_tool(Tool::Select);
                editor.play.orders.is_retreating ^= true;
            }
            Self::SelectAll => editor.selection = Selection::Things(editor.things().map(|thing| thing.path).collect()),
            Self::Cancel => editor.use_tool(ToolInput::Cancel),
            Self::ZoomToFit => editor.viewport.fit(),
            Self::ToggleGrid => editor.viewport.shows_grid ^= true,
            Self::ToggleRoutes => editor.viewport.shows_routes ^= true,
            Self::ToggleFlow => editor.viewport.shows_flow ^= true,
            Self::ToggleRegions => editor.viewport.shows_regions ^= true,
            Self::ToggleLogic => editor.viewport.shows_logic ^= true,
            Self::ToggleRanges => editor.viewport.shows_ranges ^= true,
            Self::ToggleCoverage => editor.viewport.shows_coverage ^= true,
            Self::Upgrade => editor.command_tower(|at| sandtable_sim::Action::Upgrade { at }),
            Self::Sell => editor.command_tower(|at| sandtable_sim::Action::Sell { at }),
            Self::ToggleContacts => editor.viewport.shows_contacts ^= true,
            Self::ToggleVelocities => editor.viewport.shows_velocities ^= true,
            Self::ToggleTheme => {
                editor.ctx.set_theme(egui::Theme::from_dark_mode(editor.ctx.theme() == egui::Theme::Light))
            }
            Self::FlipAcross => editor.tools.flip(Flips::HORIZONTAL),
            Self::FlipDown => editor.tools.flip(Flips::VERTICAL),
            Self::Play => editor.start_or_resume(),
            Self::PlayFromCursor => editor.play_from(editor.viewport.focus()),
            Self::Pause => editor.play.pause(),
            Self::Step => editor.step_playtest(),
            Self::StepBack => editor.travel(Request::StepBack),
            Self::RecordToEnd => editor.travel(Request::RecordToEnd),
            Self::TakeOver => editor.travel(Request::TakeOver),
            Self::SaveReplay => editor.ask_to_save_replay(),
            Self::OpenReplay => editor.ask_for_replay(),
            Self::Stop => editor.play.stop(),
            Self::Slower => editor.play.shift_speed(-1),
            Self::Faster => editor.play.shift_speed(1),
            Self::ExportCommands => editor.ask_to_export_commands(),
            Self::Manual => editor.wanted_panels.push(Panel::Manual),
            _ => {
                if let Some(tool) = self.tool() {
                    editor.take_tool(tool);
                }
            }
        }
    }
}

/// The text of `docs/keys.md`.
pub fn keys_page() -> String {
    let mut page = String::from(
        "# Keys\n\nOn macOS, Cmd takes the place of Ctrl. The status bar says what the mouse does with the present tool.\n",
    );
    for menu in Menu::ALL {
        page += &format!("\n## {menu:?}\n\n| Action | Keys |\n|---|---|\n");
        for action in Action::ALL
            .iter()
            .map(|action| action.describe())
            .filter(|action| action.menu == menu && !action.keys.is_empty())
        {
            let keys: Vec<String> =
                action.keys.iter().map(|keys| keys.format(&egui::ModifierNames::NAMES, false)).collect();
            page += &format!("| {} | {} |\n", action.label.trim_end_matches('…'), keys.join(" or "));
        }
    }
    page
}
