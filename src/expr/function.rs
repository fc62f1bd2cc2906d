//! What every function is made of: a name, a rule for types, and a body.
//!
//! Each family of functions keeps a table of these, much as Flink's `BuiltInFunctionDefinitions` does.

use super::{Call, EvalContext, Expr, ExprError};
use super::{arithmetic, bytes, collection, json, logic, math, regex, temporal, text, url, volatile, zone};
use crate::data::{DataType, Decimal, Value};
use crate::diagnostic::{Cause, Result, Span};

/// A value, or the reason why Flink would fail the job.
pub(super) type Outcome = std::result::Result<Value, ExprError>;

/// Decides whether a function accepts these arguments.
type Check = fn(&[Expr]) -> Option<Signature>;

/// Computes a result of the given type.
type Compute = fn(&[Value], DataType) -> Outcome;

type ComputeOfCall = fn(&[Value], &Call, DataType) -> Outcome;
type ComputeVolatile = fn(&[Value], &Call, Option<&EvalContext<'_>>) -> Outcome;

/// Gives an argument's value.
pub(super) type Evaluate<'a> = &'a dyn Fn(&Expr) -> Result<Value>;

#[derive(Debug)]
pub(super) struct Function {
    pub name: &'static str,
    pub check: Check,
    pub body: Body,
}

#[derive(Debug)]
pub(super) enum Body {
    /// The result is NULL if any argument is, so the body never sees one.
    Strict(Compute),
    SeesNulls(Compute),
    /// Evaluates only the arguments that it needs, so the others cannot fail.
    Lazy(fn(&[Expr], Evaluate<'_>) -> Result<Value>),
    /// Sees NULLs, and the call itself: the types of its arguments, and the time zone.
    OfCall(ComputeOfCall),
    /// Reads the clock or draws a random number.
    Volatile(ComputeVolatile),
}

impl Function {
    pub const fn strict(name: &'static str, check: Check, body: Compute) -> Self {
        Self { name, check, body: Body::Strict(body) }
    }

    pub const fn sees_nulls(name: &'static str, check: Check, body: Compute) -> Self {
        Self { name, check, body: Body::SeesNulls(body) }
    }

    pub const fn lazy(name: &'static str, check: Check, body: fn(&[Expr], Evaluate<'_>) -> Result<Value>) -> Self {
        Self { name, check, body: Body::Lazy(body) }
    }

    pub const fn of_call(name: &'static str, check: Check, body: ComputeOfCall) -> Self {
        Self { name, check, body: Body::OfCall(body) }
    }

    pub const fn volatile(name: &'static str, check: Check, body: ComputeVolatile) -> Self {
        Self { name, check, body: Body::Volatile(body) }
    }

    fn all() -> impl Iterator<Item = &'static Self> {
        let scalars = [arithmetic::FUNCTIONS, logic::FUNCTIONS, math::FUNCTIONS, temporal::FUNCTIONS, zone::FUNCTIONS];
        let texts = [text::FUNCTIONS, regex::FUNCTIONS, url::FUNCTIONS, json::FUNCTIONS, bytes::FUNCTIONS];
        scalars.into_iter().chain(texts).chain([collection::FUNCTIONS, volatile::FUNCTIONS]).flatten()
    }

    pub fn named(name: &str, span: Span) -> Result<&'static Self> {
        let canonical = match name {
            "%" => "MOD",
            "CEILING" => "CEIL",
            "CHARACTER_LENGTH" => "CHAR_LENGTH",
            "NOW" | "CURRENT_ROW_TIMESTAMP" => "CURRENT_TIMESTAMP",
            "CURRENT_TIME" => "LOCALTIME",
            "SUBSTR" => "SUBSTRING",
            other => other,
        };
        Self::all()
            .find(|function| function.name == canonical)
            .ok_or_else(|| ExprError::UnknownFunction { name: name.to_owned() }.at(span))
    }
}

/// The type that each argument is converted to, and the type of the result.
pub(super) struct Signature {
    pub parameters: Vec<DataType>,
    pub result: DataType,
}

impl Signature {
    /// Takes the arguments as they are.
    pub fn unconverted(args: &[Expr], result: DataType) -> Self {
        Self { parameters: types(args), result }
    }

    /// Converts every argument to the result's type.
    pub fn uniform(args: &[Expr], result: DataType) -> Self {
        Self { parameters: vec![result; args.len()], result }
    }
}

pub(super) fn types(args: &[Expr]) -> Vec<DataType> {
    args.iter().map(Expr::data_type).collect()
}

/// The least restrictive type of the expressions. Bare NULLs alone have none.
pub(super) fn common_type<'a>(args: impl IntoIterator<Item = &'a Expr>) -> Option<DataType> {
    let common = args.into_iter().map(Expr::data_type).try_fold(DataType::Null, DataType::common);
    common.filter(|&common| common != DataType::Null)
}

/// A fixed list of parameters, in which STRING stands for any text, INT for any integer, and DOUBLE for any number.
pub(super) fn takes(args: &[Expr], parameters: &[DataType], result: DataType) -> Option<Signature> {
    let convert = |(arg, &parameter): (&Expr, &DataType)| match (arg.data_type, parameter) {
        (given, DataType::Int) if given.is_integer() => Some(given),
        (given, DataType::String) if given.is_text() => Some(given),
        (given, DataType::Double) if given.is_numeric() => Some(parameter),
        (given, _) => (given == parameter || given == DataType::Null).then_some(parameter),
    };
    let converted = args.iter().zip(parameters).map(convert).collect::<Option<_>>()?;
    (args.len() == parameters.len()).then_some(Signature { parameters: converted, result })
}

