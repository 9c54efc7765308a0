use super::ModId;
use crate::Id;

/// The version of the file formats that this program reads and writes.
pub const FORMAT: u32 = 1;

record! {
    /// The project as a whole, or one mod.
    pub struct Header {
        /// The version of the file formats.
        #[default(FORMAT)]
        #[schemars(range(min = 1, max = FORMAT), extend("x-hidden" = true))]
        pub format: u32,
        /// What mods that depend on it call it. When it is loaded as a mod, the ids of its things begin with this.
        #[schemars(extend("x-starter" = "my_game"))]
        pub id: Option<Id>,
        /// Shown in the window's title, or in the list of mods.
        pub name: String,
        /// Any text, as in 1.2.
        pub version: String,
        /// Who made it.
        pub author: String,
        /// What it is about.
        #[schemars(extend("format" = "prose"))]
        pub description: String,
        /// The game that a mod is for, and the mods that must load before it.
        pub dependencies: Vec<ModId>,
        /// The paths of the definitions that a mod takes away, as in `cards.mortar`.
        #[schemars(extend("x-hidden" = true))]
        pub removes: Vec<String>,
        /// The project's mods, in load order.
        #[schemars(extend("x-hidden" = true))]
        pub mods: Vec<ListedMod>,
        /// The paths of the fields in the Tuning panel.
        #[schemars(extend("x-hidden" = true))]
        pub pinned: Vec<String>,
    }
}

record! {
    /// One mod's place in the load order.
    pub struct ListedMod {
        /// The name of its folder in `mods`.
        pub id: Id,
        /// Whether it is loaded.
        #[default(true)]
        pub enabled: bool,
    }
}
