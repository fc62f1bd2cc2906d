//! The phase of a window aggregate that runs before the exchange. Mirrors `LocalSlicingWindowAggOperator`.
//!
//! It adds up each key's rows by slice, and sends the sums when the watermark ends a slice. A hot key thus crosses the
//! exchange once for each slice and sender, with no mini-batch to switch on. It drops nothing: the global phase decides
//! what is late. Flink also flushes it at each checkpoint and when its memory is full, which changes no result.

use std::rc::Rc;

use super::slicing::FlushRule;
use super::{SliceOf, WindowedAggregation, address, end_in};
use crate::data::{Row, RowKind, SharedMap};
use crate::diagnostic::Result;
use crate::operator::aggregate::Accumulators;
use crate::operator::time::timestamp;
use crate::operator::{Change, Context, FINAL_WATERMARK, Function, KeepsState, Reason, State};

#[derive(Debug, PartialEq)]
pub(crate) struct LocalWindowAggregate {
    pub windowed: WindowedAggregation,
    pub slice_of: SliceOf,
    pub checks_in_utc: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Slices {
    rule: FlushRule,
    sums: SharedMap<Accumulators>,
    rows: usize,
}

impl KeepsState for LocalWindowAggregate {
    type Value = ();
}

impl Function for LocalWindowAggregate {
    type Local = Slices;

    #[inline]
    fn on_row(&self, change: Change, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let (WindowedAggregation { aggregation, window, .. }, slices) = (&self.windowed, &mut state.local);
        let row = &*change.row;
        let end = self.slice_of.end(window, row, context.now_ms);
        let key = &*aggregation.key.key_of(row);
        let mut at = slices.sums.find_joined(key, &timestamp(end));
        let sum = match slices.sums.get_mut(at) {
            Some(sum) => sum,
            None => slices.sums.get_or_insert(&mut at, &address(key, end), Accumulators::default),
        };
        aggregation.apply(sum, &change);
        slices.rule.add(end);
        slices.rows += 1;
        context.eventful = true;
        if context.watched {
            window.note((self.slice_of == SliceOf::Time).then_some(row), [window.start_of(end), end], context);
            state.keyed.report(self, &address(key, end), Reason::AddedLocally, context);
        }
        Ok(())
    }

    fn on_watermark(&self, watermark: i64, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        self.flush_if_due(watermark, &mut state.local, context);
        context.emit_watermark(watermark);
        Ok(())
    }

    fn on_end(&self, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        self.flush_if_due(FINAL_WATERMARK, &mut state.local, context);
        Ok(())
    }

    fn buffered(slices: &Slices) -> usize {
        slices.rows
    }
}

impl LocalWindowAggregate {
    #[inline]
    fn flush_if_due(&self, watermark: i64, slices: &mut Slices, context: &mut Context) {
        if slices.rule.is_due(&self.windowed.window, watermark, self.checks_in_utc) {
            self.flush(slices, context);
        }
    }

    fn flush(&self, slices: &mut Slices, context: &mut Context) {
        let WindowedAggregation { aggregation, window, .. } = &self.windowed;
        slices.rows = 0;
        for (address, sum) in std::mem::take(&mut slices.sums).iter() {
            let (key, end) = address.split_at(address.len() - 1);
            let row = Row::joined(&aggregation.result(key, sum), end);
            context.emit_change(Change { partial: Some(Rc::new(sum.clone())), ..Change::new(RowKind::Insert, row) });
            window.note(None, [window.start_of(end_in(address)), end_in(address)], context);
            context.report_gone(Reason::SliceSent, address, || aggregation.describe(sum));
        }
    }
}
