//! The small face of the simulation that games build on.
#![deny(missing_docs)]

use glam::{UVec2, Vec2};
use sandtable_content::{Project, Source};
use serde_json::Value;

use crate::{Action, Command, Outcome, Playtest, Refusal, StartError, Ticks, graph::View};

/// One match. Teams, cards, units and resources go by their ids.
///
/// A clone is a saved game: it plays on from the same moment, to the same result.
#[derive(Clone, Debug)]
pub struct Game(Playtest);

/// A unit on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit<'a> {
    /// No other unit of the match ever has it.
    pub id: u32,
    /// The id of its definition.
    pub kind: &'a str,
    /// Whose it is.
    pub team: &'a str,
    /// Its centre, in tiles from the top left corner.
    pub at: Vec2,
    /// In tiles.
    pub radius: f32,
    /// What it has left.
    pub health: f32,
}

/// How a match has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending<'a> {
    /// By this team.
    Won(&'a str),
    /// Nobody won.
    Draw,
    /// The content ran away, for this reason, as when units spawn each other without end.
    Halted(&'a str),
}

impl Game {
    /// Sets up the named level, or else the first. Every team that has a bot is played by it.
    pub fn new(source: Source, level: Option<&str>, seed: u64) -> Result<Self, StartError> {
        Playtest::new(source, level, seed).map(Self)
    }

    /// Gives a command, which runs at the start of the next step. One that is refused becomes a `refused` event.
    ///
    /// `Action::Bot(false)` takes a team from its bot.
    pub fn command(&mut self, team: &str, action: Action) {
        self.0.command(Command::by(team, action));
    }

    /// Plays one tick, unless the match is over.
    pub fn step(&mut self) {
        self.0.step();
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> u32 {
        self.0.world().tick().0
    }

    /// Ticks in a second.
    pub fn tick_rate(&self) -> u32 {
        self.0.rules().tick_rate
    }

    /// Nothing while the match goes on.
    pub fn ending(&self) -> Option<Ending<'_>> {
        Some(match self.0.world().outcome()? {
            Outcome::Won(team) => Ending::Won(self.0.rules().teams.id(*team)),
            Outcome::Draw => Ending::Draw,
            Outcome::Halted(reason) => Ending::Halted(reason),
        })
    }

    /// Of all the state. The same content, seed and commands give the same on every machine.
    pub fn hash(&self) -> u64 {
        self.0.world().hash()
    }

    /// The typed definitions, images and sounds.
    pub fn project(&self) -> &Project {
        &self.0.rules().project
    }

    /// The id of the level.
    pub fn level(&self) -> &str {
        &self.0.rules().level
    }

    /// The level's width and height, in tiles.
    pub fn size(&self) -> Vec2 {
        UVec2::from(self.project().levels[self.level()].cells()).as_vec2()
    }

    /// The team that is meant for a person, or else the first.
    pub fn home_team(&self) -> Option<&str> {
        self.project().levels[self.level()].home_team().map(|id| id.as_str())
    }

    /// The number of the latest wave, or 0.
    pub fn wave(&self) -> u32 {
        self.0.world().wave()
    }

    /// Every unit, in the order in which they entered.
    pub fn units(&self) -> impl Iterator<Item = Unit<'_>> {
        let (rules, units) = (self.0.rules(), self.0.world().units());
        (0..units.len()).map(|row| units.state(row)).map(|unit| Unit {
            id: unit.id.0,
            kind: rules.units.id(unit.kind),
            team: rules.teams.id(unit.team),
            at: unit.at,
            radius: unit.radius,
            health: unit.health,
        })
    }

    /// The cards that a team has on offer.
    pub fn hand(&self, team: &str) -> Vec<&str> {
        let rules = self.0.rules();
        let cards = rules.teams.key(team).map_or(&[][..], |team| self.0.world().team(team).hand());
        cards.iter().map(|&card| rules.cards.id(card).as_str()).collect()
    }

    /// How much of a resource a team holds, if it keeps that resource.
    pub fn resource(&self, team: &str, resource: &str) -> Option<f64> {
        let rules = self.0.rules();
        Some(self.0.world().team(rules.teams.key(team)?).stock(rules.resources.key(resource)?)?.held)
    }

    /// Where a card would land if the team played it now, or why it could not.
    pub fn check_play(&self, team: &str, card: &str, at: Vec2) -> Result<Vec2, Refusal> {
        let rules = self.0.rules();
        self.0.world().check_play(rules, rules.teams.find("team", team)?, rules.cards.find("card", card)?, at)
    }

    /// The nodes, roads and armies that a team sees, if the level has a graph.
    pub fn graph(&self, team: &str) -> Option<View> {
        self.0.world().view(self.0.rules(), Some(self.0.rules().teams.key(team)?))
    }

    /// What happened in the last tick, as `sandtable run --events` writes it.
    pub fn events(&self) -> impl Iterator<Item = Value> {
        let tick = Ticks(self.tick().saturating_sub(1));
        self.0.world().events().iter().filter_map(move |event| event.to_json(tick, self.0.rules()))
    }

    /// What was heard in the last tick: names in [`Project::sounds`], each with a volume from 0 to 1.
    pub fn sounds(&self) -> impl Iterator<Item = (&sandtable_content::defs::SoundName, f32)> {
        self.0.world().sounds(self.0.rules())
    }

    #[doc(hidden)]
    pub fn playtest(&self) -> &Playtest {
        &self.0
    }
}
