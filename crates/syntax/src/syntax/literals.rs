//! The nom grammars of numbers, escapes and quoted text.

use super::Problem;
use super::tokens::{Kind, is_layout};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, satisfy};
use nom::combinator::{cond, not, opt, recognize, value};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

type Parsed<'text, Value> = IResult<&'text str, Value, ()>;

const NO_MATCH: nom::Err<()> = nom::Err::Error(());

/// An unsigned number. It takes the longest start of the input that is one: the `0` of `0xor`.
#[inline]
pub fn number(input: &str, iso: bool) -> Parsed<'_, Kind> {
    // Tables of facts are mostly small integers that end an argument.
    match nom::character::complete::i64::<_, ()>(input.as_bytes()) {
        Ok((rest @ [b',' | b')' | b']', ..], value)) => {
            Ok((&input[input.len() - rest.len()..], Kind::Integer(value)))
        }
        _ => any_number(input, iso),
    }
}

#[inline(never)]
fn any_number(input: &str, iso: bool) -> Parsed<'_, Kind> {
    let (rest, whole) = digits(input, 10, iso)?;
    let longer = match (whole, rest.as_bytes().first()) {
        ("0", Some(b'\'')) => character_code(&rest[1..], iso),
        ("0", Some(b'x')) => integer(&rest[1..], 16, 2, iso),
        ("0", Some(b'o')) => integer(&rest[1..], 8, 2, iso),
        ("0", Some(b'b')) => integer(&rest[1..], 2, 2, iso),
        (_, Some(b'\'')) if !iso && whole.len() <= 2 => match whole.parse() {
            Ok(radix @ 2..=36) => integer(&rest[1..], radix, whole.len() as u8 + 1, iso),
            _ => Err(NO_MATCH),
        },
        (_, Some(b'.' | b'e' | b'E')) => float(input, iso),
        _ => Err(NO_MATCH),
    };
    longer.or_else(|_| Ok((rest, integer_value(whole, 10, 0))))
}

/// Digits, which outside ISO may come in groups: `1_000_000`, `1 000 000`.
#[inline]
fn digits(input: &str, radix: u32, iso: bool) -> Parsed<'_, &str> {
    let group = || take_while1(move |digit: char| digit.is_digit(radix));
    let (rest, first) = group().parse(input)?;
    if iso || !rest.starts_with(['_', ' ']) {
        return Ok((rest, first));
    }
    let thousands = take_while_m_n(3, 3, |digit: char| radix == 10 && digit.is_ascii_digit());
    let spaced = preceded(char(' '), terminated(thousands, not(digit1)));
    let joined = preceded((char('_'), take_while(is_layout)), group());
    recognize((group(), many0_count(alt((joined, spaced))))).parse(input)
}

fn integer(input: &str, radix: u32, prefix: u8, iso: bool) -> Parsed<'_, Kind> {
    digits(input, radix, iso).map(|(rest, digits)| (rest, integer_value(digits, radix, prefix)))
}

#[inline]
fn integer_value(digits: &str, radix: u32, prefix: u8) -> Kind {
    let mut digits = digits.chars().filter_map(|digit| digit.to_digit(radix));
    let add = |sum: i64, digit: u32| sum.checked_mul(radix.into())?.checked_add(digit.into());
    digits.try_fold(0, add).map_or(Kind::Big { radix, prefix }, Kind::Integer)
}

fn float(input: &str, iso: bool) -> Parsed<'_, Kind> {
    let special =
        value(f64::INFINITY, tag::<_, _, ()>("1.0Inf")).or(value(f64::NAN, tag("1.5NaN")));
    if let (rest, Some(Some(value))) = cond(!iso, opt(special)).parse(input)? {
        return Ok((rest, Kind::Float(value)));
    }
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    let (rest, (_, fraction)) = (digit1, opt((char('.'), digit1))).parse(input)?;
    let (rest, exponent) = opt(exponent).parse(rest)?;
    if fraction.is_none() && (iso || exponent.is_none()) {
        return Err(NO_MATCH);
    }
    let value =
        input[..input.len() - rest.len()].parse().ok().filter(|value: &f64| value.is_finite());
    Ok((rest, value.map_or(Kind::Bad(Problem::Number), Kind::Float)))
}

