//! The runtime's command, for the wheel.

fn main() -> std::process::ExitCode {
    vocable_runtime::cli::main()
}
