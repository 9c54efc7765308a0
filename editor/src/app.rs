//! One frame of the application: keys, bars, panels, prompts, then the actions that they asked for.

use std::path::PathBuf;

use egui_dock::{DockArea, DockState};

use crate::{
    actions::Action,
    bars,
    document::Document,
    dropping::Dropping,
    editor::Editor,
    files::{
        Dialogs,
        recovery::{self, Recovery},
        reload,
    },
    panels::{self, Panel, PanelMemory, Panels},
    prompts, theme, viewport,
};

const LAYOUT_KEY: &str = "layout";

pub struct App {
    editor: Editor,
    layout: DockState<Panel>,
    /// Stands in for the layout while the side panels are hidden.
    middle: Option<DockState<Panel>>,
    memory: PanelMemory,
    dropping: Dropping,
    title: String,
    /// The text field that had the keyboard at the end of the last frame.
    typing_in: Option<egui::Id>,
}

impl App {
    pub fn new(context: &eframe::CreationContext<'_>, document: Document, dialogs: Dialogs) -> Self {
        theme::install(&context.egui_ctx);
        if let Some(gpu) = &context.wgpu_render_state {
            viewport::install(gpu);
        }
        let stored = context.storage.and_then(|storage| eframe::get_value(storage, LAYOUT_KEY));
        let mut editor = Editor::new(&context.egui_ctx, document, dialogs);
        context.storage.into_iter().for_each(|storage| editor.load_preferences(storage));
        // Those keys zoom the map.
        context.egui_ctx.options_mut(|options| options.zoom_with_keyboard = false);
        Self {
            editor,
            layout: stored.filter(panels::is_complete).unwrap_or_else(panels::default_layout),
            middle: None,
            memory: PanelMemory::default(),
            dropping: Dropping::default(),
            title: String::new(),
            typing_in: None,
        }
    }

    /// `home` is the user's own folder, for unsaved work and the replays of faults. Without one, neither is kept.
    pub fn at_home(mut self, home: Option<PathBuf>) -> Self {
        self.editor.recovery = Recovery::new(&self.editor.ctx, home);
        self.editor.look_for_lost_work(true);
        self
    }

    pub fn on_start_screen(mut self) -> Self {
        self.editor.actions.push(Action::New);
        self
    }

