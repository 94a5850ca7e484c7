% Hashes and base64.

case(md5_hash(abc, H, []), H, ['900150983cd24fb0d6963f7d28e17f72']).
case((member(E, [utf8, octet]), md5_hash("é", H, [encoding(E)])),
     H, ['66ddcd97cfdeabb2f6fb8a999b4bc76f', '3406877694691ddd1dfb0aca54681407']).
case(md5_hash("€", _, [encoding(octet)]), yes, error(representation_error(encoding))).
case(md5_hash(f(x), _, []), yes, error(type_error(text, f(x)))).
case(md5_hash(a, _, [encoding(foo)]), yes, error(domain_error(encoding, foo))).
case((sha_hash(`abc`, B, []), hash_atom(B, H)), H, [a9993e364706816aba3e25717850c26c9cd0d89d]).
case((member(A, [sha224, sha384, sha512]), sha_hash("", [B, C|_], [algorithm(A)])),
     B-C, [209-74, 56-176, 207-131]).
case(sha_hash(abc, _, [algorithm(md5)]), yes, error(domain_error(algorithm, md5))).
case((sha_new_ctx(C, []), sha_hash_ctx(C, ab, D, _), sha_hash_ctx(D, c, _, B), sha_hash(abc, B, [])),
     yes, [yes]).
case(crypto_data_hash(abc, H, [algorithm(A)]),
     A-H, [sha256-ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad]).
case(crypto_data_hash("é", H, [hmac("é"), algorithm(sha1)]), H, [f7fce1c1fa1c223021f8d849a8d16ccb017e090a]).
case(crypto_data_hash(abc, _, [algorithm(foo)]), yes, error(domain_error(algorithm, foo))).
case((crypto_context_new(C, [algorithm(md5)]), foldl(crypto_data_context, [a, bc], C, D), crypto_context_hash(D, H)),
     H, ['900150983cd24fb0d6963f7d28e17f72']).
case((tmp_file_stream(octet, F, S), write(S, 'é\n'), close(S), file_sha1(F, H), delete_file(F)),
     H, ['6a715a82f3f7833f43bc574f9f5a71f5471c1e89']).
case((hex_bytes(H, [1, 255]), hex_bytes('0aFF', B)), H-B, ['01ff'-[10, 255]]).
case(hex_bytes(zz, _), yes, error(domain_error(hex_encoding, zz))).
case((variant_sha1(f(X, _, X), H), variant_sha1(f(Y, _, Y), H), atom_length(H, N)), N, [40]).
case((maplist(variant_sha1, [f(X, X), f(_, _), f('$VAR'(0), '$VAR'(0)), a, "a", 1, 1.0], L), is_set(L)),
     yes, [yes]).
case((variant_hash(f(_), H), variant_hash(f(_), H), \+ variant_hash(g(_), H), integer(H)), yes, [yes]).
case((freeze(X, true), variant_sha1(X, _)), yes, error(instantiation_error)).

case((member(P, ['', h, hi, hello, 'é']), base64(P, B), base64(P, Again), base64(Back, B), Back-Again == P-B),
     B, ['', 'aA==', 'aGk=', 'aGVsbG8=', '6Q==']).
case(base64("€", _), yes, error(representation_error(encoding))).
case(base64(_, 'a?k='), yes, error(syntax_error(base64_char(_, 63)))).
case(base64(_, aGk), yes, []).
case(base64(_, _), yes, error(instantiation_error)).
case((base64url("é?>?>", B), base64url(P, B)), B-P, ['w6k_Pj8-'-'é?>?>']).
case((base64_encoded("é", B, []), base64_encoded(P, "aGk", [padding(false)])), B-P, ["w6k="-"hi"]).
case((phrase(base64(`hi`), L), phrase(base64(P), `aGk= x`, Rest), phrase(base64url(`hi`), U)),
     [L, P, Rest, U], [[[97, 71, 107, 61], [104, 105], [32, 120], [97, 71, 107]]]).
