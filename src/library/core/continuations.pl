% Delimited continuations. `machine/continuations/shifting.rs` has the design, and knows the frames
% of delimited/2, fenced_steps/2 and resume_steps/1 by their names and their live variables.

%! reset(:Goal, ?Ball, -Continuation)
%  Runs Goal until it succeeds, and then Continuation is 0, or until it calls shift/1 with a term
%  that unifies with Ball, and then Continuation is a goal that does the rest.
reset(Goal, Ball, Continuation) :- '$choice'(Entry), delimited(Goal, reset(Ball, Continuation, Entry)).

delimited(Goal, Reset) :- call(Goal), Reset = reset(_, 0, _).

%! shift_for_copy(?Ball)
%  The same as shift/1, whose continuation can always be copied.
shift_for_copy(Ball) :- shift(Ball).

%! call_continuation(+Steps)
%  Runs the rest of a goal, as reset/3 has given it.
call_continuation(Steps) :-
    (   Steps == [] -> true
    ;   nonvar(Steps), Steps = [Height|Later] -> fenced_steps(Height, Later)
    ;   must_be(list, Steps)
    ).

fenced_steps(Height, Steps) :- '$push_fence'(Height, Fence), resume_steps(Steps), open_fence(Fence).

resume_steps([]).
resume_steps([Step|Steps]) :- resume_step(Step), resume_steps(Steps).

resume_step('$rest'(Site, Slots)) :- '$resume_frame'(Site, Slots).
resume_step('$catch'(Steps, Catcher, Recovery)) :- catch(call_continuation(Steps), Catcher, Recovery).
resume_step('$reset'(Steps, Ball, Continuation)) :- reset(call_continuation(Steps), Ball, Continuation).

% Later cuts must pass the fence. It closes again if backtracking leads back into the steps.
open_fence(Fence) :-
    '$open_fence'(Fence, Remains),
    ( var(Remains) -> true ; true ; '$close_fence'(Fence), fail ).

'$open_fences'([]).
'$open_fences'([Fence|Fences]) :- open_fence(Fence), '$open_fences'(Fences).
