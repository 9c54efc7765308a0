//! Placing logic blocks, and drawing and cutting the wires between them.

use std::collections::BTreeSet;

use glam::{UVec2, Vec2};
use sandtable_content::{
    DefKey, EditError, FieldPath, Id, Kind, Source,
    defs::{BlockId, Function, Level, Purpose, Wire},
    fields::Target,
};
use sandtable_sim::logic::Area;
use serde_json::{Value, json};

use super::{Drag, Thing, Tool, ToolInput};
use crate::{
    circuit::{Circuit, Port, kinds},
    editor::{Editor, Selection},
};

/// A wire that is being drawn from one of a block's ports.
#[derive(Clone)]
pub(crate) struct LooseWire {
    pub block: Id,
    pub port: Port,
    pub end: Vec2,
}

impl LooseWire {
    /// The port that it would join if it were let go now.
    pub fn landing<'a>(&self, circuit: Circuit<'a>) -> Option<(&'a Id, Port)> {
        let (id, block) = circuit.block_at(self.end)?;
        let fits = |port: &Port| port.is_output() != self.port.is_output();
        // A click on a block must not wire it to itself.
        let port = match *id == self.block {
            true => circuit.port_at(block, self.end).filter(fits),
            false => circuit.nearest_port(block, self.end, fits),
        };
        Some((id, port?))
    }
}

impl Editor {
    /// The block that the inspector shows, if it shows one.
    pub fn selected_block(&self) -> Option<Id> {
        let Selection::Things(paths) = &self.selection else { return None };
        let [path] = &paths[..] else { return None };
        Id::new(path.last()).ok().filter(|id| self.block_path(id) == *path)
    }

    pub fn block_path(&self, id: &Id) -> FieldPath {
        self.level_path().join("blocks").join(id)
    }

    /// Says whether the input was about the logic, and has been dealt with.
    pub(super) fn work_on_logic(&mut self, input: ToolInput) -> bool {
        let (level, tool) = (self.level().unwrap_or_default(), self.tools.active);
        if !self.shows_logic() || !matches!(tool, Tool::Select | Tool::Block) {
            return false;
        }
        let circuit = self.viewport.circuit(&level);
        match (input, &mut self.tools.drag) {
            (ToolInput::Move(at, _), Drag::Wiring(wire)) => wire.end = at,
            (ToolInput::Move(at, _), Drag::Sizing { from, block }) => {
                let (from, block) = (*from, block.clone());
                self.size_block(&level, &block, from, at)
            }
            (ToolInput::Press(at, _), _) if let Some((id, block)) = circuit.block_at(at) => {
                let anywhere =
                    || circuit.nearest_port(block, at, |port| port.is_output()).or(Port::all(&block.does).next());
                let Some(port) = circuit.port_at(block, at).or_else(|| anywhere().filter(|_| tool == Tool::Block))
                else {
                    return false;
                };
                self.selection = Selection::Things(vec![self.block_path(id)]);
                self.tools.drag = Drag::Wiring(LooseWire { block: id.clone(), port, end: at });
            }
            (ToolInput::Press(at, modifiers), _) if tool == Tool::Block => {
                self.place_block(&level, self.snapped(at, modifiers))
            }
            (ToolInput::Pick(at), _)
                if let Some((id, index)) = circuit.wire_at(at, self.viewport.grab_distance() * 1.5) =>
            {
                let wire = self.block_path(id).join("wires").join(index);
                self.edit("Cut a wire", |source| source.remove(&wire));
            }
            _ => return tool == Tool::Block,
        }
        true
    }

    pub(super) fn finish_wire(&mut self, loose: &LooseWire) {
        let level = self.level().unwrap_or_default();
        let circuit = self.viewport.circuit(&level);
        let (from, output, to, input) = match (loose.port, loose.landing(circuit)) {
            (Port::Out(output), Some((to, Port::In(input)))) => (&loose.block, output, to, input),
            (Port::In(input), Some((from, Port::Out(output)))) => (from, output, &loose.block, input),
            (port, _) => {
                if let Some((_, block)) = circuit.block_at(loose.end).filter(|(id, _)| **id != loose.block) {
                    let lacking = if port.is_output() { "input" } else { "output" };
                    self.notices.info(format!("{} has no {lacking}.", block.title()));
                }
                return;
            }
        };
        let wire = Wire { from: BlockId(from.clone()), output, input };
        let Some(target) = level.blocks.get(to) else { return };
        if target.wires.contains(&wire) {
            return self.notices.info("Those two are wired already. A right-click cuts a wire.");
        }
        let list = self.block_path(to).join("wires");
        self.edit(&format!("Wire {}", target.title()), |source| {
            let count = source.written(&list).and_then(Value::as_array).map_or(0, Vec::len);
            source.set(&list.join(count), json!(wire))
        });
    }

