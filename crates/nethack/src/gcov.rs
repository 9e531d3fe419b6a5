//! Reading the listing that gcov prints.

use std::fmt::Write as _;

/// Keeps the lines of `src/*.c` from a listing whose rows are `COUNT:LINE:TEXT`.
pub fn as_lcov(listing: &str) -> String {
    const END: &str = "end_of_record\n";
    let (mut lcov, mut is_open) = (String::new(), false);
    for row in listing.lines() {
        let mut parts = row.splitn(3, ':').map(str::trim);
        let (Some(count), Some(line), Some(text)) = (parts.next(), parts.next(), parts.next())
        else {
            continue;
        };
        if let ("0", Some(path)) = (line, text.strip_prefix("Source:")) {
            lcov.push_str(if is_open { END } else { "" });
            let name = path.strip_prefix("nle/").filter(|it| it.starts_with("src/"));
            is_open = name.inspect(|name| _ = writeln!(lcov, "SF:{name}")).is_some();
        } else if is_open && count != "-" {
            // A star marks a line that ran in part, and `#####` one that never ran.
            _ = writeln!(lcov, "DA:{line},{}", count.trim_end_matches('*').parse().unwrap_or(0u64));
        }
    }
    lcov + if is_open { END } else { "" }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lines_with_code_in_the_games_sources_are_kept() {
        let listing = "  -:  0:Source:nle/src/a.c\n  -:  1:int a;\n 12*:  2:a ? b : c;\n#####:  3:d();\n\
                       -:  0:Source:nle/include/a.h\n  4:  1:e();\n";
        assert_eq!(super::as_lcov(listing), "SF:src/a.c\nDA:2,12\nDA:3,0\nend_of_record\n");
    }
}
