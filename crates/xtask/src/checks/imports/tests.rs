use super::check;
use crate::checks::made_up::faults;

/// How many cycles there are in a crate that is all in one file.
fn cycles(source: &str) -> usize {
    faults(check, "demo", &[("src/lib.rs", source)]).len()
}

/// Whether `code` in a module `b` closes a cycle with a module `a` that imports it.
fn imports_a(code: &str) -> bool {
    let a = "mod a { use crate::b::B; pub struct A; pub fn make() {} }";
    cycles(&format!("{a} mod b {{ pub struct B; {code} }} pub use a::{{A, A as Renamed}};")) == 1
}

#[test]
fn a_cycle_is_shown_with_its_files_and_lines() {
    let files = [
        ("src/lib.rs", "mod a; mod b; mod c;"),
        ("src/a.rs", "use crate::b::B;\npub struct A;"),
        ("src/b/mod.rs", "mod inner;\npub struct B;"),
        ("src/b/inner.rs", "\n\nuse crate::{c::{self}};"),
        ("src/c.rs", "fn make() {\n    super::a::A;\n}"),
    ];
    let expected = "demo: these modules import each other:
    a -> b: crates/demo/src/a.rs:1 names `crate::b::B`
    b -> c: crates/demo/src/b/inner.rs:3 names `crate::c`
    c -> a: crates/demo/src/c.rs:2 names `super::a::A`";
    assert_eq!(faults(check, "demo", &files), [expected]);
}

#[test]
fn every_way_of_naming_an_item_is_an_import() {
    for code in [
        "use crate::a::A;",
        "pub use crate::a::A;",
        "use super::{a::{A as Other}};",
        "use crate::A;",
        "use crate::Renamed;",
        "use crate::*; struct Holder(A);",
        "struct Holder(Vec<crate::a::A>);",
        "fn run() { use crate::a::make; }",
        "fn run() { assert!(super::a::make()); }",
        "macro_rules! run { () => { $crate::a::make() } }",
        "struct Holder { #[serde(default = \"crate::a::make\")] field: u8 }",
        "#[cfg(not(test))] use crate::a::A;",
    ] {
        assert!(imports_a(code), "{code}");
    }
}

#[test]
fn tests_comments_and_variables_are_not_imports() {
    for code in [
        "",
        "#[cfg(test)] mod tests { use crate::a::A; }",
        "#[test] fn runs() { crate::a::make(); }",
        "impl B { #[cfg(test)] fn sample() -> crate::A {} }",
        "/// See [`crate::a::A`].\nstruct Documented;",
        "use crate::*; fn run(a: u8) { a; }",
        "use other_crate::a::A;",
    ] {
        assert!(!imports_a(code), "{code}");
    }
}

#[test]
fn names_are_followed_through_globs_macros_and_functions_named_as_their_modules() {
    let b = "mod b { pub struct B; use crate::Made; }";
    assert_eq!(cycles(&format!("mod a {{ use crate::B; make! {{ Made }} }} {b} pub use {{a::*, b::*}};")), 1);
    let b = "mod b { pub struct B; fn go() { crate::run(); } }";
    assert_eq!(cycles(&format!("mod run {{ pub fn run(_: crate::b::B) {{}} }} {b} pub use run::run;")), 1);
}

#[test]
fn a_cycle_is_found_at_any_depth() {
    let pair = "mod a { pub struct A(super::b::B); } mod b { pub struct B(crate::x::y::a::A); }";
    assert_eq!(cycles(&format!("mod x {{ mod y {{ {pair} }} }}")), 1);
}

#[test]
fn a_parent_may_pass_a_child_on_but_not_use_one_that_uses_it() {
    let family = "pub struct Parent; mod child { pub struct Child(super::Parent); } pub use child::Child;";
    assert_eq!(cycles(&format!("mod parent {{ {family} }}")), 0);
    assert_eq!(cycles(&format!("mod parent {{ {family} struct Holder(Child); }}")), 1);
    assert_eq!(cycles(&format!("{family} struct Holder(Child);")), 1);
}

#[test]
fn the_simulation_keeps_the_order_of_its_folders() {
    let in_sim = |source| faults(check, "sdf-sim", &[("src/lib.rs", source)]);
    assert!(in_sim("mod api { pub struct Command; } mod world { use crate::api::Command; }").is_empty());

    let backwards = in_sim("mod api { use crate::world::World; } mod world { pub struct World; }");
    let expected = "sdf-sim: a folder imports a later one:
    api -> world: crates/sdf-sim/src/lib.rs:1 names `crate::world::World`";
    assert_eq!(backwards, [expected]);

    assert!(in_sim("mod stray {}")[0].starts_with("sdf-sim: `stray` has no place"));
}
