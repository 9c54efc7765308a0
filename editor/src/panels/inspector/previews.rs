//! Small drawings under the fields that are hard to picture from numbers: a formation, a range, tiers, a spawner's timing.

use egui::{Align2, Color32, FontId, Painter, Rect, Sense, Stroke, Ui, vec2};
use sandtable_content::{
    DefKey, FieldPath, Project,
    defs::{Spawn, Spawner, Unit, Weapon},
    fields::Group,
};
use sandtable_sim::rules::{Formation, Reach};
use serde::Deserialize;
use serde_json::Value;

use crate::widgets::{counted, short};

/// Draws the preview of the record at `path`, if its sort has one and its fields are sound.
pub(super) fn show(
    ui: &mut Ui,
    project: &Project,
    path: &FieldPath,
    group: &Group,
    written: Option<&Value>,
) -> Option<()> {
    let written = written?;
    let (key, _) = DefKey::split(path)?;
    let owner = project.units.get(&key.id);
    match group.name.as_str() {
        "Spawn" => formation(ui, project, &Spawn::deserialize(written).ok()?),
        "Weapon" => match Weapon::deserialize(written).ok()? {
            weapon if weapon.shapes.is_empty() => range(ui, &weapon, owner?.radius.0 as f32),
            weapon => shapes(ui, &Reach::new(&weapon, owner?, 0), owner?.radius.0 as f32),
        },
        "Upgrades" => tiers(ui, owner?, project.price_of(&key.id).map_or(0.0, |price| price.amount.0))?,
        "Spawner" => timing(ui, &Spawner::deserialize(written).ok()?, owner?.lifetime.map(|time| time.0)),
        _ => {}
    }
    Some(())
}

/// An empty box with a caption, which is also what a screen reader is told.
fn canvas(ui: &mut Ui, height: f32, caption: String) -> (Painter, Rect) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &caption));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
    painter.text(
        rect.left_top() + vec2(5.0, 3.0),
        Align2::LEFT_TOP,
        caption,
        FontId::proportional(11.0),
        ui.visuals().weak_text_color(),
    );
    (painter, rect.shrink2(vec2(8.0, 5.0)).with_min_y(rect.top() + 19.0))
}

fn formation(ui: &mut Ui, project: &Project, spawn: &Spawn) {
    const MOST_DRAWN: u32 = 200;
    if spawn.count.0 < 2 && spawn.offsets.is_empty() {
        return;
    }
    let (formation, radius) =
        (Formation::from(spawn), project.units.get(&*spawn.unit).map_or(0.35, |unit| unit.radius.0 as f32));
    let offsets: Vec<egui::Vec2> =
        (0..formation.count.min(MOST_DRAWN)).map(|index| formation.offset(index).to_array().into()).collect();
    let extent = offsets.iter().fold(vec2(1.0, 1.0), |extent, offset| extent.max(offset.abs() + vec2(radius, radius)));
    let (painter, rect) = canvas(ui, 112.0, format!("Formation of {}; forward is up", formation.count));
    let (scale, visuals) = ((rect.size() / extent / 2.0).min_elem(), ui.visuals());
    for arm in [vec2(4.0, 0.0), vec2(0.0, 4.0)] {
        painter.line_segment([rect.center() - arm, rect.center() + arm], Stroke::new(1.0, visuals.weak_text_color()));
    }
    for (number, offset) in (1..).zip(offsets) {
        let centre = rect.center() + offset * scale;
        painter.circle(centre, (radius * scale).max(1.5), visuals.selection.bg_fill, visuals.selection.stroke);
        if radius * scale >= 6.0 {
            painter.text(
                centre,
                Align2::CENTER_CENTER,
                number,
                FontId::proportional(10.0),
                visuals.strong_text_color(),
            );
        }
    }
}

