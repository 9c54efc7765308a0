//! The open project and its history. Every change to it goes through [`Document::edit`].

use std::{fmt, sync::Arc};

use sandtable_content::{Change, DefKey, EditError, Folder, Outside, Project, Resolved, Source};
use undo::Record;

use crate::jobs::{Job, give_way_to_the_window};

/// One entry of the history: the few values, files and chunks of tiles that differ across it.
pub struct Step {
    label: String,
    changes: Vec<Change>,
    /// It is recorded once it has been made, so the history's first call to make it is idle.
    is_new: bool,
}

impl undo::Edit for Step {
    type Target = Source;
    type Output = ();

    fn edit(&mut self, source: &mut Source) {
        if !std::mem::take(&mut self.is_new) {
            self.changes.iter_mut().for_each(|change| source.swap(change));
        }
    }

    fn undo(&mut self, source: &mut Source) {
        self.changes.iter_mut().rev().for_each(|change| source.swap(change));
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}

/// A stroke, a drag or a value being typed. It shows at once, and is recorded as one step when it ends.
struct Gesture {
    label: String,
    before: Source,
    /// With what the designer has done so far, but without its echoes.
    plain: Source,
}

pub struct Document {
    source: Source,
    resolved: Resolved,
    record: Record<Step>,
    gesture: Option<Gesture>,
    revision: u64,
    /// Completes a sketch on another thread, and gives that with the sketch's project.
    completing: Job<(Arc<Project>, Resolved)>,
    /// Nothing until the project is first saved.
    pub folder: Option<Folder>,
    /// What to tell the designer, and the match to show them, as it opens.
    pub(crate) greeting: Option<String>,
    pub(crate) recording: Option<sandtable_sim::history::Recipe>,
}

impl Document {
    pub fn new(folder: Option<Folder>, source: Source) -> Self {
        Self {
            resolved: Resolved::new(&source),
            source,
            record: Record::new(),
            gesture: None,
            revision: 0,
            completing: Job::default(),
            folder,
            greeting: None,
            recording: None,
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Just after an edit, that of a large project is a [sketch](Resolved::is_sketch).
    pub fn resolved(&self) -> &Resolved {
        &self.resolved
    }

    pub fn project(&self) -> &Arc<Project> {
        self.resolved.project()
    }

    /// The project's name, or else its folder's.
    pub fn title(&self) -> String {
        let folder = self
            .folder
            .as_ref()
            .and_then(|folder| folder.root().file_name())
            .filter(|_| self.project().header.name.is_empty());
        folder.map_or_else(|| self.project().title(&DefKey::header()), |name| name.to_string_lossy().into_owned())
    }

    /// Rises with every change, undo and redo.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Makes one undoable step. If `change` fails, nothing has changed.
    pub fn edit<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Source) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        self.end_gesture();
        let result = self.continue_gesture(label, change);
        self.end_gesture();
        result
    }

    /// Makes one undoable step to a copy of the project that was changed apart.
    pub fn replace(&mut self, label: &str, changed: Source) {
        _ = self.edit(label, |source| Ok(std::mem::replace(source, changed)));
    }

