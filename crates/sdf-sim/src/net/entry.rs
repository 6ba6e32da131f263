//! One entry of a server's log, and how a client takes it in without running a rule of its own.

use sdf_core::{AssetId, MAX_COORDINATE, Pose, PropId, SectionId, Vec3};
use sdf_physics::{BodyState, Fall};
use serde::{Deserialize, Serialize};

use super::wear::RoundedWear;
use crate::api::{MAX_TICK, Object};
use crate::rules;
use crate::state::change::{Broke, LevelAdded, Pressing, is_valid_plan};
use crate::state::{Break, Change, Context, CrackCause, Gameplay, Journal, Observer, Outbox, Pressed};

/// When something happened.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    pub(super) tick: u64,
    /// Whether that tick's physics step came before it.
    pub(super) stepped: bool,
}

impl Stamp {
    /// How many physics steps came before it. Poses are timed by this.
    pub(super) fn moment(self) -> u64 {
        self.tick.min(MAX_TICK) + u64::from(self.stepped)
    }

    pub(super) fn entry(self) -> Entry {
        if self.stepped { Entry::Stepped(self.tick) } else { Entry::Tick(self.tick) }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Entry {
    /// What follows happened on this tick, before its physics step.
    Tick(u64),
    Moved(Box<Move>),
    Changed(Box<Change>),
    Cracked(Box<Cracked>),
    /// What follows happened on this tick, after its physics step.
    Stepped(u64),
    /// Only ever the first of an update. So many entries were dropped, and a client that lacks any takes the welcome.
    Gap {
        dropped: u64,
        welcome: Vec<u8>,
    },
    /// This and the next two are only for connections. It lacks its shape, which the client has placed under that id.
    LevelReturned(Box<LevelAdded>),
    Worn(Box<RoundedWear>),
    /// The hash without the motion of these objects, which the log has not told.
    Check {
        moving: Vec<Object>,
        hash: [u8; 8],
    },
}

/// A break of glass, without the shards that follow from its cause.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Cracked {
    pub(super) broke: Broke,
    pane: u32,
    cause: CrackCause,
}

/// All that steps have made of one object, to the last bit.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Move {
    pub(super) object: Object,
    pub(super) pose: Pose,
    motion: Motion,
    fall: Option<Fall>,
    pressed: Vec<Pressed>,
    /// For how many steps it has been on its way from where the log last left it.
    pub(super) age: u64,
}

/// Each with the velocity and the spin, if it has any.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Motion {
    Awake([Vec3; 2]),
    Asleep(Option<[Vec3; 2]>),
}

impl Move {
    pub(super) fn is_asleep(&self) -> bool {
        matches!(self.motion, Motion::Asleep(_))
    }
}

impl Entry {
    /// `None` if there is no such object.
    pub(super) fn of_move(gameplay: &Gameplay, object: Object, age: u64) -> Option<Self> {
        let (BodyState { pose, velocity, spin, asleep }, fall) = gameplay.motion_of(object)?;
        // By bits, since -0 and 0 hash differently.
        let moves = velocity.iter().chain(&spin).any(|part| part.to_bits() != 0);
        let motion = if asleep {
            Motion::Asleep(moves.then_some([velocity, spin]))
        } else {
            Motion::Awake([velocity, spin])
        };
        let pressed = gameplay.pressed_by(object).to_vec();
        Some(Self::Moved(Box::new(Move { object, pose, motion, fall, pressed, age })))
    }

    pub(super) fn of_change(change: &Change) -> Self {
        if let Change::Broke(broke @ Broke { plan: Break { crack: Some(crack), .. }, .. }) = change {
            let plan = Break { loose: Vec::new(), standing: Vec::new(), crack: None, ..broke.plan.clone() };
            let broke = Broke { plan, woken: broke.woken.clone(), ..*broke };
            return Self::Cracked(Box::new(Cracked { broke, pane: crack.pane, cause: crack.cause }));
        }
        Self::Changed(Box::new(change.clone()))
    }

