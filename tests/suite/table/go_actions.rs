//! Actions, variables, guards and text. Where the language follows Go, so does the expected text.

accepted! { (syntax = "angle")
    text_only: "just text\n" => "just text\n", "just text\n";
    scalars: "<<.Name>> <<.Count>> <<.Ratio>> <<.Done>> <<.Status>>" => "Ada 3 2.5 true Done", " 0 0 false Running";
    values_are_not_escaped: "<<.Note>>" => " a<b> & \"é\"\n", "";
    any_spelling_of_a_name: "<<.name>><<.NAME>><<if .MAX_TURNS>>!<<end>><<range .Tasks>><<.ID>><<end>>" => "AdaAda12", "";
    comments: "a<</* <<.Nope>>\n */>>b <<- /* c */ ->> d" => "abd", "abd";
    trim_markers: "a \n\t<<- .Note ->> \n b <<-3>>" => "a a<b> & \"é\"\nb <<-3>>", "ab <<-3>>";
    tag_over_lines: "<<if and\n  .Done\n  .Name\n>>y<<end>>" => "y", "";
    if_else_chain: "<<if eq .Count 1>>one<<else if eq .Count 3>>three<<else>>other<<end>>" => "three", "other";
    truth: "<<if .Name>>s<<end>><<if .Count>>i<<end>><<if .Ratio>>f<<end>><<if .Tags>>l<<end>><<if .Env>>m<<end>><<if .User>>u<<end>><<if .Extra>>j<<end>><<if .Page>>p<<end>>" => "siflmujp", "";
    with_moves_the_dot: "<<with .User>><<.Name>>/<<$.Name>><<else>>[<<.Count>>]<<end>>" => "Eve/Ada", "[0]";
    else_with: "<<with .Tags>><<len .>><<else with .Status>><<.>><<end>>" => "3", "Running";
    range_else: "<<range .Tags>><<.>>,<<else>>none<<.Count>><<end>>" => "x,y,z,", "none0";
    range_one_variable: "<<range $t := .Tasks>><<$t.Title>><<.ID>><<end>>" => "Parse1Test2", "";
    range_two_variables: "<<range $i, $t := .Tags>><<if $i>>, <<end>><<$i>>=<<$t>><<end>>" => "0=x, 1=y, 2=z", "";
    range_map_in_key_order: "<<range $k, $v := .Env>><<$k>><<$v>><<.>> <<end>>" => "C33 a11 b22 ", "";
    range_integer: "<<range .Count>><<.>><<else>>-<<end>><<range $i := 2>><<$i>><<end>><<range -1>>!<<end>>" => "01201", "-01";
    range_assigns: "<<$i := 9>><<$t := \"-\">><<range $i, $t = .Tags>><<end>><<if .Tags>><<$i>><<$t>><<end>>" => "2z", "";
    break_and_continue: "<<range 9>><<if eq . 1>><<continue>><<end>><<if gt . $.Count>><<break>><<end>><<.>><<end>>" => "023", "0";
    break_leaves_the_inner_loop: "<<range .Tasks>><<.ID>><<range $.Tags>><<with .>><<.>><<break>><<end>><<end>><<end>>" => "1x2x", "";
    define_and_template: "<<define \"t\">>[<<.Title>><<$.ID>>]<<end>><<range .Tasks>><<template \"t\" .>><<end>>." => "[Parse1][Test2].", ".";
    template_before_its_define: "<<template \"a\">><<define \"a\">>a<<template \"b\" 1>><<template \"b\" \"s\">><<end>><<define \"b\">><<.>><<end>>" => "a1s", "a1s";
    block: "<<block \"b\" .Name>>(<<.>>)<<end>><<template \"b\" .Count>>" => "(Ada)(3)", "()(0)";
    pipes_and_parentheses: "<<.Name | printf \"%s%s\" \">\" | len>> <<(len (print .Name .Name))>>" => "4 6", "1 0";
    variable_shadows: "<<$x := 1>><<if .Done>><<$x := \"in\">><<$x>><<end>><<$x>>" => "in1", "1";
    variable_outlives_a_loop: "<<$s := \"\">><<range .Tags>><<$s = print . $s>><<end>>[<<$s>>]" => "[zyx]", "[]";
    variable_is_a_copy: "<<$a := .Count>><<$b := $a>><<$a = 7>><<$a>><<$b>>" => "73", "70";
    variable_in_a_condition: "<<if $n := len .Tags>><<$n>><<else>>no <<$n>><<end>>" => "3", "no 0";
    item_outlives_an_assignment: "<<range $t := .Tags>><<$t = \"-\">><<.>><<$t>><<end>>" => "x-y-z-", "";
    dot_outlives_an_assignment: "<<$x := .Name>><<with $x>><<$x = \"new\">><<.>><<end>><<$x>>" => "Adanew", "";

    guard_if: "<<if .Nick>><<.Nick>><<end>>" => "ace", "";
    guard_nested_field: "<<if .User.Team>><<.User.Name>> <<.User.Team>><<end>>" => "Eve red", "";
    guard_and: "<<if and .Nick (eq .Nick \"ace\")>><<.Nick>><<end>>" => "ace", "";
    guard_else_of_not: "<<if not .Nick>>-<<else>><<.Nick>><<end>>" => "ace", "-";
    guard_else_of_or: "<<if or (not .Nick) (not .User)>>-<<else>><<.Nick>><<.User.Name>><<end>>" => "aceEve", "-";
    guard_nil_keeps_zero: "<<if ne .MaxTurns nil>><<.MaxTurns>><<end>>|<<if eq .MaxTurns nil>>-<<else>><<add .MaxTurns 1>><<end>>" => "0|1", "|-";
    guard_some_zero_is_false: "<<if .MaxTurns>>y<<else>>n<<end>>" => "n", "n";
    guard_through_the_root: "<<if .Nick>><<range .Tags>><<$.Nick>><<end>><<end>>" => "aceaceace", "";
    guard_on_a_variable: "<<range $t := .Tasks>><<if $t.Owner>><<$t.Owner>><<end>><<end>>" => "Bo", "";
    guard_on_a_list_proves_its_ends: "<<if .Tags>><<first .Tags>><<last .Tags>><<index .Tags 0>><<end>>" => "xzx", "";
    guard_in_code_that_cannot_run: "<<range .Tasks>><<if false>><<if not .Owner>><<if .ID>><<break>><<else>><<continue>><<end>><<end>><<.Owner>><<end>>-<<end>>" => "--", "";
    guard_on_a_key: "<<if .Env.a>><<.Env.a>><<end>><<with index .Env \"b\">><<.>><<end>><<with .Env.c>>!<<end>>" => "12", "";
    absence_passes_through: "<<or (upper (trim .User.Team)) \"none\">>" => "RED", "none";
    json_fields: "<<.Extra.s | default \"-\">> <<with .Extra.n>><<.>><<end>> <<or .Extra.S.deep \"-\">>" => "hi 7 -", "-  -";
    json_loops: "<<range .Extra.l>><<json .>>;<<end>><<range .Extra.n>>!<<end>>" => "1;\"two\";null;", "";
    untrusted_is_measured: "<<len .Page>>" => "3", "0";

    any_value_can_be_piped: "<<true | not>> <<'a' | print>> <<+1 | print>> <<add -.5 1>><<println | trim>>" => "false 97 1 0.5", "false 97 1 0.5";
    an_assignment_may_hold_an_opener: "<<$s := \"a\">><<$s = print $s \"<<\">><<$s>> 1<<$n == 2" => "a<< 1<<$n == 2", "a<< 1<<$n == 2";
    a_piped_heredoc_is_text: "cat <<'EOF' | trim >> log" => "cat <<'EOF' | trim >> log", "cat <<'EOF' | trim >> log";
    heredoc_is_text: "cat <<\"EOF\" >> log\ncat <<EOF\ncat <<-END >> $out" => "cat <<\"EOF\" >> log\ncat <<EOF\ncat <<-END >> $out", "cat <<\"EOF\" >> log\ncat <<EOF\ncat <<-END >> $out";
    shifts_are_text: "a << 2 >> b; cout << len(x) << endl" => "a << 2 >> b; cout << len(x) << endl", "a << 2 >> b; cout << len(x) << endl";
    markers_are_text: "<<SYS>><</SYS>>\n<<<<<<< HEAD\n>>>>>>> b <<" => "<<SYS>><</SYS>>\n<<<<<<< HEAD\n>>>>>>> b <<", "<<SYS>><</SYS>>\n<<<<<<< HEAD\n>>>>>>> b <<";
    tag_in_angle_brackets: "<<<.Name>>> 1 << <<.Count>>" => "<Ada> 1 << 3", "<> 1 << 0";
    foreign_tag_that_names_no_field: "{{.Other}} {{ other }}" => "{{.Other}} {{ other }}", "{{.Other}} {{ other }}";
    look_alike_of_a_used_field: "<<Name>> {{ name }} <<.Name>>" => "<<Name>> {{ name }} Ada", "<<Name>> {{ name }} ";
    raw: "<<raw>><<.Nope>>{{.Name}}<<end>><<endraw>><<.Count>>" => "<<.Nope>>{{.Name}}<<end>>3", "<<.Nope>>{{.Name}}<<end>>0";
    printed_tags_are_not_parsed: "<<print \"<<.Name>>{{.Name}}\">>" => "<<.Name>>{{.Name}}", "<<.Name>>{{.Name}}";
}

