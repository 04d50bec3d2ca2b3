//! Floats as decimal digits, and back.
//!
//! The standard library falls back to big integers for some floats, `0.5` among them, and then takes
//! up to a thousand times as long as a step. So the shortest digits come from zmij, rounding is done
//! in 128 bits where that is exact, and the rest is charged by the size of its big integers.

use std::fmt::{self, Write};

use super::budget::Budget;

/// A float has no digits other than zero further out than this.
const MAX_DIGITS: usize = 1100;
/// What finding and writing the digits of a float costs.
const STEPS: usize = 2;

/// The magnitude of a finite float: `digits` times ten to the power of `exponent`. The digits do not
/// end in a zero, unless they are just that.
pub(crate) struct Decimal {
    digits: Digits,
    exponent: i32,
}

enum Digits {
    Few(u64),
    Many(String),
}

/// Which of two shortest decimals to take for a float that is halfway between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tie {
    /// As Go and serde_json do.
    Even,
    /// As Rust's formatting does, and so minijinja.
    Up,
}

/// The magnitude of a finite float as an odd number, or zero, and a power of two.
pub(crate) fn binary_parts(float: f64) -> (u64, i32) {
    let (field, fraction) = ((float.to_bits() >> 52 & 0x7ff) as i32, float.to_bits() << 12 >> 12);
    let (whole, power) =
        if field == 0 { (fraction, -1074) } else { (fraction | 1 << 52, field - 1075) };
    let zeros = whole.trailing_zeros();
    if whole == 0 { (0, 0) } else { (whole >> zeros, power + zeros as i32) }
}

/// Charges for working out `digits` decimal digits of `float` with big integers.
fn charge_big_integers(float: f64, digits: usize, budget: &Budget) -> bool {
    let words = 2 + binary_parts(float).1.unsigned_abs() as usize / 32;
    budget.charge((digits + 8) * (1 + words / 12))
}

/// `float` times ten to the power of `places`, rounded half to even, if 128 bits can work it out.
fn scaled(float: f64, places: i32) -> Option<u128> {
    let (odd, power) = binary_parts(float);
    let (fives, twos) = (5u128.checked_pow(places.unsigned_abs())?, power + places);
    let (mut above, mut below) = (u128::from(odd), 1);
    if places < 0 {
        below = fives
    } else {
        above = above.checked_mul(fives)?
    }
    let side = if twos < 0 { &mut below } else { &mut above };
    *side = (side.leading_zeros() > twos.unsigned_abs()).then(|| *side << twos.unsigned_abs())?;
    let quotient = if places < 0 { above / below } else { above >> below.trailing_zeros() };
    let twice_remainder = 2 * (above - quotient * below);
    Some(quotient + u128::from(twice_remainder + (quotient & 1) > below))
}

