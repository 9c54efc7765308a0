//! Writes a level for other programs. The File menu and `sandtable export` both come here.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, bail};
use sandtable_content::{
    Id, Project,
    export::{self, Form},
};
use sandtable_render::{Artist, Offscreen, Pictures};

use crate::{editor::Editor, files::Question};

/// The file's extension chooses its format. Gives whatever that cannot hold.
pub(crate) fn export(project: &Arc<Project>, level: &Id, path: &Path) -> Result<Vec<String>> {
    let tiled = |form| Ok(export::export(project, level, path, form, &mut Pictures::default())?);
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "tmx" => tiled(Form::Xml),
        "tmj" | "json" => tiled(Form::Json),
        "png" => {
            let mut artist = Artist::default();
            let image = Offscreen::new()?.draw_art(&mut artist, project, level)?;
            image.save_with_format(path, image::ImageFormat::Png).with_context(|| path.display().to_string())?;
            Ok(artist.pictures.failures().cloned().collect())
        }
        _ => bail!(
            "{}: the name must end in .tmx, .tmj or .png, which chooses the format; a .csv holds the stats",
            path.display()
        ),
    }
}

impl Editor {
    /// `extension` is only suggested: the name that the designer gives decides.
    pub fn ask_to_export(&mut self, extension: &str) {
        let (mut resolved, source) = (self.document.resolved().clone(), self.document.source().clone());
        let level = self.level.clone();
        self.ask_to_write(Question::MapToWrite(format!("{level}.{extension}")), move |path| {
            resolved.complete(&source);
            let not_kept = export(resolved.project(), &level, path)?;
            Ok((!not_kept.is_empty()).then(|| format!("Saved {}. Not kept: {}.", path.display(), not_kept.join("; "))))
        });
    }
}
