//! What the status bar says that the mouse and keys do now.

use super::Tool;
use crate::{actions::Action, editor::Editor, keys::Keymap};

impl Editor {
    pub fn tool_hint(&self) -> String {
        let is_playing = self.play.live().is_some() && (self.tools.active.works_in_play() || self.play.card.is_some());
        let hint = if is_playing { self.playing_hint().to_owned() } else { self.editing_hint() };
        format!("{hint} · Middle button or Space pans · Wheel zooms")
    }

    fn playing_hint(&self) -> &'static str {
        match self.tools.active {
            _ if self.play.card.is_some() => {
                "Click to play the card · Shift keeps hold of it · Right-click or Esc puts it back"
            }
            _ if self.document.resolved().errors().next().is_some() => {
                "Your changes wait until the errors in Problems are fixed"
            }
            Tool::Select if self.play.orders.is_retreating => {
                "Drag out a circle: your armies in it turn back · Esc cancels"
            }
            Tool::Select if self.gives_orders() && self.hero().is_none() => {
                "Click or box your nodes, then click a target · Right-click or drag sends to your own"
            }
            Tool::Select if self.gives_orders() => {
                "WASD or a right-click steers the hero · Drag from your node to send its troops · Click a card to play it"
            }
            Tool::Select if self.hero().is_some() => {
                "WASD, the arrows or a right-click steer the hero · Sliders act at once"
            }
            Tool::Select if self.play.allows_editing() => {
                "Drag a slider, paint, or move a spawnpoint, and the whole run is played again · Drag the timeline to look"
            }
            Tool::Unit => "Click to drop the unit into the match · Shift drops nine times as many",
            _ => {
                "Click a unit to see its state, or a tower to upgrade it · Click a card, or press its number, to play it · Sliders act at once"
            }
        }
    }

    fn editing_hint(&self) -> String {
        let keys = Keymap::of(&self.ctx);
        let [across, down, turn] =
            [Action::FlipAcross, Action::FlipDown, Action::TurnRight].map(|action| keys.describe(&self.ctx, action));
        let flips = format!("{across} and {down} flip, {turn} turns");
        let right = if self.preferences.right_button_erases { "Right button erases" } else { "Right-drag picks tiles" };
        let marks = "Shift adds, Ctrl takes away, both intersect";
        match self.tools.active {
            Tool::Select => "Click or drag a box to select · Shift adds · Alt-click reaches under · Drag or arrows move · Ctrl moves off the grid".into(),
            Tool::Marquee if self.tools.cells.is_some() => format!("Drag the selection to move it · {flips} · {marks}"),
            Tool::Marquee => format!("Drag to select cells and what is on them · {marks}"),
            Tool::Wand => format!("Click to select the joined cells that hold the same tile · {marks}"),
            Tool::SameTile => format!("Click to select every cell that holds the same tile · {marks}"),
            Tool::Brush => format!("Drag to paint · Shift-click draws a line · {right} · {flips}"),
            Tool::Line => format!("Drag out a line · Shift keeps it straight · Alt draws from the middle · {right}"),
            Tool::Rectangle | Tool::Ellipse => {
                format!("Drag out the shape · Shift makes it regular · Alt draws from the middle · {right}")
            }
            Tool::Fill => format!("Click to fill the joined cells that hold the same tile · Shift fills the selection · {right}"),
            Tool::Eraser => "Drag to erase · Right-drag clears a box · Shift erases on every layer".into(),
            Tool::Paste => format!("Click to put it down · Shift keeps hold of it · {flips} · Esc lets go"),
            Tool::Region => "Drag out a region, then give it a purpose in the inspector".into(),
            Tool::Decoration => "Click to place the picture that is chosen in the Palette · Ctrl places off the grid".into(),
            Tool::Note => "Click to mark a place, or drag out an area, then type the note".into(),
            Tool::Block => "Click to place, or drag out a trigger or door · Drag from a block to wire it · Right-click cuts a wire".into(),
            Tool::Mob => "Click where each of the fight's mobs will stand · Esc when done".into(),
            Tool::Node => "Click to place a node · Drag from a node to make or remove a road".into(),
            Tool::Unit => "Click to place · Ctrl places off the grid · Right-click picks a placed unit's kind and team".into(),
            Tool::Spawnpoint | Tool::Exit => "Click to place · Ctrl places off the grid".into(),
        }
    }
}
