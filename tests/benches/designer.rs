//! Works the real editor, without a window, and says how long its frames take.

use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::{Harness, kittest::Queryable};
use glam::Vec2;
use sandtable::App;

use crate::timing::time;

pub struct Designer(pub Harness<'static, App>);

impl Designer {
    /// One frame, up to the GPU's turn.
    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) -> Duration {
        self.0.input_mut().events.extend(events);
        time(|| {
            self.0.step();
            self.0.ctx.tessellate(self.0.output().shapes.clone(), 1.0)
        })
    }

    /// The frame that takes the events and the next, which shows what came of them.
    pub fn act(&mut self, events: impl IntoIterator<Item = Event>) -> Duration {
        self.frame(events) + self.frame([])
    }

    /// The slowest frame from these events, which come one to a frame, until the editor is at rest.
    pub fn slowest(&mut self, events: impl IntoIterator<Item = Event>) -> Duration {
        let mut frames: Vec<_> = events.into_iter().map(|event| self.frame([event])).collect();
        frames.extend([(); 2].map(|()| self.frame([])));
        while self.0.state().is_waiting() {
            std::thread::sleep(Duration::from_millis(8));
            frames.push(self.frame([]));
        }
        frames.into_iter().fold(self.frame([]), Duration::max)
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> Duration {
        self.act([true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }))
    }

    pub fn drag(&mut self, modifiers: Modifiers, button: PointerButton, from: Vec2, to: Vec2) -> Duration {
        let [from, to] = [from, to].map(|place| self.0.state().screen_position(place));
        self.act(dragging(modifiers, button, [from, to], 20))
    }

    /// Of several controls with this name, the one that was drawn last.
    pub fn place_of(&self, name: &str) -> egui::Rect {
        self.0.query_all_by_label(name).last().unwrap_or_else(|| panic!("there is no `{name}`")).rect()
    }

    pub fn click(&mut self, name: &str) -> Duration {
        self.slowest(dragging(Modifiers::NONE, PointerButton::Primary, [self.place_of(name).center(); 2], 0))
    }

    pub fn steps(&self) -> usize {
        self.0.state().document().history().head()
    }
}

pub fn dragging(modifiers: Modifiers, button: PointerButton, [from, to]: [Pos2; 2], moves: u8) -> Vec<Event> {
    let button = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
    let moves = (1..=moves).map(|step| Event::PointerMoved(from.lerp(to, f32::from(step) / f32::from(moves))));
    [Event::PointerMoved(from), button(from, true)].into_iter().chain(moves).chain([button(to, false)]).collect()
}