    fn place_block(&mut self, level: &Level, at: Vec2) {
        let (kind, id) = (&kinds()[self.tools.block], Id::random());
        let (path, level_path) = (self.block_path(&id), self.level_path());
        if !(Area { low: Vec2::ZERO, high: UVec2::from(level.cells()).as_vec2() }).contains(at) {
            return;
        }
        // A reader that is placed after a setter is most likely meant for the same flag.
        let flag = self.selected_block().and_then(|id| level.blocks.get(&id)?.does.flag().cloned());
        let placed = self.continue_gesture(&label(&kind.label), |source| {
            if kind.shape.field("flag").is_some() && source.ids(Kind::Flag).next().is_none() {
                source.create(&DefKey::new(Kind::Flag, Id::from_name("flag_1")).path())?;
            }
            let region =
                kind.shape.field("region").map(|_| region_for(source, &level_path, level, &id, at)).transpose()?;
            let first = |target| {
                let suited = match target {
                    Target::Region => region.as_ref(),
                    Target::Team => level.home_team(),
                    Target::Definition(Kind::Flag) => flag.as_ref(),
                    _ => None,
                };
                suited.map(Id::to_string).or_else(|| source.choices(target, &path).into_iter().next())
            };
            let does = kind.variant_starter(&first);
            if does == Function::Checkpoint.name() && level.respawn.is_none() {
                source.set(&level_path.join("respawn"), json!({}))?;
            }
            source.set(&path, json!({"at": super::placing::written_place(at, level), "does": does}))
        });
        if placed.is_some() {
            self.selection = Selection::Things(vec![path]);
            self.tools.drag = Drag::Sizing { from: at, block: id };
        }
    }

    /// Dragging on from a new trigger draws its region, and from a new door its cells.
    fn size_block(&mut self, level: &Level, id: &Id, from: Vec2, to: Vec2) {
        let Some(block) = level.blocks.get(id) else { return };
        let [low, high] = super::placing::corner_cells(from, to, level);
        let (path, size) = (self.block_path(id), high - low + 1.0);
        let own_region = self.level_path().join("regions").join(id);
        let label = label(&kinds()[self.tools.block].label);
        match block.does {
            Function::Trigger(_) if low != high => self.continue_gesture(&label, |source| {
                source.set(&own_region, json!({"at": low, "size": size}))?;
                source.set(&format!("{path}.does.trigger.region").into(), id.as_str())
            }),
            Function::Door(_) => self.continue_gesture(&label, |source| {
                source.set(&path.join("at"), json!(low + 0.5))?;
                source.set(&path.join("does"), json!({"door": {"size": size.min(Vec2::splat(64.0))}}))
            }),
            _ => None,
        };
    }

    /// The regions with no purpose that only these things watch, and that should be deleted with them.
    pub(super) fn regions_left_unwatched(&self, level: &Level, things: &[Thing]) -> Vec<FieldPath> {
        let gone: BTreeSet<&str> = things.iter().filter(|it| it.is_in("blocks")).map(|it| it.path.last()).collect();
        let watched = |by_the_gone: bool| -> BTreeSet<&Id> {
            let blocks = level.blocks.iter().filter(|(id, _)| gone.contains(id.as_str()) == by_the_gone);
            blocks
                .filter_map(|(_, it)| if let Function::Trigger(it) = &it.does { Some(&*it.region) } else { None })
                .collect()
        };
        let is_plain = |id: &&Id| level.regions.get(*id).is_some_and(|region| region.purpose == Purpose::None);
        (&watched(true) - &watched(false))
            .into_iter()
            .filter(is_plain)
            .map(|id| self.level_path().join("regions").join(id))
            .collect()
    }

    /// Takes up the tool that drops a fight's mobs, with a unit and a team that suit that.
    pub fn drop_mobs_for(&mut self, fight: Id) {
        let (project, level) = (self.project(), self.level().unwrap_or_default());
        let is_foe = |id: &Id| level.teams.get(id).is_some_and(|team| !team.neutral) && Some(id) != level.home_team();
        if !self.tools.team.as_ref().is_some_and(is_foe) {
            self.tools.team = level.teams.keys().find(|id| is_foe(id)).cloned().or(self.tools.team.take());
        }
        let can_fight = |id: &Id| project.units.get(id).is_some_and(|unit| !unit.is_hero() && unit.pickup.is_none());
        if !self.tools.unit.as_ref().is_some_and(can_fight) {
            self.tools.unit = project.units.keys().find(|id| can_fight(id)).cloned().or(self.tools.unit.take());
        }
        self.take_tool(Tool::Mob);
        self.tools.subject = Some(self.block_path(&fight));
    }
}

fn label(kind: &str) -> String {
    format!("Place {} block", kind.to_lowercase())
}

/// The smallest room or plain region around a new trigger, or else a new one, which takes the trigger's id.
fn region_for(source: &mut Source, path: &FieldPath, level: &Level, trigger: &Id, at: Vec2) -> Result<Id, EditError> {
    let around = level.regions.iter().filter(|(_, region)| {
        matches!(region.purpose, Purpose::None | Purpose::Room(_)) && Area::from(*region).contains(at)
    });
    if let Some((id, _)) = around.min_by_key(|(_, region)| (region.size[0].0 * region.size[1].0).to_bits()) {
        return Ok(id.clone());
    }
    source
        .set(&path.join("regions").join(trigger), json!({"at": (at.floor() - 1.0).max(Vec2::ZERO), "size": [3, 3]}))?;
    Ok(trigger.clone())
}
