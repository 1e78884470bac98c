//! The `misheard` binary.

fn main() -> std::process::ExitCode {
    #[cfg(feature = "transcribe")]
    silence_contained_panics();
    misheard_cli::run(std::env::args_os()).into()
}

/// The user is told that the file is damaged, and has no use for the place in a decoder's source.
#[cfg(feature = "transcribe")]
fn silence_contained_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |about| {
        if !misheard_audio::is_panic_contained() {
            report(about);
        }
    }));
}
