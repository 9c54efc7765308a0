//! The names by which things refer to each other.

use std::{borrow::Borrow, fmt, ops::Deref, sync::Arc};

use heck::ToSnakeCase;
use serde::{Deserialize, Serialize};

use crate::limits;

/// In a mod's files, `base:ID` names the project's thing even if the mod has one of that id.
pub(crate) const BASE: &str = "base";

/// The mod that a name begins with, or nothing, and the rest of it.
pub(crate) fn split_owner(name: &str) -> (&str, &str) {
    name.split_once(':').unwrap_or(("", name))
}

/// The name of a definition, team, layer or placed thing: `[a-z0-9_]+`. A mod's definition has `MOD:` before that.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id(Arc<str>);

impl Id {
    /// Checks that `text` can be an id, and so a file name on every system.
    pub fn new(text: &str) -> Result<Self, String> {
        Self::check(text).map(|()| Self(text.into()))
    }

    /// The same for the id of a definition, which may be a mod's.
    pub fn qualified(text: &str) -> Result<Self, String> {
        Self::of_step(&text.into())
    }

    /// The same, sharing the text with a path.
    pub(crate) fn of_step(step: &Arc<str>) -> Result<Self, String> {
        step.splitn(2, ':').try_for_each(Self::check).map(|()| Self(step.clone()))
    }

    pub(crate) fn as_step(&self) -> Arc<str> {
        self.0.clone()
    }

    /// The same for the id of a mod.
    pub(crate) fn of_mod(text: &str) -> Result<Self, String> {
        if text == BASE {
            Err(format!("a mod cannot have the id `{BASE}`, which names the project"))
        } else {
            Self::new(text)
        }
    }

    pub(crate) fn check(text: &str) -> Result<(), String> {
        let allowed = |c: u8| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'_';
        if text.is_empty() || !text.bytes().all(allowed) {
            let example = Self::from_name(text);
            Err(format!("`{text}` cannot be an id: use only a-z, 0-9 and _, as in `{example}`"))
        } else if text.len() > limits::ID_LENGTH {
            Err(format!("an id has at most {} characters", limits::ID_LENGTH))
        } else if is_reserved_on_windows(text) {
            Err(format!("`{text}` cannot be an id, because Windows reserves that file name"))
        } else {
            Ok(())
        }
    }

    /// The mod that it belongs to. Empty for the project's own.
    pub fn owner(&self) -> &str {
        split_owner(self).0
    }

    /// Without the mod.
    pub fn local(&self) -> &str {
        split_owner(self).1
    }

    /// The same name in another mod, or with an empty `owner` in the project.
    pub fn within(&self, owner: &str) -> Self {
        Self(if owner.is_empty() { self.local().into() } else { format!("{owner}:{}", self.local()).into() })
    }

    /// For a definition that is nested in the file `stem`.
    pub(crate) fn generated(stem: &str, hash: u64) -> Self {
        Self(format!("{}__{:06x}", &stem[..stem.len().min(limits::ID_LENGTH - 8)], hash & 0xff_ffff).into())
    }

    pub(crate) fn generated_from(&self) -> Option<&str> {
        let (stem, hash) = self.local().rsplit_once("__")?;
        (hash.len() == 6 && hash.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(stem)
    }

    /// The id closest to a display name or a file name.
    pub fn from_name(name: &str) -> Self {
        let mut text = deunicode::deunicode(name).to_snake_case();
        // Leaves room for the number that `unused` may add.
        text.truncate(limits::ID_LENGTH - 8);
        if text.is_empty() {
            text.push_str("unnamed");
        } else if is_reserved_on_windows(&text) {
            text.push('_');
        }
        Self(text.into())
    }

    /// An id for a placed thing. It is random so that two git branches will not both pick it.
    pub fn random() -> Self {
        Self((0..8).map(|_| fastrand::digit(36)).collect::<String>().into())
    }

    /// This id if it is free, else the first free one of `id_2`, `id_3` and so on.
    pub fn unused(&self, taken: impl Fn(&Id) -> bool) -> Self {
        let stem = match self.local().rsplit_once('_') {
            Some((stem, number)) if number.parse::<u16>().is_ok() => stem,
            _ => self.local(),
        };
        let stem = &stem[..stem.len().min(limits::ID_LENGTH - 8)];
        let mut candidate = self.clone();
        let mut number = 1;
        while taken(&candidate) {
            number += 1;
            candidate = Self(format!("{stem}_{number}").into()).within(self.owner());
        }
        candidate
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// How to show the thing with this id: by `name`, or by its id in words if it has none.
    pub fn title(&self, name: &str) -> String {
        if name.is_empty() {
            crate::fields::in_words(self.generated_from().unwrap_or(self.local()))
        } else {
            name.to_owned()
        }
    }
}

pub(crate) fn is_reserved_on_windows(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

impl Deref for Id {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Id {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
