//! The map: its toolbar, its camera, the mouse on it and the wgpu picture of it.

mod bodies;
mod captions;
mod cell_marks;
mod flow;
mod gpu;
mod graph;
mod graph_labels;
mod hand;
mod held_card;
mod hero;
mod hindsight;
mod key_cursor;
mod logic;
mod minimap;
mod notes;
mod order_bar;
mod overlays;
mod previews;
mod reach;
mod regions;
mod routes;
mod stocks;
mod timeline;
mod tool_options;
mod toolbar;
mod tower_menu;

use std::time::{Duration, Instant};

use egui::{Event, Key, PointerButton, Pos2, Rect, Response, Sense, Ui};
use glam::{UVec2, Vec2};
use sandtable_render::{Camera, Scene};

pub(crate) use gpu::install;
pub(crate) use graph::ViewAs;
pub(crate) use hero::STEERING_KEYS;
pub(crate) use notes::middle as middle_of_note;
pub(crate) use regions::corners;

use crate::{
    actions::Action,
    editor::Editor,
    focus::context_menu,
    miniature::Miniature,
    tools::ToolInput,
    widgets::{action_item, advice, named},
};

pub(crate) struct Viewport {
    /// Where the map was drawn in the window.
    pub rect: Rect,
    /// The place in the level that the pointer is over.
    pub cursor: Option<Vec2>,
    pub shows_grid: bool,
    pub shows_routes: bool,
    pub shows_flow: bool,
    pub shows_regions: bool,
    pub shows_logic: bool,
    /// What the designer has chosen for playtests, if anything.
    shows_logic_in_play: Option<bool>,
    pub shows_notes: bool,
    pub shows_ranges: bool,
    pub shows_contacts: bool,
    pub shows_velocities: bool,
    pub heatmap: Option<sandtable_sim::history::HeatKind>,
    pub shows_coverage: bool,
    /// While the coverage shows: on the ground, and in the air.
    fire_at_cursor: Option<[f32; 2]>,
    /// A menu or a prompt is open, and the click that closes it must not paint.
    pub is_covered: bool,
    camera: Camera,
    /// The whole level is kept in view until the designer pans or zooms.
    is_fitted: bool,
    follower: hero::Follower,
    key_cursor: key_cursor::KeyCursor,
    graph: Option<(graph::Subject, std::sync::Arc<sandtable_sim::graph::View>)>,
    routes: routes::RoutePreview,
    minimap: Miniature,
    /// The cell that was last gone to, and until when it is marked.
    found: Option<(glam::IVec2, Instant)>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            rect: Rect::ZERO,
            cursor: None,
            shows_grid: true,
            shows_routes: true,
            shows_flow: false,
            shows_regions: false,
            shows_logic: true,
            shows_logic_in_play: None,
            shows_notes: true,
            shows_ranges: false,
            shows_contacts: false,
            shows_velocities: false,
            heatmap: None,
            shows_coverage: false,
            fire_at_cursor: None,
            is_covered: false,
            camera: Camera { centre: Vec2::ZERO, zoom: 1.0 },
            is_fitted: true,
            follower: hero::Follower::default(),
            key_cursor: key_cursor::KeyCursor::default(),
            graph: None,
            routes: routes::RoutePreview::default(),
            minimap: Miniature::default(),
            found: None,
        }
    }
}

