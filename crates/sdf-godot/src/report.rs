//! Tells of what went wrong in Godot's own output, and in its users' words.

use godot::global::{push_error, push_warning};
use godot::prelude::*;
use sdf_sim::{Error, Result};

/// The library speaks of the command's flags. These are what the inspector has in their place.
const WORDS: [(&str, &str); 7] = [
    ("`--mass KG`", "Mass"),
    ("`--glass NAME`", "`glass` under More Choices"),
    ("`--glass`", "`glass` under More Choices"),
    ("`--part`", "Parts"),
    ("`--solid NAME`", "`solid` under Parts"),
    ("`--shell NAME`", "`shell` under Parts"),
    (
        "choose one with `--node`, or make a setup of each with `--each-node`",
        "give each a Destructible3D of its own",
    ),
];

/// One of the library's sentences, for someone who has never seen its command.
pub fn reworded(sentence: &str) -> String {
    let mut text = WORDS.iter().fold(sentence.to_owned(), |text, (from, to)| text.replace(from, to));
    if let Some((doubt, _)) = text.split_once("; ").filter(|(_, cure)| cure.contains("--source-scale")) {
        text = format!("{doubt}; check the node's scale, and Root Scale in the Import dock");
    }
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

pub fn explained(error: &Error) -> String {
    let places = error.file().into_iter().chain([error.place()]).filter(|place| !place.is_empty());
    reworded(&(String::from_iter(places.map(|place| format!("`{place}`: "))) + error.message()))
}

fn about(node: &Gd<Node>, text: &str) -> [Variant; 1] {
    let name = if node.is_inside_tree() { node.get_path().to_string() } else { node.get_class().to_string() };
    [format!("{name}: {text}").to_variant()]
}

pub fn warn(node: &Gd<impl Inherits<Node>>, text: &str) {
    push_warning(&about(&node.clone().upcast(), text));
}

/// The value, or else `None` and an error that names the node.
pub fn check<T>(node: &Gd<impl Inherits<Node>>, result: Result<T>) -> Option<T> {
    result.inspect_err(|error| push_error(&about(&node.clone().upcast(), &explained(error)))).ok()
}
