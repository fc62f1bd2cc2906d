//! Combines the watermarks of a subtask's inputs into one. Mirrors `StatusWatermarkValve`.
//!
//! A subtask can promise only what all of its inputs have promised, so its watermark is the lowest of theirs. A quiet
//! input would hold it back for good, unless it declares itself idle. It is then left out until it has caught up again.

use super::TaskId;
use crate::operator::Signal;

#[derive(Clone, Debug, Hash)]
pub(crate) struct StatusWatermarkValve {
    /// An input comes into being with its first signal, since most jobs send none. They are sorted by name.
    inputs: Vec<Input>,
    expected: usize,
    pub watermark: Option<i64>,
    is_idle: bool,
}

#[derive(Clone, Copy, Debug, Default, Hash)]
struct Input {
    name: (usize, TaskId),
    watermark: Option<i64>,
    is_idle: bool,
}

impl StatusWatermarkValve {
    pub(super) fn new(inputs: usize) -> Self {
        Self { inputs: Vec::new(), expected: inputs, watermark: None, is_idle: false }
    }

    /// The watermark that an input has sent, and whether it is idle.
    pub(super) fn input(&self, from: (usize, TaskId)) -> (Option<i64>, bool) {
        self.place_of(from).map_or((None, false), |place| (self.inputs[place].watermark, self.inputs[place].is_idle))
    }

    #[inline]
    fn place_of(&self, name: (usize, TaskId)) -> Result<usize, usize> {
        self.inputs.binary_search_by_key(&name, |input| input.name)
    }

    /// Takes in the signal of one input, which is a channel or a port, and gives those that follow from it.
    #[inline(always)]
    pub(super) fn take(&mut self, from: (usize, TaskId), signal: Signal) -> [Option<Signal>; 2] {
        let place = if self.inputs.len() == 1 && self.expected == 1 { 0 } else { self.place_for(from) };
        let input = &mut self.inputs[place];
        match signal {
            Signal::Watermark(time) => input.watermark = input.watermark.max(Some(time)),
            _ => input.is_idle = signal == Signal::Idle,
        }
        let (input, was_idle, before) = (*input, self.is_idle, self.watermark);
        if self.expected == 1 {
            (self.watermark, self.is_idle) = (input.watermark, input.is_idle);
        } else {
            self.combine();
        }
        let risen = self.watermark.filter(|_| self.watermark > before).map(Signal::Watermark);
        let status = (self.is_idle != was_idle).then_some(if was_idle { Signal::Active } else { Signal::Idle });
        [risen, status]
    }

    fn place_for(&mut self, name: (usize, TaskId)) -> usize {
        self.place_of(name).unwrap_or_else(|place| {
            self.inputs.insert(place, Input { name, ..Input::default() });
            place
        })
    }

    fn combine(&mut self) {
        let (is_complete, before) = (self.inputs.len() == self.expected, self.watermark);
        self.is_idle = is_complete && self.inputs.iter().all(|input| input.is_idle);
        // Inputs mostly rise in their order, so one that is still behind is soonest found from the end.
        let aligned = || self.inputs.iter().rev().filter(|it| !it.is_idle && it.watermark >= before);
        if self.is_idle {
            self.watermark = before.max(self.inputs.iter().filter_map(|input| input.watermark).max());
        } else if is_complete && aligned().all(|input| input.watermark > before) {
            self.watermark = before.max(aligned().filter_map(|input| input.watermark).min());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Signal::*;
    use super::*;

    #[test]
    fn an_idle_input_holds_nothing_back_until_it_has_caught_up() {
        let mut valve = StatusWatermarkValve::new(2);
        let mut take = |from, signal| valve.take((from, TaskId(0)), signal).into_iter().flatten().collect::<Vec<_>>();
        assert_eq!(take(0, Watermark(10)), []);
        assert_eq!(take(1, Watermark(3)), [Watermark(3)]);
        assert_eq!(take(1, Idle), [Watermark(10)]);
        assert_eq!(take(1, Active), []);
        assert_eq!(take(0, Watermark(20)), [Watermark(20)]);
        assert_eq!(take(1, Watermark(25)), []);
        assert_eq!(take(0, Watermark(30)), [Watermark(25)]);
        assert_eq!(take(0, Idle), []);
        assert_eq!(take(1, Idle), [Watermark(30), Idle]);
        assert_eq!(take(0, Active), [Active]);
    }
}
