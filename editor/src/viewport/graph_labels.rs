//! The numbers on a graph, and the caption of the node under the pointer.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, RichText, Ui, text::LayoutJob, vec2};
use sandtable_content::{DefKey, Id, Kind, Project, defs::Level};
use sandtable_render::Chart;
use sandtable_sim::graph::{Holding, SeenNode};

use super::captions::caption;
use crate::{editor::Editor, theme::color32, tools::Drag, widgets::short};

/// Nodes with a smaller radius than this, in points, have no room for numbers.
const SMALLEST_LABELLED: f32 = 6.0;
/// The largest armies that have their size written by them.
const LABELLED_ARMIES: usize = 16;

pub(super) fn show(ui: &Ui, editor: &mut Editor) -> Option<()> {
    let (view, project) = (editor.graph_view()?, editor.shown_project());
    let hovered = editor.viewport.cursor.and_then(|at| editor.node_at(at)).and_then(|node| view.node(node));
    let (viewport, chart) = (&editor.viewport, Chart(project.levels.get(&editor.level)?));
    let (painter, radius) = (ui.painter_at(viewport.rect), chart.node_radius() * viewport.camera.zoom);
    let on_screen = |at| viewport.screen_position(chart.to_tiles(at));
    if radius >= SMALLEST_LABELLED {
        let (font, mut taken) = (FontId::proportional((radius * 0.9).clamp(10.0, 14.0)), Vec::new());
        for node in view.nodes.iter().filter(|node| viewport.rect.expand(40.0).contains(on_screen(node.place()))) {
            let sides = node.holding.iter().flat_map(|holding| &holding.troops);
            let words = sides.map(|(team, &troops)| (strength(chart.0, team, troops), color32(chart.team_color(team))));
            taken.push(Rect::from_center_size(on_screen(node.place()), egui::Vec2::splat(radius * 1.6)));
            taken.extend(label(&painter, on_screen(node.place()) + vec2(0.0, radius - 2.0), &font, words, &[]));
        }
        let places = view.armies.iter().filter_map(|army| Some((army, view.place_of(army, -editor.seconds_behind())?)));
        let mut armies: Vec<_> = places.filter(|(_, at)| viewport.rect.contains(on_screen(*at))).collect();
        armies.sort_by(|a, b| b.0.troops.total_cmp(&a.0.troops));
        for (army, at) in armies.into_iter().take(LABELLED_ARMIES) {
            let (reach, height) = (chart.army_radius(army) * viewport.camera.zoom, font.size + 2.0);
            let aside = reach + font.size * 1.3;
            let tops =
                [vec2(0.0, -reach - height), vec2(aside, -height / 2.0), vec2(-aside, -height / 2.0), vec2(0.0, reach)];
            let words = || std::iter::once((count(army.troops), color32(chart.team_color(&army.team))));
            taken.extend(tops.into_iter().find_map(|top| label(&painter, on_screen(at) + top, &font, words(), &taken)));
        }
    }
    let node = hovered.filter(|_| matches!(editor.tools.drag, Drag::None) && !viewport.is_covered)?;
    let text = RichText::new(describe(node, &project, chart.0)).small();
    caption(ui, "node", Align2::LEFT_BOTTOM, viewport.rect.left_bottom() + vec2(6.0, -6.0), text);
    Some(())
}

/// Writes words in a row under `top`, unless they would cover one of `others`.
fn label(
    painter: &Painter,
    top: Pos2,
    font: &FontId,
    words: impl Iterator<Item = (String, Color32)>,
    others: &[Rect],
) -> Option<Rect> {
    let mut job = LayoutJob::default();
    for (word, color) in words {
        job.append(&word, if job.is_empty() { 0.0 } else { 5.0 }, egui::TextFormat::simple(font.clone(), color));
    }
    let galley = (!job.is_empty()).then(|| painter.layout_job(job))?;
    let rect = Align2::CENTER_TOP.anchor_size(top, galley.size());
    (!others.iter().any(|other| other.intersects(rect))).then(|| {
        painter.rect_filled(rect.expand2(vec2(2.0, 0.0)), 3, Color32::from_black_alpha(200));
        painter.galley(rect.min, galley, Color32::WHITE);
        rect
    })
}

/// `R 120`. The initial tells teams apart where their colours do not.
fn strength(level: &Level, id: &Id, troops: f64) -> String {
    let initial = level.teams.get(id).filter(|team| !team.neutral).and_then(|team| id.title(&team.name).chars().next());
    initial.map_or_else(|| count(troops), |initial| format!("{initial} {}", count(troops)))
}

/// Rounded down, and to thousands from 10,000 on.
fn count(troops: f64) -> String {
    match troops {
        ..1e4 => format!("{}", troops.floor()),
        _ => short((troops / 1000.0).floor() * 1000.0),
    }
}

fn describe(node: &SeenNode, project: &Project, level: &Level) -> String {
    let title = |id: &Id| id.title(level.teams.get(id).map_or("", |team| &team.name));
    let facts = |Holding { owner, troops, building }: &Holding| {
        let owner = owner.as_ref().map_or("Nobody holds it".to_owned(), |team| format!("Held by {}", title(team)));
        let building = building.iter().map(|id| project.title(&DefKey::new(Kind::Building, id.clone())));
        let troops = troops.iter().map(|(team, troops)| format!("{} troops of {}", troops.floor(), title(team)));
        std::iter::once(owner).chain(building).chain(troops).collect::<Vec<_>>().join(" · ")
    };
    format!("Node {} · {}", node.id, node.holding.as_ref().map_or("In the fog".to_owned(), facts))
}
