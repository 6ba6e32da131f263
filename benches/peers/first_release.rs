//! Prints the time of the work that is named, in seconds. `first-release` builds it inside the first release.

mod portable;

fn main() {
    let work = std::env::args().nth(1).expect("the work is named");
    println!("{}", portable::time(&work));
}
