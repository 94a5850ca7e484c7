//! Eight queens, from a Prolog file that the compiler checks and builds into the program.

use fourport::{Engine, Result, include_prolog};

pub fn main() -> Result<()> {
    let mut engine = Engine::strict();
    engine.load(include_prolog!("../programs/queens.pl"))?;

    let boards: Vec<Vec<u8>> = engine.query("solution(P)")?.rows().collect::<Result<_>>()?;
    assert_eq!(boards.len(), 92);
    println!("The first of {} solutions is {:?}:", boards.len(), boards[0]);
    for row in (1..=8).rev() {
        let squares = boards[0].iter().map(|&queen| if queen == row { " Q" } else { " ." });
        println!("{}", squares.collect::<String>());
    }
    Ok(())
}
