//! Jinja through both back ends. The `properties` package compares its output with minijinja's;
//! these rows cover each kind of generated code, and where we differ on purpose.

accepted! { (syntax = "jinja")
    scalars: "{{ name }} {{ count }} {{ ratio }} {{ done }} {{ status }}\n" => "Ada 3 2.5 True Done\n", " 0 0.0 False Running\n";
    names_ignore_case: "{{ NAME }}{{ maxTurns is defined }}" => "AdaTrue", "False";
    branches: "{% if count > 5 %}a{% elif tags %}b{% else %}c{% endif %}" => "b", "c";
    inline_if: "{{ 'y' if done else 'n' }}{{ count if done }}{{ '<' ~ (name if done) }}" => "y3<Ada", "n<";
    loop_variables: "{% for t in tags %}{{ loop.index }}{{ t }}{{ loop.nextitem or '.' }}{{ loop.cycle('+', '-') }}{% else %}none{% endfor %}" => "1xy+2yz-3z.+", "none";
    outer_loop: "{% for t in tasks %}{% set outer = loop %}{% for _ in range(2) %}{{ outer.index }}{{ loop.index }} {% endfor %}{% endfor %}." => "11 12 21 22 .", ".";
    loop_changed: "{% for t in tags %}{{ loop.changed(t == 'x') }} {% endfor %}." => "True True False .", ".";
    loop_controls: "{% for t in tags %}{% if t == 'x' %}{% continue %}{% endif %}{{ t }}{% break %}{% endfor %}." => "y.", ".";
    a_loop_filter_is_a_guard: "{% for t in tasks if t.owner %}{{ t.owner }}/{{ loop.length }}{% endfor %}." => "Bo/1.", ".";
    selectattr_is_a_guard: "{{ tasks|selectattr('owner')|sort(attribute='id')|map(attribute='owner')|join }}." => "Bo.", ".";
    continue_is_a_guard: "{% for t in tasks %}{% if t.owner is none %}{% continue %}{% endif %}{{ t.owner }}{% endfor %}." => "Bo.", ".";
    unpacking: "{% for k, v in env|items if v > 1 %}{{ k }}={{ v }} {% endfor %}{% set a, b = 1, 'x' %}{{ b * a }}" => "C=3 b=2 x", "x";
    lists_of_pairs: "{% for k, v in [('a', name), ('b', nick), ('c', count)] if v %}{{ k }}{{ v }}{% endfor %}{% for k, v in [['d', 1], ['e', 2]] %}{{ k }}{{ 4 // v }}{% endfor %}" => "aAdabacec3d4e2", "d4e2";
    a_list_literal_unpacks: "{% set a, b = [name, 1] %}{{ a }}{{ b + 1 }}" => "Ada2", "2";
    lists_of_unlike_literals: "{% set l = ['a'] %}{% if done %}{% set l = l + ['b'] %}{% endif %}{{ l|join }}{{ ([1] + [2.5, 'c'])|join }}" => "ab12.5c", "a12.5c";
    tuples_of_unlike_literals: "{% set p = ('a', 1) %}{% if done %}{% set p = ('b', 0) %}{% endif %}{% for k, v in [p] + [('c', 2)] %}{{ k }}{{ v }}{% endfor %}" => "b0c2", "a1c2";
    item_guards_survive_reordering: "{% for t in (tasks|selectattr('owner')|reverse)[:3] %}{{ t.owner }}{% endfor %}." => "Bo.", ".";
    split_has_a_first_piece: "{{ name|split('d')|first }}{{ status[0]|default('') }}" => "AD", "R";
    numbers_may_have_spaces_around: "{{ ' 3 '|int }} {{ '2.5 '|float }}" => "3 2.5", "3 2.5";
    set_replaces_absence: "{% if not nick %}{% set nick = 'anon' %}{% endif %}{{ nick }}" => "ace", "anon";
    set_in_one_branch_is_optional: "{% if done %}{% set v = 1 %}{% endif %}{{ v|default('unset') }}" => "1", "unset";
    set_does_not_leave_a_loop: "{% set v = 0 %}{% for t in tags %}{% set v = v + 1 %}{% endfor %}{{ v }}" => "0", "0";
    a_list_can_start_empty: "{% set all = [] %}{% if done %}{% set all = all + tags %}{% endif %}{{ all|join }}." => "xyz.", ".";
    blocks: "{% set s | trim %} {{ name }} {% endset %}{% filter upper %}<{{ s }}>{% endfilter %}" => "<ADA>", "<>";
    macros: "{% macro m(a, b='-') %}{{ a }}{{ b }}{% endmacro %}{{ m(count) }}{{ m(1, nick)|upper }}{{ m(b=2, a='k') }}" => "3-1ACEk2", "0-1-k2";
    a_macro_does_not_see_its_caller: "{% macro m() %}{{ name }}{% endmacro %}{% for name in tags %}{{ m() }}{% endfor %}." => "AdaAdaAda.", ".";
    none_takes_a_default_and_zero_does_not: "{{ max_turns|default(9) }} {{ max_turns|default(9, true) }} {{ nick == none }}" => "0 9 False", "9 9 True";
    a_default_on_a_present_value_changes_nothing: "{{ count|default('n/a') + 1 }}" => "4", "1";
    and_then_or: "{{ user and user.name or '-' }}" => "Eve", "-";
    absence_passes_through: "{{ user.team|upper or '-' }}{{ extra.l|join('+')|default('-') }}" => "RED1+two+null", "--";
    joining_null_gives_text: "{{ (extra|join|length > 0)|int + extra|join|int }}" => "1", "0";
    an_empty_sum_is_its_start: "{% set all = 0 %}{% set all = [ratio]|select|sum %}{{ all }}" => "2.5", "0";
    a_list_guard_proves_its_ends: "{% if tags|length > 0 %}{{ tags[0] }}{{ tags|last }}{{ tags|sort|first }}{{ tags|max }}{% endif %}." => "xzxz.", ".";
    division: "{{ 7 // 2 }} {{ -7 % 3 }} {{ count / 2 }} {{ 6 // count if count else 'zero' }}" => "3 2 1.5 2", "3 2 0.0 zero";
    a_list_guard_lets_its_length_divide: "{% if tags %}{{ 6 // tags|length }}{% endif %}." => "2.", ".";
    overflow_saturates: "{{ 2 ** 63 }} {{ 2 ** 200 }}" => "9223372036854775808 170141183460469231731687303715884105727", "9223372036854775808 170141183460469231731687303715884105727";
    chained_comparison: "{{ 1 < count <= 3 }} {{ status in ['Done'] }} {{ 'a' in env }}" => "True True True", "False False False";
    groups: "{% for g in tasks|groupby('status') %}{{ g.grouper }}:{{ g.list[0].title }} {% endfor %}." => "Done:Parse Running:Test .", ".";
    json_prints_as_json: "{{ extra }} {{ extra.s|default('') is string }} {{ note|tojson }}" => r#"{"l":[1,"two",null],"n":7,"s":"hi"} True " a<b> & \"é\"\n""#, r#"null True """#;
    text_that_is_no_number_gives_the_default: "{{ name|int }} {{ name|float(1.5) }} {{ '12'|int + 1 }}" => "0 1.5 13", "0 1.5 13";
    a_negative_power_is_cut_where_an_integer_is_needed: "{% set n = 2 ** (count - 4) %}{{ n }} {{ n is integer }} {{ '%d'|format(n) }} {{ tags[:n]|length }} {{ range(1, n)|length }} {{ name|int(n) }} {{ tags[n]|default('-') }}" => "0.5 False 0 0 0 0 x", "0.0625 False 0 0 0 0 -";
    a_default_that_is_no_variant_makes_an_enum_text: "{{ tasks[0].status|default('none') == 'none' }} {{ tasks[0].status|default('none') == 'Dnoe' }}" => "False False", "True False";
    a_wide_default_is_kept: "{{ name|int(2 ** 63) }}" => "9223372036854775808", "9223372036854775808";
    our_own_filters: "{{ name|truncate(2) }}{{ '<'|xml }}\n{{ '```'|fence('md') }}" => "Ad&lt;\n````md\n```\n````", "&lt;\n````md\n```\n````";
    a_none_argument_does_not_hide_the_other_type: "{% macro row(t, parent=none) %}{{ (parent.task if parent else t).title }}{% endmacro %}{% for t in tasks %}{{ row(t) }}{% endfor %}." => "ParseTest.", ".";
    code_behind_a_none_guard_passes: "{% macro m(o=none) %}{% if o %}{{ o.tags[0] + 1 }}{{ 6 // o.n }}{% for a, b in o.pairs %}{{ role(a) }}{% endfor %}{% endif %}{{ o.label or '-' }}{% endmacro %}{{ m() }}" => "-", "-";
    an_uncalled_macro_leaves_a_capture_alone: "{% set s %}{% macro m(a) %}{{ a }}{{ page }}{% endmacro %}x{% endset %}{{ s|upper }}" => "X", "X";
    an_empty_list_sums_to_its_start: "{{ '%d'|format([]|sum + 1) }}" => "1", "1";
    a_key_is_a_guard: "{% if 'a' in env %}{{ env.a }}{{ env['a'] }}{% endif %}{% for k in env|sort(reverse=true) %}{{ env[k] }}{% endfor %}{{ env[name] if name in env }}." => "11321.", ".";
    a_unit_enum_narrows: "{% if status == 'Done' %}d{% elif status == 'Running' %}r{% else %}{{ unreachable(status) }}{% endif %}" => "d", "r";
    python_methods_of_text: "{{ note.strip().upper() }}|{{ note.lstrip(' a').rstrip() }}|{{ name.startswith(('x', 'A')) }}|{{ name.endswith('x') }}|{{ '+'.join(name.split('d')) }}" => "A<B> & \"É\"|<b> & \"é\"|True|False|A+a", "||False|False|";
    python_methods_of_maps: "{% for k, v in env.items() %}{{ k }}{{ v }}{% endfor %} {{ env.keys()|join }} {{ env.values()|sum }} {{ env.get('a', 9) }}" => "C3a1b2 Cab 6 1", "  0 9";
    rust_methods: "{{ tags.len() }} {{ tags.is_empty() }} {{ tags.contains('y') }} {{ nick.unwrap_or('-') }}{% if nick.is_some() %}{{ nick.unwrap() }}{% endif %}{% if not tags.is_empty() %}{{ tags.first() }}{% endif %}" => "3 False True aceacex", "0 True False -";
    join_takes_its_list_on_either_side: "{{ tags.join(name) }} {{ name.join(tags) }}." => "xAdayAdaz xAdayAdaz.", " .";
    a_namespace_outlives_a_loop: "{% set ns = namespace(n=0, all=[], last=none) %}{% for t in tasks %}{% set ns.n = ns.n + t.id %}{% set ns.all = ns.all + [t.title] %}{% set ns.last = t %}{% endfor %}{{ ns.n }}{{ ns.all|join }}{{ ns.last.title or '-' }}" => "3ParseTestTest", "0-";
    a_namespace_keeps_what_was_set_before_a_break: "{% set ns = namespace(found=false) %}{% for t in tags %}{% if t == 'y' %}{% set ns.found = true %}{% break %}{% endif %}{% endfor %}{{ ns.found }}" => "True", "False";
    dicts: "{% set d = {'b': name, 'a': count} %}{{ d.b }}{{ d['a'] + 1 }} {{ d|tojson }} {{ {'Done': 'ok'}.get(status, '?') }}{% for k, v in dict(x=1, y=2).items() %}{{ k }}{{ v }}{% endfor %}" => r#"Ada4 {"a": 3, "b": "Ada"} okx1y2"#, r#"1 {"a": 0, "b": ""} ?x1y2"#;
    variables_in_any_script: "{% set größe = count %}{% set ชื่อ = name %}{{ größe }}{{ ชื่อ }}" => "3Ada", "0";
    raw_holds_foreign_tags: "{% raw %}<<.Name>> {{ name }}{% endraw %} cat <<EOF" => "<<.Name>> {{ name }} cat <<EOF", "<<.Name>> {{ name }} cat <<EOF";
    structure: "{% macro say(t) %}{{ role('user' if done else 'system') }} {{ t }} {% endmacro %}{{ say(name) }}{{ say(count) }}{{ section('|') }}x" => "Ada\n\n3|x", "0|x";
}

accepted! { (syntax = "jinja", trim_blocks)
    trim_blocks: "a\n  {% for t in tags %}\n{{ t }}\n  {% endfor %}\nb" => "a\nx\ny\nz\nb", "a\nb";
}
