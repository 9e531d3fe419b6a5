//! Has the copy's scripts ask the addon for what Godot gets wrong without a display.

use super::copy::Tree;
use super::probes::{Edit, is_in_word};

/// What the rewritten scripts call on.
pub const HOOKS: &str = r#"preload("res://addons/playproof/hooks.gd")"#;
/// Members of Godot's singletons that the hooks have too, and say why.
const MEMBERS: [(&str, &str); 4] = [
    ("Input", "mouse_mode"),
    ("Input", "get_mouse_mode"),
    ("Input", "set_mouse_mode"),
    ("Engine", "print_error_messages"),
];

/// What its object has to end with, and its name. The hook of that name takes the object.
pub type Method = (&'static str, &'static str);
const METHODS: [Method; 3] =
    [("", "is_on_screen"), ("get_texture()", "get_image"), (".texture", "get_image")];

/// Leaves out those that may be the project's own.
pub fn methods_for(tree: &Tree) -> Vec<Method> {
    let is_godots = |(_, name): &Method| !tree.mentions(&["gd"], &format!("func {name}("));
    METHODS.into_iter().filter(is_godots).collect()
}

/// `code` is a script with its comments and strings blanked out.
pub fn edits(code: &str, methods: &[Method]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (singleton, member) in MEMBERS {
        for (at, text) in code.match_indices(&format!("{singleton}.{member}")) {
            let is_part = code[..at].ends_with(|it| is_in_word(it) || it == '.')
                || code[at + text.len()..].starts_with(is_in_word);
            edits.extend((!is_part).then(|| (at, singleton.len(), HOOKS.into())));
        }
    }
    for (ending, name) in methods {
        for (at, call) in code.match_indices(&format!(".{name}()")) {
            if let Some(start) =
                start_of_object(&code[..at]).filter(|_| code[..at].ends_with(ending))
            {
                edits
                    .extend([(start, 0, format!("{HOOKS}.{name}(")), (at, call.len(), ")".into())]);
            }
        }
    }
    edits
}

/// No script can extend `OpenXRInterface`, so the type is replaced by that of the emulated runtime.
/// Each script has its own name for that, since it may extend another that has one.
pub fn xr_edits(code: &str, script: usize) -> Vec<Edit> {
    const CLASS: &str = "OpenXRInterface";
    let name = format!("{CLASS}_{script}");
    // After a dot come the class's constants, which stay its own.
    let is_type = |(at, _): &(usize, &str)| {
        let is_joined = |it| is_in_word(it) || it == '.';
        !code[..*at].ends_with(is_joined) && !code[at + CLASS.len()..].starts_with(is_joined)
    };
    let uses = code.match_indices(CLASS).filter(is_type);
    let mut edits: Vec<_> = uses.map(|(at, _)| (at, CLASS.len(), name.clone())).collect();
    let constant = format!("\nconst {name} = preload(\"res://addons/playproof/xr_runtime.gd\")\n");
    edits.extend((!edits.is_empty()).then_some((code.len(), 0, constant)));
    edits
}

/// Where the chain of names, calls and node paths that ends `code` begins, if that is plain to see.
fn start_of_object(code: &str) -> Option<usize> {
    let mut depth = 0;
    let before = code.rfind(|letter| {
        let is_open = depth > 0;
        match letter {
            ')' | ']' => depth += 1,
            '(' | '[' if is_open => depth -= 1,
            _ => return !(is_open || is_in_word(letter) || "\".$%/".contains(letter)),
        }
        false
    });
    let start = before.map_or(0, |at| at + 1);
    let first = code[start..].split(|it| !is_in_word(it)).next().unwrap_or_default();
    let is_keyword =
        ["not", "if", "elif", "and", "or", "while", "return", "super"].contains(&first);
    // A chain may go on from the line above.
    (start < code.len() && !code[start..].starts_with('.') && !is_keyword).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_godots_own_mouse_mode_is_stood_in_for() {
        assert_eq!(edits("Input.mouse_mode = MyInput.mouse_mode", &[]), [(0, 5, HOOKS.into())]);
    }

    #[test]
    fn the_openxr_type_is_replaced_and_its_constants_are_not() {
        assert_eq!(xr_edits("var xr: OpenXRInterface", 7)[0], (8, 15, "OpenXRInterface_7".into()));
        assert_eq!(xr_edits("OpenXRInterface.HAND_LEFT + MyOpenXRInterface", 7), []);
    }

    #[test]
    fn an_object_is_the_whole_chain_before_the_call() {
        for (code, object) in [
            ("if not $Ship/Eye", Some("$Ship/Eye")),
            ("x = f(1, eyes[g(2) + 1].inner", Some("eyes[g(2) + 1].inner")),
            ("\t(eye as Node)", Some("(eye as Node)")),
            ("return !%Eye", Some("%Eye")),
            ("get_viewport()\n\t.get_texture()", None),
            ("if not(eye)", None),
        ] {
            assert_eq!(start_of_object(code).map(|at| &code[at..]), object, "{code}");
        }
    }
}
