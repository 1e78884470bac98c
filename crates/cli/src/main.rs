//! The `misheard` binary.

fn main() -> std::process::ExitCode {
    misheard_cli::run(std::env::args_os()).into()
}
