//! The graph on the map: whose view of it is shown, and what the mouse is about to do to it.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::{Id, Project, defs::NodeId, graph::Layout};
use sandtable_render::{Chart, Quad, Scene};
use sandtable_sim::{Action, Team, graph::View};

use super::overlays::highlight;
use crate::{
    editor::Editor,
    play::Frame,
    theme::HIGHLIGHT,
    tools::{Drag, Gesture, Tool},
};

/// Whose eyes a playtest is seen through.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum ViewAs {
    /// The team that is played, until it is out or the match is over.
    #[default]
    Player,
    Everyone,
    Team(Id),
}

/// What the view that was last worked out is of.
pub(super) enum Subject {
    Layout(Arc<Layout>),
    Match(Arc<Frame>, Option<Team>),
}

impl Editor {
    /// A playtest shows its own project, which may be behind the document's.
    pub fn shown_project(&self) -> Arc<Project> {
        self.play.frame().map_or_else(|| self.project(), |frame| frame.rules.project.clone())
    }

    /// The team whose fog the map shows, if any.
    pub fn viewer(&self, frame: &Frame) -> Option<Team> {
        match &self.play.view_as {
            _ if self.tools.active == Tool::Node => None,
            ViewAs::Player => (frame.rules.teams.key(self.play.team.as_ref()?))
                .filter(|&team| !frame.world.team(team).is_out && frame.world.outcome().is_none()),
            ViewAs::Everyone => None,
            ViewAs::Team(id) => frame.rules.teams.key(id),
        }
    }

    /// All that the map shows of the graph.
    pub fn graph_view(&mut self) -> Option<Arc<View>> {
        let subject = match self.play.frame() {
            Some(frame) => Subject::Match(frame.clone(), self.viewer(&frame)),
            None => Subject::Layout(self.document.project().graph_of(&self.level)?.clone()),
        };
        let view = match (&subject, &self.viewport.graph) {
            (Subject::Layout(layout), Some((Subject::Layout(known), view))) if Arc::ptr_eq(layout, known) => {
                view.clone()
            }
            (Subject::Match(frame, team), Some((Subject::Match(known, viewer), view)))
                if Arc::ptr_eq(frame, known) && team == viewer =>
            {
                view.clone()
            }
            (Subject::Layout(layout), _) => Arc::new(View::of_layout(layout)),
            (Subject::Match(frame, team), _) => Arc::new(frame.world.view(&frame.rules, *team)?),
        };
        self.viewport.graph = Some((subject, view.clone()));
        Some(view)
    }

    /// How long before the playtest's last tick the moment is that the map shows.
    pub(super) fn seconds_behind(&self) -> f64 {
        let live = self.play.live().zip(self.play.frame());
        live.map_or(0.0, |(session, frame)| f64::from((1.0 - session.progress()) * frame.rules.dt))
    }
}

pub(super) fn draw(scene: &mut Scene, editor: &mut Editor) -> Option<()> {
    let (view, project, seconds) = (editor.graph_view()?, editor.shown_project(), editor.seconds_behind());
    editor.artist.draw_graph(scene, &project, &editor.level, &view, seconds);
    editor.play.frame().and_then(|frame| super::hindsight::graph_ghosts(scene, &frame, editor.viewer(&frame), &view));
    editor.drop_lost_sources();
    let chart = Chart(project.levels.get(&editor.level)?);
    let place = |node: NodeId| Some(chart.to_tiles(view.node(node)?.place()));
    let ring = |at: Vec2| Quad::circle(at, chart.node_radius() * 1.4);
    let hovered = editor.viewport.cursor.and_then(|at| editor.node_at(at));
    let orders = &editor.play.orders;
    orders.sources.iter().filter_map(|&node| place(node)).for_each(|at| highlight(scene, ring(at)));
    if editor.tools.active == Tool::Node || editor.gives_orders() {
        scene.extend(hovered.and_then(place).map(|at| ring(at).outline(1.5, HIGHLIGHT.faded(0.6))));
    }
    match editor.tools.drag {
        Drag::Linking { from, to: Some(to) } | Drag::Ordering { gesture: Gesture::March(from), to, .. } => {
            scene.add(Quad::line(place(from)?, hovered.and_then(place).unwrap_or(to), 2.5, HIGHLIGHT));
        }
        Drag::Ordering { gesture: Gesture::Box, from, to, .. } if from != to => {
            highlight(scene, Quad::rectangle(from, to).fill(HIGHLIGHT.faded(0.08)));
        }
        Drag::Ordering { gesture: Gesture::Retreat, from, to, .. } => retreat(scene, editor, chart, from, to),
        _ if let Some(at) = editor.viewport.cursor.filter(|_| orders.is_retreating) => {
            retreat(scene, editor, chart, at, at)
        }
        _ => {}
    }
    // While paused, a send that was just ordered has not set out yet, but must be seen.
    for command in &editor.play.frame()?.waiting {
        if let Action::Send(order) = &command.action {
            let ends = order.from.iter().filter_map(|&from| place(from).zip(place(order.to)));
            scene.extend(ends.map(|(from, to)| Quad::line(from, to, 2.0, HIGHLIGHT.faded(0.7))));
        }
    }
    Some(())
}

fn retreat(scene: &mut Scene, editor: &Editor, chart: Chart, centre: Vec2, edge: Vec2) {
    if let Some((_, radius)) = editor.retreat_circle(centre, edge) {
        highlight(
            scene,
            Quad::circle(centre, chart.to_tiles(glam::DVec2::splat(radius)).x).fill(HIGHLIGHT.faded(0.12)),
        );
    }
}
