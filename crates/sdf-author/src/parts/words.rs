//! What the words in an artist's names say that a thing is made of.

/// A kind of material, as far as breaking goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Substance {
    Wood,
    Stone,
    Ceramic,
    Glass,
    Metal,
    Soft,
    Organic,
    /// Something else that does not shatter, such as plastic or wax.
    Tough,
    /// What leaves no piece, such as a flame.
    Fleeting,
}

impl Substance {
    pub(crate) fn breaks(self) -> bool {
        !matches!(self, Self::Metal | Self::Soft | Self::Tough | Self::Fleeting)
    }
}

const WORDS: [(Substance, &str); 9] = [
    (Substance::Wood, "wood wooden timber plank oak pine birch walnut mahogany plywood bamboo bark log"),
    (
        Substance::Stone,
        "stone rock marble granite concrete cement brick masonry cobble cobblestone plaster mortar sandstone soil dirt",
    ),
    (Substance::Ceramic, "ceramic clay porcelain terracotta pottery china tile rooftile shingle"),
    (Substance::Glass, "glass glazing pane lens lense crystal mirror"),
    (
        Substance::Metal,
        "metal metallic iron steel brass bronze copper gold silver chrome aluminium aluminum tin pewter rust \
        chain hinge hoop nail bolt rivet screw clasp latch lock padlock bracket wire lantern",
    ),
    (
        Substance::Soft,
        "cloth fabric textile velvet linen cotton wool canvas burlap leather fur rubber foam cushion pillow upholstery \
        mattress blanket curtain rope rigging string twine hose sail flag banner bag sack cork paper label straw hay \
        flower leaf leave foliage plant grass lampshade",
    ),
    (
        Substance::Organic,
        "pumpkin melon watermelon fruit apple cabbage vegetable mushroom cheese bread gourd",
    ),
    (Substance::Tough, "plastic wax candle"),
    (Substance::Fleeting, "flame smoke liquid fluid"),
];

/// The words of a name, in lower case. `RoofTiles_Red.001` has roof, tiles and red.
pub(crate) fn words_of(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        if letter.is_alphabetic() {
            if !previous.is_alphabetic() || (previous.is_lowercase() && letter.is_uppercase()) {
                words.push(String::new());
            }
            words.last_mut().expect("one was just started").extend(letter.to_lowercase());
        }
        previous = letter;
    }
    words
}

/// Whether the word, or its singular, is in a list with spaces between.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    let forms = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
    list.split(' ').any(|known| forms.contains(&Some(known)))
}

/// What the last word that says anything says, since in `RubberWood` and `GlassLabel` that is the noun.
pub(crate) fn substance_in(words: &[String]) -> Option<(Substance, &str)> {
    words.iter().rev().find_map(|word| {
        WORDS.iter().find(|(_, list)| is_among(word, list)).map(|(substance, _)| (*substance, word.as_str()))
    })
}

/// For each name, what it says and by which word. The words that all of them start with name the prop, and say nothing.
pub(super) fn tell_apart(names: &[&str]) -> Vec<Option<(Substance, String)>> {
    let all = Vec::from_iter(names.iter().map(|name| words_of(name)));
    let first = all.first().map_or(&[][..], Vec::as_slice);
    let shared = all.iter().map(|words| words.iter().zip(first).take_while(|(a, b)| a == b).count()).min();
    let own = |words: &Vec<String>| {
        substance_in(&words[shared?..]).map(|(substance, word)| (substance, word.to_owned()))
    };
    all.iter().map(own).collect()
}

#[cfg(test)]
mod tests {
    use super::Substance::*;
    use super::*;

    #[test]
    fn only_the_words_that_differ_say_what_a_part_is() {
        let said = |names: &[&str]| {
            Vec::from_iter(tell_apart(names).into_iter().map(|found| found.map(|(it, _)| it)))
        };
        assert_eq!(
            said(&["GlassCase_Base", "GlassCase_Glass.001", "GlassCase_Hinges"]),
            [None, Some(Glass), Some(Metal)]
        );
        assert_eq!(
            said(&["RubberWood", "RoofTiles_Red", "block", "tint"]),
            [Some(Wood), Some(Ceramic), None, None]
        );
        assert_eq!(said(&["iron"]), [None]);
    }
}
