//! What a node's name means to Unreal, Godot and Unity.

/// What a name says that its node is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    /// It is not drawn, and its convex hull is collision.
    Hull,
    /// It is not drawn, and its triangles are collision.
    Collider,
    /// It is drawn, and its convex hull is collision too.
    DrawnHull,
    /// It is neither drawn nor collision: a socket, an occluder or a navigation mesh.
    Helper,
    /// It is left out, with all that is under it.
    NotImported,
}

/// Unreal's: a convex hull, its older spelling, a box, a capsule, a sphere.
const COLLISION_PREFIXES: [&str; 5] = ["UCX_", "MCDCX_", "UBX_", "UCP_", "USP_"];
/// Only in capitals, since `Socket_Wall` is more likely a prop.
const SOCKET_PREFIX: &str = "SOCKET_";
/// Godot's. Those with no purpose leave the mesh drawn. `wheel` does too, and is better kept as part of the name.
const SUFFIXES: [(&str, Option<Purpose>); 10] = [
    ("convcolonly", Some(Purpose::Hull)),
    ("colonly", Some(Purpose::Collider)),
    ("convcol", Some(Purpose::DrawnHull)),
    ("occonly", Some(Purpose::Helper)),
    ("navmesh", Some(Purpose::Helper)),
    ("noimp", Some(Purpose::NotImported)),
    ("col", None),
    ("occ", None),
    ("rigid", None),
    ("vehicle", None),
];
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// A name, taken apart.
#[derive(Debug, PartialEq)]
pub(super) struct Meaning {
    pub(super) purpose: Option<Purpose>,
    /// Its level of detail. 0 is the finest.
    pub(super) lod: Option<u32>,
    /// The name without what gave the other two. For collision, this is the mesh that it names.
    pub(super) base: String,
}

impl Meaning {
    pub(super) fn of(name: &str) -> Self {
        let name = name.trim();
        let (purpose, rest) = without_prefix(name)
            .map(|(purpose, rest)| (Some(purpose), rest))
            .or_else(|| {
                SUFFIXES.iter().find_map(|(word, purpose)| Some((*purpose, without_suffix(name, word)?)))
            })
            .unwrap_or_else(|| (None, name.to_owned()));
        match without_lod(&rest) {
            Some((lod, stem, tail)) => Self { purpose, lod: Some(lod), base: format!("{stem}{tail}") },
            None => Self { purpose, lod: None, base: rest },
        }
    }
}

/// What a name with a level of detail is a level of: `Crate` for `Crate_LOD1_lid`. Empty for `LOD_1`.
pub(super) fn lod_stem(name: &str) -> &str {
    without_lod(name).map_or("", |(_, stem, _)| stem)
}

fn without_prefix(name: &str) -> Option<(Purpose, String)> {
    // Maya puts a namespace, or the path of a name that is not unique, in front.
    let (namespace, own) = name.split_at(name.rfind([':', '|']).map_or(0, |at| at + 1));
    if own.starts_with(SOCKET_PREFIX) {
        return Some((Purpose::Helper, name.to_owned()));
    }
    COLLISION_PREFIXES.iter().find_map(|prefix| {
        let (start, rest) = own.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then(|| (Purpose::Hull, format!("{namespace}{rest}")))
    })
}

/// Godot takes `-word` or `_word` at the end, before any number that a copy was given, and `$word` anywhere.
///
/// Older Blenders write `object_mesh` as the name in an OBJ file, so `-word_` counts in the middle too.
pub(super) fn without_suffix(name: &str, word: &str) -> Option<String> {
    let lower = name.to_ascii_lowercase();
    let (at, _) = lower.match_indices(word).find(|(at, _)| {
        let after = &lower[at + word.len()..];
        let is_last = after.chars().all(|letter| letter.is_ascii_digit() || "._ ".contains(letter));
        match lower[..*at].chars().next_back() {
            Some('$') => !after.starts_with(char::is_alphabetic),
            Some('-') => is_last || after.starts_with('_'),
            Some('_') => is_last,
            _ => false,
        }
    })?;
    Some(format!("{}{}", &name[..at - 1], &name[at + word.len()..]))
}

