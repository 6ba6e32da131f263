//! Finds the meshes or the setups under a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sdf_core::{Code, Error, Result, json};
use serde_json::Value;

use super::disk::is_disturbed;
use super::manifest::{MANIFEST, Manifest};
use super::outputs::Role;
use super::{Changes, Storage};
use crate::Source;
use crate::files::unreadable;

const MESH_EXTENSIONS: [&str; 5] = ["fbx", "glb", "gltf", "obj", "stl"];

const SIDE_EXTENSIONS: [&str; 16] = [
    "bin", "mtl", "png", "jpg", "jpeg", "webp", "tga", "bmp", "tif", "tiff", "ktx2", "json", "txt", "md",
    "meta", "import",
];
/// In letters, which may take four bytes each.
const MAX_FOLDER_NAME: usize = 60;

type Listing = Vec<(PathBuf, bool)>;

/// The setups in `roots`, each once: a root that is one, or else all those under it, in order of path.
///
/// A root without any, or a folder that cannot be read, is listed too, so that using it says what is wrong.
pub fn find_setups(roots: &[PathBuf], storage: &dyn Storage) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for root in roots {
        let root = if root.ends_with(MANIFEST) { root.parent().unwrap_or(root) } else { root };
        let root = if root == Path::new("") { Path::new(".") } else { root };
        let first = found.len();
        walk(storage, root, &mut |folder, listing| {
            let is_setup = listing.map_or(true, |listing| is_setup(storage, folder, listing));
            if is_setup {
                found.push(folder.to_owned());
            }
            !(is_setup && folder == root)
        });
        if found.len() == first {
            found.push(root.to_owned());
        }
    }
    let mut seen = BTreeSet::new();
    found.retain(|folder| seen.insert(storage.real_path(folder).unwrap_or_else(|_| folder.clone())));
    found
}

/// Each mesh in `inputs`, or under those that are folders, with its setup's folder or why it cannot have one.
///
/// A single mesh gets `out` itself. Otherwise each gets a folder in `out`, laid out as the meshes are.
pub fn find_meshes(inputs: &[PathBuf], out: &Path, storage: &dyn Storage) -> Vec<(PathBuf, Result<PathBuf>)> {
    let mut jobs = Vec::new();
    for input in inputs {
        if storage.list(input).is_err()
            && (is_mesh(input) || storage.bytes(input).is_ok() || inputs.len() == 1)
        {
            let folder = if inputs.len() == 1 { Ok(out.to_owned()) } else { folder_named_after(input, out) };
            jobs.push((input.clone(), folder));
            continue;
        }
        let first = jobs.len();
        walk(storage, input, &mut |folder, listing| {
            match listing {
                Err(error) => jobs.push((folder.to_owned(), Err(error))),
                Ok(listing) => jobs.extend(meshes_in(storage, folder, listing).map(|mesh| {
                    (mesh.clone(), Ok(out.join(mesh.strip_prefix(input).unwrap_or(mesh).with_extension(""))))
                })),
            }
            true
        });
        if jobs.len() == first {
            let error = Error::new(Code::File, "it holds no glTF, GLB, FBX, OBJ or STL file; check the path");
            jobs.push((input.clone(), Err(error.in_file(input.display()))));
        }
    }
    let mut seen = BTreeSet::new();
    jobs.retain(|(mesh, _)| seen.insert(mesh.clone()));
    refuse_shared_folders(&mut jobs);
    jobs
}

/// Each prop in a mesh file, by the name of its node, with its setup's folder in `out` or why it cannot have one.
///
/// A file that cannot be parted gives one entry, with the reason. Of `changes`, the scale matters: it must be readable.
pub fn find_nodes(
    mesh: &Path,
    out: &Path,
    changes: &Changes,
    storage: &dyn Storage,
) -> Vec<(Option<String>, Result<PathBuf>)> {
    let source =
        changes.choices_for_any_mesh(storage).and_then(|choices| Source::read(mesh, &choices, storage));
    let nodes = match source {
        Ok(source) if !source.props.is_empty() => source.props,
        Ok(_) => {
            let message =
                "not all of its meshes have names, so it cannot be parted; name them, or bake it whole";
            return vec![(None, Err(Error::new(Code::Mesh, message).in_file(mesh.display())))];
        }
        Err(error) => return vec![(None, Err(error))],
    };
    let mut taken = BTreeSet::new();
    let folder_for = |node: String| {
        // A node's name may hold anything, and a folder's must do on every disk.
        let name = node.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
        let name = String::from_iter(name.chars().take(MAX_FOLDER_NAME));
        let free = (1..).map(|copy| if copy == 1 { name.clone() } else { format!("{name}_{copy}") });
        let free =
            free.filter(|name| !is_windows_device(name)).find(|name| taken.insert(name.to_lowercase()));
        (Some(node), Ok(out.join(free.expect("there is always a higher number"))))
    };
    nodes.into_iter().map(folder_for).collect()
}

