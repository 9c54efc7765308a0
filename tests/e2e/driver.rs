//! Drives the real editor, without a window, as a designer would: by clicking, dragging and typing.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role};
use egui_kittest::{
    Harness,
    kittest::{By, NodeT, Queryable},
};
use glam::Vec2;
use sandtable::{App, origin::Origin};
use sandtable_sim::{Rules, World};
use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Driver {
    pub harness: Harness<'static, App>,
    /// What the next file dialog answers.
    picked: Arc<Mutex<Option<PathBuf>>>,
}

impl Driver {
    /// `project` is what would follow `sandtable` on the command line.
    pub fn open(project: &str) -> Self {
        Self::open_at_home(project, None)
    }

    /// With a folder for what the editor keeps of its own. Any text may then be typed, though tests have few fonts.
    pub fn open_at_home(project: &str, home: Option<PathBuf>) -> Self {
        let document = project.parse::<Origin>().unwrap().document().unwrap();
        let picked = Arc::<Mutex<Option<PathBuf>>>::default();
        let answers = picked.clone();
        // The dock's splitters have no names, so `unnamed_controls` stands in for kittest's own check.
        let builder = if home.is_some() { Harness::builder().allow_missing_glyphs() } else { Harness::builder() };
        let harness = builder
            .with_accessibility_check(false)
            .with_size([1280.0, 900.0])
            .with_step_dt(1.0 / 60.0)
            .wgpu()
            .build_eframe(move |context| {
                let dialogs = Box::new(move |_| Box::pin(std::future::ready(answers.lock().unwrap().take())) as _);
                App::new(context, document, dialogs).at_home(home)
            });
        let mut driver = Self { harness, picked };
        driver.settle();
        driver
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    /// Lets animations finish, and files and the simulation answer.
    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        self.wait_until("the editor is at rest", |driver| !driver.app().is_waiting());
        self.harness.run_steps(14);
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(1));
            self.harness.step();
        }
    }

    /// Where the control with this name is, after scrolling to it. Of several, the one that was drawn last.
    #[track_caller]
    pub fn control(&mut self, name: &str) -> egui::Rect {
        let find = |harness: &Harness<App>| {
            let controls = harness.query_all(By::new().predicate(|node| {
                node.role() != Role::Label && node.label().is_some_and(|label| label.trim() == name)
            }));
            controls.last().map(|node| (node.scroll_to_me(), node.rect()).1)
        };
        // The Project panel has controls only for the rows that are in view.
        let is_in_project = name.ends_with(')')
            || name.starts_with("New ")
            || sandtable_content::Kind::from_plural(&name.to_lowercase()).is_some();
        for lines in [100.0].into_iter().chain([-5.0; 12]) {
            if is_in_project && find(&self.harness).is_none() {
                self.scroll_project(lines);
            }
        }
        let Some(mut rect) = find(&self.harness) else {
            let names: Vec<String> = self
                .harness
                .query_all(By::new().predicate(|_| true))
                .filter_map(|node| node.accesskit_node().label())
                .collect();
            panic!("there is no control `{name}` among {names:?}")
        };
        loop {
            self.harness.run_steps(4);
            match find(&self.harness) {
                Some(moved) if moved != rect => rect = moved,
                _ => return rect,
            }
        }
    }

    /// How many controls a screen reader would have no name for.
    pub fn unnamed_controls(&self) -> usize {
        const CONTROLS: [Role; 6] =
            [Role::Button, Role::CheckBox, Role::ComboBox, Role::Slider, Role::SpinButton, Role::TextInput];
        self.harness
            .query_all(
                By::new().predicate(|node| {
                    CONTROLS.contains(&node.role()) && node.label().is_none_or(|label| label.is_empty())
                }),
            )
            .count()
    }

    /// Whether the button with this name is pressed in.
    pub fn is_on(&self, name: &str) -> bool {
        self.harness.get_by_label(name).accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
    }

    /// Whether anything on the screen has this in its text.
    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The names of the controls that have this in them, in the order in which they are drawn.
    pub fn texts(&self, part: &str) -> Vec<String> {
        self.harness.query_all_by_label_contains(part).filter_map(|node| node.accesskit_node().label()).collect()
    }

    #[track_caller]
    pub fn right_click(&mut self, name: &str) {
        let centre = self.control(name).center();
        self.drag(&[centre], PointerButton::Secondary);
    }

    pub fn scroll_project(&mut self, lines: f32) {
        let over_list = self.control("Project panel").center() + egui::vec2(0.0, 60.0);
        self.turn_wheel(over_list, lines);
    }

    pub fn turn_wheel(&mut self, pointer: Pos2, lines: f32) {
        self.harness.hover_at(pointer);
        self.harness.event(Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: egui::vec2(0.0, lines),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Wheel,
            modifiers: Modifiers::NONE,
        });
        self.settle();
        self.settle();
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        let centre = self.control(name).center();
        self.drag(&[centre], PointerButton::Primary);
    }

    /// Picks `choice` from the drop-down list or menu called `name`.
    #[track_caller]
    pub fn choose(&mut self, name: &str, choice: &str) {
        self.click(name);
        self.click(choice);
    }

    /// Types over a field's text, and leaves the cursor in it.
    #[track_caller]
    pub fn type_into(&mut self, name: &str, text: &str) {
        self.click(name);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|letter| self.harness.event(Event::Text(letter.into())));
        self.settle();
    }

    #[track_caller]
    pub fn set(&mut self, name: &str, text: &str) {
        self.type_into(name, text);
        self.press(Key::Enter);
    }

    /// Makes a definition with the + of the project tree.
    #[track_caller]
    pub fn create(&mut self, noun: &str, name: &str) {
        self.click(&format!("New {noun}"));
        self.type_text(name);
        self.press(Key::Enter);
    }

    pub fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    pub fn press_ctrl(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Drags through places of the level with any button, while keys are held.
    pub fn stroke_with(&mut self, modifiers: Modifiers, button: PointerButton, places: &[[f32; 2]]) {
        self.queue_stroke(modifiers, button, places);
        self.settle();
    }

    pub fn queue_stroke(&self, modifiers: Modifiers, button: PointerButton, places: &[[f32; 2]]) {
        let points: Vec<Pos2> = places.iter().map(|&place| self.on_map(place)).collect();
        let click = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let start = [Event::ModifiersChanged(modifiers), Event::PointerMoved(points[0]), click(points[0], true)];
        let end = [click(points[points.len() - 1], false), Event::ModifiersChanged(Modifiers::NONE)];
        let moves = points[1..].iter().copied().map(Event::PointerMoved);
        start.into_iter().chain(moves).chain(end).for_each(|event| self.harness.event(event));
    }

    /// The first letter of each tile's name in the top left of a layer, with a dot for an empty cell.
    pub fn drawing(&self, level: &str, layer: &str, [width, height]: [u32; 2]) -> Vec<String> {
        use sandtable_content::{Id, LayerKey};
        let key = LayerKey { level: Id::from_name(level), layer: Id::from_name(layer) };
        let tiles = self.app().document().project().tiles_of(&key).cloned().unwrap_or_default();
        let letter = |cell| match tiles.stamp_at(cell).map(|stamp| stamp.tile.definition().id) {
            Some(id) if id.as_str() == "water" => '~',
            Some(id) => id.chars().next().unwrap(),
            None => '.',
        };
        (0..height).map(|y| (0..width).map(|x| letter([x, y])).collect()).collect()
    }

    /// These fields of each of a level's units, exits or the like, in order.
    pub fn things(&self, path: &str, fields: &[&str]) -> Vec<String> {
        let describe = |thing: &Value| Vec::from_iter(fields.iter().map(|field| thing[field].to_string())).join(" ");
        let mut things: Vec<String> = self.get(path).as_object().unwrap().values().map(describe).collect();
        things.sort();
        things.iter().map(|thing| thing.replace('"', "")).collect()
    }

    /// Has the next file dialog pick this.
    pub fn will_pick(&mut self, path: PathBuf) {
        *self.picked.lock().unwrap() = Some(path);
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.harness.step();
    }

    /// Presses at the first point, moves through the rest and lets go.
    pub fn drag(&mut self, points: &[Pos2], button: PointerButton) {
        self.button(points[0], button, true);
        points[1..].iter().for_each(|&point| self.harness.event(Event::PointerMoved(point)));
        self.button(points[points.len() - 1], button, false);
        self.settle();
    }

    pub fn on_map(&self, place: [f32; 2]) -> Pos2 {
        self.app().screen_position(Vec2::from(place))
    }

    /// Clicks one place of the level, or drags through several.
    pub fn stroke(&mut self, places: &[[f32; 2]]) {
        let points: Vec<Pos2> = places.iter().map(|&place| self.on_map(place)).collect();
        self.drag(&points, PointerButton::Primary);
    }

    /// Drags a card from the hand to a place of the level.
    #[track_caller]
    pub fn play_card(&mut self, title: &str, place: [f32; 2]) {
        let card = self.control(&format!("Play {title}")).center();
        self.drag(&[card, card - egui::vec2(0.0, 30.0), self.on_map(place)], PointerButton::Primary);
    }

    /// Drags a slider from its left end to this share of its length.
    #[track_caller]
    pub fn slide(&mut self, name: &str, share: f32) {
        let rail = self.control(&format!("{name} slider"));
        self.drag(
            &[0.1, share / 2.0, share].map(|share| rail.lerp_inside(egui::vec2(share, 0.5))),
            PointerButton::Primary,
        );
    }

    /// Clicks the timeline at this share of its length.
    pub fn scrub(&mut self, share: f32) {
        let track = self.control("Timeline").shrink(2.0);
        self.drag(&[track.lerp_inside(egui::vec2(share, 0.5))], PointerButton::Primary);
    }

    pub fn get(&self, path: &str) -> Value {
        self.app().document().project().get(&path.into()).unwrap()
    }

    pub fn files(&self) -> std::collections::BTreeMap<String, Vec<u8>> {
        self.app().document().source().files()
    }

    pub fn history(&self) -> Vec<String> {
        self.app().document().history().entries().map(ToString::to_string).collect()
    }

    pub fn playtest(&self) -> (&Rules, &World) {
        self.app().playtest().expect("a playtest is under way")
    }

    /// Where a team's units of one kind stand in the playtest, to a tenth of a tile.
    pub fn places_of(&self, team: &str, kind: &str) -> Vec<[f32; 2]> {
        let (rules, world) = self.playtest();
        let units = (0..world.units().len()).map(|row| world.units().state(row));
        units
            .filter(|unit| rules.teams.id(unit.team).as_str() == team && rules.units.id(unit.kind).as_str() == kind)
            .map(|unit| ((unit.at * 10.0).round() / 10.0).into())
            .collect()
    }

    /// Plays one tick at a time, so that what follows does not depend on the machine's speed.
    pub fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.harness.key_press(Key::F7);
            self.harness.step();
            self.wait_until("the tick is played", |driver| !driver.app().is_waiting());
        }
        self.harness.run_steps(2);
    }

    /// The values of the curve with this plot title and legend name.
    #[track_caller]
    pub fn curve(&self, name: &str) -> Vec<f64> {
        let plotted = self.app().plotted();
        let found = plotted.iter().find(|(known, _)| known == name);
        found
            .unwrap_or_else(|| {
                panic!("no curve {name} among {:?}", plotted.iter().map(|curve| &curve.0).collect::<Vec<_>>())
            })
            .1
            .iter()
            .map(|point| point[1])
            .collect()
    }

    /// The colour that the GPU draws at a place of the level.
    pub fn color_at(&mut self, place: [f32; 2]) -> [u8; 4] {
        let at = self.on_map(place);
        self.harness.remove_cursor();
        self.harness.run_steps(2);
        self.harness.render().unwrap()[(at.x as u32, at.y as u32)].0
    }
}
