//! Everything that a menu, a button or a key can ask for, in one table that also writes the manual's page of keys.

mod map;

use egui::{Key, KeyboardShortcut, Modifiers};
use egui_material_icons::{MaterialIcon, icons::*};
use glam::Vec2;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Menu {
    File,
    Edit,
    View,
    Level,
    Tools,
    Play,
    Help,
    /// Is not in the menu bar.
    Nudge,
}

impl Menu {
    pub const ALL: [Self; 8] =
        [Self::File, Self::Edit, Self::View, Self::Level, Self::Tools, Self::Play, Self::Help, Self::Nudge];
}

pub(crate) struct Description {
    pub menu: Menu,
    pub label: &'static str,
    pub icon: MaterialIcon,
    /// Those that it has until the designer gives it others. The first is the one that is shown.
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
        Build "Build a pack…" ICON_PACKAGE_2 [CTRL_SHIFT B];
        OpenPack "Open a pack…" ICON_UNARCHIVE [];
        Import "Import a Tiled or LDtk map…" ICON_UPLOAD_FILE [CTRL_SHIFT I];
        ExportTmx "Export the level as TMX…" ICON_FILE_EXPORT [CTRL E];
        ExportTmj "Export the level as TMJ…" ICON_DATA_OBJECT [];
        ExportPng "Export the level as PNG…" ICON_IMAGE [];
        ImportCards "Open a crforge card folder…" ICON_STYLE [];
        OpenReplay "Open a replay…" ICON_MOVIE [];
        Quit "Quit" ICON_LOGOUT [CTRL Q];
    }
    Edit {
        Undo "Undo" ICON_UNDO [CTRL Z];
        Redo "Redo" ICON_REDO [CTRL Y, CTRL_SHIFT Z];
        Cut "Cut" ICON_CONTENT_CUT [CTRL X];
        Copy "Copy" ICON_CONTENT_COPY [CTRL C];
        Paste "Paste" ICON_CONTENT_PASTE [CTRL V];
        PasteInPlace "Paste in place" ICON_CONTENT_PASTE_GO [CTRL_SHIFT V];
        Duplicate "Duplicate" ICON_CONTROL_POINT_DUPLICATE [CTRL D];
        Rename "Rename…" ICON_EDIT [NONE F2];
        Delete "Delete" ICON_DELETE [NONE Delete, NONE Backspace];
        SavePrefab "Save as a prefab…" ICON_WIDGETS [CTRL B];
        FlipAcross "Flip left to right" ICON_SWAP_HORIZ [NONE X];
        FlipDown "Flip top to bottom" ICON_SWAP_VERT [NONE Y];
        TurnRight "Turn clockwise" ICON_ROTATE_RIGHT [NONE Z];
        TurnLeft "Turn anticlockwise" ICON_ROTATE_LEFT [SHIFT Z];
        SnapToGrid "Snap to the grid" ICON_GRID_GOLDENRATIO [];
        SelectAll "Select all" ICON_SELECT_ALL [CTRL A];
        SelectNone "Select nothing" ICON_REMOVE_SELECTION [CTRL_SHIFT A];
        InvertSelection "Invert the selection" ICON_FLIP_TO_BACK [CTRL I];
        Cancel "Cancel or deselect" ICON_DESELECT [NONE Escape];
        Find "Find in the project…" ICON_SEARCH [CTRL P, CTRL F];
        FindCommand "Find a command…" ICON_KEYBOARD_COMMAND_KEY [CTRL_SHIFT P];
    }
    View {
        ZoomToFit "Zoom to fit" ICON_FIT_SCREEN [CTRL Slash, NONE Home];
        ZoomIn "Zoom in" ICON_ZOOM_IN [CTRL Equals, CTRL Plus, CTRL_SHIFT Plus];
        ZoomOut "Zoom out" ICON_ZOOM_OUT [CTRL Minus];
        ActualSize "Zoom to the art's own size" ICON_VIEW_REAL_SIZE [CTRL Num0];
        GoToCell "Go to a cell…" ICON_PIN_DROP [CTRL_SHIFT G];
        ToggleGrid "Grid" ICON_GRID_ON [CTRL G];
        ToggleMinimap "Minimap" ICON_PICTURE_IN_PICTURE [SHIFT M];
        ToggleNotes "Notes" ICON_SPEAKER_NOTES [];
        ToggleRoutes "Routes" ICON_ROUTE [SHIFT T];
        ToggleFlow "Flow arrows" ICON_DOUBLE_ARROW [SHIFT F];
        ToggleRegions "Regions" ICON_HIGHLIGHT_ALT [SHIFT R];
        ToggleLogic "Blocks and wires" ICON_CABLE [SHIFT L];
        ToggleRanges "Tower ranges" ICON_RADAR [SHIFT C];
        ToggleCoverage "Tower coverage" ICON_BLUR_ON [NONE C];
        ToggleContacts "Contacts" ICON_COMPRESS [NONE K];
        ToggleVelocities "Velocities" ICON_NORTH_EAST [NONE V];
        ToggleTheme "Light or dark" ICON_CONTRAST [];
        LargerText "Larger panels and text" ICON_TEXT_INCREASE [];
        SmallerText "Smaller panels and text" ICON_TEXT_DECREASE [];
        ResetLayout "Reset the panels" ICON_DASHBOARD [];
    }
    Level {
        Resize "Resize…" ICON_ASPECT_RATIO [];
        CropToSelection "Crop to the selection" ICON_CROP [];
        CropToContents "Crop to the contents" ICON_CROP_FREE [];
        AddLayer "Add a layer" ICON_ADD [];
        DuplicateLayer "Duplicate the layer" ICON_LIBRARY_ADD [CTRL_SHIFT D];
        CopyToLayer "Copy the selection to a new layer" ICON_COPY_ALL [CTRL J];
        MoveToLayer "Move the selection to a new layer" ICON_MOVE_UP [CTRL_SHIFT J];
        MergeLayer "Merge the layer down" ICON_VERTICAL_ALIGN_BOTTOM [];
        DeleteLayer "Delete the layer" ICON_DELETE [];
        RaiseLayer "Raise the layer" ICON_ARROW_UPWARD [CTRL_SHIFT ArrowUp];
        LowerLayer "Lower the layer" ICON_ARROW_DOWNWARD [CTRL_SHIFT ArrowDown];
        LayerAbove "Work on the layer above" ICON_KEYBOARD_ARROW_UP [CTRL PageUp];
        LayerBelow "Work on the layer below" ICON_KEYBOARD_ARROW_DOWN [CTRL PageDown];
        HideLayer "Hide or show the layer" ICON_VISIBILITY [CTRL H];
        HideOthers "Hide or show the other layers" ICON_VISIBILITY_OFF [CTRL_SHIFT H];
        LockLayer "Lock or unlock the layer" ICON_LOCK [CTRL L];
        LockOthers "Lock or unlock the other layers" ICON_LOCK_OPEN [CTRL_SHIFT L];
    }
    Tools {
        SelectTool "Select" ICON_ARROW_SELECTOR_TOOL [NONE S];
        MarqueeTool "Select cells" ICON_SELECT [NONE R];
        WandTool "Wand" ICON_AUTO_FIX_HIGH [NONE W];
        SameTileTool "Select the same tile" ICON_DATASET [SHIFT S];
        BrushTool "Brush" ICON_BRUSH [NONE B];
        LineTool "Line" ICON_PEN_SIZE_2 [SHIFT B];
        RectangleTool "Rectangle" ICON_RECTANGLE [NONE P];
        EllipseTool "Ellipse" ICON_CIRCLE [SHIFT P];
        FillTool "Fill" ICON_FORMAT_COLOR_FILL [NONE F];
        EraserTool "Eraser" ICON_INK_ERASER [NONE E];
        UnitTool "Place unit" ICON_PERSON_ADD [NONE U];
        SpawnpointTool "Place spawnpoint" ICON_INPUT_CIRCLE [NONE I];
        ExitTool "Place exit" ICON_FLAG [NONE O];
        RegionTool "Draw a region" ICON_ACTIVITY_ZONE [NONE G];
        DecorationTool "Place a picture off the grid" ICON_LOCAL_FLORIST [SHIFT D];
        NoteTool "Add a note" ICON_STICKY_NOTE_2 [SHIFT N];
        BlockTool "Place and wire logic" ICON_ACCOUNT_TREE [NONE L];
        NodeTool "Place nodes and roads" ICON_HUB [NONE N];
        ToggleRandom "Paint at random" ICON_CASINO [NONE D];
        LargerBrush "Larger brush" ICON_ADD_CIRCLE [NONE Equals, NONE Plus, SHIFT Plus];
        SmallerBrush "Smaller brush" ICON_DO_NOT_DISTURB_ON [NONE Minus];
        NextSymmetry "Next symmetry" ICON_FLIP [NONE M];
        ToggleRightButton "The right button erases" ICON_MOUSE [];
    }
    Play {
        Play "Play" ICON_PLAY_ARROW [NONE F5];
        PlayFromCursor "Play from the cursor" ICON_MY_LOCATION [CTRL F5];
        Pause "Pause" ICON_PAUSE [NONE F6];
        Step "Step one tick" ICON_SKIP_NEXT [NONE F7];
        StepBack "Step back one tick" ICON_SKIP_PREVIOUS [SHIFT F7];
        RecordToEnd "Record to the end" ICON_KEYBOARD_TAB [NONE F9];
        TakeOver "Take over from here" ICON_ALT_ROUTE [NONE T];
        Stop "Stop" ICON_STOP [NONE F8, SHIFT F5];
        Slower "Slower" ICON_FAST_REWIND [NONE Comma];
        Faster "Faster" ICON_FAST_FORWARD [NONE Period];
        Upgrade "Upgrade the selected tower, or the hero" ICON_KEYBOARD_DOUBLE_ARROW_UP [NONE Q];
        Sell "Sell the selected tower" ICON_SELL [SHIFT Q];
        SaveReplay "Save the playtest as a replay…" ICON_MOVIE [];
        Retreat "Turn back the armies in a circle" ICON_U_TURN_LEFT [NONE H];
        ExportCommands "Export the playtest's commands…" ICON_DESCRIPTION [];
        ToggleMute "Mute" ICON_VOLUME_OFF [CTRL M];
    }
    Help {
        Guide "Guided tour" ICON_TOUR [];
        Manual "Manual" ICON_MENU_BOOK [NONE F1];
        Keys "Keys and mouse…" ICON_KEYBOARD [SHIFT F1];
    }
    Nudge {
        NudgeLeft "Nudge left" ICON_ARROW_LEFT [NONE ArrowLeft];
        NudgeRight "Nudge right" ICON_ARROW_RIGHT [NONE ArrowRight];
        NudgeUp "Nudge up" ICON_ARROW_DROP_UP [NONE ArrowUp];
        NudgeDown "Nudge down" ICON_ARROW_DROP_DOWN [NONE ArrowDown];
        ShoveLeft "Move a cell left" ICON_WEST [SHIFT ArrowLeft];
        ShoveRight "Move a cell right" ICON_EAST [SHIFT ArrowRight];
        ShoveUp "Move a cell up" ICON_NORTH [SHIFT ArrowUp];
        ShoveDown "Move a cell down" ICON_SOUTH [SHIFT ArrowDown];
    }
}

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

/// Each action's menu and label.
pub fn labels() -> impl Iterator<Item = (String, &'static str)> {
    Action::ALL.iter().map(|action| action.describe()).map(|about| (format!("{:?}", about.menu), about.label))
}

/// The text of `docs/keys.md`.
pub fn keys_page() -> String {
    let mut page = String::from(
        "# Keys\n\nOn macOS, Cmd takes the place of Ctrl. The status bar says what the mouse does with the present tool.\n**Help › Keys and mouse** changes any of these.\n",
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
