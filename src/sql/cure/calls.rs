//! Aggregate calls, and how each is put together from the results of parts of a group.
//!
//! | call | of each part | of the whole |
//! | --- | --- | --- |
//! | `COUNT`, `SUM` | the same | their `SUM`; integers wrap alike in any order |
//! | `MIN`, `MAX` | the same | the same |
//! | `AVG` | a sum, as wide as `AVG`'s own, and a count | the quotient of their sums |
//!
//! Floating-point sums are not split: taking a large part back would lose the small ones. Nor are decimals so wide that
//! a sum can overflow, which gives NULL in some orders and not in others.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use super::query::{NewColumns, Query, Tokens, qualified};
use super::{Obstacle, Outcome};
use crate::data::DataType;
use crate::diagnostic::Span;
use crate::operator::aggregate::AggregateFunction;
use crate::sql::Plan;
use crate::sql::bind::Variance;
use crate::sql::calls::AGGREGATES;
use crate::sql::caveat::calls_of;

/// It takes 10^12 rows of so many digits to overflow a sum.
const SAFE_DIGITS: u8 = 26;

pub(super) struct Call {
    /// With its FILTER.
    pub tokens: Tokens,
    /// In capitals.
    pub function: String,
    pub distinct: bool,
    /// Absent for `COUNT(*)` and `COUNT(1)`.
    pub argument: Option<Tokens>,
    /// ` FILTER (WHERE ..)`, or nothing.
    pub filter: String,
}

impl Call {
    /// Whether a row counts twice if it comes twice.
    pub(super) fn counts_repeats(&self) -> bool {
        !self.distinct && !matches!(self.function.as_str(), "MIN" | "MAX")
    }
}

impl Query<'_> {
    pub(super) fn calls(&self) -> Vec<Call> {
        let text = self.text;
        let call = |index: usize| {
            let function = text.function_at(index).filter(|name| AGGREGATES.contains(&name.as_str()))?;
            let (inside, after) = (text.inside(index + 1), text.inside(index + 1).end + 1);
            let end = if text.keyword(after) == Keyword::FILTER { text.inside(after + 1).end + 1 } else { after };
            let quantifier =
                Some(text.keyword(inside.start)).filter(|it| matches!(it, Keyword::DISTINCT | Keyword::ALL));
            let argument = inside.start + usize::from(quantifier.is_some())..inside.end;
            let is_any_row = argument.len() <= 1
                && quantifier.is_none()
                && matches!(text.token(argument.start), Token::Mul | Token::Number(..) | Token::RParen);
            Some(Call {
                tokens: index..end,
                distinct: quantifier == Some(Keyword::DISTINCT) && !matches!(function.as_str(), "MIN" | "MAX"),
                argument: Some(argument).filter(|_| !(is_any_row && function == "COUNT")),
                filter: if end > after { format!(" {}", text.slice(after..end)) } else { String::new() },
                function,
            })
        };
        self.clauses.after_grouping().filter_map(call).collect()
    }

    /// The type of a sum's argument, if it adds up to the same in any order.
    pub(super) fn exact_type(&self, call: &Call) -> Outcome<DataType> {
        let data_type = self.type_of(call.argument.clone().ok_or(Obstacle::UnknownShape)?)?;
        let is_exact = data_type.digits().is_some_and(|(precision, _)| precision <= SAFE_DIGITS);
        if is_exact { Ok(data_type) } else { Err(Obstacle::AggregateCannotSplit) }
    }

    /// Adds what each part computes to `parts`, a subquery called `table`, and gives the call that merges it.
    /// If `may_have_no_part`, a count has to be 0 without one.
    pub(super) fn split(
        &self,
        call: &Call,
        parts: &mut NewColumns,
        table: Option<&str>,
        may_have_no_part: bool,
        plan: &Plan,
    ) -> Outcome<String> {
        let mut part = |value: &str, name: &str| qualified(table, &parts.add(value, "", name));
        let whole = self.text.slice(call.tokens.clone());
        let name =
            self.alias_of(call.tokens.clone()).unwrap_or_else(|| format!("part_{}", call.function.to_lowercase()));
        match call.function.as_str() {
            "COUNT" if may_have_no_part => Ok(format!("COALESCE(SUM({}), 0)", part(whole, &name))),
            "COUNT" => Ok(format!("SUM({})", part(whole, &name))),
            "SUM" => self.exact_type(call).map(|_| format!("SUM({})", part(whole, &name))),
            "MIN" | "MAX" => Ok(format!("{}({})", call.function, part(whole, &name))),
            "AVG" => {
                let (data_type, argument) = (self.exact_type(call)?, call.argument.clone().unwrap_or_default());
                let argument = self.text.slice(argument);
                let is_narrow = data_type.is_integer() && data_type != DataType::BigInt;
                if is_narrow && !self.runs_every_average(plan) {
                    return Err(Obstacle::AggregateCannotSplit);
                }
                let (distinct, filter) = (if call.distinct { "DISTINCT " } else { "" }, &call.filter);
                let term = if is_narrow { format!("CAST({argument} AS BIGINT)") } else { argument.into() };
                let sum = part(&format!("SUM({distinct}{term}){filter}"), "part_sum");
                let count = part(&format!("COUNT({distinct}{argument}){filter}"), "part_count");
                let quotient = format!("SUM({sum}) / NULLIF(SUM({count}), 0)");
                Ok(match self.items.iter().any(|item| item.value == call.tokens) {
                    _ if is_narrow => format!("CAST({quotient} AS {data_type})"),
                    true => quotient,
                    false => format!("({quotient})"),
                })
            }
            name if Variance::named(name).is_some() => Err(Obstacle::AggregateCannotSplit),
            _ => Err(Obstacle::DependsOnOrder),
        }
    }

    /// Flink can make an `AVG` a quotient of the `SUM` beside it, and that sum overflows where `AVG`'s own would not.
    fn runs_every_average(&self, plan: &Plan) -> bool {
        let is_own = |span: &Span| (self.clauses.start..self.clauses.end).contains(&self.text.tokens_of(*span).start);
        let own = plan.relations().filter(|relation| relation.spans.iter().any(is_own));
        own.flat_map(calls_of).all(|call| call.function != AggregateFunction::SumOrZero)
    }
}
