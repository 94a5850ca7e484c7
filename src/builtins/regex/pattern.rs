//! From a pattern as PCRE reads it to one that means the same to `fancy_regex`.
//!
//! The two spell many things alike and mean them differently: `\w`, `\h`, `\<`, `$`, `{,2}`, `[[]`.
//! So nothing is passed on unread, and what is not known here is refused.

/// The crate takes 64 levels, some of which the translation uses.
const MAX_DEPTH: usize = 50;
/// Matches nowhere.
const NEVER: &str = r"[^\s\S]";
const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

pub enum Problem {
    /// PCRE would refuse it too.
    Invalid(&'static str),
    /// The feature that it needs.
    Lacking(&'static str),
}

type Outcome<Value = ()> = Result<Value, Problem>;

/// The letters of the modes that are on, of `imsxnU`.
#[derive(Clone)]
struct Modes(String);

enum Escape {
    Character(char),
    /// As it is written between brackets, and whether it is negated.
    Class(String, bool),
}

/// Whether parts of the pattern can match the empty text.
#[derive(Clone, Copy)]
struct Emptiness {
    /// Some earlier alternative of the open group.
    earlier: bool,
    /// The current alternative up to its last item, and that item.
    front: bool,
    last: bool,
}

impl Emptiness {
    const START: Emptiness = Emptiness { earlier: false, front: true, last: true };

    fn then(self, item: bool) -> Emptiness {
        Emptiness { front: self.front && self.last, last: item, ..self }
    }

    fn of_group(self) -> bool {
        self.earlier || self.front && self.last
    }
}

/// What a `)` returns to.
struct Outer {
    modes: Modes,
    emptiness: Emptiness,
    is_assertion: bool,
}

pub struct Translated {
    pub pattern: String,
    /// The name of each group, which is empty if it has none.
    pub names: Vec<String>,
}

struct Translator<'text> {
    rest: &'text str,
    options: &'text [String],
    modes: Modes,
    emptiness: Emptiness,
    outer: Vec<Outer>,
    /// Whether a quantifier may come next.
    is_repeatable: bool,
    output: Translated,
    /// The names of all groups, once a first pass has found them.
    all_names: Option<&'text [String]>,
}

/// The options are named as `library/std/regex.pl` names them.
pub fn translate(pattern: &str, options: &[String]) -> Outcome<Translated> {
    let pass = |all_names| {
        let letters = options.iter().filter(|option| option.len() == 1).cloned();
        let output = Translated { pattern: String::new(), names: vec![] };
        let translator = Translator {
            rest: pattern,
            options,
            modes: Modes(letters.collect()),
            emptiness: Emptiness::START,
            outer: vec![],
            is_repeatable: false,
            output,
            all_names,
        };
        translator.whole()
    };
    let names = pass(None)?.names;
    pass(Some(&names))
}

fn literal(character: char) -> String {
    if character.is_ascii_alphanumeric() {
        character.into()
    } else {
        format!("\\x{{{:x}}}", u32::from(character))
    }
}

impl<'text> Translator<'text> {
    fn has(&self, option: &str) -> bool {
        self.options.iter().any(|given| given == option)
    }

    fn is_on(&self, mode: char) -> bool {
        self.modes.0.contains(mode)
    }

    fn next(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// The text before `end`, which is taken too.
    fn until(&mut self, end: char) -> Outcome<&'text str> {
        let (inside, rest) =
            self.rest.split_once(end).ok_or(Problem::Invalid("missing terminator"))?;
        self.rest = rest;
        Ok(inside)
    }

    fn digits(&mut self, radix: u32, most: usize) -> &'text str {
        let count = self.rest.chars().take(most).take_while(|it| it.is_digit(radix)).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(count);
        digits
    }

