//! What one change at a time does to an outcome: having a card, or a higher number.

use anyhow::{Context, Result, anyhow, ensure};
use sandtable_content::{
    DefKey, FieldPath, Id, Kind, Project,
    defs::{CardId, DeckTrial, Sensitivity},
    did_you_mean,
    fields::Shape,
};
use serde_json::json;

use super::{Design, require_few_enough, round_value};
use crate::{
    Finding,
    batch::Batch,
    bench::{Bench, Variant},
    leaves::{self, Leaf},
};

#[derive(Debug)]
struct Change {
    label: String,
    subject: FieldPath,
    variant: usize,
    /// The variant lacks what the baseline has, and it is the having that is asked about.
    is_removal: bool,
}

#[derive(Debug)]
pub struct Effects {
    /// Whose deck it is, if it is about one.
    pub team: Option<Id>,
    changes: Vec<Change>,
}

impl Effects {
    /// Cards from the best, and fields from the one that matters most.
    pub(super) fn findings(&self, batch: &Batch) -> Vec<Finding> {
        let finding = |change: &Change| {
            let estimate = batch.difference(change.variant).map(|it| if change.is_removal { it.negated() } else { it });
            Finding::new(change.label.clone(), estimate, change.variant, &batch.tallies[change.variant])
        };
        let rank = |finding: &Finding| {
            finding.estimate.map_or(f64::MIN, |it| if self.team.is_some() { it.value } else { it.value.abs() })
        };
        let mut findings: Vec<_> = self.changes.iter().map(finding).collect();
        findings.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        findings
    }

    /// The card or the field that a finding is about.
    pub fn subject(&self, finding: &Finding) -> &FieldPath {
        &self.changes[self.changes.partition_point(|change| change.variant < finding.variant)].subject
    }
}

pub(super) fn of_cards(trial: &DeckTrial, bench: &Bench) -> Result<(Design, Vec<Variant>)> {
    let project = bench.resolved.project();
    let level = &project.levels[&bench.level];
    let (id, team) = match trial.team.trim() {
        "" => level.home_team().and_then(|id| level.teams.get_key_value(id)).context("the level has no team")?,
        name => (level.teams.get_key_value(name))
            .ok_or_else(|| anyhow!("there is no team `{name}`{}", did_you_mean(name, level.teams.keys())))?,
    };
    ensure!(team.bot.is_some(), "team `{id}` has no bot to play its cards; give it one");
    let deck = FieldPath::of_level(&bench.level).join("teams").join(id).join("deck");
    let (mut changes, mut variants) = (Vec::new(), vec![Variant::default()]);
    for (card, definition) in &project.cards {
        let card = CardId(card.clone());
        let is_removal = team.deck.contains(&card);
        let can_be_paid = definition.resource.as_ref().is_none_or(|resource| team.resources.contains(resource));
        if is_removal || (trial.tries_other_cards && can_be_paid) {
            let others = team.deck.iter().filter(|other| **other != card);
            let cards: Vec<_> = others.chain((!is_removal).then_some(&card)).collect();
            let key = DefKey::new(Kind::Card, card.0.clone());
            let label = project.title(&key) + if is_removal { " (in the deck)" } else { "" };
            changes.push(Change { label, subject: key.path(), variant: variants.len(), is_removal });
            variants.push(Variant { baseline: Some(0), ..Variant::with(vec![(deck.clone(), json!(cards))]) });
        }
    }
    ensure!(!changes.is_empty(), "team `{id}` has no cards to try");
    require_few_enough(variants.len())?;
    Ok((Design::Effects(Effects { team: Some(id.clone()), changes }), variants))
}

/// A number that is named by itself is always taken. Of the rest, those that a designer has set.
fn is_of_interest(leaf: &Leaf) -> bool {
    let is_tick_rate = leaf.path.steps().get(2).is_some_and(|step| &**step == "tick_rate");
    (!leaf.is_default || matches!(leaf.path.last(), "health" | "cost")) && !leaf.is_layout && !is_tick_rate
}

fn matching(project: &Project, pattern: &FieldPath) -> Result<Vec<Leaf>> {
    let fits = |path: &FieldPath| pattern.steps().iter().zip(path.steps()).all(|(a, b)| &**a == "*" || a == b);
    let keys =
        Kind::DEFINITIONS.iter().flat_map(|&kind| project.ids(kind).into_iter().map(move |id| DefKey::new(kind, id)));
    let mut found: Vec<_> = keys.filter(|key| fits(&key.path())).flat_map(|key| leaves::of(project, &key)).collect();
    found.retain(|leaf| {
        let depth = leaf.path.steps().len().cmp(&pattern.steps().len());
        fits(&leaf.path) && leaf.value.is_number() && (depth.is_eq() || (depth.is_gt() && is_of_interest(leaf)))
    });
    if found.is_empty() {
        let example = found_instead(project, pattern);
        anyhow::bail!("{}", example.unwrap_or_else(|| format!("{pattern}: there is no number there")));
    }
    Ok(found)
}

/// Why a pattern leads nowhere, with a near name if there is one.
fn found_instead(project: &Project, pattern: &FieldPath) -> Option<String> {
    let without_stars = pattern.to_string().replace('*', "0");
    let misnamed = FieldPath::from(without_stars).shape().err().map(|why| format!("{pattern}: {why}"));
    misnamed.or_else(|| {
        project.get(&pattern.prefix(pattern.steps().iter().take_while(|step| &***step != "*").count())).err()
    })
}

pub(super) fn of_fields(test: &Sensitivity, bench: &Bench) -> Result<(Design, Vec<Variant>)> {
    let project = bench.resolved.project();
    let mut fields = indexmap::IndexMap::new();
    for pattern in &test.paths {
        ensure!(!pattern.trim().is_empty(), "choose a field to change");
        fields.extend(matching(project, &pattern.trim().into())?.into_iter().map(|leaf| (leaf.path.clone(), leaf)));
    }
    if test.paths.is_empty() {
        let used = leaves::used_by(project, &bench.level).into_iter().filter(is_of_interest);
        fields.extend(used.map(|leaf| (leaf.path.clone(), leaf)));
    }
    require_few_enough(fields.len() * 2)?;
    let (mut changes, mut variants) = (Vec::new(), Vec::new());
    for Leaf { path, shape, value, .. } in fields.into_values() {
        let (Shape::Number(number), Some(value)) = (shape.present(), value.as_f64()) else { continue };
        let step = (value.abs() * test.step.0).max(if number.integer { 1.0 } else { 0.0 });
        let [low, high] =
            [-step, step].map(|step| round_value(number, (value + step).clamp(number.min, number.max), 6));
        let label = format!("{path}: {low} to {high}");
        let [low, high] = [low, high].map(|value| vec![(path.clone(), value)]);
        // Such as a count that a check ties to another field.
        if low != high && bench.with(&low).is_ok() && bench.with(&high).is_ok() {
            changes.push(Change { label, subject: path, variant: variants.len() + 1, is_removal: false });
            variants.extend([Variant::with(low), Variant { baseline: Some(variants.len()), ..Variant::with(high) }]);
        }
    }
    ensure!(!changes.is_empty(), "none of those numbers can be moved by a share of itself");
    Ok((Design::Effects(Effects { team: None, changes }), variants))
}
