% An expert system that finds out why a bicycle rides badly. It chains backwards through its
% rules, asks each question at most once, and explains itself. End each reply with a full stop.
%
%   ?- diagnose.
%   Is a tyre soft? (yes, no or why) yes.
%   Does it go soft again within a day of pumping? (yes, no or why) why.
%   I am trying to show: puncture.
%   Does it go soft again within a day of pumping? (yes, no or why) yes.
%   Diagnosis: puncture. Patch or replace the inner tube.
%   puncture, because
%     soft_tyre, as you told me
%     loses_air, as you told me

:- dynamic(known/2).

% fault(Fault, Advice)
fault(puncture, 'Patch or replace the inner tube.').
fault(low_pressure, 'Pump the tyre up.').
fault(worn_chain, 'Replace the chain.').
fault(slack_gear_cable, 'Tighten the gear cable.').
fault(buckled_wheel, 'Have the wheel trued.').

% rule(Conclusion, Conditions)
rule(puncture, [soft_tyre, loses_air]).
rule(low_pressure, [soft_tyre, not(loses_air)]).
rule(worn_chain, [drive_trouble, chain_lifts]).
rule(slack_gear_cable, [drive_trouble, not(chain_lifts)]).
rule(buckled_wheel, [brake_rubs, rim_wobbles]).
rule(drive_trouble, [chain_skips]).
rule(drive_trouble, [slow_shifting]).

% question(Symptom, Text)
question(soft_tyre, 'Is a tyre soft?').
question(loses_air, 'Does it go soft again within a day of pumping?').
question(chain_skips, 'Does the chain skip when you pedal hard?').
question(slow_shifting, 'Are the gears slow to change?').
question(chain_lifts, 'Can you lift the chain well off the front ring?').
question(brake_rubs, 'Does a brake rub?').
question(rim_wobbles, 'Does the rim wobble as the wheel turns?').

diagnose :-
    retractall(known(_, _)),
    (   fault(Fault, Advice), prove([], Fault, Proof)
    ->  format("Diagnosis: ~w. ~w~n", [Fault, Advice]),
        explain(0, Proof)
    ;   format("I cannot find the fault.~n")
    ).

% prove(Purposes, Goal, Proof): Purposes are the conclusions that wait for Goal, the nearest first.
prove(Purposes, not(Goal), ruled_out(Goal)) :-
    \+ prove(Purposes, Goal, _).
prove(Purposes, Goal, because(Goal, Proofs)) :-
    rule(Goal, Conditions),
    maplist(prove([Goal | Purposes]), Conditions, Proofs).
prove(Purposes, Goal, told(Goal)) :-
    question(Goal, Text),
    (   known(Goal, Answer) -> true
    ;   ask(Text, Purposes, Answer),
        assertz(known(Goal, Answer))
    ),
    Answer == yes.

ask(Text, Purposes, Answer) :-
    format("~w (yes, no or why) ", [Text]),
    flush_output,
    catch(read(Reply), error(syntax_error(_), _), Reply = unreadable),
    (   ( Reply == yes ; Reply == no ) -> Answer = Reply
    ;   Reply == end_of_file -> nl, Answer = no
    ;   Reply == why
    ->  atomic_list_concat(Purposes, ', and so ', Chain),
        format("I am trying to show: ~w.~n", [Chain]),
        ask(Text, Purposes, Answer)
    ;   format("Please reply with yes, no or why, and a full stop.~n"),
        ask(Text, Purposes, Answer)
    ).

explain(Indent, told(Goal)) :- tab(Indent), format("~w, as you told me~n", [Goal]).
explain(Indent, ruled_out(Goal)) :- tab(Indent), format("~w is ruled out~n", [Goal]).
explain(Indent, because(Goal, Proofs)) :-
    tab(Indent),
    format("~w, because~n", [Goal]),
    Deeper is Indent + 2,
    maplist(explain(Deeper), Proofs).
