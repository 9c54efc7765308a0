//! The mouse in a playtest: playing cards, dropping units and looking at them.

use std::sync::Arc;

use glam::Vec2;
use sandtable_sim::{Action, Command, Refusal, Steering, Teams};

use super::{Tool, ToolInput};
use crate::{
    editor::{Editor, Selection},
    play::Frame,
};

impl Editor {
    pub(super) fn act_in_playtest(&mut self, input: ToolInput) {
        match input {
            ToolInput::Press(at, modifiers) if self.play.card.is_some() => self.play_card(at, modifiers.shift),
            ToolInput::Press(at, modifiers) if self.tools.active == Tool::Unit => {
                self.drop_unit(at, self.play.drop_count * if modifiers.shift { 9 } else { 1 })
            }
            ToolInput::Press(at, _) => self.inspect(at),
            ToolInput::Pick(at) if self.play.card.is_none() && self.tools.active == Tool::Select => {
                self.steer_hero(Steering::To(at))
            }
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
    pub fn play_card(&mut self, at: Vec2, keeps_hold: bool) {
        if let (Some(Ok(_)), Some(team)) = (self.card_landing(at), self.play.team.clone())
            && let Some(card) = self.play.card.take()
        {
            self.play.command(Command::by(&team, Action::Play { card: card.to_string(), at, free: false }));
            self.play.card = keeps_hold.then_some(card);
        }
    }

    /// The playtest's frame and the selected unit's row in it, if that can be upgraded or sold.
    pub fn selected_tower(&self) -> Option<(Arc<Frame>, usize)> {
        let (&Selection::Live(id, kind), frame) = (&self.selection, self.play.frame()?) else { return None };
        let row = frame
            .world
            .units()
            .row_of(id)
            .filter(|&row| frame.world.units().kind[row] == kind && frame.rules.units[kind].is_traded())?;
        Some((frame, row))
    }

    /// The playtest's frame and the row in it of the hero of the team that is played.
    pub fn hero(&self) -> Option<(Arc<Frame>, usize)> {
        let frame = self.play.frame()?;
        let row = frame.world.heroes(Teams::only(frame.rules.teams.key(self.play.team.as_ref()?)?)).next()?;
        Some((frame, row))
    }

    /// What the keys for upgrading and selling act on.
    pub fn traded(&self) -> Option<(Arc<Frame>, usize)> {
        self.selected_tower().or_else(|| self.hero()).filter(|(frame, _)| frame.world.outcome().is_none())
    }

    /// It is the tower's own team that acts, whichever the person plays.
    pub fn command_tower(&mut self, action: impl FnOnce(Vec2) -> Action) {
        if let Some((frame, row)) = self.traded() {
            let tower = frame.world.emplacement(row);
            self.play.command(Command::by(frame.rules.teams.id(tower.team), action(tower.at)));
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
        let view = self.graph_view();
        let is_seen =
            |&row: &usize| view.as_ref().is_none_or(|view| view.units.iter().any(|unit| unit.id == units.id[row]));
        let nearest = (0..units.len())
            .filter(|&row| gap(row) <= slack)
            .filter(is_seen)
            .min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let level = self.level().filter(|_| self.shows_logic()).unwrap_or_default();
        let block = self.viewport.circuit(&level).block_at(at).filter(|_| nearest.is_none_or(|row| gap(row) > 0.0));
        match nearest {
            _ if let Some((id, _)) = block => self.selection = Selection::Things(vec![self.block_path(id)]),
            Some(row) => self.selection = Selection::Live(units.id[row], units.kind[row]),
            // A click beside a tower closes its menu.
            None if self.selected_tower().is_some() => self.selection = Selection::Nothing,
            None => {}
        }
    }
}
