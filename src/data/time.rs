//! Dates and timestamps on the Gregorian calendar, without time zones. Mirrors `TimestampData`.
//!
//! Flink stores a DATE as days since 1970 and a TIMESTAMP as milliseconds since then, and those numbers are what it
//! hashes and compares. The calendar is needed only to read, to print, and for functions such as `MONTH`.

use std::fmt;
use std::ops::RangeInclusive;

pub(crate) const MILLIS_PER_DAY: i64 = 86_400_000;

/// A length of time as Flink's options and plans write it, in the largest unit that divides it: `90 s`, `2 min`.
pub fn duration(millis: i64) -> String {
    let units = [(MILLIS_PER_DAY, "d"), (3_600_000, "h"), (60_000, "min"), (1000, "s")];
    let (unit, name) = units.into_iter().find(|(unit, _)| millis % unit == 0 && millis != 0).unwrap_or((1, "ms"));
    format!("{} {name}", millis / unit)
}

/// A day as the calendar names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CivilDate {
    pub year: i64,
    pub month: i64,
    pub day: i64,
}

impl CivilDate {
    /// The day, if the calendar has it.
    pub(crate) fn new(year: i64, month: i64, day: i64) -> Option<Self> {
        let exists = (1..=12).contains(&month) && (1..=days_in_month(year, month)).contains(&day);
        exists.then_some(Self { year, month, day })
    }

    /// Reads `2024-03-01` or `2024-3-1`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut rest = Unread(text.as_bytes());
        rest.date().filter(|_| rest.0.is_empty())
    }

    pub(crate) fn from_epoch_days(days: i64) -> Self {
        // 400 years have 146,097 days, so this guess is at most one year late.
        let guess = 1970 + ((days + 2) * 400).div_euclid(146_097);
        let year = if new_year(guess) > days { guess - 1 } else { guess };
        let mut date = Self { year, month: 1, day: days - new_year(year) + 1 };
        while date.day > days_in_month(year, date.month) {
            date.day -= days_in_month(year, date.month);
            date.month += 1;
        }
        date
    }

    pub(crate) fn epoch_days(self) -> i64 {
        new_year(self.year) + self.day_of_year() - 1
    }

    /// Counted from 1.
    pub(crate) fn day_of_year(self) -> i64 {
        // The months' lengths follow this line, as if February had 30 days.
        let missing = if self.month > 2 { 30 - days_in_month(self.year, 2) } else { 0 };
        (367 * self.month - 362) / 12 - missing + self.day
    }

    /// From 0 for Sunday to 6 for Saturday.
    pub(crate) fn weekday(self) -> i64 {
        (self.epoch_days() + 4).rem_euclid(7)
    }

    /// The same day of another month, or that month's last day if it is too short.
    pub(crate) fn plus_months(self, months: i64) -> Self {
        let total = self.year * 12 + self.month - 1 + months;
        let (year, month) = (total.div_euclid(12), total.rem_euclid(12) + 1);
        Self { year, month, day: self.day.min(days_in_month(year, month)) }
    }
}

impl fmt::Display for CivilDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.year {
            ..0 => "-",
            0..10_000 => "",
            _ => "+",
        };
        write!(f, "{sign}{:04}-{:02}-{:02}", self.year.abs(), self.month, self.day)
    }
}

fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The first of January, in days since 1970.
fn new_year(year: i64) -> i64 {
    let leap_days_until = |year: i64| (year >> 2) - year.div_euclid(100) + (year.div_euclid(100) >> 2);
    (year - 1970) * 365 + leap_days_until(year - 1) - leap_days_until(1969)
}

/// The rest of a date or a time that is being read.
struct Unread<'a>(&'a [u8]);

impl Unread<'_> {
    #[inline(always)]
    fn date(&mut self) -> Option<CivilDate> {
        CivilDate::new(self.number(4..=4)?, self.after(b'-')?.number(1..=2)?, self.after(b'-')?.number(1..=2)?)
    }

    /// An unsigned number that has so many digits.
    #[inline(always)]
    fn number(&mut self, digits: RangeInclusive<usize>) -> Option<i64> {
        let mut number = 0;
        for read in 0..*digits.end() {
            let Some(digit @ 0..10) = self.0.get(read).map(|byte| byte.wrapping_sub(b'0')) else {
                self.0 = &self.0[read..];
                return (read >= *digits.start()).then_some(number);
            };
            number = number * 10 + i64::from(digit);
        }
        self.0 = &self.0[*digits.end()..];
        Some(number)
    }

    #[inline(always)]
    fn after(&mut self, mark: u8) -> Option<&mut Self> {
        self.0 = self.0.strip_prefix(&[mark])?;
        Some(self)
    }

    /// The fraction of a second, if one follows, in nanoseconds.
    fn nanos(&mut self) -> Option<i64> {
        let Some(length) = self.after(b'.').map(|rest| rest.0.len()) else { return Some(0) };
        Some(self.number(0..=9)? * 10_i64.pow(9 - (length - self.0.len()) as u32))
    }
}

/// A date and a time of day, to the nanosecond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp {
    millis: i64,
    nano_of_milli: u32,
}

