//! All that a generated graph depends on, and whether it can be met.

use glam::{DVec2, UVec2};

use super::{Network, capitals, scatter::Scatter};
use crate::{
    defs::{GraphGenerator, Level, NodeId, Symmetry},
    limits,
};

/// Places are whole hundredths of a map unit from the level's middle, which keeps symmetry exact and files short.
pub(super) const STEPS: f64 = 100.0;
/// Nodes keep this far from the level's edge, in steps.
const MARGIN: f64 = 60.0;
/// Nodes that the scatter fits in a square whose side is their gap: about, and for sure.
const USUAL_DENSITY: f64 = 0.72;
const SURE_DENSITY: f64 = 0.6;
/// The longest road, against the gap between nodes: where there is the choice, and at the least.
const USUAL_STRETCH: f64 = 1.55;
const LEAST_STRETCH: f64 = 1.2;

/// The field of the generator that cannot be met, and why.
pub(super) struct Unmet(pub &'static str, pub String);

/// Equal recipes give equal graphs.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Recipe {
    settings: GraphGenerator,
    /// From the level's corner to its middle, in steps.
    middle: DVec2,
    teams: usize,
    size_that_fits: Option<[u32; 2]>,
}

/// A size of the level's present shape that gives its generated nodes room, if a level can be so large.
pub fn size_for(level: &Level) -> Option<[u32; 2]> {
    let settings = level.graph.generated.as_ref()?;
    let gap = (settings.longest_road.0 / USUAL_STRETCH).max(settings.spacing.0 * 1.15);
    let area = f64::from(settings.nodes.0) * gap * gap / USUAL_DENSITY;
    let shape = UVec2::from(level.cells()).as_dvec2();
    let sides = shape * (area / shape.element_product()).sqrt() + 2.0 * MARGIN / STEPS;
    let cells = (sides * level.graph.scale.0).ceil().as_uvec2();
    (cells.max_element() <= limits::MAP_SIDE).then_some(cells.into())
}

impl Recipe {
    pub fn new(level: &Level, settings: &GraphGenerator) -> Self {
        Self {
            settings: GraphGenerator { capital: None, ..settings.clone() },
            middle: (UVec2::from(level.cells()).as_dvec2() / level.graph.scale.0 * STEPS / 2.0).floor(),
            teams: level.contenders().count(),
            size_that_fits: size_for(level),
        }
    }

    /// The graph, and a node for each team.
    pub fn generate(&self) -> Result<(Network, Vec<usize>), Unmet> {
        let (settings, count) = (&self.settings, self.settings.nodes.0 as usize);
        let (spacing, longest) = (settings.spacing.0 * STEPS, settings.longest_road.0 * STEPS);
        if longest < spacing * LEAST_STRETCH {
            let least = (spacing * LEAST_STRETCH).ceil() / STEPS;
            let message = format!("nodes that are {} apart need roads of at least {least}", settings.spacing.0);
            return Err(Unmet("longest_road", message));
        }
        if settings.symmetry != Symmetry::None && self.teams % 2 == 1 && self.teams > 1 {
            return Err(Unmet("symmetry", format!("{} teams cannot share a symmetric graph evenly", self.teams)));
        }
        let too_few = || Unmet("nodes", format!("{count} nodes are too few to give {} teams a capital", self.teams));
        if count < self.teams {
            return Err(too_few());
        }
        let scatter = self.scatter(count, spacing, longest)?;
        let places = scatter.points.iter().map(|&at| (at + self.middle) / STEPS).collect();
        let roads = scatter.roads(settings.road_density.0);
        let network = Network::new((1..=count as u32).map(NodeId).collect(), places, roads);
        let capitals =
            capitals::choose(&network, &scatter.points, settings.symmetry, self.teams).ok_or_else(too_few)?;
        Ok((network, capitals))
    }

    /// Begins with the widest gap at which the nodes might fit, and narrows it until they do.
    fn scatter(&self, count: usize, spacing: f64, longest: f64) -> Result<Scatter, Unmet> {
        let room = (self.middle - MARGIN).max(DVec2::ZERO);
        let area = (room * 2.0 + spacing).element_product();
        let capacity = (area * SURE_DENSITY / (spacing * spacing)) as usize;
        let crowded = |fit: usize| {
            let larger = self
                .size_that_fits
                .map_or("lower the scale".to_owned(), |[width, height]| format!("make the level {width} by {height}"));
            let apart = self.settings.spacing.0;
            Unmet("nodes", format!("at {apart} apart, the level has room for about {fit}; ask for fewer, or {larger}"))
        };
        if count > capacity {
            return Err(crowded(capacity));
        }
        let mut gap = ((area * USUAL_DENSITY / count as f64).sqrt() * 1.05).min(longest / USUAL_STRETCH).max(spacing);
        loop {
            // A few nodes in a large level keep to a patch of the level's shape.
            let share = (count as f64 * gap * gap / SURE_DENSITY / area).sqrt();
            let patch = if gap > spacing { (room * share).max(DVec2::splat(gap * 2.0)).min(room) } else { room };
            let scatter = Scatter::grow(&self.settings, patch, gap, longest);
            match scatter.points.len() {
                fit if fit == count => return Ok(scatter),
                fit if gap <= spacing => return Err(crowded(fit)),
                fit => gap = (gap * (fit as f64 / count as f64).sqrt().clamp(0.8, 0.985)).max(spacing),
            }
        }
    }
}
