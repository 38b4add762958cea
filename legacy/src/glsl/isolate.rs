//! Keeps a crash or a hang in glslang, which is built with its assertions on, from taking the game with it.

/// Runs `job` in a child process. The outer error says how that process ended without an answer.
#[cfg(unix)]
pub(super) fn isolated(
    job: impl FnOnce() -> Result<Vec<u8>, String>,
) -> std::io::Result<Result<Vec<u8>, String>> {
    use std::io::{Error, Read, Write};

    const TIME_LIMIT_SECONDS: u32 = 30;

    let (mut reader, mut writer) = std::io::pipe()?;
    // SAFETY: the child has only this thread. It allocates, which the C library makes safe after a fork, takes no
    // lock but glslang's, which the caller keeps free, and leaves by `_exit` without running any destructor.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(Error::last_os_error());
    }
    if child == 0 {
        // SAFETY: these calls take no pointers. The game's crash handlers and its error stream are not the child's.
        unsafe {
            for signal in
                [libc::SIGABRT, libc::SIGALRM, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGSEGV]
            {
                libc::signal(signal, libc::SIG_DFL);
            }
            libc::close(libc::STDERR_FILENO);
            libc::alarm(TIME_LIMIT_SECONDS);
        }
        if let Ok(outcome) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job)) {
            let is_ok = outcome.is_ok();
            let payload = outcome.unwrap_or_else(String::into_bytes);
            let _ = writer.write_all(&[&[is_ok.into()][..], &payload.len().to_ne_bytes(), &payload].concat());
        }
        // SAFETY: as above.
        unsafe { libc::_exit(0) };
    }

    drop(writer);
    let mut read_answer = || -> std::io::Result<_> {
        let (mut is_ok, mut length) = ([0], [0; size_of::<usize>()]);
        reader.read_exact(&mut is_ok)?;
        reader.read_exact(&mut length)?;
        let mut payload = vec![0; usize::from_ne_bytes(length)];
        reader.read_exact(&mut payload)?;
        Ok(if is_ok == [1] { Ok(payload) } else { Err(String::from_utf8_lossy(&payload).into_owned()) })
    };
    let answer = read_answer();
    // SAFETY: `child` is this process's own, and the status may be null.
    while unsafe { libc::waitpid(child, std::ptr::null_mut(), 0) } < 0
        && Error::last_os_error().kind() == std::io::ErrorKind::Interrupted
    {}
    answer.map_err(|_| Error::other(format!("it crashed, or took more than {TIME_LIMIT_SECONDS} seconds")))
}

/// Without `fork`, glslang runs in this process. It still sees only code that was parsed, bounded and rewritten.
#[cfg(not(unix))]
pub(super) fn isolated(
    job: impl FnOnce() -> Result<Vec<u8>, String>,
) -> std::io::Result<Result<Vec<u8>, String>> {
    Ok(job())
}

#[cfg(all(test, unix))]
mod tests {
    use super::isolated;

    #[test]
    fn an_answer_comes_back_and_an_abort_is_an_error() {
        assert_eq!(isolated(|| Ok(vec![7; 200_000])).unwrap(), Ok(vec![7; 200_000]));
        assert_eq!(isolated(|| Err("log".into())).unwrap(), Err("log".into()));
        assert!(isolated(|| std::process::abort()).unwrap_err().to_string().contains("crashed"));
    }
}
