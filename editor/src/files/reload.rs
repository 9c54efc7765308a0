//! Takes in what other programs do to the project's files, and asks where that meets unsaved changes.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use sandtable_content::{Conflict, FileError, Outside, Source};

use crate::{
    editor::Editor,
    jobs::Job,
    prompts::{buttons_or, modal},
    widgets::counted,
};

/// A text editor or `git` needs a moment to finish writing.
const SETTLING: Duration = Duration::from_millis(150);

#[derive(Default)]
pub(crate) struct Reload {
    watched: Option<(PathBuf, Option<RecommendedWatcher>)>,
    is_stirred: Arc<AtomicBool>,
    look: Job<Result<Option<Outside>, FileError>>,
    /// What was found, while a stroke or a save keeps it waiting.
    found: Option<Outside>,
    asking: Option<(Outside, Vec<Conflict>)>,
    /// Why the folder could last not be read, which is said once.
    failure: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Merge,
    Mine,
    Theirs,
}

impl Reload {
    pub fn is_asking(&self) -> bool {
        self.asking.is_some()
    }

    pub fn is_waiting(&self) -> bool {
        self.look.is_running()
    }

    pub fn stir(&self) {
        self.is_stirred.store(true, Ordering::Relaxed);
    }

    fn watch(&self, ctx: &egui::Context, root: &Path) -> notify::Result<RecommendedWatcher> {
        let (is_stirred, ctx, folder) = (self.is_stirred.clone(), ctx.clone(), root.to_owned());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_hidden = |path: &PathBuf| {
                path.strip_prefix(&folder)
                    .is_ok_and(|path| path.iter().any(|part| part.as_encoded_bytes().starts_with(b".")))
            };
            let is_nothing = |event: notify::Event| {
                matches!(event.kind, EventKind::Access(_))
                    || (!event.need_rescan() && event.paths.iter().all(is_hidden))
            };
            if !event.is_ok_and(is_nothing) {
                is_stirred.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            }
        })?;
        watcher.watch(root, RecursiveMode::Recursive).map(|()| watcher)
    }
}

