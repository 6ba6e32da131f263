//! The node that makes a mesh a prop.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D, ProjectSettings};
use godot::prelude::*;
use sdf_sim::{Code, Error, PropId, PropInfo, Result};

use crate::bake::DestructionBake;
use crate::convert::{vec3, vector3};
use crate::editor::Follower;
use crate::game::{Game, MOVED, Notes, RETUNED, power};
use crate::report::check;
use crate::space::DestructionSpace;
use crate::subject::Subject;
use crate::variants::{Names, Options};
use crate::wish::{AUTO, Motion};

/// Makes a mesh breakable.
///
/// Add it as a child of an imported scene or of any mesh, or put meshes under it. The editor cuts them into pieces in the background, and saves those with the scene. In the game the prop falls, is pushed, blocks characters and breaks. It needs no body and no collision shape, and it is the [code]collider[/code] that Godot's rays and areas find.
///
/// Freeing it also takes its pieces away.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct Destructible3D {
    /// What it is made of, which decides how it is cut, what it weighs and how tough it is. [code]auto[/code] goes by its name and its look.
    #[var(hint = ENUM, hint_string = preset_names(), usage_flags = [DEFAULT])]
    #[init(val = AUTO.into())]
    preset: GString,
    /// Whether it carries load, as a wall, a pillar or a floor does. Structures that touch are one building, which falls when too much of it is gone.
    #[export]
    structure: bool,
    /// What moves it while it is whole. Most presets simulate. A static prop stays put, and falls only with a building that it is fixed to. An animated one follows its node.
    #[export]
    #[var(set)]
    motion: Motion,
    /// Changes to the preset's health, sounds, effects, loot and so on. It can be replaced or edited during play.
    #[var(set, hint = RESOURCE_TYPE, hint_string = "DestructionProfile", usage_flags = [DEFAULT])]
    profile: Option<Gd<Resource>>,
    /// Its pieces. The editor keeps this up to date. A prop that has none is baked when it is placed, and the game waits for that.
    #[export(storage)]
    #[var(set)]
    bake: Option<Gd<DestructionBake>>,

    /// Moves the pieces apart in the editor. It is not saved.
    #[export_group(name = "Preview")]
    #[var(hint = RANGE, hint_string = "0,1,0.01", usage_flags = [EDITOR])]
    explode: f32,
    /// Draws what it collides as, in the editor. It is not saved.
    #[var(usage_flags = [EDITOR])]
    show_collision: bool,
    /// Draws the bonds, joints and anchors of a structure in the editor, from green to red by their load. It is not saved.
    #[var(usage_flags = [EDITOR])]
    show_joints: bool,

    /// How many pieces to aim for. 0 leaves the preset's number.
    #[export_group(name = "Bake")]
    #[export(range = (0.0, 256.0, or_greater))]
    pieces: u32,
    /// What it weighs, in kg. 0 works that out from its volume.
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "kg"))]
    mass: f32,
    /// Picks among the ways to place the cuts.
    #[export(range = (0.0, 100.0, or_greater))]
    cut_seed: u32,
    /// A rule for each of these nodes, materials or regions: a preset's name, [code]whole[/code], [code]discard[/code], [code]solid[/code] or [code]shell[/code].
    #[export]
    parts: Dictionary<GString, GString>,
    /// Any other choice of a bake by its name, such as [code]pattern[/code] or [code]max_triangles[/code].
    #[export]
    more_choices: VarDictionary,
    /// Bakes this glTF, OBJ or STL file as [code]sdf bake[/code] does, in place of what Godot has imported. A server or a peer in another engine then has the very same prop.
    #[export(file = "*.glb,*.gltf,*.obj,*.stl")]
    source_file: GString,

    /// The layers that it is on.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The layers that it and its pieces collide with. The pieces keep those that it had when it broke.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = u32::MAX)]
    collision_mask: u32,

    /// Whether it keeps apart from the structures that it touches.
    #[export_group(name = "Building")]
    #[export]
    standalone: bool,
    /// Boxes in the prop's space whose pieces are held fast, besides those that touch the level.
    #[export]
    anchors: Array<Aabb>,

    /// Where its loot appears, in the prop's space.
    #[export_group(name = "Loot")]
    #[export]
    loot_point: Vector3,
    /// Hidden nodes that its break shows, if the profile's loot mode is [code]reveal_existing_actor[/code].
    #[export]
    reveal: Array<NodePath>,

    /// Its name in saves and on other peers. 0 makes one from the node's path, which must then stay the same.
    #[export_group(name = "Saving")]
    #[export(range = (0.0, 1000.0, or_greater))]
    id: i64,
    /// Whether it comes back as play left it when its scene is freed and loaded again.
    #[export]
    persistent: bool,
    /// Names the props that [method DestructionSpace.reset_props] mends together.
    #[export]
    reset_group: GString,

    follower: Rc<RefCell<Follower>>,
    base: Base<Node3D>,
}

