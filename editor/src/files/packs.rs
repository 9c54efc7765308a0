//! Building and opening packs, and bringing mods in.

use sandtable_content::{Id, Pack, Source};

use super::{Departure, Question};
use crate::{editor::Editor, origin::Origin, panels::Panel, widgets::counted};

impl Editor {
    /// Packs the project with the mods that are on, or else one mod alone.
    pub fn ask_to_build(&mut self, only: Option<Id>) {
        self.document.end_gesture();
        let errors = self.document.checked().problems_of_its_own().filter(|problem| problem.is_error()).count();
        if errors > 0 {
            self.wanted_panels.push(Panel::Problems);
            return self.notices.info(format!("Fix the {} in Problems first.", counted(errors, "error")));
        }
        let name = only.clone().unwrap_or_else(|| Id::from_name(&self.document.title()));
        let source = self.document.source().clone();
        self.ask_to_write(Question::PackToWrite(format!("{name}.json")), move |path| {
            Pack::build(&only.map_or_else(|| source.clone(), |id| source.mod_alone(&id)))?.write(path)?;
            Ok(None)
        });
    }

    pub fn ask_for_pack(&mut self) {
        self.ask(Question::PackToOpen, |editor, path| editor.depart(Departure::Open(Origin::Pack(path))));
    }

    /// `question` is for a folder or for a pack.
    pub fn ask_for_mod(&mut self, question: Question) {
        self.ask(question, |editor, path| editor.add_mod(Origin::at(&path)));
    }

    /// A mod that the project has already is brought up to date, and keeps its place.
    pub fn add_mod(&mut self, origin: Origin) {
        let read = move || Ok((origin.open()?.1, origin.name()));
        self.in_background(read, |editor, (other, name): (Source, String)| {
            let before = editor.document.source().mods();
            let held = other.id_as_mod(&name).ok().and_then(|id| before.iter().position(|(held, _)| *held == id));
            let title = other.written(&"project.name".into()).and_then(|title| title.as_str());
            let title = title.filter(|title| !title.is_empty()).unwrap_or(&name);
            let added = editor.change_mods(
                &format!("{} the mod {title}", if held.is_some() { "Update" } else { "Add" }),
                |source| {
                    held.iter().try_for_each(|&place| source.remove_mod(&before[place].0))?;
                    let id = source.add_mod(&other, &name)?;
                    source.arrange_mods(|mods| {
                        if let Some((place, now)) = held.zip(mods.iter().position(|(other, _)| *other == id)) {
                            mods[place..=now].rotate_right(1);
                        }
                    })
                },
            );
            if let Some(place) = added.and(held) {
                editor.notices.lasting(format!(
                    "{title} has taken the place of the mod `{}`. Undo brings that back.",
                    before[place].0
                ));
            }
        });
    }
}
