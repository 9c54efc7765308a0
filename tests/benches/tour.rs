//! Every panel, tool and action of the editor on a large project, each by its slowest frame.

use std::time::Duration;

use egui::{Event, Modifiers, PointerButton, accesskit::Role};
use egui_kittest::kittest::{NodeT, Queryable};
use sandtable::document::Document;
use sandtable_content::Folder;

use crate::{
    designer::{Designer, dragging},
    editor,
    parts::{Meter, is_wanted},
    projects::Maker,
};

struct Tour<'a>(Designer, &'a Meter);

impl Tour<'_> {
    fn run(&mut self, action: &str) -> Duration {
        self.0.0.state_mut().ask_for(action);
        self.0.slowest([])
    }

    fn drag(&mut self, name: &str, shares: [[f32; 2]; 2]) -> Duration {
        let ends = shares.map(|share| self.0.place_of(name).lerp_inside(share));
        self.0.slowest(dragging(Modifiers::NONE, PointerButton::Primary, ends, 3))
    }

    /// Measures something, closes whatever it has opened, and measures its undo if it has one.
    fn measure(&mut self, what: &str, work: impl FnOnce(&mut Self) -> Duration) {
        if is_wanted(what) {
            let (steps, meter) = (self.0.steps(), self.1);
            meter.take(what, || work(self));
            self.0.press(Modifiers::NONE, egui::Key::Escape);
            if self.0.steps() > steps {
                meter.take(&format!("{what}, undone"), || self.run("Undo"));
            }
        }
    }

    fn search(&mut self, text: &str) -> Duration {
        let opening = self.run("Find in the project…");
        opening.max(self.0.slowest(text.chars().map(|letter| Event::Text(letter.into()))))
    }

    fn panels(&mut self, when: &str) {
        let tabs = self.0.0.query_all_by_role(Role::Tab).filter_map(|tab| tab.accesskit_node().label());
        for tab in tabs.collect::<Vec<_>>() {
            self.measure(&format!("{tab} {when}"), |tour| tour.0.click(&tab));
            _ = ["Map panel", "Inspector panel"].map(|tab| self.0.click(tab));
        }
        self.run("Reset the panels");
    }

    fn tools(&mut self) {
        const STROKE: [[f32; 2]; 2] = [[0.4, 0.4], [0.55, 0.55]];
        let of_menu =
            |menu| sandtable::actions::labels().filter(move |(other, _)| other == menu).map(|(_, label)| label);
        for tool in of_menu("Tools").take_while(|label| *label != "Paint at random") {
            self.run(tool);
            self.measure(&format!("tool: {tool}"), |tour| tour.drag("Map view", STROKE));
        }
        for (selection, tool) in [("things", "Select"), ("cells", "Select cells")] {
            for action in of_menu("Edit").chain(of_menu("Level")).chain(["Nudge left"]).skip(2) {
                self.measure(&format!("on {selection}: {action}"), |tour| {
                    tour.run(tool);
                    tour.drag("Map view", [[0.005, 0.005], [0.5, 0.5]]);
                    tour.run(action)
                });
            }
        }
        self.run("Select");
        for view in of_menu("View").take_while(|label| !label.contains("text")) {
            self.measure(&format!("view: {view}"), |tour| tour.run(view));
            self.measure(&format!("view: {view} again"), |tour| tour.run(view).max(tour.run("Zoom to fit")));
        }
    }
}

pub fn tour(make: Maker, meter: &mut Meter) {
    let (mut source, place) = (make(meter), tempfile::tempdir().unwrap());
    source.set(&"project.pinned".into(), vec!["units.imp.health"]).unwrap();
    let folder = Folder::create(&place.path().join("game"), &source).unwrap();
    let mut tour = Tour(editor(Document::new(Some(folder), source), Some(place.path().join("home"))), meter);
    tour.0.slowest([]);
    tour.measure("at rest", |tour| tour.0.slowest([]));
    tour.panels("while editing");
    tour.tools();
    tour.measure("search", |tour| tour.search("imp health"));
    tour.0.click("Stats panel");
    tour.measure("scrolling the Stats panel", |tour| {
        let over = Event::PointerMoved(tour.0.place_of("Stats panel").center() + egui::vec2(200.0, 200.0));
        let (unit, delta, phase) = (egui::MouseWheelUnit::Line, egui::vec2(0.0, -9.0), egui::TouchPhase::Move);
        let wheel =
            Event::MouseWheel { unit, delta, phase, source: egui::MouseWheelSource::Wheel, modifiers: Modifiers::NONE };
        tour.0.slowest([over].into_iter().chain(vec![wheel; 30]))
    });
    _ = ["Map panel", "Tuning panel"].map(|tab| tour.0.click(tab));
    let slide = |tour: &mut Tour| tour.drag("Imp › Health slider", [[0.3, 0.5], [0.6, 0.5]]);
    tour.measure("a slider", slide);
    tour.measure("save", |tour| {
        slide(tour);
        tour.run("Save")
    });
    tour.measure("play", |tour| {
        let frames = [tour.run("Play")].into_iter().chain((0..30).map(|_| tour.0.frame([])));
        frames.max().unwrap()
    });
    tour.run("Step one tick");
    tour.panels("in a playtest");
    tour.0.click("Tuning panel");
    tour.measure("a slider in a playtest", slide);
    tour.measure("scrub", |tour| tour.drag("Timeline", [[0.05, 0.5], [0.0, 0.5]]));
}
