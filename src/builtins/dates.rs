//! The primitives under `library/std/dates.pl`. The calendar is chrono's, which spans some 262,000
//! years each way.
//!
//! Prolog counts an offset in seconds west of Greenwich, and chrono in seconds east.

use super::text::{Form, check_text, text_of, unify_text};
use super::{Builtin, builtin, iso_8601};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault};
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime, Utc};
use chrono::{Datelike, Timelike};
use std::fmt::Write;

pub const BUILTINS: &[Builtin] = &[
    builtin("$stamp_date(+Stamp, +Zone, -Date)", "", stamp_date),
    builtin("$date_stamp(+Fields, +Zone, ?IsSummer, -Stamp)", "", date_stamp),
    builtin("$format_time(+Format, +Stamp, +West, +Name, -Text)", "", format_time),
    builtin("$parse_time(+Text, ?Format, -Stamp)", "", parse_time),
];

#[derive(Clone, Copy)]
enum Zone {
    Local,
    Universal,
    Fixed(FixedOffset),
}

impl Zone {
    fn read(machine: &Machine, term: Cell) -> Fallible<Zone> {
        let west = term.as_small().and_then(|west| FixedOffset::west_opt(west.try_into().ok()?));
        match (machine.name_of(term), west) {
            (Some(("local", [])), _) => Ok(Zone::Local),
            (Some(("UTC", [])), _) => Ok(Zone::Universal),
            (_, Some(offset)) => Ok(Zone::Fixed(offset)),
            _ if term.is_variable() => Fault::Instantiation.raise(),
            _ => Fault::Domain("timezone", term).raise(),
        }
    }

    /// The seconds east at a stamp.
    fn offset(self, machine: &Machine, stamp: f64) -> Fallible<i32> {
        Ok(match self {
            Zone::Local => machine.host.local_offset(moment(stamp)?.naive_utc()),
            Zone::Universal => 0,
            Zone::Fixed(offset) => offset.local_minus_utc(),
        })
    }

    /// The stamp at which the zone's clocks show what Greenwich's show at `shown`. A time that the
    /// clocks skip is read with the offset from before the change, and so moves forwards. One that
    /// they show twice is the first, unless `takes_second`.
    fn stamp(self, machine: &Machine, shown: f64, takes_second: bool) -> Fallible<f64> {
        const DAY: f64 = 86_400.0;
        let before = self.offset(machine, shown - DAY)?;
        let after = self.offset(machine, shown + DAY)?;
        for offset in if takes_second { [after, before] } else { [before, after] } {
            if self.offset(machine, shown - f64::from(offset))? == offset {
                return Ok(shown - f64::from(offset));
            }
        }
        Ok(shown - f64::from(before))
    }
}

fn out_of_range() -> Box<Fault> {
    Fault::Representation("time").into()
}

fn seconds(machine: &Machine, term: Cell) -> Fallible<f64> {
    let term = machine.heap.resolve(term);
    Ok(machine.heap.as_number(term).ok_or_else(|| Fault::expected("number", term))?.to_float())
}

fn moment(stamp: f64) -> Fallible<DateTime<Utc>> {
    // The bound leaves room for any offset, and keeps out what is not a number.
    let microseconds = ((stamp - stamp.floor()) * 1e6).round().min(999_999.0) as u32;
    let moment = DateTime::from_timestamp(stamp.floor() as i64, microseconds * 1000);
    moment.filter(|_| stamp.abs() < 8e12).ok_or_else(out_of_range)
}

fn stamp_date(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let stamp = seconds(machine, arguments[0])?;
    let zone = Zone::read(machine, arguments[1])?;
    let east = zone.offset(machine, stamp)?;
    let shown = moment(stamp.floor() + f64::from(east))?;
    let (name, is_summer) = match zone {
        Zone::Fixed(_) => ("-".into(), "-"),
        Zone::Universal => ("UTC".into(), "-"),
        Zone::Local => {
            // Summer time is the later of the year's two offsets, north and south.
            let offsets = [1, 7].map(|month| {
                let day = NaiveDate::from_ymd_opt(shown.year(), month, 1);
                day.map_or(east, |day| machine.host.local_offset(day.into()))
            });
            let name = FixedOffset::east_opt(east).filter(|_| east != 0);
            let is_summer = east > offsets[0].min(offsets[1]);
            (
                name.map_or("UTC".into(), |it| it.to_string()),
                if is_summer { "true" } else { "false" },
            )
        }
    };
    let [month, day, hour, minute] = [shown.month(), shown.day(), shown.hour(), shown.minute()]
        .map(|field| Cell::small(field.into()));
    let nanoseconds = ((stamp - stamp.floor()) * 1e9).floor();
    let second = machine.heap.float(f64::from(shown.second()) + nanoseconds / 1e9);
    let year = Cell::small(shown.year().into());
    let west = Cell::small((-east).into());
    let name = machine.atom(&name);
    let is_summer = machine.atom(is_summer);
    let date =
        machine.structure("date", &[year, month, day, hour, minute, second, west, name, is_summer]);
    Ok(machine.unify(arguments[2], date))
}

