//! The guided tour. Each step sets the stage, says what to do, and ends when the designer has done it.

use egui::{Align, Layout, RichText, Ui};
use egui_material_icons::icons::ICON_CLOSE;
use sandtable_content::{Change, Source};
use sandtable_sim::Ticks;

use crate::{
    actions::Action,
    document::Document,
    editor::Editor,
    panels::Panel,
    play::Request,
    tools::Tool,
    widgets::{icon_button, shortcut},
};

/// How much of the match is watched before it is tuned.
const WATCHED_SECONDS: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Paint,
    Place,
    Play,
    Tune,
    Rewind,
    Done,
}

const STEPS: [Step; 6] = [Step::Paint, Step::Place, Step::Play, Step::Tune, Step::Rewind, Step::Done];

pub(crate) struct Guide {
    step: Step,
    /// The project as the step began.
    before: Source,
    /// The revision in which paint was last looked for, and whether there was any.
    painted: (u64, bool),
    /// The latest moment of the match that was shown in it.
    latest: Ticks,
}

impl Editor {
    pub fn begin_guide(&mut self) {
        self.play.stop();
        self.enter(Step::Paint);
    }

    fn enter(&mut self, step: Step) {
        match step {
            Step::Paint => {
                self.take_tool(Tool::Brush);
                self.wanted_panels.extend([Panel::Map, Panel::Palette]);
            }
            Step::Place => self.take_tool(Tool::Unit),
            Step::Play => {
                self.take_tool(Tool::Select);
                self.play.leaves_team_to_bot = true;
            }
            Step::Tune => {
                self.start_or_resume();
                self.travel(Request::RecordToEnd);
                self.play.session.iter_mut().for_each(|session| session.apply_changes(true));
                let has_pins = !self.project().header.pinned.is_empty();
                self.wanted_panels.extend([if has_pins { Panel::Tuning } else { Panel::Inspector }, Panel::Plots]);
            }
            Step::Rewind => self.play.recorded().into_iter().for_each(|frame| self.seek(frame.length)),
            Step::Done => self.play.leaves_team_to_bot = false,
        }
        let (before, painted) = (self.document.source().clone(), (self.document.revision(), false));
        self.guide = Some(Guide { step, before, painted, latest: Ticks(0) });
    }
}

impl Guide {
    fn has_painted(&mut self, document: &Document) -> bool {
        if self.painted.0 != document.revision() {
            let changes = self.before.changes_to(document.source());
            self.painted = (document.revision(), changes.iter().any(|change| matches!(change, Change::Layer(..))));
        }
        self.painted.1
    }

    fn is_done(&mut self, editor: &Editor) -> bool {
        let frame = editor.play.recorded();
        let now = frame.as_ref().map_or(Ticks(0), |frame| frame.world.tick());
        self.latest = self.latest.max(now);
        let placed =
            |source: &Source| source.written(&editor.level_path().join("units"))?.as_object().map(|it| it.len());
        match self.step {
            Step::Paint => self.has_painted(&editor.document),
            Step::Place => placed(editor.document.source()) > placed(&self.before),
            Step::Play => editor.play.frame().is_some_and(|frame| frame.rules.seconds(now) >= WATCHED_SECONDS),
            Step::Tune => frame.is_some_and(|frame| frame.earlier.is_some() && !frame.is_catching_up),
            Step::Rewind => now < self.latest,
            Step::Done => editor.play.live().is_none(),
        }
    }

    fn text(&self, ui: &Ui) -> String {
        let key = |action| shortcut(ui, action);
        match self.step {
            Step::Paint => "Click a tile in the Palette, below, and drag across the map.".into(),
            Step::Place => "Choose a unit and a team above the map, and click where it should stand.".into(),
            Step::Play => {
                format!("Press Play in the top bar, or {}. A bot plays your side this time.", key(Action::Play))
            }
            Step::Tune => {
                "The whole match is now in the plots below. Drag a slider on the right: it is played again as \
                you drag, over the old curves."
                    .into()
            }
            Step::Rewind => {
                "This is how the changed match ends. Drag the timeline under the map to go back in it.".into()
            }
            Step::Done => format!(
                "That is the whole loop. {} takes back any change, {} opens the tutorial, and {} stops.",
                key(Action::Undo),
                key(Action::Manual),
                key(Action::Stop)
            ),
        }
    }
}

pub(crate) fn show(ctx: &egui::Context, editor: &mut Editor) {
    let Some(mut guide) = editor.guide.take() else { return };
    let (number, last) = (guide.step as usize, Step::Done as usize);
    let (mut goes_on, mut ends) = (guide.is_done(editor) && !ctx.input(|input| input.pointer.any_down()), false);
    let content = |ui: &mut Ui| {
        ui.set_width(172.0);
        ui.horizontal(|ui| {
            let title =
                if number < last { format!("{} of {last}: {:?}", number + 1, guide.step) } else { "Done".into() };
            ui.label(RichText::new(title).strong().color(ui.visuals().hyperlink_color));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ends = icon_button(ui, ICON_CLOSE, "End the tour").clicked();
                goes_on |= number < last && ui.small_button("Skip").clicked();
            });
        });
        ui.label(guide.text(ui));
    };
    let frame = egui::Frame::popup(&ctx.global_style())
        .inner_margin(10)
        .stroke((1.5, ctx.global_style().visuals.hyperlink_color));
    // Over the Project panel, which the tour does not use, so that the whole map shows.
    egui::Area::new(egui::Id::unique("guide"))
        .default_pos(egui::pos2(4.0, 60.0))
        .show(ctx, |ui| frame.show(ui, content));
    if ends || (goes_on && number == last) {
        editor.play.leaves_team_to_bot = false;
    } else if goes_on {
        editor.enter(STEPS[number + 1]);
    } else {
        editor.guide = Some(guide);
    }
}
