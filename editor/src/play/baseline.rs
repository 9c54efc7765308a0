//! A project as it once was, and how the document differs from it now.

use std::sync::Arc;

use sandtable_content::{Change, Source};

use super::changes_in_play;
use crate::{document::Document, jobs::Job};

/// Comparing two large projects takes longer than a frame, so it is done in the background, and once for each revision.
pub(crate) struct Baseline {
    pub source: Arc<Source>,
    reverts: Arc<[Change]>,
    /// The revision that they are of, or will be once the job is done.
    revision: Option<u64>,
    job: Job<Arc<[Change]>>,
}

impl Baseline {
    pub fn new(source: Arc<Source>) -> Self {
        Self { source, reverts: Arc::default(), revision: None, job: Job::default() }
    }

    pub fn poll(&mut self) {
        self.job.poll().into_iter().for_each(|reverts| self.reverts = reverts);
    }

    pub fn is_waiting(&self) -> bool {
        self.job.is_running()
    }

    /// The changes that would take the document back, as far as they bear on play. They may trail it by a moment.
    pub fn reverts(&mut self, ctx: &egui::Context, document: &Document) -> Arc<[Change]> {
        if !self.is_waiting() && self.revision.replace(document.revision()) != Some(document.revision()) {
            let (now, then) = (document.source().clone(), self.source.clone());
            self.job = Job::start(ctx, move || changes_in_play(&now, &then).into());
        }
        self.reverts.clone()
    }
}
