//! Well-typed Jinja templates over [`Order`](crate::data::Order), from a grammar.
//!
//! In a rule, `$T` is text, `$I` an integer, `$F` a float, `$B` a boolean, `$W` a list of text,
//! `$N` a list of integers, `$O` an item, `$S` a list of items, `$V` any scalar, `$K` a small
//! literal and `$$` statements. `$=T` is `name = $T` and `$<WT`
//! is `name in $W` with items of type `T`, each for the rest of the rule; `$^` repeats the name.

use fastrand::Rng;

use crate::pick;

type Rules = &'static [&'static str];

#[rustfmt::skip]
fn rules(kind: char) -> (Rules, Rules) {
    match kind {
        'T' => (&["text", "'ab'", "''", "' a B '", "'x\\ny\\n\\nz'", "item.label", "pair[0]", "(note or 'n')", "(note|default('d'))", "(note if note is defined else 'u')"], &[
            "($T ~ $V)", "($T + $T)", "($T * $K)", "($V|upper)", "($V|lower)", "($T|title)", "($T|capitalize)", "($V|trim)",
            "($T|trim('a '))", "($T|replace($T, $V))", "($T|replace('a', 'zz', $K))", "($T|indent($K))", "($T|indent(width=2, first=$B, blank=$B))",
            "($T|reverse)", "$T[$K:]", "$T[:$K]", "$T[$I:$I]", "$T[$I:$I:-2]", "($T[$I] or '?')", "(($T|first) or '?')", "(($T|last) or '?')",
            "($V|string)", "($W|join($T))", "($N|join)", "($S|join(',', attribute='label'))", "($T if $B else $T)", "(($T if $B) ~ '.')",
            "($T or $T)", "($T and $T)", "($T|default($T, true))", "($W|first|default('-'))", "($W[$I]|default('-'))", "($W|min|default('-'))",
            "($W|max(case_sensitive=$B)|default('-'))", "$O.label", "$O['label']", "($O|attr('label'))", "($O.size ~ '')", "(labels[$T]|default('-'))",
            "(labels.a|default('-'))", "($V|string|urlencode)", "(labels|urlencode)", "(($T ~ '<&')|escape|replace('', ''))",
            "('%s|%5s|%-4d|%03d|%x%%'|format($V, $I, $I, $I, $I))", "('%.2f %8.1f %e %+g'|format($F, $I, $F, $F))",
            "($W|list|tojson ~ '')", "($N|list|tojson(indent=$K) ~ '')", "(labels|tojson(true) ~ '')", "([$F, $F]|tojson ~ '')",
            "($S|selectattr('maker')|map(attribute='maker.name')|join)", "($S|map(attribute='maker.name', default='-')|join)",
        ]),
        'I' => (&["number", "0", "1", "7", "(-2)", "item.id", "pair[1]"], &[
            "($I + $I)", "($I - $I)", "($I * $I)", "($I // 3)", "($I // -2)", "($I % 4)", "($I % -3)", "(($I % 9) ** $K)", "(-$I)", "($I|abs)",
            "($T|length)", "($W|list|count)", "(labels|length)", "($N|sum)", "($S|sum(attribute='id', start=$I))", "($F|int % 1000)", "($B|int)",
            "($T|int(-1) % 1000)", "('ff'|int(0, 16))", "($I|round(-1))", "($N|max|default(0))", "($N|last|default(0))", "$O.id", "($I if $B else $I)",
            "($I // number if number else 0)", "($S|min(attribute='label')|default(item)).id",
        ]),
        'F' => (&["ratio", "0.5", "3.0", "(-1.25)"], &[
            "($F + $I)", "($I - $F)", "($F * $F)", "($I / 4)", "($F / 0.3)", "($F // 2)", "($F % 0.75)", "($I|float)", "($T|float(1.5))",
            "($F|round)", "($F|round($K))", "($F|round(1, 'floor'))", "($F|round(method='ceil'))", "($F|abs)", "(-$F)",
        ]),
        'B' => (&["flag", "true", "false", "(note is defined)", "(item.maker is undefined)"], &[
            "(not $V)", "($B and $B)", "($B or $B)", "($I == $I)", "($I < $F)", "($T != $T)", "($T >= $T)", "($I < $I <= $I)", "($T in $T)",
            "($T in $W)", "($I not in $N)", "($I in [1, $I])", "($T in labels)", "($W|list == $W|list)", "($O.size == 'Small')", "($I is odd)",
            "($I is even)", "($I is divisibleby(3))", "($T is startingwith($T))", "($T is endingwith('b'))", "($T is lower)", "($T is upper)",
            "($V is string)", "($V is number)", "($V is integer)", "($V is float)", "($V is boolean)", "($V is true)", "($I is not gt($I))", "($V|bool)",
        ]),
        'W' => (&["words", "item.parts", "['b', 'A', 'a']", "(labels|list)"], &[
            "($T|split)", "($T|split(' ', $K))", "($T|split(none, $K))", "($T|lines)", "($T|list)", "($W|sort)", "($W|sort(reverse=$B, case_sensitive=$B))",
            "($W|unique)", "($W|reverse|list)", "($W[$K:]|list)", "($W[::-1]|list)", "(($W + $W)|list)", "(($W * 2)|list)", "($W|chain($W)|list)", "($W|select)",
            "($W|reject('eq', $T))", "($W|map('upper'))", "($W|map('replace', 'a', $T))", "($S|map(attribute='label'))", "($N|map('string'))",
            "[$T, $T]", "$O.parts", "($W|batch(2)|map('join', '+'))", "($W|batch(3, '_')|map('join'))", "($W|slice(2)|map('join'))",
            "($W|slice(3, '_')|map('join'))", "(labels|dictsort(by='value', reverse=$B)|map('first'))", "(labels|items|map('last'))",
        ]),
        'N' => (&["numbers", "[3, 1, 2]", "(range(3)|list)"], &[
            "(range($K, 9, 2)|list)", "(range(5, $K, -1)|list)", "($N|sort)", "($N|unique)", "($N|select('odd'))", "($N|select('>', $I))",
            "($S|map(attribute='id'))", "($W|map('length'))", "[$I, $I]",
        ]),
        'O' => (&["item"], &["($S|first|default(item))", "($S|max(attribute='id') or item)"]),
        'S' => (&["items"], &[
            "($S|sort(attribute='label'))", "($S|sort(attribute='size, id', reverse=true))", "($S|selectattr('parts'))", "($S|rejectattr('id', 'lt', $I))",
            "($S|selectattr('size', 'equalto', 'Large'))", "($S|unique(attribute='size'))", "($S|reverse|list)", "[$O, $O]",
        ]),
        'V' => (&["$T", "$I", "$F", "$B"], &["$T", "$I", "$F", "$B"]),
        'K' => (&["0", "1", "2", "3"], &["0", "1", "2", "3"]),
        _ => (&["text ", "\n", "  \n  ", "{{ $V }}", " {{- $V -}} ", "{# note #}\n", "{% raw %}{{ x }}{% endraw %}\n"], &[
            "$$$$", "$$$$$$", "{{ $V }}$$", "{{ $V }}{{ $V }}", "{{ $V if $B }}",
            "  {% if $V %}\n$$ {% elif $B -%} $$ {%- else %}$$\n  {% endif %}\n", "{% if note %}{{ note|upper }}$${% endif %}",
            "{% with %}{% set $=T %}$${% endwith %}", "{% with $=I %}$${% endwith %}", "{% with $=W %}$${% endwith %}",
            "{% with $=T %}{% if $B %}{% set $^ = $T %}{% endif %}{{ $^ }}{% endwith %}",
            "{% with $=I %}{% for _ in $W %}{{ $^ }}{% set $^ = $^ + 1 %}{{ $^ }}{% endfor %}{{ $^ }}{% endwith %}",
            "{% with %}{% if $B %}{% set maybe = $T %}{% endif %}{{ maybe|default('unset') }}{% endwith %}",
            "{% with %}{% set block %}$${% endset %}{{ block|length }}{{ block }}{% endwith %}", "{% filter upper|trim %}$${% endfilter %}",
            "{% for $<WT %}\n{{ loop.index }}/{{ loop.length }}{{ loop.revindex0 }}{{ loop.first }}{{ loop.last }}$${% endfor %}",
            "{% for $<SO if $B %}{{ loop.index0 }}{{ loop.cycle('a', 'b') }}$${% endfor %}", "{% for _ in $W %}.{% else %}$${% endfor %}",
            "{% for $<NI %}{% if $B %}{% continue %}{% endif %}{{ loop.previtem|default('^') }}{{ loop.changed($^ > 2) }}{% if $B %}{% break %}{% endif %}$${% endfor %}",
            "{% for k, v in labels|items if v != $T %}{{ k }}={{ v }}$${% endfor %}", "{% for k in labels %}{{ k }}{% endfor %}",
            "{% for a, b in $W|zip($N) %}{{ a }}{{ b + 1 }}{% endfor %}", "{% with (a, b) = pair %}{{ a }}{{ b }}{% endwith %}",
            "{% for size, all in $S|groupby('size') %}{{ size }}{{ all|list|length }}{% endfor %}",
            "{% for g in $S|groupby('label') %}{{ g.grouper }}{{ g.list|map(attribute='id')|join }}{% endfor %}",
            "{% for t in $S if t.maker %}{{ t.maker.name }}{% endfor %}",
            "{% with %}{% macro m(a, b='-') %}{{ a }}{{ b }}$${% endmacro %}{{ m($T) }}{{ m($I, b=$T)|upper }}{% endwith %}",
        ]),
    }
}

