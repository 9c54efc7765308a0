//! Decides which file an edit is written to, and writes only what differs from what lies below.
//!
//! It goes to the earliest place where it takes effect, but never before the mod that is being edited.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde_json::{Value, json};

use super::{
    DefFile, Source,
    change::is_same,
    nesting::{Part, is_plain},
    stack::{Stack, apply, inheritance, without},
    values::write,
};
use crate::{
    DefKey, Id, Kind, did_you_mean,
    fields::{EXTENDS, PATCHES, REPLACES, Shape},
};

/// The steps to a place within a definition, and what to put there. `None` removes what is there.
pub(super) type Edit<'a> = (&'a [Arc<str>], Option<Value>);

impl Source {
    /// Whether the mod that is being edited loads after `owner`, and so has to patch what that owns.
    pub(super) fn is_out_of_reach(&self, owner: &str) -> bool {
        let order = &self.composition().order;
        self.edited_mod().is_some_and(|edited| order.rank(owner) < order.rank(edited))
    }

    /// Whether an edit of a definition is simply made in its file.
    pub(super) fn is_own_file(&self, key: &DefKey) -> bool {
        key.kind == Kind::Project
            || !(self.composition().made.contains_key(key) || self.is_out_of_reach(key.id.owner()))
    }

    /// Whether it would be, but for the definitions that are nested in it.
    pub(super) fn only_nests(&self, key: &DefKey) -> bool {
        let is_alone = |stack: &Arc<Stack>| matches!(&stack.stages[..], [only] if !only.part.is_nested());
        let stack = self.composition().made.get(key).filter(|stack| is_alone(stack));
        stack.is_some_and(|stack| stack.value().get(EXTENDS).is_none()) && !self.is_out_of_reach(key.id.owner())
    }

    /// Whether the edits leave every nested definition as it is, and where it is.
    fn spare_the_nested(&self, key: &DefKey, edits: &[Edit]) -> bool {
        let parts = self.parts_of(key);
        let places: BTreeSet<&[Arc<str>]> = parts[1..].iter().map(|part| part.steps.steps()).collect();
        edits.iter().all(|(steps, value)| {
            // An item that leaves a list renumbers the others.
            let holder = &steps[..steps.len().saturating_sub(1)];
            let is_item = matches!(key.kind.shape().descendant(holder).map(Shape::present), Ok(Shape::List(_)));
            let touched = if is_item { holder } else { steps };
            places.range::<&[_], _>(touched..).next().is_none_or(|place| !place.starts_with(touched))
                && (1..steps.len()).all(|len| !places.contains(&steps[..len]))
                && value.as_ref().is_none_or(|value| !is_composing(key, steps, value))
        })
    }

    pub(super) fn put(&mut self, key: &DefKey, steps: &[Arc<str>], value: Option<Value>) -> Result<(), String> {
        match (self.value_of(key).is_some(), steps, value) {
            (_, [], None) if key.kind == Kind::Project => Err("a project or a mod needs its project.ron".into()),
            (true, [], None) => self.take_away(key),
            (false, [], None) => Ok(()),
            (false, [], Some(value)) => self.add(key, value),
            (true, [], Some(whole)) if !self.is_own_file(key) => self.put_whole_in_stack(key, whole),
            (_, _, value) => self.put_within(key, vec![(steps, value)]),
        }
    }

    /// However many the edits are, a file is put together only once.
    pub(super) fn put_within(&mut self, key: &DefKey, edits: Vec<Edit>) -> Result<(), String> {
        if self.value_of(key).is_none() {
            return Err(self.why_missing(key.kind, &key.id));
        } else if self.is_own_file(key) {
            return self.put_in_own_file(key, edits);
        } else if self.only_nests(key) && self.spare_the_nested(key, &edits) {
            // That saves taking a large level apart and putting it together again.
            let definition = self.own_value_mut(key, false);
            return edits.into_iter().try_for_each(|(steps, value)| edit(key, definition, steps, value));
        }
        let (stack, mut by_stage) = (self.stack_to_edit(key), BTreeMap::<_, Vec<Edit>>::new());
        for edit in edits {
            // The edits of one list stay together, since the numbers of its items depend on their order.
            let field = edit.0.first().and_then(|name| key.kind.shape().field(name));
            let is_in_map = field.is_some_and(|field| matches!(field.shape, Shape::Map(..)));
            let around = &edit.0[..edit.0.len().min(1 + usize::from(is_in_map))];
            let stage = (stack.first_in_force..stack.stages.len()).find(|&stage| !stack.overrides(stage, around));
            by_stage.entry(stage).or_default().push(edit);
        }
        by_stage.values().try_for_each(|edits| self.put_in_stack(key, edits))
    }