    /// A shorter one that does as well for a connection, if there is any. `gameplay` is as this one has left it.
    pub(super) fn rounded(&self, gameplay: &Gameplay) -> Option<Self> {
        let Self::Changed(change) = self else { return None };
        let Change::BondsWorn(worn) = &**change else { return None };
        Some(Self::Worn(Box::new(RoundedWear::new(worn, gameplay.structures()[worn.prop].history)?)))
    }

    /// `None` if the bytes do not start with an entry.
    pub(super) fn take_from(bytes: &mut &[u8]) -> Option<Self> {
        let entry;
        (entry, *bytes) = postcard::take_from_bytes(bytes).ok()?;
        Some(entry)
    }

    /// The asset that a client must have to take it in.
    pub(super) fn asset(&self) -> Option<AssetId> {
        let Self::Changed(change) = self else { return None };
        match &**change {
            Change::Spawned(spawned) => Some(spawned.def.asset),
            Change::ProfileSet(set) => Some(set.asset),
            Change::Broke(broke) => broke.plan.into,
            Change::Loaded(loaded) => loaded.state.as_ref()?.damage.as_ref()?.into,
            _ => None,
        }
    }
}

/// The objects whose motion a change reads, or ends. A client must have these exactly as its server had.
pub(super) enum Reads {
    These(Vec<Object>),
    All,
}

pub(super) fn reads(change: &Change, gameplay: &Gameplay) -> Reads {
    let with_chunks = |prop: PropId| {
        let sections = gameplay.sections_of(prop).map(|(id, _)| Object::Section(id));
        Vec::from_iter(sections.chain([Object::Prop(prop)]))
    };
    // No wildcard, so that a new change cannot be forgotten.
    Reads::These(match change {
        // What is held depends on where everything near it is.
        Change::Despawned(change) if change.unloaded => return Reads::All,
        Change::LevelRemoved(change) if change.unloaded => return Reads::All,
        Change::Despawned(change) => with_chunks(change.prop),
        Change::Reset(change) => with_chunks(change.prop),
        Change::Loaded(change) => with_chunks(change.prop),
        Change::Spawned(change) => Vec::from_iter(
            gameplay.freed_by(Object::Prop(change.prop)).chain(change.def.parent.map(Object::Body)),
        ),
        Change::LevelAdded(change) => Vec::from_iter(gameplay.freed_by(Object::Level(change.level))),
        Change::Regrouped(change) => {
            let chunk =
                change.from_chunk.map(|index| Object::Section(SectionId { prop: change.prop, index }));
            vec![chunk.unwrap_or(Object::Prop(change.prop))]
        }
        Change::HitTaken(change) => vec![Object::Prop(change.prop)],
        Change::Broke(change) => vec![Object::Prop(change.prop)],
        Change::Lost(change) => vec![Object::Prop(change.prop)],
        Change::PhysicsOverridden(change) => vec![Object::Prop(change.prop)],
        Change::PropMoved(change) => vec![Object::Prop(change.prop)],
        Change::LetGo(change) => vec![Object::Prop(change.prop)],
        Change::ProfileSet(change) => vec![Object::Prop(change.prop)],
        Change::CutLoose(change) => vec![Object::Prop(change.prop)],
        Change::PickedUp(change) => vec![Object::Prop(change.prop), Object::Body(change.body)],
        Change::BodyMoved(change) => {
            let carried = gameplay.carried_by(change.body).into_iter().map(|(prop, _)| Object::Prop(prop));
            Vec::from_iter(carried.chain([Object::Body(change.body)]))
        }
        Change::BodyParked(change) => vec![Object::Body(change.body)],
        Change::BodyRemoved(change) => vec![Object::Body(change.body)],
        Change::Held(change) => vec![change.object],
        Change::ConditionSet(_)
        | Change::PaneWorn(_)
        | Change::Swept(_)
        | Change::Pressing(_)
        | Change::RevealAdded(_)
        | Change::BondsWorn(_)
        | Change::Crumbled(_)
        | Change::Fell(_)
        | Change::Pushed(_)
        | Change::LevelRemoved(_)
        | Change::BodyAdded(_)
        | Change::Noticed(_)
        | Change::Blamed(_)
        | Change::FuseSet(_)
        | Change::Launched(_)
        | Change::RubbleWorn(_)
        | Change::Remembered(_) => Vec::new(),
    })
}