fn is_windows_device(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let port = name.strip_suffix(|digit: char| digit.is_ascii_digit());
    matches!(&*name, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

/// The files under the folders among `inputs` that a batch passes over, other than those that go with a mesh.
pub fn find_skipped(inputs: &[PathBuf], storage: &dyn Storage) -> Vec<PathBuf> {
    let mut skipped = Vec::new();
    for input in inputs {
        walk(storage, input, &mut |folder, listing| {
            let Some(listing) = listing.ok().filter(|listing| !is_setup(storage, folder, listing)) else {
                return true;
            };
            let baked = Vec::from_iter(meshes_in(storage, folder, listing));
            let files = listing.iter().filter(|(_, is_folder)| !is_folder).map(|(path, _)| path);
            skipped.extend(
                files.filter(|path| !baked.contains(path) && !has_extension(path, &SIDE_EXTENSIONS)).cloned(),
            );
            true
        });
    }
    skipped
}

/// The stem of `...glb` would lead out of `out`, and a hidden folder would never be found again.
fn folder_named_after(mesh: &Path, out: &Path) -> Result<PathBuf> {
    let stem = mesh.file_stem().filter(|stem| !stem.as_encoded_bytes().starts_with(b"."));
    stem.map(|stem| out.join(stem)).ok_or_else(|| {
        let message = "no folder can be named after it, since its name starts with a dot; rename it";
        Error::new(Code::Value, message).in_file(mesh.display())
    })
}

/// Most artists' disks ignore case.
fn refuse_shared_folders(jobs: &mut [(PathBuf, Result<PathBuf>)]) {
    let key = |folder: &PathBuf| folder.to_string_lossy().to_lowercase();
    let mut owners: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for (mesh, folder) in jobs.iter().filter_map(|(mesh, folder)| Some((mesh, folder.as_ref().ok()?))) {
        owners.entry(key(folder)).or_default().push(mesh.clone());
    }
    for (mesh, folder) in jobs {
        let rival =
            folder.as_ref().ok().and_then(|folder| owners[&key(folder)].iter().find(|other| *other != mesh));
        if let Some(rival) = rival {
            let message =
                format!("it would share a folder with {}; rename one, or bake them apart", rival.display());
            *folder = Err(Error::new(Code::Value, message).in_file(mesh.display()));
        }
    }
}

/// Visits the folder and, where `visit` returns true, those in it. Hidden names and linked folders are passed over.
fn walk(storage: &dyn Storage, folder: &Path, visit: &mut dyn FnMut(&Path, Result<&Listing>) -> bool) {
    let mut listing = storage.list(folder).map_err(|error| unreadable(folder, &error));
    if let Ok(listing) = &mut listing {
        listing.retain(|(path, _)| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
        listing.sort();
    }
    if visit(folder, listing.as_ref().map_err(Error::clone)) {
        let inner = listing.iter().flatten().filter(|(_, is_folder)| *is_folder);
        for (inner, _) in inner {
            walk(storage, inner, visit);
        }
    }
}

/// Other tools have files named `manifest.json` too, and a setup may have lost its own.
fn is_setup(storage: &dyn Storage, folder: &Path, listing: &Listing) -> bool {
    let has = |name: &str| listing.iter().any(|(path, _)| path.ends_with(name));
    let is_ours = || {
        let manifest = storage.bytes(&folder.join(MANIFEST)).ok().and_then(|bytes| json::parse(&bytes).ok());
        let names = |manifest: &Value, key| json::field(manifest, key).is_some_and(Value::is_string);
        manifest.is_some_and(|manifest| names(&manifest, "source") && names(&manifest, "preset"))
    };
    let outputs = [Role::Asset, Role::Fragments].map(|role| has(role.usual_path()));
    outputs == [true; 2]
        || (has(MANIFEST) && (outputs.contains(&true) || is_ours()))
        || is_disturbed(storage, folder).unwrap_or(true)
}

fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension().is_some_and(|extension| among.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn is_mesh(path: &Path) -> bool {
    has_extension(path, &MESH_EXTENSIONS)
}

/// A setup's own outputs are not sources.
fn meshes_in<'a>(
    storage: &dyn Storage,
    folder: &Path,
    listing: &'a Listing,
) -> impl Iterator<Item = &'a PathBuf> {
    let mut outputs = Vec::new();
    if is_setup(storage, folder, listing) {
        let manifest =
            storage.bytes(&folder.join(MANIFEST)).ok().and_then(|bytes| Manifest::parse(&bytes).ok());
        let manifest = manifest.unwrap_or_default();
        outputs.extend(Role::ALL.map(|role| folder.join(manifest.output(role))));
    }
    let files = listing.iter().filter(|(_, is_folder)| !is_folder).map(|(path, _)| path);
    // Packs ship one prop as FBX and in other formats too.
    let others = files.clone().filter(|path| is_mesh(path) && !has_extension(path, &["fbx"]));
    let others = BTreeSet::from_iter(others.map(|path| path.file_stem()));
    let is_twin = move |path: &Path| has_extension(path, &["fbx"]) && others.contains(&path.file_stem());
    files.filter(move |path| is_mesh(path) && !is_twin(path) && !outputs.contains(path))
}
