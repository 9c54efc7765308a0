//! A whole project or mod in one JSON file.
#![deny(missing_docs)]

mod schema;

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    DefKey, EmbeddedFiles, FileError, Folder, Id, Kind, Problem, Resolved, Source,
    defs::FORMAT,
    fields::{EXTENDS, PATCHES, REPLACES, Shape, tidy},
    folder::replace_file,
    kind::MODS,
    limits, ron,
    source::without,
    text::read_text_at_most,
};

/// By the plural of their kind, then by id.
type Tables = BTreeMap<String, BTreeMap<String, Value>>;

/// A project or a mod, checked and ready to ship. The same content always gives the same bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    sandtable_pack: u32,
    project: Value,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    mods: BTreeMap<String, Value>,
    definitions: Tables,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    overlays: Tables,
    files: EmbeddedFiles,
}

/// Why a pack could not be built or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// The project has errors.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
    Problems(Vec<Problem>),
    /// The text is something else.
    #[error("this is not a Sandtable pack")]
    NotAPack,
    /// The text ends early, at this line.
    #[error("the pack is cut short at line {0}; copy or download it again")]
    Truncated(usize),
    /// It was built by a later version.
    #[error("the pack has format {0}, and this version of Sandtable reads up to {FORMAT}; update Sandtable")]
    NewerFormat(u64),
    /// Something in it is wrong, unsafe or past a limit.
    #[error("{0}")]
    Refused(String),
}

impl Pack {
    /// Packs a project, with its mods applied and every `extends` followed.
    ///
    /// A mod keeps its patches and its `extends`, since they depend on what it is loaded over.
    pub fn build(source: &Source) -> Result<Self, PackError> {
        Self::of_resolved(source, &Resolved::new(source))
    }

    /// The same, for a caller who has resolved the source in full.
    #[doc(hidden)]
    pub fn of_resolved(source: &Source, resolved: &Resolved) -> Result<Self, PackError> {
        let errors: Vec<_> = resolved.problems_of_its_own().filter(|problem| problem.is_error()).cloned().collect();
        if !errors.is_empty() {
            return Err(PackError::Problems(errors));
        }
        let mut content = if source.is_mod() { source.lifted() } else { source.flattened() };
        let definitions = std::mem::take(&mut content.defs).into_inner();
        let files = EmbeddedFiles::of(&content);
        // What could not be loaded is not shipped.
        files.require_loadable().map_err(PackError::Refused)?;
        let [mut whole, mut overlays] = [Tables::new(), Tables::new()];
        let (mut project, mut mods) = (Value::Null, BTreeMap::new());
        for (key, file) in definitions {
            let is_overlay = [EXTENDS, PATCHES, REPLACES].iter().any(|field| file.value.get(field).is_some());
            let shape = key.kind.shape();
            // By way of the typed definition, so that how a value was spelled makes no difference.
            let typed =
                resolved.project().get(&key.path()).ok().filter(|_| !is_overlay && !source.is_changed_by_mod(&key));
            let mut value =
                in_order(shape, &typed.map_or_else(|| Value::clone(&file.value), |it| shape.without_defaults(it)));
            match key.kind {
                Kind::Project if key.id.is_empty() => {
                    let loaded: Vec<_> = source.load_order().iter().map(|id| json!({"id": id})).collect();
                    project = without(value, &[MODS]);
                    project
                        .as_object_mut()
                        .filter(|_| !loaded.is_empty())
                        .map(|it| it.insert(MODS.into(), loaded.into()));
                }
                Kind::Project if source.load_order().contains(&key.id) => {
                    value = without(value, if source.is_mod() { &[] } else { &["removes"] });
                    mods.insert(key.id.to_string(), value);
                }
                Kind::Project => {}
                kind => {
                    let tables = if is_overlay { &mut overlays } else { &mut whole };
                    tables.entry(kind.plural().to_owned()).or_default().insert(key.id.to_string(), value);
                }
            }
        }
        Ok(Self { sandtable_pack: FORMAT, project, mods, definitions: whole, overlays, files })
    }

