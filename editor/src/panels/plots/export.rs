//! Saving one plot, as numbers or as a picture.

use std::sync::mpsc::channel;

use anyhow::{Context, Result};
use sandtable_lab::text::guarded;
use sandtable_sim::{Ticks, history::Series};

use crate::{editor::Editor, files::Question};

/// A row for each tick, and a column for each curve.
pub(super) fn save_numbers(editor: &mut Editor, curves: Vec<(String, Series)>, tick_rate: f64) {
    editor.ask_to_write(Question::FileToWrite("plot.csv"), move |path| {
        let mut table = csv::Writer::from_path(path)?;
        table.write_record(
            ["tick".to_owned(), "seconds".to_owned()].into_iter().chain(curves.iter().map(|(name, _)| guarded(name))),
        )?;
        for tick in 0..curves.iter().map(|(_, series)| series.end().0).max().unwrap_or(0) {
            let values: Vec<_> = curves.iter().map(|(_, series)| series.at(Ticks(tick))).collect();
            table.serialize((tick, f64::from(tick) / tick_rate, values))?;
        }
        table.flush()?;
        Ok(None)
    });
}

/// What this frame draws in `rect`.
pub(super) fn save_picture(editor: &mut Editor, rect: egui::Rect) {
    let ((reply, screenshot), scale) = (channel(), editor.ctx.pixels_per_point());
    editor.ctx.request_screenshot(move |window| _ = reply.send(window));
    editor.ask_to_write(Question::FileToWrite("plot.png"), move |path| -> Result<_> {
        let window = screenshot.recv().context("the window gave no picture")?;
        let whole = egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(window.width() as f32, window.height() as f32) / scale,
        );
        let picture = window.region(&rect.intersect(whole), Some(scale));
        let [width, height] = picture.size.map(|side| side as u32);
        let bytes: Vec<u8> = picture.pixels.iter().flat_map(|pixel| pixel.to_array()).collect();
        image::save_buffer_with_format(path, &bytes, width, height, image::ColorType::Rgba8, image::ImageFormat::Png)?;
        Ok(None)
    });
}
