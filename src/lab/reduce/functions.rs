//! The reader's identity, accumulator and combiner, as typed expressions.

use crate::data::{DataType, Value};
use crate::diagnostic::{Cause, Diagnostic, Place, Result, Span};
use crate::expr::Expr;
use crate::lab::LabError;
use crate::scenario::{ReduceForm, ReduceJob};
use crate::sql::{Names, parse::parse_expression, scalar::bind};

pub(super) struct Functions {
    pub identity: Option<Value>,
    pub accumulator: Function,
    /// In the first two forms this is the accumulator again.
    pub combiner: Function,
}

/// An expression over `a` and `b`, with the field that it was typed in.
#[derive(Clone)]
pub(super) struct Function {
    expr: Expr,
    setting: &'static str,
}

impl Functions {
    /// Values are BIGINT. As in Java, only the third form can give a result of another type, which is its identity's.
    pub(super) fn new(job: &ReduceJob) -> Result<Self> {
        let has_combiner = job.form == ReduceForm::Combiner;
        let identity = (job.form != ReduceForm::Accumulator).then(|| Function::new(&job.identity, "identity", &[]));
        let identity = identity.transpose()?;
        let result =
            identity.as_ref().filter(|_| has_combiner).map_or(DataType::BigInt, |it| widest(it.expr.data_type()));
        let identity = identity.map(|it| it.giving(result)?.apply(&Value::Null, &Value::Null)).transpose()?;
        let accumulator =
            Function::new(&job.accumulator, "accumulator", &[result, DataType::BigInt])?.giving(result)?;
        let combiner = match has_combiner {
            true => Function::new(&job.combiner, "combiner", &[result, result])?.giving(result)?,
            false => accumulator.clone(),
        };
        Ok(Self { identity, accumulator, combiner })
    }
}

impl Function {
    fn new(text: &str, setting: &'static str, parameters: &[DataType]) -> Result<Self> {
        let names = parameters.iter().zip(["a", "b"]).enumerate();
        let mut names = Names::new(names.map(|(at, (it, name))| (Expr::column(at, *it), name.to_owned())).collect());
        let expr = parse_expression(text).and_then(|ast| bind(&ast, &mut names));
        let place = Place::Setting(setting.into());
        // SQL's own sentence would speak of columns, and here there is no table.
        let reword = |error: Diagnostic| match error.code() {
            "column-not-found" if parameters.is_empty() => LabError::IdentityNotConstant.at(place),
            "column-not-found" => LabError::NeitherOperand.at(place),
            _ => error.moved_to(place),
        };
        Ok(Self { expr: expr.map_err(reword)?, setting })
    }

    fn giving(self, wanted: DataType) -> Result<Self> {
        let found = self.expr.data_type();
        if widest(found) != wanted && !(found.is_numeric() && wanted == DataType::Double) {
            return Err(LabError::ResultType { found: found.to_string(), wanted: wanted.to_string() }.at(self.place()));
        }
        Ok(Self { expr: self.expr.cast(wanted, Span::default())?, ..self })
    }

    pub(super) fn apply(&self, a: &Value, b: &Value) -> Result<Value> {
        self.expr.eval(&[a.clone(), b.clone()]).map_err(|error| error.moved_to(self.place()))
    }

    fn place(&self) -> Place {
        Place::Setting(self.setting.into())
    }
}

/// The type that holds a result which began as a literal of this type.
fn widest(data_type: DataType) -> DataType {
    match data_type {
        _ if data_type.is_integer() || data_type == DataType::Null => DataType::BigInt,
        _ if data_type.is_numeric() => DataType::Double,
        _ if data_type.is_text() => DataType::String,
        other => other,
    }
}
