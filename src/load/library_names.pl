% What current_predicate/1,2 knows of the library.
%
% Here the whole library is always there. But programs ask whether a name is taken, and marking
% scripts ask whether a student has defined last/2, so the answer has to be SWI-Prolog's: yes for
% what is built in there, and for a library's predicate only once that library is imported.

is_imported_or_built_in(Module:Indicator) :-
    library_of(Indicator, Library),
    (   ( Library == system ; Library == Module )
    ->  true
    ;   member(Importer, [Module, user]), '$libraries'(Importer, Libraries),
        member(Name-Imports, Libraries), source_name(Name, 0, Library),
        chosen_imports(Imports, [Indicator], Chosen), memberchk(Indicator, Chosen)
    ->  true
    ).

% A library in a folder of its own is not loaded on demand.
is_autoloaded(Indicator) :- library_of(Indicator, Library), \+ sub_atom(Library, _, _, _, /).

% The module that SWI-Prolog keeps a predicate of the library in. Programs index their own tables by it.
library_module(Name/Arity, Module) :-
    (   memberchk(Name, [phrase, call_dcg]) -> Module = '$dcg'
    ;   library_of(Name/Arity, Library)
    ->  (   memberchk(Library-Own, ['dcg/basics'-dcg_basics, 'dcg/high_order'-dcg_high_order, 'http/json'-json,
                                    backcomp-backward_compatibility, debug-prolog_debug, filesex-files_ex,
                                    help-prolog_help, listing-prolog_listing, main-prolog_main, option-swi_option,
                                    pprint-prolog_pretty_print, readutil-read_util, sha-crypto_hash,
                                    statistics-prolog_statistics])
        ->  Module = Own
        ;   Module = Library
        )
    ;   Module = system
    ).

library_of(Name/Arity, Library) :-
    library_names(Library, Names), ( memberchk(Name, Names) ; memberchk(Name/Arity, Names) ), !.