/// What follows `0'`.
fn character_code(input: &str, iso: bool) -> Parsed<'_, Kind> {
    let escaped = preceded(char('\\'), |rest| escape(rest, iso)).map_opt(|meaning| meaning);
    let plain = satisfy(|next| next != '\\' && !(iso && (next == '\'' || next.is_control())));
    let character = alt((value('\'', tag("''")), escaped, plain));
    character.map(|character| Kind::Integer(character as i64)).parse(input)
}

/// What follows a backslash: a character, or nothing where a line is continued.
fn escape(input: &str, iso: bool) -> Parsed<'_, Option<char>> {
    let code = |digits, radix| u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    let closed = |input, radix| {
        let (rest, digits) = take_while1(|digit: char| digit.is_digit(radix)).parse(input)?;
        match opt(char('\\')).parse(rest)? {
            (_, None) if iso => Err(NO_MATCH),
            (rest, _) => Ok((rest, Some(code(digits, radix).ok_or(NO_MATCH)?))),
        }
    };
    let (rest, first) = anychar(input)?;
    let character = match first {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        '\\' | '\'' | '"' | '`' => first,
        'x' => return closed(rest, 16),
        '0'..='7' => return closed(input, 8),
        '\n' | '\r' => {
            let (rest, _) = cond(first == '\r', opt(char('\n'))).parse(rest)?;
            return Ok((if iso { rest } else { rest.trim_start_matches([' ', '\t']) }, None));
        }
        _ if iso => return Err(NO_MATCH),
        'c' => return Ok((rest.trim_start_matches(is_layout), None)),
        'e' => '\x1b',
        's' => ' ',
        'u' | 'U' => {
            let length = if first == 'u' { 4 } else { 8 };
            let digits = take_while_m_n(length, length, |digit: char| digit.is_ascii_hexdigit());
            return digits.map_opt(|digits| code(digits, 16).map(Some)).parse(rest);
        }
        _ => return Err(NO_MATCH),
    };
    Ok((rest, Some(character)))
}

/// How quoted text ends.
pub struct Quoted<'text> {
    pub rest: &'text str,
    /// The first fault, and the input from there on.
    pub fault: Option<(Problem, &'text str)>,
}

/// Passes the meaning of quoted text to `take`, piece by piece. `input` starts at the quote.
pub fn quoted(input: &str, iso: bool, mut take: impl FnMut(&str)) -> Quoted<'_> {
    let quote = input.as_bytes()[0];
    let mut rest = &input[1..];
    let mut fault = None;
    loop {
        let special = |byte| byte == quote || byte == b'\\' || byte < b' ' || byte == 127;
        let (plain, from) = rest.split_at(rest.bytes().position(special).unwrap_or(rest.len()));
        take(plain);
        rest = match *from.as_bytes() {
            [] => return Quoted { rest: from, fault: Some((Problem::OpenQuote, input)) },
            [b'\n' | b'\r', ..] if iso => {
                return Quoted { rest: from, fault: Some((Problem::OpenQuote, input)) };
            }
            [first, second, ..] if (first, second) == (quote, quote) => {
                take(&from[..1]);
                &from[2..]
            }
            [first, ..] if first == quote => return Quoted { rest: &from[1..], fault },
            [b'\r', b'\n', ..] => &from[1..],
            [b'\\', ..] => match escape(&from[1..], iso) {
                Ok((rest, character)) => {
                    character.inspect(|character| take(character.encode_utf8(&mut [0; 4])));
                    rest
                }
                Err(_) => {
                    fault.get_or_insert((Problem::Escape, from));
                    &from[1..]
                }
            },
            _ => {
                if iso {
                    fault.get_or_insert((Problem::ControlInQuotes, from));
                }
                take(&from[..1]);
                &from[1..]
            }
        };
    }
}