pub struct Generator<'g> {
    pub rng: &'g mut Rng,
    pub variables: Vec<(char, String)>,
}

impl Generator<'_> {
    pub fn expand(&mut self, kind: char, depth: usize) -> String {
        let known = Vec::from_iter(self.variables.iter().filter(|variable| variable.0 == kind));
        if !known.is_empty() && self.rng.u8(..3) == 0 {
            return pick(self.rng, &known).1.clone();
        }
        let (leaves, branches) = rules(kind);
        let is_leaf = depth == 0 || self.rng.u8(..5) == 0;
        let mut rule = pick(self.rng, if is_leaf { leaves } else { branches }).chars();
        let (mut out, outer, depth) =
            (String::new(), self.variables.len(), depth.saturating_sub(1));
        while let Some(c) = rule.next() {
            match (c, if c == '$' { rule.next() } else { None }) {
                (_, None) => out.push(c),
                (_, Some('^')) => out += &self.variables[outer].1,
                (_, Some(form @ ('=' | '<'))) => {
                    let (name, source) = (format!("v{outer}"), rule.next().unwrap());
                    let (link, kind) =
                        if form == '=' { ("=", source) } else { ("in", rule.next().unwrap()) };
                    out += &format!("{name} {link} {}", self.expand(source, depth));
                    self.variables.push((kind, name));
                }
                (_, Some(inner)) => out += &self.expand(inner, depth + usize::from(inner == 'V')),
            }
        }
        self.variables.truncate(outer);
        out
    }
}