/// The fields run from the year to the second, and each may overflow into the one before.
fn date_stamp(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let [year, month, day, hour, minute, second] = machine.heap.elements(arguments[0])?[..] else {
        return Fault::Type("date", arguments[0]).raise();
    };
    let field = |term: Cell| -> Fallible<i64> {
        Ok(i32::try_from(machine.expect_integer(term)?).map_err(|_| out_of_range())?.into())
    };
    let months = 12 * field(year)? + field(month)? - 1;
    let first = i32::try_from(months.div_euclid(12))
        .ok()
        .and_then(|year| NaiveDate::from_ymd_opt(year, months.rem_euclid(12) as u32 + 1, 1));
    let start = first.ok_or_else(out_of_range)?.and_time(NaiveTime::MIN).and_utc().timestamp();
    let minutes = ((field(day)? - 1) * 24 + field(hour)?) * 60 + field(minute)?;
    let shown = (start + 60 * minutes) as f64 + seconds(machine, second)?;
    let is_winter = arguments[2] == machine.atom("false");
    let stamp = Zone::read(machine, arguments[1])?.stamp(machine, shown, is_winter)?;
    moment(stamp)?;
    let stamp = machine.heap.float(stamp);
    Ok(machine.unify(arguments[3], stamp))
}

fn format_time(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let format = text_of(machine, arguments[0])?;
    let stamp = seconds(machine, arguments[1])?;
    let east = Zone::read(machine, arguments[2])?.offset(machine, stamp)?;
    let time = moment(stamp)?.with_timezone(&FixedOffset::east_opt(east).ok_or_else(out_of_range)?);
    let mut text = String::new();
    let mut rest = &*format;
    while let Some((plain, after)) = rest.split_once('%').filter(|parts| !parts.1.is_empty()) {
        let marks = after.trim_start_matches(|mark| "-_:0123456789EO".contains(mark));
        let flags = &after[..after.len() - marks.len()];
        let letter = marks.chars().next();
        let letter = letter.unwrap_or(' ');
        text += plain;
        rest = marks.get(letter.len_utf8()..).unwrap_or_default();
        // Where chrono's directives differ from SWI-Prolog's, they are replaced.
        let written = match (flags, letter) {
            ("", 'Y') => write!(text, "{}", time.year()),
            ("", '+') => write!(text, "{}", time.format("%c")),
            ("", 'Z') if arguments[3] != Atom::MINUS.into() => {
                text.write_str(&text_of(machine, arguments[3])?)
            }
            ("", 'Z') if east == 0 => text.write_str("UTC"),
            (_, 'f') if flags.is_empty() || matches!(flags.as_bytes(), [b'1'..=b'9']) => {
                let digits = format!("{:09}", time.nanosecond());
                text.write_str(&digits[..flags.parse().unwrap_or(6)])
            }
            _ => {
                let directive = format!("%{}{letter}", flags.trim_matches(['E', 'O']));
                write!(text, "{}", time.format(&directive))
            }
        };
        if written.is_err() {
            let directive = machine.atom(&format!("{flags}{letter}"));
            return Fault::Domain("time_directive", directive).raise();
        }
        check_text(machine, text.len())?;
    }
    unify_text(machine, arguments[4], Form::String, &(text + rest))
}

fn parse_time(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = text_of(machine, arguments[0])?;
    let (format, stamp) = match (iso_8601::stamp(&text), DateTime::parse_from_rfc2822(&text)) {
        (Some(stamp), _) => ("iso_8601", stamp),
        // For a year of two digits, chrono guesses the century.
        (_, Ok(time)) if text.contains(&format!(" {:04} ", time.year())) => {
            ("rfc_1123", time.timestamp() as f64)
        }
        _ => return Ok(false),
    };
    let format = machine.atom(format);
    let stamp = machine.heap.float(stamp);
    Ok(machine.unify(arguments[1], format) && machine.unify(arguments[2], stamp))
}
