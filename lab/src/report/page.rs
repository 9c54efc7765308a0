//! The report as HTML that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Report, charts};
use crate::{Ending, Outcome, Tally, text::plain};

const STYLE: &str = "
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
section { display: grid; grid-template-columns: repeat(auto-fill, minmax(21rem, 1fr)); gap: 1.5rem }
figure { margin: 0 } figcaption { font-weight: 600 }
svg { width: 100%; font-size: 11px; fill: currentColor }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .7rem; text-align: right; border-bottom: 1px solid #8884 }
.warning { padding: .5rem 1rem; border-left: 4px solid #e0a020; background: #e0a02022 }
";
/// With more points than this, only the rates and the length are drawn.
const POINTS_FOR_METRICS: usize = 2500;

impl Report {
    /// Whether an outcome is the same in every match, and so not worth a chart.
    fn is_flat(&self, outcome: &Outcome) -> bool {
        let mut estimates = self.pooled.iter().filter_map(|tally| tally.estimate(outcome));
        estimates.next().is_none_or(|first| estimates.all(|estimate| estimate.value == first.value))
    }

    fn charts(&self, outcomes: &[Outcome]) -> Markup {
        html! {
            section {
                @for outcome in outcomes {
                    @let estimates: Vec<_> = self.pooled.iter().map(|tally| tally.estimate(outcome)).collect();
                    figure {
                        figcaption { (self.outcomes.title(outcome)) @if outcome.is_rate() { ", in percent" } }
                        (charts::chart(&self.plane, &estimates, outcome.is_rate()))
                    }
                }
            }
        }
    }

    pub fn to_html(&self) -> String {
        let is_main = |outcome: &Outcome| outcome.is_rate() || *outcome == Outcome::Mean(1);
        let (main, mut metrics): (Vec<_>, Vec<_>) = self.outcomes.all().partition(is_main);
        let is_drawn = |outcome: &Outcome| {
            !self.is_flat(outcome) || (matches!(outcome, Outcome::WinRate(_)) && !self.plane.axes.is_empty())
        };
        let drawn: Vec<_> = main.iter().filter(|outcome| is_drawn(outcome)).cloned().collect();
        metrics.retain(|outcome| self.pooled.len() <= POINTS_FOR_METRICS && is_drawn(outcome));
        let paths: Vec<_> = self.grid.axes.iter().map(|axis| axis.path.to_string()).collect();
        let title =
            if paths.is_empty() { "Sweep over seeds".to_owned() } else { format!("Sweep of {}", paths.join(" and ")) };
        let total = |count: &dyn Fn(&Tally) -> u64| self.tallies.iter().map(count).sum::<u64>();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    title { (title) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    h1 { (title) }
                    p {
                        (total(&Tally::matches)) " matches at " (self.tallies.len()) " points, of which "
                        (total(&|tally| tally.count(&Ending::Unfinished))) " were unfinished. Win rates, draws and lengths "
                        "are of the matches that ended. Bands and brackets are 95% confidence intervals."
                        @if paths.len() > 2 { " The charts pool the values of all paths but the first two." }
                    }
                    @if self.missing() > 0 {
                        p.warning { "At least " (self.missing()) " matches are missing. Is a shard left out, or still running?" }
                    }
                    (self.charts(&drawn))
                    h2 { "Points" }
                    table {
                        tr {
                            @for path in &paths { th { (path) } }
                            th { "Matches" }
                            @for outcome in &main { th { (self.outcomes.title(outcome)) @if outcome.is_rate() { ", %" } } }
                        }
                        @for (point, tally) in self.tallies.iter().enumerate() {
                            tr {
                                @for (_, value) in self.grid.settings(point) { td { (plain(&value)) } }
                                td { (tally.matches()) }
                                @for outcome in &main {
                                    td { (tally.estimate(outcome).map_or("–".to_owned(), |estimate| estimate.to_string())) }
                                }
                            }
                        }
                    }
                    @if !metrics.is_empty() {
                        h2 { "Metrics that vary" }
                        (self.charts(&metrics))
                    }
                }
            }
        };
        page.into_string() + "\n"
    }
}
