//! What every panel shares: the document, what is selected, the tools and the playtest.

use std::sync::Arc;

use sandtable_content::{
    DefKey, EditError, FieldPath, Id, Kind, LayerKey, Project, Source, defs::Level, tiles::SheetCell,
};
use sandtable_render::Artist;
use sandtable_sim::{Rules, UnitId, UnitKind};

use crate::{
    actions::Action,
    document::Document,
    echo::Echo,
    files::{Dialogs, Files, recovery::Recovery, reload::Reload},
    focus::Focus,
    jobs::Job,
    lab::Lab,
    notices::Notices,
    panels::Panel,
    play::Play,
    preferences::Preferences,
    prompts::Prompt,
    thumbnails::Thumbnails,
    tools::{Clipboard, Tools},
    viewport::Viewport,
};

/// What the inspector shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Selection {
    /// The inspector then shows the level.
    #[default]
    Nothing,
    /// A definition, or a layer.
    Value(FieldPath),
    /// Things placed in the level.
    Things(Vec<FieldPath>),
    /// Pictures of a tileset.
    Pictures(Id, Vec<SheetCell>),
    /// A unit of the playtest.
    Live(UnitId, UnitKind),
}

pub(crate) struct Editor {
    pub ctx: egui::Context,
    pub document: Document,
    /// Keeps what is folded and scrolled in one project out of the next.
    pub projects_opened: u32,
    /// The level in the viewport, if the project has it.
    pub level: Id,
    pub selection: Selection,
    /// A field that the inspector should unfold and scroll to.
    pub reveal: Option<FieldPath>,
    /// A text field that should take the keyboard.
    pub wants_typing: Option<FieldPath>,
    pub tools: Tools,
    pub clipboard: Option<Clipboard>,
    pub echo: Echo,
    pub preferences: Preferences,
    pub viewport: Viewport,
    pub focus: Focus,
    pub play: Play,
    pub lab: Lab,
    pub files: Files,
    pub recovery: Recovery,
    pub reload: Reload,
    pub prompt: Option<Prompt>,
    pub guide: Option<crate::guide::Guide>,
    pub notices: Notices,
    pub speaker: crate::audio::Speaker,
    pub artist: Artist,
    pub thumbnails: Thumbnails,
    /// Run after this frame's panels, so that they see whatever was typed in it.
    pub actions: Vec<Action>,
    /// Panels to bring to the front after this frame.
    pub wanted_panels: Vec<Panel>,
    /// With the revision that it is of.
    snapshot: Option<(u64, Arc<Source>)>,
    previewed: Option<Arc<Rules>>,
    pub previewing: Job<Option<Rules>>,
    pub listed_things: crate::tools::ListedThings,
}

impl Editor {
    pub fn new(ctx: &egui::Context, document: Document, dialogs: Dialogs) -> Self {
        let mut editor = Self {
            ctx: ctx.clone(),
            document: Document::new(None, Source::default()),
            projects_opened: 0,
            level: Id::default(),
            selection: Selection::Nothing,
            reveal: None,
            wants_typing: None,
            tools: Tools::default(),
            clipboard: None,
            echo: Echo::default(),
            preferences: Preferences::default(),
            viewport: Viewport::default(),
            focus: Focus::default(),
            play: Play::default(),
            lab: Lab::default(),
            files: Files::new(dialogs),
            recovery: Recovery::default(),
            reload: Reload::default(),
            prompt: None,
            guide: None,
            notices: Notices::default(),
            speaker: Default::default(),
            artist: Artist::default(),
            thumbnails: Thumbnails::default(),
            actions: Vec::new(),
            wanted_panels: Vec::new(),
            snapshot: None,
            previewed: None,
            previewing: Job::default(),
            listed_things: Default::default(),
        };
        editor.open(document);
        editor
    }

    pub fn open(&mut self, document: Document) {
        let root = |document: &Document| document.folder.as_ref().map(|folder| folder.root().to_owned());
        // A reload stays on the level that was open.
        if root(&document).is_none() || root(&document) != root(&self.document) {
            (self.level, self.projects_opened) = (Id::default(), self.projects_opened + 1);
            self.wanted_panels.push(Panel::Map);
        }
        self.document = document;
        self.recovery.let_go();
        (self.reload, self.snapshot, self.previewed, self.previewing) = Default::default();
        (self.selection, self.tools, self.play, self.lab, self.notices, self.guide) = Default::default();
        self.viewport.forget_level();
        if self.document.resolved().errors().next().is_some() {
            self.wanted_panels.push(Panel::Problems);
        }
        self.drop_what_is_gone();
        self.document.greeting.take().into_iter().for_each(|greeting| self.notices.lasting(greeting));
        self.document.recording.take().into_iter().for_each(|recipe| self.show_recording(recipe));
    }

    pub fn project(&self) -> Arc<Project> {
        self.document.project().clone()
    }

    /// The source as it is now, for a panel that reads it while it edits. Copying a large one in each frame would be slow.
    pub fn snapshot(&mut self) -> Arc<Source> {
        let (revision, source) = (self.document.revision(), self.document.source());
        let stale = self.snapshot.take_if(|(of, copy)| *of != revision || copy.edited_mod() != source.edited_mod());
        stale.into_iter().for_each(|stale| self.document.let_go(stale));
        self.snapshot.get_or_insert_with(|| (revision, source.clone().into())).1.clone()
    }

