//! What a file dialog can be asked for, and how the desktop is made to ask it.

use std::{path::PathBuf, pin::Pin};

/// What the designer is asked to pick.
#[derive(Clone, Debug)]
pub enum Question {
    ProjectToOpen,
    /// With a name to suggest.
    FolderToCreate(String),
    MapToImport,
    CardsToImport,
    ImageToAdd,
    /// A folder of them.
    ImagesToAdd,
    SoundToAdd,
    PackToOpen,
    /// With a name to suggest.
    PackToWrite(String),
    ReplayToOpen,
    TableToImport,
    /// With a name to suggest.
    FileToWrite(&'static str),
    /// With a name to suggest.
    MapToWrite(String),
}

pub type Answer = Pin<Box<dyn Future<Output = Option<PathBuf>> + Send>>;
/// Shows a file dialog. Tests answer in the designer's place.
pub type Dialogs = Box<dyn Fn(Question) -> Answer>;

/// The desktop's own dialogs.
pub fn system_dialogs() -> Dialogs {
    fn path(picked: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static) -> Answer {
        Box::pin(async { picked.await.map(PathBuf::from) })
    }
    Box::new(|question| {
        let dialog = |title: &str| rfd::AsyncFileDialog::new().set_title(title);
        match question {
            Question::ProjectToOpen => path(dialog("Open a project's folder").pick_folder()),
            Question::FolderToCreate(name) => {
                path(dialog("Name the project's new folder").set_file_name(name).save_file())
            }
            Question::MapToImport => path(
                dialog("Import a map")
                    .add_filter("Tiled and LDtk maps", &sandtable_content::import::MAP_EXTENSIONS)
                    .pick_file(),
            ),
            Question::CardsToImport => path(dialog("Open the folder that holds cards.json").pick_folder()),
            Question::ImageToAdd => {
                path(dialog("Add an image").add_filter("Images", &sandtable_content::IMAGE_EXTENSIONS).pick_file())
            }
            Question::ImagesToAdd => path(dialog("Add the images in a folder").pick_folder()),
            Question::MapToWrite(name) => path(dialog("Export the level").set_file_name(name).save_file()),
            Question::TableToImport => {
                path(dialog("Import a table").add_filter("Tables", &sandtable_lab::sheet::EXTENSIONS).pick_file())
            }
            Question::SoundToAdd => {
                path(dialog("Add a sound").add_filter("Sounds", &sandtable_content::SOUND_EXTENSIONS).pick_file())
            }
            Question::PackToOpen => path(dialog("Open a pack").add_filter("Packs", &["json"]).pick_file()),
            Question::PackToWrite(name) => path(dialog("Build a pack").set_file_name(name).save_file()),
            Question::ReplayToOpen => path(dialog("Open a replay").pick_file()),
            Question::FileToWrite(name) => path(dialog("Save as").set_file_name(name).save_file()),
        }
    })
}
