//! The node that has a world.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, ProjectSettings, Shape3D};
use godot::prelude::*;
use sdf_sim::{
    Authority, Code, Command, ConnectionDef, ConnectionId, DebrisMode, Error, Keep, Pose, Result, Save,
    Settings, Vec3,
};

use crate::convert::{decompose, id_of, vec3};
use crate::game::{Aim, Announcement, Arrivals, Game, Scope, power};
use crate::report::{check, warn};
use crate::solids::Solid;
use crate::variants::{Names, Options};

/// It ticks after every script that has not asked to be later, so that it sees where characters have gone.
const PRIORITY: i32 = 1000;

/// The simulation behind [DestructionWorld].
///
/// It has every [Destructible3D], body, [GridMap] and CSG shape that is under its parent, but for those that a nearer one has.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct DestructionSpace {
    /// Starts every random choice. Peers must have the same. It is read at the first tick, and by [method restart].
    #[export]
    seed: u32,
    /// The most chunks of buildings and large pieces of rubble at one time. It is read as [member seed] is.
    #[export(range = (0.0, 65536.0))]
    #[init(val = Settings::default().maximum_chunks)]
    maximum_chunks: u32,
    /// Turn it off on a dedicated server. Gameplay is the same either way. It is read as [member seed] is.
    #[export]
    #[init(val = true)]
    simulate_debris: bool,
    /// The most pieces in motion. Past it, the far and small ones go first.
    #[export_group(name = "Budgets")]
    #[export(range = (0.0, 8192.0, or_greater))]
    #[init(val = Settings::default().budgets.live_pieces)]
    live_pieces: u32,
    /// The most pieces in motion that collide with each other. The others meet only the level and the props.
    #[export(range = (0.0, 8192.0, or_greater))]
    #[init(val = Settings::default().budgets.colliding_pieces)]
    colliding_pieces: u32,
    /// The most pieces that lie still.
    #[export(range = (0.0, 16384.0, or_greater))]
    #[init(val = Settings::default().budgets.settled_pieces)]
    settled_pieces: u32,
    /// Draws what collides near the camera, and the load in each joint of a building. It is slow.
    #[export_group(name = "Debug")]
    #[export]
    show_collision: bool,
    authority: Authority,
    game: Rc<RefCell<Option<Game>>>,
    arrivals: Rc<Arrivals>,
    /// To the tree's signals, by their names.
    connections: Vec<(&'static str, Callable)>,
    base: Base<Node>,
}

// All is done in notifications, which a script that extends the class does not replace as it does `_process`.
#[godot_api]
impl INode for DestructionSpace {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.open(),
            NodeNotification::EXIT_TREE => self.shut(),
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                // Through this guard, scripts that hear of events can call the node.
                let (this, _released) = (self.to_gd(), self.base_mut());
                Self::physics_frame(this);
            }
            NodeNotification::INTERNAL_PROCESS => {
                let (game, _released) = (self.game.clone(), self.base_mut());
                if let Ok(Some(game)) = game.try_borrow_mut().as_deref_mut() {
                    game.blend(Engine::singleton().get_physics_interpolation_fraction() as f32);
                }
            }
            _ => {}
        }
    }
}

impl DestructionSpace {
    fn open(&mut self) {
        let this = self.to_gd();
        self.tell_the_others();
        Scope::enter(this.clone().upcast());
        let mut base = self.base_mut();
        base.set_physics_process_priority(PRIORITY);
        base.set_physics_process_internal(true);
        base.set_process_internal(true);
        drop(base);
        // These hold no reference to the node, which may be in use when a script adds another.
        let (arrivals, game) = (self.arrivals.clone(), self.game.clone());
        let note = Callable::from_linked_fn("note_node", &this, move |arguments| {
            arguments.iter().filter_map(|node| node.try_to().ok()).for_each(|node| arrivals.note(&node));
        });
        let finish_blend = Callable::from_linked_fn("finish_blend", &this, move |_| {
            if let Ok(Some(game)) = game.try_borrow_mut().as_deref_mut() {
                game.finish_blend();
            }
        });
        let mut tree = this.get_tree();
        for (signal, callable) in
            [("node_added", &note), ("node_removed", &note), ("physics_frame", &finish_blend)]
        {
            tree.connect(signal, callable);
            self.connections.push((signal, callable.clone()));
        }
    }

