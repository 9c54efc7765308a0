//! Keeps unsaved work on the disk from another thread, and offers back what a crash has left.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, Sender, channel},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use egui::Ui;
use sandtable_content::{Autosave, Folder, Source};

use crate::{
    document::Document,
    editor::Editor,
    jobs::Job,
    prompts::{buttons_or, modal},
    widgets::counted,
};

/// Changes are gathered for this long before they are written.
const DELAY: Duration = Duration::from_secs(1);

struct Work {
    source: Source,
    folder: Option<Folder>,
    title: String,
}

enum Request {
    /// With nothing, there is no unsaved work any more.
    Keep(Option<Box<Work>>),
    /// This is thrown away once the work that was restored from it has been kept anew.
    Supersede(Box<Autosave>),
}

#[derive(Default)]
pub(crate) struct Recovery {
    /// The user's own folder for this. Without one, nothing is kept.
    pub home: Option<PathBuf>,
    keeper: Option<(Sender<Request>, Receiver<String>, JoinHandle<()>)>,
    /// The document's revision, and whether it was unsaved, when the keeper last heard.
    told: Option<(u64, bool)>,
    search: Job<Vec<Offer>>,
    /// The last is shown first.
    offers: Vec<Offer>,
}

struct Offer {
    work: Autosave,
    overtaken: Vec<String>,
}

/// Whatever is waiting is written first, even in a panic.
impl Drop for Recovery {
    fn drop(&mut self) {
        if let Some((requests, _, thread)) = self.keeper.take() {
            drop(requests);
            _ = thread.join();
        }
    }
}

fn keep(home: &Path, requests: &Receiver<Request>, report: impl Fn(String)) {
    let (mut autosave, mut superseded, mut has_failed) = (None::<Autosave>, Vec::new(), false);
    while let Ok(first) = requests.recv() {
        let (due, mut latest) = (Instant::now() + DELAY, None);
        let later = std::iter::from_fn(|| requests.recv_timeout(due.saturating_duration_since(Instant::now())).ok());
        for request in std::iter::once(first).chain(later) {
            match request {
                Request::Supersede(old) => superseded.push(*old),
                Request::Keep(None) => {
                    latest = None;
                    autosave.take().into_iter().chain(superseded.drain(..)).for_each(Autosave::discard);
                }
                Request::Keep(work) => latest = work,
            }
        }
        let Some(work) = latest else { continue };
        superseded.extend(autosave.take_if(|autosave| autosave.project() != work.folder.as_ref().map(Folder::root)));
        let begun = autosave.take().map_or_else(|| Autosave::begin(home, work.folder.as_ref()), Ok);
        match begun.and_then(|begun| autosave.insert(begun).keep(&work.source, &work.title, work.folder.as_ref())) {
            Ok(()) => {
                superseded.drain(..).for_each(Autosave::discard);
                has_failed = false;
            }
            Err(error) if !std::mem::replace(&mut has_failed, true) => {
                report(format!("Autosave has failed, so save soon. {error}"))
            }
            Err(_) => {}
        }
    }
}

impl Recovery {
    pub fn new(ctx: &egui::Context, home: Option<PathBuf>) -> Self {
        let mut recovery = Self::default();
        recovery.keeper = home.clone().map(|home| {
            let ((requests, inbox), (outbox, failures), ctx) = (channel(), channel(), ctx.clone());
            let report = move |message| {
                _ = outbox.send(message);
                ctx.request_repaint();
            };
            (requests, failures, thread::spawn(move || keep(&home.join("unsaved"), &inbox, report)))
        });
        recovery.home = home;
        recovery
    }

    fn send(&self, request: Request) {
        _ = self.keeper.as_ref().map(|(requests, ..)| requests.send(request));
    }

    /// The designer has chosen to leave the document, saved or not.
    pub fn let_go(&mut self) {
        self.send(Request::Keep(None));
        self.told = None;
    }

    pub fn is_waiting(&self) -> bool {
        self.search.is_running()
    }

    pub fn is_asking(&self) -> bool {
        !self.offers.is_empty()
    }
}

