//! From a sum of weights to a confidence.

use std::fmt;

/// How a pattern's weights are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The sum is the confidence, kept between 0 and 1.
    Linear,
    /// The sum is the natural logarithm of the odds, so the confidence is a probability.
    LogOdds,
}

impl Scale {
    pub fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::LogOdds => "log-odds",
        }
    }

    /// The largest weight, in hundredths. A sum of its negative is a confidence of 0.
    pub fn limit(self) -> i32 {
        match self {
            Self::Linear => 100,
            Self::LogOdds => 1000,
        }
    }

    pub fn confidence(self, sum: Points) -> Confidence {
        Confidence::from_hundredths(match self {
            Self::Linear => sum.0,
            // Rounded down, so that a sum below zero is always weak.
            Self::LogOdds => ((100.0 / (1.0 + (-sum.as_f64()).exp())) as i32).min(99),
        })
    }
}

/// A weight or a sum of weights, kept in hundredths so that sums are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(pub i32);

impl Points {
    pub fn hundredths(self) -> i32 {
        self.0
    }

    pub fn as_f64(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:5.2}", self.as_f64())
    }
}

/// From 0 to 1, in hundredths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Confidence(u8);

impl Confidence {
    /// The least that is shown by default.
    pub const SHOWN: Self = Self(50);

    pub fn from_hundredths(hundredths: i32) -> Self {
        Self(hundredths.clamp(0, 100) as u8)
    }

    pub fn hundredths(self) -> i32 {
        self.0.into()
    }

    pub fn as_f64(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", self.as_f64())
    }
}
