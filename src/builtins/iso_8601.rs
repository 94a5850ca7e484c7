//! The dates and times of ISO 8601, with and without their separators.
//!
//! Each field has exactly its number of digits. The formats of chrono take fewer too, and so would
//! read `09-11-24` as a day in the year 9.

use chrono::{NaiveDate, NaiveTime, Weekday};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{all_consuming, eof, opt, value};
use nom::sequence::preceded;
use nom::{IResult, Parser};

type Parsed<'text, Value> = IResult<&'text str, Value, ()>;

/// The seconds since 1970. As in SWI-Prolog, a time without an offset is universal.
pub fn stamp(text: &str) -> Option<f64> {
    let clock = preceded(one_of("Tt "), (time, opt(preceded(opt(char(' ')), offset))));
    let (_, (day, clock)) = all_consuming((day, opt(clock))).parse(text).ok()?;
    let ((seconds, fraction), east) = clock.unwrap_or_default();
    let midnight = day.and_time(NaiveTime::MIN).and_utc().timestamp();
    Some((midnight + i64::from(seconds) - east.unwrap_or(0)) as f64 + fraction)
}

fn digits<'text>(count: usize) -> impl Parser<&'text str, Output = u32, Error = ()> {
    take_while_m_n(count, count, |digit: char| digit.is_ascii_digit()).map_res(str::parse)
}

/// A day of a month, of a week or of the year. A month or a week alone stands for its first day.
fn day(input: &str) -> Parsed<'_, NaiveDate> {
    let (input, (sign, year, dash)) = (opt(one_of("+-")), digits(4), opt(tag("-"))).parse(input)?;
    let year = if sign == Some('-') { -(year as i32) } else { year as i32 };
    let separator = || tag(dash.unwrap_or(""));
    let of_week = (char('W'), digits(2), opt(preceded(separator(), digits(1)))).map_opt(
        |(_, week, weekday)| {
            let weekday = Weekday::try_from((weekday.unwrap_or(1) as u8).checked_sub(1)?).ok()?;
            NaiveDate::from_isoywd_opt(year, week, weekday)
        },
    );
    let of_month = (digits(2), separator(), digits(2))
        .map_opt(|(month, _, day)| NaiveDate::from_ymd_opt(year, month, day));
    let of_year = digits(3).map_opt(|day| NaiveDate::from_yo_opt(year, day));
    // Without its dash a month could be taken for `YYMMDD`, so the standard does not allow that.
    let month =
        (digits(2), eof).map_opt(|(month, _)| dash.and(NaiveDate::from_ymd_opt(year, month, 1)));
    alt((of_week, of_month, of_year, month)).parse(input)
}

/// The whole seconds since midnight, and those that the last field's fraction adds.
fn time(input: &str) -> Parsed<'_, (u32, f64)> {
    let field = || opt(preceded(opt(char(':')), digits(2)));
    let fraction = preceded(one_of(".,"), digit1).map_res(|digits| format!("0.{digits}").parse());
    let fields = (digits(2), field(), field(), opt(fraction));
    let mut checked = fields.map_opt(|(hour, minute, second, fraction): (_, _, _, Option<f64>)| {
        let unit = second.and(Some(1.0)).or(minute.and(Some(60.0))).unwrap_or(3600.0);
        let fraction = unit * fraction.unwrap_or(0.0);
        let minute = minute.unwrap_or(0);
        let second = second.unwrap_or(0);
        // A leap second is the 60th, and 24:00 is the end of the day.
        let exists = hour < 24 && minute < 60 && second <= 60
            || (hour, minute, second, fraction) == (24, 0, 0, 0.0);
        exists.then_some((3600 * hour + 60 * minute + second, fraction))
    });
    checked.parse(input)
}

/// The seconds east of Greenwich.
fn offset(input: &str) -> Parsed<'_, i64> {
    let fields = (one_of("+-−"), digits(2), opt(preceded(opt(char(':')), digits(2))));
    let signed = fields.map_opt(|(sign, hours, minutes)| {
        let minutes = minutes.unwrap_or(0);
        let seconds = i64::from(3600 * hours + 60 * minutes);
        (hours < 24 && minutes < 60).then_some(if sign == '+' { seconds } else { -seconds })
    });
    alt((value(0, alt((tag("Z"), tag("z"), tag("UTC")))), signed)).parse(input)
}
