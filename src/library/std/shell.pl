% Running other programs.

%! shell
%! shell(+Command)
%! shell(+Command, -Status)
%  Runs Command in the system's shell, and gives its exit Status or succeeds if that is 0. shell/0
%  starts an interactive shell. Never under `--sandbox` or `--check`.
shell :-
    ( current_prolog_flag(windows, true) -> shell(cmd, _) ; shell('exec "${SHELL:-/bin/sh}"', _) ).
shell(Command) :- shell(Command, 0).
shell(Command, Status) :-
    setup_call_cleanup('$start_job'(Command), await_job(0.0002, Found), '$end_job'),
    Status = Found.

await_job(Pause, Status) :-
    (   '$job_status'(Found) -> Status = Found
    ;   '$nap'(Pause, _), Longer is min(Pause * 1.2, 0.02), await_job(Longer, Status)
    ).
