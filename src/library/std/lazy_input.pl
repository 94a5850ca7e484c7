% Grammars over files and streams, which are read as the grammar asks for more.
%
% What has not been read is a variable with the attribute unread(Stream, Position, Codes). Binding
% it reads a block, which stays in Codes through backtracking, and which the collector frees once
% the grammar cannot come back to it. Most inputs fit the first block, and so are plain lists.

%! phrase_from_file(:Grammar, +File)
%! phrase_from_file(:Grammar, +File, +Options)
%  Grammar describes the character codes of File. A large file is read bit by bit, so a grammar
%  that leaves no choice points runs in constant space.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).
phrase_from_file(Grammar, File, Options) :-
    setup_call_cleanup(open_to_read(File, Options, [], Stream),
                       lazy_phrase(Grammar, Stream, close(Stream)),
                       ( is_stream(Stream) -> close(Stream) ; true )).

%! phrase_from_stream(:Grammar, +Stream)
%  Grammar describes the character codes that remain in Stream.
phrase_from_stream(Grammar, Stream) :- lazy_phrase(Grammar, Stream, true).

lazy_phrase(Grammar, Stream, Release) :-
    lazy_block(Stream, 262144, Codes, Tail),
    (   Tail == []
    ->  call(Release), phrase(Grammar, Codes)
    ;   b_setval('$unread', true),
        phrase(Grammar, Codes),
        % A grammar may hand back the rest of its input, which must not outlive the stream.
        (   at_end_of_stream(Stream) -> true
        ;   term_attvars(Grammar, Variables), maplist(read_to_end, Variables)
        )
    ).

lazy_block(Stream, Size, Codes, Tail) :-
    read_string(Stream, Size, Text),
    format(codes(Codes, Tail), '~s', [Text]),
    (   at_end_of_stream(Stream) -> Tail = []
    ;   stream_property(Stream, position(Position)),
        put_attr(Tail, '$unread', unread(Stream, Position, none))
    ).

unread_codes(Unread, Codes) :-
    (   Unread = unread(Stream, Position, none)
    ->  % A copy of the variable, or the grammar itself, may have read on.
        (   stream_property(Stream, position(Position)) -> true
        ;   set_stream_position(Stream, Position)
        ),
        lazy_block(Stream, 8192, Block, _),
        nb_setarg(3, Unread, Block)
    ;   true
    ),
    arg(3, Unread, Codes).

% Makes a lazy list a plain one, and leaves any other term alone.
read_to_end(List) :-
    (   ( var(List) ; '$global'('$unread', true) ), '$skip_list'(List, _, Tail), get_attr(Tail, '$unread', Unread)
    ->  unread_codes(Unread, Tail), read_to_end(Tail)
    ;   true
    ).

% Runs a built-in that would take the unread part of a list for its end, once that has been read.
%! '$read_first'(+Unread, +Goal)
'$read_first'(Unread, Goal) :- read_to_end(Unread), call(Goal).
