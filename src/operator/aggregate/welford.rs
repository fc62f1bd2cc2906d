//! The sum of squared deviations from the mean, from which variances follow. Mirrors `WelfordM2AggFunction`.
//!
//! Squares of large values would leave few digits for their small differences. Welford's method instead moves the mean
//! with each value, and adds the product of the value's distances from the old mean and from the new.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Welford {
    count: i64,
    mean: f64,
    deviations: f64,
}

impl Welford {
    /// `sign` is 1 to add a value, and -1 to take it back.
    pub(super) fn add(&mut self, value: f64, sign: i8) {
        self.count += i64::from(sign);
        if self.count <= 0 {
            return self.forget();
        }
        let before = (value - self.mean) * f64::from(sign);
        self.mean += before / self.count as f64;
        self.deviations += before * (value - self.mean);
    }

    /// A part that has taken back more than it added brings only its count, so the result is then wrong, as Flink's is.
    pub(super) fn merge(&mut self, part: Self) {
        let (own, theirs, distance) = (self.count as f64, part.count as f64, part.mean - self.mean);
        if part.count > 0 && self.count == 0 {
            (self.mean, self.deviations) = (part.mean, part.deviations);
        } else if part.count > 0 {
            self.mean += theirs / (own + theirs) * distance;
            self.deviations = self.deviations + part.deviations + own * theirs / (own + theirs) * distance * distance;
        }
        self.count += part.count;
        if self.count <= 0 {
            self.forget();
        }
    }

    /// Rounding can leave it just below zero after a retraction, and Flink then gives NULL.
    pub(super) fn value(self) -> Option<f64> {
        (self.count > 0 && (self.deviations >= 0.0 || self.deviations.is_nan())).then_some(self.deviations)
    }

    fn forget(&mut self) {
        (self.mean, self.deviations) = (0.0, 0.0);
    }
}