/// Unity and Unreal write `Crate_LOD1`, Unreal also `LOD1_Crate`, and Maya `LOD_1`.
///
/// Returns the level, the name of what it is a level of, and what follows.
fn without_lod(name: &str) -> Option<(u32, &str, &str)> {
    name.to_ascii_lowercase().match_indices("lod").find_map(|(at, word)| {
        let (before, after) = (&name[..at], &name[at + word.len()..]);
        let starts_a_word = !before.ends_with(char::is_alphabetic)
            || (before.ends_with(char::is_lowercase) && name[at..].starts_with('L'));
        let number = after.strip_prefix('_').unwrap_or(after);
        let rest = number.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let lod = number[..number.len() - rest.len()].parse().ok()?;
        (starts_a_word && !rest.starts_with(char::is_alphabetic)).then(|| {
            match before.trim_end_matches(SEPARATORS) {
                "" => (lod, rest.trim_start_matches(SEPARATORS), ""),
                before => (lod, before, rest),
            }
        })
    })
}

/// The meshes that collision with this base name may be meant for, the likeliest first.
///
/// Artists number the hulls of `Crate` as `Crate_00` and `Crate_01`. When Blender copies them with their
/// mesh, it adds the same `.001` to each.
pub(super) fn possible_owners(base: &str) -> Vec<String> {
    /// A mesh's own number, its hull's, and one more that a copy in Maya added.
    const MAX_NUMBERS: usize = 3;
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|letter| letter.is_ascii_digit());
    let copy_at = base.rfind('.').filter(|&at| is_number(&base[at + 1..])).unwrap_or(base.len());
    let (original, copy) = base.split_at(copy_at);
    let without_number = |name: &&'_ str| {
        let rest = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        (rest.len() < name.len()).then(|| &original[..rest.strip_suffix(SEPARATORS).unwrap_or(rest).len()])
    };
    let stems = std::iter::successors(Some(original), without_number).take(1 + MAX_NUMBERS);
    stems.clone().map(|stem| format!("{stem}{copy}")).chain(stems.map(str::to_owned)).collect()
}

#[cfg(test)]
mod tests {
    use super::Purpose::*;
    use super::*;

    #[test]
    fn names_are_taken_apart_as_the_engines_do() {
        let cases = [
            ("UBX_Crate_00", Some(Hull), None, "Crate_00"),
            ("ucp_Post.001", Some(Hull), None, "Post.001"),
            ("kit:USP_Ball1", Some(Hull), None, "kit:Ball1"),
            ("UCX_Crate_LOD0_01", Some(Hull), Some(0), "Crate_01"),
            ("Crate-convcolonly.001", Some(Hull), None, "Crate.001"),
            ("Crate_ColOnly_2", Some(Collider), None, "Crate_2"),
            ("Crate$colonly big", Some(Collider), None, "Crate big"),
            ("Crate-colonly_Cube.004", Some(Collider), None, "Crate_Cube.004"),
            ("Crate-convcol", Some(DrawnHull), None, "Crate"),
            ("Crate-rigid", None, None, "Crate"),
            ("Floor-navmesh", Some(Helper), None, "Floor"),
            ("SOCKET_Lid", Some(Helper), None, "SOCKET_Lid"),
            ("Crate_LOD2.001", None, Some(2), "Crate.001"),
            ("CrateLOD1", None, Some(1), "Crate"),
            ("LOD1_Crate", None, Some(1), "Crate"),
            ("LOD_3", None, Some(3), ""),
        ];
        for (name, purpose, lod, base) in cases {
            assert_eq!(Meaning::of(name), Meaning { purpose, lod, base: base.into() }, "{name}");
        }
    }

    #[test]
    fn an_ordinary_name_means_nothing() {
        for name in
            ["Socket_Wall", "stone_column", "clod2", "lodGroup1", "cart_wheel", "UCX", "木箱", "a_col_b", ""]
        {
            assert_eq!(Meaning::of(name), Meaning { purpose: None, lod: None, base: name.into() });
        }
    }

    #[test]
    fn a_copied_hull_goes_to_the_copied_mesh_first() {
        assert_eq!(
            possible_owners("Crate_02_00.001"),
            ["Crate_02_00.001", "Crate_02.001", "Crate.001", "Crate_02_00", "Crate_02", "Crate"]
        );
    }
}
