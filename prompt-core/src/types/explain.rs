//! The message and the help for each fault.

use super::class;
use super::fault::Fault;
use super::finding::Finding;
use super::message::is_media;
use super::step::Rule;
use super::ty::{Kind, Replay};
use super::wording::Words;
use crate::base::diagnostic::DiagnosticKind;
use crate::base::names::{is_among, same};
use crate::base::options::Syntax;

pub(crate) struct Explanation {
    pub kind: DiagnosticKind,
    pub(super) message: Words<512>,
    pub(super) help: Words<1024>,
}

#[cfg(feature = "run-time")]
impl Explanation {
    pub const fn message(&self) -> &str {
        self.message.as_str()
    }

    pub const fn help(&self) -> &str {
        self.help.as_str()
    }
}

/// A message, and the help for Go-style and for Jinja templates. See [`Finding::say`] for the `%`
/// codes.
type Phrases = (&'static str, &'static str, &'static str);

const fn in_any_syntax(message: &'static str, help: &'static str) -> Phrases {
    (message, help, help)
}

impl<'s> Finding<'_, 's> {
    pub const fn explain(&self) -> Option<Explanation> {
        let Err(Some(fault)) = self.row.outcome else { return None };
        let kind = match fault {
            Fault::NoField | Fault::Volatile | Fault::HoldsVolatile => {
                DiagnosticKind::UnauthorizedVariable
            }
            Fault::Foreign
            | Fault::NoFunction
            | Fault::ExtraArgument(_)
            | Fault::MissingArgument(..) => DiagnosticKind::SyntaxError,
            Fault::NotWhole => DiagnosticKind::MissingVariable,
            Fault::TooComplex | Fault::TooDeep => DiagnosticKind::LimitExceeded,
            _ => DiagnosticKind::VariableTypeMismatch,
        };
        let mut out = Explanation { kind, message: Words::new(), help: Words::new() };
        let (message, go_help, jinja_help) = self.phrases(fault);
        self.say(&mut out.message, message, fault);
        // A text that was cut short, and so ends in the bytes of `…`, could not be pasted.
        let is_cut = matches!(self.text.as_bytes(), [.., 0xE2, 0x80, 0xA6]);
        let pasted = Self { text: if is_cut { "VALUE" } else { self.text }, ..*self };
        pasted.suggest(&mut out.help, fault);
        if out.help.is_empty() {
            let help = match self.syntax {
                Syntax::Jinja => jinja_help,
                Syntax::Angle | Syntax::Go => go_help,
            };
            pasted.say(&mut out.help, help, fault);
        }
        Some(out)
    }

    const fn phrases(&self, fault: Fault<'s>) -> Phrases {
        let a = self.a();
        match fault {
            Fault::NoField
                if matches!(self.step.rule, Rule::Name) && self.step.a != self.step.b =>
            {
                in_any_syntax("there is no variable or field `%n`", "")
            }
            Fault::NoField => match a.kind {
                Kind::Struct(_) => in_any_syntax("`%s` has no field `%n`", "it has no fields"),
                Kind::Union(_) if a.ruled_out != 0 => {
                    in_any_syntax("`%s` has no field `%n` in the variants that it can be here", "")
                }
                Kind::Union(_) => in_any_syntax("`%s` has no field `%n`", "it has no fields"),
                Kind::List(_) => (
                    "a list has no field `%n`",
                    "loop over it: `%(range …%)%(.%n%)%(end%)`, or count it with `len`",
                    "loop over it, or use `|map(attribute='%n')`, or count it with `|length`",
                ),
                Kind::Tuple(_) => (
                    "%a has no field `%n`",
                    "read its items by position: `index … 0`",
                    "read its items by position: `[0]`",
                ),
                Kind::Text if same(self.step.key, "secs") => in_any_syntax(
                    "%a has no field `%n`",
                    "a `Duration` is text; for the number, drop `.%n` and mark the field `#[prompt(with = std::time::Duration::as_secs)]`",
                ),
                Kind::Text if same(self.step.key, "nanos") => in_any_syntax(
                    "%a has no field `%n`",
                    "a `Duration` is text; for the number, drop `.%n` and mark the field `#[prompt(with = std::time::Duration::subsec_nanos)]`",
                ),
                Kind::Text | Kind::Sealed => in_any_syntax(
                    "%a has no field `%n`",
                    "use the value itself, without `.%n`; a nested prompt is text too",
                ),
                _ => in_any_syntax("%a has no field `%n`", "use the value itself, without `.%n`"),
            },
            Fault::Foreign => {
                in_any_syntax("`%e` is not a tag in this template, and would be sent as text", "%N")
            }
            Fault::NotWhole => (
                "`%n` must always be printed, but this template can leave it out or change it",
                "print it as it is, `%(.%n%)`, in every branch; a list as `%(json .%n%)`, or with `join` or a loop that prints each item",
                "print it as it is, `{{ %n }}`, in every branch; a list as `{{ %n|tojson }}`, or with `join` or a loop that prints each item",
            ),
            Fault::Absent if self.unpacks_key_named_items() => in_any_syntax(
                "`%e` may be absent: it is unpacked from a key named `items`",
                "to loop over the entries, write `.items()`; if the key is meant, write `%p|default(%d)`",
            ),
            Fault::Absent if is_among(self.step.name, &["eq", "ne", "==", "!="]) => (
                "`%e` may be absent: %r",
                "guard it, `and (ne %p nil) (%n …)`, or give it a default, `(%p | default %d)`",
                "guard it, `%p is defined and …`, or give it a default, `%p|default(%d)`",
            ),
            // A test of truth would drop a zero or `false` too.
            Fault::Absent if a.may_be(class::NUMBER | class::BOOL) => (
                "`%e` may be absent: %r",
                "give it a default, `%p | default %d`, or guard it, `%(if ne %p nil%)…%(end%)`",
                "give it a default, `%p|default(%d)`, or guard it, `{% if %p is defined %}…{% endif %}`",
            ),
            // No literal could stand in for these.
            Fault::Absent if a.may_be(class::STRUCT | class::MAP) => (
                "`%e` may be absent: %r",
                "guard it, `%(with %e%)…%(end%)`",
                "guard it, `{% if %e %}…{% endif %}`",
            ),
            Fault::Absent if a.may_be(class::LIST) => (
                "`%e` may be absent: %r",
                "guard it, `%(with %e%)…%(end%)`",
                "give it a default, `%p|default(%d)`, or guard it, `{% if %e %}…{% endif %}`",
            ),
            Fault::Absent => (
                "`%e` may be absent: %r",
                "give it a default, `%p | default %d`, or guard it, `%(with %e%)…%(end%)`",
                "give it a default, `%p|default(%d)`, or guard it, `{% if %e %}…{% endif %}`",
            ),
            Fault::Unprintable { .. } if matches!(a.replay, Replay::History) => (
                "`%e` is a `Messages`, which cannot be printed",
                "write `%(replay %p%)`, or loop with `range` and print `.Content`",
                "write `{{ replay(%e) }}`, or loop with `for` and print each `content`",
            ),
            Fault::Unprintable { .. } if is_media(a) => (
                "`%e` is a `Media`, which cannot be printed",
                "add it to the message with `%(attach %p%)`",
                "add it to the message with `{{ attach(%e) }}`",
            ),
            Fault::Volatile | Fault::HoldsVolatile => (
                match fault {
                    Fault::Volatile => {
                        "`%e` is volatile, so using it here would end prompt caching"
                    }
                    _ if self.step.key.is_empty() => {
                        "the whole prompt has a volatile field, so using it here would end prompt caching"
                    }
                    _ => "`%e` holds a volatile field, so using it here would end prompt caching",
                },
                "a provider caches up to the end of the last message with `%(cache%)`; move this to a later one, after `%(role \"system\"%)` or `%(role \"user\"%)`",
                "a provider caches up to the end of the last message with `{{ cache() }}`; move this to a later one, after `{{ role(\"system\") }}` or `{{ role(\"user\") }}`",
            ),
            Fault::NotReplayable => in_any_syntax(
                "`replay` needs a whole `Messages` or a nested prompt, but `%e` is %a",
                "pass such a field as it is: a part of one could split a call from its result",
            ),
            Fault::NotMedia => in_any_syntax(
                "`attach` needs a `Media`, but `%e` is %a",
                "pass one field of type `Media`; for a list of them, attach each in a loop",
            ),
            Fault::Unprintable { is_joinable: false } if a.is(class::LIST) => (
                "`%e` is %a, which cannot be printed",
                "loop over it, `%(range %e%)…%(end%)`, or write `%(json %p%)`",
                "loop over it, `{% for item in %e %}…{% endfor %}`, or write `{{ %p|tojson }}`",
            ),
            Fault::Unprintable { is_joinable: true } => (
                "`%e` is %a, which cannot be printed",
                "write `%(join \", \" %p%)` or `%(json %p%)`, or loop with `range`",
                "write `{{ %p|join(', ') }}` or `{{ %p|tojson }}`, or loop with `for`",
            ),
            Fault::Unprintable { .. } => (
                "`%e` is %a, which cannot be printed",
                "print one of its parts, or all of it with `%(json %p%)`",
                "print one of its parts, or all of it with `{{ %p|tojson }}`",
            ),
            Fault::WrongType => {
                let (go, jinja) = self.conversions();
                ("`%n` needs %w, but `%e` is %a", go, jinja)
            }
            Fault::Fenced if a.is(class::SEALED) => in_any_syntax(
                "`%e` holds untrusted text, whose fence this could break",
                "it can be printed, tested with `if`, measured, trimmed and indented",
            ),
            Fault::Fenced if matches!(a.kind, Kind::Mixed(_)) && !a.may_be(class::FENCED) => {
                in_any_syntax(
                    "`%e` has no one type, so it could take untrusted text out of its fence",
                    "handle each alternative in its own `if`; untrusted text can only be printed",
                )
            }
            Fault::Fenced => (
                "`%e` could take untrusted text out of its fence",
                "untrusted text can be printed, tested with `if`, and passed to `len`, `trim` and `truncate`",
                "untrusted text can be printed, tested with `if`, and passed to `length`, `trim` and `truncate`",
            ),
            Fault::NotARole => in_any_syntax(
                "`%e` is not a role",
                "write \"system\", \"user\" or \"assistant\", or use a field of type `Role`",
            ),
            Fault::JoinsAbsent => (
                "`%e` joins items that may be absent",
                "loop with `range`, and guard each item with `with`",
                "drop the absent ones first, with `|select`, or give them a default",
            ),
            Fault::NotJoinable(_) => (
                "`%e` cannot join the items: each is %a",
                "loop with `range` and print a part of each, or use `json`",
                "pick a part of each with `|map(attribute='…')`, or use `|tojson`",
            ),
            Fault::NotIterable if self.lacks_parentheses() => (
                "cannot loop over `%e`, which is %a",
                "to loop over a map, write `range $key, $value :=` and the map alone",
                "call the method: `%e()`",
            ),
            Fault::NotIterable if a.is(class::TEXT) => (
                "cannot loop over `%e`, which is %a",
                "split it first: `range split \"\\n\" %p`",
                "split it first: `%p|lines` or `%p|split(',')`",
            ),
            Fault::NotIterable | Fault::NotUnpackable if matches!(a.kind, Kind::Mixed(_)) => {
                in_any_syntax(
                    "`%e` has no one type: it is %a",
                    "give the alternatives one type, or handle each in its own `if`",
                )
            }
            Fault::NotIterable => (
                "cannot loop over `%e`, which is %a",
                "`range` takes a list, a map or an integer; to test a value, use `if` or `with`",
                "a loop takes a list, a map or `range(n)`; to test a value, use `if`",
            ),
            Fault::NoKey => in_any_syntax(
                "a loop over a number has one variable, not two",
                "write `%(range $i := %e%)`",
            ),
            Fault::NotIndexable => in_any_syntax(
                "`%e` indexes %a",
                "only lists, maps and JSON take an index; name a struct's field as `.Field`",
            ),
            Fault::BadIndex if a.is(class::MAP) => (
                "`%e` indexes a map with something other than text",
                "keys are text, so write a number as `(print .Id)`",
                "keys are text, so write a number as `id|string`; to go by position, add `|list` or `|items`",
            ),
            Fault::BadIndex => {
                in_any_syntax("`%e` indexes %a with %b", "use an integer, counting from 0")
            }
            Fault::PastTuple => in_any_syntax("`%e` is past the end of %a", "count from 0"),
            Fault::NotUnpackable => in_any_syntax(
                "cannot unpack %a into %c names",
                "give one name for each item of a tuple; for the entries of a map, add `|items`",
            ),
            Fault::Unlike(ours, theirs)
                if (ours.classes() | theirs.classes()) & !class::SCALAR == 0 =>
            {
                (
                    "`%e` compares %a with %b",
                    "compare like with like: quote text, leave numbers bare, or convert with `print`",
                    "compare like with like: quote text, leave numbers bare, or use `|string` or `|int`",
                )
            }
            Fault::Unlike(..) => {
                in_any_syntax("`%e` compares %a with %b", "compare one field or item of each")
            }
            Fault::Unordered => {
                in_any_syntax("`%e` orders booleans", "test a boolean directly with `if`")
            }
            Fault::BadOperands => in_any_syntax(
                "`%e` combines %a with %b",
                "to join values as text, use `~`; to calculate, convert with `|int` or `|float`",
            ),
            Fault::NoVariant(..) => in_any_syntax("`%s` has no variant `%v`", "it has no variants"),
            Fault::Retyped => in_any_syntax(
                "`%n` holds %a, and cannot be given %b",
                "a variable keeps its first type: start it with a value of the right type, or use \
                 another name",
            ),
            Fault::AssignedAbsent => (
                "`%n` always holds a value, but `%e` may be absent",
                "give it a default, `%p | default %d`, or assign inside `%(with %e%)`",
                "give it a default, `%p|default(%d)`, or assign inside `{% if %e %}`",
            ),
            Fault::NotAnEnum => in_any_syntax(
                "`unreachable` needs an enum, but `%e` is %a",
                "pass the enum that the branches before it compare with names",
            ),
            Fault::SearchesVariant => (
                "`%e` searches an enum with data, which would search only its variant's name",
                "compare it with a variant's name, or test one of its fields with `if`",
                "compare it with a variant's name, or test one of its fields with `is defined`",
            ),
            Fault::Reachable(_) => in_any_syntax("this can be reached: `%e` has variants left", ""),
            Fault::NoFunction => in_any_syntax("there is no function `%n`", ""),
            Fault::ExtraArgument(_) => {
                in_any_syntax("`%n` has no parameter left for `%e`", "write `%f`")
            }
            Fault::MissingArgument(..) => {
                in_any_syntax("`%e` lacks its argument `%q`", "write `%f`")
            }
            Fault::BadArgument(..) if a.is(class::JSON) => (
                "`%n` needs %t as `%q`, but `%e` is %a",
                "JSON has no known type: pass the value in a field",
                "say what it holds: `%p|int`, `%p|float` or `%p|string`",
            ),
            Fault::BadArgument(..) => (
                "`%n` needs %t as `%q`, but `%e` is %a",
                "write `%f`; a piped value is the last argument",
                "write `%f`; a filter's subject is the first argument",
            ),
            Fault::UntrustedArgument(..) => in_any_syntax(
                "`%n` could take the untrusted `%e` out of its fence",
                "in Rust, give the parameter `%q` the type `Untrusted<&str>`",
            ),
            Fault::TooDeep => in_any_syntax(
                "`%e` has lists nested more than 16 deep",
                "flatten them, or pass the text in a field",
            ),
            Fault::TooComplex => in_any_syntax(
                "`%e` builds a value of more than 1,024 nested parts",
                "pass the data in a field",
            ),
        }
    }

    /// Whether the value is a map's key that is named as one of its methods: `env.items`.
    const fn lacks_parentheses(&self) -> bool {
        let mut read = &self.steps[self.step.a as usize];
        while matches!(read.rule, Rule::AsList | Rule::Same) {
            read = &self.steps[read.a as usize];
        }
        matches!(read.rule, Rule::Field)
            && is_among(read.name, &["items", "keys", "values"])
            && matches!(self.rows[read.a as usize].outcome, Ok(of) if of.is(class::MAP))
    }

    /// Whether the value is a name in `for key, value in json.items`.
    const fn unpacks_key_named_items(&self) -> bool {
        let (mut read, mut is_unpacked) = (self.step, false);
        while !matches!(read.rule, Rule::Field) && read.rule.inputs().0 {
            is_unpacked |= matches!(read.rule, Rule::Unpack);
            read = &self.steps[read.a as usize];
        }
        is_unpacked
            && same(read.name, "items")
            && matches!(self.rows[read.a as usize].outcome, Ok(of) if of.is(class::JSON | class::MAP))
    }

    /// How to turn the value into what a function wants.
    const fn conversions(&self) -> (&'static str, &'static str) {
        let (given, wanted) = (self.a(), self.step.b);
        if given.is(class::JSON) && wanted & class::NUMBER != 0 {
            (
                "JSON has no known type: print it with `%%v`, or pass the number in a field",
                "say what it holds: `%p|int`, `%p|float` or `%p|string`",
            )
        } else if given.is(class::BOOL) && wanted & class::NUMBER != 0 {
            ("choose with `if`, or format it with `%%t`", "convert it: `%p|int` or `%p|string`")
        } else if given.is(class::LIST) && wanted & class::TEXT != 0 {
            ("make text of it first: `(join \", \" %p)`", "make text of it first: `%p|join(', ')`")
        } else if given.is(class::SCALAR) && wanted & class::TEXT != 0 {
            ("make text of it first: `(print %p)`", "make text of it first: `%p|string`")
        } else if wanted & class::TEXT != 0 {
            ("use one of its parts, or `(json %p)`", "use one of its parts, or `%p|tojson`")
        } else if given.is(class::INT) && wanted & class::FLOAT != 0 {
            ("format an integer with `%%d`, or write `(mul %p 1.0)`", "convert it: `%p|float`")
        } else if given.is(class::FLOAT) && wanted & class::INT != 0 {
            ("use an integer; a float is formatted with `%%f` or `%%v`", "convert it: `%p|int`")
        } else if given.is(class::TEXTUAL) && wanted & class::NUMBER != 0 {
            (
                "use a number, and check the order of the arguments; text is formatted with `%%s`",
                "convert it with `%p|int`, or join text with `~`",
            )
        } else {
            ("pass %w, and check the order of the arguments", "pass %w")
        }
    }
}
