//! Compiled things, by dense key and by id.

use std::{marker::PhantomData, ops::Index, sync::Arc};

use indexmap::IndexSet;
use sandtable_content::{Id, did_you_mean};

use crate::keys::Key;

/// The key of each id. Recompiling only appends, so keys in a running world keep their meaning.
#[derive(Clone, Debug)]
pub(super) struct Names<K> {
    ids: Arc<IndexSet<Id>>,
    key: PhantomData<K>,
}

impl<K: Key> Names<K> {
    pub fn new<'a, T>(ids: impl Iterator<Item = &'a Id>, earlier: Option<&Catalog<K, T>>) -> Self {
        let mut all = earlier.map(|catalog| (*catalog.names.ids).clone()).unwrap_or_default();
        all.extend(ids.cloned());
        Self { ids: Arc::new(all), key: PhantomData }
    }

    pub fn key(&self, id: &Id) -> K {
        K::new(self.ids.get_index_of(id).expect("only a project without dangling references is compiled"))
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// `items` must be in the order of the keys.
    pub fn with<T>(self, items: Vec<T>) -> Catalog<K, T> {
        Catalog { names: self, items }
    }

    /// Compiles each id. One whose definition is gone keeps its earlier rule, for the units that are left.
    pub fn compile<T: Clone>(
        &self,
        earlier: Option<&Catalog<K, T>>,
        compile: impl Fn(&Id) -> Option<T>,
    ) -> Catalog<K, T> {
        let item = |(index, id)| compile(id).or_else(|| earlier?.items.get::<usize>(index).cloned());
        let items = self.ids.iter().enumerate().map(item).collect::<Option<_>>();
        Catalog { names: self.clone(), items: items.expect("every id comes from the project or the earlier rules") }
    }
}

#[derive(Clone, Debug)]
pub struct Catalog<K, T> {
    names: Names<K>,
    items: Vec<T>,
}

impl<K: Key, T> Catalog<K, T> {
    pub fn id(&self, key: K) -> &Id {
        &self.names.ids[key.index()]
    }

    pub fn key(&self, id: &str) -> Option<K> {
        self.names.ids.get_index_of(id).map(K::new)
    }

    /// Like [`Self::key`], with a message for a name that someone typed. `noun` is what it should name.
    pub fn find(&self, noun: &str, id: &str) -> Result<K, String> {
        self.key(id).ok_or_else(|| format!("there is no {noun} `{id}`{}", did_you_mean(id, self.names.ids.iter())))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (K, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (K::new(index), item))
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = K> + use<K, T> {
        (0..self.items.len()).map(K::new)
    }
}

impl<K: Key, T> Index<K> for Catalog<K, T> {
    type Output = T;
    fn index(&self, key: K) -> &T {
        &self.items[key.index()]
    }
}
