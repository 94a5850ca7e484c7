% URIs. The references are among those of RFC 3986, section 5.4.

resolved(Reference, URI) :- uri_resolve(Reference, 'http://a/b/c/d;p?q', URI).

case((member(Part, [query_value, fragment, path, segment]), uri_encoded(Part, 'a b/?&+:%~', E)), E,
     ['a%20b/?%26%2B%3A%25~', 'a%20b/?&+:%25~', 'a%20b/%3F&+%3A%25~', 'a%20b%2F%3F&+%3A%25~']).
case(uri_encoded(path, '\xE9\\x20AC\', E), E, ['%C3%A9%E2%82%AC']).
case(uri_encoded(path, V, 'a+%c3%a9%E2%82%AC%zz%E9x%'), V, ['a+\xE9\\x20AC\%zz\xE9\x%']).
case(uri_encoded(query_value, V, 'a+b%2B'), V, ['a b+']).
case(uri_encoded(port, a, _), yes, error(domain_error(uri_component, port))).
case(uri_encoded(path, _, _), yes, error(instantiation_error)).
case((member(U, ['ftp://me@host:21/a/b?x=1#top', 'urn:isbn:1', 'a/b:c?#', '', 'file:///a']), uri_components(U, C)), C,
     [uri_components(ftp, 'me@host:21', '/a/b', 'x=1', top), uri_components(urn, _, 'isbn:1', _, _),
      uri_components(_, _, 'a/b:c', '', ''), uri_components(_, _, '', _, _), uri_components(file, '', '/a', _, _)]).
case(uri_components(U, uri_components(http, h, '/p', _, f)), U, ['http://h/p#f']).
case((uri_components('a://b/c', C), uri_data(path, C, P), uri_data(search, C, q, D), uri_components(U, D)), P-U,
     ['/c'-'a://b/c?q']).
case((member(A, ['me:word@host:80', 'host:www', host]), uri_authority_components(A, C)), C,
     [uri_authority(me, word, host, 80), uri_authority(_, _, host, www), uri_authority(_, _, host, _)]).
case(uri_authority_components(A, uri_authority(me, _, host, 80)), A, ['me@host:80']).
case(uri_authority_data(port, uri_authority(a, b, c, 1), P), P, [1]).
case(uri_query_components('a=1&b=x+y%26;c=', P), P, [[a='1', b='x y&', c='']]).
case(uri_query_components('', P), P, [[]]).
case(uri_query_components(a, _), yes, error(syntax_error(illegal_uri_query))).
case(uri_query_components(Q, [a=1, b-'x &', c("=")]), Q, ['a=1&b=x%20%26&c=%3D']).
case((member(U, ['http://a', 'c:/a', '/a:b', a]), uri_is_global(U)), U, ['http://a']).
case((member(U, ['file:///a%20b', 'file://localhost/c', 'file://far/d', 'http://h/e']), uri_file_name(U, F)), F,
     ['/a b', '/c']).
case((member(R, [g, 'g/', '/g', '//g', '?y', '#s', '', '..', '../g', '../../../g', 'g/./h', 'g:h']), resolved(R, U)), U,
     ['http://a/b/c/g', 'http://a/b/c/g/', 'http://a/g', 'http://g', 'http://a/b/c/d;p?y', 'http://a/b/c/d;p?q#s',
      'http://a/b/c/d;p?q', 'http://a/b/', 'http://a/b/g', 'http://a/g', 'http://a/b/c/g/h', 'g:h']).
