//! TOML, taken apart by hand so that each mistake has a line and a cause that can be translated.

use std::rc::Rc;

use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::LessonError;
use crate::diagnostic::{Cause, Diagnostic, Place, Result};

/// A thousand times a lesson of the course. Parsed, a file takes up to a hundred times its size.
const MAX_BYTES: usize = 8 << 20;

/// A line of a lesson file.
#[derive(Clone, Debug)]
pub(super) struct Line {
    file: Rc<str>,
    number: u64,
}

impl From<&Line> for Place {
    fn from(line: &Line) -> Self {
        Self::Line { file: line.file.to_string(), line: line.number, column: None }
    }
}

/// A value, with the name and the line under which it was written.
#[derive(Clone)]
pub(super) struct Field {
    pub name: String,
    pub line: Line,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Plain(Value),
    List(Vec<Field>),
    Table(Vec<Field>),
}

impl Field {
    /// The whole of a file.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(LessonError::LessonTooLarge { limit: MAX_BYTES }.at(Place::File(file.into())));
        }
        let (file, text) = (Rc::<str>::from(file), text.trim_start_matches('\u{feff}'));
        let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line_at =
            |offset: usize| Line { file: file.clone(), number: 1 + breaks.partition_point(|it| *it < offset) as u64 };
        let table = DeTable::parse(text).map_err(|error| {
            let line = line_at(error.span().map_or(0, |span| span.start));
            LessonError::LessonSyntax { detail: error.message().into() }.at(&line)
        })?;
        Ok(Self::of("", &Spanned::new(0..0, DeValue::Table(table.into_inner())), &line_at))
    }

    fn of(name: &str, value: &Spanned<DeValue>, line_at: &dyn Fn(usize) -> Line) -> Self {
        let content = match value.get_ref() {
            DeValue::String(text) => Content::Plain(text.as_ref().into()),
            DeValue::Integer(it) => Content::Plain(i64::from_str_radix(it.as_str(), it.radix()).ok().into()),
            DeValue::Float(it) => Content::Plain(it.as_str().parse::<f64>().ok().into()),
            DeValue::Boolean(it) => Content::Plain((*it).into()),
            DeValue::Datetime(it) => Content::Plain(it.to_string().replace('T', " ").into()),
            DeValue::Array(items) => Content::List(items.iter().map(|item| Self::of(name, item, line_at)).collect()),
            DeValue::Table(fields) => {
                Content::Table(fields.iter().map(|(name, value)| Self::of(name.get_ref(), value, line_at)).collect())
            }
        };
        Self { name: name.into(), line: line_at(value.span().start), content }
    }

    pub fn should_be(&self, example: &str) -> Diagnostic {
        LessonError::LessonFieldShape { field: self.name.clone(), example: example.into() }.at(&self.line)
    }

    /// A string, a number or a truth value, if `read` accepts it.
    pub fn plain<'a, T>(&'a self, example: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T> {
        if let Content::Plain(value) = &self.content { read(value) } else { None }
            .ok_or_else(|| self.should_be(example))
    }

    pub fn text(&self) -> Result<&str> {
        self.plain("\"…\"", Value::as_str)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.content, Content::Table(_))
    }

    /// A list. One item may stand without brackets.
    pub fn items(self) -> Vec<Self> {
        if let Content::List(items) = self.content { items } else { vec![self] }
    }

    pub fn table(self) -> Result<Table> {
        match self.content {
            Content::Table(fields) => Ok(Table { line: self.line, fields, asked: Vec::new() }),
            _ => Err(self.should_be("{ … = … }")),
        }
    }

    /// TOML has no null, so an empty table among a row's cells stands for it.
    pub fn json(&self) -> Value {
        let item = |item: &Self| match &item.content {
            Content::Table(fields) if fields.is_empty() && self.name == "cells" => Value::Null,
            _ => item.json(),
        };
        match &self.content {
            Content::Plain(value) => value.clone(),
            Content::List(items) => items.iter().map(item).collect(),
            Content::Table(fields) => fields.iter().map(|field| (field.name.clone(), field.json())).collect(),
        }
    }
}

/// The fields of a table that have not been taken yet.
pub(super) struct Table {
    pub line: Line,
    pub fields: Vec<Field>,
    asked: Vec<&'static str>,
}

impl Table {
    pub fn take(&mut self, name: &'static str) -> Option<Field> {
        self.asked.push(name);
        self.fields.iter().position(|field| field.name == name).map(|place| self.fields.remove(place))
    }

    pub fn require(&mut self, name: &'static str) -> Result<Field> {
        self.take(name).ok_or_else(|| self.lacks(name))
    }

    pub fn lacks(&self, name: &str) -> Diagnostic {
        LessonError::LessonFieldMissing { field: name.into() }.at(&self.line)
    }

    /// Refuses what is left, which is most often a misspelling.
    pub fn finish(self) -> Result<()> {
        let Some(left) = self.fields.first() else { return Ok(()) };
        Err(LessonError::LessonFieldUnknown { field: left.name.clone(), known: self.asked.join(", ") }.at(&left.line))
    }
}
