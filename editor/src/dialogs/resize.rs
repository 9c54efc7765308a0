//! Asks for a level's new size, and on which sides it grows or is cropped.

use egui::{Color32, DragValue, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use glam::{IVec2, UVec2};
use sandtable_content::{fields::in_words, layout::Frame, limits::MAP_SIDE};

use crate::{
    editor::Editor,
    miniature::Miniature,
    theme::{HIGHLIGHT, color32},
    widgets::{counted, named},
};

const ANCHORS: [&str; 9] =
    ["top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right"];

pub(crate) struct Resize {
    old: IVec2,
    /// The cells that are added before the level, and after it. Below 0 they are cut off.
    margins: [IVec2; 2],
    /// Where the map stays as the size is typed, in halves of each side.
    anchor: IVec2,
    removes_things: bool,
    /// How many things the frame leaves out.
    left_out: Option<(Frame, usize)>,
    picture: Miniature,
}

impl Resize {
    pub(super) fn new(editor: &Editor) -> Self {
        let (old, margins, picture) = (editor.no_cells().size().as_ivec2(), [IVec2::ZERO; 2], Miniature::default());
        Self { old, margins, anchor: IVec2::ZERO, removes_things: true, left_out: None, picture }
    }

    fn size(&self) -> IVec2 {
        self.old + self.margins[0] + self.margins[1]
    }

    fn frame(&self) -> Frame {
        Frame { corner: -self.margins[0], size: UVec2::try_from(self.size()).unwrap_or(UVec2::ONE) }
    }

    /// Shares out along one axis what this length adds.
    fn set_length(&mut self, axis: usize, length: i32) {
        let added = length - self.old[axis];
        self.margins[0][axis] = added * self.anchor[axis] / 2;
        self.margins[1][axis] = added - self.margins[0][axis];
    }

    pub(super) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.heading("Resize the level");
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| self.numbers(ui));
            self.preview(ui, editor);
        });
        let frame = self.frame();
        let count = || frame.things_left_out(editor.document.source(), editor.document.project(), &editor.level).len();
        let left_out = self.left_out.filter(|(known, _)| *known == frame).map_or_else(count, |(_, count)| count);
        self.left_out = Some((frame, left_out));
        let label = format!("Remove what is then outside: {}", counted(left_out, "thing"));
        named(
            ui.add_enabled(left_out > 0, egui::Checkbox::new(&mut self.removes_things, label)),
            "Remove what is outside",
        );
        if super::confirmed(ui, "Resize", self.margins != [IVec2::ZERO; 2], false) {
            editor.resize_level("Resize the level", frame, self.removes_things);
        }
    }

    fn numbers(&mut self, ui: &mut Ui) {
        const LONGEST: i32 = MAP_SIDE as i32;
        let number = |ui: &mut Ui, name: &str, value: &mut i32, range| {
            let field = DragValue::new(value).range(range).speed(0.1).update_while_editing(false);
            named(ui.add_sized([48.0, 20.0], field), name).changed()
        };
        egui::Grid::new("numbers").spacing([6.0, 6.0]).show(ui, |ui| {
            for (axis, name) in ["Width", "Height"].into_iter().enumerate() {
                let mut length = self.size()[axis];
                ui.label(name);
                if number(ui, name, &mut length, 1..=LONGEST) {
                    self.set_length(axis, length);
                }
            }
            ui.end_row();
            for (axis, names) in [["left", "right"], ["top", "bottom"]].into_iter().enumerate() {
                for (end, name) in names.into_iter().enumerate() {
                    let rest = self.size()[axis] - self.margins[end][axis];
                    ui.label(in_words(name)).on_hover_text("Cells to add on this side. Below 0, cells to cut off");
                    number(
                        ui,
                        &format!("Add at the {name}"),
                        &mut self.margins[end][axis],
                        (1 - rest).max(-LONGEST)..=LONGEST - rest,
                    );
                }
                ui.end_row();
            }
        });
        ui.horizontal_top(|ui| {
            ui.label("Keep the map at").on_hover_text("Decides which sides a new width or height changes");
            egui::Grid::new("anchor").min_col_width(0.0).min_row_height(0.0).spacing([0.0, 0.0]).show(ui, |ui| {
                ui.spacing_mut().interact_size = vec2(18.0, 18.0);
                for (index, name) in (0..).zip(ANCHORS) {
                    let anchor = IVec2::new(index % 3, index / 3);
                    if named(ui.radio(self.anchor == anchor, ""), &format!("Keep the {name}")).clicked() {
                        self.anchor = anchor;
                        (0..2).for_each(|axis| self.set_length(axis, self.size()[axis]));
                    }
                    if anchor.x == 2 {
                        ui.end_row();
                    }
                }
            });
        });
    }

    /// The level as it is, dimmed where it is cut off, within the outline that it will have.
    fn preview(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), 150.0), Sense::hover());
        let (old, new) = ([IVec2::ZERO, self.old], [-self.margins[0], self.old + self.margins[1]]);
        let (low, high) = (old[0].min(new[0]), old[1].max(new[1]));
        let both = Miniature::fitted(room.shrink(3.0), (high - low).as_vec2());
        let [old, new] = [old, new].map(|corners| {
            let [a, b] = corners.map(|corner| {
                both.lerp_inside(egui::Vec2::from(((corner - low).as_vec2() / (high - low).as_vec2()).to_array()))
            });
            Rect::from_min_max(a, b)
        });
        let (painter, project) = (ui.painter(), editor.project());
        painter.rect_filled(new, 0, ui.visuals().extreme_bg_color);
        self.picture.paint(painter, old, &mut editor.artist.pictures, &project, &editor.level);
        painter.rect_filled(old, 0, Color32::from_black_alpha(170));
        self.picture.paint(&painter.with_clip_rect(new), old, &mut editor.artist.pictures, &project, &editor.level);
        painter.rect_stroke(new, 0, Stroke::new(1.5, color32(HIGHLIGHT)), StrokeKind::Outside);
    }
}