% The library in which SWI-Prolog 9 has each of our predicates. A name alone stands for all arities.
library_names(system, [!, (*->), ',', (->), :<, (;), <, =, =.., =:=, =<, ==, =@=, =\=, >, >:<, >=, ?=,
    @<, @=<, @>, @>=, '[|]', (\+), \=, \==, \=@=, abolish, abolish_all_tables, abolish_module_tables,
    abolish_private_tables, abolish_table_subgoals, abort, absolute_file_name, access_file,
    acyclic_term, apply, arg, assert, asserta, assertz, at_end_of_stream, atom_chars, atom_codes,
    atom_concat, atom_length, atom_number, atom_string, atom_to_term, atomic, atomic_concat,
    atomic_list_concat, atomics_to_string, attvar, autoload, b_getval, b_set_dict, b_setval, bagof,
    between, blob, call, call_cleanup, call_continuation, call_dcg, call_residue_vars,
    call_with_depth_limit, call_with_inference_limit, callable, catch, catch_with_backtrace, char_code,
    char_conversion, char_type, character_count, clause, clause_property, close, code_type, compare,
    compile_aux_clauses, compile_predicates, compound, compound_name_arguments, compound_name_arity,
    consult, context_module, copy_predicate_clauses, copy_stream_data, copy_term, copy_term_nat,
    create_prolog_flag, current_arithmetic_function, current_char_conversion, current_format_predicate,
    current_input, current_module, current_op, current_output, current_predicate, current_prolog_flag,
    current_table, cyclic_term, date_time_stamp, dcg_translate_rule, del_attr, del_attrs, del_dict,
    delete_directory, delete_file, det, dict_create, dict_pairs, directory_files, (discontiguous),
    divmod, downcase_atom, duplicate_term, (dynamic), ensure_loaded, erase, exists_directory,
    exists_file, exists_source, expand_file_name, expand_file_search_path, expand_goal, expand_term,
    export, fail, false, file_base_name, file_directory_name, file_name_extension, fill_buffer, findall,
    findnsols, flag, flush_output, forall, format, format_predicate, format_time, freeze, frozen,
    functor, garbage_collect, garbage_collect_atoms, garbage_collect_clauses,
    get, get0, get_attr, get_attrs, get_byte, get_char, get_code, get_dict,
    get_flag, get_single_char, get_string_code, get_time, getenv, ground, halt, ignore, import,
    (initialization), is, is_absolute_file_name, is_dict, is_list, is_stream, is_thread, keysort, leash,
    length, license, line_count, line_position, load_files, make_directory, memberchk,
    message_to_string, (meta_predicate), module_property, (module_transparent), msort, (multifile),
    mutex_create, mutex_destroy, mutex_lock, mutex_property, mutex_trylock, mutex_unlock,
    mutex_unlock_all, name, nb_current, nb_delete, nb_getval, nb_link_dict, nb_linkarg, nb_linkval,
    nb_set_dict, nb_setarg, nb_setval, nl, nonground, nonvar, noprofile, normalize_space, not,
    not_exists, notrace, nth_clause, nth_integer_root_and_remainder, number_chars, number_codes,
    number_string, once, op, open, open_null_stream, open_string, peek_byte, peek_char, peek_code,
    phrase, plus, predicate_property, print, print_message, print_message_lines, prolog_load_context,
    prolog_to_os_filename, prompt, prompt1, (public), put, put_attr, put_byte, put_char, put_code,
    put_dict, rational, read, read_link, read_pending_chars, read_pending_codes, read_string, read_term,
    read_term_from_atom, recorda, recorded, recordz, redefine_system_predicate, reexport, rename_file,
    repeat, require, reset, retract, retractall, rule, same_file, same_term, see, seeing, seen,
    select_dict, set_flag, set_input, set_module, set_output, set_prolog_flag, set_prolog_stack,
    set_random, set_stream, set_stream_position, setarg, setenv, setof, setup_call_catcher_cleanup,
    setup_call_cleanup, shift, shift_for_copy, size_file, skip, sleep, sort, source_file,
    source_location, split_string, stamp_date_time, stream_position_data, stream_property, string_bytes,
    string_chars, string_code, string_codes, string_concat, string_length, string_lower, string_upper,
    strip_module, style_check, sub_atom, sub_atom_icasechk, sub_string, subsumes_term, succ, tab,
    (table), tell, telling, term_attvars, term_hash, term_singletons, term_string, term_to_atom,
    term_variables, text_to_string, thread_initialization, (thread_local), thread_property, thread_self,
    throw, time_file, tmp_file, tmp_file_stream, tnot, told, tracing, trim_stacks, true, ttyflush,
    unifiable, unify_with_occurs_check, unload_file, unsetenv, untable, upcase_atom, use_module, var, var_number,
    variant_hash, variant_sha1, visible, (volatile), wildcard_match, with_mutex, with_output_to,
    working_directory,
    write, write_canonical, write_length, write_term, writeln, writeq, append/1, atom/1, float/1,
    integer/1, module/1, number/1, numbervars/3, numbervars/4, shell/1, shell/2, statistics/2, string/1,
    trace/0]).
library_names(aggregate, [aggregate, aggregate_all, foreach/2]).
library_names(ansi_term, [ansi_format]).
library_names(apply, [convlist, exclude, foldl, partition, scanl, include/3, maplist/2, maplist/3,
    maplist/4, maplist/5]).
library_names(arithmetic, [arithmetic_expression_value, arithmetic_function]).
library_names(assoc, [assoc_to_keys, assoc_to_list, assoc_to_values, del_assoc, del_max_assoc,
    del_min_assoc, empty_assoc, gen_assoc, get_assoc, is_assoc, list_to_assoc, map_assoc, max_assoc,
    min_assoc, ord_list_to_assoc, put_assoc]).
library_names(atom, [restyle_identifier]).
library_names(backcomp, ['C', checklist, concat, concat_atom, convert_time, flush, free_variables,
    merge, merge_set, sformat, string_to_atom, string_to_list, sublist, sumlist, write_ln]).
library_names(base64, [base64, base64_encoded, base64url]).
library_names(broadcast, [broadcast, broadcast_request, listen, listening, unlisten]).
library_names(charsio, [format_to_chars, read_from_chars, read_term_from_chars, with_output_to_chars,
    write_to_chars]).
