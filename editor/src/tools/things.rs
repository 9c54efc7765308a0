//! What is placed in a level, and the tool that selects, moves and stretches it.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    sync::{Arc, Weak},
};

use egui::Modifiers;
use glam::{DVec2, UVec2, Vec2};
use sandtable_content::{FieldPath, Id, Project, defs::Point, tiles::Motion};
use sandtable_render::{Chart, MARKER_RADIUS};
use sandtable_sim::rules::vector;

use super::{
    Drag, Tool, ToolInput, cell_at,
    placing::written,
    selection::{bounds_of, kept_on_map},
};
use crate::{
    editor::{Editor, Selection},
    viewport::{corners, middle_of_note},
    widgets::counted,
};

/// The radius of the handle in the middle of an area, in tiles.
const HANDLE: f32 = 0.3;

/// Something placed in the level.
#[derive(Clone, Debug)]
pub(crate) struct Thing {
    pub path: FieldPath,
    /// Its middle.
    pub at: Vec2,
    /// How near that a click must be.
    pub radius: f32,
    /// From the middle of an area to its corner. Zero for anything else.
    pub half_size: Vec2,
}

impl Thing {
    /// Whether it is one of the level's `units`, `blocks` and so forth.
    pub fn is_in(&self, collection: &str) -> bool {
        &*self.path.steps()[2] == collection
    }

    /// Those of an area.
    pub fn corners(&self) -> impl Iterator<Item = Vec2> {
        let ways =
            [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].into_iter().filter(|_| self.half_size != Vec2::ZERO);
        ways.map(|way| self.at + self.half_size * Vec2::from(way))
    }
}

/// The things of a level as they were last listed.
#[derive(Default)]
pub(crate) struct ListedThings(RefCell<Listing>);

#[derive(Default)]
struct Listing {
    project: Weak<Project>,
    /// With the size of a block, which follows the zoom.
    level: (Id, f32),
    things: Arc<[Thing]>,
}

/// The selected things, being dragged.
pub(crate) struct Move {
    from: Vec2,
    pressed: Modifiers,
    things: Vec<FieldPath>,
    /// Around them as they stood before the drag.
    bounds: [DVec2; 2],
    /// Nothing until the pointer has moved, which tells a drag from a click.
    shift: Option<DVec2>,
}

impl Editor {
    /// Those that are shown, from the bottom up.
    pub fn things(&self) -> impl Iterator<Item = Thing> + use<> {
        self.all_things().filter(self.is_shown())
    }

    fn is_shown(&self) -> impl Fn(&Thing) -> bool + use<> {
        let (shows_regions, shows_logic) = (self.viewport.shows_regions, self.viewport.shows_logic);
        let (shows_notes, level) = (self.viewport.shows_notes, self.level().unwrap_or_default());
        let is_out_of_reach = move |decoration: &str| {
            let own = level.layers.iter().find(|layer| *layer.id == *level.decorations[decoration].layer);
            own.is_some_and(|layer| layer.locked || !layer.visible)
        };
        move |thing| match &*thing.path.steps()[2] {
            "regions" => shows_regions,
            "notes" => shows_notes,
            "decorations" => !is_out_of_reach(thing.path.last()),
            "blocks" | "mobs" => shows_logic,
            _ => true,
        }
    }

    pub(super) fn all_things(&self) -> impl Iterator<Item = Thing> + use<> {
        let things = self.listed();
        (0..things.len()).map(move |index| things[index].clone())
    }

    fn listed(&self) -> Arc<[Thing]> {
        let (project, half) =
            (Arc::downgrade(self.document.project()), self.viewport.circuit(&self.level().unwrap_or_default()).half);
        let (mut listed, level) = (self.listed_things.0.borrow_mut(), (self.level.clone(), half));
        if !listed.project.ptr_eq(&project) || listed.level != level {
            *listed = Listing { project, level, things: self.list_things() };
        }
        listed.things.clone()
    }

