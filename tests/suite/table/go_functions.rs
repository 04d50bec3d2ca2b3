//! Every function. Where the language follows Go, the text is what Go prints.

accepted! { (syntax = "go")
    and_or_give_an_operand: r#"{{and .Name "y"}}|{{or .Name "" "z"}}|{{or .Count 9}}|{{not .Name}}"# => "y|Ada|3|false", "|z|9|true";
    eq_ne: r#"{{eq .Name "x" "Ada"}} {{ne .Count 3}} {{eq .Done true}} {{eq .Status "Done"}}"# => "true false true true", "false true false false";
    order: r#"{{lt .Count 3}} {{le .Count 3}} {{gt .Ratio 1.0}} {{ge .Name "Ab"}} {{lt "Z" "a"}}"# => "false true true true true", "true true false false true";
    integers_meet_floats: "{{gt .Count .Ratio}} {{eq .Count 3.0}} {{add .Count .Ratio}}" => "true true 5.5", "false false 0";
    len_counts_bytes: r#"{{len "é"}} {{len .Tags}} {{len .Env}}"# => "2 3 3", "2 0 0";
    index_is_optional: r#"{{or (index .Tags 1) "-"}}{{or (index .Tags .Count) "-"}}{{or (index .Extra "l" 1) "-"}}"# => "y-two", "---";
    slice_in_range: r#"{{slice "hello" 1 3}} {{slice "hello" 3}} {{slice .Name}}"# => "el lo Ada", "el lo ";
    slice_clamps: "{{slice .Name 1 99}}|{{range slice .Tags 1 9}}{{.}}{{end}}|{{slice .Name .Count 1}}" => "da|yz|", "||";
    slice_cuts_between_characters: r#"{{slice "aéb" 0 2}}{{slice "aéb" 2}}"# => "aéb", "aéb";
    print_spaces: r#"{{print 1 2 "a" 3 .Done .Name .Ratio}}{{print}}"# => "1 2a3 trueAda2.5", "1 2a3 false0";
    println_spaces: r#"{{println "a" .Count "b"}}{{println}}"# => "a 3 b\n\n", "a 0 b\n\n";
    html: r#"{{html .Note}}{{html "'" 1 2}}"# => " a&lt;b&gt; &amp; &#34;é&#34;\n&#39;1 2", "&#39;1 2";
    js: r#"{{js .Note}}{{js "'\\=\u2028"}}"# => r#" a\u003Cb\u003E \u0026 \"é\"\u000A\'\\\u003D\u2028"#, r"\'\\\u003D\u2028";
    urlquery: r#"{{urlquery .Note "~/"}}"# => "+a%3Cb%3E+%26+%22%C3%A9%22%0A~%2F", "~%2F";
    xml: r#"{{xml .Note}}{{xml "'"}}"# => " a&lt;b&gt; &amp; &quot;é&quot;\n&apos;", "&apos;";

    printf_text: r#"{{printf "%s|%5s|%-5s|%.2s|%3s|%05s" .Name .Name .Name "éèe" "é" "a"}}"# => "Ada|  Ada|Ada  |éè|  é|0000a", "|     |     |éè|  é|0000a";
    printf_quotes: r#"{{printf "%q %+q %#q %q" .Note "é" "a" 65}}"# => r#"" a<b> & \"é\"\n" "\u00e9" `a` 'A'"#, r#""" "\u00e9" `a` 'A'"#;
    printf_decimal: r#"{{printf "%d|%+d|% d|%04d|%-3d|%.3d|%06.3d|%.0d" .Count .Count .Count -7 1 5 5 0}}"# => "3|+3| 3|-007|1  |005|   005|", "0|+0| 0|-007|1  |005|   005|";
    printf_bases: r#"{{printf "%b %o %#o %O %x %#X %x %#06x" 5 8 8 8 255 255 -255 10}}"# => "101 10 010 0o10 ff 0XFF -ff 0x00000a", "101 10 010 0o10 ff 0XFF -ff 0x00000a";
    printf_hex_text: r#"{{printf "%x|% X|%#x" .Name .Name .Name}}"# => "416461|41 64 61|0x416461", "||";
    printf_characters: r#"{{printf "%c %U %#U %c" 233 233 233 -1}}"# => "é U+00E9 U+00E9 'é' \u{fffd}", "é U+00E9 U+00E9 'é' \u{fffd}";
    printf_fixed: r#"{{printf "%f|%.0f|%+.2F|%07.2f|%-5.1f|" .Ratio .Ratio .Ratio -1.005 0.25}}"# => "2.500000|2|+2.50|-001.00|0.2  |", "0.000000|0|+0.00|-001.00|0.2  |";
    printf_exponents: r#"{{printf "%e %.1E %g %G %.3g %.3g" .Ratio 1234.5 .Ratio 1e-7 1234.5 100.0}}"# => "2.500000e+00 1.2E+03 2.5 1E-07 1.23e+03 100", "0.000000e+00 1.2E+03 0 1E-07 1.23e+03 100";
    printf_ties_go_to_even: r#"{{printf "%v %g" 1433657253444444.25 1.00000762939453125}}"# => "1.4336572534444442e+15 1.0000076293945312", "1.4336572534444442e+15 1.0000076293945312";
    printf_any: r#"{{printf "%v %v %+v %5v %t %s 100%%" .Name .Ratio .Count .Done .Done .Status}}"# => "Ada 2.5 3  true true Done 100%", " 0 0 false false Running 100%";
    printf_stars_and_positions: r#"{{printf "%*d|%*d|%.*f" .Count 1 -2 1 1 .Ratio}} {{printf "%[2]s%[1]s%s" "a" "b"}}"# => "  1|1 |2.5 bab", "1|1 |0.0 bab";

    arithmetic: "{{add .Count 1 2}} {{sub .Count 5}} {{mul .Count 2 2}} {{div -7 2}} {{mod -7 2}} {{div .Ratio 2}}" => "6 -2 12 -3 -1 1.25", "3 -5 0 -3 -1 0";
    division_by_a_variable: "{{div 7 .Count | default -1}} {{mod 7 .Count | default -1}}" => "2 1", "-1 -1";
    cases: r#"{{upper .Name}} {{lower .Name}} {{title "élan of-it"}} {{lower .Status}}"# => "ADA ada Élan Of-It done", "  Élan Of-It running";
    trims: "[{{trim .Note}}][{{.Note | trimSpace}}]" => "[a<b> & \"é\"][a<b> & \"é\"]", "[][]";
    default_replaces_empty_values: r#"{{.Nick | default "-"}} {{.Name | default "-"}} {{default 5 .MaxTurns}}"# => "ace Ada 5", "- - 5";
    empty: "{{empty .Name}} {{empty .Tags}} {{empty .Nick}}" => "false false false", "true true true";
    searches: r#"{{contains "d" .Name}} {{.Name | hasPrefix "A"}} {{hasSuffix "A" .Name}} {{contains "" .Name}}"# => "true true false true", "false false false true";
    join_and_split: r#"{{join ", " .Tags}}|{{"a,,b" | split "," | join "+"}}|{{split "" .Name | join "."}}"# => "x, y, z|a++b|A.d.a", "|a++b|";
    replace: r#"{{.Name | replace "a" "aa"}} {{replace "aa" "b" "aaa"}}"# => "Adaa ba", " ba";
    truncate_counts_characters: r#"{{truncate 2 .Name}}|{{truncate 2 "éèe"}}|{{truncate .Count "ab"}}"# => "Ad|éè|ab", "|éè|";
    indent: r#"{{indent .Count "a\nb"}}"# => "   a\n   b", "a\nb";
    first_and_last: r#"{{first .Tags | default "-"}}{{or (last .Tasks).Title "-"}}"# => "xTest", "--";
    json_keeps_text_readable: "{{json .Note}} {{json .Env}} {{json .Nick | default `null`}}" => r#"" a<b> & \"é\"\n" {"C":3,"a":1,"b":2} "ace""#, r#""" {} null"#;
    json_of_a_struct: "{{or (json .User) `null`}} {{json .Extra}}" => r#"{"name":"Eve","team":"red"} {"l":[1,"two",null],"n":7,"s":"hi"}"#, "null null";
    pretty_json: "{{prettyJson .Tags}}" => "[\n  \"x\",\n  \"y\",\n  \"z\"\n]", "[]";
    fence: r#"{{fence "rust" .Name}}"# => "```rust\nAda\n```", "```rust\n```";
    fence_outgrows_its_content: r#"{{fence "a\n````\n"}}"# => "`````\na\n````\n`````", "`````\na\n````\n`````";
}
