//! Jinja bodies with exactly one mistake each.

use super::Refused;

pub const BLOCKS: &[Refused] = &[
    refused! { (syntax = "jinja") default "-"
        "a\n{{ name\nmore {{ count }}" => syntax_error, 2, "}}";
        "a\n{{ name }" => syntax_error, 2, "}}";
        "a\n{% if done\nb" => syntax_error, 2, "%}";
        "a\n{% if done %}\nb\n" => syntax_error, 2, "endif";
        "{% for t in tags %}\n{% if done %}\n{% endfor %}" => syntax_error, 2, "endif";
        "{% if done %}\n{% endfor %}" => syntax_error, 2, "endif";
        "a\n{% endif %}" => syntax_error, 2, "remove";
        "{# a #}\n{# b\nc" => syntax_error, 2, "#}";
        "a\n{% raw %}\nb" => syntax_error, 2, "endraw";
        "a\n{% fro t in tags %}" => syntax_error, 2, "`for`";
        "{% if done %}\n{% else if count %}{% endif %}" => syntax_error, 2, "elif";
        "a\n{{ if done }}" => syntax_error, 2, "{%";
        "a\n{{ done && count }}" => syntax_error, 2, "`and`";
        "a\n{{.Name}}" => syntax_error, 2, "leading dot";
        "a\n<<.Name>>" => syntax_error, 2, "Jinja";
        "a\n<<Name>>" => syntax_error, 2, "{{ Name }}";
        "a\n{{ name|uper }}" => syntax_error, 2, "`upper`";
        "a\n{{ count is od }}" => syntax_error, 2, "`odd`";
        "a\n{{ tags|map('uper')|join }}" => syntax_error, 2, "`upper`";
        "a\n{{ tags|sort(revers=true)|join }}" => syntax_error, 2, "`reverse`";
        "a\n{{ name|truncate(none) }}" => variable_type_mismatch, 2, "";
        "a\n{{ range(none)|join }}" => variable_type_mismatch, 2, "";
        "a\n{{ name|replace('a') }}" => syntax_error, 2, "old, new";
        "a\n{{ tasks|map(attribute=name)|join }}" => syntax_error, 2, "quotes";
        "a\n{% for k, v in env.itms() %}{% endfor %}" => syntax_error, 2, "`items`";
        "a\n{{ tags.append('x') }}" => syntax_error, 2, "namespace";
        "a\n{{ count.upper() }}" => variable_type_mismatch, 2, "";
        "a\n{{ page.upper() }}" => variable_type_mismatch, 2, "";
        "a\n{{ env.get('a') }}" => variable_type_mismatch, 2, "";
        "a\n{{ nick.unwrap() }}" => variable_type_mismatch, 2, "";
        "{% set ns = namespace(total=0) %}\n{{ ns.totl }}" => unauthorized_variable, 2, "`total`";
        "{% set ns = namespace(t=none) %}{% for t in tags %}{% set ns.t = t %}{% endfor %}\n{{ ns.t }}" => variable_type_mismatch, 2, "";
        "{% set ns = namespace(t=name) %}{% for t in tasks %}\n{{ ns.t }}{% set ns.t = t.owner %}{% endfor %}" => variable_type_mismatch, 2, "";
        "{% set ns = namespace(n=0) %}{% macro m() %}\n{% set ns.n = 1 %}{% endmacro %}{{ m() }}" => syntax_error, 2, "where the namespace was made";
        "a\n{% set user.name = 'x' %}" => syntax_error, 2, "namespace(";
        "a\n{{ super() }}" => syntax_error, 2, "`block`";
        "a\n{% call m() %}{% endcall %}" => syntax_error, 2, "`set` block";
        "a\n{% include name %}" => syntax_error, 2, "quotes";
        "{% set d = {'a': 1} %}\n{{ d[name] }}" => variable_type_mismatch, 2, "";
        "{% set d = {'label': 1} %}\n{{ d.lable }}" => unauthorized_variable, 2, "label";
        "a\n{{ {'a': page}|tojson }}" => variable_type_mismatch, 2, "";
        "{% macro m() %}\n{{ m() }}{% endmacro %}{{ m() }}" => syntax_error, 2, "flatten";
        "{% macro m(a) %}\n{{ a|uper }}{% endmacro %}" => syntax_error, 2, "`upper`";
        "{% set s %}\n{{ role('user') }}{% endset %}" => syntax_error, 2, "move it";
        "{% for t in tags %}{% filter upper %}\n{% break %}{% endfilter %}{% endfor %}" => syntax_error, 2, "cannot leave";

        "a\n{{ nmae }}" => unauthorized_variable, 2, "`name`";
        "{% for task in tasks %}\n{{ tsak.id }}{% endfor %}" => unauthorized_variable, 2, "`task`";
        "{% for t in tags %}\n{{ loop.indx }}{% endfor %}" => unauthorized_variable, 2, "`index`";
        "{% for t in tags %}{% set v = 1 %}{% endfor %}\n{{ v }}" => unauthorized_variable, 2, "fields are";
        "a\n{{ tasks|map(attribute='titel')|join }}" => unauthorized_variable, 2, "`title`";
        "a\n{{ tasks|selectattr('ownr')|length }}" => unauthorized_variable, 2, "`owner`";
        "a\n{{ tasks|sort(attribute='id, titel')|length }}" => unauthorized_variable, 2, "`title`";
        "a\n{{ tasks|groupby('staus')|length }}" => unauthorized_variable, 2, "`status`";
        "a\n{{ tasks|sum(attribute='idd') }}" => unauthorized_variable, 2, "`id`";
        "{{ tasks\n|first\n|attr('titel') or '' }}" => unauthorized_variable, 3, "`title`";

        "a\n{{ nick }}" => variable_type_mismatch, 2, "default";
        "a\n{{ nick if done }}" => variable_type_mismatch, 2, "default";
        "a\n{{ (done and page or '')|upper }}" => variable_type_mismatch, 2, "truncate";
        "{% macro m(v=page) %}\n{{ v|upper }}{% endmacro %}{{ m(extra) }}" => variable_type_mismatch, 2, "truncate";
        "a\n{{ tags[0] }}" => variable_type_mismatch, 2, "default";
        "a\n{{ 1 / count }}" => variable_type_mismatch, 2, "default(0.0)";
        "{% if done %}{% set v = 1 %}{% endif %}\n{{ v }}" => variable_type_mismatch, 2, "default";
        "{% set v = nick %}{% if v %}{% set v = user.team %}\n{{ v }}{% endif %}" => variable_type_mismatch, 2, "default";
        "{% set v = 1 %}\n{% set v = 'a' %}" => variable_type_mismatch, 2, "first type";
        "a\n{{ tags }}" => variable_type_mismatch, 2, "join";
        "a\n{{ tasks|join }}" => variable_type_mismatch, 2, "map(attribute";
        "a\n{{ name + 1 }}" => variable_type_mismatch, 2, "`~`";
        "a\n{% for c in name %}{% endfor %}" => variable_type_mismatch, 2, "split";
        "a\n{% for k, v in env %}{% endfor %}" => variable_type_mismatch, 2, "|items";
        "a\n{{ status in ['Done', 'Runing'] }}" => variable_type_mismatch, 2, "`Running`";
        "a\n{{ tasks|selectattr('status', 'eq', 'Dnoe')|length }}" => variable_type_mismatch, 2, "`Done`";
        "a\n{{ '%d'|format(name) }}" => variable_type_mismatch, 2, "|int";
        "a\n{{ page|upper }}" => variable_type_mismatch, 2, "truncate";
        "{% for x in ([1] if done else [0]) %}\n{{ 1 // x }}{% endfor %}" => variable_type_mismatch, 2, "is defined";
        "{% for a, b in [('a', 1), ('a', 0)] %}\n{{ 1 // b }}{% endfor %}" => variable_type_mismatch, 2, "default";
        "{% for t in (tags|select if done else tags) %}\n{{ t[0] }}{% endfor %}" => variable_type_mismatch, 2, "default";
        "a\n{{ name|split|first }}" => variable_type_mismatch, 2, "default";
        "a\n{{ nick|split(',')|first }}" => variable_type_mismatch, 2, "default";
        "a\n{% for x in tags or tasks %}{% endfor %}" => variable_type_mismatch, 2, "one type";
        "a\n{{ extra + 1 }}" => variable_type_mismatch, 2, "|int";
        "a\n{{ '%s' % name }}" => variable_type_mismatch, 2, "|format";
        "a\n{{ len(tags) }}" => syntax_error, 2, "|length";
        "a\n{{ tasks|first.title }}" => syntax_error, 2, ").field";
        "a\n{{ nick is null }}" => syntax_error, 2, "is none";
        "a\n{{ name == null }}" => unauthorized_variable, 2, "`none`";
        "a\n{{ done ? 1 : 2 }}" => syntax_error, 2, "else";
        "{% if extra %}\n{{ 6 // extra|length }}{% endif %}" => variable_type_mismatch, 2, "default";
        "a\n{{ role(name) }}" => variable_type_mismatch, 2, "`Role`";

        "a\n{{ (none.x or page)|tojson }}" => variable_type_mismatch, 2, "truncate";
        "a\n{{ role(none.x or name) }}" => variable_type_mismatch, 2, "`Role`";
        "a\n{{ role([][0] or name) }}" => variable_type_mismatch, 2, "`Role`";
        "{% set best = none %}\n{{ best.titel }}" => variable_type_mismatch, 2, "default";
        "{% set found = [] %}\n{{ found[0].title }}" => variable_type_mismatch, 2, "default";
        "{% for t in tasks %}\n{{ (t if done).title }}{% endfor %}" => variable_type_mismatch, 2, "default";
        "a\n{{ (tags if done)|length }}" => variable_type_mismatch, 2, "default";
        "{% macro m(o=none) %}\n{{ o.label if o else tasks }}{% endmacro %}{{ m() }}" => variable_type_mismatch, 2, "tojson";
        "{% if (name and 1) != 0 %}\n{{ name[0] }}{% endif %}" => variable_type_mismatch, 2, "default";
        "{% if 0 in [count, 0]|list %}\n{{ ([count, 0]|list)[count] }}{% endif %}" => variable_type_mismatch, 2, "default";
        "{% if 'a' in extra %}\n{{ extra.a }}{% endif %}" => variable_type_mismatch, 2, "default";
        "{% if 'a' in env %}\n{{ env.A }}{% endif %}" => variable_type_mismatch, 2, "default";
        "{% for k in env|map('upper') %}\n{{ env[k] }}{% endfor %}" => variable_type_mismatch, 2, "default";
        "{% if status != 'Done' %}\n{{ unreachable(status) }}{% endif %}" => variable_type_mismatch, 2, "`Running`";
        "a\n${#files[@]}" => syntax_error, 2, "raw";
    },
    refused! { (syntax = "jinja") name (required) default "{{ name }}"
        "a\n{{ name|length }}" => missing_variable, 2, "{{ name }}";
        "a\n{% set s %}{{ name }}{% endset %}" => missing_variable, 2, "{{ name }}";
        "a\n{% macro m() %}{{ name }}{% endmacro %}" => missing_variable, 2, "{{ name }}";
    },
];
