//! The difference between two views, from which the later can be rebuilt exactly.

use sandtable_content::{Id, defs::NodeId};
use serde::{Deserialize, Serialize};

use super::{ArmyId, SeenArmy, SeenNode, SeenUnit, View};
use crate::{Ticks, UnitId};

/// What has changed in one list of a view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes<T, K> {
    /// Items that are new, or take the place of one with the same id.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub put: Vec<T>,
    /// The ids of those that are gone or out of sight.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<K>,
}

impl<T, K> Default for Changes<T, K> {
    fn default() -> Self {
        Self { put: Vec::new(), gone: Vec::new() }
    }
}

impl<T: Clone + PartialEq, K: Clone + Ord> Changes<T, K> {
    /// Both lists are in the order of `key`.
    fn between(old: &[T], new: &[T], key: fn(&T) -> K) -> Self {
        let (mut changes, mut old) = (Self::default(), old.iter().peekable());
        for item in new {
            changes.gone.extend(std::iter::from_fn(|| old.next_if(|old| key(old) < key(item))).map(key));
            if old.next_if(|old| key(old) == key(item)) != Some(item) {
                changes.put.push(item.clone());
            }
        }
        changes.gone.extend(old.map(key));
        changes
    }

    fn apply(&self, list: &mut Vec<T>, key: fn(&T) -> K) {
        list.retain(|item| self.gone.binary_search(&key(item)).is_err());
        let known = list.len();
        for item in &self.put {
            match list[..known].binary_search_by_key(&key(item), key) {
                Ok(index) => list[index] = item.clone(),
                Err(_) => list.push(item.clone()),
            }
        }
        list.sort_by_key(key);
    }

    fn is_empty(&self) -> bool {
        self.put.is_empty() && self.gone.is_empty()
    }
}

macro_rules! batch {
    ($($list:ident: $item:ty, $key:ty = $key_of:expr;)*) => {
        /// One tick's updates to a [`View`], list by list. The first batch of a match is taken from an empty view.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Batch {
            pub tick: Ticks,
            $(#[serde(skip_serializing_if = "Changes::is_empty")] pub $list: Changes<$item, $key>,)*
        }

        impl View {
            pub fn updates_to(&self, later: &Self) -> Batch {
                Batch { tick: later.tick, $($list: Changes::between(&self.$list, &later.$list, $key_of),)* }
            }

            pub fn apply(&mut self, batch: &Batch) {
                self.tick = batch.tick;
                $(batch.$list.apply(&mut self.$list, $key_of);)*
            }
        }
    };
}

batch! {
    nodes: SeenNode, NodeId = |node| node.id;
    roads: [NodeId; 2], [NodeId; 2] = Clone::clone;
    armies: SeenArmy, ArmyId = |army| army.id;
    capitals: (NodeId, Id), NodeId = |capital| capital.0;
    eliminated: Id, Id = Clone::clone;
    units: SeenUnit, UnitId = |unit| unit.id;
}
