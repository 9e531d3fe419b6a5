//! The languages that can be mutated, and how they differ.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    CSharp,
    Java,
    JavaScript,
    /// With or without JSX, which changes what `<` can start.
    TypeScript {
        has_jsx: bool,
    },
    Rust,
    Python,
    GdScript,
}

pub const NAMES: &str = "C, C++, C#, Java, JavaScript, TypeScript, Rust, Python and GDScript";

impl Language {
    /// The language of a file, by its name.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match &*path.extension()?.to_string_lossy().to_lowercase() {
            "c" if path.extension()? == "c" => Self::C,
            "c" | "cc" | "cpp" | "cxx" | "c++" | "h" | "hh" | "hpp" | "hxx" | "inl" | "ipp"
            | "cppm" | "ino" | "cu" | "glsl" | "hlsl" | "vert" | "frag" => Self::Cpp,
            "cs" => Self::CSharp,
            "java" => Self::Java,
            "js" | "mjs" | "cjs" | "jsx" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript { has_jsx: false },
            "tsx" => Self::TypeScript { has_jsx: true },
            "rs" => Self::Rust,
            "py" | "pyw" => Self::Python,
            "gd" => Self::GdScript,
            _ => return None,
        })
    }

    pub fn grammar(self) -> tree_sitter::Language {
        tree_sitter::Language::new(match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::CSharp => tree_sitter_c_sharp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::JavaScript | Self::TypeScript { has_jsx: true } => {
                tree_sitter_typescript::LANGUAGE_TSX
            }
            Self::TypeScript { has_jsx: false } => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::GdScript => tree_sitter_gdscript::LANGUAGE,
        })
    }

    pub fn has_preprocessor(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::CSharp)
    }

    /// Whether it says `and`, `or` and `not`.
    pub fn has_logic_in_words(self) -> bool {
        matches!(self, Self::Python | Self::GdScript)
    }

    /// Whether code that parses can be run without a check of its types.
    pub fn runs_unchecked(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript | Self::TypeScript { .. })
    }

    /// A pattern for the line with which its compilers refuse a file.
    pub fn compile_error(self) -> &'static str {
        match self {
            Self::Python => r"(?m)^(E +)?SyntaxError: ",
            Self::GdScript => r"\b(Parse|Compile) Error: ",
            Self::Rust => r"(?m)^error(\[E\d+\]|: could not compile|: aborting due to)",
            _ => r"\.\w+[:(]\d+[\d:,)]* (- )?(fatal )?error\b",
        }
    }
}
