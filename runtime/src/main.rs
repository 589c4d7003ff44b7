//! The `vocable-runtime` command.

fn main() -> std::process::ExitCode {
    vocable_runtime::cli::main()
}
