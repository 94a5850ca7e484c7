//! One rule base on several threads: load once, and give each worker an engine from a snapshot.

use fourport::{Engine, Result, prolog};

pub fn main() -> Result<()> {
    let mut engine = Engine::strict();
    engine.load(prolog! {
        queens(N, First, Board) :-
            numlist(1, N, Rows),
            select(First, Rows, Free),
            place(Free, [First], Board).

        place([], Board, Board).
        place(Free, Placed, Board) :-
            select(Row, Free, Rest),
            clear(Placed, Row, 1),
            place(Rest, [Row | Placed], Board).

        clear([], _, _).
        clear([Other | Others], Row, Distance) :-
            abs(Other - Row) =~= Distance,
            Next is Distance + 1,
            clear(Others, Row, Next).
    })?;
    let count = engine.prepare("aggregate_all(count, queens(8, First, _), Count)")?;

    let snapshot = engine.snapshot();
    let workers: Vec<_> = (1..=8)
        .map(|first| {
            let mut engine = snapshot.engine();
            let count = count.clone();
            std::thread::spawn(move || engine.query(&count)?.bind("First", first).rows().first())
        })
        .collect();

    let mut total = 0;
    for (first, worker) in (1..).zip(workers) {
        let boards: u32 = worker.join().expect("a worker does not panic")?.unwrap_or(0);
        println!("{boards:2} boards have their first queen in row {first}");
        total += boards;
    }
    assert_eq!(total, 92);
    println!("{total} in all");
    Ok(())
}
