//! `run --view`: what one team is told of a match.

use std::io::Write;

use anyhow::Result;
use sandtable_sim::{Event, Metric, Playtest, Team, UnitId, graph::View};

/// With no team, it is a spectator, who is told everything.
pub(super) struct Viewer {
    team: Option<Team>,
    /// As of the last look, and the one before. Nothing in a level without a graph.
    pub view: Option<View>,
    earlier: View,
}

impl Viewer {
    pub fn new(playtest: &Playtest, team: Option<&str>) -> Result<Self> {
        let team = team.map(|id| playtest.rules().teams.find("team", id)).transpose().map_err(anyhow::Error::msg)?;
        Ok(Self { team, view: None, earlier: View::default() })
    }

    pub fn is_spectator(&self) -> bool {
        self.team.is_none()
    }

    pub fn look(&mut self, playtest: &Playtest) {
        let view = playtest.world().view(playtest.rules(), self.team);
        self.earlier = std::mem::replace(&mut self.view, view).unwrap_or_default();
    }

    /// Writes what the last look changed, as a line of JSON.
    pub fn write_updates(&self, file: &mut impl Write) -> Result<()> {
        let Some(view) = &self.view else { return Ok(()) };
        Ok(writeln!(file, "{}", serde_json::to_string(&self.earlier.updates_to(view))?)?)
    }

    pub fn metrics(&self, playtest: &Playtest) -> Vec<Metric> {
        let mut metrics = Metric::all(playtest.rules());
        metrics.retain(|metric| self.team.is_none_or(|team| metric.is_known_to(playtest.rules(), team)));
        metrics
    }

    pub fn sees_unit(&self, id: UnitId) -> bool {
        self.view.as_ref().is_none_or(|view| view.units.binary_search_by_key(&id, |unit| unit.id).is_ok())
    }

    /// The view before the tick counts too, so that a team hears of losing its last node in those parts.
    pub fn events<'a>(&'a self, playtest: &'a Playtest) -> impl Iterator<Item = &'a Event> {
        let views = self.view.iter().flat_map(|view| [view, &self.earlier]);
        let horizons: Vec<_> = views.filter_map(|view| view.horizon(playtest.rules(), self.team?)).collect();
        let events = playtest.world().events().iter();
        events.filter(move |event| horizons.is_empty() || horizons.iter().any(|horizon| horizon.reveals(event)))
    }
}