impl Timestamp {
    pub(crate) fn from_millis(millis: i64) -> Self {
        Self::from_parts(millis, 0)
    }

    pub(crate) fn from_parts(millis: i64, nano_of_milli: u32) -> Self {
        Self { millis, nano_of_milli }
    }

    /// A time on the given day, if the clock has it.
    #[inline]
    pub(crate) fn on(date: CivilDate, [hour, minute, second]: [i64; 3], nanos: i64) -> Option<Self> {
        let exists = (0..24).contains(&hour) && (0..60).contains(&minute) && (0..60).contains(&second);
        exists.then(|| Self {
            millis: date.epoch_days() * MILLIS_PER_DAY
                + ((hour * 60 + minute) * 60 + second) * 1000
                + nanos / 1_000_000,
            nano_of_milli: (nanos % 1_000_000) as u32,
        })
    }

    /// Reads `2024-03-01 09:00:02`, with up to nine digits of a fraction.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut rest = Unread(text.as_bytes());
        let (date, mut part) = (rest.date()?, |mark| rest.after(mark)?.number(1..=2));
        Self::on(date, [part(b' ')?, part(b':')?, part(b':')?], rest.nanos()?).filter(|_| rest.0.is_empty())
    }

    /// Reads `09:00:02` or `09:00`, as that time on the first day of 1970.
    pub(crate) fn parse_time(text: &str) -> Option<Self> {
        Self::parse(&format!("1970-01-01 {text}{}", if text.matches(':').count() == 1 { ":00" } else { "" }))
    }

    /// Milliseconds since 1970.
    pub fn millis(self) -> i64 {
        self.millis
    }

    pub fn nano_of_milli(self) -> u32 {
        self.nano_of_milli
    }

    pub(crate) fn plus_millis(self, millis: i64) -> Self {
        Self { millis: self.millis.wrapping_add(millis), ..self }
    }

    pub(crate) fn epoch_days(self) -> i64 {
        self.millis.div_euclid(MILLIS_PER_DAY)
    }

    pub(crate) fn date(self) -> CivilDate {
        CivilDate::from_epoch_days(self.epoch_days())
    }

    /// The hour, the minute and the second.
    pub(crate) fn clock(self) -> [i64; 3] {
        let seconds = self.millis.rem_euclid(MILLIS_PER_DAY) / 1000;
        [seconds / 3600, seconds / 60 % 60, seconds % 60]
    }

    pub(crate) fn nano_of_second(self) -> i64 {
        self.millis.rem_euclid(1000) * 1_000_000 + i64::from(self.nano_of_milli)
    }

    /// Keeps so many digits of the second's fraction.
    #[inline]
    pub(crate) fn truncate(self, precision: u8) -> Self {
        match u32::from(precision) {
            3 => Self::from_millis(self.millis),
            digits @ 0..3 => {
                Self::from_millis(self.millis.wrapping_sub(self.millis.rem_euclid(10_i64.pow(3 - digits))))
            }
            digits => Self { nano_of_milli: self.nano_of_milli - self.nano_of_milli % 10_u32.pow(9 - digits), ..self },
        }
    }

    /// As SQL writes it, with at least `precision` digits of the fraction and more if they are not zero.
    pub(crate) fn to_sql(self, precision: u8) -> String {
        format!("{} {}", self.date(), self.time_to_sql(precision))
    }

    pub(crate) fn time_to_sql(self, precision: u8) -> String {
        let [hour, minute, second] = self.clock();
        let nanos = format!("{:09}", self.nano_of_second());
        let fraction = &nanos[..nanos.trim_end_matches('0').len().max(precision.into())];
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{hour:02}:{minute:02}:{second:02}{point}{fraction}")
    }

    /// As Java's `LocalTime` prints, which leaves out seconds that are zero. An `Instant` always has them.
    pub(super) fn write_time(self, f: &mut fmt::Formatter<'_>, with_seconds: bool) -> fmt::Result {
        let [hour, minute, second] = self.clock();
        write!(f, "{hour:02}:{minute:02}")?;
        match self.nano_of_second() {
            0 if second == 0 && !with_seconds => Ok(()),
            0 => write!(f, ":{second:02}"),
            nanos if nanos % 1_000_000 == 0 => write!(f, ":{second:02}.{:03}", nanos / 1_000_000),
            nanos if nanos % 1000 == 0 => write!(f, ":{second:02}.{:06}", nanos / 1000),
            nanos => write!(f, ":{second:02}.{nanos:09}"),
        }
    }
}

/// As Java's `LocalDateTime` prints: `2024-03-01T09:00`.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}T", self.date())?;
        self.write_time(f, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn day_numbers_follow_the_calendar_through_a_whole_leap_cycle() {
        // 1 January 1800 lies 170 years and 41 leap days before 1970.
        let mut days = -(170 * 365 + 41);
        for year in 1800..2200 {
            for date in (1..=12).flat_map(|month| (1..=31).filter_map(move |day| CivilDate::new(year, month, day))) {
                assert_eq!((date.epoch_days(), CivilDate::from_epoch_days(days)), (days, date));
                days += 1;
            }
        }
    }
}
