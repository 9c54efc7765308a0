//! Effects, and the filters that say whom they touch.

use std::sync::Arc;

use sandtable_content::{
    defs::{self, Color, Look, Origin, Presence, Priority, Side},
    limits::UNIT_TAGS,
};

use super::{Compiler, SpawnRule};
use crate::{ResourceKind, StatusKind, Ticks};

/// Shared, so that a shot in flight can keep its effects when the rules are swapped.
pub type Effects = Arc<[Effect]>;

#[derive(Clone, Debug)]
pub enum Effect {
    Damage {
        amount: f32,
        factors: Box<[(Tags, f32)]>,
    },
    Heal(f32),
    Kill,
    Clone,
    Spawn(Arc<SpawnRule>),
    Area(AreaRule),
    Chain(ChainRule),
    Projectile(Arc<ShotRule>),
    Status {
        kind: StatusKind,
        duration: Ticks,
    },
    Cure(StatusKind),
    Knockback {
        distance: f32,
        duration: Ticks,
        irresistible: bool,
    },
    Pull {
        distance: f32,
        by_mass: bool,
    },
    Dash {
        step: f32,
        duration: Option<Ticks>,
        untouchable: bool,
        then: Effects,
        recovery: Ticks,
    },
    Drag {
        step: f32,
        then: Effects,
    },
    Grant {
        resource: ResourceKind,
        amount: f64,
        to: Side,
    },
    Flag(crate::FlagKind, bool),
    StartWave,
    /// This many troops.
    Reinforce(f64),
    Sound(Arc<defs::PlaySound>),
    /// A zone is an area that is run later, again and again.
    Later(Arc<LaterRule>),
    If {
        test: Test,
        then: Effects,
        otherwise: Effects,
    },
    OnSelf(Effects),
}

#[derive(Clone, Debug)]
pub struct AreaRule {
    pub radius: f32,
    pub targets: Filter,
    pub effects: Effects,
    pub spares_target: bool,
    pub only: Option<(usize, Priority)>,
    /// Nothing for the acts of a zone, which is drawn the whole time.
    pub flash: Option<Color>,
}

#[derive(Clone, Debug)]
pub struct ChainRule {
    pub jumps: usize,
    pub range: f32,
    pub fade: f32,
    pub targets: Filter,
    pub effects: Effects,
    pub color: Color,
}

#[derive(Debug)]
pub struct LaterRule {
    /// In ticks, but not rounded, so that a long series does not drift.
    pub first: f64,
    pub interval: f64,
    pub times: u32,
    pub effects: Effects,
    /// The radius and colour to draw meanwhile.
    pub glow: Option<(f32, Color)>,
}

#[derive(Clone, Debug)]
pub enum Test {
    Target(Filter),
    SelfHas(StatusKind),
    HeldTarget(Ticks),
    NthBlow { every: u32, number: u32 },
    FewAround { radius: f32, targets: Filter, at_most: usize },
    Chance(f32),
}

#[derive(Clone, Debug)]
pub struct ShotRule {
    /// Tiles per tick.
    pub step: f32,
    pub flight: Flight,
    /// The span of the random turn, in full circles.
    pub inaccuracy: f32,
    pub arc: Option<defs::ShotArc>,
    pub origin: Origin,
    pub effects: Effects,
    pub look: Look,
}

#[derive(Clone, Debug)]
pub enum Flight {
    Homing { fizzles: bool },
    Aimed { never_misses: bool },
    Straight(StraightRule),
}

#[derive(Clone, Debug)]
pub struct StraightRule {
    pub range: f32,
    pub radius: f32,
    pub targets: Filter,
    pub hits: usize,
    pub hits_again_after: Option<Ticks>,
    pub returns: bool,
    /// How each shot of the fan is turned, as a unit vector.
    pub fan: Vec<glam::Vec2>,
    pub head_start: f32,
    pub harmless_for: f32,
    pub at_end: Effects,
}

/// A set of unit tags, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags(u128);

impl Tags {
    /// Whether a unit that has `tags` is singled out by these. With none given, every unit is.
    pub fn admit(self, tags: Self) -> bool {
        self.0 == 0 || self.overlap(tags)
    }

