//! The mouse in a playtest: playing cards, dropping units and looking at them.

use glam::Vec2;
use sandtable_sim::{Action, Command, Refusal};

use super::{Tool, ToolInput};
use crate::editor::{Editor, Selection};

impl Editor {
    pub(super) fn act_in_playtest(&mut self, input: ToolInput) {
        match input {
            ToolInput::Press(at, _) if self.play.card.is_some() => self.play_card(at),
            ToolInput::Press(at, modifiers) if self.tools.active == Tool::Unit => {
                self.drop_unit(at, if modifiers.shift { 9 } else { 1 })
            }
            ToolInput::Press(at, _) => self.inspect(at),
            ToolInput::Pick(_) => self.take_tool(Tool::Select),
            _ => {}
        }
    }

    /// Where the card in hand would land if it were played at `at`, or why it cannot be.
    pub fn card_landing(&self, at: Vec2) -> Option<Result<Vec2, Refusal>> {
        let frame = self.play.frame()?;
        let (team, card) =
            (frame.rules.teams.key(self.play.team.as_ref()?)?, frame.rules.cards.key(self.play.card.as_ref()?)?);
        if frame.world.outcome().is_some() {
            return Some(Err("the match is over".to_owned().into()));
        }
        Some(frame.world.check_play(&frame.rules, team, card, at))
    }

    /// A card that cannot be played there stays in hand; the reason is already at the cursor.
    pub fn play_card(&mut self, at: Vec2) {
        if let (Some(Ok(_)), Some(team)) = (self.card_landing(at), self.play.team.clone())
            && let Some(card) = self.play.card.take()
        {
            self.play.command(Command::by(&team, Action::Play { card: card.to_string(), at, free: false }));
        }
    }

    fn drop_unit(&mut self, at: Vec2, count: u32) {
        let (Some(unit), Some(team)) = (&self.tools.unit, &self.tools.team) else { return };
        let spacing = self.project().units.get(unit).map_or(1.0, |unit| unit.radius.0 as f32 * 2.0);
        self.play.command(Command::by(team, Action::Spawn { unit: unit.to_string(), at, count, spacing }));
    }

    fn inspect(&mut self, at: Vec2) {
        let Some(frame) = self.play.frame() else { return };
        let units = frame.world.units();
        let gap = |row: usize| units.position[row].distance(at) - units.radius[row];
        // Generous, since the unit is moving and its sprite stands above its footing.
        let slack = 0.4 + self.viewport.grab_distance();
        if let Some(row) = (0..units.len()).filter(|&row| gap(row) <= slack).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
        {
            self.selection = Selection::Live(units.id[row], units.kind[row]);
        }
    }
}
