//! A study's results, printed.

use std::io::{Write, stdout};

use anyhow::Result;
use sandtable_lab::{Finding, Study, methods::Design};
use serde_json::json;

pub(super) fn print(study: &Study, as_json: bool) -> Result<()> {
    let (findings, mut out) = (study.findings(&study.outcome), stdout().lock());
    let answer = if let Design::Tune(search) = &study.design { search.answer() } else { None };
    if let Design::Duel(duel) = &study.design
        && !duel.left_out.is_empty()
    {
        eprintln!("warning: left out, as they have no cost: {}", duel.left_out.join(", "));
    }
    if as_json {
        let entry = |Finding { label, estimate, unfinished, .. }: &Finding| {
            let [value, low, high] = estimate.map_or([f64::NAN; 3], |it| [it.value, it.low, it.high]);
            let matches = estimate.map_or(0, |estimate| estimate.count);
            json!({"label": label, "value": value, "low": low, "high": high, "matches": matches, "unfinished": unfinished})
        };
        let findings: Vec<_> = findings.iter().map(entry).collect();
        let mut report = json!({"outcome": study.outcomes.name(&study.outcome), "findings": findings});
        if let Some(answer) = answer {
            let settings = answer.settings().into_iter().flatten();
            report["answer"] = answer.name().into();
            report["settings"] = settings.map(|(path, value)| (path.to_string(), value.clone())).collect();
        }
        return Ok(writeln!(out, "{report}")?);
    }
    let unit = if study.outcome.is_rate() { ", in percent" } else { "" };
    writeln!(out, "{}{unit}, with 95% intervals", study.heading(&study.outcome))?;
    if let Some(answer) = answer {
        return Ok(writeln!(out, "{}", answer.in_words())?);
    }
    let width = findings.iter().map(|finding| finding.label.chars().count()).max().unwrap_or(0);
    findings.iter().try_for_each(|finding| Ok(writeln!(out, "  {:width$}  {}", finding.label, finding.in_words())?))
}
