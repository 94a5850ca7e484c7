:- prolog_load_context(script, IsScript), writeln(IsScript).