impl Decimal {
    fn new(mut digits: u64, mut exponent: i32) -> Self {
        while digits != 0 && digits.is_multiple_of(10) {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        Self { digits: Digits::Few(digits), exponent: if digits == 0 { 0 } else { exponent } }
    }

    /// Reads digits with perhaps a point and an exponent.
    fn parse(text: &str) -> Self {
        let end = text.bytes().rposition(|byte| byte == b'e').unwrap_or(text.len());
        let (mantissa, power) = text.split_at(end);
        let point = mantissa.bytes().position(|byte| byte == b'.');
        let places = point.map_or(0, |point| mantissa.len() - point - 1);
        let exponent =
            power.get(1..).and_then(|power| power.parse().ok()).unwrap_or(0) - places as i32;
        let mut digits = mantissa.bytes().filter(u8::is_ascii_digit);
        let add = |sum: u64, digit: u8| sum.checked_mul(10)?.checked_add(u64::from(digit - b'0'));
        if let Some(few) = digits.try_fold(0, add) {
            return Self::new(few, exponent);
        }
        let all = mantissa.replace('.', "");
        let kept = all.trim_end_matches('0');
        let exponent = exponent + (all.len() - kept.len()) as i32;
        Self { digits: Digits::Many(kept.trim_start_matches('0').to_owned()), exponent }
    }

    /// The fewest digits that read back as `float`.
    pub fn shortest(float: f64, tie: Tie, budget: &Budget) -> Self {
        budget.charge(STEPS);
        Self::shortest_even(float.abs()).with_tie(float, tie)
    }

    /// The fewest digits that read back as the same `f32`.
    pub fn shortest_single(float: f32, budget: &Budget) -> Self {
        budget.charge(STEPS);
        Self::shortest_even(float.abs()).with_tie(float.into(), Tie::Up)
    }

    #[cfg(feature = "run-time")]
    fn shortest_even(float: impl zmij::Float) -> Self {
        Self::parse(zmij::Buffer::new().format_finite(float))
    }

    /// The derives never render, so their build does without zmij.
    #[cfg(not(feature = "run-time"))]
    fn shortest_even(float: impl fmt::LowerExp) -> Self {
        Self::parse(&format!("{float:e}"))
    }

    fn with_tie(self, float: f64, tie: Tie) -> Self {
        // A float's exact decimal form ends in a 5, as many places out as its power of two says.
        let is_halfway = self.exponent < 0 && binary_parts(float).1 == self.exponent - 1;
        match (tie == Tie::Up && is_halfway).then(|| scaled(float, 1 - self.exponent)) {
            Some(Some(exact)) => Self::new((exact / 10 + 1) as u64, self.exponent),
            _ => self,
        }
    }

    /// Rounded half to even at `places` after the point, unless that needs big integers.
    fn rounded(float: f64, places: i32, budget: &Budget) -> Option<Self> {
        budget.charge(STEPS);
        let places = places.min((-binary_parts(float).1).max(0));
        let digits = scaled(float, places)?;
        Some(match u64::try_from(digits) {
            Ok(few) => Self::new(few, -places),
            Err(_) => {
                budget.charge(4 * STEPS);
                Self::parse(&format!("{digits}e{}", -places))
            }
        })
    }

    /// Rounded to `places` after the point.
    pub fn with_places(float: f64, places: usize, budget: &Budget) -> Self {
        let places = places.min(MAX_DIGITS);
        Self::rounded(float, places as i32, budget).unwrap_or_else(|| {
            let digits = places.saturating_add_signed(lowest_power(float) as isize + 1);
            budget.scan(places * 2);
            charge_big_integers(float, digits, budget);
            Self::parse(&format!("{:.places$}", float.abs()))
        })
    }

    /// Rounded to `digits` significant digits, at least one.
    pub fn with_digits(float: f64, digits: usize, budget: &Budget) -> Self {
        let (places, power) = (digits.clamp(1, MAX_DIGITS) - 1, lowest_power(float));
        let at = |power: i32| Self::rounded(float, places as i32 - power, budget);
        let rounded = match at(power) {
            Some(long) if long.power() > power => at(power + 1),
            right => right,
        };
        rounded.unwrap_or_else(|| {
            charge_big_integers(float, places, budget);
            Self::parse(&format!("{:.places$e}", float.abs()))
        })
    }

    fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        match &self.digits {
            Digits::Few(digits) => read(itoa::Buffer::new().format(*digits)),
            Digits::Many(digits) => read(digits),
        }
    }

    /// The power of ten of the first digit.
    pub fn power(&self) -> i32 {
        self.exponent
            + match &self.digits {
                Digits::Few(digits) => digits.checked_ilog10().unwrap_or(0) as i32,
                Digits::Many(digits) => digits.len() as i32 - 1,
            }
    }

    /// The nearest float.
    pub fn to_float(&self, budget: &Budget) -> f64 {
        if let (Digits::Few(digits @ ..0x20_0000_0000_0000), -22..=22) =
            (&self.digits, self.exponent)
        {
            // Both operands are exact, so the result is rounded once.
            let scale = power_of_ten(self.exponent.abs(), budget);
            return if self.exponent < 0 { *digits as f64 / scale } else { *digits as f64 * scale };
        }
        budget.charge(2 * STEPS);
        let text = self.with_text(|digits| format!("{digits}e{}", self.exponent));
        parse_float(&text, budget).unwrap_or(0.0)
    }

    /// Writes it with no exponent, and at least `places` after the point.
    pub fn write_plain(&self, out: &mut impl Write, places: usize) -> fmt::Result {
        self.with_text(|digits| write_point(out, digits, self.exponent, places))
    }

    /// Writes it with one digit before the point, and at least `places` after it. The exponent is
    /// left to the caller: it is [`Decimal::power`].
    pub fn write_mantissa(&self, out: &mut impl Write, places: usize) -> fmt::Result {
        self.with_text(|digits| write_point(out, digits, 1 - digits.len() as i32, places))
    }
}

/// The power of ten of the first digit of `float`, or one less.
fn lowest_power(float: f64) -> i32 {
    let (odd, power) = binary_parts(float);
    let bits = odd.checked_ilog2().map_or(0, |bits| bits as i32 + power);
    // The factor is log10(2) in units of 2 to the power of -18.
    (bits * 78_913) >> 18
}