    fn shut(&mut self) {
        let mut tree = self.base().get_tree();
        self.connections.drain(..).for_each(|(signal, callable)| tree.disconnect(signal, &callable));
        if let Some(game) = self.game.try_borrow_mut().ok().and_then(|mut game| game.take()) {
            game.close(false);
        }
        self.tell_the_others();
    }

    /// This world takes its nodes from another when it comes, and leaves them to one when it goes.
    fn tell_the_others(&self) {
        let this = self.to_gd().upcast();
        for other in Scope::spaces(&this).iter_shared().filter(|other| *other != this) {
            other.cast::<Self>().bind().arrivals.note_all_beside(&this);
        }
    }

    fn physics_frame(mut this: Gd<Self>) {
        let (show_collision, wanted) = (this.bind().show_collision, this.bind().settings());
        let frame = |game: &mut Game| {
            let speed = Engine::singleton().get_time_scale();
            let length = speed * (f64::from(game.world.settings().tick_rate) / f64::from(wanted.tick_rate));
            if game.world.settings().budgets != wanted.budgets {
                game.world.set_budgets(wanted.budgets);
            }
            let news = game.frame(length);
            game.show_collision(show_collision);
            Ok(news)
        };
        let Some((announcements, boxes)) = check(&this, Self::with(&this, frame)) else {
            return this.set_physics_process_internal(false);
        };
        // Any script may free any of these nodes.
        for Announcement { mut prop, signal, event, went_through, .. } in announcements {
            if prop.is_instance_valid() {
                this.emit_signal("happened", vslice![prop, event]);
            }
            if let Some(signal) = signal.filter(|_| prop.is_instance_valid()) {
                prop.emit_signal(&signal, vslice![event]);
            }
            for signal in ["body_entered", "body_exited"] {
                if let Some(mut body) = went_through
                    .as_ref()
                    .filter(|body| body.is_instance_valid() && prop.is_instance_valid())
                    .cloned()
                {
                    body.emit_signal(signal, vslice![prop]);
                }
            }
        }
        for bounds in boxes {
            this.emit_signal("navigation_changed", vslice![bounds]);
        }
    }

    fn settings(&self) -> Settings {
        let project = |name: &str| ProjectSettings::singleton().get_setting_with_override(name);
        let down = project("physics/3d/default_gravity_vector").try_to().unwrap_or(Vector3::DOWN);
        let mut settings = Settings::default();
        settings.gravity = vec3(down * project("physics/3d/default_gravity").try_to().unwrap_or(9.8_f32));
        settings.tick_rate = Engine::singleton().get_physics_ticks_per_second().cast_unsigned();
        (settings.seed, settings.maximum_chunks, settings.authority) =
            (self.seed.into(), self.maximum_chunks, self.authority);
        settings.debris = if self.simulate_debris { DebrisMode::Simulated } else { DebrisMode::Off };
        let budgets = &mut settings.budgets;
        (budgets.live_pieces, budgets.colliding_pieces, budgets.settled_pieces) =
            (self.live_pieces, self.colliding_pieces, self.settled_pieces);
        settings
    }

    /// Gives `act` the game, with all that is in the tree placed in it.
    pub fn with<T>(this: &Gd<Self>, act: impl FnOnce(&mut Game) -> Result<T>) -> Result<T> {
        let shared = this.bind().game.clone();
        let busy =
            |_| Error::new(Code::WrongState, "the world is placing or moving nodes; make this call deferred");
        let mut game = shared.try_borrow_mut().map_err(busy)?;
        if !this.is_inside_tree() {
            return Err(Error::new(Code::WrongState, "the world is not in the scene tree"));
        }
        if game.is_none() {
            let (settings, arrivals) = (this.bind().settings(), this.bind().arrivals.clone());
            *game = Some(Game::new(settings, Scope { space: this.clone().upcast() }, arrivals)?);
        }
        let game = game.as_mut().expect("it has just been made");
        game.sync();
        act(game)
    }

    /// The world that has the node.
    pub fn of(node: &Gd<Node3D>) -> Result<Gd<Self>> {
        let message = match node.is_inside_tree() {
            true => "there is no DestructionWorld; enable the SDF plugin under Project Settings, Plugins",
            false => "add it to the scene tree first",
        };
        Scope::space_of(node)
            .and_then(|space| space.try_cast().ok())
            .ok_or_else(|| Error::new(Code::WrongState, message))
    }

    /// The same, with any error reported and a default value in its place.
    fn report<T: Default>(this: &Gd<Self>, act: impl FnOnce(&mut Game) -> Result<T>) -> T {
        check(this, Self::with(this, act)).unwrap_or_default()
    }
}

