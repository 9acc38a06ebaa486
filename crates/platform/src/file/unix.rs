use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use rustix::io::Errno;
use tempfile::NamedTempFile;

use super::hidden_in;
use crate::private;

/// How a volume says that it has no such operation.
const REFUSALS: [Errno; 5] =
    [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP, Errno::NOTTY, Errno::OPNOTSUPP];

fn is_refusal(error: &io::Error) -> bool {
    Errno::from_io_error(error).is_some_and(|errno| REFUSALS.contains(&errno))
}

pub(super) fn sync(file: &File, fully: fn(&File) -> io::Result<()>) -> io::Result<()> {
    let synced = match fully(file) {
        // On macOS that was F_FULLFSYNC, which a volume may refuse though it takes a plain fsync.
        Err(error) if is_refusal(&error) => rustix::fs::fsync(file).map_err(io::Error::from),
        synced => synced,
    };
    match synced {
        Err(error) if is_refusal(&error) => Ok(()),
        synced => synced,
    }
}

pub(super) fn sync_dir(dir: &Path) -> io::Result<()> {
    match File::open(dir) {
        // A drop box can be written but not listed.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        opened => sync(&opened?, File::sync_all),
    }
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

pub(super) fn write_draft(
    dir: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    #[cfg(target_os = "linux")]
    if let Some(mut draft) = unnamed::Draft::open(dir) {
        fill(&mut draft.file)?;
        return hidden_in(dir, |name| draft.link(name));
    }
    let mut draft = hidden_in(dir, private::create_file)?;
    fill(draft.as_file_mut())?;
    Ok(draft)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    /// A file that vanishes with the process, unless it is given a name.
    pub(super) struct Draft {
        pub(super) file: File,
        in_proc: PathBuf,
    }

    impl Draft {
        /// Not every file system has such files, and naming one needs `/proc`.
        pub(super) fn open(dir: &Path) -> Option<Self> {
            let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
            let file = File::from(rustix::fs::open(dir, flags, Mode::RUSR | Mode::WUSR).ok()?);
            let in_proc = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
            in_proc.exists().then_some(Self { file, in_proc })
        }

        pub(super) fn link(&self, name: &Path) -> io::Result<File> {
            rustix::fs::linkat(CWD, &self.in_proc, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
            self.file.try_clone()
        }
    }
}

pub(super) fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

pub(super) fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

pub(super) fn identity(path: &Path) -> io::Result<String> {
    let file = fs::metadata(path)?;
    Ok(format!("{} {:?}", file.ino(), file.created().ok()))
}

pub(super) fn change_mark(path: &Path) -> io::Result<String> {
    let file = fs::metadata(path)?;
    Ok(format!("{} {} {}", file.len(), file.ctime(), file.ctime_nsec()))
}

pub(super) fn closed_change_mark(path: &Path) -> io::Result<String> {
    change_mark(path)
}

pub(super) fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let (held, found) = (file.metadata()?, fs::metadata(path)?);
    Ok((held.dev(), held.ino()) == (found.dev(), found.ino()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_to_sync_is_no_error_but_a_failed_write_is() {
        let (_reader, pipe) = io::pipe().unwrap();
        let refuses = File::from(std::os::fd::OwnedFd::from(pipe));
        assert!(refuses.sync_all().is_err());
        sync(&refuses, File::sync_all).unwrap();
        sync(&refuses, |_| Err(Errno::IO.into())).unwrap_err();
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_draft_has_no_name_while_it_is_written() {
        let dir = tempfile::tempdir().unwrap();
        let count = || fs::read_dir(dir.path()).unwrap().count();
        let written = write_draft(dir.path(), |_| {
            assert_eq!(count(), 0);
            Ok(())
        });
        assert_eq!((written.is_ok(), count()), (true, 1));
    }
}
