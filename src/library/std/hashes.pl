% Cryptographic hashes. One that is not yet finished is '$hash'(Algorithm, Encoding, State), where
% State is the primitive's own, or keyed(Key, Texts) with the newest text first.

new_hash(Default, Options, '$hash'(Algorithm, Encoding, State)) :-
    must_be(list, Options),
    option(algorithm(Algorithm), Options, Default),
    ( var(Algorithm) -> Algorithm = Default ; true ),
    option(encoding(Encoding), Options, utf8),
    must_be(atom, Encoding),
    ( memberchk(Encoding, [utf8, octet]) -> true ; domain_error(encoding, Encoding) ),
    (   option(hmac(Key), Options) -> must_be(text, Key), State = keyed(Key, [])
    ;   '$digest'(Algorithm, Encoding, [], [], State, _)
    ).

hash_parts(Hash, Algorithm, Encoding, State) :-
    must_be(nonvar, Hash),
    ( Hash = '$hash'(Algorithm, Encoding, State), ground(State) -> true ; type_error(hash_context, Hash) ).

add_to_hash(Text, Hash, '$hash'(Algorithm, Encoding, Next)) :-
    hash_parts(Hash, Algorithm, Encoding, State),
    must_be(text, Text),
    (   State = keyed(Key, Texts) -> text_to_string(Text, String), Next = keyed(Key, [String|Texts])
    ;   '$digest'(Algorithm, Encoding, Text, State, Next, _)
    ).

hash_bytes(Hash, Bytes) :-
    hash_parts(Hash, Algorithm, Encoding, State),
    (   State = keyed(Key, Newest)
    ->  reverse(Newest, Texts), atomics_to_string(Texts, Text), '$hmac'(Algorithm, Encoding, Text, Key, String)
    ;   '$digest'(Algorithm, Encoding, [], State, _, String)
    ),
    string_codes(String, Bytes).

hash_of_text(Default, Options, Text, Bytes) :-
    new_hash(Default, Options, Empty), add_to_hash(Text, Empty, Full), hash_bytes(Full, Bytes).

%! md5_hash(+Text, -Hash, +Options)
%  Hash is the MD5 of Text in hexadecimal. The option is encoding(utf8) or encoding(octet).
md5_hash(Text, Hash, Options) :- hash_of_text(md5, [algorithm(md5)|Options], Text, Bytes), hash_atom(Bytes, Hash).

%! sha_hash(+Text, -Bytes, +Options)
%  Bytes is the hash of Text. The options are algorithm(sha1, sha224, sha256, sha384 or sha512) and
%  encoding(utf8 or octet).
sha_hash(Text, Bytes, Options) :- sha_new_ctx(Empty, Options), sha_hash_ctx(Empty, Text, _, Bytes).

%! sha_new_ctx(-Context, +Options)
%! sha_hash_ctx(+Old, +Text, -New, -Bytes)
%  As sha_hash/3, a piece at a time: Bytes is the hash of all the text so far.
sha_new_ctx(Context, Options) :-
    new_hash(sha1, Options, Context),
    ( arg(1, Context, md5) -> domain_error(algorithm, md5) ; true ).
sha_hash_ctx(Old, Text, New, Bytes) :- add_to_hash(Text, Old, New), hash_bytes(New, Bytes).

%! hmac_sha(+Key, +Text, +Algorithm, -Bytes)
%  Bytes is the HMAC of Text under Key.
hmac_sha(Key, Text, Algorithm, Bytes) :-
    must_be(atom, Algorithm), hash_of_text(Algorithm, [hmac(Key), encoding(octet)], Text, Bytes).

%! file_sha1(+File, -Hash)
%  Hash is the SHA-1 of File's bytes, in hexadecimal.
file_sha1(File, Hash) :- crypto_file_hash(File, Hash, [algorithm(sha1)]).

%! hash_atom(+Bytes, -Hexadecimal)
%  The atom has two digits for each of the Bytes.
hash_atom(Bytes, Hexadecimal) :-
    must_be(list(integer), Bytes), foldl(byte_digits, Bytes, Digits, []), atom_codes(Found, Digits), Hexadecimal = Found.

byte_digits(Byte) -->
    { between(0, 255, Byte), High is Byte >> 4 + 1, Low is Byte /\ 15 + 1 },
    { string_code(High, '0123456789abcdef', First), string_code(Low, '0123456789abcdef', Second) },
    [First, Second].

%! hex_bytes(?Hexadecimal, ?Bytes)
%  The text has two digits for each of the Bytes.
hex_bytes(Hexadecimal, Bytes) :-
    (   var(Hexadecimal) -> must_be(list(between(0, 255)), Bytes), hash_atom(Bytes, Hexadecimal)
    ;   string_codes(Hexadecimal, Digits),
        ( digit_bytes(Digits, Found) -> Bytes = Found ; domain_error(hex_encoding, Hexadecimal) )
    ).

digit_bytes([], []).
digit_bytes([First, Second|Digits], [Byte|Bytes]) :-
    code_type(First, xdigit(High)), code_type(Second, xdigit(Low)), Byte is 16 * High + Low, digit_bytes(Digits, Bytes).

%! crypto_data_hash(+Text, -Hash, +Options)
%! crypto_file_hash(+File, -Hash, +Options)
%  Hash is that of Text, or of File's bytes, in hexadecimal. The options are algorithm(Name), which
%  is sha256 unless it is md5 or another of sha_hash/3, encoding(utf8 or octet) and hmac(Key).
crypto_data_hash(Text, Hash, Options) :- hash_of_text(sha256, Options, Text, Bytes), hash_atom(Bytes, Hash).
crypto_file_hash(File, Hash, Options) :-
    new_hash(sha256, [encoding(octet)|Options], Empty),
    setup_call_cleanup(open(File, read, Stream, [type(binary)]), add_stream_to_hash(Stream, Empty, Full), close(Stream)),
    crypto_context_hash(Full, Hash).

add_stream_to_hash(Stream, Old, New) :-
    read_string(Stream, 16384, Text),
    ( string_length(Text, 0) -> New = Old ; add_to_hash(Text, Old, Next), add_stream_to_hash(Stream, Next, New) ).

%! crypto_context_new(-Context, +Options)
%! crypto_data_context(+Text, +Old, -New)
%! crypto_context_hash(+Context, -Hash)
%  As crypto_data_hash/3, a piece at a time.
crypto_context_new(Context, Options) :- new_hash(sha256, Options, Context).
crypto_data_context(Text, Old, New) :- add_to_hash(Text, Old, New).
crypto_context_hash(Context, Hash) :- hash_bytes(Context, Bytes), hash_atom(Bytes, Hash).

%! variant_sha1(@Term, -Hash)
%! variant_hash(@Term, -Hash)
%  Hash is the same for terms that differ only in the names of their variables: 40 hexadecimal
%  digits, or an integer of 24 bits. It is not the one that SWI-Prolog gives.
variant_sha1(Term, Hash) :- variant_digest(Term, Bytes), hash_atom(Bytes, Hash).
variant_hash(Term, Hash) :- variant_digest(Term, [High, Middle, Low|_]), Hash is High << 16 + Middle << 8 + Low.

variant_digest(Term, Bytes) :-
    ( acyclic_term(Term) -> true ; type_error(acyclic_term, Term) ),
    ( term_attvars(Term, []) -> true ; instantiation_error(Term) ),
    format(string(Text), '~k', [Term]),
    '$digest'(sha1, utf8, Text, [], _, String),
    string_codes(String, Bytes).