fn to_glam(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl Viewport {
    pub fn fit(&mut self) {
        (self.is_fitted, self.follower.is_following) = (true, false);
    }

    pub fn forget_level(&mut self) {
        self.fit();
        (self.routes, self.shows_logic_in_play) = Default::default();
    }

    pub fn bring_into_view(&mut self, place: Vec2) {
        if !self.rect.shrink(16.0).contains(self.screen_position(place)) {
            (self.camera.centre, self.is_fitted) = (place, false);
        }
    }

    /// Points on the screen for a tile.
    pub fn zoom(&self) -> f32 {
        self.camera.zoom
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.camera.zoom_about(Vec2::ZERO, factor);
        self.is_fitted = false;
    }

    fn centre_on(&mut self, place: Vec2) {
        (self.camera.centre, self.is_fitted, self.follower.is_following) = (place, false, false);
    }

    /// Comes near enough to see the cell, and marks it for a moment.
    pub fn go_to_cell(&mut self, cell: glam::IVec2) {
        const LEGIBLE_ZOOM: f32 = 12.0;
        self.centre_on(cell.as_vec2() + 0.5);
        self.camera.zoom = self.camera.zoom.max(LEGIBLE_ZOOM);
        self.found = Some((cell, Instant::now() + Duration::from_secs(2)));
    }

    pub fn screen_position(&self, place: Vec2) -> Pos2 {
        self.rect.center() + egui::Vec2::from(self.camera.offset_of(place).to_array())
    }

    /// Whether a key was pressed for the map, and not for a field, a menu or a prompt.
    fn is_pressed(&self, ui: &Ui, key: Key) -> bool {
        !self.is_covered && !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(key))
    }

    fn place_at(&self, position: Pos2) -> Vec2 {
        self.camera.place_at(to_glam(position - self.rect.center()))
    }

    /// How near a click must be to count as a hit, in tiles.
    pub fn grab_distance(&self) -> f32 {
        4.0 / self.camera.zoom
    }

    pub fn circuit<'a>(&self, level: &'a sandtable_content::defs::Level) -> crate::circuit::Circuit<'a> {
        crate::circuit::Circuit::new(level, self.camera.zoom)
    }

    /// The place under the pointer, or else the middle of the view.
    pub fn focus(&self) -> Vec2 {
        self.cursor.unwrap_or(self.camera.centre)
    }

    /// Says whether the left button is panning, and so is not the tool's.
    fn pan_and_zoom(&mut self, ui: &Ui, response: &Response, level: Vec2) -> bool {
        if self.is_fitted {
            self.camera = Camera::fitting(level, to_glam(self.rect.size()));
        }
        let before = self.camera;
        let holds_space = ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused();
        if response.dragged_by(PointerButton::Middle) || (holds_space && response.dragged()) {
            self.camera.centre -= to_glam(response.drag_delta()) / self.camera.zoom;
            self.follower.is_following = false;
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp());
            if factor != 1.0 {
                self.camera.zoom_about(to_glam(pointer - self.rect.center()), factor);
            }
        }
        self.camera.centre = self.camera.centre.clamp(Vec2::ZERO, level);
        self.is_fitted &= self.camera == before;
        holds_space
    }

    /// Every pointer event of the frame in order, so that a quick stroke keeps its shape on a slow machine.
    fn tool_inputs(&self, ui: &Ui, response: &Response, is_panning: bool) -> Vec<ToolInput> {
        let is_ours = !self.is_covered && !is_panning && (response.hovered() || response.is_pointer_button_down_on());
        ui.input(|input| {
            let translate = |event: &Event| match *event {
                Event::PointerButton {
                    button: PointerButton::Primary | PointerButton::Secondary,
                    pressed: false,
                    ..
                } => Some(ToolInput::Release),
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if is_ours && self.rect.contains(pos) =>
                {
                    match button {
                        PointerButton::Primary => Some(ToolInput::Press(self.place_at(pos), modifiers)),
                        PointerButton::Secondary => Some(ToolInput::Pick(self.place_at(pos))),
                        _ => None,
                    }
                }
                Event::PointerMoved(pos) => Some(ToolInput::Move(self.place_at(pos), input.modifiers)),
                _ => None,
            };
            input.events.iter().filter_map(translate).collect()
        })
    }
}

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor) {
    let Some(level) = editor.shown_level() else {
        editor.viewport.rect = ui.max_rect();
        return advice(
            ui,
            "There is no level to show. Press + beside Levels in the Project panel, or import a map from the File menu.",
        );
    };
    let bar = egui::Frame::new().inner_margin(4);
    egui::Panel::top("tools").frame(bar).show_separator_line(false).show(ui, |ui| toolbar::show(ui, editor));
    if let Some(frame) = editor.play.recorded().filter(|frame| frame.rules.level == editor.level) {
        let panel = egui::Panel::bottom("timeline")
            .frame(bar.fill(ui.visuals().panel_fill).inner_margin(egui::Margin::symmetric(4, 1)));
        panel.resizable(false).show_separator_line(false).show(ui, |ui| timeline::show(ui, editor, &frame));
    }
    if let Some(frame) = editor.play.frame() {
        hand::show(ui, editor, &frame, bar.fill(ui.visuals().panel_fill));
    }
    let (_, rect) = ui.allocate_space(ui.available_size().max(egui::Vec2::splat(8.0)));
    // With an id of its own, it keeps the keyboard as the bars around it come and go.
    let response = named(ui.interact(rect, egui::Id::unique("map view"), Sense::click_and_drag()), "Map view");
    let size = UVec2::from(level.cells()).as_vec2();
    editor.viewport.rect = rect;
    editor.focus.add_stop(response.id, rect);
    let is_panning = editor.viewport.pan_and_zoom(ui, &response, size);
    hero::follow(ui, editor);
    let pointer = ui.ctx().pointer_latest_pos().filter(|_| response.contains_pointer() || response.dragged());
    let by_keys = key_cursor::inputs(ui, editor, &response, size);
    editor.viewport.cursor =
        editor.viewport.key_cursor().or(pointer.map(|position| editor.viewport.place_at(position)));
    for input in editor.viewport.tool_inputs(ui, &response, is_panning).into_iter().chain(by_keys) {
        editor.use_tool(input);
    }
    if let Some(at) = editor.viewport.cursor.filter(|_| response.dnd_release_payload::<hand::DraggedCard>().is_some()) {
        editor.play_card(at, false);
    }

    let mut scene = Scene::new(editor.viewport.place_at(rect.min), to_glam(rect.size()) / editor.viewport.camera.zoom);
    editor.artist.time = ui.input(|input| input.time);
    overlays::describe(&mut scene, editor, size, ui.input(|input| input.modifiers));
    editor.artist.next_frame_in().into_iter().for_each(|wait| ui.ctx().request_repaint_after_secs(wait as f32));
    ui.painter().rect_filled(rect, 0, ui.visuals().extreme_bg_color);
    ui.painter().add(gpu::paint(rect, scene));
    logic::captions(ui, editor);
    graph_labels::show(ui, editor);
    notes::captions(ui, editor);
    captions::show(ui, editor);
    key_cursor::draw(ui, &editor.viewport);
    tower_menu::show(ui, editor);
    minimap::show(ui, editor, size);
    if editor.tools.wants_menu {
        context_menu(&response, |ui| menu(ui, editor));
    }
    if editor.play.live().is_some_and(|session| session.is_running() || session.flashes().len() > 0) {
        ui.ctx().request_repaint();
    }
}

fn menu(ui: &mut Ui, editor: &mut Editor) {
    use Action::*;
    let groups: [&[Action]; 3] = [
        &[Cut, Copy, Paste, PasteInPlace, Duplicate, Delete],
        &[FlipAcross, FlipDown, TurnRight, TurnLeft, SnapToGrid],
        &[SavePrefab, CropToSelection, SelectNone],
    ];
    for (index, &action) in groups.into_iter().flat_map(|group| group.iter().enumerate()) {
        if index == 0 && action != Cut {
            ui.separator();
        }
        // With nothing selected on the map, these would act on the brush or on a definition.
        let is_about_the_map = editor.has_selection() || matches!(action, Paste | PasteInPlace);
        ui.add_enabled_ui(is_about_the_map, |ui| action_item(ui, editor, action));
    }
}
