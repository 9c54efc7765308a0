//! A table whose first row and column stay put, and of which only the cells in view cost anything.

use egui::{Rect, Ui, Vec2, vec2};

pub(super) struct Grid {
    /// The width of the rows' headings, and the height of the columns'.
    pub corner: Vec2,
    pub cell: Vec2,
    pub rows: usize,
    pub columns: usize,
}

impl Grid {
    /// `draw` is given each cell's place, row and column, of which a heading lacks one. `reveal` scrolls to a row and column.
    pub fn show(
        &self,
        ui: &mut Ui,
        name: &str,
        reveal: Option<[usize; 2]>,
        mut draw: impl FnMut(&mut Ui, Rect, Option<usize>, Option<usize>),
    ) {
        let area = egui::ScrollArea::both().id_salt(name).auto_shrink(false).animated(false);
        area.scroll_source(egui::scroll_area::ScrollSource::SCROLL_BAR | egui::scroll_area::ScrollSource::MOUSE_WHEEL)
            .show_viewport(ui, |ui, view| {
                let (origin, clip) = (ui.max_rect().min, ui.clip_rect());
                ui.set_min_size(
                    self.corner + self.cell * vec2(self.columns as f32, self.rows as f32) + vec2(10.0, 10.0),
                );
                if let Some([row, column]) = reveal {
                    let corner = origin + self.cell * vec2(column as f32, row as f32);
                    ui.scroll_to_rect(Rect::from_min_size(corner, self.corner + self.cell), None);
                }
                // For one axis: each heading or cell in view, with where it begins, its length and the least that may be drawn on.
                let spans = |axis: usize, count: usize| {
                    let (first, last) =
                        (view.min[axis] / self.cell[axis], (view.max[axis] - self.corner[axis]) / self.cell[axis]);
                    let fixed = origin[axis] + view.min[axis];
                    let cell = move |index: usize| {
                        (
                            Some(index),
                            origin[axis] + self.corner[axis] + index as f32 * self.cell[axis],
                            self.cell[axis],
                            fixed + self.corner[axis],
                        )
                    };
                    (first as usize..count.min(last.ceil() as usize)).map(cell).chain([(
                        None,
                        fixed,
                        self.corner[axis],
                        fixed,
                    )])
                };
                for (row, top, height, least_y) in spans(1, self.rows) {
                    for (column, left, width, least_x) in spans(0, self.columns) {
                        let rect = Rect::from_min_size(egui::pos2(left, top), vec2(width, height));
                        ui.set_clip_rect(
                            clip.intersect(rect).intersect(Rect::from_min_max(egui::pos2(least_x, least_y), clip.max)),
                        );
                        draw(ui, rect, row, column);
                    }
                }
                ui.set_clip_rect(clip);
            });
    }
}