    /// Says that there is no such definition, and why if a mod is the cause.
    pub(crate) fn why_missing(&self, kind: Kind, name: &str) -> String {
        let (composition, noun) = (self.composition(), if kind == Kind::Project { "mod" } else { kind.noun() });
        let key = DefKey::new(kind, Id::qualified(name).unwrap_or_default());
        match (composition.removed.get(&key), key.id.owner()) {
            (Some(remover), _) => format!("{noun} `{name}` was removed by mod `{remover}`"),
            (_, owner) if composition.order.rank(owner).is_none() => {
                format!("there is no {noun} `{name}`, because mod `{owner}` is not loaded")
            }
            _ => format!("there is no {noun} `{name}`{}", did_you_mean(name, self.ids(kind))),
        }
    }

    fn add(&mut self, key: &DefKey, value: Value) -> Result<(), String> {
        let composition = self.composition();
        if composition.order.rank(key.id.owner()).is_none() {
            return Err(self.why_missing(key.kind, &key.id));
        } else if self.is_taken(key) {
            return Err(format!("`{}` is already taken", key.id.local()));
        }
        if key.kind == Kind::Project || !composition.is_trivial() || !is_plain(key.kind, &value) {
            self.composed.forget();
        }
        self.defs.insert(key.clone(), DefFile::new(value));
        Ok(())
    }

    /// Whether a new definition cannot have this id. In a mod's files, a bare id must go on meaning what it does.
    pub(super) fn is_taken(&self, key: &DefKey) -> bool {
        let bare = DefKey::new(key.kind, key.id.within(""));
        [key, &bare].iter().any(|key| self.has(key) || self.defs.contains_key(key))
    }

    fn take_away(&mut self, key: &DefKey) -> Result<(), String> {
        let parts: Vec<Part> = self.stack_of(key).parts().cloned().collect();
        for part in parts.iter().rev() {
            if self.is_out_of_reach(part.file.id.owner()) {
                continue;
            } else if part.is_nested() {
                self.store_part(part, None)?;
            } else {
                self.delete_file(&part.file);
            }
        }
        let Some(edited) = self.edited_mod().filter(|_| self.value_of(key).is_some()) else { return Ok(()) };
        let list = DefKey::header_of(edited).path().join("removes");
        self.rearrange(&list, |paths| paths.push(key.path().to_string().into())).map_err(|error| error.0)
    }

    /// Deletes a file, with its tiles.
    pub(super) fn delete_file(&mut self, file: &DefKey) {
        if !self.composition().is_trivial() {
            self.composed.forget();
        }
        self.defs.remove(file);
        self.layers.retain(|layer, _| file.kind != Kind::Level || layer.level != file.id);
    }

    fn put_in_own_file(&mut self, key: &DefKey, edits: Vec<Edit>) -> Result<(), String> {
        let stays_plain = |(steps, value): &Edit| match value {
            Some(value) => !is_composing(key, steps, value),
            None => !steps.first().is_some_and(|field| matches!(&**field, EXTENDS | PATCHES | REPLACES)),
        };
        let definition = self.own_value_mut(key, edits.iter().all(stays_plain));
        edits.into_iter().try_for_each(|(steps, value)| edit(key, definition, steps, value))
    }

    /// For a definition that is [its own file](Self::is_own_file), or [only nests](Self::only_nests) others.
    pub(super) fn own_value_mut(&mut self, key: &DefKey, stays_plain: bool) -> &mut Value {
        // Composing again after each of a thousand edits to one level would take quadratic time.
        if !stays_plain || key.kind == Kind::Project || self.composition().parents.contains(key) {
            self.composed.forget();
        }
        self.defs.get_mut(key).expect("the definition has a file of its own").value_mut()
    }

    /// How a definition that exists is built up, even if it is just what its file says.
    pub(super) fn stack_of(&self, key: &DefKey) -> Arc<Stack> {
        let made = self.composition().made.get(key).cloned();
        made.unwrap_or_else(|| Stack::new(None, self.parts_of(key)).into())
    }