    fn list_things(&self) -> Arc<[Thing]> {
        let (project, level, path) = (self.project(), self.level().unwrap_or_default(), self.level_path());
        let collection = |name: &str| {
            let all = path.join(name);
            move |id: &Id, at: Point, radius| Thing {
                path: all.entry(id),
                at: vector(at),
                radius,
                half_size: Vec2::ZERO,
            }
        };
        let [spawnpoint, exit, unit, region, note, mob, block, decoration] =
            ["spawnpoints", "exits", "units", "regions", "notes", "mobs", "blocks", "decorations"].map(collection);
        let radius_of =
            |unit: &Id| project.units.get(unit).map_or(MARKER_RADIUS, |unit| (unit.radius.0 as f32).max(0.3));
        let spawnpoints = level.spawnpoints.iter().map(|(id, it)| spawnpoint(id, it.at, MARKER_RADIUS));
        let exits = level.exits.iter().map(|(id, it)| exit(id, it.at, MARKER_RADIUS));
        let units = level.units.iter().map(|(id, it)| unit(id, it.at, radius_of(&it.unit)));
        let regions = level.regions.iter().map(|(id, it)| {
            let [low, high] = corners(it);
            Thing { at: (low + high) / 2.0, half_size: (high - low) / 2.0, ..region(id, it.at, HANDLE) }
        });
        let notes = level.notes.iter().map(|(id, it)| {
            let half_size = Vec2::from(it.size.unwrap_or_default().map(|side| side.0 as f32)) / 2.0;
            Thing { at: middle_of_note(it), half_size, ..note(id, it.at, HANDLE) }
        });
        let mobs = level.mobs.iter().map(|(id, it)| mob(id, it.at, radius_of(&it.unit)));
        let (half, all_nodes) = (self.viewport.circuit(&level).half, path.join("nodes"));
        let blocks = level.blocks.iter().map(|(id, it)| block(id, it.at, half));
        let nodes = level.nodes.iter().filter(|_| level.graph.generated.is_none()).map(|(id, node)| Thing {
            path: all_nodes.join(id),
            at: Chart(&level).to_tiles(node.at.map(|axis| axis.0).into()),
            radius: Chart(&level).node_radius(),
            half_size: Vec2::ZERO,
        });
        let drawn = level.layers.iter().map(|layer| Some(&layer.id)).chain([None]);
        let decorations = drawn.flat_map(|layer| level.decorations_on(layer)).map(|(id, it)| {
            let half_size = Vec2::from(it.size.map(|side| side.0 as f32)) / 2.0;
            let thing = decoration(id, it.at, half_size.min_element());
            Thing { at: thing.at + half_size, half_size, ..thing }
        });
        decorations
            .chain(spawnpoints)
            .chain(exits)
            .chain(nodes)
            .chain(units)
            .chain(mobs)
            .chain(regions)
            .chain(notes)
            .chain(blocks)
            .collect()
    }

    pub fn selected_things(&self) -> Vec<Thing> {
        let paths = match &self.selection {
            Selection::Things(paths) if !paths.is_empty() => paths,
            _ => return Vec::new(),
        };
        // Most things are told apart by their ids, which is quicker than by whole paths.
        let ids = foldhash::HashSet::from_iter(paths.iter().map(FieldPath::last));
        let (paths, is_shown) = (foldhash::HashSet::from_iter(paths), self.is_shown());
        let is_selected = |path: &FieldPath| ids.contains(path.last()) && paths.contains(path);
        self.listed().iter().filter(|thing| is_selected(&thing.path) && is_shown(thing)).cloned().collect()
    }

    /// Those that a click there would hit, the topmost first.
    pub fn things_at(&self, at: Vec2) -> Vec<Thing> {
        let slack = self.viewport.grab_distance();
        let is_hit = |thing: &Thing| {
            let is_in_picture = thing.is_in("decorations") && (at - thing.at).abs().cmple(thing.half_size).all();
            is_in_picture || thing.at.distance(at) <= thing.radius + slack
        };
        let is_shown = self.is_shown();
        self.listed().iter().rev().filter(|thing| is_hit(thing) && is_shown(thing)).cloned().collect()
    }

    /// The area whose corners can be dragged, which is one that is selected alone.
    pub fn stretchable(&self) -> Option<Thing> {
        matches!(&self.selection, Selection::Things(paths) if paths.len() == 1).then_some(())?;
        let [thing] = self.selected_things().try_into().ok()?;
        let is_turned = self.document.source().written(&thing.path.join("rotation")).is_some();
        (self.tools.active == Tool::Select && thing.half_size != Vec2::ZERO && !is_turned).then_some(thing)
    }

    pub(super) fn arrange(&mut self, input: ToolInput) {
        match (input, &self.tools.drag) {
            (ToolInput::Press(at, modifiers), _) => self.grab(at, modifiers),
            (ToolInput::Move(at, modifiers), Drag::Moving(_)) => self.drag_things(at, modifiers),
            (ToolInput::Move(at, modifiers), Drag::Stretching { anchor, thing }) => {
                self.stretch(&thing.clone(), *anchor, at, modifiers)
            }
            (ToolInput::Move(at, _), Drag::Boxing { from, kept }) => {
                let kept = BTreeSet::from_iter(kept);
                let is_inside =
                    |thing: &Thing| thing.at.cmpge(at.min(*from)).all() && thing.at.cmple(at.max(*from)).all();
                let things = self.things().filter(|thing| is_inside(thing) || kept.contains(&thing.path));
                self.selection = Selection::Things(things.map(|thing| thing.path).collect());
            }
            _ => {}
        }
    }