/// What follows a client's gameplay.
pub(crate) trait Audience: Observer {
    /// Acts on the changes that it has heard of.
    fn present(&mut self, gameplay: &Gameplay, journal: &mut Journal);

    /// Another state has taken the place of gameplay.
    fn start_over(&mut self, gameplay: &Gameplay, outbox: &mut Outbox);
}

struct Nobody;

impl Observer for Nobody {
    fn before(&mut self, _: &Change, _: &Gameplay, _: &mut Outbox) {}

    fn after(&mut self, _: Change, _: &Gameplay, _: &mut Outbox) {}
}

impl Audience for Nobody {
    fn present(&mut self, _: &Gameplay, _: &mut Journal) {}

    fn start_over(&mut self, _: &Gameplay, _: &mut Outbox) {}
}

/// Where a client plays entries.
pub(crate) struct Stage<'a> {
    pub(crate) gameplay: &'a mut Gameplay,
    pub(crate) journal: &'a mut Journal,
    pub(crate) audience: &'a mut dyn Audience,
}

impl Stage<'_> {
    /// Tries something on a copy that nobody watches. What is refused halfway then changes nothing.
    pub(super) fn rehearse(&self, play: impl FnOnce(&mut Stage) -> bool) -> bool {
        play(&mut Stage {
            gameplay: &mut self.gameplay.clone(),
            journal: &mut Journal::default(),
            audience: &mut Nobody,
        })
    }

    /// Returns false if the entry cannot have come from a world that was just as this one is.
    pub(super) fn take_in(&mut self, entry: Entry) -> bool {
        match entry {
            Entry::Tick(tick) | Entry::Stepped(tick) => self.gameplay.replicate_tick(tick),
            Entry::Moved(moved) => {
                let (asleep, Move { object, pose, motion, fall, pressed, age: _ }) =
                    (moved.is_asleep(), *moved);
                let [velocity, spin] = match motion {
                    Motion::Awake(both) => both,
                    Motion::Asleep(both) => both.unwrap_or_default(),
                };
                let state = BodyState { pose, velocity, spin, asleep };
                self.gameplay.replicate_move(object, state, fall, self.journal)
                    && (pressed == self.gameplay.pressed_by(object)
                        || self.commit(Pressing { mover: object, others: pressed }.into()))
            }
            Entry::Changed(change) => self.commit(*change),
            Entry::Cracked(cracked) => {
                if !can_crack(self.gameplay, &cracked) {
                    return false;
                }
                let Cracked { mut broke, pane, cause } = *cracked;
                rules::crack(self.gameplay, broke.prop, pane, cause, &mut broke.plan);
                self.commit(broke.into())
            }
            Entry::Gap { .. } | Entry::LevelReturned(_) => false,
            Entry::Worn(wear) => {
                let (worn, history) = wear.read();
                let prop = worn.prop;
                self.commit(worn.into()) && self.gameplay.replicate_history(prop, history)
            }
            Entry::Check { moving, hash } => {
                self.gameplay.hash_without_motion_of(&moving).to_le_bytes() == hash
            }
        }
    }

    fn commit(&mut self, change: Change) -> bool {
        let is_valid = Context::new(self.gameplay, self.journal, self.audience).commit_if_valid(change);
        // After each change, since a later one may remove the prop that a break's pieces are read from.
        self.audience.present(self.gameplay, self.journal);
        is_valid
    }
}

fn can_crack(gameplay: &Gameplay, Cracked { broke, pane, cause }: &Cracked) -> bool {
    let is_in_reach = match cause {
        CrackCause::Struck { at, .. } => at.iter().all(|part| part.abs() <= f64::from(MAX_COORDINATE)),
        CrackCause::Dropped => true,
    };
    is_in_reach
        && is_valid_plan(&broke.plan)
        && gameplay.props().get(broke.prop).is_some_and(|prop| prop.has_glass_in(*pane))
}
