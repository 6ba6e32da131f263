//! A small project in a temporary folder: `art/` holds the inputs, and `baked/box/` is a setup.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sdf_author::{Changes, Disk, DriftKind, DriftReport, Error, Result, Setup, SetupFolder, SetupRequest};
use serde_json::Value;

pub const SOURCE: &str = "art/box.obj";
pub const PRESET: &str = "art/preset.json";
pub const INTERIOR: &str = "art/inside.png";
pub const MANIFEST: &str = "baked/box/manifest.json";
pub const PROFILE: &str = "baked/box/profile.json";
pub const ASSET: &str = "baked/box/asset.sdf";
pub const FRAGMENTS: &str = "baked/box/fragments.glb";
pub const SIMULATION: &str = "baked/box/simulation.glb";
pub const OUTPUTS: [&str; 4] = [PROFILE, ASSET, FRAGMENTS, SIMULATION];

/// Files by their paths. A folder is an empty entry whose path ends in a slash.
pub type Tree = BTreeMap<String, Vec<u8>>;

/// An OBJ box of this width in metres, with a material, and if asked with itself as simple collision.
pub fn mesh(width: f32, has_hull: bool) -> String {
    let mut text = String::from("mtllib box.mtl\nusemtl paint\n");
    for name in ["box", "UCX_box_00"].iter().take(1 + usize::from(has_hull)) {
        text += &format!("o {name}\n");
        for corner in 0..8 {
            let [x, y, z] = [1, 2, 4].map(|bit| f32::from(corner & bit != 0));
            text += &format!("v {} {y} {z}\n", x * width);
        }
        text += "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
    }
    text
}

/// An OBJ pane, or several in a row, named as glass.
pub fn panes(count: u8) -> String {
    let pane = |index: u8| {
        let left = f32::from(index) * 2.0;
        let corners =
            [(left, 0), (left + 1.0, 0), (left + 1.0, 1), (left, 1)].map(|(x, y)| format!("v {x} {y} 0\n"));
        format!("o glass_{index}\n{}f -4 -3 -2 -1\n", corners.concat())
    };
    (0..count).map(pane).collect()
}

/// Baking only copies an image, so its signature is enough.
pub fn image(mark: u8) -> Vec<u8> {
    [b"\x89PNG\r\n\x1a\n\0".as_slice(), &[mark]].concat()
}

pub fn request(change: impl FnOnce(&mut SetupRequest)) -> SetupRequest {
    let mut request = SetupRequest::confirmed();
    change(&mut request);
    request
}

pub fn both_consents() -> SetupRequest {
    request(|request| request.replace_edits = true)
}

pub fn changes() -> Changes {
    Changes::default()
}

pub struct Project {
    root: tempfile::TempDir,
}

impl Project {
    /// With inputs, and no setup yet.
    pub fn new() -> Self {
        let project = Self { root: tempfile::tempdir().unwrap() };
        project.write(SOURCE, mesh(1.0, false));
        project.write("art/box.mtl", "newmtl paint\nKd 1 0 0\nmap_Kd paint.png\n");
        project.write("art/paint.png", image(1));
        project.write(INTERIOR, image(2));
        project.write(PRESET, "{\n\"extends\": \"ceramic\",\n\"bake\": {\"pieces\": 3, \"hollow\": 0}\n}\n");
        project
    }

    pub fn baked() -> Self {
        Self::baked_with(|changes| changes)
    }

    pub fn baked_with(choose: impl FnOnce(Changes) -> Changes) -> Self {
        let project = Self::new();
        project.setup().bake(&choose(project.inputs()), &SetupRequest::default()).unwrap();
        project
    }

    pub fn glazed(preset: &str, pane_count: u8, physics: &str) -> Self {
        let project = Self::new();
        project.write(SOURCE, panes(pane_count));
        project
            .setup()
            .bake(&project.inputs().preset(preset).choice("physics", physics), &SetupRequest::default())
            .unwrap();
        project
    }

    pub fn from_tree(tree: &Tree) -> Self {
        let project = Self { root: tempfile::tempdir().unwrap() };
        tree.iter()
            .filter(|(path, _)| !path.ends_with('/'))
            .for_each(|(path, bytes)| project.write(path, bytes));
        project
    }

    pub fn inputs(&self) -> Changes {
        changes()
            .source(self.path(SOURCE))
            .preset(self.text_path(PRESET))
            .choice("interior", self.text_path(INTERIOR))
    }

    pub fn setup(&self) -> SetupFolder<'static> {
        SetupFolder::new(self.folder(), &Disk)
    }

    pub fn folder(&self) -> PathBuf {
        self.path("baked/box")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    pub fn text_path(&self, path: &str) -> String {
        self.path(path).display().to_string()
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.read(path)).unwrap()
    }

    pub fn edit(&self, path: &str, edit: impl FnOnce(&mut Value)) {
        let mut json = self.json(path);
        edit(&mut json);
        self.write(path, format!("{json:#}\n"));
    }

    /// Changes an output, leaving it a file of its kind where that can be done by hand.
    pub fn tamper(&self, path: &str) {
        if path == PROFILE {
            return self.edit(path, |profile| profile["debris_lifetime"] = 9.into());
        }
        let mut bytes = self.read(path);
        *bytes.last_mut().unwrap() ^= 1;
        self.write(path, bytes);
    }

    pub fn forget(&self, key: &str) {
        self.edit(MANIFEST, |manifest| drop(manifest.as_object_mut().unwrap().shift_remove(key).unwrap()));
    }

    /// The artist exports the mesh again.
    pub fn reexport(&self, width: f32) {
        self.write(SOURCE, mesh(width, false));
    }

    pub fn load(&self) -> Setup {
        Setup::read(&self.folder(), &Disk).unwrap()
    }

    pub fn report(&self) -> DriftReport {
        self.setup().validate(&[]).unwrap()
    }

    pub fn drift(&self) -> Vec<DriftKind> {
        self.report().drift.iter().map(|drift| drift.kind).collect()
    }

    /// Everything in the project, hidden files too.
    pub fn tree(&self) -> Tree {
        let mut tree = Tree::new();
        collect(self.root.path(), "", &mut tree);
        tree
    }

    /// The setup's own files, without its backups.
    pub fn published(&self) -> Tree {
        let is_published =
            |path: &str| path.starts_with("baked/box/") && !path.contains("/.sdf-") && !path.ends_with('/');
        self.tree().into_iter().filter(|(path, _)| is_published(path)).collect()
    }

    /// The call must fail with this code, and leave every file as it was.
    #[track_caller]
    pub fn refuses<T>(&self, code: &str, call: impl FnOnce(SetupFolder) -> Result<T>) -> Error {
        let before = self.tree();
        let error = call(self.setup()).err().expect("it should have been refused");
        assert_eq!(error.code().as_str(), code, "{error}");
        assert_eq!(differing(&before, &self.tree()), [""; 0], "{error}");
        error
    }
}

pub fn differing(one: &Tree, other: &Tree) -> Vec<String> {
    let only_in_other = other.keys().filter(|path| !one.contains_key(*path));
    one.keys().filter(|path| one.get(*path) != other.get(*path)).chain(only_in_other).cloned().collect()
}

fn collect(folder: &Path, prefix: &str, tree: &mut Tree) {
    for entry in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap()) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type().unwrap().is_dir() {
            collect(&entry.path(), &format!("{name}/"), tree);
            tree.insert(name + "/", Vec::new());
        } else {
            tree.insert(name, fs::read(entry.path()).unwrap_or_default());
        }
    }
}
