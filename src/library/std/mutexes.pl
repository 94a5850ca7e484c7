% Mutexes and threads, as they are for a program that never starts a thread.

% A mutex, and how often it is locked.
:- dynamic(mutex_locks/2).

%! thread_self(?Thread)
%  Thread is `main`, the only one.
thread_self(Thread) :- ( var(Thread) -> Thread = main ; is_thread(Thread) ).

%! is_thread(@Term)
%  Term names the only thread: `main`, or 1.
is_thread(Term) :- ( Term == main -> true ; Term == 1 ).

%! thread_property(?Thread, ?Property)
%  The only thread has id(1), alias(main), status(running), detached(false) and engine(false).
thread_property(Thread, Property) :-
    ( thread_self(Thread) -> true ; existence_error(thread, Thread) ),
    Properties = [id(1), alias(main), status(running), detached(false), engine(false)],
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

%! thread_initialization(:Goal)
%  Runs Goal once, in the only thread.
thread_initialization(Goal) :- once(Goal).

%! mutex_create(?Mutex)
%! mutex_create(-Mutex, +Options)
%  Makes a mutex, which is named by an atom that is given or by the option alias(Name).
mutex_create(Mutex) :-
    (   var(Mutex)
    ->  flag('$mutexes', Number, Number + 1), Mutex = '$mutex'(Number)
    ;   expect_mutex_name(Mutex), mutex_locks(Mutex, _)
    ->  permission_error(create, mutex, Mutex)
    ;   true
    ),
    assertz(mutex_locks(Mutex, 0)).
mutex_create(Mutex, Options) :-
    must_be(var, Mutex),
    ( option(alias(Alias), Options) -> must_be(atom, Alias), Mutex = Alias ; true ),
    mutex_create(Mutex).

expect_mutex_name(Mutex) :-
    (   var(Mutex) -> instantiation_error(Mutex)
    ;   ( atom(Mutex) ; Mutex = '$mutex'(Number), integer(Number) ) -> true
    ;   type_error(mutex, Mutex)
    ).

mutex_lock_count(Mutex, Count) :-
    expect_mutex_name(Mutex),
    ( mutex_locks(Mutex, Found) -> Count = Found ; existence_error(mutex, Mutex) ).

set_mutex_locks(Mutex, Count) :- retractall(mutex_locks(Mutex, _)), assertz(mutex_locks(Mutex, Count)).

%! mutex_destroy(+Mutex)
%  Removes a mutex.
mutex_destroy(Mutex) :- mutex_lock_count(Mutex, _), retractall(mutex_locks(Mutex, _)).

%! mutex_lock(+Mutex)
%! mutex_trylock(+Mutex)
%  Locks Mutex once more, which never waits. An atom names a new mutex if need be.
mutex_lock(Mutex) :-
    ( atom(Mutex), \+ mutex_locks(Mutex, _) -> Count = 0 ; mutex_lock_count(Mutex, Count) ),
    More is Count + 1,
    set_mutex_locks(Mutex, More).
mutex_trylock(Mutex) :- mutex_lock(Mutex).

%! mutex_unlock(+Mutex)
%  Undoes one mutex_lock/1.
mutex_unlock(Mutex) :-
    mutex_lock_count(Mutex, Count),
    ( Count > 0 -> Fewer is Count - 1, set_mutex_locks(Mutex, Fewer) ; permission_error(unlock, mutex, Mutex) ).

%! mutex_unlock_all
%  Undoes every mutex_lock/1.
mutex_unlock_all :- forall(mutex_locks(Mutex, _), set_mutex_locks(Mutex, 0)).

%! with_mutex(+Mutex, :Goal)
%  Runs Goal once, with Mutex locked.
with_mutex(Mutex, Goal) :- setup_call_cleanup(mutex_lock(Mutex), once(Goal), release_mutex(Mutex)).

% The goal may have unlocked or destroyed it.
release_mutex(Mutex) :- ( mutex_locks(Mutex, Count), Count > 0 -> mutex_unlock(Mutex) ; true ).

%! mutex_property(?Mutex, ?Property)
%  Property is alias(Name), status(unlocked) or status(locked(main, Count)).
mutex_property(Mutex, Property) :-
    ( var(Mutex) -> mutex_locks(Mutex, Count) ; mutex_lock_count(Mutex, Count) ),
    (   atom(Mutex), Property = alias(Mutex)
    ;   Count =:= 0 -> Property = status(unlocked)
    ;   Property = status(locked(main, Count))
    ).
