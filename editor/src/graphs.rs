//! Edits to a level's graph as a whole: starting one, sizing the level for it, and making a generated one editable.

use sandtable_content::{
    DefKey, EditError, FieldPath, Id, Kind, Project, Resolved, Source, defs::Level, graph::size_for,
};
use serde_json::{Value, json};

use crate::editor::Editor;

/// The room that a first generated graph gives each node, in square map units.
const ROOM_PER_NODE: f64 = 2.2;

/// Whether a graph in this level would lack buildings, or a team to garrison its nodes.
pub(crate) fn is_unfurnished(project: &Project, level: &Level) -> bool {
    project.buildings.is_empty() || level.teams.values().all(|team| !team.neutral)
}

/// Gives the level a neutral team and its rivals bots, and the project a template's buildings, where they have none.
pub(crate) fn furnish(source: &mut Source, path: &FieldPath, level: &Level) -> Result<(), EditError> {
    if level.teams.values().all(|team| !team.neutral) {
        let id = Id::from_name("neutral").unused(|id| level.teams.contains_key(id));
        source.set(&path.join("teams").join(id), json!({"neutral": true}))?;
    }
    for id in level.contenders().filter(|&id| !level.teams[id].person && level.teams[id].bot.is_none()) {
        source.set(&path.join("teams").join(id).join("bot"), json!({}))?;
    }
    if source.ids(Kind::Building).next().is_some() {
        return Ok(());
    }
    let mut templates = sandtable_assets::template_names().filter_map(|name| sandtable_content::template(name).ok());
    let Some(template) = templates.find(|template| template.ids(Kind::Building).next().is_some()) else {
        return Ok(());
    };
    let project = Resolved::new(&template).project().clone();
    for (id, building) in &project.buildings {
        let path = DefKey::new(Kind::Building, id.clone()).path();
        source.set(&path, template.written(&path).cloned())?;
        if let Some((name, bytes)) = building.look.image.as_ref().and_then(|name| project.art.get_key_value(name)) {
            let name = source.add_art(&name.0, bytes.to_vec())?;
            source.set(&path.join("look").join("image"), name.0)?;
        }
    }
    Ok(())
}

impl Editor {
    fn generator_path(&self) -> FieldPath {
        self.level_path().join("graph").join("generated")
    }

    pub fn furnish_graph(&mut self) {
        let (path, level) = (self.level_path(), self.level().unwrap_or_default());
        self.edit("Add buildings and a neutral team", |source| furnish(source, &path, &level));
    }

    pub fn generate_graph(&mut self) {
        let (path, generator, level) = (self.level_path(), self.generator_path(), self.level().unwrap_or_default());
        let area: f64 = level.cells().map(|side| f64::from(side) / level.graph.scale.0).iter().product();
        let nodes = ((area / ROOM_PER_NODE) as usize).min(200).max(level.contenders().count()).max(2);
        self.edit("Generate a graph", |source| {
            furnish(source, &path, &level)?;
            source.set(&generator, json!({"nodes": nodes}))
        });
    }

    pub fn size_level_for_graph(&mut self) {
        let path = self.level_path().join("size");
        match self.level().and_then(|level| size_for(&level)) {
            Some(size) => _ = self.edit("Size the level for its graph", |source| source.set(&path, json!(size))),
            None => self.notices.info("No level is large enough. Lower the graph's scale, or ask for fewer nodes."),
        }
    }

    /// Takes the place of any nodes that were placed before.
    pub fn place_generated_nodes(&mut self) -> Option<()> {
        let nodes = self.project().graph_of(&self.level)?.as_placed_nodes();
        let (path, generator) = (self.level_path().join("nodes"), self.generator_path());
        self.edit("Turn the graph into placed nodes", |source| {
            source.set(&generator, Value::Null)?;
            source.set(&path, nodes)
        })
    }
}