    /// The pack as JSON.
    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a pack is plain data") + "\n"
    }

    /// Writes the pack to a file, which is never left half written.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        let text = self.to_text();
        if text.len() as u64 > limits::PACK_BYTES {
            return Err(FileError::new(path, too_large()));
        }
        replace_file(path, text.as_bytes()).map_err(|error| FileError::new(path, error))
    }

    /// Whether a text that begins like this is meant to be a pack.
    pub fn is_in(text: &str) -> bool {
        text.contains("\"sandtable_pack\"")
    }

    /// Reads JSON that [`Self::to_text`] gave, or that follows [`Self::schema`].
    pub fn parse(text: &str) -> Result<Self, PackError> {
        #[derive(Deserialize)]
        struct Version {
            sandtable_pack: u64,
        }
        if text.len() as u64 > limits::PACK_BYTES {
            return Err(too_large());
        }
        let text = text.trim_start_matches('\u{feff}');
        let explain = |error: serde_json::Error| match () {
            () if !Self::is_in(text) => PackError::NotAPack,
            () if error.is_eof() => PackError::Truncated(error.line()),
            () => PackError::Refused(format!(
                "the pack is damaged: {}",
                error.to_string().replace("recursion limit exceeded", "values nest more than 128 deep")
            )),
        };
        match serde_json::from_str(text).map_err(explain)? {
            Version { sandtable_pack: format } if format > FORMAT.into() => Err(PackError::NewerFormat(format)),
            _ => serde_json::from_str(text).map_err(explain),
        }
    }

    /// The project that it holds. Wrong values are kept, and are found on resolving like those of a folder.
    pub fn source(&self) -> Result<Source, PackError> {
        let refuse = |place: &str, cause: &str| {
            PackError::Refused(format!("{}: {cause}", place.escape_debug().take(200).collect::<String>()))
        };
        let tables = self.definitions.values().chain(self.overlays.values());
        limits::require_few_definitions(tables.map(|table| table.len()).sum()).map_err(PackError::Refused)?;
        let mut entries = vec![("project".to_owned(), Ok(DefKey::header()), &self.project)];
        for (id, header) in &self.mods {
            entries.push((format!("{MODS}.{id}"), Id::of_mod(id).map(|id| DefKey::header_of(&id)), header));
        }
        for (plural, table) in self.definitions.iter().chain(&self.overlays) {
            let kind = Kind::from_plural(plural).filter(|kind| *kind != Kind::Project);
            let kind = kind.ok_or_else(|| refuse(plural, "there is no such kind of definition"))?;
            let key = |id: &str| match Id::qualified(id)? {
                id if id.owner().is_empty() || self.mods.contains_key(id.owner()) => Ok(DefKey::new(kind, id)),
                id => Err(format!("the pack has no mod `{}`", id.owner())),
            };
            entries.extend(table.iter().map(|(id, value)| (format!("{plural}.{id}"), key(id), value)));
        }
        let mut source = Source::default();
        for (place, key, value) in entries {
            let key = key.map_err(|cause| refuse(&place, &cause))?;
            if !value.is_object() {
                return Err(refuse(&place, "this must be an object"));
            } else if crate::source::depth(value) > limits::NESTING {
                return Err(refuse(&place, &format!("values nest more than {} deep here", limits::NESTING)));
            } else if source.defs.contains_key(&key) {
                return Err(refuse(&place, "this is given twice"));
            }
            source.add_definition(key, tidy(value.clone()));
        }
        self.files.added_to(source).map_err(PackError::Refused)
    }
}

fn too_large() -> PackError {
    PackError::Refused(format!("a pack has at most {} MiB", limits::PACK_BYTES >> 20))
}

/// With fields as they are declared, and the entries of maps by key.
fn in_order(shape: &Shape, value: &Value) -> Value {
    let inner = |step: &str, value| in_order(shape.child(step).unwrap_or(&Shape::Nothing), value);
    match value {
        Value::Array(items) => items.iter().map(|item| inner("0", item)).collect(),
        Value::Object(entries) => {
            ron::ordered(entries, Some(shape)).map(|(key, it)| (key.clone(), inner(key, it))).collect()
        }
        scalar => scalar.clone(),
    }
}

impl Source {
    /// Reads a project's folder, or a pack.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        if path.is_dir() || path.ends_with(DefKey::header().file()) {
            return Folder::open(path).map(|(_, source)| source);
        }
        let text = read_text_at_most(path, limits::PACK_BYTES).map_err(|error| FileError::new(path, error))?;
        Pack::parse(&text).and_then(|pack| pack.source()).map_err(|error| FileError::new(path, error))
    }

    /// In a mod that has mods of its own, a definition must be packed as it is before their patches.
    fn is_changed_by_mod(&self, key: &DefKey) -> bool {
        self.is_mod() && self.composition().made.get(key).is_some_and(|stack| stack.stages.len() > 1)
    }
}