/// A slice through the rings around the unit, so that it takes little height.
fn range(ui: &mut Ui, weapon: &Weapon, radius: f32) {
    let [least, range, sight] =
        [weapon.handling.min_range, weapon.range, weapon.sight].map(|length| length.0 as f32 + radius);
    let seen = if sight > range { format!(", sees {}", weapon.sight.0) } else { String::new() };
    let (painter, rect) = canvas(ui, 62.0, format!("Reaches {} tiles{seen}", weapon.range.0));
    let (painter, visuals) = (painter.with_clip_rect(rect.expand(3.0)), ui.visuals());
    let scale = (rect.width() / (range.max(sight) + radius)).min(rect.height() / 2.0 / radius);
    let centre = rect.left_center() + vec2(radius * scale, 0.0);
    painter.circle(centre, range * scale, visuals.selection.bg_fill, visuals.selection.stroke);
    painter.circle_filled(centre, least * scale, visuals.extreme_bg_color);
    painter.circle(centre, sight * scale, Color32::TRANSPARENT, Stroke::new(1.0, visuals.weak_text_color()));
    painter.circle_filled(centre, radius * scale, visuals.text_color());
    for tiles in (1..=(range.max(sight) - radius) as u32).filter(|_| scale > 9.0) {
        let at = centre + vec2((radius + tiles as f32) * scale, 0.0);
        painter.text(at - vec2(2.0, 0.0), Align2::RIGHT_CENTER, tiles, FontId::proportional(9.0), visuals.text_color());
    }
}

fn shapes(ui: &mut Ui, reach: &Reach, radius: f32) {
    const DOT: f32 = 3.0;
    let (painter, rect) =
        canvas(ui, 132.0, format!("Its shapes, in place of its range: up to {} tiles", short(reach.farthest.into())));
    let (scale, visuals) = (rect.height() / 2.0 / (reach.farthest + reach.offset.length()).max(radius), ui.visuals());
    let steps = (rect.height() / 2.0 / DOT) as i32;
    for dot in (-steps..=steps).flat_map(|y| (-steps..=steps).map(move |x| vec2(x as f32, y as f32) * DOT)) {
        if reach.touches(glam::vec2(dot.x, dot.y) / scale, 0.0) {
            painter.rect_filled(
                Rect::from_center_size(rect.center() + dot, vec2(2.0, 2.0)),
                0,
                visuals.hyperlink_color,
            );
        }
    }
    painter.circle_filled(rect.center(), radius * scale, visuals.text_color());
}

fn tiers(ui: &mut Ui, unit: &Unit, price: f64) -> Option<()> {
    let rows: Vec<_> = unit.upgrades.as_ref()?.tiers(price).collect();
    let cell = |ui: &mut Ui, text: &str| ui.label(egui::RichText::new(text).small());
    egui::Grid::new("tiers").striped(true).min_row_height(12.0).min_col_width(20.0).show(ui, |ui| {
        ["Tier", "Cost", "Damage", "Range", "Sale"].into_iter().for_each(|title| _ = cell(ui, title));
        for (upgrades, (cost, refund)) in (0..).zip(rows) {
            ui.end_row();
            let (power, tier) = (unit.power_after(upgrades), upgrades + 1);
            let [cost, damage, range] =
                [short(cost), format!("×{}", short(power.damage.0)), format!("×{}", short(power.range.0))];
            let refund = refund.map_or("none".to_owned(), short);
            [tier.to_string(), cost, damage, range, refund].iter().for_each(|text| _ = cell(ui, text));
        }
    });
    Some(())
}

fn timing(ui: &mut Ui, spawner: &Spawner, lifetime: Option<f64>) {
    const MOST_DRAWN: usize = 400;
    let span = lifetime.unwrap_or(30.0).max(0.1);
    let times: Vec<f64> = spawner.times().take_while(|&time| time <= span).take(MOST_DRAWN).collect();
    let within = if lifetime.is_some() { format!("in its {span} s of life") } else { format!("in the first {span} s") };
    let (painter, rect) = canvas(
        ui,
        58.0,
        format!("{}{} {within}", counted(times.len(), "unit"), if times.len() == MOST_DRAWN { " or more" } else { "" }),
    );
    let (visuals, base) = (ui.visuals(), rect.bottom() - 11.0);
    let x = |time: f64| rect.left() + (time / span) as f32 * rect.width();
    painter.hline(rect.x_range(), base, Stroke::new(1.0, visuals.weak_text_color()));
    for (time, anchor) in [(0.0, Align2::LEFT_TOP), (span / 2.0, Align2::CENTER_TOP), (span, Align2::RIGHT_TOP)] {
        painter.text(
            egui::pos2(x(time), base + 1.0),
            anchor,
            format!("{time} s"),
            FontId::proportional(10.0),
            visuals.weak_text_color(),
        );
    }
    // Units that come too close together to tell apart are stacked.
    let mut stack = (f32::MIN, 0.0);
    for time in times {
        stack = if x(time) - stack.0 < 4.0 { (stack.0, stack.1 + 1.0) } else { (x(time), 0.0) };
        painter.circle_filled(egui::pos2(stack.0, base - 4.0 - stack.1 * 4.5), 2.2, visuals.hyperlink_color);
    }
}
