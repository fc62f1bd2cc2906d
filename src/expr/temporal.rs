//! Functions on dates and timestamps. Mirrors `DateTimeUtils`, `ExtractCallGen` and `TimestampDiffCallGen`.
//!
//! There is no interval type: `ts + INTERVAL '5' MINUTE` is a call with a unit, a count and a time. A unit travels as
//! a string literal. Flink takes a timestamp apart with Java's `/` and `%`, which round towards zero, so it gives odd
//! answers before 1970; these are the same answers.

use super::function::{Function, Outcome, Signature, takes, takes_optional, types};
use super::{Expr, Zone, date_pattern};
use crate::data::DataType::{self, BigInt, Char, Date, Int, String as Text};
use crate::data::{CivilDate, MILLIS_PER_DAY, Timestamp, Value};
use TimeUnit::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::strict("EXTRACT", check_extract, |values, _| {
        Ok(Value::Int(extract(values[0].unit(), values[1].timestamp())))
    }),
    Function::strict("+ INTERVAL", check_shift, shift),
    Function::strict("TIMESTAMPADD", check_timestamp_add, shift),
    Function::strict("TIMESTAMPDIFF", check_difference, difference),
    Function::strict("DATE_FORMAT", check_format, date_format),
    Function::strict("TO_DATE", |args| takes_optional(args, &[Text; 2], Date), to_date),
    Function::strict("TO_TIMESTAMP", |args| takes_optional(args, &[Text; 2], DataType::Timestamp(3)), to_timestamp),
];

/// A length of time, or a field of a timestamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum TimeUnit {
    Year,
    Quarter,
    Month,
    Week,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
    /// The day of the week, from 1 for Sunday.
    Dow,
    /// The day of the year.
    Doy,
    /// Seconds since 1970.
    Epoch,
}

impl TimeUnit {
    /// The unit as an argument of a call.
    pub fn to_expr(self) -> Expr {
        Expr::text(self.into())
    }

    /// A unit that SQL can count in, by its name in the singular or the plural.
    pub fn length(name: &str) -> Option<Self> {
        let name = name.to_uppercase();
        name.strip_suffix('S').unwrap_or(&name).parse().ok().filter(|&unit| unit <= Second)
    }

    /// The length, for the units that always have the same.
    pub fn fixed_millis(self) -> Option<i64> {
        let lengths = [(Week, 7 * MILLIS_PER_DAY), (Day, MILLIS_PER_DAY), (Hour, 3_600_000), (Minute, 60_000)];
        lengths.into_iter().chain([(Second, 1000), (Millisecond, 1)]).find(|it| it.0 == self).map(|it| it.1)
    }

    /// The length, for the units that are counted in months.
    pub fn months(self) -> Option<i64> {
        match self {
            Year => Some(12),
            Quarter => Some(3),
            Month => Some(1),
            _ => None,
        }
    }

    /// The length, for the others.
    pub fn millis(self) -> i64 {
        match self {
            Week => 7 * MILLIS_PER_DAY,
            Day => MILLIS_PER_DAY,
            Hour => 3_600_000,
            Minute => 60_000,
            Second | Epoch => 1000,
            _ => 1,
        }
    }
}

impl Value {
    pub(super) fn unit(&self) -> TimeUnit {
        self.string().parse().unwrap_or(Millisecond)
    }

    /// A date is its midnight.
    pub(super) fn timestamp(&self) -> Timestamp {
        match self {
            Self::Timestamp(timestamp) | Self::Instant(timestamp) => *timestamp,
            Self::Date(days) => Timestamp::from_millis(i64::from(*days) * MILLIS_PER_DAY),
            Self::Time(millis) => Timestamp::from_millis((*millis).into()),
            _ => Timestamp::from_millis(0),
        }
    }

    /// That many milliseconds after 1970, in this value's type.
    fn with_millis(&self, millis: i64) -> Self {
        match self {
            Self::Date(_) => Self::Date((millis / MILLIS_PER_DAY) as i32),
            Self::Time(_) => Self::Time(millis.rem_euclid(MILLIS_PER_DAY) as i32),
            Self::Instant(_) => Self::Instant(Timestamp::from_millis(millis)),
            _ => Self::Timestamp(Timestamp::from_millis(millis)),
        }
    }
}

