% Events, and the goals that listen to them.

:- dynamic(event_listener/3).

%! listen(?Event, :Goal)
%! listen(+Listener, ?Event, :Goal)
%  From now on Goal runs for each event that unifies with Event. Listener is a name by which to
%  undo that, and is the caller's module unless it is given.
listen(Event, Qualified) :- strip_module(Qualified, Module, _), listen(Module, Event, Qualified).
listen(Listener, Event, Qualified) :-
    strip_module(Qualified, Module, Goal),
    (   \+ \+ event_listener(Event, Listener, Module:Goal) -> true
    ;   asserta(event_listener(Event, Listener, Module:Goal))
    ).

%! unlisten(?Listener)
%! unlisten(?Listener, ?Event)
%! unlisten(?Listener, ?Event, :Goal)
%  Undoes each call of listen/3 that matches.
unlisten(Listener) :- retractall(event_listener(_, Listener, _)).
unlisten(Listener, Event) :- retractall(event_listener(Event, Listener, _)).
unlisten(Listener, Event, Qualified) :-
    strip_module(Qualified, Module, Goal),
    ( var(Goal) -> unlisten(Listener, Event) ; retractall(event_listener(Event, Listener, Module:Goal)) ).

%! listening(?Listener, ?Event, ?Goal)
%  Listener runs Goal for Event.
listening(Listener, Event, Goal) :- event_listener(Event, Listener, Goal).

%! broadcast(+Event)
%  Runs each goal that listens to Event once, the newest first, whether or not it succeeds.
broadcast(Event) :- forall(event_listener(Event, _, Goal), ignore(Goal)).

%! broadcast_request(?Event)
%  The answers of the goals that listen to Event, the newest first.
broadcast_request(Event) :- event_listener(Event, _, Goal), call(Goal).
