//! `hashCode()` of the Java classes that DataStream jobs use as keys.

use super::{CivilDate, DataType, Decimal, MILLIS_PER_DAY, Timestamp, Value};

/// The class that holds a value of this type in a DataStream job.
pub(crate) fn class_name(data_type: DataType) -> &'static str {
    match data_type {
        DataType::Null => "Void",
        DataType::Boolean => "Boolean",
        DataType::TinyInt => "Byte",
        DataType::SmallInt => "Short",
        DataType::Int => "Integer",
        DataType::BigInt => "Long",
        DataType::Float => "Float",
        DataType::Double => "Double",
        DataType::Decimal { .. } => "BigDecimal",
        DataType::Char(_) | DataType::String => "String",
        DataType::Date => "LocalDate",
        DataType::Timestamp(_) => "LocalDateTime",
        DataType::Uuid => "UUID",
    }
}

pub(crate) fn hash_code(value: &Value, data_type: DataType) -> i32 {
    match value {
        Value::Null => 0,
        Value::Boolean(true) => 1231,
        Value::Boolean(false) => 1237,
        Value::Int(long) if data_type == DataType::BigInt => fold_halves(long.cast_unsigned()),
        Value::Int(int) => *int as i32,
        // Every NaN hashes alike.
        Value::Float(float) if float.is_nan() => 0x7fc0_0000,
        Value::Double(double) if double.is_nan() => 0x7ff8_0000,
        Value::Float(float) => float.to_bits().cast_signed(),
        Value::Double(double) => fold_halves(double.to_bits()),
        Value::Decimal(decimal) => big_decimal(*decimal),
        // Java's strings are UTF-16, so an emoji counts as two units.
        Value::Text(text) => combine(text.encode_utf16().map(i32::from)),
        Value::Date(days) => local_date((*days).into()),
        Value::Timestamp(timestamp) => local_date_time(*timestamp),
        Value::Uuid(high, low) => fold_halves(high ^ low),
    }
}

/// Java's usual way to hash a sequence. Strings use it on their characters, and Flink's tuples on their fields.
pub(crate) fn combine(parts: impl Iterator<Item = i32>) -> i32 {
    parts.fold(0, |hash, part| hash.wrapping_mul(31).wrapping_add(part))
}

pub(crate) fn fold_halves(bits: u64) -> i32 {
    (bits ^ (bits >> 32)) as i32
}

fn big_decimal(decimal: Decimal) -> i32 {
    let magnitude = decimal.unscaled().unsigned_abs();
    let words = combine([96, 64, 32, 0].into_iter().map(|shift| (magnitude >> shift) as i32));
    combine([words.wrapping_mul(decimal.unscaled().signum() as i32), decimal.scale().into()].into_iter())
}

fn local_date(epoch_days: i64) -> i32 {
    let CivilDate { year, month, day } = CivilDate::from_epoch_days(epoch_days);
    let (year, month, day) = (year as i32, month as i32, day as i32);
    (year & !0x7ff) ^ ((year << 11) + (month << 6) + day)
}

fn local_date_time(timestamp: Timestamp) -> i32 {
    let nano_of_day = timestamp.millis().rem_euclid(MILLIS_PER_DAY).cast_unsigned() * 1_000_000;
    local_date(timestamp.epoch_days()) ^ fold_halves(nano_of_day + u64::from(timestamp.nano_of_milli()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The types that Flink's recorded keys leave out, as Java 17 hashes them.
    #[test]
    fn dates_decimals_and_small_numbers_hash_as_in_java() {
        let cases = [
            ("DATE", "2024-03-01", 4_145_345),
            ("DATE", "1969-12-31", 4_033_311),
            ("TIMESTAMP(3)", "2024-03-01 09:00:01.123", -112_041_098),
            ("TIMESTAMP(3)", "1969-12-31 23:59:59", 1_435_104_139),
            ("DECIMAL(10, 2)", "1056.31", 3_274_563),
            ("DECIMAL(10, 2)", "-8074.84", -25_032_002),
            ("DECIMAL(30, 2)", "123456789012345678901234.50", -1_365_463_322),
            ("FLOAT", "-0.25", -1_098_907_648),
            ("TINYINT", "-3", -3),
        ];
        for (name, text, expected) in cases {
            let data_type = DataType::parse(name).unwrap();
            assert_eq!(hash_code(&Value::read(text, data_type).unwrap(), data_type), expected, "{text}");
        }
    }
}
