//! Eight queens, with the rules written in Rust source.

use fourport::{Engine, Result, prolog};

pub fn main() -> Result<()> {
    let mut engine = Engine::strict();
    engine.load(prolog! {
        insert(X, [], [X]).
        insert(X, [H | T], [X, H | T]).
        insert(X, [H | T], [H | T1]) :- insert(X, T, T1).

        permutation([], []).
        permutation([H | T], P) :- permutation(T, L), insert(H, L, P).

        solution(P) :- permutation([1, 2, 3, 4, 5, 6, 7, 8], P), safe(P).

        safe([]).
        safe([Queen | Others]) :- safe(Others), noattack(Queen, Others, 1).

        // Rust takes no backslash, so `=\=` is spelled `=~=`.
        noattack(_, [], _).
        noattack(Y, [First | Rest], Xdist) :-
            First - Y =~= Xdist,
            Y - First =~= Xdist,
            Dist1 is Xdist + 1,
            noattack(Y, Rest, Dist1).
    })?;

    let boards: Vec<Vec<u8>> = engine.query("solution(P)")?.rows().collect::<Result<_>>()?;
    assert_eq!(boards.len(), 92);
    println!("The first of {} solutions is {:?}:", boards.len(), boards[0]);
    for row in (1..=8).rev() {
        let squares = boards[0].iter().map(|&queen| if queen == row { " Q" } else { " ." });
        println!("{}", squares.collect::<String>());
    }
    Ok(())
}