    /// Like [`Self::edit`], but joins the step in progress if that has the same label.
    pub fn continue_gesture<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Source) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        self.continue_with_echo(label, change, |_, _| Ok(()))
    }

    /// `echo` takes the project from before the whole step and from after it, and adds what follows from that.
    pub fn continue_with_echo<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Source) -> Result<T, EditError>,
        echo: impl FnOnce(&Source, &mut Source) -> Result<(), EditError>,
    ) -> Result<T, EditError> {
        if self.gesture.as_ref().is_some_and(|gesture| gesture.label != label) {
            self.end_gesture();
        }
        let (before, mut plain) = match &self.gesture {
            Some(gesture) => (gesture.before.clone(), gesture.plain.clone()),
            None => (self.source.clone(), self.source.clone()),
        };
        let result = change(&mut plain)?;
        let mut echoed = plain.clone();
        echo(&before, &mut echoed)?;
        (self.source, self.gesture) = (echoed, Some(Gesture { label: label.to_owned(), before, plain }));
        self.refresh();
        Ok(result)
    }

    /// The next change of the step in progress takes the place of those so far.
    pub fn restart_gesture(&mut self) {
        self.gesture.iter_mut().for_each(|gesture| gesture.plain = gesture.before.clone());
    }

    /// Records the step in progress, unless it ended where it began.
    pub fn end_gesture(&mut self) {
        let Some(Gesture { label, before, .. }) = self.gesture.take() else { return };
        let changes = self.source.changes_to(&before);
        if !changes.is_empty() {
            self.record.edit(&mut self.source, Step { label, changes, is_new: true });
        }
        self.let_go(before);
    }

    pub fn cancel_gesture(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            self.source = gesture.before;
            self.refresh();
        }
    }

    pub fn history(&self) -> &Record<Step> {
        &self.record
    }

    pub fn can_undo(&self) -> bool {
        self.gesture.is_some() || self.record.can_undo()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        self.go_to(self.record.head().saturating_sub(1));
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        self.go_to(self.record.head() + 1);
    }

    /// Undoes or redoes until `steps` of the history are done.
    pub fn go_to(&mut self, steps: usize) {
        self.end_gesture();
        self.record.go_to(&mut self.source, steps);
        self.refresh();
    }

    pub fn has_unsaved_changes(&self) -> bool {
        !self.record.is_saved()
            || self.gesture.as_ref().is_some_and(|gesture| !gesture.before.changes_to(&self.source).is_empty())
    }

    /// Notes that the project as it was at `revision` is now on disk.
    pub fn mark_saved(&mut self, folder: Folder, revision: u64) {
        self.folder = Some(folder);
        if revision == self.revision {
            self.end_gesture();
            self.record.set_saved();
        } else {
            self.record.clear_saved();
        }
    }

    /// The disk no longer holds any state of the history.
    pub fn mark_unsaved(&mut self) {
        self.record.clear_saved();
    }

    /// Makes some files what they now are on the disk, as one undoable step.
    pub fn take_from_disk(&mut self, label: &str, outside: &Outside, files: &[&str]) {
        let (was_saved, mut changed) = (!self.has_unsaved_changes(), self.source.clone());
        for file in files {
            changed.take_file(outside.source(), file);
            self.folder.iter_mut().for_each(|folder| folder.acknowledge(outside, file));
        }
        self.replace(label, changed);
        if was_saved { self.record.set_saved() } else { self.record.clear_saved() }
    }

    /// Sends edits to a mod, or with `None` to wherever each value is written. This is no step of the history.
    pub fn edit_mod(&mut self, id: Option<sandtable_content::Id>) {
        self.end_gesture();
        self.source.edit_mod(id);
    }

    pub fn include_problems(&mut self, problems: Vec<sandtable_content::Problem>) {
        if !self.resolved.is_sketch() && self.resolved.include(problems) {
            self.resolve();
        }
    }

    /// Has the checks of a large project catch up in the background. It is called in each frame.
    pub(crate) fn tend(&mut self, ctx: &egui::Context) {
        if let Some((sketched, mut complete)) = self.completing.poll() {
            match self.resolved.is_sketch() {
                true if Arc::ptr_eq(&sketched, self.project()) => std::mem::swap(&mut self.resolved, &mut complete),
                true => self.resolved.learn_from(&complete),
                false => {}
            }
            drop_elsewhere((sketched, complete));
            ctx.request_repaint();
        }
        if self.resolved.is_sketch() && !self.completing.is_running() {
            let (sketched, mut resolved, source) = (self.project().clone(), self.resolved.clone(), self.source.clone());
            self.completing = Job::start(ctx, move || {
                give_way_to_the_window();
                resolved.update(&source);
                (sketched, resolved)
            });
        }
    }

    /// Waits for the checks, for work that must not begin on a project with errors.
    pub fn checked(&mut self) -> &Resolved {
        self.resolved.complete(&self.source);
        &self.resolved
    }

    fn resolve(&mut self) {
        let earlier = self.resolved.clone();
        self.resolved.update_quickly(&self.source);
        self.let_go(earlier);
    }

    /// An earlier state of a large project takes a good part of a frame to free.
    pub(crate) fn let_go(&self, state: impl Send + 'static) {
        if self.resolved.is_sketch() {
            drop_elsewhere(state);
        }
    }

    fn refresh(&mut self) {
        self.revision += 1;
        self.resolve();
    }
}

fn drop_elsewhere(value: impl Send + 'static) {
    std::thread::spawn(move || {
        give_way_to_the_window();
        drop(value);
    });
}