fn preset_names() -> GString {
    GString::from(&Vec::from_iter([AUTO].into_iter().chain(sdf_author::Preset::names())).join(","))
}

// All is done in notifications, which a script that extends the class does not replace as it does `_ready`.
#[godot_api]
impl INode3D for Destructible3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        let is_editing = || Engine::singleton().is_editor_hint();
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().set_process_internal(is_editing());
                self.base_mut().set_notify_transform(!is_editing());
                self.show_preset_in_profile();
            }
            // A world that is later in the same scene has entered the tree by now.
            Node3DNotification::READY if !is_editing() => {
                let node = self.to_gd().upcast();
                check(&node, DestructionSpace::of(&node));
            }
            Node3DNotification::EXIT_TREE => self.follower = Rc::default(),
            Node3DNotification::PREDELETE => {
                let id = self.base().instance_id_unchecked();
                [&MOVED, &RETUNED].iter().for_each(|notes| notes.forget(id));
            }
            Node3DNotification::INTERNAL_PROCESS if is_editing() => {
                // Through this guard, the follower can read and set the node's properties.
                let (mut node, follower, _released) =
                    (self.to_gd().upcast::<Node3D>(), self.follower.clone(), self.base_mut());
                let has_news = follower.borrow_mut().update(&node, node.get_process_delta_time());
                if has_news {
                    node.update_configuration_warnings();
                }
            }
            Node3DNotification::TRANSFORM_CHANGED => self.note(&MOVED),
            Node3DNotification::VISIBILITY_CHANGED
            | Node3DNotification::DISABLED
            | Node3DNotification::ENABLED => self.note(&RETUNED),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_warnings()
    }
}

impl Destructible3D {
    fn note(&self, notes: &Notes) {
        if self.base().is_inside_tree() && !Engine::singleton().is_editor_hint() {
            notes.add(self.base().instance_id());
        }
    }

    /// Has the profile show the preset's values wherever it has none of its own.
    fn show_preset_in_profile(&self) {
        // Outside the tree it may be on a loader's thread, and the bake may be in use on the main one.
        let loaded = self
            .bake
            .as_ref()
            .filter(|_| self.base().is_inside_tree())
            .and_then(|bake| bake.bind().loaded().ok());
        if let (Some(mut profile), Some(loaded)) = (self.profile.clone(), loaded) {
            _ = profile
                .try_call("_show_over", &[Names::default().to_variant(&serde_json::json!(loaded.profile))]);
        }
    }

    /// As [`Self::reach`], for what a prop can do only while it is in the world.
    fn act<T: Default>(this: &Gd<Self>, act: impl FnOnce(&mut Game, PropId) -> Result<T>) -> T {
        Self::reach(this, |game, id| match game.props.by_id[&id].as_disabled {
            Some(_) => Err(Error::new(Code::WrongState, "its process mode is Disabled; enable it first")),
            None => act(game, id),
        })
    }

    /// Gives `act` the game and this prop's id there. An error is reported, and gives a default value.
    fn reach<T: Default>(this: &Gd<Self>, act: impl FnOnce(&mut Game, PropId) -> Result<T>) -> T {
        let unplaced = || Error::new(Code::UnknownId, "it could not be placed; an earlier error says why");
        // Godot tells of a move only later, and a script may place a prop and then throw it.
        this.bind().note(&MOVED);
        let result = match Engine::singleton().is_editor_hint() {
            true => Err(Error::new(Code::WrongState, "props break only in a running game")),
            false => DestructionSpace::of(&this.clone().upcast()).and_then(|space| {
                DestructionSpace::with(&space, |game| {
                    act(game, game.props.id_of(this.instance_id()).ok_or_else(unplaced)?)
                })
            }),
        };
        check(this, result).unwrap_or_default()
    }

    fn info<T: Default>(this: &Gd<Self>, read: impl FnOnce(PropInfo) -> T) -> T {
        Self::reach(this, |game, id| {
            game.props.by_id[&id].as_disabled.clone().map_or_else(|| game.world.prop(id), Ok).map(read)
        })
    }
}

#[godot_api]
impl Destructible3D {
    /// A nudge or a short fall.
    #[constant]
    const VERY_LIGHT: i32 = 0;
    /// A kick, a dagger or a bullet.
    #[constant]
    const LIGHT: i32 = 1;
    /// A sword.
    #[constant]
    const MEDIUM: i32 = 2;
    /// A hammer.
    #[constant]
    const HEAVY: i32 = 3;
    /// An explosion.
    #[constant]
    const MASSIVE: i32 = 4;