    /// Runs the action with this label in the next frame, as its menu would.
    pub fn ask_for(&mut self, label: &str) {
        self.editor.actions.extend(Action::ALL.iter().find(|action| action.describe().label == label));
    }

    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.editor.document
    }

    /// Runs a function on the playtest's own thread.
    pub fn look_at_playtest(&self, look: fn(&sandtable_sim::history::Timeline)) {
        self.editor.play.session.iter().for_each(|session| _ = session.ask(look));
    }

    pub fn document(&self) -> &Document {
        &self.editor.document
    }

    /// The rules and the world that the playtest last showed.
    pub fn playtest(&self) -> Option<(&sandtable_sim::Rules, &sandtable_sim::World)> {
        let frame = self.editor.play.live()?.frame.as_ref()?;
        Some((&frame.rules, &frame.world))
    }

    /// The points of each curve that the Plots panel drew in the last frame, by its name in the legend.
    pub fn plotted(&self) -> &[(String, Vec<[f64; 2]>)] {
        &self.memory.plots.drawn
    }

    /// Whether a sound of this name has been sent to the speaker.
    pub fn has_played(&self, sound: &str) -> bool {
        self.editor.speaker.played.iter().any(|name| name.0 == sound)
    }

    /// Where a place in the level is in the window.
    pub fn screen_position(&self, place: glam::Vec2) -> egui::Pos2 {
        self.editor.viewport.screen_position(place)
    }

    /// Whether a dialog, a file or the simulation has yet to answer.
    pub fn is_waiting(&self) -> bool {
        self.editor.files.is_busy()
            || self.editor.document.resolved().is_sketch()
            || self.editor.previewing.is_running()
            || matches!(&self.editor.prompt, Some(prompts::Prompt::Dialog(dialog)) if dialog.is_waiting())
            || !self.editor.actions.is_empty()
            || self.editor.recovery.is_waiting()
            || self.editor.reload.is_waiting()
            || self.dropping.is_waiting()
            || self.editor.lab.is_running()
            || self.memory.sheet.is_waiting()
            || self.editor.play.session.as_ref().is_some_and(|session| session.is_behind())
    }

    fn run_actions(&mut self) {
        for action in std::mem::take(&mut self.editor.actions) {
            match action {
                Action::ResetLayout => (self.layout, self.middle) = (panels::default_layout(), None),
                Action::ToggleSidePanels => {
                    self.middle = self.middle.is_none().then(|| panels::middle_of(&self.layout))
                }
                // A second save must wait for the first, not be dropped.
                Action::Save | Action::Quit if self.editor.files.is_busy() => self.editor.actions.push(action),
                _ if action.is_enabled(&self.editor) => action.run(&mut self.editor),
                _ => {}
            }
            self.editor.drop_what_is_gone();
        }
        for panel in self.editor.wanted_panels.drain(..) {
            self.middle.iter_mut().chain([&mut self.layout]).for_each(|layout| panels::bring_to_front(layout, panel));
        }
    }

    /// A stroke or a drag ends with its button, and typing when its field loses the keyboard.
    fn end_finished_gesture(&mut self, ctx: &egui::Context) {
        let typing_in = ctx.memory(|memory| memory.focused()).filter(|_| ctx.text_edit_focused());
        let is_held = ctx.input(|input| input.pointer.any_down());
        if (typing_in.is_none() && !is_held) || (self.typing_in.is_some() && self.typing_in != typing_in) {
            self.editor.document.end_gesture();
        }
        self.typing_in = typing_in;
    }

    fn update_title(&mut self, ctx: &egui::Context) {
        let document = &self.editor.document;
        let mark = if document.has_unsaved_changes() { " *" } else { "" };
        let title = format!("{}{mark} - Sandtable", document.title());
        if title != self.title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    // This runs while the window is hidden too, so closing a minimised window still asks about unsaved work.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.editor.files.may_quit {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(egui::ViewportCommand::Minimized(false));
            self.editor.actions.push(Action::Quit);
        }
        self.editor.finish_file_work();
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        let editor = &mut self.editor;
        editor.catch_up_with_playtest();
        editor.tend_lab();
        editor.take_preview();
        editor.drop_what_is_gone();
        editor.viewport.is_covered = editor.prompt.is_some()
            || editor.recovery.is_asking()
            || editor.reload.is_asking()
            || egui::Popup::is_any_open(&ctx)
            || self.memory.sheet.is_asking();
        if !editor.viewport.is_covered {
            editor.read_keys(self.typing_in.is_some());
        }
        let revision = editor.document.revision();

        bars::top(ui, editor);
        bars::status(ui, editor, frame.info().cpu_usage);
        let style = theme::dock_style(ui.style());
        let dock = DockArea::new(self.middle.as_mut().unwrap_or(&mut self.layout))
            .style(style)
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false);
        dock.show_inside(ui, &mut Panels { editor, memory: &mut self.memory });
        crate::guide::show(&ctx, editor);
        prompts::show(&ctx, editor);
        reload::ask(&ctx, editor);
        recovery::offer(&ctx, editor);
        self.dropping.show(&ctx, editor);
        editor.remember_project();
        editor.notices.show(&ctx, editor.viewport.rect);

        let has_news = editor.actions.iter().any(|action| !matches!(action, Action::Save | Action::Quit))
            || !editor.wanted_panels.is_empty();
        self.run_actions();
        self.end_finished_gesture(&ctx);
        self.editor.document.tend(&ctx);
        // Half-typed numbers, such as the 9 of 900, must not reach a running match.
        if self.typing_in.is_none() {
            self.editor.tune_playtest();
        }
        self.editor.autosave();
        self.update_title(&ctx);
        if has_news || revision != self.editor.document.revision() {
            ctx.request_repaint();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, LAYOUT_KEY, &self.layout);
        self.editor.save_preferences(storage);
    }
}