/// An instant has no date and no time of day until it is put in the session's zone.
fn local(time: DataType) -> DataType {
    if let DataType::TimestampLtz(precision) = time { DataType::Timestamp(precision) } else { time }
}

fn check_extract(args: &[Expr]) -> Option<Signature> {
    let [unit @ Char(_), time] = types(args)[..] else { return None };
    time.is_time().then(|| Signature { parameters: vec![unit, local(time)], result: BigInt })
}

fn extract(unit: TimeUnit, time: Timestamp) -> i64 {
    let date = || CivilDate::from_epoch_days(time.millis() / MILLIS_PER_DAY);
    let within = |larger: TimeUnit| time.millis() % larger.millis() / unit.millis();
    match unit {
        Year => date().year,
        Quarter => (date().month + 2) / 3,
        Month => date().month,
        Week => iso_week(date()),
        Day => date().day,
        Hour => within(Day),
        Minute => within(Hour),
        Second => within(Minute),
        Millisecond => within(Second),
        Dow => date().weekday() + 1,
        Doy => date().day_of_year(),
        Epoch => time.millis() / 1000,
    }
}

/// Weeks begin on Monday, and belong to the year that has their Thursday.
fn iso_week(date: CivilDate) -> i64 {
    let thursday = CivilDate::from_epoch_days(date.epoch_days() - (date.weekday() + 6) % 7 + 3);
    (thursday.day_of_year() + 6) / 7
}

/// FLOOR, or else CEIL. An instant keeps the offset that its zone has then, even across a change of the clocks.
pub(super) fn round(time: &Value, unit: TimeUnit, is_floor: bool, zone: Zone) -> Value {
    let millis = time.timestamp().millis();
    let offset = if let Value::Instant(_) = time { zone.offset_at(millis) } else { 0 };
    let (floor, ceiling) = bounds(millis.wrapping_add(offset), unit);
    time.with_millis(if is_floor { floor } else { ceiling }.wrapping_sub(offset))
}

/// The floor and the ceiling. For units longer than a day Flink looks at the date alone, and weeks begin on Sunday.
fn bounds(millis: i64, unit: TimeUnit) -> (i64, i64) {
    if unit >= Day {
        let start = millis.wrapping_sub(millis.rem_euclid(unit.millis()));
        return (start, if start == millis { start } else { start.wrapping_add(unit.millis()) });
    }
    let date = CivilDate::from_epoch_days(millis / MILLIS_PER_DAY);
    let (start, next) = match unit.months() {
        Some(months) => {
            let first = CivilDate { month: date.month - (date.month - 1) % months, day: 1, ..date };
            (first.epoch_days(), first.plus_months(months).epoch_days())
        }
        None => (date.epoch_days() - date.weekday(), date.epoch_days() - date.weekday() + 7),
    };
    let end = if start == date.epoch_days() { start } else { next };
    (start.wrapping_mul(MILLIS_PER_DAY), end.wrapping_mul(MILLIS_PER_DAY))
}

impl Expr {
    /// `column + INTERVAL …` as the column and the milliseconds.
    pub fn as_shifted_column(&self) -> Option<(&Self, i64)> {
        match self.as_call() {
            None => self.as_column().map(|_| (self, 0)),
            Some(("COERCE", [time, ..])) => time.as_shifted_column(),
            Some(("+ INTERVAL", [unit, count, time])) => {
                let (column, shift) = time.as_shifted_column()?;
                let more = count.as_constant()?.as_i64()?.checked_mul(unit.as_literal()?.unit().fixed_millis()?)?;
                Some((column, shift.checked_add(more).filter(|all| all.unsigned_abs() < 1 << 50)?))
            }
            _ => None,
        }
    }
}

fn check_shift(args: &[Expr]) -> Option<Signature> {
    let [Char(_), count, time] = types(args)[..] else { return None };
    (count.is_integer() && time.is_time()).then(|| Signature::unconverted(args, time))
}

