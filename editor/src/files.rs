//! New, open, save, import and export. Dialogs and disks are waited for on another thread.

pub(crate) mod exports;
mod packs;
mod questions;
pub(crate) mod recovery;
pub(crate) mod reload;
mod tables;
mod tilesets;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};
use sandtable_content::{
    FieldPath, Folder, Id,
    import::{Imported, import},
    read_bytes, replace_file,
    sound::Clip,
};
use sandtable_sim::history::Timeline;

pub use questions::{Answer, Dialogs, Question, system_dialogs};

use crate::{
    editor::Editor,
    jobs::Job,
    origin::{Origin, replay_text},
    play::fault,
    prompts::Prompt,
};

/// What would lose unsaved changes.
#[derive(Clone, Debug)]
pub(crate) enum Departure {
    Open(Origin),
    Quit,
}

type Continuation = Box<dyn FnOnce(&mut Editor) + Send>;

pub(crate) struct Files {
    dialogs: Dialogs,
    /// One at a time, so that two saves never race.
    job: Job<Continuation>,
    pub may_quit: bool,
}

impl Files {
    pub fn new(dialogs: Dialogs) -> Self {
        Self { dialogs, job: Job::default(), may_quit: false }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_running()
    }
}

impl Editor {
    pub fn finish_file_work(&mut self) {
        if let Some(continuation) = self.files.job.poll() {
            continuation(self);
        }
        self.finish_copying();
        self.follow_the_disk();
        self.autosave();
    }