    /// The same, with an empty patch by the mod that is being edited if that needs one. It is not yet a file.
    pub(super) fn stack_to_edit(&self, key: &DefKey) -> Arc<Stack> {
        let stack = self.stack_of(key);
        let has_part = |owner: &&Id| stack.parts().any(|part| part.file.id.owner() == owner.as_str());
        let Some(edited) = self.edited_mod().filter(|id| !has_part(id) && self.is_out_of_reach(key.id.owner())) else {
            return stack;
        };
        let is_used = |id: &Id| {
            let file = DefKey::new(key.kind, id.clone());
            self.has(&file) || self.defs.contains_key(&file)
        };
        let file = DefKey::new(key.kind, key.id.within(edited).unused(is_used));
        let mut parts: Vec<Part> = stack.parts().cloned().collect();
        let place = parts.iter().take_while(|part| self.is_out_of_reach(part.file.id.owner())).count();
        parts.insert(place, Part::whole(&file, json!({PATCHES: key.id}).into()));
        Stack::new(stack.parent.clone(), parts).into()
    }

    fn put_whole_in_stack(&mut self, key: &DefKey, mut whole: Value) -> Result<(), String> {
        let stack = self.stack_to_edit(key);
        let last = &stack.stages[stack.stages.len() - 1];
        if stack.stages.len() == 1 {
            return self.store_part(&last.part, Some(whole));
        } else if whole.get(EXTENDS) != last.result.get(EXTENDS) {
            whole[REPLACES] = key.id.as_str().into();
            return self.store_part(&last.part, Some(whole));
        } else if let Some((_, parent)) = &stack.parent {
            whole = key.kind.shape().merged(&inheritance(parent), &whole, &key.path(), &mut Vec::new());
        }
        self.put_in_stack(key, &[(&[], Some(whole))])
    }

    fn put_in_stack(&mut self, key: &DefKey, edits: &[Edit]) -> Result<(), String> {
        let stack = self.stack_to_edit(key);
        let edited = |value: &Value| {
            let mut value = value.clone();
            edits.iter().try_for_each(|(steps, new)| edit(key, &mut value, steps, new.clone())).map(|()| value)
        };
        let wanted = edited(stack.value())?;
        if is_same(stack.value(), &wanted) {
            return Ok(());
        }
        let takes_effect_at = |index: usize| {
            let stage = &stack.stages[index];
            let is_overridden = edits.iter().any(|(steps, _)| stack.overrides(index, steps));
            if is_overridden || self.is_out_of_reach(stage.part.file.id.owner()) {
                return None;
            }
            let result = edited(&stage.result).ok()?;
            let (later, mut problems) = (stack.parts().skip(index + 1), Vec::new());
            let end = later.fold(result.clone(), |below, part| apply(&below, part, &mut problems));
            (end == wanted && problems.is_empty()).then_some((index, result))
        };
        let earlier = (stack.first_in_force..stack.stages.len() - 1).find_map(takes_effect_at);
        let (index, result) = earlier.unwrap_or((stack.stages.len() - 1, wanted));
        self.store_result(&stack, index, result)
    }

    /// Rewrites one stage's part so that it comes to `result`.
    fn store_result(&mut self, stack: &Stack, stage: usize, result: Value) -> Result<(), String> {
        let part = &stack.stages[stage].part;
        let earlier = || without(Value::clone(&part.body), &[PATCHES, REPLACES]);
        let mut body = match stack.below(stage) {
            Some(below) => part.key.kind.shape().difference(&below, &result, Some(&earlier())).unwrap_or(json!({})),
            None => result,
        };
        if let Some((verb, target)) = part.target() {
            let has_tiles = part.key.kind == Kind::Level && self.layers.keys().any(|key| key.level == part.key.id);
            if verb == PATCHES && body == json!({}) && !has_tiles {
                self.delete_file(&part.file);
                return Ok(());
            }
            body[verb] = target.into();
        }
        self.store_part(part, Some(body))
    }
}

/// Whether this value would have the definition extend, patch or nest another.
fn is_composing(key: &DefKey, steps: &[Arc<str>], value: &Value) -> bool {
    match steps.first() {
        Some(field) if matches!(&**field, EXTENDS | PATCHES | REPLACES) => true,
        Some(_) => key.kind.shape().descendant(steps).is_ok_and(|shape| shape.nests(value)),
        None => !is_plain(key.kind, value),
    }
}

fn edit(key: &DefKey, definition: &mut Value, steps: &[Arc<str>], value: Option<Value>) -> Result<(), String> {
    match steps {
        [] => *definition = value.unwrap_or_default(),
        _ => write(key.kind.shape(), definition, steps, value)?,
    }
    Ok(())
}