library_names(check, [check, list_undefined]).
library_names(codesio, [format_to_codes, read_from_codes, read_term_from_codes, with_output_to_codes,
    write_to_codes]).
library_names(crypto, [crypto_context_hash, crypto_context_new, crypto_data_context, crypto_data_hash,
    crypto_file_hash, hex_bytes]).
library_names(csv, [csv, csv_options, csv_read_file, csv_read_file_row, csv_read_row, csv_read_stream,
    csv_write_file, csv_write_stream]).
library_names(ctypes, [is_alnum, is_alpha, is_ascii, is_csym, is_csymf, is_digit, is_endline, is_graph,
    is_lower, is_period, is_punct, is_quote, is_space, is_upper, is_white, to_lower, to_upper,
    upper_lower]).
library_names(date, [date_time_value, day_of_the_week, day_of_the_year, parse_time]).
library_names('dcg/basics', [alpha_to_lower, blank, blanks, blanks_to_nl, digit, digits, eol, eos,
    nonblank, nonblanks, prolog_var_name, remainder, string_without, white, whites, xdigit, xdigits,
    xinteger, atom/3, float/3, integer/3, number/3, string/3]).
library_names('dcg/high_order', [optional, sequence, foreach/4, foreach/5]).
library_names(debug, [assertion, debug/1, debug/3, debugging/1, nodebug/1]).
library_names(dialect, [expects_dialect]).
library_names(dicts, [mapdict, dict_fill, dict_keys, dict_no_fill, dict_size, dicts_join, dicts_same_keys,
    dicts_same_tag, dicts_slice, dicts_to_compounds, dicts_to_same_keys]).
library_names(dif, [dif]).
library_names(edinburgh, [display, reconsult, unknown, debug/0, nodebug/0]).
library_names(error, [domain_error, existence_error, instantiation_error, is_of_type, must_be,
    permission_error, representation_error, resource_error, syntax_error, type_error,
    uninstantiation_error]).
library_names(files, [chdir]).
library_names(filesex, [copy_directory, copy_file, delete_directory_and_contents,
    delete_directory_contents, directory_file_path, directory_member, make_directory_path,
    relative_file_name]).
library_names(gensym, [gensym, reset_gensym]).
library_names(hashtable, [ht_del, ht_gen, ht_get, ht_is_hashtable, ht_keys, ht_new, ht_pairs, ht_put,
    ht_put_new, ht_size, ht_update]).
library_names(heaps, [add_to_heap, delete_from_heap, empty_heap, get_from_heap, heap_size, heap_to_list,
    list_to_heap, merge_heaps, min_of_heap, singleton_heap]).
library_names(help, [apropos, help]).
library_names('http/json', [atom_json_dict, atom_json_term, is_json_term, json_read, json_read_dict,
    json_write, json_write_dict]).
library_names(lazy_lists, [lazy_get_codes, lazy_list, lazy_list_length, lazy_list_materialize,
    lazy_read_lines, lazy_read_terms]).
library_names(listing, [listing, portray_clause]).
library_names(lists, [clumped, delete, flatten, intersection, is_set, last, list_to_set, max_list,
    max_member, member, min_list, min_member, nextto, nth0, nth1, numlist, permutation, prefix,
    proper_length, reverse, same_length, select, selectchk, subset, subtract, sum_list, union, append/2,
    append/3]).
library_names(main, [argv_options, main]).
library_names(make, [make]).
library_names(md5, [md5_hash]).
library_names(modules, [in_temporary_module]).
library_names(nb_rbtrees, [nb_rb_get_node, nb_rb_insert, nb_rb_node_value, nb_rb_set_node_value]).
library_names(nb_set, [add_nb_set, empty_nb_set, gen_nb_set, nb_set_to_list, size_nb_set]).
library_names(occurs, [contains_term, contains_var, free_of_term, free_of_var, occurrences_of_term,
    occurrences_of_var, sub_term, sub_var]).
