//! Mini-batching: hold rows back, then touch each key's state once. Mirrors `AbstractMapBundleOperator`.
//!
//! A batch ends when it is full, at a watermark, or at the end of the input. Changes that cancel out inside one batch
//! are never sent, which is how mini-batching shortens a changelog.

use super::{Change, Context, Function, KeepsState, KeyedState, Reason, State, StateField};
use crate::data::{JavaMap, Row};
use crate::diagnostic::Result;
use crate::partition::KeySelector;

/// The rows of one mini-batch, by key.
pub(crate) type Bundle = Vec<(Row, Vec<Change>)>;

/// The work to do on a finished mini-batch. Mirrors `MapBundleFunction`.
pub(crate) trait BundleFunction: KeepsState + 'static {
    fn bundle_key(&self) -> &KeySelector;

    fn finish_bundle(&self, bundle: Bundle, state: &mut KeyedState<Self::Value>, context: &mut Context) -> Result<()>;
}

#[derive(Debug, PartialEq)]
pub(crate) struct MiniBatch<F> {
    pub function: F,
    pub size: usize,
}

/// The batch that is being filled.
#[derive(Clone, Debug, Default)]
pub(crate) struct Waiting {
    by_key: JavaMap<Row, Vec<Change>>,
    rows: usize,
}

impl<F: BundleFunction> KeepsState for MiniBatch<F> {
    type Value = F::Value;

    fn key(&self) -> Option<&KeySelector> {
        self.function.key()
    }

    fn describe(&self, value: &F::Value) -> Vec<StateField> {
        self.function.describe(value)
    }

    fn rows_in(&self, value: &F::Value) -> usize {
        self.function.rows_in(value)
    }
}

impl<F: BundleFunction> Function for MiniBatch<F> {
    type Local = Waiting;

    fn on_row(&self, change: Change, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let key = self.function.bundle_key().key_of(&change.row);
        let hash_code = self.function.bundle_key().hash_code(&key);
        state.keyed.report(self, &key, Reason::Buffered, context);
        state.local.by_key.put_if_absent(hash_code, &*key, || ((*key).into(), Vec::new())).push(change);
        state.local.rows += 1;
        if state.local.rows >= self.size { self.on_end(state, context) } else { Ok(()) }
    }

    fn on_watermark(&self, watermark: i64, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        self.on_end(state, context)?;
        context.emit_watermark(watermark);
        Ok(())
    }

    fn on_end(&self, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        if std::mem::take(&mut state.local.rows) == 0 {
            return Ok(());
        }
        self.function.finish_bundle(state.local.by_key.drain(), &mut state.keyed, context)
    }

    fn buffered(waiting: &Waiting) -> usize {
        waiting.rows
    }
}
