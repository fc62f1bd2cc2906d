//! Mini-batching: hold rows back, then touch each key's state once. Mirrors `AbstractMapBundleOperator`.
//!
//! A batch ends when it is full, at a watermark, or at the end of the input. Changes that cancel out inside one batch
//! are never sent, which is how mini-batching shortens a changelog.

use std::fmt::Debug;

use super::context::StateChange;
use super::{Change, Context, Operator, Reason, StateView};
use crate::data::{JavaMap, Row};
use crate::diagnostic::Result;
use crate::partition::KeySelector;

/// The rows of one mini-batch, by key.
pub(crate) type Bundle = Vec<(Row, Vec<Change>)>;

/// The work to do on a finished mini-batch. Mirrors `MapBundleFunction`.
pub(crate) trait BundleFunction: Clone + Debug + 'static {
    fn key(&self) -> &KeySelector;

    fn finish_bundle(&mut self, bundle: Bundle, context: &mut Context) -> Result<()>;

    fn keyed_state(&self) -> Option<&dyn StateView>;
}

#[derive(Clone, Debug)]
pub(crate) struct MiniBatch<F> {
    function: F,
    size: usize,
    waiting: JavaMap<Row, Vec<Change>>,
    rows: usize,
}

impl<F: BundleFunction> MiniBatch<F> {
    pub(crate) fn new(function: F, size: usize) -> Self {
        Self { function, size, waiting: JavaMap::default(), rows: 0 }
    }

    fn flush(&mut self, context: &mut Context) -> Result<()> {
        if self.rows == 0 {
            return Ok(());
        }
        self.rows = 0;
        self.function.finish_bundle(self.waiting.drain(), context)
    }
}

impl<F: BundleFunction> Operator for MiniBatch<F> {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        let key = self.function.key().key_of(&change.row);
        let hash_code = self.function.key().hash_code(&key);
        self.waiting.put_if_absent(hash_code, &*key, || ((*key).into(), Vec::new())).push(change.clone());
        self.rows += 1;
        let state = context.look(|| self.state()?.describe(&key));
        context.report(
            Reason::Buffered,
            Some(change),
            Some(StateChange { key: &key, before: state.clone(), after: state }),
        );
        if self.rows >= self.size {
            self.flush(context)?;
        }
        Ok(())
    }

    fn on_watermark(&mut self, watermark: i64, context: &mut Context) -> Result<()> {
        self.flush(context)?;
        context.emit_watermark(watermark);
        Ok(())
    }

    fn on_end(&mut self, context: &mut Context) -> Result<()> {
        self.flush(context)
    }

    fn state(&self) -> Option<&dyn StateView> {
        self.function.keyed_state()
    }

    fn buffered(&self) -> usize {
        self.rows
    }
}