/// As [`takes`], but the last parameter may be left out.
pub(super) fn takes_optional(args: &[Expr], parameters: &[DataType], result: DataType) -> Option<Signature> {
    takes(args, parameters, result).or_else(|| takes(args, parameters.split_last()?.1, result))
}

/// At least `least` arguments, each of the result's type.
pub(super) fn takes_many(args: &[Expr], least: usize, result: DataType) -> Option<Signature> {
    takes(args, &vec![result; args.len().max(least)], result)
}

/// What a body knows about an argument from its signature. Any other value reads as zero or as empty.
impl Value {
    pub(super) fn integer(&self) -> i64 {
        self.as_i64().unwrap_or_default()
    }

    pub(super) fn string(&self) -> &str {
        self.as_text().unwrap_or_default()
    }

    /// Of BYTES, or of a text in UTF-8.
    pub(super) fn bytes(&self) -> &[u8] {
        if let Self::Bytes(bytes) = self { bytes } else { self.string().as_bytes() }
    }

    pub(super) fn text_or_null(text: Option<impl AsRef<str>>) -> Self {
        text.map_or(Self::Null, |text| Self::text(text.as_ref()))
    }

    pub(super) fn decimal(&self) -> Decimal {
        if let Self::Decimal(decimal) = self { *decimal } else { self.integer().into() }
    }

    pub(crate) fn double(&self) -> f64 {
        match self {
            Self::Float(float) => (*float).into(),
            Self::Double(double) => *double,
            Self::Decimal(decimal) => decimal.to_f64(),
            other => other.integer() as f64,
        }
    }

    /// A FLOAT or a DOUBLE, as the type says.
    pub(super) fn approximate(number: f64, data_type: DataType) -> Self {
        if data_type == DataType::Float { Self::Float(number as f32) } else { Self::Double(number) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Timestamp;

    /// The ends of each type's range, and text that some function gives a meaning.
    fn extremes() -> Vec<Expr> {
        let nines = "9".repeat(38);
        let cells = [
            ("BOOLEAN", "true"),
            ("TINYINT", "-128"),
            ("INT", "0"),
            ("INT", "-1"),
            ("BIGINT", "-9223372036854775808"),
            ("BIGINT", "9223372036854775807"),
            ("FLOAT", "NaN"),
            ("DOUBLE", "-1.7976931348623157E308"),
            ("DECIMAL(38, 0)", &format!("-{nines}")),
            ("DECIMAL(38, 38)", &format!(".{nines}")),
            ("STRING", ""),
            ("STRING", "😀%"),
            ("STRING", "yy D E"),
            ("CHAR(4)", "YEAR"),
            ("CHAR(4)", "WEEK"),
            ("CHAR(4)", "HOUR"),
            ("TIME(3)", "23:59:59.999"),
            ("TIMESTAMP_LTZ(3)", "0001-01-01 00:00:00"),
            ("BYTES", "/w=="),
            ("ARRAY<STRING>", r#"["", null]"#),
            ("MAP<STRING, INT>", r#"{"": 1}"#),
            ("ROW<a INT>", "[1]"),
        ];
        let read =
            cells.map(|(name, cell)| DataType::parse(name).and_then(|to| Some((Value::read(cell, to)?, to))).unwrap());
        let dates = [i32::MIN, i32::MAX].map(|days| (Value::Date(days), DataType::Date));
        let times = [i64::MIN, i64::MAX]
            .map(|millis| (Value::Timestamp(Timestamp::from_millis(millis)), DataType::Timestamp(3)));
        let all = read.into_iter().chain(dates).chain(times).chain([(Value::Null, DataType::Null)]);
        all.map(|(value, data_type)| Expr::literal(value, data_type)).collect()
    }

    fn assert_typed(expr: Result<Expr>) {
        let Ok(expr) = expr else { return };
        let fits = match (expr.eval(&[]), expr.data_type) {
            (Err(_) | Ok(Value::Null), _) => true,
            (Ok(Value::Int(integer)), to) => to.is_integer() && to.wrap(integer) == integer,
            (Ok(Value::Decimal(decimal)), DataType::Decimal { precision, scale }) => {
                decimal.rescale(precision, scale) == Some(decimal)
            }
            (Ok(Value::Text(_)), to) => to.is_text(),
            (Ok(Value::Nested(..)), to) => to.is_nested(),
            (Ok(Value::Boolean(_)), DataType::Boolean)
            | (Ok(Value::Float(_)), DataType::Float)
            | (Ok(Value::Double(_)), DataType::Double)
            | (Ok(Value::Date(_)), DataType::Date)
            | (Ok(Value::Time(_)), DataType::Time(_))
            | (Ok(Value::Instant(_)), DataType::TimestampLtz(_))
            | (Ok(Value::Bytes(_)), DataType::Bytes)
            | (Ok(Value::Timestamp(_)), DataType::Timestamp(_)) => true,
            _ => false,
        };
        assert!(fits, "{} is no {}", expr.describe(&[]), expr.data_type);
    }

    #[test]
    fn any_arguments_give_an_error_or_a_value_of_the_result_type() {
        let (extremes, span) = (extremes(), Span::default());
        let mut lists = vec![Vec::new()];
        for _ in 0..3 {
            lists = lists
                .iter()
                .flat_map(|list| extremes.iter().map(|last| [list.clone(), vec![last.clone()]].concat()))
                .collect();
            for function in Function::all() {
                lists
                    .iter()
                    .filter(|args| (function.check)(args).is_some())
                    .for_each(|args| assert_typed(Expr::call(function.name, args.clone(), span)));
            }
        }
        for from in &extremes {
            extremes.iter().for_each(|to| assert_typed(from.clone().cast(to.data_type, span)));
        }
    }
}
