//! Numbers as people write them. All work is on digits, so nothing is rounded.

use std::borrow::Cow;

/// The text as a JSON number, if it is one number with one reading.
///
/// `3,14` has none, and `1,234` has two: unless an integer is expected, its comma may be a decimal
/// one. Likewise `1.000` may be a thousand. A unit or a percent sign would be lost, so it is refused.
pub fn json_number(text: &str, is_integer: bool) -> Option<String> {
    let text = text.trim();
    let (sign, digits) = match text.strip_prefix(['-', '−']) {
        Some(digits) => ("-", digits),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (whole, rest) = digits.split_at(digits.find(['.', 'e', 'E']).unwrap_or(digits.len()));
    let groups = Vec::from_iter(whole.split(','));
    let is_grouped = (1..=3).contains(&groups[0].len())
        && groups[1..].iter().all(|group| group.len() == 3)
        && (groups.len() > 2 || is_integer || !rest.is_empty());
    if (groups.len() > 1 && !is_grouped) || (is_integer && rest == ".000") {
        return None;
    }
    let whole =
        if whole.is_empty() && rest.starts_with('.') { "0".into() } else { groups.concat() };
    let number = format!("{sign}{whole}{rest}");
    let is_valid = whole.starts_with(|c: char| c.is_ascii_digit())
        && number.parse::<serde_json::Number>().is_ok();
    is_valid.then_some(number)
}

/// A JSON number such as `3.0` or `1e3` as an integer, if it is exactly one.
pub fn whole_number(number: Cow<'_, str>) -> Option<Cow<'_, str>> {
    const MAX_DIGITS: usize = 40;
    if !number.contains(['.', 'e', 'E']) && number != "-0" {
        return Some(number);
    }
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((&number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let point = whole.len().checked_add_signed(exponent.parse().ok()?)?;
    if point > MAX_DIGITS {
        return None;
    }
    let digits = format!("{:0<point$}", format!("{whole}{fraction}"));
    let (integer, rest) = digits.split_at(point);
    let integer = integer.parse::<i128>().ok().filter(|_| rest.bytes().all(|byte| byte == b'0'))?;
    Some(integer.to_string().into())
}
