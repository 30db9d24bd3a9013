//! Removing a half-written file when the tool is told to stop.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

use signal_hook::consts::SIGINT;

static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

/// Has Ctrl-C, `kill` and the loss of the terminal remove `path`, in place of the one before.
pub fn remove_on_stop(path: &Path) {
    static WATCH: Once = Once::new();
    *UNFINISHED.lock().expect("no holder panics") = Some(path.into());
    WATCH.call_once(|| {
        // This is refused in a script's background job, which ignores Ctrl-C and should go on.
        _ = ctrlc::try_set_handler(|| stop(SIGINT));
        #[cfg(unix)]
        let _ = watch_other_signals();
    });
}

#[cfg(unix)]
fn watch_other_signals() -> std::io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGTERM};

    // A handler would undo `nohup`, which never leaves standard error on the terminal.
    let hangup = std::io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGTERM].into_iter().chain(hangup))?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(stop)).map(drop)
}

/// Dies of the signal itself, by which a shell knows to end a loop too.
fn stop(signal: i32) {
    let unfinished = UNFINISHED.lock().expect("no holder panics");
    _ = unfinished.as_ref().map(std::fs::remove_file);
    _ = signal_hook::low_level::emulate_default_handler(signal);
}