accepted! { (syntax = "go")
    go_blocks: "{{range $i, $t := .Tasks -}}\n {{$i}}:{{$t.Title}} {{/* c */}}{{else}}none{{end}}" => "0:Parse 1:Test ", "none";
    go_strings: r#"{{"a\t\x41\u00e9\101}}"}}{{`\n`}}"# => "a\tAéA}}\\n", "a\tAéA}}\\n";
    go_integers: "{{-3}} {{+4}} {{0x1F}} {{0o17}} {{017}} {{0b11}} {{1_000}} {{'a'}} {{'\\n'}}" => "-3 4 31 15 15 3 1000 97 10", "-3 4 31 15 15 3 1000 97 10";
    go_byte_characters: r"{{'\xe9'}} {{'\377'}} {{'\u00e9'}} {{'é'}}" => "233 255 233 233", "233 255 233 233";
    go_raw_strings_drop_carriage_returns: "{{`a\rb`}}{{\"\r\"}}" => "ab\r", "ab\r";
    go_float_ties_go_to_even: "{{1433657253444444.25}} {{-1.00000762939453125}}" => "1.4336572534444442e+15 -1.0000076293945312", "1.4336572534444442e+15 -1.0000076293945312";
    go_floats: "{{1e3}} {{.5}} {{2.0}} {{1e21}} {{1e-5}} {{123456789.0}} {{true}}" => "1000 0.5 2 1e+21 1e-05 1.23456789e+08 true", "1000 0.5 2 1e+21 1e-05 1.23456789e+08 true";
    go_field_of_parentheses: "{{if .Tasks}}{{(index .Tasks 0).Title}}{{end}}" => "Parse", "";
    go_raw: "{{raw}}{{.Name}} {{{{endraw}} }} <<SYS>>" => "{{.Name}} {{ }} <<SYS>>", "{{.Name}} {{ }} <<SYS>>";
}

accepted! { (syntax = "angle", trim_blocks)
    trim_blocks_drops_tag_lines: "a\n  <<range .Tags>>\n  - <<.>>\n  <<else>>\nnone\n\t<<end>>\nb\n" => "a\n  - x\n  - y\n  - z\nb\n", "a\nnone\nb\n";
    trim_blocks_keeps_value_lines: "  <<.Name>>\n<</* c */>>\n<<$x := 1>>\n<<$x>>\n" => "  Ada\n1\n", "  \n1\n";
    trim_blocks_in_mid_line: "a <<if .Done>>\nb<<end>>\n\nc" => "a b\nc", "a \nc";
}

accepted! { (syntax = "angle", trim)
    trim_takes_both_ends: "\n <<.Note>> \n" => "a<b> & \"é\"", "";
    trim_keeps_the_middle: " a \n\n <<.Name>>\n" => "a \n\n Ada", "a";
}