    /// The text after `\Q`, up to `\E`.
    fn quoted(&mut self) -> &'text str {
        let text;
        (text, self.rest) = self.rest.split_once("\\E").unwrap_or((self.rest, ""));
        text
    }

    /// Emits an item, which is taken to consume text if it can be repeated.
    fn emit(&mut self, text: &str, is_repeatable: bool) {
        self.output.pattern += text;
        self.is_repeatable = is_repeatable;
        self.emptiness = self.emptiness.then(!is_repeatable);
    }

    /// Emits what stands for characters. Each item has its own modes, so the crate keeps none.
    fn emit_cased(&mut self, text: &str) {
        if self.is_on('i') {
            self.emit(&format!("(?i:{text})"), true)
        } else {
            self.emit(text, true)
        }
    }

    fn whole(mut self) -> Outcome<Translated> {
        while let Some(character) = self.next() {
            match character {
                ' ' | '\t'..='\r' if self.is_on('x') => {}
                '#' if self.is_on('x') => {
                    self.rest = self.rest.split_once('\n').unwrap_or_default().1
                }
                '\\' => self.escape()?,
                '[' => self.class()?,
                '(' => self.group()?,
                ')' => self.close_group()?,
                '|' => {
                    self.emit("|", false);
                    self.emptiness =
                        Emptiness { earlier: self.emptiness.of_group(), ..Emptiness::START };
                }
                '.' => self.emit(if self.is_on('s') { "(?s:.)" } else { "." }, true),
                '^' => self.emit(&self.line_start(), false),
                '$' => self.emit(self.line_end(), false),
                '*' | '+' | '?' => self.quantifier(&character.to_string())?,
                '{' if let Some(bounds) = self.bounds()? => {
                    self.quantifier(&format!("{{{bounds}}}"))?
                }
                _ => self.emit_cased(&literal(character)),
            }
        }
        if !self.outer.is_empty() {
            return Err(Problem::Invalid("missing closing parenthesis"));
        }
        let end = if self.has("endanchored") { r"\z" } else { "" };
        let moves = if self.has("notempty_atstart") { r"(?!\G)" } else { "" };
        if !end.is_empty() || !moves.is_empty() {
            self.output.pattern = format!("(?:{}){end}{moves}", self.output.pattern);
        }
        Ok(self.output)
    }

    /// No line starts after a newline that ends the text.
    fn line_start(&self) -> String {
        let first = if self.has("notbol") { NEVER } else { r"\A" };
        if self.is_on('m') { format!(r"(?:{first}|(?<=\n)(?!\z))") } else { first.into() }
    }

    fn line_end(&self) -> &'static str {
        match (self.is_on('m'), self.has("noteol")) {
            (true, true) => r"(?=\n)",
            (true, false) => "(?m:$)",
            (false, true) => NEVER,
            (false, false) if self.has("dollar_endonly") => r"\z",
            (false, false) => r"(?=\n?\z)",
        }
    }

    /// What follows a `{`, if that starts a quantifier. Otherwise it is an ordinary character.
    fn bounds(&mut self) -> Outcome<Option<&'text str>> {
        let length = self.rest.bytes().take_while(|&it| it.is_ascii_digit() || it == b',').count();
        let (inside, after) = self.rest.split_at(length);
        let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
        if !after.starts_with('}') || least.is_empty() || most.contains(',') {
            return Ok(None);
        }
        let count = |digits: &str| {
            digits.parse::<u16>().map_err(|_| Problem::Invalid("number too big in {} quantifier"))
        };
        if count(least)? > if most.is_empty() { u16::MAX } else { count(most)? } {
            return Err(Problem::Invalid("numbers out of order in {} quantifier"));
        }
        self.rest = &after[1..];
        Ok(Some(inside))
    }

    fn quantifier(&mut self, quantifier: &str) -> Outcome {
        if !self.is_repeatable {
            return Err(Problem::Invalid("quantifier does not follow a repeatable item"));
        }
        let manner = match self.skip("+") {
            true => "+",
            false if self.skip("?") != self.is_on('U') => "?",
            false => "",
        };
        // PCRE ends a loop with a turn that matches nothing. So does the crate, but only where it
        // backtracks, which an assertion that always holds makes it do.
        let pattern = &mut self.output.pattern;
        if self.emptiness.last && quantifier != "?" && pattern.ends_with(')') {
            pattern.insert_str(pattern.len() - 1, &format!("(?!{NEVER})"));
        }
        *pattern += &format!("{quantifier}{manner}");
        self.is_repeatable = false;
        self.emptiness.last |= quantifier.starts_with(['*', '?']) || quantifier.starts_with("{0");
        Ok(())
    }

    fn group(&mut self) -> Outcome {
        let modes = self.modes.clone();
        let emptiness = self.emptiness;
        let kept = ["?:", "?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|it| self.skip(it));
        if let Some(kind) = kept {
            self.emit(&format!("({kind}"), false);
        } else if self.skip("?#") {
            return self.until(')').map(drop);
        } else if self.skip("?<") || self.skip("?P<") {
            self.named_group('>')?;
        } else if self.skip("?'") {
            self.named_group('\'')?;
        } else if self.skip("?P=") {
            let name = self.until(')')?;
            return self.back_reference(name);
        } else if self.skip("?") {
            if !self.change_modes()? {
                self.is_repeatable = false;
                return Ok(());
            }
            self.emit("(?:", false);
        } else if self.rest.starts_with('*') {
            return Err(Problem::Lacking("verbs such as (*SKIP)"));
        } else if self.is_on('n') {
            self.emit("(?:", false);
        } else {
            self.output.names.push(String::new());
            self.emit("(", false);
        }
        let is_assertion = kept.is_some_and(|kind| kind.ends_with(['=', '!']));
        self.outer.push(Outer { modes, emptiness, is_assertion });
        self.emptiness = Emptiness::START;
        if self.outer.len() > MAX_DEPTH {
            Err(Problem::Lacking("groups over 50 deep"))
        } else {
            Ok(())
        }
    }

    fn close_group(&mut self) -> Outcome {
        let outer = self.outer.pop().ok_or(Problem::Invalid("unmatched closing parenthesis"))?;
        let may_be_empty = outer.is_assertion || self.emptiness.of_group();
        self.emit(")", true);
        self.modes = outer.modes;
        self.emptiness = outer.emptiness.then(may_be_empty);
        Ok(())
    }

    fn named_group(&mut self, end: char) -> Outcome {
        let name = self.until(end)?;
        let is_word = name.chars().all(|it| it.is_alphanumeric() || it == '_');
        if !is_word || name.chars().next().is_none_or(|first| first.is_ascii_digit()) {
            return Err(Problem::Invalid("a group's name must be a word"));
        } else if self.output.names.iter().any(|known| known == name) {
            return Err(Problem::Invalid("two groups have the same name"));
        }
        self.output.names.push(name.into());
        self.emit("(", false);
        Ok(())
    }

    /// Reads the `i-s)` of `(?i-s)`, and tells whether it was `i-s:`, which opens a group.
    fn change_modes(&mut self) -> Outcome<bool> {
        let mut turns_on = true;
        loop {
            match self.next() {
                Some(end @ (')' | ':')) => return Ok(end == ':'),
                Some('-') if turns_on => turns_on = false,
                Some('x') if self.rest.starts_with('x') => {
                    return Err(Problem::Lacking("the mode xx"));
                }
                Some(mode @ ('i' | 'm' | 's' | 'x' | 'n' | 'U')) => {
                    self.modes.0.retain(|other| other != mode);
                    self.modes.0.extend(turns_on.then_some(mode));
                }
                Some('R' | '&' | 'P' | '+' | '0'..='9') => {
                    return Err(Problem::Lacking("recursion"));
                }
                Some('(') => return Err(Problem::Lacking("conditional groups")),
                Some('|' | 'J') => {
                    return Err(Problem::Lacking("groups that share a number or a name"));
                }
                _ => return Err(Problem::Invalid("unrecognized character after (?")),
            }
        }
    }

    /// By a name, a number, or a negative number that counts back from here.
    fn back_reference(&mut self, target: &str) -> Outcome {
        let Some(names) = self.all_names else {
            self.is_repeatable = true;
            return Ok(());
        };
        let number = match target.parse::<isize>() {
            _ if target.starts_with('+') => {
                return Err(Problem::Lacking("references such as \\g{+1}"));
            }
            Ok(back @ ..0) => (self.output.names.len() + 1).checked_add_signed(back),
            Ok(number) => Some(number as usize),
            Err(_) => {
                names.iter().position(|name| !name.is_empty() && name == target).map(|at| at + 1)
            }
        };
        let number = number.filter(|number| (1..=names.len()).contains(number));
        let number = number.ok_or(Problem::Invalid("reference to a group that does not exist"))?;
        self.emit_cased(&format!("(?:\\{number})"));
        self.emptiness.last = true;
        Ok(())
    }

    fn escape(&mut self) -> Outcome {
        let start = self.rest;
        let word = format!("[{}]", self.word_class());
        let boundary =
            |before, after| format!("(?:(?<={word}){before}{word})|(?<!{word}){after}{word}))");
        match self.next() {
            Some('b') => self.emit(&boundary("(?!", "(?="), false),
            Some('B') => self.emit(&boundary("(?=", "(?!"), false),
            Some(same @ ('A' | 'z' | 'G' | 'K')) => self.emit(&format!("\\{same}"), false),
            Some('Z') => self.emit(r"(?=\n?\z)", false),
            Some('R') => self.emit(r"(?>\r\n|[\n-\r\x{85}\x{2028}\x{2029}])", true),
            Some('N') => self.emit(".", true),
            Some('E') => {}
            Some('Q') => self.quoted().chars().for_each(|it| self.emit_cased(&literal(it))),
            Some('X' | 'C') => return Err(Problem::Lacking("\\X or \\C")),
            Some('g') if self.rest.starts_with(['<', '\'']) => {
                return Err(Problem::Lacking("recursion"));
            }
            Some('g' | 'k') => {
                let closers = [("{", '}'), ("<", '>'), ("'", '\'')];
                let target = match closers.into_iter().find(|pair| self.skip(pair.0)) {
                    Some((_, closer)) => self.until(closer)?.into(),
                    None if self.skip("-") => format!("-{}", self.digits(10, 5)),
                    None => self.digits(10, 5).to_owned(),
                };
                return self.back_reference(&target);
            }
            _ => {
                self.rest = start;
                let digits = self.digits(10, 5);
                // A number is an octal code only if it cannot be that of a group.
                let is_group = |it: usize| it < 10 || it <= self.output.names.len();
                if digits.starts_with(['8', '9'])
                    || !digits.starts_with('0') && digits.parse().is_ok_and(is_group)
                {
                    return self.back_reference(digits);
                }
                self.rest = start;
                match self.plain_escape()? {
                    Escape::Character(character) => self.emit_cased(&literal(character)),
                    Escape::Class(class, false) => self.emit(&format!("[{class}]"), true),
                    Escape::Class(class, true) => self.emit(&format!("[^{class}]"), true),
                }
            }
        }
        Ok(())
    }

    fn word_class(&self) -> &'static str {
        if self.has("ucp") { r"\p{L}\p{N}_" } else { "0-9A-Za-z_" }
    }

    /// An escape that means the same inside brackets as outside them.
    fn plain_escape(&mut self) -> Outcome<Escape> {
        if self.rest.starts_with(|first: char| first.is_digit(8)) {
            return character(self.digits(8, 3), 8);
        }
        let letter = self.next().ok_or(Problem::Invalid("\\ at end of pattern"))?;
        let class = |class: &str| Ok(Escape::Class(class.into(), letter.is_ascii_uppercase()));
        match letter {
            'd' | 'D' => class(if self.has("ucp") { r"\p{Nd}" } else { "0-9" }),
            'w' | 'W' => class(self.word_class()),
            's' | 'S' => {
                class(if self.has("ucp") { r"\t-\r\x{85}\x{180e}\p{Z}" } else { r"\t-\r\x{20}" })
            }
            'h' | 'H' => class(r"\t\x{180e}\p{Zs}"),
            'v' | 'V' => class(r"\n-\r\x{85}\x{2028}\x{2029}"),
            'p' | 'P' => self.property(letter == 'P'),
            'x' if self.skip("{") => character(self.until('}')?, 16),
            'x' => character(&format!("0{}", self.digits(16, 2)), 16),
            'o' if self.skip("{") => character(self.until('}')?, 8),
            'c' if let Some(key @ ' '..='~') = self.next() => {
                Ok(Escape::Character((key.to_ascii_uppercase() as u8 ^ 64).into()))
            }
            _ if let Some(at) = "abefnrt".find(letter) => {
                Ok(Escape::Character(b"\x07\x08\x1b\x0c\n\r\t"[at].into()))
            }
            _ if letter.is_ascii_alphabetic() => {
                Err(Problem::Invalid("unrecognized character follows \\"))
            }
            _ => Ok(Escape::Character(letter)),
        }
    }

    fn property(&mut self, is_negated: bool) -> Outcome<Escape> {
        let name: String = if self.skip("{") {
            self.until('}')?.into()
        } else {
            self.next().into_iter().collect()
        };
        let is_negated = is_negated != name.starts_with('^');
        match name.strip_prefix('^').unwrap_or(&name) {
            "L&" => Ok(Escape::Class(r"\p{LC}".into(), is_negated)),
            name if name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') => {
                Ok(Escape::Class(format!("\\p{{{name}}}"), is_negated))
            }
            _ => Err(Problem::Invalid("unknown property after \\P or \\p")),
        }
    }

    fn class(&mut self) -> Outcome {
        if self.posix_name(self.rest).is_some() {
            return Err(Problem::Invalid("POSIX named classes are supported only within a class"));
        }
        let is_negated = self.skip("^");
        // Only characters and their ranges take other cases; `\p{Lu}` and `\W` stay as they are.
        let mut cased = String::new();
        let mut fixed = String::new();
        while cased.is_empty() && fixed.is_empty() || !self.skip("]") {
            let first = self.class_item()?;
            let is_range = !self.rest.starts_with("-]") && self.skip("-");
            match (first, is_range.then(|| self.class_item()).transpose()?) {
                (Escape::Character(only), None) => cased += &literal(only),
                (Escape::Character(low), Some(Escape::Character(high))) if low <= high => {
                    cased += &format!("{}-{}", literal(low), literal(high))
                }
                (Escape::Class(class, false), None) => fixed += &class,
                (Escape::Class(class, true), None) => fixed += &format!("[^{class}]"),
                _ => return Err(Problem::Invalid("invalid range in character class")),
            }
        }
        let sign = if is_negated { "^" } else { "" };
        if fixed.is_empty() {
            self.emit_cased(&format!("[{sign}{cased}]"));
        } else if cased.is_empty() || !self.is_on('i') {
            self.emit(&format!("[{sign}{cased}{fixed}]"), true);
        } else if is_negated {
            self.emit(&format!("(?:(?![{fixed}])(?i:[^{cased}]))"), true);
        } else {
            self.emit(&format!("(?>[{fixed}]|(?i:[{cased}]))"), true);
        }
        Ok(())
    }

    /// The name, if the text after a `[` is like `:alpha:]`.
    fn posix_name(&self, text: &'text str) -> Option<&'text str> {
        text.strip_prefix(':')?.split_once(']')?.0.strip_suffix(':')
    }

    fn class_item(&mut self) -> Outcome<Escape> {
        match self.next().ok_or(Problem::Invalid("missing terminating ] for character class"))? {
            '\\' if self.rest.starts_with(['Q', 'E']) => {
                Err(Problem::Lacking("\\Q inside brackets"))
            }
            '\\' => self.plain_escape(),
            '[' if let Some(written) = self.posix_name(self.rest) => {
                self.until(']')?;
                let name = match written.strip_prefix('^').unwrap_or(written) {
                    _ if self.has("ucp") => {
                        return Err(Problem::Lacking("POSIX classes under ucp"));
                    }
                    "lower" | "upper" if self.is_on('i') => "alpha",
                    name if POSIX_CLASSES.split(' ').any(|known| known == name) => name,
                    _ => return Err(Problem::Invalid("unknown POSIX class name")),
                };
                Ok(Escape::Class(format!("[:{name}:]"), written.starts_with('^')))
            }
            other => Ok(Escape::Character(other)),
        }
    }
}

fn character(digits: &str, radix: u32) -> Outcome<Escape> {
    let character = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    character.map(Escape::Character).ok_or(Problem::Invalid("an escape is no character's code"))
}