    pub fn in_background<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        if self.files.is_busy() {
            return self
                .notices
                .error("A file dialog is open, or a file is being read or written. Try again when that is done.");
        }
        self.files.job = Job::start(&self.ctx, move || -> Continuation {
            let work = catch_unwind(AssertUnwindSafe(work));
            match work.unwrap_or_else(|panic| {
                Err(anyhow!("That stopped on a fault in Sandtable: {}.", fault::cause(&*panic)))
            }) {
                Ok(result) => Box::new(move |editor| then(editor, result)),
                Err(error) => Box::new(move |editor| {
                    editor.notices.error(format!("{error:#}"));
                    // A save may have failed on a change that the designer has put off deciding about.
                    editor.reload.stir();
                }),
            }
        });
    }

    fn ask(&mut self, question: Question, then: impl FnOnce(&mut Self, PathBuf) + Send + 'static) {
        // `rfd` gives the same answer for a cancelled dialog as for one that could not be shown.
        const TOO_QUICK_FOR_A_PERSON: Duration = Duration::from_millis(200);
        let (answer, asked) = ((!self.files.is_busy()).then(|| (self.files.dialogs)(question)), Instant::now());
        let wait = move || match answer.and_then(pollster::block_on) {
            None if asked.elapsed() < TOO_QUICK_FOR_A_PERSON => {
                anyhow::bail!("No file dialog could be shown. Install `zenity` or `xdg-desktop-portal`.")
            }
            picked => Ok(picked),
        };
        self.in_background(wait, |editor, picked| {
            if let Some(path) = picked {
                then(editor, path);
            }
        });
    }

    pub fn ask_to_open(&mut self) {
        self.ask(Question::ProjectToOpen, |editor, path| editor.depart(Departure::Open(Origin::Folder(path))));
    }

    pub fn ask_for_cards(&mut self) {
        self.ask(Question::CardsToImport, |editor, path| editor.depart(Departure::Open(Origin::Cards(path))));
    }

    /// Asks first about unsaved changes.
    pub fn depart(&mut self, departure: Departure) {
        if self.document.has_unsaved_changes() {
            self.prompt = Some(Prompt::Unsaved(departure));
        } else {
            self.depart_anyway(departure);
        }
    }

    pub fn depart_anyway(&mut self, departure: Departure) {
        let Departure::Open(origin) = departure.clone() else {
            self.files.may_quit = true;
            self.recovery.let_go();
            return self.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        };
        let revision = self.document.revision();
        self.in_background(
            move || origin.document(),
            move |editor, document| {
                if editor.document.revision() != revision {
                    return editor.depart(departure);
                }
                editor.open(document);
                editor.look_for_lost_work(false);
            },
        );
    }

    pub fn save(&mut self, then: Option<Departure>) {
        match self.document.folder.clone() {
            Some(mut folder) => self.write(then, move |source| folder.save(source).map(|()| folder)),
            None => self.save_as(then),
        }
    }

    pub fn save_as(&mut self, then: Option<Departure>) {
        let name = Id::from_name(&self.document.title());
        self.ask(Question::FolderToCreate(name.to_string()), |editor, path| {
            editor.write(then, move |source| Folder::create(&path, source))
        });
    }

    fn write(
        &mut self,
        then: Option<Departure>,
        write: impl FnOnce(&sandtable_content::Source) -> Result<Folder, sandtable_content::FileError> + Send + 'static,
    ) {
        self.document.end_gesture();
        let (source, revision) = (self.document.source().clone(), self.document.revision());
        self.in_background(
            move || write(&source).context("The project was not saved"),
            move |editor, folder| {
                editor.notices.info(format!("Saved in {}", folder.root().display()));
                editor.document.mark_saved(folder, revision);
                if let Some(departure) = then {
                    editor.depart(departure);
                }
            },
        );
    }

    pub fn ask_to_import(&mut self) {
        self.ask(Question::MapToImport, Self::import);
    }

    pub fn import(&mut self, path: PathBuf) {
        let (mut source, revision, map) = (self.document.source().clone(), self.document.revision(), path.clone());
        self.in_background(
            move || Ok((import(&map, &mut source)?, source)),
            move |editor, (imported, source)| {
                // The import was made into a copy, which lacks whatever was edited meanwhile.
                if editor.document.revision() != revision {
                    return editor.import(path);
                }
                editor.edit(&format!("Import {}", file_name(&path)), |draft| {
                    *draft = source;
                    Ok(())
                });
                editor.show_level(&imported.levels[0]);
                editor.viewport.forget_level();
                editor.take_up_first_painted_tile();
                editor.notices.lasting(summary(&imported));
            },
        );
    }

    /// Copies an image into the project and puts it in the field at `path`.
    pub fn ask_for_image(&mut self, path: FieldPath) {
        self.ask(Question::ImageToAdd, |editor, file| {
            editor.in_background(
                move || read_named(&file),
                move |editor, (name, bytes)| {
                    editor.edit(&format!("Add {name}"), |source| {
                        let art = source.add_art(&name, bytes)?;
                        source.set(&path, art.0)
                    });
                },
            );
        });
    }

    /// Copies a sound into the project and puts it in the field at `path`.
    pub fn ask_for_sound(&mut self, path: FieldPath) {
        self.ask(Question::SoundToAdd, |editor, file| {
            let read = move || {
                let (name, bytes) = read_named(&file)?;
                Clip::decode(&bytes).with_context(|| file.display().to_string())?;
                Ok((name, bytes))
            };
            editor.in_background(read, move |editor, (name, bytes)| {
                let added = editor.edit(&format!("Add {name}"), |source| {
                    let sound = source.add_sound(&name, bytes)?;
                    source.set(&path, &*sound.0).map(|()| sound)
                });
                added.iter().for_each(|sound| editor.play_sound(sound, 1.0));
            });
        });
    }

    /// `write` runs on another thread, and may have advice to give.
    pub fn ask_to_write(
        &mut self,
        question: Question,
        write: impl FnOnce(&Path) -> Result<Option<String>> + Send + 'static,
    ) {
        self.ask(question, |editor, path| {
            let write = move || Ok((write(&path).with_context(|| path.display().to_string())?, path));
            editor.in_background(write, |editor, (advice, path)| match advice {
                Some(advice) => editor.notices.lasting(advice),
                None => editor.notices.info(format!("Saved {}", path.display())),
            });
        });
    }

    pub fn ask_to_export_commands(&mut self) {
        let Some(answer) = self
            .play
            .session
            .as_ref()
            .map(|session| session.ask(|timeline| (timeline.head().script(), timeline.head().world().hash())))
        else {
            return;
        };
        self.ask_to_write(Question::FileToWrite("playtest.jsonl"), move |path| {
            let (script, hash) = answer.recv().context("the playtest is gone")?;
            replace_file(path, script.to_string().as_bytes())?;
            Ok(Some(format!(
                "On the project as it was at Play, `sandtable run PROJECT --script {}` ends with the hash {hash:016x}.",
                path.display()
            )))
        });
    }

    pub fn ask_to_save_replay(&mut self) {
        let Some(answer) = self.play.session.as_ref().map(|session| session.ask(Timeline::replay)) else { return };
        self.ask_to_write(Question::FileToWrite("playtest.replay"), move |path| {
            replace_file(path, replay_text(&answer.recv().context("the playtest is gone")?)?.as_bytes())?;
            Ok(None)
        });
    }

    pub fn ask_for_replay(&mut self) {
        self.ask(Question::ReplayToOpen, |editor, path| editor.depart(Departure::Open(Origin::Replay(path))));
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's name and its bytes.
fn read_named(file: &Path) -> Result<(String, Vec<u8>)> {
    Ok((file_name(file), read_bytes(file).with_context(|| file.display().to_string())?))
}

fn summary(imported: &Imported) -> String {
    const MOST_LISTED: usize = 12;
    let levels = match &imported.levels[..] {
        [level] => format!("the level `{level}`"),
        levels => format!("{} levels", levels.len()),
    };
    let mut text = format!("Imported {levels}. Select the walls in the Palette, and give them a meaning.");
    if !imported.not_kept.is_empty() {
        text += "\nNot kept:";
    }
    text.extend(imported.not_kept.iter().take(MOST_LISTED).map(|what| format!("\n• {what}")));
    if imported.not_kept.len() > MOST_LISTED {
        text += &format!("\n• {} more, which `sandtable import` prints", imported.not_kept.len() - MOST_LISTED);
    }
    text
}
