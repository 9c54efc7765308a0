//! Sizes past which input is refused. `docs/limits.md` states them for users.

/// Cells along either side of a level.
pub const MAP_SIDE: u32 = 8192;
/// Cells on all the generated layers of one project.
pub const GENERATED_CELLS: u64 = (MAP_SIDE as u64).pow(2);
/// Bytes in one definition, tile, script or image file.
pub const FILE_BYTES: u64 = 64 << 20;
/// Bytes in a map that is being imported.
pub const IMPORT_BYTES: u64 = 1 << 30;
/// Pixels along either side of an image.
pub const IMAGE_SIDE: u32 = 8192;
/// Different tiles on one layer.
pub const TILES_PER_LAYER: usize = 65_535;
/// Teams in one level.
pub const TEAMS: usize = 64;
/// Nodes in one graph, and the highest number that a node can have.
pub const NODES: u32 = 1_000_000;
/// Different tags on the units of one project.
pub const UNIT_TAGS: usize = 127;
/// Characters in an id.
pub const ID_LENGTH: usize = 64;
/// Steps in the path of a value, which bounds how deeply effects nest.
pub const NESTING: usize = 64;
/// Waves that come at one number: a wave, its children, and theirs.
pub const WAVE_FAMILY: usize = 100;
/// Cells on all the layers of one import, empty ones too.
pub const IMPORT_CELLS: u64 = 8 * (MAP_SIDE as u64).pow(2);
/// Mods in one project.
pub const MODS: usize = 256;
/// Values that all of a project's definitions inherit, counted once for each heir.
pub const INHERITED_VALUES: usize = 5_000_000;
/// Bytes in a sound file.
pub const SOUND_BYTES: u64 = 16 << 20;
/// Seconds in a sound.
pub const SOUND_SECONDS: u64 = 60;
/// Frames in one second of a sound.
pub const SOUND_RATE: u32 = 192_000;
/// Bytes in a pack.
pub const PACK_BYTES: u64 = 256 << 20;
/// Bytes in a replay, which holds what a pack does and a match's commands.
pub const REPLAY_BYTES: u64 = 2 * PACK_BYTES;
/// Elements of an SVG within each other.
pub const DRAWING_NESTING: usize = 128;
/// Definitions in one project, with its mods.
pub const DEFINITIONS: usize = 100_000;

pub(crate) fn require_few_definitions(count: usize) -> Result<(), String> {
    if count <= DEFINITIONS {
        Ok(())
    } else {
        Err(format!("a project has at most {DEFINITIONS} definitions, and this has {count}"))
    }
}
