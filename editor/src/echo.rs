//! Repeats an edit of placed things on the rest of the selection, and on their twins under symmetry.

use sandtable_content::{EditError, FieldPath, Source, layout::Symmetry, tiles::Motion};

use crate::editor::Editor;

/// What else the edits that are being made apply to.
#[derive(Clone, Default)]
pub(crate) struct Echo {
    symmetry: Symmetry,
    /// What is done to the first of these is done to the others.
    pub alike: Vec<FieldPath>,
}

impl Editor {
    /// What takes a place of the open level to each of its images.
    pub fn images(&self) -> Vec<Motion> {
        self.tools.symmetry.images(self.level().unwrap_or_default().cells())
    }

    /// Edits that `work` makes keep the level's things symmetric, and repeat on `alike` what they do to the first of those.
    pub fn echoing<T>(&mut self, alike: &[FieldPath], work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.echo, Echo { symmetry: self.tools.symmetry, alike: alike.to_vec() });
        let result = work(self);
        self.echo = outer;
        result
    }

    /// Takes the project as a step found it and as it has left it, and adds the echoes.
    pub(crate) fn echoes(&self) -> impl FnOnce(&Source, &mut Source) -> Result<(), EditError> + use<> {
        let (Echo { symmetry, alike }, id, level) = (self.echo.clone(), self.level.clone(), self.level());
        move |before, after| {
            if let [first, others @ ..] = &alike[..]
                && let Some((old, new)) = before.unfolded(first).zip(after.unfolded(first))
            {
                let repeat = |source: &mut Source| {
                    // One that lacks the part that was changed, such as a patrol, stays as it is.
                    others.iter().for_each(|other| _ = source.repeat_change(other, &old, &new));
                    Ok(())
                };
                if old["unit"] == new["unit"] { after.in_one_go(first, repeat) } else { repeat(after) }?;
            }
            level.map_or(Ok(()), |level| symmetry.follow(&id, &level, before, after))
        }
    }
}
