//! What the editor remembers about its user from one start to the next.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{editor::Editor, files::Departure, keys::Keymap, origin::Origin, tools::Snap};

const PREFERENCES_KEY: &str = "preferences";
const KEYMAP_KEY: &str = "keys";
const MOST_RECENT: usize = 10;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// The folders of projects, the latest first.
    pub recent: Vec<PathBuf>,
    pub right_button_erases: bool,
    pub hides_minimap: bool,
    pub snap: Snap,
    pub loudness: crate::audio::Loudness,
    /// The folder that was last put in the list, as it was given.
    #[serde(skip)]
    remembered: Option<PathBuf>,
}

impl Editor {
    pub fn load_preferences(&mut self, storage: &dyn eframe::Storage) {
        self.preferences = eframe::get_value(storage, PREFERENCES_KEY).unwrap_or_default();
        eframe::get_value::<Keymap>(storage, KEYMAP_KEY).unwrap_or_default().store(&self.ctx);
    }

    pub fn save_preferences(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, PREFERENCES_KEY, &self.preferences);
        eframe::set_value(storage, KEYMAP_KEY, &Keymap::of(&self.ctx));
    }

    /// Puts the open project first among the recent ones, once it has a folder.
    pub fn remember_project(&mut self) {
        let (root, preferences) = (self.document.folder.as_ref().map(|folder| folder.root()), &mut self.preferences);
        if root != preferences.remembered.as_deref() {
            preferences.remembered = root.map(PathBuf::from);
            // A path that is not text could not be stored, and would take the other preferences with it.
            let Some(folder) = root.and_then(|root| std::path::absolute(root).ok()).filter(|it| it.to_str().is_some())
            else {
                return;
            };
            preferences.recent.retain(|other| *other != folder);
            preferences.recent.insert(0, folder);
            preferences.recent.truncate(MOST_RECENT);
        }
    }

    pub fn open_recent(&mut self, folder: PathBuf) {
        self.depart(Departure::Open(Origin::Folder(folder)));
    }
}