/// The float nearest to a power of ten.
pub(crate) fn power_of_ten(power: i32, budget: &Budget) -> f64 {
    const EXACT: [f64; 23] = {
        let (mut powers, mut at) = ([1.0; 23], 1);
        while at < powers.len() {
            powers[at] = powers[at - 1] * 10.0;
            at += 1;
        }
        powers
    };
    EXACT.get(power as usize).copied().unwrap_or_else(|| {
        budget.charge(2 * STEPS);
        format!("1e{power}").parse().unwrap_or(1.0)
    })
}

/// Reads a float. More than 19 digits can take big integers.
pub(crate) fn parse_float(text: &str, budget: &Budget) -> Option<f64> {
    budget.scan(text.len() + 16);
    let float: f64 = text.parse().ok()?;
    let mantissa = text.bytes().take_while(|byte| !matches!(byte, b'e' | b'E'));
    let significant = mantissa.filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0');
    if let digits @ 20.. = significant.take(MAX_DIGITS).count() {
        // A number too small for any float takes as long as the smallest.
        let size = if float == 0.0 { f64::MIN_POSITIVE } else { float };
        charge_big_integers(size, digits + lowest_power(size).unsigned_abs() as usize, budget);
    }
    Some(float)
}

fn write_point(out: &mut impl Write, digits: &str, exponent: i32, places: usize) -> fmt::Result {
    let own_places = exponent.min(0).unsigned_abs() as usize;
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(own_places));
    out.write_str(if whole.is_empty() { "0" } else { whole })?;
    write_zeros(out, exponent.max(0) as usize)?;
    if own_places.max(places) > 0 {
        out.write_char('.')?;
        write_zeros(out, own_places - fraction.len())?;
        out.write_str(fraction)?;
    }
    write_zeros(out, places.saturating_sub(own_places))
}

fn write_zeros(out: &mut impl Write, mut count: usize) -> fmt::Result {
    const ZEROS: &str = "0000000000000000000000000000000000000000000000000000000000000000";
    while count > 0 {
        let some = count.min(ZEROS.len());
        out.write_str(&ZEROS[..some])?;
        count -= some;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Floats of every size, short decimals, and halves, quarters and so on, which tie.
    fn floats() -> impl Iterator<Item = f64> {
        let mut state = 1u64;
        let random = std::iter::repeat_with(move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            state ^ state >> 32
        });
        let kinds = random.take(4000).flat_map(|bits| {
            let whole = (bits >> (11 + bits % 53)) as f64;
            let scale = (bits >> 8) as i32 & 31;
            [
                f64::from_bits(bits >> 1),
                whole / 10f64.powi(scale),
                whole / 2f64.powi(scale),
                whole * 1e9,
            ]
        });
        let powers = (-1074..1024)
            .step_by(7)
            .map(|power| 2f64.powi(power / 2) * 2f64.powi(power - power / 2));
        let edges = [0.0, 9.5, 99.95, 1e23, 5e-324, f64::MAX, 2f64.powi(-25), 2f64.powi(-24)];
        kinds.chain(powers).chain(edges).filter(|float| float.is_finite())
    }

    fn plain(decimal: &Decimal, places: usize) -> String {
        let mut text = String::new();
        decimal.write_plain(&mut text, places).unwrap();
        text
    }

    #[test]
    fn has_the_digits_of_the_standard_library() {
        let budget = &Budget::unlimited();
        for (at, float) in floats().enumerate() {
            let shortest = Decimal::shortest(float, Tie::Up, budget);
            assert_eq!(plain(&shortest, 0), float.to_string());
            assert_eq!(shortest.to_float(budget), float);
            let single = (float as f32).min(f32::MAX);
            assert_eq!(plain(&Decimal::shortest_single(single, budget), 0), single.to_string());

            for places in [at % 3, at / 4 % 40, if at % 97 == 0 { 1200 } else { 16 }] {
                let (fixed, expected) =
                    (Decimal::with_places(float, places, budget), format!("{float:.places$}"));
                assert_eq!(plain(&fixed, places), expected);
                assert_eq!(Ok(fixed.to_float(budget)), expected.parse());

                let (rounded, mut text) =
                    (Decimal::with_digits(float, places + 1, budget), String::new());
                rounded.write_mantissa(&mut text, places).unwrap();
                assert_eq!(format!("{text}e{}", rounded.power()), format!("{float:.places$e}"));
            }
        }
    }
}