    pub fn level(&self) -> Option<Arc<Level>> {
        self.document.project().levels.get(&self.level).cloned()
    }

    /// The open level's rules as it is laid out, unless the project has errors. A large map's may trail by a moment.
    pub fn preview_rules(&mut self) -> Option<Arc<Rules>> {
        const MANY_CELLS: u32 = 1 << 20;
        let (resolved, last) = (self.document.resolved(), self.previewed.clone().filter(|it| it.level == self.level));
        if resolved.errors().next().is_some() {
            return None;
        }
        let is_current = last.as_ref().is_some_and(|rules| Arc::ptr_eq(&rules.project, resolved.project()));
        if is_current || resolved.is_sketch() || self.previewing.is_running() {
            return last;
        }
        if self.level()?.cells().iter().product::<u32>() > MANY_CELLS {
            let (resolved, level, known) = (resolved.clone(), self.level.clone(), last.clone());
            self.previewing = Job::start(&self.ctx, move || Rules::preview(&resolved, &level, known.as_deref()));
            return last;
        }
        self.previewed = Rules::preview(resolved, &self.level, last.as_deref()).map(Arc::new);
        self.previewed.clone()
    }

    pub fn take_preview(&mut self) {
        self.previewed = self.previewing.poll().flatten().map(Arc::new).or(self.previewed.take());
    }

    pub fn level_path(&self) -> FieldPath {
        DefKey::new(Kind::Level, self.level.clone()).path()
    }

    pub fn layer_key(&self, layer: &Id) -> LayerKey {
        LayerKey { level: self.level.clone(), layer: layer.clone() }
    }

    /// Stops the playtest, if it was of another level.
    pub fn show_level(&mut self, level: &Id) {
        if self.level != *level {
            self.play.stop();
            (self.level, self.tools.cells) = (level.clone(), None);
            self.viewport.forget_level();
            if matches!(self.selection, Selection::Things(_)) {
                self.selection = Selection::Nothing;
            }
        }
    }

    /// Makes one undoable step, or tells the designer why not.
    pub fn edit<T>(&mut self, label: &str, change: impl FnOnce(&mut Source) -> Result<T, EditError>) -> Option<T> {
        self.document.end_gesture();
        let result = self.continue_gesture(label, change);
        self.document.end_gesture();
        result
    }

    /// Adds to the stroke, drag or typing in progress, or tells the designer why not.
    pub fn continue_gesture<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Source) -> Result<T, EditError>,
    ) -> Option<T> {
        let echoes = self.echoes();
        self.document.continue_with_echo(label, change, echoes).map_err(|error| self.notices.error(error)).ok()
    }

    /// Shows the value at `path`: in the inspector, and on the map if it is placed there.
    pub fn go_to(&mut self, path: &FieldPath) {
        let Some((key, steps)) = DefKey::split(path) else { return };
        if key.kind == Kind::Level {
            self.show_level(&key.id);
        }
        self.viewport.shows_regions |=
            key.kind == Kind::Level && steps.first().is_some_and(|step| &**step == "regions");
        self.viewport.shows_logic |=
            key.kind == Kind::Level && steps.first().is_some_and(|step| matches!(&**step, "blocks" | "mobs"));
        self.viewport.shows_notes |= key.kind == Kind::Level && steps.first().is_some_and(|step| &**step == "notes");
        let within = path.prefix(4);
        self.selection = match (key.kind, steps) {
            (Kind::Level, _) if let Some(thing) = self.things().find(|thing| thing.path == within) => {
                self.viewport.bring_into_view(thing.at);
                Selection::Things(vec![within])
            }
            (Kind::Level, [list, _, ..]) if &**list == "layers" => Selection::Value(within),
            (Kind::Tileset, [map, cell, ..]) if let ("tiles", Ok(cell)) = (&**map, cell.parse()) => {
                Selection::Pictures(key.id, vec![cell])
            }
            _ => Selection::Value(key.path()),
        };
        self.reveal = Some(path.clone());
        self.wanted_panels.push(Panel::Inspector);
    }

    /// Lets go of whatever an undo or a delete has taken away.
    pub fn drop_what_is_gone(&mut self) {
        let project = self.project();
        if !project.levels.contains_key(&self.level) {
            self.show_level(&project.first_level().cloned().unwrap_or_default());
        }
        let source = self.document.source();
        let is_gone = match &mut self.selection {
            Selection::Nothing => false,
            Selection::Value(path) => source.written(path).is_none(),
            Selection::Things(paths) => {
                paths.retain(|path| source.written(path).is_some());
                paths.is_empty()
            }
            Selection::Pictures(tileset, _) => !project.tilesets.contains_key(tileset),
            Selection::Live(..) => self.play.live().is_none(),
        };
        if is_gone {
            self.selection = Selection::Nothing;
        }
        if !self.play.allows_editing() && !self.tools.active.works_in_play() {
            self.take_tool(crate::tools::Tool::Select);
        }
        self.tools.drop_what_is_gone(&project, &self.level);
        let is_there =
            |subject: &FieldPath| subject.starts_with(&self.level_path()) && self.document.source().holds(subject);
        if !self.tools.subject.as_ref().is_none_or(is_there) {
            self.take_tool(crate::tools::Tool::Select);
        }
    }
}