impl Editor {
    /// At the start any work is offered, and later only that of the project which is opened.
    pub fn look_for_lost_work(&mut self, is_start: bool) {
        let Some(home) = self.recovery.home.as_ref().map(|home| home.join("unsaved")) else { return };
        let root = self.document.folder.as_ref().map(|folder| folder.root().to_owned());
        self.recovery.offers.clear();
        self.recovery.search = Job::start(&self.ctx, move || {
            let mut orphans = Autosave::orphans(&home, root.as_deref());
            orphans.retain(|orphan| is_start || (root.is_some() && orphan.project() == root.as_deref()));
            orphans.sort_by_key(|orphan| root.is_some() && orphan.project() == root.as_deref());
            orphans.into_iter().map(|work| Offer { overtaken: work.overtaken(), work }).collect()
        });
    }

    pub fn autosave(&mut self) {
        let (recovery, document) = (&mut self.recovery, &self.document);
        recovery.offers.extend(recovery.search.poll().into_iter().flatten());
        recovery
            .keeper
            .iter()
            .flat_map(|(_, failures, _)| failures.try_iter())
            .for_each(|failure| self.notices.error(failure));
        let state = (document.revision(), document.has_unsaved_changes());
        if !self.files.may_quit && recovery.told.replace(state) != Some(state) {
            let work =
                || Work { source: document.source().clone(), folder: document.folder.clone(), title: document.title() };
            recovery.send(Request::Keep(state.1.then(|| work().into())));
        }
    }

    fn restore(&mut self, work: Autosave) {
        let read = move || {
            let (folder, saved) = work.project().map(Folder::open).transpose()?.unzip();
            let restored = work.restored(saved.as_ref().unwrap_or(&Source::default()))?;
            let mut document = Document::new(folder, saved.unwrap_or_else(|| restored.clone()));
            document.replace("Restore unsaved work", restored);
            document.mark_unsaved();
            Ok((document, work))
        };
        self.in_background(read, |editor, (document, work)| {
            editor.open(document);
            editor.autosave();
            editor.recovery.send(Request::Supersede(work.into()));
            editor.notices.info("Your work is back. It is not saved yet.");
        });
    }
}

pub(crate) fn offer(ctx: &egui::Context, editor: &mut Editor) {
    let Some(offer) = editor.recovery.offers.last() else { return };
    // Restoring opens that project in place of this one.
    let can_restore = !editor.document.has_unsaved_changes() && !editor.files.is_busy();
    let modal = modal(ctx, "lost work", |ui| {
        describe(ui, offer);
        buttons_or(ui, &[("Restore", can_restore), ("Discard it", true)], "Later")
    });
    let Some(Offer { work, .. }) = editor.recovery.offers.pop_if(|_| modal.should_close()) else { return };
    match modal.inner {
        Some(0) => {
            editor.recovery.offers.clear();
            editor.restore(work);
        }
        Some(_) => _ = thread::spawn(move || work.discard()),
        None => {}
    }
}

fn describe(ui: &mut Ui, Offer { work, overtaken }: &Offer) {
    ui.heading(format!("Restore unsaved work on {}?", work.title()));
    let age = work.time().and_then(|time| time.elapsed().ok()).unwrap_or_default().as_secs() as usize / 60;
    let ago = [(60 * 24, "day"), (60, "hour"), (1, "minute")].into_iter().find(|(length, _)| age >= *length);
    let ago = ago.map_or("a moment".to_owned(), |(length, noun)| counted(age / length, noun));
    ui.label(match work.project() {
        Some(root) => format!(
            "Sandtable stopped {ago} ago with changes to {} in {}.",
            counted(work.files().count(), "file"),
            root.display()
        ),
        None => format!("Sandtable stopped {ago} ago with a project that had never been saved."),
    });
    if let Some(file) = overtaken.first() {
        let more = if overtaken.len() > 1 { format!(" and {} more", overtaken.len() - 1) } else { String::new() };
        let warning = format!(
            "{file}{more} changed on the disk since. Restoring takes the autosaved version, and Undo the other."
        );
        ui.colored_label(ui.visuals().warn_fg_color, warning);
    }
}
