//! What is left when the simulation panics.

use std::{
    any::Any,
    fs, io,
    path::{Path, PathBuf},
};

use sandtable_content::Id;
use sandtable_sim::history::Timeline;

/// What a panic said.
pub(crate) fn cause(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("an unknown cause")
}

/// Writes a replay into the user's own folder, and gives what to tell them.
pub(super) fn report(panic: &(dyn Any + Send), timeline: &Timeline, home: Option<&Path>) -> String {
    let write = || -> io::Result<PathBuf> {
        let folder = home.ok_or(io::Error::other("this user has no folder for it"))?.join("faults");
        let file = folder.join(format!("{}.replay", Id::random()));
        fs::create_dir_all(folder)?;
        fs::write(&file, crate::origin::replay_text(&timeline.replay_into_next_tick())?).map(|()| file)
    };
    let replay = match write() {
        Ok(file) => format!("Please report it with the replay {}.", file.display()),
        Err(error) => format!("No replay could be written: {error}."),
    };
    format!("The playtest stopped on a fault in Sandtable: {}. Your project is untouched. {replay}", cause(panic))
}
