//! Notices that a source whose bytes are unchanged is now read as another prop, as after a reader was mended.

use std::path::Path;

use sdf_core::{Result, json};
use sdf_fracture::{Collision, Mesh};
use serde_json::json;

use super::drift::Effect;
use super::fingerprint::Recorder;
use super::folder::Opened;
use super::outputs::Role;
use super::{Drift, DriftKind, SetupFolder};
use crate::collision::authored_hulls;
use crate::fields::canonical;
use crate::import::all_materials;
use crate::{Choices, Source};

/// The choices that [`Source::read`] uses.
const READ_WITH: [&str; 4] = ["node", "source_scale", "up_axis", "pivot"];

impl Source {
    /// A hash of all that a bake takes from it, in hex.
    pub(super) fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        let mut add = |bytes: &[u8]| _ = hasher.update(blake3::hash(bytes).as_bytes());
        for mesh in self.proxies.iter().map(|proxy| &proxy.mesh).chain([&self.mesh]) {
            lists_of(mesh).for_each(|list| add(&list));
        }
        for material in &self.materials {
            add(canonical(&material.definition).to_string().as_bytes());
            for texture in &material.textures {
                add(&texture.image.bytes);
                add(canonical(&json!(texture.sampler)).to_string().as_bytes());
            }
        }
        add(&Vec::from_iter(self.proxies.iter().map(|proxy| u8::from(proxy.is_convex))));
        add(&Vec::from_iter(self.node_of.iter().flat_map(|node| node.to_le_bytes())));
        hasher.finalize().to_string()
    }
}

fn lists_of(mesh: &Mesh) -> impl Iterator<Item = Vec<u8>> {
    let attributes = [
        mesh.positions.as_flattened(),
        mesh.normals.as_flattened(),
        mesh.uvs.as_flattened(),
        mesh.second_uvs.as_flattened(),
        mesh.tangents.as_flattened(),
        mesh.colours.as_flattened(),
    ];
    let attributes =
        attributes.into_iter().map(|list| list.iter().flat_map(|number| number.to_le_bytes()).collect());
    let indices = [mesh.triangles.as_flattened(), &mesh.slots].into_iter();
    attributes.chain(indices.map(|list| list.iter().flat_map(|index| index.to_le_bytes()).collect()))
}

impl SetupFolder<'_> {
    /// For a source whose files are as the manifest recorded them. It is read with the choices of the last bake.
    pub(super) fn reading_drift(&self, opened: &Opened, path: &Path) -> Result<Option<Drift>> {
        let (Some(record), Some(prints)) = (&opened.manifest.baked, &opened.manifest.fingerprints) else {
            return Ok(None);
        };
        let recorded = record.choices.iter().filter(|(name, _)| READ_WITH.contains(&name.as_str()));
        let recorded = recorded.map(|(name, value)| (name.clone(), value.clone())).collect();
        // A record that has been edited into nonsense shows as `choices_changed`.
        let Some(choices) =
            json::overlay(&Choices::default(), &recorded).ok().filter(|choices| choices.check().is_ok())
        else {
            return Ok(None);
        };
        let recorder = Recorder::new(self.storage);
        let source = Source::read(path, &choices, &recorder);
        recorder.finish()?;
        let drift = |effect, explanation: &str, action| {
            Drift::new(DriftKind::SourceChanged, effect, path, explanation, action)
        };
        let source = match source {
            Ok(source) => source,
            // What this build cannot read, it cannot judge.
            Err(_)
                if !cfg!(feature = "fbx")
                    && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("fbx")) =>
            {
                return Ok(None);
            }
            Err(error) => {
                let explanation =
                    format!("the source is unchanged, but cannot be read now: {}", error.message());
                return Ok(Some(drift(
                    Effect::BadInput,
                    &explanation,
                    "export it again, then run `sdf regenerate`",
                )));
            }
        };
        let is_same = match &prints.reading {
            Some(digest) => *digest == source.digest(),
            None => self.outputs_show(opened, &source),
        };
        let explanation =
            "the source is unchanged, but its meshes, collision or materials now read differently";
        let action = "run `sdf regenerate` to bake it as it reads now; `sdf restore` undoes that";
        Ok((!is_same).then(|| drift(Effect::Outdated, explanation, action)))
    }

    /// A manifest of format 2 has no hash of the reading, but its outputs hold copies of what was read.
    ///
    /// An output that was edited shows nothing, and has drift of its own.
    fn outputs_show(&self, opened: &Opened, source: &Source) -> bool {
        let asset = opened.asset(&self.path).ok().filter(|_| opened.is_as_stamped(Role::Asset));
        let has_same_shape = asset.is_none_or(|asset| {
            let is_authored =
                asset.panes.is_empty() && !opened.manifest.outputs.contains_key(&Role::Simulation);
            let has_same_hulls = match &asset.collision {
                Collision::Hulls(hulls) if is_authored && !hulls.is_empty() => {
                    hulls.len() == authored_hulls(source).len()
                }
                _ => true,
            };
            asset.intact == source.mesh && has_same_hulls
        });
        let path = self.path.join(opened.manifest.output(Role::Fragments));
        let fragments = opened.output(Role::Fragments).filter(|_| opened.is_as_stamped(Role::Fragments));
        let materials = fragments.and_then(|bytes| all_materials(bytes, &path, self.storage).ok());
        has_same_shape && materials.is_none_or(|materials| materials.starts_with(&source.materials))
    }
}