    /// A hit counted. The event has its [code]point[/code], [code]power[/code], [code]instigator[/code], [code]health_lost[/code] and the [code]health[/code] left.
    #[signal]
    fn hit_accepted(event: VarDictionary);
    /// A hit had no effect, for the event's [code]reason[/code].
    #[signal]
    fn hit_rejected(event: VarDictionary);
    /// It broke. The event has the [code]point[/code], [code]instigator[/code] and [code]tags[/code] of the hit that did it, or null for each.
    #[signal]
    fn destroyed(event: VarDictionary);
    /// Pieces that were left standing came loose.
    #[signal]
    fn chipped(event: VarDictionary);
    /// It reached a worse damage [code]stage[/code], which has a [code]name[/code].
    #[signal]
    fn stage_changed(event: VarDictionary);
    /// A hit that it survived asks for a flinch or a shake.
    #[signal]
    fn reaction(event: VarDictionary);
    /// Its break gave loot, at the event's [code]point[/code]. The profile's scenes have been spawned.
    #[signal]
    fn loot(event: VarDictionary);
    /// It landed after a fall of [code]height_cm[/code].
    #[signal]
    fn landed(event: VarDictionary);
    /// It or one of its chunks met the [code]other[/code] node, with a [code]speed[/code] and an [code]energy[/code] in joules. Hurting a character is up to the game.
    #[signal]
    fn bumped(event: VarDictionary);
    /// Bonds of a structure broke.
    #[signal]
    fn bonds_broken(event: VarDictionary);
    /// Pieces of a structure came away, or a chunk broke up, within the event's [code]bounds[/code].
    #[signal]
    fn structure_changed(event: VarDictionary);
    /// A chunk came to rest.
    #[signal]
    fn chunk_settled(event: VarDictionary);
    /// It is a structure that nothing holds up. It stays where it is until it is hit.
    #[signal]
    fn unsupported(event: VarDictionary);
    /// It was asked to simulate, and cannot.
    #[signal]
    fn physics_refused(event: VarDictionary);
    /// It fell out of the world.
    #[signal]
    fn lost(event: VarDictionary);
    /// A save or a server has put it in another state.
    #[signal]
    fn loaded(event: VarDictionary);
    /// It is whole again.
    #[signal]
    fn was_reset(event: VarDictionary);

    /// Strikes it, and returns [code]"rejected"[/code], [code]"survived"[/code], [code]"destroyed"[/code] or [code]"chipped"[/code]. Signals follow at the end of the physics frame.
    ///
    /// [param power] is one of the constants, and is [constant HEAVY] if it is left out. [param options] may have [code]damage[/code], [code]point[/code], [code]direction[/code], [code]normal[/code], [code]impulse[/code], [code]speed[/code], [code]radius[/code], [code]tags[/code], [code]attack[/code], and [code]instigator[/code], which is a node.
    #[func(gd_self)]
    fn hit(
        this: Gd<Self>,
        #[opt(default = 3)] power: i32,
        #[opt(default = &Options::default())] options: Options,
    ) -> GString {
        Self::act(&this, |game, id| {
            game.hit(id, self::power(power)?, &options.0).map(|outcome| outcome.name().into())
        })
    }

    /// Breaks it where it stands, with a [constant MASSIVE] hit that carries the pieces nowhere. It returns what [method hit] does.
    #[func(gd_self)]
    fn smash(this: Gd<Self>) -> GString {
        Self::hit(this, Self::MASSIVE, Options(vdict! { "impulse" => 0.0 }))
    }

    /// Gives it health, up to its maximum.
    #[func(gd_self)]
    fn heal(this: Gd<Self>, amount: f32) {
        Self::act(&this, |game, id| game.world.heal(id, amount));
    }

    /// Makes it whole, clears its pieces, and puts it back where it was placed.
    #[func(gd_self)]
    fn reset(this: Gd<Self>) {
        Self::act(&this, |game, id| game.world.reset(id));
    }

    /// Pushes it at its centre of mass, by an impulse in N·s.
    #[func(gd_self)]
    fn push(this: Gd<Self>, impulse: Vector3) {
        Self::act(&this, |game, id| game.world.push(id, vec3(impulse)));
    }

    /// Holds it at a node, such as a [Marker3D] under the player's camera, until [method throw]. It collides with nothing meanwhile. Returns whether it could be picked up.
    #[func(gd_self)]
    fn pick_up(this: Gd<Self>, hand: Option<Gd<Node3D>>) -> bool {
        let hand = hand
            .filter(|hand| hand.is_inside_tree())
            .ok_or_else(|| Error::value("hand", "must be a node in the scene tree"));
        Self::act(&this, |game, id| game.pick_up(id, &hand?).map(|()| true))
    }

