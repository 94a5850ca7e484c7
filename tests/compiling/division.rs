use fourport::prolog;

fn main() {
    prolog! {
        mid(Low, High, Mid) :-
            Mid is (Low + High) // 2
                + 1.
    };
    prolog! {
        mean(Sum, Count, Mean) :-
            Mean is Sum
                // max(Count, 1)
                + 0 * Count.
    };
    prolog! {
        :- table digits//1.
    };
}
