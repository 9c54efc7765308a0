//! The crates, through their APIs. `tests/bench` runs this.

mod api;
mod content;
mod crowd;
mod graphs;
mod history;
mod lab;
mod logic;
mod packed_crowd;
mod parts;
mod projects;
mod routes;
mod scenes;
mod simulation;
mod timing;
mod towers;

use parts::Part::{Survey, Target};

fn main() {
    parts::run(&[
        Target("simulation", simulation::main),
        Target("crowd", crowd::main),
        Target("towers", towers::main),
        Target("routes", routes::main),
        Target("logic", logic::main),
        Target("graphs", graphs::main),
        Target("history", history::main),
        Target("content", content::main),
        Target("lab", lab::main),
        Survey("scene-templates", 2, "matches", scenes::templates),
        Survey("scene-radii", 2_000, "units", scenes::mixed_radii),
        Survey("scene-corridor", 2_000, "units", scenes::corridor),
        Survey("scene-snipers", 2_000, "units", scenes::long_range),
        Survey("scene-shots", 2_000, "shots or zones", scenes::shots_and_zones),
        Survey("scene-teams", 6, "teams of 100", scenes::many_teams),
        Survey("scene-huge-map", 1_600_000, "cells", scenes::huge_map),
        Survey("scene-door", 26_000, "cells", scenes::restless_door),
        Survey("api-definitions", 1_000, "definitions", |meter| api::tour(projects::definitions, meter)),
        Survey("api-cells", 1_600_000, "cells", |meter| api::tour(projects::cells, meter)),
        Survey("api-generated", 400_000, "cells", |meter| api::tour(projects::generated, meter)),
        Survey("api-things", 1_000, "placed things", |meter| api::tour(projects::things, meter)),
        Survey("api-overrides", 1_000, "placed things", |meter| api::tour(projects::overridden_things, meter)),
        Survey("api-nodes", 1_000, "nodes", |meter| api::tour(projects::nodes, meter)),
        Survey("api-levels", 100, "levels", |meter| api::tour(projects::levels, meter)),
    ]);
}
