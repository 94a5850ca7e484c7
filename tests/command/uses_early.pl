:- ensure_loaded(early).
