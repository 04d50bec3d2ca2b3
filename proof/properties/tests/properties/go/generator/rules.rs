//! The grammar of expressions.
//!
//! In a rule, `#` and a letter is an operand of one of the types in [`operand_types`], `#_` one of
//! the rule's own type, and `#=` repeats the first operand. A `!` instead of the `#` says that
//! another type there is an error, and a `?` that it is an error of the whole call. The rules stay
//! clear of the documented differences: they index and slice only within range, and give no NaN to
//! `gt` or `ge`.

use super::types::Ty::{self, *};
use super::types::{COLLECTIONS, OPTIONALS, SCALARS, STRUCTS};

pub fn operand_types(letter: char) -> &'static [Ty] {
    match letter {
        'T' => &[Text],
        'I' => &[Int],
        'F' => &[Float],
        'B' => &[Bool],
        'S' => &[Status],
        'C' => &[Code],
        'K' => &[Small],
        'U' => &[Size],
        'R' => &[Rune],
        'H' => &[Weight],
        '3' => &[Triple],
        '2' => &[Pair],
        'J' => &[Json],
        'O' => &[Task],
        'P' => &[Person],
        'W' => &[List(&Text)],
        'N' => &[List(&Int)],
        'Q' => &[List(&Task)],
        'G' => &[List(&List(&Int))],
        'M' => &[Map(&Text)],
        'D' => &[Map(&Int)],
        'E' => &[Map(&List(&Text))],
        't' => &[Optional(&Text)],
        'i' => &[Optional(&Int)],
        'p' => &[Optional(&Person)],
        'V' => SCALARS,
        'L' => COLLECTIONS,
        'o' => OPTIONALS,
        'r' => STRUCTS,
        // Go's JSON writes floats differently.
        'j' => &[Text, Int, Bool, Task, Json, Pair, List(&Task), List(&List(&Int)), Map(&Text)],
        _ => panic!("no operand is called {letter}"),
    }
}

/// The rule that [`printf`](super::printf) expands.
pub const PRINTF: &str = "printf";

#[rustfmt::skip]
pub fn rules(ty: Ty) -> &'static [&'static str] {
    match ty {
        Text => &[
            PRINTF, PRINTF, PRINTF, PRINTF, PRINTF, PRINTF, PRINTF, PRINTF, PRINTF, PRINTF,
            "print", "print #V", "print #V #V", "print #V #V #V #V", "print #H", "println", "println #V", "println #V #V #V",
            "html #V", "html #V #V", "js #V", "js #V #V", "urlquery #V", "urlquery #V #V", "xml #T",
            "and #T #T", "or #T #T", "or #T #T #T", "or #T", "and #T", "index #T", "default #T #T", "or #t #T", "default #T #t",
            "or (upper (trim #t)) #T", "or (and #p #=.Name) #T", "or (and #p #=.Email) #T", "or (and #B #T) #T",
            "slice #T", "slice #T 0 (len #=)", "slice #C !K", "slice #C !K 4", "slice #C 0 !K", "slice \"aé日b\" 1 6",
            "or (and (gt (len #W) 1) (index #= 1)) #T", "or (and #W (index #= 0)) #T", "or (index #M #T) #T", "or #M.a #T",
            "default #T #M.é", "or (index #M \"a\") #T", "index #2 0", "or (first #W) #T", "default #T (last #W)", "print (or #J.s #J.n #J.o.b #T)",
            "(#O).Title", "(#O).Author.Name", "(or #p #P).Name", "(or (last #Q) #O).Title",
            "upper !T", "lower !T", "lower #S", "title !T", "trim !T", "trimSpace !T", "replace !T !T !T", "truncate !I !T",
            "indent !K !T", "join !T !W", "join !T !N", "fence !T", "fence !T !T", "json #j", "prettyJson #j",
        ],
        Int => &[
            "len #T", "len #L", "len #2", "add !I !I", "add !I !I !I", "sub !I !I", "mul !I !I", "mul !I !K !I", "div !I 3", "div !I -1",
            "mod !I -4", "default #I (div !I (add !I 0))", "or (mod !I (len #T)) #I", "and #I #I", "or #I #I", "or #i #I",
            "default #I #i", "or (index #3 2) #I", "or (index #3 (mod !K 3)) #I", "or (index #D #T) #I", "or #D.key #I", "index #2 1",
            "or (and #G (index #= 0) (index #= 0 0)) #I", "or (first #N) #I", "(#O).ID", "#K", "#R",
        ],
        Float => &[
            "add !F !I", "sub !I !F", "mul !F !F", "div !F 3", "div !I 0.7", "mod !F 2.5", "and #F #F", "or #F #F", "default #F #F",
        ],
        Bool => &[
            "not #V", "not #L", "not #o", "not #r", "empty #V", "empty #L", "and #B #B", "or #B #B", "and #B #B #B",
            "not (and #V #L #o)", "not (or #o #V)", "eq #o nil", "ne #o nil", "eq nil #o", "or (and #t (eq #= #T)) false", "and (ne #i nil) (lt #= #I)",
            "eq ?T ?T", "eq ?T ?T ?T", "eq ?I ?I", "eq ?I ?I ?I ?I", "eq ?F ?F", "eq ?B ?B", "eq ?U ?I", "eq #S #S", "eq #S \"Done\"",
            "ne ?T ?T", "ne ?I ?I", "ne ?F ?F", "ne ?B ?B", "ne \"Open\" #S", "lt ?T ?T", "lt ?I ?I", "lt ?F ?F", "lt ?I ?U",
            "le ?T ?T", "le ?I ?I", "le ?F ?F", "le ?U ?I", "gt ?T ?T", "gt ?I ?I", "or (ne #F #=) (gt #= 0.5)", "gt ?U ?I",
            "ge ?T ?T", "ge ?I ?I", "or (ne #F #=) (ge -0.0 #=)", "ge ?I ?U", "le #I #=", "ge #T #=", "lt #T #=", "gt #I #=",
            "contains #T #T", "contains #T #W", "contains #I #N", "contains #T #M", "hasPrefix !T !T", "hasSuffix !T !T",
        ],
        List(Text) => &[
            "split !T (truncate 6 !T)", "split \"\" (truncate 4 !T)", "slice #W", "slice #W (div (len #=) 2)", "or #W #W", "and #W #W",
            "or (index #E #T) #W", "or #E.a #W", "(#O).Tags",
        ],
        List(Int) => &["slice #3 !K", "slice #3 0 !K", "slice #3 1 2", "or (last #G) #N", "default #N #N"],
        List(_) => &["slice #_ 0 (div (len #=) 2)", "or #_ #_"],
        Task => &["or (first #Q) #O", "or (and #Q (index #= 0)) #O", "and #O #O"],
        Person => &["or #p #P", "(#O).Author"],
        Map(_) | Status => &["or #_ #_", "and #_ #_"],
        _ => &[],
    }
}
