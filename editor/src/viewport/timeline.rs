//! Under the map: the run from start to end, whether a change acts from now or from the start, and what it has done.

use egui::{Align, Color32, Layout, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};
use egui_material_icons::icons::ICON_CLOSE;
use sandtable_sim::{
    Ticks,
    history::{Mark, Record},
};

use crate::{
    actions::Action,
    editor::Editor,
    play::{Frame, Request, event_words, lock},
    theme::{HIGHLIGHT, legible},
    widgets::{action_button, clock, icon_button, named, row_ending_in},
};

/// Marks of one sort that are nearer than this, in points, are drawn as one.
const MARK_PITCH: f32 = 4.0;
const LISTED: usize = 8;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, frame: &Frame) {
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    // Above the rest, so that nothing moves from under the pointer when it appears.
    ui.push_id("comparison", |ui| comparison(ui, editor, frame));
    ui.horizontal(|ui| {
        for action in [Action::StepBack, Action::RecordToEnd, Action::TakeOver] {
            action_button(ui, editor, action);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if editor.play.live().is_none() && icon_button(ui, ICON_CLOSE, "Discard the playtest").clicked() {
                editor.play.session = None;
            }
            when_changes_apply(ui, editor);
            ui.add_space(6.0);
            let [now, length] = [frame.world.tick(), frame.length].map(|tick| clock(frame.rules.seconds(tick)));
            ui.label(RichText::new(format!("{now} / {length}")).small());
            ui.add_space(4.0);
            track(ui, editor, frame);
        });
    });
}

fn comparison(ui: &mut Ui, editor: &mut Editor, frame: &Frame) {
    if let Some(title) = editor.play.live().and_then(|session| session.trial.as_ref()) {
        ui.add(egui::Label::new(RichText::new(format!("From the Lab: {title}")).strong()).truncate());
    }
    let Some(difference) = frame.difference_in_words() else { return };
    let buttons = |ui: &mut Ui| {
        let keep = ui.small_button("Keep");
        if keep.on_hover_text("Forget the earlier run, and compare later changes with this one").clicked() {
            editor.keep_run();
        }
        if frame.earlier.as_ref().is_some_and(|earlier| earlier.can_be_resumed)
            && ui
                .small_button("Swap")
                .on_hover_text("Go back to the run that you left, and compare it with this one")
                .clicked()
        {
            editor.travel(Request::SwapRuns);
        }
    };
    row_ending_in(ui, buttons, |ui| _ = ui.add(egui::Label::new(RichText::new(difference).strong()).truncate()));
}

fn when_changes_apply(ui: &mut Ui, editor: &mut Editor) {
    let Some(session) = editor.play.session.as_mut().filter(|session| session.trial.is_none()) else { return };
    let choices = [
        (
            true,
            "from the start",
            "The whole run is played again with your commands, and drawn over the old one. You can paint too.",
        ),
        (false, "from now", "A changed value acts from the moment that is shown, and the past stays as it was."),
    ];
    for (from_start, label, about) in choices {
        let button = egui::Button::selectable(session.reruns() == from_start, RichText::new(label).small());
        let response =
            named(ui.add_enabled(from_start || session.can_go_on(), button), &format!("Changes apply {label}"));
        if response
            .on_hover_text(about)
            .on_disabled_hover_text("The match is over or stopped. Go back in it first.")
            .clicked()
        {
            session.apply_changes(from_start);
        }
    }
    ui.label(RichText::new("Changes apply ").small().weak());
}

