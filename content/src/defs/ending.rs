use super::{Amount, ResourceId, Seconds, Share, TeamId};

record! {
    /// A way for the match to end. Within a tick, defeats count before victories.
    pub struct EndCondition {
        /// The team that it is about.
        pub team: TeamId,
        /// What must come true.
        pub when: Condition,
        /// What then becomes of the team.
        pub result: Verdict,
    }
}

choice! {
    /// What becomes of a team.
    #[derive(Copy, Default)]
    pub enum Verdict {
        /// It wins, and the match ends.
        #[default]
        Wins,
        /// It is out. The last team that is not out wins.
        Loses,
        /// The match ends with no winner.
        Draws,
    }
}

choice! {
    /// Something that can come true of a team.
    #[derive(Default)]
    pub enum Condition {
        /// The final wave has come, and the waves' team has no units left.
        #[default]
        WavesCleared,
        /// The team has none of a resource left.
        RunsOut(HeldResource),
        /// The team holds enough of a resource.
        Gathers(Gathers),
        /// The team has had units, and has none left.
        UnitsGone(TaggedUnits),
        /// The match has lasted long enough.
        TimeUp(TimeUp),
        /// The team is ahead of every enemy when the time comes.
        Leads(Leads),
        /// The team holds enough of the graph's nodes.
        HoldsNodes(HoldsNodes),
    }
}

record! {
    /// One of a team's resources.
    pub struct HeldResource {
        /// Which resource.
        pub resource: ResourceId,
    }
}

record! {
    /// The team holds enough of a resource.
    pub struct Gathers {
        /// Which resource.
        pub resource: ResourceId,
        /// How much is enough.
        #[default(Amount(100.0))]
        #[schemars(extend("x-slider" = 1000))]
        pub amount: Amount,
    }
}

record! {
    /// Some of a team's units.
    pub struct TaggedUnits {
        /// If any are given, only units with one of these tags count.
        pub tags: Vec<String>,
    }
}

record! {
    /// The match has lasted long enough.
    pub struct TimeUp {
        /// Time from the start of the match.
        #[default(Seconds(180.0))]
        #[schemars(extend("x-slider" = 600))]
        pub after: Seconds,
    }
}

record! {
    /// The team is ahead of every enemy when the time comes.
    pub struct Leads {
        /// Time from the start of the match.
        #[default(Seconds(180.0))]
        #[schemars(extend("x-slider" = 600))]
        pub after: Seconds,
        /// What is compared. Each later measure breaks a tie in those before it.
        #[schemars(extend("x-starter" = [{"resource": {}}]))]
        pub by: Vec<Measure>,
        /// If nobody leads then, the first team to take the lead afterwards meets this.
        pub sudden_death: bool,
    }
}

choice! {
    /// Something by which teams are compared.
    pub enum Measure {
        /// How much of a resource the team holds, such as crowns.
        Resource(HeldResource),
        /// The total health of the team's units.
        Health(TaggedUnits),
        /// How many of the graph's nodes the team holds.
        Nodes,
        /// The team's troops, at nodes and on roads.
        Troops,
    }
}

record! {
    /// The team holds enough of the graph's nodes.
    pub struct HoldsNodes {
        /// The share of all the nodes that is enough.
        #[default(Share(0.75))]
        pub share: Share,
    }
}