    /// Shift adds or takes away, and Alt takes hold of the selection from anywhere.
    fn grab(&mut self, at: Vec2, pressed: Modifiers) {
        let reach = self.viewport.grab_distance() * 1.5;
        if let Some(thing) = self.stretchable().filter(|thing| thing.at.distance(at) > thing.radius)
            && let Some(corner) = { thing.corners().find(|corner| corner.distance(at) <= reach) }
        {
            return self.tools.drag = Drag::Stretching { anchor: thing.at * 2.0 - corner, thing };
        }
        let (mut selected, hit) = (self.selected_paths(), self.things_at(at));
        let is_on_selection = pressed.alt || hit.iter().any(|thing| selected.contains(&thing.path));
        match hit.first() {
            _ if pressed.alt => {}
            Some(thing) if pressed.shift && selected.contains(&thing.path) => selected.retain(|it| *it != thing.path),
            Some(thing) if pressed.shift => selected.push(thing.path.clone()),
            Some(thing) if !is_on_selection => selected = vec![thing.path.clone()],
            None if !pressed.shift => selected.clear(),
            _ => {}
        }
        self.select_things(selected.clone());
        let bounds = bounds_of(&self.selected_things()).unwrap_or_default();
        self.tools.drag = match hit.is_empty() && !pressed.alt {
            true => Drag::Boxing { from: at, kept: selected },
            false => Drag::Moving(Move { from: at, pressed, things: selected, bounds, shift: None }),
        };
    }

    fn drag_things(&mut self, to: Vec2, modifiers: Modifiers) {
        let (level, snap, slack) =
            (self.level().unwrap_or_default(), self.snap(modifiers), self.viewport.grab_distance());
        let Drag::Moving(drag) = &mut self.tools.drag else { return };
        let shift = (snap.length(to - drag.from).as_dvec2() * 100.0).round() / 100.0;
        let motion = kept_on_map(Motion::by(shift), drag.bounds, level.cells().into());
        if drag.shift.map_or(to.distance(drag.from) < slack, |shift| shift == motion.shift) {
            return;
        }
        drag.shift = Some(motion.shift);
        let things = drag.things.clone();
        if motion.shift == DVec2::ZERO {
            return self.document.cancel_gesture();
        }
        self.document.restart_gesture();
        self.continue_gesture(&format!("Move {}", counted(things.len(), "thing")), |source| {
            source.move_things(&level, &things, motion)
        });
    }

    /// A click selects the topmost thing alone, or with Alt the one under that which is selected.
    pub(super) fn finish_move(&mut self, drag: &Move) {
        if drag.shift.is_some() || drag.pressed.shift {
            return;
        }
        let hit = self.things_at(drag.from);
        let selected = hit.iter().position(|thing| drag.things.contains(&thing.path)).filter(|_| drag.pressed.alt);
        let next = selected.map_or(0, |index| (index + 1) % hit.len());
        hit.get(next).into_iter().for_each(|thing| self.select_things(vec![thing.path.clone()]));
    }

    fn stretch(&mut self, thing: &Thing, anchor: Vec2, to: Vec2, modifiers: Modifiers) {
        let size = UVec2::from(self.level().unwrap_or_default().cells()).as_vec2();
        let corner = self.snap(modifiers).length(to).clamp(Vec2::ZERO, size);
        let (low, high) = (anchor.min(corner), anchor.max(corner));
        if (high - low).min_element() >= 0.01 {
            self.continue_gesture("Resize an area", |source| {
                source.set(&thing.path.join("at"), written(low))?;
                source.set(&thing.path.join("size"), written(high - low))
            });
        }
    }

    /// The menu is about what was clicked, so that is selected first.
    pub(super) fn ask_for_menu(&mut self, at: Vec2) {
        let (hit, selected) = (self.things_at(at), self.selected_paths());
        let is_on_selection = self.tools.cells.as_ref().is_some_and(|cells| cells.contains(cell_at(at)))
            || hit.iter().any(|thing| selected.contains(&thing.path));
        if let Some(thing) = hit.first().filter(|_| !is_on_selection) {
            self.select_things(vec![thing.path.clone()]);
        }
        self.tools.wants_menu = true;
    }
}