library_names(option, [dict_options, merge_options, option, select_option]).
library_names(ordsets, [is_ordset, list_to_ord_set, ord_add_element, ord_del_element, ord_disjoint,
    ord_empty, ord_intersect, ord_intersection, ord_memberchk, ord_selectchk, ord_seteq, ord_subset,
    ord_subtract, ord_symdiff, ord_union]).
library_names(pairs, [group_pairs_by_key, map_list_to_pairs, pairs_keys, pairs_keys_values,
    pairs_values, transpose_pairs]).
library_names(pcre, [re_compile, re_flush, re_foldl, re_match, re_matchsub, re_replace, re_split]).
library_names(plunit, [begin_tests, end_tests, load_test_files, run_tests, set_test_options]).
library_names(portray_text, [portray_text]).
library_names(pprint, [print_term]).
library_names(predicate_options, [predicate_options]).
library_names(prolog_code, [comma_list, extend_goal, head_name_arity, is_control_goal,
    is_predicate_indicator, mkconj, mkdisj, most_general_goal, pi_head, semicolon_list]).
library_names(prolog_debug, [nospy, nospyall, spy, debugging/0]).
library_names(prolog_trace, [trace/1, trace/2]).
library_names(pure_input, [phrase_from_file, phrase_from_stream]).
library_names(quintus, [abs, acos, asin, atan, atan2, ceiling, compile, cos, date, floor, log, log10,
    mode, no_style_check, on_exception, otherwise, pow, prolog_flag, raise_exception, round, sign, sin,
    sqrt, tan]).
library_names(random, [maybe, random, random_between, random_member, random_permutation, random_select,
    randseq, randset, setrand]).
library_names(rbtrees, [is_rbtree, list_to_rbtree, ord_list_to_rbtree, rb_apply, rb_clone, rb_del_max,
    rb_del_min, rb_delete, rb_empty, rb_fold, rb_in, rb_insert, rb_insert_new, rb_keys, rb_lookup,
    rb_map, rb_max, rb_min, rb_new, rb_next, rb_partial_map, rb_previous, rb_size, rb_update,
    rb_visit]).
library_names(readln, [readln]).
library_names(readutil, [read_file_to_codes, read_file_to_string, read_file_to_terms,
    read_line_to_codes, read_line_to_string, read_stream_to_codes]).
library_names(record, [current_record, current_record_predicate, record]).
library_names(settings, [convert_setting_text, current_setting, list_settings, load_settings,
    restore_setting, save_settings, set_setting, set_setting_default, setting, setting_property]).
library_names(sha, [file_sha1, hash_atom, hmac_sha, sha_hash, sha_hash_ctx, sha_new_ctx]).
library_names(shell, [cd, ls, pwd, shell/0]).
library_names(solution_sequences, [call_nth, distinct, group_by, limit, offset, order_by]).
library_names(sort, [predsort]).
library_names(statistics, [call_time, profile, time, statistics/0]).
library_names(strings, [dedent_lines, indent_lines, interpolate_string, string_lines]).
library_names(tables, [tfindall]).
library_names(terms, [foldsubterms, mapargs, mapsubterms, mapsubterms_var, same_functor, subsumes,
    subsumes_chk, term_factorized, term_size, term_subsumer, variant]).
library_names(thread, [concurrent_forall, concurrent_maplist]).
library_names(time, [call_with_time_limit]).
library_names(ugraphs, [add_edges, add_vertices, del_edges, del_vertices, edges, neighbors, neighbours,
    reachable, top_sort, transitive_closure, transpose_ugraph, ugraph_union, vertices,
    vertices_edges_to_ugraph]).
library_names(uri, [uri_authority_components, uri_authority_data, uri_components, uri_data, uri_encoded,
    uri_file_name, uri_is_global, uri_query_components, uri_resolve]).
library_names(utf8, [utf8_codes]).
library_names(varnumbers, [max_var_number, varnumbers, varnumbers_names, numbervars/1]).
library_names(vm, [vm_list]).
library_names(when, [when]).
library_names(writef, [swritef, writef]).
library_names(yall, [/, >>, is_lambda, lambda_calls]).
