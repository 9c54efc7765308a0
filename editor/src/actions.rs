//! Everything that a menu, a button or a key can ask for, in one table that also writes the manual's page of keys.

mod dispatch;
mod map;

use egui::{Key, KeyboardShortcut, Modifiers};
use egui_material_icons::{MaterialIcon, icons::*};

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
        ToggleSidePanels "Hide or show the side panels" ICON_FULLSCREEN [NONE F11];
        NextPanel "Go to the next panel" ICON_KEYBOARD_TAB [NONE F4, CTRL Tab];
        PreviousPanel "Go to the previous panel" ICON_KEYBOARD_TAB_RTL [SHIFT F4, CTRL_SHIFT Tab];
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
        Retreat "Turn back the armies in a circle" ICON_U_TURN_LEFT [NONE H];
        SaveReplay "Save the playtest as a replay…" ICON_MOVIE [];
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
    /// Whether its menu has a line above it.
    pub fn begins_a_group(self) -> bool {
        use Action::*;
        matches!(
            self,
            Save | Build
                | Import
                | ImportCards
                | Quit
                | Cut
                | FlipAcross
                | SelectAll
                | Find
                | ToggleGrid
                | ToggleTheme
                | AddLayer
                | RaiseLayer
                | HideLayer
                | BrushTool
                | UnitTool
                | ToggleRandom
                | Slower
                | Upgrade
                | SaveReplay
                | ToggleMute
        )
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
