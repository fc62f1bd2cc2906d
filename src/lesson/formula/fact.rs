//! The value of a formula, and the functions that need nothing but values.

use std::fmt;
use std::rc::Rc;

use serde_json::Value;

use super::super::LessonError;

type Outcome<T> = Result<T, LessonError>;

/// JSON that is cheap to clone.
#[derive(Clone, Debug)]
pub(in crate::lesson) enum Fact {
    Null,
    Truth(bool),
    Number(f64),
    Text(Rc<str>),
    List(Rc<[Fact]>),
    Table(Rc<[(String, Fact)]>),
}

impl From<&Value> for Fact {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Truth(*truth),
            Value::Number(number) => number.as_f64().map_or(Self::Null, Self::Number),
            Value::String(text) => Self::Text(text.as_str().into()),
            Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Object(fields) => Self::Table(fields.iter().map(|(name, it)| (name.clone(), it.into())).collect()),
        }
    }
}

/// A row's cells cross as text, so text that spells a number equals that number.
impl PartialEq for Fact {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Truth(this), Self::Truth(that)) => this == that,
            (Self::Text(this), Self::Text(that)) => this == that,
            (Self::List(this), Self::List(that)) => this == that,
            (Self::Table(this), Self::Table(that)) => this == that,
            _ => self.number().is_some() && self.number() == other.number(),
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "'{text}'"),
            Self::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Table(fields) => {
                write!(
                    f,
                    "{{{}}}",
                    fields.iter().map(|(name, it)| format!("{name}: {it}")).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}

impl Fact {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    /// As a sentence says it. Nothing, a truth value and a table have no such form.
    pub fn quoted(&self, comma: &str) -> Option<String> {
        match self {
            Self::Number(number) => Some(grouped(&format!("{}", (number * 100.0).round() / 100.0 + 0.0))),
            Self::Text(text) => Some(text.to_string()),
            Self::List(items) if !items.is_empty() => {
                Some(items.iter().map(|item| item.quoted(comma)).collect::<Option<Vec<_>>>()?.join(comma))
            }
            _ => None,
        }
    }

    /// Its items, fields and bytes, counting a shared part once for each use.
    pub(super) fn size(&self) -> usize {
        1 + match self {
            Self::Text(text) => text.len(),
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Table(fields) => fields.iter().map(|(_, it)| it.size()).sum(),
            _ => 0,
        }
    }

    /// Short enough for an error message.
    pub fn brief(&self) -> String {
        let whole = self.to_string();
        whole.char_indices().nth(80).map_or(whole.clone(), |(end, _)| format!("{}…", &whole[..end]))
    }

    pub fn mismatch(&self, operation: &str) -> LessonError {
        LessonError::FactMismatch { operation: operation.into(), value: self.brief() }
    }

    /// What is absent is not true, so a condition can ask about a row that has yet to arrive.
    pub fn truth(&self, operation: &str) -> Outcome<bool> {
        match self {
            Self::Null | Self::Truth(_) => Ok(*self == Self::Truth(true)),
            _ => Err(self.mismatch(operation)),
        }
    }

    pub fn items(&self, operation: &str) -> Outcome<&[Self]> {
        match self {
            Self::Null => Ok(&[]),
            Self::List(items) => Ok(items),
            _ => Err(self.mismatch(operation)),
        }
    }

    /// The field of a table, or that field of each item of a list.
    pub(super) fn field(&self, name: &str) -> Outcome<Self> {
        match self {
            Self::Null => Ok(Self::Null),
            Self::List(items) => items.iter().map(|item| item.field(name)).collect::<Outcome<_>>().map(Self::List),
            Self::Table(fields) => fields.iter().find(|it| it.0 == name).map(|it| it.1.clone()).ok_or_else(|| {
                let known = fields.iter().map(|it| it.0.as_str()).collect::<Vec<_>>().join(", ");
                LessonError::NoSuchFactField { field: name.into(), known }
            }),
            _ => Err(self.mismatch(&format!(".{name}"))),
        }
    }

    /// Applies a built-in function or operator, if there is one of this name for so many arguments.
    pub(super) fn apply(name: &str, arguments: &[Self]) -> Outcome<Option<Self>> {
        let number = |it: &Self| it.number().ok_or_else(|| it.mismatch(name));
        let numbers = |list: &Self| list.items(name)?.iter().map(number).collect::<Outcome<Vec<_>>>();
        let finite = |number: Option<f64>| number.filter(|it| it.is_finite()).map_or(Self::Null, Self::Number);
        let text = |text: String| Self::Text(text.into());
        Ok(Some(match (name, arguments) {
            ("list", items) => Self::List(items.into()),
            ("=", [a, b]) => Self::Truth(a == b),
            ("!=", [a, b]) => Self::Truth(a != b),
            ("not", [a]) => Self::Truth(!a.truth(name)?),
            ("<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%" | "[]", [Self::Null, _] | [_, Self::Null]) => {
                Self::Null
            }
            ("<", [a, b]) => Self::Truth(number(a)? < number(b)?),
            ("<=", [a, b]) => Self::Truth(number(a)? <= number(b)?),
            (">", [a, b]) => Self::Truth(number(a)? > number(b)?),
            (">=", [a, b]) => Self::Truth(number(a)? >= number(b)?),
            ("+", [a, b]) => finite(Some(number(a)? + number(b)?)),
            ("-", [a, b]) => finite(Some(number(a)? - number(b)?)),
            ("*", [a, b]) => finite(Some(number(a)? * number(b)?)),
            ("/", [a, b]) => finite(Some(number(a)? / number(b)?)),
            ("%", [a, b]) => finite(Some(number(a)? % number(b)?)),
            ("[]", [whole, Self::Text(name)]) => whole.field(name).unwrap_or(Self::Null),
            ("[]", [list, place]) => item_at(list.items(name)?, number(place)?),
            ("count", [list]) => Self::Number(list.items(name)?.len() as f64),
            ("sum", [list]) => finite(Some(numbers(list)?.iter().sum())),
            ("min", [list]) => finite(numbers(list)?.into_iter().reduce(f64::min)),
            ("max", [list]) => finite(numbers(list)?.into_iter().reduce(f64::max)),
            ("distinct", [list]) => distinct(list.items(name)?),
            ("flat", [list]) => Self::List(
                list.items(name)?.iter().map(|it| it.items(name)).collect::<Outcome<Vec<_>>>()?.concat().into(),
            ),
            ("has", [Self::Text(whole), Self::Text(part)]) => Self::Truth(whole.contains(&**part)),
            ("has", [list, item]) => Self::Truth(list.items(name)?.contains(item)),
            ("place", [list, item]) => finite(list.items(name)?.iter().position(|it| it == item).map(|it| it as f64)),
            ("variant", [Self::Table(fields)]) if fields.len() == 1 => text(fields[0].0.clone()),
            ("variant", [other]) => other.clone(),
            ("abs", [a]) => finite(Some(number(a)?.abs())),
            ("round", [a]) => finite(Some(number(a)?.round())),
            ("floor", [a]) => finite(Some(number(a)?.floor())),
            ("fixed", [a, digits]) => text(grouped(&format!("{:.*}", number(digits)?.min(9.0) as usize, number(a)?))),
            ("plain", [a]) => text(number(a)?.to_string()),
            ("join", [Self::List(items), _]) if items.is_empty() => text(String::new()),
            ("join", [list, Self::Text(between)]) => text(list.quoted(between).ok_or_else(|| list.mismatch(name))?),
            _ => return Ok(None),
        }))
    }
}

/// A negative place counts from the end.
fn item_at(items: &[Fact], place: f64) -> Fact {
    let place = if place < 0.0 { place + items.len() as f64 } else { place };
    items.get(place as usize).filter(|_| place >= 0.0).cloned().unwrap_or(Fact::Null)
}

fn distinct(items: &[Fact]) -> Fact {
    let firsts = items.iter().enumerate().filter(|(place, item)| !items[..*place].contains(item));
    Fact::List(firsts.map(|(_, item)| item.clone()).collect())
}

/// `-1,234.5` for `-1234.5`, as the page writes numbers.
fn grouped(number: &str) -> String {
    let mut text = number.to_owned();
    let (sign, whole) = (usize::from(number.starts_with('-')), number.find('.').unwrap_or(number.len()));
    (sign + 1..whole).rev().skip(2).step_by(3).for_each(|place| text.insert(place, ','));
    text
}