fn track(ui: &mut Ui, editor: &mut Editor, frame: &Frame) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(40.0), 24.0), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::slider(true, frame.world.tick().0.into(), "Timeline"));
    let earlier = frame.earlier.as_ref();
    let span =
        frame.length.max(earlier.map_or(Ticks(0), |earlier| earlier.length)).0.max(10 * frame.rules.tick_rate) as f32;
    let rail = rect.shrink2(vec2(4.0, 0.0));
    let x = |tick: Ticks| rail.left() + tick.0 as f32 / span * rail.width();
    let tick_at = |x: f32| Ticks(((x - rail.left()) / rail.width() * span).round() as u32);

    let (painter, visuals) = (ui.painter_at(rect), ui.visuals());
    painter.rect_filled(rect, 4, visuals.extreme_bg_color);
    painter.rect_filled(rect.with_max_x(x(frame.length)), 4, visuals.widgets.inactive.bg_fill);
    let record = lock(&frame.record);
    for mark in Mark::ALL {
        let mut later = record.marks(mark);
        while let Some(&tick) = later.first() {
            painter.add(symbol(mark, x(tick), rect, visuals.text_color()));
            later = &later[later.partition_point(|&next| x(next) < x(tick) + MARK_PITCH)..];
        }
    }
    if let Some(tick) = earlier.and_then(|earlier| earlier.first_difference) {
        let ends = [pos2(x(tick), rect.top()), pos2(x(tick), rect.bottom())];
        painter.extend(Shape::dashed_line(&ends, Stroke::new(2.0, visuals.strong_text_color()), 3.0, 2.0));
    }
    painter.rect_filled(
        Rect::from_center_size(pos2(x(frame.world.tick()), rect.center().y), vec2(4.0, 24.0)),
        2,
        legible(HIGHLIGHT, visuals),
    );

    if let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) {
        let text = happenings(&record, [-MARK_PITCH, 0.0, MARK_PITCH].map(|offset| tick_at(pointer.x + offset)));
        response.clone().on_hover_text_at_pointer(text);
    }
    drop(record);
    let is_moved = response.drag_delta().x != 0.0 || ui.input(|input| input.pointer.primary_pressed());
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_moved || response.clicked()) {
        editor.seek(tick_at(pointer.x));
        response.request_focus();
    }
    step_by_arrows(ui, editor, frame, &response);
}

/// Once it is clicked, the timeline has the arrow keys until the match runs again.
fn step_by_arrows(ui: &Ui, editor: &mut Editor, frame: &Frame, track: &egui::Response) {
    let (is_running, memory) = (editor.play.live().is_some_and(|session| session.is_running()), track.id.with("ran"));
    if !ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<bool>(memory), is_running)) && is_running {
        track.surrender_focus();
    }
    editor.viewport.follower.leaves_arrows = track.has_focus();
    if track.has_focus() {
        let arrows = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(track.id, arrows));
        let presses = |key| Ticks(ui.input_mut(|input| input.count_and_consume_key(egui::Modifiers::NONE, key)) as u32);
        let tick = frame.world.tick() + presses(egui::Key::ArrowRight) - presses(egui::Key::ArrowLeft);
        if tick != frame.world.tick() {
            editor.seek(tick.min(frame.length));
        }
    }
}

/// Each sort has its own shape and its own height on the track.
fn symbol(mark: Mark, x: f32, track: Rect, ink: Color32) -> Shape {
    let at = |down: f32| pos2(x, track.top() + down);
    let polygon = |centre: Pos2, corners: &[[f32; 2]], color| {
        Shape::convex_polygon(
            corners.iter().map(|&corner| centre + egui::Vec2::from(corner)).collect(),
            color,
            Stroke::NONE,
        )
    };
    match mark {
        Mark::Wave => Shape::vline(x, track.y_range(), Stroke::new(1.0, ink)),
        Mark::Play => polygon(at(2.0), &[[-2.5, 0.0], [2.5, 0.0], [0.0, 5.0]], Color32::from_rgb(0x4d, 0x9f, 0xf0)),
        Mark::Death => Shape::circle_filled(at(20.0), 1.7, Color32::from_rgb(0xe8, 0x6a, 0x6a)),
        Mark::Flag => {
            Shape::rect_filled(Rect::from_center_size(at(12.0), vec2(4.0, 4.0)), 0, Color32::from_rgb(0x3f, 0xb8, 0x7a))
        }
        Mark::Capture => {
            polygon(at(12.0), &[[0.0, -3.5], [3.0, 0.0], [0.0, 3.5], [-3.0, 0.0]], Color32::from_rgb(0xb0, 0x7c, 0xe8))
        }
        Mark::Refusal => polygon(at(2.0), &[[0.0, 0.0], [4.0, 8.0], [-4.0, 8.0]], Color32::from_rgb(0xff, 0x40, 0x30)),
    }
}

/// The time under the pointer, and what is marked around it.
fn happenings(record: &Record, [first, tick, last]: [Ticks; 3]) -> String {
    let marked = record.log.between(first, last + Ticks(1)).filter(|(_, event)| Mark::of(event).is_some());
    let lines = marked.take(LISTED).map(|(_, event)| format!("\n{}", event_words::describe(event, &record.rules)));
    clock(record.rules.seconds(tick)) + &lines.collect::<String>()
}
