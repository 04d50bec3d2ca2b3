//! Paths, durations, addresses, the keys of maps, and the types of other crates.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use typed_prompt::{Prompt, PromptData};

use crate::data::renders;

#[test]
fn paths_and_addresses_are_text() {
    renders!((PathBuf, &'static Path, OsString) = ("a/é.rs".into(), Path::new("/"), "x".into()), "<<json .V>>" => r#"["a/é.rs","/","x"]"#);
    renders!(PathBuf = "src/lib.rs".into(), "<<hasSuffix \".rs\" .V>>" => "true");
    renders!((IpAddr, SocketAddr) = ("::1".parse().unwrap(), "10.0.0.1:80".parse().unwrap()), "<<json .V>>" => r#"["::1","10.0.0.1:80"]"#);
}

#[test]
#[cfg(unix)]
fn a_path_that_is_not_utf8_is_lossy() {
    use std::os::unix::ffi::OsStringExt;
    renders!(PathBuf = OsString::from_vec(b"a\xffb".into()).into(), "<<.V>>" => "a\u{fffd}b");
}

#[test]
fn durations_name_their_units() {
    renders!(Duration = Duration::from_secs(90), "<<.V>>" => "1m 30s");
    renders!(Duration = Duration::ZERO, "<<.V>>" => "0s");
    renders!(Duration = Duration::new(93_600, 2_000_003), "<<.V>>" => "1d 2h 2ms 3ns");
    renders!(Duration = Duration::MAX, "<<.V>>" => "213503982334601d 7h 15s 999ms 999us 999ns");
}

#[test]
fn non_zero_is_an_integer() {
    renders!((NonZero<u128>, NonZero<i8>) = (NonZero::<u128>::MAX, NonZero::<i8>::MIN), "<<json .V>>" => &format!("[{},-128]", u128::MAX));
    renders!(NonZero<usize> = NonZero::<usize>::MIN, "<<add .V 1>>" => "2");
}

#[test]
#[deny(unfulfilled_lint_expectations)]
fn a_key_that_the_application_never_makes_is_still_dead_code() {
    #[derive(PromptData, Clone, PartialEq, Eq, Hash)]
    enum Level {
        Low,
        #[expect(dead_code)]
        High,
    }
    #[derive(PromptData, PartialEq, Eq, Hash)]
    struct Chosen(Level);
    #[derive(PromptData)]
    #[expect(dead_code)]
    struct Unused(u8);

    renders!(HashMap<Level, u8> = [(Level::Low, 1)].into(), "<<or .V.Low 0>><<or .V.High 0>>" => "10");
    renders!(HashMap<Chosen, u8> = [(Chosen(Level::Low), 1)].into(), "<<or .V.Low 0>><<or .V.High 0>>" => "10");
}

#[test]
#[expect(unused_qualifications, reason = "the help has the whole path")]
fn the_help_for_a_part_of_a_duration_can_be_pasted() {
    #[derive(Prompt)]
    #[prompt(syntax = "jinja", source = "{{ text }} {{ secs + 1 }} {{ nanos + 1 }}")]
    struct Wait {
        text: Duration,
        #[prompt(with = std::time::Duration::as_secs)]
        secs: Duration,
        #[prompt(with = std::time::Duration::subsec_nanos)]
        nanos: Duration,
    }
    for (part, method) in [("secs", "as_secs"), ("nanos", "subsec_nanos")] {
        let error = Wait::validate(format!("{{{{ text.{part} }}}}")).unwrap_err().to_string();
        let fix = format!("`#[prompt(with = std::time::Duration::{method})]`");
        assert!(error.contains(&fix), "{error}");
    }
    let time = Duration::new(90, 5);
    assert_eq!(Wait { text: time, secs: time, nanos: time }.render(), "1m 30s 5ns 91 6");
}

#[test]
fn keys_come_in_their_natural_order() {
    #[derive(PromptData, PartialEq, Eq, Hash)]
    #[prompt(rename_all = "lowercase")]
    enum Level {
        Low,
        Middle,
        High,
    }
    #[derive(PromptData, PartialEq, Eq, Hash)]
    struct UserId(u64);
    #[derive(PromptData, PartialEq, Eq, PartialOrd, Ord)]
    struct Login(String);

    renders!(HashMap<i32, char> = [(10, 'c'), (9, 'b'), (-20, 'a')].into(), "<<json .V>>" => r#"{"-20":"a","9":"b","10":"c"}"#);
    renders!(HashMap<u128, u8> = [(u128::MAX, 3), (u128::MAX - 1, 2), (9, 1)].into(), "<<range .V>><<.>><<end>>" => "123");
    renders!(BTreeMap<u8, u8> = [(10, 2), (9, 1)].into(), "<<range .V>><<.>><<end>> <<or (index .V \"9\") 0>><<or (index .V \"09\") 0>>" => "12 10");
    renders!(HashMap<Level, u8> = [(Level::High, 3), (Level::Low, 1), (Level::Middle, 2)].into(), "<<json .V>> <<or .V.high 0>><<or .V.High 0>>" => r#"{"low":1,"middle":2,"high":3} 30"#);
    renders!(HashMap<UserId, u8> = [(UserId(10), 2), (UserId(9), 1)].into(), "<<json .V>> <<or (index .V \"10\") 0>>" => r#"{"9":1,"10":2} 2"#);
    renders!(BTreeMap<Login, u8> = [(Login("ada".into()), 1)].into(), "<<or .V.ada 0>>" => "1");
    renders!(HashMap<PathBuf, u8> = [("b".into(), 2), ("a".into(), 1)].into(), "<<json .V>><<or .V.b 0>>" => r#"{"a":1,"b":2}2"#);
}

#[test]
#[cfg(all(feature = "uuid", feature = "url"))]
fn uuids_and_urls() {
    const ID: uuid::Uuid = uuid::Uuid::from_u128(0xab);
    renders!(HashMap<uuid::Uuid, url::Url> = [(ID, "https://example.com/a b".parse().unwrap())].into(), "<<json .V>>" => r#"{"00000000-0000-0000-0000-0000000000ab":"https://example.com/a%20b"}"#);
}

#[test]
#[cfg(feature = "indexmap")]
fn index_maps_keep_their_order() {
    type Hasher = std::hash::RandomState;
    renders!(indexmap::IndexMap<&'static str, u8, Hasher> = [("b", 1), ("a", 2)].into_iter().collect(), "<<json .V>><<or .V.a 0>>" => r#"{"b":1,"a":2}2"#);
    renders!(indexmap::IndexSet<u8, Hasher> = [2, 1].into_iter().collect(), "<<json .V>>" => "[2,1]");
}

#[test]
#[cfg(feature = "chrono")]
fn chrono_is_iso_8601() {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
    let at: DateTime<FixedOffset> = "2026-03-04T05:06:07.5+02:00".parse().unwrap();
    renders!((DateTime<FixedOffset>, DateTime<Utc>) = (at, at.to_utc()), "<<json .V>>" => r#"["2026-03-04T05:06:07.500+02:00","2026-03-04T03:06:07.500Z"]"#);
    renders!((NaiveDate, NaiveTime, NaiveDateTime) = (at.date_naive(), at.time(), at.naive_local()), "<<json .V>>" => r#"["2026-03-04","05:06:07.500","2026-03-04T05:06:07.500"]"#);
    renders!(TimeDelta = TimeDelta::seconds(-90), "<<.V>>" => "-1m 30s");
}

#[test]
#[cfg(feature = "jiff")]
fn jiff_is_iso_8601() {
    use jiff::{SignedDuration, Span, Timestamp, civil};
    let at = civil::datetime(2026, 3, 4, 5, 6, 7, 0);
    renders!((Timestamp, civil::DateTime, civil::Date) = (Timestamp::UNIX_EPOCH, at, at.date()), "<<json .V>>" => r#"["1970-01-01T00:00:00Z","2026-03-04T05:06:07","2026-03-04"]"#);
    renders!((SignedDuration, Span) = (SignedDuration::from_secs(-90), Span::new().months(1).minutes(2)), "<<json .V>>" => r#"["-1m 30s","1mo 2m"]"#);
}

#[test]
#[cfg(feature = "time")]
fn time_is_iso_8601() {
    use time::{Date, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcOffset};
    let date = Date::from_calendar_date(2026, Month::March, 4).unwrap();
    let at = date.with_hms_milli(5, 6, 0, 50).unwrap();
    let offset = UtcOffset::from_hms(-2, -30, 0).unwrap();
    renders!([OffsetDateTime; 2] = [at.assume_offset(offset), OffsetDateTime::UNIX_EPOCH], "<<json .V>>" => r#"["2026-03-04T05:06:00.05-02:30","1970-01-01T00:00:00Z"]"#);
    renders!((Date, Time, PrimitiveDateTime) = (date, Time::MIDNIGHT, at), "<<json .V>>" => r#"["2026-03-04","00:00:00","2026-03-04T05:06:00.05"]"#);
    renders!(time::Duration = time::Duration::seconds(-90), "<<.V>>" => "-1m 30s");
}
