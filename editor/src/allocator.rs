//! The program's memory allocator.
//!
//! An edit of a large level copies many small values, which another thread frees. With the system's allocator a frame
//! waits for that.

use mimalloc::{MiMalloc, sys::mi_option_arena_max_object_size};

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

const LARGEST_REUSED_KIB: u16 = 32 << 10;

/// Has large blocks come straight from the system. A reused one must be zeroed whole, and a route field touches little of its own.
pub fn configure() {
    mimalloc::option_set(mi_option_arena_max_object_size, LARGEST_REUSED_KIB.into());
}
