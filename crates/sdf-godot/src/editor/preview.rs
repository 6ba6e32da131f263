//! Shows a prop's pieces, collision and joints in the viewport. None of it is saved.

use godot::classes::RenderingServer;
use godot::prelude::*;
use sdf_sim::{Pose, Vec3};

use super::survey::{Survey, surroundings};
use crate::bake::DestructionBake;
use crate::convert::{signature, transform};
use crate::drawing::{Batch, Lines, show_intact};
use crate::subject::Subject;
use crate::wish::Wish;

/// At the end of the slider, a piece is this many times as far from the prop's middle as it was.
const SPREAD: f32 = 2.5;

#[derive(Default)]
pub struct Preview {
    exploded: Option<Exploded>,
    lines: Option<Lines>,
    /// Stands for all that the lines were drawn from.
    surveyed: Option<u64>,
    pub warnings: Vec<String>,
}

struct Exploded {
    batch: Batch,
    /// Stands for the bake and the materials that the batch was made of.
    signature: u64,
    subject: Subject,
}

impl Drop for Exploded {
    fn drop(&mut self) {
        show_intact(&self.subject, true);
    }
}

impl Preview {
    /// Whether it must follow the slider and the node in every frame.
    pub fn is_active(&self, node: &Gd<Node3D>) -> bool {
        self.exploded.is_some() || Wish(node).get::<f32>("explode") > 0.0
    }

    pub fn explode(&mut self, node: &Gd<Node3D>, subject: Subject) {
        let amount = Wish(node).get::<f32>("explode");
        let bake = Wish(node)
            .get::<Option<Gd<DestructionBake>>>("bake")
            .filter(|_| amount > 0.0 && node.is_visible_in_tree());
        let Some((id, bake)) = bake.and_then(|bake| Some((bake.instance_id(), bake.bind().loaded().ok()?)))
        else {
            self.exploded = None;
            return;
        };
        let (materials, place) = (bake.materials(&subject), subject.root.get_global_transform());
        let looks = Vec::from_iter(materials.iter().flatten().map(Gd::instance_id));
        let nodes = Vec::from_iter(subject.meshes.iter().map(|shown| shown.node.instance_id()));
        let signature = signature((id, looks, nodes, place.basis.determinant() < 0.0));
        self.exploded.take_if(|exploded| exploded.signature != signature);
        let exploded = self.exploded.get_or_insert_with(|| {
            let batch = Batch::new(&subject, bake.skin(), bake.asset.all_pieces().count(), &materials);
            Exploded { batch, signature, subject }
        });
        show_intact(&exploded.subject, false);
        let unbaked = place * transform(&Pose::identity(), &Vec3::repeat(1.0).component_div(&bake.scale));
        // They spread upwards from the base, so that none goes under the floor.
        let middle = bake
            .asset
            .intact
            .bounds()
            .map_or_else(Vec3::zeros, |it| Vec3::new(it.centre().x, it.min.y, it.centre().z));
        let mut server = RenderingServer::singleton();
        for (bone, piece) in (0..).zip(&bake.asset.pieces) {
            let centre = middle + (piece.mass.centre() - middle) * (1.0 + amount * (SPREAD - 1.0));
            exploded.batch.pose(&mut server, bone, unbaked * transform(&centre.into(), &Vec3::repeat(1.0)));
        }
    }

    /// Draws the lines that are asked for, anew if the prop or anything near it has changed.
    pub fn survey(&mut self, node: &Gd<Node3D>, subject: &Subject) {
        let shown = ["show_collision", "show_joints"].map(|property| Wish(node).get::<bool>(property));
        let near = shown.contains(&true).then(|| surroundings(node, subject));
        let state = near.as_ref().map(|near| signature((shown, near.signature())));
        if std::mem::replace(&mut self.surveyed, state) == state {
            return;
        }
        let Survey { collision, joints, warnings } = near.map(|near| near.survey(node)).unwrap_or_default();
        let lines = Vec::from_iter(
            [collision, joints]
                .into_iter()
                .zip(shown)
                .filter(|(_, is_shown)| *is_shown)
                .flat_map(|(lines, _)| lines),
        );
        self.lines =
            node.get_world_3d().filter(|_| !lines.is_empty()).map(|world| Lines::new(&world, &lines));
        self.warnings = warnings;
    }
}