#[godot_api]
impl DestructionSpace {
    /// This world decides, and tells nobody.
    #[constant]
    const ALONE: i32 = 0;
    /// This world decides, and tells its clients.
    #[constant]
    const SERVER: i32 = 1;
    /// A server decides. This world takes no hits.
    #[constant]
    const CLIENT: i32 = 2;

    /// Any event of any prop. Its [code]type[/code] is the name of one of the signals of [Destructible3D], or [code]reset[/code], [code]audio[/code], [code]vfx[/code], [code]decal[/code], [code]decal_removed[/code] or [code]cracks[/code].
    #[signal]
    fn happened(prop: Gd<Node3D>, event: VarDictionary);

    /// What can be walked on or through has changed in these bounds. Bake the navigation there again.
    #[signal]
    fn navigation_changed(bounds: Aabb);

    /// Fires a ray, which hits the first prop on its way and goes on through glass.
    ///
    /// [param options] may have those of [method Destructible3D.hit], and [code]range[/code] in metres, [code]pierce[/code] in metres of props, [code]collision_mask[/code], and [code]exclude[/code], an array of nodes. The [code]instigator[/code] is excluded too.
    ///
    /// Returns a dictionary for each thing that it touched, with [code]collider[/code], [code]point[/code], [code]normal[/code], [code]strength[/code], [code]outcome[/code] and, for a rejected hit, [code]reason[/code].
    #[func(gd_self)]
    fn shoot(
        this: Gd<Self>,
        from: Vector3,
        direction: Vector3,
        #[opt(default = 1)] power: i32,
        #[opt(default = &Options::default())] options: Options,
    ) -> Array<VarDictionary> {
        let aim = Aim::Ray { origin: vec3(from), direction: vec3(direction) };
        Self::report(&this, |game| game.attack(aim, self::power(power)?, &options.0))
    }

    /// Moves a shape between two transforms, and hits each prop that it touches. Its options and its result are those of [method shoot].
    #[func(gd_self)]
    fn swing(
        this: Gd<Self>,
        shape: Option<Gd<Shape3D>>,
        from: Transform3D,
        to: Transform3D,
        #[opt(default = 3)] power: i32,
        #[opt(default = &Options::default())] options: Options,
    ) -> Array<VarDictionary> {
        Self::report(&this, |game| {
            let ((from, scale), (to, _)): ((Pose, Vec3), _) = (decompose(&from)?, decompose(&to)?);
            let solid =
                shape.map(Solid::of).filter(Solid::is_convex).map(|solid| solid.shape(&scale)).transpose()?;
            let (shape, _) = solid.flatten().ok_or_else(|| {
                Error::value("shape", "must be a box, sphere, capsule, cylinder or convex shape")
            })?;
            game.attack(Aim::Sweep { shape, from, to }, self::power(power)?, &options.0)
        })
    }

    /// An explosion, which fades to nothing at [param radius] metres and throws props, rubble and rigid bodies.
    ///
    /// Besides the options of [method shoot] it takes [code]inner_radius[/code], within which it has its full strength, and [code]occlusion[/code], which lets walls shelter things unless it is false.
    #[func(gd_self)]
    fn blast(
        this: Gd<Self>,
        centre: Vector3,
        radius: f32,
        #[opt(default = 4)] power: i32,
        #[opt(default = &Options::default())] options: Options,
    ) -> Array<VarDictionary> {
        Self::report(&this, |game| {
            game.attack(Aim::Blast { centre: vec3(centre), radius }, self::power(power)?, &options.0)
        })
    }

    /// Makes whole every prop with this [member Destructible3D.reset_group], or all props if it is empty.
    #[func(gd_self)]
    fn reset_props(this: Gd<Self>, #[opt(default = "")] group: GString) {
        let group = (!group.is_empty()).then(|| id_of(&group.to_string()));
        Self::report(&this, |game| game.world.apply(Command::ResetGroup { group }).map(drop));
    }

    /// What play has done to every prop, and where each has moved to. Small debris is not kept.
    #[func(gd_self)]
    fn save_damage(this: Gd<Self>) -> PackedByteArray {
        Self::report(&this, |game| {
            let is_nameless = |node: &&Gd<Node3D>| {
                node.get("id") == 0.to_variant() && node.get_path().to_string().contains('@')
            };
            if let Some(node) = game.props.by_id.values().map(|prop| &prop.node).find(is_nameless) {
                warn(
                    node,
                    "Godot has made up a part of this path, so a save will not find the prop again. Name its nodes, or give it an Id",
                );
            }
            Ok(game.world.save(Keep::default()).to_bytes().into())
        })
    }

