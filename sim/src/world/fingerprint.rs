//! Hashes a value's serialised form as it is written, since a crowd's would take a fifth as much memory again.

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3Default;

/// The hasher is slow with the few bytes of one field, so they are gathered first.
const BLOCK: usize = 4096;

pub(super) fn fingerprint(value: &impl Serialize) -> u64 {
    let sink = Sink { hasher: Xxh3Default::new(), block: Vec::with_capacity(2 * BLOCK) };
    postcard::serialize_with_flavor(value, sink).expect("the state is plain data")
}

struct Sink {
    hasher: Xxh3Default,
    block: Vec<u8>,
}

impl Flavor for Sink {
    type Output = u64;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.block.extend_from_slice(bytes);
        if self.block.len() >= BLOCK {
            self.hasher.update(&self.block);
            self.block.clear();
        }
        Ok(())
    }

    fn finalize(mut self) -> postcard::Result<u64> {
        self.hasher.update(&self.block);
        Ok(self.hasher.digest())
    }
}
