//! A study's results as a table.

use anyhow::Result;

use crate::{Estimate, Study, methods::Design, sheet::to_text, text::guarded};

fn cells(estimate: Option<Estimate>) -> [String; 3] {
    let numbers = estimate.map_or([f64::NAN; 3], |it| [it.value, it.low, it.high]);
    numbers.map(|number| if number.is_finite() { crate::text::rounded(number, 6).to_string() } else { String::new() })
}

impl Study {
    /// A row for each finding, or for each pair of a duel.
    pub fn to_csv(&self) -> Result<String> {
        let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let Design::Duel(duel) = &self.design else {
            let row = |finding: crate::Finding| {
                let counts =
                    [finding.estimate.map_or(0, |it| it.count), finding.unfinished].map(|count| count.to_string());
                [guarded(&finding.label)].into_iter().chain(cells(finding.estimate)).chain(counts).collect()
            };
            let header = names(&["label", &self.outcomes.name(&self.outcome), "low", "high", "matches", "unfinished"]);
            return to_text([header].into_iter().chain(self.findings(&self.outcome).into_iter().map(row)), b',');
        };
        let count = duel.contestants.len();
        let row = |(own, other): (usize, usize)| {
            let bout = duel.bout(self.tallies(), own, other)?;
            let ids = [own, other].map(|index| duel.contestants[index].key.id.to_string());
            let counts =
                bout.copies.map(u64::from).into_iter().chain([bout.wins, bout.losses, bout.draws, bout.unfinished]);
            Some(ids.into_iter().chain(counts.map(|count| count.to_string())).chain(cells(bout.win_rate())).collect())
        };
        let header = names(&[
            "id",
            "against",
            "count",
            "against_count",
            "wins",
            "losses",
            "draws",
            "unfinished",
            "win_rate",
            "low",
            "high",
        ]);
        let pairs = (0..count).flat_map(|own| (0..count).map(move |other| (own, other)));
        to_text([header].into_iter().chain(pairs.filter_map(row)), b',')
    }
}
