//! One frame of the application: keys, bars, panels, prompts, then the actions that they asked for.

mod probes;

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
        let is_held = ctx.input(|input| input.pointer.any_down()) || self.editor.viewport.is_held_by_key();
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
        editor.focus.begin_frame(&ctx, editor.viewport.is_covered);
        if !editor.viewport.is_covered {
            editor.read_keys(self.typing_in.is_some());
        }
        let revision = editor.document.revision();

        bars::top(ui, editor);
        let shows_map = panels::is_in_front(self.middle.as_ref().unwrap_or(&self.layout), Panel::Map);
        bars::status(ui, editor, shows_map, frame.info().cpu_usage);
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
        editor.focus.end_frame(&ctx);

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
