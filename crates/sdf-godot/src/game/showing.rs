//! Shows Godot what the world has: in a prop's own nodes, in its pieces, and in Godot's physics.

use std::collections::BTreeSet;
use std::time::Instant;

use godot::prelude::*;
use sdf_sim::{AnyEvent, Bounds, CosmeticKind, EventKind, Moved, Object, PropId, Vec3};

use super::state::Game;
use crate::convert::vec3;
use crate::drawing::{Lines, Looks, show_intact};

/// Collision is drawn within this many metres of the camera.
const DEBUG_REACH: f32 = 30.0;

impl Game {
    pub(super) fn show_changes(&mut self, events: &[AnyEvent]) {
        use EventKind::*;
        let (mut redrawn, mut renewed) = (BTreeSet::new(), BTreeSet::new());
        for event in events {
            match event {
                AnyEvent::Gameplay(event) => match event.kind {
                    Destroyed { .. } | Chipped { .. } | StructureChanged { .. } | StageChanged(_) => {
                        _ = self.changed.insert(event.id.prop)
                    }
                    Loaded | Reset | Lost => _ = renewed.insert(event.id.prop),
                    _ => {}
                },
                AnyEvent::Cosmetic(event) => {
                    match &event.kind {
                        CosmeticKind::ShardMade { piece, geometry, .. } => {
                            self.drawing.add_shard(*piece, geometry.clone())
                        }
                        CosmeticKind::PieceShrinking { piece, .. } => _ = self.shrinking.insert(*piece),
                        CosmeticKind::PieceRemoved { piece, .. } => _ = self.shrinking.remove(piece),
                        CosmeticKind::PieceSpawned { .. } => {}
                        _ => continue,
                    }
                    redrawn.insert(event.id.prop);
                }
            }
        }
        for id in std::mem::take(&mut self.changed).union(&renewed).copied() {
            let before = renewed.contains(&id).then(|| self.bounds_of(id)).flatten();
            self.show_prop(id);
            let after = renewed.contains(&id).then(|| self.bounds_of(id)).flatten();
            self.opened.extend(before.into_iter().chain(after));
            redrawn.insert(id);
        }
        redrawn.extend(self.shrinking.iter().map(|piece| piece.prop));
        for id in redrawn {
            match self.props.by_id.get(&id).filter(|prop| prop.subject.root.is_instance_valid()) {
                // Its pieces stay as they were last drawn.
                Some(prop) if prop.as_disabled.is_some() => {
                    self.drawing.set_visible(id, prop.node.is_visible_in_tree());
                }
                Some(prop) => {
                    self.drawing.redraw(
                        &self.world,
                        id,
                        &Looks { subject: &prop.subject, bake: &prop.bake, names: &prop.names },
                    );
                    self.drawing.set_visible(id, prop.node.is_visible_in_tree());
                }
                None => self.drawing.forget(id),
            }
        }
    }

    /// Gives a prop's own nodes and its colliders the state that it has now.
    fn show_prop(&mut self, id: PropId) {
        let (Ok(info), Some(prop)) = (self.world.prop(id), self.props.by_id.get_mut(&id)) else { return };
        if prop.as_disabled.is_some() {
            return;
        }
        if std::mem::replace(&mut prop.life, info.life) != info.life {
            prop.colliders = Default::default();
        }
        prop.is_carried = info.carrier.is_some();
        let layers = prop.layers();
        prop.colliders.rebuild(&self.world, &info, &prop.node, layers, &mut self.shapes);
        if info.intact {
            prop.stage.show(
                self.world.appearance(id).unwrap_or_default(),
                &prop.subject,
                &prop.bake,
                &prop.names,
            );
        }
        show_intact(&prop.subject, info.intact);
        if prop.is_led(&self.world, &info) {
            prop.root.follow(&info.pose);
        }
    }

    pub(super) fn take_solid_moves(&mut self, moves: &[Moved]) {
        // What has not moved again would be left part of the way.
        if self.clock.share(1.0) < 1.0 {
            self.pose_solids(1.0, true);
        }
        self.moving.clear();
        for moved in moves {
            let Some((id, prop)) =
                moved.object.prop().and_then(|id| Some((id, self.props.by_id.get_mut(&id)?)))
            else {
                continue;
            };
            let info = matches!(moved.object, Object::Prop(_)).then(|| self.world.prop(id).ok()).flatten();
            // No event tells that a carrier has gone, or tells a client of a pick-up.
            if info.as_ref().is_some_and(|info| info.carrier.is_some() != prop.is_carried) {
                prop.is_carried = !prop.is_carried;
                prop.colliders.set_layers(prop.layers());
            }
            self.moving.push((id, *moved, info.is_some_and(|info| prop.is_led(&self.world, &info))));
        }
    }

    /// Puts the roots of whole props `share` of the way through the last tick, and `with_colliders` Godot's bodies too.
    pub(super) fn pose_solids(&mut self, share: f32, with_colliders: bool) {
        for (id, moved, is_led) in &self.moving {
            let Some(prop) = self.props.by_id.get_mut(id) else { continue };
            let pose = if share < 1.0 { moved.blended(share) } else { moved.current };
            if with_colliders {
                prop.colliders.move_to(moved.object, &pose);
            }
            if *is_led {
                prop.root.follow(&pose);
            }
        }
    }

    /// Draws what moves as it is `fraction` of the way through Godot's last physics frame.
    pub fn blend(&mut self, fraction: f32) {
        let (start, share) = (Instant::now(), self.clock.share(fraction));
        self.drawing.blend(share);
        self.pose_solids(share, false);
        self.spent[1] += start.elapsed();
    }

    /// Before the scripts of a physics frame run, puts the nodes of whole props where their colliders are.
    pub fn finish_blend(&mut self) {
        self.pose_solids(self.clock.share(1.0), false);
    }

    pub fn show_collision(&mut self, is_shown: bool) {
        self.lines = None;
        let Some(viewport) = self.scope.space.get_viewport().filter(|_| is_shown) else { return };
        let Some((camera, scene)) = viewport.get_camera_3d().zip(viewport.find_world_3d()) else { return };
        let (eye, reach) = (vec3(camera.get_global_position()), Vec3::repeat(DEBUG_REACH));
        self.lines = self
            .world
            .debug_lines(&Bounds { min: eye - reach, max: eye + reach })
            .ok()
            .map(|lines| Lines::new(&scene, &lines));
    }

    /// The triangles of a prop's colliders. It may have been placed since the last tick, and have none yet.
    pub fn solid_faces(&mut self, id: PropId) -> PackedVector3Array {
        self.show_prop(id);
        self.props.by_id.get(&id).iter().flat_map(|prop| prop.colliders.faces()).collect()
    }
}