    /// Puts every prop as [method save_damage] found it. One that is added later takes its state then. Damaged bytes change nothing, and give false.
    #[func(gd_self)]
    fn load_damage(this: Gd<Self>, bytes: PackedByteArray) -> bool {
        Self::report(&this, |game| game.world.load(&Save::from_bytes(bytes.as_slice())?).map(|_| true))
    }

    /// Starts anew with every prop whole where it was placed, as [constant ALONE], [constant SERVER] or [constant CLIENT]. Connections are closed.
    #[func(gd_self)]
    fn restart(mut this: Gd<Self>, #[opt(default = 0)] role: i32) {
        let authority = match role {
            Self::ALONE => Ok(Authority::Peer),
            Self::SERVER => Ok(Authority::Server),
            Self::CLIENT => Ok(Authority::Client),
            _ => Err(Error::value("role", "must be ALONE, SERVER or CLIENT")),
        };
        let (Some(authority), shared) = (check(&this, authority), this.bind().game.clone()) else { return };
        if let Some(game) = shared.try_borrow_mut().ok().and_then(|mut game| game.take()) {
            game.close(true);
        }
        this.bind_mut().authority = authority;
    }

    /// Opens one end of a connection, with a random key that both ends have. [method DestructionWorld.share] does this for you.
    #[func(gd_self)]
    fn open_connection(this: Gd<Self>, peer: u32, key: i64) -> bool {
        Self::report(&this, |game| {
            game.world.connect(ConnectionId(peer.into()), ConnectionDef::new(key.cast_unsigned()))?;
            game.has_joined = game.world.settings().authority == Authority::Client;
            Ok(true)
        })
    }

    /// Closes this end of a connection.
    #[func(gd_self)]
    fn close_connection(this: Gd<Self>, peer: u32) {
        Self::report(&this, |game| game.world.disconnect(ConnectionId(peer.into())));
    }

    /// The packets to send to a peer now. They may be lost or come out of order.
    #[func(gd_self)]
    fn take_packets(this: Gd<Self>, peer: u32, seconds: f64) -> Array<PackedByteArray> {
        let take = |game: &mut Game| game.world.take_packets(ConnectionId(peer.into()), seconds);
        Self::report(&this, take).into_iter().map(PackedByteArray::from).collect()
    }

    /// Takes in a packet from a peer. One that is damaged, forged or from an earlier connection changes nothing, and gives false.
    #[func(gd_self)]
    fn receive_packet(this: Gd<Self>, peer: u32, packet: PackedByteArray) -> bool {
        Self::with(&this, |game| game.world.receive_packet(ConnectionId(peer.into()), packet.as_slice()))
            .is_ok()
    }

    /// How a connection is doing: its [code]state[/code], [code]round_trip[/code], [code]lag[/code] and more. Empty if there is none.
    #[func(gd_self)]
    fn get_connection(this: Gd<Self>, peer: u32) -> VarDictionary {
        let info = Self::with(&this, |game| game.world.connection(ConnectionId(peer.into())));
        Names::default().to_variant(&serde_json::json!(info.ok())).try_to().unwrap_or_default()
    }

    /// How many ticks have been simulated.
    #[func(gd_self)]
    fn get_tick(this: Gd<Self>) -> i64 {
        Self::report(&this, |game| Ok(game.world.tick().cast_signed()))
    }

    /// Stands for all of gameplay's state. Two worlds that agree have the same.
    #[func(gd_self)]
    fn get_state_hash(this: Gd<Self>) -> GString {
        Self::report(&this, |game| Ok((&format!("{:016x}", game.world.hash())).into()))
    }

    /// How full the budgets are. It also has [code]batches[/code], the number of meshes that draw pieces, and the microseconds spent so far: [code]library_usec[/code] in simulating, and [code]add_on_usec[/code] in showing that to Godot.
    #[func(gd_self)]
    fn get_statistics(this: Gd<Self>) -> VarDictionary {
        Self::report(&this, |game| {
            let mut all = serde_json::json!(game.world.statistics());
            all["batches"] = game.batch_count().into();
            [all["library_usec"], all["add_on_usec"]] =
                game.spent.map(|spent| (spent.as_micros() as u64).into());
            Ok(Names::default().to_variant(&all).to())
        })
    }
}
