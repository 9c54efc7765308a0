//! Shows an image anew when another program changes it.

use std::{
    path::PathBuf,
    sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    time::Duration,
};

use sandtable_content::{ArtNews, Folder};

use crate::editor::Editor;

const INTERVAL: Duration = Duration::from_millis(400);

/// Its thread ends when it is dropped.
pub(super) struct Watcher {
    root: PathBuf,
    news: Receiver<ArtNews>,
    _alive: Sender<()>,
}

impl Watcher {
    fn start(ctx: &egui::Context, folder: &Folder) -> Self {
        let ((sender, news), (alive, is_alive)) = (channel(), channel());
        let (mut watch, ctx) = (folder.art_watch(), ctx.clone());
        std::thread::spawn(move || {
            while is_alive.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                for change in watch.news() {
                    _ = sender.send(change);
                    ctx.request_repaint();
                }
            }
        });
        Self { root: folder.root().to_owned(), news, _alive: alive }
    }
}

impl Editor {
    pub(super) fn reload_changed_art(&mut self) {
        let (folder, watcher) = (self.document.folder.as_ref(), &mut self.files.watcher);
        if folder.map(Folder::root) != watcher.as_ref().map(|watcher| &*watcher.root) {
            *watcher = folder.map(|folder| Watcher::start(&self.ctx, folder));
        }
        // A save that is under way has its own copy of the folder.
        if let Some(watcher) = self.files.watcher.as_ref().filter(|_| !self.files.is_busy()) {
            self.document.take_in(watcher.news.try_iter());
        }
    }
}
