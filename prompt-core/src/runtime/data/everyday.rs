//! Paths, addresses, ids, times and the like, which templates see as text.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fmt::{self, Display, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::prompt_data::{PromptData, prompt_data};
use crate::runtime::{Scratch, Value};
use crate::types::shape::Shape;

/// What it costs to format an address or a time.
const STEPS_TO_FORMAT: usize = 4;

macro_rules! texts {
    ($($($type:ty),+ => |$this:ident, $scratch:pat_param| $text:expr;)+) => {prompt_data! {$(
        $($type),+ => Shape::Text, |data, scratch| {
            Value::Text(scratch.once(data, |$this, $scratch| $text))
        };
    )+}};
}

texts! {
    Path, PathBuf, OsStr, OsString => |text, scratch| match text.to_string_lossy() {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => scratch.copy(&text),
    };
    IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6 => |address, scratch| {
        displayed(address, scratch)
    };
    Duration => |duration, scratch| duration_text(false, *duration, scratch);
}

#[cfg(feature = "uuid")]
texts! {
    uuid::Uuid => |id, scratch| displayed(id, scratch);
}

#[cfg(feature = "url")]
texts! {
    url::Url => |url, _| url.as_str();
}

// chrono's `Debug` is ISO 8601, and is what it gives serde.
#[cfg(feature = "chrono")]
texts! {
    chrono::NaiveDate, chrono::NaiveTime, chrono::NaiveDateTime => |time, scratch| {
        displayed(format_args!("{time:?}"), scratch)
    };
    chrono::TimeDelta => |delta, scratch| {
        duration_text(*delta < Self::zero(), delta.abs().to_std().unwrap_or_default(), scratch)
    };
}

#[cfg(feature = "chrono")]
#[diagnostic::do_not_recommend]
impl<Zone: chrono::TimeZone> PromptData for chrono::DateTime<Zone> {
    const SHAPE: Shape<'static> = Shape::Text;

    fn prompt_value<'a>(&'a self, scratch: &'a Scratch) -> Value<'a> {
        Value::Text(scratch.once(self, |time, scratch| {
            scratch.copy(&time.to_rfc3339_opts(chrono::SecondsFormat::AutoSi, true))
        }))
    }
}

#[cfg(feature = "jiff")]
texts! {
    jiff::Timestamp, jiff::ZonedDateTime, jiff::civil::Date, jiff::civil::Time, jiff::civil::DateTime => |time, scratch| {
        displayed(time, scratch)
    };
    jiff::SignedDuration => |duration, scratch| {
        duration_text(duration.is_negative(), duration.unsigned_abs(), scratch)
    };
    jiff::Span => |span, scratch| displayed(format_args!("{span:#}"), scratch);
}

// time's `Display` is not ISO 8601, and its RFC 3339 formatter refuses some values.
#[cfg(feature = "time")]
texts! {
    time::Date => |date, scratch| displayed(date, scratch);
    time::Time => |time, scratch| displayed(clock(*time), scratch);
    time::PrimitiveDateTime => |at, scratch| {
        displayed(format_args!("{}T{}", at.date(), clock(at.time())), scratch)
    };
    time::UtcDateTime => |at, scratch| {
        displayed(format_args!("{}T{}Z", at.date(), clock(at.time())), scratch)
    };
    time::OffsetDateTime => |at, scratch| {
        let offset = at.offset().to_string();
        let offset = if at.offset().is_utc() { "Z" } else { offset.strip_suffix(":00").unwrap_or(&offset) };
        displayed(format_args!("{}T{}{offset}", at.date(), clock(at.time())), scratch)
    };
    time::Duration => |duration, scratch| {
        duration_text(duration.is_negative(), duration.unsigned_abs(), scratch)
    };
}

/// `09:05:00`, with a fraction only if there is one.
#[cfg(feature = "time")]
fn clock(time: time::Time) -> String {
    let (hour, minute, second, nanosecond) = time.as_hms_nano();
    let fraction = format!(".{nanosecond:09}");
    format!("{hour:02}:{minute:02}:{second:02}{}", fraction.trim_end_matches(['0', '.']))
}

fn displayed(value: impl Display, scratch: &Scratch) -> &str {
    scratch.budget.charge(STEPS_TO_FORMAT);
    scratch.build(|out| write!(out, "{value}"))
}

/// `1m 30s`: each unit that is not zero, from days down to nanoseconds.
fn duration_text(is_negative: bool, duration: Duration, scratch: &Scratch) -> &str {
    let (seconds, nanoseconds) = (duration.as_secs(), u64::from(duration.subsec_nanos()));
    let parts = [
        (seconds / 86_400, "d"),
        (seconds / 3_600 % 24, "h"),
        (seconds / 60 % 60, "m"),
        (seconds % 60, "s"),
        (nanoseconds / 1_000_000, "ms"),
        (nanoseconds / 1_000 % 1_000, "us"),
        (nanoseconds % 1_000, "ns"),
    ];
    if duration.is_zero() {
        return "0s";
    }
    scratch.build(|out| -> fmt::Result {
        let mut before = if is_negative { "-" } else { "" };
        for (count, unit) in parts.into_iter().filter(|part| part.0 > 0) {
            write!(out, "{}{count}{unit}", std::mem::replace(&mut before, " "))?;
        }
        Ok(())
    })
}