    /// Lets it go at a velocity in m/s, besides that of the hand. It need not have been picked up.
    #[func(gd_self)]
    fn throw(
        this: Gd<Self>,
        #[opt(default = Vector3::ZERO)] velocity: Vector3,
        #[opt(default = Vector3::ZERO)] spin: Vector3,
    ) {
        let (velocity, spin) = (vec3(velocity), vec3(spin));
        Self::act(&this, |game, prop| game.throw(prop, velocity, spin));
    }

    /// The health that it has left.
    #[func(gd_self)]
    fn get_health(this: Gd<Self>) -> f32 {
        Self::info(&this, |info| info.health)
    }

    /// Whether it is broken. A structure is destroyed only when nothing of it stands.
    #[func(gd_self)]
    fn is_destroyed(this: Gd<Self>) -> bool {
        Self::info(&this, |info| info.destroyed)
    }

    /// Whether it has lost no piece.
    #[func(gd_self)]
    fn is_intact(this: Gd<Self>) -> bool {
        Self::info(&this, |info| info.intact)
    }

    /// Whether it falls and can be pushed, picked up and thrown.
    #[func(gd_self)]
    fn is_simulated(this: Gd<Self>) -> bool {
        Self::info(&this, |info| info.intact && info.body == sdf_sim::PropBody::Dynamic)
    }

    /// Whether a hand has it. A save keeps that, so ask after a load.
    #[func(gd_self)]
    fn is_carried(this: Gd<Self>) -> bool {
        Self::info(&this, |info| info.carrier.is_some())
    }

    /// What it weighs, in kg.
    #[func(gd_self)]
    fn get_weight(this: Gd<Self>) -> f32 {
        Self::info(&this, |info| info.mass)
    }

    /// In m/s.
    #[func(gd_self)]
    fn get_velocity(this: Gd<Self>) -> Vector3 {
        Self::info(&this, |info| vector3(&info.velocity))
    }

    /// The node whose transform is the prop's: its parent, or itself if the meshes are under it. Move that to move the prop.
    #[func(gd_self)]
    fn get_prop_root(this: Gd<Self>) -> Gd<Node3D> {
        Subject::of(&this.upcast()).root
    }

    /// The corners of each triangle of what is solid of it now, in the world. Navigation is baked from these.
    #[func(gd_self)]
    fn get_solid_faces(this: Gd<Self>) -> PackedVector3Array {
        Self::reach(&this, |game, id| Ok(game.solid_faces(id)))
    }

    /// In the editor, bakes it anew even if nothing seems to have changed, as after a texture was repainted.
    #[func]
    fn rebake(&self) {
        self.follower.borrow_mut().doubt(true);
    }

    /// In the editor, the [code]step[/code] that its bake is at and the [code]share[/code] that is done. Empty if it is not baking.
    #[func]
    fn get_bake_progress(&self) -> VarDictionary {
        let progress = self.follower.borrow().progress().filter(|_| Engine::singleton().is_editor_hint());
        progress.map(|(step, share)| vdict! { "step" => step, "share" => share }).unwrap_or_default()
    }

    /// In the editor, what is wrong with it. The scene tree shows these beside the node.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        let mut warnings =
            self.follower.try_borrow().map(|follower| follower.warnings.clone()).unwrap_or_default();
        if !ProjectSettings::singleton().has_setting("autoload/Destruction") {
            warnings.push("Enable the SDF plugin under Project Settings, Plugins.".into());
        }
        warnings.iter().map(GString::from).collect()
    }

    #[func]
    fn set_motion(&mut self, motion: Motion) {
        self.motion = motion;
        self._on_profile_changed();
    }

    #[func]
    fn set_collision_layer(&mut self, layer: u32) {
        self.collision_layer = layer;
        self.note(&RETUNED);
    }

    #[func]
    fn set_collision_mask(&mut self, mask: u32) {
        self.collision_mask = mask;
        self.note(&RETUNED);
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<Resource>>) {
        let listener = self.base().callable("_on_profile_changed");
        if let Some(mut old) = std::mem::replace(&mut self.profile, profile) {
            old.disconnect("changed", &listener);
        }
        if let Some(new) = &mut self.profile {
            new.connect("changed", &listener);
        }
        self.show_preset_in_profile();
        self._on_profile_changed();
    }

    #[func]
    fn set_bake(&mut self, bake: Option<Gd<DestructionBake>>) {
        self.bake = bake;
        self.show_preset_in_profile();
    }

    #[func]
    fn _show_preset_in_profile(&self) {
        self.show_preset_in_profile();
    }

    #[func]
    fn _on_profile_changed(&self) {
        self.note(&RETUNED);
    }

    #[func]
    fn _on_source_changed(&self) {
        self.follower.borrow_mut().doubt(false);
    }
}