/// Hours added to a date make a timestamp here, while `+ INTERVAL` keeps the date and drops them.
fn check_timestamp_add(args: &[Expr]) -> Option<Signature> {
    let signature = check_shift(args)?;
    let needs_clock = signature.result == Date && args[0].as_literal()?.unit() > Day;
    Some(if needs_clock { Signature { result: DataType::Timestamp(6), ..signature } } else { signature })
}

fn shift(values: &[Value], result: DataType) -> Outcome {
    let (unit, count, time) = (values[0].unit(), values[1].integer(), values[2].timestamp());
    let millis = match unit.months() {
        Some(months) => {
            let shifted = time.date().plus_months(Int.wrap(count.wrapping_mul(months)));
            (shifted.epoch_days() - time.epoch_days()).wrapping_mul(MILLIS_PER_DAY)
        }
        None => count.wrapping_mul(unit.millis()),
    };
    Ok(match result {
        Date => Value::Date((time.epoch_days() + millis / MILLIS_PER_DAY) as i32),
        DataType::Time(_) => values[2].with_millis(time.millis().wrapping_add(millis)),
        DataType::TimestampLtz(_) => Value::Instant(time.plus_millis(millis)),
        _ => Value::Timestamp(time.plus_millis(millis)),
    })
}

fn check_difference(args: &[Expr]) -> Option<Signature> {
    let [Char(_), from, to] = types(args)[..] else { return None };
    let valid = from.is_time() && to.is_time() && from.has_instants() == to.has_instants();
    valid.then(|| Signature::unconverted(args, Int))
}

fn difference(values: &[Value], result: DataType) -> Outcome {
    let (unit, from, to) = (values[0].unit(), values[1].timestamp(), values[2].timestamp());
    Ok(Value::Int(result.wrap(match unit.months() {
        Some(months) => months_between(from, to) / months,
        None => to.millis().wrapping_sub(from.millis()) / unit.millis(),
    })))
}

/// Whole months between the dates, less one if the last ends on the right day but too early in it.
fn months_between(from: Timestamp, to: Timestamp) -> i64 {
    let forward = |early: CivilDate, late: CivilDate| {
        let months = (late.year - early.year) * 12 + late.month - early.month;
        months - i64::from(early.plus_months(months).day > late.day)
    };
    let months = if from <= to { forward(from.date(), to.date()) } else { -forward(to.date(), from.date()) };
    let time_of_day = |time: Timestamp| time.millis().rem_euclid(MILLIS_PER_DAY);
    months - i64::from(from.date().plus_months(months) == to.date() && time_of_day(to) < time_of_day(from))
}

fn check_format(args: &[Expr]) -> Option<Signature> {
    match args.first()?.data_type {
        time @ (DataType::Timestamp(_) | DataType::TimestampLtz(_)) => takes(args, &[time, Text], Text)
            .map(|it| Signature { parameters: vec![local(time), it.parameters[1]], ..it }),
        _ => takes(args, &[Text; 2], Text),
    }
}

fn date_format(values: &[Value], _: DataType) -> Outcome {
    let time = values[0].as_text().map_or(Some(values[0].timestamp()), Timestamp::parse);
    time.map_or(Ok(Value::Null), |time| Ok(Value::text(&date_pattern::format(time, values[1].string())?)))
}

fn to_date(values: &[Value], _: DataType) -> Outcome {
    let date = match values.get(1) {
        Some(pattern) => {
            date_pattern::read_leniently(values[0].string(), pattern.string())?.map(|(time, _)| time.date())
        }
        None => date_pattern::read_date(values[0].string()),
    };
    Ok(date.map_or(Value::Null, Value::from))
}

/// Text that does not fit the pattern gets a second chance in SQL's own format.
fn to_timestamp(values: &[Value], _: DataType) -> Outcome {
    let text = values[0].string();
    let by_pattern = values.get(1).map(|pattern| date_pattern::read(text, pattern.string())).transpose()?.flatten();
    let time = by_pattern.or_else(|| date_pattern::read_timestamp(text));
    Ok(time.map_or(Value::Null, |time| Value::Timestamp(time.truncate(3))))
}