    pub fn overlap(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Filter {
    pub side: Side,
    ground: bool,
    air: bool,
    /// The least that a unit may be there and still be touched.
    pub(crate) faintest: Presence,
    tags: Tags,
    except_tags: Tags,
    pub(crate) except_status: Option<StatusKind>,
}

impl Filter {
    pub(crate) fn admits_tags(&self, tags: Tags) -> bool {
        self.tags.admit(tags) && !self.except_tags.overlap(tags)
    }

    pub fn admits_layer(&self, is_air: bool) -> bool {
        if is_air { self.air } else { self.ground }
    }

    /// Whether it could touch a unit of this kind at all.
    pub fn admits_kind(&self, unit: &super::UnitRule) -> bool {
        self.admits_layer(unit.flying) && self.admits_tags(unit.tags)
    }

    /// The same, but only for what is in plain sight.
    pub(super) fn by_sight(self) -> Self {
        Self { faintest: Presence::InSight, ..self }
    }
}

impl Effect {
    /// The effects within this one that go on to happen at its point.
    pub fn leading_to(&self) -> &[Effect] {
        match self {
            Self::Projectile(shot) => &shot.effects,
            Self::Later(later) => &later.effects,
            Self::If { otherwise, .. } => otherwise,
            Self::OnSelf(effects) => effects,
            _ => &[],
        }
    }

    /// The same, or else those that it runs on each unit that it finds.
    pub(crate) fn touching(&self) -> &[Effect] {
        match self {
            Self::Area(area) => &area.effects,
            Self::Chain(chain) => &chain.effects,
            other => other.leading_to(),
        }
    }

    /// Whether this could make a unit.
    pub(crate) fn may_spawn(&self) -> bool {
        let otherwise: &[Effect] = match self {
            Self::Spawn(_) => return true,
            Self::If { then, .. } => then,
            Self::Projectile(shot) if let Flight::Straight(flight) = &shot.flight => &flight.at_end,
            _ => &[],
        };
        self.touching().iter().chain(otherwise).any(Self::may_spawn)
    }

    /// Whether this sends something on its way, rather than hit at once.
    pub(crate) fn is_a_launch(&self) -> bool {
        match self {
            Self::If { otherwise, .. } => otherwise.iter().any(Self::is_a_launch),
            other => matches!(other, Self::Projectile(_) | Self::Dash { .. } | Self::Drag { .. }),
        }
    }

    /// Each of `effects`, followed by what it leads to.
    pub fn unfolded(effects: &[Effect]) -> Vec<&Effect> {
        effects.iter().flat_map(|effect| std::iter::once(effect).chain(Self::unfolded(effect.leading_to()))).collect()
    }
}

impl Compiler<'_> {
    pub(super) fn effects(&self, effects: &[defs::Effect]) -> Effects {
        effects.iter().map(|effect| self.effect(effect)).collect()
    }

    pub(super) fn effect(&self, effect: &defs::Effect) -> Effect {
        use defs::Effect as Def;
        match effect {
            Def::Damage(damage) => Effect::Damage {
                amount: damage.amount.0 as f32,
                factors: damage
                    .factors
                    .iter()
                    .map(|entry| (self.tags(std::slice::from_ref(&entry.tag)), entry.factor.0 as f32))
                    .collect(),
            },
            Def::Heal(heal) => Effect::Heal(heal.amount.0 as f32),
            Def::Kill => Effect::Kill,
            Def::Clone => Effect::Clone,
            Def::Spawn(spawn) => Effect::Spawn(Arc::new(self.spawn(spawn))),
            Def::Area(area) => {
                let (targets, only) =
                    (self.filter(&area.targets), area.only.as_ref().map(|few| (few.count.0 as usize, few.pick)));
                let picks_nearest = matches!(only, Some((_, Priority::Nearest)));
                Effect::Area(AreaRule {
                    radius: area.radius.0 as f32,
                    targets: if picks_nearest { targets.by_sight() } else { targets },
                    spares_target: area.spares_target || picks_nearest,
                    effects: self.effects(&area.effects),
                    only,
                    flash: Some(area.color),
                })
            }
            Def::Chain(chain) => Effect::Chain(ChainRule {
                jumps: chain.jumps.0 as usize,
                range: chain.range.0 as f32,
                fade: chain.fade.0 as f32,
                targets: self.filter(&chain.targets).by_sight(),
                effects: self.effects(&chain.effects),
                color: chain.color,
            }),
            Def::Zone(zone) => self.zone(zone),
            Def::Projectile(shot) => Effect::Projectile(Arc::new(self.shot(shot))),
            Def::Status(apply) => {
                Effect::Status { kind: self.statuses.key(&apply.status), duration: self.ticks(apply.duration) }
            }
            Def::Cure(cure) => Effect::Cure(self.statuses.key(&cure.status)),
            Def::Knockback(push) => Effect::Knockback {
                distance: push.distance.0 as f32,
                duration: self.ticks(push.duration).max(Ticks(1)),
                irresistible: push.irresistible,
            },
            Def::Pull(pull) => Effect::Pull { distance: pull.distance.0 as f32, by_mass: pull.by_mass },
            Def::Dash(dash) => Effect::Dash {
                step: self.per_tick(dash.speed.0) as f32,
                duration: dash.duration.map(|time| self.ticks(time)),
                untouchable: dash.untouchable,
                then: self.effects(&dash.then),
                recovery: self.ticks(dash.recovery),
            },
            Def::Drag(drag) => {
                Effect::Drag { step: self.per_tick(drag.speed.0) as f32, then: self.effects(&drag.then) }
            }
            Def::Grant(grant) => {
                Effect::Grant { resource: self.resources.key(&grant.resource), amount: grant.amount.0, to: grant.to }
            }
            Def::SetFlag(named) => Effect::Flag(self.flags.key(&named.flag), true),
            Def::ResetFlag(named) => Effect::Flag(self.flags.key(&named.flag), false),
            Def::StartWave => Effect::StartWave,
            Def::Reinforce(reinforce) => Effect::Reinforce(reinforce.troops.0),
            Def::Sound(sound) => Effect::Sound(sound.clone().into()),
            Def::Later(later) => Effect::Later(Arc::new(LaterRule {
                first: self.exact_ticks(later.after),
                interval: self.exact_ticks(later.interval),
                times: later.times.0,
                effects: self.effects(&later.effects),
                glow: None,
            })),
            Def::If(choice) => Effect::If {
                test: self.test(&choice.test),
                then: self.effects(&choice.then),
                otherwise: self.effects(&choice.otherwise),
            },
            Def::OnSelf(on_self) => Effect::OnSelf(self.effects(&on_self.effects)),
        }
    }

    fn zone(&self, zone: &defs::Zone) -> Effect {
        let (radius, interval) = (zone.radius.0 as f32, self.exact_ticks(zone.interval).max(1.0));
        let area = AreaRule {
            radius,
            targets: self.filter(&zone.targets),
            effects: self.effects(&zone.effects),
            spares_target: false,
            only: None,
            flash: None,
        };
        let times = ((self.exact_ticks(zone.duration) / interval + 1e-6) as u32).max(1);
        Effect::Later(Arc::new(LaterRule {
            first: interval,
            interval,
            times,
            effects: [Effect::Area(area)].into(),
            glow: Some((radius, zone.color)),
        }))
    }

    fn test(&self, test: &defs::Test) -> Test {
        match test {
            defs::Test::Target(filter) => {
                Test::Target(Filter { faintest: Presence::Untouchable, ..self.filter(filter) })
            }
            defs::Test::SelfHas(named) => Test::SelfHas(self.statuses.key(&named.status)),
            defs::Test::Chance(chance) => Test::Chance(chance.odds.0 as f32),
            defs::Test::HeldTarget(held) => Test::HeldTarget(self.ticks(held.at_least)),
            defs::Test::NthBlow(nth) => Test::NthBlow { every: nth.every.0, number: nth.number.0 % nth.every.0 },
            defs::Test::FewAround(few) => Test::FewAround {
                radius: few.radius.0 as f32,
                targets: self.filter(&few.targets),
                at_most: few.at_most.0 as usize,
            },
        }
    }

    fn shot(&self, shot: &defs::Projectile) -> ShotRule {
        let flight = match &shot.flight {
            defs::Flight::Homing(homing) => Flight::Homing { fizzles: homing.fizzles },
            defs::Flight::Aimed(aimed) => Flight::Aimed { never_misses: aimed.never_misses },
            defs::Flight::Straight(straight) => {
                let degrees = |index| {
                    straight.turn.0 + straight.spread.0 * (f64::from(index) - f64::from(straight.count.0 - 1) / 2.0)
                };
                Flight::Straight(StraightRule {
                    range: straight.range.0 as f32,
                    radius: straight.radius.0 as f32,
                    targets: self.filter(&straight.targets).by_sight(),
                    hits: straight.hits.map_or(usize::MAX, |hits| hits.0 as usize),
                    hits_again_after: straight.hits_again_after.map(|time| self.ticks(time)),
                    returns: straight.returns,
                    fan: (0..straight.count.0).map(|index| super::direction((degrees(index) / 360.0) as f32)).collect(),
                    head_start: straight.head_start.0 as f32,
                    harmless_for: straight.harmless_for.0 as f32,
                    at_end: self.effects(&straight.at_end),
                })
            }
        };
        ShotRule {
            step: self.per_tick(shot.speed.0) as f32,
            flight,
            inaccuracy: (shot.inaccuracy.0 / 360.0) as f32,
            arc: shot.arc,
            origin: shot.origin,
            effects: self.effects(&shot.effects),
            look: shot.look.clone(),
        }
    }

    pub(super) fn filter(&self, filter: &defs::Filter) -> Filter {
        Filter {
            side: filter.side,
            ground: filter.ground,
            air: filter.air,
            faintest: if filter.hidden { Presence::Hidden } else { Presence::Invisible },
            tags: self.tags(&filter.tags),
            except_tags: self.tags(&filter.except_tags),
            except_status: filter.except_status.as_ref().map(|id| self.statuses.key(id)),
        }
    }

    pub(super) fn tags(&self, tags: &[String]) -> Tags {
        // The last bit stands for any tag that no unit has.
        let bit = |tag: &String| self.tags.get_index_of(tag).map_or(UNIT_TAGS, |index| index.min(UNIT_TAGS - 1));
        Tags(tags.iter().fold(0, |bits, tag| bits | 1 << bit(tag)))
    }
}
