//! `VAR_POP`, `VAR_SAMP` and the standard deviations, which are arithmetic on simpler aggregates.
//!
//! Flink has two ways, and they can differ. After GROUP BY it keeps the squared deviations as a `DOUBLE`
//! (`FlinkAggregateReduceFunctionsRule`). With OVER it sums the values and their squares in the result's own type
//! (`AvgVarianceConvertlet`), which for integers rounds at each division and soon overflows.

use crate::data::{DataType, Value};
use crate::diagnostic::{Result, Span};
use crate::expr::Expr;

#[derive(Clone, Copy)]
pub(in crate::sql) struct Variance {
    /// Whether the rows are a sample, so that the divisor is one less than their count.
    is_of_sample: bool,
    /// Whether it is the standard deviation.
    is_root: bool,
}

impl Variance {
    pub(in crate::sql) fn named(name: &str) -> Option<Self> {
        let is_root = name.starts_with("STDDEV");
        (is_root || name.starts_with("VAR")).then(|| Self { is_of_sample: !name.ends_with("_POP"), is_root })
    }

    /// From the sum of the squared deviations from the mean.
    pub(super) fn of_deviations(self, deviations: Expr, count: Expr, result: DataType, span: Span) -> Result<Expr> {
        let call = |name, arguments| Expr::call(name, arguments, span);
        let own_type = deviations.data_type();
        let divisor = if self.is_of_sample {
            let one = Expr::literal(Value::Int(1), DataType::BigInt);
            call("NULLIF", vec![call("-", vec![count, one])?, Expr::literal(Value::Int(0), DataType::BigInt)])?
        } else {
            count.cast(own_type, span)?
        };
        let variance = call("/", vec![deviations, divisor])?.cast(own_type, span)?;
        let half = Expr::literal(Value::Double(0.5), DataType::Double);
        if self.is_root { call("POWER", vec![variance, half])? } else { variance }.cast(result, span)
    }

    /// From the sum of the squares, that of the values, and their count.
    pub(super) fn of_sums(self, [squares, sum, count]: [Expr; 3], result: DataType, span: Span) -> Result<Expr> {
        let call = |name, arguments| Expr::call(name, arguments, span);
        let (squares, sum) = (squares.cast(result, span)?, sum.cast(result, span)?);
        let of_mean = call("/", vec![call("*", vec![sum.clone(), sum])?, count.clone().cast(result, span)?])?;
        self.of_deviations(call("-", vec![squares, of_mean])?, count, result, span)
    }
}