impl Editor {
    pub fn follow_the_disk(&mut self) {
        let (reload, root) = (&mut self.reload, self.document.folder.as_ref().map(|folder| folder.root()));
        if root != reload.watched.as_ref().map(|(root, _)| root.as_path()) {
            *reload = Reload::default();
            let warn = |error: &_| {
                self.notices
                    .error(format!("Changes by other programs are noticed only on returning to this window: {error}"))
            };
            // Something may have changed between reading the project and now.
            reload.stir();
            reload.watched = root.map(|root| (root.to_owned(), reload.watch(&self.ctx, root).inspect_err(warn).ok()));
        }
        let Some(folder) = &self.document.folder else { return };
        // A network drive tells no watcher.
        if self.ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            reload.stir();
        }
        match reload.look.poll().map(|looked| looked.map_err(|error| error.to_string())) {
            Some(Ok(found)) => (reload.found, reload.failure) = (found, None),
            Some(Err(why)) if reload.failure.replace(why.clone()).as_ref() != Some(&why) => {
                self.notices.error(format!("The project cannot be read again: {why}. What is open here is untouched."));
                self.document.mark_unsaved();
                return;
            }
            _ => {}
        }
        if self.files.is_busy() || reload.look.is_running() || reload.is_asking() {
            return;
        }
        if reload.found.take_if(|found| !found.is_of(folder)).is_some()
            | reload.is_stirred.swap(false, Ordering::Relaxed)
        {
            let folder = folder.clone();
            reload.found = None;
            reload.look = Job::start(&self.ctx, move || {
                std::thread::sleep(SETTLING);
                folder.look_again()
            });
        } else if let Some(found) = reload.found.take_if(|_| !self.ctx.input(|input| input.pointer.any_down())) {
            self.take_in(found);
        }
    }

    fn take_in(&mut self, outside: Outside) {
        let Some(folder) = &self.document.folder else { return };
        let conflicts: Vec<_> =
            outside.files().filter_map(|file| outside.conflict(folder, self.document.source(), file)).collect();
        let is_plain = |file: &&String| conflicts.binary_search_by_key(file, |conflict| &conflict.file).is_err();
        let plain: Vec<_> = outside.files().filter(is_plain).map(String::as_str).collect();
        if !plain.is_empty() {
            self.document.take_from_disk(&format!("Reload {}", named(&plain)), &outside, &plain);
            self.notices.info(format!("Reloaded {}", named(&plain)));
        }
        self.reload.asking = (!conflicts.is_empty()).then_some((outside, conflicts));
        self.ctx.request_repaint();
    }

    /// Both versions stay in the history, and the one that gives way is also written beside its file.
    fn settle_conflicts(&mut self, outside: &Outside, conflicts: &[Conflict], choice: Choice) -> Result<(), FileError> {
        let (Some(folder), mine) = (&self.document.folder, self.document.source().clone()) else { return Ok(()) };
        let files: Vec<_> = conflicts.iter().map(|conflict| conflict.file.as_str()).collect();
        let losers: &[(&Source, _)] = match choice {
            Choice::Merge => &[],
            Choice::Mine => &[(outside.source(), "theirs")],
            Choice::Theirs => &[(&mine, "mine")],
        };
        let mut copies = Vec::new();
        for (file, (loser, side)) in files.iter().flat_map(|file| losers.iter().map(move |loser| (file, loser))) {
            copies.extend(loser.file(file).map(|bytes| folder.set_aside(file, side, &bytes)).transpose()?);
        }
        self.document.take_from_disk(&format!("Reload {}", named(&files)), outside, &files);
        match choice {
            Choice::Theirs => {}
            Choice::Mine => self.document.replace(&format!("Keep my {}", named(&files)), mine),
            Choice::Merge => {
                let merged =
                    conflicts.iter().map(|conflict| (conflict.file.clone(), conflict.merged.clone())).collect();
                self.document.replace(&format!("Merge {}", named(&files)), mine.with_files(merged));
            }
        }
        if let Some(first) = copies.first() {
            let rest = if copies.len() > 1 { ", and so on" } else { "" };
            self.notices.lasting(format!("The other version is in the history, and in {}{rest}.", first.display()));
        }
        Ok(())
    }
}

fn named(files: &[&str]) -> String {
    if let [file] = files { (*file).to_owned() } else { counted(files.len(), "file") }
}

pub(crate) fn ask(ctx: &egui::Context, editor: &mut Editor) {
    let Some((outside, conflicts)) = editor.reload.asking.take() else { return };
    let can_merge = conflicts.iter().all(|conflict| conflict.merged.is_some());
    let answer = modal(ctx, "conflict", |ui| {
        ui.heading("Changed here and on the disk");
        ui.label("Another program changed what you have unsaved changes in:");
        egui::ScrollArea::vertical()
            .max_height(140.0)
            .show(ui, |ui| conflicts.iter().for_each(|it| _ = ui.strong(&it.file)));
        ui.label(match can_merge {
            true => "The changes are in different lines, so you can keep both. Whichever you choose, Undo leads back to the other.",
            false => "Whichever you keep, the other is written beside its file, and Undo leads back to it.",
        });
        buttons_or(ui, &[("Keep both", can_merge), ("Keep mine", true), ("Take theirs", true)], "Later")
    });
    if let Some(index) = answer.inner {
        let settled =
            editor.settle_conflicts(&outside, &conflicts, [Choice::Merge, Choice::Mine, Choice::Theirs][index]);
        settled.unwrap_or_else(|error| editor.notices.error(error));
        editor.reload.stir();
    } else if !answer.should_close() {
        editor.reload.asking = Some((outside, conflicts));
    }
}
